//! The fields by keyboard alone.

use super::desktop::*;
use super::*;

impl Desktop {
    #[track_caller]
    fn wait_for_saved(&self, line: &str) {
        self.keys("ctrl+s");
        self.wait_for(line, || self.read("scene.toml").contains(line));
    }
}

const SIZE_X: (u32, u32) = (140, 249);

#[test]
fn quick_typing_loses_nothing_and_tab_goes_on_from_the_box_after_enter() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.click("1", SIZE_X);
    desktop.xdotool(&["key", "--delay", "0", "1", "Tab", "2", "Tab", "3", "Return"]);
    desktop.wait_for_saved("size = [1, 2, 3]");
    desktop.keys("shift+Tab 4 Up Return z");
    desktop.wait_for_saved("size = [1, 4.33, 3]");
    assert!(desktop.read("scene.toml").contains("wireframe"), "letters are shortcuts again");
}

#[test]
fn a_colour_is_typed_twice_and_then_changed_by_the_arrows() {
    let desktop = Desktop::with_scene("render.background = 0\ncamera = {}");
    // The background's red, which follows its swatch.
    desktop.click("1", (170, 261));
    desktop.keys("shift+Tab");
    for hex in ["#00ff00", "#ff0000"] {
        desktop.keys("space");
        desktop.enter(hex);
        desktop.wait_for_saved(hex);
    }
    desktop.keys("space shift+Tab shift+Tab Down Escape");
    desktop.wait_for_saved("#fa0000");
}

#[test]
fn delete_on_a_lathe_s_graph_takes_a_point_and_not_the_object() {
    let desktop = Desktop::with_scene(
        "[[object]]\nshape = { type = 'lathe', profile = [[1, -2], [2, 0], [1, 2]] }",
    );
    desktop.click("1", (120, 380));
    desktop.keys("Prior Delete");
    desktop.wait_for_saved("[[1, -2], [1, 2]]");
}

#[test]
fn a_name_that_is_typed_brings_the_options_of_its_format() {
    let desktop = Desktop::with_scene("[[object]]\nshape = { type = 'cylinder', height = 50 }");
    desktop.keys("ctrl+shift+x");
    // Above the sheet, until it grows.
    let above = (400, 220, 200, 20);
    let before = desktop.settled(above);
    desktop.xdotool(&["type", "tube.stl"]);
    desktop.wait_for_change(above, &before);
    desktop.keys("Return");
    desktop.wait_for("the file", || desktop.folder.path("tube.stl").exists());
    let bounds = &crate::support::info(&desktop.folder, &["tube.stl"])["bounds"];
    assert_eq!([&bounds["min"][2], &bounds["max"][2]], [0.0, 50.0]);
}

#[test]
fn a_choice_opens_on_its_current_entry_each_time() {
    let desktop = Desktop::with_scene(CUBE);
    for shape in ["sphere", "cylinder", "cone"] {
        desktop.click("1", (200, 221));
        desktop.keys("Down Return");
        desktop.wait_for_saved(shape);
    }
}
