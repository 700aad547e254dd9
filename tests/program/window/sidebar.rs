//! The scene list and the fields.

use super::desktop::*;
use super::*;
use crate::support::{count, differing};

#[test]
fn a_number_can_be_typed_dragged_refused_and_reset() {
    let desktop = Desktop::with_scene(CUBE);
    let reds = || count(&desktop.settled(VIEWPORT), RED) as f64;
    let whole = reds();
    desktop.click("Size X");
    desktop.enter("0,5");
    let half = reds();
    assert!((half / whole - 0.5).abs() < 0.02);

    desktop.start_drag(Button::Left, "Size X", ivec2(50, 0));
    let pulled = count(&desktop.settled_in_drag(VIEWPORT), RED) as f64;
    assert!(pulled > half * 1.3, "the picture follows during the drag");
    desktop.release(Button::Left);

    desktop.click("Size X");
    desktop.enter("-2");
    assert_eq!(reds(), pulled);
    let reason = desktop.shot((SIDEBAR, ALERT));
    assert!(reason.pixels().filter(|pixel| pixel[0] > 200 && pixel[1] < 150).count() > 50);
    desktop.keys("Escape");
    desktop.click("Reset Size");
    assert_eq!(reds(), whole);
}

#[test]
fn letters_in_a_text_field_neither_fly_nor_run_shortcuts() {
    let desktop = Desktop::with_scene(CUBE);
    let picture = desktop.settled(VIEWPORT);
    let row = desktop.area(Role("ListItem"));
    let name = desktop.shot(row);
    desktop.click("Name");
    desktop.input(&["keydown", "w", "sleep", "0.3", "keyup", "w"]);
    desktop.enter("<b>asd zcf</b>");
    desktop.wait_for_change(row, &name);
    assert!(desktop.control(Role("ListItem")).name.contains("w<b>asd zcf</b>"));
    assert_eq!(differing(&desktop.settled(VIEWPORT), &picture, 0), 0);
}

#[test]
fn a_choice_and_a_colour_change_the_picture() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.click("Shape");
    assert!(!desktop.has("Type"), "the section is folded");
    desktop.click("Normals, UVs and Colours");
    desktop.click("Pick Top colour");
    desktop.enter("#000000");
    assert!(count(&desktop.settled(VIEWPORT), RED) < 10_000, "the face fades to black upward");
    desktop.click("Shape");
    desktop.click("Type");
    desktop.choose_menu(["Sphere"]);
    let ball = desktop.settled(VIEWPORT);
    assert!(count(&ball, RED) == 0 && ball[(ball.width() / 2, ball.height() / 2 + 250)][2] > 200);
}

#[test]
fn an_image_with_an_awkward_name_is_chosen_by_dialog() {
    let desktop = Desktop::with_scene(
        "render.background = 0\n[[object]]\nshape.type = 'sphere'\nmaterial.model = 'unlit'",
    );
    let path = desktop.folder.path("a b#1%.png");
    image::RgbImage::from_pixel(2, 2, image::Rgb(RED)).save(&path).unwrap();
    desktop.click("Diffuse map");
    desktop.choose_menu(["Choose a File…"]);
    desktop.choose_file(&path);
    wait_for("the map", || count(&desktop.shot(VIEWPORT), RED) > 100_000);
    assert!(count(&desktop.settled("Diffuse map"), RED) >= 400, "the field shows a thumbnail");
}
