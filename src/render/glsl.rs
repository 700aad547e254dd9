//! Pieces that programs are assembled from.

use super::draw_list::Shading;
use crate::frame::Grading;
use crate::scene::render::ToneMap;

/// The text of some files in `shaders/`, joined.
macro_rules! source {
    ($($name:literal),*) => { concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name))),*) };
}
pub(super) use source;

/// The start of a shader: the names that its `#ifdef`s find defined, and the lines of its patch.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Header {
    defines: Vec<&'static str>,
    patch: Vec<&'static str>,
}

impl Header {
    /// A header with the `features` that are on, and with those of `display.glsl`.
    pub fn new(features: &[(&'static str, bool)], shading: &Shading, grading: Grading) -> Self {
        let display = [
            ("SRGB", shading.encodes_srgb),
            ("EXPOSURE", grading.exposure != 1.0),
            ("NEUTRAL", grading.tone_map == ToneMap::Neutral),
            ("ACES", grading.tone_map == ToneMap::Aces),
        ];
        let defined = features.iter().chain(&display).filter(|(_, is_on)| *is_on);
        Self {
            defines: defined.map(|(name, _)| *name).collect(),
            patch: shading.patches().built_in.header.clone(),
        }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.defines.contains(&name)
    }

    pub fn text(&self) -> String {
        let mut text = String::from("#version 330 core\n");
        text.extend(self.defines.iter().flat_map(|name| ["#define ", name, "\n"]));
        text.extend(self.patch.iter().flat_map(|line| [line, "\n"]));
        text
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    /// GLSL 3.30 has an ASCII character set, and some drivers refuse other bytes even in comments.
    #[test]
    fn every_file_under_shaders_is_ascii() {
        let mut waiting = vec![PathBuf::from("shaders")];
        let mut checked = 0;
        while let Some(path) = waiting.pop() {
            if path.is_dir() {
                waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else {
                assert!(std::fs::read(&path).unwrap().is_ascii(), "{}", path.display());
                checked += 1;
            }
        }
        assert!(checked > 20);
    }
}
