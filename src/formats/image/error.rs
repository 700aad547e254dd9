//! Why an image file cannot be decoded.

use std::io;

use image::ImageError;
use tiff::TiffError;

use super::MAX_PIXELS;
use crate::param::ImageSource;
use crate::problem::Problem;
use crate::text::{grouped, tr};

/// The result of decoding an image file.
pub type Result<T> = std::result::Result<T, DecodeError>;

/// Why an image file cannot be decoded.
pub enum DecodeError {
    /// The file breaks the rules of its format.
    Damaged(String),
    /// The file is valid as far as we know, and uses something that we do not read.
    Unsupported(String),
    /// The width and height of an image that is empty or has too many pixels.
    Size(u32, u32),
}

impl DecodeError {
    pub fn problem(self, source: &ImageSource) -> Problem {
        let trimmed = |detail: &str| detail.trim_end().trim_end_matches('.').to_owned();
        match self {
            Self::Damaged(detail) => Problem::new(
                tr!(
                    "`{image}` cannot be read as an image: {error}.",
                    image = source,
                    error = trimmed(&detail)
                ),
                tr!("Use an undamaged PNG, JPEG, WebP, BMP, TGA, TIFF, KTX2, HDR or EXR file."),
            ),
            Self::Unsupported(detail) => Problem::new(
                tr!(
                    "`{image}` is an unsupported kind of image: {detail}.",
                    image = source,
                    detail = trimmed(&detail)
                ),
                tr!("Convert it to PNG, or to an RGB EXR file if it holds linear light."),
            ),
            Self::Size(width, height) => Problem::new(
                tr!(
                    "`{image}` has {found} pixels ({width} × {height}), and the limit is {limit}.",
                    image = source,
                    found = grouped(u64::from(width) * u64::from(height)),
                    width = width,
                    height = height,
                    limit = grouped(MAX_PIXELS)
                ),
                tr!("Resize it in an image editor."),
            ),
        }
    }
}

pub fn check_size((width, height): (u32, u32)) -> Result<()> {
    let is_allowed = (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)));
    if is_allowed { Ok(()) } else { Err(DecodeError::Size(width, height)) }
}

impl From<io::Error> for DecodeError {
    fn from(error: io::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<ImageError> for DecodeError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Unsupported(_) | ImageError::Limits(_) => {
                Self::Unsupported(error.to_string())
            }
            _ => Self::Damaged(error.to_string()),
        }
    }
}

impl From<TiffError> for DecodeError {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(detail) => Self::Unsupported(detail.to_string()),
            TiffError::LimitsExceeded | TiffError::IntSizeError => {
                Self::Unsupported(error.to_string())
            }
            _ => Self::Damaged(error.to_string()),
        }
    }
}

impl From<exr::error::Error> for DecodeError {
    fn from(error: exr::error::Error) -> Self {
        match error {
            exr::error::Error::NotSupported(detail) => Self::Unsupported(detail.into()),
            _ => Self::Damaged(error.to_string()),
        }
    }
}
