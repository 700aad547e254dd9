//! Draws a frame. The window and the command line share all of this.

mod backdrop;
mod blended;
mod canvas;
mod culling;
mod custom;
mod debug_output;
mod debug_uniforms;
mod draw_submitter;
mod gpu_cache;
mod grid;
mod id_pass;
mod lights;
mod outline;
mod overlays;
mod reading;
mod shaders;
mod shadow_maps;
mod still;
mod strokes;
mod surfaces;
#[cfg(test)]
mod tests;
mod textures;
mod triangle_stream;

use std::time::{Duration, Instant};

use glam::{DMat4, DVec3, UVec2, Vec4};

pub use id_pass::Seen;
pub use reading::{Fragment, LightReading, MapReading, Reading, ShaderReading};
pub use still::{MAX_SIDE, check_size};

use crate::frame::{Frame, Look, Overlays, ShadowView, Stroke, View};
use crate::gl::{Destination, Gl, State, Target};
use crate::problem::{Problem, Result};
use backdrop::Backdrop;
use canvas::{Side, Tile};
use debug_output::DebugQuery;
use grid::GridLines;
use outline::Outline;
use shadow_maps::ShadowMaps;
use strokes::Strokes;
use surfaces::SurfacePass;

pub struct Renderer {
    gl: Gl,
    surfaces: SurfacePass,
    shadow_maps: ShadowMaps,
    backdrop: Backdrop,
    /// The helpers are made when first drawn, which for a saved picture is never.
    outline: Option<Outline>,
    grid: Option<GridLines>,
    strokes: Option<Strokes>,
    /// With the sample count that was asked for.
    target: Option<(u32, Target)>,
    /// For the probe: one for numbers, and one for the colour.
    probed: Option<[Target; 2]>,
}

/// What drawing a frame found out.
#[derive(Default)]
pub struct Report {
    /// What the driver gave.
    pub samples: u32,
    pub notices: Vec<Problem>,
    /// Why some objects or images were drawn as stand-ins. Each is reported once.
    pub failures: Vec<Problem>,
    /// How long the calls for the scene held up their thread.
    pub time: Duration,
    /// Lighter meshes stood in for some.
    pub is_simplified: bool,
    #[cfg_attr(not(test), expect(dead_code))]
    pub shadow_maps_drawn: usize,
    /// Of the pixel that the frame's helpers probe.
    pub reading: Option<Box<Reading>>,
}

/// A frame as one destination sees it.
#[derive(Clone, Copy)]
struct Pass<'a> {
    frame: &'a Frame,
    view: View,
    shadows: &'a [ShadowView],
    tile: Tile,
    /// From the whole picture's clip space to this tile's.
    zoom: DMat4,
    /// The camera's place, or for a shadow map the light's.
    eye: DVec3,
    clip_from_eye: DMat4,
    query: DebugQuery,
}

/// What a surface is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PassKind {
    Object,
    /// In its own colour, whatever the exposure and the tone map.
    Helper,
    /// Into a shadow map.
    Caster,
    Floor,
    /// As an object, but writing what the pass asks for in place of a colour.
    Notes,
    /// As a helper, with its UVs for positions.
    Unwrapped,
}

impl<'a> Pass<'a> {
    fn new(frame: &'a Frame, view: View, shadows: &'a [ShadowView], tile: Tile) -> Self {
        let zoom = tile.zoom();
        Self {
            tile,
            frame,
            view,
            shadows,
            zoom,
            eye: view.camera.position,
            clip_from_eye: zoom * view.clip_from_eye(),
            query: DebugQuery {
                light_filter: frame.render_scene.debug_settings.light_filter,
                ..DebugQuery::default()
            },
        }
    }
}

impl Renderer {
    pub fn new(gl: &Gl) -> Result<Self> {
        let (shadow_maps, outline, grid, strokes, target, probed) = Default::default();
        let (surfaces, backdrop) = (SurfacePass::new(gl)?, Backdrop::new(gl)?);
        Ok(Self {
            gl: gl.clone(),
            surfaces,
            shadow_maps,
            backdrop,
            outline,
            grid,
            strokes,
            target,
            probed,
        })
    }

    /// `pixel_ratio` is the screen's scale factor, which helpers follow.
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
            let reading = pixel.map(|pixel| self.read_pixel(&sides, &tile, pixel)).transpose()?;
            let failures = std::mem::take(&mut self.surfaces.submitter.gpu_cache.log.failures);
            Ok(Report { reading: reading.map(Box::new), is_simplified, failures, ..report })
        });
        self.probed.take_if(|_| frame.gizmos.probed.is_none());
        destination.bind(&self.gl);
        self.surfaces.submitter.free_unused(&frame.render_scene, is_simplified);
        self.gl.apply(State::default());
        self.gl.check().and(drawn)
    }

    /// For saved pictures and answers, where a stand-in would be a wrong result.
    fn check_is_faithful(&mut self) -> Result<()> {
        self.gl.check()?;
        self.surfaces.submitter.gpu_cache.log.failures.first().cloned().map_or(Ok(()), Err)
    }

    /// Returns how many shadow maps it had to draw.
    fn prepare_light(&mut self, pass: &Pass) -> Result<usize> {
        self.surfaces.bind_light(pass)?;
        self.shadow_maps.update(&self.gl, &mut self.surfaces, pass)
    }

    fn draw_sides(
        &mut self,
        sides: &[Side],
        tile: &Tile,
        destination: Destination,
    ) -> Result<Report> {
        let (start, gl, asked) =
            (Instant::now(), self.gl.clone(), sides[0].frame.render_scene.samples);
        let target = match self.target.take() {
            Some((samples, light_filter)) if (samples, light_filter.size) == (asked, tile.size) => {
                light_filter
            }
            _ => Target::multisampled(&gl, tile.size, asked)?,
        };
        let mut shadow_maps_drawn = 0;
        for side in sides {
            let pass = side.pass(tile);
            shadow_maps_drawn += self.prepare_light(&pass)?;
            gl.confined(tile.area_of(&side.columns), || {
                let mut draw = |into| self.draw_scene(&pass, &side.overlays, into);
                // With one sample there is nothing to resolve, and a copy is slow on a software renderer.
                match target.samples {
                    1 => target.lend_depth(destination, || draw(destination))?,
                    _ => draw(target.destination()).map(|()| target.resolve_into(destination))?,
                }
                self.draw_strokes(&side.overlays.strokes, tile, destination)
            })?;
        }
        if sides[0].frame.render_scene.is_heavy() {
            // Or a GPU's time would not show in the report.
            gl.finish();
        }
        Ok(Report {
            samples: self.target.insert((asked, target)).1.samples,
            notices: std::mem::take(&mut self.surfaces.submitter.gpu_cache.log.notices),
            shadow_maps_drawn,
            time: start.elapsed(),
            ..Report::default()
        })
    }

    fn draw_scene(&mut self, pass: &Pass, overlays: &Overlays, into: Destination) -> Result<()> {
        let (frame, render_scene) = (pass.frame, &pass.frame.render_scene);
        let (background, is_shaded) = (
            render_scene.background.as_vec3().extend(1.0),
            render_scene.debug_settings.look == Look::Shaded,
        );
        into.begin(&self.gl, if frame.is_transparent { Vec4::ZERO } else { background });
        self.surfaces.draw_opaque(pass)?;
        let backdrop = render_scene.environment.as_ref().filter(|own| own.is_background);
        if let Some(environment) = backdrop.filter(|_| is_shaded && !frame.is_transparent) {
            self.backdrop.draw(&mut self.surfaces.submitter.gpu_cache, pass, environment)?;
        }
        if is_shaded {
            self.surfaces.draw_floor(pass)?;
        }
        if let Some(grid) = &frame.gizmos.grid {
            made(&mut self.grid, || GridLines::new(&self.gl))?.draw(pass, grid);
        }
        blended::draw(&mut self.surfaces.submitter, pass)?;
        self.surfaces.draw_overlays(pass, overlays)
    }

    fn draw_strokes(&mut self, strokes: &[Stroke], tile: &Tile, into: Destination) -> Result<()> {
        if !strokes.is_empty() {
            let pen = made(&mut self.strokes, || Strokes::new(&self.gl))?;
            pen.draw(&tile.shifted(strokes), into, tile.pixel_ratio);
        }
        Ok(())
    }

    fn draw_gizmos(&mut self, sides: &[Side], tile: &Tile, destination: Destination) -> Result<()> {
        let gizmos = &sides[0].frame.gizmos;
        for (side, id) in sides.iter().filter_map(|side| Some((side, gizmos.outlined?))) {
            let outline = made(&mut self.outline, || Outline::new(&self.gl))?;
            self.gl.confined(tile.area_of(&side.columns), || {
                outline.draw(
                    &mut self.surfaces,
                    &side.pass(tile),
                    id,
                    destination,
                    tile.pixel_ratio,
                )
            })?;
        }
        self.draw_strokes(&gizmos.strokes, tile, destination)
    }
}

fn made<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    match slot {
        Some(own) => Ok(own),
        empty => Ok(empty.insert(make()?)),
    }
}

pub fn aspect(size: UVec2) -> f64 {
    f64::from(size.x) / f64::from(size.y)
}
