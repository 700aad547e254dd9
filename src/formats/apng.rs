//! A looping animated PNG.

use std::io::{self, Write};

use glam::UVec2;
use image::DynamicImage;
use png::{ColorType, Compression, Encoder};

/// Writes a looping APNG from `count` pictures, which all have alpha or all lack it.
pub fn write(
    out: &mut dyn Write,
    size: UVec2,
    rate: u32,
    (count, has_alpha): (u32, bool),
    pictures: impl Iterator<Item = io::Result<DynamicImage>>,
) -> io::Result<()> {
    const FOR_EVER: u32 = 0;
    let mut encoder = Encoder::new(out, size.x, size.y);
    encoder.set_color(if has_alpha { ColorType::Rgba } else { ColorType::Rgb });
    encoder.set_compression(Compression::Fast);
    encoder.set_animated(count, FOR_EVER)?;
    encoder.set_frame_delay(1, rate as u16)?;
    let mut writer = encoder.write_header()?;
    for picture in pictures {
        writer.write_image_data(picture?.as_bytes())?;
    }
    Ok(writer.finish()?)
}
