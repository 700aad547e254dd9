//! What an image's numbers mean as colours, and their conversion to sRGB.
//!
//! This is a step apart from decoding, because only an image's use says whether it holds colours.

use std::path::Path;
use std::sync::Arc;

use glam::{DMat3, Mat3, Vec3};
use image::{DynamicImage, Rgba32FImage};
use moxcms::{
    ColorProfile, DataColorSpace, Layout, ToneReprCurve, TransformExecutor, TransformOptions,
};
use rayon::prelude::*;

use super::alpha;
use super::samples::{Sample, Samples};

/// How many pixels are converted at a time.
const RUN: usize = 4096;

/// What an image is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// The numbers as the file has them: for a data map, and for every image under `color = "raw"`.
    Data,
    /// A surface colour with straight alpha: sRGB, or linear sRGB for floats.
    Color,
    /// A surface colour whose alpha is not used, so that premultiplied colours stay as they are.
    OpaqueColor,
    /// The light of a panorama: sRGB, or linear sRGB for floats. Its alpha is ignored.
    Environment,
}

/// How an image's numbers differ from sRGB with straight alpha. By default they do not.
#[derive(Clone, Default)]
pub struct Encoding {
    /// The colour space of integer pixels.
    profile: Option<Arc<ColorProfile>>,
    /// The matrix from the primaries of linear light to sRGB's.
    matrix: Option<Mat3>,
    /// Whether the file names its colour space, be it sRGB.
    is_tagged: bool,
    /// Whether the pixels are integers made from a file's floats, which are linear as an environment.
    pub(super) is_quantized: bool,
    /// Whether the colours are multiplied by alpha.
    pub is_premultiplied: bool,
}

impl Encoding {
    /// The encoding that an ICC profile gives. One that is damaged, or is for another kind of
    /// pixel, is ignored.
    pub(super) fn of_profile(icc_profile: Option<&[u8]>, is_grey: bool) -> Self {
        let space = if is_grey { DataColorSpace::Gray } else { DataColorSpace::Rgb };
        let profile = icc_profile.and_then(|bytes| ColorProfile::new_from_slice(bytes).ok());
        profile.filter(|profile| profile.color_space == space).map(Self::new).unwrap_or_default()
    }

    /// The encoding of linear light, with the matrix from its primaries to sRGB's if the file gives
    /// them.
    pub(super) fn of_matrix(matrix: Option<Mat3>) -> Self {
        let is_needed = |matrix: &Mat3| !matrix.abs_diff_eq(Mat3::IDENTITY, 2e-3);
        Self { matrix: matrix.filter(is_needed), is_tagged: matrix.is_some(), ..Self::default() }
    }

    fn new(profile: ColorProfile) -> Self {
        let Some(is_srgb) = is_like_srgb(&profile) else { return Self::default() };
        let matrix = profile.is_matrix_shaper().then(|| {
            let rows = profile.transform_matrix(&ColorProfile::new_srgb()).v;
            DMat3::from_cols_array_2d(&rows).transpose().as_mat3()
        });
        Self {
            profile: (!is_srgb).then(|| Arc::new(profile)),
            is_tagged: true,
            ..Self::of_matrix(matrix.filter(|matrix| matrix.is_finite()))
        }
    }

    /// Takes an untagged file's colour space from the end of its name, as OpenColorIO's programs
    /// write it.
    pub(super) fn or_named_by(self, path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        // Without its digits, which may be a UDIM tile's.
        let words: Vec<_> = stem.split(|letter: char| !letter.is_alphabetic()).collect();
        // Whole words only, since a `goblin_sRGB` is not linear.
        let ends_in = |ending: &str| {
            (0..words.len()).any(|start| {
                words[start..].concat() == ending && !words[..start].ends_with(&["non"])
            })
        };
        let profile = if self.is_tagged {
            return self;
        } else if ends_in("acescg") {
            ColorProfile::new_aces_cg_linear()
        } else if ends_in("aces") && stem.contains("aces2065") {
            ColorProfile::new_aces_aces_2065_1_linear()
        } else if ["linsrgb", "linearsrgb", "linrec", "linearrec", "linearrecsrgb"]
            .iter()
            .any(|ending| ends_in(ending) && !stem.contains("2020"))
        {
            let mut linear = ColorProfile::new_srgb();
            linear.cicp = None;
            for curve in [&mut linear.red_trc, &mut linear.green_trc, &mut linear.blue_trc] {
                *curve = Some(ToneReprCurve::Parametric(vec![1.0]));
            }
            linear
        } else {
            return self;
        };
        let Self { profile, matrix, is_tagged, .. } = Self::new(profile);
        Self { profile, matrix, is_tagged, ..self }
    }

    /// This encoding without its colour space, so that the pixels count as sRGB.
    pub(super) fn as_srgb(&self) -> Self {
        Self { profile: None, matrix: None, ..*self }
    }

    /// The decoded `pixels` as `usage` needs them. They are copied only if they are shared and change.
    pub fn convert(&self, mut pixels: Arc<DynamicImage>, usage: Usage) -> Arc<DynamicImage> {
        if usage == Usage::Data {
            return pixels;
        }
        if self.is_quantized && usage == Usage::Environment {
            pixels = Arc::new(pixels.to_rgba32f().into());
        }
        if self.is_premultiplied && usage == Usage::Color {
            alpha::unpremultiply(Arc::make_mut(&mut pixels));
        }
        if pixels.as_rgba32f().is_some() {
            if let Some(matrix) = self.matrix
                && let Some(light) = Arc::make_mut(&mut pixels).as_mut_rgba32f()
            {
                change_primaries(light, matrix);
            }
        } else if let Some(profile) = &self.profile {
            apply_profile(Arc::make_mut(&mut pixels), profile);
        }
        pixels
    }
}

fn layout(profile: &ColorProfile) -> Layout {
    if profile.color_space == DataColorSpace::Gray { Layout::Gray } else { Layout::Rgb }
}

/// Whether a grid of colours keeps its 8-bit numbers. `None` if the profile cannot be used.
fn is_like_srgb(profile: &ColorProfile) -> Option<bool> {
    const LEVELS: [u8; 6] = [0, 12, 64, 128, 192, 255];
    let (srgb, layout) = (ColorProfile::new_srgb(), layout(profile));
    let transform =
        profile.create_transform_8bit(layout, &srgb, Layout::Rgb, TransformOptions::default());
    let color = |index: usize| match layout {
        Layout::Gray => [LEVELS[index % 6]; 3],
        _ => [index / 36, index / 6 % 6, index % 6].map(|level| LEVELS[level]),
    };
    let grid: Vec<u8> = (0..216).flat_map(color).collect();
    let mut converted = grid.clone();
    convert_run(&*transform.ok()?, layout, &mut converted, 3, 3)?;
    // A profile that leaves white no brighter than black is damaged.
    let (black, white) = (converted[1], converted[converted.len() - 2]);
    (black < white).then(|| grid.iter().zip(converted).all(|(old, new)| old.abs_diff(new) <= 1))
}

/// Colours outside sRGB's gamut are clipped.
fn apply_profile(image: &mut DynamicImage, profile: &ColorProfile) {
    let (srgb, layout) = (ColorProfile::new_srgb(), layout(profile));
    let options = TransformOptions::default();
    let channels = usize::from(image.color().channel_count());
    let colors = channels - usize::from(image.has_alpha());
    match Samples::of(image) {
        Samples::Bytes(samples) => {
            if let Ok(transform) =
                profile.create_transform_8bit(layout, &srgb, Layout::Rgb, options)
            {
                let convert = |run| _ = convert_run(&*transform, layout, run, channels, colors);
                samples.par_chunks_mut(RUN * channels).for_each(convert);
            }
        }
        Samples::Shorts(samples) => {
            if let Ok(transform) =
                profile.create_transform_16bit(layout, &srgb, Layout::Rgb, options)
            {
                let convert = |run| _ = convert_run(&*transform, layout, run, channels, colors);
                samples.par_chunks_mut(RUN * channels).for_each(convert);
            }
        }
        Samples::Floats(_) => {}
    }
}

/// Converts the first `colors` of each pixel's `channels` by a `transform` from `layout` to RGB.
fn convert_run<T: Sample>(
    transform: &dyn TransformExecutor<T>,
    layout: Layout,
    run: &mut [T],
    channels: usize,
    colors: usize,
) -> Option<()> {
    let mut source = Vec::with_capacity(run.len());
    for pixel in run.chunks_exact(channels) {
        source.extend((0..layout.channels()).map(|channel| pixel[channel.min(colors - 1)]));
    }
    let mut converted = vec![[T::default(); 3]; run.len() / channels];
    transform.transform(&source, converted.as_flattened_mut()).ok()?;
    for (pixel, color) in run.chunks_exact_mut(channels).zip(converted) {
        pixel.iter_mut().zip(&color[..colors]).for_each(|(sample, new)| *sample = *new);
    }
    Some(())
}

pub(super) fn change_primaries(light: &mut Rgba32FImage, matrix: Mat3) {
    light.par_chunks_exact_mut(4).with_min_len(RUN).for_each(|pixel| {
        (matrix * Vec3::from_slice(pixel)).map(f32::from_unit).write_to_slice(pixel);
    });
}
