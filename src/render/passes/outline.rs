//! The line round the selection: its silhouette goes into a mask, whose edge is then coloured.

use glam::{DVec2, UVec2, Vec3, Vec4};

use crate::frame::{Frame, ResolvedMaterial, Selected};
use crate::gl::{Destination, Gl, Program, State, Target, Uniform, VertexArray};
use crate::mesh::BoundingSphere;
use crate::problem::Result;
use crate::render::draw_list::{DrawBatch, DrawCall, DrawList, MaybeOwned, Output};
use crate::render::execute::Executor;
use crate::render::glsl::source;
use crate::render::viewpoint::Viewpoint;

const COLOR: Vec3 = Vec3::new(1.0, 0.68, 0.25);
/// The outline's width in logical pixels.
const WIDTH: f64 = 2.0;

/// The shape of some objects and lamps, in white.
pub struct Silhouette<'a> {
    pub list: DrawList<'a>,
    bounds: BoundingSphere,
}

/// The silhouette of the selected objects and lamps, if the frame shows any.
pub fn silhouette<'a>(frame: &'a Frame, selected: &'a Selected) -> Option<Silhouette<'a>> {
    let render_scene = &*frame.render_scene;
    let mut bounds =
        render_scene.meshes_in(selected).next().and_then(|_| render_scene.bounds_of(selected));
    let mut list = DrawList::new();
    for lamp in frame
        .lamps()
        .into_iter()
        .filter(|lamp| selected.node.is_none() && selected.ids.contains(&lamp.id))
    {
        let body = lamp.bounds();
        let mesh = (&lamp.mesh_asset, body.instance);
        let white = ResolvedMaterial::flat_color(Vec3::ONE);
        list.push(DrawBatch::single(render_scene, mesh, white, Output::Ungraded, State::OPAQUE));
        bounds = Some(bounds.map_or(body.sphere(), |others| others.with(body.sphere())));
    }
    let bounds = bounds?;
    // Round each point, an outline would fill all the gaps of a cloud.
    for batch in
        render_scene.batches_for(selected).filter(|batch| batch.mesh_asset.mesh.points.is_empty())
    {
        let instances = batch
            .instances
            .iter()
            .filter(|(id, instance)| render_scene.is_selected(selected, *id, instance));
        let instances =
            Vec::from_iter(instances.map(|(_, instance)| MaybeOwned::Borrowed(instance)));
        if !instances.is_empty() {
            let calls = batch.draws.iter().map(|part| DrawCall {
                state: State::OPAQUE,
                ..DrawCall::new(render_scene, part, Output::FlatColor(Vec3::ONE))
            });
            list.push(DrawBatch::culled(batch, instances, calls.collect()));
        }
    }
    Some(Silhouette { list, bounds })
}

/// Draws the selection outline, and keeps its mask from one frame to the next.
pub struct Outline {
    gl: Gl,
    program: Program,
    fullscreen: VertexArray,
    mask: Option<Target>,
}

impl Outline {
    pub fn new(gl: &Gl) -> Result<Self> {
        let program = Program::new(gl, source!("fullscreen.vert"), source!("outline.frag"))?;
        Ok(Self {
            gl: gl.clone(),
            program,
            fullscreen: VertexArray::new(gl, &[[0, 1, 2]])?,
            mask: None,
        })
    }

    pub fn draw(
        &mut self,
        executor: &mut Executor,
        viewpoint: &Viewpoint,
        silhouette: &Silhouette,
        destination: Destination,
    ) -> Result<()> {
        let mask = match self.mask.take().filter(|mask| mask.size == destination.size) {
            Some(cached) => self.mask.insert(cached),
            None => self.mask.insert(Target::mask(&self.gl, destination.size)?),
        };
        mask.destination().begin(&self.gl, Vec4::ZERO);
        executor.execute(viewpoint, &silhouette.list)?;

        let width = (WIDTH * viewpoint.tile.pixel_ratio).round().max(1.0);
        let scissor = covered_pixels(viewpoint, silhouette.bounds, destination.size, width + 1.0)
            .filter(|_| !viewpoint.frame.render_scene.is_displaced);
        // The silhouette's depth spares the pixels inside it, which are most.
        self.gl.apply(State { scissor, ..State::OPAQUE.blended().depth_clamped() });
        let unit = executor.binder.free_units().allocate();
        mask.bind_texture(unit);
        self.program.bind(&[
            ("mask", Uniform::Sampler(unit)),
            ("color", Uniform::Vec3(COLOR)),
            ("width", Uniform::Float(width as f32)),
        ]);
        mask.lend_depth(destination, || self.fullscreen.draw(1));
        Ok(())
    }
}

/// A rectangle round the sphere, or `None` if part of it may be behind the camera.
fn covered_pixels(
    viewpoint: &Viewpoint,
    sphere: BoundingSphere,
    size: UVec2,
    margin: f64,
) -> Option<(UVec2, UVec2)> {
    let size = size.as_dvec2();
    let (mut low, mut high) = (DVec2::MAX, DVec2::MIN);
    for signs in BoundingSphere::UNIT.corners() {
        let point = sphere.centre + viewpoint.view.camera.world_from_view() * signs * sphere.radius;
        let pixel = (viewpoint.view.project(point)? + 1.0) / 2.0 * size;
        (low, high) = (low.min(pixel - margin), high.max(pixel + margin + 1.0));
    }
    let [low, high] = [low, high].map(|corner| corner.clamp(DVec2::ZERO, size).as_uvec2());
    Some((low, high - low))
}
