//! The objects that block light, as the fits of shadow maps and occlusion maps see them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Frame, InstanceBatch, InstanceTransform, TextureBinding, TextureSlot};
use crate::mesh::BoundingSphere;
use crate::scene::material::{AlphaMode, TRANSMISSION};

/// One instance of a mesh that blocks light.
#[derive(Clone, Copy)]
pub struct Caster<'a> {
    pub batch: &'a InstanceBatch,
    pub instance: &'a InstanceTransform,
    pub bounds: BoundingSphere,
}

/// The casters that a map has to be fitted to.
pub struct Casters<'a> {
    /// The casters, the smallest first. A ground is not among them.
    pub fitted: Vec<Caster<'a>>,
    /// The bounds of the largest caster, if it is left out as a ground.
    pub ground: Option<BoundingSphere>,
    /// A hash of all that the map shows. It includes addresses, so it is valid only while its
    /// render scene lives.
    pub content: u64,
}

impl InstanceBatch {
    /// Whether the batch has triangles in the scene. Points and lines have no width to block light with.
    pub fn casts_shadows(&self) -> bool {
        !self.mesh_asset.mesh.triangles.is_empty()
            && !self.draws.iter().any(|(material, _)| material.covers_screen())
    }
}

impl<'a> Casters<'a> {
    /// The frame's casters whose bounds `is_reached` accepts.
    pub fn new(frame: &'a Frame, is_reached: impl Fn(BoundingSphere) -> bool) -> Self {
        let batches = frame.render_scene.batches.iter().filter(|batch| batch.casts_shadows());
        let all = batches.flat_map(|batch| {
            batch.instances.iter().map(move |(_, instance)| Caster {
                batch,
                instance,
                bounds: instance.sphere(&batch.mesh_asset.bounding_box),
            })
        });
        let mut fitted: Vec<_> =
            all.filter(|caster| caster.bounds.radius > 0.0 && is_reached(caster.bounds)).collect();
        let content = fitted.iter().fold(0u64, |sum, caster| sum.wrapping_add(caster.digest()));

        // A shadow between two objects lies within the outline of each, and a convex one casts none
        // on itself. So a wide ground need not be in the frustum.
        fitted.sort_by(|a, b| a.bounds.radius.total_cmp(&b.bounds.radius));
        let may_have_ground = fitted.len() > 1 && frame.render_scene.floor.is_none();
        let ground =
            fitted.pop_if(|largest| may_have_ground && largest.batch.mesh_asset.is_convex());
        Self { fitted, ground: ground.map(|caster| caster.bounds), content }
    }

    /// The casters' bounds, the smallest first. Without casters, it is the unit sphere.
    pub fn spheres(&self) -> Vec<BoundingSphere> {
        if self.fitted.is_empty() {
            return vec![BoundingSphere::UNIT];
        }
        self.fitted.iter().map(|caster| caster.bounds).collect()
    }
}

/// A sphere round all the `spheres`. It is tightest if they come smallest first.
pub fn enclosing(spheres: &[BoundingSphere]) -> BoundingSphere {
    spheres.iter().rev().copied().reduce(BoundingSphere::with).unwrap_or(BoundingSphere::UNIT)
}

impl Caster<'_> {
    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        Arc::as_ptr(&self.batch.mesh_asset).hash(&mut hasher);
        bytemuck::bytes_of(&self.instance.matrix().to_cols_array()).hash(&mut hasher);
        for (material, runs) in self
            .batch
            .draws
            .iter()
            .filter(|(material, _)| material.alpha != AlphaMode::Opaque || material.transmits())
        {
            let slots = [
                TextureSlot::Color,
                TextureSlot::Opacity,
                TextureSlot::Transmission,
                TextureSlot::Metallic,
            ];
            for map in slots.map(|slot| material.map(slot)) {
                let map_key = map.map(|TextureBinding { image, channel, sampling }| {
                    let uv_transform = sampling.map_from_uv().to_cols_array().map(f32::to_bits);
                    (
                        Arc::as_ptr(image),
                        channel,
                        sampling.filter,
                        sampling.wrap,
                        sampling.uses_second_uvs,
                        uv_transform,
                    )
                });
                map_key.hash(&mut hasher);
            }
            let transmission =
                material.layers().map_or(0.0, |layers| layers.number(&TRANSMISSION) as f32);
            (
                runs,
                [material.opacity, material.alpha_cutoff, transmission, material.metallic]
                    .map(f32::to_bits),
            )
                .hash(&mut hasher);
        }
        hasher.finish()
    }
}
