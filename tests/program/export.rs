//! `shapelight info`, and exported files as other people's programs read them.

use std::fs;

use glam::DVec3;
use serde_json::{Value, json};

use crate::support::*;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

/// A mirrored, stretched and spinning scene, with names that mean something in one format or
/// another.
const AWKWARD: &str = r#"version = 1
[[object]]
name = "../a b\nv 9 9 9 */ \\\"\u001b"
shape = { type = "cylinder", top_radius = 0, segments = 5, top_color = [1, 0, 0] }
scale = [-1, 2, 3]
spin = [10, 20, 30]
material = { diffuse_map = "builtin:die-1", emissive = 3, diffuse = 2 }
parts.top.diffuse = 0
[[object]]
name = "1 名"
shape.type = "box"
position = [9, 0, 0]
[[object]]
name = "1 名"
shape.type = "box"
position = [0, 0, -9]
[[light]]
type = "spot"
inner = 120
outer = 120
"#;

fn inputs(folder: &Folder) -> Vec<String> {
    folder.write("awkward.toml", AWKWARD);
    let fixtures = ["scene", "flat", "shapes", "materials"]
        .map(|name| format!("{TESTS}/fixtures/version-1/{name}.toml"));
    ["awkward.toml", "example:can", "example:six-lights", "example:sun-earth-moon"]
        .map(String::from)
        .into_iter()
        .chain(fixtures)
        .collect()
}

/// The triangles in world space, as assimp reads them.
pub fn read_back(folder: &Folder, name: &str) -> Vec<[DVec3; 3]> {
    output_of(folder, "assimp", &["export", name, "read.stl", "-fstl", "-ptv"]);
    let text = fs::read_to_string(folder.path("read.stl")).unwrap();
    let corners = text.lines().filter_map(|line| line.trim().strip_prefix("vertex "));
    let corners: Vec<_> = corners
        .map(|line| {
            DVec3::from_slice(&Vec::from_iter(
                line.split(' ').map(|number| number.parse().unwrap()),
            ))
        })
        .collect();
    corners.as_chunks().0.to_vec()
}

fn bounds(triangles: &[[DVec3; 3]]) -> [DVec3; 2] {
    [DVec3::min, DVec3::max]
        .map(|pick| triangles.as_flattened().iter().copied().reduce(pick).unwrap())
}

#[test]
fn info_measures_each_object_in_world_space() {
    let folder = Folder::new();
    let flags = [
        "shape:box",
        "--set=object.0.scale=[-1,2,3]",
        "--set=object.0.position=[5,0,0]",
        "--set=object.0.spin=[45,0,0]",
        "--time=2",
    ];
    let report = info(&folder, &flags);
    for (key, expected) in [
        ("vertices", json!(24)),
        ("triangles", json!(12)),
        ("closed", json!(true)),
        ("area", json!(22.0)),
        ("volume", json!(6.0)),
        ("name", json!("Box")),
    ] {
        assert_eq!(report["objects"][0][key], expected, "{key}");
    }
    let high: [f64; 3] = serde_json::from_value(report["bounds"]["max"].clone()).unwrap();
    assert!(DVec3::from(high).abs_diff_eq(DVec3::new(5.5, 1.5, 1.0), 1e-12));
    assert_eq!(info(&folder, &["shape:disc"])["objects"][0]["closed"], false);
    assert_eq!(info(&folder, &["example:six-lights"])["triangles"], 120);

    folder.write("awkward.toml", AWKWARD);
    let text = output_of(&folder, PROGRAM, &["info", "awkward.toml"]);
    assert!(text.contains("Volume     1 (exact)") && !text.contains('\x1b'), "{text}");
}

#[test]
fn assimp_reads_every_format_back_with_the_same_count_and_bounds() {
    let folder = Folder::new();
    for input in inputs(&folder) {
        let report = info(&folder, &[&input, "--time=1"]);
        let expected = ["min", "max"].map(|key| {
            DVec3::from_array(serde_json::from_value(report["bounds"][key].clone()).unwrap())
        });
        for output in ["a.glb", "a.gltf", "a.obj", "a.stl", "a.stl --text", "a.ply", "a.ply --text"]
        {
            export(&folder, &input, &format!("{output} --time=1"));
            let triangles = read_back(&folder, output.split(' ').next().unwrap());
            assert_eq!(report["triangles"], triangles.len(), "{input} {output}");
            assert!(
                bounds(&triangles)
                    .iter()
                    .zip(expected)
                    .all(|(found, corner)| found.abs_diff_eq(corner, 1e-4)),
                "{input} {output}"
            );
        }
    }
}

#[test]
fn a_mirrored_object_stays_outward_and_an_stl_can_be_turned() {
    let folder = Folder::new();
    for output in ["a.obj", "a.stl", "a.ply", "a.glb"] {
        export(&folder, "shape:box", &format!("{output} --set=object.0.scale=[-1,2,3]"));
        let volume: f64 =
            read_back(&folder, output).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        assert!((volume - 6.0).abs() < 1e-6, "{output}: {volume}");
    }
    export(&folder, "shape:box", "a.stl --z-up --set=object.0.position=[1,2,3]");
    assert_eq!(bounds(&read_back(&folder, "a.stl"))[0], DVec3::new(0.5, -3.5, 1.5));
    export(&folder, "shape:box", "a.stl --z-up --on-bed --set=object.0.position=[1,2,3]");
    assert_eq!(bounds(&read_back(&folder, "a.stl"))[0], DVec3::new(0.5, -3.5, 0.0));
}

#[test]
fn the_khronos_validator_finds_no_error_and_no_warning() {
    let folder = Folder::new();
    for input in inputs(&folder) {
        for output in ["a.glb", "a.gltf"] {
            export(&folder, &input, output);
            let report: Value = serde_json::from_str(&output_of(
                &folder,
                "node",
                &[&format!("{TESTS}/program/validate-gltf.js"), output],
            ))
            .unwrap();
            let faults = report["issues"]["messages"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|message| message["severity"].as_u64() < Some(2));
            assert_eq!(faults.collect::<Vec<_>>(), [&Value::Null; 0], "{input}");
        }
    }
}

#[test]
fn a_gltf_has_the_names_the_lights_and_the_camera_and_shares_equal_meshes() {
    let folder = Folder::new();
    let warning = export(&folder, "example:six-lights", "a.gltf");
    let file: Value = serde_json::from_slice(&fs::read(folder.path("a.gltf")).unwrap()).unwrap();
    // The specular map is there twice: encoded as sRGB for glTF, and as it is for our Phong keys.
    assert_eq!(
        ["meshes", "images", "cameras", "nodes"].map(|list| file[list].as_array().unwrap().len()),
        [1, 3, 1, 17]
    );
    assert!(warning.contains("ambient light"), "{warning}");

    folder.write("a.toml", "version = 1\nobject = [{ name = '名', shape.type = 'box', material.shininess = 30 }]\nlight = [{ type = 'point', color = [1, 0.5, 0], intensity = 2, attenuation = [0, 0, 1] }]");
    export(&folder, "a.toml", "a.gltf");
    let file: Value = serde_json::from_slice(&fs::read(folder.path("a.gltf")).unwrap()).unwrap();
    let light = &file["extensions"]["KHR_lights_punctual"]["lights"][0];
    assert_eq!(
        [&file["nodes"][0]["name"], &light["color"]],
        [&json!("名"), &json!([1.0, 0.5, 0.0])]
    );
    assert!((light["intensity"].as_f64().unwrap() - std::f64::consts::TAU).abs() < 1e-9);
    assert_eq!(file["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"], 0.5);
}

#[test]
fn an_obj_has_its_materials_and_textures_beside_it_whatever_the_names() {
    let folder = Folder::new();
    folder.write("awkward.toml", AWKWARD);
    folder.write("out/keep", "");
    assert!(
        errors(&folder.run(&["export", "awkward.toml", "-o", "out/my model.obj"]))
            .contains("lights, spin")
    );
    let mut names: Vec<_> =
        fs::read_dir(folder.path("out")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["keep", "my model.obj", "my_model-texture-1.png", "my_model.mtl"]);
    assert_eq!(
        folder.picture("out/my_model-texture-1.png"),
        image::open(format!("{TESTS}/../assets/textures/die-1.png")).unwrap().into_rgb8()
    );
    let report = output_of(&folder, "assimp", &["info", "out/my model.obj"]);
    assert!(
        report.contains("'my_model-texture-1.png'") && report.contains("object_1_名_2"),
        "{report}"
    );
}

#[test]
fn the_arrays_compile_and_give_a_closed_outward_mesh() {
    let folder = Folder::new();
    folder.write("awkward.toml", AWKWARD);
    export(&folder, "awkward.toml", "a.h");
    export(&folder, "awkward.toml", "a.rs");
    folder.write("main.c", r#"#include <stdio.h>
        #include "a.h"
        #define AT(i) (OBJECT_1_VERTICES + OBJECT_1_INDICES[i] * OBJECT_1_STRIDE_BYTES / 4)
        int main(void) {
            float volume = 0;
            for (int i = 0; i < OBJECT_1_INDEX_COUNT; i += 3) {
                const float *a = AT(i), *b = AT(i + 1), *c = AT(i + 2);
                volume += a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
            }
            printf("%g", volume / 6);
        }"#);
    output_of(
        &folder,
        "cc",
        &["-std=c99", "-pedantic", "-Wall", "-Werror", "main.c", "-o", "main"],
    );
    assert_eq!(output_of(&folder, folder.path("main").to_str().unwrap(), &[]), "1");
    let rustc = std::path::Path::new(env!("CARGO")).with_file_name("rustc");
    output_of(
        &folder,
        rustc.to_str().unwrap(),
        &["--crate-type=lib", "--emit=metadata", "-Dwarnings", "a.rs"],
    );
}

#[test]
fn one_object_can_be_exported_and_what_makes_no_sense_is_refused() {
    let folder = Folder::new();
    assert!(export(&folder, "example:shapes", "a.stl --object=Die").contains("textures"));
    assert_eq!(read_back(&folder, "a.stl").len(), 12);
    for (flags, status, reason) in [
        ("a.stl --object=Dei", 1, "Did you mean `Die`"),
        ("a.glb --set=object=[]", 1, "no visible object"),
        ("a.obj --z-up", 2, "--z-up does not apply"),
        ("a.fbx", 2, "must end in"),
    ] {
        let output = folder.run(
            &[&["export", "example:shapes", "-o"], &flags.split(' ').collect::<Vec<_>>()[..]]
                .concat(),
        );
        assert!(
            output.status.code() == Some(status) && errors(&output).contains(reason),
            "{}",
            errors(&output)
        );
    }
}

#[test]
fn long_names_keep_their_own_materials_and_blurred_triangles_are_named() {
    let folder = Folder::new();
    let stem = "1-a-long-name".repeat(5);
    assert!(!export(&folder, "shape:sphere", &format!("{stem}(red).obj")).contains("32-bit"));
    assert!(folder.path(&format!("{stem}(red).mtl")).exists());
    assert!(
        export(&folder, "shape:sphere", "a.ply --set=object.0.position=[1e6,0,1e6]")
            .contains("32-bit")
    );
}

#[test]
fn a_link_to_a_file_that_is_not_there_yet_is_followed() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("target.stl", folder.path("link.stl")).unwrap();
    export(&folder, "shape:box", "link.stl");
    assert!(folder.path("link.stl").is_symlink() && folder.path("target.stl").is_file());
}

#[test]
fn an_obj_says_that_it_cannot_hold_a_phong_highlight() {
    let warning = |model: &str| {
        export(&Folder::new(), "shape:box", &format!("a.obj --set=object.0.material.model={model}"))
    };
    assert!(warning("phong").contains("Phong") && !warning("blinn").contains("Phong"));
}
