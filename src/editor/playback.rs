//! The clock that spins the objects, and the frame rate counter.

use std::time::{Duration, Instant};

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

/// Counts frames per second, averaged over half a second.
#[derive(Default)]
pub struct FrameRate {
    /// When the count began, and the frames since.
    count: Option<(Instant, u32)>,
    pub per_second: Option<f64>,
}

impl FrameRate {
    const PERIOD: Duration = Duration::from_millis(500);

    pub fn count_frame(&mut self, now: Instant) {
        let Some((since, frames)) = &mut self.count else {
            self.count = Some((now, 0));
            return;
        };
        *frames += 1;
        if now - *since >= Self::PERIOD {
            self.per_second = Some(f64::from(*frames) / (now - *since).as_secs_f64());
            self.count = Some((now, 0));
        }
    }
}
