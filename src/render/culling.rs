//! Culls the objects and the triangles that cannot show from a viewpoint.

use std::f64::consts::PI;

use glam::{DAffine3, DVec2, DVec3, Vec2};

use super::draw_list::DrawBatch;
use super::viewpoint::Viewpoint;
use crate::frame::MeshAsset;
use crate::mesh::{BoundingBox, BoundingSphere, CullView, Frustum};

/// How far the frustum is widened, in pixels, to allow for the width of lines.
const MARGIN: f64 = 4.0;
/// An orthographic camera counts as an eye this many radii away.
const FAR_AWAY: f64 = 1e4;

#[cfg(test)]
thread_local! {
    /// Turns the culling off, to have a picture to hold the others against.
    pub static DRAWS_ALL: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

pub fn is_culled(batch: &DrawBatch) -> bool {
    #[cfg(test)]
    if DRAWS_ALL.get() {
        return false;
    }
    batch.may_cull
}

impl Viewpoint<'_> {
    fn frustum(&self) -> Frustum {
        let reach = DVec2::ONE + 2.0 * MARGIN / self.tile.size.as_dvec2();
        Frustum::through(self.clip_from_eye, -reach, reach)
    }

    /// Frustum culling: the `eye_from_object` matrices of those of a batch's instances that reach
    /// into the picture.
    pub fn visible_matrices(&self, batch: &DrawBatch) -> Vec<DAffine3> {
        let frustum = is_culled(batch).then(|| self.frustum());
        let bounding_box = &batch.mesh_asset.bounding_box;
        let is_visible = |matrix: &DAffine3| {
            frustum.is_none_or(|frustum| {
                // The first test is the quicker, and settles most.
                let centre = matrix.transform_point3(bounding_box.centre);
                frustum.holds(BoundingSphere { centre, radius: 0.0 })
                    || !frustum.misses(bounding_box.transformed(*matrix).sphere())
            })
        };
        batch
            .instances
            .iter()
            .map(|instance| self.eye_from_object(instance))
            .filter(is_visible)
            .collect()
    }

    /// A mesh's triangles for each pixel that it covers in a picture of `size`, hidden ones
    /// included. It is 0 unless the driver's `f32` places the vertices within a few thousandths of a
    /// pixel, which culling single triangles relies on.
    pub fn density(&self, mesh_asset: &MeshAsset, matrix: &DAffine3, size: Vec2) -> f64 {
        const MAX_REACH_PIXELS: f64 = 12_000.0;
        let sphere = mesh_asset.bounding_box.transformed(*matrix).sphere();
        let clip = self.clip_from_eye;
        let [x, y, w] = [0, 1, 3].map(|row| clip.row(row).truncate().length());
        let depth = clip.row(3).dot(sphere.centre.extend(1.0));
        let zoom = (DVec2::new(x, y) * size.as_dvec2()).max_element() / 2.0;
        let reach = matrix.translation.length()
            + sphere.centre.distance(matrix.translation)
            + sphere.radius;
        let pixels = PI * (sphere.radius * zoom / depth).powi(2);
        let is_precise = reach * zoom < MAX_REACH_PIXELS * (depth - w * sphere.radius);
        if is_precise { mesh_asset.mesh.triangles.len() as f64 / pixels } else { 0.0 }
    }

    /// A sphere round the camera's positions in the mesh's space, over all the instances.
    fn eyes(&self, mesh_asset: &MeshAsset, matrices: &[DAffine3]) -> Option<BoundingSphere> {
        let bounding_box = &mesh_asset.bounding_box;
        let front = self.view.camera.front();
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
        let eyes: Vec<DVec3> = matrices.iter().map(eye).collect::<Option<_>>()?;
        Some(BoundingBox::enclosing(eyes.iter().copied()).sphere())
    }

    /// What to cull a mesh's clusters against, if its batch may be culled.
    pub fn sight(
        &self,
        mesh_asset: &MeshAsset,
        matrices: &[DAffine3],
        culls_back_faces: bool,
    ) -> CullView {
        let frustum = match matrices {
            [matrix] => Some(self.frustum())
                .filter(|frustum| {
                    !frustum.holds(mesh_asset.bounding_box.transformed(*matrix).sphere())
                })
                .map(|frustum| frustum.seen_from(*matrix)),
            _ => None,
        };
        CullView {
            eyes: culls_back_faces.then(|| self.eyes(mesh_asset, matrices)).flatten(),
            frustum,
        }
    }
}
