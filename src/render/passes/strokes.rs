//! The strokes of handles, guides and the axes gizmo, over the finished picture.

use std::rc::Rc;

use crate::frame::Stroke;
use crate::gl::{Buffer, Destination, Gl, Program, State, Uniform, VertexArray};
use crate::problem::Result;
use crate::render::glsl::source;

/// Draws anti-aliased 2D strokes, as one instanced rectangle each.
pub struct Strokes {
    gl: Gl,
    program: Program,
    rectangle: VertexArray,
    instances: Rc<Buffer>,
}

impl Strokes {
    pub fn new(gl: &Gl) -> Result<Self> {
        let program = Program::new(gl, source!("stroke.vert"), source!("stroke.frag"))?;
        let instances = Rc::new(Buffer::new::<Stroke>(gl, &[])?);
        let mut rectangle = VertexArray::new(gl, &[[0, 1, 2], [2, 1, 3]])?;
        rectangle.attach(0, &instances, &[4, 2, 3], true);
        Ok(Self { gl: gl.clone(), program, rectangle, instances })
    }

    pub fn draw(&self, strokes: &[Stroke], destination: Destination, pixel_ratio: f64) {
        let screen = (destination.size.as_dvec2() / pixel_ratio).extend(pixel_ratio).as_vec3();
        self.instances.stream(strokes);
        destination.bind(&self.gl);
        self.gl.apply(State::default().blended());
        // All rims come first, so that none lies over the stroke before it in a curve.
        for rim in [1.0, 0.0] {
            self.program.bind(&[("screen", Uniform::Vec3(screen)), ("rim", Uniform::Float(rim))]);
            self.rectangle.draw(strokes.len());
        }
    }
}
