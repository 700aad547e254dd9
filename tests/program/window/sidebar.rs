//! The scene list and the fields.

use super::desktop::*;
use super::*;
use crate::support::{count, differing};

/// Places in the sidebar while the cube is selected.
const NAME: (u32, u32) = (200, 159);
const TYPE: (u32, u32) = (200, 221);
const SIZE_X: (u32, u32) = (140, 249);
const SIZE_RESET: (u32, u32) = (314, 249);
/// The position of the top's colour swatch, with the sections above it folded.
const TOP_SWATCH: (u32, u32) = (125, 434);

#[test]
fn a_number_can_be_typed_dragged_refused_and_reset() {
    let desktop = Desktop::with_scene(CUBE);
    let reds = || count(&desktop.settled(VIEWPORT), RED) as f64;
    let whole = reds();
    desktop.click("1", SIZE_X);
    desktop.enter("0,5");
    let half = reds();
    assert!((half / whole - 0.5).abs() < 0.02);

    desktop.pull("1", SIZE_X, (SIZE_X.0 + 50, SIZE_X.1));
    let pulled = reds();
    assert!(pulled > half * 1.3, "the picture follows during the drag");
    desktop.xdotool(&["mouseup", "1"]);

    desktop.click("1", SIZE_X);
    desktop.enter("-2");
    assert_eq!(reds(), pulled);
    let reason = desktop.shot((0, SIZE_X.1 + 14, 328, 30));
    assert!(reason.pixels().filter(|pixel| pixel[0] > 200 && pixel[1] < 150).count() > 50);
    desktop.keys("Escape");
    desktop.click("1", SIZE_RESET);
    assert_eq!(reds(), whole);
}

#[test]
fn letters_in_a_text_field_neither_fly_nor_run_shortcuts() {
    let desktop = Desktop::with_scene(CUBE);
    let (picture, row) = (desktop.settled(VIEWPORT), (30, 62, 290, 24));
    let name = desktop.shot(row);
    desktop.click("1", NAME);
    desktop.xdotool(&["keydown", "w", "sleep", "0.3", "keyup", "w"]);
    desktop.enter("<b>asd zcf</b>");
    desktop.wait_for_change(row, &name);
    assert_eq!(differing(&desktop.settled(VIEWPORT), &picture, 0), 0);
}

#[test]
fn a_choice_and_a_colour_change_the_picture() {
    let desktop = Desktop::with_scene(CUBE);
    for heading in 0..4 {
        desktop.click("1", (150, 190 + 34 * heading));
    }
    desktop.click("1", TOP_SWATCH);
    desktop.enter("#000000");
    assert!(count(&desktop.settled(VIEWPORT), RED) < 10_000, "the face fades to black upward");
    desktop.click("1", (150, 190));
    desktop.click("1", TYPE);
    desktop.keys("Down Return");
    let ball = desktop.settled(VIEWPORT);
    assert!(count(&ball, RED) == 0 && ball[(VIEWPORT.2 / 2, VIEWPORT.3 / 2 + 250)][2] > 200);
}

#[test]
fn an_image_with_an_awkward_name_is_chosen_by_dialog() {
    let desktop = Desktop::with_scene(
        "render.background = 0\n[[object]]\nshape.type = 'sphere'\nmaterial.model = 'unlit'",
    );
    let path = desktop.folder.path("a b#1%.png");
    image::RgbImage::from_pixel(2, 2, image::Rgb(RED)).save(&path).unwrap();
    desktop.click("1", (200, 681));
    // The window's lower edge pushes the menu up.
    desktop.click("1", (200, 651));
    desktop.choose_file(&path);
    desktop.wait_for("the map", || count(&desktop.shot(VIEWPORT), RED) > 100_000);
    assert!(count(&desktop.settled(SIDEBAR), RED) >= 400, "the field shows a thumbnail");
}
