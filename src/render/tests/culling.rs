//! Culling changes no pixel.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, UVec2, Vec3};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::scenes::{frame_of, opened};
use crate::frame::{Assets, Frame, MeshAsset};
use crate::gl::{Headless, Target};
use crate::mesh::Mesh;
use crate::progress::Progress;
use crate::render::culling::DRAWS_ALL;
use crate::render::renderer::Renderer;
use crate::render::request::Request;

/// Shapes that are fine and coarse, closed and open, and with several parts.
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
    let batches = prop::collection::vec((prop::sample::select(&SHAPES[..]), places), 1..4);
    (prop::sample::select(&SETTINGS[..]), vector(4.0), batches).prop_map(|(settings, eye, batches)| {
        let mut text =
            format!("version = 1\n{settings}\ncamera.position = {eye:?}\ncamera.target = [0, 0, 0]\n");
        for (shape, places) in batches {
            for (position, rotation, scale) in places {
                text += &format!(
                    "[[object]]\nshape = {shape}\nposition = {position:?}\nrotation = {rotation:?}\nscale = {scale:?}\n"
                );
            }
        }
        text
    })
}

fn crowd(settings: &str, material: &str) -> String {
    let object = |at: usize| {
        let position = [at % 10, at / 10 % 10, at / 100].map(|coordinate| coordinate as f64 - 4.0);
        format!(
            "[[object]]\nshape.type = 'torus'\nposition = {position:?}\nscale = 0.4\nrotation = [{at}, 0, 0]\nmaterial = {{ {material} }}\n"
        )
    };
    format!("version = 1\n{settings}\ncamera.position = [0, 1, 9]\n")
        + &String::from_iter((0..400).map(object))
}

/// Asserts that culling changes no pixel of any frame. Returns how many of the frames show
/// anything.
fn assert_same_without_culling(frames: impl Iterator<Item = (String, Frame)>) -> usize {
    Headless::run(|gl| {
        // Each has its own shadow maps.
        let mut renderers = [Renderer::new(gl)?, Renderer::new(gl)?];
        let mut shown = 0;
        for (name, frame) in frames {
            let [culled, whole] = [false, true].map(|draws_all| {
                DRAWS_ALL.set(draws_all);
                let size = UVec2::new(240, 160);
                let progress = Progress::default();
                let renderer = &mut renderers[usize::from(draws_all)];
                renderer.still(&frame, size, &progress, &mut Vec::new()).unwrap().into_rgb8()
            });
            let differing = culled.pixels().zip(whole.pixels()).filter(|(a, b)| a != b).count();
            assert_eq!(differing, 0, "{name}");
            shown += usize::from(whole.pixels().any(|pixel| *pixel != whole[(0, 0)]));
        }
        Ok(shown)
    })
    .unwrap()
}

#[test]
fn a_picture_is_the_same_with_and_without_culling() {
    let mut runner = TestRunner::deterministic();
    let scenes = (0..120).map(|_| scene().new_tree(&mut runner).unwrap().current());
    let frames = scenes.map(|scene| (scene.clone(), frame_of(&scene)));
    assert!(assert_same_without_culling(frames) > 100);
}

#[test]
fn a_crowd_is_the_same_without_its_hidden_triangles() {
    let holes = "alpha = 'cutout', opacity_map = 'builtin:checker'";
    let crowds = [
        crowd("render.samples = 1", ""),
        crowd("", ""),
        crowd("render.cull = false\ncamera.near = 10.5", ""),
        crowd("render.samples = 1", holes),
        crowd("render.samples = 1", "opacity = 0.5"),
        crowd(SETTINGS[6], ""),
    ];
    let frames = crowds.iter().map(|scene| (scene[..120].to_owned(), frame_of(scene)));
    assert_eq!(assert_same_without_culling(frames), crowds.len());
}

#[test]
fn a_two_sided_mesh_is_the_same_without_its_far_side() {
    let shapes = [
        ("type = 'knot', segments = 2000", "[1, 1, 1]"),
        ("type = 'sphere', segments = 400, rings = 200", "[1, -1, 1]"),
        // Its inside shows.
        ("type = 'sphere', segments = 400, rings = 200, arc = 270", "[1, 1, -1]"),
    ];
    let frames = shapes.into_iter().map(|(shape, scale)| {
        let frame = frame_of(&format!(
            "version = 1\nrender.cull = false\ncamera.position = [0, 0, 4]\n[[object]]\n\
             shape = {{ {shape} }}\nscale = {scale}\nmaterial.diffuse_map = 'builtin:checker'"
        ));
        assert!(frame.render_scene.is_heavy(), "{shape}");
        (shape.to_owned(), frame)
    });
    assert_eq!(assert_same_without_culling(frames), shapes.len());
}

#[test]
fn a_turned_node_of_a_flattened_model_stays_in_the_picture() {
    let scene =
        "version = 1\n[[object]]\nshape.type = 'sphere'\nscale = [1, 1, 0]\nrotation = [10, 20, 5]";
    let frames = (0..12).map(|turn| {
        let mut frame = frame_of(scene);
        let angles = DVec3::new(0.3, 0.5, 0.7) * f64::from(turn);
        let instance =
            &mut Arc::get_mut(&mut frame.render_scene).unwrap().batches[0].instances[0].1;
        instance.inner = DAffine3::from_quat(DQuat::from_scaled_axis(angles));
        (turn.to_string(), frame)
    });
    assert_eq!(assert_same_without_culling(frames), 12);
}

#[test]
fn copies_that_overlap_in_one_plane_keep_their_order() {
    let object = |position| format!("[[object]]\nshape.type = 'plane'\nposition = {position}\n");
    let mut frame = frame_of(&format!(
        "version = 1\ncamera = {{ projection = 'orthographic', height = 3, position = [0, 0, 5] }}\n{}{}",
        object("[0, -0.1, 0]"),
        object("[0.1, 0.4, 0]")
    ));
    // One row faces away, so that what is left of the mesh is two runs.
    let mut mesh = Mesh::default();
    for (row, column) in (0..=120u8).flat_map(|row| (0..=120u8).map(move |column| (row, column))) {
        let position = Vec3::new(column.into(), row.into(), 0.0) / 120.0;
        let vertex = mesh.add_vertex(position, Vec3::Z, position.truncate());
        let below = 121;
        mesh.colors.push(position);
        if row > 0 && column > 0 {
            let pair = [
                [vertex - 1, vertex - below, vertex],
                [vertex - 1, vertex - below - 1, vertex - below],
            ];
            mesh.triangles
                .extend(pair.map(|[a, b, c]| if row == 90 { [c, b, a] } else { [a, b, c] }));
        }
    }
    mesh.end_part();
    let batch = &mut Arc::get_mut(&mut frame.render_scene).unwrap().batches[0];
    batch.draws[0].1 = mesh.parts.clone();
    batch.mesh_asset = Arc::new(MeshAsset::new(mesh.bounding_box(), mesh));
    assert_eq!(assert_same_without_culling([(String::new(), frame)].into_iter()), 1);
}

#[test]
fn what_leaves_the_picture_stays_in_the_driver() {
    let scene = "version = 1\ncamera = {}\n[[object]]\nshape.type = 'knot'\nmaterial.diffuse_map = 'builtin:checker'";
    Headless::run(|gl| {
        let mut renderer = Renderer::new(gl)?;
        let target = Target::flat(gl, UVec2::splat(16))?;
        let mut frame = opened(scene, &[], &mut Assets::default())?.still(1.0, 0.0);
        renderer.draw(
            &Request::new(&frame, target.size),
            target.destination(),
            &Progress::default(),
        )?;
        let in_sight = gl.live_objects();
        frame.camera.yaw += 180.0;
        renderer.draw(
            &Request::new(&frame, target.size),
            target.destination(),
            &Progress::default(),
        )?;
        assert_eq!(gl.live_objects(), in_sight);
        Ok(())
    })
    .unwrap();
}
