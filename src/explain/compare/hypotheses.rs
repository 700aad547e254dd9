//! The mistakes that a picture might have been drawn with, and our drawings of them.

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

/// Showing the back faces copies each mesh for each drawing, so it is tried up to so many triangles.
const MAX_UNCULLED: usize = 200_000;

/// One way to come by one cause.
#[derive(Clone, Copy, PartialEq)]
pub struct Candidate {
    pub cause: Cause,
    pub form: Form,
}

/// What a charge does to our drawing.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    InjectedBug(InjectedBug),
    /// The whole scene in the other colour space, with its `#rrggbb` colours.
    OtherSpace,
    Without(Term),
    /// No depth test, and no culling either.
    Unculled {
        is_backward: bool,
    },
    /// The same, with the quarters of each box's faces in this order.
    BoxOrder([u8; QUARTERS]),
    /// These faces of each box are wound clockwise.
    BoxWinding(FaceSet),
    /// These faces of each box get only ambient light.
    DarkFaces(FaceSet),
}

/// No more than two charges, in the order of their causes.
#[derive(Clone, Default, PartialEq)]
pub struct Hypothesis(pub Vec<Candidate>);

pub struct Studio<'a> {
    pub renderer: &'a mut Renderer,
    pub progress: &'a Progress,
    pub frame: Frame,
    /// In the other colour space, if that is more than a flaw can do.
    pub converted: Option<Frame>,
    pub size: UVec2,
    /// How often the background seems to be encoded beyond what is right.
    pub background_encodings: i8,
    /// Their background from 0 to 255, if it is another colour altogether.
    pub other_background: Option<Vec3>,
    pub boxes: Boxes,
}

const BACKWARD: Form = Form::InjectedBug(InjectedBug::NoDepthTest { is_backward: true });

impl Candidate {
    pub fn new(mistake: Mistake, form: Form) -> Self {
        Self { cause: Cause::Mistake(mistake), form }
    }

    pub fn without(term: Term) -> Self {
        Self { cause: Cause::Missing(term), form: Form::Without(term) }
    }

    pub fn is_one_of(&self, mistakes: &[Mistake]) -> bool {
        matches!(self.cause, Cause::Mistake(mistake) if mistakes.contains(&mistake))
    }
}

impl Form {
    /// The part of it that the frame and the renderer know how to draw.
    fn injected_bug(self) -> Option<InjectedBug> {
        match self {
            Self::InjectedBug(injected_bug) => Some(injected_bug),
            Self::Unculled { is_backward } => Some(InjectedBug::NoDepthTest { is_backward }),
            Self::BoxOrder(_) => Some(InjectedBug::NoDepthTest { is_backward: false }),
            _ => None,
        }
    }

    /// Does the rest.
    fn change(self, render_scene: &mut RenderScene, boxes: &Boxes) {
        match self {
            Self::InjectedBug(_) | Self::OtherSpace => {}
            Self::Without(term) => {
                for light in &mut render_scene.lights {
                    light.shares[term as usize] = DVec3::ZERO;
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
            Self::BoxWinding(faces) => boxes.reverse(render_scene, faces),
            Self::DarkFaces(faces) => boxes.darken(render_scene, faces),
        }
    }

    /// Whether it shows the inside of a box in place of only some of its faces.
    pub fn shows_some_back_faces(self) -> bool {
        matches!(self, Self::Unculled { .. } | Self::BoxOrder(_) | Self::BoxWinding(_))
    }
}

impl Hypothesis {
    /// Unless it has that cause already.
    pub fn with(&self, candidate: Candidate) -> Option<Self> {
        let mut candidates = self.0.clone();
        candidates.push(candidate);
        candidates.sort_by_key(|candidate| candidate.cause.rank());
        self.0.iter().all(|known| known.cause != candidate.cause).then_some(Self(candidates))
    }

    /// With only the charges that pass a test.
    pub fn only(&self, keeps: impl Fn(&Candidate) -> bool) -> Self {
        Self(self.0.iter().copied().filter(keeps).collect())
    }

    /// With one more form, for a drawing that is not to be named.
    pub fn and_form(&self, form: Form) -> Self {
        let candidate = Candidate { cause: Cause::Missing(Term::Diffuse), form };
        Self(self.0.iter().copied().chain([candidate]).collect())
    }

    pub fn causes(&self) -> Vec<Cause> {
        self.0.iter().map(|candidate| candidate.cause).collect()
    }

    pub fn has_one_of(&self, mistakes: &[Mistake]) -> bool {
        self.0.iter().any(|candidate| candidate.is_one_of(mistakes))
    }

    /// It allows for any order of a mesh's triangles, and so bends toward any picture.
    pub fn is_pliant(&self) -> bool {
        self.0.iter().any(|candidate| candidate.form == BACKWARD)
    }
}

impl Studio<'_> {
    /// Those that need no fitting to the picture.
    pub fn candidates(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for mistake in Mistake::ALL {
            let injected_bugs =
                InjectedBug::forms(mistake, self.frame.render_scene.space, aspect(self.size));
            candidates.extend(
                injected_bugs
                    .into_iter()
                    .map(|injected_bug| Candidate::new(mistake, Form::InjectedBug(injected_bug))),
            );
        }
        if self.converted.is_some() {
            candidates.push(Candidate::new(Mistake::Gamma, Form::OtherSpace));
        }
        if self.can_show_back_faces() {
            let forms = [false, true].map(|is_backward| Form::Unculled { is_backward });
            candidates.extend(forms.map(|form| Candidate::new(Mistake::NoDepthTest, form)));
        }
        candidates.extend(Term::ALL.map(Candidate::without));
        candidates
    }

    pub fn can_show_back_faces(&self) -> bool {
        let batches = self.frame.render_scene.batches.iter();
        batches.map(|batch| batch.mesh_asset.mesh.triangles.len()).sum::<usize>() <= MAX_UNCULLED
    }

    /// As shown on screen, from 0 to 255, after so many further encodings.
    pub fn background(&self, encodings: i8) -> Vec3 {
        let right = self.frame.render_scene.background;
        let shown = match encodings.signum() {
            1 => ColorSpace::Srgb.encode(right),
            -1 => ColorSpace::Srgb.decode(right),
            _ => right,
        };
        self.other_background.unwrap_or(255.0 * shown.as_vec3())
    }

    pub fn their_background(&self) -> Vec3 {
        self.background(self.background_encodings)
    }

    /// A conversion of the whole framebuffer takes the background with it, and one in a shader does not.
    pub fn background_of(&self, hypothesis: &Hypothesis) -> Vec3 {
        let right = Gamma::of(self.frame.render_scene.space).encodings as i8;
        let extra = hypothesis.0.iter().find_map(|candidate| match candidate.form {
            Form::InjectedBug(InjectedBug::Gamma(gamma)) => Some(gamma.encodings as i8 - right),
            Form::OtherSpace => Some(1 - 2 * right),
            _ => None,
        });
        self.background(extra.filter(|extra| *extra == self.background_encodings).unwrap_or(0))
    }

    /// Whether a suspect's drawing converts colours, for which a program may use a gamma of 2.2.
    pub fn converts(&self, hypothesis: &Hypothesis) -> bool {
        self.frame.render_scene.space == ColorSpace::Srgb
            || hypothesis.has_one_of(&[Mistake::Gamma])
    }

    /// With one sample. Every drawing has a flaw, so that all use the same programs.
    pub fn draw(&mut self, hypothesis: &Hypothesis, size: UVec2) -> Result<RgbImage> {
        self.draw_changed(hypothesis, size, self.boxes.layout, |_, _| {})
    }

    /// With another layout of the boxes, and with a last change before the flaws are applied.
    pub fn draw_changed(
        &mut self,
        hypothesis: &Hypothesis,
        size: UVec2,
        layout: Layout,
        change: impl FnOnce(&mut RenderScene, &Boxes),
    ) -> Result<RgbImage> {
        let forms = || hypothesis.0.iter().map(|candidate| candidate.form);
        let converted =
            self.converted.as_ref().filter(|_| forms().any(|it| it == Form::OtherSpace));
        let mut frame = converted.unwrap_or(&self.frame).plain();
        if let Some(render_scene) = Arc::get_mut(&mut frame.render_scene) {
            (render_scene.samples, render_scene.background) =
                (1, self.background_of(hypothesis).as_dvec3() / 255.0);
            if size != self.size {
                render_scene.shadow_side = render_scene.shadow_side.min(3 * size.max_element());
            }
            self.boxes.lay_out(render_scene, layout);
            forms().for_each(|form| form.change(render_scene, &self.boxes));
            change(render_scene, &self.boxes);
        }
        // The first counts. This one keeps the picture's proportions where the sides are rounded.
        let injected_bugs =
            forms().filter_map(Form::injected_bug).chain([InjectedBug::Aspect(aspect(self.size))]);
        let frame = frame.with_injected_bugs(&Vec::from_iter(injected_bugs));
        self.progress.check()?;
        Ok(self.renderer.still(&frame, size, &Progress::default(), &mut Vec::new())?.into_rgb8())
    }

    /// Drawn at `size`, as cells like those of `wanted`.
    pub fn cells(&mut self, hypothesis: &Hypothesis, size: UVec2, wanted: &Cells) -> Result<Cells> {
        let cells = Cells::of(&self.draw(hypothesis, size)?, wanted.size());
        if !hypothesis.is_pliant() {
            return Ok(cells);
        }
        let mut forward = hypothesis.clone();
        for candidate in forward.0.iter_mut().filter(|candidate| candidate.form == BACKWARD) {
            candidate.form = Form::InjectedBug(InjectedBug::NoDepthTest { is_backward: false });
        }
        Ok(self.cells(&forward, size, wanted)?.or_nearer(&cells, wanted))
    }
}
