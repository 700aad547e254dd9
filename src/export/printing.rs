//! What keeps a model from being a solid that a slicer can fill.

use rayon::prelude::*;

use super::Export;
use crate::mesh::Solidity;
use crate::problem::Problem;
use crate::text::{grouped, tr};

impl Export<'_> {
    /// The warnings about 3D printing. The objects are checked together, since the file does not
    /// keep them apart.
    pub(super) fn printing_problems(&self) -> Vec<Problem> {
        let instances = self
            .items
            .par_iter()
            .map(|item| item.batch.mesh_asset.instance(item.world_from_mesh()));
        let solidity = Solidity::of(instances.collect());
        let count = |count: usize| grouped(count as u64);
        let mut problems = Vec::new();
        if solidity.holes > 0 {
            let cause = match solidity.holes {
                1 => tr!("The surface has 1 hole, so it is not a solid and may not print."),
                holes => tr!(
                    "The surface has {count} holes, so it is not a solid and may not print.",
                    count = count(holes)
                ),
            };
            let cure = tr!(
                "Fill the holes, or give thin surfaces a thickness. Measuring an object shows how many it has."
            );
            problems.push(Problem::new(cause, cure));
        }
        if solidity.non_manifold_edges > 0 {
            let cause = tr!(
                "The surface has non-manifold edges, where more than two triangles meet: {count}. It may not print.",
                count = count(solidity.non_manifold_edges)
            );
            problems.push(Problem::new(cause, tr!("Delete doubled triangles and inner walls.")));
        }
        if solidity.inside_out + solidity.flipped_triangles > 0 {
            problems.push(Problem::new(
                tr!("Some of the surface faces inward, and a slicer may leave it out."),
                tr!("In Blender, use Mesh > Normals > Recalculate Outside."),
            ));
        }
        if solidity.overlaps {
            problems.push(Problem::new(
                tr!("Some shells overlap. Most slicers join them, but some leave the shared space empty."),
                tr!("Look at the slicer's preview, or unite the parts first."),
            ));
        }
        problems
    }
}
