//! Unsaved work when the window is closed or killed.

use super::desktop::*;
use super::*;
use crate::support::differing;

fn copies(desktop: &Desktop) -> usize {
    let files = std::fs::read_dir(desktop.folder.path("home/.local/state/shapelight/recovery"));
    files
        .into_iter()
        .flatten()
        .filter(|file| {
            file.as_ref().unwrap().path().extension().is_some_and(|extension| extension == "toml")
        })
        .count()
}

#[test]
fn the_work_of_a_killed_window_is_offered_at_the_next_start() {
    let mut desktop = Desktop::with_scene(CUBE);
    desktop.drag(Button::Left, VIEWPORT, ivec2(120, 40));
    let turned = desktop.settled(PICTURE);
    wait_for("a copy", || copies(&desktop) == 1);
    desktop.start(&[], &[]);
    desktop.keys("Return");
    desktop.wait_for_title("scene.toml*");
    assert_eq!(differing(&desktop.settled(PICTURE), &turned, 0), 0);
    desktop.keys("ctrl+s");
    wait_for("the save", || {
        desktop.read("scene.toml").contains("rotation") && copies(&desktop) == 0
    });
}

#[test]
fn closing_asks_and_saves_even_a_number_that_is_still_being_typed() {
    let mut desktop = Desktop::with_scene(CUBE);
    desktop.keys("z ctrl+q Escape ctrl+z");
    desktop.wait_for_title("scene.toml");
    desktop.click("Size X");
    desktop.keys("7 ctrl+q Return");
    desktop.wait_for_exit();
    assert!(desktop.read("scene.toml").contains("size = [7, 1, 1]"));

    desktop.start(&[], &[]);
    // Under the pointer, the menu would highlight another entry.
    desktop.point_at(VIEWPORT);
    desktop.keys("alt+f");
    desktop.move_focus("Down", Entry("Open Recent"));
    desktop.keys("Right Return");
    desktop.wait_for_title("scene.toml");
    desktop.keys("Delete ctrl+q Tab Return");
    desktop.wait_for_exit();
    assert!(desktop.read("scene.toml").contains("Cube") && copies(&desktop) == 0);
}
