//! Which shell lies in which.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::DVec3;

use super::contact::{Relation, directions};
use super::{Assembly, Shell};
use crate::mesh::bvh::{Aabb, Bvh};

/// A shell is compared with at most so many others, which keeps a heap of copies from taking
/// quadratic time.
const MAX_NEIGHBOURS: usize = 1000;

impl Assembly<'_> {
    /// Orders shells by size, so that each comes before any that holds it.
    pub(super) fn by_size(&self, a: usize, b: usize) -> Ordering {
        self.shells[a].volume.abs().total_cmp(&self.shells[b].volume.abs()).then(a.cmp(&b))
    }

    /// The shells with an inside whose boxes meet that of one, which is among them.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let bounds_of = |at: u32| self.shells[at as usize].bounds;
        let bvh = self.bvh.get_or_init(|| {
            let all = 0..self.shells.len() as u32;
            let roomy = Vec::from_iter(all.filter(|at| self.shells[*at as usize].volume != 0.0));
            let whole = roomy.iter().map(|at| bounds_of(*at)).fold(Aabb::EMPTY, Aabb::union);
            Bvh::new(&roomy, whole, bounds_of)
        });
        let bounds = self.shells[index].bounds;
        let near = bvh.search(move |other| other.meets(&bounds)).map(|at| at as usize);
        near.filter(move |at| self.shells[*at].bounds.meets(&bounds))
    }

    /// Those that are larger, from the smallest.
    fn larger_neighbours(&self, index: usize) -> Vec<usize> {
        let larger = self.neighbours(index).filter(|at| self.by_size(index, *at).is_lt());
        let mut larger: Vec<_> = larger.take(MAX_NEIGHBOURS).collect();
        larger.sort_unstable_by(|a, b| self.by_size(*a, *b));
        larger
    }

    /// The smallest closed shell that holds a closed one. `crosses` is set if that one passes
    /// through another, and once it is set, less work is done.
    pub(super) fn parent(&self, index: usize, crosses: &AtomicBool) -> Option<usize> {
        let shell = &self.shells[index];
        self.larger_neighbours(index).into_iter().find(|other| {
            let other = &self.shells[*other];
            if !other.is_closed || crosses.load(Relaxed) && !self.may_hold(other, shell) {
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

    /// Whether some corners of `inner` are all in the box of `outer`. The box of `inner` would not
    /// do, since a rotation makes it loose.
    fn may_hold(&self, outer: &Shell, inner: &Shell) -> bool {
        let room = outer.bounds.grown(DVec3::splat(outer.tolerance.max(inner.tolerance)));
        self.spread_corners(inner).all(|corner| room.contains(corner))
    }

    fn spread_corners(&self, shell: &Shell) -> impl Iterator<Item = DVec3> {
        self.members_of(shell).iter().take(16).flat_map(|member| {
            let instance = &self.instances[member.instance];
            let triangles = instance.patches.triangles_of(member.patch);
            triangles
                .iter()
                .step_by(triangles.len().div_ceil(16))
                .map(|at| instance.corners(*at)[0])
        })
    }

    /// Whether an open shell hides another from nearly all sides.
    fn surrounds(&self, outer: &Shell, inner: &Shell) -> bool {
        self.may_hold(outer, inner)
            && self.spread_corners(inner).all(|corner| {
                directions().filter(|way| !self.is_crossed_oddly(outer, corner, *way)).count() <= 2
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
