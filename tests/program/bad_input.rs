//! Bad input gets its file, line, cause and cure, quickly and in little memory.

use std::time::{Duration, Instant};

use crate::support::{Folder, PROGRAM, errors};

const OBJECT: &str = "version = 1\n[[object]]\n";

/// Runs `render` within 2 GB, and expects status 1, these words, and the older output untouched.
#[track_caller]
fn assert_refused(folder: &Folder, arguments: &[&str], words: &[&str]) {
    folder.write("out.png", "older");
    let start = Instant::now();
    let mut command = folder.command("prlimit");
    let output = command
        .args(["--data=2000000000", PROGRAM, "render", "-o", "out.png"])
        .args(arguments)
        .output()
        .unwrap();
    let message = errors(&output);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message} lacks one of {words:?}");
    assert_eq!(message.lines().count(), 2, "a cause and a cure: {message}");
    assert_eq!(std::fs::read(folder.path("out.png")).unwrap(), b"older");
    assert!(start.elapsed() < Duration::from_secs(20), "{message}");
}

#[track_caller]
fn assert_scene_refused(text: impl AsRef<[u8]>, words: &[&str]) {
    let folder = Folder::new();
    folder.write("bad.toml", text);
    assert_refused(&folder, &["bad.toml"], words);
}

#[test]
fn a_wrong_key_or_value_is_pointed_at() {
    for (line, words) in [
        (
            "shape = { type = 'sphere', raduis = 1 }",
            ["bad.toml:3:28", "`raduis`", "Did you mean `radius`?"],
        ),
        ("shape = { type = 'shpere' }", ["bad.toml:3:18", "`shpere`", "Did you mean `sphere`?"]),
        (
            "shape = { type = 'sphere', radius = -1 }",
            ["bad.toml:3:37", "out of range", "from 0.000001"],
        ),
        ("shape = { type = 'sphere', radius = nan }", ["bad.toml:3:37", "NaN", "Use a number"]),
        (
            "shape = { type = 'sphere', rings = 2.5 }",
            ["bad.toml:3:36", "whole number", "Use a number"],
        ),
        (
            "shape = { type = 'sphere', radius = '1' }",
            ["bad.toml:3:37", "cannot be \"1\"", "without quotes"],
        ),
        ("shape = { type = 'sphere'", ["bad.toml:3:", "not valid TOML", "key = value"]),
        ("material.diffuse = 1", ["bad.toml:", "no `shape`", "Add a line"]),
    ] {
        assert_scene_refused(format!("{OBJECT}{line}"), &words);
    }
}

#[test]
fn a_wrong_version_or_encoding_is_refused() {
    assert_scene_refused("version = 2\nnew_key = 1", &["bad.toml:1:11", "newer", "Update"]);
    assert_scene_refused("", &["bad.toml:1:1", "no `version`"]);
    assert_scene_refused(b"version = 1\n# Gr\xf6\xdfe", &["bad.toml:2:5", "UTF-8"]);
    let unpaired_surrogate = "\u{feff}version = 1\n# ".encode_utf16().chain([0xd800, 0x20]);
    let bytes = Vec::from_iter(unpaired_surrogate.flat_map(u16::to_le_bytes));
    assert_scene_refused(bytes, &["bad.toml:2:3", "UTF-8"]);
}

#[test]
fn each_limit_is_named_with_the_value_found() {
    let ball = |count: u32| {
        format!("[[object]]\nshape = {{ type = 'sphere', segments = {count}, rings = 4001 }}\n")
    };
    assert_scene_refused(format!("version = 1\n{}", ball(100_000)), &["800,000,000", "40,000,000"]);
    assert_scene_refused(
        format!("version = 1\n{}", (4000..4007).map(ball).collect::<String>()),
        &["200,000,000"],
    );
    assert_scene_refused(
        format!("version = 1\n{}", "[[light]]\ntype = 'point'\n".repeat(65)),
        &["bad.toml:130:", "65", "64"],
    );
    assert_scene_refused(
        format!("version = 1\n{}", "[[object]]\n".repeat(5_000_000)),
        &["5,000,000", "100,000"],
    );
    assert_scene_refused(
        format!("version = 1\nx = [{}]", "1,".repeat(30_000_000)),
        &["30,000,002", "5,600,000"],
    );
    assert_scene_refused(
        format!("version = 1\nx = {}", "[".repeat(60_000_000)),
        &["60,000,000", "1,750,000"],
    );
    assert_scene_refused(format!("{}b = 1", "a.".repeat(2_000_000)), &["2,000,000", "1,750,000"]);
    assert_scene_refused("\n".repeat(40_000_000), &["40,000,001", "32,000,000"]);
    assert_scene_refused(vec![b' '; (64 << 20) + 1], &["67,108,865", "64 MiB"]);
    assert_refused(&Folder::new(), &["shape:box", "--size=16385x10"], &["16,385", "16,384"]);
}

#[test]
fn dense_files_within_the_limits_fit_in_memory() {
    assert_scene_refused(
        format!("version = 1\nx = [{}]", "{a=1},".repeat(1_000_000)),
        &["`x` is not a key"],
    );
    let dotted: String =
        (0..95_000).map(|index| format!("k{index}.a.a.a.a.a.a.a.a.a.a.a.a.a.a=1\n")).collect();
    assert_scene_refused(format!("version = 1\n{dotted}"), &["`k0` is not a key"]);
}

#[test]
fn a_missing_broken_or_huge_image_is_named_with_its_line() {
    let folder = Folder::new();
    let earth = include_bytes!("../../assets/textures/earth.jpg");
    folder.write("cut.jpg", &earth[..earth.len() / 2]);
    folder.write("cut.png", &include_bytes!("../../assets/textures/checker.png")[..9000]);
    folder.write("text.png", "not an image");
    folder.write("huge.tga", [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x30, 0x75, 0x30, 0x75, 24, 0]);
    assert!(folder.command("mkfifo").arg("pipe.png").status().unwrap().success());
    for (name, cause) in [
        ("gone.png", "does not exist"),
        ("cut.jpg", "cut off"),
        ("cut.png", "cannot be read as an image"),
        ("text.png", "cannot be read as an image"),
        ("huge.tga", "900,000,000"),
        ("pipe.png", "a pipe"),
        ("builtin:eart", "Did you mean `earth`?"),
        ("file://map.png", "URL"),
    ] {
        folder.write(
            "bad.toml",
            format!("{OBJECT}shape.type = 'box'\nmaterial.diffuse_map = '{name}'"),
        );
        assert_refused(&folder, &["bad.toml"], &["bad.toml:4:24", cause]);
    }
}

#[test]
fn a_wrong_input_or_override_is_refused() {
    let folder = Folder::new();
    assert_refused(&folder, &["example:eart"], &["Did you mean `earth`?"]);
    assert_refused(&folder, &["gone.toml"], &["gone.toml", "does not exist"]);
    assert_refused(&folder, &["shape:box", "--set=render.sampels=1"], &["--set", "`samples`"]);
    assert_refused(&folder, &["shape:box", "--set=object.3.scale=1"], &["--set", "from 0 to 0"]);
}

#[test]
fn a_name_from_a_file_cannot_steer_the_terminal() {
    assert_scene_refused("version = 1\n\"\\u001b[2J\" = 1", &["`\\u{1b}[2J`"]);
}

#[test]
fn help_needs_no_display_and_wrong_usage_is_status_2() {
    let folder = Folder::new();
    let version = String::from_utf8(folder.run(&["--version"]).stdout).unwrap();
    assert_eq!(version.trim(), concat!("shapelight ", env!("CARGO_PKG_VERSION")));
    assert!(String::from_utf8(folder.run(&["--help"]).stdout).unwrap().contains("render"));
    for arguments in [
        &["render", "shape:box"][..],
        &["--size=0x5"],
        &["--time=nan"],
        &["--set=x"],
        &["--nonsense"],
    ] {
        assert_eq!(folder.run(arguments).status.code(), Some(2), "{arguments:?}");
    }
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let output = Folder::new().run(&["render", "shape:box", "-o", "nowhere/out.png"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(errors(&output).contains("`nowhere/out.png` cannot be written"));
}

#[test]
fn a_missing_opengl_says_what_to_do() {
    let mut command = Folder::new().command(PROGRAM);
    command.current_dir("/").args(["render", "shape:box", "-o", "/nowhere/out.png"]);
    let output = command
        .env("LIBGL_ALWAYS_SOFTWARE", "1")
        .env("MESA_GL_VERSION_OVERRIDE", "2.1")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(errors(&output).contains("OpenGL 3.3 is not available"), "{}", errors(&output));
}
