//! Where a mesh stands in the world.

use glam::{DAffine3, DMat3, DVec3};

use crate::mesh::{BoundingBox, Bounds};
use crate::scene::Id;
use crate::scene::object::Transform;

#[derive(Clone, Copy)]
pub struct InstanceTransform {
    pub object: Transform,
    /// Where a model has the mesh, within its object.
    pub inner: DAffine3,
}

/// An object as a whole, however many meshes it has.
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

    /// What changes lengths and angles. The rest only turns and moves.
    pub fn stretch(&self) -> DMat3 {
        DMat3::from_diagonal(self.object.scale) * self.inner.matrix3
    }

    /// A mirror turns the winding of every triangle round.
    pub fn mirrors(&self) -> bool {
        self.stretch().determinant() < 0.0
    }

    pub fn sphere(&self, bounding_box: &BoundingBox, time: f64) -> Bounds {
        bounding_box.transformed(self.matrix(time)).sphere()
    }

    /// Round all that the hull passes through as it spins.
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
    pub fn sphere(&self, time: f64) -> Bounds {
        self.instance.sphere(&self.bounding_box, time)
    }

    /// A sphere that holds them however far they have spun.
    pub fn bounds<'a>(object_bounds: impl Iterator<Item = &'a Self>) -> Option<Bounds> {
        let hulls: Vec<_> =
            object_bounds.map(|body| body.instance.swept(&body.bounding_box)).collect();
        let boxes =
            hulls.iter().map(|own| (own.centre - own.half_extent, own.centre + own.half_extent));
        let (low, high) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let centre = low.midpoint(high);
        let reaches = hulls.iter().map(|own| own.centre.distance(centre) + own.radius);
        let radius = reaches.fold(0.0, f64::max).min(centre.distance(high));
        Some(Bounds { centre, radius: if radius > 0.0 { radius } else { 1.0 } })
    }
}
