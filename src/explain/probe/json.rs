//! A probe for programs. Where no object is hit, the shares are 0 and the rest is null.

use glam::DVec3;
use serde_json::{Value, json};

use super::Probe;
use crate::explain::check::Finding;
use crate::render::{Fragment, MapReading};

/// The shader's numbers have 32 bits, and further digits would be noise.
pub(super) fn short(number: f64) -> f64 {
    crate::text::significant(number, 7)
}

fn triple(vector: DVec3) -> [f64; 3] {
    vector.to_array().map(short)
}

impl Probe<'_> {
    pub fn json(&self, findings: &[&Finding]) -> Value {
        let (fragment, spot) = (self.reading.fragment.as_ref(), self.spot.as_ref());
        let share = |of: fn(&Fragment) -> DVec3| triple(fragment.map(of).unwrap_or_default());
        let lights = self.lights().into_iter().map(|(light, read)| {
            let [ambient, diffuse, specular] = read.shares.map(triple);
            json!({
                "name": light.name(self.scene),
                "ambient": ambient,
                "diffuse": diffuse,
                "specular": specular,
                "to_light": triple(read.way),
                "n_dot_l": short(read.angles.x),
                "attenuation": short(read.reach),
                "cone": short(read.cone),
                "shadow": short(read.lit),
            })
        });
        let maps = fragment.iter().flat_map(|own| own.maps.iter().map(|map| map_json(own, map)));
        json!({
            "hit": fragment.is_some(),
            "object": fragment.map(|own| self.scene.name(own.element.id)),
            "part": self.part,
            "triangle": fragment.map(|own| own.element.index),
            "vertices": spot.map(|own| &own.vertices),
            "front_face": fragment.map(|own| own.is_front),
            "position": spot.map(|own| own.in_world.to_array()),
            "normal": spot.and_then(|own| own.normal).map(triple),
            "uv": spot.and_then(|own| own.uv).map(|uv| uv.to_array().map(short)),
            "maps": Vec::from_iter(maps),
            "lights": Vec::from_iter(lights),
            "emission": share(|own| own.emission),
            "environment": share(|own| own.environment),
            "linear": share(|own| own.linear),
            "tone_mapped": share(|own| own.graded),
            "alpha": fragment.map(|own| match own.element.surface.alpha {
                crate::frame::Alpha::Blend => short(own.alpha),
                _ => 1.0,
            }),
            "color": self.reading.color,
            "shader": self.shader_json(),
            "remarks": self.remarks(),
            "spaces": spot.map(|own| json!({
                "model": own.in_model.to_array(),
                "world": own.in_world.to_array(),
                "view": own.in_view.to_array(),
                "clip": own.in_clip.to_array(),
                "ndc": own.in_ndc.to_array(),
                "screen": own.on_screen.to_array(),
            })),
            "matrices": spot.map(|own| {
                let [model, view, projection] = own.matrices.map(|matrix| matrix.to_cols_array());
                json!({ "model": model, "view": view, "projection": projection })
            }),
            "findings": Vec::from_iter(findings.iter().map(|own| own.json())),
        })
    }
}

fn map_json(fragment: &Fragment, read: &MapReading) -> Value {
    let surface = &fragment.element.surface;
    let texels = read.texels.iter().map(|texel| {
        json!({
            "level": texel.level,
            "x": texel.at.x,
            "y": texel.at.y,
            "weight": short(texel.weight),
            "value": texel.value.to_array().map(short),
        })
    });
    json!({
        "key": read.slot.keys(surface.model).0.key,
        "image": surface.map(read.slot).map(|map| map.image.source.to_string()),
        "value": read.value.to_array().map(short),
        "texels": Vec::from_iter(texels),
    })
}
