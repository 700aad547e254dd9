//! Each light's formula, with the numbers that the shader had.

use glam::DVec3;

use super::Probe;
use super::shadows::shadow_remark;
use crate::explain::Line;
use crate::explain::lines::{color, figure, percent, vector};
use crate::frame::{ResolvedLight, TextureSlot};
use crate::render::{Fragment, LightReading, Lobe};
use crate::scene::light::LightKind;
use crate::scene::material::ShadingModel;
use crate::text::tr;

/// A name in a formula, and its value.
type Factor = (&'static str, String);

impl Probe<'_> {
    pub(super) fn light_lines(
        &self,
        fragment: &Fragment,
        light: &ResolvedLight,
        reading: &LightReading,
    ) -> Vec<Line> {
        let heading = Line::heading(light.name(self.scene));
        let mut lines = vec![heading.with_swatch(self.swatch(reading.contributions.iter().sum()))];
        lines.extend(remark(fragment, light, reading).map(Line::prose));
        lines.push(Line::code(format!("l = {}", vector(reading.to_light))));
        lines.extend(falloff(light, reading).into_iter().map(Line::code));
        let (angles, mut terms) = match fragment.element.material.model {
            ShadingModel::Pbr => pbr_terms(fragment, light, reading),
            _ => phong_terms(fragment, light, reading),
        };
        if self.reading.frame.render_scene.has_ambient_occlusion {
            terms[0].push(("ambient_occlusion", figure(fragment.sky_visibility.x)));
        }
        lines.push(Line::code(angles));
        let names = [tr!("ambient"), tr!("diffuse"), tr!("specular")];
        let mut terms = Vec::from_iter(names.into_iter().zip(terms).zip(reading.contributions));
        add_layers(&mut terms, fragment, light, reading);
        for ((name, factors), share) in terms {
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

/// Gives the ambient, diffuse and specular terms the factors of any layers, and adds the layers' own terms.
fn add_layers(
    terms: &mut Vec<((String, Vec<Factor>), DVec3)>,
    fragment: &Fragment,
    light: &ResolvedLight,
    reading: &LightReading,
) {
    let material = &fragment.element.material;
    let (Some(layers), Some(values), Some((layer_terms, lobes))) =
        (material.layers(), &fragment.layers, reading.layers)
    else {
        return;
    };
    let [sheen, clearcoat, transmitted, under_layers] = layer_terms.to_array();
    let covered =
        (layers.has_clearcoat || layers.has_sheen).then(|| ("under layers", figure(under_layers)));
    if let [((_, ambient), _), ((_, diffuse), diffuse_share), ((_, specular), specular_share)] =
        &mut terms[..]
    {
        ambient.extend(
            (reading.ambient_weight != 1.0)
                .then(|| ("under layers", figure(reading.ambient_weight))),
        );
        diffuse.extend(
            layers
                .has_transmission
                .then(|| ("(1 − transmission)", figure(1.0 - values.transmission))),
        );
        diffuse.extend(covered.clone());
        specular.extend(covered.clone());
        *diffuse_share =
            (lobes[Lobe::Diffuse as usize] - reading.contributions[0]).max(DVec3::ZERO);
        *specular_share = lobes[Lobe::Specular as usize];
    }
    let coat = layers.has_clearcoat.then(|| ("(1 − coat)", figure(1.0 - values.clearcoat_fresnel)));
    let of_sheen = [("sheen_color", color(values.sheen_color)), ("π·D·V·n·l", figure(sheen))];
    let of_coat =
        vec![("coat", figure(values.clearcoat_fresnel)), ("π·D·V·n·l", figure(clearcoat))];
    let of_transmission = [
        ("base", color(material.color.as_dvec3() * fragment.tint)),
        ("transmittance", color(values.transmittance)),
        ("π·BTDF·|n·l|", figure(transmitted)),
    ];
    let own = [
        (Lobe::Sheen, of_sheen.into_iter().chain(coat).collect()),
        (Lobe::Clearcoat, of_coat),
        (Lobe::Transmission, of_transmission.into_iter().chain(covered).collect()),
    ];
    let [_, direct, _] = first_factors(light, reading);
    terms.extend(own.into_iter().filter(|(lobe, _)| lobe.is_of(layers)).map(|(lobe, factors)| {
        ((lobe.label(), [direct.clone(), factors].concat()), lobes[lobe as usize])
    }));
}

/// Why the light gives little or nothing here.
fn remark(fragment: &Fragment, light: &ResolvedLight, reading: &LightReading) -> Option<String> {
    Some(if light.energy.max_element() == 0.0 {
        tr!("Its colour or its intensity is 0.")
    } else if reading.cone == 0.0 {
        tr!(
            "The point is {angle}° from the spot's axis, and the cone ends at {outer}°.",
            angle = figure(reading.axis_cosine.clamp(-1.0, 1.0).acos().to_degrees()),
            outer = figure(light.outer.to_degrees())
        )
    } else if let Some(range) = light.range.filter(|range| reading.distance >= *range) {
        tr!(
            "The point is {distance} from the light, whose range ends at {range}.",
            distance = figure(reading.distance),
            range = figure(range)
        )
    } else if reading.brdf_terms.x <= 0.0 && fragment.element.material.transmits() {
        tr!("This light is behind the surface, and can only shine through it.")
    } else if reading.brdf_terms.x <= 0.0 {
        tr!("The surface faces away from this light.")
    } else if let Some(remark) = shadow_remark(light, reading.visibility) {
        remark
    } else if reading.attenuation < 0.05 {
        tr!(
            "At this distance only {share} of the light is left.",
            share = percent(reading.attenuation)
        )
    } else {
        return None;
    })
}

fn falloff(light: &ResolvedLight, reading: &LightReading) -> Vec<String> {
    let mut lines = Vec::new();
    let mut factors = vec![("color·intensity", color(light.energy))];
    if light.kind != LightKind::Directional {
        let [a0, a1, a2] = light.attenuation.to_array().map(figure);
        let d = figure(reading.distance);
        let window = light
            .range
            .map_or("1".into(), |range| format!("max(1 − ({d} / {})⁴, 0)", figure(range)));
        lines.push(format!(
            "reach = {window} / ({a0} + {a1}·{d} + {a2}·{d}²) = {}",
            figure(reading.attenuation)
        ));
        factors.push(("reach", figure(reading.attenuation)));
    }
    if light.kind == LightKind::Spot {
        let [along, inner, outer] = [reading.axis_cosine, light.inner.cos(), light.outer.cos()]
            .map(|cosine| format!("{cosine:.4}"));
        lines.push(format!(
            "cone = clamp(({along} − {outer}) / ({inner} − {outer})){} = {}",
            if light.has_squared_cone { "²" } else { "" },
            figure(reading.cone)
        ));
        factors.push(("cone", figure(reading.cone)));
    }
    let (names, values): (Vec<_>, Vec<_>) = factors.into_iter().unzip();
    let product =
        if values.len() > 1 { format!(" = {}", values.join(" × ")) } else { String::new() };
    lines.push(format!(
        "energy = {}{product} = {}",
        names.join(" × "),
        color(energy(light, reading))
    ));
    lines
}

fn energy(light: &ResolvedLight, reading: &LightReading) -> DVec3 {
    light.energy * reading.attenuation * reading.cone
}

/// The factors that start the ambient, diffuse and specular terms: the energy, and for the last two
/// any shadow.
fn first_factors(light: &ResolvedLight, reading: &LightReading) -> [Vec<Factor>; 3] {
    let all = vec![("energy", color(energy(light, reading)))];
    let shadow = light.casts_shadows.then(|| ("shadow", figure(reading.visibility)));
    let direct: Vec<_> = all.iter().cloned().chain(shadow).collect();
    [all, direct.clone(), direct]
}

fn phong_terms(
    fragment: &Fragment,
    light: &ResolvedLight,
    reading: &LightReading,
) -> (String, [Vec<Factor>; 3]) {
    let material = &fragment.element.material;
    let [n_dot_l, alignment, shine, _] = reading.brdf_terms.to_array();
    let is_tinted = material.map(TextureSlot::Color).is_some() || fragment.tint != DVec3::ONE;
    let tint = is_tinted.then(|| ("diffuse_map", color(fragment.tint)));
    let specular_map = fragment.maps.iter().find(|map| map.slot == TextureSlot::Specular);
    let [mut ambient, mut diffuse, mut specular] = first_factors(light, reading);
    let [light_ambient, light_diffuse, light_specular] = light.term_colors.map(color);
    ambient.extend([
        ("light.ambient", light_ambient),
        ("ambient", color(material.ambient.as_dvec3())),
    ]);
    ambient.extend(tint.clone());
    diffuse
        .extend([("light.diffuse", light_diffuse), ("diffuse", color(material.color.as_dvec3()))]);
    diffuse.extend(tint.into_iter().chain([("max(n·l, 0)", figure(n_dot_l.max(0.0)))]));
    specular.extend([
        ("light.specular", light_specular),
        ("specular", color(material.specular.as_dvec3())),
    ]);
    specular.extend(specular_map.map(|map| ("specular_map", color(map.value.truncate()))));
    specular.push(("shine", figure(shine)));
    let angles = format!(
        "n·l = {}, shine = max({}, 0)^shininess = {}^{} = {}",
        figure(n_dot_l),
        if material.model == ShadingModel::Blinn { "n·h" } else { "v·r" },
        figure(alignment.max(0.0)),
        figure(material.shininess.into()),
        figure(shine)
    );
    (angles, [ambient, diffuse, specular])
}

fn pbr_terms(
    fragment: &Fragment,
    light: &ResolvedLight,
    reading: &LightReading,
) -> (String, [Vec<Factor>; 3]) {
    let [n_dot_l, n_dot_h, d_times_v, diffuse_weight] = reading.brdf_terms.to_array();
    let base = ("base", color(fragment.element.material.color.as_dvec3() * fragment.tint));
    let facing = ("max(n·l, 0)", figure(n_dot_l.max(0.0)));
    let [mut ambient, mut diffuse, mut specular] = first_factors(light, reading);
    ambient.extend([
        ("light.ambient", color(light.term_colors[0])),
        base.clone(),
        ("occlusion", figure(fragment.pbr_parameters.z)),
    ]);
    diffuse.extend([base, ("(1 − metallic)(1 − F)", figure(diffuse_weight)), facing.clone()]);
    specular.extend([("F", color(reading.fresnel)), ("π·D·V", figure(d_times_v)), facing]);
    (format!("n·l = {}, n·h = {}", figure(n_dot_l), figure(n_dot_h)), [ambient, diffuse, specular])
}
