//! A picture of one colour that no other check explains: where the draws' fragments are lost.

use super::camera::{behind_near_plane, objects, unseen};
use super::investigation::Investigation;
use super::pictures::TOLERANCE;
use super::suspicion::Suspicion;
use crate::capture::analysis::{Analyses, outcode};
use crate::capture::frame::{Draw, Frame, Step, constant_name};
use crate::problem::Result;
use crate::text::tr;

pub fn check(investigation: &mut Investigation) -> Result<()> {
    let frame = investigation.frame.clone();
    let shown = Vec::from_iter(frame.own_draws().filter(|draw| draw.writes_color()));
    let draws = objects(&mut investigation.analyses, &shown);
    // A quad may fill the window with one colour on purpose.
    let is_object = |draw: &Draw| draws.binary_search_by_key(&draw.index, |own| own.index).is_ok();
    if draws.is_empty() || investigation.effect_of(&frame.without(is_object), 0)?.is_some() {
        return Ok(());
    }
    if let Some(suspicion) = without_area(&mut investigation.analyses, &draws) {
        investigation.suspect([suspicion.concerning(draws).certain()]);
        return Ok(());
    }
    // The camera's cure may have shown nothing, as of a dark object on black.
    investigation.each_pass(|analyses, frame, pass| {
        let suspicion = unseen(analyses, frame, pass)?;
        let suspicion = Suspicion::new(suspicion.code, suspicion.cause, suspicion.advice);
        Some(suspicion.concerning(pass.iter().copied()).certain())
    });
    if investigation.has_suspicions() {
        return Ok(());
    }
    let capabilities =
        [glow::SCISSOR_TEST, glow::STENCIL_TEST, glow::DEPTH_TEST, glow::CULL_FACE, glow::BLEND];
    let stages = capabilities.into_iter().filter_map(|capability| {
        let is_judged = capability != glow::BLEND || !may_fade(&draws);
        let first = draws.iter().find(|draw| is_judged && draw.state.has(capability))?;
        let suspicion = lost_to(capability, first).concerning(draws.iter().copied());
        Some(suspicion.frame_cured(move |frame| disable(frame, capability)))
    });
    let clipping = behind_near_plane(&mut investigation.analyses, &draws);
    for suspicion in clipping.into_iter().chain(stages) {
        if investigation.effect_of(&investigation.cured_by(&suspicion), TOLERANCE)?.is_some() {
            investigation.suspect([suspicion]);
            return Ok(());
        }
    }
    let suspicion = without_trace(&mut investigation.analyses, &draws);
    investigation.suspect(suspicion.map(|own| own.concerning(draws).certain()));
    Ok(())
}

fn without_area(analyses: &mut Analyses, draws: &[&Draw]) -> Option<Suspicion> {
    let has_no_area = |draw: &&Draw| analyses.surface(draw).is_some_and(|own| own.faces.is_empty());
    let cause = tr!("No triangle has an area: its corners are the same point, or lie on a line.");
    let advice = tr!(
        "Give each triangle three different vertices. Check the loop that makes the vertices or the indices."
    );
    draws.iter().all(has_no_area).then(|| Suspicion::new("no-draw", cause, advice))
}

/// Whether a number or a colour has changed, which may have faded or dissolved the objects.
fn may_fade(draws: &[&Draw]) -> bool {
    let mut uniforms = draws.iter().flat_map(|draw| &draw.uniforms);
    uniforms.any(|uniform| uniform.has_varied && uniform.matrix().is_none())
}

/// Whether a draw is in view and moves, so that it may yet grow to cover a pixel.
fn may_grow(analyses: &mut Analyses, draw: &Draw) -> bool {
    draw.uniforms.iter().any(|uniform| uniform.has_varied)
        && analyses.projected(draw).is_some_and(|projected| {
            let corners = projected.positions.iter();
            corners.clone().all(|corner| corner.is_finite() && corner.w > 0.0)
                && corners.fold(u8::MAX, |outside, corner| outside & outcode(*corner)) == 0
        })
}

fn disable(frame: &mut Frame, capability: u32) {
    for step in &mut frame.steps {
        match step {
            Step::Clear(clear) => clear.state.set(capability, false),
            Step::Draw(draw) => draw.state.set(capability, false),
            _ => {}
        }
    }
}

/// The suspicion that one stage of the pipeline takes all fragments.
fn lost_to(capability: u32, draw: &Draw) -> Suspicion {
    let [x, y, width, height] = draw.state.scissor;
    let (code, cause, advice) = match capability {
        glow::SCISSOR_TEST => (
            "viewport",
            tr!(
                "The scissor box of {width} × {height} at ({x}, {y}) cuts off all that is drawn.",
                width = width,
                height = height,
                x = x,
                y = y
            ),
            tr!("Call glDisable(GL_SCISSOR_TEST) before clearing and drawing."),
        ),
        glow::STENCIL_TEST => (
            "no-draw",
            tr!("Every fragment fails the stencil test."),
            tr!(
                "Check glStencilFunc against what the buffer holds, or call glDisable(GL_STENCIL_TEST)."
            ),
        ),
        glow::DEPTH_TEST => (
            "no-depth-test",
            tr!(
                "Every fragment fails the depth test, whose function is {function}.",
                function = constant_name(draw.state.depth_function)
            ),
            tr!("Clear the depth buffer to 1, and call glDepthFunc(GL_LEQUAL)."),
        ),
        glow::CULL_FACE => (
            "inside-out",
            tr!("Face culling removes every triangle."),
            tr!("Swap two corners of each triangle, or call glDisable(GL_CULL_FACE)."),
        ),
        _ => (
            "no-draw",
            tr!("Blending leaves the background as it is, as it does for an alpha of 0."),
            tr!("Check the alpha that the fragment shader writes, and the factors of glBlendFunc."),
        ),
    };
    Suspicion::new(code, cause, advice)
}

/// Why draws leave no trace though no test stops them. Black on black is no mistake, since a scene may
/// fade in.
fn without_trace(analyses: &mut Analyses, draws: &[&Draw]) -> Option<Suspicion> {
    let (cause, advice) =
        if may_fade(draws) || draws.iter().any(|draw| analyses.gives_fragments(draw)) {
            return None;
        } else if draws.iter().all(|draw| analyses.program(draw).mentions("discard")) {
            (
                tr!("No fragment is left: the fragment shader discards all that it gets."),
                tr!("Check the condition of its `discard`, and the values in that."),
            )
        } else if draws.iter().any(|draw| may_grow(analyses, draw)) {
            return None;
        } else {
            (
                tr!("The draws give no fragment."),
                tr!("Check `gl_Position`, and that a geometry shader emits whole primitives."),
            )
        };
    Some(Suspicion::new("no-draw", cause, advice))
}
