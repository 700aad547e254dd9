//! Classifies two closed shells as apart, nested or crossing. Shells that only touch share no
//! volume.

use std::ops::ControlFlow;

use glam::{DQuat, DVec3};

use super::slabs::Slabs;
use super::{Assembly, Member, Shell};
use crate::mesh::BoundingSphere;
use crate::mesh::bvh::Aabb;

/// Two shells of up to this many triangles are first searched for a face that separates them.
const FEW_TRIANGLES: usize = 64;
/// Shells that touch in more places than this lie flush, and the search for a crossing ends.
const MAX_TOUCHES: usize = 1 << 16;
/// How many of the contact points between two shells are sampled from all sides.
const SAMPLED_TOUCHES: usize = 32;
/// The distance of a sample from the surface, in tolerances.
const SAMPLE_DISTANCE: f64 = 24.0;
/// The clearance that a sample needs around it, in tolerances.
const SAMPLE_RADIUS: f64 = 2.0;

/// How a closed shell lies relative to a larger one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Apart,
    /// The smaller shell is inside the larger, or coincides with it.
    Inside,
    Crossing,
}

enum Contact {
    Touch(DVec3),
    Crossing,
}

/// The unit normal of a triangle, or `None` if it has no area.
pub fn unit_normal([a, b, c]: [DVec3; 3]) -> Option<DVec3> {
    (b - a).cross(c - a).try_normalize()
}

/// The contacts of one triangle's `edges` with another triangle, `face`. An edge that lies in the
/// plane of `face` does not count.
fn contacts(edges: [DVec3; 3], face: [DVec3; 3], tolerance: f64) -> impl Iterator<Item = Contact> {
    let normal = unit_normal(face).unwrap_or_default();
    (0..3).filter_map(move |corner| {
        let (from, to) = (edges[corner], edges[(corner + 1) % 3]);
        let (start, end) = (normal.dot(from - face[0]), normal.dot(to - face[0]));
        let (low, high) = (start.min(end), start.max(end));
        if low > tolerance || high < -tolerance || high - low <= 2.0 * tolerance {
            return None;
        }
        let point = from.lerp(to, (start / (start - end)).clamp(0.0, 1.0));
        let inset = |side: usize| {
            let along = (face[(side + 1) % 3] - face[side]).normalize();
            normal.cross(along).dot(point - face[side])
        };
        let inset = inset(0).min(inset(1)).min(inset(2));
        // Rounding moves the point a long way along an edge that meets the face at a low angle.
        let drift = tolerance * from.distance(to) / (high - low);
        if low < -tolerance && high > tolerance && inset > drift {
            Some(Contact::Crossing)
        } else {
            (inset >= -tolerance).then_some(Contact::Touch(point))
        }
    })
}

/// Eight sample directions, toward the corners of a cube that is rotated off the axes.
pub fn directions() -> impl Iterator<Item = DVec3> + Clone {
    let rotation = DQuat::from_scaled_axis(DVec3::new(0.11, 0.17, 0.07));
    BoundingSphere::UNIT.corners().map(move |corner| rotation * corner.normalize())
}

impl Assembly<'_> {
    fn triangles_of(&self, shell: &Shell) -> impl Iterator<Item = [DVec3; 3]> + Clone {
        self.members_of(shell).iter().flat_map(|member| {
            let instance = &self.instances[member.instance];
            instance.patches.triangles_of(member.patch).iter().map(|at| instance.corners(*at))
        })
    }

    pub(super) fn relation(&self, small: &Shell, large: &Shell) -> Relation {
        let tolerance = small.tolerance.max(large.tolerance);
        let shared =
            small.bounds.max.min(large.bounds.max) - small.bounds.min.max(large.bounds.min);
        // A tiny shell may be thinner than the rounding error of a large shell around it.
        let min_overlap = small.bounds.size().min(DVec3::splat(2.0 * tolerance)) / 2.0;
        if shared.cmple(min_overlap).any() || self.are_separated_by_a_face(small, large, tolerance)
        {
            return Relation::Apart;
        }
        let Some(touches) = self.touches(small, large, tolerance) else {
            return Relation::Crossing;
        };
        if touches.is_empty() {
            let corner = self.triangles_of(small).next().map(|[corner, ..]| corner);
            let is_inside = corner.is_some_and(|corner| self.encloses(large, corner));
            return if is_inside { Relation::Inside } else { Relation::Apart };
        }
        // Surfaces can pass through each other along edges and shared planes alone, as two boxes of
        // one height do. Sampling the space around the contacts tells.
        let sampled = touches.iter().step_by(touches.len().div_ceil(SAMPLED_TOUCHES));
        let faces = self.triangles_of(small).step_by(small.triangles.div_ceil(SAMPLED_TOUCHES));
        let sites = sampled.copied().chain(faces.map(|[a, b, c]| (a + b + c) / 3.0));
        let mut samples = sites.flat_map(|site| {
            directions().map(move |direction| site + direction * SAMPLE_DISTANCE * tolerance)
        });
        let is_clear = |point: DVec3, is_in_large: bool| {
            let around =
                directions().map(|direction| point + direction * SAMPLE_RADIUS * tolerance);
            std::iter::once(point).chain(around).all(|probe| {
                self.encloses(large, probe) == is_in_large && self.encloses(small, probe)
            })
        };
        if !samples.clone().any(|point| is_clear(point, true)) {
            Relation::Apart
        } else if samples.any(|point| is_clear(point, false)) {
            Relation::Crossing
        } else {
            Relation::Inside
        }
    }

    /// The separating axis test for small shells. It handles thousands of stacked blocks without
    /// casting a ray.
    fn are_separated_by_a_face(&self, a: &Shell, b: &Shell, tolerance: f64) -> bool {
        if a.triangles.max(b.triangles) > FEW_TRIANGLES {
            return false;
        }
        let [a, b] = [a, b]
            .map(|shell| shell.slabs.get_or_init(|| Box::new(Slabs::of(self.triangles_of(shell)))));
        a.are_apart(b, tolerance)
    }

    /// The points where two shells touch, or `None` if an edge of one pierces the other.
    fn touches(&self, a: &Shell, b: &Shell, tolerance: f64) -> Option<Vec<DVec3>> {
        let mut touches = Vec::new();
        let mut crosses = false;
        let mut record = |contact| {
            match contact {
                Contact::Touch(point) => touches.push(point),
                Contact::Crossing => crosses = true,
            }
            let is_done = crosses || touches.len() >= MAX_TOUCHES;
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let _ = self.members_of(a).iter().try_for_each(|first| {
            let search_box = self.bounds_of(first).grown(DVec3::splat(tolerance));
            let mut others = self.members_near(b, |bounds| bounds.meets(&search_box));
            others.try_for_each(|second| self.visit_contacts(first, second, tolerance, &mut record))
        });
        (!crosses).then_some(touches)
    }

    fn visit_contacts(
        &self,
        a: &Member,
        b: &Member,
        tolerance: f64,
        visit: &mut impl FnMut(Contact) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (first, second) = (&self.instances[a.instance], &self.instances[b.instance]);
        let a_from_b = self.inverses[a.instance] * second.transform;
        let padding = DVec3::splat(tolerance);
        let margin = self.inverses[a.instance].matrix3.abs() * padding;
        let convert = |bounds: &Aabb| bounds.transformed(&a_from_b).grown(margin);
        if !a.patch.bounds.meets(&convert(&b.patch.bounds)) {
            return ControlFlow::Continue(());
        }
        let tree = first.patches.bvh_of(a.patch, first.mesh);
        let other_tree = second.patches.bvh_of(b.patch, second.mesh);
        let mut others = Vec::new();
        tree.visit_pairs(other_tree, convert, |leaf, other_leaf| {
            others.clear();
            others.extend(other_leaf.iter().map(|at| {
                let corners = second.corners(*at);
                (corners, Aabb::of_triangle(corners))
            }));
            for corners in leaf.iter().map(|at| first.corners(*at)) {
                let bounds = Aabb::of_triangle(corners).grown(padding);
                for (other, _) in others.iter().filter(|(_, other)| bounds.meets(other)) {
                    contacts(corners, *other, tolerance).try_for_each(&mut *visit)?;
                    contacts(*other, corners, tolerance).try_for_each(&mut *visit)?;
                }
            }
            ControlFlow::Continue(())
        })
    }
}
