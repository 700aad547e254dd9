//! Starting on different systems, and on bad input.

use super::desktop::*;
use super::*;
use crate::support::{Folder, PROGRAM, centre_of, count, differing, errors};

const ERROR_BORDER: [u8; 3] = [255, 139, 128];

#[test]
fn the_earth_opens_by_default_whatever_backend_is_asked_for() {
    let mut desktop = Desktop::new(1.0);
    for variable in [
        ("QSG_RENDER_LOOP", "basic"),
        ("QSG_RHI_BACKEND", "vulkan"),
        ("QT_QUICK_BACKEND", "software"),
    ] {
        desktop.start(&[], &[variable]);
        wait_for("the Earth", || count(&desktop.shot(VIEWPORT), [51, 77, 77]) > 100_000);
        desktop.wait_for_change(VIEWPORT, &desktop.shot(VIEWPORT));
    }
}

#[test]
fn the_viewport_shows_what_render_draws() {
    let mut desktop = Desktop::new(1.0);
    let still = ["--set=object.Die.spin=[0,0,0]", "--set=object.1.spin=[0,0,0]"];
    desktop.start(&["example:shapes", still[0], still[1]], &[]);
    desktop.keys("c i");
    let viewport = desktop.area(VIEWPORT);
    let expected = desktop.folder.render("example:shapes", &viewport.size_flag(), &still);
    let band =
        |picture| image::imageops::crop_imm(picture, 0, 150, viewport.width as u32, 400).to_image();
    assert_eq!(differing(&band(&desktop.settled(VIEWPORT)), &band(&expected), 1), 0);
}

#[test]
fn at_any_scale_the_picture_fills_the_viewport_and_a_click_hits() {
    for scale in [1.0, 1.5, 2.0] {
        let mut desktop = Desktop::new(scale);
        let second = "position = [-0.7, 0.6, 0]\nscale = [0.3, 0.3, 0.01]\n[[object]]\nshape.type = 'box'\nposition = [0, 0, 9]";
        desktop.folder.write("scene.toml", format!("version = 1\n{CUBE}{second}"));
        desktop.start(&["scene.toml"], &[]);
        let viewport = desktop.area(VIEWPORT);
        let picture = desktop.settled(viewport);
        assert_eq!(picture[(picture.width() - 1, picture.height() - 1)].0, [0; 3]);
        let pixels_a_unit = f64::from(viewport.height) / 2.0 / (2.995 * 22.5f64.to_radians().tan());
        let (x, y) = (
            f64::from(viewport.width) / 2.0 - 0.7 * pixels_a_unit,
            f64::from(viewport.height) / 2.0 - 0.6 * pixels_a_unit,
        );
        let found = centre_of(&picture, RED).unwrap();
        assert!(
            (found.0 / scale - x).abs() < 1.0 && (found.1 / scale - y).abs() < 1.0,
            "{found:?} at {scale}"
        );
        let cube = viewport.top_left() + ivec2(x as i32, y as i32);
        desktop.click(cube);
        assert!(count(&desktop.settled(Area::around(cube, 120)), OUTLINE) > 50, "at {scale}");
    }
}

#[test]
fn a_missing_image_shows_a_placeholder_and_a_message_that_can_be_copied() {
    let desktop = Desktop::with_scene(&format!("{CUBE}parts.front.diffuse_map = 'gone.png'"));
    let reds = count(&desktop.settled(VIEWPORT), RED);
    assert!(
        (40_000..55_000).contains(&reds),
        "half of the face is the checker's bright squares: {reds}"
    );
    assert!(count(&desktop.shot(VIEWPORT), ERROR_BORDER) > 100);
    desktop.click("Copy the message");
    let copied = desktop.clipboard_text();
    assert!(
        copied.starts_with("scene.toml:9:27: ") && copied.contains("gone.png` does not exist"),
        "{copied}"
    );
}

#[test]
fn a_missing_display_or_opengl_says_what_to_do() {
    let output = Folder::new().run(&[]);
    assert!(output.status.code() == Some(1) && errors(&output).contains("no display"));

    let desktop = Desktop::new(1.0);
    let output = desktop.command(PROGRAM).env("QT_QPA_PLATFORM", "nothing").output().unwrap();
    assert!(output.status.code() == Some(1) && errors(&output).contains("no display"));
    let output = desktop.command(PROGRAM).env("QT_XCB_GL_INTEGRATION", "none").output().unwrap();
    assert!(
        output.status.code() == Some(1) && errors(&output).contains("OpenGL 3.3 is not available")
    );
}

#[test]
fn each_command_of_the_manual_that_opens_the_window_does_so_without_an_error() {
    for (page, commands) in crate::manual::commands(true) {
        let (files, mut desktop) = (crate::manual::readers_folder(&page), Desktop::new(1.0));
        let copy = desktop.command("cp").arg("-rT").arg(files.path("")).arg(".").status();
        assert!(copy.unwrap().success());
        for command in commands {
            desktop.start(&Vec::from_iter(command.split_whitespace().skip(1)), &[]);
            assert!(!desktop.errors().contains("error"), "{command}: {}", desktop.errors());
        }
    }
}
