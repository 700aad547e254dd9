//! Shells, cavities, holes and overlaps, as `info`, `check` and `export` report them.

use serde_json::{Value, json};

use crate::check::codes;
use crate::support::*;

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/solids/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn assert_measures(folder: &Folder, arguments: &[&str], volume: f64, expected: Value) {
    let found = &info(folder, arguments)["objects"][0];
    assert!((found["volume"].as_f64().unwrap() - volume).abs() < 1e-6, "{found}");
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&found[field], value, "{field} of {found}");
    }
}

#[test]
fn a_mirrored_part_adds_its_volume_and_is_named() {
    let folder = Folder::new();
    let path = fixture("one-part-mirrored.stl");
    let expected = json!({ "closed": true, "shells": 2, "inside_out_shells": 1 });
    assert_measures(&folder, &[&path], 2000.0, expected);
    let findings = &answer(&folder, &["check", &path]).1["findings"];
    assert_eq!((&findings[0]["code"], &findings[1]), (&json!("inside-out"), &Value::Null));
    let message = findings[0]["message"].as_str().unwrap();
    assert!(message.contains("shell 2 of 2") && message.contains("-1000"), "{message}");
    assert!(export(&folder, &path, "out.stl").contains("faces inward"));
}

#[test]
fn a_cavity_in_another_mesh_is_subtracted_and_is_no_fault() {
    let folder = Folder::new();
    let path = fixture("hollow-two-meshes.gltf");
    let sound = json!({ "closed": true, "inside_out_shells": 0, "overlapping": false });
    assert_measures(&folder, &[&path], 488.0, sound.clone());
    assert_measures(&folder, &[&path, "--set", "object.0.scale=[-2,1,3]"], 6.0 * 488.0, sound);
    assert_eq!(codes(&folder, &[&path]), [""; 0]);
    assert_eq!(export(&folder, &path, "out.stl --scale 1").matches("warning").count(), 1);

    // The cavity is a room, with a lamp in it. Its wall is solid.
    for (eye, expected) in [(2.0, &[][..]), (4.5, &["camera-inside"])] {
        let scene = format!(
            "version = 1\ncamera.position = [0, 0, {eye}]\n[[object]]\nfile = '{path}'\n\
             material.model = 'unlit'\n"
        );
        folder.write("scene.toml", scene);
        assert_eq!(codes(&folder, &["scene.toml"]), expected);
    }
}

#[test]
fn overlapping_shells_are_remarked_on() {
    let folder = Folder::new();
    let path = fixture("overlap.stl");
    assert_measures(&folder, &[&path], 2000.0, json!({ "closed": true, "overlapping": true }));
    assert!(output_of(&folder, PROGRAM, &["info", &path]).contains("Shells overlap"));
    assert!(export(&folder, &path, "out.stl").contains("shells overlap"));
}

#[test]
fn objects_that_overlap_are_remarked_on_for_printing_and_those_that_touch_are_not() {
    let folder = Folder::new();
    for (height, overlaps) in [(0.9, true), (1.0, false)] {
        let cube = "[[object]]\nshape.type = 'box'\n";
        folder.write("scene.toml", format!("version = 1\n{cube}{cube}position = [0, {height}, 0]"));
        assert_eq!(export(&folder, "scene.toml", "out.stl").contains("overlap"), overlaps);
        assert_eq!(info(&folder, &["out.stl"])["objects"][0]["overlapping"], overlaps);
    }
}

#[test]
fn holes_are_counted_by_info_and_for_printing() {
    let folder = Folder::new();
    let path = fixture("open.stl");
    assert_measures(&folder, &[&path], 0.0, json!({ "closed": false, "holes": 1 }));
    assert!(output_of(&folder, PROGRAM, &["info", &path]).contains("Holes      1\n"));
    assert!(export(&folder, &path, "out.stl").contains("has 1 hole,"));
    assert!(!export(&folder, &path, "out.glb").contains("hole"));
    let washer = "out.stl --set object.0.shape.inner_radius=0.5";
    assert!(export(&folder, "shape:disc", washer).contains("has 2 holes"));
}
