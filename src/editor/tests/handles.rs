use glam::{DVec3, dvec3};

use super::*;
use crate::scene::{light, object};

const CONTROL: Modifiers = Modifiers { control: true, ..NONE };
/// Pixels per world unit in the plane z = 0, from the default camera: 400 / (3 · tan 22.5°).
const PIXELS_PER_UNIT: f64 = 321.895;

fn with_box(more: &str) -> Editor {
    with_scene(&format!(
        "camera = {{}}\n[[object]]\nshape = {{ type = 'box', size = 0.2 }}\n{more}"
    ))
}

fn with_light(keys: &str) -> Editor {
    let mut editor =
        with_box(&format!("position = [0, 0, -9]\n[[light]]\nposition = [0, 0, 0]\n{keys}"));
    editor.select(Some(editor.scene().lights()[0].id));
    editor
}

impl Editor {
    /// Drags with the left button between two offsets from the middle of the viewport, with +Y up.
    fn pull(&mut self, modifiers: Modifiers, [from, to]: [[f64; 2]; 2]) {
        let [from, to] = [from, to].map(|[x, y]| CENTRE + dvec2(x, -y));
        self.stroke(Button::Left, modifiers, from, to);
        self.settle();
    }

    fn selected(&self, param: &crate::param::AnyParam) -> Vec<f64> {
        self.scene().settings(self.selection().unwrap()).unwrap().value(param).numbers()
    }
}

#[test]
fn an_arrow_moves_along_its_axis_as_far_as_the_pointer_and_snaps_with_control() {
    for is_orthographic in [false, true] {
        let mut editor = with_box("");
        if is_orthographic {
            editor.run(Command::Orthographic);
        }
        editor.run(Command::Move);
        editor.pull(NONE, [[60.0, 0.0], [160.0, 70.0]]);
        let position = DVec3::from_slice(&editor.selected(&object::POSITION));
        assert!(position.abs_diff_eq(DVec3::X * 100.0 / PIXELS_PER_UNIT, 1e-3), "{position}");
        editor.run(Command::Undo);
        editor.pull(CONTROL, [[0.0, 60.0], [30.0, 200.0]]);
        assert_eq!(editor.selected(&object::POSITION), [0.0, 0.4, 0.0]);
    }
}

#[test]
fn under_move_the_object_itself_stays_under_the_pointer() {
    let mut editor = with_box("");
    editor.stroke(Button::Left, NONE, CORNER, CORNER + dvec2(-90.0, 70.0));
    editor.run(Command::Move);
    editor.pull(NONE, [[0.0, 0.0], [-200.0, 150.0]]);
    let pixel = editor.screen().pixel(DVec3::from_slice(&editor.selected(&object::POSITION)));
    assert!(pixel.unwrap().distance(CENTRE - dvec2(200.0, 150.0)) < 1.0);
}

#[test]
fn a_ring_turns_by_the_angle_swept_and_edge_on_by_the_way_along_it() {
    let mut editor = with_box("");
    editor.pull(NONE, [[59.4, 59.4], [-100.0, 100.0]]);
    assert_eq!(editor.selected(&object::ROTATION), [0.0, 0.0, 90.0]);
    editor.run(Command::Undo);
    // 180 pixels on a ring of 84 are 123°.
    editor.pull(CONTROL, [[-50.0, 0.0], [130.0, 0.0]]);
    assert_eq!(editor.selected(&object::ROTATION), [0.0, 120.0, 0.0]);
}

#[test]
fn a_knob_stretches_the_objects_own_axis_and_the_ring_all_three() {
    let mut editor = with_box("rotation = [0, 0, 90]");
    editor.run(Command::Scale);
    editor.pull(NONE, [[0.0, 84.0], [0.0, 126.0]]);
    assert_eq!(editor.selected(&object::SCALE), [1.5, 1.0, 1.0]);
    editor.pull(CONTROL, [[101.0, 0.0], [204.0, 0.0]]);
    assert_eq!(editor.selected(&object::SCALE), [3.0, 2.0, 2.0]);
}

#[test]
fn a_light_is_aimed_moved_and_widened() {
    let mut editor = with_light("type = 'spot'\ndirection = [2, 0, 0]");
    editor.pull(NONE, [[59.4, 59.4], [-100.0, 100.0]]);
    assert_eq!(editor.selected(&light::DIRECTION), [0.0, 1.0, 0.0]);
    editor.run(Command::Scale);
    editor.pull(CONTROL, [[101.0, 0.0], [204.0, 0.0]]);
    assert_eq!([&light::INNER, &light::OUTER].map(|angle| editor.selected(angle)[0]), [25.0, 30.0]);

    let mut editor = with_light("type = 'point'\nattenuation = [1, 2, 8]");
    editor.run(Command::Scale);
    editor.pull(CONTROL, [[101.0, 0.0], [204.0, 0.0]]);
    assert_eq!(editor.selected(&light::ATTENUATION), [1.0, 1.0, 2.0]);
    editor.run(Command::Turn);
    editor.pull(CONTROL, [[60.0, 0.0], [360.0, 0.0]]);
    assert_eq!(
        editor.selected(&light::POSITION),
        [1.0, 0.0, 0.0],
        "the camera is far from the box, so the grid is coarse"
    );
}

#[test]
fn a_point_light_shows_where_a_tenth_of_it_is_left() {
    // 1 + 4.5·d + 4.5·d² is 10 at d = 1.
    let editor = with_light("type = 'point'\nattenuation = [1, 4.5, 4.5]");
    let strokes = editor.frame().unwrap().gizmos.strokes;
    let is_drawn = |units: f64| {
        strokes
            .iter()
            .any(|stroke| stroke.distance(CENTRE + dvec2(0.6, 0.8) * units * PIXELS_PER_UNIT) < 1.0)
    };
    assert_eq!([0.95, 1.0, 1.05].map(is_drawn), [false, true, false]);
}

#[test]
fn the_tips_of_the_gizmo_give_the_six_straight_views() {
    let mut editor = with_box("");
    let middle = dvec2(CENTRE.x * 2.0 - 58.0, 102.0);
    for (offset, side, up) in [
        (dvec2(34.0, 0.0), DVec3::X, DVec3::Y),
        (DVec2::ZERO, DVec3::NEG_X, DVec3::Y),
        (dvec2(-34.0, 0.0), DVec3::NEG_Z, DVec3::Y),
        (dvec2(0.0, -34.0), DVec3::Y, DVec3::NEG_Z),
        (DVec2::ZERO, DVec3::NEG_Y, DVec3::Z),
        (dvec2(0.0, -34.0), DVec3::Z, DVec3::Y),
    ] {
        editor.stroke(Button::Left, NONE, middle + offset, middle + offset);
        let camera = editor.camera();
        assert!(
            camera.position.abs_diff_eq(side * 3.0, 1e-9)
                && camera.front().abs_diff_eq(-side, 1e-9),
            "{side}"
        );
        assert!(camera.up().abs_diff_eq(up, 1e-9) && editor.selection().is_some());
    }
}

#[test]
fn an_orthographic_view_keeps_the_size_at_the_pivot_and_zooms_toward_the_pointer() {
    let mut editor = with_box("");
    let point = dvec3(0.5, 0.25, 0.0);
    let pixel = editor.screen().pixel(point).unwrap();
    editor.run(Command::Orthographic);
    assert!(editor.screen().pixel(point.with_z(-7.0)).unwrap().distance(pixel) < 1e-6);
    editor.pinch(2.0, pixel);
    assert!(editor.screen().pixel(DVec3::ZERO).unwrap().distance(2.0 * CENTRE - pixel) < 1e-6);
    editor.run(Command::Orthographic);
    assert!(editor.screen().pixel(point).unwrap().distance(pixel) < 1e-6);
}

#[test]
fn a_directional_lamp_that_is_moved_goes_on_shining_at_the_same_point() {
    let mut editor = with_light("type = 'directional'\ndirection = [0, 0, -2]");
    editor.run(Command::Move);
    editor.pull(CONTROL, [[60.0, 0.0], [360.0, 0.0]]);
    assert_eq!(editor.selected(&light::POSITION), [1.0, 0.0, 0.0]);
    let found = DVec3::from_slice(&editor.selected(&light::DIRECTION));
    assert!(found.abs_diff_eq(dvec3(-1.0, 0.0, -9.0).normalize(), 1e-4), "{found}");
}

#[test]
fn a_rotation_with_keyframes_goes_on_past_half_a_turn() {
    let mut editor = with_box(
        "[[track]]\ntarget = 'object.0.rotation'\ntimes = [0, 1]\nvalues = [[0, 0, 150], [0, 0, 0]]",
    );
    editor.run(Command::Rewind);
    editor.pull(NONE, [[59.4, 59.4], [-100.0, 100.0]]);
    assert_eq!(editor.scene().tracks[0].values[0].numbers(), [0.0, 0.0, 240.0]);
}
