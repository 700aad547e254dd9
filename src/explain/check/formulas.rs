//! The mistakes in a custom shader's formulas that show in the picture.

use std::sync::Arc;

use glam::UVec2;

use super::{Finding, ShaderLine, Subject};
use crate::frame::{Custom, Frame};
use crate::glsl::formulas::Suspect;
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::Renderer;

/// The limit on the longer side of an experiment's picture, in pixels.
const EXPERIMENT_SIDE: u32 = 320;
/// The most materials that are experimented on, since each takes a program of its own.
const MAX_MATERIALS: usize = 16;
/// How much later a scene that moves is tried again, in seconds. At the start it may not have turned.
const LATER: f64 = 1.7;

pub fn findings(
    subjects: &[Subject],
    frame: &Frame,
    size: UVec2,
    renderer: &mut Renderer,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let size = super::reduced(size, EXPERIMENT_SIDE);
    let mut tried = Vec::new();
    let mut findings = Vec::<Finding>::new();
    for subject in subjects.iter().filter(|subject| !subject.pixels.is_empty()) {
        for custom in subject.materials().filter_map(|material| material.custom.as_ref()) {
            if tried.contains(&Arc::as_ptr(custom)) || tried.len() == MAX_MATERIALS {
                continue;
            }
            tried.push(Arc::as_ptr(custom));
            for suspect in mistakes(custom, frame, size, renderer, progress)? {
                let new = finding(subject, custom, &suspect);
                findings.extend(new.filter(|new| {
                    findings
                        .iter()
                        .all(|known| (known.code, &known.shader) != (new.code, &new.shader))
                }));
            }
        }
    }
    Ok(findings)
}

/// The suspects whose cures change the picture, one for each cause.
fn mistakes(
    custom: &Arc<Custom>,
    frame: &Frame,
    size: UVec2,
    renderer: &mut Renderer,
    progress: &Progress,
) -> Result<Vec<Suspect>> {
    let suspects: Arc<[_]> =
        custom.analysis().map_or(&[][..], |analysis| &analysis.suspects).into();
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let later = frame.render_scene.is_animated.then(|| frame.at_time(frame.time + LATER));
    let mut confirmed = Vec::new();
    for frame in [frame].into_iter().chain(&later) {
        confirmed.extend(renderer.confirmed_suspects(
            &frame.without_wireframe(),
            size,
            (custom, &suspects),
            progress,
        )?);
    }
    confirmed.sort_unstable();
    let mut mistakes = Vec::<Suspect>::new();
    for suspect in confirmed.into_iter().map(|index| &suspects[index]) {
        if !mistakes.iter().any(|known| known.shares_cause_with(suspect)) {
            mistakes.push(suspect.clone());
        }
    }
    Ok(mistakes)
}

fn finding(subject: &Subject, custom: &Custom, suspect: &Suspect) -> Option<Finding> {
    let code = custom.shader()?.stages.code(suspect.stage);
    let (cause, advice) = suspect.explanation();
    let cause = format!("{}: {cause}", code.place(suspect.location));
    let file = code.files[suspect.location.file].clone();
    let shader = Some(ShaderLine { stage: suspect.stage, file, line: suspect.location.line });
    Some(Finding { shader, ..subject.finding(suspect.code(), cause, advice) })
}
