//! Theme, language, window size and the sheet of shortcuts.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use zbus::zvariant::Value;

use super::desktop::*;
use super::*;
use crate::support::differing;

fn is_light(desktop: &Desktop) -> bool {
    desktop.pixel(desktop.area(MENU_BAR).centre())[0] > 200
}

/// A settings portal that prefers light.
struct Portal;

#[zbus::interface(name = "org.freedesktop.portal.Settings")]
impl Portal {
    fn read(&self, namespace: &str, key: &str) -> Value<'static> {
        assert_eq!((namespace, key), ("org.freedesktop.appearance", "color-scheme"));
        Value::Value(Box::new(2u32.into()))
    }
}

#[test]
fn the_theme_follows_the_systems_as_it_changes() {
    let mut desktop = Desktop::new(1.0);
    let address = format!("unix:path={}", desktop.folder.path("bus").display());
    let config = format!(
        "<busconfig><listen>{address}</listen><policy context='default'><allow own='*'/>\
         <allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>"
    );
    desktop.folder.write("bus.xml", config);
    let mut bus = desktop.command("dbus-daemon");
    bus.args(["--config-file=bus.xml", "--print-address"]).stdout(Stdio::piped());
    let mut bus = Process::spawn(&mut bus);
    BufReader::new(bus.0.stdout.as_mut().unwrap()).lines().next();
    let path = "/org/freedesktop/portal/desktop";
    let portal = zbus::blocking::connection::Builder::address(address.as_str()).unwrap();
    let portal = portal
        .serve_at(path, Portal)
        .unwrap()
        .name("org.freedesktop.portal.Desktop")
        .unwrap()
        .build()
        .unwrap();

    desktop.start(&["shape:box"], &[("DBUS_SESSION_BUS_ADDRESS", &address)]);
    wait_for("the light theme", || is_light(&desktop));
    let dark = ("org.freedesktop.appearance", "color-scheme", Value::from(1u32));
    portal
        .emit_signal(None::<&str>, path, "org.freedesktop.portal.Settings", "SettingChanged", &dark)
        .unwrap();
    wait_for("the dark theme", || !is_light(&desktop));
}

#[test]
fn the_language_follows_the_locale_or_the_menu_and_the_choices_are_remembered() {
    let mut desktop = Desktop::with_scene(CUBE);
    let areas = [desktop.area(MENU_BAR), desktop.area(READOUT), desktop.area(SIDEBAR)];
    let english = areas.map(|area| desktop.settled(area));
    desktop.start(&["scene.toml"], &[("LANG", "zh_CN.UTF-8")]);
    let chinese = areas.map(|area| desktop.settled(area));
    assert!(
        english.iter().zip(&chinese).all(|(english, chinese)| differing(english, chinese, 8) > 200)
    );

    desktop.choose_menu(["视图(V)", "语言", "English"]);
    let [menus, readout, sidebar] = areas.map(|area| desktop.settled(area));
    assert_eq!([differing(&menus, &english[0], 8), differing(&sidebar, &english[2], 8)], [0, 0]);
    // The locale still chooses the readout's font.
    assert!(differing(&readout, &chinese[1], 8) > 200);
    desktop.choose_menu(["View", "Theme", "Light Theme"]);
    desktop.input(&["getactivewindow", "windowsize", "--sync", "900", "600"]);
    let readout = desktop.settled(READOUT);
    desktop.keys("ctrl+q");
    desktop.wait_for_exit();

    desktop.start_at_last_size(&["scene.toml"], &[("LANG", "zh_CN.UTF-8")]);
    wait_for("the same choices", || {
        is_light(&desktop) && differing(&desktop.shot(READOUT), &readout, 1) == 0
    });
    let geometry =
        desktop.command("xdotool").args(["getactivewindow", "getwindowgeometry"]).output();
    assert!(String::from_utf8(geometry.unwrap().stdout).unwrap().contains("900x600"));
}

#[test]
fn the_sheet_of_shortcuts_opens_and_closes() {
    let desktop = Desktop::with_scene(CUBE);
    let before = desktop.settled(PICTURE);
    desktop.keys("F1");
    assert_eq!(desktop.control(DIALOG).name, "Shortcuts");
    desktop.wait_for_change(PICTURE, &before);
    desktop.keys("Delete Escape");
    assert_eq!(differing(&desktop.settled(PICTURE), &before, 0), 0);
}
