//! Opens a command's input, and reports how the files of a texture set were assigned.

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;

use super::progress::shown_in_terminal;
use crate::formats::input::{self, Input};
use crate::formats::model::FirstPose;
use crate::formats::scene::Override;
use crate::formats::shader::has_shader_extension;
use crate::frame::{Assets, Opened};
use crate::param::Value;
use crate::problem::{Plain, Result};
use crate::scene::material::MAPS;

/// Opens an input as scene text. For a texture set, prints each file's role and any warnings.
pub fn input(name: &OsStr, pose: FirstPose, overrides: &[Override]) -> Result<Input> {
    let input = shown_in_terminal(|progress| input::open(name, pose, progress))?;
    if let Some(set) = &input.set {
        let (scene, _) = input.text.read(overrides)?;
        let material =
            scene.objects.first().map(|object| object.material.clone()).unwrap_or_default();
        set.report(&material).for_each(|line| _ = writeln!(std::io::stderr(), "{}", Plain(&line)));
        if MAPS.iter().all(|map| material.image(map) == set.material.image(map)) {
            set.warnings().for_each(|warning| warning.print("warning"));
        }
    }
    Ok(input)
}

/// Opens an input and builds its render scene, ready to draw.
pub fn built(name: &OsStr, pose: FirstPose, overrides: &[Override]) -> Result<Opened> {
    built_with(name, pose, overrides, &mut Assets::for_output())
}

/// Opens an input with further shaders. They join a first shader, or else go on all objects.
pub fn built_with_shaders(
    name: &OsStr,
    pose: FirstPose,
    shaders: &[PathBuf],
    overrides: &[Override],
) -> Result<Opened> {
    if shaders.is_empty() {
        return built(name, pose, overrides);
    }
    let assets = &mut Assets::for_output();
    let opened = if has_shader_extension(name.as_ref()) {
        let input = input::of_shaders(&[&[name.into()], shaders].concat())?;
        shown_in_terminal(|progress| Opened::from_input(input, overrides, assets, progress))?
    } else {
        let input = input(name, pose, overrides)?;
        shown_in_terminal(|progress| {
            Opened::from_input(input, overrides, assets, progress)?
                .with_shaders(shaders, assets, progress)
        })?
    };
    opened.render_scene.warnings.iter().for_each(|warning| warning.print("warning"));
    Ok(opened)
}

/// Checks an argument that has to name a shader.
pub fn shader_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_shader = has_shader_extension(&path);
    is_shader.then_some(path).ok_or("only shaders may follow the first input")
}

/// Opens an input as [`built`] does, but fails if anything other than an image cannot be loaded.
pub fn built_with_all_models(
    name: &OsStr,
    pose: FirstPose,
    overrides: &[Override],
) -> Result<Opened> {
    require_models(built(name, pose, overrides)?)
}

/// Opens an input without loading its shaders, for commands that do not draw.
pub fn without_shaders(name: &OsStr, pose: FirstPose, overrides: &[Override]) -> Result<Opened> {
    built_with(name, pose, overrides, &mut Assets::without_shaders())
}

/// Warns of each image that cannot be loaded, which has a placeholder. Fails on any other load
/// error.
pub fn require_models(opened: Opened) -> Result<Opened> {
    let mut errors = opened.render_scene.errors.iter().map(|(named, _)| named).zip(&opened.errors);
    if let Some((_, error)) = errors.find(|(named, _)| !matches!(named, Value::Image(_))) {
        return Err(error.clone());
    }
    opened.errors.iter().for_each(|problem| problem.print("warning"));
    Ok(opened)
}

/// Opens an input and builds its render scene with `assets`, printing the scene's warnings.
pub fn built_with(
    name: &OsStr,
    pose: FirstPose,
    overrides: &[Override],
    assets: &mut Assets,
) -> Result<Opened> {
    let input = input(name, pose, overrides)?;
    let opened =
        shown_in_terminal(|progress| Opened::from_input(input, overrides, assets, progress))?;
    opened.render_scene.warnings.iter().for_each(|warning| warning.print("warning"));
    Ok(opened)
}
