use glam::{DMat3, DVec3, dvec3};

use super::*;

#[test]
fn flying_and_dragging_give_one_pose_at_any_frame_rate() {
    let [slow, fast] = [30, 240].map(|rate| {
        let mut editor = opened("example:earth");
        editor.fly_key(Fly::Forward, NONE, true);
        (0..rate).for_each(|_| editor.pass(1.0 / f64::from(rate)));
        editor.fly_key(Fly::Forward, NONE, false);
        editor.press(Button::Right, NONE, CENTRE);
        for frame in 1..=rate {
            editor.pass(1.0 / f64::from(rate));
            editor.drag(NONE, CENTRE + DVec2::X * 200.0 * f64::from(frame) / f64::from(rate));
        }
        editor.camera()
    });
    for camera in [slow, fast] {
        assert!(camera.position.abs_diff_eq(dvec3(0.0, 0.0, 0.5), 1e-5));
        assert!((camera.yaw + 70.0).abs() < 1e-9);
    }
}

#[test]
fn a_look_starts_without_a_jump_and_stops_at_89_degrees() {
    let mut editor = opened("example:earth");
    editor.press(Button::Right, NONE, CORNER);
    editor.drag(NONE, CORNER + DVec2::X);
    assert!((editor.camera().yaw + 89.9).abs() < 1e-9);
    editor.drag(NONE, CORNER - DVec2::Y * 5000.0);
    assert_eq!(editor.camera().pitch, 89.0);
    assert!(!editor.release(Button::Right, CORNER), "a drag opens no menu");
    assert!(editor.stroke(Button::Right, NONE, CORNER, CORNER));
}

#[test]
fn an_orbit_past_straight_down_holds_its_heading_and_distance() {
    let mut editor = opened("example:earth");
    editor.stroke(Button::Left, NONE, CORNER, CORNER + DVec2::Y * 2000.0);
    let camera = editor.camera();
    assert_eq!((camera.yaw, camera.pitch), (-90.0, -90.0));
    assert!(camera.position.abs_diff_eq(dvec3(0.0, 3.0, 0.0), 1e-9));
    let axes = DMat3::from_cols(camera.right(), camera.up(), -camera.front());
    assert!((axes * axes.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-12));
}

#[test]
fn pan_and_zoom_keep_a_point_under_the_pointer() {
    let mut editor = opened("example:earth");
    let origin = |editor: &Editor| {
        editor
            .frame()
            .unwrap()
            .view(editor.workspace().viewport.aspect())
            .project(DVec3::ZERO)
            .unwrap()
    };
    editor.stroke(Button::Middle, NONE, CENTRE, CENTRE + dvec2(100.0, -200.0));
    assert!(origin(&editor).abs_diff_eq(dvec2(0.2, 0.5), 1e-9));
    editor.wheel(3.0, NONE, CENTRE + dvec2(100.0, -200.0));
    assert!(origin(&editor).abs_diff_eq(dvec2(0.2, 0.5), 1e-9));
    let before = editor.camera().position.z;
    editor.pinch(2.0, CENTRE);
    assert!(before < 3.0 && (editor.camera().position.z - before / 2.0).abs() < 1e-9);
}

#[test]
fn the_field_of_view_stays_between_1_and_120_degrees() {
    let mut editor = opened("example:earth");
    let limits = [1000.0, -1000.0].map(|notches| {
        editor.wheel(notches, Modifiers { control: true, ..NONE }, CENTRE);
        editor.camera().fov
    });
    assert_eq!(limits, [1.0, 120.0]);
}

#[test]
fn dragging_the_selection_turns_it_and_alt_orbits_instead() {
    let mut editor = opened("example:earth");
    let camera = editor.camera();
    let to = CENTRE + DVec2::X * 100.0;
    editor.stroke(Button::Left, NONE, CENTRE, to);
    let rotation = editor.selected_object().unwrap().transform().rotation;
    let facing = rotation * DVec3::Z;
    assert!(facing.x > 0.15 && facing.y.abs() < 1e-6 && editor.camera() == camera);
    editor.stroke(Button::Left, Modifiers { alt: true, ..NONE }, CENTRE, to);
    assert!(editor.camera() != camera);
    assert_eq!(editor.selected_object().unwrap().transform().rotation, rotation);
}

#[test]
fn escape_takes_back_the_drag() {
    let mut editor = opened("example:earth");
    let scene = editor.scene().clone();
    editor.press(Button::Left, NONE, CENTRE);
    editor.drag(NONE, CORNER);
    assert_ne!(*editor.scene(), scene);
    editor.run(Command::Escape);
    editor.drag(NONE, CENTRE + 50.0);
    assert_eq!(*editor.scene(), scene);
}

#[test]
fn the_spin_follows_time_and_speed_and_waits_for_a_held_button() {
    let mut editor = opened("example:earth");
    editor.pass(1.0);
    editor.press(Button::Middle, NONE, CORNER);
    editor.pass(5.0);
    assert!(!editor.is_moving());
    editor.release(Button::Middle, CORNER);
    editor.pick(MenuList::Speeds, "2");
    editor.pass(1.0);
    assert_eq!(editor.workspace().viewport.time(), 3.0);
}

#[test]
fn a_repeating_key_does_not_start_a_stopped_flight_again() {
    let mut editor = opened("shape:box");
    let mut flies_after = |seconds, is_stopped| {
        editor.fly_key(Fly::Back, NONE, true);
        if is_stopped {
            editor.navigator().stop();
        }
        editor.fly_key(Fly::Back, NONE, false);
        editor.pass(seconds);
        editor.fly_key(Fly::Back, NONE, true);
        editor.document().camera().navigator().is_flying()
    };
    assert!(flies_after(0.01, false));
    assert!(!flies_after(0.01, true));
    assert!(flies_after(0.2, true));
}
