//! From what Blender writes in an MTL file back to the material that it had.

use super::statements::Pending;
use crate::formats::model::material::from_linear;
use crate::formats::model::{Material, ModelReader};
use crate::param::{Settings, params};
use crate::scene::material::*;

/// The Principled BSDF's specular level that reflects 4%, as our PBR material does.
const NEUTRAL_SPECULAR_LEVEL: f64 = 0.5;

/// Converts a material written by Blender before 2.80.
pub fn from_internal(material: &mut Material, pending: &mut Pending) {
    // `Ka` is the world's colour or a share of it, and not the surface's.
    material.settings.unset(&AMBIENT);
    drop_replaced_factors(material, pending);
    // The exponent, called hardness, runs from 1 to 511 and is written as 0 to 1000. A face
    // without a material gets `Ns 0`, which means no highlight.
    let written = material.settings.get(&SHININESS);
    if material.settings.has(&SHININESS) && written > 0.0 {
        material.set_number(&SHININESS, 1.0 + 0.51 * written);
    }
}

/// Converts a material written by Blender from 2.80 on. `max_exponent` is the `Ns` of roughness 0.
pub fn from_principled(
    max_exponent: f64,
    material: &mut Material,
    pending: &mut Pending,
    reader: &ModelReader,
) {
    let settings = &material.settings;
    let has_specular_map = settings.has(&SPECULAR_MAP);
    let specular_level = match pending.specular {
        _ if has_specular_map => 1.0,
        Some(grey) => grey.element_sum() / 3.0,
        None => NEUTRAL_SPECULAR_LEVEL,
    };
    // `Pr` and `Pm` are there if the PBR extensions were turned on.
    let roughness = if settings.has(&SHININESS) && !settings.has(&ROUGHNESS) {
        1.0 - (settings.get(&SHININESS) / max_exponent).min(1.0).sqrt()
    } else {
        settings.get(&ROUGHNESS)
    };
    let metallic =
        if settings.has(&METALLIC) { settings.get(&METALLIC) } else { metallic(pending) };
    let is_metal = metallic > 0.0 || settings.has(&METALLIC_MAP);
    let needs_pbr = is_metal || settings.has(&ROUGHNESS_MAP);

    // `illum` only sums up the other statements.
    pending.illumination = None;
    for key in params![AMBIENT, SPECULAR, SHININESS, ROUGHNESS, METALLIC] {
        material.settings.unset(key);
    }
    if !needs_pbr && (has_specular_map || specular_level == 0.0) {
        // Our PBR material cannot change its specular level, and Blinn can.
        let pbr = Settings::default().with(&ROUGHNESS, roughness);
        let blinn = as_blinn(&pbr);
        let specular =
            blinn.color(&SPECULAR, reader.space) * specular_level / NEUTRAL_SPECULAR_LEVEL;
        material.set_color(&SPECULAR, from_linear(reader.space, specular));
        material.set_number(&SHININESS, blinn.get(&SHININESS));
    } else {
        material.set_number(&ROUGHNESS, roughness);
        material.set_number(&METALLIC, metallic);
    }
    drop_replaced_factors(material, pending);
}

/// The metalness that `Ka` and `illum` encode. A metal's `Ka` is its metalness, and a non-metal's
/// is 1. `illum` 3 or 6 marks a metal, except that any material without specular reflection has
/// `illum 1`.
fn metallic(pending: &Pending) -> f64 {
    match (pending.illumination, pending.ambient.map(|grey| grey.x)) {
        (Some(3.0 | 6.0), written) => written.unwrap_or(1.0),
        (Some(1.0), Some(written @ ..1.0)) => written,
        _ => 0.0,
    }
}

/// Drops the factors that have a map. In Blender a texture takes the place of its input's value,
/// which is written all the same.
fn drop_replaced_factors(material: &mut Material, pending: &mut Pending) {
    for factor in PARAMS.iter() {
        if factor.factor_of.is_some_and(|map| material.settings.has(map)) {
            material.settings.unset(factor);
        }
    }
    if material.settings.has(&OPACITY_MAP) {
        pending.dissolve = None;
    }
}
