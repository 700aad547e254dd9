//! Where a draw list is seen from.

use glam::{DAffine3, DMat4, DVec3};

use super::tile::Tile;
use crate::frame::{Frame, InstanceTransform, LightShadow, OcclusionView, ShadowView, View};
use crate::progress::Progress;

/// A frame as one destination sees it: a tile of the picture, or a face of a shadow map.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    pub frame: &'a Frame,
    pub view: View,
    pub shadows: &'a [LightShadow],
    pub occlusion: Option<&'a OcclusionView>,
    /// Drawing stops with an error once this is cancelled.
    pub progress: &'a Progress,
    pub tile: Tile,
    /// The matrix from the whole picture's clip space to this tile's.
    pub zoom: DMat4,
    /// The camera's position, or for a shadow map the light's.
    pub eye: DVec3,
    pub clip_from_eye: DMat4,
}

impl<'a> Viewpoint<'a> {
    /// The viewpoint for a destination whose clip space is this one's, times `warp`.
    pub fn warped(&self, warp: DMat4) -> Self {
        Self { zoom: warp * self.zoom, clip_from_eye: warp * self.clip_from_eye, ..*self }
    }

    /// The views of all lights' shadow maps, in the order of their layers.
    pub fn shadow_views(&self) -> impl Iterator<Item = &'a ShadowView> + use<'a> {
        self.shadows.iter().flat_map(|shadow| &shadow.views)
    }

    pub fn eye_from_object(&self, instance: &InstanceTransform) -> DAffine3 {
        let mut matrix = instance.matrix();
        matrix.translation -= self.eye;
        matrix
    }
}
