//! An object's transform within its parent, and within the world.

use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot};

/// An object's position, rotation and scale within its parent, and how fast it spins.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// The angular speed about the object's own axes, in degrees a second.
    pub spin: DVec3,
}

/// The matrix from an object's space to the world's. The scale is kept beside it, so that measures
/// do not take on the rounding of a rotation.
#[derive(Clone, Copy, Debug)]
pub struct WorldTransform {
    pub matrix: DAffine3,
    /// The stretch along the object's own axes, with that of its ancestors.
    pub scale: DVec3,
    /// Whether an ancestor is stretched unevenly, so that the matrix may be no product of a rotation
    /// and `scale`.
    may_shear: bool,
}

impl Transform {
    pub const IDENTITY: Self = Self {
        position: DVec3::ZERO,
        rotation: DQuat::IDENTITY,
        scale: DVec3::ONE,
        spin: DVec3::ZERO,
    };

    /// The transform that comes nearest to a matrix. It cannot hold a shear.
    pub fn nearest(matrix: DAffine3) -> Self {
        let scale = signed_lengths(matrix.matrix3);
        let axes = invertible(matrix.matrix3);
        let x = (axes.x_axis * scale.x.signum()).normalize_or(DVec3::X);
        let z = x.cross(axes.y_axis).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
        let rotation = DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize();
        Self { position: matrix.translation, rotation, scale, spin: DVec3::ZERO }
    }

    pub fn spins(&self) -> bool {
        self.spin != DVec3::ZERO
    }

    /// The transform with the spin up to `time` added to its rotation.
    pub fn spun(&self, time: f64) -> Self {
        if self.spins() { self.turned(self.spin * time) } else { *self }
    }

    /// The transform after so many degrees of spin about the object's own axes.
    pub fn turned(&self, degrees: DVec3) -> Self {
        let spun = (degrees % 360.0).map(f64::to_radians);
        let rotation = self.rotation * DQuat::from_euler(EulerRot::XYZ, spun.x, spun.y, spun.z);
        Self { rotation, ..*self }
    }

    /// The matrix to the parent's space.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

impl From<Transform> for WorldTransform {
    fn from(transform: Transform) -> Self {
        Self { matrix: transform.matrix(), scale: transform.scale, may_shear: false }
    }
}

impl WorldTransform {
    pub const IDENTITY: Self =
        Self { matrix: DAffine3::IDENTITY, scale: DVec3::ONE, may_shear: false };

    /// The world transform of a child.
    pub fn of_child(&self, child: &Transform) -> Self {
        let matrix = self.matrix * child.matrix();
        let may_shear = self.may_shear || self.scale != DVec3::splat(self.scale.x);
        let scale =
            if may_shear { signed_lengths(matrix.matrix3) } else { self.scale * child.scale };
        Self { matrix, scale, may_shear }
    }

    /// The part of the matrix that changes lengths and angles. The rest only rotates and translates.
    pub fn stretch(&self) -> DMat3 {
        if self.may_shear { self.matrix.matrix3 } else { DMat3::from_diagonal(self.scale) }
    }

    /// The factor on volumes.
    pub fn volume_scale(&self) -> f64 {
        if self.may_shear { self.stretch().determinant() } else { self.scale.element_product() }
            .abs()
    }

    /// The factor on lengths, if it is the same in every direction.
    pub fn uniform_scale(&self) -> Option<f64> {
        let scale = self.scale.abs();
        (!self.may_shear && scale.min_element() == scale.max_element()).then_some(scale.x)
    }

    /// The rotation that is left of the matrix without `scale`.
    pub fn rotation(&self) -> DQuat {
        let signs = DMat3::from_diagonal(self.scale.signum());
        Transform::nearest(DAffine3::from_mat3(self.matrix.matrix3 * signs)).rotation
    }

    /// The matrix with a tiny scale in place of one of 0, so that a flat object has an inverse.
    pub fn invertible(&self) -> DAffine3 {
        DAffine3 { matrix3: invertible(self.matrix.matrix3), ..self.matrix }
    }
}

/// The lengths of a matrix's columns. The first is negative if the matrix mirrors.
fn signed_lengths(axes: DMat3) -> DVec3 {
    let sign = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
    DVec3::new(sign * axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
}

/// Replaces a column of zeros by a short one at right angles to the others.
fn invertible(mut axes: DMat3) -> DMat3 {
    let least = 1e-6 * signed_lengths(axes).abs().max_element();
    for column in 0..3 {
        if axes.col(column) == DVec3::ZERO {
            let across = axes.col((column + 1) % 3).cross(axes.col((column + 2) % 3));
            *axes.col_mut(column) = across.normalize_or_zero() * least;
        }
    }
    axes
}
