//! The ID pass: which object each pixel of a small picture shows, for the check.

use glam::UVec2;

use super::debug::output::{DebugOutput, DebugQuery};
use super::renderer::Renderer;
use super::side::Side;
use super::tile::Tile;
use crate::frame::{Frame, Quality, View};
use crate::gl::Target;
use crate::problem::Result;
use crate::progress::Progress;
use crate::scene::Id;

/// The surface that one pixel of the ID pass shows.
#[derive(Clone, Copy)]
pub struct IdPassPixel {
    pub id: Id,
    pub point: glam::DVec3,
    pub depth: f64,
    /// The brightest channel, after the exposure and before the tone map.
    pub peak: f32,
    /// The light that falls on the surface, whatever the surface's colour, times the exposure.
    pub arriving: f32,
    pub is_clipped: bool,
    pub is_metal: bool,
}

impl Renderer {
    /// Draws the ID pass, and returns what its pixels show. Background pixels are left out.
    pub fn id_pass(
        &mut self,
        frame: &Frame,
        size: UVec2,
        progress: &Progress,
    ) -> Result<Vec<IdPassPixel>> {
        self.pipeline.executor.binder.textures.uses_previews = true;
        // Penumbrae and occlusion take hundreds of passes, and change no finding.
        let seen = self.draw_id_pass(&frame.at_quality(Quality::PLAIN_DRAFT), size, progress);
        self.pipeline.executor.binder.textures.uses_previews = false;
        seen
    }

    fn draw_id_pass(
        &mut self,
        frame: &Frame,
        size: UVec2,
        progress: &Progress,
    ) -> Result<Vec<IdPassPixel>> {
        let tile = Tile::whole(size, 1.0);
        let target = Target::rgba32f(&self.gl, size)?;
        let side = &Side::all(frame, size, 1.0)[0];
        let query =
            DebugQuery { output: DebugOutput::IdPass, min_alpha: 0.5, ..DebugQuery::default() };
        let viewpoint = side.viewpoint(&tile, progress);
        self.pipeline.prepare_lighting(&viewpoint)?;
        let instances_by_id =
            self.pipeline.draw_debug_output(&viewpoint, query, target.destination())?;
        let pixels = (0..size.y).rev().flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let seen = |(pixel, [flagged_id, depth, peak, arriving]): (UVec2, [f32; 4])| {
            let (batch, instance) = *instances_by_id.get((flagged_id as usize).checked_sub(1)?)?;
            let flags = (flagged_id.fract() * 4.0).round() as u8;
            Some(IdPassPixel {
                id: side.frame.render_scene.batches[batch].instances[instance].0,
                point: side.view.ray(View::point_of_pixel(pixel, size)).at(depth.into()),
                depth: depth.into(),
                peak,
                arriving,
                is_clipped: flags & 2 != 0,
                is_metal: flags & 1 != 0,
            })
        };
        let numbers = target.read_floats((UVec2::ZERO, size));
        self.check_is_faithful().map(|()| pixels.zip(numbers).filter_map(seen).collect())
    }
}
