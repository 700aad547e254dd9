//! Which texels a filtered sample is made from.

use glam::{DVec2, DVec4, IVec2, UVec2};

use super::reading::Texel;
use crate::frame::TextureBinding;
use crate::scene::material::Wrap;

/// The texels that OpenGL's filters weigh, without their values.
pub fn footprint(map: &TextureBinding, coordinates: DVec2, level: f64, size: UVec2) -> Vec<Texel> {
    let [minify, magnify] = map.sampling.filter.numbers();
    // The lowest bit of a filter's number says whether it blends texels, and the next levels.
    let blends_texels = (if level > 0.0 { minify } else { magnify }) & 1 != 0;
    let last =
        if map.sampling.filter.needs_mipmaps() { size.max_element().max(1).ilog2() } else { 0 };
    let level = level.clamp(0.0, last.into());
    let level = if minify & 2 != 0 { level } else { level.round() };
    let mut texels = Vec::new();
    for (level, share) in [(level as u32, 1.0 - level.fract()), (level as u32 + 1, level.fract())] {
        let size = (size >> level).max(UVec2::ONE);
        let exact = coordinates * size.as_dvec2();
        let exact = if blends_texels { exact - 0.5 } else { exact.floor() };
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let corner = exact.floor() + step.as_dvec2();
            let weight = share * (1.0 - (exact - corner).abs()).element_product();
            let at = [0, 1].map(|axis| wrapped(corner[axis], size[axis], map.sampling.wrap[axis]));
            if weight > 0.0 {
                texels.push(Texel { level, at: at.into(), weight, value: DVec4::ZERO });
            }
        }
    }
    texels
}

fn wrapped(index: f64, count: u32, wrap: Wrap) -> u32 {
    let count = f64::from(count);
    (match wrap {
        Wrap::Repeat => index.rem_euclid(count),
        Wrap::Clamp => index.clamp(0.0, count - 1.0),
        Wrap::Mirror => count - 0.5 - (index.rem_euclid(2.0 * count) + 0.5 - count).abs(),
    }) as u32
}
