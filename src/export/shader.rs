//! Writes a Phong or Blinn material as a pair of shaders that draws the same picture.

mod glsl;
mod lights;

use std::path::{Path, PathBuf};

use glam::Mat2;

use crate::color::ColorSpace;
use crate::formats::shader::{self, ShaderSet};
use crate::formats::writing::{OverwritePolicy, SideFile};
use crate::frame::{InstanceBatch, RenderScene, ResolvedMaterial, TextureSlot};
use crate::glsl::ShaderStage;
use crate::problem::{Problem, Result};
use crate::scene::material::{AlphaMode, ShadingModel};
use crate::scene::render::ToneMap;
use crate::scene::{Camera, Id};
use crate::text::tr;
use glsl::Features;
use lights::LightFeatures;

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
        let operands = render_scene.solids.operands.iter().map(|(_, batch)| batch);
        let batches = (render_scene.batches.iter().chain(operands))
            .filter(|batch| batch.instances.iter().any(|(instance_id, _)| *instance_id == id));
        let materials =
            batches.flat_map(|batch| batch.materials_by_part().map(move |part| (batch, part)));
        let materials: Vec<_> = materials
            .filter(|(_, (part, material))| {
                is_covered(*part)
                    && matches!(material.model, ShadingModel::Phong | ShadingModel::Blinn)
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
        let features = features(render_scene, camera, &materials);
        let notice = render_scene.environment.is_some().then(|| {
            Problem::new(
                tr!("The written shader gets no light from the environment."),
                tr!("Set `model` back to compare the two."),
            )
        });
        Ok(Self {
            vertex: Some(features.vertex_shader()),
            fragment: features.fragment_shader(),
            notices: notice.into_iter().collect(),
        })
    }

    /// Copies shaders that are built in, and so cannot be edited where they are.
    pub fn copy_of(pair: &ShaderSet) -> Result<Self> {
        let text = |named: &Option<_>, stage| {
            named
                .as_ref()
                .map(|source| {
                    shader::read(source, stage).map(|code| code.files[0].text.to_string())
                })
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

fn features(render_scene: &RenderScene, camera: &Camera, materials: &UsedMaterials) -> Features {
    let first = materials[0].1;
    let normal_mapped = with_map(materials, TextureSlot::Normal);
    let has_vertex_colors = |batch: &InstanceBatch| {
        !batch.mesh_asset.mesh.colors.is_empty() || !batch.mesh_asset.mesh.alphas.is_empty()
    };
    Features {
        is_blinn: first.model == ShadingModel::Blinn,
        per_vertex: first.per_vertex,
        back_faces: !render_scene.cull
            || materials.iter().any(|(_, material)| material.double_sided),
        alpha: materials.iter().any(|(_, material)| material.alpha != AlphaMode::Opaque),
        vertex_colors: materials.iter().any(|(batch, _)| has_vertex_colors(batch)),
        emissive_map: with_map(materials, TextureSlot::Emissive).is_some(),
        normal_map: normal_mapped.is_some() && !first.per_vertex,
        slopes: normal_mapped.map_or(Mat2::IDENTITY, ResolvedMaterial::slopes_from_normal_map),
        opacity_channel: materials
            .iter()
            .find_map(|(_, material)| Some(material.map(TextureSlot::Opacity)?.channel)),
        is_orthographic: camera.height.is_some(),
        lights: LightFeatures::of(&render_scene.lights),
        is_srgb: render_scene.space == ColorSpace::Srgb,
        exposure: render_scene.grading.exposure,
        tone_map: tone_map_function(render_scene.grading.tone_map),
    }
}

/// The name and the source of the renderer's own GLSL function for a tone map.
fn tone_map_function(tone_map: ToneMap) -> Option<(&'static str, &'static str)> {
    let name = match tone_map {
        ToneMap::None => return None,
        ToneMap::Neutral => "neutral",
        ToneMap::Aces => "aces",
    };
    let mut functions = include_str!("../../shaders/display.glsl").split("\n\n");
    let source = functions.find(|function| function.contains(&format!("vec3 {name}(")));
    Some((name, source.expect("display.glsl has a function for each tone map")))
}
