//! Whether some meshes make a solid, and its volume.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::DAffine3;
use rayon::prelude::*;

use super::{Assembly, Instance, is_too_large};

/// What decides whether some meshes can be printed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Solidity {
    /// Connected surfaces, open or closed.
    pub shells: usize,
    pub open_shells: usize,
    /// Loops of edges that only one triangle uses.
    pub holes: usize,
    /// Edges where more than two triangles meet, and some are left without a partner.
    pub non_manifold_edges: usize,
    /// Closed shells that face inward and are no cavities.
    pub inside_out: usize,
    /// Triangles that are wound against most of their shell.
    pub turned_triangles: usize,
    /// Whether two closed shells share some volume.
    pub overlaps: bool,
    /// Of the closed shells, less their cavities. Where shells cross, each counts in full.
    pub volume: f64,
}

/// What a closed shell is to the solid.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Body,
    Cavity,
    /// Wholly within another body, so that it changes nothing.
    Buried,
}

impl Solidity {
    /// Too many instances are judged each on its own.
    pub fn of(instances: Vec<Instance>) -> Self {
        if !is_too_large(&instances) {
            return Assembly::new(instances).solidity();
        }
        let mut of_meshes = HashMap::new();
        let each = instances.iter().map(|instance| {
            let alone = || Self::of(vec![Instance { transform: DAffine3::IDENTITY, ..*instance }]);
            let found = *of_meshes.entry(std::ptr::from_ref(instance.mesh)).or_insert_with(alone);
            found.scaled(instance.transform.matrix3.determinant())
        });
        each.fold(Self::default(), |a, b| Self {
            shells: a.shells + b.shells,
            open_shells: a.open_shells + b.open_shells,
            holes: a.holes + b.holes,
            non_manifold_edges: a.non_manifold_edges + b.non_manifold_edges,
            inside_out: a.inside_out + b.inside_out,
            turned_triangles: a.turned_triangles + b.turned_triangles,
            overlaps: a.overlaps || b.overlaps,
            volume: a.volume + b.volume,
        })
    }

    /// After a transform with this determinant.
    pub fn scaled(self, determinant: f64) -> Self {
        Self { volume: self.volume * determinant.abs(), ..self }
    }

    /// Whether all shells are closed, round some volume.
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

        let mut roles = vec![Role::Body; shells.len()];
        let mut volume = 0.0;
        for (&index, parent) in solids.iter().zip(parents) {
            let faces_inward = |at: usize| shells[at].volume < 0.0;
            let is_opposed = parent.is_some_and(|it| faces_inward(it) != faces_inward(index));
            roles[index] = match parent.map(|parent| roles[parent]) {
                None | Some(Role::Cavity) => Role::Body,
                Some(Role::Body) if is_opposed => Role::Cavity,
                Some(Role::Body) if self.crosses_opposed_shell(index) => {
                    crosses.store(true, Relaxed);
                    Role::Body
                }
                Some(Role::Body | Role::Buried) => Role::Buried,
            };
            match roles[index] {
                Role::Body => volume += shells[index].volume.abs(),
                Role::Cavity => volume -= shells[index].volume.abs(),
                Role::Buried => {}
            }
        }
        Solidity {
            shells: shells.len(),
            open_shells: shells.iter().filter(|shell| !shell.is_closed).count(),
            holes: self.holes,
            non_manifold_edges: self.instances.iter().map(|it| it.patches.non_manifold_edges).sum(),
            inside_out: (solids.par_iter())
                .filter(|at| roles[**at] != Role::Cavity && self.is_inside_out(**at))
                .count(),
            turned_triangles: self.turned().iter().map(|portion| portion.triangles).sum(),
            overlaps: crosses.into_inner() || roles.contains(&Role::Buried),
            volume,
        }
    }
}
