//! A model's cameras and lights, as the tables of a scene.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use super::material::from_linear;
use super::rig::{Channel, Clip, LightProperty, Property, Rig, RigPose};
use crate::color::ColorSpace;
use crate::mesh::BoundingSphere;
use crate::param::{Color, Settings, Value};
use crate::scene::camera::Projection;
use crate::scene::light::{Falloff, LightKind};
use crate::scene::{Camera, NAME, camera, light};
use crate::text::{significant, tidy};

/// The projection of a model's camera.
#[derive(Clone, Copy)]
pub enum Lens {
    /// The vertical field of view, in radians.
    Perspective(f64),
    /// An orthographic projection, with half the picture's height.
    Orthographic(f64),
}

/// A camera in a model. It looks along its −Z, with its +Y up.
#[derive(Clone)]
pub struct ModelCamera {
    pub name: String,
    /// The index of its node, and the one by which the file's clips name it.
    pub node: usize,
    pub source: usize,
    pub transform: DAffine3,
    pub lens: Lens,
}

/// A light in a model. It shines along its −Z.
#[derive(Clone)]
pub struct ModelLight {
    pub name: String,
    pub kind: LightKind,
    /// The index of its node, and the one by which the file's clips name it.
    pub node: usize,
    pub source: usize,
    pub transform: DAffine3,
    pub color: DVec3,
    /// The intensity in glTF's units, which is π times ours.
    pub intensity: f64,
    /// The distance at which the light ends, if it does. A node's scale does not change it.
    pub range: Option<f64>,
    /// The inner and the outer half-angle, in radians.
    pub cone: [f64; 2],
}

fn tidied(components: DVec3) -> DVec3 {
    components.map(tidy)
}

impl ModelCamera {
    /// The camera at `time` of a clip, whose pose that is.
    pub fn animated(&self, clip: &Clip, time: f64, pose: &RigPose) -> Self {
        let is_own = |channel: &&Channel| matches!(channel.property, Property::Lens(index) if index == self.source);
        let size =
            clip.channels.iter().find(is_own).map(|channel| channel.vector(clip.looped(time)).x);
        let lens = match self.lens {
            Lens::Perspective(at_rest) => Lens::Perspective(size.unwrap_or(at_rest)),
            Lens::Orthographic(at_rest) => Lens::Orthographic(size.unwrap_or(at_rest)),
        };
        Self { transform: pose.model_from_node[self.node], lens, ..self.clone() }
    }

    /// The camera as a scene's `[camera]` table, or `None` if a scale of zero has left it without a
    /// direction. `scene` is the bounding sphere of all that there is to see.
    pub fn table(&self, world_from_model: DAffine3, scene: BoundingSphere) -> Option<Settings> {
        let transform = world_from_model * self.transform;
        let position = transform.translation;
        let front = (-transform.z_axis).try_normalize()?;
        let mut table = Settings::default();
        table.set_within_range(&camera::POSITION, tidied(position));
        match self.lens {
            Lens::Perspective(fov) => {
                table.set_within_range(&camera::FOV, significant(fov.to_degrees(), 7))
            }
            Lens::Orthographic(half_height) => {
                let scale = world_from_model.matrix3.determinant().abs().cbrt();
                table.set(&camera::PROJECTION, Projection::Orthographic);
                table.set_within_range(&camera::HEIGHT, tidy(2.0 * half_height.abs() * scale));
                // Ours would see what is behind it too.
                if (scene.centre - position).dot(front) < scene.radius {
                    table.set_within_range(&camera::NEAR, significant(scene.radius * 1e-6, 1));
                }
            }
        }
        let mut aimed = table.clone();
        aimed.set_within_range(
            &camera::TARGET,
            tidied(position + front * scene.centre.distance(position).max(scene.radius)),
        );
        aimed.set(&camera::UP, tidied(transform.y_axis.try_normalize()?));
        camera::check(&aimed).ok()?;
        let Camera { yaw, pitch, roll, .. } = Camera::new(&aimed);
        let level = table.with(&camera::YAW, tidy(yaw)).with(&camera::PITCH, tidy(pitch));
        Some(if roll.abs() < 1e-3 { level } else { aimed })
    }
}

impl ModelLight {
    /// Whether a clip moves, hides or changes the light.
    pub fn is_animated(&self, rig: &Rig) -> bool {
        let lineage = Vec::from_iter(rig.lineage(self.node));
        rig.clips.iter().flat_map(|clip| &clip.channels).any(|channel| match channel.property {
            Property::Light(index, _) => index == self.source,
            Property::Visibility(node) => lineage.contains(&node),
            other => other.moved_node().is_some_and(|node| lineage.contains(&node)),
        })
    }

    /// Gives the table of this light the values that a clip has at `time`. The intensity changes in
    /// proportion, since a scene may have scaled it.
    pub fn animate(&self, table: &mut Settings, clip: &Clip, time: f64, space: ColorSpace) {
        for channel in &clip.channels {
            let property = match channel.property {
                Property::Light(index, property) if index == self.source => property,
                _ => continue,
            };
            let value = channel.vector(clip.looped(time));
            match property {
                LightProperty::Color => table.set_within_range(
                    &light::COLOR,
                    Color::Rgb(from_linear(space, value.truncate())),
                ),
                LightProperty::Intensity => {
                    let gain = if self.intensity > 0.0 {
                        table.get(&light::INTENSITY) / self.intensity
                    } else {
                        1.0 / PI
                    };
                    table.set_within_range(&light::INTENSITY, gain * value.x);
                }
                LightProperty::Range => table.set_within_range(&light::RANGE, value.x),
                LightProperty::InnerAngle => {
                    table.set_within_range(&light::INNER, value.x.to_degrees())
                }
                LightProperty::OuterAngle => {
                    table.set_within_range(&light::OUTER, value.x.to_degrees())
                }
            }
        }
    }

    /// Roughly how much light reaches the model, where 1 makes a white surface white.
    pub fn strength_at(&self, model: BoundingSphere) -> f64 {
        let distance = self.transform.translation.distance(model.centre).max(model.radius);
        self.intensity / PI * self.color.max_element()
            / if self.kind == LightKind::Directional { 1.0 } else { distance * distance }
    }

    pub fn table(&self, gain: f64) -> Settings {
        let mut table = Settings::default().with(&light::TYPE, self.kind);
        if let Some(name) = Value::of_text(&self.name) {
            table.set_value(&NAME, name);
        }
        table.set_within_range(&light::COLOR, Color::Rgb(tidied(self.color)));
        table.set_within_range(&light::AMBIENT, Color::Rgb(tidied(DVec3::ZERO)));
        // Far from a large model, a light needs more than the largest intensity.
        let intensity = self.intensity / PI * gain;
        let excess = (intensity / light::INTENSITY.max).max(1.0);
        table.set_within_range(&light::INTENSITY, significant(intensity / excess, 7));
        if self.kind != LightKind::Directional {
            table.set_within_range(&light::POSITION, tidied(self.transform.translation));
            table.set_within_range(&light::ATTENUATION, DVec3::Z / excess.min(1e30));
            if let Some(range) = self.range {
                table.set_within_range(&light::RANGE, significant(range, 7));
            }
        }
        if self.kind != LightKind::Point {
            table.set_within_range(
                &light::DIRECTION,
                tidied((-self.transform.z_axis).normalize_or(DVec3::NEG_Z)),
            );
        }
        if self.kind == LightKind::Spot {
            let [inner, outer] = self.cone.map(|angle| significant(angle.to_degrees(), 7));
            table.set_within_range(&light::INNER, inner.min(outer));
            table.set_within_range(&light::OUTER, outer);
            table.set_within_range(&light::FALLOFF, Falloff::Squared);
        }
        table
    }
}
