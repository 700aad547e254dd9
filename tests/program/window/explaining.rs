//! The probe, the check, the split view and the comparison.

use super::desktop::*;
use super::*;
use crate::support::{centre_of, count};

const NORMAL: [u8; 3] = [89, 166, 255];
const ACCENT: [u8; 3] = [255, 173, 64];
/// The lower right of the viewport, which has the cards.
const CARDS: Area = (WINDOW.0 - 316, 200, 304, 480);
/// The part of the status bar that has the badge.
const BADGE: Area = (600, WINDOW.1 - 24, 260, 22);

#[test]
fn the_probe_shows_an_arrow_and_a_swatch_and_its_text_is_copied() {
    let desktop =
        Desktop::with_scene(&format!("{CUBE}position = [-0.6, 0, 0]\nrotation = [0, -40, 0]"));
    desktop.keys("p");
    desktop.click("1", (CENTRE.0 - 220, CENTRE.1));
    desktop.wait_for("the swatch", || count(&desktop.shot(CARDS), RED) > 100);
    desktop.wait_for("the normal", || {
        centre_of(&desktop.shot((328, 200, 300, 300)), NORMAL).is_some_and(|(x, _)| x < 100.0)
    });
    desktop.click("1", (WINDOW.0 - 58, 201));
    desktop.wait_for("the text", || {
        let output = desktop.command("xclip").args(["-o", "-selection", "clipboard"]).output();
        String::from_utf8_lossy(&output.unwrap().stdout).contains("Cube (front), triangle")
    });
    desktop.keys("Escape");
    assert_eq!(count(&desktop.settled(CARDS), RED), 0);
}

#[test]
fn the_badge_leads_to_a_cure_that_undo_takes_back() {
    let desktop = Desktop::with_scene(&format!("{CUBE}position = [0, 0, 9]"));
    let badge = || centre_of(&desktop.shot(BADGE), ACCENT);
    desktop.wait_for("the badge", || badge().is_some());
    desktop.click("1", (BADGE.0 + badge().unwrap().0 as u32, WINDOW.1 - 13));
    desktop.settled(CARDS);
    desktop.click("1", (CARDS.0 + 40, WINDOW.1 - 64));
    desktop
        .wait_for("the cube", || count(&desktop.shot(VIEWPORT), RED) > 10_000 && badge().is_none());
    desktop.keys("ctrl+z");
    desktop
        .wait_for("the finding", || count(&desktop.shot(VIEWPORT), RED) == 0 && badge().is_some());
}

#[test]
fn the_divider_is_dragged_between_right_and_wrong() {
    let desktop =
        Desktop::with_scene(&format!("render.mistakes = 'winding'\nrender.split = 0.5\n{CUBE}"));
    let half = count(&desktop.settled(VIEWPORT), RED);
    assert!(half > 10_000 && count(&desktop.shot(VIEWPORT), BLUE) > 10_000);
    desktop.drag("1", (CENTRE.0, 114), (CENTRE.0 + 250, 114));
    assert!(count(&desktop.settled(VIEWPORT), RED) > half * 9 / 5);
    assert_eq!(count(&desktop.shot(VIEWPORT), BLUE), 0);
}

#[test]
fn a_comparison_has_a_wipe_and_a_map() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.folder.render("scene.toml", "400x300", &["--set", "render.mistakes=winding"]);
    desktop.keys("ctrl+k");
    desktop.choose_file(&desktop.folder.path("out.png"));
    let (wipe, map) = ((30, 30, 465, 660), (505, 30, 465, 660));
    desktop.wait_for("the map", || count(&desktop.shot(map), [255, 40, 0]) > 10_000);
    assert!([RED, BLUE].iter().all(|color| count(&desktop.settled(wipe), *color) > 5000));
    desktop.drag("1", (262, 330), (480, 330));
    assert_eq!(count(&desktop.settled(wipe), BLUE), 0);
    desktop.keys("Escape");
    assert_eq!(count(&desktop.settled(map), [255, 40, 0]), 0);
}
