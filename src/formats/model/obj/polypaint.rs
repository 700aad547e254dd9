//! ZBrush's vertex colours, which it calls Polypaint. They follow their vertices in `#MRGB`
//! comments, with eight hexadecimal digits for each: a mask, then red, green and blue.

use glam::{DVec3, Vec3};

use super::vertices::Vertices;
use crate::formats::model::material::from_display;
use crate::formats::model::words::Words;
use crate::formats::model::{Material, ModelReader};
use crate::problem::Problem;
use crate::scene::material::DIFFUSE_MAP;
use crate::text::tr;

/// The arguments of one `#MRGB` comment.
pub struct PolypaintLine<'a> {
    /// How many positions come before it in the file.
    pub positions_before: usize,
    pub words: Words<'a>,
}

/// Colours the vertices, unless the model has a texture, which ZBrush shows in their place.
pub fn apply(lines: &[PolypaintLine], vertices: &mut Vertices, reader: &mut ModelReader) {
    let materials = &mut reader.model.materials;
    if lines.is_empty() || materials.iter().all(Material::has_color_map_file) {
        return;
    }
    // ZBrush names a texture though it wrote none. The window's placeholder would hide the colours.
    for material in materials.iter_mut().filter(|material| !material.has_color_map_file()) {
        material.settings.unset(&DIFFUSE_MAP);
    }
    paint(lines, vertices, reader);
}

/// Writes the colours to the vertices. A block of lines that does not fit them is left out, with a
/// warning.
fn paint(lines: &[PolypaintLine], vertices: &mut Vertices, reader: &mut ModelReader) {
    let count = vertices.positions.len();
    let mut painted_end = 0;
    for block in lines.chunk_by(|a, b| a.positions_before == b.positions_before) {
        let entries =
            block.iter().flat_map(|line| line.words.clone()).flat_map(|word| word.chunks(8));
        let colors: Option<Vec<_>> = entries.map(color).collect();
        let colors = colors.unwrap_or_default();
        // A block ends at the last vertex before it. Some programs put it ahead of its vertices.
        let start = block[0].positions_before.saturating_sub(colors.len()).max(painted_end);
        if colors.is_empty() || start + colors.len() > count {
            reader.notes.warn(Problem::new(
                tr!("Some `#MRGB` vertex colours are damaged or outnumber the vertices, and are left out."),
                tr!("The rest is shown."),
            ));
            continue;
        }
        vertices.colors.resize(count, Vec3::ONE);
        for (slot, color) in vertices.colors[start..].iter_mut().zip(&colors) {
            *slot = from_display(reader.space, *color);
        }
        painted_end = start + colors.len();
    }
}

fn color(digits: &[u8]) -> Option<DVec3> {
    let digits = str::from_utf8(digits).ok().filter(|digits| digits.len() == 8)?;
    let [_mask, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(DVec3::from(rgb.map(f64::from)) / 255.0)
}
