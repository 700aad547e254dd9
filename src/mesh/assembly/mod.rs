//! Groups mesh instances into shells: connected surfaces, each of which may span several meshes.

mod contact;
mod nesting;
mod seams;
mod slabs;
mod solidity;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{DAffine3, DVec3};

use super::bvh::{Aabb, Bvh};
use super::edges::Joined;
use super::patches::{Patch, Patches};
use super::{Mesh, Portion, Ray};

use slabs::Slabs;
pub use solidity::Solidity;

/// The most patches and boundary edges that an assembly holds over all its instances. This bounds
/// the memory that instancing can make it take.
const MAX_ENTRIES: usize = 4_000_000;
/// A shell with more members than this gets a BVH of them.
const FEW_MEMBERS: usize = 8;
/// A ray direction that no edge of a regular mesh is parallel to.
const OBLIQUE: DVec3 = DVec3::new(0.377_1, 0.829_3, 0.412_7);

/// A mesh with one of its transforms.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub mesh: &'a Mesh,
    pub patches: &'a Patches,
    /// The transform from mesh space to the assembly's space. A mirrored instance keeps its outside,
    /// as it does when drawn.
    pub transform: DAffine3,
}

/// A set of mesh instances, with their patches grouped into shells.
pub struct Assembly<'a> {
    instances: Vec<Instance<'a>>,
    inverses: Vec<DAffine3>,
    /// The patches of all instances, sorted by shell.
    members: Vec<Member<'a>>,
    shells: Vec<Shell>,
    /// The number of boundary loops: loops of edges that only one triangle uses.
    holes: usize,
    /// The BVH of the shells that have a volume, built on first use.
    bvh: OnceLock<Bvh>,
}

/// A patch of an instance.
#[derive(Clone, Copy)]
struct Member<'a> {
    instance: usize,
    patch: &'a Patch,
    /// Whether the patch is wound against most of its shell.
    is_flipped: bool,
}

/// A connected surface.
pub struct Shell {
    members: Range<usize>,
    bounds: Aabb,
    /// How far rounding may have moved a vertex.
    tolerance: f64,
    /// The BVH of the members, built only if there are many.
    bvh: OnceLock<Box<Bvh>>,
    slabs: OnceLock<Box<Slabs>>,
    pub triangles: usize,
    pub is_closed: bool,
    /// The signed volume, negative if most of the triangles face inward. It is 0 for a closed shell
    /// with no inside, such as two sheets back to back, and only an estimate for an open one.
    pub volume: f64,
}

impl Instance<'_> {
    fn entries(&self) -> usize {
        self.patches.all.len() + self.patches.boundary.len()
    }

    fn tolerance(&self) -> f64 {
        self.patches.tolerance * (self.transform.matrix3.abs() * DVec3::ONE).max_element()
    }

    fn corners(&self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.mesh.exact_corners(self.mesh.triangles[triangle as usize]);
        let transform = |corner| self.transform.transform_point3(corner);
        [transform(a), transform(b), transform(c)]
    }
}

fn is_too_large(instances: &[Instance]) -> bool {
    instances.len() > 1 && instances.iter().map(Instance::entries).sum::<usize>() > MAX_ENTRIES
}

impl Shell {
    pub fn centre(&self) -> DVec3 {
        self.bounds.centre()
    }

    /// Whether the shell is closed and encloses some volume.
    pub fn is_solid(&self) -> bool {
        self.is_closed && self.volume != 0.0
    }
}

impl<'a> Assembly<'a> {
    /// Groups `instances` into shells, leaving out those with a singular transform. If there are
    /// too many, only the first instance of each mesh is taken.
    pub fn new(instances: Vec<Instance<'a>>) -> Self {
        let mut seen = HashSet::new();
        let takes_all = !is_too_large(&instances);
        let is_taken = |instance: &Instance| {
            instance.transform.matrix3.determinant() != 0.0
                && (takes_all || seen.insert(std::ptr::from_ref(instance.mesh)))
        };
        let taken: Vec<_> = instances.iter().map(is_taken).collect();
        let patches = instances.iter().enumerate().filter(|(index, _)| taken[*index]);
        let patches: Vec<_> = patches
            .flat_map(|(index, instance)| {
                instance.patches.all.iter().map(move |patch| (index, patch))
            })
            .collect();
        let kept = instances.iter().zip(&taken).filter(|(_, is_taken)| **is_taken);
        let (Joined { partition, boundary, one_sided, .. }, holes) =
            seams::join(&Vec::from_iter(kept.map(|(instance, _)| instance)));

        let (order, starts) = partition.sorted();
        let member = |at: &u32| {
            let (instance, patch) = patches[*at as usize];
            Member { instance, patch, is_flipped: partition.flips[*at as usize] }
        };
        let mut assembly = Self {
            inverses: instances.iter().map(|instance| instance.transform.inverse()).collect(),
            instances,
            members: order.iter().map(member).collect(),
            shells: Vec::with_capacity(partition.count),
            holes,
            bvh: OnceLock::new(),
        };
        let mut has_boundary = vec![false; partition.count];
        for patch in boundary.iter().map(|edge| edge.face).chain(one_sided) {
            has_boundary[partition.set_of[patch as usize] as usize] = true;
        }
        for (ends, has_boundary) in starts.windows(2).zip(has_boundary) {
            assembly.add_shell(ends[0] as usize..ends[1] as usize, has_boundary);
        }
        assembly
    }

    fn add_shell(&mut self, range: Range<usize>, has_boundary: bool) {
        let members = &mut self.members[range.clone()];
        let triangles: usize = members.iter().map(|member| member.patch.len()).sum();
        let flipped = members.iter().filter(|member| member.is_flipped);
        if 2 * flipped.map(|member| member.patch.len()).sum::<usize>() > triangles {
            members.iter_mut().for_each(|member| member.is_flipped ^= true);
        }
        let mut bounds = Aabb::EMPTY;
        let mut tolerance = 0.0;
        for Member { instance, patch, .. } in &*members {
            let instance = &self.instances[*instance];
            bounds = bounds.union(patch.bounds.transformed(&instance.transform));
            tolerance = instance.tolerance().max(tolerance);
        }
        let (mut volume, mut noise) = (0.0, 0.0);
        for Member { instance, patch, is_flipped } in &*members {
            let apex = self.inverses[*instance].transform_point3(bounds.centre());
            let instance = &self.instances[*instance];
            let scale = instance.transform.matrix3.determinant().abs();
            volume += patch.volume_from(apex) * if *is_flipped { -scale } else { scale };
            // The volume of a layer as thin as the precision of a 32-bit float.
            noise += patch.area * instance.patches.tolerance / 64.0 * scale;
        }
        self.shells.push(Shell {
            members: range,
            bounds,
            tolerance,
            bvh: OnceLock::new(),
            slabs: OnceLock::new(),
            triangles,
            is_closed: !has_boundary && members.iter().all(|member| member.patch.can_close),
            volume: if volume.abs() > noise { volume } else { 0.0 },
        });
    }

    /// The shells, in the order of their first triangles.
    pub fn shells(&self) -> &[Shell] {
        &self.shells
    }

    fn members_of(&self, shell: &Shell) -> &[Member<'a>] {
        &self.members[shell.members.clone()]
    }

    fn bounds_of(&self, member: &Member) -> Aabb {
        member.patch.bounds.transformed(&self.instances[member.instance].transform)
    }

    /// A superset of the members of a shell whose bounding boxes pass a test.
    fn members_near<'s>(
        &'s self,
        shell: &'s Shell,
        passes: impl Fn(&Aabb) -> bool,
    ) -> impl Iterator<Item = &'s Member<'a>> {
        let members = self.members_of(shell);
        let build = || {
            let all = Vec::from_iter(0..members.len() as u32);
            let padding = DVec3::splat(shell.tolerance);
            let bounds = |at: u32| self.bounds_of(&members[at as usize]).grown(padding);
            Box::new(Bvh::new(&all, shell.bounds, bounds))
        };
        let found =
            (members.len() > FEW_MEMBERS).then(|| shell.bvh.get_or_init(build).search(passes));
        let unsorted = if found.is_some() { &[] } else { members };
        found.into_iter().flatten().map(|at| &members[at as usize]).chain(unsorted)
    }

    /// The indices of the instances that have a patch in a shell. An index may repeat.
    pub fn instances_of(&self, shell: &Shell) -> impl Iterator<Item = usize> {
        self.members_of(shell).iter().map(|member| member.instance)
    }

    /// The triangles of each instance that are wound against most of their shell.
    pub fn turned(&self) -> Vec<Portion> {
        let mut flipped = vec![Portion::default(); self.instances.len()];
        let mut areas = vec![0.0; self.instances.len()];
        for shell in &self.shells {
            for Member { instance, patch, is_flipped } in self.members_of(shell) {
                areas[*instance] += patch.area;
                // The back of a doubled sheet is not a neighbour, and open meshes may meet by
                // chance.
                let (triangles, area) = match (shell.is_closed, shell.is_solid() && *is_flipped) {
                    (true, _) if shell.volume == 0.0 => continue,
                    (_, true) => (patch.len() - patch.flipped.0, patch.area - patch.flipped.1),
                    _ => patch.flipped,
                };
                flipped[*instance].triangles += triangles;
                flipped[*instance].share += area;
            }
        }
        for (portion, area) in flipped.iter_mut().zip(areas) {
            portion.share /= area.max(f64::MIN_POSITIVE);
        }
        flipped
    }

    /// Whether a ray from a point passes through a shell an odd number of times.
    fn is_crossed_oddly(&self, shell: &Shell, origin: DVec3, direction: DVec3) -> bool {
        let ray = Ray { origin, direction };
        let crossings = self.members_near(shell, |bounds| bounds.is_hit_by(&ray)).map(|member| {
            let Instance { mesh, patches, .. } = self.instances[member.instance];
            let ray = ray.transformed(self.inverses[member.instance]);
            if !member.patch.bounds.is_hit_by(&ray) {
                return 0;
            }
            let near = patches.bvh_of(member.patch, mesh).search(|bounds| bounds.is_hit_by(&ray));
            near.filter_map(|at| ray.hits(mesh.exact_corners(mesh.triangles[at as usize]), false))
                .count()
        });
        crossings.sum::<usize>() % 2 == 1
    }

    /// Whether a point is inside a closed shell, whichever way the shell is wound.
    pub fn encloses(&self, shell: &Shell, point: DVec3) -> bool {
        shell.bounds.contains(point) && self.is_crossed_oddly(shell, point, OBLIQUE)
    }

    /// The smallest closed shell that encloses a point.
    pub fn enclosing_shell(&self, point: DVec3) -> Option<&Shell> {
        let enclosing =
            self.shells.iter().filter(|shell| shell.is_solid() && self.encloses(shell, point));
        enclosing.min_by(|a, b| a.volume.abs().total_cmp(&b.volume.abs()))
    }
}
