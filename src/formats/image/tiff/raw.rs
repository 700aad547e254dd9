//! A view of a TIFF file that makes the `tiff` crate give every sample as it is stored.
//!
//! The crate refuses some photometric interpretations, palettes among them, and drops extra samples
//! in others. It unpacks any number of grey samples, so this view calls every image grey.

use std::io::{self, Read, Seek, SeekFrom};

use crate::formats::image::file::Stream;

const PHOTOMETRIC_TAG: u64 = 262;
const BLACK_IS_ZERO: u8 = 1;

/// A TIFF stream that reads as if its photometric interpretation were grey.
pub struct RawSamples<'a> {
    bytes: &'a mut dyn Stream,
    position: u64,
    /// The file's real photometric interpretation.
    pub photometric: u64,
    /// The offset of the photometric interpretation's value, and the bytes that are read in its
    /// place.
    patch: (u64, Vec<u8>),
    /// Whether each byte's bits are reversed, for pixel data whose `FillOrder` puts the lowest bit
    /// first.
    pub reverses_bits: bool,
}

impl<'a> RawSamples<'a> {
    pub fn new(bytes: &'a mut dyn Stream) -> io::Result<Self> {
        bytes.rewind()?;
        let is_big_endian = read_number(bytes, 2, true)? == u64::from(u16::from_be_bytes(*b"MM"));
        let number = |bytes: &mut dyn Stream, length| read_number(bytes, length, is_big_endian);
        let is_bigtiff = number(bytes, 2)? == 43;
        let (offset_length, count_length) = if is_bigtiff { (8, 8) } else { (4, 2) };
        bytes.seek(SeekFrom::Start(offset_length as u64))?;
        let directory = number(bytes, offset_length)?;
        bytes.seek(SeekFrom::Start(directory))?;
        let (mut photometric, mut patch) = (BLACK_IS_ZERO.into(), (0, Vec::new()));
        for _ in 0..number(bytes, count_length)?.min(u16::MAX.into()) {
            let tag = number(bytes, 2)?;
            // It should be a SHORT, and some programs write a BYTE or a LONG.
            let length = match number(bytes, 2)? {
                1 => 1,
                4 => 4,
                _ => 2,
            };
            let _count = number(bytes, offset_length)?;
            if tag == PHOTOMETRIC_TAG {
                patch = (bytes.stream_position()?, vec![0; length]);
                patch.1[if is_big_endian { length - 1 } else { 0 }] = BLACK_IS_ZERO;
                photometric = number(bytes, length)?;
                break;
            }
            number(bytes, offset_length)?;
        }
        bytes.rewind()?;
        Ok(Self { bytes, position: 0, photometric, patch, reverses_bits: false })
    }
}

fn read_number(bytes: &mut dyn Stream, length: usize, is_big_endian: bool) -> io::Result<u64> {
    let mut number = [0; 8];
    bytes.read_exact(&mut number[..length])?;
    if is_big_endian {
        number[..length].reverse();
    }
    Ok(u64::from_le_bytes(number))
}

impl Read for RawSamples<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        let read = self.position..self.position + length as u64;
        for (place, byte) in (self.patch.0..).zip(&self.patch.1) {
            if read.contains(&place) {
                buffer[(place - read.start) as usize] = *byte;
            }
        }
        if self.reverses_bits {
            buffer[..length].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        self.position = read.end;
        Ok(length)
    }
}

impl Seek for RawSamples<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.position = self.bytes.seek(place)?;
        Ok(self.position)
    }
}
