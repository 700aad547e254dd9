//! Picking: finds what is under the pointer by casting a ray.

use super::{Frame, View};
use crate::mesh::Topology;
use crate::scene::Id;

/// A factor on a lamp's radius. A lamp is small, so a click beside it counts.
const LAMP_SLACK: f64 = 1.5;
/// The picking tolerance for points and lines, as a share of half the picture's height.
const POINT_SLACK: f64 = 0.015;

/// The object or lamp that a picking ray hits.
pub struct Hit {
    pub id: Id,
    pub depth: f64,
    /// The index of the shape's part or the model's material. A lamp has none.
    pub part: Option<usize>,
}

impl Frame {
    /// The nearest object or lamp at `point`, which is as in [`View::ray`].
    pub fn pick(&self, view: &View, point: glam::DVec2) -> Option<Hit> {
        let mut ray = view.ray(point);
        ray.origin = ray.at(view.near);
        let instances = self
            .render_scene
            .batches
            .iter()
            .flat_map(|batch| batch.instances.iter().map(move |instance| (batch, instance)));
        let objects = instances.filter_map(|(batch, &(id, mut instance))| {
            let mesh = &batch.mesh_asset.mesh;
            let sphere = instance.sphere(&batch.mesh_asset.bounding_box, self.time);
            let slack = POINT_SLACK
                * view.camera.half_height_at(view.camera.depth_of(sphere.centre).max(view.near));
            ray.passes(sphere.centre, sphere.radius + slack)?;
            // A scale of zero has no inverse, yet leaves a flat object to click on.
            let scale = instance.object.scale;
            let least = scale.abs().max_element() * 1e-6;
            instance.object.scale = scale.map(|scale| if scale == 0.0 { least } else { scale });
            let mesh_from_world = instance.matrix(self.time).inverse();
            let local = ray.transformed(mesh_from_world);

            let (depth, element) = match mesh.topology() {
                Topology::Triangles => mesh.cast(local, self.render_scene.culls(batch)),
                _ => mesh.raycast_lines_and_points(
                    local,
                    mesh_from_world.transform_vector3(view.camera.up() * slack).length(),
                ),
            }?;
            let part = mesh.parts.iter().position(|part| part.contains(&element));
            Some(Hit { id, depth: depth + view.near, part: part.map(|part| batch.parts[part]) })
        });
        let lamps = self.lamps().into_iter().filter_map(|lamp| {
            let depth = ray.passes(lamp.transform.position, lamp.transform.scale.x * LAMP_SLACK)?;
            Some(Hit { id: lamp.id, depth: depth + view.near, part: None })
        });
        let visible = objects.chain(lamps).filter(|hit| hit.depth <= view.far);
        visible.min_by(|a, b| a.depth.total_cmp(&b.depth))
    }
}
