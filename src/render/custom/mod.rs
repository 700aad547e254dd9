//! Draws with a user's shaders. They take one model matrix, so each place is a call of its own.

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
use crate::frame::{Alpha, Compiled, Datum, ResolvedMaterial, Shader, TextureSlot, UniformContext};
use crate::gl::{Gl, Program, Uniform};
use crate::problem::Result;
use crate::scene::material::Sampling;
use crate::shader::Type;
use resources::CustomResources;

/// Above those of the built-in shaders, which keep some bound for a whole pass.
const FIRST_UNIT: u32 = 16;

#[derive(Default)]
pub struct CustomMaterials {
    /// Of each shader in use, by their `#define`s. `None` where the driver refused the program.
    programs: Cache<Shared<Compiled>, Cache<String, Option<Program>>>,
    resources: CustomResources,
}

impl Pass<'_> {
    /// An ink or a checker in place of a surface, where that one's vertex shader puts it.
    pub(super) fn worn_over<'a>(
        &self,
        worn: &'a ResolvedMaterial,
        surface: &ResolvedMaterial,
    ) -> Cow<'a, ResolvedMaterial> {
        match self.shader_of(surface, PassKind::Helper) {
            Some(_) => Cow::Owned(ResolvedMaterial { emissive: worn.emissive, ..surface.clone() }),
            None => Cow::Borrowed(worn),
        }
    }

    /// `None` where a built-in shader draws the surface.
    pub(super) fn shader_of<'a>(
        &self,
        surface: &'a ResolvedMaterial,
        pass_kind: PassKind,
    ) -> Option<&'a Shader> {
        let shader = surface.shader()?;
        let has_own_outline =
            shader.has_own_vertex || shader.discards || surface.alpha != Alpha::Opaque;
        let is_used = match pass_kind {
            PassKind::Notes => true,
            _ if self.frame.render_scene.debug_settings.look.is_data() => false,
            PassKind::Object => true,
            PassKind::Caster => has_own_outline,
            PassKind::Helper => shader.has_own_vertex,
            PassKind::Floor | PassKind::Unwrapped => false,
        };
        is_used.then_some(shader)
    }
}

impl CustomMaterials {
    /// Returns whether the driver took the program.
    pub fn draw(
        &mut self,
        gl: &Gl,
        pass: &Pass,
        call: &DrawCall,
        gpu_cache: &mut GpuCache,
    ) -> Result<bool> {
        let DrawCall { mesh_asset, surface, runs, pass_kind, .. } = *call;
        let Some((custom, shader)) = surface.custom.as_ref().zip(surface.shader()) else {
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
        if pass_kind == PassKind::Caster {
            (context.view, context.projection) =
                (DMat4::from_translation(-pass.eye), pass.clip_from_eye);
        }
        let located = shader.attributes.iter();
        let located: Vec<_> = located
            .filter_map(|(name, own)| Some((program.attribute_location(name)?, *own)))
            .collect();
        let sampling =
            surface.map(TextureSlot::Color).map_or(&surface.sampling, |map| &map.sampling);
        for (number, instance) in call.places.iter().enumerate() {
            let (mut uniforms, mut units) = (our_uniforms(pass, call, number), FIRST_UNIT..);
            for binding in &shader.uniforms {
                // Samplers of two types must not share a unit, even if nothing is bound to it.
                let is_sampler = matches!(binding.kind, Type::Texture | Type::OtherSampler);
                let unit = if is_sampler { units.next() } else { None };
                uniforms.extend(unit.map(|unit| (binding.name, Uniform::Sampler(unit))));
                match (context.datum(binding, surface, instance), unit) {
                    (Some(Datum::Map(map, is_decoded)), Some(unit)) => {
                        let Sampling { filter, wrap, .. } = map.sampling;
                        let usage = if is_decoded { Usage::Color } else { Usage::Data };
                        let key = TextureKey { usage, layout: Layout::BottomFirst(filter, wrap) };
                        gpu_cache.texture(&map.image, key)?.bind(unit, filter, wrap);
                    }
                    (Some(Datum::Texel(color)), Some(unit)) => {
                        self.resources.bind_texel(gl, unit, color)?
                    }
                    (Some(Datum::Numbers(own)), _) => {
                        uniforms.push((binding.name, Uniform::Numbers(binding.kind, own)))
                    }
                    (Some(Datum::Matrix(own)), _) => {
                        uniforms.push((binding.name, Uniform::matrix(binding.kind, own)))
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
                call.away.is_some(),
            )?;
            if let Some(away) = call.away {
                geometry.reorder(&mesh_asset.mesh.furthest_first(runs, away));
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

/// For `custom.frag`, as is the next.
fn defines(pass: &Pass, DrawCall { surface, pass_kind, .. }: &DrawCall, shader: &Shader) -> String {
    let is_blended = surface.alpha == Alpha::Blend;
    let has_holes = surface.alpha == Alpha::Cutout || is_blended && *pass_kind != PassKind::Object;
    let switches = [
        ("NOTES", *pass_kind == PassKind::Notes),
        ("FLAT_COLOR", *pass_kind == PassKind::Helper),
        ("BLEND", is_blended),
        ("CUTOUT", has_holes && *pass_kind != PassKind::Helper),
    ];
    let on = switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| (name, 1));
    let notes = [
        ("IDENTITY", DebugOutput::Identity),
        ("ID_PASS", DebugOutput::Survey),
        ("WRITTEN", DebugOutput::Light),
        ("FIRST_INPUT", DebugOutput::Input),
    ];
    let all = on.chain(notes.map(|(name, note)| (name, note as u8)));
    let mut text: String =
        all.map(|(name, number)| format!("#define @{name} {number}.0\n")).collect();
    let corner = pass.tile.lower_left();
    if shader.reads_frag_coord && corner != glam::IVec2::ZERO && *pass_kind != PassKind::Caster {
        // A uniform could not be declared before the user's `#extension`s.
        text += &format!(
            "#define gl_FragCoord (gl_FragCoord + vec4({}, {}, 0, 0))\n",
            corner.x, corner.y
        );
    }
    text
}

/// `number` counts the places of the call.
fn our_uniforms(pass: &Pass, call: &DrawCall, number: usize) -> Vec<(&'static str, Uniform)> {
    let (query, view, surface) = (pass.query, pass.view, call.surface);
    let zoom = if call.pass_kind == PassKind::Caster { DMat4::IDENTITY } else { pass.zoom };
    let is_glass_noted = call.pass_kind == PassKind::Notes && surface.alpha == Alpha::Blend;
    let note = [
        query.note as usize + query.channel,
        query.number + number,
        call.mesh_asset.mesh.topology().corners(),
    ];
    let depth = Vec3::new(view.near as f32, view.far as f32, view.camera.height.is_some().into());
    vec![
        ("shapelight_zoom", Uniform::Mat4(zoom.as_mat4())),
        ("shapelight_point_size", Uniform::Float(pass.frame.render_scene.point_size)),
        (
            "shapelight_alpha_cutoff",
            Uniform::Float(if is_glass_noted { query.least_alpha } else { surface.alpha_cutoff }),
        ),
        ("shapelight_flat_color", Uniform::Vec3(surface.emissive)),
        ("shapelight_debug_query", Uniform::Vec3(note.map(|own| own as f32).into())),
        ("shapelight_depth_range", Uniform::Vec3(depth)),
    ]
}
