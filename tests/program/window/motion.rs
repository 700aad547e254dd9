//! The tree, keyframes and the presentation mode.

use super::desktop::*;
use super::*;
use crate::support::{count, differing};

const LIST: Role = Role("List");

#[test]
fn a_row_that_is_dropped_on_another_becomes_its_child_and_a_search_finds_it() {
    let desktop = Desktop::with_scene(&format!(
        "{CUBE}[[object]]\nshape.type = 'cone'\nposition = [0, 0, 9]"
    ));
    let [from, to] = ["Cone", "Cube"].map(|name| desktop.area((LIST, name)).centre());
    desktop.drag(Button::Left, from, to - from);
    desktop.click("Fold Cube");
    assert!(!desktop.has((LIST, "Cone")));
    desktop.keys("ctrl+l");
    desktop.type_text("con");
    assert!(desktop.has((LIST, "Cone")));
    desktop.keys("Escape ctrl+s");
    desktop.wait_for_title("scene.toml");
    assert!(desktop.read("scene.toml").contains("parent = \"Cube\""));
}

#[test]
fn keyframes_are_set_beside_a_field_and_deleted_on_the_timeline() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.click("Set a keyframe for Position");
    let middle = desktop.area(Named("Slider", "Time")).centre();
    desktop.click(middle);
    desktop.fill("Position X", "50");
    desktop.keys("Return");
    assert_eq!(count(&desktop.settled(VIEWPORT), RED), 0);
    desktop.keys("ctrl+comma");
    assert!(count(&desktop.settled(VIEWPORT), RED) > 1000);
    desktop.keys("ctrl+s");
    desktop.wait_for_title("scene.toml");
    assert!(desktop.read("scene.toml").contains("values = [[0, 0, 0], [50, 0, 0]]"));

    desktop.click("Cube · Position");
    desktop.keys("Delete ctrl+s");
    desktop.idle();
    desktop.wait_for_title("scene.toml");
    let text = desktop.read("scene.toml");
    assert!(text.contains("times = [0]") && text.contains("'Cube'"), "{text}");
}

#[test]
fn a_presentation_fills_the_screen_and_esc_brings_the_window_back() {
    let desktop = Desktop::with_scene(CUBE);
    let before = desktop.settled(PICTURE);
    let size = desktop.area(VIEWPORT).size_flag();
    desktop.keys("F11");
    wait_for("the full screen", || desktop.area(VIEWPORT).top_left() == ivec2(0, 0));
    assert!(!desktop.has(SIDEBAR));
    desktop.keys("Escape");
    wait_for("the window", || desktop.area(VIEWPORT).size_flag() == size);
    assert_eq!(differing(&desktop.settled(PICTURE), &before, 0), 0);
}
