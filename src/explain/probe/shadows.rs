//! What the probe says of ambient occlusion, and of the shadows on the floor.

use glam::DVec2;
use serde_json::{Value, json};

use super::Probe;
use super::json::short;
use crate::explain::Line;
use crate::explain::lines::{figure, percent};
use crate::frame::ResolvedLight;
use crate::render::FloorReading;
use crate::scene::material::ShadingModel;
use crate::text::tr;

/// How much of a light a shadow takes, if that is noticeable.
pub(super) fn shadow_remark(light: &ResolvedLight, visibility: f64) -> Option<String> {
    let share = percent(1.0 - visibility);
    if visibility >= 0.995 {
        None
    } else if light.has_penumbra() && visibility > 0.005 {
        Some(tr!("The point is in the penumbra: objects hide {share} of the lamp.", share = share))
    } else {
        Some(tr!("A shadow takes {share} of this light.", share = share))
    }
}

impl Probe<'_> {
    /// The shares of the ambient light and of the environment's that reach the point, if ambient
    /// occlusion acts on it.
    fn sky_visibility(&self) -> Option<DVec2> {
        let Some(fragment) = &self.reading.fragment else {
            return self.reading.floor.as_ref()?.sky_visibility;
        };
        let is_lit =
            fragment.shader.is_none() && fragment.element.material.model != ShadingModel::Unlit;
        (is_lit && self.reading.frame.render_scene.has_ambient_occlusion)
            .then_some(fragment.sky_visibility)
    }

    pub(super) fn occlusion_lines(&self) -> Vec<Line> {
        let Some([ambient, environment]) = self.sky_visibility().map(<[f64; 2]>::from) else {
            return Vec::new();
        };
        let mut lines = vec![
            Line::heading(tr!("Ambient occlusion")),
            Line::prose(tr!(
                "Other surfaces hide {share} of the sky from this point.",
                share = percent(1.0 - ambient)
            )),
        ];
        lines.extend(self.reading.occlusion_range.map(|range| {
            Line::prose(tr!(
                "The camera is in a room, so only surfaces within {range} count.",
                range = figure(range)
            ))
        }));
        lines.extend(self.reading.frame.render_scene.environment.is_some().then(|| {
            Line::prose(tr!(
                "They take {share} of the environment's diffuse light.",
                share = percent(1.0 - environment)
            ))
        }));
        lines.push(Line::code(format!("ambient_occlusion = {}", figure(ambient))));
        lines
    }

    pub(super) fn occlusion_json(&self) -> Option<Value> {
        self.sky_visibility().map(|visibility| {
            json!({
                "ambient": short(visibility.x),
                "environment": short(visibility.y),
                "range": self.reading.occlusion_range.map(short),
            })
        })
    }

    /// The lights that cast shadows, in the scene's order, each with its visibility on the floor.
    fn floor_shadows(&self, floor: &FloorReading) -> Vec<(&ResolvedLight, f64)> {
        let lights = self.reading.frame.render_scene.lights.iter().zip(floor.visibilities.clone());
        let mut shadows = Vec::from_iter(lights.filter(|(light, _)| light.casts_shadows));
        shadows.sort_by_key(|(light, _)| light.index);
        shadows
    }

    pub(super) fn floor_lines(&self, floor: &FloorReading) -> Vec<Line> {
        let mut lines = Vec::new();
        for (light, visibility) in self.floor_shadows(floor) {
            if let Some(remark) = shadow_remark(light, visibility) {
                lines.extend([Line::heading(light.name(self.scene)), Line::prose(remark)]);
            }
        }
        lines
    }

    pub(super) fn floor_json(&self) -> Option<Value> {
        let shadows = self.floor_shadows(self.reading.floor.as_ref()?).into_iter();
        let light_json = |(light, visibility): (&ResolvedLight, f64)| json!({ "name": light.name(self.scene), "shadow": short(visibility) });
        Some(json!({ "lights": Vec::from_iter(shadows.map(light_json)) }))
    }
}
