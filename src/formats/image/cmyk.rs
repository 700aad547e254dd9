//! From printing inks to sRGB. Inks have no meaning as RGB, so this is a part of decoding.

use std::sync::Arc;

use bytemuck::cast_slice;
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformF32Executor, TransformOptions};

/// The inks of an ICC profile. Without a usable profile they are ideal filters.
pub struct Inks(Option<Arc<TransformF32Executor>>);

impl Inks {
    pub fn new(icc_profile: Option<&[u8]>) -> Self {
        let profile = icc_profile.and_then(|bytes| ColorProfile::new_from_slice(bytes).ok());
        let profile = profile.filter(|profile| profile.color_space == DataColorSpace::Cmyk);
        Self(profile.and_then(|profile| {
            let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
            // moxcms lays CMYK out as RGBA.
            profile.create_transform_f32(Layout::Rgba, &srgb, Layout::Rgb, options).ok()
        }))
    }

    /// Replaces each pixel's cyan, magenta and yellow, from 0 for no ink to 1, by red, green and blue.
    pub fn to_srgb(&self, pixels: &mut [[f32; 4]]) {
        let mut colors = vec![[0.0; 3]; pixels.len()];
        let is_transformed = self.0.as_ref().is_some_and(|transform| {
            transform.transform(cast_slice(pixels), colors.as_flattened_mut()).is_ok()
        });
        for (pixel, color) in pixels.iter_mut().zip(colors) {
            let filtered = [0, 1, 2].map(|ink| (1.0 - pixel[ink]) * (1.0 - pixel[3]));
            pixel[..3].copy_from_slice(if is_transformed { &color } else { &filtered });
        }
    }
}
