//! Tells from a normal map's pixels whether its green points up or down.
//!
//! The slopes (p, q) of a height field have no curl: ∂p/∂y = ∂q/∂x. Reading green the wrong way
//! negates q, so the two derivatives correlate in the right convention and anticorrelate in the other.

use glam::{DVec2, UVec2, Vec2, Vec3, Vec4, uvec2};
use image::DynamicImage;
use rayon::prelude::*;

use crate::formats::image::texel;

/// The sides of the boxes of texels that are averaged. Fine detail shows in the first, and smooth
/// or compressed detail in the last.
const SCALES: [u32; 3] = [1, 2, 4];
/// The approximate number of sample points along each side of the normal map.
const PLACES: u32 = 256;
/// A change of slope below this is mostly rounding, and gets less than a whole vote.
const NOISE: f32 = 0.05;
/// The weakest correlation that decides the convention.
const MIN_CORRELATION: f64 = 0.03;
/// How many standard errors from 0 a correlation must be to decide the convention.
const MIN_SIGNIFICANCE: f64 = 3.0;

/// Whether a normal map's green points up (OpenGL) or down (DirectX).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    OpenGl,
    DirectX,
}

/// The convention of a normal map. `None` if the map does not tell: it is flat, has only vertical
/// and horizontal grooves, or is noise.
pub fn convention(image: &DynamicImage) -> Option<Convention> {
    let mut verdicts = SCALES.into_iter().filter_map(|scale| {
        let [agreement, votes] = votes(image, scale).to_array();
        let is_clear =
            agreement.abs() > (MIN_CORRELATION * votes).max(MIN_SIGNIFICANCE * votes.sqrt());
        is_clear.then_some(if agreement > 0.0 { Convention::OpenGl } else { Convention::DirectX })
    });
    let first = verdicts.next()?;
    verdicts.all(|verdict| verdict == first).then_some(first)
}

/// The sum of the votes for OpenGL, each from −1 to 1, and the sum of their weights. No vote weighs
/// more than 1, so that the seams of UV islands do not outweigh what lies within them.
fn votes(image: &DynamicImage, scale: u32) -> DVec2 {
    let places = |length: u32| {
        // An odd step does not fall into line with JPEG's blocks or with a pattern's period.
        (0..(length + 1).saturating_sub(2 * scale)).step_by(((length / PLACES) | 1) as usize)
    };
    let vote = |corner: UVec2| {
        let [top_left, top_right, bottom_left, bottom_right] =
            [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)]
                .map(|step| mean_slope(image, corner + step * scale, scale));
        let dp_dy = (top_left.x + top_right.x - bottom_left.x - bottom_right.x) / 2.0;
        let dq_dx = (top_right.y + bottom_right.y - top_left.y - bottom_left.y) / 2.0;
        let energy = dp_dy * dp_dy + dq_dx * dq_dx;
        (Vec2::new(2.0 * dp_dy * dq_dx, energy) / (energy + NOISE * NOISE)).as_dvec2()
    };
    let rows: Vec<_> = places(image.height()).collect();
    rows.into_par_iter()
        .map(|y| places(image.width()).map(|x| vote(uvec2(x, y))).sum::<DVec2>())
        .sum()
}

/// The mean slope of a square of texels, in OpenGL's convention.
fn mean_slope(image: &DynamicImage, corner: UVec2, side: u32) -> Vec2 {
    let read = |index: u32| {
        Vec4::from(texel(image, corner.x + index % side, corner.y + index / side, false)).truncate()
    };
    let normal = (0..side * side).map(read).sum::<Vec3>() * 2.0 / (side * side) as f32 - 1.0;
    -normal.truncate() / normal.z.max(0.25)
}

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};

    use super::*;

    /// The normal map of a height field. `height` gets x rightward and y upward, in texels.
    fn normal_map(side: u32, green: f32, height: impl Fn(f32, f32) -> f32) -> DynamicImage {
        let normal = |column: u32, row: u32| {
            let (x, y) = (column as f32, -(row as f32));
            let across = height(x + 0.01, y) - height(x - 0.01, y);
            let up = height(x, y + 0.01) - height(x, y - 0.01);
            let normal = Vec3::new(-across, -up * green, 0.02).normalize();
            Rgb(normal.to_array().map(|axis| (127.5 + 127.5 * axis).round() as u8))
        };
        RgbImage::from_fn(side, side, normal).into()
    }

    #[test]
    fn only_one_convention_is_the_slope_of_a_height_field() {
        for (side, period) in [(16, 8.0), (64, 32.0), (256, 128.0), (600, 7.0)] {
            let wave = |at: f32| (at * std::f32::consts::TAU / period).sin();
            let bumps = |x, y| 0.08 * period * wave(x) * wave(y);
            assert_eq!(
                convention(&normal_map(side, 1.0, bumps)),
                Some(Convention::OpenGl),
                "{side}"
            );
            assert_eq!(
                convention(&normal_map(side, -1.0, bumps)),
                Some(Convention::DirectX),
                "{side}"
            );
        }
    }

    #[test]
    fn a_flat_map_level_grooves_and_noise_decide_nothing() {
        assert_eq!(convention(&normal_map(1, -1.0, |_, _| 0.0)), None);
        assert_eq!(convention(&normal_map(64, -1.0, |_, y| y.sin())), None);
        let noise = |x: u32, y: u32| {
            let hash =
                std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), (x, y));
            Rgb([96 + hash as u8 % 64, 96 + (hash >> 8) as u8 % 64, 240])
        };
        assert_eq!(convention(&RgbImage::from_fn(256, 256, noise).into()), None);
    }
}
