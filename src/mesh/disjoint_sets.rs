//! Union-find with parity, for pieces of a surface that are joined with or against their winding.

/// Sets of the numbers below a count. The root of a set is its lowest number.
pub struct DisjointSets {
    parents: Vec<u32>,
    /// Whether each item is flipped relative to its parent.
    flips: Vec<bool>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect(), flips: vec![false; count] }
    }

    /// The root of an item's set, and whether the item is flipped relative to that root.
    #[inline]
    pub fn find(&mut self, item: u32) -> (u32, bool) {
        let mut item = item as usize;
        let mut is_flipped = false;
        while self.parents[item] as usize != item {
            let parent = self.parents[item] as usize;
            self.flips[item] ^= self.flips[parent];
            self.parents[item] = self.parents[parent];
            is_flipped ^= self.flips[item];
            item = self.parents[item] as usize;
        }
        (item as u32, is_flipped)
    }

    /// Joins the sets of two items. Returns false if they are in one set with the other parity.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32, is_flipped: bool) -> bool {
        let (root_a, flip_a) = self.find(a);
        let (root_b, flip_b) = self.find(b);
        let flip = flip_a ^ flip_b ^ is_flipped;
        if root_a == root_b {
            return !flip;
        }
        let child = root_a.max(root_b) as usize;
        self.parents[child] = root_a.min(root_b);
        self.flips[child] = flip;
        true
    }

    /// Numbers the sets from 0, in the order of their roots.
    pub fn into_partition(self) -> Partition {
        let Self { parents: mut set_of, mut flips } = self;
        let mut count = 0;
        // A parent comes before its children, so its entries are final when they are read.
        for item in 0..set_of.len() {
            let parent = set_of[item] as usize;
            if parent == item {
                set_of[item] = count;
                count += 1;
            } else {
                set_of[item] = set_of[parent];
                flips[item] ^= flips[parent];
            }
        }
        Partition { set_of, flips, count: count as usize }
    }
}

/// The finished sets of a [`DisjointSets`].
pub struct Partition {
    /// The number of each item's set.
    pub set_of: Vec<u32>,
    /// Whether each item is flipped relative to the first of its set.
    pub flips: Vec<bool>,
    pub count: usize,
}

impl Partition {
    /// The items in the order of their sets, and where each set starts, followed by the end.
    pub fn sorted(&self) -> (Vec<u32>, Vec<u32>) {
        let mut starts = vec![0; self.count + 1];
        for set in &self.set_of {
            starts[*set as usize] += 1;
        }
        accumulate(&mut starts);
        let mut items = vec![0; self.set_of.len()];
        for (item, set) in self.set_of.iter().enumerate().rev() {
            starts[*set as usize] -= 1;
            items[starts[*set as usize] as usize] = item as u32;
        }
        (items, starts)
    }
}

/// Turns the sizes of a counting sort's buckets into their ends.
pub fn accumulate(counts: &mut [u32]) {
    let mut sum = 0;
    for count in counts {
        sum += *count;
        *count = sum;
    }
}
