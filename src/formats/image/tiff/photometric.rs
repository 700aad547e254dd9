//! A TIFF file's photometric interpretation: how the samples of a pixel make its colour.

use glam::{Vec3, vec3};

use crate::color::ColorSpace;
use crate::formats::image::cmyk::Inks;
use crate::formats::image::primaries::srgb_from_xyz;

const D50: Vec3 = vec3(0.9642, 1.0, 0.8249);

/// How the samples of a TIFF pixel make its colour.
pub enum Photometric {
    WhiteIsZero,
    BlackIsZero,
    Rgb,
    /// The colour of each index.
    Palette(Vec<[f32; 3]>),
    Cmyk,
    /// Luma and chroma, with JPEG's coefficients and ranges, which are TIFF's defaults.
    YCbCr,
    /// CIE L*a*b*, whose a* and b* are in two's complement, or else offset by half their range.
    Lab {
        is_signed: bool,
    },
}

impl Photometric {
    /// A palette from TIFF's `color_map`, which has every red, then every green, then every blue.
    pub fn palette(color_map: &[u16]) -> Self {
        // Some old programs wrote 8-bit colours.
        let white = if color_map.iter().all(|level| *level < 256) { 255.0 } else { 65_535.0 };
        let count = color_map.len() / 3;
        let color =
            |index| [0, 1, 2].map(|channel| f32::from(color_map[channel * count + index]) / white);
        Self::Palette((0..count).map(color).collect())
    }

    pub fn sample_count(&self) -> usize {
        match self {
            Self::WhiteIsZero | Self::BlackIsZero | Self::Palette(_) => 1,
            Self::Rgb | Self::YCbCr | Self::Lab { .. } => 3,
            Self::Cmyk => 4,
        }
    }

    pub fn is_grey(&self) -> bool {
        matches!(self, Self::WhiteIsZero | Self::BlackIsZero)
    }

    /// Replaces each pixel's samples, from 0 to 1, by its red, green and blue.
    pub fn to_rgb(&self, pixels: &mut [[f32; 4]], bits: u8, inks: &Inks) {
        let mut convert = |color: &dyn Fn([f32; 4]) -> [f32; 3]| {
            for pixel in pixels.iter_mut() {
                let rgb = color(*pixel);
                pixel[..3].copy_from_slice(&rgb);
            }
        };
        // A sample as a share of the number of its levels, so that the middle level is 0.5.
        let levels = 2_f32.powi(bits.into());
        let share = |sample: f32| (sample * (levels - 1.0)).round() / levels;
        match self {
            Self::Rgb => {}
            Self::Cmyk => inks.to_srgb(pixels),
            Self::WhiteIsZero => convert(&|[grey, ..]| [1.0 - grey; 3]),
            Self::BlackIsZero => convert(&|[grey, ..]| [grey; 3]),
            Self::Palette(colors) => convert(&|[index, ..]| {
                colors.get((share(index) * levels) as usize).copied().unwrap_or_default()
            }),
            Self::YCbCr => convert(&|[luma, blue, red, _]| {
                let [blue, red] = [blue, red].map(|chroma| share(chroma) - 0.5);
                [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue]
            }),
            Self::Lab { is_signed } => {
                let matrix = srgb_from_xyz(D50);
                let offset = if *is_signed { 0.5 } else { 0.0 };
                convert(&|[lightness, a, b, _]| {
                    let [a, b] = [a, b].map(|axis| 256.0 * ((share(axis) + offset).fract() - 0.5));
                    let linear = matrix * xyz_of_lab(100.0 * lightness, a, b);
                    ColorSpace::Srgb.encode(linear.as_dvec3()).as_vec3().into()
                });
            }
        }
    }
}

fn xyz_of_lab(lightness: f32, a: f32, b: f32) -> Vec3 {
    const KNEE: f32 = 6.0 / 29.0;
    let roots = (lightness + 16.0) / 116.0 + vec3(a / 500.0, 0.0, -b / 200.0);
    D50 * roots.map(|root| {
        if root > KNEE { root.powi(3) } else { 3.0 * KNEE * KNEE * (root - 4.0 / 29.0) }
    })
}
