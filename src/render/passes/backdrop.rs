//! The environment as the background.

use glam::DMat4;

use crate::formats::image::Usage;
use crate::frame::{Environment, Frame, View};
use crate::gl::{Gl, Program, State, Uniform, VertexArray};
use crate::problem::Result;
use crate::render::draw_list::{Output, Shading};
use crate::render::glsl::{Header, source};
use crate::render::gpu::cache::Cache;
use crate::render::gpu::textures::{Layout, TextureKey};
use crate::render::material::binder::Binder;
use crate::render::viewpoint::Viewpoint;
use crate::scene::Camera;

/// An environment that is to be drawn behind the objects.
pub struct BackdropCall<'a> {
    environment: &'a Environment,
    pub shading: Shading,
}

/// The frame's backdrop, if it has one.
pub fn call(frame: &Frame) -> Option<BackdropCall<'_>> {
    let environment = frame.render_scene.environment.as_ref()?;
    (environment.is_background && !frame.is_transparent).then(|| BackdropCall {
        environment,
        shading: Shading::new(&frame.render_scene, Output::Shaded),
    })
}

/// Draws the environment map behind the objects, with one fullscreen triangle.
pub struct Backdrop {
    gl: Gl,
    programs: Cache<Header, Program>,
    fullscreen: VertexArray,
}

impl Backdrop {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            programs: Cache::default(),
            fullscreen: VertexArray::new(gl, &[[0, 1, 2]])?,
        })
    }

    pub fn draw(
        &mut self,
        binder: &mut Binder,
        viewpoint: &Viewpoint,
        BackdropCall { environment, shading }: &BackdropCall,
    ) -> Result<()> {
        let grading = viewpoint.frame.render_scene.grading;
        // An orthographic camera would see only one point of the environment.
        let view =
            View::unfitted(Camera { height: None, ..viewpoint.view.camera }, viewpoint.view.aspect);
        let view = View { upward: viewpoint.view.upward, ..view };
        let image_from_clip = DMat4::from_mat3(environment.image_from_world)
            * (viewpoint.zoom * view.clip_from_eye()).inverse();
        let usage = if shading.decodes_maps { Usage::Environment } else { Usage::Data };
        let key = TextureKey { usage, layout: Layout::TopFirst { copy: 0 } };
        let unit = binder.free_units().allocate();
        binder.textures.image(&environment.image, key, &mut binder.log)?.bind_bilinear(unit);
        let program = self.programs.get(Header::new(&[], shading, grading), |header| {
            let fragment = header.text() + source!("display.glsl", "backdrop.frag");
            Program::new(&self.gl, source!("fullscreen.vert"), &fragment)
        })?;
        self.gl.apply(State::OPAQUE.depth_clamped());
        program.bind(&[
            ("panorama", Uniform::Sampler(unit)),
            ("image_from_clip", Uniform::Mat4(image_from_clip.as_mat4())),
            ("strength", Uniform::Float(environment.strength)),
            ("exposure", Uniform::Float(grading.exposure)),
        ]);
        program.bind(&shading.patches().built_in.uniforms);
        self.fullscreen.draw(1);
        Ok(())
    }
}
