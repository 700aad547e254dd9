//! Levels of detail (LODs): simplified meshes that are drawn in drafts.

use std::collections::HashSet;
use std::f64::consts::PI;
use std::sync::Arc;

use super::{Frame, InstanceBatch, InstanceTransform, MeshAsset, RenderScene};
use crate::problem::Result;
use crate::progress::Progress;

/// The fewest triangles of a heavy scene. With fewer, the time goes to the pixels.
const HEAVY_TRIANGLES: u64 = 50_000;
/// A mesh with no more triangles than this is not simplified further.
const LIGHT_TRIANGLES: usize = 32;
/// The triangle budget at the full resolution and at a lower one, in pixels of an object's
/// projected disc. Hidden triangles count too.
const PIXELS_PER_TRIANGLE: [f64; 2] = [4.0, 12.0];
const MAX_ERROR_PIXELS: f64 = 2.0;

/// One level of detail of a mesh.
pub(super) struct Lod {
    mesh_asset: Arc<MeshAsset>,
    /// How far the LOD deviates from the full mesh, in the mesh's units.
    error: f64,
}

impl MeshAsset {
    /// This mesh, and then those of its LODs that have been made.
    pub fn with_its_lods(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        let lods = self.lods.get().into_iter().flatten();
        std::iter::once(self).chain(lods.map(|lod| &lod.mesh_asset))
    }

    fn make_lods(&self, progress: &Progress) -> Result<Vec<Lod>> {
        let mut lods = Vec::<Lod>::new();
        loop {
            let (finer, error) =
                lods.last().map_or((self, 0.0), |lod| (&lod.mesh_asset, lod.error));
            let count = finer.mesh.triangles.len();
            if count <= LIGHT_TRIANGLES {
                return Ok(lods);
            }
            let tangents = finer.known_tangents().unwrap_or_default();
            let (mesh, added_error) = finer.mesh.simplified(tangents, progress)?;
            if !(1..count * 3 / 4).contains(&mesh.triangles.len()) {
                return Ok(lods);
            }
            let mesh_asset =
                Arc::new(Self::new(self.bounding_box, mesh).taken_as_convex(self.is_convex()));
            lods.push(Lod { mesh_asset, error: error + f64::from(added_error) });
        }
    }
}

impl RenderScene {
    pub fn is_heavy(&self) -> bool {
        self.triangles >= HEAVY_TRIANGLES
    }

    /// Whether LODs may be drawn: the scene is heavy, and the triangles themselves are not what is
    /// shown.
    fn may_be_simplified(&self) -> bool {
        let debug_settings = &self.debug_settings;
        let shows_triangles = self.wireframe
            || debug_settings.edges
            || debug_settings.normal_arrows
            || debug_settings.uv_layout
            || debug_settings.triangles.is_some()
            || debug_settings.vertex_numbers;
        // Behind glass, the scene is drawn a second time.
        let is_heavy_twice = || 2 * self.triangles >= HEAVY_TRIANGLES && self.has_transmission();
        (self.is_heavy() || is_heavy_twice()) && !shows_triangles
    }

    pub fn lacks_lods(&self) -> bool {
        self.may_be_simplified()
            && self.batches.iter().any(|batch| batch.mesh_asset.lods.get().is_none())
    }

    pub fn has_all_meshes_of(&self, other: &Self) -> bool {
        let meshes: HashSet<_> =
            self.batches.iter().map(|batch| Arc::as_ptr(&batch.mesh_asset)).collect();
        other.batches.iter().all(|batch| meshes.contains(&Arc::as_ptr(&batch.mesh_asset)))
    }

    /// Builds the missing LODs, for the largest meshes first. It keeps to one thread, and leaves
    /// the others to the frames.
    pub fn make_lods(&self, progress: &Progress) -> Result<()> {
        let mut batches = Vec::from_iter(&self.batches);
        batches.sort_by_key(|batch| {
            std::cmp::Reverse(batch.mesh_asset.mesh.triangles.len() * batch.instances.len())
        });
        for InstanceBatch { mesh_asset, .. } in batches {
            if mesh_asset.lods.get().is_none() {
                _ = mesh_asset.lods.set(mesh_asset.make_lods(progress)?);
            }
        }
        Ok(())
    }
}

impl InstanceBatch {
    /// The batch with `mesh_asset`, which has the same parts, in place of its mesh, and with no
    /// instances.
    fn with_mesh(&self, mesh_asset: &Arc<MeshAsset>) -> Self {
        let parts = &self.mesh_asset.mesh.parts;
        let lod_run = |run: &std::ops::Range<usize>| {
            mesh_asset.mesh.parts[parts.partition_point(|part| part.end <= run.start)].clone()
        };
        let draws = self.draws.iter();
        Self {
            mesh_asset: mesh_asset.clone(),
            draws: draws
                .map(|(material, runs)| (material.clone(), runs.iter().map(lod_run).collect()))
                .collect(),
            parts: self.parts.clone(),
            instances: Vec::new(),
        }
    }
}

impl Frame {
    /// The frame with LODs for a picture of `height` pixels, or `None` if nothing may be
    /// simplified.
    pub fn with_lods(&self, height: u32) -> Option<Self> {
        if !self.quality.is_draft()
            || self.gizmos.probed.is_some()
            || !self.render_scene.may_be_simplified()
        {
            return None;
        }
        let mut batches = Vec::new();
        for batch in &self.render_scene.batches {
            let is_displaced = batch.draws.iter().any(|(material, _)| material.is_displaced());
            let lods =
                batch.mesh_asset.lods.get().filter(|_| !is_displaced).map_or(&[][..], |lods| lods);
            let mut by_lod = vec![Vec::new(); lods.len() + 1];
            for instance in &batch.instances {
                by_lod[self.select_lod(&batch.mesh_asset, lods, &instance.1, height)]
                    .push(*instance);
            }
            let mesh_assets = batch.mesh_asset.with_its_lods();
            let used = mesh_assets.zip(by_lod).filter(|(_, instances)| !instances.is_empty());
            batches.extend(used.map(|(mesh_asset, instances)| InstanceBatch {
                instances,
                ..batch.with_mesh(mesh_asset)
            }));
        }
        let is_same =
            |(a, b): (&InstanceBatch, &InstanceBatch)| Arc::ptr_eq(&a.mesh_asset, &b.mesh_asset);
        let has_changed = batches.len() > self.render_scene.batches.len()
            || !batches.iter().zip(&self.render_scene.batches).all(is_same);
        has_changed.then(|| self.of_batches(batches))
    }

    /// The level of detail for an instance, where 0 is the full mesh.
    fn select_lod(
        &self,
        mesh_asset: &MeshAsset,
        lods: &[Lod],
        instance: &InstanceTransform,
        height: u32,
    ) -> usize {
        if lods.is_empty() {
            return 0;
        }
        let sphere = instance.sphere(&mesh_asset.bounding_box);
        let pixels_at = |depth: f64| {
            f64::from(height) / 2.0 / self.camera.half_height_at(depth.max(f64::MIN_POSITIVE))
        };
        let distance = sphere.centre.distance(self.camera.position);
        // What surrounds the eye is judged as if its nearest surface were a little way off.
        let nearest = (distance - sphere.radius).max(sphere.radius / 8.0);
        let radius = (sphere.radius * pixels_at(distance)).min(height.into());
        let is_coarse = self.quality.scale() < 1.0;
        let budget = PI * radius * radius / PIXELS_PER_TRIANGLE[usize::from(is_coarse)];
        let max_error =
            MAX_ERROR_PIXELS / pixels_at(nearest) * mesh_asset.bounding_box.radius / sphere.radius;
        let finer = [mesh_asset].into_iter().chain(lods.iter().map(|lod| &*lod.mesh_asset));
        let helps = |(finer, lod): &(&MeshAsset, &Lod)| {
            finer.mesh.triangles.len() as f64 > budget && lod.error <= max_error
        };
        finer.zip(lods).take_while(helps).count()
    }
}
