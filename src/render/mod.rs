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

pub use id_pass::IdPassPixel;
pub use reading::{Fragment, LightReading, MapReading, Reading, ShaderReading};
pub use still::{MAX_SIDE, check_size};

use crate::frame::{Frame, Overlays, ShadowView, Stroke, View, ViewMode};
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

/// Draws frames in one OpenGL context, and keeps their GPU resources from one frame to the next.
pub struct Renderer {
    gl: Gl,
    surfaces: SurfacePass,
    shadow_maps: ShadowMaps,
    backdrop: Backdrop,
    /// The selection outline. Like the grid and the strokes, it is made when first drawn, which for
    /// a saved picture is never.
    outline: Option<Outline>,
    grid: Option<GridLines>,
    strokes: Option<Strokes>,
    /// The MSAA target, with the sample count that was asked for.
    target: Option<(u32, Target)>,
    /// The probe's targets: one for debug outputs, and one for the colour.
    probed: Option<[Target; 2]>,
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

/// A frame as one destination sees it.
#[derive(Clone, Copy)]
struct Pass<'a> {
    frame: &'a Frame,
    view: View,
    shadows: &'a [ShadowView],
    tile: Tile,
    /// The matrix from the whole picture's clip space to this tile's.
    zoom: DMat4,
    /// The camera's position, or for a shadow map the light's.
    eye: DVec3,
    clip_from_eye: DMat4,
    query: DebugQuery,
}

/// What a surface is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PassKind {
    Object,
    /// Drawn in its own colour, whatever the exposure and the tone map.
    Gizmo,
    /// Drawn into a shadow map.
    ShadowCaster,
    /// The floor, which shows only the shadows on it.
    Floor,
    /// Drawn as an object, but writing the pass's debug output in place of a colour.
    Debug,
    /// Drawn as a gizmo, with its UVs for positions.
    UvLayout,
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
        let surfaces = SurfacePass::new(gl)?;
        let backdrop = Backdrop::new(gl)?;
        Ok(Self {
            gl: gl.clone(),
            surfaces,
            shadow_maps: ShadowMaps::default(),
            backdrop,
            outline: None,
            grid: None,
            strokes: None,
            target: None,
            probed: None,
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

    /// Fails on a GL error or if a stand-in was drawn, which in a saved picture or an answer would
    /// be a wrong result.
    fn check_is_faithful(&mut self) -> Result<()> {
        self.gl.check()?;
        self.surfaces.submitter.gpu_cache.log.failures.first().cloned().map_or(Ok(()), Err)
    }

    /// Binds the lights and updates the shadow maps. Returns how many shadow maps it had to draw.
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
            // Without this, a GPU's time would not show in the report.
            gl.finish();
        }
        Ok(Report {
            samples: self.target.insert((requested_samples, target)).1.samples,
            notices: std::mem::take(&mut self.surfaces.submitter.gpu_cache.log.notices),
            shadow_maps_drawn,
            time: start.elapsed(),
            ..Report::default()
        })
    }

    fn draw_scene(&mut self, pass: &Pass, overlays: &Overlays, into: Destination) -> Result<()> {
        let frame = pass.frame;
        let render_scene = &pass.frame.render_scene;
        let background = render_scene.background.as_vec3().extend(1.0);
        let is_shaded = render_scene.debug_settings.look == ViewMode::Shaded;
        into.begin(&self.gl, if frame.is_transparent { Vec4::ZERO } else { background });
        self.surfaces.draw_opaque(pass)?;
        let backdrop =
            render_scene.environment.as_ref().filter(|environment| environment.is_background);
        if let Some(environment) = backdrop.filter(|_| is_shaded && !frame.is_transparent) {
            self.backdrop.draw(&mut self.surfaces.submitter.gpu_cache, pass, environment)?;
        }
        if is_shaded {
            self.surfaces.draw_floor(pass)?;
        }
        if let Some(grid) = &frame.gizmos.grid {
            get_or_try_insert(&mut self.grid, || GridLines::new(&self.gl))?.draw(pass, grid);
        }
        blended::draw(&mut self.surfaces.submitter, pass)?;
        self.surfaces.draw_overlays(pass, overlays)
    }

    fn draw_strokes(&mut self, strokes: &[Stroke], tile: &Tile, into: Destination) -> Result<()> {
        if !strokes.is_empty() {
            let pen = get_or_try_insert(&mut self.strokes, || Strokes::new(&self.gl))?;
            pen.draw(&tile.shifted(strokes), into, tile.pixel_ratio);
        }
        Ok(())
    }

    fn draw_gizmos(&mut self, sides: &[Side], tile: &Tile, destination: Destination) -> Result<()> {
        let gizmos = &sides[0].frame.gizmos;
        for (side, id) in sides.iter().filter_map(|side| Some((side, gizmos.outlined?))) {
            let outline = get_or_try_insert(&mut self.outline, || Outline::new(&self.gl))?;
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

fn get_or_try_insert<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    match slot {
        Some(value) => Ok(value),
        empty => Ok(empty.insert(make()?)),
    }
}

pub fn aspect(size: UVec2) -> f64 {
    f64::from(size.x) / f64::from(size.y)
}
