//! Sets a text as the outlines of its glyphs, one after the other, with an em as the unit.

use std::path::Path;

use ab_glyph::{Font, FontArc, GlyphId, OutlineCurve, Point};
use glam::{DVec2, dvec2};
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use crate::formats::{files, font};
use crate::problem::{Problem, Result};
use crate::shapes::drawing::{Curve, Drawing, Layer, line, quadratic};
use crate::text::tr;

const MAX_FONT_MEBIBYTES: u64 = 256;
/// The distance from one baseline to the next, in ems.
const LINE_HEIGHT: f64 = 1.25;

/// A font file, after its path.
pub fn read_font(path: &Path) -> Result<(&Path, FontArc)> {
    let bytes = files::read_up_to(path, MAX_FONT_MEBIBYTES, tr!("Use a smaller font."))?;
    FontArc::try_from_vec(bytes).map(|font| (path, font)).map_err(|_| {
        Problem::new(
            tr!("`{path}` is no TrueType or OpenType font, or is damaged.", path = path.display()),
            tr!("Name a .ttf, .otf or .ttc file. A web font has to be converted first."),
        )
    })
}

fn missing_glyph(character: char, path: Option<&Path>) -> Problem {
    let code = format!("U+{:04X}", u32::from(character));
    match path {
        Some(path) => Problem::new(
            tr!(
                "The font `{name}` has no outline for `{character}` ({code}).",
                name = files::file_name(path),
                character = character,
                code = code
            ),
            tr!("Choose another `font`, or leave it out to use the installed ones."),
        ),
        None => Problem::new(
            tr!(
                "No installed font has an outline for `{character}` ({code}).",
                character = character,
                code = code
            ),
            tr!(
                "Name a file as `font`, or install a font for its script, such as fonts-wqy-microhei for Chinese."
            ),
        ),
    }
}

/// A glyph's contours in the font's units, or `None` if it has no outline.
fn contours(font: &FontArc, glyph: GlyphId) -> Option<Vec<Vec<Curve>>> {
    let point = |point: Point| dvec2(point.x.into(), point.y.into());
    let curves = Vec::from_iter(font.outline(glyph)?.curves.into_iter().map(|curve| match curve {
        OutlineCurve::Line(from, to) => line(point(from), point(to)),
        OutlineCurve::Quad(from, control, to) => quadratic([from, control, to].map(point)),
        OutlineCurve::Cubic(a, b, c, d) => [a, b, c, d].map(point),
    }));
    Some(curves.chunk_by(|last, next| last[3] == next[0]).map(Vec::from).collect())
}

/// The contours of each glyph of a line, centred on x = 0.
fn set_line(
    text: &str,
    baseline: f64,
    chosen: Option<&(&Path, FontArc)>,
) -> Result<Vec<Vec<Vec<Curve>>>> {
    let mut glyphs = Vec::new();
    let mut pen = 0.0;
    let mut last = None::<(FontArc, GlyphId)>;
    for character in text.nfc().map(|character| if character == '\t' { ' ' } else { character }) {
        let is_blank =
            character.is_whitespace() || character.width().unwrap_or(0) == 0 && !is_mark(character);
        let font = match chosen {
            Some((_, font)) => {
                Some(font.clone()).filter(|font| font.glyph_id(character) != GlyphId(0))
            }
            None => font::with_glyph(character),
        };
        let missing = || missing_glyph(character, chosen.map(|(path, _)| *path));
        let Some(font) = font else {
            pen += is_blank
                .then(|| character.width().unwrap_or(0) as f64 * 0.3)
                .ok_or_else(missing)?;
            continue;
        };
        let (glyph, em) =
            (font.glyph_id(character), f64::from(font.units_per_em().unwrap_or(1000.0)));
        if let Some((_, before)) =
            last.filter(|(other, _)| std::ptr::eq(other.font_data(), font.font_data()))
        {
            pen += f64::from(font.kern_unscaled(before, glyph)) / em;
        }
        if !is_blank {
            let mut contours = contours(&font, glyph).ok_or_else(missing)?;
            contours
                .iter_mut()
                .flatten()
                .flatten()
                .for_each(|point| *point = *point / em + dvec2(pen, baseline));
            glyphs.push(contours);
        }
        pen += f64::from(font.h_advance_unscaled(glyph)) / em;
        last = Some((font, glyph));
    }
    glyphs
        .iter_mut()
        .flatten()
        .flatten()
        .flatten()
        .for_each(|point| *point -= DVec2::X * pen / 2.0);
    Ok(glyphs)
}

fn is_mark(character: char) -> bool {
    let is_variation_selector =
        matches!(character, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}');
    unicode_normalization::char::is_combining_mark(character) && !is_variation_selector
}

/// The drawing of a text. Without a `chosen` font, each character comes from the first installed font that has it.
pub fn set(text: &str, chosen: Option<&(&Path, FontArc)>) -> Result<Drawing> {
    let mut drawing = Drawing::default();
    for (row, line) in text.lines().enumerate() {
        let glyphs = set_line(line, -LINE_HEIGHT * row as f64, chosen)?;
        let fill = |contours| Layer::Fill { contours, is_even_odd: false, erases: false };
        drawing.layers.extend(glyphs.into_iter().map(fill));
    }
    Ok(drawing)
}
