//! Where a mesh stands in the world.

use glam::{DAffine3, DMat3};

use crate::mesh::{BoundingBox, BoundingSphere};
use crate::scene::{Id, Transform, WorldTransform};

/// The transform of one mesh instance: its object's, and the mesh's within the object.
#[derive(Clone, Copy)]
pub struct InstanceTransform {
    pub object: WorldTransform,
    /// The transform from the mesh's space to its object's, as a model gives it.
    pub inner: DAffine3,
    /// Which of its model's instances this is, if a node carries it.
    pub of_model: Option<ModelInstance>,
}

/// The indices of a model's piece, of an instance of that, and of the instance's node.
#[derive(Clone, Copy)]
pub struct ModelInstance {
    pub piece: u32,
    pub instance: u32,
    pub node: u32,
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
        Self { object: object.into(), ..Self::IDENTITY }
    }
}

impl InstanceTransform {
    pub const IDENTITY: Self =
        Self { object: WorldTransform::IDENTITY, inner: DAffine3::IDENTITY, of_model: None };

    pub fn matrix(&self) -> DAffine3 {
        self.object.matrix * self.inner
    }

    /// The index of the model's node that carries the mesh.
    pub fn node(&self) -> Option<usize> {
        self.of_model.map(|of_model| of_model.node as usize)
    }

    /// The part of the transform that changes lengths and angles. The rest only rotates and
    /// translates.
    pub fn stretch(&self) -> DMat3 {
        self.object.stretch() * self.inner.matrix3
    }

    /// Whether the transform mirrors, which reverses the winding of every triangle.
    pub fn mirrors(&self) -> bool {
        self.stretch().determinant() < 0.0
    }

    pub fn sphere(&self, bounding_box: &BoundingBox) -> BoundingSphere {
        bounding_box.transformed(self.matrix()).sphere()
    }
}

impl ObjectBounds {
    pub fn sphere(&self) -> BoundingSphere {
        self.instance.sphere(&self.bounding_box)
    }

    pub fn in_world(&self) -> BoundingBox {
        self.bounding_box.transformed(self.instance.matrix())
    }
}

/// A sphere round some boxes. One round a single point has a radius of 1, so that it can be framed.
pub fn enclosing_sphere(boxes: &[BoundingBox]) -> Option<BoundingSphere> {
    let BoundingBox { centre, radius, .. } = BoundingBox::union(boxes)?;
    Some(BoundingSphere { centre, radius: if radius > 0.0 { radius } else { 1.0 } })
}
