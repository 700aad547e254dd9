//! Replaces the children of each group that has `combine` by the one solid that they make.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use glam::{DAffine3, DVec3};

use super::pose::Pose;
use super::{InstanceBatch, InstanceTransform, MeshAsset, ObjectBounds, RenderScene};
use crate::mesh::{Body, Boolean, Combined, MAX_COMBINED_TRIANGLES, Refusal};
use crate::problem::{Problem, catching_panics};
use crate::progress::Progress;
use crate::scene::object::COMBINE;
use crate::scene::{Hierarchy, Id, Object, Scene};
use crate::text::{brief, excerpt, grouped, tr};

/// The most open edges of a refused child that are drawn.
const MAX_SHOWN_EDGES: usize = 5000;

/// What has become of a scene's booleans.
#[derive(Clone, Default)]
pub struct Solids {
    /// Each mesh instance that went into a solid, as a batch of its own, after the id of that solid's group.
    pub operands: Vec<(Id, InstanceBatch)>,
    /// For each solid, where each of its parts comes from.
    origins: HashMap<Id, Vec<Origin>>,
    /// The open edges of refused children, in world space.
    pub open_edges: Vec<[DVec3; 2]>,
    pub(super) cache: SolidCache,
}

/// The object, the part of that and the model's node that a face comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub id: Id,
    pub part: usize,
    pub node: Option<usize>,
}

/// The last result of each group. All copies of a cache share them, so that neither an edit elsewhere nor the
/// motion of a whole solid combines it again.
#[derive(Clone, Default)]
pub struct SolidCache(Arc<Mutex<HashMap<Id, Arc<Cached>>>>);

/// All that a boolean's result depends on.
#[derive(PartialEq)]
struct Recipe {
    boolean: Boolean,
    operands: usize,
    /// The group's distance from the origin in its own units, rounded up so that it seldom changes.
    offset: f64,
    ingredients: Vec<Ingredient>,
}

/// One mesh instance of a boolean.
#[derive(PartialEq)]
struct Ingredient {
    operand: usize,
    id: Id,
    mesh_asset: by_address::ByAddress<Arc<MeshAsset>>,
    group_from_mesh: DAffine3,
    is_simple: bool,
}

struct Cached {
    recipe: Recipe,
    outcome: Result<Solid, Failure>,
}

struct Solid {
    mesh_asset: Arc<MeshAsset>,
    transform: DAffine3,
    /// For each part, the index of its ingredient, and that of the part in the ingredient's mesh.
    origins: Vec<[usize; 2]>,
}

enum Failure {
    Refusal(Refusal),
    Bug(Problem),
}

impl Recipe {
    fn bodies(&self) -> impl Iterator<Item = &[Ingredient]> {
        self.ingredients.chunk_by(|a, b| a.id == b.id)
    }

    fn evaluate(&self) -> Result<Solid, Failure> {
        let bodies = Vec::from_iter(self.bodies().map(|own| {
            Body {
                operand: own[0].operand,
                meshes: own
                    .iter()
                    .map(|one| (&one.mesh_asset.with_vertex_normals().mesh, one.group_from_mesh))
                    .collect(),
                is_simple: own[0].is_simple,
            }
        }));
        let outcome =
            catching_panics(|| Ok(self.boolean.apply(self.operands, &bodies, self.offset)));
        let Combined { mesh, transform, origins } =
            outcome.map_err(Failure::Bug)?.map_err(Failure::Refusal)?;
        Ok(Solid {
            mesh_asset: Arc::new(MeshAsset::new(mesh.bounding_box(), mesh)),
            transform,
            origins,
        })
    }
}

impl SolidCache {
    fn entries(&self) -> std::sync::MutexGuard<'_, HashMap<Id, Arc<Cached>>> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn evaluate(&self, id: Id, recipe: Recipe) -> Arc<Cached> {
        let known = self.entries().get(&id).filter(|known| known.recipe == recipe).cloned();
        known.unwrap_or_else(|| {
            let cached = Arc::new(Cached { outcome: recipe.evaluate(), recipe });
            self.entries().insert(id, cached.clone());
            cached
        })
    }
}

impl Solids {
    pub(super) fn with_cache(cache: SolidCache) -> Self {
        Self { cache, ..Self::default() }
    }

    /// Where a part of an object comes from: for a solid the child whose face it is, and else the object itself.
    pub fn origin(&self, own: Origin) -> Origin {
        self.origins.get(&own.id).and_then(|origins| origins.get(own.part)).copied().unwrap_or(own)
    }
}

/// The indices of the visible groups that combine, the innermost first.
pub(super) fn groups(scene: &Scene, hierarchy: &Hierarchy) -> Vec<usize> {
    let combines =
        |index: &usize| hierarchy.is_shown[*index] && scene.objects[*index].boolean().is_some();
    hierarchy.order.iter().rev().copied().filter(combines).collect()
}

/// A mesh instance on its way into a solid, with the index of the batch that it was taken from.
type Member = (usize, InstanceBatch);

/// Combines the solids of a render scene whose instances stand as `pose` has them.
pub(super) fn combine(render_scene: &mut RenderScene, pose: &Pose) {
    let Pose { scene, hierarchy, .. } = *pose;
    let groups = groups(scene, hierarchy);
    let ids = foldhash::HashSet::from_iter(groups.iter().map(|index| scene.objects[*index].id));
    render_scene.solids.cache.entries().retain(|id, _| ids.contains(id));
    if groups.is_empty() {
        return;
    }
    let solid_above = |id: Id| {
        let mut ancestors = hierarchy.lineage(hierarchy.index_of(id)?).skip(1);
        ancestors.find(|index| ids.contains(&scene.objects[*index].id))
    };
    let mut members = HashMap::<usize, Vec<Member>>::default();
    for (index, batch) in render_scene.batches.iter_mut().enumerate() {
        for instance in std::mem::take(&mut batch.instances) {
            match solid_above(instance.0) {
                Some(group) => {
                    let InstanceBatch { mesh_asset, draws, parts, .. } = batch;
                    let (mesh_asset, draws, parts) =
                        (mesh_asset.clone(), draws.clone(), parts.clone());
                    let alone =
                        InstanceBatch { mesh_asset, draws, parts, instances: vec![instance] };
                    members.entry(group).or_default().push((index, alone));
                }
                None => batch.instances.push(instance),
            }
        }
    }
    let mut children = HashMap::<usize, Vec<usize>>::default();
    let mut failed = foldhash::HashSet::default();
    for (rank, &group) in groups.iter().enumerate() {
        let object = &scene.objects[group];
        let above = solid_above(object.id);
        let own = members.remove(&group).unwrap_or_default();
        let inner = children.remove(&group).unwrap_or_default();
        let result = if failed.contains(&group) {
            Err(own)
        } else {
            Group { pose, index: group }.combine(own, &inner, render_scene)
        };
        above.into_iter().for_each(|above| children.entry(above).or_default().push(group));
        match (result, above) {
            (Ok(None), _) => {}
            (Ok(Some(batch)), Some(above)) => {
                members.entry(above).or_default().push((usize::MAX - rank, batch))
            }
            (Ok(Some(batch)), None) => render_scene.batches.push(batch),
            (Err(own), _) => {
                failed.extend(above);
                render_scene.batches.extend(own.into_iter().map(|(_, batch)| batch));
            }
        }
    }
    render_scene.batches.retain(|batch| !batch.instances.is_empty());
    let operands = render_scene.solids.operands.iter();
    let consumed = foldhash::HashSet::from_iter(operands.map(|(_, batch)| batch.instances[0].0));
    render_scene.object_bounds.retain(|bounds| !consumed.contains(&bounds.id));
    let counts =
        render_scene.meshes().map(|(mesh_asset, ..)| mesh_asset.mesh.triangles.len() as u64);
    render_scene.triangles = counts.sum();
}

/// A group that combines, in a pose.
struct Group<'a> {
    pose: &'a Pose<'a>,
    index: usize,
}

impl Group<'_> {
    fn object(&self) -> &Object {
        &self.pose.scene.objects[self.index]
    }

    /// The group's child that an object is or lies under.
    fn child_over(&self, index: usize) -> usize {
        self.pose
            .hierarchy
            .lineage(index)
            .take_while(|own| *own != self.index)
            .last()
            .unwrap_or(index)
    }

    /// Sorts the members into their operands' order, and describes the boolean. `inner` are the solids directly
    /// within this one, each of which is an operand even if it is empty.
    fn recipe(&self, members: &mut [Member], inner: &[usize]) -> Option<Recipe> {
        let index_of = |(_, batch): &Member| {
            self.pose.hierarchy.index_of(batch.instances[0].0).unwrap_or(self.index)
        };
        members.sort_by_cached_key(|member| (self.child_over(index_of(member)), index_of(member)));
        let indices = members.iter().map(index_of).chain(inner.iter().copied());
        let mut operands = Vec::from_iter(indices.map(|index| self.child_over(index)));
        operands.sort_unstable();
        operands.dedup();
        let ingredient = |member: &Member| {
            let (index, (id, instance)) = (index_of(member), &member.1.instances[0]);
            let object = &self.pose.scene.objects[index];
            Ingredient {
                operand: operands.partition_point(|child| *child < self.child_over(index)),
                id: *id,
                mesh_asset: member.1.mesh_asset.clone().into(),
                group_from_mesh: self.pose.within(index, self.index) * instance.inner,
                is_simple: object.file().is_none()
                    && !object.shape.as_ref().is_some_and(|shape| shape.may_cross_itself()),
            }
        };
        let ingredients = members.iter().map(ingredient).collect();
        let world = self.pose.world_of(self.object().id);
        let distance = world.matrix.translation.length() / world.scale.abs().max_element();
        let offset = if distance > 0.0 { distance.log2().ceil().exp2() } else { 0.0 };
        Some(Recipe {
            boolean: self.object().boolean()?,
            operands: operands.len(),
            offset,
            ingredients,
        })
    }

    /// The batch of the solid, unless that is empty. A failure gives the members back, to be drawn as they are.
    fn combine(
        &self,
        mut members: Vec<Member>,
        inner: &[usize],
        render_scene: &mut RenderScene,
    ) -> Result<Option<InstanceBatch>, Vec<Member>> {
        let id = self.object().id;
        let Some(recipe) = self.recipe(&mut members, inner).filter(|_| !members.is_empty()) else {
            return Ok(None);
        };
        let cached = render_scene.solids.cache.evaluate(id, recipe);
        let solid = match &cached.outcome {
            Ok(solid) => solid,
            Err(failure) => {
                self.report(failure, &cached.recipe, render_scene);
                return Err(members);
            }
        };
        let instance = InstanceTransform {
            object: self.pose.world_of(id),
            inner: solid.transform,
            of_model: None,
        };
        let batch = solid.batch(&members, (id, instance), render_scene);
        render_scene.solids.operands.extend(members.into_iter().map(|(_, batch)| (id, batch)));
        // A solid that moves may be empty for a while.
        if batch.draws.is_empty() && !render_scene.is_animated {
            render_scene.warnings.push(Problem::new(
                tr!("Nothing is left of `{name}`.", name = excerpt(self.object().name())),
                tr!("A difference keeps what only the first child covers, and an intersection what all cover."),
            ));
        }
        if batch.draws.is_empty() {
            return Ok(None);
        }
        render_scene.object_bounds.push(ObjectBounds {
            id,
            bounding_box: solid.mesh_asset.bounding_box,
            instance,
        });
        Ok(Some(batch))
    }

    fn report(&self, failure: &Failure, recipe: &Recipe, render_scene: &mut RenderScene) {
        let name = excerpt(self.object().name());
        let problem = match failure {
            Failure::Bug(problem) => problem.clone(),
            Failure::Refusal(Refusal::Open { body, edges }) => {
                let child =
                    recipe.bodies().nth(*body).map_or("", |body| self.pose.scene.name(body[0].id));
                let world = self.pose.world_of(self.object().id).matrix;
                let shown = edges.iter().step_by(edges.len().div_ceil(MAX_SHOWN_EDGES).max(1));
                let shown =
                    Vec::from_iter(shown.map(|ends| ends.map(|end| world.transform_point3(end))));
                let problem = open_child(&name, &excerpt(child), edges.len(), shown.first());
                render_scene.solids.open_edges.extend(shown);
                problem
            }
            Failure::Refusal(Refusal::TooLarge(found)) => Problem::new(
                tr!(
                    "The children of `{name}` have {found} triangles, and the limit for `combine` is {limit}.",
                    name = name,
                    found = grouped(*found as u64),
                    limit = grouped(MAX_COMBINED_TRIANGLES as u64)
                ),
                tr!("Lower their segments, or simplify the models."),
            ),
            Failure::Refusal(Refusal::Failed(error)) => Problem::new(
                tr!(
                    "`{name}` cannot be combined: {error}.",
                    name = name,
                    error = format!("{error:?}")
                ),
                tr!("Hide its children one by one, to find the one to repair."),
            ),
        };
        render_scene.errors.insert(0, (self.object().settings.culprit(COMBINE.key()), problem));
    }
}

fn open_child(name: &str, child: &str, count: usize, first: Option<&[DVec3; 2]>) -> Problem {
    let cause = match first {
        Some([place, _]) => tr!(
            "`{name}` cannot be combined, since `{child}` is not closed. It has {count} open edges, one of them at ({place}).",
            name = name,
            child = child,
            count = grouped(count as u64),
            place = place.to_array().map(brief).join(", ")
        ),
        None => tr!(
            "`{name}` cannot be combined, since `{child}` encloses no volume.",
            name = name,
            child = child
        ),
    };
    Problem::new(
        cause,
        tr!("Close its holes and turn all its faces outward, or take it out of the group."),
    )
}

impl Solid {
    /// The solid with the materials of its members. Records where its parts come from.
    fn batch(
        &self,
        members: &[Member],
        instance: (Id, InstanceTransform),
        render_scene: &mut RenderScene,
    ) -> InstanceBatch {
        let mut draws = Vec::<(_, Vec<_>)>::new();
        let mut index_of = HashMap::default();
        let mut origins = Vec::new();
        for (&[member, part], run) in self.origins.iter().zip(&self.mesh_asset.mesh.parts) {
            let (source, batch) = &members[member];
            let (id, instance) = batch.instances[0];
            origins.push(render_scene.solids.origin(Origin {
                id,
                part: batch.parts[part],
                node: instance.node(),
            }));
            let old_run = &batch.mesh_asset.mesh.parts[part];
            let Some(draw) = batch.draws.iter().position(|(_, runs)| runs.contains(old_run)) else {
                continue;
            };
            let index = *index_of.entry((source, draw)).or_insert_with(|| {
                draws.push((batch.draws[draw].0.clone(), Vec::new()));
                draws.len() - 1
            });
            draws[index].1.push(run.clone());
        }
        let parts = Vec::from_iter(0..origins.len());
        render_scene.solids.origins.insert(instance.0, origins);
        let mut batch = InstanceBatch {
            mesh_asset: self.mesh_asset.clone(),
            draws,
            parts,
            instances: vec![instance],
        };
        // Only cancelling fails.
        _ = batch.prepare_tangents(
            render_scene.debug_settings.view_mode == super::ViewMode::Tangents,
            &Progress::default(),
        );
        batch
    }
}
