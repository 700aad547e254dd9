//! The sides of a split picture.

use std::ops::Range;

use glam::UVec2;

use super::tile::{Tile, aspect};
use super::viewpoint::Viewpoint;
use crate::frame::{Frame, LightShadow, OcclusionView, Overlays, View};
use crate::progress::Progress;

/// One side of a split picture: a frame, with what is computed once for all its tiles.
pub struct Side {
    pub frame: Frame,
    pub view: View,
    shadows: Vec<LightShadow>,
    occlusion: Option<OcclusionView>,
    pub overlays: Overlays,
    pub columns: Range<u32>,
}

impl Side {
    /// The picture's sides from the left: without the scene's injected bugs, and with them. Empty
    /// sides are left out.
    pub fn all(frame: &Frame, size: UVec2, pixel_ratio: f64) -> Vec<Self> {
        let mistaken = frame.mistaken(aspect(size));
        let divider = match mistaken {
            Some(_) => (frame.render_scene.debug_settings.split * f64::from(size.x)).round() as u32,
            None => size.x,
        };
        let sides = [(Some(frame.clone()), 0..divider), (mistaken, divider..size.x)];
        let side = |(frame, columns): (Option<Frame>, Range<u32>)| {
            let frame = frame.filter(|_| !columns.is_empty())?;
            let view = frame.view(aspect(size));
            let overlays = frame.overlays(&view, size.as_dvec2() / pixel_ratio);
            let frame = frame.laid();
            let shadows = frame.light_shadows(&view);
            let occlusion = frame.occlusion_view(&view);
            Some(Self { frame, view, shadows, occlusion, overlays, columns })
        };
        sides.into_iter().filter_map(side).collect()
    }

    pub fn viewpoint<'a>(&'a self, tile: &Tile, progress: &'a Progress) -> Viewpoint<'a> {
        let zoom = tile.zoom();
        Viewpoint {
            frame: &self.frame,
            view: self.view,
            shadows: &self.shadows,
            occlusion: self.occlusion.as_ref(),
            progress,
            tile: *tile,
            zoom,
            eye: self.view.camera.position,
            clip_from_eye: zoom * self.view.clip_from_eye(),
        }
    }
}
