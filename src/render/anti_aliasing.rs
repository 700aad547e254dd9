//! The ways to take several samples of each pixel, and the resolve that averages them.

use glam::{DMat2, DMat3, DMat4, DVec2, UVec2};

use super::draw_list::{Output, Shading};
use super::glsl::{Header, source};
use super::gpu::cache::Cache;
use super::passes::transparent::needs_peeling;
use super::tile::Tile;
use super::viewpoint::Viewpoint;
use crate::frame::{Frame, Grading, InstanceBatch, RenderScene};
use crate::gl::{
    Destination, Format, Gl, Program, State, Storage, Target, TextureUnits, Uniform, VertexArray,
};
use crate::problem::Result;

/// With a simple material, supersampling is the quicker above one triangle for this many pixels.
const PIXELS_PER_TRIANGLE: u64 = 10;
/// The targets that are kept though the last frame did not use them.
const SPARE_TARGETS: usize = 2;

/// How a picture's pixels are sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AntiAliasing {
    #[default]
    Off,
    /// MSAA with this many samples.
    Msaa(u32),
    /// This many whole passes, each shifted within the pixel. Depth peeling needs them, since a
    /// shader of OpenGL 3.3 cannot tell a pixel's samples apart.
    Jittered(u32),
    /// Supersampling on a rotated grid, with five samples. A software renderer draws small
    /// triangles far quicker so than with MSAA, and they can be culled.
    RotatedGrid,
}

impl AntiAliasing {
    /// The quickest way to the frame's `samples`. It does not depend on the camera, so that the
    /// frames of an animation match.
    pub fn choose(gl: &Gl, frame: &Frame, tile: &Tile) -> Self {
        let samples = frame.render_scene.samples.min(gl.max_samples());
        if samples == 1 || frame.quality.is_draft() {
            Self::Off
        } else if gl.draws_on_the_cpu()
            && suits_rotated_grid(&frame.render_scene, tile.picture)
            && rotated_size(tile.size).max_element() <= gl.max_texture_size()
        {
            Self::RotatedGrid
        } else if needs_peeling(frame) {
            Self::Jittered(samples)
        } else {
            Self::Msaa(samples)
        }
    }

    /// The samples of each pixel.
    pub fn samples(self) -> u32 {
        match self {
            Self::Off => 1,
            Self::Msaa(samples) | Self::Jittered(samples) => samples,
            Self::RotatedGrid => 5,
        }
    }
}

/// Whether the scene has enough triangles to outweigh shading five times the pixels, and nothing
/// that would show the size or the turn of the grid.
fn suits_rotated_grid(render_scene: &RenderScene, picture: UVec2) -> bool {
    let shadow_count = render_scene.shadow_lights().count();
    let shading_cost = 1
        + 3 * shadow_count as u64
        + 2 * u64::from(render_scene.environment.is_some())
        + 2 * u64::from(render_scene.materials().any(|material| material.layers().is_some()))
        + 100 * u64::from(render_scene.has_sampled_lighting());
    let pixels = u64::from(picture.x) * u64::from(picture.y);
    render_scene.is_heavy()
        && render_scene.triangles * PIXELS_PER_TRIANGLE >= pixels * shading_cost
        && !render_scene.has_custom_shaders()
        && !render_scene.has_points()
        && !render_scene.debug_settings.view_mode.is_data()
}

/// The size of the grid that holds a picture turned by atan ½ and enlarged by √5.
fn rotated_size(size: UVec2) -> UVec2 {
    UVec2::new(2 * size.x + size.y, size.x + 2 * size.y)
}

/// The matrix from a picture's clip space to its rotated grid's.
fn rotated_grid_warp(size: UVec2) -> DMat4 {
    let turn = DMat2::from_cols_array(&[2.0, -1.0, 1.0, 2.0]);
    let [from, to] = [size, rotated_size(size)].map(|size| size.as_dvec2());
    let warp = DMat2::from_diagonal(to.recip()) * turn * DMat2::from_diagonal(from);
    DMat4::from_mat3(DMat3::from_mat2(warp))
}

/// The offset of one of `count` samples from the pixel's centre. Each has a row and a column of
/// its own, as with MSAA.
fn sample_offset(index: u32, count: u32) -> DVec2 {
    let row = match count {
        4 => [2, 0, 3, 1][index as usize],
        _ => {
            let is_coprime = |step: &u32| num_integer::gcd(*step, count) == 1;
            index * (count.isqrt()..).find(is_coprime).unwrap_or(1) % count
        }
    };
    (UVec2::new(index, row).as_dvec2() + 0.5) / f64::from(count) - 0.5
}

/// Owns the targets that hold a scene's samples, and the programs that resolve them.
pub struct AntiAliaser {
    gl: Gl,
    targets: Cache<(UVec2, Format, Storage), Target>,
    programs: Cache<(Header, u32), Program>,
    fullscreen: VertexArray,
}

impl AntiAliaser {
    pub fn new(gl: &Gl) -> Result<Self> {
        let (targets, programs) = Default::default();
        Ok(Self {
            gl: gl.clone(),
            targets,
            programs,
            fullscreen: VertexArray::new(gl, &[[0, 1, 2]])?,
        })
    }

    /// Puts a scene into a destination without depth. `draw_scene` draws it into a target that has
    /// depth, once or once for each sample. Returns the method with the driver's sample count.
    pub fn draw(
        &mut self,
        mut method: AntiAliasing,
        viewpoint: &Viewpoint,
        destination: Destination,
        mut draw_scene: impl FnMut(&Viewpoint, Destination) -> Result<()>,
    ) -> Result<AntiAliasing> {
        let gl = &self.gl;
        let render_scene = &viewpoint.frame.render_scene;
        let is_linear = render_scene.mixes_linearly();
        let format = if is_linear { Format::Srgb8Alpha8 } else { Format::Rgba8 };
        let (size, storage) = match method {
            AntiAliasing::Msaa(samples) => (destination.size, Storage::Multisampled(samples)),
            AntiAliasing::RotatedGrid => (rotated_size(destination.size), Storage::Plain),
            _ => (destination.size, Storage::Layered(method.samples())),
        };
        let target = self.targets.get((size, format, storage), |_| {
            Target::of_texture(gl, size, format, storage)?.with_depth()
        })?;

        let blends = render_scene.floor.is_some()
            || render_scene.batches.iter().any(InstanceBatch::has_blended);
        match method {
            // There is nothing to resolve, and a copy is slow on a software renderer.
            AntiAliasing::Off if !(is_linear && blends) => {
                target.lend_depth(destination, || draw_scene(viewpoint, destination))?;
                return Ok(method);
            }
            AntiAliasing::Off => draw_scene(viewpoint, target.destination())?,
            AntiAliasing::Msaa(_) => {
                draw_scene(viewpoint, target.destination())?;
                method = AntiAliasing::Msaa(target.samples);
            }
            AntiAliasing::Jittered(count) => {
                for index in 0..count {
                    let shift = -2.0 * sample_offset(index, count) / size.as_dvec2();
                    let shifted = viewpoint.warped(DMat4::from_translation(shift.extend(0.0)));
                    draw_scene(&shifted, target.layer(index))?;
                }
            }
            AntiAliasing::RotatedGrid => {
                let rotated = viewpoint.warped(rotated_grid_warp(destination.size));
                // A scissor rectangle holds for the destination alone.
                gl.confined(None, || {
                    gl.with_line_width(5f32.sqrt(), || draw_scene(&rotated, target.destination()))
                })?;
            }
        }
        target.bind_texture(TextureUnits::SCRATCH);
        self.resolve(method, viewpoint.frame, destination).map(|()| method)
    }

    /// Averages the samples of the texture that is bound.
    fn resolve(&mut self, method: AntiAliasing, frame: &Frame, into: Destination) -> Result<()> {
        let features = [
            ("MULTISAMPLED", matches!(method, AntiAliasing::Msaa(_))),
            ("ROTATED_GRID", method == AntiAliasing::RotatedGrid),
            ("TRANSPARENT", frame.is_transparent),
        ];
        let mut shading = Shading::new(&frame.render_scene, Output::Ungraded);
        shading.encodes_srgb = frame.render_scene.mixes_linearly();
        let key = (Header::new(&features, &shading, Grading::NONE), method.samples());
        let program = self.programs.get(key, |(header, samples)| {
            let body = source!("display.glsl", "resolve.frag");
            let fragment = format!("{}#define SAMPLES {samples}\n{body}", header.text());
            Program::new(&self.gl, source!("fullscreen.vert"), &fragment)
        })?;
        into.bind(&self.gl);
        self.gl.apply(State::default().depth_clamped());
        program.bind(&[
            ("samples", Uniform::Sampler(TextureUnits::SCRATCH)),
            ("picture_width", Uniform::Float(into.size.x as f32)),
        ]);
        self.fullscreen.draw(1);
        Ok(())
    }

    pub fn free_unused(&mut self) {
        self.targets.sweep(SPARE_TARGETS);
    }
}
