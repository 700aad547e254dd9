//! A looping GIF. All frames share one palette and one dither pattern, so nothing flickers.

use std::io::{self, Write};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use glam::UVec2;
use image::{DynamicImage, Rgba};
use rayon::prelude::*;

/// The highest frame rate of a GIF. Viewers slow down anything quicker.
pub const MAX_RATE: u32 = 50;

/// The palette index of the background, which is the last: its exact colour, or transparent.
const BACKGROUND: u8 = 255;
/// The top bits of each channel that index the table of nearest colours.
const BITS: usize = 6;
const BAYER: [[i16; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// The 256 colours that all frames of a GIF share, with a look-up table of the nearest one.
pub struct Palette {
    colors: Vec<u8>,
    nearest: Vec<u8>,
    /// The background colour. `None` if the background is transparent.
    background: Option<[u8; 3]>,
}

impl Palette {
    /// Builds a palette from `samples`, a few small frames from all over the loop.
    pub fn new(samples: &[DynamicImage]) -> Self {
        let is_opaque = samples.iter().all(|sample| !sample.color().has_alpha());
        let pixels: Vec<Rgba<u8>> = samples
            .iter()
            .flat_map(|sample| sample.to_rgba8().pixels().copied().collect::<Vec<_>>())
            .collect();
        let mut palette = Self { colors: Vec::new(), nearest: Vec::new(), background: None };
        palette.background = commonest(&pixels).filter(|_| is_opaque);
        let shown = pixels.iter().filter(|pixel| !palette.is_background(pixel));
        let shown: Vec<u8> = shown.flat_map(|Rgba([r, g, b, _])| [*r, *g, *b, 255]).collect();
        // The network needs many pixels to settle, even if they are the same few again.
        let shown: Vec<u8> = shown.iter().copied().cycle().take(shown.len().max(1 << 20)).collect();
        let network =
            NeuQuant::new(3, BACKGROUND.into(), if shown.is_empty() { &[0; 4] } else { &shown });
        palette.colors =
            [network.color_map_rgb(), palette.background.unwrap_or_default().into()].concat();
        let channel = |bits: usize| ((bits % (1 << BITS)) * 255 / ((1 << BITS) - 1)) as u8;
        palette.nearest = (0..1 << (3 * BITS))
            .into_par_iter()
            .map(|key| [channel(key >> (2 * BITS)), channel(key >> BITS), channel(key), 255])
            .map(|color| network.index_of(&color) as u8)
            .collect();
        palette
    }

    fn is_background(&self, pixel: &Rgba<u8>) -> bool {
        self.background.map_or(pixel[3] < 128, |color| pixel.0[..3] == color)
    }

    fn index(&self, x: u32, y: u32, pixel: &Rgba<u8>) -> u8 {
        if self.is_background(pixel) {
            return BACKGROUND;
        }
        let dither = (BAYER[y as usize % 4][x as usize % 4] - 8) / 2;
        let bits =
            |channel: &u8| (i16::from(*channel) + dither).clamp(0, 255) as usize >> (8 - BITS);
        self.nearest[pixel.0[..3].iter().fold(0, |key, channel| key << BITS | bits(channel))]
    }
}

fn commonest(pixels: &[Rgba<u8>]) -> Option<[u8; 3]> {
    let mut colors: Vec<_> = pixels.iter().map(|Rgba([r, g, b, _])| [*r, *g, *b]).collect();
    colors.sort_unstable();
    colors.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

pub fn write(
    out: &mut dyn Write,
    size: UVec2,
    rate: u32,
    palette: &Palette,
    pictures: impl Iterator<Item = io::Result<DynamicImage>>,
) -> io::Result<()> {
    let (width, height) = (size.x as u16, size.y as u16);
    let mut encoder =
        Encoder::new(out, width, height, &palette.colors).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    // A delay is in whole hundredths of a second. Rounding the running time keeps the total right.
    let start = |index: u32| (index * 100 + rate / 2) / rate;
    for (index, picture) in (0..).zip(pictures) {
        let picture = picture?.into_rgba8();
        let indices = picture.enumerate_pixels().map(|(x, y, pixel)| palette.index(x, y, pixel));
        let is_transparent = palette.background.is_none();
        let frame = Frame {
            width,
            height,
            buffer: indices.collect(),
            delay: (start(index + 1) - start(index)) as u16,
            transparent: is_transparent.then_some(BACKGROUND),
            dispose: if is_transparent { DisposalMethod::Background } else { DisposalMethod::Keep },
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
