//! The materials of an OBJ file.

mod map;

use std::collections::{HashMap, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use glam::DVec3;

use super::words::{Words, at_line, number, quoted, take_line, unmarked};
use super::{Material, Reader, read_file};
use crate::param::Reading;
use crate::problem::{Problem, Result};
use crate::scene::material::*;
use crate::text::tr;
use map::set_map;

/// The first line of our own libraries, which mean every number that they hold.
pub const MTL_MARK: &str = "# From Shapelight";
const MAX_LIBRARIES: usize = 1000;

/// What a run of faces is called. Without a material, their group serves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label<'a> {
    Material(&'a [u8]),
    Group(&'a [u8]),
}

/// A material's lines, in the text of its library.
#[derive(Clone, Copy)]
struct Block<'a> {
    library: &'a (PathBuf, Vec<u8>),
    lines: &'a [u8],
}

/// One for each label.
pub fn add_materials(
    libraries: &[&[u8]],
    labels: &[Label],
    has_colors: bool,
    reader: &mut Reader,
) -> Result<()> {
    let libraries = read_libraries(libraries, labels, reader)?;
    let (mut exact, mut folded) = (HashMap::new(), HashMap::new());
    for (name, block) in libraries.iter().flat_map(blocks) {
        exact.entry(name).or_insert(block);
        folded.entry(name.to_ascii_lowercase()).or_insert(block);
    }
    // Some programs write one material, and never say to use it.
    let only = exact
        .iter()
        .next()
        .filter(|_| exact.len() == 1 && labels.iter().all(|own| matches!(own, Label::Group(_))));
    for label in labels {
        reader.task.check()?;
        let (name, block) = match *label {
            Label::Material(name) => {
                (name, exact.get(name).or_else(|| folded.get(&name.to_ascii_lowercase())))
            }
            Label::Group(name) => (name, only.map(|(_, block)| block)),
        };
        let mut material =
            block.map_or_else(|| Material::plain(name), |block| material(name, *block, reader));
        if block.is_none() && matches!(label, Label::Material(_)) && !libraries.is_empty() {
            reader.notes.warn(Problem::new(
                tr!("No MTL file of the model has the material `{name}`.", name = quoted(name)),
                tr!("Its faces get the default material."),
            ));
        }
        if has_colors && !material.settings.has(&DIFFUSE) {
            material.set_color(&DIFFUSE, DVec3::ONE);
        }
        reader.model.materials.push(material);
    }
    Ok(())
}

fn read_libraries(
    lines: &[&[u8]],
    labels: &[Label],
    reader: &mut Reader,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let (folder, mut paths, mut missing, mut seen) =
        (reader.finder.folder(), Vec::new(), Vec::new(), HashSet::new());
    for line in
        lines.iter().filter(|line| !line.is_empty() && seen.insert(**line)).take(MAX_LIBRARIES)
    {
        // A line is one name with spaces, or else several names.
        match reader.finder.find(&folder, line) {
            Ok(path) => paths.push(path),
            Err(_)
                if Words(line)
                    .all(|word| Words(word).name().to_ascii_lowercase().ends_with(b".mtl")) =>
            {
                for word in Words(line).take(MAX_LIBRARIES) {
                    match reader.finder.find(&folder, Words(word).name()) {
                        Ok(path) => paths.push(path),
                        Err(problem) => missing.push(problem),
                    }
                }
            }
            Err(problem) => missing.push(problem),
        }
    }
    // Whoever renames a model renames its library too, and leaves the line as it was.
    if paths.is_empty() && labels.iter().any(|label| matches!(label, Label::Material(_))) {
        let twin = reader.finder.model.with_extension("mtl");
        match reader.finder.find(&folder, twin.file_name().unwrap_or_default().as_bytes()) {
            Ok(path) => (paths, missing) = (vec![path], Vec::new()),
            Err(problem) => missing.extend(missing.is_empty().then_some(problem)),
        }
    }
    missing.into_iter().for_each(|problem| reader.notes.warn(problem));
    let (mut libraries, mut seen) = (Vec::new(), HashSet::new());
    for path in paths.into_iter().filter(|path| seen.insert(path.canonicalize().ok())) {
        match read_file(&path, reader.task) {
            Ok(bytes) => libraries.push((path.clone(), unmarked(&bytes).into_owned())),
            Err(problem) => reader.notes.warn(problem),
        }
        reader.model.files.push(path);
    }
    reader.task.check().map(|()| libraries)
}

fn blocks(library: &(PathBuf, Vec<u8>)) -> Vec<(&[u8], Block<'_>)> {
    let (mut rest, mut blocks) = (&library.1[..], Vec::<(_, Block)>::new());
    while let (left, Some(line)) = (rest.len(), take_line(&mut rest)) {
        let mut words = Words(line);
        if words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"newmtl")) {
            blocks
                .last_mut()
                .into_iter()
                .for_each(|(_, last)| last.lines = &last.lines[..last.lines.len() - left]);
            blocks.push((words.name(), Block { library, lines: rest }));
        }
    }
    blocks
}

/// The statements whose meaning depends on others.
#[derive(Default)]
struct Pending {
    /// The library has our mark.
    is_ours: bool,
    illumination: Option<f64>,
    dissolve: Option<f64>,
    transparency: Option<f64>,
    /// `Tf` filters the light that passes.
    is_tinted: bool,
    /// The last words of `map_Ka` and `map_Kd`.
    map_names: [Option<Vec<u8>>; 2],
}

fn material(
    name: &[u8],
    Block { library: (path, text), mut lines }: Block,
    reader: &mut Reader,
) -> Material {
    let (mut material, mut pending) = (
        Material::named(name),
        Pending { is_ours: text.starts_with(MTL_MARK.as_bytes()), ..Pending::default() },
    );
    while let Some(line) = take_line(&mut lines) {
        if let Err(problem) = apply(line, path, &mut material, &mut pending, reader) {
            let line = at_line(problem.clone(), text, line).place.unwrap_or_default();
            let cause =
                format!("{}:{line}: {}", crate::formats::files::file_name(path), problem.cause);
            reader.notes.warn(Problem::new(cause, tr!("That line is left out.")));
        }
    }
    if !pending.is_ours {
        mend_placeholders(&mut material, &mut pending, reader);
    }
    // These programs show the map in place of the colour, which they write for readers without maps.
    let heading = &text[..text.len().min(200)];
    if material.settings.has(&DIFFUSE_MAP)
        && ["SketchUp", "3ds Max"]
            .iter()
            .any(|own| memchr::memmem::find(heading, own.as_bytes()).is_some())
    {
        [&DIFFUSE, &AMBIENT].into_iter().for_each(|key| material.settings.unset(key));
    }
    settle(&mut material, pending, reader);
    material
}

fn apply(
    line: &[u8],
    library: &Path,
    material: &mut Material,
    pending: &mut Pending,
    reader: &mut Reader,
) -> Result<()> {
    let mut words = Words(line);
    let Some(word) = words.next().filter(|word| word[0] != b'#') else { return Ok(()) };
    let first = || number(words.clone().find(|word| *word != b"-halo").unwrap_or_default());
    let (space, is_ours) = (reader.space, pending.is_ours);
    let reflectance = || {
        color(words.clone()).map(|own| space.decode(if is_ours { own } else { from_bytes(own) }))
    };
    let mut map = |map, reading| set_map(words.clone(), map, reading, library, material, reader);
    let keyword = word.to_ascii_lowercase();
    if let Some(at) = [b"map_ka", b"map_kd"].iter().position(|own| **own == *keyword) {
        pending.map_names[at] = words.clone().last().map(Vec::from);
    }
    match &keyword[..] {
        b"map_kd" => map(&DIFFUSE_MAP, Reading::AsItIs),
        b"map_ks" => map(&SPECULAR_MAP, Reading::AsItIs),
        b"map_ke" => map(&EMISSIVE_MAP, Reading::AsItIs),
        b"map_pr" => map(&ROUGHNESS_MAP, Reading::AsItIs),
        b"map_pm" => map(&METALLIC_MAP, Reading::AsItIs),
        b"map_d" | b"map_opacity" => map(&OPACITY_MAP, Reading::Opacity),
        b"norm" | b"map_kn" | b"map_normal" => map(&NORMAL_MAP, Reading::AsItIs),
        b"bump" | b"map_bump" => map(&NORMAL_MAP, Reading::Bump),
        b"ka" => material.set_color(&AMBIENT, reflectance()?),
        b"kd" => material.set_color(&DIFFUSE, reflectance()?),
        b"ks" => material.set_color(&SPECULAR, reflectance()?),
        b"ke" => material.set_color(&EMISSIVE, reader.space.decode(color(words)?)),
        b"ns" => material.set_number(&SHININESS, first()?),
        b"pr" => material.set_number(&ROUGHNESS, first()?),
        b"pm" => material.set_number(&METALLIC, first()?),
        b"tf" => {
            pending.is_tinted =
                color(words).is_ok_and(|own| own.max_element() > 0.0 && own.min_element() < 1.0)
        }
        b"illum" => pending.illumination = Some(first()?),
        b"d" => pending.dissolve = Some(first()?),
        b"tr" => pending.transparency = Some(first()?),
        // These only shape effects that are named where they are on.
        b"ni" | b"kt" | b"sharpness" | b"pcr" | b"anisor" | b"map_ka" => {}
        b"ps" | b"pc" | b"aniso" | b"km" if first()? == 0.0 => {}
        _ => reader.notes.leave_out_word(word),
    }
    Ok(())
}

/// No surface gives back four times its light, so such a colour runs to 255.
fn from_bytes(color: DVec3) -> DVec3 {
    if color.max_element() > 4.0 { color / 255.0 } else { color }
}

/// One number is a grey.
fn color(words: Words) -> Result<DVec3> {
    let numbers: Vec<_> =
        words.take_while(|word| word[0] != b'#').take(3).map(number).collect::<Result<_>>()?;
    match numbers[..] {
        [grey] => Ok(DVec3::splat(grey)),
        [red, green, blue] => Ok(DVec3::new(red, green, blue)),
        _ => Err(super::too_few_numbers()),
    }
}

/// Exporters write placeholders for what their own materials lack. Taken at their word, these
/// would make a model black, white or invisible.
fn mend_placeholders(material: &mut Material, pending: &mut Pending, reader: &mut Reader) {
    let is = |material: &Material, key, grey| {
        material.settings.has(key)
            && material.settings.vector(key).abs_diff_eq(DVec3::splat(grey), 1e-6)
    };
    for (factor, map) in
        [(&DIFFUSE, &DIFFUSE_MAP), (&SPECULAR, &SPECULAR_MAP), (&EMISSIVE, &EMISSIVE_MAP)]
    {
        if material.settings.has(map) && is(material, factor, 0.0) {
            material.set_color(factor, DVec3::ONE);
        }
    }
    if is(material, &AMBIENT, 0.0) || is(material, &AMBIENT, 1.0) {
        material.settings.unset(&AMBIENT);
    }
    if material.settings.number(&SHININESS) < 1.0 {
        material.set_color(&SPECULAR, DVec3::ZERO);
    }
    // Programs disagree on which way `Tr` runs, and none means a face to be invisible by it.
    pending.transparency.take_if(|own| *own >= 1.0);
    if pending.dissolve.take_if(|own| *own <= 0.0).is_some() {
        reader.notes.warn(Problem::new(
            tr!(
                "The material `{name}` has `d 0`, which would make it invisible.",
                name = quoted(material.name.as_bytes())
            ),
            tr!("It is shown opaque. Set its `opacity` to change that."),
        ));
    }
}

fn settle(material: &mut Material, pending: Pending, reader: &mut Reader) {
    if pending.illumination == Some(1.0) {
        material.set_color(&SPECULAR, DVec3::ZERO);
    }
    if pending.is_tinted && pending.dissolve.or(pending.transparency).is_none() {
        reader.notes.leave_out_word(b"Tf");
    }
    // Ambient light takes the diffuse map.
    if pending.map_names[0].is_some() && pending.map_names[0] != pending.map_names[1] {
        reader.notes.leave_out_word(b"map_Ka");
    }
    if [&ROUGHNESS, &METALLIC, &ROUGHNESS_MAP, &METALLIC_MAP]
        .iter()
        .any(|key| material.settings.has(key))
    {
        material.set_word(&MODEL, "pbr");
    } else if pending.illumination == Some(0.0) {
        material.set_word(&MODEL, "unlit");
    }
    if pending.illumination.is_some_and(|model| [6.0, 7.0].contains(&model)) {
        reader.notes.leave_out(tr!("refraction"));
    }
    if let Some(opacity @ ..1.0) = pending.dissolve.or(pending.transparency.map(|own| 1.0 - own)) {
        material.set_number(&OPACITY, opacity);
    }
    // The colour map's alpha counts anyway, and must not count twice.
    let file = |map| material.settings.image(map).and_then(|image| image.path());
    if file(&OPACITY_MAP).is_some() && file(&OPACITY_MAP) == file(&DIFFUSE_MAP) {
        material.settings.unset(&OPACITY_MAP);
        material.set_word(&ALPHA, "blend");
    }
}
