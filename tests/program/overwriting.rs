//! What the commands may replace, and what they leave behind.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::time::Duration;

use image::{Rgb, RgbImage};

use crate::support::*;

const SHADER: &str = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }";

fn save_image(folder: &Folder, name: &str, color: [u8; 3]) {
    folder.write(name, "");
    RgbImage::from_pixel(16, 16, Rgb(color)).save(folder.path(name)).unwrap();
}

/// Every file in a subfolder, hidden ones too.
fn contents(folder: &Folder, name: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = std::fs::read_dir(folder.path(name)).unwrap().map(Result::unwrap);
    let files = entries.filter(|entry| entry.path().is_file());
    files
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()))
        .collect()
}

/// Asserts that the command fails, names `path`, and changes nothing in that file's folder.
#[track_caller]
fn assert_refused(folder: &Folder, arguments: &[&str], path: &str) {
    let inside = path.rsplit_once('/').map_or(".", |(parent, _)| parent);
    let before = contents(folder, inside);
    let output = folder.run(arguments);
    assert_eq!(output.status.code(), Some(1), "{arguments:?}");
    assert!(errors(&output).contains(path), "{arguments:?}: {}", errors(&output));
    assert!(contents(folder, inside) == before, "{arguments:?}");
}

#[test]
fn a_side_file_is_replaced_only_if_the_same_export_wrote_it_or_by_force() {
    for (input, output, side_file) in [
        ("example:earth", "s.obj", "s.mtl"),
        ("example:earth", "s.obj", "s-texture-1.png"),
        ("shape:box", "s.frag", "s.vert"),
    ] {
        let folder = Folder::new();
        let arguments = ["export", input, "-o", output];
        folder.write(output, "named by the user");
        folder.write(side_file, "the user's work");
        assert_refused(&folder, &arguments, side_file);
        export(&folder, input, &format!("{output} --force"));
        let first = contents(&folder, ".");
        std::fs::remove_file(folder.path(output)).unwrap();
        export(&folder, input, output);
        assert!(contents(&folder, ".") == first);

        folder.write(side_file, [b" ", &first[side_file][..]].concat());
        assert_refused(&folder, &arguments, side_file);
    }
}

#[test]
fn a_sealed_texture_is_a_sound_png() {
    let folder = Folder::new();
    export(&folder, "example:earth", "s.obj");
    let described =
        output_of(&folder, "identify", &["-regard-warnings", "-format", "%c", "s-texture-1.png"]);
    assert!(described.starts_with("Shapelight export "), "{described}");
}

#[test]
fn the_side_files_of_another_export_are_not_replaced() {
    let folder = Folder::new();
    export(&folder, "shape:box", "my_part.obj");
    assert_refused(&folder, &["export", "shape:box", "-o", "my part.obj"], "my_part.mtl");
}

#[test]
fn nothing_that_the_scene_refers_to_is_replaced_even_by_force() {
    let folder = Folder::new();
    for name in ["hidden.png", "part.png", "uniform.png", "unused.png", "used.png", "sky.png"] {
        save_image(&folder, name, [255, 0, 0]);
    }
    for name in ["off.frag", "pair.vert"] {
        folder.write(name, SHADER);
    }
    folder
        .write("hidden.obj", "mtllib library.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    folder.write("library.mtl", "newmtl a\nmap_Kd used.png\nnewmtl b\nmap_Kd unused.png\n");
    folder.write(
        "s.toml",
        "version = 1\nrender.environment = 'sky.png'\n\
         [[object]]\nshape.type = 'box'\n\
         material = { model = 'phong', fragment = 'off.frag', vertex = 'pair.vert', uniforms.map = 'uniform.png' }\n\
         [[object]]\nshape.type = 'box'\nvisible = false\n\
         material.diffuse_map = 'hidden.png'\nparts.top.diffuse_map = 'part.png'\n\
         [[object]]\nfile = 'hidden.obj'\nvisible = false\n",
    );
    symlink("hidden.png", folder.path("link.png")).unwrap();
    symlink("s.toml", folder.path("scene.png")).unwrap();
    symlink("hidden.obj", folder.path("model.toml")).unwrap();
    assert_refused(&folder, &["export", "s.toml", "-o", "model.toml"], "model.toml");
    for name in ["hidden", "part", "uniform", "unused", "used", "sky", "link", "scene"] {
        let path = format!("{name}.png");
        assert_refused(&folder, &["render", "s.toml", "-o", &path], &path);
    }
    assert_refused(&folder, &["bench", "s.toml", "-o", "hidden.png"], "hidden.png");
    assert_refused(&folder, &["compare", "s.toml", "used.png", "-o", "part.png"], "part.png");
    for (output, named) in [
        ("off.frag", "off.frag"),
        ("pair.frag", "pair.vert"),
        ("hidden.obj", "hidden.obj"),
        ("library.obj", "library.mtl"),
    ] {
        assert_refused(&folder, &["export", "s.toml", "--force", "-o", output], named);
    }
}

#[test]
fn the_unused_map_of_a_texture_set_is_not_replaced() {
    let folder = Folder::new();
    save_image(&folder, "set/wall_color.png", [255, 0, 0]);
    save_image(&folder, "set/wall_displacement.png", [9, 9, 9]);
    let unused = "set/wall_displacement.png";
    assert_refused(&folder, &["render", "set", "-o", unused], unused);
}

#[test]
fn an_export_that_runs_out_of_room_leaves_the_old_one_whole() {
    let folder = Folder::new();
    save_image(&folder, "red.png", [255, 0, 0]);
    export(&folder, "red.png", "s.obj");
    let before = contents(&folder, ".");
    // One limit stops the OBJ after its texture would fit, and one the texture after the OBJ.
    for input in [
        "shape:sphere --set object.0.material.diffuse_map=red.png",
        "shape:box --set object.0.material.diffuse_map=builtin:earth",
    ] {
        let script =
            format!("trap '' XFSZ; ulimit -f 40; exec '{PROGRAM}' export {input} -o s.obj");
        let output = folder.command("sh").args(["-c", &script]).output().unwrap();
        assert!(errors(&output).contains("cannot be written"), "{}", errors(&output));
        assert!(contents(&folder, ".") == before);
    }
}

#[test]
fn a_killed_export_leaves_no_file() {
    let folder = Folder::new();
    folder.write("out/kept.txt", "");
    let mut command = folder.command(PROGRAM);
    command.args([
        "export",
        "shape:sphere",
        "-o",
        "out/s.obj",
        "--set=object.0.shape.segments=2000",
    ]);
    let mut program =
        command.arg("--set=object.0.shape.rings=1000").stderr(Stdio::null()).spawn().unwrap();
    let is_writing = |id: u32| {
        let mut open = std::fs::read_dir(format!("/proc/{id}/fd")).unwrap().flatten();
        open.any(|file| file.path().read_link().is_ok_and(|to| to.starts_with(folder.path("out"))))
    };
    while !is_writing(program.id()) {
        assert!(program.try_wait().unwrap().is_none(), "it ended before it could be killed");
        std::thread::sleep(Duration::from_millis(5));
    }
    program.kill().unwrap();
    program.wait().unwrap();
    // On a file system without unnamed files, it is the next export that tidies up.
    export(&folder, "shape:box", "out/s.stl");
    assert_eq!(Vec::from_iter(contents(&folder, "out").into_keys()), ["kept.txt", "s.stl"]);
}

#[test]
fn the_last_frames_of_a_longer_animation_are_named_and_kept() {
    let folder = Folder::new();
    let animate = |flags: &[&str]| {
        let output =
            folder.run(&[&["render", "shape:box", "-o=t.png", "--size=8x8"], flags].concat());
        assert!(output.status.success());
        errors(&output)
    };
    folder.write("t-old.png", "");
    assert!(!animate(&["--frames=5"]).contains("warning"));
    assert!(!animate(&["--frames=5", "--range=1-2"]).contains("warning"));
    let warning = animate(&["--frames=3"]);
    assert!(warning.contains("2 in all: `t-0003.png`, `t-0004.png`."), "{warning}");
    assert!(folder.path("t-0004.png").exists());
}

#[test]
fn a_scene_behind_a_link_keeps_the_paths_of_its_real_folder() {
    let folder = Folder::new();
    let scene = "version = 1\n[[object]]\nshape.type = 'box'\n\
                 material = { model = 'unlit', diffuse_map = 'map.png' }\n";
    folder.write("real/s.toml", scene);
    save_image(&folder, "real/map.png", [255, 0, 0]);
    save_image(&folder, "links/map.png", [0, 0, 255]);
    symlink("../real/s.toml", folder.path("links/s.toml")).unwrap();
    assert_eq!(folder.render("links/s.toml", "9x9", &[])[(4, 4)].0, [255, 0, 0]);
    for input in ["links/s.toml", "real/s.toml"] {
        export(&folder, input, "links/s.toml");
        assert_eq!(std::fs::read_to_string(folder.path("real/s.toml")).unwrap(), scene);
        assert!(folder.path("links/s.toml").is_symlink());
    }

    // One file that is only beside the link does not take the others there.
    save_image(&folder, "links/glow.png", [0, 0, 0]);
    let glow = ["--set=object.0.material.emissive_map=glow.png"];
    assert_eq!(folder.render("links/s.toml", "9x9", &glow)[(4, 4)].0, [255, 0, 0]);

    // As release 0.1.0 saved it through the link.
    std::fs::remove_file(folder.path("real/map.png")).unwrap();
    assert_eq!(folder.render("links/s.toml", "9x9", &[])[(4, 4)].0, [0, 0, 255]);
    export(&folder, "links/s.toml", "links/s.toml");
    assert_eq!(folder.render("real/s.toml", "9x9", &[])[(4, 4)].0, [0, 0, 255]);
}

#[test]
fn an_input_stays_one_when_an_override_displaces_it() {
    let folder = Folder::new();
    save_image(&folder, "photo.png", [255, 0, 0]);
    let other_map = "--set=object.0.material.diffuse_map=builtin:checker";
    assert_refused(&folder, &["render", "photo.png", "-o", "photo.png", other_map], "photo.png");
    export(&folder, "shape:box", "a.stl");
    let other_shape = "--set=object.0.shape={type='cone'}";
    assert_refused(&folder, &["export", "a.stl", "-o", "a.stl", other_shape], "a.stl");
}

#[test]
fn side_files_go_beside_the_file_that_a_link_leads_to() {
    let folder = Folder::new();
    folder.write("out/real.obj", "");
    symlink("out/real.obj", folder.path("link.obj")).unwrap();
    for _ in 0..2 {
        export(&folder, "example:earth", "link.obj");
    }
    for input in ["link.obj", "out/real.obj"] {
        assert_eq!(errors(&folder.run(&["info", input])), "");
    }
}
