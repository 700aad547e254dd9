//! The clock of the scene's motion, and the statistics of the frames that were drawn.

use std::time::{Duration, Instant};

use crate::editor::document::Document;
use crate::frame::Quality;
use crate::output::Animation;
use crate::render::{AntiAliasing, Report};

/// The animation clock.
pub struct Playback {
    /// The animation time in seconds.
    pub time: f64,
    pub is_playing: bool,
    pub speed: f64,
    /// The seconds that the timeline spans, if the scene has keyframes or plays a clip.
    length: Option<f64>,
    /// The time at which playing starts again. Only a scene with keyframes has one, since clips loop alone.
    end: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { time: 0.0, is_playing: true, speed: 1.0, length: None, end: None }
    }
}

impl Playback {
    /// The frames a second that stepping and the timeline go by, as in a saved animation.
    const RATE: f64 = Animation::DEFAULT_RATE as f64;
    /// The least length of a timeline with keyframes, in seconds.
    const MIN_LENGTH: f64 = 5.0;

    pub(super) fn follow(&mut self, document: &Document) {
        let duration = document
            .render_scene()
            .and_then(|render_scene| render_scene.motion.as_ref()?.duration());
        let last = document.scene().end_of_tracks().map(|last| last.max(duration.unwrap_or(0.0)));
        // There is always room for a later keyframe. A timeline that grew under a drag would run away.
        let length = last.map(|last| (last.ceil() + 1.0).max(Self::MIN_LENGTH)).or(duration);
        if !document.is_in_gesture() || length.is_none() {
            self.length = length;
        }
        self.end = last.filter(|last| *last > 0.0).or(last.and(length));
    }

    pub(super) fn advance(&mut self, seconds: f64) {
        self.time += seconds * self.speed;
        if let Some(end) = self.end.filter(|end| self.time > *end) {
            self.time %= end;
        }
    }

    pub fn length(&self) -> Option<f64> {
        self.length
    }

    /// The time as the timeline shows it, which for a clip is within its loop.
    pub fn shown_time(&self) -> f64 {
        self.length
            .filter(|_| self.end.is_none())
            .map_or(self.time, |length| self.time.rem_euclid(length))
    }

    /// The time of the frame that is nearest to a share of the timeline.
    pub fn time_at(&self, share: f64) -> f64 {
        let length = self.length.unwrap_or(0.0);
        let last = if self.end.is_some() { f64::MAX } else { (length * Self::RATE).ceil() - 1.0 };
        (share.clamp(0.0, 1.0) * length * Self::RATE).round().min(last).max(0.0) / Self::RATE
    }

    /// Pauses at the frame that comes so many `steps` later.
    pub fn step(&mut self, steps: f64) {
        self.seek(((self.shown_time() * Self::RATE).round() + steps).max(0.0) / Self::RATE);
    }

    /// Pauses where a keyframe can go: at a whole frame, or at the start while there is no timeline.
    pub fn pause_for_keyframe(&mut self) {
        match self.length {
            None => self.seek(0.0),
            Some(_) if self.is_playing => self.step(0.0),
            Some(_) => self.seek(self.shown_time()),
        }
    }

    /// Pauses at `time`.
    pub fn seek(&mut self, time: f64) {
        (self.time, self.is_playing) = (time, false);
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
