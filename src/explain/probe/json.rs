//! Formats a probe as JSON. Where no object is hit, the contributions of light are 0 and the rest
//! is null.

use glam::DVec3;
use serde_json::{Value, json};

use super::Probe;
use super::lobes::{layers_json, lobes_json};
use crate::explain::check::Finding;
use crate::render::{Fragment, MapReading};
use crate::scene::material::AlphaMode;

/// Rounds to 7 digits. The shader's numbers have 32 bits, and further digits would be noise.
pub(super) fn short(number: f64) -> f64 {
    crate::text::significant(number, 7)
}

pub(super) fn triple(vector: DVec3) -> [f64; 3] {
    vector.to_array().map(short)
}

impl Probe<'_> {
    pub fn json(&self, findings: &[&Finding]) -> Value {
        let fragment = self.reading.fragment.as_ref();
        let spot = self.spot.as_ref();
        let share = |of: fn(&Fragment) -> DVec3| triple(fragment.map(of).unwrap_or_default());
        let lights = self.lights().into_iter().map(|(light, reading)| {
            let [ambient, diffuse, specular] = reading.contributions.map(triple);
            json!({
                "name": light.name(self.scene),
                "ambient": ambient,
                "diffuse": diffuse,
                "specular": specular,
                "lobes": reading.layers.as_ref().map(|(_, lobes)| lobes_json(lobes)),
                "to_light": triple(reading.to_light),
                "n_dot_l": short(reading.brdf_terms.x),
                "attenuation": short(reading.attenuation),
                "cone": short(reading.cone),
                "shadow": short(reading.visibility),
            })
        });
        let maps = fragment
            .iter()
            .flat_map(|fragment| fragment.maps.iter().map(|map| map_json(fragment, map)));
        json!({
            "hit": fragment.is_some(),
            "object": fragment.map(|fragment| self.scene.name(fragment.element.id)),
            "node": self.node,
            "part": self.part,
            "triangle": fragment.map(|fragment| fragment.element.index),
            "vertices": spot.map(|spot| &spot.vertices),
            "front_face": fragment.map(|fragment| fragment.is_front),
            "position": spot.map(|spot| spot.in_world.to_array()),
            "normal": spot.and_then(|spot| spot.normal).map(triple),
            "uv": spot.and_then(|spot| spot.uv).map(|uv| uv.to_array().map(short)),
            "maps": Vec::from_iter(maps),
            "lights": Vec::from_iter(lights),
            "ambient_occlusion": self.occlusion_json(),
            "floor": self.floor_json(),
            "emission": share(|fragment| fragment.emission),
            "environment": share(|fragment| fragment.environment),
            "lobes": fragment.and_then(|fragment| fragment.lobes.as_ref()).map(lobes_json),
            "layers": fragment.and_then(|fragment| fragment.layers.as_ref()).map(layers_json),
            "linear": share(|fragment| fragment.linear),
            "tone_mapped": share(|fragment| fragment.graded),
            "alpha": fragment.map(|fragment| match fragment.element.material.alpha {
                AlphaMode::Blend => short(fragment.alpha),
                _ => 1.0,
            }),
            "color": self.reading.color,
            "shader": self.shader_json(),
            "remarks": self.remarks(),
            "spaces": spot.map(|spot| json!({
                "model": spot.in_model.to_array(),
                "world": spot.in_world.to_array(),
                "view": spot.in_view.to_array(),
                "clip": spot.in_clip.to_array(),
                "ndc": spot.in_ndc.to_array(),
                "screen": spot.on_screen.to_array(),
            })),
            "matrices": spot.map(|spot| {
                let [model, view, projection] = spot.matrices.map(|matrix| matrix.to_cols_array());
                json!({ "model": model, "view": view, "projection": projection })
            }),
            "findings": Vec::from_iter(findings.iter().map(|finding| finding.json())),
        })
    }
}

fn map_json(fragment: &Fragment, reading: &MapReading) -> Value {
    let material = &fragment.element.material;
    let texels = reading.texels.iter().map(|texel| {
        json!({
            "level": texel.level,
            "x": texel.at.x,
            "y": texel.at.y,
            "weight": short(texel.weight),
            "value": texel.value.to_array().map(short),
        })
    });
    json!({
        "key": reading.slot.map_param(material.model).key(),
        "image": material.map(reading.slot).map(|map| map.image.source.to_string()),
        "value": reading.value.to_array().map(short),
        "texels": Vec::from_iter(texels),
    })
}
