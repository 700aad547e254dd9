//! Cluster culling: runs of neighbouring triangles are frustum-culled and back-face-culled
//! together. The order of the triangles is kept, since it decides between surfaces at equal depth.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::{BoundingBox, BoundingSphere, Frustum, Mesh};

/// The triangle count up to which each triangle is a cluster by itself, since the neighbouring
/// triangles of a coarse mesh face too many directions.
const FEW_TRIANGLES: usize = 4096;
const CLUSTER_TRIANGLES: usize = 32;
/// A margin on the sine of the normal cone. Rounding in the driver may flip a triangle that is seen
/// nearly edge-on.
const CONE_MARGIN: f32 = 0.05;

/// A mesh's triangles, divided into consecutive clusters for culling.
pub struct Clusters {
    /// The number of triangles in a cluster.
    size: usize,
    clusters: Vec<Cluster>,
}

/// A cluster's bounding sphere, and the cone that contains its face normals.
struct Cluster {
    centre: Vec3,
    radius: f32,
    axis: Vec3,
    /// The sine of the cone's half-angle. Above 1, the cluster is never back-face-culled.
    sine: f32,
}

/// The view that clusters are culled against, in mesh space.
#[derive(Clone, Copy)]
pub struct CullView {
    /// A sphere around all the eye positions, or `None` if back faces are drawn too.
    pub eyes: Option<BoundingSphere>,
    /// The view frustum, or `None` if nothing is outside it.
    pub frustum: Option<Frustum>,
}

impl Cluster {
    fn new(mesh: &Mesh, triangles: &[[u32; 3]]) -> Self {
        let (mut low, mut high) = (Vec3A::MAX, Vec3A::MIN);
        let mut normals = [Vec3A::ZERO; CLUSTER_TRIANGLES];
        let normals = &mut normals[..triangles.len()];
        for (triangle, normal) in triangles.iter().zip(&mut *normals) {
            let [a, b, c] = triangle.map(|index| Vec3A::from(mesh.positions[index as usize]));
            (low, high) = (low.min(a).min(b.min(c)), high.max(a).max(b.max(c)));
            *normal = (b - a).cross(c - a).normalize_or_zero();
        }
        let axis = normals.iter().sum::<Vec3A>().normalize_or_zero();
        let cosine = normals.iter().map(|normal| normal.dot(axis)).fold(1.0, f32::min);
        let centre = low.midpoint(high);
        Self {
            centre: centre.into(),
            radius: (high - centre).max(centre - low).length(),
            axis: axis.into(),
            sine: if cosine > 0.0 { (1.0 - cosine * cosine).sqrt() + CONE_MARGIN } else { 2.0 },
        }
    }

    fn may_be_visible(&self, sight: &CullView) -> bool {
        let sphere = BoundingSphere { centre: self.centre.as_dvec3(), radius: self.radius.into() };
        let faces_away = |eyes: BoundingSphere| {
            let from_eye = sphere.centre - eyes.centre;
            let margin = sphere.radius + eyes.radius;
            from_eye.dot(self.axis.as_dvec3()) - margin
                > f64::from(self.sine) * (from_eye.length() + margin)
        };
        !sight.eyes.is_some_and(faces_away)
            && !sight.frustum.is_some_and(|frustum| frustum.misses(sphere))
    }
}

impl Clusters {
    pub fn of(mesh: &Mesh) -> Self {
        let size = if mesh.triangles.len() <= FEW_TRIANGLES { 1 } else { CLUSTER_TRIANGLES };
        Self {
            size,
            clusters: mesh
                .triangles
                .chunks(size)
                .map(|triangles| Cluster::new(mesh, triangles))
                .collect(),
        }
    }

    /// The bounds of at most `count` runs of clusters, which together hold all the triangles.
    pub fn bounding_boxes(&self, count: usize) -> impl Iterator<Item = BoundingBox> {
        self.clusters.chunks(self.clusters.len().div_ceil(count).max(1)).map(|run| {
            let (low, high) = run.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), cluster| {
                (
                    low.min(cluster.centre - cluster.radius),
                    high.max(cluster.centre + cluster.radius),
                )
            });
            let centre = low.midpoint(high);
            let reaches =
                run.iter().map(|cluster| cluster.centre.distance(centre) + cluster.radius);
            BoundingBox {
                centre: centre.as_dvec3(),
                radius: reaches.fold(0.0, f32::max).into(),
                half_extent: (high - centre).as_dvec3(),
            }
        })
    }

    /// The ranges of triangles in `runs` that survive culling.
    pub fn in_sight(&self, runs: &[Range<usize>], sight: &CullView) -> Vec<Range<usize>> {
        let mut visible = Vec::<Range<usize>>::new();
        for run in runs {
            let touched = run.start / self.size..run.end.div_ceil(self.size);
            for at in touched.filter(|at| self.clusters[*at].may_be_visible(sight)) {
                let range = run.start.max(at * self.size)..run.end.min((at + 1) * self.size);
                match visible.last_mut() {
                    Some(last) if last.end == range.start => last.end = range.end,
                    _ => visible.push(range),
                }
            }
        }
        visible
    }
}
