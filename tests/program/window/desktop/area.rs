//! Rectangles on the screen.

use glam::{IVec2, ivec2};
use serde::Deserialize;

/// A rectangle of the screen, in logical pixels.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    /// The square of `side` pixels around `centre`.
    pub fn around(centre: IVec2, side: i32) -> Self {
        Self { left: centre.x - side / 2, top: centre.y - side / 2, width: side, height: side }
    }

    pub fn top_left(self) -> IVec2 {
        ivec2(self.left, self.top)
    }

    pub fn centre(self) -> IVec2 {
        self.top_left() + ivec2(self.width, self.height) / 2
    }

    pub fn bottom(self) -> i32 {
        self.top + self.height
    }

    /// The size as `--size` takes it.
    pub fn size_flag(self) -> String {
        format!("{}x{}", self.width, self.height)
    }
}
