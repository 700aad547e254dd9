//! The nodes of objects, lights and the camera.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DQuat, DVec3};
use serde_json::{Map, Value, json};

use super::Document;
use crate::export::Export;
use crate::formats::model::extensions::LIGHTS;
use crate::frame::Item;
use crate::scene::Camera;
use crate::scene::light::LightKind;
use crate::scene::object::Transform;

fn node(name: &str, position: DVec3, rotation: DQuat) -> Value {
    json!({ "name": name, "translation": position.to_array(), "rotation": rotation.normalize().to_array().map(|part| part.clamp(-1.0, 1.0)) })
}

/// An item's transform, split into what a node can hold and what is baked into the mesh.
pub struct NodeTransform {
    /// The matrix to bake into the mesh: a shear, which no node can have, or a mirror, because not
    /// every reader reverses the winding under a mirroring scale, as glTF asks.
    pub baked: DMat3,
    transform: Transform,
}

impl NodeTransform {
    pub fn of(item: &Item) -> Self {
        let mirror = DVec3::new(if item.instance.mirrors() { -1.0 } else { 1.0 }, 1.0, 1.0);
        let matrix = item.world_from_mesh();
        let object = item.instance.object;
        let baked = DMat3::from_diagonal(mirror);
        if item.instance.inner.matrix3 == DMat3::IDENTITY {
            return Self {
                baked,
                transform: Transform {
                    position: matrix.translation,
                    scale: object.scale * mirror,
                    ..object
                },
            };
        }
        let axes = matrix.matrix3 * baked;
        let scale = DVec3::from([0, 1, 2].map(|column| axes.col(column).length()));
        let rotation = axes * DMat3::from_diagonal(scale.recip());
        let translated = Transform {
            position: matrix.translation,
            rotation: DQuat::IDENTITY,
            scale: DVec3::ONE,
            ..object
        };
        if (rotation.transpose() * rotation).abs_diff_eq(DMat3::IDENTITY, 1e-5) {
            Self {
                baked,
                transform: Transform { rotation: DQuat::from_mat3(&rotation), scale, ..translated },
            }
        } else {
            Self { baked: matrix.matrix3, transform: translated }
        }
    }

    pub fn node(&self, name: &str, mesh: usize) -> Value {
        let mut node = node(name, self.transform.position, self.transform.rotation);
        node["scale"] = json!(self.transform.scale.to_array());
        node["mesh"] = mesh.into();
        node
    }
}

impl Document {
    pub fn add_lights(&mut self, export: &Export, root: &mut Map<String, Value>) {
        let mut lights = Vec::new();
        for (name, light) in &export.lights {
            // A glTF light fades by the inverse square. It gets our brightness at the scene's centre.
            let distance = light
                .position
                .distance(export.render_scene.bounds.centre)
                .max(export.render_scene.bounds.radius / 10.0);
            let (kind, gain) = match (
                light.kind,
                distance * distance
                    / light.attenuation.dot(DVec3::new(1.0, distance, distance * distance)),
            ) {
                (LightKind::Directional, _) => ("directional", 1.0),
                (LightKind::Point, gain) => ("point", gain),
                (LightKind::Spot, gain) => ("spot", gain),
            };
            let strength = light.diffuse.max_element();
            let color = if strength > 0.0 { light.diffuse / strength } else { DVec3::ONE };
            let mut entry = json!({ "name": name, "type": kind, "color": color.to_array(), "intensity": (PI * strength * gain).min(1e30) });
            if let Some(range) = light.range {
                entry["range"] = range.into();
            }
            if light.kind == LightKind::Spot {
                // glTF has no hard edge.
                let outer = light.outer.clamp(1e-3, FRAC_PI_2 - 1e-6);
                entry["spot"] = json!({ "innerConeAngle": light.inner.min(outer - 1e-4), "outerConeAngle": outer });
            }
            let mut node =
                node(name, light.position, DQuat::from_rotation_arc(DVec3::NEG_Z, light.direction));
            self.extend(&mut node, LIGHTS, json!({ "light": lights.len() }));
            self.add("nodes", node);
            lights.push(entry);
        }
        if !lights.is_empty() {
            root.insert("extensions".into(), json!({ LIGHTS: { "lights": lights } }));
        }
    }

    pub fn add_camera(&mut self, export: &Export, camera: &Camera) {
        let bounds = export.render_scene.bounds;
        let mut position = camera.position;
        let depth = camera.depth_of(bounds.centre);
        let radius = 1.1 * bounds.radius;
        let projection = match camera.height {
            Some(height) => {
                // Ours may see behind its eye, and glTF's may not.
                let near = camera.near.unwrap_or(depth - radius);
                let back = near.min(0.0);
                let far = camera.far.unwrap_or(depth + radius).max(near + radius * 1e-3);
                position += camera.front() * back;
                json!({ "type": "orthographic", "orthographic": { "xmag": height / 2.0, "ymag": height / 2.0, "znear": near - back, "zfar": far - back } })
            }
            None => {
                let near = camera
                    .near
                    .unwrap_or((bounds.radius / 100.0).min(camera.far.unwrap_or(f64::MAX) / 2.0));
                let mut projection = json!({ "yfov": camera.fov.to_radians(), "znear": near });
                if let Some(far) = camera.far {
                    projection["zfar"] = far.into();
                }
                json!({ "type": "perspective", "perspective": projection })
            }
        };
        let mut node = node("Camera", position, camera.world_from_view());
        node["camera"] = self.add("cameras", projection).into();
        self.add("nodes", node);
    }
}
