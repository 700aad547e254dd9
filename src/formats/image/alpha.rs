//! Images with alpha.

use image::{DynamicImage, Rgba32FImage};
use rayon::prelude::*;

use super::samples::{Sample, Samples};
use super::texel;

/// The grey, as shown on screen, against which most of an image with transparent parts stands out.
///
/// `None` if the image is opaque, if its alpha is 0 everywhere and so is only padding, or if it
/// [`glows`].
pub fn background_for(image: &DynamicImage) -> Option<f32> {
    const GREYS: [f32; 3] = [0.18, 0.85, 0.5];
    /// A difference in luma that is easy to see, so that a larger one is no better.
    const AMPLE_CONTRAST: f32 = 0.25;
    if !image.has_alpha() || image.as_rgba32f().is_some_and(glows) {
        return None;
    }
    let (mut contrasts, mut is_opaque) = ([0.0; GREYS.len()], true);
    let places = |length: u32| (0..length).step_by(length.div_ceil(1024) as usize);
    for y in places(image.height()) {
        for x in places(image.width()) {
            let [red, green, blue, alpha] = texel(image, x, y, true);
            let luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
            for (contrast, grey) in contrasts.iter_mut().zip(GREYS) {
                *contrast += f64::from(alpha * (luma - grey).abs().min(AMPLE_CONTRAST));
            }
            is_opaque &= alpha >= 1.0;
        }
    }
    let best = contrasts.into_iter().fold(0.0, f64::max);
    let index = contrasts.iter().position(|contrast| *contrast >= 0.9 * best)?;
    (!is_opaque && best > 0.0).then_some(GREYS[index])
}

/// Whether premultiplied light has colour where its alpha is 0, as a flame does. Straight alpha
/// cannot hold that.
pub fn glows(light: &Rgba32FImage) -> bool {
    light.pixels().any(|pixel| pixel[3] == 0.0 && pixel.0.iter().any(|sample| *sample > 0.01))
}

/// Makes premultiplied alpha straight, as shaders and exported files expect it.
/// A fully transparent pixel keeps its colour.
pub fn unpremultiply(image: &mut DynamicImage) {
    if !image.has_alpha() {
        return;
    }
    let channels = image.color().channel_count().into();
    match Samples::of(image) {
        Samples::Bytes(samples) => divide(samples, channels),
        Samples::Shorts(samples) => divide(samples, channels),
        Samples::Floats(samples) => divide(samples, channels),
    }
}

fn divide<T: Sample>(samples: &mut [T], channels: usize) {
    samples.par_chunks_exact_mut(channels).with_min_len(4096).for_each(|pixel| {
        let alpha = pixel[channels - 1].to_unit();
        if 0.0 < alpha && alpha < 1.0 {
            for sample in &mut pixel[..channels - 1] {
                *sample = T::from_unit(sample.to_unit() / alpha);
            }
        }
    });
}
