//! The lathe's graph, and exporting from the window.

use super::desktop::*;
use super::*;
use crate::support::count;

#[test]
fn dragging_a_point_of_the_graph_reshapes_a_lathe() {
    let desktop = Desktop::with_scene(
        "camera.position = [0, 0, 9]\n[[object]]\nshape = { type = 'lathe', profile = [[1, -2], [1, 2]] }\n\
         material = { model = 'unlit', diffuse = [1, 0, 0] }",
    );
    let before = count(&desktop.settled(VIEWPORT), RED);
    // The graph is 192 by 160 pixels, at 32 a unit, with its middle at (206, 317).
    desktop.drag("1", (238, 253), (270, 285));
    assert_ne!(count(&desktop.settled(VIEWPORT), RED), before);
    desktop.keys("ctrl+s");
    desktop.wait_for("the new point", || desktop.read("scene.toml").contains("[[1, -2], [2, 1]]"));
}

#[test]
fn the_window_exports_what_the_command_does_and_copies_arrays() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.keys("ctrl+shift+x");
    desktop.enter("own.ply");
    desktop.wait_for("the file", || desktop.folder.path("own.ply").exists());
    desktop.keys(&format!("alt+f {}Return Tab Tab Return", "Down ".repeat(11)));
    for name in ["other.ply", "other.h"] {
        assert!(desktop.folder.run(&["export", "scene.toml", "-o", name]).status.success());
    }
    let [from_window, other] =
        ["own.ply", "other.ply"].map(|name| std::fs::read(desktop.folder.path(name)).unwrap());
    assert_eq!(from_window, other);
    let paste = || {
        desktop.command("xclip").args(["-o", "-selection", "clipboard"]).output().unwrap().stdout
    };
    desktop.wait_for("the arrays", || paste() == desktop.read("other.h").as_bytes());
}
