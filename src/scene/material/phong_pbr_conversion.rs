//! Converts between the Phong keys and the PBR keys, so that a material keeps about its look under
//! any shading model.

use glam::DVec3;

use super::*;
use crate::color::ColorSpace;
use crate::param::{AnyParam, Color, Param, ParamType, Settings, params};
use crate::text::significant;

/// F0 of a dielectric: what a non-metal reflects at normal incidence.
const DIELECTRIC_F0: f64 = 0.04;

static PHONG_KEYS: [&AnyParam; 5] = params![DIFFUSE_MAP, DIFFUSE, AMBIENT, SPECULAR, SHININESS];
static PBR_KEYS: [&AnyParam; 4] = params![BASE_COLOR_MAP, BASE_COLOR, METALLIC, ROUGHNESS];

/// The keys of `model` that those of the other shading model can stand in for.
pub fn keys_of_model(model: ShadingModel) -> &'static [&'static AnyParam] {
    if model == ShadingModel::Pbr { &PBR_KEYS } else { &PHONG_KEYS }
}

pub fn keys_of_other_model(model: ShadingModel) -> &'static [&'static AnyParam] {
    if model == ShadingModel::Pbr { &PHONG_KEYS } else { &PBR_KEYS }
}

/// The Blinn exponent for a shininess. Phong's highlight is as small as Blinn's at four times the
/// exponent.
pub fn blinn_exponent(model: ShadingModel, shininess: f64) -> f64 {
    if model == ShadingModel::Phong { 4.0 * shininess } else { shininess }
}

/// The roughness for a Blinn exponent n, which gives the highlight of α = √(2 / (n + 2)). α is the
/// roughness squared.
pub fn roughness_of_exponent(exponent: f64) -> f64 {
    (2.0 / (exponent + 2.0)).powf(0.25)
}

/// Converts a complete `pbr` material to Blinn.
pub fn as_blinn(material: &Settings) -> Settings {
    let mut blinn = material.clone().with(&MODEL, ShadingModel::Blinn);
    PHONG_KEYS.iter().for_each(|key| blinn.unset(key));
    completed(blinn)
}

/// A model's material, overridden by the keys of a scene. The keys that an override stands in for
/// give way, so that `diffuse` colours a `pbr` material too.
pub fn laid_over(of_file: &Settings, overrides: &Settings) -> Settings {
    let displaced: [(&AnyParam, &[&AnyParam]); 8] = [
        (&DIFFUSE, &params![BASE_COLOR, AMBIENT]),
        (&BASE_COLOR, &params![DIFFUSE, AMBIENT]),
        (&DIFFUSE_MAP, &params![BASE_COLOR_MAP]),
        (&BASE_COLOR_MAP, &params![DIFFUSE_MAP]),
        (&SHININESS, &params![ROUGHNESS]),
        (&SPECULAR, &params![ROUGHNESS]),
        (&ROUGHNESS, &params![SHININESS, SPECULAR]),
        (&METALLIC, &params![SHININESS, SPECULAR]),
    ];
    let overrides = &with_implied_model(overrides.clone());
    let model = of_file.overlaid(overrides).get(&MODEL);
    let mut below = of_file.clone();
    for (key, others) in displaced.into_iter().filter(|(key, _)| overrides.has(key)) {
        let stands_in = keys_of_other_model(model).contains(&key);
        others
            .iter()
            .filter(|other| stands_in || ***other == AMBIENT)
            .for_each(|other| below.unset(other));
    }
    below.overlaid(overrides)
}

pub(super) fn fill_in(material: &mut Settings) {
    let (color, map) = match material.get(&MODEL) {
        ShadingModel::Pbr => {
            from_phong(material);
            (&BASE_COLOR, &BASE_COLOR_MAP)
        }
        _ => {
            from_pbr(material);
            (&DIFFUSE, &DIFFUSE_MAP)
        }
    };
    if material.image(map).is_some() {
        material.fall_back(color, Color::Rgb(DVec3::ONE));
    }
}

fn fall_back_to_key<T: ParamType>(material: &mut Settings, key: &Param<T>, other: &Param<T>) {
    if let Some(value) = material.given(other) {
        material.fall_back(key, value);
    }
}

fn from_phong(material: &mut Settings) {
    fall_back_to_key(material, &BASE_COLOR_MAP, &DIFFUSE_MAP);
    match material.given(&DIFFUSE) {
        Some(Color::Rgb(diffuse)) => {
            material.fall_back(&BASE_COLOR, Color::Rgb(diffuse.min(DVec3::ONE)))
        }
        _ => fall_back_to_key(material, &BASE_COLOR, &DIFFUSE),
    }
    if material.has(&SHININESS) || material.has(&SPECULAR) {
        // A highlight peaks at F / 4α², so a faint one has to be a wide one.
        let peak = material.color(&SPECULAR, ColorSpace::Srgb).max_element();
        let faint = (DIELECTRIC_F0 / 4.0 / peak).powf(0.25).min(1.0);
        let roughness = roughness_of_exponent(material.get(&SHININESS)).max(faint);
        material.fall_back(&ROUGHNESS, significant(roughness, 3));
    }
}

fn from_pbr(material: &mut Settings) {
    fall_back_to_key(material, &DIFFUSE_MAP, &BASE_COLOR_MAP);
    let model = material.get(&MODEL);
    if model != ShadingModel::Unlit && (material.has(&METALLIC) || material.has(&ROUGHNESS)) {
        let has = |map| material.image(map).is_some();
        // A colour map cannot tint a Phong highlight, so a metal would lose it.
        let metallic =
            if has(&DIFFUSE_MAP) || has(&METALLIC_MAP) { 0.0 } else { material.get(&METALLIC) };
        let roughness = material.get(&ROUGHNESS) * if has(&ROUGHNESS_MAP) { 0.5 } else { 1.0 };
        let base = material.color(&BASE_COLOR, ColorSpace::Srgb);
        let peak = DVec3::splat(DIELECTRIC_F0).lerp(base, metallic) / 4.0;
        let alpha_squared = roughness.powi(4).max(peak.max_element() / MAX_REFLECTANCE).max(1e-4);
        let shininess = (2.0 / alpha_squared - 2.0).max(1.0) / blinn_exponent(model, 1.0);
        let rounded = |color: DVec3| Color::Rgb(color.map(|channel| significant(channel, 3)));
        material.fall_back(&SHININESS, significant(shininess, 3));
        material.fall_back(&SPECULAR, rounded(peak / alpha_squared));
        if metallic > 0.0 && !material.has(&DIFFUSE) {
            material.fall_back(&AMBIENT, material.get(&BASE_COLOR));
            material.set(&DIFFUSE, rounded(base * (1.0 - metallic)));
        }
    }
    fall_back_to_key(material, &DIFFUSE, &BASE_COLOR);
}
