//! Chooses the quality of each frame from the times of the earlier ones.

use std::time::Duration;

use crate::frame::{Activity, Quality};
use crate::render::request::Report;

/// A finished picture that takes longer than this comes after a draft, even at rest.
const SLOW_PICTURE: Duration = Duration::from_millis(200);
/// A warm-up frame that takes longer than this is slow in itself, and not only by its compiling.
const SLOW_WARM_UP: Duration = Duration::from_secs(1);
/// A draft is good enough if it takes at most this many times as long as the quickest.
const WORTHWHILE_GAIN: f64 = 1.25;

/// A draft has time to spare if it takes at most this share of its target.
const TIME_TO_SPARE: f64 = 0.6;
/// How many frames with time to spare come before a better quality is tried again. It grows after
/// each try, up to the second number.
const RETRY_FRAMES: [u32; 2] = [10, 640];
/// The limit of an estimate, which repeated scaling would otherwise overflow.
const MAX_ESTIMATE: Duration = Duration::from_secs(3600);

/// How long frames take at one quality.
#[derive(Clone, Copy)]
struct Timing {
    /// The lesser of the last two times, since one slow frame may be chance.
    estimate: Duration,
    latest: Duration,
    /// Whether there have been two times.
    is_confirmed: bool,
}

/// How long a frame may take. The window's own work for it comes on top.
struct Budget {
    /// The longest that a finished picture may take.
    limit: Duration,
    /// The time that a draft aims at.
    target: Duration,
}

/// Picks the best quality that keeps motion fluid.
#[derive(Default)]
pub struct QualityGovernor {
    timings: [Option<Timing>; Quality::LEVELS],
    last_quality: Quality,
    /// Whether a finished picture has taken long or is expected to, though its time is not known.
    seems_slow: bool,
    /// How many drafts in a row have had time to spare.
    quick_streak: u32,
    retries: u32,
}

impl Budget {
    fn of(activity: Activity) -> Self {
        let target = Duration::from_millis(if activity == Activity::Drag { 14 } else { 33 });
        Self { limit: activity.frame_time_limit(), target }
    }
}

impl QualityGovernor {
    fn estimate(&self, quality: Quality) -> Option<Duration> {
        self.timings[quality.level()].map(|timing| timing.estimate)
    }

    /// How long the last frame of this quality took, if that is known.
    pub fn latest(&self, quality: Quality) -> Option<Duration> {
        self.timings[quality.level()].map(|timing| timing.latest)
    }

    /// Whether a finished picture takes so long that a draft should come first, if that is known.
    pub fn is_full_quality_slow(&self) -> Option<bool> {
        let is_slow = self.latest(Quality::FULL).map(|time| time > SLOW_PICTURE);
        if self.seems_slow { Some(true) } else { is_slow }
    }

    /// Takes the finished picture for slow until it has been timed, so that no fine draft is tried first.
    pub fn expect_slow(&mut self) {
        self.seems_slow |= self.latest(Quality::FULL).is_none();
    }

    /// Notes that a finished picture is still being drawn after `time`.
    pub fn record_unfinished(&mut self, time: Duration) {
        // A first frame has shaders to compile.
        let limit = if self.latest(Quality::FULL).is_some() { SLOW_PICTURE } else { SLOW_WARM_UP };
        self.seems_slow |= time > limit;
    }

    /// Takes in a frame's time. Returns whether that counted as the time of its quality.
    pub fn record(&mut self, report: &Report, activity: Activity) -> bool {
        let Report { quality, time, .. } = *report;
        if report.is_reused {
            return false;
        }
        if !quality.is_draft() {
            if report.is_warm_up {
                // New programs or images mean another scene.
                *self = Self::default();
            }
            self.seems_slow = report.is_warm_up && time > SLOW_WARM_UP;
        }
        let is_switch = std::mem::replace(&mut self.last_quality, quality) != quality;
        self.retry_better_quality(report, activity);
        // The first draft of a level makes its targets, and has the driver compile for them.
        let is_one_off = report.is_warm_up || is_switch && quality.is_draft();
        if is_one_off && time > Budget::of(Activity::Drag).target {
            return false;
        }

        let former = self.timings[quality.level()];
        let estimate = former.map_or(time, |former| time.min(former.latest));
        // What makes one level slower or quicker, such as a zoom, does much the same to the others.
        if let Some(former) = former.filter(|former| former.is_confirmed && !is_switch) {
            let factor = estimate.div_duration_f64(former.estimate.max(Duration::from_micros(1)));
            let scaled = |time: Duration| time.mul_f64(factor).min(MAX_ESTIMATE);
            for timing in self.timings.iter_mut().flatten() {
                (timing.estimate, timing.latest) = (scaled(timing.estimate), scaled(timing.latest));
            }
        }
        self.timings[quality.level()] =
            Some(Timing { estimate, latest: time, is_confirmed: former.is_some() });
        true
    }

    /// Forgets the time of the next better quality if drafts have long had time to spare, so that
    /// a passing stall does not lower the quality for good.
    fn retry_better_quality(&mut self, report: &Report, activity: Activity) {
        let Budget { limit, target } = Budget::of(activity);
        let has_time_to_spare = match report.quality {
            Quality::FULL => false,
            // With LODs, a draft's time says nothing about the full meshes.
            Quality::FINE_DRAFT => !report.is_simplified && report.time <= limit / 4,
            _ => report.time <= target.mul_f64(TIME_TO_SPARE),
        };
        self.quick_streak = if has_time_to_spare { self.quick_streak + 1 } else { 0 };
        let [fewest, most] = RETRY_FRAMES;
        if self.quick_streak >= (fewest << self.retries).min(most) {
            self.quick_streak = 0;
            self.retries = (self.retries + 1).min(most.ilog2());
            self.timings[report.quality.level() - 1] = None;
            self.seems_slow &= report.quality != Quality::FINE_DRAFT;
        }
    }

    /// The quality for the next frame.
    pub fn choose(&self, activity: Activity) -> Quality {
        let Budget { limit, .. } = Budget::of(activity);
        let draft = self.best_draft(activity, self.is_full_quality_slow() == Some(true));
        let is_draft_quick =
            draft.scale() == 1.0 && self.estimate(draft).is_some_and(|time| 2 * time <= limit);
        let is_full_affordable = match self.timings[Quality::FULL.level()] {
            _ if self.seems_slow => false,
            // One time that is a little too long gets a second chance.
            Some(Timing { estimate, is_confirmed: false, .. }) if is_draft_quick => {
                estimate <= 3 * limit
            }
            Some(timing) => timing.estimate <= limit,
            None => is_draft_quick && draft == Quality::FINE_DRAFT,
        };
        if activity == Activity::Rest || is_full_affordable { Quality::FULL } else { draft }
    }

    /// The best draft that is quick enough or has yet to be tried. If the finished picture
    /// `is_slow`, a fine draft may be too, and is tried only once a plain one has time to spare.
    pub fn best_draft(&self, activity: Activity, is_slow: bool) -> Quality {
        let Budget { target, .. } = Budget::of(activity);
        let plain = self.estimate(Quality::PLAIN_DRAFT);
        let skips_fine = is_slow && plain.is_none_or(|time| time > target.mul_f64(TIME_TO_SPARE));
        // The least that a pixel of a plain draft can take, as the time for the full resolution.
        let mut full_size_time = Duration::ZERO;
        for quality in Quality::drafts() {
            let pixels = quality.scale().powi(2);
            let is_last = quality.level() + 1 == Quality::LEVELS;
            match self.timings[quality.level()] {
                None if skips_fine && quality == Quality::FINE_DRAFT => {}
                None if is_last || full_size_time.mul_f64(pixels) <= 2 * target => return quality,
                None => {}
                Some(Timing { estimate, is_confirmed, .. }) => {
                    if estimate <= target || !is_confirmed && estimate <= 3 * target {
                        return quality;
                    }
                    if !quality.has_soft_lighting() {
                        full_size_time = estimate.div_f64(pixels);
                    }
                }
            }
        }
        // None is quick enough. Where the time goes to triangles, fewer pixels would only blur.
        let known =
            Quality::drafts().filter_map(|quality| Some((quality, self.estimate(quality)?)));
        let quickest = known.clone().map(|(_, time)| time).min().unwrap_or_default();
        let mut worthwhile = known.filter(|(_, time)| *time <= quickest.mul_f64(WORTHWHILE_GAIN));
        worthwhile.next().map_or(Quality::PLAIN_DRAFT, |(quality, _)| quality)
    }
}
