//! A decoded image, which gives up its pixels once the GPU has them.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use glam::UVec2;
use image::DynamicImage;

use super::Radiance;
use super::asset_cache::Asset;
use crate::color::ColorSpace;
use crate::formats::image::{self as images, Encoding, Usage};
use crate::param::ImageSource;
use crate::problem::{Problem, Result};

/// An image of more bytes than this is released, and gets a preview.
const MAX_KEPT_BYTES: usize = 4 << 20;
const PREVIEW_SIDE: u32 = 512;

/// The image of a map or an environment, or the placeholder for one that cannot be loaded.
pub struct Image {
    pub source: ImageSource,
    pub size: UVec2,
    /// The size of a pixel as it was decoded.
    pub pixel_bytes: u8,
    /// Why the image is a placeholder, if it is one.
    pub problem: Option<Problem>,
    /// A small copy, as a `data:` URL.
    pub thumbnail: String,
    encoding: Encoding,
    /// The whole of a small image, or a point-sampled copy of a large one.
    preview: Arc<DynamicImage>,
    /// `None` once a large image has been released.
    pixels: Mutex<Option<Arc<DynamicImage>>>,
    /// The prefiltered environment for each colour space.
    radiance: [OnceLock<Arc<Radiance>>; 2],
}

impl Image {
    pub(super) fn new(source: ImageSource, pixels: Arc<DynamicImage>, encoding: Encoding) -> Self {
        let size = UVec2::new(pixels.width(), pixels.height());
        let preview = if pixels.as_bytes().len() > MAX_KEPT_BYTES {
            Arc::new(images::point_sampled(&pixels, size.min(UVec2::splat(PREVIEW_SIDE))))
        } else {
            pixels.clone()
        };
        Self {
            source,
            size,
            pixel_bytes: pixels.color().bytes_per_pixel(),
            problem: None,
            thumbnail: images::thumbnail_url(&pixels),
            encoding,
            preview,
            pixels: Mutex::new(Some(pixels)),
            radiance: Default::default(),
        }
    }

    fn cached_pixels(&self) -> MutexGuard<'_, Option<Arc<DynamicImage>>> {
        self.pixels.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// All the pixels. A released image is decoded again, which fails if its file has broken since.
    pub fn pixels(&self, usage: Usage) -> Result<Arc<DynamicImage>> {
        let cached_pixels = self.cached_pixels().clone();
        self.converted(cached_pixels, usage)
    }

    /// Returns all the pixels and releases a large image, so that a conversion needs no copy.
    pub fn take_pixels(&self, usage: Usage) -> Result<Arc<DynamicImage>> {
        let cached_pixels = self.cached_pixels().clone();
        self.release();
        self.converted(cached_pixels, usage)
    }

    fn converted(
        &self,
        cached_pixels: Option<Arc<DynamicImage>>,
        usage: Usage,
    ) -> Result<Arc<DynamicImage>> {
        let pixels = cached_pixels.map_or_else(|| images::load(&self.source).map(Arc::new), Ok)?;
        Ok(self.encoding.convert(pixels, usage))
    }

    /// The image at no more than 512 pixels a side, if it is large. It never has to be decoded.
    pub fn preview(&self, usage: Usage) -> Arc<DynamicImage> {
        self.encoding.convert(self.preview.clone(), usage)
    }

    /// The usage for reading the image as a colour. Only with premultiplied alpha does `uses_alpha`
    /// call for a second texture.
    pub fn color_usage(&self, uses_alpha: bool) -> Usage {
        if self.encoding.is_premultiplied && !uses_alpha {
            Usage::OpaqueColor
        } else {
            Usage::Color
        }
    }

    /// Whether the pixels would have to be decoded again.
    pub fn is_released(&self) -> bool {
        self.cached_pixels().is_none()
    }

    /// Frees the pixels of a large image.
    pub fn release(&self) {
        self.cached_pixels().take_if(|pixels| !Arc::ptr_eq(pixels, &self.preview));
    }

    /// The image prefiltered as an environment, which is slow to compute the first time.
    pub fn radiance(&self, space: ColorSpace) -> Arc<Radiance> {
        // Not inside `get_or_init`: a thread that waits there for rayon could be handed this job again.
        let slot = &self.radiance[space as usize];
        let radiance = slot.get().cloned().unwrap_or_else(|| {
            let usage = if space == ColorSpace::Raw { Usage::Data } else { Usage::Environment };
            // A file that has broken since is an error of the render scene already.
            let pixels = self.pixels(usage).unwrap_or_else(|_| self.preview(usage));
            Arc::new(Radiance::new(&pixels, space))
        });
        slot.get_or_init(|| radiance).clone()
    }
}

impl Asset for Image {
    type Key = ImageSource;

    fn named_files(source: &ImageSource) -> Vec<&std::path::Path> {
        source.path().into_iter().collect()
    }

    fn placeholder(source: &ImageSource, problem: Problem) -> Self {
        Self {
            problem: Some(problem),
            ..Self::new(source.clone(), Arc::new(images::placeholder().into()), Encoding::default())
        }
    }

    fn is_placeholder(&self) -> bool {
        self.problem.is_some()
    }
}
