//! Groups that combine, as the commands draw, measure and export them.

use std::f64::consts::TAU;

use crate::check::codes;
use crate::export::read_back;
use crate::support::*;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// A red cube with a blue pit in its front.
const PIT: &str = "version = 1
camera = { position = [0, 0, 9], fov = 20 }
[[object]]
name = 'Solid'
combine = 'difference'
[[object]]
name = 'Block'
parent = 'Solid'
shape = { type = 'box', size = 2 }
material = { model = 'unlit', diffuse = [1, 0, 0] }
[[object]]
name = 'Tool'
parent = 'Solid'
shape = { type = 'box', size = 1 }
position = [0, 0, 1]
material = { model = 'unlit', diffuse = [0, 0, 1] }
";

fn volume(folder: &Folder, arguments: &[&str]) -> f64 {
    let objects = &info(folder, arguments)["objects"];
    assert!(objects[0]["closed"] == true && objects[1].is_null(), "{objects}");
    objects[0]["volume"].as_f64().unwrap()
}

#[test]
fn faces_keep_their_materials_and_the_probe_names_their_child() {
    let folder = Folder::new();
    folder.write("a.toml", PIT);
    let picture = folder.render("a.toml", "100x100", &[]);
    assert_eq!([50, 25].map(|x| picture.get_pixel(x, 50).0), [BLUE, RED]);
    assert!(
        output_of(&folder, PROGRAM, &["probe", "a.toml", "50", "50", "--size=100x100"])
            .contains("Tool")
    );
    assert_eq!(codes(&folder, &["a.toml"]), [""; 0]);
    export(&folder, "a.toml", "a.glb");
    let again = folder.render(
        "a.glb",
        "100x100",
        &[
            "--set=camera.position=[0,0,9]",
            "--set=camera.target=[0,0,0]",
            "--set=camera.fov=20",
            "--set=render.tone_map=none",
        ],
    );
    assert_eq!([50, 25].map(|x| again.get_pixel(x, 50).0), [BLUE, RED]);
}

#[test]
fn a_solid_follows_its_children_and_its_own_transform() {
    let folder = Folder::new();
    folder.write("a.toml", PIT);
    for (change, expected) in [
        ("object.0.combine=difference", 7.5),
        ("object.0.combine=union", 8.5),
        ("object.0.combine=intersection", 0.5),
        ("object.2.position=[0,0,0.5]", 7.0),
        ("object.2.position=[0,0,1.5]", 8.0),
        ("object.2.visible=false", 8.0),
        ("object.0.scale=[-2,1,1]", 15.0),
    ] {
        assert!(
            (volume(&folder, &["a.toml", "--set", change]) - expected).abs() < 1e-5,
            "{change}"
        );
    }
}

#[test]
fn a_model_is_a_child_like_a_shape() {
    let folder = Folder::new();
    export(&folder, "shape:box", "tool.stl --scale 1");
    folder.write("a.toml", PIT.replace("shape = { type = 'box', size = 1 }", "file = 'tool.stl'"));
    assert!((volume(&folder, &["a.toml"]) - 7.5).abs() < 1e-5);
}

#[test]
fn an_open_child_is_named_and_nothing_is_exported() {
    let folder = Folder::new();
    folder.write("a.toml", PIT.replace("type = 'box', size = 1", "type = 'plane'"));
    for command in [
        &["export", "a.toml", "-o=a.stl"][..],
        &["render", "a.toml", "-o=a.png"],
        &["info", "a.toml"],
    ] {
        let output = folder.run(command);
        let message = errors(&output);
        assert!(
            !output.status.success()
                && message.contains("`Tool` is not closed. It has 4 open edges"),
            "{message}"
        );
    }
    assert!(!folder.path("a.stl").exists());
}

#[test]
fn another_reader_finds_the_prints_watertight() {
    let folder = Folder::new();
    // Two cubes that touch along an edge, a flush hole, and letters that stand exactly on their plate.
    let touching =
        PIT.replace("'difference'", "'union'").replace("[0, 0, 1]\nmat", "[0, 1.5, 1.5]\nmat");
    let flush = PIT.replace(
        "type = 'box', size = 1",
        "type = 'cylinder', radius = 0.5, height = 2, segments = 8",
    );
    let flush = flush.replace("[0, 0, 1]\nmat", "[0.1, 0, 0]\nmat");
    let letters = PIT
        .replace("'difference'", "'union'")
        .replace("type = 'box', size = 1", "type = 'text', text = 'B8田', size = 0.6, depth = 0.2");
    let letters = letters.replace("[0, 0, 1]\nmat", "[0, 0, 1.1]\nmat");
    for (name, scene) in [("touching", touching), ("flush", flush), ("letters", letters)] {
        folder.write(&format!("{name}.toml"), scene);
    }
    let known = [("touching.toml", Some(9.0)), ("flush.toml", Some(8.0 - 2.0 * (TAU / 8.0).sin()))];
    let others = ["letters.toml", "example:name-plate", "shape:text", "shape:extrusion"]
        .map(|input| (input, None));
    for (input, expected) in known.into_iter().chain(others) {
        let expected = expected.unwrap_or_else(|| volume(&folder, &[input]));
        for name in ["a.stl", "a.3mf"] {
            export(&folder, input, &format!("{name} --scale 1"));
            let found = watertight_volume(&read_back(&folder, name));
            assert!((found / expected - 1.0).abs() < 1e-5, "{input} as {name}: {found}");
        }
    }
    assert_eq!(info(&folder, &["letters.toml"])["objects"][0]["shells"], 1);
}

#[test]
fn a_mesh_that_cannot_be_built_is_refused_at_its_line_and_at_its_time() {
    let folder = Folder::new();
    let text = |keys: &str| format!("[[object]]\nshape.type = 'text'\nshape.depth = 1\n{keys}\n");
    folder.write(
        "a.toml",
        format!("version = 1\n{}{}", text("shape.bevel = 0.01"), text("shape.bevel = 0.3")),
    );
    assert!(errors(&folder.run(&["info", "a.toml"])).starts_with("error: a.toml:9:"));

    let track = "[[track]]\ntarget = 'object.0.shape.bevel'\ntimes = [0, 1]\nvalues = [0.01, 0.3]";
    folder.write("a.toml", format!("version = 1\n{}{track}", text("")));
    assert!(volume(&folder, &["a.toml"]) > 0.0);
    for command in [
        "info --time=1",
        "export --time=1 -o=a.stl",
        "render --time=1 -o=a.png",
        "render --frames=4 --size=9x9 -o=a.gif",
    ] {
        let output = folder.run(&Vec::from_iter(command.split(' ').chain(["a.toml"])));
        assert!(
            !output.status.success() && errors(&output).contains("nothing of the front"),
            "{command}: {}",
            errors(&output)
        );
    }
}
