//! The ready-made materials: the objects of one scene, whose picture holds their thumbnails.

use std::sync::{Arc, LazyLock};

use super::image::png_url;
use super::scene::SceneText;
use crate::scene::Object;

/// The number of square thumbnails in each row of the picture.
const COLUMNS: u32 = 6;

pub static PRESETS: LazyLock<Vec<Arc<Object>>> = LazyLock::new(|| {
    let text =
        SceneText::generated(String::new(), include_str!("../../assets/presets.toml").into());
    text.read(&[]).expect("a test reads the presets").0.objects
});

/// The thumbnail of each preset, as a `data:` URL.
pub static THUMBNAILS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let sheet = image::load_from_memory(include_bytes!("../../assets/presets.png"))
        .expect("a test reads the picture");
    let side = sheet.width() / COLUMNS;
    let cell = |index: u32| {
        png_url(&sheet.crop_imm(index % COLUMNS * side, index / COLUMNS * side, side, side))
    };
    (0..PRESETS.len() as u32).map(cell).collect()
});
