//! Mouse, keys and menus in the viewport.

use glam::IVec2;

use super::desktop::*;
use super::*;
use crate::support::{centre_of, count, differing};

/// A point of the viewport beside the object.
fn background(desktop: &Desktop) -> IVec2 {
    desktop.near_centre(-250, 200)
}

#[test]
fn the_spin_pauses_while_a_button_is_held_and_on_space() {
    let desktop = Desktop::with_scene(&format!("{CUBE}spin = [0, 40, 0]"));
    desktop.wait_for_change(VIEWPORT, &desktop.shot(VIEWPORT));
    desktop.press(Button::Middle, background(&desktop));
    let held = desktop.settled_in_drag(VIEWPORT);
    desktop.release(Button::Middle);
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
    desktop.drag(Button::Left, VIEWPORT, ivec2(120, 0));
    let turned = desktop.settled(VIEWPORT);
    assert!(centre_of(&turned, BLUE).unwrap().0 < centre_of(&turned, RED).unwrap().0);
    assert!(desktop.shot(READOUT) == readout);

    desktop.drag(Button::Left, background(&desktop), ivec2(100, 0));
    assert!(count(&desktop.settled(VIEWPORT), RED) < count(&turned, RED) / 2);
    assert!(desktop.shot(READOUT) != readout);
    desktop.keys("Home");
    assert_eq!(differing(&desktop.settled(VIEWPORT), &turned, 0), 0);
}

#[test]
fn keys_fly_until_a_panel_or_a_menu_is_clicked() {
    let desktop = Desktop::with_scene(CUBE);
    let near = count(&desktop.settled(VIEWPORT), RED);
    let readout = desktop.area(READOUT);
    let above_list = desktop.area(Role("List")).centre().with_y(desktop.area(SIDEBAR).top + 16);
    for place in [above_list, above_list, desktop.area(Entry("File")).centre()] {
        let before = desktop.settled(readout);
        let reds = count(&desktop.shot(VIEWPORT), RED);
        desktop.input(&["keydown", "s"]);
        desktop.wait_for_change(readout, &before);
        wait_for("a smaller cube", || count(&desktop.shot(VIEWPORT), RED) < reds * 3 / 4);
        desktop.click(place);
        desktop.idle();
        desktop.input(&["keyup", "s"]);
    }
    assert!(count(&desktop.shot(VIEWPORT), RED) < near / 2);
}

#[test]
fn keys_fly_after_a_menu_was_closed_with_escape() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.choose_menu(["File"]);
    desktop.keys("Escape");
    let readout = desktop.area(READOUT);
    let before = desktop.settled(readout);
    desktop.input(&["keydown", "s"]);
    desktop.wait_for_change(readout, &before);
    desktop.input(&["keyup", "s"]);
    desktop.idle();
}

#[test]
fn the_wheel_zooms_and_a_right_drag_looks_around() {
    let desktop = Desktop::with_scene(CUBE);
    let before = count(&desktop.settled(VIEWPORT), RED);
    desktop.click_with(Button::WheelUp, VIEWPORT);
    assert!(count(&desktop.settled(VIEWPORT), RED) > before * 5 / 4);
    desktop.drag(Button::Right, VIEWPORT, ivec2(50, 0));
    let picture = desktop.settled(VIEWPORT);
    assert!(centre_of(&picture, RED).unwrap().0 < f64::from(picture.width()) / 2.0 - 50.0);
}

#[test]
fn the_crosshair_is_four_green_strokes_and_can_be_hidden() {
    let desktop = Desktop::with_scene(CUBE);
    let middle = Area::around(desktop.near_centre(0, 0), 40);
    let readout = desktop.area(READOUT);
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
    assert_eq!(count(&desktop.shot(readout), [0; 3]), (readout.width * readout.height) as usize);
}

#[test]
fn the_context_menu_adds_and_deletes() {
    let desktop = Desktop::with_scene(CUBE);
    let spot = Area::around(desktop.near_centre(-200, -180), 10);
    desktop.click_with(Button::Right, spot);
    desktop.choose_menu(["Add Shape", "Box"]);
    assert_eq!(count(&desktop.settled(spot), [0; 3]), 0);
    desktop.click_with(Button::Right, spot);
    desktop.choose_menu(["Delete"]);
    assert_eq!(count(&desktop.settled(spot), [0; 3]), 100);
    assert!(count(&desktop.shot(VIEWPORT), RED) > 1000);
}

#[test]
fn wireframe_and_textures_leave_the_panels_unharmed() {
    let desktop = Desktop::with_scene(CUBE);
    let menus = desktop.settled(MENU_BAR);
    let filled = count(&desktop.shot(VIEWPORT), RED);
    desktop.keys("z");
    assert!((1..filled / 20).contains(&count(&desktop.settled(VIEWPORT), RED)));
    let of_the_cube = desktop.shot(SIDEBAR);
    desktop.choose_menu(["Examples", "Can"]);
    desktop.click((DIALOG, "Don't Save"));
    wait_for("the example", || desktop.title().starts_with("example:can"));
    // The window is idle only while the can does not spin.
    desktop.keys("space");
    let sidebar = desktop.settled(SIDEBAR);
    assert!(differing(&sidebar, &of_the_cube, 8) > 20);
    desktop.keys("z");
    assert_eq!(differing(&desktop.settled(MENU_BAR), &menus, 0), 0);
    assert_eq!(differing(&desktop.shot(SIDEBAR), &sidebar, 0), 0);
}

#[test]
fn a_menu_opens_by_a_click_after_escape_has_closed_another() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.choose_menu(["File"]);
    desktop.keys("Escape");
    desktop.choose_menu(["Add", "Box"]);
    desktop.wait_for_title("scene.toml*");
}

#[test]
fn a_heavy_mesh_is_simplified_in_a_drag_and_whole_again_when_that_rests() {
    let desktop = Desktop::with_scene(
        "render.samples = 1\n[[object]]\nshape = { type = 'sphere', segments = 2000, rings = 500 }\n\
         material.diffuse_map = 'builtin:checker'",
    );
    desktop.keys("Escape");
    let from = background(&desktop);
    let to = from + ivec2(30, 0);
    let area = desktop.area(PICTURE);
    desktop.start_drag(Button::Left, from, to - from);
    let whole = desktop.settled_in_drag(area);
    // A draft may have as little as a quarter of the resolution.
    let coarse = |picture: &image::RgbImage| {
        image::imageops::thumbnail(picture, picture.width() / 8, picture.height() / 8)
    };
    // Back at the same place, the camera is the same, and only a draft makes the picture differ.
    wait_for("a stand-in", || {
        desktop.point_at(from);
        desktop.point_at(to);
        let picture = desktop.shot(area);
        desktop.statistics().contains("simplified")
            && differing(&picture, &whole, 1) > 200
            && differing(&coarse(&picture), &coarse(&whole), 40) < 1000 / 64
    });
    assert!(differing(&desktop.settled_in_drag(area), &whole, 1) < 20);
}
