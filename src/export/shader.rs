//! Writes a Phong or Blinn material as a pair of shaders that draws the same picture.
//!
//! In the templates, `@if name` or `@if !name` keeps the lines up to its `@end`.

use std::path::{Path, PathBuf};

use glam::Mat2;

use crate::color::ColorSpace;
use crate::formats::shader::{self, Pair};
use crate::formats::writing::{OverwritePolicy, SideFile};
use crate::frame::{Alpha, InstanceBatch, RenderScene, ResolvedMaterial, TextureSlot, ToneMap};
use crate::problem::{Problem, Result};
use crate::scene::material::Model;
use crate::scene::{Camera, Id};
use crate::shader::ShaderStage;
use crate::text::tr;

/// So that a light which is added later shines too.
const LEAST_LIGHTS: usize = 4;

pub struct WrittenShaders {
    /// Unless the material has none.
    vertex: Option<String>,
    fragment: String,
    pub notices: Vec<Problem>,
}

impl WrittenShaders {
    /// For the parts of the object that `is_covered` picks by their indices. Those that share the
    /// first one's model and shading get the same picture.
    pub fn new(
        render_scene: &RenderScene,
        camera: &Camera,
        id: Id,
        is_covered: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let batches = render_scene
            .batches
            .iter()
            .filter(|own| own.instances.iter().any(|(member, _)| *member == id));
        let worn = batches.flat_map(|batch| batch.surfaces_by_part().map(move |own| (batch, own)));
        let worn: Vec<_> = worn
            .filter(|(_, (part, own))| {
                is_covered(*part) && matches!(own.model, Model::Phong | Model::Blinn)
            })
            .map(|(batch, (_, surface))| (batch, surface))
            .filter(|(_, surface)| surface.custom.is_none())
            .collect();
        if worn.is_empty() {
            return Err(Problem::new(
                tr!(
                    "Only a Phong or Blinn material of a visible object can be written as a shader."
                ),
                tr!("Show the object, and set its `model` to one of the two."),
            ));
        }
        let (switches, words) = (switches(render_scene, camera, &worn), words(render_scene, &worn));
        let fill = |template| filled(template, &switches, &words);
        let has_shadows = render_scene.lights.iter().any(|own| own.casts_shadows);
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

    /// Of shaders that are built in, and so cannot be edited where they are.
    pub fn copy_of(pair: &Pair) -> Result<Self> {
        let text = |named: &Option<_>, step| {
            named.as_ref().map(|own| shader::load(own, step).map(|own| own.text)).transpose()
        };
        let fragment = text(&pair.fragment, ShaderStage::Fragment)?.unwrap_or_default();
        Ok(Self { vertex: text(&pair.vertex, ShaderStage::Vertex)?, fragment, notices: Vec::new() })
    }

    /// The fragment shader's comes last.
    pub fn paths(&self, fragment: &Path) -> Vec<PathBuf> {
        self.vertex
            .iter()
            .map(|_| fragment.with_extension("vert"))
            .chain([fragment.into()])
            .collect()
    }

    /// The vertex shader is a side file.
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

type Worn<'a> = [(&'a InstanceBatch, &'a ResolvedMaterial)];

fn with_map<'a>(worn: &'a Worn, slot: TextureSlot) -> Option<&'a ResolvedMaterial> {
    worn.iter().map(|(_, surface)| *surface).find(|own| own.map(slot).is_some())
}

fn slopes(worn: &Worn) -> Mat2 {
    with_map(worn, TextureSlot::Normal)
        .map_or(Mat2::IDENTITY, ResolvedMaterial::slopes_from_normal_map)
}

fn switches(render_scene: &RenderScene, camera: &Camera, worn: &Worn) -> Vec<(&'static str, bool)> {
    let (first, has) = (worn[0].1, |slot| with_map(worn, slot).is_some());
    let is_painted = |batch: &InstanceBatch| {
        !batch.mesh_asset.mesh.colors.is_empty() || !batch.mesh_asset.mesh.alphas.is_empty()
    };
    vec![
        ("blinn", first.model == Model::Blinn),
        ("per_vertex", first.per_vertex),
        ("back_faces", !render_scene.cull || worn.iter().any(|(_, own)| own.double_sided)),
        ("alpha", worn.iter().any(|(_, own)| own.alpha != Alpha::Opaque)),
        ("vertex_colors", worn.iter().any(|(batch, _)| is_painted(batch))),
        ("emissive_map", has(TextureSlot::Emissive)),
        ("normal_map", has(TextureSlot::Normal) && !first.per_vertex),
        ("opacity_map", has(TextureSlot::Opacity)),
        ("slopes", slopes(worn) != Mat2::IDENTITY),
        ("orthographic", camera.height.is_some()),
        ("range", render_scene.lights.iter().any(|light| light.range.is_some())),
        ("squared_cone", render_scene.lights.iter().any(|light| light.has_squared_cone)),
        ("srgb", render_scene.space == ColorSpace::Srgb),
        ("exposure", render_scene.grading.exposure != 1.0),
        ("tone_map", render_scene.grading.tone_map.is_some()),
    ]
}

fn words(render_scene: &RenderScene, worn: &Worn) -> Vec<(&'static str, String)> {
    let tone_name =
        if render_scene.grading.tone_map == Some(ToneMap::Aces) { "aces" } else { "neutral" };
    let mut functions = include_str!("../../shaders/display.glsl").split("\n\n");
    let tone_map = functions.find(|own| own.contains(&format!("vec3 {tone_name}(")));
    let channel = with_map(worn, TextureSlot::Opacity)
        .and_then(|own| own.map(TextureSlot::Opacity))
        .map_or(0, |own| own.channel);
    vec![
        ("$LIGHTS", render_scene.lights.len().max(LEAST_LIGHTS).to_string()),
        ("$TONE_MAP", tone_map.unwrap_or_default().into()),
        ("$TONE_NAME", tone_name.into()),
        ("$EXPOSURE", format!("{:?}", render_scene.grading.exposure)),
        ("$CHANNEL", "rgba"[channel..=channel].into()),
        ("$SLOPES", slopes(worn).to_cols_array().map(|own| format!("{:?}", own + 0.0)).join(", ")),
        ("$READ", if render_scene.space == ColorSpace::Srgb { "linear" } else { "map" }.into()),
    ]
}

fn filled(template: &str, switches: &[(&str, bool)], words: &[(&str, String)]) -> String {
    let template = template
        .replace("$MATERIAL\n", include_str!("../../shaders/written/material.glsl"))
        .replace("$LIGHTING\n", include_str!("../../shaders/written/lighting.glsl"));
    let (mut text, mut conditions) = (String::new(), Vec::new());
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
    words.iter().fold(text, |text, (word, value)| text.replace(word, value))
}
