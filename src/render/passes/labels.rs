//! Lines of text over the finished picture.

use glam::{DVec2, UVec2, Vec3};

use crate::formats::font;
use crate::frame::Label;
use crate::gl::{Destination, Gl, Program, State, Texture, Uniform, VertexArray};
use crate::problem::Result;
use crate::render::glsl::source;
use crate::render::gpu::cache::Cache;
use crate::render::material::binder::Binder;
use crate::render::tile::Tile;
use crate::scene::material::Filter;
use crate::scene::material::Wrap;

/// How many textures are kept before those that the last picture did not use are freed.
const SPARE_TEXTURES: usize = 256;
/// The width of the text's rim, as a share of its height.
const RIM: f64 = 0.07;

/// Draws labels, as one textured rectangle each.
pub struct Labels {
    gl: Gl,
    program: Program,
    rectangle: VertexArray,
    /// The coverage of each text and its size, by the text and its height in pixels.
    textures: Cache<(String, u32), (Texture, UVec2)>,
}

impl Labels {
    pub fn new(gl: &Gl) -> Result<Self> {
        let program = Program::new(gl, source!("label.vert"), source!("label.frag"))?;
        let rectangle = VertexArray::new(gl, &[[0, 1, 2], [2, 1, 3]])?;
        Ok(Self { gl: gl.clone(), program, rectangle, textures: Cache::default() })
    }

    pub fn draw(
        &mut self,
        labels: &[Label],
        tile: &Tile,
        binder: &mut Binder,
        destination: Destination,
    ) -> Result<()> {
        let unit = binder.free_units().allocate();
        destination.bind(&self.gl);
        self.gl.apply(State::default().blended());
        for label in labels {
            let height = (label.height * tile.pixel_ratio).round().max(1.0);
            let (texture, size) =
                self.textures.get((label.text.clone(), height as u32), |(text, _)| {
                    let (coverage, warning) =
                        font::rasterize(text, height as f32, (2.0 * RIM * height).ceil() as u32);
                    binder.log.notices.extend(warning);
                    let size = coverage.dimensions().into();
                    Ok((Texture::of_image(&self.gl, &coverage.into(), false)?, size))
                })?;
            texture.bind(unit, Filter::Other([glow::LINEAR; 2]), [Wrap::Clamp; 2]);
            let corner = (label.position * tile.pixel_ratio - label.anchor * size.as_dvec2())
                .round()
                - tile.corner.as_dvec2();
            let in_ndc = |pixels: DVec2| {
                (pixels * DVec2::new(2.0, -2.0) / destination.size.as_dvec2()).extend(0.0).as_vec3()
            };
            self.program.bind(&[
                ("corner", Uniform::Vec3(in_ndc(corner) + Vec3::new(-1.0, 1.0, 0.0))),
                ("extent", Uniform::Vec3(in_ndc(size.as_dvec2()))),
                ("coverage", Uniform::Sampler(unit)),
                ("color", Uniform::Vec3(label.color.into())),
                ("rim", Uniform::Float((RIM * height) as f32)),
            ]);
            self.rectangle.draw(1);
        }
        self.textures.sweep(SPARE_TEXTURES);
        Ok(())
    }
}
