//! The quality that the governor settles on, for machines that are simulated by their frame times.

use std::time::Duration;

use crate::frame::{Activity, Quality};
use crate::render::{QualityGovernor, Report};

/// A scene's milliseconds for a finished picture, and a draft's for its triangles and its pixels.
#[derive(Clone, Copy)]
struct Cost {
    finished: f64,
    triangles: f64,
    pixels: f64,
}

const QUICK: Cost = Cost { finished: 8.0, triangles: 1.0, pixels: 2.0 };
const MIDDLING: Cost = Cost { finished: 35.0, triangles: 2.0, pixels: 10.0 };
const SLOW_SHADER: Cost = Cost { finished: 200.0, triangles: 1.0, pixels: 70.0 };

impl Cost {
    fn of(self, quality: Quality) -> Duration {
        let draft = self.triangles + self.pixels * quality.scale().powi(2);
        Duration::from_secs_f64(if quality.is_draft() { draft } else { self.finished } / 1e3)
    }
}

/// A governor that has seen a first frame, which had shaders to compile.
fn warmed_up(cost: Cost) -> QualityGovernor {
    let mut governor = QualityGovernor::default();
    let time = cost.of(Quality::FULL) + Duration::from_millis(400);
    governor.record(&Report { time, is_warm_up: true, ..Report::default() }, Activity::Rest);
    governor
}

/// The qualities of 40 frames.
fn run(governor: &mut QualityGovernor, activity: Activity, cost: Cost) -> Vec<Quality> {
    let frame = |_| {
        let quality = governor.choose(activity);
        governor.record(&Report { quality, time: cost.of(quality), ..Report::default() }, activity);
        quality
    };
    (0..40).map(frame).collect()
}

fn settled(activity: Activity, cost: Cost) -> Quality {
    let qualities = run(&mut warmed_up(cost), activity, cost);
    assert!(qualities[25..].iter().all(|quality| *quality == qualities[39]), "{qualities:?}");
    qualities[39]
}

#[test]
fn a_machine_that_is_quick_enough_gets_full_quality() {
    let qualities = run(&mut warmed_up(QUICK), Activity::Drag, QUICK);
    assert!(qualities[1..].iter().all(|quality| !quality.is_draft()), "{qualities:?}");
    assert_eq!(settled(Activity::Spin, MIDDLING), Quality::FULL);
    assert_eq!(settled(Activity::Rest, SLOW_SHADER), Quality::FULL);
}

#[test]
fn a_slow_scene_gets_the_best_draft_that_is_quick_enough() {
    assert_eq!(settled(Activity::Drag, MIDDLING), Quality::FINE_DRAFT);
    assert_eq!(settled(Activity::Spin, SLOW_SHADER).scale(), 0.64);
    assert_eq!(settled(Activity::Drag, SLOW_SHADER).scale(), 0.4);
}

#[test]
fn the_resolution_stays_where_lowering_it_gains_little() {
    let cost = Cost { finished: 900.0, triangles: 200.0, pixels: 10.0 };
    assert_eq!(settled(Activity::Drag, cost).scale(), 1.0);
}

#[test]
fn a_very_slow_shader_reaches_the_lowest_resolution_in_a_few_frames() {
    let cost = Cost { finished: 4000.0, triangles: 1.0, pixels: 3000.0 };
    let qualities = run(&mut warmed_up(cost), Activity::Drag, cost);
    assert!(qualities[4..].iter().all(|quality| quality.scale() == 0.25), "{qualities:?}");
}

#[test]
fn the_quality_follows_the_cost_both_ways_and_ignores_one_slow_frame() {
    let mut governor = warmed_up(QUICK);
    run(&mut governor, Activity::Drag, QUICK);
    governor
        .record(&Report { time: Duration::from_millis(150), ..Report::default() }, Activity::Drag);
    assert_eq!(governor.choose(Activity::Drag), Quality::FULL);
    assert_eq!(run(&mut governor, Activity::Drag, SLOW_SHADER)[39].scale(), 0.4);
    let tenth = Cost { finished: 12.0, triangles: 0.05, pixels: 4.0 };
    assert_eq!(run(&mut governor, Activity::Drag, tenth)[39], Quality::FULL);
}

#[test]
fn a_passing_stall_does_not_leave_a_quick_machine_in_drafts() {
    let mut governor = warmed_up(QUICK);
    run(&mut governor, Activity::Spin, QUICK);
    for _ in 0..2 {
        let stalled = Report { time: Duration::from_millis(900), ..Report::default() };
        governor.record(&stalled, Activity::Spin);
    }
    assert!(governor.choose(Activity::Spin).is_draft());
    assert_eq!(run(&mut governor, Activity::Spin, QUICK)[39], Quality::FULL);
}

#[test]
fn a_scene_that_is_expected_to_be_slow_gets_a_fine_draft_only_if_it_is_quick() {
    let qualities = |cost| {
        let mut governor = QualityGovernor::default();
        governor.expect_slow();
        run(&mut governor, Activity::Drag, cost)
    };
    assert!(!qualities(SLOW_SHADER).contains(&Quality::FINE_DRAFT));
    assert_eq!(qualities(QUICK)[39], Quality::FULL);
}
