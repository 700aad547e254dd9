//! The clock that spins the objects, and the statistics of the frames that were drawn.

use std::time::{Duration, Instant};

use crate::frame::Quality;
use crate::render::{AntiAliasing, Report};

/// The animation clock.
pub struct Playback {
    /// The animation time in seconds.
    pub time: f64,
    pub is_playing: bool,
    pub speed: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { time: 0.0, is_playing: true, speed: 1.0 }
    }
}

/// What the renderer reported of its last frame, and the frame rate.
#[derive(Default)]
pub struct FrameStatistics {
    pub quality: Quality,
    /// The last frame's anti-aliasing, or `None` before the first.
    pub anti_aliasing: Option<AntiAliasing>,
    pub draw_time: Duration,
    /// Whether the frame was drawn with LODs.
    pub is_simplified: bool,
    /// The frames a second while something moves, averaged over [`Self::PERIOD`].
    pub frame_rate: Option<f64>,
    /// When the count for the frame rate began, and the frames since.
    count: Option<(Instant, u32)>,
}

impl FrameStatistics {
    const PERIOD: Duration = Duration::from_millis(500);

    pub fn record(&mut self, report: &Report, is_moving: bool) {
        self.quality = report.quality;
        self.anti_aliasing = Some(report.anti_aliasing);
        if !report.is_reused {
            self.draw_time = report.time;
        }
        self.is_simplified = report.is_simplified;
        if is_moving {
            self.count_frame(Instant::now());
        } else {
            self.frame_rate = None;
            self.count = None;
        }
    }

    fn count_frame(&mut self, now: Instant) {
        let Some((since, frames)) = &mut self.count else {
            self.count = Some((now, 0));
            return;
        };
        *frames += 1;
        if now - *since >= Self::PERIOD {
            self.frame_rate = Some(f64::from(*frames) / (now - *since).as_secs_f64());
            self.count = Some((now, 0));
        }
    }
}
