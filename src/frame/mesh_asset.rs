//! A mesh with its bounding box, and derived data that is computed when first needed.

use std::sync::{Arc, Mutex, Once, OnceLock};

use glam::{DAffine3, Vec4};

use super::lod::Lod;
use crate::color::ColorSpace;
use crate::memory;
use crate::mesh::{BoundingBox, Clusters, Instance, Mesh, MeshBvh, Patches, Portion, Raycaster};
use crate::problem::Result;
use crate::progress::Progress;
use crate::shapes::{Shape, ShapeKind};

/// A mesh that instances share, with its bounding box and cached data such as tangents and LODs.
pub struct MeshAsset {
    pub mesh: Mesh,
    pub bounding_box: BoundingBox,
    patches: OnceLock<Patches>,
    is_convex: OnceLock<bool>,
    tangents: OnceLock<Vec<Vec4>>,
    against_normals: OnceLock<Portion>,
    clusters: OnceLock<Clusters>,
    bvh: OnceLock<MeshBvh>,
    bvh_start: Once,
    flattened: OnceLock<Arc<MeshAsset>>,
    with_tangents: OnceLock<Arc<MeshAsset>>,
    /// The levels of detail, the finest first.
    pub(super) lods: OnceLock<Vec<Lod>>,
    /// The latest copy that has only the first triangles.
    pub(super) laid: Mutex<Option<Arc<MeshAsset>>>,
}

impl MeshAsset {
    pub fn new(bounding_box: BoundingBox, mesh: Mesh) -> Self {
        Self {
            bounding_box,
            mesh,
            patches: OnceLock::new(),
            is_convex: OnceLock::new(),
            tangents: OnceLock::new(),
            against_normals: OnceLock::new(),
            clusters: OnceLock::new(),
            bvh: OnceLock::new(),
            bvh_start: Once::new(),
            flattened: OnceLock::new(),
            with_tangents: OnceLock::new(),
            lods: OnceLock::new(),
            laid: Mutex::default(),
        }
    }

    /// A shape with its defaults.
    pub(super) fn plain(kind: &'static ShapeKind) -> Arc<Self> {
        Arc::new(Self::of_shape(&Shape::new(kind), ColorSpace::Raw))
    }

    pub(super) fn of_shape(shape: &Shape, space: ColorSpace) -> Self {
        let mesh = shape.mesh(space);
        Self::new(mesh.bounding_box_about_origin(), mesh)
    }

    /// The mesh under one transform, as a part of an assembly.
    pub fn instance(&self, transform: DAffine3) -> Instance<'_> {
        let patches = self.patches.get_or_init(|| Patches::of(&self.mesh));
        Instance { mesh: &self.mesh, patches, transform }
    }

    /// Whether the mesh is convex. A fine mesh counts as not convex, since it would take too long
    /// to tell.
    pub fn is_convex(&self) -> bool {
        *self.is_convex.get_or_init(|| self.mesh.triangles.len() <= 2000 && self.mesh.is_convex())
    }

    pub(super) fn taken_as_convex(self, is_convex: bool) -> Self {
        Self { is_convex: is_convex.into(), ..self }
    }

    /// The triangles whose normals do not point out of their front.
    pub fn against_normals(&self) -> Portion {
        // Not inside `get_or_init`, for the reason that `Image::radiance` gives.
        let known = self.against_normals.get().copied();
        let found = known.unwrap_or_else(|| self.mesh.against_normals());
        *self.against_normals.get_or_init(|| found)
    }

    /// Casts rays at the mesh. The first call builds its BVH. For a large mesh that happens in the
    /// background, memory permitting, since one ray at every element is then far quicker.
    pub fn raycaster(self: &Arc<Self>) -> Raycaster<'_> {
        const LARGE: usize = 100_000;
        let build = |asset: &Self| _ = asset.bvh.set(MeshBvh::of(&asset.mesh));
        self.bvh_start.call_once(|| {
            if self.mesh.element_count() < LARGE {
                build(self);
            } else if has_room_for_bvh(&self.mesh) {
                let asset = self.clone();
                std::thread::spawn(move || build(&asset));
            }
        });
        Raycaster { mesh: &self.mesh, bvh: self.bvh.get() }
    }

    pub fn clusters(&self) -> &Clusters {
        self.clusters.get_or_init(|| Clusters::of(&self.mesh))
    }

    /// This mesh, or a copy with split vertices if it is flat-shaded. The built-in fragment shader
    /// finds face normals on its own, and all else needs them in the vertices.
    pub fn with_vertex_normals(self: &Arc<Self>) -> &Arc<Self> {
        if !self.mesh.is_flat_shaded {
            return self;
        }
        self.flattened.get_or_init(|| Arc::new(Self::new(self.bounding_box, self.mesh.flattened())))
    }

    /// This mesh, or a copy with MikkTSpace tangents if it is a model's that has none yet. They can
    /// need more vertices. A flat-shaded mesh has no vertex normals for them to go with.
    pub fn with_tangents(self: &Arc<Self>, progress: &Progress) -> Result<&Arc<Self>> {
        if !self.mesh.awaits_tangents || self.mesh.is_flat_shaded {
            return Ok(self);
        }
        if let Some(known) = self.with_tangents.get() {
            return Ok(known);
        }
        // Not inside `get_or_init`, for the reason that `Image::radiance` gives.
        let task = progress.task();
        let mut mesh = self.mesh.clone();
        mesh.complete_tangents(false, |done, total| task.report([0.0, 1.0], done, total))?;
        Ok(self.with_tangents.get_or_init(|| Arc::new(Self::new(self.bounding_box, mesh))))
    }

    /// The tangents, or `None` if they have yet to be computed.
    pub(super) fn known_tangents(&self) -> Option<&[Vec4]> {
        (!self.mesh.given_tangents.is_empty() || self.tangents.get().is_some())
            .then(|| self.tangents())
    }

    pub fn tangents(&self) -> &[Vec4] {
        match &self.mesh.given_tangents[..] {
            [] => self.tangents.get_or_init(|| self.mesh.tangents()),
            given => given,
        }
    }
}

fn has_room_for_bvh(mesh: &Mesh) -> bool {
    let mesh_bytes = memory::mesh_bytes(mesh.positions.len() as u64, mesh.triangles.len() as u64);
    memory::check(mesh_bytes + MeshBvh::bytes_for(mesh)).is_ok()
}
