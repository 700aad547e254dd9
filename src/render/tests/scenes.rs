//! Scenes from text, for the renderer's tests.

use crate::formats::scene::{Override, SceneText};
use crate::frame::{Assets, Frame, Opened};
use crate::problem::Result;
use crate::progress::Progress;

pub fn opened(scene: &str, changes: &[Override], assets: &mut Assets) -> Result<Opened> {
    let text = SceneText::generated(String::new(), scene.into());
    Opened::from_text(text, changes, assets, &Progress::default())
}

pub fn frame_of(scene: &str) -> Frame {
    opened(scene, &[], &mut Assets::default()).unwrap().still(1.5, 0.0)
}
