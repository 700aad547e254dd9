//! The order of the passes.

use glam::Vec4;

use super::debug::output::DebugQuery;
use super::debug::rewrite::{rewrite_for_query, rewrite_list, rewrite_scene};
use super::draw_list::Output;
use super::execute::Executor;
use super::lights;
use super::loop_check::LoopCheck;
use super::material::interface::SceneTexture;
use super::passes::backdrop::Backdrop;
use super::passes::grid::GridLines;
use super::passes::labels::Labels;
use super::passes::light_maps::LightMaps;
use super::passes::outline::{self, Outline};
use super::passes::peeling::Peeler;
use super::passes::scene::SceneLists;
use super::passes::strokes::Strokes;
use super::passes::transmission::SceneBehind;
use super::passes::values::{self, InstanceIndices};
use super::passes::{floor, shadow, transparent};
use super::tile::Tile;
use super::viewpoint::Viewpoint;
use crate::frame::{Frame, InstanceBatch, Label, Overlays, Selected, Stroke};
use crate::gl::{Buffer, Destination, Gl};
use crate::problem::Result;

/// Runs the passes in one context, and owns what they keep from one frame to the next.
pub struct Pipeline {
    gl: Gl,
    pub executor: Executor,
    /// The `Lights` uniform block.
    lights: Buffer,
    /// The maps of finished pictures, and those of drafts, so that a drag does not spoil the first.
    light_maps: [LightMaps; 2],
    scene_behind: SceneBehind,
    pub loop_check: LoopCheck,
    peeler: Option<Peeler>,
    backdrop: Backdrop,
    /// The selection outline. Like the grid and the strokes, it is made when first drawn, which for
    /// a saved picture is never.
    outline: Option<Outline>,
    grid: Option<GridLines>,
    strokes: Option<Strokes>,
    labels: Option<Labels>,
}

impl Pipeline {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            executor: Executor::new(gl)?,
            lights: Buffer::new::<f32>(gl, &[])?,
            light_maps: Default::default(),
            scene_behind: SceneBehind::default(),
            loop_check: LoopCheck::new(gl),
            peeler: None,
            backdrop: Backdrop::new(gl)?,
            outline: None,
            grid: None,
            strokes: None,
            labels: None,
        })
    }

    /// Binds the lights, their maps, the environment and what shows through glass, for the passes that follow. Returns how
    /// many shadow maps it had to draw. It fails if a user's shader has an endless loop.
    pub fn prepare_lighting(&mut self, viewpoint: &Viewpoint) -> Result<usize> {
        let render_scene = &viewpoint.frame.render_scene;
        self.lights.stream(&lights::pack(viewpoint));
        self.lights.bind_as_uniform_block();
        self.executor.binder.begin_scene();
        self.loop_check.before_drawing(&mut self.executor, viewpoint)?;
        let light_maps = &mut self.light_maps[usize::from(viewpoint.frame.quality.is_draft())];
        let drawn = light_maps.update(&self.gl, &mut self.executor, viewpoint, || {
            let mut casters = shadow::list(render_scene);
            rewrite_list(&mut casters, viewpoint);
            casters
        })?;
        if let Some(environment) = &render_scene.environment {
            let binder = &mut self.executor.binder;
            let unit = binder.reserve(SceneTexture::Radiance);
            binder.textures.radiance(&environment.radiance)?.bind_bilinear(unit);
        }
        self.scene_behind.update(&self.gl, &mut self.executor, &mut self.backdrop, viewpoint)?;
        Ok(drawn)
    }

    /// Clears a destination that has depth, and draws the scene's passes into it.
    pub fn draw_scene(
        &mut self,
        viewpoint: &Viewpoint,
        overlays: &Overlays,
        into: Destination,
    ) -> Result<()> {
        let frame = viewpoint.frame;
        let mut lists = SceneLists::new(viewpoint, overlays);
        rewrite_scene(&mut lists, viewpoint);

        let background = frame.render_scene.background.as_vec3().extend(1.0);
        into.begin(&self.gl, if frame.is_transparent { Vec4::ZERO } else { background });
        self.executor.execute(viewpoint, &lists.opaque)?;
        self.executor.execute(viewpoint, &lists.lamps)?;
        if let Some(call) = &lists.backdrop {
            self.backdrop.draw(&mut self.executor.binder, viewpoint, call)?;
        }
        self.executor.execute(viewpoint, &lists.floor)?;
        if let Some(grid) = &frame.gizmos.grid {
            get_or_try_insert(&mut self.grid, || GridLines::new(&self.gl))?.draw(viewpoint, grid);
        }
        if transparent::needs_peeling(frame) && !lists.transparent.is_empty() {
            self.peeler.take_if(|peeler| !peeler.suits(into));
            let peeler = get_or_try_insert(&mut self.peeler, || Peeler::new(&self.gl, into))?;
            peeler.draw(&mut self.executor, viewpoint, &mut lists.transparent, into)?;
        } else {
            self.executor.execute(viewpoint, &lists.transparent)?;
        }
        self.executor.execute(viewpoint, &lists.overlay)?;
        if let Some(layout) = &overlays.layout {
            let clip_from_eye = viewpoint.zoom * layout.clip_from_uv;
            self.executor.execute(&Viewpoint { clip_from_eye, ..*viewpoint }, &lists.uv_layout)?;
        }
        Ok(())
    }

    /// Frees what the frame that has just been drawn did not use.
    pub fn free_unused(&mut self, frame: &Frame) {
        self.executor.free_unused(frame);
        let render_scene = &frame.render_scene;
        self.peeler.take_if(|_| !render_scene.batches.iter().any(InstanceBatch::has_blended));
        // A rest may be long, and the maps of drafts are quick to draw again.
        if !frame.quality.is_draft() {
            self.light_maps[1] = LightMaps::default();
        }
    }

    /// Frees the shadow maps, the occlusion maps and the picture behind glass, and with them the scene that they show.
    pub fn free_light_maps(&mut self) {
        self.light_maps = Default::default();
        self.scene_behind = SceneBehind::default();
    }

    pub fn draw_labels(&mut self, labels: &[Label], tile: &Tile, into: Destination) -> Result<()> {
        if labels.is_empty() {
            return Ok(());
        }
        get_or_try_insert(&mut self.labels, || Labels::new(&self.gl))?.draw(
            labels,
            tile,
            &mut self.executor.binder,
            into,
        )
    }

    pub fn draw_strokes(
        &mut self,
        strokes: &[Stroke],
        tile: &Tile,
        into: Destination,
    ) -> Result<()> {
        if !strokes.is_empty() {
            let pen = get_or_try_insert(&mut self.strokes, || Strokes::new(&self.gl))?;
            pen.draw(&tile.shifted(strokes), into, tile.pixel_ratio);
        }
        Ok(())
    }

    /// Draws the outline of an object or a lamp over the finished picture.
    pub fn draw_outline(
        &mut self,
        viewpoint: &Viewpoint,
        selected: &Selected,
        into: Destination,
    ) -> Result<()> {
        let Some(mut silhouette) = outline::silhouette(viewpoint.frame, selected) else {
            return Ok(());
        };
        rewrite_list(&mut silhouette.list, viewpoint);
        let outline = get_or_try_insert(&mut self.outline, || Outline::new(&self.gl))?;
        outline.draw(&mut self.executor, viewpoint, &silhouette, into)
    }

    /// Clears a float destination, and draws a debug output into it. Returns the instances in the
    /// order of their IDs, which count from 1.
    pub fn draw_debug_output(
        &mut self,
        viewpoint: &Viewpoint,
        query: DebugQuery,
        into: Destination,
    ) -> Result<InstanceIndices> {
        let (mut list, indices) = if query.is_of_floor {
            (floor::list(viewpoint.frame, Output::Values), InstanceIndices::new())
        } else {
            values::list(&viewpoint.frame.render_scene)
        };
        rewrite_for_query(&mut list, viewpoint, query);
        into.begin(&self.gl, Vec4::ZERO);
        self.executor.execute(viewpoint, &list)?;
        Ok(indices)
    }
}

fn get_or_try_insert<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    match slot {
        Some(value) => Ok(value),
        empty => Ok(empty.insert(make()?)),
    }
}
