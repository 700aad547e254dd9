mod culling;
mod shadows;

use super::*;
use crate::formats::scene::{Override, SceneText};
use crate::frame::{Assets, Opened};
use crate::gl::Headless;
use crate::progress::Progress;

thread_local! {
    /// Turns the culling off, to have a picture to hold the others against.
    pub static DRAWS_ALL: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

fn opened(scene: &str, changes: &[Override], assets: &mut Assets) -> Result<Opened> {
    let text = SceneText::generated(String::new(), scene.into());
    Opened::from_text(text, changes, assets, &Progress::default())
}
