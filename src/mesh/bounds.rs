//! Bounding spheres and bounding boxes.

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

use super::Mesh;

/// A bounding sphere.
#[derive(Clone, Copy, Debug)]
pub struct BoundingSphere {
    pub centre: DVec3,
    pub radius: f64,
}

/// An axis-aligned bounding box and a bounding sphere with the same centre. Each contains all the
/// vertices.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoundingBox {
    pub centre: DVec3,
    pub radius: f64,
    pub half_extent: DVec3,
}

impl BoundingSphere {
    pub const UNIT: Self = Self { centre: DVec3::ZERO, radius: 1.0 };

    /// The corners of the cube that circumscribes the sphere.
    pub fn corners(self) -> impl Iterator<Item = DVec3> + Clone {
        (0..8).map(move |index| {
            let signs = [1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 });
            self.centre + DVec3::from(signs) * self.radius
        })
    }

    /// The translation that puts this sphere just past `other`, along X.
    pub fn offset_beside(self, other: Self) -> DVec3 {
        other.centre - self.centre + DVec3::X * (other.radius + self.radius) * 1.1
    }

    /// The smallest sphere that contains both spheres.
    pub fn with(self, other: Self) -> Self {
        let apart = self.centre.distance(other.centre);
        let radius =
            ((apart + self.radius + other.radius) / 2.0).max(self.radius).max(other.radius);
        Self { centre: self.centre.move_towards(other.centre, radius - self.radius), radius }
    }
}

impl BoundingBox {
    /// The bounds of `points` about a given centre.
    pub fn about(centre: DVec3, points: impl Iterator<Item = DVec3>) -> Self {
        let (square, half_extent) = points.fold((0f64, DVec3::ZERO), |(square, half), point| {
            (square.max(point.distance_squared(centre)), half.max((point - centre).abs()))
        });
        Self { centre, radius: square.sqrt(), half_extent }
    }

    /// The bounds of `points`, centred on their axis-aligned box.
    pub fn enclosing(points: impl Iterator<Item = DVec3> + Clone) -> Self {
        let [low, high] = extremes(points.clone());
        Self::about(low.midpoint(high), points)
    }

    /// As [`Self::enclosing`], with the runs of points measured in parallel.
    pub fn enclosing_runs(runs: &[impl Iterator<Item = DVec3> + Clone + Sync]) -> Self {
        let ends = runs.par_iter().map(|run| extremes(run.clone()));
        let [low, high] =
            ends.reduce_with(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let boxes = runs.par_iter().map(|run| Self::about(low.midpoint(high), run.clone()));
        let larger = |a: Self, b: Self| Self {
            half_extent: a.half_extent.max(b.half_extent),
            radius: a.radius.max(b.radius),
            ..a
        };
        boxes.reduce_with(larger).unwrap_or_else(|| Self::enclosing(std::iter::empty()))
    }

    /// The bounds of several boxes together, if there is any.
    pub fn union(boxes: &[Self]) -> Option<Self> {
        let corners = boxes
            .iter()
            .flat_map(|own| [own.centre - own.half_extent, own.centre + own.half_extent]);
        let [low, high] = extremes(corners);
        let centre = low.midpoint(high);
        let radius =
            boxes.iter().map(|own| own.centre.distance(centre) + own.radius).reduce(f64::max)?;
        Some(Self { centre, radius: radius.min(centre.distance(high)), half_extent: high - centre })
    }

    pub fn corners(self) -> impl Iterator<Item = DVec3> + Clone {
        BoundingSphere::UNIT.corners().map(move |signs| self.centre + signs * self.half_extent)
    }

    pub fn transformed(&self, matrix: DAffine3) -> Self {
        let axes = matrix.matrix3;
        // Gershgorin's bound on the longest stretch, which is exact without shear.
        let stretch = ((axes.transpose() * axes).abs() * DVec3::ONE).max_element().sqrt();
        let corners =
            BoundingSphere::UNIT.corners().take(4).map(|signs| axes * (signs * self.half_extent));
        let radius = corners
            .map(DVec3::length_squared)
            .fold(0.0, f64::max)
            .sqrt()
            .min(self.radius * stretch);
        Self {
            centre: matrix.transform_point3(self.centre),
            radius,
            half_extent: (axes.abs() * self.half_extent).min(DVec3::splat(radius)),
        }
    }

    pub fn sphere(&self) -> BoundingSphere {
        BoundingSphere { centre: self.centre, radius: self.radius }
    }
}

fn extremes(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::MAX, DVec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// The matrix that transforms normals: the inverse transpose of `axes`, up to a positive factor.
pub fn normal_matrix(axes: DMat3) -> DMat3 {
    // The cofactors are the inverse transpose times the determinant. They exist at a scale of
    // zero too, and only the determinant's sign matters to a normal.
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = axes;
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let size = (cofactors.abs() * DVec3::ONE).max_element().max(f64::MIN_POSITIVE);
    cofactors / if axes.determinant() < 0.0 { -size } else { size }
}

impl Mesh {
    /// The vertex positions, transformed by `matrix`.
    pub fn transformed_positions(&self, matrix: DAffine3) -> impl Iterator<Item = DVec3> + Clone {
        self.positions.iter().map(move |point| matrix.transform_point3(point.as_dvec3()))
    }

    /// The minimum and maximum coordinates of the mesh, transformed by `matrix`.
    pub fn bounds(&self, matrix: DAffine3) -> [DVec3; 2] {
        extremes(self.transformed_positions(matrix))
    }

    pub fn bounding_box(&self) -> BoundingBox {
        BoundingBox::enclosing(self.transformed_positions(DAffine3::IDENTITY))
    }

    pub fn bounding_box_about_origin(&self) -> BoundingBox {
        BoundingBox::about(DVec3::ZERO, self.transformed_positions(DAffine3::IDENTITY))
    }
}
