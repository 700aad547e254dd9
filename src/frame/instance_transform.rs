//! Where a mesh stands in the world.

use glam::{DAffine3, DMat3, DVec3};

use crate::mesh::{BoundingBox, BoundingSphere};
use crate::scene::Id;
use crate::scene::object::Transform;

/// The transform of one mesh instance: its object's, and the mesh's within the object.
#[derive(Clone, Copy)]
pub struct InstanceTransform {
    pub object: Transform,
    /// The transform from the mesh's space to its object's, as a model gives it.
    pub inner: DAffine3,
}

/// The bounding box of a whole object, however many meshes it has, with its transform.
#[derive(Clone, Copy)]
pub struct ObjectBounds {
    pub id: Id,
    pub bounding_box: BoundingBox,
    pub instance: InstanceTransform,
}

impl From<Transform> for InstanceTransform {
    fn from(object: Transform) -> Self {
        Self { object, inner: DAffine3::IDENTITY }
    }
}

impl InstanceTransform {
    pub fn matrix(&self, time: f64) -> DAffine3 {
        self.object.world_from_object(time) * self.inner
    }

    /// The part of the transform that changes lengths and angles. The rest only rotates and
    /// translates.
    pub fn stretch(&self) -> DMat3 {
        DMat3::from_diagonal(self.object.scale) * self.inner.matrix3
    }

    /// Whether the transform mirrors, which reverses the winding of every triangle.
    pub fn mirrors(&self) -> bool {
        self.stretch().determinant() < 0.0
    }

    pub fn sphere(&self, bounding_box: &BoundingBox, time: f64) -> BoundingSphere {
        bounding_box.transformed(self.matrix(time)).sphere()
    }

    /// A box round all that `bounding_box` passes through as the instance spins.
    pub fn swept(&self, bounding_box: &BoundingBox) -> BoundingBox {
        let still = bounding_box.transformed(self.matrix(0.0));
        if !self.object.spins() {
            return still;
        }
        let radius = still.radius + still.centre.distance(self.object.position);
        BoundingBox { centre: self.object.position, radius, half_extent: DVec3::splat(radius) }
    }
}

impl ObjectBounds {
    pub fn sphere(&self, time: f64) -> BoundingSphere {
        self.instance.sphere(&self.bounding_box, time)
    }

    /// A bounding sphere that holds the objects however far they have spun.
    pub fn bounds<'a>(object_bounds: impl Iterator<Item = &'a Self>) -> Option<BoundingSphere> {
        let swept_boxes: Vec<_> =
            object_bounds.map(|object| object.instance.swept(&object.bounding_box)).collect();
        let corners = swept_boxes
            .iter()
            .map(|swept| (swept.centre - swept.half_extent, swept.centre + swept.half_extent));
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let centre = low.midpoint(high);
        let radii = swept_boxes.iter().map(|swept| swept.centre.distance(centre) + swept.radius);
        let radius = radii.fold(0.0, f64::max).min(centre.distance(high));
        Some(BoundingSphere { centre, radius: if radius > 0.0 { radius } else { 1.0 } })
    }
}
