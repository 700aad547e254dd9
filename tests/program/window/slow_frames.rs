//! The window while its frames take long.

use super::desktop::*;
use super::*;
use crate::support::{SLOW_SHADER, count, differing};

#[test]
fn menus_and_edits_work_before_one_slow_frame_is_finished() {
    let mut desktop = Desktop::new(1.0);
    desktop.folder.write("slow.frag", SLOW_SHADER.replace("4000", "20000"));
    let scene = "version = 1\ncamera.position = [0, 0, 1]\n\
                 [[object]]\nname = 'Slow'\nshape.type = 'box'\nmaterial.fragment = 'slow.frag'";
    desktop.folder.write("scene.toml", scene);
    desktop.start(&["scene.toml"], &[]);
    desktop.choose_menu(["Add", "Sphere"]);
    desktop.wait_for_title("scene.toml*");
    assert!(desktop.has((Role("List"), "Sphere")));
    assert!(desktop.snapshot().editor.is_refining);
    assert_eq!(count(&desktop.shot(PICTURE), RED), 0, "a frame was finished meanwhile");
}

#[test]
fn after_a_drag_the_picture_refines_to_what_render_saves() {
    let desktop = Desktop::with_scene(
        "camera = { position = [0, 2, 5], target = [0, 0, 0] }\nrender.floor = true\n\
         light = [{ type = 'directional', direction = [1, -2, 0], shadows = true, size = 1 }]\n\
         [[object]]\nshape.type = 'knot'\nmaterial.opacity = 0.7",
    );
    desktop.keys("Escape c i");
    desktop.choose_menu(["View", "Lamps"]);
    let from = desktop.near_centre(-280, -150);
    desktop.start_drag(Button::Left, from, ivec2(40, 0));
    let mut step = 0;
    wait_for("a draft", || {
        step += 1;
        desktop.point_at(from + ivec2(40, 1 + step % 2));
        desktop.statistics().contains("draft")
    });
    desktop.release(Button::Left);
    desktop.keys("Home");
    let viewport = desktop.area(VIEWPORT);
    let expected = desktop.folder.render("scene.toml", &viewport.size_flag(), &[]);
    let band =
        |picture| image::imageops::crop_imm(picture, 0, 150, viewport.width as u32, 400).to_image();
    assert_eq!(differing(&band(&desktop.settled(VIEWPORT)), &band(&expected), 0), 0);
}
