//! Where everything is at one time. Drawing, picking, checking, measuring and exporting all read a render
//! scene that a pose has been applied to, and know nothing of time.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::{InstanceBatch, InstanceTransform, LoadedModel, MeshAsset, RenderScene, ResolvedLight};
use crate::formats::model::rig::RigPose;
use crate::mesh::BoundingBox;
use crate::scene::{Hierarchy, Id, Light, Scene, Transform, WorldTransform, light};

/// The transforms of a scene's objects at one time.
pub struct Pose<'a> {
    pub scene: &'a Scene,
    pub hierarchy: &'a Hierarchy,
    time: f64,
    /// Each object's transform within its parent.
    locals: Vec<Transform>,
    world: Vec<WorldTransform>,
}

/// The pose of a model whose clip is playing, for one object.
struct PosedModel<'a> {
    loaded: &'a LoadedModel,
    object_from_model: DAffine3,
    pose: Arc<RigPose>,
}

impl<'a> Pose<'a> {
    pub fn new(
        scene: &'a Scene,
        hierarchy: &'a Hierarchy,
        locals: Vec<Transform>,
        time: f64,
    ) -> Self {
        Self { scene, hierarchy, time, world: hierarchy.world_transforms(&locals), locals }
    }

    pub fn world_of(&self, id: Id) -> WorldTransform {
        self.hierarchy.index_of(id).map_or(WorldTransform::IDENTITY, |index| self.world[index])
    }

    /// The transform from an object's space to that of one of its ancestors.
    pub fn within(&self, index: usize, ancestor: usize) -> DAffine3 {
        let between = self.hierarchy.lineage(index).take_while(|own| *own != ancestor);
        between.fold(DAffine3::IDENTITY, |matrix, own| self.locals[own].matrix() * matrix)
    }

    /// Moves the instances and the lights of a render scene that has not been posed, deforms its meshes and
    /// combines its solids.
    pub fn apply(&self, render_scene: &mut RenderScene) {
        render_scene.time = self.time;
        let (models, clips) = (render_scene.models.clone(), render_scene.clips.clone());
        let mut shared = HashMap::new();
        let mut posed = foldhash::HashMap::default();
        for (id, clip) in clips.iter() {
            let (Some(loaded), Some(index)) = (models.get(id), self.hierarchy.index_of(*id)) else {
                continue;
            };
            let rig = &loaded.model.rig;
            let evaluate = || Arc::new(rig.pose(Some(&rig.clips[*clip]), self.time, |_| false));
            let pose = shared.entry((Arc::as_ptr(loaded), clip)).or_insert_with(evaluate).clone();
            let object_from_model = loaded.object_from_model(&self.scene.objects[index]);
            posed.insert(*id, PosedModel { loaded, object_from_model, pose });
        }

        let mut boxes = foldhash::HashMap::<_, Vec<_>>::default();
        if !posed.is_empty() {
            render_scene.batches.par_iter_mut().for_each(|batch| deform(batch, &posed));
        }
        for batch in &mut render_scene.batches {
            for (id, instance) in &mut batch.instances {
                instance.object = self.world_of(*id);
                if let Some((model, of_model)) = posed.get(id).zip(instance.of_model) {
                    let piece = &model.loaded.model.pieces[of_model.piece as usize];
                    let transform = piece
                        .model_from_mesh(&piece.instances[of_model.instance as usize], &model.pose);
                    instance.inner = model.object_from_model * transform;
                    boxes
                        .entry(*id)
                        .or_default()
                        .push(batch.mesh_asset.bounding_box.transformed(transform));
                }
            }
        }
        for bounds in &mut render_scene.object_bounds {
            bounds.instance.object = self.world_of(bounds.id);
            let moved = boxes.get(&bounds.id).and_then(|boxes| BoundingBox::union(boxes));
            bounds.bounding_box = moved.unwrap_or(bounds.bounding_box);
        }
        super::solids::combine(render_scene, self);

        let mut lights = std::mem::take(&mut render_scene.lights);
        for resolved in &mut lights {
            if let Some(light) = self.scene.lights().get(resolved.index) {
                *resolved =
                    ResolvedLight { index: resolved.index, ..self.light(light, render_scene) };
            }
        }
        render_scene.lights = lights;
    }

    fn light(&self, light: &Light, render_scene: &RenderScene) -> ResolvedLight {
        let mut light = self.scene.light_at(light, self.time);
        let Some(parent) = light.parent.and_then(|id| self.hierarchy.index_of(id)) else {
            return ResolvedLight::new(&light, render_scene.space);
        };
        let object = &self.scene.objects[parent];
        let mut world_from_parent = self.world[parent].matrix;
        if let Some(loaded) = render_scene.models.get(&object.id)
            && let Some(node) =
                light.settings.text(&light::NODE).and_then(|name| loaded.model.rig.node_named(name))
        {
            let pose = loaded.pose(object, self.time);
            world_from_parent *= loaded.object_from_model(object) * pose.model_from_node[node];
            let of_file = loaded.model.lights.iter().find(|of_file| of_file.node == node);
            if let Some((of_file, clip)) = of_file.zip(render_scene.clip_of(object.id)) {
                of_file.animate(&mut light.settings, clip, self.time, render_scene.space);
            }
            if !pose.is_shown[node] {
                light.settings.set(&light::INTENSITY, 0.0);
            }
        }
        ResolvedLight::new(&light, render_scene.space).under(world_from_parent)
    }

    /// A box round all that a part of an object passes through as the object and its ancestors spin.
    pub fn swept(
        &self,
        id: Id,
        instance: &InstanceTransform,
        bounding_box: &BoundingBox,
    ) -> BoundingBox {
        let (mut swept, mut matrix) = (*bounding_box, instance.inner);
        for index in self.lineage(id) {
            let local = &self.locals[index];
            matrix = local.matrix() * matrix;
            if local.spins() {
                let still = swept.transformed(std::mem::take(&mut matrix));
                let radius = still.radius + still.centre.distance(local.position);
                swept = BoundingBox {
                    centre: local.position,
                    radius,
                    half_extent: DVec3::splat(radius),
                };
            }
        }
        swept.transformed(matrix)
    }

    /// Whether no spin changes the height of any point of an object.
    pub fn stays_level(&self, id: Id) -> bool {
        self.lineage(id).all(|index| {
            self.locals[index].spin.try_normalize().is_none_or(|axis| {
                let in_world = self.world[index].matrix.transform_vector3(axis).normalize_or_zero();
                axis.abs().max_element() == 1.0 && in_world.y.abs() > 1.0 - 1e-9
            })
        })
    }

    fn lineage(&self, id: Id) -> impl Iterator<Item = usize> {
        self.hierarchy.index_of(id).into_iter().flat_map(|index| self.hierarchy.lineage(index))
    }
}

/// Skins and morphs a batch's mesh. All its instances play the same clip, with the same weights.
fn deform(batch: &mut InstanceBatch, posed: &foldhash::HashMap<Id, PosedModel>) {
    let Some((id, instance)) = batch.instances.first() else { return };
    let Some((PosedModel { loaded, pose, .. }, of_model)) = posed.get(id).zip(instance.of_model)
    else {
        return;
    };
    let piece = &loaded.model.pieces[of_model.piece as usize];
    let rest = &batch.mesh_asset.mesh;
    if let Some(deformation) = piece.deformation.as_ref().filter(|_| !rest.sources.is_empty()) {
        let skin = deformation.skin.map(|skin| &loaded.model.rig.skins[skin]);
        let joints = skin.into_iter().flat_map(|skin| skin.matrices(&pose.model_from_node));
        let vertices = deformation.evaluate(&pose.weights[of_model.node as usize], joints);
        let mesh = rest.deformed(&vertices, piece.origin);
        batch.mesh_asset = Arc::new(MeshAsset::new(mesh.bounding_box(), mesh));
    }
}
