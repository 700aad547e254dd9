//! An environment as a cube map, for users' shaders.

use glam::{Vec2, Vec3, vec2, vec3};
use image::{Rgba, Rgba32FImage};

use super::Environment;
use crate::shader::CubeMap;

/// The mip level at which a prefiltered cube map reaches a roughness of 1, as tutorials have it.
const ROUGHEST_MIP: f32 = 4.0;

impl Environment {
    /// The six faces of each mip level that is not a plain average, in OpenGL's order and top row
    /// first. They include the environment's rotation and strength.
    pub fn cube_map(&self, kind: CubeMap) -> Vec<[Rgba32FImage; 6]> {
        let levels = match kind {
            CubeMap::Irradiance => vec![(16, 1.0)],
            CubeMap::Prefiltered => {
                (0..8).map(|mip| (128 >> mip, (mip as f32 / ROUGHEST_MIP).min(1.0))).collect()
            }
            CubeMap::Radiance | CubeMap::Depth => vec![(256, 0.0)],
        };
        let image_from_world = self.image_from_world.as_mat3();
        let level = |(side, roughness): (u32, f32)| {
            [0, 1, 2, 3, 4, 5].map(|face| {
                Rgba32FImage::from_par_fn(side, side, |x, y| {
                    let at = (vec2(x as f32, y as f32) + 0.5) / side as f32 * 2.0 - 1.0;
                    let light =
                        self.radiance.sample(image_from_world * direction(face, at), roughness);
                    Rgba((light * self.strength).extend(1.0).into())
                })
            })
        };
        levels.into_iter().map(level).collect()
    }
}

/// The direction of a point of a face, whose coordinates run from −1 to 1.
fn direction(face: usize, Vec2 { x: s, y: t }: Vec2) -> Vec3 {
    [
        vec3(1.0, -t, -s),
        vec3(-1.0, -t, s),
        vec3(s, 1.0, t),
        vec3(s, -1.0, -t),
        vec3(s, -t, 1.0),
        vec3(-s, -t, -1.0),
    ][face]
}
