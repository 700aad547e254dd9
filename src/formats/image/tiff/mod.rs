//! TIFF. The `tiff` crate decompresses strips and tiles, and this module makes pixels of them.

mod photometric;
mod raw;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage};
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::Header;
use super::cmyk::Inks;
use super::error::{DecodeError, Result, check_size};
use super::file::{Stored, Stream};
use super::samples::{Sample, Samples};
use super::{Encoding, MAX_PIXELS, alpha};
use crate::text::tr;
use photometric::Photometric;
use raw::RawSamples;

const MAX_SAMPLES_PER_PIXEL: u16 = 32;
/// The largest float that still counts as a display colour. Resampling leaves white a little above
/// 1.
const MAX_SHOWN: f32 = 1.001;

/// The first image of a file.
struct Tiff<'a> {
    decoder: Decoder<RawSamples<'a>>,
    size: (u32, u32),
    photometric: Photometric,
    samples_per_pixel: usize,
    bits: u8,
    is_float: bool,
    /// Whether each sample of a pixel lies in strips or tiles of its own.
    is_planar: bool,
    is_premultiplied: bool,
    icc_profile: Option<Vec<u8>>,
    orientation: Orientation,
}

pub fn header(bytes: &mut dyn Stream) -> Result<Header> {
    let tiff = Tiff::open(bytes)?;
    let color = if tiff.is_float { ColorType::Rgba32F } else { tiff.integer_color() };
    Ok(Header::new(tiff.size, color))
}

/// Decodes a TIFF. Floats are linear light if one is above 1, and otherwise become 16-bit integers.
pub fn decode(bytes: &mut dyn Stream) -> Result<Stored> {
    let mut tiff = Tiff::open(bytes)?;
    let mut encoding =
        Encoding::of_profile(tiff.icc_profile.as_deref(), tiff.photometric.is_grey());
    let (width, height) = tiff.size;
    let mut pixels = DynamicImage::new(width, height, tiff.integer_color());
    if tiff.is_stored_as(pixels.color()) {
        tiff.decoder.read_image_bytes(Samples::of(&mut pixels).into_bytes())?;
    } else if tiff.read_into(&mut pixels)? {
        encoding.is_quantized = tiff.is_float;
    } else {
        pixels = DynamicImage::new_rgba32f(width, height);
        tiff.read_into(&mut pixels)?;
    }
    if tiff.is_premultiplied {
        alpha::unpremultiply(&mut pixels);
    }
    Ok(Stored { pixels, encoding, orientation: tiff.orientation })
}

impl<'a> Tiff<'a> {
    fn open(bytes: &'a mut dyn Stream) -> Result<Self> {
        let mut decoder = Decoder::new(RawSamples::new(bytes)?)?;
        let size = decoder.dimensions()?;
        check_size(size)?;
        if decoder.get_chunk_type() == ChunkType::Tile {
            check_size(decoder.chunk_dimensions())?;
        }
        let mut first = |tag, default: u16| -> Result<u16> {
            let values = decoder.find_tag_unsigned_vec(tag)?.unwrap_or_default();
            Ok(values.first().copied().unwrap_or(default))
        };
        let samples_per_pixel = first(Tag::SamplesPerPixel, 1)?;
        let bits = first(Tag::BitsPerSample, 1)?;
        let sample_format = first(Tag::SampleFormat, 1)?;
        let is_planar = first(Tag::PlanarConfiguration, 1)? == 2;
        let is_premultiplied = first(Tag::ExtraSamples, 0)? == 1;
        let compression = first(Tag::Compression, 1)?;
        let is_jpeg = compression == 7;
        let is_subsampled = first(Tag::ChromaSubsampling, 2)? != 1;
        let reverses_bits = first(Tag::FillOrder, 1)? == 2 && !is_jpeg;
        let orientation =
            Orientation::from_exif(first(Tag::Orientation, 1).unwrap_or(1).min(255) as u8);

        let unsupported = |tag: &str, value: u64| {
            Err(DecodeError::Unsupported(tr!(
                "its TIFF tag {tag} is {value}",
                tag = tag,
                value = value
            )))
        };
        let is_float = match (sample_format, bits) {
            (1 | 4, 1..=8 | 16 | 32 | 64) => false,
            (3, 16 | 32 | 64) => true,
            (1 | 3 | 4, _) => return unsupported("BitsPerSample", bits.into()),
            _ => return unsupported("SampleFormat", sample_format.into()),
        };
        let photometric = match decoder.inner().photometric {
            0 => Photometric::WhiteIsZero,
            1 | 4 => Photometric::BlackIsZero,
            2 => Photometric::Rgb,
            3 => Photometric::palette(&decoder.get_tag_u16_vec(Tag::ColorMap)?),
            5 => Photometric::Cmyk,
            // The JPEG decoder upsamples the chroma itself.
            6 if is_subsampled && (!is_jpeg || is_planar) => {
                return Err(DecodeError::Unsupported(tr!("its chroma is subsampled")));
            }
            6 => Photometric::YCbCr,
            lab @ (8 | 9) if !is_float => Photometric::Lab { is_signed: lab == 8 },
            other => return unsupported("PhotometricInterpretation", other),
        };
        if !(photometric.sample_count() as u16..=MAX_SAMPLES_PER_PIXEL).contains(&samples_per_pixel)
        {
            return unsupported("SamplesPerPixel", samples_per_pixel.into());
        }
        let icc_profile = decoder.get_tag_u8_vec(Tag::IccProfile).ok();
        let first_strip = decoder
            .get_tag_u64_vec(Tag::StripOffsets)
            .ok()
            .and_then(|offsets| offsets.first().copied());

        decoder.inner().reverses_bits = reverses_bits;
        if let Some(offset) = first_strip.filter(|_| compression == 5) {
            // The LZW of early libtiff packs its first code, 256, with the lowest bit first.
            decoder.goto_offset_u64(offset)?;
            if decoder.read_byte()? == 0 && decoder.read_byte()? & 1 == 1 {
                return Err(DecodeError::Unsupported(tr!(
                    "it has the LZW compression of before TIFF 6"
                )));
            }
        }
        // One strip may hold the whole image.
        let mut limits = Limits::default();
        limits.decoding_buffer_size = usize::try_from(16 * MAX_PIXELS).unwrap_or(usize::MAX);
        limits.intermediate_buffer_size = limits.decoding_buffer_size;
        Ok(Self {
            decoder: decoder.with_limits(limits),
            size,
            photometric,
            samples_per_pixel: samples_per_pixel.into(),
            bits: bits as u8,
            is_float,
            is_planar,
            is_premultiplied,
            icc_profile,
            orientation: orientation.unwrap_or(Orientation::NoTransforms),
        })
    }

    /// Whether the image has alpha. The first extra sample counts even if it is unspecified, as
    /// Photoshop writes it.
    fn has_alpha(&self) -> bool {
        self.samples_per_pixel > self.photometric.sample_count()
    }

    fn integer_color(&self) -> ColorType {
        let [shallow, deep] = if self.has_alpha() {
            [ColorType::Rgba8, ColorType::Rgba16]
        } else if self.photometric.is_grey() {
            [ColorType::L8, ColorType::L16]
        } else {
            [ColorType::Rgb8, ColorType::Rgb16]
        };
        if self.bits <= 8 { shallow } else { deep }
    }

    /// Whether the file's samples are pixels of this type already.
    fn is_stored_as(&self, color: ColorType) -> bool {
        let is_direct = match self.photometric {
            Photometric::BlackIsZero => !self.has_alpha(),
            Photometric::Rgb => !self.is_planar,
            _ => false,
        };
        is_direct
            && !self.is_float
            && self.samples_per_pixel == usize::from(color.channel_count())
            && self.samples_per_pixel * usize::from(self.bits)
                == usize::from(color.bits_per_pixel())
    }

    /// Converts one strip or tile at a time. Returns false, early, where a float is too large for
    /// an `image` of integers.
    fn read_into(&mut self, image: &mut DynamicImage) -> Result<bool> {
        let (width, height) = self.size;
        let (chunk_width, chunk_height) = self.decoder.chunk_dimensions();
        let across = width.div_ceil(chunk_width);
        let chunks_per_plane = across * height.div_ceil(chunk_height);
        let color_samples = self.photometric.sample_count();
        let (planes, interleaved) = if self.is_planar {
            (color_samples as u32 + u32::from(self.has_alpha()), 1)
        } else {
            (1, self.samples_per_pixel)
        };
        let inks = Inks::new(self.icc_profile.as_deref());
        let is_limited = self.is_float && image.as_rgba32f().is_none();
        for index in 0..chunks_per_plane {
            let (left, top) = (index % across * chunk_width, index / across * chunk_height);
            let columns = chunk_width.min(width - left) as usize;
            let read = |plane| self.decoder.read_chunk(plane * chunks_per_plane + index);
            let chunks = (0..planes).map(read).collect::<tiff::TiffResult<Vec<_>>>()?;
            for row in 0..chunk_height.min(height - top) {
                let unpack =
                    |chunk| unpack_row(chunk, row as usize, columns * interleaved, self.bits);
                let rows: Vec<_> = chunks.iter().map(unpack).collect();
                let copy = |pixels: &mut [[f32; 4]], sample: usize, channel: usize| {
                    let samples =
                        if self.is_planar { &rows[sample][..] } else { &rows[0][sample..] };
                    for (pixel, value) in pixels.iter_mut().zip(samples.iter().step_by(interleaved))
                    {
                        pixel[channel] = *value;
                    }
                };
                let mut pixels = vec![[1.0; 4]; columns];
                (0..color_samples).for_each(|sample| copy(&mut pixels, sample, sample));
                self.photometric.to_rgb(&mut pixels, self.bits, &inks);
                if self.has_alpha() {
                    copy(&mut pixels, color_samples, 3);
                } else {
                    pixels.iter_mut().for_each(|pixel| pixel[3] = 1.0);
                }
                if is_limited
                    && pixels.iter().flat_map(|pixel| &pixel[..3]).any(|value| *value > MAX_SHOWN)
                {
                    return Ok(false);
                }
                store(image, left, top + row, &pixels);
            }
        }
        Ok(true)
    }
}

/// One row of `length` samples, with integers scaled to the range from 0 to 1.
fn unpack_row(chunk: &DecodingResult, row: usize, length: usize, bits: u8) -> Vec<f32> {
    fn convert<T: Copy>(
        samples: &[T],
        row: usize,
        length: usize,
        to_unit: impl Fn(T) -> f32,
    ) -> Vec<f32> {
        samples[row * length..][..length].iter().map(|sample| to_unit(*sample)).collect()
    }
    match chunk {
        DecodingResult::U8(bytes) if bits < 8 => {
            // Each row starts on a byte, and a sample may lie across two.
            let (bits, largest) = (usize::from(bits), (1_u16 << bits) - 1);
            let bytes = &bytes[row * (length * bits).div_ceil(8)..];
            let sample = |at: usize| {
                let pair = [bytes[at / 8], bytes.get(at / 8 + 1).copied().unwrap_or(0)];
                u16::from_be_bytes(pair) >> (16 - bits - at % 8) & largest
            };
            (0..length).map(|index| f32::from(sample(index * bits)) / f32::from(largest)).collect()
        }
        DecodingResult::U8(samples) => convert(samples, row, length, u8::to_unit),
        DecodingResult::U16(samples) => convert(samples, row, length, u16::to_unit),
        DecodingResult::U32(samples) => {
            convert(samples, row, length, |sample| sample as f32 / u32::MAX as f32)
        }
        DecodingResult::U64(samples) => {
            convert(samples, row, length, |sample| sample as f32 / u64::MAX as f32)
        }
        DecodingResult::F16(samples) => convert(samples, row, length, f32::from),
        DecodingResult::F32(samples) => convert(samples, row, length, f32::from),
        DecodingResult::F64(samples) => convert(samples, row, length, |sample| sample as f32),
        _ => unreachable!("signed samples are refused when the file is opened"),
    }
}

/// Writes as many channels of `pixels` as the image has, from (`x`, `y`) rightward.
fn store(image: &mut DynamicImage, x: u32, y: u32, pixels: &[[f32; 4]]) {
    fn write<T: Sample>(samples: &mut [T], channels: usize, pixels: &[[f32; 4]]) {
        for (target, pixel) in samples.chunks_exact_mut(channels).zip(pixels) {
            target.iter_mut().zip(pixel).for_each(|(sample, value)| *sample = T::from_unit(*value));
        }
    }
    let channels = usize::from(image.color().channel_count());
    let start = (y as usize * image.width() as usize + x as usize) * channels;
    match Samples::of(image) {
        Samples::Bytes(samples) => write(&mut samples[start..], channels, pixels),
        Samples::Shorts(samples) => write(&mut samples[start..], channels, pixels),
        Samples::Floats(samples) => write(&mut samples[start..], channels, pixels),
    }
}
