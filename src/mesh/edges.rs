//! Joins faces across the edges that they share.

use super::disjoint_sets::{DisjointSets, Partition, accumulate};

/// One face's use of an edge. A face is a triangle, or a whole patch of them.
#[derive(Clone, Copy)]
pub struct HalfEdge {
    pub from: u32,
    pub to: u32,
    pub face: u32,
}

/// Faces in connected sets, and the half-edges that found no partner.
pub struct Joined {
    pub partition: Partition,
    /// The half-edges that are the only use of their edge.
    pub boundary: Vec<HalfEdge>,
    /// Whether some edge is used by more than two faces.
    pub has_junctions: bool,
    /// The half-edges left unpaired at edges that more than two faces use.
    pub non_manifold: Vec<HalfEdge>,
    /// Some faces of each non-orientable set, such as a Möbius strip.
    pub one_sided: Vec<u32>,
}

/// A half-edge in the bucket of its lower vertex. It sorts by edge, then direction, then face.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    #[inline]
    fn new(HalfEdge { from, to, face }: HalfEdge) -> Self {
        Self(u64::from(from.max(to)) << 32 | u64::from(from < to) << 31 | u64::from(face))
    }

    #[inline]
    fn high(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    fn rises(self) -> bool {
        self.0 >> 31 & 1 == 1
    }

    #[inline]
    fn face(self) -> u32 {
        self.0 as u32 & u32::MAX >> 1
    }

    fn half_edge(self, low: u32) -> HalfEdge {
        let (from, to) = if self.rises() { (low, self.high()) } else { (self.high(), low) };
        HalfEdge { from, to, face: self.face() }
    }
}

/// Pairs the half-edges that `groups` yields. `vertices` and `faces` are the counts of each.
///
/// Where parts touch, more than two faces use an edge. Files list one part after the other, so the
/// first face in one direction is paired with the first in the other, and so on.
pub fn join_faces<const N: usize>(
    groups: impl Iterator<Item = [HalfEdge; N]> + Clone,
    vertices: usize,
    faces: usize,
) -> Joined {
    let (mut entries, starts) = by_lower_vertex(groups, vertices);
    let mut sets = DisjointSets::new(faces);
    let mut boundary = Vec::new();
    let mut non_manifold = Vec::new();
    let mut opposed = Vec::new();
    let mut has_junctions = false;
    for (range, low) in starts.windows(2).zip(0..) {
        let bucket = &mut entries[range[0] as usize..range[1] as usize];
        bucket.sort_unstable();
        for uses in bucket.chunk_by(|a, b| a.high() == b.high()) {
            match *uses {
                [only] => boundary.push(only.half_edge(low)),
                [a, b] if a.rises() == b.rises() => opposed.push([a.face(), b.face()]),
                [a, b] => _ = sets.join(a.face(), b.face(), false),
                _ => {
                    has_junctions = true;
                    let (falling, rising) =
                        uses.split_at(uses.partition_point(|entry| !entry.rises()));
                    for (a, b) in falling.iter().zip(rising) {
                        sets.join(a.face(), b.face(), false);
                    }
                    let paired = falling.len().min(rising.len());
                    let rest = falling[paired..].iter().chain(&rising[paired..]);
                    non_manifold.extend(rest.map(|entry| entry.half_edge(low)));
                }
            }
        }
    }
    // Opposed faces are joined last, so that one contradiction does not flip half of a surface.
    let one_sided = opposed.into_iter().filter(|[a, b]| !sets.join(*a, *b, true));
    let one_sided = one_sided.map(|[face, _]| face).collect();
    Joined { partition: sets.into_partition(), boundary, has_junctions, non_manifold, one_sided }
}

/// Counting-sorts the half-edges by their lower vertex. Returns the entries, and where each
/// vertex's bucket starts, followed by the end.
fn by_lower_vertex<const N: usize>(
    groups: impl Iterator<Item = [HalfEdge; N]> + Clone,
    vertices: usize,
) -> (Vec<Entry>, Vec<u32>) {
    let mut starts = vec![0; vertices + 1];
    for group in groups.clone() {
        for edge in &group {
            starts[edge.from.min(edge.to) as usize] += 1;
        }
    }
    accumulate(&mut starts);
    let mut entries = vec![Entry::default(); starts[vertices] as usize];
    for group in groups {
        for edge in &group {
            let start = &mut starts[edge.from.min(edge.to) as usize];
            *start -= 1;
            entries[*start as usize] = Entry::new(*edge);
        }
    }
    (entries, starts)
}
