//! A bounding volume hierarchy (BVH) of axis-aligned boxes, built along a Morton curve.

use std::ops::ControlFlow;

use glam::{DAffine3, DVec3};

use super::Ray;

const LEAF_ITEMS: usize = 6;

/// An axis-aligned bounding box.
#[derive(Clone, Copy)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: DVec3::MAX, max: DVec3::MIN };

    #[inline]
    pub fn of_triangle([a, b, c]: [DVec3; 3]) -> Self {
        Self { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: DVec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// The axis-aligned box around this box after a transform.
    #[inline]
    pub fn transformed(&self, matrix: &DAffine3) -> Self {
        let centre = matrix.transform_point3(self.centre());
        let half = matrix.matrix3.abs() * self.size() / 2.0;
        Self { min: centre - half, max: centre + half }
    }

    /// Whether a ray hits the box, by the slab test.
    pub fn is_hit_by(&self, ray: &Ray) -> bool {
        let to_min = (self.min - ray.origin) / ray.direction;
        let to_max = (self.max - ray.origin) / ray.direction;
        to_min.min(to_max).max_element().max(0.0) <= to_min.max(to_max).min_element()
    }
}

/// A bounding volume hierarchy over numbered items.
pub struct Bvh {
    /// The nodes in depth-first order, so that a branch's first child follows it.
    nodes: Vec<Node>,
    items: Vec<u32>,
}

struct Node {
    bounds: Aabb,
    /// A leaf's first item, or a branch's second child.
    index: u32,
    /// How many items a leaf has. A branch has none.
    count: u32,
}

/// Interleaves ten bits of each coordinate of a point in the unit cube.
fn morton_code(point: DVec3) -> u32 {
    let spread = |coordinate: f64| {
        let bits = ((coordinate * 1024.0) as u32).min(1023);
        let bits = (bits | bits << 16) & 0x0300_00ff;
        let bits = (bits | bits << 8) & 0x0300_f00f;
        let bits = (bits | bits << 4) & 0x030c_30c3;
        (bits | bits << 2) & 0x0924_9249
    };
    spread(point.x) << 2 | spread(point.y) << 1 | spread(point.z)
}

impl Bvh {
    /// Builds the tree. `whole` contains the bounding boxes of all `items`.
    pub fn new(items: &[u32], whole: Aabb, bounds_of: impl Fn(u32) -> Aabb) -> Self {
        let scale = whole.size().max_element().recip();
        let key = |item: &u32| {
            let code = morton_code((bounds_of(*item).centre() - whole.min) * scale);
            u64::from(code) << 32 | u64::from(*item)
        };
        let mut keys: Vec<_> = items.iter().map(key).collect();
        keys.sort_unstable();
        let mut tree = Self { nodes: Vec::new(), items: Vec::with_capacity(items.len()) };
        if !keys.is_empty() {
            tree.add_node(&keys, &bounds_of);
        }
        tree
    }

    /// Adds the subtree for sorted `keys`, and returns its bounds. The keys all differ, and each
    /// level splits at a lower bit, so there are at most 64 levels.
    fn add_node(&mut self, keys: &[u64], bounds_of: &impl Fn(u32) -> Aabb) -> Aabb {
        if keys.len() <= LEAF_ITEMS {
            let items = keys.iter().map(|key| *key as u32);
            let bounds = items.clone().map(bounds_of).fold(Aabb::EMPTY, Aabb::union);
            let index = self.items.len() as u32;
            let count = keys.len() as u32;
            self.nodes.push(Node { bounds, index, count });
            self.items.extend(items);
            return bounds;
        }
        let bit = 1 << (keys[0] ^ keys[keys.len() - 1]).ilog2();
        let (low, high) = keys.split_at(keys.partition_point(|key| key & bit == 0));
        let node = self.nodes.len();
        self.nodes.push(Node { bounds: Aabb::EMPTY, index: 0, count: 0 });
        let first = self.add_node(low, bounds_of);
        self.nodes[node].index = self.nodes.len() as u32;
        self.nodes[node].bounds = first.union(self.add_node(high, bounds_of));
        self.nodes[node].bounds
    }

    fn items_of(&self, node: &Node) -> &[u32] {
        &self.items[node.index as usize..][..node.count as usize]
    }

    /// The items of the leaves that are reached through boxes that pass a test.
    pub fn search(&self, passes: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = u32> {
        let mut stack = Vec::with_capacity(32);
        stack.extend((!self.nodes.is_empty()).then_some(0));
        let leaves = std::iter::from_fn(move || {
            while let Some(at) = stack.pop() {
                let node = &self.nodes[at];
                if !passes(&node.bounds) {
                    continue;
                }
                if node.count > 0 {
                    return Some(self.items_of(node));
                }
                stack.extend([node.index as usize, at + 1]);
            }
            None
        });
        leaves.flatten().copied()
    }

    /// Visits each pair of leaves whose boxes meet. Neither tree is empty, and `convert` brings a
    /// box of `other` into this tree's space.
    pub fn visit_pairs(
        &self,
        other: &Self,
        convert: impl Fn(&Aabb) -> Aabb,
        mut visit: impl FnMut(&[u32], &[u32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut stack = vec![(0, 0)];
        while let Some((at, other_at)) = stack.pop() {
            let (a, b) = (&self.nodes[at], &other.nodes[other_at]);
            let converted = convert(&b.bounds);
            if !a.bounds.meets(&converted) {
                continue;
            }
            let is_larger = a.bounds.size().element_sum() > converted.size().element_sum();
            if a.count > 0 && b.count > 0 {
                visit(self.items_of(a), other.items_of(b))?;
            } else if a.count == 0 && (b.count > 0 || is_larger) {
                stack.extend([(at + 1, other_at), (a.index as usize, other_at)]);
            } else {
                stack.extend([(at, other_at + 1), (at, b.index as usize)]);
            }
        }
        ControlFlow::Continue(())
    }
}
