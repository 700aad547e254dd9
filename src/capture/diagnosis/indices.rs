//! Indices of the wrong type, and draws that read past the end of a buffer.

use std::sync::Arc;

use super::attributes::replacing;
use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{
    Attribute, Buffer, Draw, Frame, Geometry, IndexBuffer, Refusal, constant_name, scalar_bytes,
};
use crate::text::tr;

const INDEX_TYPES: [u32; 3] = [glow::UNSIGNED_INT, glow::UNSIGNED_SHORT, glow::UNSIGNED_BYTE];
/// An index is garbage if it is this many times the number of indices and of vertices.
const MAX_SPARSENESS: usize = 100;

pub fn check_types(investigation: &mut Investigation) {
    let draws = || investigation.frame.own_draws();
    let checks = [no_index_buffer, address_for_offset, indices_ignored, index_type, wide_indices];
    let suspicions =
        Vec::from_iter(draws().filter_map(|draw| checks.iter().find_map(|check| check(draw))));
    investigation.suspect(suspicions);
}

pub fn check_ranges(investigation: &mut Investigation) {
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
fn vertex_capacity(draw: &Draw) -> Option<usize> {
    arrays(draw).map(|(_, array)| array.capacity()).min()
}

fn no_index_buffer(draw: &Draw) -> Option<Suspicion> {
    draw.refusals.contains(&Refusal::NoIndexBuffer).then(|| {
        let cause = tr!("`{call}` has no indices to read: no GL_ELEMENT_ARRAY_BUFFER is bound.", call = *draw.origin);
        let advice = tr!("Call glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer) while the vertex array is bound, and do not unbind it before the array.");
        let suspicion = Suspicion::new("buffer-overrun", cause, advice).keyed("").certain();
        match draw.geometry.indices.as_ref().and_then(|indices| indices.buffer.as_ref()) {
            Some(_) => suspicion.cured(draw, |draw| draw.lift(|refusal| *refusal == Refusal::NoIndexBuffer)),
            None => suspicion.concerning([draw]),
        }
    })
}

fn address_for_offset(draw: &Draw) -> Option<Suspicion> {
    draw.geometry.indices.as_ref().filter(|indices| indices.capacity() == 0 && indices.offset >= 1 << 20).map(|_| {
        let cause = tr!("The last argument of `{function}` is an address. While an index buffer is bound, it is an offset into that.", function = draw.origin.name());
        let suspicion = Suspicion::new("buffer-overrun", cause, tr!("Pass 0 there.")).certain();
        suspicion.cured(draw, |draw| draw.geometry.indices.iter_mut().for_each(|indices| indices.offset = 0))
    })
}

/// A draw without indices of as many vertices as the bound index buffer has indices.
fn indices_ignored(draw: &Draw) -> Option<Suspicion> {
    let (buffer, count) = (draw.geometry.unused_indices.as_ref()?, draw.geometry.count as usize);
    let data_type =
        INDEX_TYPES.into_iter().find(|kind| scalar_bytes(*kind) * count == buffer.bytes.len())?;
    let capacity = vertex_capacity(draw).filter(|capacity| *capacity < count)?;
    let cause = tr!(
        "`{call}` ignores the {count} indices in the bound index buffer, and there are only {capacity} vertices.",
        call = *draw.origin,
        count = count,
        capacity = capacity
    );
    let call = format!(
        "glDrawElements({}, {count}, {}, 0)",
        draw.geometry.mode_name(),
        constant_name(data_type)
    );
    let indices =
        IndexBuffer { buffer: Some(buffer.clone()), data_type, offset: 0, base_vertex: 0 };
    let suspicion =
        Suspicion::new("buffer-overrun", cause, tr!("Call {call}.", call = call)).certain();
    Some(suspicion.cured(draw, move |draw| draw.geometry.indices = Some(indices.clone())))
}

/// Whether every second or every fourth index is 0, as when narrow indices are read out of wider ones.
fn has_zero_parts(geometry: &Geometry) -> bool {
    [2, 4].into_iter().any(|parts| {
        let mut highest = geometry.elements().skip(parts - 1).step_by(parts);
        geometry.elements().nth(2 * parts - 1).is_some() && highest.all(|index| index == Some(0))
    })
}

/// Whether a draw's indices name vertices that exist, and mostly make triangles of three of them.
fn is_plausible(geometry: &Geometry, capacity: usize) -> bool {
    let triangles = geometry.triangles();
    let is_proper = |[a, b, c]: &&[u32; 3]| a != b && b != c && a != c;
    let is_mostly_proper = geometry.mode != glow::TRIANGLES
        || 3 * triangles.iter().filter(is_proper).count() >= 2 * triangles.len();
    geometry.elements().flatten().next().is_some()
        && geometry.vertex_end() <= capacity
        && is_mostly_proper
        && !(has_zero_parts(geometry) && geometry.has_triangles())
}

fn index_type(draw: &Draw) -> Option<Suspicion> {
    let indices = draw.geometry.indices.as_ref()?;
    let buffer = indices.buffer.as_ref()?;
    // A wrong stride or a missing array must not make right indices look wrong.
    let buffers = draw
        .geometry
        .attributes
        .iter()
        .filter(|array| array.divisor == 0)
        .filter_map(|array| Some(array.buffer.as_ref()?.bytes.len() / array.bytes()));
    let capacity = buffers.min()?.max(256);
    let is_valid = INDEX_TYPES.contains(&indices.data_type);
    if is_valid && is_plausible(&draw.geometry, capacity) {
        return None;
    }
    let as_type = |data_type: u32| {
        let typed = IndexBuffer { data_type, ..indices.clone() };
        let fits = typed.capacity() >= draw.geometry.count as usize;
        let whole = data_type != glow::FLOAT
            || buffer.numbers(data_type).all(|index| index.fract() == 0.0 && index >= 0.0);
        let all = Geometry {
            count: typed.capacity() as i32,
            indices: Some(typed),
            ..draw.geometry.clone()
        };
        Some(Geometry { count: draw.geometry.count, ..all.clone() }).filter(|geometry| {
            fits && whole && is_plausible(geometry, capacity) && !has_zero_parts(&all)
        })
    };
    let (data_type, mut right) = INDEX_TYPES
        .into_iter()
        .chain([glow::FLOAT])
        .find_map(|kind| Some((kind, as_type(kind)?)))?;
    let [given, actual] = [indices.data_type, data_type].map(constant_name);
    let (cause, advice) = match data_type {
        glow::FLOAT => (
            tr!("The index buffer holds floats, and indices have to be whole numbers."),
            tr!("Declare the indices as `unsigned int`, and draw with GL_UNSIGNED_INT."),
        ),
        _ => (
            tr!(
                "The indices are read as {given}, but the {bytes} bytes of their buffer hold {actual}.",
                given = given,
                bytes = buffer.bytes.len(),
                actual = actual
            ),
            tr!("Pass {actual} to {function}.", actual = actual, function = draw.origin.name()),
        ),
    };
    let vertices = Vec::from_iter(right.elements().flatten());
    right.set_elements(right.mode, &vertices);
    let suspicion = Suspicion::new("index-type", cause, advice).cured(draw, move |draw| {
        (draw.geometry.indices, draw.geometry.count) = (right.indices.clone(), right.count);
        draw.lift(|_| false);
    });
    Some(if is_valid { suspicion } else { suspicion.certain() })
}

/// Indices of 64 bits, such as those of `size_t` or of NumPy's default type.
fn wide_indices(draw: &Draw) -> Option<Suspicion> {
    let indices =
        draw.geometry.indices.as_ref().filter(|own| own.data_type == glow::UNSIGNED_INT)?;
    let halves = indices.buffer.as_ref()?.numbers(glow::UNSIGNED_INT).skip(indices.offset / 4);
    let is_wide = draw.geometry.mode == glow::TRIANGLES
        && draw.geometry.count > 0
        && halves.clone().skip(1).step_by(2).all(|half| half == 0.0);
    let values = halves.step_by(2).take(draw.geometry.count as usize).map(|index| index as u32);
    let values = is_wide.then(|| Vec::from_iter(values))?;
    let [first, second, third, ..] = values[..] else { return None };
    let cause = tr!("The indices have 64 bits each, so as GL_UNSIGNED_INT every second one is 0.");
    let advice =
        tr!("Store them in 32 bits, as `GLuint` or `numpy.uint32`. OpenGL has no wider type.");
    let right = IndexBuffer { base_vertex: indices.base_vertex, ..IndexBuffer::of(&values) };
    (first != second && second != third).then(|| {
        Suspicion::new("index-type", cause, advice).cured(draw, move |draw| {
            (draw.geometry.indices, draw.geometry.count) =
                (Some(right.clone()), values.len() as i32)
        })
    })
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
            || count * 3 <= available && is_closed(available) && !is_closed(count))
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
