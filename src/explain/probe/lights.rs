//! Each light's formula, with the numbers that the shader had.

use glam::DVec3;

use super::Probe;
use crate::explain::Line;
use crate::explain::lines::{color, figure, percent, vector};
use crate::frame::{ResolvedLight, TextureSlot};
use crate::render::{Fragment, LightReading};
use crate::scene::light::LightKind;
use crate::scene::material::Model;
use crate::text::tr;

/// A name in a formula, and its value.
type Factor = (&'static str, String);

impl Probe<'_> {
    pub(super) fn light_lines(
        &self,
        fragment: &Fragment,
        light: &ResolvedLight,
        read: &LightReading,
    ) -> Vec<Line> {
        let heading = Line::heading(light.name(self.scene));
        let mut lines = vec![heading.with_swatch(self.swatch(read.shares.iter().sum()))];
        lines.extend(remark(light, read).map(Line::prose));
        lines.push(Line::code(format!("l = {}", vector(read.way))));
        lines.extend(falloff(light, read).into_iter().map(Line::code));
        let (angles, terms) = match fragment.element.surface.model {
            Model::Pbr => pbr_terms(fragment, light, read),
            _ => classic_terms(fragment, light, read),
        };
        lines.push(Line::code(angles));
        let names = [tr!("ambient"), tr!("diffuse"), tr!("specular")];
        for ((name, factors), share) in names.into_iter().zip(terms).zip(read.shares) {
            let (names, values): (Vec<_>, Vec<_>) = factors.into_iter().unzip();
            lines.extend([
                Line::code(format!("{name} = {}", color(share))).with_swatch(self.swatch(share)),
                Line::code(format!("  = {}", names.join(" × "))),
                Line::code(format!("  = {}", values.join(" × "))),
            ]);
        }
        lines
    }
}

/// Why the light gives little or nothing here.
fn remark(light: &ResolvedLight, read: &LightReading) -> Option<String> {
    Some(if light.energy.max_element() == 0.0 {
        tr!("Its colour or its intensity is 0.")
    } else if read.cone == 0.0 {
        tr!(
            "The point is {angle}° from the spot's axis, and the cone ends at {outer}°.",
            angle = figure(read.axis_cosine.clamp(-1.0, 1.0).acos().to_degrees()),
            outer = figure(light.outer.to_degrees())
        )
    } else if let Some(range) = light.range.filter(|range| read.distance >= *range) {
        tr!(
            "The point is {distance} from the light, whose range ends at {range}.",
            distance = figure(read.distance),
            range = figure(range)
        )
    } else if read.angles.x <= 0.0 {
        tr!("The surface faces away from this light.")
    } else if read.lit < 0.995 {
        tr!("A shadow takes {share} of this light.", share = percent(1.0 - read.lit))
    } else if read.reach < 0.05 {
        tr!("At this distance only {share} of the light is left.", share = percent(read.reach))
    } else {
        return None;
    })
}

fn falloff(light: &ResolvedLight, read: &LightReading) -> Vec<String> {
    let (mut lines, mut factors) = (Vec::new(), vec![("color·intensity", color(light.energy))]);
    if light.kind != LightKind::Directional {
        let ([a0, a1, a2], d) = (light.attenuation.to_array().map(figure), figure(read.distance));
        let window = light
            .range
            .map_or("1".into(), |range| format!("max(1 − ({d} / {})⁴, 0)", figure(range)));
        lines.push(format!(
            "reach = {window} / ({a0} + {a1}·{d} + {a2}·{d}²) = {}",
            figure(read.reach)
        ));
        factors.push(("reach", figure(read.reach)));
    }
    if light.kind == LightKind::Spot {
        let [along, inner, outer] =
            [read.axis_cosine, light.inner.cos(), light.outer.cos()].map(|own| format!("{own:.4}"));
        lines.push(format!(
            "cone = clamp(({along} − {outer}) / ({inner} − {outer})){} = {}",
            if light.has_squared_cone { "²" } else { "" },
            figure(read.cone)
        ));
        factors.push(("cone", figure(read.cone)));
    }
    let (names, values): (Vec<_>, Vec<_>) = factors.into_iter().unzip();
    let product =
        if values.len() > 1 { format!(" = {}", values.join(" × ")) } else { String::new() };
    lines.push(format!("energy = {}{product} = {}", names.join(" × "), color(energy(light, read))));
    lines
}

fn energy(light: &ResolvedLight, read: &LightReading) -> DVec3 {
    light.energy * read.reach * read.cone
}

/// What starts the three terms: the energy, and for the last two any shadow.
fn first_factors(light: &ResolvedLight, read: &LightReading) -> [Vec<Factor>; 3] {
    let all = vec![("energy", color(energy(light, read)))];
    let shadow = light.casts_shadows.then(|| ("shadow", figure(read.lit)));
    let direct: Vec<_> = all.iter().cloned().chain(shadow).collect();
    [all, direct.clone(), direct]
}

fn classic_terms(
    fragment: &Fragment,
    light: &ResolvedLight,
    read: &LightReading,
) -> (String, [Vec<Factor>; 3]) {
    let (surface, [n_l, alignment, shine, _]) = (&fragment.element.surface, read.angles.to_array());
    let is_tinted = surface.map(TextureSlot::Color).is_some() || fragment.tint != DVec3::ONE;
    let tint = is_tinted.then(|| ("diffuse_map", color(fragment.tint)));
    let gloss = fragment.maps.iter().find(|own| own.slot == TextureSlot::Specular);
    let [mut ambient, mut diffuse, mut specular] = first_factors(light, read);
    let [of_ambient, of_diffuse, of_specular] = light.shares.map(color);
    ambient.extend([("light.ambient", of_ambient), ("ambient", color(surface.ambient.as_dvec3()))]);
    ambient.extend(tint.clone());
    diffuse.extend([("light.diffuse", of_diffuse), ("diffuse", color(surface.color.as_dvec3()))]);
    diffuse.extend(tint.into_iter().chain([("max(n·l, 0)", figure(n_l.max(0.0)))]));
    specular.extend([
        ("light.specular", of_specular),
        ("specular", color(surface.specular.as_dvec3())),
    ]);
    specular.extend(gloss.map(|map| ("specular_map", color(map.value.truncate()))));
    specular.push(("shine", figure(shine)));
    let angles = format!(
        "n·l = {}, shine = max({}, 0)^shininess = {}^{} = {}",
        figure(n_l),
        if surface.model == Model::Blinn { "n·h" } else { "v·r" },
        figure(alignment.max(0.0)),
        figure(surface.shininess.into()),
        figure(shine)
    );
    (angles, [ambient, diffuse, specular])
}

fn pbr_terms(
    fragment: &Fragment,
    light: &ResolvedLight,
    read: &LightReading,
) -> (String, [Vec<Factor>; 3]) {
    let ([n_l, n_h, lobe, scattered], facing) = (read.angles.to_array(), read.angles.x.max(0.0));
    let base = ("base", color(fragment.element.surface.color.as_dvec3() * fragment.tint));
    let facing = ("max(n·l, 0)", figure(facing));
    let [mut ambient, mut diffuse, mut specular] = first_factors(light, read);
    ambient.extend([
        ("light.ambient", color(light.shares[0])),
        base.clone(),
        ("occlusion", figure(fragment.finish.z)),
    ]);
    diffuse.extend([base, ("(1 − metallic)(1 − F)", figure(scattered)), facing.clone()]);
    specular.extend([("F", color(read.fresnel)), ("π·D·V", figure(lobe)), facing]);
    (format!("n·l = {}, n·h = {}", figure(n_l), figure(n_h)), [ambient, diffuse, specular])
}
