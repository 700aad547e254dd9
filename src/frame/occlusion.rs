//! The views for ambient occlusion: an orthographic depth map of the objects along each of many
//! axes. Unlike a method in screen space, this sees what the camera does not.

use glam::{DMat3, DMat4, DVec2, DVec3};

use super::casters::{Casters, enclosing};
use super::sky_samples::{SkyAxis, sky_axes};
use super::{Frame, View};
use crate::mesh::BoundingSphere;

/// The number of axes in a finished picture.
pub const OCCLUSION_AXES: usize = 128;
const DRAFT_AXES: usize = 16;
/// The side of each occlusion map, in texels.
pub const OCCLUSION_MAP_SIDE: u32 = 320;
/// The widest region that the maps cover, in heights of the picture at the objects' distance.
const MAX_WIDTH: f64 = 4.0;

/// The region and the axes of the occlusion maps.
#[derive(Clone)]
pub struct OcclusionView {
    pub centre: DVec3,
    /// Half the width and the depth of each map.
    pub radius: f64,
    pub axes: Vec<SkyAxis>,
    /// The distance beyond which surfaces hide no ambient light. Only a room has one.
    pub range: Option<f64>,
    /// A hash of what the maps show.
    content: u64,
}

impl OcclusionView {
    pub fn has_same_maps(&self, other: &Self) -> bool {
        (self.centre, self.radius, &self.axes, self.content)
            == (other.centre, other.radius, &other.axes, other.content)
    }

    /// The matrix to the clip space of each map from world axes at the centre. Depth falls along
    /// the map's axis. `occlusion.glsl` builds the same bases.
    pub fn projections(&self) -> impl Iterator<Item = DMat4> {
        self.axes.iter().map(|SkyAxis { direction, .. }| {
            // The rotation from +Y to the axis, applied to +X and +Z.
            let lean = (direction + DVec3::Y) / (1.0 + direction.y);
            let basis = DMat3::from_cols(
                DVec3::X - direction.x * lean,
                DVec3::Z - direction.z * lean,
                -direction,
            );
            DMat4::from_mat3(basis.transpose() / self.radius)
        })
    }
}

impl Frame {
    /// The view of the occlusion maps, if the frame needs them.
    pub fn occlusion_view(&self, view: &View) -> Option<OcclusionView> {
        if !self.render_scene.needs_occlusion() || !self.quality.has_soft_lighting() {
            return None;
        }
        let casters = Casters::new(self, |_| true);
        let room = self.room(view);
        let region = match room {
            // Seen from inside, even a convex object hides parts of itself.
            Some(room) => {
                let all = enclosing(&[casters.spheres(), Vec::from_iter(casters.ground)].concat());
                let near = BoundingSphere { radius: 1.5 * room.bounds.radius, ..room.bounds };
                if all.radius <= near.radius { all } else { near }
            }
            None => region_in_view(casters.spheres(), view),
        };
        let count = if self.quality.is_draft() { DRAFT_AXES } else { OCCLUSION_AXES };
        Some(OcclusionView {
            centre: region.centre,
            radius: 1.02 * region.radius,
            axes: sky_axes(self.render_scene.environment.as_ref(), count),
            range: room.map(|room| room.occlusion_range),
            content: casters.content,
        })
    }
}

/// A sphere round all the `spheres`, or round the nearest of those in view if that would be too wide.
fn region_in_view(spheres: Vec<BoundingSphere>, view: &View) -> BoundingSphere {
    let all = enclosing(&spheres);
    let frustum = view.frustum(DVec2::NEG_ONE, DVec2::ONE);
    let distance = |sphere: &BoundingSphere| sphere.centre.distance(view.camera.position);
    let mut seen = Vec::from_iter(spheres.into_iter().filter(|sphere| !frustum.misses(*sphere)));
    // What surrounds the eye, such as a terrain, is not what the camera is looking at.
    let surrounds_eye = |sphere: &BoundingSphere| distance(sphere) < sphere.radius;
    seen.sort_by(|a, b| {
        surrounds_eye(a).cmp(&surrounds_eye(b)).then(distance(a).total_cmp(&distance(b)))
    });
    let Some(typical) = seen.get(seen.len().saturating_sub(1) / 4) else { return all };
    let max_radius =
        (MAX_WIDTH * view.camera.half_height_at(distance(typical))).max(2.0 * typical.radius);
    if all.radius <= max_radius {
        return all;
    }
    seen.iter().fold(*typical, |region, sphere| {
        Some(region.with(*sphere)).filter(|grown| grown.radius <= max_radius).unwrap_or(region)
    })
}
