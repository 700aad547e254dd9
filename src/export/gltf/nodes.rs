//! The nodes of lights and the camera.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use serde_json::{Map, Value, json};

use super::Document;
use super::hierarchy::{Nodes, node};
use crate::export::Export;
use crate::formats::model::extensions::LIGHTS;
use crate::frame::ResolvedLight;
use crate::scene::Camera;
use crate::scene::Transform;
use crate::scene::light::{FOLLOW_CAMERA, LightKind};

/// The position and the rotation of a light's node, within its parent.
pub fn light_transform(light: &ResolvedLight) -> Transform {
    let rotation = DQuat::from_rotation_arc(DVec3::NEG_Z, light.direction);
    Transform { position: light.position, rotation, ..Transform::IDENTITY }
}

impl Document {
    pub fn add_lights(
        &mut self,
        export: &Export,
        nodes: &mut Nodes,
        root: &mut Map<String, Value>,
    ) {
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
            let source =
                export.scene.light(light.id).filter(|source| !source.settings.get(&FOLLOW_CAMERA));
            let parent = source.and_then(|source| nodes.parent_of(source, export));
            let local = source.map(|source| {
                ResolvedLight::new(
                    &export.scene.light_at(source, export.render_scene.time),
                    self.space,
                )
            });
            let mut node = node(name, &light_transform(local.as_ref().unwrap_or(light)));
            self.extend(&mut node, LIGHTS, json!({ "light": lights.len() }));
            let index = self.add_node(parent, node);
            nodes.lights.extend(source.map(|source| (source.id, index)));
            lights.push(entry);
        }
        if !lights.is_empty() {
            root.insert("extensions".into(), json!({ LIGHTS: { "lights": lights } }));
        }
    }

    /// Adds the camera, and returns its node with how far in front of the eye that stands.
    pub fn add_camera(&mut self, export: &Export, camera: &Camera) -> (usize, f64) {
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
        let mut node = node(
            "Camera",
            &Transform { position, rotation: camera.world_from_view(), ..Transform::IDENTITY },
        );
        node["camera"] = self.add("cameras", projection).into();
        (self.add_node(None, node), camera.depth_of(position))
    }
}
