//! The fields by keyboard alone.

use super::desktop::*;
use super::*;

/// Saves the scene, and waits until its file holds `text`.
#[track_caller]
fn assert_saves(desktop: &Desktop, text: &str) {
    desktop.keys("ctrl+s");
    wait_for(text, || desktop.read("scene.toml").contains(text));
}

#[test]
fn quick_typing_loses_nothing_and_tab_goes_on_from_the_box_after_enter() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.click("Size X");
    desktop.input(&["key", "--delay", "0", "1", "Tab", "2", "Tab", "3", "Return"]);
    assert_saves(&desktop, "size = [1, 2, 3]");
    desktop.keys("shift+Tab 4 Up Return z");
    assert_saves(&desktop, "size = [1, 4.33, 3]");
    assert!(desktop.read("scene.toml").contains("wireframe"), "letters are shortcuts again");
}

#[test]
fn a_colour_is_typed_twice_and_then_changed_by_the_arrows() {
    let desktop = Desktop::with_scene("render.background = 0\ncamera = {}");
    desktop.click("Background red");
    desktop.keys("shift+Tab");
    assert!(desktop.control("Pick Background").has_focus);
    for hex in ["#00ff00", "#ff0000"] {
        desktop.keys("space");
        desktop.enter(hex);
        assert_saves(&desktop, hex);
    }
    desktop.keys("space shift+Tab shift+Tab Down Escape");
    assert_saves(&desktop, "#fa0000");
}

#[test]
fn delete_on_a_lathe_s_graph_takes_a_point_and_not_the_object() {
    let desktop = Desktop::with_scene(
        "[[object]]\nshape = { type = 'lathe', profile = [[1, -2], [2, 0], [1, 2]] }",
    );
    desktop.click(Role("Chart"));
    desktop.keys("Prior Delete");
    assert_saves(&desktop, "[[1, -2], [1, 2]]");
}

#[test]
fn a_name_that_is_typed_brings_the_options_of_its_format() {
    let desktop = Desktop::with_scene("[[object]]\nshape = { type = 'cylinder', height = 50 }");
    desktop.keys("ctrl+shift+x");
    let before = desktop.area(DIALOG);
    assert!(!desktop.has((DIALOG, "Z up")));
    desktop.type_text("tube.stl");
    assert!(desktop.has((DIALOG, "Z up")) && desktop.area(DIALOG).height > before.height);
    desktop.keys("Return");
    wait_for("the file", || desktop.folder.path("tube.stl").exists());
    let bounds = &crate::support::info(&desktop.folder, &["tube.stl"])["bounds"];
    assert_eq!([&bounds["min"][2], &bounds["max"][2]], [0.0, 50.0]);
}

#[test]
fn a_choice_opens_on_its_current_entry_each_time() {
    let desktop = Desktop::with_scene(CUBE);
    for shape in ["sphere", "cylinder", "cone"] {
        desktop.click("Type");
        desktop.keys("Down Return");
        assert_saves(&desktop, shape);
    }
}
