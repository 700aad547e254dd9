//! The files that a model names: where they are looked for, and which are listed.

use std::os::unix::fs::symlink;

use super::*;
use crate::scene::material::{DIFFUSE, DIFFUSE_MAP};

const TRIANGLE: &[u8] = b"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n";

/// The names of the image files that are listed for a model, beside images `a.png` to `e.png`.
fn listed_images(model_files: &[(&str, &[u8])]) -> Vec<String> {
    let images = ["a.png", "b.png", "c c.png", "d.png", "e.png"].map(|name| (name, &b""[..]));
    let model = files(&[model_files, &images].concat()).load().unwrap();
    assert!(!model.warning_text().contains("gone.png"), "{}", model.warning_text());
    model.image_files.iter().map(|path| crate::formats::files::file_name(path)).collect()
}

#[test]
fn every_image_that_a_model_names_is_listed_though_it_is_not_used() {
    let library = b"newmtl a\nmap_Kd a.png\ndisp -mm 0 2 b.png\n\
        newmtl unused\nmap_Kd c c.png\nmap_Ks gone.png\nrefl -type sphere d.png";
    assert_eq!(
        listed_images(&[("m.obj", TRIANGLE), ("m.mtl", library)]),
        ["a.png", "b.png", "c c.png", "d.png"]
    );

    let images = serde_json::json!([{ "uri": "c%20c.png" }, { "uri": "gone.png" }]);
    let gltf = super::gltf::square(&[("/images", images)]);
    assert_eq!(listed_images(&[("m.gltf", gltf.as_bytes())]), ["c c.png"]);

    let without_uvs = b"ply\nformat ascii 1.0\ncomment TextureFile e.png\nelement vertex 1\n\
        property int x\nproperty int y\nproperty int z\nend_header\n0 0 0\n";
    assert_eq!(listed_images(&[("m.ply", without_uvs)]), ["e.png"]);
}

/// Opens `real/model.EXTENSION`, the first of the files, through the link `links/link.EXTENSION`.
fn through_link(model_files: &[(&str, &[u8])]) -> Model {
    let Files(folder, real) = files(model_files);
    let link = Path::new("links/link").with_extension(Path::new(&real).extension().unwrap());
    std::fs::create_dir_all(folder.path().join("links")).unwrap();
    symlink(Path::new("..").join(real), folder.path().join(&link)).unwrap();
    Files(folder, link.to_str().unwrap().into()).load().unwrap()
}

#[test]
fn a_linked_model_looks_beside_the_real_file_and_then_beside_the_link() {
    let red = &b"newmtl a\nKd 1 0 0\nmap_Kd a.png"[..];
    let blue = &b"newmtl a\nKd 0 0 1\nmap_Kd a.png"[..];
    for (others, color, image) in [
        (
            &[
                ("real/m.mtl", red),
                ("links/m.mtl", blue),
                ("real/a.png", b""),
                ("links/a.png", b""),
            ][..],
            DVec3::X,
            "real/a.png",
        ),
        (&[("real/m.mtl", red), ("links/a.png", b"")], DVec3::X, "links/a.png"),
        (&[("links/m.mtl", blue), ("real/textures/a.png", b"")], DVec3::Z, "real/textures/a.png"),
        (&[("real/model.mtl", red), ("real/a.png", b"")], DVec3::X, "real/a.png"),
        (&[("links/link.mtl", blue), ("real/a.png", b"")], DVec3::Z, "real/a.png"),
    ] {
        let model = through_link(&[&[("real/model.obj", TRIANGLE)], others].concat());
        let material = &model.materials[0].settings;
        assert_eq!(
            (material.color(&DIFFUSE, ColorSpace::Raw), model.warning_text()),
            (color, String::new())
        );
        assert!(material.image(&DIFFUSE_MAP).unwrap().path().unwrap().ends_with(image));
    }

    let gltf = super::gltf::square(&[("/buffers/0/uri", "a.bin".into())]);
    for buffer in ["real/a.bin", "links/a.bin"] {
        let data = bytemuck::cast_slice(&super::gltf::SQUARE);
        assert_eq!(
            through_link(&[("real/model.gltf", gltf.as_bytes()), (buffer, data)]).area(),
            1.0
        );
    }
}
