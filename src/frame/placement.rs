//! Where a mesh stands in the world.

use glam::{DAffine3, DMat3, DVec3};

use crate::mesh::{Bounds, Hull};
use crate::scene::Id;
use crate::scene::object::Transform;

#[derive(Clone, Copy)]
pub struct Placement {
    pub object: Transform,
    /// Where a model has the mesh, within its object.
    pub inner: DAffine3,
}

/// An object as a whole, however many meshes it has.
#[derive(Clone, Copy)]
pub struct Body {
    pub id: Id,
    pub hull: Hull,
    pub placement: Placement,
}

impl From<Transform> for Placement {
    fn from(object: Transform) -> Self {
        Self { object, inner: DAffine3::IDENTITY }
    }
}

impl Placement {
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

    pub fn sphere(&self, hull: &Hull, time: f64) -> Bounds {
        hull.transformed(self.matrix(time)).sphere()
    }

    /// Round all that the hull passes through as it spins.
    pub fn swept(&self, hull: &Hull) -> Hull {
        let still = hull.transformed(self.matrix(0.0));
        if !self.object.spins() {
            return still;
        }
        let radius = still.radius + still.centre.distance(self.object.position);
        Hull { centre: self.object.position, radius, half_extent: DVec3::splat(radius) }
    }
}

impl Body {
    pub fn sphere(&self, time: f64) -> Bounds {
        self.placement.sphere(&self.hull, time)
    }

    /// A sphere that holds them however far they have spun.
    pub fn bounds<'a>(bodies: impl Iterator<Item = &'a Self>) -> Option<Bounds> {
        let hulls: Vec<_> = bodies.map(|body| body.placement.swept(&body.hull)).collect();
        let boxes =
            hulls.iter().map(|own| (own.centre - own.half_extent, own.centre + own.half_extent));
        let (low, high) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let centre = low.midpoint(high);
        let reaches = hulls.iter().map(|own| own.centre.distance(centre) + own.radius);
        let radius = reaches.fold(0.0, f64::max).min(centre.distance(high));
        Some(Bounds { centre, radius: if radius > 0.0 { radius } else { 1.0 } })
    }
}
