//! What is left out changes no pixel.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

/// Fine and coarse, closed and open, and with several parts.
const SHAPES: [&str; 6] = [
    "{ type = 'knot', segments = 300 }",
    "{ type = 'sphere', segments = 120, rings = 80 }",
    "{ type = 'torus' }",
    "{ type = 'cylinder', segments = 300 }",
    "{ type = 'plane' }",
    "{ type = 'box' }",
];
const SETTINGS: [&str; 7] = [
    "render.samples = 1",
    "render.samples = 4",
    "render = { samples = 1, cull = false }",
    "render = { samples = 1, wireframe = true }",
    "render = { samples = 1, edges = true }",
    "render.samples = 1\ncamera.projection = 'orthographic'\ncamera.height = 3",
    "render.samples = 1\nlight = [{ type = 'point', position = [1, 5, 2], shadows = true }]",
];

fn scene() -> impl Strategy<Value = String> {
    let vector = |reach: f64| prop::array::uniform3(-reach..reach);
    let places = prop::collection::vec((vector(2.0), vector(180.0), vector(2.5)), 1..4);
    let groups = prop::collection::vec((prop::sample::select(&SHAPES[..]), places), 1..4);
    (prop::sample::select(&SETTINGS[..]), vector(4.0), groups).prop_map(|(settings, eye, groups)| {
        let mut text =
            format!("version = 1\n{settings}\ncamera.position = {eye:?}\ncamera.target = [0, 0, 0]\n");
        for (shape, places) in groups {
            for (position, rotation, scale) in places {
                text += &format!(
                    "[[object]]\nshape = {shape}\nposition = {position:?}\nrotation = {rotation:?}\nscale = {scale:?}\n"
                );
            }
        }
        text
    })
}

fn crowd() -> String {
    let object = |at: usize| {
        let position = [at % 10, at / 10 % 10, at / 100].map(|own| own as f64 - 4.0);
        format!("[[object]]\nshape.type = 'torus'\nposition = {position:?}\nscale = 0.4\n")
    };
    "version = 1\nrender.samples = 1\ncamera.position = [0, 1, 9]\n".to_owned()
        + &String::from_iter((0..400).map(object))
}

#[test]
fn a_picture_is_the_same_with_and_without_culling() {
    let mut runner = TestRunner::deterministic();
    let scenes = Vec::from_iter((0..120).map(|_| scene().new_tree(&mut runner).unwrap().current()));
    Headless::run(|gl| {
        // Each has its own shadow maps.
        let (mut renderers, mut assets) =
            ([Renderer::new(gl)?, Renderer::new(gl)?], Assets::default());
        let mut shown = 0;
        for scene in scenes.iter().chain([&crowd()]) {
            let frame = opened(scene, &[], &mut assets)?.still(1.5, 0.0);
            let [culled, whole] = [false, true].map(|draws_all| {
                DRAWS_ALL.set(draws_all);
                let (size, progress) = (UVec2::new(240, 160), Progress::default());
                let renderer = &mut renderers[usize::from(draws_all)];
                renderer.still(&frame, size, &progress, &mut Vec::new()).unwrap().into_rgb8()
            });
            let differing = culled.pixels().zip(whole.pixels()).filter(|(a, b)| a != b).count();
            assert_eq!(differing, 0, "{scene}");
            shown += usize::from(whole.pixels().any(|pixel| *pixel != whole[(0, 0)]));
        }
        assert!(shown > 100, "{shown}");
        Ok(())
    })
    .unwrap();
}

#[test]
fn what_leaves_the_picture_stays_in_the_driver() {
    let scene = "version = 1\ncamera = {}\n[[object]]\nshape.type = 'knot'\nmaterial.diffuse_map = 'builtin:checker'";
    Headless::run(|gl| {
        let (mut renderer, target) = (Renderer::new(gl)?, Target::flat(gl, UVec2::splat(16))?);
        let mut frame = opened(scene, &[], &mut Assets::default())?.still(1.0, 0.0);
        renderer.draw(&frame, target.destination(), 1.0)?;
        let in_sight = gl.census();
        frame.camera.yaw += 180.0;
        renderer.draw(&frame, target.destination(), 1.0)?;
        assert_eq!(gl.census(), in_sight);
        Ok(())
    })
    .unwrap();
}
