//! The small lamp that marks a light: a ball, or a cone that opens the way the light travels.

use std::sync::{Arc, LazyLock};

use glam::{DQuat, DVec3};

use super::{Frame, MeshAsset, ObjectBounds, ResolvedMaterial};
use crate::scene::Id;
use crate::scene::Transform;
use crate::scene::light::LightKind;
use crate::shapes;

/// A lamp's radius, as a share of half the picture's height, whatever its distance.
const SIZE: f64 = 0.028;

static BALL: LazyLock<Arc<MeshAsset>> = LazyLock::new(|| MeshAsset::plain(&shapes::SPHERE));
static CONE: LazyLock<Arc<MeshAsset>> = LazyLock::new(|| MeshAsset::plain(&shapes::CONE));

/// The marker mesh that shows where a light is.
pub struct Lamp {
    pub id: Id,
    pub mesh_asset: Arc<MeshAsset>,
    pub transform: Transform,
    pub material: ResolvedMaterial,
}

impl Lamp {
    pub fn bounds(&self) -> ObjectBounds {
        ObjectBounds {
            id: self.id,
            bounding_box: self.mesh_asset.bounding_box,
            instance: self.transform.into(),
        }
    }
}

impl Frame {
    pub fn lamps(&self) -> Vec<Lamp> {
        let lights = self
            .render_scene
            .lights
            .iter()
            .filter(|light| self.gizmos.lamps && !light.follows_camera);
        let lamps = lights.filter_map(|light| {
            let depth = self.camera.depth_of(light.position);
            let brightest = (light.ambient + light.diffuse + light.specular).max_element();
            let color = if brightest > 0.0 {
                (light.ambient + light.diffuse + light.specular) / brightest
            } else {
                DVec3::splat(0.1)
            };
            self.camera.faces(light.position).then(|| Lamp {
                id: light.id,
                mesh_asset: if light.kind == LightKind::Point {
                    BALL.clone()
                } else {
                    CONE.clone()
                },
                transform: Transform {
                    position: light.position,
                    rotation: DQuat::from_rotation_arc(DVec3::NEG_Y, light.direction),
                    scale: DVec3::splat(SIZE * self.camera.half_height_at(depth)),
                    spin: DVec3::ZERO,
                },
                material: ResolvedMaterial {
                    color: color.as_vec3(),
                    ..ResolvedMaterial::default()
                },
            })
        });
        lamps.collect()
    }
}
