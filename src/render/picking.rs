//! Picks by drawing one pixel, where a user's shaders put the surface off its mesh.

use glam::{DVec2, UVec2};

use super::debug::output::DebugQuery;
use super::renderer::Renderer;
use super::side::Side;
use super::tile::Tile;
use super::viewpoint::Viewpoint;
use crate::frame::{Frame, Hit, Origin, Quality};
use crate::gl::Target;
use crate::problem::Result;
use crate::progress::Progress;

/// The height of the picture whose pixel is drawn.
const HEIGHT: f64 = 1000.0;

impl Renderer {
    /// The object that a frame shows at a point in normalised device coordinates.
    pub fn pick(&mut self, frame: &Frame, aspect: f64, point: DVec2) -> Result<Option<Hit>> {
        let size = DVec2::new(HEIGHT * aspect, HEIGHT).round().as_uvec2().max(UVec2::ONE);
        let pixel = (DVec2::new(1.0 + point.x, 1.0 - point.y) / 2.0 * size.as_dvec2())
            .as_uvec2()
            .min(size - 1);
        let tile = Tile { corner: pixel, size: UVec2::ONE, ..Tile::whole(size, 1.0) };
        let side = &Side::all(&frame.at_quality(Quality::PLAIN_DRAFT), size, 1.0)[0];
        let excerpt = side.frame.excerpt(&side.view, size, pixel);
        let progress = Progress::default();
        let viewpoint = Viewpoint { frame: &excerpt.frame, ..side.viewpoint(&tile, &progress) };
        self.textures().uses_previews = true;
        self.pipeline.prepare_lighting(&viewpoint)?;
        let target = Target::rgba32f(&self.gl, tile.size)?;
        let instances = self.pipeline.draw_debug_output(
            &viewpoint,
            DebugQuery::default(),
            target.destination(),
        )?;
        let [id, vertex, depth, _] = target.read_floats((UVec2::ZERO, tile.size))[0];
        let batch = (id as usize).checked_sub(1).and_then(|index| instances.get(index));
        let element = batch.and_then(|(batch, _)| excerpt.element(*batch, vertex as usize));
        Ok(element.map(|element| {
            let own = Origin { id: element.id, part: element.part, node: element.instance.node() };
            frame.render_scene.hit(own, depth.into())
        }))
    }
}
