//! The environment as the background.

use glam::DMat4;

use super::Pass;
use super::gpu_cache::{Cache, GpuCache};
use super::shaders::{Features, display_bug_uniforms, display_features, header, source};
use super::textures::{Layout, TextureKey};
use crate::formats::image::Usage;
use crate::frame::{Environment, View};
use crate::gl::{Gl, Program, State, Uniform, VertexArray};
use crate::problem::Result;
use crate::scene::Camera;

/// Draws the environment map behind the objects, with one fullscreen triangle.
pub struct Backdrop {
    gl: Gl,
    programs: Cache<Features<5>, Program>,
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
        gpu_cache: &mut GpuCache,
        pass: &Pass,
        environment: &Environment,
    ) -> Result<()> {
        let render_scene = &pass.frame.render_scene;
        // An orthographic camera would see only one point of the environment.
        let view = View::unfitted(Camera { height: None, ..pass.view.camera }, pass.view.aspect);
        let view = View { upward: pass.view.upward, ..view };
        let image_from_clip = DMat4::from_mat3(environment.image_from_world)
            * (pass.zoom * view.clip_from_eye()).inverse();
        let usage =
            if render_scene.gamma().decodes_maps { Usage::Environment } else { Usage::Data };
        let key = TextureKey { usage, layout: Layout::TopFirst { copy: 0 } };
        gpu_cache.texture(&environment.image, key)?.bind_bilinear(0);
        let program = self.programs.get(
            display_features(render_scene, render_scene.grading),
            |features| {
                Program::new(
                    &self.gl,
                    source!("fullscreen.vert"),
                    &(header(features) + source!("display.glsl", "backdrop.frag")),
                )
            },
        )?;
        self.gl.apply(State { depth_test: true, depth_clamp: true, ..State::default() });
        program.bind(&[
            ("image_from_clip", Uniform::Mat4(image_from_clip.as_mat4())),
            ("strength", Uniform::Float(environment.strength)),
            ("exposure", Uniform::Float(render_scene.grading.exposure)),
        ]);
        program.bind(&display_bug_uniforms(render_scene));
        self.fullscreen.draw(1);
        Ok(())
    }
}
