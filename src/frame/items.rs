//! The visible meshes one by one, for measuring and exporting.

use std::collections::HashMap;

use glam::DAffine3;

use super::{InstanceBatch, InstanceTransform, RenderScene};
use crate::mesh::Mesh;
use crate::scene::{Id, Object, Scene};

/// One visible mesh instance. A shape or a solid is one item, and a model one for each instance of each mesh.
pub struct Item<'a> {
    pub object: &'a Object,
    pub batch: &'a InstanceBatch,
    /// A number that the items of one batch share.
    pub batch_index: usize,
    pub instance: InstanceTransform,
}

impl RenderScene {
    /// The items in the order of `scene`, which this render scene was built from. `only` narrows them to
    /// one object with its descendants.
    pub fn items<'a>(&'a self, scene: &'a Scene, only: Option<Id>) -> Vec<Item<'a>> {
        let subtree = only.map(|id| scene.subtrees(&[id]));
        let wanted = scene
            .objects
            .iter()
            .enumerate()
            .filter(|(_, object)| subtree.as_ref().is_none_or(|ids| ids.contains(&object.id)));
        let objects: HashMap<_, _> =
            wanted.map(|(rank, object)| (object.id, (rank, object.as_ref()))).collect();
        let mut items = Vec::new();
        let is_left_out = |solid: &Id| subtree.as_ref().is_some_and(|ids| !ids.contains(solid));
        let operands = self.solids.operands.iter().filter(|(solid, _)| is_left_out(solid));
        for (batch_index, batch) in
            self.batches.iter().chain(operands.map(|(_, batch)| batch)).enumerate()
        {
            items.extend(batch.instances.iter().filter_map(|(id, instance)| {
                Some(Item { object: objects.get(id)?.1, batch, batch_index, instance: *instance })
            }));
        }
        items.sort_by_cached_key(|item| objects[&item.object.id].0);
        items
    }
}

impl Item<'_> {
    pub fn mesh(&self) -> &Mesh {
        &self.batch.mesh_asset.mesh
    }

    pub fn world_from_mesh(&self) -> DAffine3 {
        self.instance.matrix()
    }
}
