//! Draws a whole picture: its sides, their anti-aliasing, the outline and the probe.

use std::time::Instant;

use glam::UVec2;

use super::anti_aliasing::{AntiAliaser, AntiAliasing};
use super::gpu::log::Log;
use super::gpu::textures::Textures;
use super::pipeline::Pipeline;
use super::probe::reader::Probe;
use super::probe::reading::Reading;
use super::request::{Report, Request};
use super::side::Side;
use super::tile::Tile;
use crate::frame::{Frame, Quality};
use crate::gl::{Destination, Gl, State, Target};
use crate::problem::Result;
use crate::progress::Progress;

/// The most bands of a picture whose pixels are slow. Drawing can be cancelled after each.
const MAX_BANDS: u64 = 16;
/// The most triangles of all bands together, since each band takes the whole scene again.
const MAX_BANDED_TRIANGLES: u64 = 400_000;

/// Draws frames in one OpenGL context, and keeps their GPU resources from one frame to the next.
pub struct Renderer {
    pub(super) gl: Gl,
    pub(super) pipeline: Pipeline,
    pub(super) anti_aliaser: AntiAliaser,
    pub(super) probe: Probe,
    /// Whether a user's shader may take long over its pixels.
    pub(super) has_slow_shaders: bool,
    /// Whether finished scenes are kept, so that a change of the outline or the probe is quick.
    pub(super) keeps_scene: bool,
    kept: Option<(Request, AntiAliasing, Target)>,
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            pipeline: Pipeline::new(gl)?,
            anti_aliaser: AntiAliaser::new(gl)?,
            probe: Probe::new(gl),
            has_slow_shaders: false,
            keeps_scene: false,
            kept: None,
        })
    }

    pub(super) fn textures(&mut self) -> &mut Textures {
        &mut self.pipeline.executor.binder.textures
    }

    /// Draws a frame with its outline, but without its strokes, and reads its probe. The
    /// destination has the request's [`Request::picture_size`].
    pub fn draw(
        &mut self,
        request: &Request,
        destination: Destination,
        progress: &Progress,
    ) -> Result<Report> {
        let start = Instant::now();
        let request = &Request { frame: request.frame.posed(), ..*request };
        let drawn = self.draw_picture(request, destination, progress).and_then(|report| {
            let reading = self.read_probe(request, progress)?.map(Box::new);
            self.gl.finish();
            Ok(Report { reading, quality: request.frame.quality, time: start.elapsed(), ..report })
        });
        self.gl.apply(State::default());
        let report = self.gl.check().and(drawn)?;
        if !report.is_reused {
            self.free_unused(&request.frame);
        }
        let Log { notices, failures, is_warm_up } =
            std::mem::take(&mut self.pipeline.executor.binder.log);
        Ok(Report { notices, failures, is_warm_up, ..report })
    }

    /// Frees what is left of earlier scenes, when another renderer draws `frame`.
    pub(super) fn free_other_scenes(&mut self, frame: &Frame) {
        self.pipeline.free_light_maps();
        self.free_unused(&frame.at_quality(Quality::PLAIN_DRAFT));
    }

    /// Frees what has not been used since the last frame, and `frame` has no need of.
    fn free_unused(&mut self, frame: &Frame) {
        self.pipeline.free_unused(frame);
        self.anti_aliaser.free_unused();
        self.kept.take_if(|(kept, ..)| kept.frame.render_scene != frame.render_scene);
    }

    fn draw_picture(
        &mut self,
        request: &Request,
        destination: Destination,
        progress: &Progress,
    ) -> Result<Report> {
        let frame = &request.frame;
        let tile = Tile::whole(destination.size, request.pixel_ratio * frame.quality.scale());
        let with_lods = frame.with_lods(tile.size.y);
        let sides = Side::all(with_lods.as_ref().unwrap_or(frame), tile.size, tile.pixel_ratio);
        let report = self.draw_or_reuse_scene(request, &sides, &tile, destination, progress)?;
        if let Some(selected) = &frame.gizmos.outlined {
            for side in &sides {
                self.gl.confined(tile.area_of(&side.columns), || {
                    self.pipeline.draw_outline(
                        &side.viewpoint(&tile, progress),
                        selected,
                        destination,
                    )
                })?;
            }
        }
        Ok(Report { is_simplified: with_lods.is_some(), ..report })
    }

    fn draw_or_reuse_scene(
        &mut self,
        request: &Request,
        sides: &[Side],
        tile: &Tile,
        destination: Destination,
        progress: &Progress,
    ) -> Result<Report> {
        let scene = request.scene_alone();
        if let Some((_, anti_aliasing, picture)) = self.kept.as_ref().filter(|kept| kept.0 == scene)
        {
            picture.destination().copy_color_into(&self.gl, destination);
            return Ok(Report {
                anti_aliasing: *anti_aliasing,
                is_reused: true,
                ..Report::default()
            });
        }
        let report = self.draw_sides(sides, tile, destination, progress)?;
        if self.keeps_scene && !request.frame.quality.is_draft() {
            let spare = self.kept.take().map(|(.., picture)| picture);
            let picture = Target::flat_reusing(&self.gl, destination.size, spare)?;
            destination.copy_color_into(&self.gl, picture.destination());
            self.kept = Some((scene, report.anti_aliasing, picture));
        }
        Ok(report)
    }

    /// Reads the probed pixel, at the full resolution even in a draft.
    fn read_probe(&mut self, request: &Request, progress: &Progress) -> Result<Option<Reading>> {
        let Request { frame, size, pixel_ratio } = request;
        let Some(at) = frame.gizmos.probed else {
            self.probe.free_targets();
            return Ok(None);
        };
        let pixel = (at * pixel_ratio).as_uvec2().min(size - 1);
        let sides = Side::all(&frame.at_quality(frame.quality.unscaled()), *size, *pixel_ratio);
        let tile = Tile::whole(*size, *pixel_ratio);
        self.read_pixel(&sides, &tile, pixel, progress).map(Some)
    }

    pub(super) fn read_pixel(
        &mut self,
        sides: &[Side],
        tile: &Tile,
        pixel: UVec2,
        progress: &Progress,
    ) -> Result<Reading> {
        let side = sides.iter().find(|side| side.columns.contains(&pixel.x)).unwrap_or(&sides[0]);
        let viewpoint = side.viewpoint(tile, progress);
        self.probe.read(&mut self.pipeline, &mut self.anti_aliaser, (side, viewpoint), pixel)
    }

    /// Fails on a GL error or if a stand-in was drawn, which in a saved picture or an answer would
    /// be a wrong result.
    pub(super) fn check_is_faithful(&mut self) -> Result<()> {
        self.gl.check()?;
        self.pipeline.executor.binder.log.failures.first().cloned().map_or(Ok(()), Err)
    }

    pub(super) fn draw_sides(
        &mut self,
        sides: &[Side],
        tile: &Tile,
        destination: Destination,
        progress: &Progress,
    ) -> Result<Report> {
        let gl = self.gl.clone();
        let mut report = Report::default();
        for side in sides {
            let viewpoint = side.viewpoint(tile, progress);
            report.shadow_maps_drawn += self.pipeline.prepare_lighting(&viewpoint)?;
            let method = AntiAliasing::choose(&gl, &side.frame, tile);
            let bands =
                if method == AntiAliasing::RotatedGrid { 1 } else { self.band_count(&side.frame) };
            for area in tile.bands_of(&side.columns, bands) {
                gl.confined(area, || {
                    report.anti_aliasing = self.anti_aliaser.draw(
                        method,
                        &viewpoint,
                        destination,
                        |viewpoint, into| self.pipeline.draw_scene(viewpoint, &side.overlays, into),
                    )?;
                    self.pipeline.draw_strokes(&side.overlays.strokes, tile, destination)?;
                    self.pipeline.draw_labels(&side.overlays.labels, tile, destination)
                })?;
                if bands > 1 {
                    gl.finish();
                }
            }
            let Pipeline { loop_check, executor, .. } = &mut self.pipeline;
            loop_check.after_drawing(executor, &viewpoint, destination)?;
        }
        Ok(report)
    }

    /// The bands that a frame is drawn in: one, unless its pixels take long.
    fn band_count(&self, frame: &Frame) -> u32 {
        let render_scene = &frame.render_scene;
        let has_slow_lighting = render_scene.has_sampled_lighting()
            && !frame.quality.is_draft()
            && self.gl.draws_on_the_cpu();
        if !has_slow_lighting && !self.has_slow_shaders {
            return 1;
        }
        (MAX_BANDED_TRIANGLES / render_scene.triangles.max(1)).clamp(1, MAX_BANDS) as u32
    }
}
