//! A part of a scene: its meshes, its bounds and what it could stand on.

use std::sync::Arc;

use foldhash::HashSet;
use glam::DVec3;

use super::instance_transform::enclosing_sphere;
use super::render_scene::mesh_instances;
use super::{InstanceBatch, InstanceTransform, MeshAsset, ObjectBounds, RenderScene};
use crate::mesh::{BoundingSphere, Ray};
use crate::scene::{Id, Scene};

/// Some objects and lights with all that lies under them, or one node of a model with its own.
#[derive(Clone, Default, PartialEq)]
pub struct Selected {
    pub ids: Arc<HashSet<Id>>,
    pub node: Option<usize>,
}

impl Selected {
    pub fn subtrees(scene: &Scene, roots: &[Id]) -> Self {
        Self { ids: Arc::new(scene.subtrees(roots)), node: None }
    }
}

impl RenderScene {
    /// All batches, and then those that went into solids which are not selected themselves.
    pub fn batches_for<'a>(
        &'a self,
        selected: &'a Selected,
    ) -> impl Iterator<Item = &'a InstanceBatch> + Clone {
        let operands =
            self.solids.operands.iter().filter(|(solid, _)| !selected.ids.contains(solid));
        self.batches.iter().chain(operands.map(|(_, batch)| batch))
    }

    /// The instances of a selection's meshes.
    pub fn meshes_in<'a>(
        &'a self,
        selected: &'a Selected,
    ) -> impl Iterator<Item = (&'a Arc<MeshAsset>, Id, &'a InstanceTransform)> + Clone {
        mesh_instances(self.batches_for(selected))
            .filter(|(_, id, instance)| self.is_selected(selected, *id, instance))
    }

    pub fn is_selected(&self, selected: &Selected, id: Id, instance: &InstanceTransform) -> bool {
        selected.ids.contains(&id)
            && selected.node.is_none_or(|wanted| {
                let rig = self.models.get(&id).map(|loaded| &loaded.model.rig);
                rig.zip(instance.node())
                    .is_some_and(|(rig, node)| rig.lineage(node).any(|own| own == wanted))
            })
    }

    /// The bounds of a selection's objects, or else of the places of its lights.
    pub fn bounds_of(&self, selected: &Selected) -> Option<BoundingSphere> {
        let has_operands = self
            .solids
            .operands
            .iter()
            .any(|(_, batch)| selected.ids.contains(&batch.instances[0].0));
        let boxes: Vec<_> = match selected.node.is_some() || has_operands {
            true => self
                .meshes_in(selected)
                .map(|(mesh_asset, _, instance)| {
                    mesh_asset.bounding_box.transformed(instance.matrix())
                })
                .collect(),
            false => self
                .object_bounds
                .iter()
                .filter(|object| selected.ids.contains(&object.id))
                .map(ObjectBounds::in_world)
                .collect(),
        };
        enclosing_sphere(&boxes).or_else(|| {
            let lights = self
                .lights
                .iter()
                .filter(|light| selected.ids.contains(&light.id) && !light.follows_camera);
            let radius = self.bounds.radius / 2.0;
            lights
                .map(|light| BoundingSphere { centre: light.position, radius })
                .reduce(BoundingSphere::with)
        })
    }

    /// The lowest and the highest corner of the box round a selection's vertices and lights.
    pub fn extent_of(&self, selected: &Selected) -> Option<[DVec3; 2]> {
        let meshes = self
            .meshes_in(selected)
            .map(|(mesh_asset, _, instance)| mesh_asset.mesh.bounds(instance.matrix()));
        let union = |[a, b]: [DVec3; 2], [c, d]: [DVec3; 2]| [a.min(c), b.max(d)];
        let lights = self
            .lights
            .iter()
            .filter(|light| selected.ids.contains(&light.id) && !light.follows_camera);
        meshes.reduce(union).or_else(|| lights.map(|light| [light.position; 2]).reduce(union))
    }

    /// The distance along a ray to the first triangle, leaving out the `ignored` objects and the solids that
    /// they are a part of. With `culls`, only triangles that face the ray count.
    pub fn distance_to_surface(&self, ray: Ray, ignored: &Selected, culls: bool) -> Option<f64> {
        let is_affected = |solid: Id| {
            self.solids
                .operands
                .iter()
                .any(|(own, batch)| *own == solid && ignored.ids.contains(&batch.instances[0].0))
        };
        let siblings = self.solids.operands.iter().filter(|(solid, _)| is_affected(*solid));
        let others = mesh_instances(self.batches.iter().chain(siblings.map(|(_, batch)| batch)));
        let others = others.filter(|(_, id, _)| !ignored.ids.contains(id) && !is_affected(*id));
        let distances = others.filter_map(|(mesh_asset, _, instance)| {
            let sphere = instance.sphere(&mesh_asset.bounding_box);
            ray.passes(sphere.centre, sphere.radius)?;
            let local = ray.transformed((instance.object.invertible() * instance.inner).inverse());
            let is_solid = local.direction.is_finite() && !mesh_asset.mesh.triangles.is_empty();
            Some(is_solid.then(|| mesh_asset.raycaster().triangle(local, culls))??.0)
        });
        distances.min_by(f64::total_cmp)
    }

    /// A copy that has only the selection's meshes, and all lights.
    pub(super) fn with_only(&self, selected: &Selected) -> Self {
        let mut copy = self.copy();
        copy.batches = self.batches_for(selected).cloned().collect();
        for batch in &mut copy.batches {
            batch.instances.retain(|(id, instance)| self.is_selected(selected, *id, instance));
        }
        copy.batches.retain(|batch| !batch.instances.is_empty());
        copy.object_bounds.retain(|object| selected.ids.contains(&object.id));
        for (_, batch) in
            copy.solids.operands.extract_if(.., |(solid, _)| !selected.ids.contains(solid))
        {
            let (id, instance) = batch.instances[0];
            let bounds = ObjectBounds { id, bounding_box: batch.mesh_asset.bounding_box, instance };
            copy.object_bounds.extend(selected.ids.contains(&id).then_some(bounds));
        }
        Self { motion: self.motion.clone(), ..copy }
    }
}
