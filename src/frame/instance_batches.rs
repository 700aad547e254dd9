//! Sorts the meshes of all objects into batches that are drawn together.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use super::{
    Assets, InstanceTransform, LoadedModel, MeshAsset, ModelInstance, ObjectBounds, RenderScene,
    ResolvedMaterial, Shader, custom,
};
use crate::color::ColorSpace;
use crate::formats::model::{Material, ModelRequest};
use crate::formats::shader::ShaderSet;
use crate::mesh::BoundingBox;
use crate::param::{ImageSource, Settings};
use crate::problem::Result;
use crate::progress::Progress;
use crate::scene::material::{self, AlphaMode, ShadingModel};
use crate::scene::{Hierarchy, Id, Object, Scene, model, render};

/// Blended triangles are depth-sorted for each frame, if there are no more than this many.
const MAX_SORTED: usize = 500_000;

/// A mesh and its materials, with all the instances that differ only in their transforms.
#[derive(Clone)]
pub struct InstanceBatch {
    pub mesh_asset: Arc<MeshAsset>,
    /// Each material, with the runs of triangles that have it.
    pub draws: Vec<(ResolvedMaterial, Vec<Range<usize>>)>,
    /// For each part of the mesh, its index among the shape's parts or the model's materials.
    pub parts: Vec<usize>,
    pub instances: Vec<(Id, InstanceTransform)>,
}

/// Objects that differ only in their transforms.
pub struct ObjectGroup<'a> {
    objects: Vec<&'a Object>,
    pub request: Option<ModelRequest>,
}

/// A complete material, with the model file's material that it starts from.
type PartMaterial<'a> = (Settings, Option<Cow<'a, Material>>);

impl InstanceBatch {
    /// The material of each part, with the part's index among the shape's parts or the model's
    /// materials.
    pub fn materials_by_part(&self) -> impl Iterator<Item = (usize, &ResolvedMaterial)> {
        self.parts.iter().zip(&self.mesh_asset.mesh.parts).filter_map(|(part, run)| {
            Some((*part, &self.draws.iter().find(|(_, runs)| runs.contains(run))?.0))
        })
    }

    /// Computes the tangents if a material reads them or they are shown, so that the render thread
    /// need not wait for them.
    pub(super) fn prepare_tangents(&mut self, are_shown: bool, progress: &Progress) -> Result<()> {
        let are_read = self.draws.iter().any(|(material, _)| {
            material.reads_tangents() || material.shader().is_some_and(Shader::reads_tangents)
        });
        if (are_shown || are_read) && !self.mesh_asset.mesh.normals.is_empty() {
            self.mesh_asset = self.mesh_asset.with_tangents(progress)?.clone();
            _ = self.mesh_asset.tangents();
        }
        Ok(())
    }

    pub fn has_blended(&self) -> bool {
        self.draws.iter().any(|(material, _)| material.alpha == AlphaMode::Blend)
    }

    /// Whether the batch's triangles are depth-sorted. For a convex mesh it is enough to blend the
    /// back faces first.
    pub fn is_sorted(&self, can_sort: bool) -> bool {
        can_sort && self.has_blended() && !self.mesh_asset.is_convex()
    }
}

impl RenderScene {
    pub fn culls(&self, batch: &InstanceBatch) -> bool {
        self.cull && !batch.draws.iter().any(|(material, _)| material.double_sided)
    }

    pub fn can_sort_blended(&self) -> bool {
        let concave = self.batches.iter().filter(|batch| batch.is_sorted(true));
        concave
            .map(|batch| batch.mesh_asset.mesh.triangles.len() * batch.instances.len())
            .sum::<usize>()
            <= MAX_SORTED
    }
}

/// Groups the visible objects. The groups are in the order of their first objects.
pub fn group_objects<'a>(scene: &'a Scene, hierarchy: &Hierarchy) -> Vec<ObjectGroup<'a>> {
    let space = scene.render.get(&render::COLOR);
    let mut groups = Vec::new();
    let mut index_of = HashMap::new();
    let shown = scene.objects.iter().zip(&hierarchy.is_shown).filter(|(_, is_shown)| **is_shown);
    for (object, _) in shown.filter(|(object, _)| !object.is_group()) {
        let request = ModelRequest::of(&object.settings, space);
        let of_model = request
            .clone()
            .map(|request| (request, object.settings.given_value(&model::CLIP), &object.nodes));
        let index = *index_of
            .entry((&object.shape, of_model, &object.material, &object.parts))
            .or_insert_with(|| {
                groups.push(ObjectGroup { objects: Vec::new(), request });
                groups.len() - 1
            });
        groups[index].objects.push(object.as_ref());
    }
    groups
}

impl<'a> ObjectGroup<'a> {
    pub fn first(&self) -> &'a Object {
        self.objects[0]
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.objects.iter().map(|object| object.id)
    }

    pub fn model<'b>(&self, assets: &'b Assets) -> Option<&'b Arc<LoadedModel>> {
        Some(&assets.model(self.request.as_ref()?)?.value)
    }

    /// The material of each part of the shape or the model, as any clip has it at `time`.
    fn part_materials<'b>(&self, assets: &'b Assets, time: f64) -> Vec<PartMaterial<'b>> {
        let object = self.first();
        let clip = self
            .model(assets)
            .and_then(|loaded| loaded.clip(object))
            .filter(|clip| clip.changes_appearance());
        let of_model = |of_file: &'b Material| {
            let of_file = match clip.zip(self.request.as_ref()) {
                Some((clip, request)) => Cow::Owned(of_file.animated(clip, time, request.space)),
                None => Cow::Borrowed(of_file),
            };
            if self.model(assets).is_some_and(|model| model.problem.is_some()) {
                (material::completed(of_file.settings.clone()), None)
            } else {
                (
                    object.material_over(&of_file.settings, Some(&of_file.name)),
                    object.starts_from_file(Some(&of_file.name)).then_some(of_file),
                )
            }
        };
        match (
            self.model(assets),
            object.shape.as_ref().map_or(&[][..], |shape| shape.kind().parts),
        ) {
            (Some(loaded), _) => loaded.model.materials.iter().map(of_model).collect(),
            (None, []) => vec![(object.material_of(None), None)],
            (None, parts) => {
                parts.iter().map(|part| (object.material_of(Some(part.word)), None)).collect()
            }
        }
    }

    /// Collects the images and shaders that the group needs. Its model has to be among the assets
    /// already.
    pub fn collect_dependencies(
        &self,
        assets: &Assets,
        images: &mut HashSet<ImageSource>,
        shaders: &mut HashSet<ShaderSet>,
    ) {
        for (settings, _) in &self.part_materials(assets, 0.0) {
            let maps = material::MAPS.iter().filter_map(|map| settings.image(map).cloned());
            images.extend(maps.chain(custom::images(settings)));
            shaders.extend(ShaderSet::in_use(settings));
        }
    }

    /// Adds the group's batches and bounds, with every object at the origin and in its rest pose.
    pub fn add_to(
        &self,
        batches: &mut Vec<InstanceBatch>,
        object_bounds: &mut Vec<ObjectBounds>,
        shape_mesh: Option<Arc<MeshAsset>>,
        (space, time): (ColorSpace, f64),
        assets: &Assets,
    ) {
        let material_table = MaterialTable::new(&self.part_materials(assets, time), space, assets);
        let model = self.model(assets);
        let instance_of = |object: &&Object| {
            let inner = model.map_or(DAffine3::IDENTITY, |model| model.object_from_model(object));
            (object.id, InstanceTransform { inner, ..InstanceTransform::IDENTITY })
        };
        let object_instances: Vec<_> = self.objects.iter().map(instance_of).collect();
        let mut add_object_bounds = |bounding_box| {
            object_bounds.extend(object_instances.iter().map(|&(id, instance)| ObjectBounds {
                id,
                bounding_box,
                instance,
            }))
        };
        if let Some(mesh_asset) = shape_mesh {
            add_object_bounds(mesh_asset.bounding_box);
            batches.push(material_table.batch(
                &mesh_asset,
                (0..mesh_asset.mesh.parts.len()).collect(),
                object_instances,
            ));
        } else if let Some(loaded) = model {
            let object = self.first();
            let may_hide = !object.nodes.is_empty() || !loaded.model.rig.clips.is_empty();
            let is_shown = may_hide.then(|| loaded.pose(object, time).is_shown);
            let (mut boxes, mut hides_any) = (Vec::new(), false);
            for (piece, piece_index) in loaded.model.pieces.iter().zip(0..) {
                let mesh_asset = &loaded.mesh_assets[piece.mesh];
                let shown = piece.instances.iter().zip(0..).filter(|(instance, _)| {
                    is_shown
                        .as_ref()
                        .zip(instance.node)
                        .is_none_or(|(is_shown, node)| is_shown[node])
                });
                if may_hide {
                    hides_any |= shown.clone().count() < piece.instances.len();
                    boxes.extend(shown.clone().map(|(instance, _)| {
                        mesh_asset.bounding_box.transformed(instance.transform)
                    }));
                }
                let mut instances =
                    Vec::with_capacity(object_instances.len() * piece.instances.len());
                instances.extend(object_instances.iter().flat_map(|&(id, whole)| {
                    shown.clone().map(move |(instance, index)| {
                        let of_model = instance.node.map(|node| ModelInstance {
                            piece: piece_index,
                            instance: index,
                            node: node as u32,
                        });
                        (
                            id,
                            InstanceTransform {
                                inner: whole.inner * instance.transform,
                                of_model,
                                ..whole
                            },
                        )
                    })
                }));
                if !instances.is_empty() {
                    batches.push(material_table.batch(
                        mesh_asset,
                        piece.materials.clone(),
                        instances,
                    ));
                }
            }
            let bounding_box = if hides_any {
                BoundingBox::union(&boxes)
            } else {
                Some(loaded.model.bounding_box)
            };
            if let Some(bounding_box) = bounding_box {
                add_object_bounds(bounding_box);
            }
        }
    }
}

/// The distinct materials of an object.
struct MaterialTable {
    materials: Vec<ResolvedMaterial>,
    /// The index into `materials` for each of the object's parts.
    material_indices: Vec<usize>,
}

impl MaterialTable {
    fn new(part_materials: &[PartMaterial], space: ColorSpace, assets: &Assets) -> Self {
        let mut materials = Vec::new();
        let mut index_of = HashMap::new();
        let material_indices = part_materials.iter().map(|(settings, of_file)| {
            let of_file = of_file.as_deref().filter(|material| !material.is_plain);
            *index_of.entry((settings, of_file.map(|material| &material.name))).or_insert_with(
                || {
                    materials.push(ResolvedMaterial::new(settings, of_file, space, assets));
                    materials.len() - 1
                },
            )
        });
        Self { material_indices: material_indices.collect(), materials }
    }

    fn batch(
        &self,
        mesh_asset: &Arc<MeshAsset>,
        parts: Vec<usize>,
        instances: Vec<(Id, InstanceTransform)>,
    ) -> InstanceBatch {
        let mut draws = Vec::<(ResolvedMaterial, Vec<_>)>::new();
        let mut index_of = HashMap::new();
        let material_indices = parts.iter().map(|part| self.material_indices.get(*part));
        for (material_index, run) in material_indices
            .zip(&mesh_asset.mesh.parts)
            .filter_map(|(material_index, run)| Some((*material_index?, run)))
            .filter(|(_, run)| !run.is_empty())
        {
            let index = *index_of.entry(material_index).or_insert_with(|| {
                draws.push((self.materials[material_index].clone(), Vec::new()));
                draws.len() - 1
            });
            draws[index].1.push(run.clone());
        }
        let reads_vertex_normals = draws.iter().any(|(material, _)| {
            material.per_vertex || material.shader().is_some() || material.reads_tangents()
        });
        let mesh_asset =
            if reads_vertex_normals { mesh_asset.with_vertex_normals() } else { mesh_asset };
        for (material, _) in &mut draws {
            if mesh_asset.mesh.normals.is_empty() && material.model != ShadingModel::Custom {
                material.model = ShadingModel::Unlit;
            }
            material.double_sided |= mesh_asset.mesh.is_one_sided;
        }
        InstanceBatch { mesh_asset: mesh_asset.clone(), draws, parts, instances }
    }
}
