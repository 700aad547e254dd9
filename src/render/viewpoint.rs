//! Where a draw list is seen from.

use glam::{DAffine3, DMat4, DVec3};

use super::tile::Tile;
use crate::frame::{Frame, InstanceTransform, ShadowView, View};

/// A frame as one destination sees it: a tile of the picture, or a face of a shadow map.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    pub frame: &'a Frame,
    pub view: View,
    pub shadows: &'a [ShadowView],
    pub tile: Tile,
    /// The matrix from the whole picture's clip space to this tile's.
    pub zoom: DMat4,
    /// The camera's position, or for a shadow map the light's.
    pub eye: DVec3,
    pub clip_from_eye: DMat4,
}

impl Viewpoint<'_> {
    pub fn eye_from_object(&self, instance: &InstanceTransform) -> DAffine3 {
        let mut matrix = instance.matrix(self.frame.time);
        matrix.translation -= self.eye;
        matrix
    }
}
