//! Formats a comparison as lines of text and as JSON.

use serde_json::json;

use super::Comparison;
use super::cause::Cause;
use super::diagnosis::{Diagnosis, Outcome};
use super::meshes::{Layout, Symmetry};
use crate::explain::Line;
use crate::explain::lines::{percent, vector};
use crate::scene::mistake::Mistake;
use crate::text::tr;

fn words(causes: &[Cause]) -> Vec<&'static str> {
    causes.iter().map(|cause| cause.word()).collect()
}

fn names(causes: &[Cause]) -> String {
    words(causes).join(" + ")
}

impl Comparison {
    pub fn lines(&self) -> Vec<Line> {
        let diagnosis = &self.diagnosis;
        let mut lines = vec![Line::heading(self.heading())];
        lines.extend(self.detail().into_iter().chain(diagnosis.remarks()).map(Line::prose));
        let mut causes = diagnosis.causes.clone();
        causes.extend(diagnosis.alternatives.concat());
        if diagnosis.causes.is_empty() && diagnosis.has_flipped_front() {
            causes.push(Cause::Mistake(Mistake::TextureFlipped));
        }
        for (at, cause) in causes.iter().enumerate() {
            if !causes[..at].contains(cause) {
                lines.extend(cause.lesson());
            }
        }
        lines
    }

    fn heading(&self) -> String {
        let Diagnosis { outcome, causes, alternatives, .. } = &self.diagnosis;
        let names = names(causes);
        match outcome {
            Outcome::Explained if self.matches => tr!("The picture matches"),
            Outcome::Explained if causes.is_empty() => tr!("The picture differs only in this"),
            Outcome::Explained if alternatives.is_empty() => {
                tr!("The picture differs, and this explains it: {names}", names = names)
            }
            Outcome::Explained => {
                tr!("The picture differs, and this may explain it: {names}", names = names)
            }
            Outcome::Surfaces if causes.is_empty() => {
                tr!("The outlines match, but the surfaces differ")
            }
            Outcome::Surfaces => {
                tr!("The picture differs, and this explains its outlines: {names}", names = names)
            }
            Outcome::Incomplete => {
                tr!("The picture lacks a part of the scene, and no classic mistake is certain")
            }
            Outcome::Blank => tr!("The picture is blank"),
            Outcome::Unexplained => tr!("The picture differs, and no classic mistake explains it"),
        }
    }

    fn detail(&self) -> Option<String> {
        Some(match self.diagnosis.outcome {
            Outcome::Explained if self.matches => {
                tr!(
                    "Any differences are as small as those of anti-aliasing, tessellation and compression."
                )
            }
            Outcome::Explained => return None,
            Outcome::Surfaces => tr!(
                "No classic mistake is certain for the colours within the outlines. Check the normals, lights, materials and textures. Probe the scene where they differ, to get the right numbers."
            ),
            Outcome::Incomplete | Outcome::Blank => tr!(
                "A picture cannot tell why something is not drawn. Check that the depth buffer is cleared in every frame, that the shaders compile and link, that the matrices and vertex counts are set, and that culling does not remove it."
            ),
            Outcome::Unexplained => tr!(
                "{share} of it is different. The scene has to have your program's shapes, camera, background, lights and materials; example:cube is a start. The screenshot must have no window frame. Probe the scene where they differ, to get the right numbers.",
                share = percent(self.differing)
            ),
        })
    }

    pub fn json(&self) -> serde_json::Value {
        let Diagnosis { outcome, causes, alternatives, background, layout, .. } = &self.diagnosis;
        let outcome = match outcome {
            Outcome::Explained if self.matches => "matches",
            Outcome::Explained => "explained",
            Outcome::Surfaces => "outlines",
            Outcome::Incomplete => "incomplete",
            Outcome::Blank => "blank",
            Outcome::Unexplained => "unexplained",
        };
        let allowances = [
            background.map(|_| "background"),
            (*layout != Layout::default()).then_some("uv-layout"),
        ];
        json!({
            "matches": self.matches,
            "outcome": outcome,
            "mistakes": words(causes),
            "alternatives": Vec::from_iter(alternatives.iter().map(|causes| words(causes))),
            "allowances": Vec::from_iter(allowances.into_iter().flatten()),
            "differing": self.differing,
        })
    }
}

impl Diagnosis {
    /// Whether the texture is upside down on the box's front face. Nearly every cube has it upright
    /// there, however the other faces have it.
    fn has_flipped_front(&self) -> bool {
        self.layout[0] == Symmetry::UPSIDE_DOWN
    }

    fn remarks(&self) -> Vec<String> {
        let same = |causes: &Vec<_>| {
            tr!("In this scene, {names} would look the same.", names = names(causes))
        };
        let mut remarks: Vec<_> = self.alternatives.iter().map(same).collect();
        if self.has_one_object && self.causes.contains(&Cause::Mistake(Mistake::AspectRatio)) {
            remarks
                .push(tr!("With only one object, a stretch of that object could look the same."));
        }
        remarks.extend(self.background.map(|color| {
            let color = vector((color.as_dvec3() / 2.55).round() / 100.0);
            tr!("Its background is {color}, which is not the scene's.", color = color)
        }));
        if self.layout != Layout::default() {
            remarks.push(tr!(
                "Its cube has other UVs than our box: the image is turned or mirrored on some faces."
            ));
        }
        if self.has_flipped_front() {
            remarks.push(tr!(
                "On the front face the image is upside down. Unless its UVs mean that, the cause is texture-flipped."
            ));
        }
        remarks
    }
}
