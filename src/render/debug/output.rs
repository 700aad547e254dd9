//! Has the materials' shaders write their intermediate values, so that the probe and the check need
//! no second definition of the lighting.

use std::sync::LazyLock;

use glam::Vec3;

use crate::frame::{LightFilter, TextureSlot, View};
use crate::gl::Uniform;
use crate::render::draw_list::{DrawList, ShaderPatches};
use crate::render::glsl::source;
use crate::scene::material::AlphaMode;

/// Four intermediate values that a shader can write in place of a colour. The shaders know these as
/// `DEBUG_IDENTITY` and so on.
#[derive(Clone, Copy, Debug, Default)]
pub enum DebugOutput {
    /// The instance ID, the vertex ID, the depth, and 1 for a front face.
    #[default]
    Identity,
    /// The instance ID, plus ½ if clipped and ¼ for a metal; the depth; the brightest channel; and
    /// the incident light. The last two include the exposure.
    IdPass,
    /// The sum of the light that the query's filter keeps, and the alpha.
    Light,
    /// The light after the exposure and the tone map.
    Graded,
    /// The graded light, clipped and encoded.
    Displayed,
    /// The colour map times the vertex colour.
    Tint,
    /// The shading normal. Written only with per-pixel lighting.
    Normal,
    /// Metalness, roughness and occlusion. Written only with per-pixel lighting.
    PbrParameters,
    /// The shares of the ambient light and of the environment's that ambient occlusion leaves.
    SkyVisibility,
    /// The direction `l` to the selected light, and its distance.
    LightVector,
    /// The selected light's distance attenuation, spot factor and shadow visibility, and the cosine
    /// of the angle from a spot's axis.
    Attenuation,
    /// For the selected light: `n·l`, the specular cosine and the specular factor. For PBR: `n·l`,
    /// `n·h`, π·D·V and the diffuse weight.
    BrdfTerms,
    /// The Fresnel term for the selected light, and the share of its ambient light that the layers leave.
    Fresnel,
    /// For the selected light: π·D·V·cos of the sheen and of the clearcoat, the transmitted share, and
    /// the share that gets under the first two.
    LayerTerms,
    /// The light of the queried lobe.
    Lobe,
    /// F0 and F90 of the non-metal.
    Dielectric,
    /// The clearcoat, its roughness, and the share that it reflects.
    Clearcoat,
    /// The sheen's colour and roughness.
    Sheen,
    /// The iridescence, and the film's thickness in nanometres.
    Film,
    /// The direction and the strength of the anisotropy.
    Anisotropy,
    /// The transmission, and the length of the way through the volume.
    Transmission,
    /// What the volume does not absorb.
    Transmittance,
    /// The light behind the surface, and the share of it that gets through the surface.
    LightBehind,
    /// The filtered sample of the map in the query's slot.
    MapValue,
    /// The queried map's texture coordinates from the top left, the mip level, and 1 if there is
    /// such a map.
    MapCoordinates,
    /// The queried map's width and height.
    MapSize,
    /// The queried texel of the queried map.
    Texel,
    /// For a custom shader: 1 if its loops were stopped, the index of the longest, and 1.
    Loops,
    /// The queried record of a custom shader that is instrumented for a trace.
    Traced,
    /// The queried channel of a custom shader's inputs. This variant has to come last.
    Input,
}

/// Which debug output a pass writes, and for which light, map, texel or channel.
#[derive(Clone, Copy, Default)]
pub struct DebugQuery {
    pub output: DebugOutput,
    pub light_filter: LightFilter,
    pub slot: Option<TextureSlot>,
    /// The column, row and mip level of the texel to fetch.
    pub texel: Vec3,
    /// A blended surface counts from this alpha on.
    pub min_alpha: f32,
    /// An index into a custom shader's input channels, or into the lobes.
    pub channel: usize,
    /// Whether the floor is drawn in place of the objects.
    pub is_of_floor: bool,
}

impl DebugOutput {
    /// Each built-in output with its name in GLSL, less the prefix `DEBUG_`.
    const NAMES: [(Self, &str); 27] = [
        (Self::Identity, "IDENTITY"),
        (Self::IdPass, "ID_PASS"),
        (Self::Light, "LIGHT"),
        (Self::Graded, "GRADED"),
        (Self::Displayed, "DISPLAYED"),
        (Self::Tint, "TINT"),
        (Self::Normal, "NORMAL"),
        (Self::PbrParameters, "PBR_PARAMETERS"),
        (Self::SkyVisibility, "SKY_VISIBILITY"),
        (Self::LightVector, "LIGHT_VECTOR"),
        (Self::Attenuation, "ATTENUATION"),
        (Self::BrdfTerms, "BRDF_TERMS"),
        (Self::Fresnel, "FRESNEL"),
        (Self::LayerTerms, "LAYER_TERMS"),
        (Self::Lobe, "LOBE"),
        (Self::Dielectric, "DIELECTRIC"),
        (Self::Clearcoat, "CLEARCOAT"),
        (Self::Sheen, "SHEEN"),
        (Self::Film, "FILM"),
        (Self::Anisotropy, "ANISOTROPY"),
        (Self::Transmission, "TRANSMISSION"),
        (Self::Transmittance, "TRANSMITTANCE"),
        (Self::LightBehind, "LIGHT_BEHIND"),
        (Self::MapValue, "MAP_VALUE"),
        (Self::MapCoordinates, "MAP_COORDINATES"),
        (Self::MapSize, "MAP_SIZE"),
        (Self::Texel, "TEXEL"),
    ];
}

/// The `#define`s that turn the debug outputs on in the built-in shaders.
static BUILT_IN_HEADER: LazyLock<String> = LazyLock::new(|| {
    let names = DebugOutput::NAMES
        .map(|(output, name)| format!("\n#define DEBUG_{name} {}.0", output as u8));
    format!("#define DEBUG_OUTPUT{}", names.concat())
});

/// The `#define`s that turn the debug outputs on in `custom.frag`.
static CUSTOM_HEADER: LazyLock<String> = LazyLock::new(|| {
    let outputs = [
        ("IDENTITY", DebugOutput::Identity),
        ("ID_PASS", DebugOutput::IdPass),
        ("WRITTEN", DebugOutput::Light),
        ("LOOPS", DebugOutput::Loops),
        ("TRACED", DebugOutput::Traced),
        ("FIRST_INPUT", DebugOutput::Input),
    ];
    let names = outputs.map(|(name, output)| format!("\n#define @{name} {}.0", output as u8));
    format!("#define @DEBUG_OUTPUT{}", names.concat())
});

/// The uniform that tells `debug_textures.glsl` which map to report on.
pub(super) fn slot_uniform(slot: Option<TextureSlot>) -> (&'static str, Uniform) {
    ("debug_slot", Uniform::Float(slot.map_or(-1.0, |slot| f32::from(slot as u8))))
}

/// Has a list write the query's output. The IDs of its instances count from 1, in the list's order.
pub(super) fn rewrite(list: &mut DrawList, view: &View, query: DebugQuery) {
    let depth_range =
        Vec3::new(view.near as f32, view.far as f32, view.camera.height.is_some().into());
    let mut first_id = 1;
    for batch in list {
        let corners = batch.mesh_asset.mesh.topology().corners();
        let custom_query =
            [query.output as usize + query.channel, first_id, corners].map(|value| value as f32);
        for call in &mut batch.calls {
            let ShaderPatches { built_in, custom, .. } = call.shading.patches_mut();
            built_in.header.push(&BUILT_IN_HEADER);
            built_in.functions.push(source!("debug_textures.glsl"));
            built_in.uniforms.extend([
                ("debug_output", Uniform::Float(f32::from(query.output as u8))),
                ("first_instance_id", Uniform::Float(first_id as f32)),
                ("debug_texel", Uniform::Vec3(query.texel)),
                ("debug_lobe", Uniform::Float(query.channel as f32)),
                slot_uniform(query.slot),
            ]);
            custom.header.push(&CUSTOM_HEADER);
            custom.uniforms.extend([
                ("shapelight_debug_query", Uniform::Vec3(custom_query.into())),
                ("shapelight_depth_range", Uniform::Vec3(depth_range)),
            ]);
            if call.material.alpha == AlphaMode::Blend {
                built_in.uniforms.push(("alpha_cutoff", Uniform::Float(query.min_alpha)));
                custom.uniforms.push(("shapelight_alpha_cutoff", Uniform::Float(query.min_alpha)));
            }
        }
        first_id += batch.instances.len();
    }
}
