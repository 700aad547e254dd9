//! Public test models, which are not part of the project. `SHAPELIGHT_CORPUS` names their folder.

use crate::models::{assert_same_box, corners, drawn};
use crate::round_trips::assert_glb_keeps_all;
use crate::support::*;

/// Models whose expected bounds leave out morphs, skins, lines and points.
const OTHERWISE_BOUNDED: [&str; 5] = ["Morph", "Skin", "Rigged", "Fox", "PrimitiveModes"];

/// The rows of `models.tsv`: the path, the triangle count and the two corners of the bounding box.
fn rows() -> Vec<[String; 4]> {
    let corpus = std::env::var("SHAPELIGHT_CORPUS").unwrap();
    let table = std::fs::read_to_string(format!("{corpus}/models.tsv")).unwrap();
    let row = |line| {
        Vec::from_iter(format!("{corpus}/{line}").split('\t').map(String::from)).try_into().unwrap()
    };
    let rows: Vec<_> = table.lines().skip(1).map(row).collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
#[ignore = "needs the corpus"]
fn each_model_has_its_triangles_its_bounds_and_a_picture() {
    let folder = Folder::new();
    for [path, triangles, low, high] in rows() {
        if path.contains("glTF-Draco") {
            let output = folder.run(&["info", &path]);
            assert!(
                output.status.code() == Some(1)
                    && errors(&output).contains("KHR_draco_mesh_compression"),
                "{path}"
            );
            continue;
        }
        let report = info(&folder, &[&path]);
        assert_eq!(report["triangles"].to_string(), triangles, "{path}");
        if low != "-" && !OTHERWISE_BOUNDED.iter().any(|word| path.contains(word)) {
            let expected: Vec<f64> =
                format!("{low} {high}").split(' ').map(|number| number.parse().unwrap()).collect();
            assert_same_box(&corners(&report), &expected, 1e-3, &path);
        }
        assert!(drawn(&folder.render(&path, "320x240", &[])) > 40, "{path}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_model_comes_back_from_a_glb() {
    let folder = Folder::new();
    rows()
        .iter()
        .filter(|[path, ..]| !path.contains("glTF-Draco"))
        .for_each(|[path, ..]| assert_glb_keeps_all(&folder, path, 20));
}

#[test]
#[ignore = "needs the corpus"]
fn only_the_unsound_models_have_findings() {
    // The first names textures that it does not have. In the second, edges run the same way twice,
    // and 26 of the 32 triangles face inward.
    let unsound = [
        ("pbr-mat-ext.obj", "missing-texture"),
        ("multibody.stl", "mixed-winding"),
        ("multibody.stl", "inside-out"),
    ];
    let folder = Folder::new();
    for [path, ..] in rows().iter().filter(|[path, ..]| !path.contains("glTF-Draco")) {
        let mut codes = crate::check::codes(&folder, &[path]);
        codes.dedup();
        let expected =
            unsound.iter().filter(|(name, _)| path.ends_with(name)).map(|(_, code)| *code);
        assert_eq!(codes, Vec::from_iter(expected), "{path}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn made_tangents_match_those_that_a_model_was_baked_with() {
    let folder = Folder::new();
    let corpus = std::env::var("SHAPELIGHT_CORPUS").unwrap();
    let name = "NormalTangentMirrorTest";
    let given = format!("{corpus}/models/gltf/{name}/glTF-Binary/{name}.glb");
    let mut bytes = std::fs::read(&given).unwrap();
    // An attribute whose name starts with an underscore is ignored.
    let attribute = memchr::memmem::find(&bytes, b"\"TANGENT\"").unwrap();
    bytes[attribute + 1] = b'_';
    folder.write("made.glb", bytes);
    for view in ["--set=render.view=tangents", "--set=render.view=normals"] {
        let [given, made] =
            [&given, "made.glb"].map(|input| folder.render(input, "400x300", &[view]));
        assert_eq!(differing(&given, &made, 2), 0, "{view}");
    }
}
