//! From what Maya writes in an MTL file back to its Lambert, Blinn or Phong material.

use glam::DVec3;

use super::placeholders::is_grey;
use super::statements::Pending;
use crate::formats::model::Material;
use crate::scene::material::{DIFFUSE, SPECULAR, SPECULAR_MAP};

pub fn convert(material: &mut Material, pending: &mut Pending) {
    // A Lambert material has no `Ks`.
    if pending.specular.is_none() && !material.settings.has(&SPECULAR_MAP) {
        material.set_color(&SPECULAR, DVec3::ZERO);
    }
    // An opaque material has `Tf 1 1 1`: it is one minus Maya's transparency.
    match pending.filter.take() {
        // No material is meant to be both black and invisible, so this one was not translated.
        Some(DVec3::ZERO) if is_grey(material, &DIFFUSE, 0.0) => material.settings.unset(&DIFFUSE),
        Some(DVec3::ZERO) | None => {}
        Some(opacity) => pending.dissolve = Some(opacity.element_sum() / 3.0),
    }
}
