//! The depth that each light with shadows sees, kept until something in it moves.

use std::sync::Arc;

use super::surfaces::Surfaces;
use super::{Pass, Role};
use crate::frame::{Frame, Helpers, SHADOW_MAP_SIDE, ShadowView, Stage, Surface};
use crate::gl::{DepthLayers, Gl};
use crate::problem::Result;

pub const SHADOW_UNIT: u32 = 9;

#[derive(Default)]
pub struct ShadowMaps {
    layers: Option<DepthLayers>,
    /// What each layer holds.
    drawn: Vec<Option<ShadowView>>,
    /// The views hold addresses of its meshes, which no others may take meanwhile.
    stage: Option<Arc<Stage>>,
    /// What they were drawn for, if a custom shader casts a shadow.
    moment: Option<Frame>,
}

impl ShadowMaps {
    /// Brings the maps up to date and binds them. Returns how many were drawn.
    pub fn update(&mut self, gl: &Gl, surfaces: &mut Surfaces, pass: &Pass) -> Result<usize> {
        let count = pass.shadows.len();
        if count != self.drawn.len() {
            *self = Self::default();
            self.layers =
                (count > 0).then(|| DepthLayers::new(gl, SHADOW_MAP_SIDE, count)).transpose()?;
            self.drawn = vec![None; count];
        }
        let Some(layers) = &self.layers else { return Ok(0) };
        // What a user's shader does with its uniforms cannot be told.
        let is_custom = |own: &Surface| pass.shader_of(own, Role::Caster).is_some();
        let moment = pass.frame.stage.surfaces().any(is_custom).then(|| pass.frame.clone());
        let moment = moment.map(|own| Frame { helpers: Helpers::default(), ..own });
        if std::mem::replace(&mut self.moment, moment) != self.moment {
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
                (*drawn, redrawn) = (Some(view.clone()), redrawn + 1);
            }
        }
        self.stage = Some(pass.frame.stage.clone());
        layers.bind(SHADOW_UNIT);
        Ok(redrawn)
    }
}
