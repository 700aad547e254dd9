//! The visible meshes one by one, as they stand at a time, for measuring and exporting.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::{InstanceBatch, InstanceTransform, RenderScene};
use crate::mesh::Mesh;
use crate::scene::object::Transform;
use crate::scene::{Id, Object, Scene};

/// One visible mesh instance. A shape is one item, and a model one for each instance of each mesh.
pub struct Item<'a> {
    pub object: &'a Object,
    pub batch: &'a InstanceBatch,
    /// The index in [`RenderScene::batches`].
    pub batch_index: usize,
    /// The transform, with the spin so far baked into its rotation.
    pub instance: InstanceTransform,
}

impl RenderScene {
    /// The items in the order of `scene`, which this render scene was built from.
    pub fn items<'a>(&'a self, scene: &'a Scene, time: f64, only: Option<Id>) -> Vec<Item<'a>> {
        let wanted = scene
            .objects
            .iter()
            .enumerate()
            .filter(|(_, object)| only.is_none_or(|only| only == object.id));
        let objects: HashMap<_, _> =
            wanted.map(|(rank, object)| (object.id, (rank, object.as_ref()))).collect();
        let mut items = Vec::new();
        for (batch_index, batch) in self.batches.iter().enumerate() {
            items.extend(batch.instances.iter().filter_map(|(id, instance)| {
                let still = Transform {
                    rotation: instance.object.rotation_at(time),
                    spin: DVec3::ZERO,
                    ..instance.object
                };
                Some(Item {
                    object: objects.get(id)?.1,
                    batch,
                    batch_index,
                    instance: InstanceTransform { object: still, ..*instance },
                })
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
        self.instance.matrix(0.0)
    }
}
