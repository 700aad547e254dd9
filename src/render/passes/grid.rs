//! The ground grid. Objects hide it, and the clip planes, which fit the objects, do not.

use glam::{DMat4, DVec3, Vec3};

use crate::frame::Grid;
use crate::gl::{Gl, Program, State, Uniform, VertexArray};
use crate::problem::Result;
use crate::render::glsl::source;
use crate::render::viewpoint::Viewpoint;

/// The count of lines on each side of the middle one.
const HALF_EXTENT: i32 = 100;

/// Draws the ground grid, whose vertices the shader generates.
pub struct GridLines {
    gl: Gl,
    program: Program,
    lines: VertexArray,
}

impl GridLines {
    pub fn new(gl: &Gl) -> Result<Self> {
        let program = Program::new(gl, source!("grid.vert"), source!("grid.frag"))?;
        Ok(Self { gl: gl.clone(), program, lines: VertexArray::new(gl, &[])? })
    }

    pub fn draw(&self, viewpoint: &Viewpoint, grid: &Grid) {
        let centre = grid.centre.with_y(0.0) / grid.step;
        let middle = centre.round();
        let eye_from_grid =
            DMat4::from_translation(middle * grid.step - viewpoint.view.camera.position)
                * DMat4::from_scale(DVec3::splat(grid.step));
        let is_light =
            viewpoint.frame.render_scene.background.dot(DVec3::new(0.3, 0.6, 0.1)) > 0.55;
        self.gl.apply(State::OPAQUE.blended().depth_clamped());
        self.program.bind(&[
            ("clip_from_grid", Uniform::Mat4((viewpoint.clip_from_eye * eye_from_grid).as_mat4())),
            ("half_extent", Uniform::Float(HALF_EXTENT as f32)),
            ("middle", Uniform::Vec3(middle.as_vec3())),
            ("centre", Uniform::Vec3((centre - middle).as_vec3())),
            ("eye", Uniform::Vec3((viewpoint.view.camera.position / grid.step - middle).as_vec3())),
            ("line_color", Uniform::Vec3(if is_light { Vec3::ZERO } else { Vec3::ONE })),
            ("minor_opacity", Uniform::Float(grid.clarity as f32)),
        ]);
        self.lines.draw_lines(2 * (2 * HALF_EXTENT + 1));
    }
}
