//! Assembles a material's shader variant, with only the features that it uses. On a software
//! renderer, a branch that is never taken still costs its time.

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use glam::Vec3;

use crate::frame::{
    Grading, LAMP_POINTS, Layers, LightShadow, MAX_SHADOW_VIEWS, OCCLUSION_AXES,
    OCCLUSION_MAP_SIDE, ResolvedMaterial, SHADOW_MAP_SIDE, TextureSlot,
};
use crate::gl::{Gl, Program};
use crate::mesh::Mesh;
use crate::problem::Result;
use crate::render::draw_list::{Output, Shading};
use crate::render::glsl::{Header, source};
use crate::render::viewpoint::Viewpoint;
use crate::scene::MAX_LIGHTS;
use crate::scene::light::LightKind;
use crate::scene::material::{AlphaMode, DISPERSION, IOR, ShadingModel};

/// The `#define`s that `lights.glsl` and `shadows.glsl` need.
pub static LIGHTS_BLOCK_DEFINES: LazyLock<String> = LazyLock::new(|| {
    let counts = [
        ("MAX_LIGHTS", MAX_LIGHTS),
        ("MAX_SHADOW_VIEWS", MAX_SHADOW_VIEWS),
        ("MAX_LAMP_POINTS", LAMP_POINTS.len()),
        ("MAX_SKY_AXES", OCCLUSION_AXES),
    ];
    let counts = counts.map(|(name, count)| format!("#define {name} {count}\n")).concat();
    format!("{counts}#define SHADOW_MAP_SIDE {SHADOW_MAP_SIDE}.0\n")
});

/// For each light's shadow, the first four arguments of `shadow_visibility`: its first and its last
/// view, the last one's projection, and its filter.
pub fn shadow_arguments(shadows: &[LightShadow]) -> impl Iterator<Item = String> {
    shadows.iter().scan(0, |end, shadow| {
        let first = std::mem::replace(end, *end + shadow.views.len());
        Some(format!(
            "{first}, {}, {}, {}",
            *end - 1,
            upper(shadow.whole().spread),
            upper(shadow.filter)
        ))
    })
}

/// How a shader variant samples one texture slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MapRead {
    pub slot: TextureSlot,
    /// The slot whose sampler is read. A packed image is read once for all its slots.
    pub sampler: TextureSlot,
    channel: usize,
    /// The UV set that the map reads, if its UV transform or set differs from the material's.
    uv_set: Option<usize>,
}

/// All that selects one permutation of the built-in shaders. It is the key of the program cache.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    header: Header,
    /// The functions that a patch adds to the fragment shader.
    functions: Vec<&'static str>,
    /// The UV attribute that the variant takes for positions.
    uv_space: Option<&'static str>,
    maps: Vec<MapRead>,
    /// Where the directional, point and spot lights without shadows end in the sorted list.
    light_ends: [usize; 3],
    /// Each shadowed light's kind, with its [`shadow_arguments`].
    shadows: Vec<(LightKind, String)>,
    /// The number of occlusion maps that the variant reads.
    sky_axes: usize,
}

impl MapRead {
    /// The names of the uniforms that hold the map's sampler and its UV transform.
    pub fn uniform_names(&self) -> [&'static str; 2] {
        static NAMES: LazyLock<Vec<[String; 2]>> = LazyLock::new(|| {
            let names = |index| [format!("map{index}"), format!("uv_transform{index}")];
            (0..TextureSlot::ALL.len()).map(names).collect()
        });
        NAMES[self.sampler as usize].each_ref().map(String::as_str)
    }
}

impl Variant {
    pub fn new(
        viewpoint: &Viewpoint,
        mesh: &Mesh,
        material: &ResolvedMaterial,
        shading: &Shading,
    ) -> Self {
        let render_scene = &viewpoint.frame.render_scene;
        let output = shading.output;
        let is_caster = output == Output::Depth;
        let writes_values = output == Output::Values;
        let writes_data = matches!(output, Output::SurfaceData { .. });
        let model = if is_caster || writes_data { ShadingModel::Unlit } else { material.model };
        let alpha = if writes_data { AlphaMode::Opaque } else { material.alpha };
        let is_lit = model != ShadingModel::Unlit;
        let per_vertex = material.per_vertex;
        let lights = if is_lit { &render_scene.lights[..] } else { &[] };
        let (unshadowed, shadowed) =
            lights.split_at(lights.partition_point(|light| !light.casts_shadows));
        let has_environment = is_lit && render_scene.environment.is_some();
        let has_specular = model == ShadingModel::Pbr
            || material.specular != Vec3::ZERO
                && (has_environment
                    || lights.iter().any(|light| light.specular.max_element() > 0.0));
        let layers = material.layers().filter(|_| is_lit);
        let has_layer = |is_on: fn(&Layers) -> bool| layers.is_some_and(is_on);
        let is_clear_caster = is_caster && material.transmits();
        let is_read = |slot: TextureSlot| match slot {
            TextureSlot::Normal if mesh.normals.is_empty() => false,
            _ if writes_data => true,
            TextureSlot::Color | TextureSlot::Opacity => !is_caster || alpha != AlphaMode::Opaque,
            TextureSlot::Specular => has_specular,
            TextureSlot::Transmission | TextureSlot::Metallic if is_clear_caster => true,
            _ => is_lit,
        };
        let maps = map_reads(material, is_read);
        let has_tangents = maps.iter().any(|read| read.slot == TextureSlot::Normal)
            || is_lit && material.reads_tangents()
            || output == Output::SurfaceData { needs_tangents: true }
                && !mesh.uvs.is_empty()
                && !mesh.normals.is_empty();
        let is_per_pixel = is_lit && !per_vertex || writes_data;
        // Along the lines of a wireframe, derivatives span no plane.
        let has_flat_normals = is_per_pixel && mesh.is_flat_shaded && !render_scene.wireframe;
        let needs_view_vector = has_specular || has_flat_normals || writes_values || writes_data;
        let has_vertex_alpha =
            alpha != AlphaMode::Opaque && output != Output::UvSpace && !mesh.alphas.is_empty();
        let blends = alpha == AlphaMode::Blend && !is_caster && !writes_values;
        let occlusion = viewpoint.occlusion.filter(|_| is_lit && shading.is_occluded);
        let features = [
            ("AMBIENT_OCCLUSION", occlusion.is_some()),
            ("LIT", is_lit),
            ("BLINN", model == ShadingModel::Blinn),
            ("PBR", model == ShadingModel::Pbr),
            ("LAYERS", layers.is_some()),
            ("CLEARCOAT", has_layer(|layers| layers.has_clearcoat)),
            ("SHEEN", has_layer(|layers| layers.has_sheen)),
            ("IRIDESCENCE", has_layer(|layers| layers.has_iridescence)),
            ("ANISOTROPY", has_layer(|layers| layers.has_anisotropy)),
            ("TRANSMISSION", has_layer(|layers| layers.has_transmission)),
            ("ROUGH_TRANSMISSION", is_lit && material.blurs_what_is_behind()),
            ("VOLUME", has_layer(|layers| layers.has_volume)),
            (
                "DISPERSION",
                has_layer(|layers| layers.number(&DISPERSION) > 0.0 && layers.number(&IOR) > 0.0),
            ),
            ("CLEAR_CASTER", is_clear_caster),
            ("PER_PIXEL", is_per_pixel),
            ("PER_VERTEX", is_lit && per_vertex),
            ("BACK_FACES", is_lit && per_vertex && shading.lights_back_faces),
            ("HAS_SPECULAR", has_specular),
            ("ROUGHNESS_IS_GLOSS", is_lit && material.roughness_is_gloss),
            ("ENVIRONMENT", has_environment),
            ("LIGHT_RANGES", lights.iter().any(|light| light.range.is_some())),
            ("SQUARED_CONES", lights.iter().any(|light| light.has_squared_cone)),
            ("TANGENTS", has_tangents),
            ("FLAT_NORMALS", has_flat_normals),
            ("VERTEX_COLORS", !is_caster && !mesh.colors.is_empty()),
            ("VERTEX_ALPHA", has_vertex_alpha),
            ("POINTS", !mesh.points.is_empty()),
            ("PER_MAP_UVS", maps.iter().any(|read| read.uv_set.is_some())),
            ("ORTHOGRAPHIC", needs_view_vector && viewpoint.frame.camera.height.is_some()),
            ("CUTOUT", alpha != AlphaMode::Opaque && !blends),
            ("BLEND", blends),
            ("FLOOR", output == Output::ShadowCatcher),
        ];
        let is_graded = output == Output::Shaded || writes_values;
        let grading = if is_graded { render_scene.grading } else { Grading::NONE };
        let uvs = if material.sampling.uses_second_uvs { "in_second_uv" } else { "in_uv" };
        Self {
            header: Header::new(&features, shading, grading),
            functions: shading.patches().built_in.functions.clone(),
            uv_space: (output == Output::UvSpace).then_some(uvs),
            maps,
            light_ends: [LightKind::Directional, LightKind::Point, LightKind::Spot]
                .map(|kind| unshadowed.partition_point(|light| light.kind <= kind)),
            shadows: shadowed
                .iter()
                .map(|light| light.kind)
                .zip(shadow_arguments(viewpoint.shadows))
                .collect(),
            sky_axes: occlusion.map_or(0, |view| view.axes.len()),
        }
    }

    pub fn has_tangents(&self) -> bool {
        self.header.defines("TANGENTS")
    }

    pub fn maps(&self) -> &[MapRead] {
        &self.maps
    }

    pub fn compile(&self, gl: &Gl) -> Result<Program> {
        let [directional, point, spot] = self.light_ends;
        let mut text = self.header.text();
        let counts = [
            ("SKY_AXES", self.sky_axes),
            ("DIRECTIONAL_END", directional),
            ("POINT_END", point),
            ("SPOT_END", spot),
        ];
        text.extend(counts.map(|(name, count)| format!("#define {name} {count}\n")));
        text += &LIGHTS_BLOCK_DEFINES;
        let _ = writeln!(text, "#define OCCLUSION_MAP_SIDE {OCCLUSION_MAP_SIDE}.0");
        text.extend(self.uv_space.map(|uvs| format!("#define UV_SPACE {uvs}\n")));
        let (map_macros, map_uniforms) = self.map_declarations();
        text += &map_macros;
        text += &self.shadowed_lights();
        text += source!("uvs.glsl", "lights.glsl", "debug_hooks.glsl");
        if self.header.defines("LIT") {
            text += if self.shadows.is_empty() { "" } else { source!("shadows.glsl") };
            text += if self.sky_axes == 0 { "" } else { source!("occlusion.glsl") };
            text += if self.header.defines("PBR") {
                source!("environment.glsl", "brdf.glsl", "pbr.glsl", "light_loop.glsl")
            } else {
                source!("environment.glsl", "phong.glsl", "light_loop.glsl")
            };
        }
        let inputs = source!("display.glsl", "inputs.glsl");
        let layers = if self.header.defines("LAYERS") {
            source!("thin_film.glsl", "layers.glsl")
        } else {
            ""
        };
        let functions = self.functions.concat().replace('@', "");
        Program::new(
            gl,
            &[&text, source!("surface.vert")].concat(),
            &[&text, inputs, &map_uniforms, layers, &functions, source!("surface.frag")].concat(),
        )
    }

    /// The macro that `light_loop.glsl` expands for the lights with shadows, if there are any.
    fn shadowed_lights(&self) -> String {
        if self.shadows.is_empty() {
            return String::new();
        }
        let mut text = String::from("#define SHADOWED_LIGHTS");
        for (index, (kind, arguments)) in self.shadows.iter().enumerate() {
            let _ = write!(text, " SHADOWED({index}, {}, ivec4({arguments}))", upper(kind));
        }
        text + "\n"
    }

    /// The macros that sample the maps, such as `COLOR_MAP`, and the uniforms that those read.
    fn map_declarations(&self) -> (String, String) {
        let mut macros = String::new();
        let mut uniforms = String::new();
        let mut each_map = String::new();
        for read @ MapRead { slot, channel, uv_set, .. } in &self.maps {
            let [sampler, uv_transform] = read.uniform_names();
            if read.sampler == *slot {
                let _ = writeln!(
                    uniforms,
                    "uniform sampler2D {sampler};\nuniform mat3 {uv_transform};"
                );
            }
            let channel = if slot.is_one_number() { format!("[{channel}]") } else { String::new() };
            let uv = uv_set.map_or("uv".into(), |set| {
                format!("texture_coordinates({uv_transform}, mesh_uvs[{set}])")
            });
            let _ =
                writeln!(macros, "#define {} texture({sampler}, {uv}){channel}", macro_name(*slot));
            let _ = write!(each_map, " MAP({}.0, {sampler}, {uv})", *slot as u8);
        }
        // `layers.glsl` reads all its maps. One that is absent has the texel that changes nothing.
        let is_absent = |slot: &TextureSlot| {
            slot.is_of_layer() && self.maps.iter().all(|read| read.slot != *slot)
        };
        for slot in TextureSlot::ALL.into_iter().filter(is_absent) {
            let texel = match slot {
                TextureSlot::ClearcoatNormal => "vec3(0.5, 0.5, 1.0)",
                TextureSlot::Anisotropy => "vec3(1.0, 0.5, 1.0)",
                _ if slot.is_one_number() => "1.0",
                _ => "vec3(1.0)",
            };
            let _ = writeln!(macros, "#define {} {texel}", macro_name(slot));
        }
        let _ = writeln!(macros, "#define EACH_MAP{each_map}");
        (macros, uniforms)
    }
}

/// How the material's maps are sampled, in the slots for which `is_read` holds.
fn map_reads(material: &ResolvedMaterial, is_read: impl Fn(TextureSlot) -> bool) -> Vec<MapRead> {
    let read = |slot| {
        let map = material.map(slot).filter(|_| is_read(slot))?;
        let is_same = |other: &TextureSlot| {
            is_read(*other)
                && other.is_color() == slot.is_color()
                && material.map(*other).is_some_and(|other_map| {
                    Arc::ptr_eq(&other_map.image, &map.image) && other_map.sampling == map.sampling
                })
        };
        let sampler = TextureSlot::ALL.into_iter().find(is_same)?;
        let uv_set = (!map.sampling.has_same_uv_transform(&material.sampling))
            .then_some(map.sampling.uses_second_uvs.into());
        Some(MapRead { slot, sampler, channel: map.channel, uv_set })
    };
    TextureSlot::ALL.into_iter().filter_map(read).collect()
}

/// The macro that samples a slot's map.
fn macro_name(slot: TextureSlot) -> String {
    match slot {
        TextureSlot::Color => "COLOR_MAP".into(),
        _ => slot.map_param(ShadingModel::Pbr).key().to_uppercase(),
    }
}

/// An enum variant's name as the shaders spell it.
fn upper(name: impl std::fmt::Debug) -> String {
    format!("{name:?}").to_uppercase()
}
