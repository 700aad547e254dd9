//! The controls' accessible names and states, and the automation socket that reports them.

use super::desktop::*;
use super::*;
use crate::support::{PROGRAM, errors};

const INTERACTIVE_ROLES: [&str; 7] =
    ["Button", "CheckBox", "RadioButton", "ComboBox", "EditableText", "Slider", "MenuItem"];

#[test]
fn every_control_has_a_name_and_reports_its_state() {
    let desktop = Desktop::with_scene(CUBE);
    assert_eq!(desktop.control("Size X").value, "1");
    assert!(desktop.control("Turn").is_checked && !desktop.control("Move").is_checked);
    desktop.choose_menu(["Edit"]);
    assert!(desktop.control("Duplicate").is_enabled && !desktop.control("Undo").is_enabled);
    for control in flatten(&desktop.snapshot().window.controls) {
        let needs_name = INTERACTIVE_ROLES.contains(&control.role.as_str());
        assert!(!needs_name || !control.name.is_empty(), "{control:?}");
    }
}

#[test]
fn a_resting_window_draws_nothing_however_often_it_is_asked() {
    let desktop = Desktop::with_scene(CUBE);
    desktop.idle();
    let frames = desktop.snapshot().window.frames;
    for _ in 0..10 {
        desktop.idle();
    }
    assert_eq!(desktop.snapshot().window.frames, frames);
}

#[test]
fn the_socket_never_replaces_a_file() {
    let desktop = Desktop::new(1.0);
    desktop.folder.write("notes.txt", "mine");
    let mut command = desktop.command(PROGRAM);
    let output = command.env("SHAPELIGHT_AUTOMATION", "notes.txt").output().unwrap();
    assert!(output.status.code() == Some(1) && errors(&output).contains("notes.txt"));
    assert_eq!(desktop.read("notes.txt"), "mine");
}
