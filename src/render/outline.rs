//! The line round the selection: its silhouette goes into a mask, whose edge is then coloured.

use glam::{DVec2, UVec2, Vec3, Vec4};

use super::Pass;
use super::shaders::source;
use super::surfaces::SurfacePass;
use crate::frame::ResolvedMaterial;
use crate::gl::{Destination, Gl, Program, State, Target, Uniform, VertexArray};
use crate::mesh::BoundingSphere;
use crate::problem::Result;
use crate::scene::Id;
use crate::scene::material::{Filter, Wrap};

const COLOR: Vec3 = Vec3::new(1.0, 0.68, 0.25);
/// The outline's width in logical pixels.
const WIDTH: f64 = 2.0;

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
        surfaces: &mut SurfacePass,
        pass: &Pass,
        wanted: Id,
        destination: Destination,
        pixel_ratio: f64,
    ) -> Result<()> {
        let render_scene = &pass.frame.render_scene;
        let lamp = pass.frame.lamps().into_iter().find(|lamp| lamp.id == wanted);
        let Some(body) =
            render_scene.body(wanted).copied().or(lamp.as_ref().map(|lamp| lamp.body()))
        else {
            return Ok(());
        };
        let mask = match self.mask.take().filter(|mask| mask.size == destination.size) {
            Some(cached) => self.mask.insert(cached),
            None => self.mask.insert(Target::mask(&self.gl, destination.size)?),
        };
        mask.destination().begin(&self.gl, Vec4::ZERO);
        let white = ResolvedMaterial::flat_color(Vec3::ONE);
        surfaces.draw_silhouette(pass, wanted, &white)?;
        if let Some(lamp) = &lamp {
            surfaces.draw_gizmo(pass, &lamp.mesh_asset, &white, &[body.instance])?;
        }

        let width = (WIDTH * pixel_ratio).round();
        let scissor =
            covered_pixels(pass, body.sphere(pass.frame.time), destination.size, width + 1.0)
                .filter(|_| !render_scene.is_displaced);
        // The silhouette's depth spares the pixels inside it, which are most.
        self.gl.apply(State {
            depth_test: true,
            depth_clamp: true,
            blend: true,
            scissor,
            ..State::default()
        });
        mask.texture().inspect(|texture| texture.bind(0, Filter::Nearest, [Wrap::Clamp; 2]));
        self.program
            .bind(&[("color", Uniform::Vec3(COLOR)), ("width", Uniform::Float(width as f32))]);
        mask.lend_depth(destination, || self.fullscreen.draw(1));
        Ok(())
    }
}

/// A rectangle round the sphere, or `None` if part of it may be behind the camera.
fn covered_pixels(
    pass: &Pass,
    sphere: BoundingSphere,
    size: UVec2,
    margin: f64,
) -> Option<(UVec2, UVec2)> {
    let size = size.as_dvec2();
    let (mut low, mut high) = (DVec2::MAX, DVec2::MIN);
    for signs in BoundingSphere::UNIT.corners() {
        let point = sphere.centre + pass.view.camera.world_from_view() * signs * sphere.radius;
        let pixel = (pass.view.project(point)? + 1.0) / 2.0 * size;
        (low, high) = (low.min(pixel - margin), high.max(pixel + margin + 1.0));
    }
    let [low, high] = [low, high].map(|corner| corner.clamp(DVec2::ZERO, size).as_uvec2());
    Some((low, high - low))
}
