//! The invisible floor that catches shadows.

use std::sync::{Arc, LazyLock};

use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::pose::Pose;
use super::{Frame, MeshAsset, RenderScene, ResolvedLight, ResolvedMaterial};
use crate::mesh::BoundingSphere;
use crate::scene::Transform;
use crate::scene::light::LightKind;
use crate::scene::material::ShadingModel;
use crate::shapes;

/// The floor's width, in radii of the scene. Shadows fade out toward its rim.
const WIDTH: f64 = 16.0;

pub static FLOOR: LazyLock<Arc<MeshAsset>> = LazyLock::new(|| MeshAsset::plain(&shapes::PLANE));

/// The lowest height that any object reaches however far it spins, or `known` if that is lower.
pub(super) fn lowest_point(pose: &Pose, posed: &RenderScene, known: f64) -> f64 {
    posed.meshes().fold(known, |lowest, (mesh_asset, id, instance)| {
        let swept = pose.swept(id, instance, &mesh_asset.bounding_box);
        let lower_bound = swept.centre.y - swept.radius;
        lowest.min(if lower_bound < lowest && pose.stays_level(id) {
            mesh_asset.mesh.bounds(instance.matrix())[0].y
        } else {
            lower_bound
        })
    })
}

/// Where [`FLOOR`] goes: just under the `lowest` point.
pub(super) fn transform(lowest: f64, bounds: BoundingSphere) -> Transform {
    let lowest = lowest.min(bounds.centre.y);
    Transform {
        // A little lower, to avoid z-fighting with a flat object.
        position: bounds.centre.with_y(lowest - 5e-4 * bounds.radius),
        rotation: DQuat::IDENTITY,
        scale: DVec3::splat(WIDTH * bounds.radius),
        spin: DVec3::ZERO,
    }
}

impl Frame {
    /// The part of the floor that shadows can reach, since the rest would take time and show nothing.
    /// Its UVs are those of the whole.
    pub fn floor_in_shadow(&self) -> Option<(Transform, ResolvedMaterial)> {
        let whole = self.render_scene.floor?;
        let centre = whole.position.xz();
        let width = whole.scale.x;
        let lights = self.render_scene.shadow_lights();
        let corners = lights.flat_map(|light| {
            shadow_corners(light.in_world(&self.camera), self.render_scene.bounds, whole.position.y)
        });
        let (low, high) =
            corners.fold((DVec2::MAX, DVec2::MIN), |(low, high), corner| match corner {
                Some(corner) => (low.min(corner), high.max(corner)),
                None => (DVec2::MIN, DVec2::MAX),
            });
        let is_all_reached =
            self.quality.has_soft_lighting() && self.render_scene.has_sampled_lighting();
        let corners = if is_all_reached { [DVec2::MIN, DVec2::MAX] } else { [low, high] };
        let [low, high] =
            corners.map(|corner| corner.clamp(centre - width / 2.0, centre + width / 2.0));
        if low.cmpge(high).any() {
            return None;
        }
        let (middle, size) = (low.midpoint(high), high - low);
        let mut material = ResolvedMaterial {
            model: ShadingModel::Blinn,
            color: Vec3::ONE,
            ambient: Vec3::ONE,
            ..ResolvedMaterial::default()
        };
        material.sampling.uv_scale = (size / width).as_vec2();
        material.sampling.uv_offset =
            (0.5 + DVec2::new(low.x - centre.x, centre.y - high.y) / width).as_vec2();
        let position = DVec3::new(middle.x, whole.position.y, middle.y);
        Some((Transform { position, scale: DVec3::new(size.x, 1.0, size.y), ..whole }, material))
    }
}

/// Where the corners of a cube round the scene throw their shadows, if they ever reach `level`.
fn shadow_corners(
    light: ResolvedLight,
    scene: BoundingSphere,
    level: f64,
) -> impl Iterator<Item = Option<DVec2>> {
    let with_blur =
        BoundingSphere { radius: scene.radius * (1.0 + 0.04 * light.softness), ..scene };
    with_blur.corners().map(move |corner| {
        let direction = if light.kind == LightKind::Directional {
            light.direction
        } else {
            corner - light.position
        };
        (direction.y < 0.0).then(|| (corner + direction * (level - corner.y) / direction.y).xz())
    })
}
