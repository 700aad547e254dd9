//! A glTF primitive has any number of UV sets, and a mesh of ours has two. Those two are filled
//! with the sets that the primitive's material reads.

use super::schema::{Primitive, Whole};
use crate::formats::model::notes::Notes;
use crate::problem::Problem;
use crate::text::{excerpt, tr};

/// The accessors that a mesh's first and second UVs come from.
pub type UvAccessors = [Option<Whole>; 2];

/// The `n` of the `TEXCOORD_n` that a material needs as its first and as its second UV set.
#[derive(Clone, Copy, Default)]
pub struct UvSets([Option<usize>; 2]);

impl UvSets {
    /// Makes room for a set. Returns 0 for the first UVs, 1 for the second, or `None` if other
    /// sets have taken both.
    pub fn assign(&mut self, set: usize) -> Option<usize> {
        let preferred = set.min(1);
        let free = [preferred, 1 - preferred].into_iter().find(|slot| self.0[*slot].is_none());
        let slot = self.0.iter().position(|taken| *taken == Some(set)).or(free)?;
        self.0[slot] = Some(set);
        Some(slot)
    }

    /// The accessors of the assigned sets. Set 0 stands in for a set that the primitive lacks, with
    /// a warning that names `material`.
    pub fn accessors(
        self,
        primitive: &Primitive,
        material: &str,
        notes: &mut Notes,
    ) -> UvAccessors {
        let find = |set: usize| primitive.attributes.get(&format!("TEXCOORD_{set}")).copied();
        [0, 1].map(|slot| {
            let Some(set) = self.0[slot] else { return find(slot) };
            if find(set).is_none() {
                let cause = tr!(
                    "The material `{name}` reads UV set {set}, which is missing from a mesh that uses it.",
                    name = excerpt(material),
                    set = set
                );
                let cure = match find(0) {
                    Some(_) => tr!("UV set 0 is used in its place."),
                    None => tr!("Export the model again with its UVs."),
                };
                notes.warn(Problem::new(cause, cure));
            }
            find(set).or(find(0))
        })
    }
}
