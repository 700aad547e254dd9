//! Sorts the meshes of all objects into groups that are drawn together.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use super::{
    Alpha, Assets, InstanceTransform, LoadedModel, MeshAsset, ObjectBounds, RenderScene,
    ResolvedMaterial, Shader, TextureSlot, custom,
};
use crate::color::ColorSpace;
use crate::formats::model::{Material, Request};
use crate::formats::shader::Pair;
use crate::param::{ImageSource, Settings};
use crate::scene::material::{self, Model};
use crate::scene::{Id, Object, VISIBLE};

/// Triangles are sorted anew for each frame, if there are no more than these.
const MAX_SORTED: usize = 500_000;

/// Meshes that differ only in their places.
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
pub struct Alike<'a> {
    objects: Vec<&'a Object>,
    pub request: Option<Request>,
}

/// A complete material, with the model's own that it starts from.
type Look<'a> = (Settings, Option<&'a Material>);

impl InstanceBatch {
    /// Each with its index among the shape's parts or the model's materials.
    pub fn surfaces_by_part(&self) -> impl Iterator<Item = (usize, &ResolvedMaterial)> {
        self.parts.iter().zip(&self.mesh_asset.mesh.parts).filter_map(|(part, run)| {
            Some((*part, &self.draws.iter().find(|(_, runs)| runs.contains(run))?.0))
        })
    }

    pub fn has_blended(&self) -> bool {
        self.draws.iter().any(|(surface, _)| surface.alpha == Alpha::Blend)
    }

    /// For a convex mesh it is enough to blend the back faces first.
    pub fn is_sorted(&self, can_sort: bool) -> bool {
        can_sort && self.has_blended() && !self.mesh_asset.is_convex()
    }
}

impl RenderScene {
    pub fn culls(&self, batch: &InstanceBatch) -> bool {
        self.cull && !batch.draws.iter().any(|(surface, _)| surface.double_sided)
    }

    pub fn can_sort_blended(&self) -> bool {
        let concave = self.batches.iter().filter(|batch| batch.is_sorted(true));
        concave.map(|own| own.mesh_asset.mesh.triangles.len() * own.instances.len()).sum::<usize>()
            <= MAX_SORTED
    }
}

/// In the order of their first objects. Hidden ones are left out.
pub fn sort_alike(objects: &[Arc<Object>], space: ColorSpace) -> Vec<Alike<'_>> {
    let (mut sorted, mut index_of) = (Vec::new(), HashMap::new());
    for object in objects.iter().filter(|object| object.settings.is_on(&VISIBLE)) {
        let request = Request::of(&object.settings, space);
        let index = *index_of
            .entry((&object.shape, request.clone(), &object.material, &object.parts))
            .or_insert_with(|| {
                sorted.push(Alike { objects: Vec::new(), request });
                sorted.len() - 1
            });
        sorted[index].objects.push(object.as_ref());
    }
    sorted
}

impl<'a> Alike<'a> {
    pub fn first(&self) -> &'a Object {
        self.objects[0]
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.objects.iter().map(|object| object.id)
    }

    pub fn model<'b>(&self, assets: &'b Assets) -> Option<&'b Arc<LoadedModel>> {
        Some(&assets.model(self.request.as_ref()?)?.value)
    }

    /// One for each part of the shape, or each material of the model.
    fn looks<'b>(&self, assets: &'b Assets) -> Vec<Look<'b>> {
        let object = self.first();
        let of_model = |own: &'b Material| match self
            .model(assets)
            .is_some_and(|model| model.problem.is_some())
        {
            true => (material::completed(own.settings.clone()), None),
            false => (
                object.material_over(&own.settings, Some(&own.name)),
                Some(own).filter(|_| object.starts_from_file(Some(&own.name))),
            ),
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

    /// Any model has to be among the assets already.
    pub fn list_needs(
        &self,
        assets: &Assets,
        images: &mut HashSet<ImageSource>,
        shaders: &mut HashSet<Pair>,
    ) {
        for (own, _) in &self.looks(assets) {
            let maps = material::MAPS.iter().filter_map(|map| own.image(map).cloned());
            images.extend(maps.chain(custom::images(own)));
            shaders.extend(Pair::in_use(own));
        }
    }

    pub fn add_to(
        &self,
        batches: &mut Vec<InstanceBatch>,
        object_bounds: &mut Vec<ObjectBounds>,
        space: ColorSpace,
        assets: &Assets,
    ) {
        let material_table = MaterialTable::new(&self.looks(assets), space, assets);
        let model = self.model(assets);
        let place = |object: &&Object| {
            let inner = model.map_or(DAffine3::IDENTITY, |model| model.object_from_model(object));
            (object.id, InstanceTransform { object: object.transform(), inner })
        };
        let places: Vec<_> = self.objects.iter().map(place).collect();
        let mut add_object_bounds = |bounding_box| {
            object_bounds.extend(places.iter().map(|&(id, instance)| ObjectBounds {
                id,
                bounding_box,
                instance,
            }))
        };
        if let Some(shape) = &self.first().shape {
            let mesh_asset = assets.mesh_asset(shape, space);
            add_object_bounds(mesh_asset.bounding_box);
            batches.push(material_table.batch(
                &mesh_asset,
                (0..mesh_asset.mesh.parts.len()).collect(),
                places,
            ));
        } else if let Some(loaded) = model {
            add_object_bounds(loaded.model.bounding_box);
            batches.extend(loaded.model.pieces.iter().map(|piece| {
                let instances = places.iter().flat_map(|&(id, whole)| {
                    piece.places.iter().map(move |place| {
                        (id, InstanceTransform { inner: whole.inner * *place, ..whole })
                    })
                });
                material_table.batch(
                    &loaded.mesh_assets[piece.mesh],
                    piece.materials.clone(),
                    instances.collect(),
                )
            }));
        }
    }
}

/// The different surfaces of an object.
struct MaterialTable {
    surfaces: Vec<ResolvedMaterial>,
    /// For each of the object's parts.
    worn: Vec<usize>,
}

impl MaterialTable {
    fn new(looks: &[Look], space: ColorSpace, assets: &Assets) -> Self {
        let (mut surfaces, mut index_of) = (Vec::new(), HashMap::new());
        let worn = looks.iter().map(|(settings, of_file)| {
            let of_file = of_file.filter(|own| !own.is_plain);
            *index_of.entry((settings, of_file.map(|own| &own.name))).or_insert_with(|| {
                surfaces.push(ResolvedMaterial::new(settings, of_file, space, assets));
                surfaces.len() - 1
            })
        });
        Self { worn: worn.collect(), surfaces }
    }

    fn batch(
        &self,
        mesh_asset: &Arc<MeshAsset>,
        parts: Vec<usize>,
        instances: Vec<(Id, InstanceTransform)>,
    ) -> InstanceBatch {
        let (mut draws, mut index_of) = (Vec::<(ResolvedMaterial, Vec<_>)>::new(), HashMap::new());
        let worn = parts.iter().map(|part| self.worn.get(*part));
        for (worn, run) in worn
            .zip(&mesh_asset.mesh.parts)
            .filter_map(|(worn, run)| Some((*worn?, run)))
            .filter(|(_, run)| !run.is_empty())
        {
            let index = *index_of.entry(worn).or_insert_with(|| {
                draws.push((self.surfaces[worn].clone(), Vec::new()));
                draws.len() - 1
            });
            draws[index].1.push(run.clone());
        }
        let reads_vertex_normals = draws.iter().any(|(surface, _)| {
            surface.per_vertex
                || surface.shader().is_some()
                || surface.map(TextureSlot::Normal).is_some()
        });
        let mesh_asset =
            if reads_vertex_normals { mesh_asset.with_vertex_normals() } else { mesh_asset };
        for (surface, _) in &mut draws {
            let needs_tangents = surface.map(TextureSlot::Normal).is_some()
                || surface.shader().is_some_and(Shader::reads_tangents);
            match mesh_asset.mesh.normals.is_empty() {
                true if surface.model != Model::Custom => surface.model = Model::Unlit,
                // Here, so that the render thread need not wait for them.
                false if needs_tangents => _ = mesh_asset.tangents(),
                _ => {}
            }
        }
        InstanceBatch { mesh_asset: mesh_asset.clone(), draws, parts, instances }
    }
}
