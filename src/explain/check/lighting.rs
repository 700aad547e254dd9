//! Why an object is too dark.

use glam::DVec3;

use super::{Case, Cure, Finding, Subject, glows};
use crate::edit::Table;
use crate::explain::lines::{figure, percent, vector};
use crate::frame::{Alpha, ResolvedLight, ResolvedMaterial};
use crate::param::{Param, Value};
use crate::scene::light::{self, LightKind};
use crate::scene::material::Model;
use crate::scene::render;
use crate::text::{excerpt, rounded, significant, tr};

/// On screen, from 0 to 1. An object whose brightest pixel is below this, and that would be so if it
/// were white, is in the dark.
const DARK: f64 = 0.1;

pub struct Lighting<'c, 'a> {
    case: &'c Case<'a>,
    /// In world space.
    lights: Vec<ResolvedLight>,
}

impl<'c, 'a> Lighting<'c, 'a> {
    pub fn new(case: &'c Case<'a>) -> Self {
        let lights = case.render_scene.lights.iter().map(|own| own.in_world(&case.view.camera));
        Self { case, lights: lights.collect() }
    }

    fn name(&self, light: &ResolvedLight) -> String {
        excerpt(light.name(self.case.scene))
    }

    fn shining(&self) -> impl Iterator<Item = &ResolvedLight> {
        self.lights
            .iter()
            .filter(|own| (own.ambient + own.diffuse + own.specular).max_element() > 0.0)
    }

    fn is_fixed(&self, light: &ResolvedLight) -> bool {
        self.case.scene.light(light.id).is_some_and(|own| own.uses(&light::POSITION))
    }

    /// `has_bad_normals` says that the mesh explains any darkness already.
    pub fn findings(&self, subject: &Subject<'a>, has_bad_normals: bool) -> Vec<Finding> {
        self.with_cause(subject, self.darkness(subject, has_bad_normals))
    }

    /// A light inside the object says more than that it is dark.
    pub fn with_cause(&self, subject: &Subject<'a>, darkness: Option<Finding>) -> Vec<Finding> {
        let buried = self.buried_lights(subject, darkness.is_some());
        if buried.is_empty() { Vec::from_iter(darkness) } else { buried }
    }

    /// Whether the model's author put the light there, as a bulb in its shade.
    fn is_bulb(&self, subject: &Subject, light: &ResolvedLight) -> bool {
        let (case, body) = (self.case, subject.body);
        let lights =
            case.render_scene.models.get(&body.id).into_iter().flat_map(|own| &own.model.lights);
        let mut places =
            lights.map(|own| (body.instance.matrix(case.time) * own.place).translation);
        !light.casts_shadows
            && places.any(|own| own.distance(light.position) < 1e-3 * body.sphere(case.time).radius)
    }

    /// A glowing lamp round its own light is no fault, unless it blocks the light. Nor is a room.
    fn buried_lights(&self, subject: &Subject<'a>, is_dark: bool) -> Vec<Finding> {
        let (case, sphere) = (self.case, subject.body.sphere(self.case.time));
        let is_buried = |light: &&ResolvedLight| {
            let suffers = |surface: &ResolvedMaterial| {
                surface.alpha != Alpha::Blend && (light.casts_shadows || !glows(surface))
            };
            case.enclosure(subject, light.position).is_some_and(|enclosure| {
                let mut draws = enclosure.batches.iter().flat_map(|batch| &batch.draws);
                !enclosure.holds_camera && draws.any(|(surface, _)| suffers(surface))
            })
        };
        let near = self.shining().filter(|own| {
            own.kind != LightKind::Directional
                && own.position.distance(sphere.centre) < sphere.radius
                && (is_dark || !self.is_bulb(subject, own))
        });
        let finding = |light: &ResolvedLight| {
            let camera = case.view.camera;
            let way = (0.5 * camera.right() + 0.7 * camera.up() - camera.front()).normalize();
            let outside =
                (sphere.centre + 2.0 * sphere.radius * way).map(|own| significant(own, 3));
            let mut keys =
                vec![(Table::Light(light.id), &light::POSITION, Some(Value::Vector(outside)))];
            keys.extend((light.kind == LightKind::Spot).then(|| aim(light, -way)));
            let cause = tr!(
                "The light `{light}` at {position} is inside `{name}`, so it shines only on faces that nobody sees.",
                light = self.name(light),
                position = vector(light.position),
                name = subject.name()
            );
            (subject.finding("light-inside", cause, tr!("Move the light out of the object.")))
                .cured_by(tr!("Move the Light Out"), Cure::Keys(keys))
        };
        near.filter(is_buried).map(finding).collect()
    }

    fn dark(&self) -> f64 {
        self.case.render_scene.space.decode(DVec3::splat(DARK)).x
    }

    fn darkness(&self, subject: &Subject, has_bad_normals: bool) -> Option<Finding> {
        let (render_scene, name, pixels, dark) =
            (self.case.render_scene, subject.name(), &subject.pixels, self.dark());
        // Glass and specks have no pixels in the survey.
        let is_dark = match pixels.is_empty() {
            true => {
                self.shining().count() == 0
                    && !self.case.has_environment()
                    && !subject.surfaces().any(glows)
            }
            false => pixels.iter().all(|own| f64::from(own.peak.max(own.arriving)) < dark),
        };
        if !is_dark {
            return None;
        }
        let exposure = f64::from(render_scene.grading.exposure);
        let no_light = |cause, advice| subject.finding("no-light", cause, advice);
        let reset = |table, param| Cure::Keys(vec![(table, param, None)]);
        if exposure < 1.0
            && pixels
                .iter()
                .any(|own| f64::from(own.peak.max(own.arriving)) >= 4.0 * dark * exposure)
        {
            let cause = tr!(
                "`{name}` is black, since the exposure is {exposure}.",
                name = name,
                exposure = figure(exposure)
            );
            return Some(
                no_light(cause, tr!("Raise `exposure`."))
                    .cured_by(tr!("Reset the Exposure"), reset(Table::Render, &render::EXPOSURE)),
            );
        }
        subject.surfaces().find(|own| own.model != Model::Unlit)?;
        if let Some(environment) =
            render_scene.environment.as_ref().filter(|_| self.shining().count() == 0)
        {
            let cause = tr!(
                "`{name}` is black. No light shines, and the environment is too dim at a strength of {strength}.",
                name = name,
                strength = figure(environment.strength.into())
            );
            let finding = no_light(cause, tr!("Raise `environment_strength`, or add a light."));
            return Some(match environment.strength < 1.0 {
                true => finding.cured_by(
                    tr!("Reset the Light's Strength"),
                    reset(Table::Render, &render::ENVIRONMENT_STRENGTH),
                ),
                false => finding,
            });
        }
        let is_pbr = subject.surfaces().all(|own| own.model == Model::Pbr);
        let strength = |own: &ResolvedLight| {
            (own.ambient + if is_pbr { own.energy } else { own.diffuse }).max_element()
        };
        // The light that would be the strongest if nothing took from it.
        let Some(light) = self.lights.iter().max_by(|a, b| strength(a).total_cmp(&strength(b)))
        else {
            let cause = tr!(
                "`{name}` is black, since no light shines and its material needs one.",
                name = name
            );
            let finding =
                no_light(cause, tr!("Add a light or an environment, or show a hidden light."));
            return Some(match self.case.scene.lights() {
                [first, ..] => finding.cured_by(
                    tr!("Show a Light"),
                    reset(Table::Light(first.id), &crate::scene::VISIBLE),
                ),
                [] => finding.cured_by(tr!("Default Lights"), Cure::DefaultLights),
            });
        };
        let (table, of_light, too_weak) =
            (Table::Light(light.id), self.name(light), 4.0 * dark / exposure);
        let distance =
            pixels.iter().map(|own| own.point.distance(light.position)).fold(f64::MAX, f64::min);
        let reach = 1.0 / light.attenuation.dot(DVec3::new(1.0, distance, distance * distance));
        let off_axis = |point: &DVec3| (point - light.position).angle_between(light.direction);
        let nearest =
            pixels.iter().map(|own| own.point).min_by(|a, b| off_axis(a).total_cmp(&off_axis(b)));
        let missed =
            nearest.filter(|own| light.kind == LightKind::Spot && off_axis(own) > light.inner);
        Some(if strength(light) < too_weak || pixels.is_empty() {
            let cause = tr!(
                "`{name}` is black. The strongest light, `{light}`, gives only {strength}, where 1 is white.",
                name = name,
                light = of_light,
                strength = figure(strength(light))
            );
            let keys = [&light::INTENSITY, &light::COLOR, &light::DIFFUSE]
                .map(|param| (table, param, None));
            no_light(cause, tr!("Raise its `intensity`, `color` or `diffuse`."))
                .cured_by(tr!("Reset the Light's Strength"), Cure::Keys(keys.into()))
        } else if let Some(range) = light.range.filter(|range| {
            let window = 1.0 - (distance / range).powi(4);
            strength(light) * reach >= too_weak && strength(light) * reach * window < too_weak
        }) {
            let cause = tr!(
                "`{name}` is black. It is {distance} from `{light}`, whose range ends at {range}.",
                name = name,
                distance = figure(distance),
                light = of_light,
                range = figure(range)
            );
            no_light(cause, tr!("Move the light closer, or raise its `range`."))
                .cured_by(tr!("Reset the Range"), reset(table, &light::RANGE))
        } else if let Some(nearest) = missed {
            // A spot can shine through the middle of a ring.
            let centre = subject.body.sphere(self.case.time).centre;
            self.outside_cone(
                subject,
                light,
                if off_axis(&centre) > light.outer { centre } else { nearest },
            )
        } else if light.kind != LightKind::Directional && strength(light) * reach < too_weak {
            let cause = tr!(
                "`{name}` is black. It is {distance} from `{light}`, whose attenuation {attenuation} leaves {share} of the light.",
                name = name,
                distance = figure(distance),
                light = of_light,
                attenuation = vector(light.attenuation),
                share = percent(reach)
            );
            no_light(cause, tr!("Move the light closer, or lower its `attenuation`."))
                .cured_by(tr!("Reset the Attenuation"), reset(table, &light::ATTENUATION))
        } else if has_bad_normals {
            return None;
        } else {
            let cause = tr!(
                "`{name}` is black. The side that shows faces away from `{light}` or lies in shadow, and the ambient light is {ambient}.",
                name = name,
                light = of_light,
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
        let way = target - light.position;
        let cause = tr!(
            "`{name}` is {angle}° from the axis of the spot `{light}`, whose cone ends at {outer}°.",
            name = subject.name(),
            angle = figure(rounded(way.angle_between(light.direction).to_degrees(), 1)),
            light = self.name(light),
            outer = figure(light.outer.to_degrees())
        );
        let advice = tr!(
            "Aim the spot along {direction}, or widen `outer`.",
            direction = vector(way.normalize_or(light.direction))
        );
        let finding = subject.finding("outside-cone", cause, advice);
        match way.try_normalize().filter(|_| self.is_fixed(light)) {
            Some(way) => finding.cured_by(tr!("Aim the Spot"), Cure::Keys(vec![aim(light, way)])),
            None => finding,
        }
    }

    /// Those that light nothing at all, with the object that each comes nearest to.
    pub fn stray_spots(&self, known: &[Finding]) -> Vec<Finding> {
        let spots = self.shining().filter(|own| own.kind == LightKind::Spot && self.is_fixed(own));
        let stray = |light: &ResolvedLight| {
            let gaps = self.case.subjects.iter().map(|subject| {
                let sphere = subject.body.sphere(self.case.time);
                let way = sphere.centre - light.position;
                let half_angle = if way.length() > sphere.radius {
                    (sphere.radius / way.length()).asin()
                } else {
                    f64::INFINITY
                };
                (way.angle_between(light.direction) - half_angle - light.outer, subject)
            });
            let (gap, nearest) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
            (gap > 0.0).then(|| {
                self.outside_cone(nearest, light, nearest.body.sphere(self.case.time).centre)
            })
        };
        spots
            .filter_map(stray)
            .filter(|own| known.iter().all(|other| other.cause != own.cause))
            .collect()
    }
}

fn aim(light: &ResolvedLight, way: DVec3) -> (Table, &'static Param, Option<Value>) {
    (Table::Light(light.id), &light::DIRECTION, Some(Value::Vector(way.map(|own| rounded(own, 4)))))
}
