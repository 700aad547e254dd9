//! Models as the commands show and measure them.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::*;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const BACKGROUND: [u8; 3] = [41, 46, 56];
pub const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n";
pub const HEAD_ON: &str = "--set=camera={projection='orthographic',height=2}";

pub fn fixture(name: &str) -> String {
    format!("{FIXTURES}/models/{name}")
}

pub const NO_TONE_MAP: &str = "--set=render.tone_map='none'";

/// The middle pixel of a fixture's default picture.
pub fn middle_of(name: &str) -> [u8; 3] {
    Folder::new().render(&fixture(name), "320x240", &[])[(160, 120)].0
}

pub fn drawn(picture: &RgbImage) -> usize {
    picture.pixels().len() - count(picture, BACKGROUND)
}

pub fn corners(report: &Value) -> Vec<f64> {
    ["min", "max"]
        .iter()
        .flat_map(|end| report["bounds"][end].as_array().unwrap())
        .map(|number| number.as_f64().unwrap())
        .collect()
}

#[track_caller]
pub fn assert_same_box(found: &[f64], expected: &[f64], share: f64, what: &str) {
    let diagonal =
        (0..3).map(|axis| (expected[axis + 3] - expected[axis]).powi(2)).sum::<f64>().sqrt();
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= share * diagonal),
        "{what}: {found:?}, not {expected:?}"
    );
}

fn features(change: impl FnOnce(&mut Value)) -> String {
    let mut root =
        serde_json::from_slice(&std::fs::read(format!("{FIXTURES}/models/features.gltf")).unwrap())
            .unwrap();
    change(&mut root);
    root.to_string()
}

#[test]
fn what_assimp_writes_is_measured_as_its_source() {
    let folder = Folder::new();
    export(&folder, "shape:knot", "source.obj");
    let source = info(&folder, &["shape:knot"]);
    for (name, format) in [
        ("a.stl", "stl"),
        ("a.stl", "stlb"),
        ("a.ply", "ply"),
        ("a.obj", "obj"),
        ("a.glb", "glb2"),
        ("a.gltf", "gltf2"),
    ] {
        output_of(&folder, "assimp", &["export", "source.obj", name, &format!("-f{format}")]);
        let report = info(&folder, &[name]);
        assert_eq!(
            (&report["triangles"], &report["objects"][0]["closed"]),
            (&source["triangles"], &json!(true)),
            "{format}"
        );
        let [found, expected] =
            [&report, &source].map(|measured| measured["objects"][0]["volume"].as_f64().unwrap());
        assert!((found / expected - 1.0).abs() < 1e-5, "{format}");
    }
}

#[test]
fn bytes_in_the_16_bit_colours_of_a_ply_are_opaque() {
    let [red, green, blue] = middle_of("bytes-in-ushort-with-alpha.ply");
    assert!(red > 150 && red > green && green > blue, "{red} {green} {blue}");
}

#[test]
fn a_tiny_a_huge_and_a_far_model_look_like_a_unit_one() {
    let folder = Folder::new();
    let picture = |scale: f64, offset: f64| {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
            .map(|corner| corner.map(|part: f64| part * scale + offset));
        let lines = corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat();
        folder.write("a.obj", lines + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
        folder.render("a.obj", "96x96", &[])
    };
    let unit = picture(1.0, 0.0);
    for (scale, offset) in [(1e-9, 0.0), (1e12, 0.0), (0.01, 5e6), (1.0, 20.0)] {
        assert!(
            drawn(&unit) > 500 && differing(&picture(scale, offset), &unit, 2) < 10,
            "{scale} {offset}"
        );
    }
}

#[test]
fn a_flat_model_points_and_lines_are_seen_whichever_way_they_face() {
    let folder = Folder::new();
    // The last holds the direction that the camera usually has.
    for [a, b] in
        [["1 0 0", "0 1 0"], ["1 0 0", "0 0 1"], ["0 1 0", "0 0 1"], ["0.397 0.342 0.852", "0 1 0"]]
    {
        for (element, least) in [("f 1 2 3", 300), ("f 3 2 1", 300), ("l 1 2", 25), ("p 1 2 3", 24)]
        {
            folder.write("a.obj", format!("v 0 0 0\nv {a}\nv {b}\n{element}\n"));
            assert!(drawn(&folder.render("a.obj", "96x96", &[])) >= least, "{a}, {b}: {element}");
            assert!(
                drawn(&folder.render_text("object = [{ file = 'a.obj' }]", "96x96", &[])) >= least,
                "culled {a}, {b}: {element}"
            );
        }
    }
}

#[test]
fn a_texture_lies_upright_whatever_its_exif_tag_and_a_missing_one_is_a_warning() {
    let folder = Folder::new();
    let image = RgbImage::from_fn(16, 16, |x, y| {
        Rgb([if x < 8 { 255 } else { 0 }, if y < 8 { 255 } else { 0 }, 0])
    });
    let mut png = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut png);
    image::ImageEncoder::set_exif_metadata(
        &mut encoder,
        b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into(),
    )
    .unwrap();
    image.write_with_encoder(encoder).unwrap();
    folder.write("纹理/a b#1%.png", png);
    assert_ne!(folder.render_map("纹理/a b#1%.png", 16, 16), image);
    folder.write("纹理/m #1%.obj", SQUARE);
    folder.write("纹理/m #1%.mtl", "newmtl a\nillum 0\nmap_Kd a b#1%.png");
    export(&folder, "纹理/m #1%.obj", "scene.toml");
    for input in ["纹理/m #1%.obj", "scene.toml"] {
        assert_eq!(folder.render(input, "16x16", &[HEAD_ON]), image);
    }
    folder.write("纹理/m #1%.mtl", "newmtl a\nillum 0\nKd 0 0 1\nmap_Kd gone.png");
    assert!(errors(&folder.run(&["info", "scene.toml"])).contains("warning: "));
    assert_eq!(count(&folder.render("scene.toml", "16x16", &[HEAD_ON]), [0, 0, 255]), 256);
}

#[test]
fn a_grey_bump_map_is_heights() {
    let folder = Folder::new();
    // It rises toward the top right, so it faces a light from the bottom left.
    RgbImage::from_fn(64, 64, |x, y| Rgb([(2 * (x + 63 - y)) as u8; 3]))
        .save(folder.path("h.png"))
        .unwrap();
    folder.write("a.obj", SQUARE);
    folder.write("a.mtl", "newmtl a\nKs 0\nbump -bm 50 h.png");
    let lit = |way: &str| {
        folder.render(
            "a.obj",
            "16x16",
            &[HEAD_ON, &format!("--set=light=[{{type='directional',direction=[{way},-1]}}]")],
        )[(8, 8)][0]
    };
    assert!(lit("1,0") > lit("-1,0") + 20 && lit("0,1") > lit("0,-1") + 20);
}

#[test]
fn a_gltf_light_gives_the_brightness_of_the_specification() {
    let folder = Folder::new();
    // A grey, fully rough square two units below a point light, seen from straight above.
    folder.write("a.gltf", features(|root| {
        root["scenes"][0]["nodes"] = json!([0, 1]);
        root["nodes"] = json!([{ "mesh": 0, "translation": [-0.5, -0.5, 0] }, { "translation": [0, 0, 2], "extensions": { "KHR_lights_punctual": { "light": 0 } } }]);
        root["materials"][0] = json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1] } });
        root["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = 12.into();
    }));
    let light = 12.0 / 4.0 * (0.96 * 0.5 + 0.04 / 4.0) / std::f64::consts::PI;
    let expected = (255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055)).round() as u8;
    assert!(is_near(
        folder.render("a.gltf", "33x33", &[HEAD_ON, NO_TONE_MAP])[(16, 16)].0,
        [expected; 3],
        1
    ));

    for intensity in [54_351.0, 0.001] {
        folder.write(
            "a.gltf",
            features(|root| {
                root["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] =
                    intensity.into()
            }),
        );
        assert!(errors(&folder.run(&["info", "a.gltf"])).contains("is multiplied by"));
    }
}

#[test]
fn the_first_camera_is_used_if_it_sees_the_model_and_others_by_name() {
    let folder = Folder::new();
    folder.write("a.gltf", features(|_| ()));
    folder
        .write("away.gltf", features(|root| root["nodes"][7]["translation"] = json!([0, 0, -90])));
    let picture = |input, flag: &[&str]| folder.render(input, "64x64", flag);
    assert_eq!(
        picture("a.gltf", &[]),
        picture("a.gltf", &["--set=camera={position=[0,1,9],fov=40.10705}"])
    );
    assert_eq!(
        picture("a.gltf", &["--camera=Plan"]),
        picture("a.gltf", &["--set=camera={position=[0,1,5],projection='orthographic',height=8}"])
    );
    assert_eq!(picture("away.gltf", &[]), picture("a.gltf", &["--camera=frame"]));
}

#[test]
fn the_keys_of_a_scene_change_a_models_materials_under_either_model() {
    let folder = Folder::new();
    folder.write("a.obj", SQUARE);
    for statements in ["Kd 0 0 1\nKa 0 0 0.5\nKs 0", "Kd 0 0 1\nPr 1"] {
        folder.write("a.mtl", format!("newmtl a\n{statements}"));
        for key in ["material.diffuse", "material.base_color", "parts.A.diffuse"] {
            let [red, green, blue] =
                folder.render("a.obj", "8x8", &[HEAD_ON, &format!("--set=object.0.{key}=[1,0,0]")])
                    [(4, 4)]
                    .0;
            assert!(red > 150 && green == blue, "{statements} {key}");
        }
    }
}

#[test]
fn a_scene_with_a_wrong_model_fails_in_every_command() {
    let folder = Folder::new();
    folder.write("a.obj", SQUARE);
    folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    for (object, words) in [
        ("file = 'gone.stl'", "gone.stl` does not exist"),
        ("file = 'bad.obj'", "bad.obj:2: The index 2"),
        ("file = 'a.obj', parts.b.diffuse = 1", "no material `b`"),
        ("file = 'a.obj', shape.type = 'box'", "`file` is for a model"),
        ("shape.type = 'box', crease = 1", "`crease` is for a model"),
        ("file = 'https://localhost/a.stl'", "URL"),
    ] {
        folder.write("s.toml", format!("version = 1\nobject = [{{ {object} }}]"));
        for command in [
            &["info", "s.toml"][..],
            &["render", "s.toml", "-o", "a.png"],
            &["export", "s.toml", "-o", "a.glb"],
        ] {
            let output = folder.run(command);
            assert!(
                output.status.code() == Some(1) && errors(&output).contains(words),
                "{object}: {}",
                errors(&output)
            );
        }
    }
    assert!(
        errors(&folder.run(&["export", "a.obj", "-o", "a.obj"])).contains("would be overwritten")
    );
}
