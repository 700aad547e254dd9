//! Indices that are missing, ignored, or of another type than the draw says.

use super::addresses::MIN_ADDRESS;
use super::counts::vertex_capacity;
use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::frame::{Draw, Geometry, IndexBuffer, Refusal, constant_name, scalar_bytes};
use crate::text::tr;

const INDEX_TYPES: [u32; 3] = [glow::UNSIGNED_INT, glow::UNSIGNED_SHORT, glow::UNSIGNED_BYTE];

pub fn check(investigation: &mut Investigation) {
    let draws = || {
        investigation.frame.own_draws().filter(|draw| !draw.refusals.contains(&Refusal::Garbage))
    };
    let checks = [
        no_index_buffer,
        address_for_offset,
        restart_at_zero,
        indices_ignored,
        index_type,
        wide_indices,
    ];
    let suspicions =
        Vec::from_iter(draws().filter_map(|draw| checks.iter().find_map(|check| check(draw))));
    investigation.suspect(suspicions);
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
    draw.geometry.indices.as_ref().filter(|indices| indices.capacity() == 0 && indices.offset as u64 >= MIN_ADDRESS).map(|_| {
        let cause = tr!("The last argument of `{function}` is an address. While an index buffer is bound, it is an offset into that.", function = draw.origin.name());
        let suspicion = Suspicion::new("buffer-overrun", cause, tr!("Pass 0 there.")).certain();
        suspicion.cured(draw, |draw| draw.geometry.indices.iter_mut().for_each(|indices| indices.offset = 0))
    })
}

/// Primitive restart at its default index, in a list of triangles that counts from 0.
fn restart_at_zero(draw: &Draw) -> Option<Suspicion> {
    let geometry = &draw.geometry;
    let is_cut = geometry.mode == glow::TRIANGLES
        && geometry.restart_index == Some(0)
        && geometry.count % 3 == 0
        && Vec::from_iter(geometry.elements()).split(Option::is_none).any(|run| run.len() % 3 != 0);
    is_cut.then(|| {
        let cause = tr!("GL_PRIMITIVE_RESTART is on, and its index is still 0, so the triangles at vertex 0 are lost.");
        let advice = tr!("Call glDisable(GL_PRIMITIVE_RESTART), or give glPrimitiveRestartIndex an index that no vertex has.");
        Suspicion::new("no-draw", cause, advice).keyed("restart").cured(draw, |draw| {
            draw.geometry.restart_index = None;
            draw.state.set(glow::PRIMITIVE_RESTART, false);
        })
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
    // In a mesh of 256 vertices every byte is a valid index, so bytes are no evidence against an exact fit.
    let is_exact = is_valid && indices.capacity() == draw.geometry.count as usize;
    let as_type = |data_type: u32| {
        let typed = IndexBuffer { data_type, ..indices.clone() };
        let fits = typed.capacity() >= draw.geometry.count as usize
            && !(is_exact && data_type == glow::UNSIGNED_BYTE);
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
