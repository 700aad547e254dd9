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

/// An item's place, as a node can have it.
pub struct Place {
    /// What has to go into the mesh: a shear, which no node can have, or a mirror, because not
    /// every reader turns the winding round under a mirroring scale, as glTF asks.
    pub baked: DMat3,
    transform: Transform,
}

impl Place {
    pub fn of(item: &Item) -> Self {
        let (mirror, matrix) = (
            DVec3::new(if item.instance.mirrors() { -1.0 } else { 1.0 }, 1.0, 1.0),
            item.world_from_mesh(),
        );
        let (object, baked) = (item.instance.object, DMat3::from_diagonal(mirror));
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
        let turn = axes * DMat3::from_diagonal(scale.recip());
        let still = Transform {
            position: matrix.translation,
            rotation: DQuat::IDENTITY,
            scale: DVec3::ONE,
            ..object
        };
        match (turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, 1e-5) {
            true => Self {
                baked,
                transform: Transform { rotation: DQuat::from_mat3(&turn), scale, ..still },
            },
            false => Self { baked: matrix.matrix3, transform: still },
        }
    }

    pub fn node(&self, name: &str, mesh: usize) -> Value {
        let mut node = node(name, self.transform.position, self.transform.rotation);
        (node["scale"], node["mesh"]) = (json!(self.transform.scale.to_array()), mesh.into());
        node
    }
}

impl Document {
    pub fn add_lights(&mut self, export: &Export, root: &mut Map<String, Value>) {
        let mut lights = Vec::new();
        for (name, own) in &export.lights {
            // A glTF light fades by the inverse square. It gets our brightness at the scene's centre.
            let distance = own
                .position
                .distance(export.render_scene.bounds.centre)
                .max(export.render_scene.bounds.radius / 10.0);
            let (kind, gain) = match (
                own.kind,
                distance * distance
                    / own.attenuation.dot(DVec3::new(1.0, distance, distance * distance)),
            ) {
                (LightKind::Directional, _) => ("directional", 1.0),
                (LightKind::Point, gain) => ("point", gain),
                (LightKind::Spot, gain) => ("spot", gain),
            };
            let strength = own.diffuse.max_element();
            let color = if strength > 0.0 { own.diffuse / strength } else { DVec3::ONE };
            let mut light = json!({ "name": name, "type": kind, "color": color.to_array(), "intensity": (PI * strength * gain).min(1e30) });
            if let Some(range) = own.range {
                light["range"] = range.into();
            }
            if own.kind == LightKind::Spot {
                // glTF has no hard edge.
                let outer = own.outer.clamp(1e-3, FRAC_PI_2 - 1e-6);
                light["spot"] = json!({ "innerConeAngle": own.inner.min(outer - 1e-4), "outerConeAngle": outer });
            }
            let mut node =
                node(name, own.position, DQuat::from_rotation_arc(DVec3::NEG_Z, own.direction));
            self.extend(&mut node, LIGHTS, json!({ "light": lights.len() }));
            self.add("nodes", node);
            lights.push(light);
        }
        if !lights.is_empty() {
            root.insert("extensions".into(), json!({ LIGHTS: { "lights": lights } }));
        }
    }

    pub fn add_camera(&mut self, export: &Export, camera: &Camera) {
        let (bounds, mut position) = (export.render_scene.bounds, camera.position);
        let (depth, reach) = (camera.depth_of(bounds.centre), 1.1 * bounds.radius);
        let lens = match camera.height {
            Some(height) => {
                // Ours may see behind its eye, and glTF's may not.
                let near = camera.near.unwrap_or(depth - reach);
                let (back, far) =
                    (near.min(0.0), camera.far.unwrap_or(depth + reach).max(near + reach * 1e-3));
                position += camera.front() * back;
                json!({ "type": "orthographic", "orthographic": { "xmag": height / 2.0, "ymag": height / 2.0, "znear": near - back, "zfar": far - back } })
            }
            None => {
                let near = camera
                    .near
                    .unwrap_or((bounds.radius / 100.0).min(camera.far.unwrap_or(f64::MAX) / 2.0));
                let mut lens = json!({ "yfov": camera.fov.to_radians(), "znear": near });
                camera.far.into_iter().for_each(|far| lens["zfar"] = far.into());
                json!({ "type": "perspective", "perspective": lens })
            }
        };
        let mut node = node("Camera", position, camera.world_from_view());
        node["camera"] = self.add("cameras", lens).into();
        self.add("nodes", node);
    }
}
