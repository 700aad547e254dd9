//! What Blender, Maya and ZBrush mean by the statements that they write.

use super::Model;
use super::*;
use crate::scene::material::{self, *};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const FACE: &str = "mtllib m.mtl\nusemtl a\nf 1 2 3\n";

/// The first lines of an OBJ file and of its MTL file.
type Headings = [&'static str; 2];

const BLENDER_2_79: Headings =
    ["# Blender v2.79 (sub 0) OBJ File: ''", "# Blender MTL File: 'None'"];
const BLENDER_2_93: Headings = ["# Blender v2.93.1 OBJ File: ''", "# Blender MTL File: 'None'"];
const BLENDER_4: Headings = ["# Blender 4.2.0", "# Blender 4.2.0 MTL File: 'None'"];
const MAYA: Headings =
    ["# This file uses centimeters as units for non-parametric coordinates.", ""];

fn load(obj: &str, mtl: &str) -> Model {
    let folder = files(&[
        ("m.obj", obj.as_bytes()),
        ("m.mtl", mtl.as_bytes()),
        ("a.png", b""),
        ("b.png", b""),
    ]);
    ModelRequest { space: ColorSpace::Srgb, ..folder.request() }.load(&Progress::default()).unwrap()
}

/// The complete material, which has to load without a warning.
#[track_caller]
fn material([obj, mtl]: Headings, lines: &str) -> Settings {
    let model = load(&format!("{obj}\n{CORNERS}{FACE}"), &format!("{mtl}\nnewmtl a\n{lines}"));
    assert_eq!(model.warning_text(), "", "{lines}");
    completed(model.materials[0].settings.clone())
}

#[test]
fn a_principled_material_comes_back_with_its_inputs() {
    for (headings, lines, roughness, metallic) in [
        (BLENDER_2_93, "Ns 324\nKa 1 1 1\nillum 2", 0.4, 0.0),
        (BLENDER_2_93, "Ns 900\nKa 0.7 0.7 0.7\nillum 3", 0.0, 0.7),
        (BLENDER_4, "Ns 360\nKa 1 1 1\nillum 3", 0.4, 1.0),
        (BLENDER_4, "Ns 0\nKa 1 1 1\nd 0.5\nillum 9", 1.0, 0.0),
        (BLENDER_4, "Ns 250\nKa 0.25 0.25 0.25\nd 0.5\nillum 6", 0.5, 0.25),
        (BLENDER_4, "Ns 250\nKa 0.25 0.25 0.25\nKs 0 0 0\nillum 1", 0.5, 0.25),
        (BLENDER_4, "illum 3\nPr 0.3\nPm 0.6\nPs 0\nPc 0\nPcr 0.03\naniso 0\nanisor 0", 0.3, 0.6),
        (BLENDER_2_93, "Ns 225\nKa 1 1 1\nillum 2\nmap_Ns a.png\nrefl b.png", 1.0, 1.0),
    ] {
        let read = material(headings, &format!("Kd 0.8 0.2 0.05\nKe 2 0.5 0\n{lines}"));
        assert_eq!(read.get(&material::MODEL), material::ShadingModel::Pbr, "{lines}");
        assert_eq!(read.color(&BASE_COLOR, ColorSpace::Raw), DVec3::new(0.8, 0.2, 0.05));
        assert_eq!(read.color(&EMISSIVE, ColorSpace::Raw), DVec3::new(2.0, 0.5, 0.0));
        assert!((read.get(&ROUGHNESS) - roughness).abs() < 1e-9, "{lines}");
        assert_eq!(read.get(&METALLIC), metallic, "{lines}");
    }
}

#[test]
fn a_blender_texture_takes_the_place_of_its_factor() {
    let lines = "Kd 0.8 0.1 0.1\nKe 0.2 0 0\nd 0\nmap_Kd a.png\nmap_Ke a.png\nmap_d b.png";
    for headings in [BLENDER_2_79, BLENDER_2_93, BLENDER_4] {
        let read = material(headings, lines);
        assert_eq!(read.color(&EMISSIVE, ColorSpace::Raw), DVec3::ONE);
        let color = if read.get(&MODEL).word() == "pbr" { &BASE_COLOR } else { &DIFFUSE };
        assert_eq!((read.color(color, ColorSpace::Raw), read.get(&OPACITY)), (DVec3::ONE, 1.0));
    }
}

#[test]
fn a_principled_material_without_a_highlight_or_with_a_specular_map_is_blinn() {
    let matte = material(BLENDER_4, "Ns 250\nKa 1 1 1\nKs 0 0 0\nillum 1");
    assert_eq!(
        (matte.get(&MODEL).word(), matte.color(&SPECULAR, ColorSpace::Raw)),
        ("blinn", DVec3::ZERO)
    );
    // Roughness 0.5 is alpha 0.25: an exponent of 2 / 0.25² - 2, and a peak of 8% / (4 · 0.25²).
    let mapped = material(BLENDER_2_93, "Ns 225\nKa 1 1 1\nKs 0.5 0.5 0.5\nillum 2\nmap_Ks a.png");
    assert_eq!((mapped.get(&MODEL).word(), mapped.get(&SHININESS)), ("blinn", 30.0));
    assert!(
        mapped.has(&SPECULAR_MAP) && mapped.color(&SPECULAR, ColorSpace::Raw) == DVec3::splat(0.32)
    );
}

#[test]
fn a_material_of_blender_2_7_keeps_its_hardness_and_its_linear_colours() {
    let read =
        material(BLENDER_2_79, "Ns 96.078431\nKa 0.3 0.3 0.3\nKd 0.64 0.1 0\nKs 0.5 0.5 0.2");
    assert_eq!(
        [read.color(&AMBIENT, ColorSpace::Raw), read.color(&DIFFUSE, ColorSpace::Raw)],
        [DVec3::new(0.64, 0.1, 0.0); 2]
    );
    assert_eq!(
        (read.get(&MODEL).word(), read.color(&SPECULAR, ColorSpace::Raw)),
        ("blinn", DVec3::new(0.5, 0.5, 0.2))
    );
    assert!((read.get(&SHININESS) - 50.0).abs() < 1e-5);
}

#[test]
fn maya_writes_opacity_as_tf_and_no_ks_for_a_lambert() {
    let start = "illum 4\nKd 1.00 0.00 0.00\nKa 0.00 0.00 0.00\nNi 1.00";
    let lambert = material(MAYA, &format!("{start}\nTf 1.00 1.00 1.00"));
    assert_eq!(
        (lambert.color(&SPECULAR, ColorSpace::Raw), lambert.get(&ALPHA).word()),
        (DVec3::ZERO, "opaque")
    );
    let glass = material(MAYA, &format!("{start}\nTf 0.25 0.25 0.25\nKs 1.00 1.00 1.00\nNs 18.00"));
    assert_eq!((glass.color(&SPECULAR, ColorSpace::Raw), glass.get(&OPACITY)), (DVec3::ONE, 0.25));
    let textured = material(MAYA, &format!("{start}\nTf 1.00 1.00 1.00\nmap_Kd a.png"));
    assert_eq!(textured.color(&DIFFUSE, ColorSpace::Raw), DVec3::ONE);
    let untranslated = material(MAYA, "illum 4\nKd 0.00 0.00 0.00\nTf 0.00 0.00 0.00");
    assert_eq!(
        (untranslated.color(&DIFFUSE, ColorSpace::Raw).x, untranslated.get(&ALPHA).word()),
        (0.8, "opaque")
    );
}

#[test]
fn polypaint_colours_the_vertices_of_its_own_block() {
    let (red, green, blue, white) = (Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE);
    let paint = "#MRGB 00ff0000FF00FF00\n#MRGB 7f0000ff\n";
    for (text, expected) in [
        (format!("{CORNERS}{paint}{CORNERS}"), [red, green, blue, white, white, white]),
        (format!("{CORNERS}{CORNERS}{paint}"), [white, white, white, red, green, blue]),
        (format!("{CORNERS}{paint}{CORNERS}{paint}"), [red, green, blue, red, green, blue]),
        (format!("{paint}{CORNERS}{paint}{CORNERS}"), [red, green, blue, red, green, blue]),
    ] {
        let model = read("a.obj", format!("{text}f 1 2 3\nf 4 5 6\n"));
        assert_eq!(
            (&model.meshes[0].colors[..], model.warning_text()),
            (&expected[..], String::new()),
            "{text}"
        );
    }
    for damaged in ["ff00", "ffgg0000", &"ffffffff".repeat(4)] {
        let model = read("a.obj", format!("{CORNERS}#MRGB {damaged}\nf 1 2 3\n"));
        assert!(
            model.meshes[0].colors.is_empty() && model.warning_text().contains("`#MRGB`"),
            "{damaged}"
        );
    }
    let textured = load(&format!("{CORNERS}{paint}{FACE}"), "newmtl a\nmap_Kd a.png");
    assert!(textured.meshes[0].colors.is_empty());
    let painted = load(&format!("{CORNERS}{paint}{FACE}"), "newmtl a\nmap_Kd never-written.bmp");
    assert!(painted.meshes[0].colors[0] == red && !painted.materials[0].settings.has(&DIFFUSE_MAP));
}
