//! Assembles a material's shader variant, with only the features that it uses. On a software
//! renderer, a branch that is never taken still costs its time.

use std::fmt::Write;
use std::sync::Arc;

use glam::Vec3;

use super::debug_output::DebugOutput;
use super::{Pass, PassKind};
use crate::color::ColorSpace;
use crate::frame::{
    AlphaMode, Grading, LightFilter, RenderScene, ResolvedMaterial, SHADOW_MAP_SIDE,
    ShadowProjection, TextureSlot, ToneMap, ViewMode,
};
use crate::gl::{Gl, Program, Uniform};
use crate::mesh::Mesh;
use crate::problem::Result;
use crate::scene::light::LightKind;
use crate::scene::material::Model;
use crate::scene::{MAX_LIGHTS, MAX_SHADOWS};

macro_rules! source {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $name))),*) };
}
pub(super) use source;

const PBR: (&str, bool) = ("PBR", true);
const DEBUG_OUTPUT: (&str, bool) = ("DEBUG_OUTPUT", true);
const TANGENTS: (&str, bool) = ("TANGENTS", true);

/// The names that a shader's `#ifdef`s ask for, each with whether it is defined.
pub type Features<const N: usize> = [(&'static str, bool); N];

/// How a shader variant samples one texture slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MapRead {
    pub unit: u32,
    channel: usize,
    /// The UV set that the map reads, if its UV transform or set differs from the material's.
    uv_set: Option<usize>,
}

/// All that selects one permutation of the built-in shaders. It is the key of the program cache.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    features: Features<24>,
    display: Features<5>,
    /// The view of `debug_views.glsl` that the variant shows.
    view: Option<&'static str>,
    /// The UV attribute that the variant takes for positions.
    uv_space: Option<&'static str>,
    /// How each texture slot is sampled, or `None` for a slot that is not.
    pub maps: [Option<MapRead>; 8],
    /// Where the directional, point and spot lights without shadows end in the sorted list.
    light_ends: [usize; 3],
    /// Each shadowed light's kind, its projection, and whether its PCF kernel is wide.
    shadows: Vec<(LightKind, ShadowProjection, bool)>,
}

impl Variant {
    pub fn new(material: &ResolvedMaterial, mesh: &Mesh, pass: &Pass, pass_kind: PassKind) -> Self {
        let render_scene = &pass.frame.render_scene;
        let is_caster = pass_kind == PassKind::ShadowCaster;
        let is_debug = pass_kind == PassKind::Debug;
        let is_object = matches!(pass_kind, PassKind::Object | PassKind::Debug);
        let view =
            view_name(render_scene.debug_settings.look).filter(|_| pass_kind == PassKind::Object);
        let model = if is_caster || view.is_some() { Model::Unlit } else { material.model };
        let alpha = if view.is_some() { AlphaMode::Opaque } else { material.alpha };
        let is_lit = model != Model::Unlit;
        let per_vertex = material.per_vertex;
        let lights = if is_lit { &render_scene.lights[..] } else { &[] };
        let (unshadowed, shadowed) =
            lights.split_at(lights.partition_point(|light| !light.casts_shadows));
        let has_environment = is_lit && render_scene.environment.is_some();
        let has_specular = model == Model::Pbr
            || material.specular != Vec3::ZERO
                && (has_environment
                    || lights.iter().any(|light| light.specular.max_element() > 0.0));
        let is_read = |slot: TextureSlot| match slot {
            TextureSlot::Normal if mesh.normals.is_empty() => false,
            _ if view.is_some() => true,
            TextureSlot::Color | TextureSlot::Opacity => !is_caster || alpha != AlphaMode::Opaque,
            TextureSlot::Specular => has_specular,
            _ => is_lit,
        };
        let maps = TextureSlot::ALL.map(|slot| {
            let map = material.map(slot).filter(|_| is_read(slot))?;
            // A packed image is read once for all its slots.
            let is_same = |other: TextureSlot| {
                is_read(other)
                    && other.is_color() == slot.is_color()
                    && material.map(other).is_some_and(|other_map| {
                        Arc::ptr_eq(&other_map.image, &map.image)
                            && other_map.sampling == map.sampling
                    })
            };
            let uv_set = (!map.sampling.has_same_uv_transform(&material.sampling))
                .then_some(map.sampling.uses_second_uvs.into());
            Some(MapRead {
                unit: TextureSlot::ALL.into_iter().position(is_same)? as u32,
                channel: map.channel,
                uv_set,
            })
        });
        let shows_tangents = render_scene.debug_settings.look == ViewMode::Tangents
            && view.is_some()
            && !mesh.uvs.is_empty();
        let is_per_pixel = is_lit && !per_vertex || view.is_some();
        // Along the lines of a wireframe, derivatives span no plane.
        let has_flat_normals = is_per_pixel && mesh.is_flat_shaded && !render_scene.wireframe;
        // An injected bug may show back faces all the same.
        let has_back_faces =
            pass.shows_back_faces(material) || !render_scene.injected_bugs.is_empty();
        Self {
            view,
            uv_space: (pass_kind == PassKind::UvLayout).then_some(
                if material.sampling.uses_second_uvs { "in_second_uv" } else { "in_uv" },
            ),
            features: [
                (DEBUG_OUTPUT.0, is_debug),
                (
                    "LIGHT_FILTER",
                    is_debug
                        || pass.query.light_filter != LightFilter::default()
                            && (is_object || pass_kind == PassKind::Floor),
                ),
                ("VIEW", view.is_some()),
                (
                    TANGENTS.0,
                    maps[TextureSlot::Normal as usize].is_some()
                        || shows_tangents && !mesh.normals.is_empty(),
                ),
                ("PER_PIXEL", is_per_pixel),
                ("FLAT_NORMALS", has_flat_normals),
                ("LIGHT_RANGES", lights.iter().any(|light| light.range.is_some())),
                ("SQUARED_CONES", lights.iter().any(|light| light.has_squared_cone)),
                ("PER_VERTEX", is_lit && per_vertex),
                ("BACK_FACES", is_lit && per_vertex && has_back_faces),
                ("BLINN", model == Model::Blinn),
                (PBR.0, model == Model::Pbr),
                ("HAS_SPECULAR", has_specular),
                ("ROUGHNESS_IS_GLOSS", is_lit && material.roughness_is_gloss),
                ("ENVIRONMENT", has_environment),
                ("VERTEX_COLORS", !is_caster && !mesh.colors.is_empty()),
                (
                    "VERTEX_ALPHA",
                    alpha != AlphaMode::Opaque
                        && pass_kind != PassKind::UvLayout
                        && !mesh.alphas.is_empty(),
                ),
                ("POINTS", !mesh.points.is_empty()),
                ("PER_MAP_UVS", maps.iter().flatten().any(|read| read.uv_set.is_some())),
                (
                    "ORTHOGRAPHIC",
                    (has_specular || is_debug || has_flat_normals || view.is_some())
                        && pass.frame.camera.height.is_some(),
                ),
                (
                    "CUTOUT",
                    alpha == AlphaMode::Cutout
                        || (is_caster || is_debug) && alpha == AlphaMode::Blend,
                ),
                ("BLEND", !is_caster && !is_debug && alpha == AlphaMode::Blend),
                ("FLOOR", pass_kind == PassKind::Floor),
                ("LIT", is_lit),
            ],
            display: display_features(
                render_scene,
                if is_object { render_scene.grading } else { Grading::NONE },
            ),
            maps,
            light_ends: [LightKind::Directional, LightKind::Point, LightKind::Spot]
                .map(|kind| unshadowed.partition_point(|light| light.kind <= kind)),
            shadows: shadowed
                .iter()
                .zip(pass.shadows)
                .map(|(light, view)| (light.kind, view.spread, light.has_wide_pcf()))
                .collect(),
        }
    }

    pub fn has_tangents(&self) -> bool {
        self.features.contains(&TANGENTS)
    }

    pub fn compile(&self, gl: &Gl) -> Result<Program> {
        let [directional, point, spot] = self.light_ends;
        let mut text = header(self.features.iter().chain(&self.display));
        let _ = writeln!(
            text,
            "#define MAX_LIGHTS {MAX_LIGHTS}\n#define MAX_SHADOWS {MAX_SHADOWS}\n#define SHADOW_MAP_SIDE {SHADOW_MAP_SIDE}.0\n\
             #define DIRECTIONAL_END {directional}\n#define POINT_END {point}\n#define SPOT_END {spot}"
        );
        text.extend(self.view.map(|name| format!("#define VIEW_{name}\n")));
        text.extend(self.uv_space.map(|uvs| format!("#define UV_SPACE {uvs}\n")));
        text.extend(
            DebugOutput::NAMES
                .map(|(output, name)| format!("#define DEBUG_{name} {}.0\n", output as u8)),
        );
        let mut each_map = String::new();
        for (slot, MapRead { unit, channel, uv_set }) in
            TextureSlot::ALL.into_iter().zip(self.maps).filter_map(|(slot, map)| Some((slot, map?)))
        {
            let channel = if slot.is_one_number() { format!("[{channel}]") } else { String::new() };
            let uv = uv_set.map_or("uv".into(), |set| {
                format!("texture_coordinates(uv_transform{unit}, mesh_uvs[{set}])")
            });
            let _ = writeln!(text, "#define {}_MAP texture(map{unit}, {uv}){channel}", upper(slot));
            let _ = write!(each_map, " MAP({}.0, map{unit}, {uv})", slot as u8);
        }
        let _ = writeln!(text, "#define EACH_MAP{each_map}");
        if !self.shadows.is_empty() {
            let each = self.shadows.iter().enumerate().map(|(layer, (kind, spread, is_wide))| {
                format!(" SHADOWED({layer}, {}, {}, {is_wide})", upper(kind), upper(spread))
            });
            let _ = writeln!(text, "#define SHADOWED_LIGHTS{}", each.collect::<String>());
        }
        text += source!("uvs.glsl", "lights.glsl", "debug_hooks.glsl");
        if self.features.contains(&("LIT", true)) {
            text += if self.shadows.is_empty() { "" } else { source!("shadows.glsl") };
            text += if self.features.contains(&PBR) {
                source!("environment.glsl", "brdf.glsl", "pbr.glsl", "light_loop.glsl")
            } else {
                source!("environment.glsl", "phong.glsl", "light_loop.glsl")
            };
        }
        let inspection = match self.view {
            Some(_) => source!("debug_textures.glsl", "debug_views.glsl"),
            None if self.features.contains(&DEBUG_OUTPUT) => source!("debug_textures.glsl"),
            None => "",
        };
        Program::new(
            gl,
            &[&text, source!("surface.vert")].concat(),
            &[&text, source!("display.glsl", "inputs.glsl"), inspection, source!("surface.frag")]
                .concat(),
        )
    }
}

/// The name of a view in `debug_views.glsl`, or `None` where the ordinary shader serves.
fn view_name(look: ViewMode) -> Option<&'static str> {
    Some(match look {
        ViewMode::Shaded | ViewMode::Term(_) | ViewMode::Checker => return None,
        ViewMode::Normals => "NORMALS",
        ViewMode::Tangents => "TANGENTS",
        ViewMode::Depth => "DEPTH",
        ViewMode::Faces => "FACES",
        ViewMode::MipLevel => "MIP_LEVEL",
        ViewMode::Map(_) => "MAP",
    })
}

/// An enum variant's name as the shaders spell it.
fn upper(name: impl std::fmt::Debug) -> String {
    format!("{name:?}").to_uppercase()
}

/// The uniforms through which injected bugs change `display.glsl`.
pub fn display_bug_uniforms(render_scene: &RenderScene) -> [(&'static str, Uniform); 2] {
    [
        ("srgb_encode_count", Uniform::Float(render_scene.gamma().encodings.into())),
        ("is_graded", Uniform::Float((render_scene.space == ColorSpace::Srgb).into())),
    ]
}

/// The `#define`s of `display.glsl`.
pub fn display_features(render_scene: &RenderScene, grading: Grading) -> Features<5> {
    [
        // One program serves all injected bugs, since a comparison tries them by the dozen.
        ("INJECTED_BUGS", !render_scene.injected_bugs.is_empty()),
        ("SRGB", render_scene.space == ColorSpace::Srgb && render_scene.injected_bugs.is_empty()),
        ("EXPOSURE", grading.exposure != 1.0),
        ("NEUTRAL", grading.tone_map == Some(ToneMap::Neutral)),
        ("ACES", grading.tone_map == Some(ToneMap::Aces)),
    ]
}

/// The `#version` line, and a `#define` for each feature that is on.
pub fn header<'a>(features: impl IntoIterator<Item = &'a (&'static str, bool)>) -> String {
    let defined = features.into_iter().filter(|(_, is_on)| *is_on);
    defined.fold("#version 330 core\n".into(), |text: String, (name, _)| {
        text + "#define " + name + "\n"
    })
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    /// GLSL 3.30 has an ASCII character set, and some drivers refuse other bytes even in comments.
    #[test]
    fn every_file_under_shaders_is_ascii() {
        let mut waiting = vec![PathBuf::from("shaders")];
        let mut checked = 0;
        while let Some(path) = waiting.pop() {
            if path.is_dir() {
                waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else {
                assert!(std::fs::read(&path).unwrap().is_ascii(), "{}", path.display());
                checked += 1;
            }
        }
        assert!(checked > 20);
    }
}
