//! Writes a Phong or Blinn material as a pair of shaders that draws the same picture.
//!
//! In the templates, `@if name` or `@if !name` keeps the lines up to its `@end`.

use std::path::{Path, PathBuf};

use glam::Mat2;

use crate::color::ColorSpace;
use crate::formats::shader::{self, Pair};
use crate::formats::writing::{OverwritePolicy, SideFile};
use crate::frame::{AlphaMode, InstanceBatch, RenderScene, ResolvedMaterial, TextureSlot, ToneMap};
use crate::problem::{Problem, Result};
use crate::scene::material::Model;
use crate::scene::{Camera, Id};
use crate::shader::ShaderStage;
use crate::text::tr;

/// The least size of the shader's array of lights, so that a light which is added later shines too.
const LEAST_LIGHTS: usize = 4;

/// The GLSL source of a material's shaders, ready to be saved.
pub struct ShaderExport {
    /// The vertex shader, or `None` if the material has none.
    vertex: Option<String>,
    fragment: String,
    pub notices: Vec<Problem>,
}

impl ShaderExport {
    /// Generates shaders for the parts of the object that `is_covered` picks by their indices. The
    /// parts that share the first one's model and shading get the same picture.
    pub fn new(
        render_scene: &RenderScene,
        camera: &Camera,
        id: Id,
        is_covered: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let batches = render_scene
            .batches
            .iter()
            .filter(|batch| batch.instances.iter().any(|(instance_id, _)| *instance_id == id));
        let materials =
            batches.flat_map(|batch| batch.materials_by_part().map(move |part| (batch, part)));
        let materials: Vec<_> = materials
            .filter(|(_, (part, material))| {
                is_covered(*part) && matches!(material.model, Model::Phong | Model::Blinn)
            })
            .map(|(batch, (_, material))| (batch, material))
            .filter(|(_, material)| material.custom.is_none())
            .collect();
        if materials.is_empty() {
            return Err(Problem::new(
                tr!(
                    "Only a Phong or Blinn material of a visible object can be written as a shader."
                ),
                tr!("Show the object, and set its `model` to one of the two."),
            ));
        }
        let switches = switches(render_scene, camera, &materials);
        let substitutions = substitutions(render_scene, &materials);
        let fill = |template| expand_template(template, &switches, &substitutions);
        let has_shadows = render_scene.lights.iter().any(|light| light.casts_shadows);
        let notice = (has_shadows || render_scene.environment.is_some()).then(|| {
            Problem::new(
                tr!("A custom shader gets no shadows and no light from the environment."),
                tr!("Set `model` back to compare the two."),
            )
        });
        Ok(Self {
            vertex: Some(fill(include_str!("../../shaders/written/material.vert"))),
            fragment: fill(include_str!("../../shaders/written/material.frag")),
            notices: notice.into_iter().collect(),
        })
    }

    /// Copies shaders that are built in, and so cannot be edited where they are.
    pub fn copy_of(pair: &Pair) -> Result<Self> {
        let text = |named: &Option<_>, stage| {
            named
                .as_ref()
                .map(|source| shader::load(source, stage).map(|loaded| loaded.text))
                .transpose()
        };
        let fragment = text(&pair.fragment, ShaderStage::Fragment)?.unwrap_or_default();
        Ok(Self { vertex: text(&pair.vertex, ShaderStage::Vertex)?, fragment, notices: Vec::new() })
    }

    /// The files that [`Self::save`] writes, with the fragment shader last.
    pub fn paths(&self, fragment: &Path) -> Vec<PathBuf> {
        self.vertex
            .iter()
            .map(|_| fragment.with_extension("vert"))
            .chain([fragment.into()])
            .collect()
    }

    /// Writes the fragment shader, and the vertex shader as its side file.
    pub fn save(&self, fragment: &Path, policy: &OverwritePolicy) -> Result<()> {
        let vertex = self.vertex.iter().zip(self.paths(fragment)).map(|(text, path)| SideFile {
            path,
            fill: Box::new(|out| out.write_all(text.as_bytes())),
        });
        policy.write_with_side_files(fragment, &Vec::from_iter(vertex), |out| {
            out.write_all(self.fragment.as_bytes())
        })
    }
}

/// The materials that the shaders have to cover, each with its batch.
type UsedMaterials<'a> = [(&'a InstanceBatch, &'a ResolvedMaterial)];

fn with_map<'a>(materials: &'a UsedMaterials, slot: TextureSlot) -> Option<&'a ResolvedMaterial> {
    materials.iter().map(|(_, material)| *material).find(|material| material.map(slot).is_some())
}

fn slopes(materials: &UsedMaterials) -> Mat2 {
    with_map(materials, TextureSlot::Normal)
        .map_or(Mat2::IDENTITY, ResolvedMaterial::slopes_from_normal_map)
}

fn switches(
    render_scene: &RenderScene,
    camera: &Camera,
    materials: &UsedMaterials,
) -> Vec<(&'static str, bool)> {
    let first = materials[0].1;
    let has = |slot| with_map(materials, slot).is_some();
    let has_vertex_colors = |batch: &InstanceBatch| {
        !batch.mesh_asset.mesh.colors.is_empty() || !batch.mesh_asset.mesh.alphas.is_empty()
    };
    vec![
        ("blinn", first.model == Model::Blinn),
        ("per_vertex", first.per_vertex),
        (
            "back_faces",
            !render_scene.cull || materials.iter().any(|(_, material)| material.double_sided),
        ),
        ("alpha", materials.iter().any(|(_, material)| material.alpha != AlphaMode::Opaque)),
        ("vertex_colors", materials.iter().any(|(batch, _)| has_vertex_colors(batch))),
        ("emissive_map", has(TextureSlot::Emissive)),
        ("normal_map", has(TextureSlot::Normal) && !first.per_vertex),
        ("opacity_map", has(TextureSlot::Opacity)),
        ("slopes", slopes(materials) != Mat2::IDENTITY),
        ("orthographic", camera.height.is_some()),
        ("range", render_scene.lights.iter().any(|light| light.range.is_some())),
        ("squared_cone", render_scene.lights.iter().any(|light| light.has_squared_cone)),
        ("srgb", render_scene.space == ColorSpace::Srgb),
        ("exposure", render_scene.grading.exposure != 1.0),
        ("tone_map", render_scene.grading.tone_map.is_some()),
    ]
}

fn substitutions(
    render_scene: &RenderScene,
    materials: &UsedMaterials,
) -> Vec<(&'static str, String)> {
    let tone_name =
        if render_scene.grading.tone_map == Some(ToneMap::Aces) { "aces" } else { "neutral" };
    let mut functions = include_str!("../../shaders/display.glsl").split("\n\n");
    let tone_map = functions.find(|function| function.contains(&format!("vec3 {tone_name}(")));
    let channel = with_map(materials, TextureSlot::Opacity)
        .and_then(|material| material.map(TextureSlot::Opacity))
        .map_or(0, |map| map.channel);
    vec![
        ("$LIGHTS", render_scene.lights.len().max(LEAST_LIGHTS).to_string()),
        ("$TONE_MAP", tone_map.unwrap_or_default().into()),
        ("$TONE_NAME", tone_name.into()),
        ("$EXPOSURE", format!("{:?}", render_scene.grading.exposure)),
        ("$CHANNEL", "rgba"[channel..=channel].into()),
        (
            "$SLOPES",
            slopes(materials).to_cols_array().map(|value| format!("{:?}", value + 0.0)).join(", "),
        ),
        ("$READ", if render_scene.space == ColorSpace::Srgb { "linear" } else { "map" }.into()),
    ]
}

fn expand_template(
    template: &str,
    switches: &[(&str, bool)],
    substitutions: &[(&str, String)],
) -> String {
    let template = template
        .replace("$MATERIAL\n", include_str!("../../shaders/written/material.glsl"))
        .replace("$LIGHTING\n", include_str!("../../shaders/written/lighting.glsl"));
    let mut text = String::new();
    let mut conditions = Vec::new();
    for line in template.lines() {
        if let Some(name) = line.strip_prefix("@if ") {
            conditions
                .push(switches.contains(&(name.trim_start_matches('!'), !name.starts_with('!'))));
        } else if line == "@end" {
            conditions.pop();
        } else if !conditions.contains(&false) {
            text.extend([line, "\n"]);
        }
    }
    substitutions.iter().fold(text, |text, (word, value)| text.replace(word, value))
}
