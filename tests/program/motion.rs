//! Parents, tracks, clips, lessons and videos, through the commands.

use glam::{DQuat, DVec3};

use crate::models::{assert_same_box, corners};
use crate::support::*;

const ARM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1/arm.gltf");
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const BOX: &str = "camera = {}\nrender.background = 0\n[[object]]\nname = 'Box'\nshape.type = 'box'\nmaterial = { model = 'unlit', diffuse = [1, 0, 0] }\n";

fn track(target: &str, times: &str, values: &str) -> String {
    format!("[[track]]\ntarget = '{target}'\ntimes = {times}\nvalues = {values}\n")
}

#[test]
fn the_moon_is_where_its_nested_transforms_put_it() {
    let time: f64 = 2.5;
    let report = info(&Folder::new(), &["example:sun-earth-moon", "--time=2.5"]);
    let moon = report["objects"]
        .as_array()
        .unwrap()
        .iter()
        .find(|object| object["name"] == "Moon")
        .unwrap();
    let turned = |speed: f64, radius: f64| {
        DQuat::from_rotation_y((speed * time).to_radians()) * (radius * DVec3::X)
    };
    let centre = turned(15.0, 4.0) + turned(60.0, 1.15);
    assert_same_box(
        &corners(moon),
        &[(centre - 0.17).to_array(), (centre + 0.17).to_array()].concat(),
        1e-2,
        "the moon",
    );
    assert_eq!(moon["parent"], "Month");
}

#[test]
fn a_scene_at_a_time_is_the_scene_with_those_values() {
    let folder = Folder::new();
    folder.write(
        "tint.frag",
        "uniform float glow = 0.0; out vec4 color; void main() { color = vec4(glow, 0.5, 0, 1); }",
    );
    let base = "camera = { position = [0, 2, 5], target = [0, 0, 0] }\nrender.floor = false\n\
        [[object]]\nname = 'Ball'\nshape.type = 'sphere'\n\
        [[object]]\nname = 'Ground'\nshape = { type = 'plane', size = 9 }\nposition = [0, -1, 0]\n\
        [[object]]\nname = 'Tile'\nshape.type = 'box'\nposition = [-2, 0, 0]\nmaterial = { model = 'custom', fragment = 'tint.frag' }\n\
        [[light]]\nname = 'Lamp'\ntype = 'point'\nposition = [2, 3, 2]\nshadows = true\n";
    for (target, values, middle) in [
        ("object.Ball.position", "[[0, 0, 0], [2, 1, 0]]", "[1,0.5,0]"),
        ("object.Ball.shape.radius", "[0.2, 1]", "0.6"),
        ("object.Ball.material.diffuse", "[[1, 0, 0], [0, 0, 1]]", "[0.5,0,0.5]"),
        ("object.Tile.material.uniforms.glow", "[0, 1]", "0.5"),
        ("light.Lamp.position", "[[2, 3, 2], [-4, 3, 2]]", "[-1,3,2]"),
        ("camera.fov", "[30, 90]", "60"),
        ("render.background", "[[0, 0, 0], [0.4, 0, 0]]", "[0.2,0,0]"),
    ] {
        let wanted = folder.render_text(base, "160x120", &[&format!("--set={target}={middle}")]);
        let moving = format!("{base}{}", track(target, "[0, 2]", values));
        assert!(
            differing(&folder.render_text(&moving, "160x120", &[]), &wanted, 3) > 50,
            "{target}"
        );
        // The shadow's bounds are those of the whole motion, which can shift its edge.
        let differing =
            differing(&folder.render_text(&moving, "160x120", &["--time=1"]), &wanted, 12);
        assert!(differing < 10, "{target}: {differing}");
    }
}

#[test]
fn the_probe_names_the_node_and_sees_the_pose_and_the_colour_of_the_picture() {
    let folder = Folder::new();
    let flags = [
        "--set=camera.position=[0,1,6]",
        "--set=camera.target=[0,1,0]",
        "--set=object.0.material.model='unlit'",
        crate::models::NO_TONE_MAP,
    ];
    let at = |clip: &str, time: &str| {
        [&flags[..], &[clip, time]].concat().into_iter().map(String::from).collect::<Vec<_>>()
    };
    let bent = at("--set=object.0.clip='Bend'", "--time=1.9");
    let bent = Vec::from_iter(bent.iter().map(String::as_str));
    let (x, y) = centre_of(&folder.render(ARM, "200x200", &bent), RED).unwrap();
    assert!(x < 65.0 && (y - 97.0).abs() < 4.0, "{x}, {y}");
    let [x, y] = [x, y].map(|coordinate| (coordinate as u32).to_string());
    assert_eq!(
        answer(&folder, &[&["probe", ARM, "--size=200x200", &x, &y], &bent[..]].concat()).1["node"],
        "Hand"
    );

    let swollen = at("--set=object.0.clip='Swell'", "--time=0.7");
    let picture =
        folder.render(ARM, "200x200", &Vec::from_iter(swollen.iter().map(String::as_str)));
    assert!(count(&picture, BLUE) > 100 && count(&picture, RED) == 0);
}

#[test]
fn broken_structure_and_motion_are_refused_by_their_cause() {
    let folder = Folder::new();
    let arm = std::fs::read_to_string(ARM).unwrap();
    folder.write("joint.gltf", arm.replace(r#""joints": [0, 1]"#, r#""joints": [0]"#));
    folder.write("arm.gltf", arm);
    let model = "[[object]]\nfile = 'arm.gltf'\n";
    for (scene, cause) in [
        (
            "[[object]]\nname = 'A'\nparent = 'B'\n[[object]]\nname = 'B'\nparent = 'A'".into(),
            "form a loop",
        ),
        (format!("{BOX}parent = 'Bix'"), "Bix"),
        (format!("{BOX}{}", track("object.Box.scale", "[2, 1]", "[1, 2]")), "do not rise"),
        (format!("{BOX}{}", track("object.Gone.scale", "[0]", "[1]")), "Gone"),
        (format!("{BOX}{}", track("object.Box.scale", "[0, 1]", "[1]")), "one value for each time"),
        (
            format!("{BOX}{}", track("object.Box.name", "[0]", "['a']")),
            "no number, vector or colour",
        ),
        (format!("{BOX}rotation = {{ axis = [0, 0, 0], angle = 3 }}"), "no length"),
        (format!("{model}clip = 'Bent'"), "Bend"),
        (format!("{model}nodes.Foot.visible = false"), "no node `Foot`"),
        ("[[object]]\nfile = 'joint.gltf'".into(), "joint"),
    ] {
        folder.write("scene.toml", format!("version = 1\n{scene}"));
        let output = folder.run(&["render", "scene.toml", "-o=a.png"]);
        assert!(
            output.status.code() == Some(1) && errors(&output).contains(cause),
            "{scene}: {}",
            errors(&output)
        );
    }
}

#[test]
fn a_video_has_the_frames_and_the_colours_of_its_scene() {
    let folder = Folder::new();
    folder.write(
        "scene.toml",
        format!(
            "version = 1\n{BOX}{}interpolation = 'step'",
            track(
                "object.Box.material.diffuse",
                "[0, 0.4, 0.8]",
                "[[1, 0, 0], [0, 0, 1], [0, 0, 1]]"
            )
        ),
    );
    for name in ["a.mp4", "a.webm"] {
        output_of(&folder, PROGRAM, &["render", "scene.toml", "--size=96x64", "-o", name]);
        output_of(&folder, "ffmpeg", &["-y", "-i", name, "f%d.png"]);
        assert!(folder.path("f20.png").exists() && !folder.path("f21.png").exists());
        for (frame, color) in [("f10.png", RED), ("f11.png", BLUE)] {
            assert!(is_near(folder.picture(frame)[(48, 32)].0, color, 6), "{name} {frame}");
        }
    }
    let output = folder
        .command(PROGRAM)
        .env("PATH", "")
        .args(["render", "scene.toml", "-o=b.mp4"])
        .output()
        .unwrap();
    assert!(
        errors(&output).contains("`ffmpeg`, which is not installed")
            && !folder.path("b.mp4").exists()
    );
}

#[test]
fn the_probe_reads_the_surface_under_a_pin() {
    let folder = Folder::new();
    folder.write("scene.toml", format!("version = 1\n{BOX}pin = [0, 0, 0.5]\nrotation = [0, 0, 0]\n[[light]]\ntype = 'point'\nposition = [3, 3, 3]"));
    assert_eq!(folder.render("scene.toml", "601x601", &[])[(300, 300)].0, RED);
}

#[test]
fn a_webp_is_exact_and_a_jpeg_is_near() {
    let folder = Folder::new();
    let wanted = folder.render("example:earth", "120x90", &[]);
    for (name, tolerance) in [("a.webp", 0), ("a.jpg", 30)] {
        output_of(&folder, PROGRAM, &["render", "example:earth", "--size=120x90", "-o", name]);
        output_of(&folder, "convert", &[name, "read.png"]);
        assert_eq!(differing(&folder.picture("read.png"), &wanted, tolerance), 0, "{name}");
    }
}

#[test]
fn a_saved_picture_can_hold_a_pin_names_captions_and_a_skeleton() {
    let folder = Folder::new();
    for (input, flag) in [
        ("shape:sphere", "--set=object.0.pin=[0,0.6,0.8]"),
        ("shape:sphere", "--set=render.names=true"),
        ("example:normal-matrix", "--set=render.captions=true"),
        (ARM, "--set=render.skeleton=true"),
    ] {
        let changed = differing(
            &folder.render(input, "640x480", &[]),
            &folder.render(input, "640x480", &[flag]),
            20,
        );
        assert!((100..30_000).contains(&changed), "{flag}: {changed}");
    }
}
