//! The gallery of presets, and the files of a texture set.

use super::desktop::*;
use super::*;
use crate::support::count;

#[test]
fn a_preset_is_picked_from_its_gallery() {
    let desktop =
        Desktop::with_scene("[[object]]\nshape.type = 'sphere'\nmaterial.model = 'unlit'");
    desktop.click("Preset");
    let is_ruby = |pixel: &&image::Rgb<u8>| pixel[0] > 150 && pixel[1] < 40;
    assert!(desktop.settled(VIEWPORT).pixels().filter(is_ruby).count() > 1000, "it has thumbnails");
    desktop.keys("Down Down");
    desktop.move_focus("Right", "Jade");
    desktop.keys("Return ctrl+s");
    wait_for("jade", || desktop.read("scene.toml").contains("[0.54, 0.89, 0.63]"));
    desktop.click("Preset");
    desktop.click("Yellow rubber");
    desktop.keys("ctrl+s");
    wait_for("the last preset", || desktop.read("scene.toml").contains("[0.7, 0.7, 0.04]"));
}

#[test]
fn a_folder_opens_as_one_material_and_a_file_takes_another_role() {
    let mut desktop = Desktop::new(1.0);
    desktop.folder.write("set/notes.txt", "");
    for (name, color) in [("set/a_basecolor.png", RED), ("set/a_height.png", GREEN)] {
        image::RgbImage::from_pixel(2, 2, image::Rgb(color))
            .save(desktop.folder.path(name))
            .unwrap();
    }
    desktop
        .start(&["set", "--set=object.0.material.model=unlit", "--set=render.tone_map=none"], &[]);
    assert!(count(&desktop.settled(VIEWPORT), RED) > 100_000);
    desktop.click("a_height.png");
    desktop.choose_menu(["Base colour"]);
    wait_for("the other map", || count(&desktop.shot(VIEWPORT), GREEN) > 100_000);
}
