//! Models in the window.

use super::desktop::*;
use super::*;
use crate::support::count;

#[test]
fn a_model_stands_up_in_one_click_and_another_is_added_by_the_dialog() {
    let mut desktop = Desktop::new(1.0);
    let square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nusemtl a\nf 1 2 3 4\n";
    for (name, color) in [("red", "1 0 0"), ("in/a b#1%", "0 1 0")] {
        desktop.folder.write(&format!("{name}.obj"), square);
        desktop.folder.write(&format!("{name}.mtl"), format!("newmtl a\nillum 0\nKd {color}"));
    }
    desktop.start(&["red.obj"], &[]);
    let standing = count(&desktop.settled(VIEWPORT), RED);
    assert!(standing > 100_000);
    desktop.click("Z is up");
    wait_for("a floor", || {
        (standing / 4..standing / 2).contains(&count(&desktop.shot(VIEWPORT), RED))
    });
    desktop.keys("ctrl+i");
    desktop.choose_file(&desktop.folder.path("in/a b#1%.obj"));
    wait_for("the second model", || count(&desktop.shot(VIEWPORT), GREEN) > 10_000);
}
