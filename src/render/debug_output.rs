//! Has the surfaces' own shaders write the numbers that they work with, so that the probe and the
//! check need no second definition of the lighting.

use glam::Vec3;

use super::draw_submitter::DrawCall;
use super::surfaces::SurfacePass;
use super::{Pass, PassKind};
use crate::frame::{LightFilter, TextureSlot};
use crate::gl::State;
use crate::problem::Result;

/// Four numbers each. The shaders know them as `NOTE_IDENTITY` and so on.
#[derive(Clone, Copy, Debug, Default)]
pub enum DebugOutput {
    /// The number of the mesh's place and of the vertex, the depth, and 1 for a front face.
    #[default]
    Identity,
    /// The place's number, plus ½ if clipped and ¼ for a metal; the depth; the brightest channel;
    /// and the light that arrives. The last two include the exposure.
    Survey,
    /// The sum of what is kept, and the alpha.
    Light,
    Graded,
    Displayed,
    /// The colour map times the vertex colour.
    Tint,
    /// Only where light is worked out per pixel, as is the next.
    Normal,
    /// Metalness, roughness and occlusion.
    Finish,
    /// Of the kept light, as are the next three: `l` and the distance.
    Way,
    /// Reach, cone, what shadows leave, and the cosine of the angle from a spot's axis.
    Falloff,
    /// `n·l`, the alignment and the shine. For PBR, `n·l`, `n·h`, π·D·V and the share that is scattered.
    Angles,
    Fresnel,
    /// Of the wanted slot, as are the rest.
    MapValue,
    /// From the top left, then the mip level, and 1 if there is such a map.
    MapPlace,
    MapSize,
    Texel,
    /// Of a custom shader: the wanted channel. It has to come last.
    Input,
}

#[derive(Clone, Copy, Default)]
pub struct DebugQuery {
    pub note: DebugOutput,
    pub light_filter: LightFilter,
    pub slot: Option<TextureSlot>,
    /// Its column, its row and its mip level.
    pub texel: Vec3,
    /// A blended surface counts from this alpha on.
    pub least_alpha: f32,
    /// Among the inputs of a custom shader.
    pub channel: usize,
    /// Of the first instance.
    pub number: usize,
}

impl DebugOutput {
    pub const NAMES: [(Self, &str); 16] = [
        (Self::Identity, "IDENTITY"),
        (Self::Survey, "ID_PASS"),
        (Self::Light, "LIGHT"),
        (Self::Graded, "GRADED"),
        (Self::Displayed, "DISPLAYED"),
        (Self::Tint, "TINT"),
        (Self::Normal, "NORMAL"),
        (Self::Finish, "PBR_PARAMETERS"),
        (Self::Way, "LIGHT_VECTOR"),
        (Self::Falloff, "ATTENUATION"),
        (Self::Angles, "BRDF_TERMS"),
        (Self::Fresnel, "FRESNEL"),
        (Self::MapValue, "MAP_VALUE"),
        (Self::MapPlace, "MAP_COORDINATES"),
        (Self::MapSize, "MAP_SIZE"),
        (Self::Texel, "TEXEL"),
    ];
}

impl SurfacePass {
    /// Each mesh's places are numbered from 1. Returns, in that order, the index of their group and
    /// their own index in it.
    pub fn draw_notes(&mut self, pass: &Pass) -> Result<Vec<(usize, usize)>> {
        let mut numbered = Vec::new();
        let batches = pass.frame.render_scene.batches.iter().enumerate();
        for ((index, batch), mirrored) in batches.flat_map(|own| [(own, false), (own, true)]) {
            let pass =
                &Pass { query: DebugQuery { number: numbered.len() + 1, ..pass.query }, ..*pass };
            let instances = batch.instances.iter().map(|(_, own)| own).enumerate();
            let instances = instances.filter(|(_, own)| own.mirrors() == mirrored);
            numbered.extend(instances.clone().map(|(member, _)| (index, member)));
            let places = &Vec::from_iter(instances.map(|(_, own)| own));
            if !places.is_empty() {
                self.submitter.load_places(places, pass);
                for (surface, runs) in &batch.draws {
                    let (mesh_asset, state) =
                        (&batch.mesh_asset, State { mirrored, ..pass.state_of(surface) });
                    let call = DrawCall {
                        mesh_asset,
                        surface,
                        runs,
                        places,
                        pass_kind: PassKind::Notes,
                        state,
                        away: None,
                    };
                    self.submitter.draw(pass, call)?;
                }
            }
        }
        Ok(numbered)
    }
}
