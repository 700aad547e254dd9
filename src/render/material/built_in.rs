//! The unlit, Phong, Blinn and PBR materials, which `surface.vert` and `surface.frag` draw.

use std::sync::Arc;

use super::interface::{Bindings, Material, SceneTexture, TextureSource, VertexInput};
use super::programs::Programs;
use super::variant::{MapRead, Variant};
use crate::formats::image::Usage;
use crate::frame::{BrdfTable, ResolvedMaterial, TextureBinding};
use crate::gl::{Program, Uniform};
use crate::problem::Result;
use crate::render::draw_list::{DrawBatch, Shading};
use crate::render::gpu::log::Log;
use crate::render::gpu::textures::{Layout, TextureKey};
use crate::render::viewpoint::Viewpoint;
use crate::scene::material::ShadingModel;

/// A material that a variant of the built-in shaders draws.
pub struct BuiltInMaterial<'a> {
    viewpoint: &'a Viewpoint<'a>,
    material: &'a ResolvedMaterial,
    shading: &'a Shading,
    is_mirrored: bool,
    variant: Variant,
}

impl<'a> BuiltInMaterial<'a> {
    pub fn new(
        viewpoint: &'a Viewpoint<'a>,
        batch: &DrawBatch,
        material: &'a ResolvedMaterial,
        shading: &'a Shading,
    ) -> Self {
        let variant = Variant::new(viewpoint, &batch.mesh_asset.mesh, material, shading);
        Self { viewpoint, material, shading, is_mirrored: batch.is_mirrored, variant }
    }

    fn texture_key(
        &self,
        read: &MapRead,
        TextureBinding { image, sampling, .. }: &TextureBinding,
    ) -> TextureKey {
        let needs_other_sampler = |other: &TextureBinding| {
            Arc::ptr_eq(&other.image, image)
                && (other.sampling.filter, other.sampling.wrap) != (sampling.filter, sampling.wrap)
        };
        let needs_copy = self.material.maps.values().any(needs_other_sampler);
        let usage = if self.shading.decodes_maps && read.slot.is_color() {
            image.color_usage(self.material.uses_alpha_of(read.slot))
        } else {
            Usage::Data
        };
        let copy = if needs_copy { read.sampler as u32 } else { 0 };
        TextureKey { usage, layout: Layout::TopFirst { copy } }
    }
}

impl Material for BuiltInMaterial<'_> {
    fn program<'p>(
        &self,
        programs: &'p mut Programs,
        log: &mut Log,
    ) -> Result<Option<&'p Program>> {
        programs.built_in(self.variant.clone(), log)
    }

    fn vertex_input(&self, _: &Program) -> VertexInput {
        VertexInput::Instanced { has_tangents: self.variant.has_tangents() }
    }

    fn bindings(&self, _: usize) -> Bindings<'_> {
        let viewpoint = self.viewpoint;
        let render_scene = &viewpoint.frame.render_scene;
        let mut uniforms = self.material.uniforms();
        let mut textures = Vec::new();
        uniforms.extend([
            ("clip_from_eye", Uniform::Mat4(viewpoint.clip_from_eye.as_mat4())),
            ("view_direction", Uniform::Vec3(viewpoint.view.camera.front().as_vec3())),
            ("handedness", Uniform::Float(if self.is_mirrored { -1.0 } else { 1.0 })),
            ("point_size", Uniform::Float(viewpoint.frame.point_size())),
            ("exposure", Uniform::Float(render_scene.grading.exposure)),
        ]);
        for read in self.variant.maps() {
            let Some(map) = self.material.map(read.slot) else { continue };
            let [sampler, uv_transform] = read.uniform_names();
            // Of the slots that share a sampler, the last decides the texture.
            textures.retain(|(name, _)| *name != sampler);
            let key = self.texture_key(read, map);
            textures.push((sampler, TextureSource::Image(map.image.clone(), key, map.sampling)));
            uniforms.push((uv_transform, Uniform::Mat3(map.sampling.map_from_uv().into())));
        }
        if !viewpoint.shadows.is_empty() {
            textures.push(("shadow_maps", TextureSource::Scene(SceneTexture::ShadowMaps)));
        }
        if let Some(view) = viewpoint.occlusion {
            let range = view.range.map_or(1e6, |range| range / (2.0 * view.radius));
            textures.push(("occlusion_maps", TextureSource::Scene(SceneTexture::OcclusionMaps)));
            uniforms.extend([
                ("occlusion_centre", Uniform::Vec3((view.centre - viewpoint.eye).as_vec3())),
                ("occlusion_radius", Uniform::Float(view.radius as f32)),
                ("occlusion_range", Uniform::Float(range as f32)),
            ]);
        }
        if let Some(environment) = &render_scene.environment {
            textures.push(("radiance_atlas", TextureSource::Scene(SceneTexture::Radiance)));
            uniforms.extend([
                ("environment_from_world", Uniform::Mat3(environment.image_from_world.as_mat3())),
                ("environment_strength", Uniform::Float(environment.strength)),
            ]);
        }
        if self.material.model == ShadingModel::Pbr {
            textures.extend([
                ("dfg_table", TextureSource::BrdfTable(BrdfTable::Dfg)),
                ("sheen_table", TextureSource::BrdfTable(BrdfTable::Sheen)),
            ]);
        }
        if self.material.transmits() {
            textures.push(("scene_behind", TextureSource::Scene(SceneTexture::Behind)));
            uniforms.push((
                "picture_from_eye",
                Uniform::Mat4(viewpoint.view.clip_from_eye().as_mat4()),
            ));
        }
        uniforms.extend(&self.shading.patches().built_in.uniforms);
        Bindings { uniforms, textures }
    }
}
