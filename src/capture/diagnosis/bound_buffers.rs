//! An array that was described while another array's buffer was still bound.

use std::sync::Arc;

use super::attributes::replacing;
use super::chain::MAX_PLACED;
use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Attribute, Buffer, Draw, Frame, History};
use crate::text::tr;

/// How many values of a buffer are looked at to tell normals.
const SAMPLE: usize = 3000;

pub fn check(investigation: &mut Investigation) {
    let history = investigation.history;
    investigation.each_draw(|_, frame, draw| wrong_buffer(history, frame, draw));
    investigation.each_pass(|analyses, frame, pass| drawn_twice(analyses, history, frame, pass));
}

/// Two inputs that read the same array, beside a vertex buffer of that size that nothing reads.
fn wrong_buffer(history: &History, frame: &Frame, draw: &Draw) -> Option<Suspicion> {
    let arrays = draw.inputs().filter(|(_, array)| array.is_enabled);
    let mut pairs = arrays.clone().flat_map(|a| arrays.clone().map(move |b| (a, b)));
    let (first, second) = pairs.find(|((_, a), (_, b))| {
        a.location < b.location
            && a.shares_buffer_with(b)
            && (a.offset, a.step()) == (b.offset, b.step())
    })?;
    let shared = first.1.buffer.as_ref()?;
    // A buffer that was made well before is believed only for normals, which are no mesh's positions but a sphere's.
    let holds_normals = || {
        let mut values =
            (0..first.1.capacity().min(SAMPLE) as u32).filter_map(|at| first.1.value(at));
        values.all(|value| (value.truncate().length() - 1.0).abs() < 0.01)
    };
    let is_near = |name: u32| {
        let distance = name.abs_diff(shared.name) as usize;
        distance == 1 || name < shared.name && distance < arrays.clone().count() && holds_normals()
    };
    let unread = unread_like(history, frame, shared, is_near)?;
    // Buffers are mostly made in the order of their locations.
    let ((name, array), (other, _)) =
        if unread.name < shared.name { (first, second) } else { (second, first) };
    let cause = tr!(
        "`{name}` reads buffer {shared}, as `{other}` does, and nothing reads buffer {unread}.",
        name = name,
        other = other,
        shared = shared.name,
        unread = unread.name
    );
    let advice = tr!(
        "Bind each attribute's own buffer to GL_ARRAY_BUFFER before its glVertexAttribPointer."
    );
    let meant = Attribute { buffer: Some(unread.clone()), ..array.clone() };
    Some(
        Suspicion::new("attribute-layout", cause, advice)
            .at(array.origin.as_ref())
            .cured(draw, replacing(vec![meant])),
    )
}

/// A vertex buffer that nothing reads, with the size of another one and other values.
fn unread_like<'a>(
    history: &'a History,
    frame: &Frame,
    shared: &Buffer,
    is_near: impl Fn(u32) -> bool,
) -> Option<&'a Arc<Buffer>> {
    history.buffers.iter().find(|buffer| {
        is_near(buffer.name)
            && buffer.bytes.len() == shared.bytes.len()
            && buffer.bytes != shared.bytes
            && is_unread(frame, buffer)
    })
}

/// Whether a buffer is one of vertices, and no draw of a frame has an array in it.
pub fn is_unread(frame: &Frame, buffer: &Buffer) -> bool {
    let target = buffer.origin.as_ref().and_then(|origin| origin.named("target"));
    let arrays = frame.draws().flat_map(|other| &other.geometry.attributes);
    target.is_some_and(|target| target.unsigned() == glow::ARRAY_BUFFER)
        && arrays.filter_map(|array| array.buffer.as_ref()).all(|own| own.name != buffer.name)
}

/// Two vertex arrays that put the same shape in the same place, beside another shape that nothing draws.
fn drawn_twice(
    analyses: &mut Analyses,
    history: &History,
    frame: &Frame,
    pass: &[&Draw],
) -> Option<Suspicion> {
    let pairs = pass.iter().zip(&pass[1..]).take(MAX_PLACED);
    pairs.filter(|(first, second)| first.is_solid() && second.is_solid()).find_map(|(first, second)| {
        let (old, new) = (analyses.position(first)?, analyses.position(second)?);
        let is_set_up_anew = old.origin.as_ref()?.number != new.origin.as_ref()?.number;
        let shared = new.buffer.as_ref().filter(|_| is_set_up_anew && old.shares_buffer_with(new))?;
        let unread = unread_like(history, frame, shared, |name| name.abs_diff(shared.name) == 1)?;
        // A second pass over one mesh has another state.
        (first.state.as_calls() == second.state.as_calls()).then_some(())?;
        (analyses.projected(first)?.positions == analyses.projected(second)?.positions).then_some(())?;
        let (draw, array) = if unread.name < shared.name { (first, old) } else { (second, new) };
        let cause = tr!(
            "Two vertex arrays read buffer {shared}, so one shape is drawn twice in one place, and nothing reads buffer {unread}.",
            shared = shared.name,
            unread = unread.name
        );
        let advice = tr!("Bind each shape's own buffer to GL_ARRAY_BUFFER before its glVertexAttribPointer.");
        let arrays = draw.geometry.attributes.iter().filter(|own| own.shares_buffer_with(array));
        let meant = arrays.map(|own| Attribute { buffer: Some(unread.clone()), ..own.clone() });
        let suspicion = Suspicion::new("attribute-layout", cause, advice).at(array.origin.as_ref());
        Some(suspicion.cured(draw, replacing(meant.collect())))
    })
}
