//! Why an object is too dark.

use glam::DVec3;

use super::{CheckContext, Finding, Fix, Subject, is_self_lit};
use crate::edit::{KeyEdit, Table};
use crate::explain::lines::{figure, percent, vector};
use crate::frame::{ResolvedLight, ResolvedMaterial};
use crate::param::params;
use crate::scene::light::{self, LightKind};
use crate::scene::material::{AlphaMode, ShadingModel};
use crate::scene::render;
use crate::text::{excerpt, rounded, significant, tr};

/// A brightness on screen, from 0 to 1. An object is in the dark if its brightest pixel is below
/// this, and would be even if the object were white.
const DARK: f64 = 0.1;

/// The checks that need the scene's lights.
pub struct Lighting<'c, 'a> {
    context: &'c CheckContext<'a>,
    /// The scene's lights, in world space.
    lights: Vec<ResolvedLight>,
}

impl<'c, 'a> Lighting<'c, 'a> {
    pub fn new(context: &'c CheckContext<'a>) -> Self {
        let lights =
            context.render_scene.lights.iter().map(|light| light.in_world(&context.view.camera));
        Self { context, lights: lights.collect() }
    }

    fn name(&self, light: &ResolvedLight) -> String {
        excerpt(light.name(self.context.scene))
    }

    fn active_lights(&self) -> impl Iterator<Item = &ResolvedLight> {
        self.lights
            .iter()
            .filter(|light| (light.ambient + light.diffuse + light.specular).max_element() > 0.0)
    }

    fn is_fixed(&self, light: &ResolvedLight) -> bool {
        self.context
            .scene
            .light(light.id)
            .is_some_and(|scene_light| scene_light.uses(&light::POSITION))
    }

    /// Why an object is dark. `has_bad_normals` says that the mesh explains any darkness already.
    pub fn findings(&self, subject: &Subject<'a>, has_bad_normals: bool) -> Vec<Finding> {
        self.with_cause(subject, self.darkness(subject, has_bad_normals))
    }

    /// The findings for lights inside the object, which say more than `darkness` does, or else
    /// `darkness`.
    pub fn with_cause(&self, subject: &Subject<'a>, darkness: Option<Finding>) -> Vec<Finding> {
        let enclosed = self.enclosed_lights(subject, darkness.is_some());
        if enclosed.is_empty() { Vec::from_iter(darkness) } else { enclosed }
    }

    /// Whether the model's author put the light there, as a bulb in its shade.
    fn is_bulb(&self, subject: &Subject, light: &ResolvedLight) -> bool {
        let context = self.context;
        let bounds = subject.bounds;
        let lights = context
            .render_scene
            .models
            .get(&bounds.id)
            .into_iter()
            .flat_map(|loaded| &loaded.model.lights);
        let mut positions = lights
            .map(|model_light| (bounds.instance.matrix() * model_light.transform).translation);
        !light.casts_shadows
            && positions
                .any(|position| position.distance(light.position) < 1e-3 * bounds.sphere().radius)
    }

    /// The findings for lights inside the object. A room is no fault, nor is a glowing lamp round
    /// its own light, unless it blocks the light.
    fn enclosed_lights(&self, subject: &Subject<'a>, is_dark: bool) -> Vec<Finding> {
        let context = self.context;
        let sphere = subject.bounds.sphere();
        let is_enclosed = |light: &&ResolvedLight| {
            let is_affected = |material: &ResolvedMaterial| {
                material.alpha != AlphaMode::Blend
                    && !material.transmits()
                    && (light.casts_shadows || !is_self_lit(material))
            };
            context.enclosure(subject, light.position).is_some_and(|enclosure| {
                let mut draws = enclosure.batches.iter().flat_map(|batch| &batch.draws);
                !enclosure.holds_camera && draws.any(|(material, _)| is_affected(material))
            })
        };
        let near = self.active_lights().filter(|light| {
            light.kind != LightKind::Directional
                && light.position.distance(sphere.centre) < sphere.radius
                && (is_dark || !self.is_bulb(subject, light))
        });
        let finding = |light: &ResolvedLight| {
            let camera = context.view.camera;
            let direction = (0.5 * camera.right() + 0.7 * camera.up() - camera.front()).normalize();
            let outside = (sphere.centre + 2.0 * sphere.radius * direction)
                .map(|coordinate| significant(coordinate, 3));
            let mut keys = vec![KeyEdit::set(Table::Light(light.id), &light::POSITION, outside)];
            keys.extend((light.kind == LightKind::Spot).then(|| aim(light, -direction)));
            let cause = tr!(
                "The light `{light}` at {position} is inside `{name}`, so it shines only on faces that nobody sees.",
                light = self.name(light),
                position = vector(light.position),
                name = subject.name()
            );
            (subject.finding("light-inside", cause, tr!("Move the light out of the object.")))
                .fixed_by(tr!("Move the Light Out"), Fix::Keys(keys))
        };
        near.filter(is_enclosed).map(finding).collect()
    }

    /// [`DARK`], decoded to the scene's colour space.
    fn dark_threshold(&self) -> f64 {
        self.context.render_scene.space.decode(DVec3::splat(DARK)).x
    }

    fn darkness(&self, subject: &Subject, has_bad_normals: bool) -> Option<Finding> {
        let render_scene = self.context.render_scene;
        let name = subject.name();
        let pixels = &subject.pixels;
        let dark = self.dark_threshold();
        // Glass and specks have no pixels in the ID pass.
        let is_dark = if pixels.is_empty() {
            self.active_lights().count() == 0
                && !self.context.has_environment()
                && !subject.materials().any(is_self_lit)
        } else {
            pixels.iter().all(|pixel| f64::from(pixel.peak.max(pixel.arriving)) < dark)
        };
        if !is_dark {
            return None;
        }
        let exposure = f64::from(render_scene.grading.exposure);
        let no_light = |cause, advice| subject.finding("no-light", cause, advice);
        let reset = |table, param| Fix::Keys(vec![KeyEdit::reset(table, param)]);
        if exposure < 1.0
            && pixels
                .iter()
                .any(|pixel| f64::from(pixel.peak.max(pixel.arriving)) >= 4.0 * dark * exposure)
        {
            let cause = tr!(
                "`{name}` is black, since the exposure is {exposure}.",
                name = name,
                exposure = figure(exposure)
            );
            return Some(
                no_light(cause, tr!("Raise `exposure`."))
                    .fixed_by(tr!("Reset the Exposure"), reset(Table::Render, &render::EXPOSURE)),
            );
        }
        subject.materials().find(|material| material.model != ShadingModel::Unlit)?;
        if let Some(environment) =
            render_scene.environment.as_ref().filter(|_| self.active_lights().count() == 0)
        {
            let cause = tr!(
                "`{name}` is black. No light shines, and the environment is too dim at a strength of {strength}.",
                name = name,
                strength = figure(environment.strength.into())
            );
            let finding = no_light(cause, tr!("Raise `environment_strength`, or add a light."));
            return Some(if environment.strength < 1.0 {
                finding.fixed_by(
                    tr!("Reset the Light's Strength"),
                    reset(Table::Render, &render::ENVIRONMENT_STRENGTH),
                )
            } else {
                finding
            });
        }
        let is_pbr = subject.materials().all(|material| material.model == ShadingModel::Pbr);
        let strength = |light: &ResolvedLight| {
            (light.ambient + if is_pbr { light.energy } else { light.diffuse }).max_element()
        };
        // The light that would be the strongest without attenuation, cone or shadow.
        let Some(light) = self.lights.iter().max_by(|a, b| strength(a).total_cmp(&strength(b)))
        else {
            let cause = tr!(
                "`{name}` is black, since no light shines and its material needs one.",
                name = name
            );
            let finding =
                no_light(cause, tr!("Add a light or an environment, or show a hidden light."));
            return Some(match self.context.scene.lights() {
                [first, ..] => finding.fixed_by(
                    tr!("Show a Light"),
                    reset(Table::Light(first.id), &crate::scene::VISIBLE),
                ),
                [] => finding.fixed_by(tr!("Default Lights"), Fix::DefaultLights),
            });
        };
        let table = Table::Light(light.id);
        let light_name = self.name(light);
        let too_weak = 4.0 * dark / exposure;
        let distance = pixels
            .iter()
            .map(|pixel| pixel.point.distance(light.position))
            .fold(f64::MAX, f64::min);
        let falloff = 1.0 / light.attenuation.dot(DVec3::new(1.0, distance, distance * distance));
        let off_axis = |point: &DVec3| (point - light.position).angle_between(light.direction);
        let nearest = pixels
            .iter()
            .map(|pixel| pixel.point)
            .min_by(|a, b| off_axis(a).total_cmp(&off_axis(b)));
        let missed =
            nearest.filter(|point| light.kind == LightKind::Spot && off_axis(point) > light.inner);
        Some(if strength(light) < too_weak || pixels.is_empty() {
            let cause = tr!(
                "`{name}` is black. The strongest light, `{light}`, gives only {strength}, where 1 is white.",
                name = name,
                light = light_name,
                strength = figure(strength(light))
            );
            let keys = params![light::INTENSITY, light::COLOR, light::DIFFUSE]
                .map(|param| KeyEdit::reset(table.clone(), param));
            no_light(cause, tr!("Raise its `intensity`, `color` or `diffuse`."))
                .fixed_by(tr!("Reset the Light's Strength"), Fix::Keys(keys.into()))
        } else if let Some(range) = light.range.filter(|range| {
            let window = 1.0 - (distance / range).powi(4);
            strength(light) * falloff >= too_weak && strength(light) * falloff * window < too_weak
        }) {
            let cause = tr!(
                "`{name}` is black. It is {distance} from `{light}`, whose range ends at {range}.",
                name = name,
                distance = figure(distance),
                light = light_name,
                range = figure(range)
            );
            no_light(cause, tr!("Move the light closer, or raise its `range`."))
                .fixed_by(tr!("Reset the Range"), reset(table, &light::RANGE))
        } else if let Some(nearest) = missed {
            // A spot can shine through the middle of a ring.
            let centre = subject.bounds.sphere().centre;
            self.outside_cone(
                subject,
                light,
                if off_axis(&centre) > light.outer { centre } else { nearest },
            )
        } else if light.kind != LightKind::Directional && strength(light) * falloff < too_weak {
            let cause = tr!(
                "`{name}` is black. It is {distance} from `{light}`, whose attenuation {attenuation} leaves {share} of the light.",
                name = name,
                distance = figure(distance),
                light = light_name,
                attenuation = vector(light.attenuation),
                share = percent(falloff)
            );
            no_light(cause, tr!("Move the light closer, or lower its `attenuation`."))
                .fixed_by(tr!("Reset the Attenuation"), reset(table, &light::ATTENUATION))
        } else if has_bad_normals {
            return None;
        } else {
            let cause = tr!(
                "`{name}` is black. The side that shows faces away from `{light}` or lies in shadow, and the ambient light is {ambient}.",
                name = name,
                light = light_name,
                ambient = figure(light.ambient.max_element())
            );
            no_light(
                cause,
                tr!(
                    "Move the light to the camera's side, or raise its `ambient`. A `direction` is the way that the light travels."
                ),
            )
        })
    }

    fn outside_cone(&self, subject: &Subject, light: &ResolvedLight, target: DVec3) -> Finding {
        let direction = target - light.position;
        let cause = tr!(
            "`{name}` is {angle}° from the axis of the spot `{light}`, whose cone ends at {outer}°.",
            name = subject.name(),
            angle = figure(rounded(direction.angle_between(light.direction).to_degrees(), 1)),
            light = self.name(light),
            outer = figure(light.outer.to_degrees())
        );
        let advice = tr!(
            "Aim the spot along {direction}, or widen `outer`.",
            direction = vector(direction.normalize_or(light.direction))
        );
        let finding = subject.finding("outside-cone", cause, advice);
        match direction.try_normalize().filter(|_| self.is_fixed(light)) {
            Some(direction) => {
                finding.fixed_by(tr!("Aim the Spot"), Fix::Keys(vec![aim(light, direction)]))
            }
            None => finding,
        }
    }

    /// The findings for spot lights that light nothing at all, each with the object that it comes
    /// nearest to.
    pub fn stray_spots(&self, known: &[Finding]) -> Vec<Finding> {
        let spots = self
            .active_lights()
            .filter(|light| light.kind == LightKind::Spot && self.is_fixed(light));
        let stray = |light: &ResolvedLight| {
            let gaps = self.context.subjects.iter().map(|subject| {
                let sphere = subject.bounds.sphere();
                let direction = sphere.centre - light.position;
                let half_angle = if direction.length() > sphere.radius {
                    (sphere.radius / direction.length()).asin()
                } else {
                    f64::INFINITY
                };
                (direction.angle_between(light.direction) - half_angle - light.outer, subject)
            });
            let (gap, nearest) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
            (gap > 0.0).then(|| self.outside_cone(nearest, light, nearest.bounds.sphere().centre))
        };
        spots
            .filter_map(stray)
            .filter(|finding| known.iter().all(|other| other.cause != finding.cause))
            .collect()
    }
}

fn aim(light: &ResolvedLight, direction: DVec3) -> KeyEdit {
    KeyEdit::set(
        Table::Light(light.id),
        &light::DIRECTION,
        direction.map(|coordinate| rounded(coordinate, 4)),
    )
}
