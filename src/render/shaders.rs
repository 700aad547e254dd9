//! Assembles a surface's program with only the features that it uses. On a software renderer,
//! a branch that is never taken still costs its time.

use std::fmt::Write;
use std::sync::Arc;

use glam::Vec3;

use super::debug_output::DebugOutput;
use super::{Pass, PassKind};
use crate::color::ColorSpace;
use crate::frame::{
    Alpha, Grading, LightFilter, Look, RenderScene, ResolvedMaterial, SHADOW_MAP_SIDE, Spread,
    TextureSlot, ToneMap,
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
const NOTES: (&str, bool) = ("DEBUG_OUTPUT", true);
const TANGENTS: (&str, bool) = ("TANGENTS", true);

/// The names that a shader's `#ifdef`s ask for, each with whether it is defined.
pub type Features<const N: usize> = [(&'static str, bool); N];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MapRead {
    pub unit: u32,
    channel: usize,
    /// Which set it reads, if it does not lie as the material's keys say.
    own_uvs: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    features: Features<24>,
    display: Features<5>,
    /// The view of `debug_views.glsl` that it shows.
    view: Option<&'static str>,
    /// The set of UVs that it takes for positions.
    uv_space: Option<&'static str>,
    /// For each slot that is read.
    pub maps: [Option<MapRead>; 8],
    /// Where the directional, point and spot lights without shadows end in the sorted list.
    light_ends: [usize; 3],
    /// With whether the blur is wide.
    shadows: Vec<(LightKind, Spread, bool)>,
}

impl Variant {
    pub fn new(surface: &ResolvedMaterial, mesh: &Mesh, pass: &Pass, pass_kind: PassKind) -> Self {
        let (render_scene, is_caster) = (&pass.frame.render_scene, pass_kind == PassKind::Caster);
        let (is_noted, is_object) =
            (pass_kind == PassKind::Notes, matches!(pass_kind, PassKind::Object | PassKind::Notes));
        let view =
            view_name(render_scene.debug_settings.look).filter(|_| pass_kind == PassKind::Object);
        let model = if is_caster || view.is_some() { Model::Unlit } else { surface.model };
        let alpha = if view.is_some() { Alpha::Opaque } else { surface.alpha };
        let (is_lit, per_vertex) = (model != Model::Unlit, surface.per_vertex);
        let lights = if is_lit { &render_scene.lights[..] } else { &[] };
        let (plain, shadowed) =
            lights.split_at(lights.partition_point(|light| !light.casts_shadows));
        let has_environment = is_lit && render_scene.environment.is_some();
        let is_glossy = model == Model::Pbr
            || surface.specular != Vec3::ZERO
                && (has_environment
                    || lights.iter().any(|light| light.specular.max_element() > 0.0));
        let is_read = |slot: TextureSlot| match slot {
            TextureSlot::Normal if mesh.normals.is_empty() => false,
            _ if view.is_some() => true,
            TextureSlot::Color | TextureSlot::Opacity => !is_caster || alpha != Alpha::Opaque,
            TextureSlot::Specular => is_glossy,
            _ => is_lit,
        };
        let maps = TextureSlot::ALL.map(|slot| {
            let map = surface.map(slot).filter(|_| is_read(slot))?;
            // A packed image is read once for all its slots.
            let is_same = |other: TextureSlot| {
                is_read(other)
                    && other.is_color() == slot.is_color()
                    && surface.map(other).is_some_and(|own| {
                        Arc::ptr_eq(&own.image, &map.image) && own.sampling == map.sampling
                    })
            };
            let own_uvs = (!map.sampling.lies_as(&surface.sampling))
                .then_some(map.sampling.uses_second_uvs.into());
            Some(MapRead {
                unit: TextureSlot::ALL.into_iter().position(is_same)? as u32,
                channel: map.channel,
                own_uvs,
            })
        });
        let shows_tangents = render_scene.debug_settings.look == Look::Tangents
            && view.is_some()
            && !mesh.uvs.is_empty();
        let is_per_pixel = is_lit && !per_vertex || view.is_some();
        // Along the lines of a wireframe, derivatives span no plane.
        let has_flat_normals = is_per_pixel && mesh.is_flat_shaded && !render_scene.wireframe;
        // A mistake may show them all the same.
        let has_back_faces =
            pass.shows_back_faces(surface) || !render_scene.injected_bugs.is_empty();
        Self {
            view,
            uv_space: (pass_kind == PassKind::Unwrapped)
                .then_some(if surface.sampling.uses_second_uvs { "in_second_uv" } else { "in_uv" }),
            features: [
                (NOTES.0, is_noted),
                (
                    "LIGHT_FILTER",
                    is_noted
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
                ("HAS_SPECULAR", is_glossy),
                ("ROUGHNESS_IS_GLOSS", is_lit && surface.roughness_is_gloss),
                ("ENVIRONMENT", has_environment),
                ("VERTEX_COLORS", !is_caster && !mesh.colors.is_empty()),
                (
                    "VERTEX_ALPHA",
                    alpha != Alpha::Opaque
                        && pass_kind != PassKind::Unwrapped
                        && !mesh.alphas.is_empty(),
                ),
                ("POINTS", !mesh.points.is_empty()),
                ("PER_MAP_UVS", maps.iter().flatten().any(|read| read.own_uvs.is_some())),
                (
                    "ORTHOGRAPHIC",
                    (is_glossy || is_noted || has_flat_normals || view.is_some())
                        && pass.frame.camera.height.is_some(),
                ),
                (
                    "CUTOUT",
                    alpha == Alpha::Cutout || (is_caster || is_noted) && alpha == Alpha::Blend,
                ),
                ("BLEND", !is_caster && !is_noted && alpha == Alpha::Blend),
                ("FLOOR", pass_kind == PassKind::Floor),
                ("LIT", is_lit),
            ],
            display: display_features(
                render_scene,
                if is_object { render_scene.grading } else { Grading::NONE },
            ),
            maps,
            light_ends: [LightKind::Directional, LightKind::Point, LightKind::Spot]
                .map(|kind| plain.partition_point(|light| light.kind <= kind)),
            shadows: shadowed
                .iter()
                .zip(pass.shadows)
                .map(|(light, view)| (light.kind, view.spread, light.has_wide_blur()))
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
                .map(|(note, name)| format!("#define DEBUG_{name} {}.0\n", note as u8)),
        );
        let mut each_map = String::new();
        for (slot, MapRead { unit, channel, own_uvs }) in
            TextureSlot::ALL.into_iter().zip(self.maps).filter_map(|(slot, map)| Some((slot, map?)))
        {
            let channel = if slot.is_one_number() { format!("[{channel}]") } else { String::new() };
            let uv = own_uvs
                .map_or("uv".into(), |set| format!("texture_coordinates(uv_transform{unit}, mesh_uvs[{set}])"));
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
            text += match self.features.contains(&PBR) {
                true => source!("environment.glsl", "brdf.glsl", "pbr.glsl", "light_loop.glsl"),
                false => source!("environment.glsl", "phong.glsl", "light_loop.glsl"),
            };
        }
        let inspection = match self.view {
            Some(_) => source!("debug_textures.glsl", "debug_views.glsl"),
            None if self.features.contains(&NOTES) => source!("debug_textures.glsl"),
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

/// `None` where the ordinary shader serves.
fn view_name(look: Look) -> Option<&'static str> {
    Some(match look {
        Look::Shaded | Look::Term(_) | Look::Checker => return None,
        Look::Normals => "NORMALS",
        Look::Tangents => "TANGENTS",
        Look::Depth => "DEPTH",
        Look::Faces => "FACES",
        Look::MipLevel => "MIP_LEVEL",
        Look::Map(_) => "MAP",
    })
}

/// A variant's name as the shaders spell it.
fn upper(name: impl std::fmt::Debug) -> String {
    format!("{name:?}").to_uppercase()
}

/// For `display.glsl`, as is the next.
pub fn flawed_display(render_scene: &RenderScene) -> [(&'static str, Uniform); 2] {
    [
        ("srgb_encode_count", Uniform::Float(render_scene.gamma().encodings.into())),
        ("is_graded", Uniform::Float((render_scene.space == ColorSpace::Srgb).into())),
    ]
}

pub fn display_features(render_scene: &RenderScene, grading: Grading) -> Features<5> {
    [
        // One program serves all mistakes, since a comparison tries them by the dozen.
        ("INJECTED_BUGS", !render_scene.injected_bugs.is_empty()),
        ("SRGB", render_scene.space == ColorSpace::Srgb && render_scene.injected_bugs.is_empty()),
        ("EXPOSURE", grading.exposure != 1.0),
        ("NEUTRAL", grading.tone_map == Some(ToneMap::Neutral)),
        ("ACES", grading.tone_map == Some(ToneMap::Aces)),
    ]
}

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
