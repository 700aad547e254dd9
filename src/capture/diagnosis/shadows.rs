//! Shadow maps that are looked up in the wrong place, or without a depth bias.

use glam::DMat4;

use super::chain::{Link, MAX_PLACED, chain, product};
use super::investigation::Investigation;
use super::projection::{Perspective, is_close};
use super::suspicion::Suspicion;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Draw, Frame, Step};
use crate::problem::Result;
use crate::text::tr;

/// The arguments of `glPolygonOffset` in the cure. The factor is enough for a filter of 3 × 3 texels.
const BIAS: [f32; 2] = [3.0, 4.0];
const MIN_DIFFERENCE: u8 = 4;
/// A bias also moves the edges of true shadows, which for a coarse map seen close up changes half of this share of the picture.
const MIN_SHARE: f64 = 0.15;

pub fn check(investigation: &mut Investigation) -> Result<()> {
    let Investigation { frame, analyses, .. } = investigation;
    let mut passes = frame.passes();
    passes.retain(|pass| is_shadow_map(analyses, frame, pass));
    let casters = passes.concat();
    if casters.is_empty() {
        return Ok(());
    }
    let matrices = casters.iter().take(MAX_PLACED).map(|draw| product(&chain(analyses, draw)));
    let matrices = Vec::from_iter(matrices);
    let acne = acne(&casters);
    investigation
        .each_draw(|analyses, frame, draw| without_model_matrix(analyses, frame, &matrices, draw));
    investigation.suspect_if(acne, MIN_DIFFERENCE, |trial| trial.changed >= MIN_SHARE)
}

/// A light's matrix that takes an object's own positions, though the object was drawn into the shadow map with
/// its model matrix after that one. `casters` has the whole matrices of the draws into shadow maps.
fn without_model_matrix(
    analyses: &mut Analyses,
    frame: &Frame,
    casters: &[DMat4],
    draw: &Draw,
) -> Option<Suspicion> {
    let (links, parsed) = (chain(analyses, draw), analyses.program(draw));
    let model =
        links.last().filter(|link| links.len() > 1 && !is_close(link.matrix, DMat4::IDENTITY))?;
    let position = parsed.usage.position_attribute()?;
    let is_cast = |matrix: DMat4| casters.iter().any(|caster| is_close(*caster, matrix));
    let mut products =
        parsed.usage.products.iter().filter(|own| own.name == position && !own.is_shifted);
    let light = products.find_map(|own| {
        let [factor] = &own.factors[..] else { return None };
        Link::of(draw, factor).filter(|light| {
            links.iter().all(|link| link.index != light.index)
                && is_cast(light.matrix * model.matrix)
        })
    })?;
    // A matrix that is set for each object has its model matrix in it, and may lead to the next of a row.
    let mut siblings = frame.own_draws().filter(|other| other.uses_program_of(draw));
    if siblings.any(|other| other.uniforms[light.index].values != draw.uniforms[light.index].values)
    {
        return None;
    }
    let [light_name, model_name] = [light, *model].map(|link| draw.uniform_name(link.index));
    let cause = tr!(
        "`{light}` is applied to `{position}` in object space, but the shadow map was drawn with the model matrix too.",
        light = light_name,
        position = position
    );
    let advice = tr!("Write `{code}`.", code = format!("{light_name} * {model_name} * …"));
    Some(light.suspect(draw, "mixed-spaces", cause, advice, light.matrix * model.matrix))
}

fn acne(casters: &[&Draw]) -> Suspicion {
    let cause = tr!(
        "Lit surfaces shadow themselves, since each texel of the shadow map has one depth for a sloping patch."
    );
    let advice = tr!(
        "Call glEnable(GL_POLYGON_OFFSET_FILL) and glPolygonOffset({factor}, {units}) for the shadow map, or subtract a bias from the depth that is compared.",
        factor = BIAS[0],
        units = BIAS[1]
    );
    Suspicion::new("shadow-acne", cause, advice)
        .all_cured(casters, |draw| draw.state.add_depth_bias(BIAS))
}

/// Whether a pass draws depths alone, from another camera, which only serve as a texture on the scene's objects.
pub fn is_shadow_map(analyses: &mut Analyses, frame: &Frame, pass: &[&Draw]) -> bool {
    let target = &pass[0].target;
    let tests_against_it = |step: &Step| match step {
        Step::Draw(draw) => {
            draw.writes_color() && draw.target.shares(target, glow::DEPTH_BUFFER_BIT)
        }
        Step::Blit(_) => step.reads(target),
        _ => false,
    };
    let mut readers = frame.steps.iter().filter(|step| step.reads(target)).filter_map(Step::draw);
    if pass[0].writes_color() || frame.steps.iter().any(tests_against_it) {
        return false;
    }
    let mut matrix_of = |draw: &Draw| product(&chain(analyses, draw));
    let own = Vec::from_iter(pass.iter().take(MAX_PLACED).map(|draw| matrix_of(draw)));
    let mut shown = frame.own_draws().filter(|draw| draw.writes_color());
    readers.any(|draw| Perspective::of(matrix_of(draw)).is_some())
        && !shown.any(|draw| {
            let matrix = matrix_of(draw);
            matrix != DMat4::IDENTITY && own.iter().any(|own| is_close(*own, matrix))
        })
}
