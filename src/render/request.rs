//! What the window asks the renderer for, and what it gets back.

use std::time::Duration;

use glam::UVec2;

use super::anti_aliasing::AntiAliasing;
use super::probe::reading::Reading;
use crate::frame::{Frame, Gizmos, Quality};
use crate::problem::Problem;

/// A frame to draw for a viewport.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub frame: Frame,
    /// The viewport's size in device pixels.
    pub size: UVec2,
    /// The screen's scale factor, which gizmos follow.
    pub pixel_ratio: f64,
}

/// What drawing a frame found out.
#[derive(Default)]
pub struct Report {
    pub quality: Quality,
    pub anti_aliasing: AntiAliasing,
    pub notices: Vec<Problem>,
    /// Why some objects or images were drawn as stand-ins. Each is reported once.
    pub failures: Vec<Problem>,
    /// How long the picture and the probe took, until the driver had finished.
    pub time: Duration,
    /// Whether `time` includes work that is done only once, such as compiling.
    pub is_warm_up: bool,
    /// Whether the scene was copied from the former picture, so that `time` says nothing about it.
    pub is_reused: bool,
    /// Whether LODs stood in for some meshes.
    pub is_simplified: bool,
    pub shadow_maps_drawn: usize,
    /// The reading of the pixel that the frame's gizmos probe.
    pub reading: Option<Box<Reading>>,
}

impl Request {
    pub fn new(frame: &Frame, size: UVec2) -> Self {
        Self { frame: frame.clone(), size, pixel_ratio: 1.0 }
    }

    pub fn at_quality(&self, quality: Quality) -> Self {
        Self { frame: self.frame.at_quality(quality), ..*self }
    }

    /// The size of the picture, which for a draft may be less than the viewport's.
    pub fn picture_size(&self) -> UVec2 {
        self.frame.quality.scaled(self.size)
    }

    /// The request without the outline and the probe, which come after the scene is drawn.
    pub(super) fn scene_alone(&self) -> Self {
        let gizmos = Gizmos { outlined: None, probed: None, ..self.frame.gizmos.clone() };
        Self { frame: Frame { gizmos, ..self.frame.clone() }, ..*self }
    }
}
