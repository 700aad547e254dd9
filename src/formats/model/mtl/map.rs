//! A line of an MTL file that names an image, with its options.

use std::path::Path;

use glam::Vec2;

use crate::formats::model::words::{Words, number};
use crate::formats::model::{Material, ModelReader};
use crate::param::{ImageInterpretation, ImageParam};
use crate::scene::material::{NORMAL_MAP, NORMAL_STRENGTH, Sampling, Wrap};

/// An option of a map: its name, its first argument, and all its numbers.
type MapOption<'a> = (&'a [u8], &'a [u8], Vec<f64>);

/// How many words an option takes at most.
fn arity(word: &[u8]) -> Option<usize> {
    match word {
        b"-o" | b"-s" | b"-t" => Some(3),
        b"-mm" => Some(2),
        b"-bm" | b"-boost" | b"-texres" | b"-clamp" | b"-blendu" | b"-blendv" | b"-cc"
        | b"-imfchan" | b"-type" | b"-colorspace" => Some(1),
        _ => None,
    }
}

fn take_option<'a>(words: &mut Words<'a>) -> Option<MapOption<'a>> {
    let max_arguments = arity(words.clone().next()?)?;
    let (option, first) = (words.next()?, words.next()?);
    let mut numbers = Vec::from_iter(number(first).ok());
    while let Some(next) =
        words.clone().number().ok().filter(|_| (1..max_arguments).contains(&numbers.len()))
    {
        numbers.push(next);
        words.next();
    }
    Some((option, first, numbers))
}

/// Takes an image's name. It may hold spaces, and so ends only where an option or a comment follows
/// an extension.
fn take_name<'a>(words: &mut Words<'a>) -> &'a [u8] {
    let start = words.0;
    while let Some(word) = words.next() {
        if word.contains(&b'.')
            && words.clone().next().is_some_and(|next| next == b"#" || arity(next).is_some())
        {
            break;
        }
    }
    Words(&start[..start.len() - words.0.len()]).name()
}

/// The image that a line of an MTL file names, if it is a map of any kind.
pub fn named_image(line: &[u8]) -> Option<&[u8]> {
    let mut words = Words(line);
    let keyword = words.next()?.to_ascii_lowercase();
    let is_map = keyword.starts_with(b"map_")
        || matches!(&keyword[..], b"bump" | b"norm" | b"disp" | b"decal" | b"refl");
    if !is_map {
        return None;
    }
    while take_option(&mut words).is_some() {}
    Some(take_name(&mut words))
}

pub fn set_map(
    mut words: Words,
    map: &'static ImageParam,
    interpretation: ImageInterpretation,
    library: &Path,
    material: &mut Material,
    reader: &mut ModelReader,
) {
    // `bump` often stands beside `norm`, for programs that know only one of them.
    if interpretation == ImageInterpretation::Bump && material.settings.has(map) {
        return;
    }
    let mut options = Vec::from_iter(std::iter::from_fn(|| take_option(&mut words)));
    let name = take_name(&mut words);
    // Maya writes them after the name.
    options.extend(std::iter::from_fn(|| take_option(&mut words)));
    let mut sampling = Sampling::default();
    for (option, first, numbers) in options {
        let argument = |index: usize, default: f64| {
            numbers.get(index).copied().filter(|value| value.abs() < 1e9).unwrap_or(default)
        };
        let pair = |default| Vec2::new(argument(0, default) as f32, argument(1, default) as f32);
        match option {
            b"-s" => sampling.uv_scale = pair(1.0),
            b"-o" => sampling.uv_offset = pair(0.0),
            b"-clamp" if first.eq_ignore_ascii_case(b"on") => sampling.wrap = [Wrap::Clamp; 2],
            b"-bm" if *map == NORMAL_MAP => material.set_number(&NORMAL_STRENGTH, argument(0, 1.0)),
            b"-mm" if numbers != [0.0, 1.0] => reader.notes.leave_out_word(option),
            b"-t" | b"-imfchan" => reader.notes.leave_out_word(option),
            _ => {}
        }
    }
    if !name.is_empty() {
        material.set_map(map, reader.finder.image(library, name, interpretation), sampling);
    }
}
