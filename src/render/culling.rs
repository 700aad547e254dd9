//! Leaves out the objects and the triangles that cannot show in a pass.

use std::f64::consts::PI;

use glam::{DAffine3, DVec2, DVec3, Vec2};

use super::Pass;
use crate::frame::{InstanceBatch, InstanceTransform, MeshAsset};
use crate::mesh::{BoundingBox, Bounds, Frustum, Sight};

/// In pixels, for the width of lines.
const MARGIN: f64 = 4.0;
/// Hidden ones count too. With fewer, most of those in view cover some pixel.
const TRIANGLES_A_PIXEL: f64 = 2.0;
/// An orthographic camera counts as an eye this many radii away.
const FAR_AWAY: f64 = 1e4;

impl Pass<'_> {
    pub(super) fn eye_from_object(&self, instance: &InstanceTransform) -> DAffine3 {
        let mut matrix = instance.matrix(self.frame.time);
        matrix.translation -= self.eye;
        matrix
    }

    /// A mistake may show back faces, points have a size, and a user's shader is drawn in its own way.
    pub(super) fn may_cull(&self, batch: &InstanceBatch) -> bool {
        #[cfg(test)]
        if super::tests::DRAWS_ALL.get() {
            return false;
        }
        self.frame.render_scene.injected_bugs.is_empty()
            && batch.mesh_asset.mesh.points.is_empty()
            && !batch.draws.iter().any(|(own, _)| own.shader().is_some())
    }

    fn frustum(&self) -> Frustum {
        let reach = DVec2::ONE + 2.0 * MARGIN / self.tile.size.as_dvec2();
        Frustum::through(self.clip_from_eye, -reach, reach)
    }

    /// Those of a group's `places` that reach into the picture, as matrices into the eye's space.
    pub(super) fn in_sight(
        &self,
        batch: &InstanceBatch,
        places: &[&InstanceTransform],
    ) -> Vec<DAffine3> {
        let frustum = self.may_cull(batch).then(|| self.frustum());
        let bounding_box = &batch.mesh_asset.bounding_box;
        let shows = |matrix: &DAffine3| {
            frustum.is_none_or(|frustum| {
                // The first test is the quicker, and settles most.
                let centre = matrix.transform_point3(bounding_box.centre);
                frustum.holds(Bounds { centre, radius: 0.0 })
                    || !frustum.misses(bounding_box.transformed(*matrix).sphere())
            })
        };
        places.iter().map(|own| self.eye_from_object(own)).filter(shows).collect()
    }

    /// Whether a solid has more triangles than pixels in a picture of `size`, and the driver's
    /// `f32` will place its vertices within a few thousandths of a pixel.
    pub(super) fn is_dense(&self, mesh_asset: &MeshAsset, matrix: &DAffine3, size: Vec2) -> bool {
        const MAX_REACH_PIXELS: f64 = 5000.0;
        let (sphere, clip) =
            (mesh_asset.bounding_box.transformed(*matrix).sphere(), self.clip_from_eye);
        let [x, y, w] = [0, 1, 3].map(|row| clip.row(row).truncate().length());
        let depth = clip.row(3).dot(sphere.centre.extend(1.0));
        let zoom = (DVec2::new(x, y) * size.as_dvec2()).max_element() / 2.0;
        let reach = matrix.translation.length()
            + sphere.centre.distance(matrix.translation)
            + sphere.radius;
        let pixels = PI * (sphere.radius * zoom / depth).powi(2);
        mesh_asset.mesh.triangles.len() as f64 > TRIANGLES_A_PIXEL * pixels
            && reach * zoom < MAX_REACH_PIXELS * (depth - w * sphere.radius)
    }

    /// For all those places at once: where the camera is in the mesh's space.
    fn eyes(&self, mesh_asset: &MeshAsset, placed: &[DAffine3]) -> Option<Bounds> {
        let (bounding_box, front) = (&mesh_asset.bounding_box, self.view.camera.front());
        let eye = |matrix: &DAffine3| {
            // Which side of a flattened mesh is in front depends on rounding.
            let axes = matrix.matrix3;
            let longest = axes.abs().to_cols_array().into_iter().fold(0.0, f64::max);
            let inverse =
                axes.try_inverse().filter(|_| axes.determinant().abs() > 1e-6 * longest.powi(3))?;
            Some(match self.view.camera.height {
                Some(_) => {
                    bounding_box.centre
                        - (inverse * front).try_normalize()? * FAR_AWAY * bounding_box.radius
                }
                None => -(inverse * matrix.translation),
            })
        };
        let eyes: Vec<DVec3> = placed.iter().map(eye).collect::<Option<_>>()?;
        Some(BoundingBox::round(eyes.iter().copied()).sphere())
    }

    /// For a solid whose group may be culled. `culls` is for its back faces.
    pub(super) fn sight(&self, mesh_asset: &MeshAsset, placed: &[DAffine3], culls: bool) -> Sight {
        let frustum = match placed {
            [matrix] => Some(self.frustum())
                .filter(|frustum| {
                    !frustum.holds(mesh_asset.bounding_box.transformed(*matrix).sphere())
                })
                .map(|frustum| frustum.seen_from(*matrix)),
            _ => None,
        };
        Sight { eyes: culls.then(|| self.eyes(mesh_asset, placed)).flatten(), frustum }
    }
}
