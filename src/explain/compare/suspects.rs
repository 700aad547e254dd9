//! The mistakes that a picture might have been drawn with, and our drawings of them.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3};
use image::RgbImage;

use super::cause::Cause;
use super::cells::Cells;
use super::meshes::{Boxes, FaceSet, Layout, QUARTERS, show_back_faces};
use crate::color::ColorSpace;
use crate::frame::{Flaw, Frame, Gamma, Stage, Term};
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::{Renderer, aspect};
use crate::scene::mistake::Mistake;

/// Showing the back faces copies each mesh for each drawing, so it is tried up to so many triangles.
const MAX_UNCULLED: usize = 200_000;

/// One way to come by one cause.
#[derive(Clone, Copy, PartialEq)]
pub struct Charge {
    pub cause: Cause,
    pub form: Form,
}

/// What a charge does to our drawing.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Flaw(Flaw),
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
pub struct Suspect(pub Vec<Charge>);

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

const BACKWARD: Form = Form::Flaw(Flaw::NoDepthTest { is_backward: true });

impl Charge {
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
    fn flaw(self) -> Option<Flaw> {
        match self {
            Self::Flaw(flaw) => Some(flaw),
            Self::Unculled { is_backward } => Some(Flaw::NoDepthTest { is_backward }),
            Self::BoxOrder(_) => Some(Flaw::NoDepthTest { is_backward: false }),
            _ => None,
        }
    }

    /// Does the rest.
    fn change(self, stage: &mut Stage, boxes: &Boxes) {
        match self {
            Self::Flaw(_) | Self::OtherSpace => {}
            Self::Without(term) => {
                for light in &mut stage.lights {
                    light.shares[term as usize] = DVec3::ZERO;
                    match term {
                        Term::Ambient => light.ambient = DVec3::ZERO,
                        Term::Diffuse => light.diffuse = DVec3::ZERO,
                        Term::Specular => light.specular = DVec3::ZERO,
                    }
                }
            }
            Self::Unculled { .. } => show_back_faces(stage),
            Self::BoxOrder(order) => {
                boxes.reorder(stage, order);
                show_back_faces(stage);
            }
            Self::BoxWinding(faces) => boxes.reverse(stage, faces),
            Self::DarkFaces(faces) => boxes.darken(stage, faces),
        }
    }

    /// Whether it shows the inside of a box in place of only some of its faces.
    pub fn shows_some_back_faces(self) -> bool {
        matches!(self, Self::Unculled { .. } | Self::BoxOrder(_) | Self::BoxWinding(_))
    }
}

impl Suspect {
    /// Unless it has that cause already.
    pub fn with(&self, charge: Charge) -> Option<Self> {
        let mut charges = self.0.clone();
        charges.push(charge);
        charges.sort_by_key(|charge| charge.cause.rank());
        self.0.iter().all(|known| known.cause != charge.cause).then_some(Self(charges))
    }

    /// With only the charges that pass a test.
    pub fn only(&self, keeps: impl Fn(&Charge) -> bool) -> Self {
        Self(self.0.iter().copied().filter(keeps).collect())
    }

    /// With one more form, for a drawing that is not to be named.
    pub fn and_form(&self, form: Form) -> Self {
        let charge = Charge { cause: Cause::Missing(Term::Diffuse), form };
        Self(self.0.iter().copied().chain([charge]).collect())
    }

    pub fn causes(&self) -> Vec<Cause> {
        self.0.iter().map(|charge| charge.cause).collect()
    }

    pub fn has_one_of(&self, mistakes: &[Mistake]) -> bool {
        self.0.iter().any(|charge| charge.is_one_of(mistakes))
    }

    /// It allows for any order of a mesh's triangles, and so bends toward any picture.
    pub fn is_pliant(&self) -> bool {
        self.0.iter().any(|charge| charge.form == BACKWARD)
    }
}

impl Studio<'_> {
    /// Those that need no fitting to the picture.
    pub fn charges(&self) -> Vec<Charge> {
        let mut charges = Vec::new();
        for mistake in Mistake::ALL {
            let flaws = Flaw::forms(mistake, self.frame.stage.space, aspect(self.size));
            charges.extend(flaws.into_iter().map(|flaw| Charge::new(mistake, Form::Flaw(flaw))));
        }
        if self.converted.is_some() {
            charges.push(Charge::new(Mistake::Gamma, Form::OtherSpace));
        }
        if self.can_show_back_faces() {
            let forms = [false, true].map(|is_backward| Form::Unculled { is_backward });
            charges.extend(forms.map(|form| Charge::new(Mistake::NoDepthTest, form)));
        }
        charges.extend(Term::ALL.map(Charge::without));
        charges
    }

    pub fn can_show_back_faces(&self) -> bool {
        let groups = self.frame.stage.groups.iter();
        groups.map(|group| group.solid.mesh.triangles.len()).sum::<usize>() <= MAX_UNCULLED
    }

    /// As shown on screen, from 0 to 255, after so many further encodings.
    pub fn background(&self, encodings: i8) -> Vec3 {
        let right = self.frame.stage.background;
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
    pub fn background_of(&self, suspect: &Suspect) -> Vec3 {
        let right = Gamma::of(self.frame.stage.space).encodings as i8;
        let extra = suspect.0.iter().find_map(|charge| match charge.form {
            Form::Flaw(Flaw::Gamma(gamma)) => Some(gamma.encodings as i8 - right),
            Form::OtherSpace => Some(1 - 2 * right),
            _ => None,
        });
        self.background(extra.filter(|extra| *extra == self.background_encodings).unwrap_or(0))
    }

    /// Whether a suspect's drawing converts colours, for which a program may use a gamma of 2.2.
    pub fn converts(&self, suspect: &Suspect) -> bool {
        self.frame.stage.space == ColorSpace::Srgb || suspect.has_one_of(&[Mistake::Gamma])
    }

    /// With one sample. Every drawing has a flaw, so that all use the same programs.
    pub fn draw(&mut self, suspect: &Suspect, size: UVec2) -> Result<RgbImage> {
        self.draw_changed(suspect, size, self.boxes.layout, |_, _| {})
    }

    /// With another layout of the boxes, and with a last change before the flaws are applied.
    pub fn draw_changed(
        &mut self,
        suspect: &Suspect,
        size: UVec2,
        layout: Layout,
        change: impl FnOnce(&mut Stage, &Boxes),
    ) -> Result<RgbImage> {
        let forms = || suspect.0.iter().map(|charge| charge.form);
        let converted =
            self.converted.as_ref().filter(|_| forms().any(|it| it == Form::OtherSpace));
        let mut frame = converted.unwrap_or(&self.frame).plain();
        if let Some(stage) = Arc::get_mut(&mut frame.stage) {
            (stage.samples, stage.background) = (1, self.background_of(suspect).as_dvec3() / 255.0);
            if size != self.size {
                stage.shadow_side = stage.shadow_side.min(3 * size.max_element());
            }
            self.boxes.lay_out(stage, layout);
            forms().for_each(|form| form.change(stage, &self.boxes));
            change(stage, &self.boxes);
        }
        // The first counts. This one keeps the picture's proportions where the sides are rounded.
        let flaws = forms().filter_map(Form::flaw).chain([Flaw::Aspect(aspect(self.size))]);
        let frame = frame.with_flaws(&Vec::from_iter(flaws));
        self.progress.check()?;
        Ok(self.renderer.still(&frame, size, &Progress::default(), &mut Vec::new())?.into_rgb8())
    }

    /// Drawn at `size`, as cells like those of `wanted`.
    pub fn cells(&mut self, suspect: &Suspect, size: UVec2, wanted: &Cells) -> Result<Cells> {
        let cells = Cells::of(&self.draw(suspect, size)?, wanted.size());
        if !suspect.is_pliant() {
            return Ok(cells);
        }
        let mut forward = suspect.clone();
        for charge in forward.0.iter_mut().filter(|charge| charge.form == BACKWARD) {
            charge.form = Form::Flaw(Flaw::NoDepthTest { is_backward: false });
        }
        Ok(self.cells(&forward, size, wanted)?.or_nearer(&cells, wanted))
    }
}
