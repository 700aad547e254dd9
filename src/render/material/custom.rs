//! Materials with a user's shaders, which `custom.vert` and `custom.frag` wrap.

use std::sync::Arc;

use glam::{DMat4, DVec4, IVec2};

use super::interface::{Bindings, Material, TextureSource, VertexInput};
use super::programs::Programs;
use crate::formats::image::Usage;
use crate::frame::{Compiled, Shader, TextureBinding, TextureSlot, UniformContext, UniformValue};
use crate::gl::{Program, Uniform};
use crate::problem::Result;
use crate::render::draw_list::{DrawBatch, DrawCall, Output};
use crate::render::gpu::log::Log;
use crate::render::gpu::textures::{Layout, TextureKey};
use crate::render::viewpoint::Viewpoint;
use crate::scene::material::AlphaMode;
use crate::shader::Type;

/// A material that a user's shaders draw.
pub struct CustomMaterial<'a> {
    viewpoint: &'a Viewpoint<'a>,
    batch: &'a DrawBatch<'a>,
    call: &'a DrawCall<'a>,
    compiled: &'a Arc<Compiled>,
    shader: &'a Shader,
    context: UniformContext<'a>,
}

impl<'a> CustomMaterial<'a> {
    /// The material of a call, or `None` where a built-in shader draws it.
    pub fn new(
        viewpoint: &'a Viewpoint<'a>,
        batch: &'a DrawBatch<'a>,
        call: &'a DrawCall<'a>,
    ) -> Option<Self> {
        let shader = call.custom_shader()?;
        let compiled = &call.material.custom.as_ref()?.compiled;
        let Viewpoint { frame, view, tile, .. } = viewpoint;
        let mut context = UniformContext::new(frame, view, tile.picture, call.shading.light_filter);
        if call.shading.output == Output::Depth {
            context.view = DMat4::from_translation(-viewpoint.eye);
            context.projection = viewpoint.clip_from_eye;
        }
        Some(Self { viewpoint, batch, call, compiled, shader, context })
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
        programs.custom((self.compiled, self.shader), self.defines(), log)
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
            sampling: material
                .map(TextureSlot::Color)
                .map_or(material.sampling, |map| map.sampling),
        }
    }

    fn bindings(&self, instance: usize) -> Bindings<'_> {
        let mut uniforms: Vec<(&str, _)> = self.wrapper_uniforms(instance);
        let mut textures = Vec::new();
        for binding in &self.shader.uniforms {
            let name: &str = &binding.name;
            let value =
                self.context.datum(binding, &self.call.material, &self.batch.instances[instance]);
            match (binding.kind, value) {
                (Type::Texture, value) => textures.push((name, texture_of(value))),
                (Type::OtherSampler, _) => textures.push((name, TextureSource::Unbound)),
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

/// The texture for a `sampler2D`. Without a value it is opaque black, as an unbound one is in OpenGL.
fn texture_of(value: Option<UniformValue>) -> TextureSource {
    match value {
        Some(UniformValue::Map(TextureBinding { image, sampling, .. }, is_decoded)) => {
            let usage = if is_decoded { Usage::Color } else { Usage::Data };
            let layout = Layout::BottomFirst(sampling.filter, sampling.wrap);
            TextureSource::Image(image, TextureKey { usage, layout }, sampling)
        }
        Some(UniformValue::Texel(color)) => TextureSource::Texel(color),
        _ => TextureSource::Texel(DVec4::W),
    }
}
