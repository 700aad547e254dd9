//! A benchmark, which `scripts/speed-explain` runs.

use std::time::Instant;

use glam::UVec2;

use super::probe::Probe;
use crate::formats::scene::SceneText;
use crate::frame::{Assets, Opened};
use crate::gl::Headless;
use crate::progress::Progress;
use crate::render::{Renderer, aspect};

const SIZE: UVec2 = UVec2::new(1280, 720);
const SCENE: &str = "version = 1\nrender.samples = 1\n[[object]]\nmaterial.diffuse_map = 'builtin:earth'\n\
    shape = { type = 'sphere', segments = 1000, rings = 1001 }";

/// Times `work` in milliseconds: its first run, and the median of nine more.
fn timed(mut work: impl FnMut(u32)) -> (f64, f64) {
    let mut times = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(|turn| {
        let start = Instant::now();
        work(turn);
        start.elapsed().as_secs_f64() * 1e3
    });
    times[1..].sort_by(f64::total_cmp);
    (times[0], times[5])
}

#[test]
#[ignore = "a benchmark"]
fn a_probe_against_a_whole_frame() {
    let text = SceneText::generated(String::new(), SCENE.into());
    let progress = Progress::default();
    let opened = Opened::from_text(text, &[], &mut Assets::default(), &progress).unwrap();
    let frame = opened.still(aspect(SIZE), 0.0);
    Headless::run(|gl| {
        let mut renderer = Renderer::new(gl)?;
        let (_, whole) = timed(|_| drop(renderer.still(&frame, SIZE, &progress, &mut Vec::new())));
        let (first, probe) = timed(|turn| {
            let reading = renderer.read_still(&frame, SIZE, UVec2::new(500 + 30 * turn, 300)).unwrap();
            assert!(Probe::new(&opened.scene, &opened.render_scene, &reading).lines(&[]).len() > 50);
        });
        println!(
            "{} triangles: a probe takes {probe:.0} ms (the first {first:.0} ms), {:.2} of a frame's {whole:.0} ms",
            opened.render_scene.triangles,
            probe / whole
        );
        Ok(())
    })
    .unwrap();
}
