//! Mouse, keys and menus in the viewport.

use super::desktop::*;
use super::*;
use crate::support::{centre_of, count, differing};

const BACKGROUND: (u32, u32) = (CENTRE.0 - 250, CENTRE.1 + 200);

#[test]
fn the_spin_pauses_while_a_button_is_held_and_on_space() {
    let desktop = Desktop::with_scene(&format!("{CUBE}spin = [0, 40, 0]"));
    desktop.wait_for_change(VIEWPORT, &desktop.shot(VIEWPORT));
    desktop.point_at(BACKGROUND);
    desktop.xdotool(&["mousedown", "2"]);
    let held = desktop.settled(VIEWPORT);
    desktop.xdotool(&["mouseup", "2"]);
    desktop.wait_for_change(VIEWPORT, &held);
    desktop.keys("space");
    let paused = desktop.settled(VIEWPORT);
    desktop.keys("space");
    desktop.wait_for_change(VIEWPORT, &paused);
}

#[test]
fn a_drag_turns_the_selected_object_and_elsewhere_orbits() {
    let desktop = Desktop::with_scene(CUBE);
    let readout = desktop.settled(READOUT);
    desktop.drag("1", CENTRE, (CENTRE.0 + 120, CENTRE.1));
    let turned = desktop.settled(VIEWPORT);
    assert!(centre_of(&turned, BLUE).unwrap().0 < centre_of(&turned, RED).unwrap().0);
    assert!(desktop.shot(READOUT) == readout);

    desktop.drag("1", BACKGROUND, (BACKGROUND.0 + 100, BACKGROUND.1));
    assert!(count(&desktop.settled(VIEWPORT), RED) < count(&turned, RED) / 2);
    assert!(desktop.shot(READOUT) != readout);
    desktop.keys("Home");
    assert_eq!(differing(&desktop.settled(VIEWPORT), &turned, 0), 0);
}

#[test]
fn keys_fly_until_a_panel_or_a_menu_is_clicked() {
    let desktop = Desktop::with_scene(CUBE);
    let near = count(&desktop.settled(VIEWPORT), RED);
    for place in [(150, 47), (150, 47), (22, 15)] {
        let before = desktop.shot(READOUT);
        desktop.xdotool(&["keydown", "s"]);
        desktop.wait_for_change(READOUT, &before);
        desktop.click("1", place);
        desktop.settled(READOUT);
        desktop.xdotool(&["keyup", "s"]);
    }
    assert!(count(&desktop.shot(VIEWPORT), RED) < near / 2);
}

#[test]
fn keys_fly_after_a_menu_was_closed_with_escape() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.click("1", (22, 15));
    desktop.keys("Escape");
    let before = desktop.settled(READOUT);
    desktop.xdotool(&["keydown", "s"]);
    desktop.wait_for_change(READOUT, &before);
    desktop.xdotool(&["keyup", "s"]);
    desktop.settled(READOUT);
}

#[test]
fn the_wheel_zooms_and_a_right_drag_looks_around() {
    let desktop = Desktop::with_scene(CUBE);
    let before = count(&desktop.settled(VIEWPORT), RED);
    desktop.click("4", CENTRE);
    assert!(count(&desktop.settled(VIEWPORT), RED) > before * 5 / 4);
    desktop.drag("3", CENTRE, (CENTRE.0 + 50, CENTRE.1));
    assert!(
        centre_of(&desktop.settled(VIEWPORT), RED).unwrap().0 < f64::from(VIEWPORT.2) / 2.0 - 50.0
    );
}

#[test]
fn the_crosshair_is_four_green_strokes_and_can_be_hidden() {
    let desktop = Desktop::with_scene(CUBE);
    let middle = (CENTRE.0 - 20, CENTRE.1 - 20, 40, 40);
    let picture = desktop.settled(middle);
    for step in 0..40 {
        let is_stroke = (5..15).contains(&step) || (25..35).contains(&step);
        assert_eq!(
            [picture[(step, 20)].0 == GREEN, picture[(20, step)].0 == GREEN],
            [is_stroke; 2]
        );
    }
    desktop.keys("c i");
    assert_eq!(count(&desktop.settled(middle), GREEN), 0);
    assert_eq!(count(&desktop.shot(READOUT), [0; 3]), (READOUT.2 * READOUT.3) as usize);
}

#[test]
fn the_context_menu_adds_and_deletes() {
    let desktop = Desktop::with_scene(CUBE);
    let place = (CENTRE.0 - 200, CENTRE.1 - 180);
    desktop.click("3", place);
    desktop.keys("Down Right Return");
    let spot = (place.0 - 5, place.1 - 5, 10, 10);
    assert_eq!(count(&desktop.settled(spot), [0; 3]), 0);
    desktop.click("3", place);
    desktop.keys("Down Down Down Down Down Return");
    assert_eq!(count(&desktop.settled(spot), [0; 3]), 100);
    assert!(count(&desktop.shot(VIEWPORT), RED) > 1000);
}

#[test]
fn wireframe_and_textures_leave_the_panels_unharmed() {
    let desktop = Desktop::with_scene(CUBE);
    let (menus, filled) = (desktop.settled((0, 0, 300, 30)), count(&desktop.shot(VIEWPORT), RED));
    desktop.keys("z");
    assert!((1..filled / 20).contains(&count(&desktop.settled(VIEWPORT), RED)));
    let of_the_cube = desktop.shot((0, 30, 328, 300));
    desktop.keys("alt+x Down Down Return Tab Return");
    desktop.wait_for("the example", || desktop.title().starts_with("example:can"));
    // The title changes before the scene's first frame, which has shaders to compile. Until then
    // the old sidebar stays, dimmed by the question.
    desktop.wait_for("the first frame", || {
        let sidebar = desktop.shot((0, 30, 328, 300));
        sidebar[(0, 0)] == of_the_cube[(0, 0)] && differing(&sidebar, &of_the_cube, 8) > 20
    });
    let sidebar = desktop.settled((0, 30, 328, 300));
    desktop.keys("z");
    assert_eq!(differing(&desktop.settled((0, 0, 300, 30)), &menus, 0), 0);
    assert_eq!(differing(&desktop.shot((0, 30, 328, 300)), &sidebar, 0), 0);
}

#[test]
fn a_menu_opens_by_a_click_after_escape_has_closed_another() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.click("1", (22, 15));
    desktop.keys("Escape");
    desktop.click("1", (97, 15));
    desktop.click("1", (130, 45));
    desktop.wait_for_title("scene.toml*");
}

#[test]
fn a_heavy_mesh_is_simplified_in_a_drag_and_whole_again_when_that_rests() {
    let desktop = Desktop::with_scene(
        "render.samples = 1\n[[object]]\nshape = { type = 'sphere', segments = 2000, rings = 500 }\n\
         material.diffuse_map = 'builtin:checker'",
    );
    desktop.keys("Escape");
    let (from, to) = (BACKGROUND, (BACKGROUND.0 + 30, BACKGROUND.1));
    desktop.pull("1", from, to);
    // An LOD holds still too, for up to 1.5 seconds and a frame.
    std::thread::sleep(std::time::Duration::from_secs(4));
    let whole = desktop.settled(PICTURE);
    // Back at the same place, the camera is the same, and only an LOD makes the picture differ.
    desktop.wait_for("a stand-in", || {
        desktop.point_at(from);
        desktop.point_at(to);
        let picture = desktop.shot(PICTURE);
        differing(&picture, &whole, 1) > 200 && differing(&picture, &whole, 40) < 1000
    });
    desktop.wait_for("the whole mesh", || differing(&desktop.shot(PICTURE), &whole, 1) < 20);
    assert!(differing(&desktop.settled(PICTURE), &whole, 1) < 20);
}
