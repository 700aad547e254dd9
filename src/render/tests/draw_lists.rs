//! Draw lists and their rewrites, which need no OpenGL.

use glam::UVec2;

use super::scenes::frame_of;
use crate::gl::{CullFace, FrontFace};
use crate::progress::Progress;
use crate::render::debug::rewrite::rewrite_scene;
use crate::render::draw_list::{DrawList, Output};
use crate::render::passes::scene::SceneLists;
use crate::render::side::Side;
use crate::render::tile::Tile;

const OBJECTS: &str = "object = [
    { shape.type = 'box' },
    { shape.type = 'box', position = [2, 0, 0] },
    { shape.type = 'box', scale = [-1, 1, 1] },
    { shape.type = 'box', material = { alpha = 'blend', double_sided = true } },
]";

fn with_lists(render: &str, inspect: impl FnOnce(&SceneLists)) {
    let frame = frame_of(&format!("version = 1\nrender = {{ {render} }}\n{OBJECTS}"));
    let size = UVec2::new(30, 20);
    let side = Side::all(&frame, size, 1.0).pop().unwrap();
    let progress = Progress::default();
    let viewpoint = side.viewpoint(&Tile::whole(size, 1.0), &progress);
    let mut lists = SceneLists::new(&viewpoint, &side.overlays);
    rewrite_scene(&mut lists, &viewpoint);
    inspect(&lists);
}

/// Each batch's instance count and winding.
fn windings(list: &DrawList) -> Vec<(usize, FrontFace)> {
    list.iter().map(|batch| (batch.instances.len(), batch.calls[0].state.front_face)).collect()
}

#[test]
fn equal_objects_share_a_batch_and_blended_back_faces_come_first() {
    with_lists("", |lists| {
        assert!(windings(&lists.opaque) == [(2, FrontFace::Ccw), (1, FrontFace::Cw)]);
        let calls = &lists.transparent[0].calls;
        let culled = Vec::from_iter(calls.iter().map(|call| call.state.cull_face));
        assert!(culled == [Some(CullFace::Front), Some(CullFace::Back)]);
        assert!(calls.iter().all(|call| call.shading.patches().built_in.header.is_empty()));
    });
}

#[test]
fn a_data_view_draws_blended_objects_as_opaque_ones() {
    with_lists("view = 'normals'", |lists| {
        assert_eq!((lists.opaque.len(), lists.transparent.len()), (3, 0));
        let mut calls = lists.opaque.iter().flat_map(|batch| &batch.calls);
        assert!(calls.all(|call| matches!(call.shading.output, Output::SurfaceData { .. })));
    });
}

#[test]
fn the_winding_mistake_reverses_the_front_faces_and_stops_culling() {
    with_lists("mistakes = ['winding']", |lists| {
        assert!(windings(&lists.opaque) == [(2, FrontFace::Cw), (1, FrontFace::Ccw)]);
        assert!(lists.opaque.iter().all(|batch| !batch.may_cull));
    });
}
