//! `shapelight export` to a scene file, and the scenes of earlier releases.

use std::fs;

use crate::support::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn export(folder: &Folder, input: &str, output: &str, flags: &[&str]) -> Vec<u8> {
    let result = folder.run(&[&["export", input, "-o", output], flags].concat());
    assert!(result.status.success(), "{input}: {}", errors(&result));
    fs::read(folder.path(output)).unwrap()
}

#[test]
fn the_scenes_of_version_1_draw_their_pictures() {
    let files = fs::read_dir(format!("{FIXTURES}/version-1")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let scenes = Vec::from_iter(paths.filter(|path| path.extension().unwrap() == "toml"));
    assert!(scenes.len() >= 7, "release 0.1.0 came with seven");
    for scene in scenes {
        let name = scene.to_str().unwrap();
        let picture = Folder::new().render(name, "480x240", &["--time=1"]);
        let expected = image::open(scene.with_extension("png")).unwrap().into_rgb8();
        // Drivers may differ on which side of an edge a pixel's centre lies.
        assert!(differing(&picture, &expected, 3) < 60, "{name}");
    }
}

#[test]
fn any_input_becomes_a_scene_that_draws_the_same_from_another_folder() {
    let folder = Folder::new();
    folder.write("in/a b#.png", fs::read(format!("{FIXTURES}/version-1/tile.png")).unwrap());
    folder.write("deep/er/keep", "");
    std::os::unix::fs::symlink("deep/er", folder.path("link")).unwrap();
    let fixture = format!("{FIXTURES}/version-1/scene.toml");
    for input in ["example:six-lights", "shape:cone", "in/a b#.png", &fixture] {
        let text = String::from_utf8(export(&folder, input, "link/out.toml", &[])).unwrap();
        assert!(!text.contains("\"/"), "paths are relative: {text}");
        assert_eq!(
            folder.render("link/out.toml", "96x64", &[]),
            folder.render(input, "96x64", &[])
        );
    }
}

#[test]
fn a_path_that_has_been_to_another_folder_and_back_is_short_again() {
    let (folder, text) = (
        Folder::new(),
        "version = 1\n[[object]]\nshape.type = 'box'\nmaterial.diffuse_map = \"map.png\"\n",
    );
    folder.write("a/first.toml", text);
    folder.write("b/keep", "");
    export(&folder, "a/first.toml", "b/second.toml", &[]);
    assert_eq!(export(&folder, "b/second.toml", "a/third.toml", &[]), text.as_bytes());
}

#[test]
fn a_scene_is_saved_as_utf_8_and_keeps_all_but_the_changed_line() {
    let folder = Folder::new();
    let text = fs::read_to_string(format!("{FIXTURES}/spellings.toml")).unwrap();
    let plain: fn(&str) -> Vec<u8> = |text| text.into();
    let windows: fn(&str) -> Vec<u8> =
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into();
    let utf_16: fn(&str) -> Vec<u8> =
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (opened, saved) in [(plain, plain), (windows, windows), (utf_16, plain)] {
        folder.write("a.toml", opened(&text));
        assert_eq!(export(&folder, "a.toml", "b.toml", &[]), saved(&text));
        let changed = export(&folder, "a.toml", "a.toml", &["--set=render.cull=true"]);
        assert_eq!(changed, saved(&text.replace("cull=false", "cull=true")));
    }
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.write("a.toml", "old");
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" export example:six-lights -o a.toml";
    let output = folder.command("sh").args(["-c", script, PROGRAM]).output().unwrap();
    assert!(
        output.status.code() == Some(1) && errors(&output).contains("`a.toml` cannot be written")
    );
    assert_eq!(fs::read(folder.path("a.toml")).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_picture_is_not_written_over_an_image_that_it_shows() {
    let folder = Folder::new();
    let tile = fs::read(format!("{FIXTURES}/version-1/tile.png")).unwrap();
    folder.write("a.png", &tile);
    assert!(
        errors(&folder.run(&["render", "a.png", "-o", "./a.png"])).contains("would be overwritten")
    );
    assert_eq!(fs::read(folder.path("a.png")).unwrap(), tile);
}

#[test]
fn the_locale_sets_the_language_of_errors() {
    let output = Folder::new()
        .command(PROGRAM)
        .args(["render", "gone.toml", "-o", "a.png"])
        .env("LANG", "zh_CN.UTF-8")
        .output();
    assert!(errors(&output.unwrap()).contains("`gone.toml` 不存在。"));
}
