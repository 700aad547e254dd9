//! A part of a scene: its meshes, its bounds and what it could stand on.

use std::sync::Arc;

use foldhash::HashSet;
use glam::DVec3;

use super::instance_transform::enclosing_sphere;
use super::{InstanceTransform, MeshAsset, ObjectBounds, RenderScene};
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
    /// The instances of a selection's meshes.
    pub fn meshes_in<'a>(
        &'a self,
        selected: &'a Selected,
    ) -> impl Iterator<Item = (&'a Arc<MeshAsset>, Id, &'a InstanceTransform)> + Clone {
        self.meshes().filter(|(_, id, instance)| self.is_selected(selected, *id, instance))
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
        let boxes: Vec<_> = match selected.node {
            Some(_) => self
                .meshes_in(selected)
                .map(|(mesh_asset, _, instance)| {
                    mesh_asset.bounding_box.transformed(instance.matrix())
                })
                .collect(),
            None => self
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

    /// The distance along a ray to the first triangle that faces it, leaving out the `ignored` objects.
    pub fn distance_to_support(&self, ray: Ray, ignored: &Selected) -> Option<f64> {
        let others = self.meshes().filter(|(_, id, _)| !ignored.ids.contains(id));
        let distances = others.filter_map(|(mesh_asset, _, instance)| {
            let sphere = instance.sphere(&mesh_asset.bounding_box);
            ray.passes(sphere.centre, sphere.radius)?;
            let local = ray.transformed((instance.object.invertible() * instance.inner).inverse());
            let is_solid = local.direction.is_finite() && !mesh_asset.mesh.triangles.is_empty();
            Some(is_solid.then(|| mesh_asset.raycaster().triangle(local, true))??.0)
        });
        distances.min_by(f64::total_cmp)
    }

    /// A copy that has only the selection's meshes, and all lights.
    pub(super) fn with_only(&self, selected: &Selected) -> Self {
        let mut copy = self.copy();
        for batch in &mut copy.batches {
            batch.instances.retain(|(id, instance)| self.is_selected(selected, *id, instance));
        }
        copy.batches.retain(|batch| !batch.instances.is_empty());
        copy.object_bounds.retain(|object| selected.ids.contains(&object.id));
        Self { motion: self.motion.clone(), ..copy }
    }
}
