//! Draws a whole picture: its sides, its MSAA resolve and its gizmos.

use std::time::{Duration, Instant};

use super::pipeline::Pipeline;
use super::probe::reader::Probe;
use super::probe::reading::Reading;
use super::side::Side;
use super::tile::Tile;
use crate::frame::Frame;
use crate::gl::{Destination, Gl, State, Target};
use crate::problem::{Problem, Result};

/// Draws frames in one OpenGL context, and keeps their GPU resources from one frame to the next.
pub struct Renderer {
    pub(super) gl: Gl,
    pub(super) pipeline: Pipeline,
    pub(super) probe: Probe,
    /// The MSAA target, with the sample count that was asked for.
    target: Option<(u32, Target)>,
}

/// What drawing a frame found out.
#[derive(Default)]
pub struct Report {
    /// The MSAA sample count that the driver gave.
    pub samples: u32,
    pub notices: Vec<Problem>,
    /// Why some objects or images were drawn as stand-ins. Each is reported once.
    pub failures: Vec<Problem>,
    /// How long the calls for the scene held up their thread.
    pub time: Duration,
    /// Whether LODs stood in for some meshes.
    pub is_simplified: bool,
    #[cfg_attr(not(test), expect(dead_code))]
    pub shadow_maps_drawn: usize,
    /// The reading of the pixel that the frame's gizmos probe.
    pub reading: Option<Box<Reading>>,
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            pipeline: Pipeline::new(gl)?,
            probe: Probe::new(gl),
            target: None,
        })
    }

    /// Draws a frame with its gizmos. `pixel_ratio` is the screen's scale factor, which gizmos
    /// follow.
    pub fn draw(
        &mut self,
        frame: &Frame,
        destination: Destination,
        pixel_ratio: f64,
    ) -> Result<Report> {
        let tile = Tile::whole(destination.size, pixel_ratio);
        let with_lods = frame.with_lods(tile.size.y);
        let is_simplified = with_lods.is_some();
        let sides = Side::all(with_lods.as_ref().unwrap_or(frame), tile.size, pixel_ratio);
        let drawn = self.draw_sides(&sides, &tile, destination).and_then(|report| {
            self.draw_gizmos(&sides, &tile, destination)?;
            let pixel =
                frame.gizmos.probed.map(|at| (at * pixel_ratio).as_uvec2().min(tile.size - 1));
            let reading = pixel
                .map(|pixel| self.probe.read(&mut self.pipeline, &sides, &tile, pixel))
                .transpose()?;
            let failures = std::mem::take(&mut self.pipeline.executor.binder.log.failures);
            Ok(Report { reading: reading.map(Box::new), is_simplified, failures, ..report })
        });
        if frame.gizmos.probed.is_none() {
            self.probe.free_targets();
        }
        destination.bind(&self.gl);
        self.pipeline.executor.free_unused(&frame.render_scene, is_simplified);
        self.gl.apply(State::default());
        self.gl.check().and(drawn)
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
    ) -> Result<Report> {
        let start = Instant::now();
        let gl = self.gl.clone();
        let requested_samples = sides[0].frame.render_scene.samples;
        let target = match self.target.take() {
            Some((samples, cached)) if (samples, cached.size) == (requested_samples, tile.size) => {
                cached
            }
            _ => Target::multisampled(&gl, tile.size, requested_samples)?,
        };
        let mut shadow_maps_drawn = 0;
        for side in sides {
            let viewpoint = side.viewpoint(tile);
            shadow_maps_drawn += self.pipeline.prepare_lighting(&viewpoint)?;
            gl.confined(tile.area_of(&side.columns), || {
                let mut draw = |into| self.pipeline.draw_scene(&viewpoint, &side.overlays, into);
                // With one sample there is nothing to resolve, and a copy is slow on a software renderer.
                match target.samples {
                    1 => target.lend_depth(destination, || draw(destination))?,
                    _ => draw(target.destination()).map(|()| target.resolve_into(destination))?,
                }
                self.pipeline.draw_strokes(&side.overlays.strokes, tile, destination)
            })?;
        }
        if sides[0].frame.render_scene.is_heavy() {
            // Without this, a GPU's time would not show in the report.
            gl.finish();
        }
        Ok(Report {
            samples: self.target.insert((requested_samples, target)).1.samples,
            notices: std::mem::take(&mut self.pipeline.executor.binder.log.notices),
            shadow_maps_drawn,
            time: start.elapsed(),
            ..Report::default()
        })
    }

    fn draw_gizmos(&mut self, sides: &[Side], tile: &Tile, destination: Destination) -> Result<()> {
        let gizmos = &sides[0].frame.gizmos;
        if let Some(id) = gizmos.outlined {
            for side in sides {
                self.gl.confined(tile.area_of(&side.columns), || {
                    self.pipeline.draw_outline(&side.viewpoint(tile), id, destination)
                })?;
            }
        }
        self.pipeline.draw_strokes(&gizmos.strokes, tile, destination)
    }
}
