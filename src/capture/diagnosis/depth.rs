//! The depth test: whether it is on, has a buffer, and lets the nearer surface win.

use std::sync::Arc;

use glam::{DVec3, Vec4Swizzles};

use super::chain::{chain, product};
use super::clears::{insert_clear, is_reversed};
use super::investigation::Investigation;
use super::pictures::{TOLERANCE, difference, share_of};
use super::projection::Perspective;
use super::suspicion::Suspicion;
use super::targets::target_name;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Attachment, Draw, Frame, Framebuffer, Image, Step};
use crate::text::{brief, tr};

const DEPTH: u32 = glow::DEPTH_BUFFER_BIT;
/// A decal or a marker leaves more than this share of the bodies in sight.
const MAX_UNCOVERED: f64 = 0.6;

pub fn check(investigation: &mut Investigation) {
    investigation.each_pass(|_, frame, pass| nothing_passes(frame, pass));
    investigation.each_draw(|analyses, _, draw| at_far_plane(analyses, draw));
    investigation.each_pass(no_depth_buffer);
    investigation.each_pass(no_depth_test);
}

/// The opaque draws of meshes that are not flat. Flat ones may be layered by their order on purpose, unless
/// they face several ways under a perspective, as the sides of a cube do.
fn bodies<'a>(analyses: &mut Analyses, pass: &[&'a Draw]) -> Vec<&'a Draw> {
    let is_placed = |draw: &&Draw| {
        let usage = &analyses.program(draw).usage;
        let has_matrix =
            usage.position.as_ref().is_some_and(|(vector, _)| !vector.factors.is_empty());
        draw.is_solid() && has_matrix && !draw.is_sky() && !draw.state.adds_colors()
    };
    let placed = Vec::from_iter(pass.iter().copied().filter(is_placed));
    let is_curved = |draw: &&Draw| analyses.surface(draw).is_some_and(|surface| !surface.is_flat());
    let curved = Vec::from_iter(placed.iter().copied().filter(is_curved));
    if !curved.is_empty() {
        return curved;
    }
    let (sides, normals): (Vec<_>, Vec<_>) =
        placed.into_iter().filter_map(|draw| Some((draw, facing(analyses, draw)?))).unzip();
    let Some(first) = normals.first() else { return Vec::new() };
    let across =
        normals.iter().map(|normal| normal.cross(*first)).find(|across| across.length() > 0.3);
    let spans_space =
        across.is_some_and(|across| normals.iter().any(|normal| normal.dot(across).abs() > 0.1));
    if spans_space { sides } else { Vec::new() }
}

/// The normal of a flat draw under a perspective, in x, y and w of clip space.
fn facing(analyses: &mut Analyses, draw: &Draw) -> Option<DVec3> {
    let matrix = Some(product(&chain(analyses, draw)))
        .filter(|matrix| Perspective::of(*matrix).is_some())?;
    let [a, b, c] = analyses
        .surface(draw)?
        .faces
        .first()?
        .corners
        .map(|corner| (matrix * corner.extend(1.0)).xyw());
    (b - a).cross(c - a).try_normalize()
}

/// A depth function and a clear value with which no fragment passes.
fn nothing_passes(frame: &Frame, pass: &[&Draw]) -> Option<Suspicion> {
    let first = pass[0];
    let is_alike = |draw: &&Draw| {
        draw.state.has(glow::DEPTH_TEST) && draw.state.depth_function == first.state.depth_function
    };
    let mut clears =
        frame.steps.iter().filter_map(Step::clear).filter(|clear| clear.mask & DEPTH != 0);
    let clear = clears
        .find(|clear| clear.target.is_same(&first.target))
        .filter(|_| pass.iter().all(is_alike))?;
    let number = clear.origin.number;
    if is_reversed(first) && clear.depth >= 1.0
        || [glow::NEVER, glow::EQUAL].contains(&first.state.depth_function)
    {
        let cause = tr!(
            "With this glDepthFunc, nothing that is nearer than the cleared depth of {depth} passes the depth test.",
            depth = brief(clear.depth.into())
        );
        let suspicion = Suspicion::new("no-depth-test", cause, tr!("Call glDepthFunc(GL_LESS)."));
        return Some(suspicion.all_cured(pass, |draw| draw.state.depth_function = glow::LESS));
    }
    let cause = tr!("The depth buffer is cleared to 0, and nothing is nearer than that.");
    let suspicion = Suspicion::new("depth-not-cleared", cause, tr!("Call glClearDepth(1.0)."))
        .at(&clear.origin);
    (!is_reversed(first) && clear.depth <= 0.0).then(|| {
        suspicion.concerning(pass.iter().copied()).frame_cured(move |frame| {
            for step in &mut frame.steps {
                if let Step::Clear(clear) = step
                    && clear.origin.number == number
                {
                    clear.depth = 1.0;
                }
            }
        })
    })
}

/// A sky at the greatest depth, which is not less than the cleared one.
fn at_far_plane(analyses: &mut Analyses, draw: &Draw) -> Option<Suspicion> {
    let is_strict = draw.state.has(glow::DEPTH_TEST) && draw.state.depth_function == glow::LESS;
    let projected = (is_strict && draw.samples_cube_map() && draw.geometry.count <= 36)
        .then(|| analyses.projected(draw))??;
    // With a near plane of 0, everything lies there.
    if Perspective::of(product(&chain(analyses, draw))).is_some_and(|own| own.has_one_depth()) {
        return None;
    }
    projected.positions.iter().all(|position| position.z == position.w && position.w != 0.0).then(|| {
        let cause = tr!("The draw lies on the far plane, at the very depth that the buffer is cleared to, so it fails GL_LESS.");
        let suspicion = Suspicion::new("clipped", cause, tr!("Call glDepthFunc(GL_LEQUAL) before it."));
        suspicion.cured(draw, |draw| draw.state.depth_function = glow::LEQUAL)
    })
}

/// Gives a draw's target a depth buffer if it has none, and clears that first.
fn provide_depth(frame: &mut Frame, index: usize) {
    let Some(old) = frame.draws().find(|draw| draw.index == index).map(|draw| draw.target.clone())
    else {
        return;
    };
    if !old.has(DEPTH) {
        let image = if old.is_window() { Image::Window } else { Image::Added };
        let depth =
            Attachment { point: glow::DEPTH_ATTACHMENT, image, format: glow::DEPTH_COMPONENT24 };
        let new = Arc::new(Framebuffer {
            attachments: [&old.attachments[..], &[depth]].concat(),
            ..(*old).clone()
        });
        frame.retarget(&new);
        frame.window.depth_bits = if old.is_window() { 24 } else { frame.window.depth_bits };
    }
    insert_clear(frame, index, DEPTH);
}

fn no_depth_buffer(analyses: &mut Analyses, frame: &Frame, pass: &[&Draw]) -> Option<Suspicion> {
    let target = Some(&pass[0].target).filter(|target| !target.has(DEPTH))?;
    let mut tested = bodies(analyses, pass);
    tested.retain(|draw| draw.state.has(glow::DEPTH_TEST));
    let index = tested.first()?.index;
    let cause = tr!(
        "The depth test is on, but {target} has no depth buffer, so far surfaces cover near ones.",
        target = target_name(frame, target)
    );
    let advice = if target.is_same(&frame.screen) {
        tr!(
            "Ask for one before the window is made: GLUT_DEPTH, SDL_GL_DEPTH_SIZE, GLFW_DEPTH_BITS or QSurfaceFormat::setDepthBufferSize(24)."
        )
    } else {
        tr!(
            "Attach one with glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth)."
        )
    };
    let suspicion = Suspicion::new("framebuffer-incomplete", cause, advice)
        .keyed(target.name)
        .concerning(tested);
    Some(suspicion.frame_cured(move |frame| provide_depth(frame, index)))
}

/// Whether some of the draws let what is behind them show. Such draws may well go without the test.
fn are_translucent(analyses: &mut Analyses, frame: &Frame, draws: &[&Draw]) -> bool {
    let blended = Vec::from_iter(
        draws.iter().filter(|draw| draw.state.has(glow::BLEND)).map(|draw| draw.index),
    );
    let mut opaque = frame.clone();
    opaque
        .draws_mut()
        .filter(|draw| blended.contains(&draw.index))
        .for_each(|draw| draw.state.set(glow::BLEND, false));
    let mut picture = |frame| analyses.executor.picture(frame).unwrap_or_default();
    !blended.is_empty() && difference(&picture(frame), &picture(&opaque), TOLERANCE).is_some()
}

/// The flat draws in a scene that follow its bodies, if they cover much of those, as a floor may.
fn covering_planes<'a>(
    analyses: &mut Analyses,
    frame: &Frame,
    pass: &[&'a Draw],
    bodies: &[&Draw],
) -> Vec<&'a Draw> {
    let is_body = |draw: &Draw| bodies.binary_search_by_key(&draw.index, |own| own.index).is_ok();
    let later = pass.iter().copied().filter(|draw| draw.index > bodies[0].index && !is_body(draw));
    let planes =
        Vec::from_iter(later.filter(|draw| draw.is_solid() && facing(analyses, draw).is_some()));
    // A sky dome is meant to be covered.
    let mut is_around_eye = |draw: &&Draw| {
        analyses
            .surface(draw)
            .zip(analyses.projected(draw))
            .is_some_and(|(surface, projected)| surface.shows_inside(&projected))
    };
    if planes.is_empty() || is_around_eye(&bodies[0]) {
        return Vec::new();
    }
    let mut share_of_bodies =
        |frame: &Frame| share_of(analyses.executor, frame, TOLERANCE, is_body);
    let uncovered =
        frame.without(|draw| planes.binary_search_by_key(&draw.index, |own| own.index).is_ok());
    let is_covered = share_of_bodies(frame) < MAX_UNCOVERED * share_of_bodies(&uncovered);
    if is_covered { planes } else { Vec::new() }
}

fn no_depth_test(analyses: &mut Analyses, frame: &Frame, pass: &[&Draw]) -> Option<Suspicion> {
    let is_tested = |draw: &&Draw| {
        draw.state.has(glow::DEPTH_TEST) && draw.state.depth_function != glow::ALWAYS
    };
    // Blended draws test depths and write none.
    let is_opaque = pass.iter().all(|draw| !draw.state.has(glow::BLEND));
    if pass.iter().any(|draw| is_tested(draw) && (draw.state.writes_depth || !is_opaque)) {
        return None;
    }
    let mut bodies = bodies(analyses, pass);
    let first = *bodies.first().filter(|_| !are_translucent(analyses, frame, &bodies))?;
    bodies.extend(covering_planes(analyses, frame, pass, &bodies));
    let (cause, advice) = match (first.state.has(glow::DEPTH_TEST), first.state.writes_depth) {
        (false, _) => (
            tr!("The depth test is off, so whatever is drawn last covers what is nearer."),
            tr!("Call glEnable(GL_DEPTH_TEST) once the context is made."),
        ),
        (true, true) => (
            tr!(
                "The depth function is GL_ALWAYS, so whatever is drawn last covers what is nearer."
            ),
            tr!("Call glDepthFunc(GL_LESS)."),
        ),
        (true, false) => (
            tr!("No depths are written, so whatever is drawn last covers what is nearer."),
            tr!("Call glDepthMask(GL_TRUE) before drawing opaque objects."),
        ),
    };
    let index = first.index;
    let suspicion =
        Suspicion::new("no-depth-test", cause, advice).keyed("").all_cured(&bodies, |draw| {
            draw.state.set(glow::DEPTH_TEST, true);
            (draw.state.depth_function, draw.state.writes_depth) = (glow::LEQUAL, true);
        });
    Some(suspicion.frame_cured(move |frame| provide_depth(frame, index)))
}
