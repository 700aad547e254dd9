//! Finds why a program's frame is wrong.
//!
//! The checks run in the order of the pipeline, and each sees the frame with the cures of those before,
//! so that a consequence is not taken for a cause. A suspicion then stands if the picture with all
//! cures differs from the picture with all but its own. That also finds two mistakes of which each
//! would blank the picture alone. If a cure that later checks have built on does not stand, they run once
//! more without it.

mod absent_inputs;
mod addresses;
mod assembly;
mod attributes;
mod blank;
mod blending;
mod blocks;
mod bound_buffers;
mod camera;
mod chain;
mod channels;
mod clears;
mod coordinates;
mod counts;
mod cube_maps;
mod depth;
mod errors;
mod finding;
mod formulas;
mod indices;
mod investigation;
mod layouts;
mod light_matrices;
mod matrices;
mod normal_maps;
mod normal_spaces;
mod normals;
mod order;
mod outputs;
mod parameters;
mod pictures;
mod projection;
mod roles;
mod seams;
mod set_up;
mod shaders;
mod shadows;
mod suspicion;
mod targets;
mod texture_units;
mod textures;
mod uniforms;
mod uploads;
mod values;
mod varyings;
mod winding;

pub use chain::{chain, product};
pub use finding::Finding;
use investigation::Investigation;
pub use projection::{Perspective, is_affine, perspective};

use super::frame::Frame;
use super::replay::Replay;
use crate::problem::Result;

/// The findings of a frame, with the root cause first, and the frame with their cures.
pub fn diagnose(replay: &mut Replay) -> Result<(Vec<Finding>, Frame)> {
    let (mut findings, cured) = Investigation::new(replay).run(check_pipeline)?;
    errors::add_errors(&replay.history, &replay.frame, &mut findings);
    if findings.is_empty() && replay.is_blank() {
        return Investigation::new(replay).run(blank::check);
    }
    Ok((findings, cured))
}

fn check_pipeline(investigation: &mut Investigation) -> Result<()> {
    shaders::check(investigation);
    set_up::check_bindings(investigation);
    varyings::check(investigation);
    targets::check(investigation);
    outputs::check(investigation);
    clears::check(investigation);
    depth::check(investigation);
    addresses::check(investigation);
    indices::check(investigation);
    attributes::check(investigation);
    layouts::check(investigation);
    counts::check(investigation);
    assembly::check(investigation);
    blocks::check(investigation);
    uniforms::check(investigation);
    texture_units::check(investigation);
    textures::check(investigation);
    channels::check_absent(investigation);
    uploads::check(investigation);
    matrices::check(investigation);
    light_matrices::check(investigation);
    camera::check(investigation);
    winding::check(investigation);
    normals::check(investigation)?;
    blending::check(investigation);
    clears::check_colors(investigation);
    set_up::check_shown(investigation);
    order::check(investigation)?;
    absent_inputs::check(investigation)?;
    values::check(investigation)?;
    if !investigation.has_stand_in() {
        coordinates::check_units(investigation)?;
    }
    formulas::check(investigation)?;
    normal_spaces::check(investigation);
    // A made-up camera or image says nothing of these.
    if !investigation.has_stand_in() {
        coordinates::check(investigation)?;
        normal_maps::check(investigation)?;
        cube_maps::check(investigation)?;
        channels::check_red(investigation)?;
        seams::check(investigation);
        shadows::check(investigation)?;
    }
    Ok(())
}
