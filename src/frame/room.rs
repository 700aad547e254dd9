//! Whether the camera looks into a room, whose walls would hide all ambient light.

use glam::{DVec2, DVec3};

use super::sky_samples::sky_axes;
use super::{Frame, Selected, View};
use crate::mesh::{BoundingSphere, Ray};

/// The axes along which rays look for walls.
const AXES: usize = 12;
/// How many of the rays may leave by doors and windows.
const MAX_OPENINGS: usize = 3;

/// The space that surfaces enclose round the camera, or behind a culled wall before it.
#[derive(Clone, Copy)]
pub struct Room {
    /// A sphere that reaches the farthest wall that was found.
    pub bounds: BoundingSphere,
    /// The distance beyond which surfaces hide no ambient light: half the mean one of the walls.
    pub occlusion_range: f64,
}

impl Frame {
    /// The room that the picture shows from inside, if it does.
    pub fn room(&self, view: &View) -> Option<Room> {
        self.room_round(self.camera.position).or_else(|| {
            let mut ray = view.ray(DVec2::ZERO);
            ray.origin = ray.at(view.near);
            let wall = self.render_scene.distance_to_surface(ray, &Selected::default(), false)?;
            let seen = self.nearest_object(view, ray)?.depth - view.near;
            (seen > 1.001 * wall).then(|| self.room_round(ray.at(wall.midpoint(seen))))?
        })
    }

    fn room_round(&self, origin: DVec3) -> Option<Room> {
        let mut distances = Vec::new();
        let mut openings = MAX_OPENINGS;
        for direction in
            sky_axes(None, AXES).iter().flat_map(|axis| [axis.direction, -axis.direction])
        {
            match self.render_scene.distance_to_surface(
                Ray { origin, direction },
                &Selected::default(),
                false,
            ) {
                Some(distance) => distances.push(distance),
                None => openings = openings.checked_sub(1)?,
            }
        }
        let radius = distances.iter().copied().fold(0.0, f64::max);
        let occlusion_range = 0.5 * distances.iter().sum::<f64>() / distances.len() as f64;
        (radius > 0.0)
            .then_some(Room { bounds: BoundingSphere { centre: origin, radius }, occlusion_range })
    }
}
