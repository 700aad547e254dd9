//! The small lamp that marks a light: a ball, or a cone that opens the way the light travels.

use std::sync::{Arc, LazyLock};

use glam::{DQuat, DVec3};

use super::{Body, Frame, Solid, Surface};
use crate::scene::Id;
use crate::scene::light::LightKind;
use crate::scene::object::Transform;

/// A lamp's radius, as a share of half the picture's height, whatever its distance.
const SIZE: f64 = 0.028;

static BALL: LazyLock<Arc<Solid>> = LazyLock::new(|| Solid::plain("sphere"));
static CONE: LazyLock<Arc<Solid>> = LazyLock::new(|| Solid::plain("cone"));

pub struct Lamp {
    pub id: Id,
    pub solid: Arc<Solid>,
    pub transform: Transform,
    pub surface: Surface,
}

impl Lamp {
    pub fn body(&self) -> Body {
        Body { id: self.id, hull: self.solid.hull, placement: self.transform.into() }
    }
}

impl Frame {
    pub fn lamps(&self) -> Vec<Lamp> {
        let lights =
            self.stage.lights.iter().filter(|light| self.helpers.lamps && !light.follows_camera);
        let lamps = lights.filter_map(|light| {
            let depth = self.camera.depth_of(light.position);
            let brightest = (light.ambient + light.diffuse + light.specular).max_element();
            let color = match brightest > 0.0 {
                true => (light.ambient + light.diffuse + light.specular) / brightest,
                false => DVec3::splat(0.1),
            };
            self.camera.faces(light.position).then(|| Lamp {
                id: light.id,
                solid: if light.kind == LightKind::Point { BALL.clone() } else { CONE.clone() },
                transform: Transform {
                    position: light.position,
                    rotation: DQuat::from_rotation_arc(DVec3::NEG_Y, light.direction),
                    scale: DVec3::splat(SIZE * self.camera.half_height_at(depth)),
                    spin: DVec3::ZERO,
                },
                surface: Surface { color: color.as_vec3(), ..Surface::default() },
            })
        });
        lamps.collect()
    }
}
