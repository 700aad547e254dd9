//! Shadow maps, each cached until something in it moves.

use std::sync::Arc;

use super::surfaces::SurfacePass;
use super::{Pass, PassKind};
use crate::frame::{Frame, Gizmos, RenderScene, ResolvedMaterial, SHADOW_MAP_SIDE, ShadowView};
use crate::gl::{DepthLayers, Gl};
use crate::problem::Result;

pub const SHADOW_UNIT: u32 = 9;

/// The shadow maps of a scene's lights, as the layers of one depth texture array.
#[derive(Default)]
pub struct ShadowMaps {
    layers: Option<DepthLayers>,
    /// The view that each layer holds.
    drawn: Vec<Option<ShadowView>>,
    /// Keeps the scene alive: the views hold addresses of its meshes, which no others may take
    /// meanwhile.
    render_scene: Option<Arc<RenderScene>>,
    /// The frame that the maps were drawn for, if a custom shader casts a shadow.
    custom_caster_frame: Option<Frame>,
}

impl ShadowMaps {
    /// Brings the maps up to date and binds them. Returns how many were drawn.
    pub fn update(&mut self, gl: &Gl, surfaces: &mut SurfacePass, pass: &Pass) -> Result<usize> {
        let count = pass.shadows.len();
        if count != self.drawn.len() {
            *self = Self::default();
            self.layers =
                (count > 0).then(|| DepthLayers::new(gl, SHADOW_MAP_SIDE, count)).transpose()?;
            self.drawn = vec![None; count];
        }
        let Some(layers) = &self.layers else { return Ok(0) };
        // What a user's shader does with its uniforms cannot be told.
        let is_custom = |material: &ResolvedMaterial| {
            pass.shader_of(material, PassKind::ShadowCaster).is_some()
        };
        let custom_caster_frame =
            pass.frame.render_scene.surfaces().any(is_custom).then(|| pass.frame.clone());
        let custom_caster_frame =
            custom_caster_frame.map(|frame| Frame { gizmos: Gizmos::default(), ..frame });
        if std::mem::replace(&mut self.custom_caster_frame, custom_caster_frame)
            != self.custom_caster_frame
        {
            self.drawn.fill(None);
        }
        let mut redrawn = 0;
        for (layer, (view, drawn)) in pass.shadows.iter().zip(&mut self.drawn).enumerate() {
            drawn.take_if(|old| old != view);
            if drawn.is_none() {
                for (corner, clip_from_eye) in view.faces() {
                    layers.begin(layer, corner, view.side);
                    surfaces.draw_casters(&Pass { eye: view.origin, clip_from_eye, ..*pass })?;
                }
                *drawn = Some(view.clone());
                redrawn += 1;
            }
        }
        self.render_scene = Some(pass.frame.render_scene.clone());
        layers.bind(SHADOW_UNIT);
        Ok(redrawn)
    }
}
