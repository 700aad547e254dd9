//! The mistakes that a picture might have been drawn with, and our renders of them.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3};
use image::RgbImage;

use super::cause::Cause;
use super::cells::Cells;
use super::meshes::{Boxes, FaceSet, Layout, QUARTERS, show_back_faces};
use crate::color::ColorSpace;
use crate::frame::{Frame, Gamma, InjectedBug, RenderScene, Term};
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::{Renderer, aspect};
use crate::scene::mistake::Mistake;

/// The most triangles for which back faces are shown, since that copies each mesh for each render.
const MAX_UNCULLED: usize = 200_000;

/// A possible cause, with one way to reproduce it.
#[derive(Clone, Copy, PartialEq)]
pub struct Candidate {
    pub cause: Cause,
    pub modification: Modification,
}

/// What a candidate changes in our render.
#[derive(Clone, Copy, PartialEq)]
pub enum Modification {
    InjectedBug(InjectedBug),
    /// The whole scene in the other colour space, with its `#rrggbb` colours.
    OtherSpace,
    /// One term of the lighting is left out.
    Without(Term),
    /// No depth test, and no culling either.
    Unculled {
        is_backward: bool,
    },
    /// No depth test and no culling, with the quarters of each box's faces drawn in this order.
    BoxOrder([u8; QUARTERS]),
    /// These faces of each box are wound clockwise.
    BoxWinding(FaceSet),
    /// These faces of each box get only ambient light.
    DarkFaces(FaceSet),
}

/// A possible explanation of a picture: at most two candidates, in the order of their causes. The
/// empty hypothesis says that the picture is correct.
#[derive(Clone, Default, PartialEq)]
pub struct Hypothesis(pub Vec<Candidate>);

/// Renders the scene as it would look under a hypothesis.
pub struct HypothesisRenderer<'a> {
    pub renderer: &'a mut Renderer,
    pub progress: &'a Progress,
    pub frame: Frame,
    /// The frame in the other colour space, if that changes more than an injected bug can.
    pub converted: Option<Frame>,
    pub size: UVec2,
    /// How many more times than is correct their background seems to be sRGB-encoded.
    pub background_encodings: i8,
    /// The compared picture's background, from 0 to 255, if it is another colour altogether.
    pub other_background: Option<Vec3>,
    pub boxes: Boxes,
}

const BACKWARD: Modification =
    Modification::InjectedBug(InjectedBug::NoDepthTest { is_backward: true });

impl Candidate {
    pub fn new(mistake: Mistake, modification: Modification) -> Self {
        Self { cause: Cause::Mistake(mistake), modification }
    }

    pub fn without(term: Term) -> Self {
        Self { cause: Cause::Missing(term), modification: Modification::Without(term) }
    }

    pub fn is_one_of(&self, mistakes: &[Mistake]) -> bool {
        matches!(self.cause, Cause::Mistake(mistake) if mistakes.contains(&mistake))
    }
}

impl Modification {
    /// The part of the modification that the frame and the renderer know how to draw.
    fn injected_bug(self) -> Option<InjectedBug> {
        match self {
            Self::InjectedBug(injected_bug) => Some(injected_bug),
            Self::Unculled { is_backward } => Some(InjectedBug::NoDepthTest { is_backward }),
            Self::BoxOrder(_) => Some(InjectedBug::NoDepthTest { is_backward: false }),
            _ => None,
        }
    }

    /// Applies the part of the modification that [`Self::injected_bug`] does not cover.
    fn apply(self, render_scene: &mut RenderScene, boxes: &Boxes) {
        match self {
            Self::InjectedBug(_) | Self::OtherSpace => {}
            Self::Without(term) => {
                for light in &mut render_scene.lights {
                    light.term_colors[term as usize] = DVec3::ZERO;
                    match term {
                        Term::Ambient => light.ambient = DVec3::ZERO,
                        Term::Diffuse => light.diffuse = DVec3::ZERO,
                        Term::Specular => light.specular = DVec3::ZERO,
                    }
                }
            }
            Self::Unculled { .. } => show_back_faces(render_scene),
            Self::BoxOrder(order) => {
                boxes.reorder(render_scene, order);
                show_back_faces(render_scene);
            }
            Self::BoxWinding(faces) => boxes.reverse_winding(render_scene, faces),
            Self::DarkFaces(faces) => boxes.darken(render_scene, faces),
        }
    }

    /// Whether the modification shows the inside of a box in place of only some of its faces.
    pub fn shows_some_back_faces(self) -> bool {
        matches!(self, Self::Unculled { .. } | Self::BoxOrder(_) | Self::BoxWinding(_))
    }
}

impl Hypothesis {
    /// This hypothesis plus `candidate`, or `None` if it has that cause already.
    pub fn with(&self, candidate: Candidate) -> Option<Self> {
        let mut candidates = self.0.clone();
        candidates.push(candidate);
        candidates.sort_by_key(|candidate| candidate.cause.rank());
        self.0.iter().all(|known| known.cause != candidate.cause).then_some(Self(candidates))
    }

    /// This hypothesis with only the candidates that `keeps` accepts.
    pub fn only(&self, keeps: impl Fn(&Candidate) -> bool) -> Self {
        Self(self.0.iter().copied().filter(keeps).collect())
    }

    /// This hypothesis plus a modification with a placeholder cause, for a render that is never
    /// reported.
    pub fn with_modification(&self, modification: Modification) -> Self {
        let candidate = Candidate { cause: Cause::Missing(Term::Diffuse), modification };
        Self(self.0.iter().copied().chain([candidate]).collect())
    }

    pub fn causes(&self) -> Vec<Cause> {
        self.0.iter().map(|candidate| candidate.cause).collect()
    }

    pub fn has_one_of(&self, mistakes: &[Mistake]) -> bool {
        self.0.iter().any(|candidate| candidate.is_one_of(mistakes))
    }

    /// Whether the hypothesis allows any order of a mesh's triangles, and so tends to overfit.
    pub fn can_overfit(&self) -> bool {
        self.0.iter().any(|candidate| candidate.modification == BACKWARD)
    }
}

impl HypothesisRenderer<'_> {
    /// The candidates that need no fitting to the picture.
    pub fn candidates(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for mistake in Mistake::ALL {
            let injected_bugs =
                InjectedBug::forms(mistake, self.frame.render_scene.space, aspect(self.size));
            candidates.extend(injected_bugs.into_iter().map(|injected_bug| {
                Candidate::new(mistake, Modification::InjectedBug(injected_bug))
            }));
        }
        if self.converted.is_some() {
            candidates.push(Candidate::new(Mistake::Gamma, Modification::OtherSpace));
        }
        if self.can_show_back_faces() {
            let modifications =
                [false, true].map(|is_backward| Modification::Unculled { is_backward });
            candidates.extend(
                modifications
                    .map(|modification| Candidate::new(Mistake::NoDepthTest, modification)),
            );
        }
        candidates.extend(Term::ALL.map(Candidate::without));
        candidates
    }

    pub fn can_show_back_faces(&self) -> bool {
        let batches = self.frame.render_scene.batches.iter();
        batches.map(|batch| batch.mesh_asset.mesh.triangles.len()).sum::<usize>() <= MAX_UNCULLED
    }

    /// The background as shown on screen, from 0 to 255, after `encodings` further sRGB encodings.
    pub fn background(&self, encodings: i8) -> Vec3 {
        let correct = self.frame.render_scene.background;
        let shown = match encodings.signum() {
            1 => ColorSpace::Srgb.encode(correct),
            -1 => ColorSpace::Srgb.decode(correct),
            _ => correct,
        };
        self.other_background.unwrap_or(255.0 * shown.as_vec3())
    }

    pub fn their_background(&self) -> Vec3 {
        self.background(self.background_encodings)
    }

    /// The background under a hypothesis. A conversion of the whole framebuffer changes the
    /// background too, and one in a shader does not.
    pub fn background_of(&self, hypothesis: &Hypothesis) -> Vec3 {
        let correct = Gamma::of(self.frame.render_scene.space).encodings as i8;
        let extra = hypothesis.0.iter().find_map(|candidate| match candidate.modification {
            Modification::InjectedBug(InjectedBug::Gamma(gamma)) => {
                Some(gamma.encodings as i8 - correct)
            }
            Modification::OtherSpace => Some(1 - 2 * correct),
            _ => None,
        });
        self.background(extra.filter(|extra| *extra == self.background_encodings).unwrap_or(0))
    }

    /// Whether a hypothesis's render converts colours, for which a program may use a gamma of 2.2.
    pub fn converts(&self, hypothesis: &Hypothesis) -> bool {
        self.frame.render_scene.space == ColorSpace::Srgb
            || hypothesis.has_one_of(&[Mistake::Gamma])
    }

    /// Renders a hypothesis without MSAA. Every render has an injected bug, so that all use the
    /// same shader programs.
    pub fn draw(&mut self, hypothesis: &Hypothesis, size: UVec2) -> Result<RgbImage> {
        self.draw_changed(hypothesis, size, self.boxes.layout, |_, _| {})
    }

    /// Renders a hypothesis with another UV layout of the boxes. `change` edits the scene last,
    /// before the bugs are injected.
    pub fn draw_changed(
        &mut self,
        hypothesis: &Hypothesis,
        size: UVec2,
        layout: Layout,
        change: impl FnOnce(&mut RenderScene, &Boxes),
    ) -> Result<RgbImage> {
        let modifications = || hypothesis.0.iter().map(|candidate| candidate.modification);
        let converted = self.converted.as_ref().filter(|_| {
            modifications().any(|modification| modification == Modification::OtherSpace)
        });
        let mut frame = converted.unwrap_or(&self.frame).plain();
        if let Some(render_scene) = Arc::get_mut(&mut frame.render_scene) {
            render_scene.samples = 1;
            render_scene.background = self.background_of(hypothesis).as_dvec3() / 255.0;
            if size != self.size {
                render_scene.shadow_side = render_scene.shadow_side.min(3 * size.max_element());
            }
            self.boxes.apply_layout(render_scene, layout);
            modifications().for_each(|modification| modification.apply(render_scene, &self.boxes));
            change(render_scene, &self.boxes);
        }
        // The first aspect counts. This fallback keeps the proportions where the sides are rounded.
        let injected_bugs = modifications()
            .filter_map(Modification::injected_bug)
            .chain([InjectedBug::Aspect(aspect(self.size))]);
        let frame = frame.with_injected_bugs(&Vec::from_iter(injected_bugs));
        self.progress.check()?;
        Ok(self.renderer.still(&frame, size, &Progress::default(), &mut Vec::new())?.into_rgb8())
    }

    /// Renders a hypothesis at `size`, and downsamples it to the grid of `wanted`.
    pub fn cells(&mut self, hypothesis: &Hypothesis, size: UVec2, wanted: &Cells) -> Result<Cells> {
        let cells = Cells::of(&self.draw(hypothesis, size)?, wanted.size());
        if !hypothesis.can_overfit() {
            return Ok(cells);
        }
        let mut forward = hypothesis.clone();
        for candidate in forward.0.iter_mut().filter(|candidate| candidate.modification == BACKWARD)
        {
            candidate.modification =
                Modification::InjectedBug(InjectedBug::NoDepthTest { is_backward: false });
        }
        Ok(self.cells(&forward, size, wanted)?.or_nearer(&cells, wanted))
    }
}
