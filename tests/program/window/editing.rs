//! Building a scene by hand, and making pictures of it.

use super::desktop::*;
use super::*;
use crate::support::{centre_of, count, differing};

const ADD: (u32, u32) = (310, 46);

fn row(index: u32) -> (u32, u32) {
    (120, 74 + 24 * index)
}

fn from_centre(right: i32, down: i32) -> (u32, u32) {
    (CENTRE.0.wrapping_add_signed(right), CENTRE.1.wrapping_add_signed(down))
}

#[test]
fn a_scene_built_by_mouse_and_keys_is_saved_and_opens_with_the_same_picture() {
    let mut desktop = Desktop::with_scene(CUBE);
    desktop.keys("ctrl+n");
    desktop.wait_for_title("Untitled");
    desktop.click("1", ADD);
    desktop.keys("Down Return 1 r");
    desktop.drag("1", from_centre(0, -84), from_centre(0, -168));
    desktop.keys("t");
    desktop.xdotool(&["keydown", "ctrl"]);
    desktop.drag("1", from_centre(-50, 0), from_centre(-5, 0));
    desktop.xdotool(&["keyup", "ctrl"]);
    desktop.keys("m");
    desktop.drag("1", from_centre(60, 0), from_centre(-90, 40));
    desktop.click("3", from_centre(120, 0));
    desktop.keys(&format!("Down Right Down Return alt+a {}Return Escape", "Down ".repeat(13)));
    desktop.drag("1", from_centre(-200, 200), from_centre(-160, 240));

    desktop.keys("ctrl+s");
    desktop.enter("my scene");
    desktop.wait_for_title("my scene.toml");
    let text = desktop.read("my scene.toml");
    for line in [
        "scale = [1, 2, 1]",
        "rotation = [0, 30, 0]",
        "position = [-1.3",
        "\"sphere\"",
        "\"point\"",
    ] {
        assert!(text.contains(line), "{line} in {text}");
    }
    desktop.keys("g ctrl+e Return");
    desktop.wait_for("the image", || desktop.folder.path("my scene.png").exists());
    let shown = desktop.settled(PICTURE);
    let rendered =
        desktop.folder.render("my scene.toml", &format!("{}x{}", VIEWPORT.2, VIEWPORT.3), &[]);
    assert_eq!(differing(&desktop.folder.picture("my scene.png"), &rendered, 0), 0);

    desktop.start(&["my scene.toml"], &[]);
    assert_eq!(differing(&desktop.settled(PICTURE), &shown, 0), 0);
}

#[test]
fn the_list_renames_hides_and_reorders_and_undo_takes_it_all_back() {
    let desktop = Desktop::with_scene(&format!(
        "{CUBE}[[object]]\nshape.type = 'cone'\nposition = [0, 0, 9]"
    ));
    let first = desktop.read("scene.toml");
    desktop.click("1", row(1));
    desktop.keys("F2");
    desktop.enter("Hat");
    desktop.drag("1", row(1), row(0));
    desktop.click("1", (308, row(1).1));
    assert_eq!(count(&desktop.settled(VIEWPORT), RED), 0);
    desktop.keys("ctrl+s");
    desktop.wait_for_title("scene.toml");
    let text = desktop.read("scene.toml");
    let places = ["\"Hat\"", "'Cube'", "visible = false"].map(|word| text.find(word).unwrap());
    assert!(places.is_sorted(), "{text}");

    desktop.keys("ctrl+z ctrl+z ctrl+z");
    desktop.wait_for_title("scene.toml*");
    desktop.keys("ctrl+s");
    desktop.wait_for_title("scene.toml");
    assert_eq!(desktop.read("scene.toml"), first);
}

#[test]
fn a_copied_image_has_the_size_and_the_transparency_asked_for() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.keys("g ctrl+shift+c");
    desktop.xdotool(&["type", "90"]);
    desktop.keys("Tab");
    desktop.xdotool(&["type", "60"]);
    desktop.keys("Tab space Tab Tab Return");
    let paste = || {
        desktop
            .command("xclip")
            .args(["-o", "-selection", "clipboard", "-t", "image/png"])
            .output()
            .unwrap()
            .stdout
    };
    desktop.wait_for("the clipboard", || !paste().is_empty());
    desktop.folder.render("scene.toml", "90x60", &["--transparent"]);
    let [pasted, rendered] = [paste(), std::fs::read(desktop.folder.path("out.png")).unwrap()];
    assert!(
        image::load_from_memory(&pasted).unwrap() == image::load_from_memory(&rendered).unwrap()
    );
}

#[test]
fn an_animation_from_the_window_is_that_of_render() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.keys("ctrl+shift+e Tab Tab Tab Tab");
    desktop.xdotool(&["type", "64"]);
    desktop.keys("Tab");
    desktop.enter("48");
    desktop.wait_for("the animation", || desktop.folder.path("scene.gif").exists());
    assert!(
        desktop
            .folder
            .run(&["render", "scene.toml", "-o", "other.gif", "--size=64x48"])
            .status
            .success()
    );
    let [from_window, other] =
        ["scene.gif", "other.gif"].map(|name| std::fs::read(desktop.folder.path(name)).unwrap());
    assert!(from_window == other);
}

#[test]
fn the_gizmo_and_the_keys_turn_the_view_and_the_grid_can_be_shown() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.click("1", (WINDOW.0 - 58 + 34, VIEWPORT.1 + 102));
    assert_eq!(centre_of(&desktop.settled(VIEWPORT), RED), None);
    desktop.keys("Escape c 1 5");
    // The picture is 6 · tan 22.5° units high.
    let side = f64::from(VIEWPORT.3) / 2.4853;
    assert!((count(&desktop.settled(VIEWPORT), RED) as f64 / side.powi(2) - 1.0).abs() < 0.02);
    desktop.keys("7");
    let bare = desktop.settled(VIEWPORT);
    desktop.keys("g");
    assert!(differing(&desktop.settled(VIEWPORT), &bare, 4) > 2000);
}
