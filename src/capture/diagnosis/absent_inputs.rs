//! An input of the vertex shader that no draw with its shaders has an array for.
//!
//! A shader may serve meshes that lack some of its inputs. So the input has to be one that the picture needs:
//! normals, the coordinates of an image, or a colour without which the mesh is black and is not meant to be.

use foldhash::HashMap;
use glam::{DVec2, DVec3};

use super::attributes::{each_input, replacing};
use super::bound_buffers::is_unread;
use super::investigation::Investigation;
use super::normals::recomputed;
use super::pictures::{TOLERANCE, share_of};
use super::suspicion::Suspicion;
use crate::capture::analysis::{Analyses, GeometryKey, Texels};
use crate::capture::frame::{Attribute, Draw, Frame, History, ShaderInput};
use crate::problem::Result;
use crate::text::tr;

/// Of the pixels that a colour of 1 changes, this share has to be black without it.
const MIN_BLACK: f64 = 0.95;
/// A black shape that is meant to be seen differs from its background by more than this, of 255.
const MIN_CONTRAST: u8 = 32;
/// The most inputs of one frame that are tried.
const MAX_TRIED: usize = 8;

pub fn check(investigation: &mut Investigation) -> Result<()> {
    let Investigation { frame, analyses, history, .. } = investigation;
    let mut suspicions = Vec::new();
    for mut draws in frame.draws_by_program() {
        let is_unset = |state: &Attribute| state.buffer.is_none() && !state.constant.1;
        let is_absent = |(input, state): &(&ShaderInput, &Attribute)| {
            let feeds = |other: &Draw| other.input(&input.name).is_some_and(|own| !is_unset(own));
            // A lamp or a shadow may be drawn with a second program of the same shaders.
            let mut fed = frame.own_draws().filter(|other| feeds(other));
            input.kind.is_float()
                && is_unset(state)
                && fed.all(|other| vertex_text(other) != vertex_text(draws[0]))
        };
        let inputs = Vec::from_iter(each_input(draws[0]).filter(is_absent));
        draws.retain(|draw| draw.refusals.is_empty() && draw.is_solid());
        let found = inputs.iter().filter_map(|(input, state)| {
            let (suspicion, is_color) = absent(analyses, &draws, input, state)?;
            let is_own = |draw: &Draw| draw.uses_program_of(draws[0]);
            let is_invisible = |analyses: &mut Analyses| {
                share_of(analyses.executor, frame, MIN_CONTRAST, is_own) == 0.0
            };
            (!is_color || wants_color(history, frame, draws[0]) || is_invisible(analyses))
                .then_some((suspicion, is_color))
        });
        suspicions.extend(found.take(MAX_TRIED - suspicions.len()));
    }
    for (suspicion, is_color) in suspicions {
        investigation.suspect_if(suspicion, TOLERANCE, |trial| {
            !is_color || trial.lit >= MIN_BLACK * trial.changed
        })?;
    }
    Ok(())
}

fn vertex_text(draw: &Draw) -> Option<&str> {
    draw.program.as_ref()?.text_of(glow::VERTEX_SHADER)
}

/// Whether the trace shows that a black mesh is meant to have a colour: it has a texture, or there are
/// values for its vertices that nothing reads.
fn wants_color(history: &History, frame: &Frame, draw: &Draw) -> bool {
    let arrays = draw.geometry.attributes.iter().filter(|array| array.is_enabled);
    let has_gap = arrays.clone().any(|array| {
        let interleaved = arrays.clone().filter(|other| other.shares_buffer_with(array));
        array.step() >= interleaved.map(Attribute::bytes).sum::<usize>() + 3 * size_of::<f32>()
    });
    let fits_mesh = |bytes: usize| {
        arrays.clone().any(|array| [4, 12, 16].iter().any(|each| each * array.capacity() == bytes))
    };
    has_gap
        || !draw.textures.is_empty()
        || history.buffers.iter().any(|own| fits_mesh(own.bytes.len()) && is_unread(frame, own))
}

/// The suspicion, and whether the input is taken for a colour. Ones stand in for a colour, and the
/// positions for coordinates.
fn absent(
    analyses: &mut Analyses,
    draws: &[&Draw],
    input: &ShaderInput,
    state: &Attribute,
) -> Option<(Suspicion, bool)> {
    let (first, usage) = (draws.first()?, &analyses.program(draws.first()?).usage);
    let is_normal = usage.direction_attributes().contains(&*input.name);
    let is_color = !is_normal && !usage.coordinates.contains(&input.name);
    let ones = Attribute { is_enabled: false, constant: ([1.0; 4], true), ..state.clone() };
    // An atlas may keep a white texel at (0, 0), for shapes without an image.
    let mut images = first.textures.iter().filter_map(|used| Texels::of(&used.texture));
    let is_plain = !is_color
        && !is_normal
        && images.all(|own| own.at(DVec2::ZERO) == Some(DVec3::splat(255.0)));
    (!is_plain && !usage.measured_inputs.contains(&input.name)).then_some(())?;
    // Bones' weights and offsets may well be missing. They move the mesh.
    let mut fed = Draw::clone(first);
    replacing(vec![ones.clone()])(&mut fed);
    (analyses.projected(first)?.positions == analyses.projected(&fed)?.positions).then_some(())?;
    let cause = tr!(
        "The shader reads `{name}` at location {location}, where the mesh has no array, so every vertex reads (0, 0, 0, 1).",
        name = input.name,
        location = input.location
    );
    let advice = tr!(
        "Give it one with glVertexAttribPointer({location}, …) and glEnableVertexAttribArray({location}), or take it out of the shader.",
        location = input.location
    );
    let mut suspicion =
        Suspicion::new("attribute-disabled", cause, advice).keyed(&input.name).with_stand_in();
    let mut normals = HashMap::default();
    for draw in draws {
        let positions = Attribute { location: input.location, ..analyses.position(draw)?.clone() };
        let compute =
            || recomputed(&*analyses.surface(draw)?, &positions, draw.geometry.vertex_end());
        let stand_in = match (is_color, is_normal) {
            (true, _) => ones.clone(),
            (_, true) => normals.entry(GeometryKey::of(draw)).or_insert_with(compute).clone()?,
            _ => positions,
        };
        suspicion = suspicion.cured(draw, replacing(vec![stand_in]));
    }
    Some((suspicion, is_color))
}
