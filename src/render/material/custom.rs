//! Materials with a user's shaders, which `custom.vert` and `custom.frag` wrap.

use std::sync::Arc;

use glam::{DMat4, DVec4, IVec2};

use super::interface::{Bindings, Material, SceneTexture, TextureSource, VertexInput};
use super::programs::Programs;
use super::variant::{LIGHTS_BLOCK_DEFINES, shadow_arguments};
use crate::formats::image::Usage;
use crate::frame::{
    BrdfTable, Custom, Shader, TextureBinding, TextureSlot, UniformContext, UniformValue,
};
use crate::gl::{Program, Uniform};
use crate::glsl::Type;
use crate::glsl::formulas::{MODEL_UNIFORM, VIEW_UNIFORM};
use crate::mesh::Topology;
use crate::problem::Result;
use crate::render::draw_list::{DrawBatch, DrawCall, Output};
use crate::render::gpu::log::Log;
use crate::render::gpu::textures::{Layout, TextureKey};
use crate::render::viewpoint::Viewpoint;
use crate::scene::light::LightKind;
use crate::scene::material::AlphaMode;
use crate::shader::{CubeMap, Instrumentation, ProgramVariant, SHADOW_FUNCTION, ShadowedLight};

/// A material that a user's shaders draw.
pub struct CustomMaterial<'a> {
    viewpoint: &'a Viewpoint<'a>,
    batch: &'a DrawBatch<'a>,
    call: &'a DrawCall<'a>,
    custom: &'a Custom,
    shader: &'a Arc<Shader>,
    context: UniformContext<'a>,
}

impl<'a> CustomMaterial<'a> {
    /// The material of a call, or `None` where a built-in shader draws it.
    pub fn new(
        viewpoint: &'a Viewpoint<'a>,
        batch: &'a DrawBatch<'a>,
        call: &'a DrawCall<'a>,
    ) -> Option<Self> {
        let custom = call.custom_shader().and(call.material.custom.as_deref())?;
        let shader = custom.compiled.shader.as_ref()?;
        let Viewpoint { frame, view, tile, .. } = viewpoint;
        let mut context = UniformContext::new(frame, view, tile.picture, call.shading.light_filter);
        if call.shading.output == Output::Depth {
            context.view = DMat4::from_translation(-viewpoint.eye);
            context.projection = viewpoint.clip_from_eye;
        }
        Some(Self { viewpoint, batch, call, custom, shader, context })
    }

    /// The `#define`s of `custom.frag`.
    fn defines(&self) -> String {
        let output = self.call.shading.output;
        let alpha = self.call.material.alpha;
        let is_flat = matches!(output, Output::FlatColor(_));
        let has_holes =
            alpha == AlphaMode::Cutout || alpha == AlphaMode::Blend && output != Output::Shaded;
        let switches = [
            ("#define @FLAT_COLOR", is_flat),
            ("#define @SCREEN", self.custom.covers_screen),
            ("#define @BLEND", alpha == AlphaMode::Blend),
            ("#define @LINEAR_BLEND", self.call.state.framebuffer_srgb),
            ("#define @CUTOUT", has_holes && !is_flat),
        ];
        let lines = switches.iter().filter(|(_, is_on)| *is_on).map(|(line, _)| line);
        let lines = lines.chain(&self.call.shading.patches().custom.header);
        let mut text: String = lines.flat_map(|line| [line, "\n"]).collect();
        let corner = self.viewpoint.tile.lower_left();
        if self.shader.reads_frag_coord && corner != IVec2::ZERO && output != Output::Depth {
            // A uniform could not be declared before the user's `#extension`s.
            text += &format!(
                "#define @MOVED_FRAG_COORD\n#define gl_FragCoord (gl_FragCoord + vec4({}, {}, 0, 0))\n",
                corner.x, corner.y
            );
        }
        text
    }

    /// The lights whose shadow maps the shaders read.
    fn shadowed_lights(&self) -> Vec<ShadowedLight> {
        let is_lit = matches!(self.call.shading.output, Output::Shaded | Output::Values);
        if !is_lit || self.shader.stages.mentions(SHADOW_FUNCTION) == 0 {
            return Vec::new();
        }
        let lights = &self.viewpoint.frame.render_scene.lights;
        let shadowed = lights.iter().enumerate().filter(|(_, light)| light.casts_shadows);
        let shadowed = shadowed.zip(shadow_arguments(self.viewpoint.shadows));
        let shadowed = shadowed.map(|((block_index, light), arguments)| ShadowedLight {
            scene_index: lights.iter().filter(|other| other.index < light.index).count(),
            block_index,
            is_directional: light.kind == LightKind::Directional,
            arguments,
            defines: &LIGHTS_BLOCK_DEFINES,
        });
        shadowed.collect()
    }

    /// The texture for a sampler. Without a value it is opaque black, as an unbound one is in OpenGL.
    fn texture_of(&self, value: Option<UniformValue>) -> TextureSource {
        match value {
            Some(UniformValue::Map(TextureBinding { image, sampling, .. }, is_decoded)) => {
                let usage = if is_decoded { Usage::Color } else { Usage::Data };
                let layout = if self.shader.has_qt_coordinates {
                    Layout::TopFirst { copy: 0 }
                } else {
                    Layout::BottomFirst(sampling.filter, sampling.wrap)
                };
                TextureSource::Image(image, TextureKey { usage, layout }, sampling)
            }
            Some(UniformValue::Texel(color)) => TextureSource::Texel(color),
            Some(UniformValue::CubeMap(kind)) => {
                let environment = self.viewpoint.frame.render_scene.environment.clone();
                TextureSource::CubeMap(environment.filter(|_| kind != CubeMap::Depth), kind)
            }
            Some(UniformValue::BrdfTable) => TextureSource::BrdfTable(BrdfTable::Tutorial),
            _ => TextureSource::Texel(DVec4::W),
        }
    }

    /// The primitives that the mesh is drawn as. A geometry shader may take its vertices as points.
    fn topology(&self) -> Topology {
        self.shader.stages.geometry_input.unwrap_or(self.batch.mesh_asset.mesh.topology())
    }

    /// The uniforms of `custom.vert` and `custom.frag`.
    fn wrapper_uniforms(&self, instance: usize) -> Vec<(&'static str, Uniform)> {
        let shading = &self.call.shading;
        let zoom =
            if shading.output == Output::Depth { DMat4::IDENTITY } else { self.viewpoint.zoom };
        let mut uniforms = vec![
            ("shapelight_zoom", Uniform::Mat4(zoom.as_mat4())),
            ("shapelight_point_size", Uniform::Float(self.viewpoint.frame.point_size())),
            ("shapelight_alpha_cutoff", Uniform::Float(self.call.material.alpha_cutoff)),
            ("shapelight_instance_index", Uniform::Float(instance as f32)),
        ];
        if let Output::FlatColor(color) = shading.output {
            uniforms.push(("shapelight_flat_color", Uniform::Vec3(color)));
        }
        if self.shader.stages.geometry.is_some() {
            let count = self.batch.mesh_asset.mesh.topology().corners() / self.topology().corners();
            uniforms.push(("shapelight_primitives_per_element", Uniform::Float(count as f32)));
        }
        if let Instrumentation::Cures(_) = shading.patches().instrumentation {
            let model = self.batch.instances[instance].matrix();
            uniforms.push((MODEL_UNIFORM, Uniform::Mat4(DMat4::from(model).as_mat4())));
            uniforms.push((VIEW_UNIFORM, Uniform::Mat4(self.context.view.as_mat4())));
        }
        uniforms.extend(&shading.patches().custom.uniforms);
        uniforms
    }
}

impl Material for CustomMaterial<'_> {
    fn program<'p>(
        &self,
        programs: &'p mut Programs,
        log: &mut Log,
    ) -> Result<Option<&'p Program>> {
        let variant = ProgramVariant {
            defines: self.defines(),
            shadows: self.shadowed_lights(),
            instrumentation: self.call.shading.patches().instrumentation.clone(),
        };
        programs.custom(self.shader, variant, log)
    }

    fn vertex_input(&self, program: &Program) -> VertexInput {
        let material = &self.call.material;
        let attributes = self.shader.attributes.iter();
        VertexInput::PerInstance {
            attributes: attributes
                .filter_map(|(name, attribute)| {
                    Some((program.attribute_location(name)?, *attribute))
                })
                .collect(),
            topology: self.topology(),
            sampling: material
                .map(TextureSlot::Color)
                .map_or(material.sampling, |map| map.sampling),
        }
    }

    fn bindings(&self, instance: usize) -> Bindings<'_> {
        let mut uniforms: Vec<(&str, _)> = self.wrapper_uniforms(instance);
        let mut textures = Vec::new();
        if !self.viewpoint.shadows.is_empty() {
            uniforms.push(("shapelight_eye", Uniform::Vec3(self.viewpoint.eye.as_vec3())));
            textures
                .push(("shapelight_shadow_maps", TextureSource::Scene(SceneTexture::ShadowMaps)));
        }
        let shading = &self.call.shading;
        let shows_unused = shading.output == Output::Values
            || shading.patches().instrumentation != Instrumentation::None;
        for binding in self.custom.bindings.iter().filter(|binding| binding.is_used || shows_unused)
        {
            let name: &str = &binding.name;
            let value =
                self.context.datum(binding, &self.call.material, &self.batch.instances[instance]);
            match (binding.kind, value) {
                (Type::Texture, value) | (Type::CubeMap, value @ Some(_)) => {
                    textures.push((name, self.texture_of(value)));
                }
                (Type::CubeMap | Type::OtherSampler, _) => {
                    textures.push((name, TextureSource::Unbound))
                }
                (kind, Some(UniformValue::Numbers(numbers))) => {
                    uniforms.push((name, Uniform::Numbers(kind, numbers)))
                }
                (kind, Some(UniformValue::Matrix(matrix))) => {
                    uniforms.push((name, Uniform::matrix(kind, matrix)))
                }
                _ => {}
            }
        }
        Bindings { uniforms, textures }
    }
}
