//! Finds which shell is nested in which.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::DVec3;

use super::contact::{Relation, directions};
use super::{Assembly, Shell};
use crate::mesh::bvh::{Aabb, Bvh};

/// A shell is compared with at most this many others, so that a pile of copies does not take
/// quadratic time.
const MAX_NEIGHBOURS: usize = 1000;

impl Assembly<'_> {
    /// Orders shells by volume, so that each comes before any that contains it.
    pub(super) fn by_size(&self, a: usize, b: usize) -> Ordering {
        self.shells[a].volume.abs().total_cmp(&self.shells[b].volume.abs()).then(a.cmp(&b))
    }

    /// The shells with a volume whose bounding boxes intersect that of shell `index`, including
    /// that shell itself.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let bounds_of = |at: u32| self.shells[at as usize].bounds;
        let bvh = self.bvh.get_or_init(|| {
            let all = 0..self.shells.len() as u32;
            let with_volume =
                Vec::from_iter(all.filter(|at| self.shells[*at as usize].volume != 0.0));
            let whole = with_volume.iter().map(|at| bounds_of(*at)).fold(Aabb::EMPTY, Aabb::union);
            Bvh::new(&with_volume, whole, bounds_of)
        });
        let bounds = self.shells[index].bounds;
        let near = bvh.search(move |other| other.meets(&bounds)).map(|at| at as usize);
        near.filter(move |at| self.shells[*at].bounds.meets(&bounds))
    }

    /// The neighbours that are larger than shell `index`, smallest first.
    fn larger_neighbours(&self, index: usize) -> Vec<usize> {
        let larger = self.neighbours(index).filter(|at| self.by_size(index, *at).is_lt());
        let mut larger: Vec<_> = larger.take(MAX_NEIGHBOURS).collect();
        larger.sort_unstable_by(|a, b| self.by_size(*a, *b));
        larger
    }

    /// The smallest closed shell that contains the closed shell `index`. Sets `crosses` if that
    /// shell passes through another. Once `crosses` is set, less work is done.
    pub(super) fn parent(&self, index: usize, crosses: &AtomicBool) -> Option<usize> {
        let shell = &self.shells[index];
        self.larger_neighbours(index).into_iter().find(|other| {
            let other = &self.shells[*other];
            if !other.is_closed || crosses.load(Relaxed) && !self.may_contain(other, shell) {
                return false;
            }
            let relation = self.relation(shell, other);
            if relation == Relation::Crossing {
                crosses.store(true, Relaxed);
            }
            relation == Relation::Inside
        })
    }

    /// Whether a shell passes through one that is wound against it, as a pillar does through the
    /// wall of a cavity.
    pub(super) fn crosses_opposed_shell(&self, index: usize) -> bool {
        let shell = &self.shells[index];
        self.neighbours(index).take(MAX_NEIGHBOURS).any(|at| {
            let other = &self.shells[at];
            let [small, large] =
                if self.by_size(index, at).is_lt() { [shell, other] } else { [other, shell] };
            other.is_closed
                && other.volume * shell.volume < 0.0
                && self.relation(small, large) == Relation::Crossing
        })
    }

    /// Whether a sample of the vertices of `inner` lies in the bounding box of `outer`. The
    /// bounding box of `inner` would not do, since a rotation makes it loose.
    fn may_contain(&self, outer: &Shell, inner: &Shell) -> bool {
        let padded = outer.bounds.grown(DVec3::splat(outer.tolerance.max(inner.tolerance)));
        self.sample_vertices(inner).all(|corner| padded.contains(corner))
    }

    fn sample_vertices(&self, shell: &Shell) -> impl Iterator<Item = DVec3> {
        self.members_of(shell).iter().take(16).flat_map(|member| {
            let instance = &self.instances[member.instance];
            let triangles = instance.patches.triangles_of(member.patch);
            triangles
                .iter()
                .step_by(triangles.len().div_ceil(16))
                .map(|at| instance.corners(*at)[0])
        })
    }

    /// Whether the open shell `outer` hides `inner` from nearly all sides.
    fn surrounds(&self, outer: &Shell, inner: &Shell) -> bool {
        self.may_contain(outer, inner)
            && self.sample_vertices(inner).all(|corner| {
                directions()
                    .filter(|direction| !self.is_crossed_oddly(outer, corner, *direction))
                    .count()
                    <= 2
            })
    }

    /// Whether a shell is closed and faces inward, and is not the wall of a cavity.
    pub fn is_inside_out(&self, index: usize) -> bool {
        let shell = &self.shells[index];
        if !shell.is_closed || shell.volume >= 0.0 {
            return false;
        }
        // A hole in the outer wall does not make a cavity wrong.
        let leaky_parent = || {
            self.larger_neighbours(index).into_iter().find(|other| {
                !self.shells[*other].is_closed && self.surrounds(&self.shells[*other], shell)
            })
        };
        let parent = self.parent(index, &AtomicBool::new(true)).or_else(leaky_parent);
        parent.is_none_or(|parent| self.shells[parent].volume < 0.0)
    }
}
