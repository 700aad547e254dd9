//! Has the materials' shaders write their intermediate values, so that the probe and the check need
//! no second definition of the lighting.

use glam::Vec3;

use super::draw_submitter::DrawCall;
use super::surfaces::SurfacePass;
use super::{Pass, PassKind};
use crate::frame::{LightFilter, TextureSlot};
use crate::gl::State;
use crate::problem::Result;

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
    /// The direction `l` to the selected light, and its distance.
    LightVector,
    /// The selected light's distance attenuation, spot factor and shadow visibility, and the cosine
    /// of the angle from a spot's axis.
    Attenuation,
    /// For the selected light: `n·l`, the specular cosine and the specular factor. For PBR: `n·l`,
    /// `n·h`, π·D·V and the diffuse weight.
    BrdfTerms,
    /// The Fresnel term for the selected light.
    Fresnel,
    /// The filtered sample of the map in the query's slot.
    MapValue,
    /// The queried map's texture coordinates from the top left, the mip level, and 1 if there is
    /// such a map.
    MapCoordinates,
    /// The queried map's width and height.
    MapSize,
    /// The queried texel of the queried map.
    Texel,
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
    /// An index into a custom shader's input channels.
    pub channel: usize,
    /// The ID of a draw call's first instance.
    pub first_id: usize,
}

impl DebugOutput {
    /// Each built-in output with its name in GLSL, less the prefix `DEBUG_`.
    pub const NAMES: [(Self, &str); 16] = [
        (Self::Identity, "IDENTITY"),
        (Self::IdPass, "ID_PASS"),
        (Self::Light, "LIGHT"),
        (Self::Graded, "GRADED"),
        (Self::Displayed, "DISPLAYED"),
        (Self::Tint, "TINT"),
        (Self::Normal, "NORMAL"),
        (Self::PbrParameters, "PBR_PARAMETERS"),
        (Self::LightVector, "LIGHT_VECTOR"),
        (Self::Attenuation, "ATTENUATION"),
        (Self::BrdfTerms, "BRDF_TERMS"),
        (Self::Fresnel, "FRESNEL"),
        (Self::MapValue, "MAP_VALUE"),
        (Self::MapCoordinates, "MAP_COORDINATES"),
        (Self::MapSize, "MAP_SIZE"),
        (Self::Texel, "TEXEL"),
    ];
}

impl SurfacePass {
    /// Draws the pass's debug output, with instance IDs that count from 1. Returns, in order of ID,
    /// the index of each instance's batch and its index in that batch.
    pub fn draw_debug_output(&mut self, pass: &Pass) -> Result<Vec<(usize, usize)>> {
        let mut instances_by_id = Vec::new();
        let batches = pass.frame.render_scene.batches.iter().enumerate();
        for ((index, batch), mirrored) in
            batches.flat_map(|indexed| [(indexed, false), (indexed, true)])
        {
            let pass = &Pass {
                query: DebugQuery { first_id: instances_by_id.len() + 1, ..pass.query },
                ..*pass
            };
            let instances = batch.instances.iter().map(|(_, instance)| instance).enumerate();
            let instances = instances.filter(|(_, instance)| instance.mirrors() == mirrored);
            instances_by_id.extend(instances.clone().map(|(within, _)| (index, within)));
            let transforms = &Vec::from_iter(instances.map(|(_, instance)| instance));
            if !transforms.is_empty() {
                self.submitter.load_transforms(transforms, pass);
                for (material, runs) in &batch.draws {
                    let mesh_asset = &batch.mesh_asset;
                    let state = State { mirrored, ..pass.state_of(material) };
                    let call = DrawCall {
                        mesh_asset,
                        material,
                        runs,
                        transforms,
                        pass_kind: PassKind::Debug,
                        state,
                        sort_direction: None,
                    };
                    self.submitter.draw(pass, call)?;
                }
            }
        }
        Ok(instances_by_id)
    }
}
