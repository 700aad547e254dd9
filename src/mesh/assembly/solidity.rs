//! Whether a set of meshes forms a watertight solid, and its volume.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::DAffine3;
use rayon::prelude::*;

use super::{Assembly, Instance, is_too_large};

/// The properties that decide whether a set of meshes can be 3D-printed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Solidity {
    /// The number of connected surfaces, open or closed.
    pub shells: usize,
    pub open_shells: usize,
    /// The number of boundary loops: loops of edges that only one triangle uses.
    pub holes: usize,
    /// The number of edges where more than two triangles meet, and some are left unpaired.
    pub non_manifold_edges: usize,
    /// The number of closed shells that face inward and are not cavities.
    pub inside_out: usize,
    /// The number of triangles that are wound against most of their shell.
    pub flipped_triangles: usize,
    /// Whether two closed shells share some volume.
    pub overlaps: bool,
    /// The volume of the closed shells, less their cavities. Where shells cross, each counts in
    /// full.
    pub volume: f64,
}

/// How a closed shell contributes to the solid's volume.
#[derive(Clone, Copy, PartialEq)]
enum ShellRole {
    Body,
    Cavity,
    /// A shell wholly within another body, which adds no volume.
    Buried,
}

impl Solidity {
    /// Analyses `instances` together, or each separately if there are too many.
    pub fn of(instances: Vec<Instance>) -> Self {
        if !is_too_large(&instances) {
            return Assembly::new(instances).solidity();
        }
        let mut cache = HashMap::new();
        let each = instances.iter().map(|instance| {
            let alone = || Self::of(vec![Instance { transform: DAffine3::IDENTITY, ..*instance }]);
            let found = *cache.entry(std::ptr::from_ref(instance.mesh)).or_insert_with(alone);
            found.scaled(instance.transform.matrix3.determinant())
        });
        each.fold(Self::default(), |a, b| Self {
            shells: a.shells + b.shells,
            open_shells: a.open_shells + b.open_shells,
            holes: a.holes + b.holes,
            non_manifold_edges: a.non_manifold_edges + b.non_manifold_edges,
            inside_out: a.inside_out + b.inside_out,
            flipped_triangles: a.flipped_triangles + b.flipped_triangles,
            overlaps: a.overlaps || b.overlaps,
            volume: a.volume + b.volume,
        })
    }

    /// The solidity after a transform with this determinant.
    pub fn scaled(self, determinant: f64) -> Self {
        Self { volume: self.volume * determinant.abs(), ..self }
    }

    /// Whether all shells are closed and enclose some volume.
    pub fn is_closed(&self) -> bool {
        self.open_shells == 0 && self.volume > 0.0
    }
}

impl Assembly<'_> {
    fn solidity(&self) -> Solidity {
        let shells = &self.shells;
        let mut solids: Vec<_> = (0..shells.len()).filter(|at| shells[*at].is_solid()).collect();
        solids.sort_unstable_by(|a, b| self.by_size(*b, *a));
        let crosses = AtomicBool::new(false);
        let parents: Vec<_> = solids.par_iter().map(|at| self.parent(*at, &crosses)).collect();

        let mut roles = vec![ShellRole::Body; shells.len()];
        let mut volume = 0.0;
        for (&index, parent) in solids.iter().zip(parents) {
            let faces_inward = |at: usize| shells[at].volume < 0.0;
            let is_opposed =
                parent.is_some_and(|parent| faces_inward(parent) != faces_inward(index));
            roles[index] = match parent.map(|parent| roles[parent]) {
                None | Some(ShellRole::Cavity) => ShellRole::Body,
                Some(ShellRole::Body) if is_opposed => ShellRole::Cavity,
                Some(ShellRole::Body) if self.crosses_opposed_shell(index) => {
                    crosses.store(true, Relaxed);
                    ShellRole::Body
                }
                Some(ShellRole::Body | ShellRole::Buried) => ShellRole::Buried,
            };
            match roles[index] {
                ShellRole::Body => volume += shells[index].volume.abs(),
                ShellRole::Cavity => volume -= shells[index].volume.abs(),
                ShellRole::Buried => {}
            }
        }
        Solidity {
            shells: shells.len(),
            open_shells: shells.iter().filter(|shell| !shell.is_closed).count(),
            holes: self.holes,
            non_manifold_edges: self
                .instances
                .iter()
                .map(|instance| instance.patches.non_manifold_edges)
                .sum(),
            inside_out: (solids.par_iter())
                .filter(|at| roles[**at] != ShellRole::Cavity && self.is_inside_out(**at))
                .count(),
            flipped_triangles: self.turned().iter().map(|portion| portion.triangles).sum(),
            overlaps: crosses.into_inner() || roles.contains(&ShellRole::Buried),
            volume,
        }
    }
}
