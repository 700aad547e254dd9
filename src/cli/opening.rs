//! Opens a command's input, and says what became of the files of a texture set.

use std::ffi::OsStr;
use std::io::Write;

use super::progress::shown_in_terminal;
use crate::formats::input::{self, Input};
use crate::formats::scene::Override;
use crate::frame::{Assets, Opened};
use crate::param::Value;
use crate::problem::{Plain, Result};
use crate::scene::material::MAPS;

pub fn input(name: &OsStr, overrides: &[Override]) -> Result<Input> {
    let input = shown_in_terminal(|progress| input::open(name, progress))?;
    if let Some(set) = &input.set {
        let (scene, _) = input.text.read(overrides)?;
        let worn = scene.objects.first().map(|object| object.material.clone()).unwrap_or_default();
        set.report(&worn).for_each(|line| _ = writeln!(std::io::stderr(), "{}", Plain(&line)));
        if MAPS.iter().all(|map| worn.image(map) == set.material.image(map)) {
            set.conflicts.iter().for_each(|conflict| conflict.print("warning"));
        }
    }
    Ok(input)
}

pub fn staged(name: &OsStr, overrides: &[Override]) -> Result<Opened> {
    staged_with(name, overrides, &mut Assets::for_output())
}

pub fn with_its_models(name: &OsStr, overrides: &[Override]) -> Result<Opened> {
    with_sound_models(staged(name, overrides)?)
}

/// For what is not drawn.
pub fn without_shaders(name: &OsStr, overrides: &[Override]) -> Result<Opened> {
    staged_with(name, overrides, &mut Assets::without_shaders())
}

/// A missing image is a warning here, and gets a placeholder. Any other fault is an error.
pub fn with_sound_models(opened: Opened) -> Result<Opened> {
    let mut faults = opened.render_scene.faults.iter().map(|(named, _)| named).zip(&opened.faults);
    if let Some((_, fault)) = faults.find(|(named, _)| !matches!(named, Value::Image(_))) {
        return Err(fault.clone());
    }
    opened.faults.iter().for_each(|problem| problem.print("warning"));
    Ok(opened)
}

pub fn staged_with(name: &OsStr, overrides: &[Override], assets: &mut Assets) -> Result<Opened> {
    let input = input(name, overrides)?;
    let opened =
        shown_in_terminal(|progress| Opened::from_input(input, overrides, assets, progress))?;
    opened.render_scene.warnings.iter().for_each(|warning| warning.print("warning"));
    Ok(opened)
}
