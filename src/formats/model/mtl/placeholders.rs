//! Exporters write placeholders for what their own materials lack. Taken at their word, these
//! would make a model black, white or invisible.

use glam::DVec3;

use super::statements::Pending;
use crate::formats::model::words::quoted;
use crate::formats::model::{Material, ModelReader};
use crate::param::{Color, Param};
use crate::problem::Problem;
use crate::scene::material::*;
use crate::text::tr;

/// Whether a colour is set, and to this grey.
pub fn is_grey(material: &Material, key: &Param<Color>, grey: f64) -> bool {
    matches!(material.settings.given(key), Some(Color::Rgb(color)) if color.abs_diff_eq(DVec3::splat(grey), 1e-6))
}

pub fn replace(material: &mut Material, pending: &mut Pending, reader: &mut ModelReader) {
    for (factor, map) in
        [(&DIFFUSE, &DIFFUSE_MAP), (&SPECULAR, &SPECULAR_MAP), (&EMISSIVE, &EMISSIVE_MAP)]
    {
        if material.settings.has(map) && is_grey(material, factor, 0.0) {
            material.set_color(factor, DVec3::ONE);
        }
    }
    if is_grey(material, &AMBIENT, 0.0) || is_grey(material, &AMBIENT, 1.0) {
        material.settings.unset(&AMBIENT);
    }
    if material.settings.get(&SHININESS) < 1.0 {
        material.set_color(&SPECULAR, DVec3::ZERO);
    }
    // Programs disagree on which way `Tr` runs, and none means a face to be invisible by it.
    pending.transparency.take_if(|transparency| *transparency >= 1.0);
    if pending.dissolve.take_if(|opacity| *opacity <= 0.0).is_some() {
        reader.notes.warn(Problem::new(
            tr!(
                "The material `{name}` has `d 0`, which would make it invisible.",
                name = quoted(material.name.as_bytes())
            ),
            tr!("It is shown opaque. Set its `opacity` to change that."),
        ));
    }
}
