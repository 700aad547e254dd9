//! The layers of a `pbr` material at a pixel, and each lobe's share of its light.

use glam::DVec3;
use serde_json::{Value, json};

use super::Probe;
use super::json::{short, triple};
use crate::explain::Line;
use crate::explain::lines::{color, figure, percent, vector};
use crate::frame::Layers;
use crate::render::{Fragment, LayerReading, Lobe};
use crate::text::tr;

impl Lobe {
    pub(super) fn label(self) -> String {
        match self {
            Self::Diffuse => tr!("diffuse"),
            Self::Specular => tr!("specular"),
            Self::Sheen => tr!("sheen"),
            Self::Clearcoat => tr!("clearcoat"),
            Self::Transmission => tr!("transmission"),
        }
    }

    pub(super) fn is_of(self, layers: &Layers) -> bool {
        match self {
            Self::Diffuse | Self::Specular => true,
            Self::Sheen => layers.has_sheen,
            Self::Clearcoat => layers.has_clearcoat,
            Self::Transmission => layers.has_transmission,
        }
    }
}

/// The shares of the lobes, by their names.
pub(super) fn lobes_json(shares: &[DVec3; 5]) -> Value {
    let [diffuse, specular, sheen, clearcoat, transmission] = shares.map(triple);
    json!({ "diffuse": diffuse, "specular": specular, "sheen": sheen, "clearcoat": clearcoat, "transmission": transmission })
}

/// The layers' values after their maps, by their keys.
pub(super) fn layers_json(reading: &LayerReading) -> Value {
    json!({
        "f0": triple(reading.dielectric_f0),
        "specular_factor": short(reading.specular_factor),
        "clearcoat": short(reading.clearcoat),
        "clearcoat_roughness": short(reading.clearcoat_roughness),
        "clearcoat_fresnel": short(reading.clearcoat_fresnel),
        "sheen_color": triple(reading.sheen_color),
        "sheen_roughness": short(reading.sheen_roughness),
        "iridescence": short(reading.iridescence),
        "iridescence_thickness": short(reading.film_thickness),
        "anisotropy_strength": short(reading.anisotropy),
        "anisotropy_direction": triple(reading.stretch_direction),
        "transmission": short(reading.transmission),
        "path_length": short(reading.path_length),
        "transmittance": triple(reading.transmittance),
        "behind": triple(reading.light_behind),
    })
}

impl Probe<'_> {
    /// What each layer is at this point, and what it does to the light.
    pub(super) fn layer_lines(&self, fragment: &Fragment) -> Vec<Line> {
        let Some((layers, reading)) =
            fragment.element.material.layers().zip(fragment.layers.as_ref())
        else {
            return Vec::new();
        };
        let mut lines = vec![Line::heading(tr!("Layers, from the top"))];
        if layers.has_clearcoat {
            lines.push(Line::code(format!(
                "clearcoat = {}, clearcoat_roughness = {}",
                figure(reading.clearcoat),
                figure(reading.clearcoat_roughness)
            )));
            lines.push(Line::prose(tr!(
                "At this angle the coat reflects {share} of the light, and dims all under it by as much.",
                share = percent(reading.clearcoat_fresnel)
            )));
        }
        if layers.has_sheen {
            lines.push(Line::code(format!(
                "sheen_color = {}, sheen_roughness = {}",
                color(reading.sheen_color),
                figure(reading.sheen_roughness)
            )));
        }
        if layers.has_iridescence {
            lines.push(Line::code(format!("iridescence = {}", figure(reading.iridescence))));
            lines.push(Line::prose(tr!(
                "The film is {thickness} nm thick here. Interference in it gives the reflection its colour.",
                thickness = figure(reading.film_thickness)
            )));
        }
        lines.push(Line::code(format!(
            "F0 = {}, F90 = {}",
            color(reading.dielectric_f0),
            figure(reading.specular_factor)
        )));
        if layers.has_anisotropy {
            lines.push(Line::code(tr!(
                "anisotropy = {strength}, along {direction}",
                strength = figure(reading.anisotropy),
                direction = vector(reading.stretch_direction)
            )));
        }
        if layers.has_transmission {
            lines.extend(self.transmission_lines(fragment, layers, reading));
        }
        lines
    }

    fn transmission_lines(
        &self,
        fragment: &Fragment,
        layers: &Layers,
        reading: &LayerReading,
    ) -> Vec<Line> {
        let base = fragment.element.material.color.as_dvec3() * fragment.tint;
        let through =
            reading.light_behind * reading.share_from_behind * reading.transmittance * base;
        let way = if layers.has_volume {
            tr!(
                "The refracted ray's path inside has a length of {length}.",
                length = figure(reading.path_length)
            )
        } else {
            tr!("The thickness is 0, so the light goes straight through.")
        };
        vec![
            Line::code(format!("transmission = {}", figure(reading.transmission))),
            Line::prose(way),
            Line::code(format!("{} = {}", tr!("seen through it"), color(through)))
                .with_swatch(self.swatch(through)),
            Line::code("  = behind × share × transmittance × base".to_owned()),
            Line::code(format!(
                "  = {} × {} × {} × {}",
                color(reading.light_behind),
                figure(reading.share_from_behind),
                color(reading.transmittance),
                color(base)
            )),
        ]
    }

    /// The pixel's light by lobes, from all sources together.
    pub(super) fn lobe_lines(&self, fragment: &Fragment) -> Vec<Line> {
        let Some((layers, shares)) = fragment.element.material.layers().zip(fragment.lobes) else {
            return Vec::new();
        };
        let lobes = Lobe::ALL.into_iter().zip(shares).filter(|(lobe, _)| lobe.is_of(layers));
        let shares = lobes
            .map(|(lobe, share)| (lobe.label(), share))
            .chain([(tr!("emission"), fragment.emission), (tr!("sum"), fragment.linear)]);
        let line = |(name, share): (String, DVec3)| {
            Line::code(format!("{name} = {}", color(share))).with_swatch(self.swatch(share))
        };
        [Line::heading(tr!("Lobes"))].into_iter().chain(shares.map(line)).collect()
    }
}
