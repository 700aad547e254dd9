//! Solid letters, which read from the front.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, dvec2};

use super::builders::{CHAMFER, DEPTH, EXTRUDED_PARTS, Extruder, Plan};
use super::extrusion::centred;
use super::keys::CURVE_TOLERANCE;
use super::{Drawing, Planned, Shape, ShapeKind};
use crate::mesh::Mesh;
use crate::param::{Choice, KeyProblem, Param, Settings, TINY, params};
use crate::text::{grouped, tidy, tr};

pub static TEXT: ShapeKind = ShapeKind {
    name: Choice::new("text", "Text"),
    params: &params![WORDS, FONT, SIZE, DEPTH, CHAMFER, CURVE_TOLERANCE],
    parts: EXTRUDED_PARTS,
    complete: |settings| {
        settings.fall_back(&WORDS, Some("Text".into()));
        settings.fall_back(&CURVE_TOLERANCE, tidy(settings.get(&SIZE) / 2000.0));
    },
    bends: None,
    plan,
    exact: None,
};

pub static WORDS: Param<Option<Arc<str>>> = Param::text("text", "Text")
    .default_text("`\"Text\"`")
    .help("The letters. Several lines are centred.");
pub static FONT: Param<Option<Arc<Path>>> = Param::file("font", "Font")
    .default_text("Inter, and other installed fonts for what it lacks")
    .help("A TrueType or OpenType font file.");
static SIZE: Param<f64> = Param::number("size", "Size", 1.0).at_least(TINY).help(
    "The font's size: the height of a Chinese character. A capital letter has about 0.7 of it.",
);

const MAX_CHARACTERS: usize = 1000;
/// A guess at the triangles of a letter, before the font is read.
const TRIANGLES_PER_CHARACTER: u64 = 400;

struct Letters {
    extruder: Extruder,
    characters: usize,
    size: f64,
    tolerance: f64,
}

fn no_letters() -> KeyProblem {
    WORDS.problem(tr!("`text` has no visible letter."), tr!("Type some text."))
}

/// Whether a character would come out wrong if it were simply set to the right of the last: those of the
/// right-to-left and the Indic scripts, Tibetan, Myanmar, Khmer and Mongolian.
fn needs_shaping(character: char) -> bool {
    matches!(u32::from(character), 0x590..=0xDFF | 0xF00..=0x109F | 0x1780..=0x18AF | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFC)
}

fn plan(settings: &Settings) -> Planned {
    let text = settings.text(&WORDS).unwrap_or_default();
    let characters = text.chars().count();
    if text.trim().is_empty() {
        return Err(no_letters());
    } else if characters > MAX_CHARACTERS {
        let cause = tr!(
            "`text` has {found} characters, and the limit is {limit}.",
            found = grouped(characters as u64),
            limit = grouped(MAX_CHARACTERS as u64)
        );
        return Err(WORDS.problem(cause, tr!("Shorten it.")));
    }
    if let Some(character) = text.chars().find(|character| needs_shaping(*character)) {
        let cause = tr!(
            "`{character}` is of a script whose letters are joined or reordered, which `text` cannot do.",
            character = character
        );
        return Err(
            WORDS.problem(cause, tr!("Turn the text into paths in an SVG, and extrude that."))
        );
    }
    let (size, tolerance) = (settings.get(&SIZE), settings.get(&CURVE_TOLERANCE));
    Ok(Box::new(Letters { extruder: Extruder::new(settings)?, characters, size, tolerance }))
}

impl Plan for Letters {
    fn triangles(&self) -> u64 {
        self.characters as u64 * TRIANGLES_PER_CHARACTER
    }

    /// The drawing's unit is the font's em.
    fn build(&self, drawing: &Drawing) -> Result<Mesh, KeyProblem> {
        let contours = drawing.region(self.tolerance / self.size);
        let contours = contours.map_err(|problem| WORDS.problem(problem.cause, problem.cure))?;
        if contours.is_empty() {
            return Err(no_letters());
        }
        self.extruder.mesh(centred(contours, self.size))
    }
}

/// Gives a new text a size that can be read in a scene of this radius.
pub fn fit_text(shape: &mut Shape, radius: f64) {
    if let Some(size) = [100.0, 50.0, 20.0, 10.0, 5.0, 2.0]
        .into_iter()
        .find(|size| 3.0 * size < radius && radius > 10.0)
    {
        shape.settings.set(&SIZE, size);
        shape.settings.set(&DEPTH, size / 5.0);
    }
}

/// About half the extent of the default text, whose font only a worker may read.
pub fn guessed_half_extent(shape: &Shape) -> DVec3 {
    (dvec2(1.05, 0.37) * shape.settings.get(&SIZE)).extend(shape.settings.get(&DEPTH) / 2.0)
}
