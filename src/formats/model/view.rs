//! A model's cameras and lights, as the tables of a scene.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use crate::mesh::BoundingSphere;
use crate::param::{Settings, Value};
use crate::scene::{Camera, NAME, camera, light};
use crate::text::{significant, tidy};

/// The projection of a model's camera.
#[derive(Clone, Copy)]
pub enum Lens {
    /// The vertical field of view, in radians.
    Perspective(f64),
    /// Half the picture's height.
    Orthographic(f64),
}

/// A camera in a model. It looks along its −Z, with its +Y up.
#[derive(Clone)]
pub struct ModelCamera {
    pub name: String,
    pub place: DAffine3,
    pub lens: Lens,
}

/// A light in a model. It shines along its −Z.
#[derive(Clone)]
pub struct ModelLight {
    pub name: String,
    /// The type of light, as a word of [`light::TYPE`].
    pub kind: &'static str,
    pub place: DAffine3,
    pub color: DVec3,
    /// The intensity in glTF's units, which is π times ours.
    pub intensity: f64,
    /// The distance at which the light ends, if it does. A node's scale does not change it.
    pub range: Option<f64>,
    /// The inner and the outer half-angle, in radians.
    pub cone: [f64; 2],
}

fn vector(components: DVec3) -> Value {
    Value::Vector(components.map(tidy))
}

impl ModelCamera {
    /// The camera as a scene's `[camera]` table, or `None` if a scale of zero has left it without a
    /// direction. `scene` is the bounding sphere of all that there is to see.
    pub fn table(&self, world_from_model: DAffine3, scene: BoundingSphere) -> Option<Settings> {
        let place = world_from_model * self.place;
        let position = place.translation;
        let front = (-place.z_axis).try_normalize()?;
        let mut table = Settings::default();
        table.set_within_range(&camera::POSITION, vector(position));
        match self.lens {
            Lens::Perspective(fov) => table
                .set_within_range(&camera::FOV, Value::Number(significant(fov.to_degrees(), 7))),
            Lens::Orthographic(half_height) => {
                let scale = world_from_model.matrix3.determinant().abs().cbrt();
                table.set(&camera::PROJECTION, Value::Word("orthographic"));
                table.set_within_range(
                    &camera::HEIGHT,
                    Value::Number(tidy(2.0 * half_height.abs() * scale)),
                );
                // Ours would see what is behind it too.
                if (scene.centre - position).dot(front) < scene.radius {
                    table.set_within_range(
                        &camera::NEAR,
                        Value::Number(significant(scene.radius * 1e-6, 1)),
                    );
                }
            }
        }
        let mut aimed = table.clone();
        aimed.set_within_range(
            &camera::TARGET,
            vector(position + front * scene.centre.distance(position).max(scene.radius)),
        );
        aimed.set(&camera::UP, vector(place.y_axis.try_normalize()?));
        camera::check(&aimed).ok()?;
        let Camera { yaw, pitch, roll, .. } = Camera::new(&aimed);
        let level = table
            .with(&camera::YAW, Value::Number(tidy(yaw)))
            .with(&camera::PITCH, Value::Number(tidy(pitch)));
        Some(if roll.abs() < 1e-3 { level } else { aimed })
    }
}

impl ModelLight {
    /// Roughly how much light reaches the model, where 1 makes a white surface white.
    pub fn strength_at(&self, model: BoundingSphere) -> f64 {
        let distance = self.place.translation.distance(model.centre).max(model.radius);
        self.intensity / PI * self.color.max_element()
            / if self.kind == "directional" { 1.0 } else { distance * distance }
    }

    pub fn table(&self, gain: f64) -> Settings {
        let mut table = Settings::default().with(&light::TYPE, Value::Word(self.kind));
        if let Some(name) = Value::of_text(&self.name) {
            table.set(&NAME, name);
        }
        let mut set = |param, value| table.set_within_range(param, value);
        set(&light::COLOR, vector(self.color));
        set(&light::AMBIENT, vector(DVec3::ZERO));
        // Far from a large model, a light needs more than the largest intensity.
        let intensity = self.intensity / PI * gain;
        let excess = (intensity / light::INTENSITY.max).max(1.0);
        set(&light::INTENSITY, Value::Number(significant(intensity / excess, 7)));
        if self.kind != "directional" {
            set(&light::POSITION, vector(self.place.translation));
            set(&light::ATTENUATION, Value::Vector(DVec3::Z / excess.min(1e30)));
            if let Some(range) = self.range {
                set(&light::RANGE, Value::Number(significant(range, 7)));
            }
        }
        if self.kind != "point" {
            set(&light::DIRECTION, vector((-self.place.z_axis).normalize_or(DVec3::NEG_Z)));
        }
        if self.kind == "spot" {
            let [inner, outer] = self.cone.map(|angle| significant(angle.to_degrees(), 7));
            set(&light::INNER, Value::Number(inner.min(outer)));
            set(&light::OUTER, Value::Number(outer));
            set(&light::FALLOFF, Value::Word("squared"));
        }
        table
    }
}
