//! What the JPEG decoder does not check.

use std::io::{self, BufRead, Seek};

use crate::text::tr;

/// It fills what a cut-off file lacks with grey, and says nothing.
pub fn check_is_whole(bytes: &mut (impl BufRead + Seek)) -> io::Result<()> {
    const START_OF_IMAGE: u8 = 0xd8;
    const END_OF_IMAGE: u8 = 0xd9;
    let mut find_end = || -> io::Result<()> {
        let (mut marker, mut length) = ([0], [0; 2]);
        while marker[0] != END_OF_IMAGE {
            if marker[0] != 0xff {
                bytes.skip_until(0xff)?;
            }
            bytes.read_exact(&mut marker)?;
            // Skipping a segment also skips the end marker of a thumbnail inside it.
            if !matches!(marker[0], 0x00 | 0x01 | 0xd0..=START_OF_IMAGE | END_OF_IMAGE | 0xff) {
                bytes.read_exact(&mut length)?;
                bytes.seek_relative(i64::from(u16::from_be_bytes(length).saturating_sub(2)))?;
            }
        }
        Ok(())
    };
    find_end().map_err(|_| io::Error::other(tr!("it is cut off, or not a JPEG file")))?;
    bytes.rewind()
}
