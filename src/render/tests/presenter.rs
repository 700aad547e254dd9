//! The presenter, with a headless context in place of the window's.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use glam::{DVec2, UVec2};
use image::{DynamicImage, RgbImage};

use super::scenes::frame_of;
use crate::frame::{Activity, Frame, Quality, Stroke};
use crate::gl::{Gl, Headless, Target};
use crate::progress::Progress;
use crate::render::{Presenter, Renderer, Report, Request};

const SIZE: UVec2 = UVec2::new(240, 160);
const QUICK: &str = "version = 1\n[[object]]\nshape.type = 'box'";
const SLOW: &str = "version = 1\nrender = { floor = true, ambient_occlusion = true }\n\
    [[object]]\nshape.type = 'knot'";

struct Window {
    presenter: Presenter,
    screen: Target,
    woken: Receiver<()>,
}

impl Window {
    fn present(&mut self, frame: &Frame, activity: Activity) -> Vec<Report> {
        let request = Request::new(frame, SIZE);
        let reports = self.presenter.present(request, activity, self.screen.destination());
        reports.into_iter().map(Result::unwrap).collect()
    }

    /// Presents a frame until the worker has nothing left to draw.
    fn settle(&mut self, frame: &Frame, activity: Activity) -> Vec<Report> {
        let mut reports = self.present(frame, activity);
        while self.presenter.is_waiting() {
            self.woken.recv_timeout(Duration::from_secs(60)).unwrap();
            reports.extend(self.present(frame, activity));
        }
        reports
    }

    fn picture(&self) -> RgbImage {
        DynamicImage::from(self.screen.read()).into_rgb8()
    }
}

fn with_window(test: impl FnOnce(&Gl, &mut Window)) {
    Headless::run(|gl| {
        let (sender, woken) = channel();
        let presenter = Presenter::new(gl, Arc::new(move || _ = sender.send(())))?;
        test(gl, &mut Window { presenter, screen: Target::flat(gl, SIZE)?, woken });
        Ok(())
    })
    .unwrap();
}

fn saved(gl: &Gl, frame: &Frame) -> RgbImage {
    let still =
        Renderer::new(gl).unwrap().still(frame, SIZE, &Progress::default(), &mut Vec::new());
    still.unwrap().into_rgb8()
}

#[test]
fn a_slow_scene_is_drafted_in_motion_and_refines_to_the_saved_picture() {
    with_window(|gl, window| {
        let frame = frame_of(SLOW);
        let reports = window.settle(&frame, Activity::Rest);
        assert!(reports[0].quality.is_draft() && reports[1].quality == Quality::FULL);
        assert!(window.picture() == saved(gl, &frame));

        let moved = frame.orbited(0.1);
        let reports = window.settle(&moved, Activity::Drag);
        assert!(reports.len() == 1 && reports[0].quality.is_draft());
        let expected = saved(gl, &moved);
        assert!(window.picture() != expected);
        window.settle(&moved, Activity::Rest);
        assert!(window.picture() == expected);
    });
}

#[test]
fn a_software_renderer_drafts_glass_before_its_finished_picture() {
    with_window(|gl, window| {
        let glass = "material = { model = 'pbr', transmission = 1 }\n[[light]]\ntype = 'directional'\nshadows = true";
        let frame = frame_of(&format!("{QUICK}\n{glass}"));
        let reports = window.settle(&frame, Activity::Rest);
        assert_eq!(reports[0].quality == Quality::PLAIN_DRAFT, gl.draws_on_the_cpu());
        assert!(window.picture() == saved(gl, &frame));
    });
}

#[test]
fn strokes_show_over_the_last_picture_while_the_next_is_drawn() {
    with_window(|_, window| {
        let frame = frame_of(QUICK);
        window.settle(&frame, Activity::Rest);
        let before = window.picture();
        let mut slow = frame_of(SLOW);
        slow.gizmos.strokes.push(Stroke::line(
            DVec2::ZERO,
            DVec2::splat(9.0),
            3.0,
            [0.0, 1.0, 0.0],
        ));
        assert!(window.present(&slow, Activity::Rest).is_empty() && window.presenter.is_waiting());
        let after = window.picture();
        assert_eq!(after[(4, 4)].0, [0, 255, 0]);
        assert!(after.rows().zip(before.rows()).skip(20).all(|(new, old)| new.eq(old)));
    });
}

#[test]
fn a_refinement_is_given_up_when_the_camera_moves() {
    with_window(|_, window| {
        let frame = frame_of(SLOW);
        window.settle(&frame, Activity::Drag);
        window.present(&frame, Activity::Rest);
        assert!(window.presenter.is_waiting());
        let reports = window.settle(&frame.orbited(0.1), Activity::Drag);
        assert!(!reports.is_empty() && reports.iter().all(|report| report.quality.is_draft()));
    });
}

#[test]
fn quick_frames_are_drawn_without_the_worker() {
    with_window(|gl, window| {
        let frame = frame_of(QUICK);
        let mut frames = (0..200).map(|step| frame.orbited(f64::from(step) / 200.0));
        let drawn_at_once = frames.find(|frame| {
            let reports = window.present(frame, Activity::Spin);
            let is_done = !window.presenter.is_waiting();
            window.settle(frame, Activity::Spin);
            is_done && reports.last().is_some_and(|report| report.quality == Quality::FULL)
        });
        assert!(window.picture() == saved(gl, &drawn_at_once.unwrap()));
    });
}

#[test]
fn a_selection_does_not_draw_a_slow_scene_again() {
    with_window(|_, window| {
        let mut frame = frame_of(SLOW);
        window.settle(&frame, Activity::Rest);
        let plain = window.picture();
        frame.gizmos.outlined = Some(crate::frame::Selected {
            ids: std::sync::Arc::new(frame.render_scene.order.iter().take(1).copied().collect()),
            node: None,
        });
        let reports = window.settle(&frame, Activity::Rest);
        assert!(reports.len() == 1 && reports[0].is_reused && window.picture() != plain);
        frame.gizmos.outlined = None;
        window.settle(&frame, Activity::Rest);
        assert!(window.picture() == plain);
    });
}

#[test]
fn a_draft_sorts_the_triangles_of_a_blended_shape() {
    with_window(|gl, _| {
        let [opaque, blended] = ["opaque", "blend"].map(|alpha| {
            let knot = "shape = { type = 'knot', tube = 0.1 }\nrotation = [20, 70, 0]";
            let frame =
                frame_of(&format!("version = 1\n[[object]]\n{knot}\nmaterial.alpha = '{alpha}'"));
            saved(gl, &frame.at_quality(Quality::FINE_DRAFT))
        });
        let is_different = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 2;
        assert!(opaque.iter().zip(blended.iter()).filter(is_different).count() < 3 * 20);
    });
}
