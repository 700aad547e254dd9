//! Models that are exported and opened again.

use crate::models::{FIXTURES, SQUARE, assert_same_box, corners, drawn};
use crate::support::*;

/// Asserts that `input` is the same after a round trip through a GLB, which Khronos's validator
/// accepts.
pub fn assert_glb_keeps_all(folder: &Folder, input: &str, allowed: usize) {
    export(folder, input, "again.glb");
    output_of(
        folder,
        "node",
        &[concat!(env!("CARGO_MANIFEST_DIR"), "/tests/program/validate-gltf.js"), "again.glb"],
    );
    let [old, new] = [input, "again.glb"].map(|file| info(folder, &[file]));
    assert_eq!(
        [&new["triangles"], &new["objects"][0]["lines"]],
        [&old["triangles"], &old["objects"][0]["lines"]],
        "{input}"
    );
    assert_same_box(&corners(&new), &corners(&old), 1e-6, input);
    let [old, new] = [input, "again.glb"].map(|file| folder.render(file, "160x120", &[]));
    assert!(
        drawn(&old) > 10 && differing(&old, &new, 3) <= allowed,
        "{input}: {}",
        differing(&old, &new, 3)
    );
}

#[test]
fn a_model_that_is_exported_and_opened_again_is_the_same() {
    let folder = Folder::new();
    for name in
        ["models/features.gltf", "models/wedge.stl", "models/corner.ply", "version-1/house.obj"]
    {
        assert_glb_keeps_all(&folder, &format!("{FIXTURES}/{name}"), 5);
    }
    for (name, outputs) in [
        ("models/wedge.stl", &["a.obj", "a.stl", "a.stl --text", "a.ply"][..]),
        ("models/corner.ply", &["a.obj", "a.ply", "a.ply --text"]),
        ("version-1/house.obj", &["a.obj"]),
    ] {
        let input = &format!("{FIXTURES}/{name}");
        for output in outputs {
            export(&folder, input, output);
            let [old, new] = [input, &output[..5]]
                .map(|file| (info(&folder, &[file]), folder.render(file, "160x120", &[])));
            assert_eq!(
                (&new.0["triangles"], corners(&new.0)),
                (&old.0["triangles"], corners(&old.0)),
                "{name} {output}"
            );
            assert!(differing(&old.1, &new.1, 3) <= 5, "{name} {output}");
        }
    }
}

#[test]
fn a_shape_comes_back_from_every_format_with_its_picture() {
    let folder = Folder::new();
    for output in ["a.glb", "a.gltf", "a.obj", "a.ply"] {
        export(&folder, "shape:torus", output);
        assert!(
            differing(
                &folder.render(output, "160x90", &[]),
                &folder.render("shape:torus", "160x90", &[]),
                2
            ) < 5,
            "{output}"
        );
    }
}

#[test]
fn a_cloud_in_survey_coordinates_keeps_its_digits() {
    let folder = Folder::new();
    folder.write("far.obj", "v 512345.125 5412340.01 3\nv 512346 5412341.02 4\np 1 2\n");
    assert!(
        output_of(&folder, PROGRAM, &["info", "far.obj"]).contains("512345.125, 5412340.01, 3\n")
    );
    for output in ["a.obj", "a.ply", "a.ply --text", "a.glb"] {
        export(&folder, "far.obj", output);
        let expected = [512_345.125, 5_412_340.01, 3.0, 512_346.0, 5_412_341.02, 4.0];
        assert_same_box(&corners(&info(&folder, &[&output[..5]])), &expected, 1e-6, output);
    }
}

#[test]
fn the_alpha_of_vertices_comes_back_from_a_ply() {
    let folder = Folder::new();
    let text = std::fs::read_to_string(format!("{FIXTURES}/models/corner.ply")).unwrap();
    let rows = regex_lite::Regex::new(r"(?m)^(\d+( \d+){5})$").unwrap();
    folder.write(
        "a.ply",
        rows.replace_all(&text, "$1 99").replace("blue\n", "blue\nproperty uchar alpha\n"),
    );
    folder.write("opaque.ply", text);
    export(&folder, "a.ply", "b.ply");
    let [old, new, opaque] =
        ["a.ply", "b.ply", "opaque.ply"].map(|file| folder.render(file, "48x48", &[]));
    assert!(differing(&old, &new, 1) == 0 && differing(&old, &opaque, 9) > 200);
}

#[test]
fn an_interrupt_stops_an_export_in_the_middle_of_a_mesh() {
    let folder = Folder::new();
    let arguments = [
        "export",
        "shape:sphere",
        "-o",
        "a.obj",
        "--set=object.0.shape={type='sphere',segments=1500,rings=1500}",
    ];
    let mut child = folder
        .command(PROGRAM)
        .args(arguments)
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let files = || std::fs::read_dir(folder.path("")).unwrap().flatten();
    // The output has no name until it is whole.
    let open_files = format!("/proc/{}/fd", child.id());
    let is_output = |file: std::fs::DirEntry| {
        file.path().read_link().is_ok_and(|target| target.starts_with(folder.path("")))
            && file.path().metadata().is_ok_and(|target| target.len() > 10_000)
    };
    while !std::fs::read_dir(&open_files).unwrap().flatten().any(is_output)
        && child.try_wait().unwrap().is_none()
    {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    output_of(&folder, "sh", &["-c", &format!("kill -INT {}", child.id())]);
    assert!(
        errors(&child.wait_with_output().unwrap()).contains("Cancelled") && files().count() == 0
    );
}

#[test]
fn two_materials_that_share_vertices_stay_apart_in_a_ply() {
    let folder = Folder::new();
    folder.write("a.obj", SQUARE.replace("3/3 4/4", "3/3\nusemtl b\nf 1/1 3/3 4/4"));
    folder.write("a.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1");
    export(&folder, "a.obj", "a.ply");
    assert_eq!(
        differing(&folder.render("a.ply", "32x32", &[]), &folder.render("a.obj", "32x32", &[]), 1),
        0
    );
}
