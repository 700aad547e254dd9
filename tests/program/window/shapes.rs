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
    // The profile is 4 units high, and takes up four fifths of the graph.
    let graph = desktop.area(Role("Chart"));
    let unit = graph.height / 5;
    desktop.drag(Button::Left, graph.centre() + ivec2(1, -2) * unit, ivec2(1, 1) * unit);
    assert_ne!(count(&desktop.settled(VIEWPORT), RED), before);
    desktop.keys("ctrl+s");
    wait_for("the new point", || desktop.read("scene.toml").contains("[[1, -2], [2, 1]]"));
}

#[test]
fn the_window_exports_what_the_command_does_and_copies_arrays() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.keys("ctrl+shift+x");
    desktop.enter("window.ply");
    wait_for("the file", || desktop.folder.path("window.ply").exists());
    desktop.choose_menu(["File", "Copy as Code…"]);
    desktop.click((DIALOG, "Copy"));
    for name in ["other.ply", "other.h"] {
        assert!(desktop.folder.run(&["export", "scene.toml", "-o", name]).status.success());
    }
    let [from_window, other] =
        ["window.ply", "other.ply"].map(|name| std::fs::read(desktop.folder.path(name)).unwrap());
    assert_eq!(from_window, other);
    wait_for("the arrays", || desktop.clipboard_text() == desktop.read("other.h"));
}

#[test]
fn a_formula_redraws_as_it_is_typed_and_the_table_lays_its_triangles() {
    let desktop = Desktop::with_scene(
        "camera.position = [0, 0, 9]\n[[object]]\nshape = { type = 'surface', y = 'v', z = '0', segments = 2, rings = 1 }\n\
         material = { model = 'unlit', diffuse = [1, 0, 0] }",
    );
    let red = || count(&desktop.settled(VIEWPORT), RED);
    let before = red();
    desktop.click("x");
    desktop.keys("ctrl+a");
    desktop.type_text("2*u");
    assert!(red() > before * 3 / 2, "the picture follows without Enter");
    desktop.keys("Return");
    desktop.keys("ctrl+m");
    let whole = red();
    desktop.click("One triangle fewer");
    desktop.click("One triangle fewer");
    assert!((whole / 3..whole * 3 / 5).contains(&red()));
    assert!(desktop.statistics().contains("first 2 of each mesh"));
}
