//! Runs of neighbouring triangles, so that those which cannot show are left out many at a time.
//! The order of the triangles stays, since it decides between surfaces at one depth.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::{Bounds, Frustum, Mesh};

/// In a mesh of up to so many, each triangle is a cluster. Those of a coarse one face too many ways.
const FEW_TRIANGLES: usize = 4096;
const CLUSTER_TRIANGLES: usize = 32;
/// As a sine. Rounding in the driver may turn round a triangle that is seen nearly edge-on.
const SLACK: f32 = 0.05;

pub struct Clusters {
    /// In triangles.
    size: usize,
    each: Vec<Cluster>,
}

/// A sphere round its vertices, and a cone round the normals of its faces.
struct Cluster {
    centre: Vec3,
    radius: f32,
    axis: Vec3,
    /// Of the cone's half-angle. Over 1, it never faces away.
    sine: f32,
}

/// What decides whether a triangle can show, in the space of its mesh.
#[derive(Clone, Copy)]
pub struct Sight {
    /// Round all the places that it is seen from. `None` if back faces show too.
    pub eyes: Option<Bounds>,
    /// `None` if nothing is outside.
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
            sine: if cosine > 0.0 { (1.0 - cosine * cosine).sqrt() + SLACK } else { 2.0 },
        }
    }

    fn may_show(&self, sight: &Sight) -> bool {
        let sphere = Bounds { centre: self.centre.as_dvec3(), radius: self.radius.into() };
        let faces_away = |eyes: Bounds| {
            let (way, leeway) = (sphere.centre - eyes.centre, sphere.radius + eyes.radius);
            way.dot(self.axis.as_dvec3()) - leeway > f64::from(self.sine) * (way.length() + leeway)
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
            each: mesh.triangles.chunks(size).map(|own| Cluster::new(mesh, own)).collect(),
        }
    }

    /// What is left of some runs of triangles.
    pub fn in_sight(&self, runs: &[Range<usize>], sight: &Sight) -> Vec<Range<usize>> {
        let mut left = Vec::<Range<usize>>::new();
        for run in runs {
            let touched = run.start / self.size..run.end.div_ceil(self.size);
            for at in touched.filter(|at| self.each[*at].may_show(sight)) {
                let own = run.start.max(at * self.size)..run.end.min((at + 1) * self.size);
                match left.last_mut() {
                    Some(last) if last.end == own.start => last.end = own.end,
                    _ => left.push(own),
                }
            }
        }
        left
    }
}
