//! Draws with a user's shaders. They take one model matrix, so each instance is a draw call of its
//! own.

mod resources;

use std::borrow::Cow;

use by_address::ByAddress;
use glam::{DMat4, Vec3};

use super::debug_output::DebugOutput;
use super::draw_submitter::DrawCall;
use super::gpu_cache::{Cache, GpuCache, Shared};
use super::textures::{Layout, TextureKey};
use super::{Pass, PassKind};
use crate::formats::image::Usage;
use crate::frame::{
    AlphaMode, Compiled, ResolvedMaterial, Shader, TextureSlot, UniformContext, UniformValue,
};
use crate::gl::{Gl, Program, Uniform};
use crate::problem::Result;
use crate::scene::material::Sampling;
use crate::shader::Type;
use resources::CustomResources;

/// The first texture unit for a user's samplers. It lies above those of the built-in shaders, which
/// keep some bound for a whole pass.
const FIRST_UNIT: u32 = 16;

/// The programs and GPU resources of the materials that have a user's shaders.
#[derive(Default)]
pub struct CustomMaterials {
    /// The programs of each shader in use, by their `#define`s. `None` where the driver refused the
    /// program.
    programs: Cache<Shared<Compiled>, Cache<String, Option<Program>>>,
    resources: CustomResources,
}

impl Pass<'_> {
    /// The material that draws a flat colour or a checker in place of `material`, where that one's
    /// vertex shader puts it.
    pub(super) fn overridden<'a>(
        &self,
        override_material: &'a ResolvedMaterial,
        material: &ResolvedMaterial,
    ) -> Cow<'a, ResolvedMaterial> {
        match self.shader_of(material, PassKind::Gizmo) {
            Some(_) => Cow::Owned(ResolvedMaterial {
                emissive: override_material.emissive,
                ..material.clone()
            }),
            None => Cow::Borrowed(override_material),
        }
    }

    /// The user's shader for a material in this kind of pass, or `None` where a built-in shader
    /// draws it.
    pub(super) fn shader_of<'a>(
        &self,
        material: &'a ResolvedMaterial,
        pass_kind: PassKind,
    ) -> Option<&'a Shader> {
        let shader = material.shader()?;
        let has_own_outline =
            shader.has_own_vertex || shader.discards || material.alpha != AlphaMode::Opaque;
        let is_used = match pass_kind {
            PassKind::Debug => true,
            _ if self.frame.render_scene.debug_settings.look.is_data() => false,
            PassKind::Object => true,
            PassKind::ShadowCaster => has_own_outline,
            PassKind::Gizmo => shader.has_own_vertex,
            PassKind::Floor | PassKind::UvLayout => false,
        };
        is_used.then_some(shader)
    }
}

impl CustomMaterials {
    /// Issues a draw call for each instance. Returns whether the driver took the program.
    pub fn draw(
        &mut self,
        gl: &Gl,
        pass: &Pass,
        call: &DrawCall,
        gpu_cache: &mut GpuCache,
    ) -> Result<bool> {
        let DrawCall { mesh_asset, material, runs, pass_kind, .. } = *call;
        let Some((custom, shader)) = material.custom.as_ref().zip(material.shader()) else {
            return Ok(false);
        };
        let variants =
            self.programs.get_mut(ByAddress(custom.compiled.clone()), |_| Ok(Cache::default()))?;
        let link = |defines: &String| Ok(gpu_cache.log.unless_failed(shader.wrapped(gl, defines)));
        let Some(program) = variants.get(defines(pass, call, shader), link)? else {
            return Ok(false);
        };
        let mut context =
            UniformContext::new(pass.frame, &pass.view, pass.tile.picture, pass.query.light_filter);
        if pass_kind == PassKind::ShadowCaster {
            context.view = DMat4::from_translation(-pass.eye);
            context.projection = pass.clip_from_eye;
        }
        let located = shader.attributes.iter();
        let located: Vec<_> = located
            .filter_map(|(name, attribute)| Some((program.attribute_location(name)?, *attribute)))
            .collect();
        let sampling =
            material.map(TextureSlot::Color).map_or(&material.sampling, |map| &map.sampling);
        for (index, instance) in call.transforms.iter().enumerate() {
            let mut uniforms = wrapper_uniforms(pass, call, index);
            let mut units = FIRST_UNIT..;
            for binding in &shader.uniforms {
                // Samplers of two types must not share a unit, even if nothing is bound to it.
                let is_sampler = matches!(binding.kind, Type::Texture | Type::OtherSampler);
                let unit = if is_sampler { units.next() } else { None };
                uniforms.extend(unit.map(|unit| (binding.name, Uniform::Sampler(unit))));
                match (context.datum(binding, material, instance), unit) {
                    (Some(UniformValue::Map(map, is_decoded)), Some(unit)) => {
                        let Sampling { filter, wrap, .. } = map.sampling;
                        let usage = if is_decoded { Usage::Color } else { Usage::Data };
                        let key = TextureKey { usage, layout: Layout::BottomFirst(filter, wrap) };
                        gpu_cache.texture(&map.image, key)?.bind(unit, filter, wrap);
                    }
                    (Some(UniformValue::Texel(color)), Some(unit)) => {
                        self.resources.bind_texel(gl, unit, color)?
                    }
                    (Some(UniformValue::Numbers(numbers)), _) => {
                        uniforms.push((binding.name, Uniform::Numbers(binding.kind, numbers)))
                    }
                    (Some(UniformValue::Matrix(matrix)), _) => {
                        uniforms.push((binding.name, Uniform::matrix(binding.kind, matrix)))
                    }
                    _ => {}
                }
            }
            program.bind(&uniforms);
            let geometry = self.resources.geometry(
                gl,
                (mesh_asset, runs),
                located.clone(),
                sampling,
                call.sort_direction.is_some(),
            )?;
            if let Some(sort_direction) = call.sort_direction {
                geometry.reorder(&mesh_asset.mesh.sorted_back_to_front(runs, sort_direction));
            }
            geometry.draw(1);
        }
        Ok(true)
    }

    pub fn free_unused(&mut self) {
        self.programs.sweep(0);
        self.resources.free_unused();
    }
}

/// The `#define`s of `custom.frag`.
fn defines(
    pass: &Pass,
    DrawCall { material, pass_kind, .. }: &DrawCall,
    shader: &Shader,
) -> String {
    let is_blended = material.alpha == AlphaMode::Blend;
    let has_holes =
        material.alpha == AlphaMode::Cutout || is_blended && *pass_kind != PassKind::Object;
    let switches = [
        ("DEBUG_OUTPUT", *pass_kind == PassKind::Debug),
        ("FLAT_COLOR", *pass_kind == PassKind::Gizmo),
        ("BLEND", is_blended),
        ("CUTOUT", has_holes && *pass_kind != PassKind::Gizmo),
    ];
    let on = switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| (name, 1));
    let outputs = [
        ("IDENTITY", DebugOutput::Identity),
        ("ID_PASS", DebugOutput::IdPass),
        ("WRITTEN", DebugOutput::Light),
        ("FIRST_INPUT", DebugOutput::Input),
    ];
    let all = on.chain(outputs.map(|(name, output)| (name, output as u8)));
    let mut text: String =
        all.map(|(name, number)| format!("#define @{name} {number}.0\n")).collect();
    let corner = pass.tile.lower_left();
    if shader.reads_frag_coord
        && corner != glam::IVec2::ZERO
        && *pass_kind != PassKind::ShadowCaster
    {
        // A uniform could not be declared before the user's `#extension`s.
        text += &format!(
            "#define gl_FragCoord (gl_FragCoord + vec4({}, {}, 0, 0))\n",
            corner.x, corner.y
        );
    }
    text
}

/// The uniforms of `custom.vert` and `custom.frag`, for the call's instance at `index`.
fn wrapper_uniforms(pass: &Pass, call: &DrawCall, index: usize) -> Vec<(&'static str, Uniform)> {
    let query = pass.query;
    let view = pass.view;
    let material = call.material;
    let zoom = if call.pass_kind == PassKind::ShadowCaster { DMat4::IDENTITY } else { pass.zoom };
    let is_blended_debug = call.pass_kind == PassKind::Debug && material.alpha == AlphaMode::Blend;
    let debug_query = [
        query.output as usize + query.channel,
        query.first_id + index,
        call.mesh_asset.mesh.topology().corners(),
    ];
    let depth = Vec3::new(view.near as f32, view.far as f32, view.camera.height.is_some().into());
    vec![
        ("shapelight_zoom", Uniform::Mat4(zoom.as_mat4())),
        ("shapelight_point_size", Uniform::Float(pass.frame.render_scene.point_size)),
        (
            "shapelight_alpha_cutoff",
            Uniform::Float(if is_blended_debug { query.min_alpha } else { material.alpha_cutoff }),
        ),
        ("shapelight_flat_color", Uniform::Vec3(material.emissive)),
        ("shapelight_debug_query", Uniform::Vec3(debug_query.map(|value| value as f32).into())),
        ("shapelight_depth_range", Uniform::Vec3(depth)),
    ]
}
