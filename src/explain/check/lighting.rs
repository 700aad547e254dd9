//! Why an object is too dark or too bright.

use glam::DVec3;

use super::{Case, Cure, Finding, Subject};
use crate::color::ColorSpace;
use crate::edit::Table;
use crate::explain::lines::{figure, percent, vector};
use crate::formats::builtin::{STUDIO, STUDIO_BESIDE_LIGHTS};
use crate::frame::{Alpha, StagedLight};
use crate::param::{ImageSource, Param, Value};
use crate::render::Seen;
use crate::scene::light::{self, LightKind};
use crate::scene::material::Model;
use crate::scene::render;
use crate::text::{excerpt, rounded, significant, tr};

/// On screen, from 0 to 1. An object whose brightest pixel is below this, and that would be so if it
/// were white, is in the dark.
const DARK: f64 = 0.1;
/// Fewer pixels of the survey say too little about a share of them.
const FEW_PIXELS: usize = 8;

pub struct Lighting<'a> {
    case: &'a Case<'a>,
    /// In world space.
    lights: Vec<StagedLight>,
}

impl<'a> Lighting<'a> {
    pub fn new(case: &'a Case) -> Self {
        let lights = case.stage.lights.iter().map(|own| own.in_world(&case.view.camera));
        Self { case, lights: lights.collect() }
    }

    fn name(&self, light: &StagedLight) -> String {
        excerpt(light.name(self.case.scene))
    }

    fn shining(&self) -> impl Iterator<Item = &StagedLight> {
        self.lights
            .iter()
            .filter(|own| (own.ambient + own.diffuse + own.specular).max_element() > 0.0)
    }

    fn is_fixed(&self, light: &StagedLight) -> bool {
        self.case.scene.light(light.id).is_some_and(|own| own.uses(&light::POSITION))
    }

    fn has_environment(&self) -> bool {
        self.case.stage.environment.as_ref().is_some_and(|own| own.strength > 0.0)
    }

    /// `has_bad_normals` says that the mesh explains any darkness already.
    pub fn findings(&self, subject: &Subject, has_bad_normals: bool) -> Vec<Finding> {
        let (view, mut findings) = (self.case.view, self.buried_lights(subject));
        let pixels: Vec<_> = subject
            .pixels
            .iter()
            .filter(|own| (view.near..=view.far).contains(&own.depth))
            .collect();
        if findings.is_empty() {
            findings.extend(self.darkness(subject, &pixels, has_bad_normals));
        }
        if pixels.len() >= FEW_PIXELS {
            findings.extend(self.overexposure(subject, &pixels));
            findings.extend(self.bare_metal(subject, &pixels));
        }
        findings
    }

    /// A glowing lamp round its own light is no fault, unless it blocks the light. Nor is a room.
    fn buried_lights(&self, subject: &Subject) -> Vec<Finding> {
        let (case, sphere) = (self.case, subject.body.sphere(self.case.time));
        let is_buried = |light: &&StagedLight| {
            subject.meshes.iter().any(|mesh| {
                let suffers = |own: &crate::frame::Surface| {
                    let glows = own.model == Model::Unlit || own.emissive != glam::Vec3::ZERO;
                    own.alpha != Alpha::Blend && (light.casts_shadows || !glows)
                };
                mesh.0.draws.iter().any(|(own, _)| suffers(own))
                    && case.encloses(*mesh, light.position)
                    && !case.encloses(*mesh, case.view.camera.position)
            })
        };
        let near = self.shining().filter(|own| {
            own.kind != LightKind::Directional
                && own.position.distance(sphere.centre) < sphere.radius
        });
        let finding = |light: &StagedLight| {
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

    fn darkness(
        &self,
        subject: &Subject,
        pixels: &[&Seen],
        has_bad_normals: bool,
    ) -> Option<Finding> {
        let (stage, name) = (self.case.stage, subject.name());
        let mut surfaces = subject.meshes.iter().flat_map(|(group, _)| &group.draws);
        let needs_light = surfaces.any(|(own, _)| own.model != Model::Unlit);
        let dark = stage.space.decode(DVec3::splat(DARK)).x as f32;
        let is_dark = pixels.iter().all(|own| own.peak.max(own.arriving) < dark);
        if !needs_light || !is_dark || pixels.is_empty() {
            return None;
        }
        let no_light = |cause, advice| subject.finding("no-light", cause, advice);
        let reset = |table, param| Cure::Keys(vec![(table, param, None)]);
        if stage.grading.exposure < 0.02 {
            let cause = tr!(
                "`{name}` is black, since the exposure is {exposure}.",
                name = name,
                exposure = figure(stage.grading.exposure.into())
            );
            return Some(
                no_light(cause, tr!("Raise `exposure`."))
                    .cured_by(tr!("Reset the Exposure"), reset(Table::Render, &render::EXPOSURE)),
            );
        }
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
        let (point, table, of_light) =
            (pixels[pixels.len() / 2].point, Table::Light(light.id), self.name(light));
        let distance = point.distance(light.position);
        let reach = 1.0 / light.attenuation.dot(DVec3::new(1.0, distance, distance * distance));
        let is_missed =
            |own: &&Seen| (own.point - light.position).angle_between(light.direction) > light.inner;
        Some(if strength(light) < 4.0 * f64::from(dark) {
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
        } else if light.kind == LightKind::Spot && pixels.iter().all(is_missed) {
            self.outside_cone(subject, light)
        } else if light.kind != LightKind::Directional
            && strength(light) * reach < 4.0 * f64::from(dark)
        {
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

    fn outside_cone(&self, subject: &Subject, light: &StagedLight) -> Finding {
        let way = subject.body.sphere(self.case.time).centre - light.position;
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
        let stray = |light: &StagedLight| {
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
            (gap > 0.0).then(|| self.outside_cone(nearest, light))
        };
        spots
            .filter_map(stray)
            .filter(|own| known.iter().all(|other| other.cause != own.cause))
            .collect()
    }

    fn overexposure(&self, subject: &Subject, pixels: &[&Seen]) -> Option<Finding> {
        let share = pixels.iter().filter(|own| own.is_clipped).count() as f64 / pixels.len() as f64;
        if share <= 0.25 {
            return None;
        }
        let mut peaks: Vec<_> = pixels.iter().map(|own| own.peak).collect();
        // All but the highlights have to fit.
        let peak =
            f64::from(*peaks.select_nth_unstable_by(pixels.len() * 95 / 100, f32::total_cmp).1);
        let cause = tr!(
            "{share} of the pixels of `{name}` are clipped. Its light reaches {peak}, and the screen ends at 1.",
            share = percent(share),
            name = subject.name(),
            peak = figure(significant(peak, 3))
        );
        let lowered = |value: f64| Some(Value::Number(significant(0.95 * value / peak, 2)));
        let Case { stage, scene, .. } = self.case;
        if stage.space == ColorSpace::Srgb {
            let exposure =
                (Table::Render, &render::EXPOSURE, lowered(stage.grading.exposure.into()));
            let finding = subject.finding(
                "overexposed",
                cause,
                tr!("Lower the lights' `intensity` or the `exposure`, or use a `tone_map`."),
            );
            return Some(finding.cured_by(tr!("Lower the Exposure"), Cure::Keys(vec![exposure])));
        }
        let finding = subject.finding(
            "overexposed",
            cause,
            tr!("Lower the lights' `intensity`, or the material's colours."),
        );
        let glows = subject
            .meshes
            .iter()
            .flat_map(|own| &own.0.draws)
            .any(|(own, _)| own.model == Model::Unlit || own.emissive != glam::Vec3::ZERO);
        let keys = scene.lights().iter().map(|own| {
            (
                Table::Light(own.id),
                &light::INTENSITY,
                lowered(own.settings.number(&light::INTENSITY)),
            )
        });
        Some(match glows || scene.lights().is_empty() {
            true => finding,
            false => finding.cured_by(tr!("Dim the Lights"), Cure::Keys(keys.collect())),
        })
    }

    fn bare_metal(&self, subject: &Subject, pixels: &[&Seen]) -> Option<Finding> {
        let share = pixels.iter().filter(|own| own.is_metal).count() as f64 / pixels.len() as f64;
        (share > 0.25 && !self.has_environment()).then(|| {
            let cause = tr!(
                "{share} of `{name}` is metal, which shows only what it reflects, and there is no environment to reflect.",
                share = percent(share),
                name = subject.name()
            );
            let studio = Value::Image(Some(ImageSource::Builtin(STUDIO)));
            let mut keys = vec![(Table::Render, &render::ENVIRONMENT_STRENGTH, Some(Value::Number(STUDIO_BESIDE_LIGHTS)))];
            keys.extend(self.case.stage.environment.is_none().then_some((Table::Render, &render::ENVIRONMENT, Some(studio))));
            (subject.finding("metal-without-environment", cause, tr!("Set `environment`, for example to \"builtin:studio\".")))
                .cured_by(tr!("Add an Environment"), Cure::Keys(keys))
        })
    }
}

fn strength(light: &StagedLight) -> f64 {
    (light.ambient + light.diffuse).max_element()
}

fn aim(light: &StagedLight, way: DVec3) -> (Table, &'static Param, Option<Value>) {
    (Table::Light(light.id), &light::DIRECTION, Some(Value::Vector(way.map(|own| rounded(own, 4)))))
}
