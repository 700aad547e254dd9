//! The numbers of an image, for changing them in place.

use image::DynamicImage;

/// An image's samples, pixel after pixel, each pixel with its alpha last if it has one.
pub enum Samples<'a> {
    Bytes(&'a mut [u8]),
    Shorts(&'a mut [u16]),
    Floats(&'a mut [f32]),
}

impl<'a> Samples<'a> {
    pub fn of(image: &'a mut DynamicImage) -> Self {
        match image {
            DynamicImage::ImageLuma8(image) => Self::Bytes(image),
            DynamicImage::ImageLumaA8(image) => Self::Bytes(image),
            DynamicImage::ImageRgb8(image) => Self::Bytes(image),
            DynamicImage::ImageRgba8(image) => Self::Bytes(image),
            DynamicImage::ImageLuma16(image) => Self::Shorts(image),
            DynamicImage::ImageLumaA16(image) => Self::Shorts(image),
            DynamicImage::ImageRgb16(image) => Self::Shorts(image),
            DynamicImage::ImageRgba16(image) => Self::Shorts(image),
            DynamicImage::ImageRgb32F(image) => Self::Floats(image),
            DynamicImage::ImageRgba32F(image) => Self::Floats(image),
            _ => unreachable!("no decoder gives another type of pixel"),
        }
    }

    pub fn into_bytes(self) -> &'a mut [u8] {
        match self {
            Self::Bytes(samples) => samples,
            Self::Shorts(samples) => bytemuck::cast_slice_mut(samples),
            Self::Floats(samples) => bytemuck::cast_slice_mut(samples),
        }
    }
}

/// A number in an image. Its unit range is 0 to 1, which floats may exceed.
pub trait Sample: Copy + Default + Send + Sync {
    fn to_unit(self) -> f32;
    fn from_unit(value: f32) -> Self;
}

impl Sample for u8 {
    fn to_unit(self) -> f32 {
        f32::from(self) / 255.0
    }

    fn from_unit(value: f32) -> Self {
        (value * 255.0 + 0.5) as u8
    }
}

impl Sample for u16 {
    fn to_unit(self) -> f32 {
        f32::from(self) / 65_535.0
    }

    fn from_unit(value: f32) -> Self {
        (value * 65_535.0 + 0.5) as u16
    }
}

impl Sample for f32 {
    fn to_unit(self) -> f32 {
        self
    }

    /// Makes the value finite and not negative: one infinite texel would spoil all that it is
    /// averaged with.
    fn from_unit(value: f32) -> Self {
        /// The largest radiance: far above any sun, and low enough that sums of it stay finite.
        const MAX_LIGHT: f32 = 1e12;
        if value.is_nan() { 0.0 } else { value.clamp(0.0, MAX_LIGHT) }
    }
}
