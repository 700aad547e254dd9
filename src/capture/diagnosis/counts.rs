//! Draws that take too few of the vertices in their buffers, or read past the end of one.

use std::sync::Arc;

use super::attributes::replacing;
use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Attribute, Buffer, Draw, Frame, Geometry, scalar_bytes};
use crate::text::tr;
/// An index is garbage if it is this many times the number of indices and of vertices.
const MAX_SPARSENESS: usize = 100;

pub fn check(investigation: &mut Investigation) {
    // The vertices that stand in for a missing array may be those of another mesh.
    let are_guessed = investigation.has_suspected("no-vertex-array");
    investigation.each_draw(|analyses, frame, draw| {
        too_few(analyses, frame, draw)
            .filter(|_| !are_guessed)
            .or_else(|| overrun(draw))
            .or_else(|| too_many_instances(draw))
    });
}

/// The arrays that have a value for each vertex.
fn arrays(draw: &Draw) -> impl Iterator<Item = (&str, &Attribute)> {
    draw.inputs()
        .filter(|(_, array)| array.is_enabled && array.divisor == 0 && array.buffer.is_some())
}

/// The number of vertices that all arrays have.
pub fn vertex_capacity(draw: &Draw) -> Option<usize> {
    arrays(draw).map(|(_, array)| array.capacity()).min()
}

/// A count that gives no primitive, that counts the triangles and not their vertices, or that leaves
/// out most of a solid.
fn too_few(analyses: &mut Analyses, frame: &Frame, draw: &Draw) -> Option<Suspicion> {
    let geometry = &draw.geometry;
    let available = match &geometry.indices {
        Some(indices) => indices.capacity(),
        None => vertex_capacity(draw).unwrap_or(0).saturating_sub(geometry.first as usize),
    };
    let is_empty = |draw: &Draw| {
        draw.geometry.instances == 0
            || draw.geometry.count < if draw.geometry.has_triangles() { 3 } else { 1 }
    };
    let index_buffer = |draw: &Draw| {
        draw.geometry.indices.as_ref().and_then(|own| own.buffer.as_ref().map(Arc::as_ptr))
    };
    let shares_vertices = |other: &&Draw| {
        index_buffer(draw) == index_buffer(other)
            && arrays(draw).zip(arrays(other)).any(|((_, a), (_, b))| a.shares_buffer_with(b))
    };
    let is_whole_use = || {
        frame.draws().filter(shares_vertices).all(|Draw { geometry: other, .. }| {
            let offset = other.indices.as_ref().map_or(0, |indices| indices.offset);
            (other.count, other.first, offset) == (geometry.count, 0, 0)
        })
    };
    let mut is_closed = |count: usize| {
        let geometry = Geometry { count: count as i32, ..geometry.clone() };
        analyses.surface(&Draw { geometry, ..draw.clone() }).is_some_and(|own| own.is_nearly_closed)
    };
    let count = geometry.count as usize;
    let is_part = geometry.mode == glow::TRIANGLES
        && (count * 3 == available && is_packed(draw)
            || count * 3 <= available
                && is_static(draw)
                && is_closed(available)
                && !is_closed(count))
        && is_whole_use();
    let is_all_empty = is_empty(draw) && frame.own_draws().all(is_empty);
    let is_swapped = geometry.indices.is_none()
        && count == 0
        && geometry.first >= 3
        && vertex_capacity(draw) == Some(geometry.first as usize);
    let is_left_out = is_empty(draw)
        && geometry.instances > 0
        && (is_static(draw) || is_swapped)
        && frame.draws().filter(shares_vertices).all(is_empty);
    if !(is_part || is_all_empty || is_left_out) {
        return None;
    } else if is_swapped {
        let cause = tr!(
            "`{call}` has its first vertex and its count swapped, so it draws nothing.",
            call = *draw.origin
        );
        let call = format!("glDrawArrays({}, 0, {})", geometry.mode_name(), geometry.first);
        let suspicion =
            Suspicion::new("no-draw", cause, tr!("Call {call}.", call = call)).certain();
        return Some(suspicion.cured(draw, |draw| {
            std::mem::swap(&mut draw.geometry.first, &mut draw.geometry.count)
        }));
    }
    let cause = tr!(
        "`{call}` takes {count} of the {available} vertices that its buffers have.",
        call = *draw.origin,
        count = geometry.count * geometry.instances.min(1),
        available = available
    );
    let advice = tr!(
        "Give the number of vertices or indices, which is three for each triangle, once the mesh is loaded."
    );
    let suspicion = Suspicion::new("no-draw", cause, advice).cured(draw, move |draw| {
        (draw.geometry.count, draw.geometry.instances) =
            (available as i32, draw.geometry.instances.max(1));
    });
    Some(if is_all_empty { suspicion.certain() } else { suspicion })
}

/// Whether a draw's vertices were given once, to stay. An empty batch of changing ones is ordinary.
fn is_static(draw: &Draw) -> bool {
    arrays(draw).filter_map(|(_, array)| array.buffer.as_ref()).any(|buffer| {
        let usage = buffer.origin.as_ref().and_then(|origin| origin.named("usage"));
        usage.is_some_and(|usage| usage.unsigned() == glow::STATIC_DRAW)
            && buffer.bytes.iter().any(|byte| *byte != 0)
    })
}

/// Whether nothing follows a draw's vertices in their buffers but more vertices.
fn is_packed(draw: &Draw) -> bool {
    let is_interleaved = |(_, array): (&str, &Attribute)| {
        array.step() > array.bytes() && array.offset < array.step()
    };
    let are_apart = arrays(draw).count() > 1 && arrays(draw).all(|(_, array)| array.offset == 0);
    draw.geometry
        .indices
        .as_ref()
        .map_or(are_apart || arrays(draw).all(is_interleaved), |indices| indices.offset == 0)
}

fn overrun(draw: &Draw) -> Option<Suspicion> {
    let (geometry, count) = (&draw.geometry, draw.geometry.count as usize);
    if let Some(indices) = geometry.indices.as_ref().filter(|indices| indices.capacity() < count) {
        let needed = indices.offset.saturating_add(count * scalar_bytes(indices.data_type));
        return short_buffer(
            draw,
            indices.buffer.as_ref()?,
            needed,
            indices.capacity(),
            &tr!("the indices"),
        );
    }
    let end = geometry.vertex_end();
    let (name, array) = arrays(draw)
        .filter(|(_, array)| array.capacity() < end)
        .min_by_key(|(_, array)| array.capacity())?;
    if geometry.indices.is_some()
        && end == array.capacity() + 1
        && geometry.elements().flatten().all(|vertex| vertex > 0)
    {
        let cause = tr!(
            "The indices run from 1 to {last}, but the {last} vertices are counted from 0.",
            last = end - 1
        );
        let suspicion = Suspicion::new(
            "buffer-overrun",
            cause,
            tr!("Subtract 1 from each index, as those of an OBJ file need."),
        );
        return Some(suspicion.certain().cured(draw, |draw| {
            draw.geometry.indices.iter_mut().for_each(|indices| indices.base_vertex -= 1)
        }));
    }
    let beyond =
        geometry.elements().flatten().filter(|vertex| *vertex as usize >= array.capacity());
    let fitting = arrays(draw).find(|(_, other)| {
        other.shares_buffer_with(array) && other.step() != array.step() && other.capacity() == end
    });
    if let Some((other_name, other)) = fitting {
        let cause = tr!(
            "`{name}` reads past the end of its buffer: its stride is {stride}, and that of `{other}` is {right}.",
            name = name,
            stride = array.step(),
            other = other_name,
            right = other.step()
        );
        let advice = tr!(
            "Give it the stride of a whole vertex, or disable its array if this mesh has no such values."
        );
        return Some(
            Suspicion::new("buffer-overrun", cause, advice)
                .at(array.origin.as_ref())
                .concerning([draw])
                .certain(),
        );
    } else if geometry.indices.is_some()
        && (end > MAX_SPARSENESS * count.max(array.capacity()) || 8 * beyond.count() < count)
        && array.capacity() >= 3
    {
        let cause = tr!(
            "The indices run up to {last}, but `{name}` has {count} vertices.",
            last = end - 1,
            name = name,
            count = array.capacity()
        );
        let advice = tr!("Check the loop that makes the indices.");
        return Some(Suspicion::new("buffer-overrun", cause, advice).concerning([draw]).certain());
    }
    let needed = array.offset.saturating_add((end - 1) * array.step() + array.bytes());
    let capacity = if geometry.indices.is_some() {
        0
    } else {
        array.capacity().saturating_sub(geometry.first as usize)
    };
    short_buffer(draw, array.buffer.as_ref()?, needed, capacity, &format!("`{name}`"))
}

/// More instances than an array that advances with them has values for.
fn too_many_instances(draw: &Draw) -> Option<Suspicion> {
    let Geometry { instances, base_instance, .. } = draw.geometry;
    let capacity = |array: &Attribute| {
        array
            .capacity()
            .saturating_sub(base_instance as usize)
            .saturating_mul(array.divisor as usize)
    };
    let arrays = draw.inputs().filter(|(_, array)| {
        array.is_enabled
            && (1..Attribute::NEVER_ADVANCES).contains(&array.divisor)
            && array.buffer.as_ref().is_some_and(|own| !own.was_refused)
    });
    let (name, array) = arrays.min_by_key(|(_, array)| capacity(array))?;
    let capacity =
        Some(capacity(array)).filter(|own| instances > 1 && *own < instances as usize)?;
    if array.capacity() == draw.geometry.vertex_end() {
        let cause = tr!(
            "`{name}` advances with each instance, but its buffer has one value for each of the {count} vertices.",
            name = name,
            count = array.capacity()
        );
        let advice = tr!("Call glVertexAttribDivisor({location}, 0).", location = array.location);
        let cure = replacing(vec![Attribute { divisor: 0, ..array.clone() }]);
        return Some(Suspicion::new("attribute-layout", cause, advice).certain().cured(draw, cure));
    }
    let cause = tr!(
        "`{call}` draws {count} instances, but the buffer of `{name}` has values for {capacity}.",
        call = *draw.origin,
        count = instances,
        name = name,
        capacity = capacity
    );
    let advice = tr!(
        "Draw no more instances than that, or give glBufferData the size in bytes of all their values."
    );
    let suspicion = Suspicion::new("buffer-overrun", cause, advice).certain();
    Some(suspicion.cured(draw, move |draw| draw.geometry.instances = capacity as i32))
}

/// A buffer of fewer than `needed` bytes, which would do for a count of `capacity`.
fn short_buffer(
    draw: &Draw,
    buffer: &Arc<Buffer>,
    needed: usize,
    capacity: usize,
    what: &str,
) -> Option<Suspicion> {
    let length = buffer.bytes.len();
    let cause = tr!(
        "`{call}` reads {needed} bytes for {what}, but buffer {name} has {length}.",
        call = *draw.origin,
        needed = needed,
        what = what,
        name = buffer.name,
        length = length
    );
    let suspect =
        |advice: String| Suspicion::new("buffer-overrun", cause.clone(), advice).certain();
    // A buffer that ends with a whole primitive points to the count.
    let is_whole =
        capacity >= 3 && (draw.geometry.mode != glow::TRIANGLES || capacity.is_multiple_of(3));
    let uncured = |advice| Some(suspect(advice).at(buffer.origin.as_ref()).concerning([draw]));
    match length {
        _ if buffer.was_refused => None,
        0 => uncured(tr!(
            "Fill it with glBufferData while it is bound, and after its data is loaded."
        )),
        8 | 24 if !is_whole || length == 8 => uncured(tr!(
            "{length} may be the size of a pointer or of a `std::vector`. Give glBufferData the number of elements times the size of one.",
            length = length
        )),
        _ if !is_whole => uncured(tr!(
            "Give glBufferData the size in bytes, and the draw call the number of vertices or indices."
        )),
        _ => {
            let advice = tr!(
                "Pass {capacity} as the count: it is in vertices or indices, and not in bytes or floats. If there are more, give glBufferData their size in bytes.",
                capacity = capacity
            );
            Some(suspect(advice).cured(draw, move |draw| draw.geometry.count = capacity as i32))
        }
    }
}
