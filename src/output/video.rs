//! MP4 and WebM, through a pipe to the `ffmpeg` program.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use image::DynamicImage;
use tempfile::TempDir;

use super::{Container, Shot};
use crate::problem::{Problem, Result};
use crate::text::tr;

/// A running `ffmpeg`. It is ended if it is dropped before the video is finished.
pub struct Encoder {
    process: Child,
    log: File,
    output: PathBuf,
    _folder: TempDir,
}

fn failed(reason: impl std::fmt::Display) -> Problem {
    Problem::new(
        tr!("ffmpeg could not write the video: {reason}", reason = reason),
        tr!("Try the other of MP4 and WebM, or write numbered PNGs."),
    )
}

impl Encoder {
    pub fn start(container: Container, first: &Shot, rate: u32) -> Result<Self> {
        let is_transparent = first.frame.is_transparent;
        let codec = match container {
            Container::Mp4 => "-c:v libx264 -crf 17 -movflags +faststart -f mp4",
            _ => "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
        };
        let [given, stored] =
            if is_transparent { ["rgba", "yuva420p"] } else { ["rgb24", "yuv420p"] };
        let [width, height] = first.size.to_array();
        let [even_width, even_height] = [width, height].map(|side| side.next_multiple_of(2));
        // Players take only even sides, and would guess the colour matrix if it were not named.
        let arguments = format!(
            "-nostdin -v error -f rawvideo -pix_fmt {given} -s {width}x{height} -r {rate} -i - \
             -vf scale={even_width}:{even_height}:out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp -pix_fmt {stored} \
             -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv {codec}"
        );
        let folder = tempfile::tempdir().map_err(failed)?;
        let (output, log) = (folder.path().join("video"), tempfile::tempfile().map_err(failed)?);
        let mut command = Command::new("ffmpeg");
        command.args(arguments.split_whitespace()).arg(&output);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone().map_err(failed)?);
        let process = command.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Problem::new(
                tr!("MP4 and WebM need the program `ffmpeg`, which is not installed."),
                tr!("Install it, as with `sudo apt install ffmpeg`, or write a GIF, an APNG or numbered PNGs."),
            ),
            _ => failed(error),
        })?;
        Ok(Self { process, log, output, _folder: folder })
    }

    /// Encodes all pictures, and returns the finished file.
    pub fn encode(mut self, pictures: impl Iterator<Item = Result<DynamicImage>>) -> Result<File> {
        let mut is_whole = true;
        if let Some(mut pipe) = self.process.stdin.take() {
            for picture in pictures {
                is_whole = pipe.write_all(picture?.as_bytes()).is_ok();
                if !is_whole {
                    break;
                }
            }
        }
        let status = self.process.wait().map_err(failed)?;
        if status.success() && is_whole {
            return File::open(&self.output).map_err(failed);
        }
        let mut log = String::new();
        self.log.rewind().and_then(|()| self.log.read_to_string(&mut log)).map_err(failed)?;
        Err(failed(log.lines().next().map_or(status.to_string(), Into::into)))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
