//! The mistakes that a picture might have been drawn with, and our drawings of them.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use image::RgbImage;

use super::cells::Cells;
use crate::color::ColorSpace;
use crate::frame::{Flaw, Frame, Gamma};
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::{Renderer, aspect};
use crate::scene::mistake::Mistake;

/// One way to make one mistake.
#[derive(Clone, Copy, PartialEq)]
pub struct Charge {
    pub mistake: Mistake,
    /// `None` is the whole scene in the other colour space, with its `#rrggbb` colours.
    flaw: Option<Flaw>,
}

/// No more than two charges, in the order of their mistakes.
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
}

const BACKWARD: Flaw = Flaw::NoDepthTest { is_backward: true };

impl Suspect {
    /// Unless it has that mistake already.
    pub fn with(&self, charge: Charge) -> Option<Self> {
        let mut charges = self.0.clone();
        charges.push(charge);
        charges.sort_by_key(|own| own.mistake);
        self.0.iter().all(|own| own.mistake != charge.mistake).then_some(Self(charges))
    }

    pub fn mistakes(&self) -> Vec<Mistake> {
        self.0.iter().map(|own| own.mistake).collect()
    }

    /// It allows for any order of a mesh's triangles, and so bends toward any picture.
    pub fn is_pliant(&self) -> bool {
        self.0.iter().any(|own| own.flaw == Some(BACKWARD))
    }
}

impl Studio<'_> {
    pub fn charges(&self) -> Vec<Charge> {
        let forms = Mistake::ALL.into_iter().flat_map(|mistake| {
            let forms = Flaw::forms(mistake, self.frame.stage.space, aspect(self.size));
            forms.into_iter().map(move |flaw| Charge { mistake, flaw: Some(flaw) })
        });
        let converted =
            self.converted.iter().map(|_| Charge { mistake: Mistake::Gamma, flaw: None });
        forms.chain(converted).collect()
    }

    /// As shown on screen, from 0 to 255, after so many further encodings.
    pub fn background(&self, encodings: i8) -> Vec3 {
        let right = self.frame.stage.background;
        255.0
            * match encodings.signum() {
                1 => ColorSpace::Srgb.encode(right),
                -1 => ColorSpace::Srgb.decode(right),
                _ => right,
            }
            .as_vec3()
    }

    /// A conversion of the whole framebuffer takes the background with it, and one in a shader does not.
    pub fn background_of(&self, suspect: &Suspect) -> Vec3 {
        let right = Gamma::of(self.frame.stage.space).encodings as i8;
        let extra = suspect.0.iter().find_map(|own| match own.flaw {
            Some(Flaw::Gamma(gamma)) => Some(gamma.encodings as i8 - right),
            None => Some(1 - 2 * right),
            _ => None,
        });
        self.background(extra.filter(|own| *own == self.background_encodings).unwrap_or(0))
    }

    /// With one sample. Every drawing has a flaw, so that all use the same programs.
    pub fn draw(&mut self, suspect: &Suspect, size: UVec2) -> Result<RgbImage> {
        let mut flaws: Vec<_> = suspect.0.iter().filter_map(|own| own.flaw).collect();
        let converted = self.converted.as_ref().filter(|_| flaws.len() < suspect.0.len());
        // The first counts. This one keeps the picture's proportions where the sides are rounded.
        flaws.push(Flaw::Aspect(aspect(self.size)));
        let mut frame = converted.unwrap_or(&self.frame).with_flaws(&flaws);
        if let Some(stage) = Arc::get_mut(&mut frame.stage) {
            (stage.samples, stage.background) = (1, self.background_of(suspect).as_dvec3() / 255.0);
            if size != self.size {
                stage.shadow_side = stage.shadow_side.min(3 * size.max_element());
            }
        }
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
        for charge in forward.0.iter_mut().filter(|own| own.flaw == Some(BACKWARD)) {
            charge.flaw = Some(Flaw::NoDepthTest { is_backward: false });
        }
        Ok(self.cells(&forward, size, wanted)?.or_nearer(&cells, wanted))
    }
}
