//! The few triangles that can touch one pixel, as a render scene of their own. Drawing those gives
//! the same pixel as drawing millions.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, UVec2};

use super::{Frame, InstanceBatch, InstanceTransform, MeshAsset, ResolvedMaterial, View};
use crate::scene::Id;

/// A frame cut down to the primitives that can touch one pixel. Each batch has one instance. Except
/// under a custom material, no vertex is shared.
pub struct Excerpt<'a> {
    pub frame: Frame,
    /// Where each batch of `frame` came from.
    origins: Vec<Origin<'a>>,
}

struct Origin<'a> {
    batch: &'a InstanceBatch,
    /// The indices of the triangles, lines or points that were taken.
    elements: Vec<Range<usize>>,
}

/// A triangle, line or point of the whole render scene.
pub struct Element {
    pub mesh_asset: Arc<MeshAsset>,
    pub material: ResolvedMaterial,
    /// The index among the shape's parts or the model's materials.
    pub part: usize,
    pub id: Id,
    pub instance: InstanceTransform,
    pub index: usize,
}

impl Frame {
    /// Cuts the frame down to what can touch `pixel`, which is counted from the top left.
    pub fn excerpt(&self, view: &View, size: UVec2, pixel: UVec2) -> Excerpt<'_> {
        let centre = View::point_of_pixel(pixel, size);
        let mut origins = Vec::new();
        let mut batches = Vec::new();
        for batch in &self.render_scene.batches {
            let mesh = &batch.mesh_asset.mesh;
            let bounding_box = &batch.mesh_asset.bounding_box;
            let width =
                if mesh.points.is_empty() { 2.0 } else { self.render_scene.point_size + 1.0 };
            let half_extent = DVec2::splat(width.into()) / size.as_dvec2();
            let frustum = view.frustum(centre - half_extent, centre + half_extent);
            // Any triangle of a user's shader may get here, and it has to keep its vertices' numbers.
            let custom = Vec::from_iter(
                batch.draws.iter().filter(|(material, _)| material.shader().is_some()),
            );
            for &(id, instance) in &batch.instances {
                let sphere = instance.sphere(bounding_box);
                for draw in custom
                    .iter()
                    .filter(|(material, _)| material.is_displaced() || !frustum.misses(sphere))
                {
                    let draws = vec![(*draw).clone()];
                    let instances = vec![(id, instance)];
                    batches.push(InstanceBatch {
                        mesh_asset: batch.mesh_asset.clone(),
                        draws,
                        parts: Vec::new(),
                        instances,
                    });
                    origins.push(Origin { batch, elements: draw.1.clone() });
                }
                if frustum.misses(sphere) || custom.len() == batch.draws.len() {
                    continue;
                }
                let elements = mesh.elements_in(&frustum.seen_from(instance.matrix()));
                if !elements.is_empty() {
                    batches.push(batch.narrowed(&elements, (id, instance)));
                    let elements = elements.into_iter().map(|index| index..index + 1).collect();
                    origins.push(Origin { batch, elements });
                }
            }
        }
        Excerpt { frame: self.of_batches(batches), origins }
    }

    pub fn alone(&self, element: &Element) -> Self {
        let (mesh_asset, index) = match element.material.shader() {
            Some(_) => (element.mesh_asset.clone(), element.index),
            None => (Arc::new(element.mesh_asset.narrowed(&[element.index])), 0),
        };
        self.of_batches(vec![InstanceBatch {
            draws: vec![(element.material.clone(), std::iter::once(index..index + 1).collect())],
            mesh_asset,
            parts: Vec::new(),
            instances: vec![(element.id, element.instance)],
        }])
    }
}

impl Excerpt<'_> {
    /// The element that a vertex of one of the excerpt's batches belongs to.
    pub fn element(&self, batch: usize, vertex: usize) -> Option<Element> {
        let Origin { batch: whole, elements } = self.origins.get(batch)?;
        let (id, instance) = self.frame.render_scene.batches[batch].instances[0];
        let mesh = &whole.mesh_asset.mesh;
        let index = elements.iter().cloned().flatten().nth(vertex / mesh.topology().corners())?;
        let contains_element = |run: &Range<usize>| run.contains(&index);
        Some(Element {
            mesh_asset: whole.mesh_asset.clone(),
            material: whole
                .draws
                .iter()
                .find(|(_, runs)| runs.iter().any(contains_element))?
                .0
                .clone(),
            part: whole.parts[mesh.parts.iter().position(contains_element)?],
            id,
            instance,
            index,
        })
    }
}

impl Element {
    pub fn vertices(&self) -> Vec<u32> {
        self.mesh_asset.mesh.indices(std::slice::from_ref(&(self.index..self.index + 1))).into()
    }
}

impl InstanceBatch {
    /// A batch of one instance with only `elements`, which are in ascending order. Custom materials
    /// are left out.
    fn narrowed(&self, elements: &[usize], instance: (Id, InstanceTransform)) -> Self {
        let new_index = |index: usize| elements.partition_point(|element| *element < index);
        let built_in = self.draws.iter().filter(|(material, _)| material.shader().is_none());
        let draws = built_in.map(|(material, runs)| {
            let runs = runs.iter().map(|run| new_index(run.start)..new_index(run.end));
            (material.clone(), Vec::from_iter(runs.filter(|run| !run.is_empty())))
        });
        Self {
            mesh_asset: Arc::new(self.mesh_asset.narrowed(elements)),
            draws: draws.filter(|(_, runs)| !runs.is_empty()).collect(),
            parts: Vec::new(),
            instances: vec![instance],
        }
    }
}

impl MeshAsset {
    /// A mesh of only `elements`, which are blended in the same order as in the whole mesh.
    fn narrowed(&self, elements: &[usize]) -> Self {
        let tangents = self.known_tangents().unwrap_or_default();
        Self::new(self.bounding_box, self.mesh.excerpt(elements, tangents))
            .taken_as_convex(self.is_convex())
    }
}
