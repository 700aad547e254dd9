//! The lines of one material in an MTL file.

use std::path::Path;

use glam::DVec3;

use super::exporter::Exporter;
use super::library::Block;
use super::map::set_map;
use crate::formats::files::file_name;
use crate::formats::model::material::from_linear;
use crate::formats::model::words::{Words, at_line, number, take_line};
use crate::formats::model::{Material, ModelReader, too_few_numbers};
use crate::param::ImageInterpretation;
use crate::problem::{Problem, Result};
use crate::scene::material::*;
use crate::text::tr;

/// The statements whose meaning depends on others or on the exporter, as they are written.
#[derive(Default)]
pub struct Pending {
    /// The illumination model, `illum`.
    pub illumination: Option<f64>,
    /// The opacity, `d`.
    pub dissolve: Option<f64>,
    /// The transparency, `Tr`.
    pub transparency: Option<f64>,
    /// The transmission filter, `Tf`.
    pub filter: Option<DVec3>,
    /// The ambient colour, `Ka`.
    pub ambient: Option<DVec3>,
    /// The specular colour, `Ks`.
    pub specular: Option<DVec3>,
    /// The last word of `map_Ka`.
    pub ambient_map: Option<Vec<u8>>,
    /// The last word of `map_Kd`.
    pub diffuse_map: Option<Vec<u8>>,
}

/// Sets the keys that the lines give directly. A line that cannot be read is a warning.
pub fn read(
    Block { library, mut lines }: Block,
    exporter: Exporter,
    material: &mut Material,
    reader: &mut ModelReader,
) -> Pending {
    let mut pending = Pending::default();
    while let Some(line) = take_line(&mut lines) {
        if let Err(problem) = apply(line, &library.path, exporter, material, &mut pending, reader) {
            let line = at_line(problem.clone(), &library.text, line).place.unwrap_or_default();
            let cause = format!("{}:{line}: {}", file_name(&library.path), problem.cause);
            reader.notes.warn(Problem::new(cause, tr!("That line is left out.")));
        }
    }
    pending
}

fn apply(
    line: &[u8],
    library: &Path,
    exporter: Exporter,
    material: &mut Material,
    pending: &mut Pending,
    reader: &mut ModelReader,
) -> Result<()> {
    let mut words = Words(line);
    let Some(word) = words.next().filter(|word| word[0] != b'#') else { return Ok(()) };
    let first = || number(words.clone().find(|word| *word != b"-halo").unwrap_or_default());
    let written = || color(words.clone());
    let space = reader.space;
    let emission = |color| {
        if exporter.has_linear_colors() { from_linear(space, color) } else { space.decode(color) }
    };
    let is_ours = matches!(exporter, Exporter::Shapelight { .. });
    let reflectance = |color| emission(if is_ours { color } else { from_bytes(color) });
    let mut map = |map, interpretation| {
        set_map(words.clone(), map, interpretation, library, material, reader)
    };
    let is_principled = matches!(exporter, Exporter::BlenderPrincipled { .. });
    match &word.to_ascii_lowercase()[..] {
        b"map_ka" => pending.ambient_map = words.last().map(Vec::from),
        b"map_kd" => {
            map(&DIFFUSE_MAP, ImageInterpretation::AsItIs);
            pending.diffuse_map = words.last().map(Vec::from);
        }
        b"map_ks" => map(&SPECULAR_MAP, ImageInterpretation::AsItIs),
        b"map_ke" => map(&EMISSIVE_MAP, ImageInterpretation::AsItIs),
        b"map_pr" => map(&ROUGHNESS_MAP, ImageInterpretation::AsItIs),
        b"map_pm" => map(&METALLIC_MAP, ImageInterpretation::AsItIs),
        b"map_ns" if is_principled => map(&ROUGHNESS_MAP, ImageInterpretation::AsItIs),
        b"map_refl" | b"refl" if is_principled => map(&METALLIC_MAP, ImageInterpretation::AsItIs),
        b"map_d" | b"map_opacity" => map(&OPACITY_MAP, ImageInterpretation::Opacity),
        b"norm" | b"map_kn" | b"map_normal" => map(&NORMAL_MAP, ImageInterpretation::AsItIs),
        b"bump" | b"map_bump" => map(&NORMAL_MAP, ImageInterpretation::Bump),
        b"ka" => material.set_color(&AMBIENT, reflectance(*pending.ambient.insert(written()?))),
        b"kd" => material.set_color(&DIFFUSE, reflectance(written()?)),
        b"ks" => material.set_color(&SPECULAR, reflectance(*pending.specular.insert(written()?))),
        b"ke" => material.set_color(&EMISSIVE, emission(written()?)),
        b"ns" => material.set_number(&SHININESS, first()?),
        b"pr" => material.set_number(&ROUGHNESS, first()?),
        b"pm" => material.set_number(&METALLIC, first()?),
        b"tf" => pending.filter = written().ok(),
        b"illum" => pending.illumination = Some(first()?),
        b"d" => pending.dissolve = Some(first()?),
        b"tr" => pending.transparency = Some(first()?),
        // These only shape effects that are named where they are on.
        b"ni" | b"kt" | b"sharpness" | b"pcr" | b"anisor" => {}
        b"ps" | b"pc" | b"aniso" | b"km" if first()? == 0.0 => {}
        _ => reader.notes.leave_out_word(word),
    }
    Ok(())
}

/// Rescales a colour that runs to 255. No surface reflects four times its light, so a channel above
/// 4 gives that scale away.
fn from_bytes(color: DVec3) -> DVec3 {
    if color.max_element() > 4.0 { color / 255.0 } else { color }
}

/// Parses a colour. One number is a grey.
fn color(words: Words) -> Result<DVec3> {
    let numbers: Vec<_> =
        words.take_while(|word| word[0] != b'#').take(3).map(number).collect::<Result<_>>()?;
    match numbers[..] {
        [grey] => Ok(DVec3::splat(grey)),
        [red, green, blue] => Ok(DVec3::new(red, green, blue)),
        _ => Err(too_few_numbers()),
    }
}
