use super::Model;
use super::*;
use crate::scene::material::*;

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn with_library(library: &[u8], others: &[(&str, &[u8])]) -> Model {
    let text = format!("mtllib m.mtl\n{CORNERS}usemtl a\nf 1 2 3\n");
    files(&[&[("m.obj", text.as_bytes()), ("m.mtl", library)], others].concat()).load().unwrap()
}

fn material(lines: &str) -> Settings {
    completed(
        with_library(format!("newmtl a\n{lines}").as_bytes(), &[("a.png", b"")]).materials[0]
            .settings
            .clone(),
    )
}

#[test]
fn a_concave_face_is_covered_once_from_any_first_corner() {
    let text = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf";
    for first in 0..6 {
        let model = read(
            "a.obj",
            (0..6).fold(text.to_owned(), |text, at| format!("{text} {}", (first + at) % 6 + 1)),
        );
        assert_eq!((model.triangles().len(), model.area()), (4, 3.0));
        assert!(model.triangles().iter().all(|[a, b, c]| (b - a).cross(c - a).z >= 0.0));
    }
}

#[test]
fn a_face_may_be_spelt_in_many_ways() {
    let clean = read("a.obj", format!("{CORNERS}f 1 2 3")).triangles();
    for text in [
        format!("{CORNERS}f -3 -2 -1\nv 9 9 9\n"),
        format!("f 1 2 3\n{CORNERS}"),
        format!("{CORNERS}f 1// 2// +3//  # done\n"),
        format!("# C:\\models\\\n{CORNERS}f 1 \\\r\n 2\\\n 3\n"),
        format!("{CORNERS}vt 0.5\nvn 0 0 0\nF 1/1/1 2/0/1 3/1\n"),
        "v 0,0 0 0 1\nv 1.e0 -0 .0\nv 0 +1,00 0E+000\ng\no\nusemtl\ns\nf 1 2 3\n".into(),
    ] {
        let model = read("a.obj", &text);
        assert_eq!(
            (model.triangles(), model.warning_text()),
            (clean.clone(), String::new()),
            "{text}"
        );
        assert_eq!(model.meshes[0].normals, [Vec3::Z; 3]);
    }
}

#[test]
fn relative_indices_and_materials_hold_across_the_chunks_of_a_long_file() {
    let face = |at| format!("v {at} 0 0\nv {at} 1 0\nv {at} 0 1\nusemtl m{}\nf -3 -2 -1\n", at % 3);
    let model = read("a.obj", (0..30_000).map(face).collect::<String>());
    assert_eq!((model.names(), model.area()), (vec!["m0", "m1", "m2"], 15_000.0));
    for (index, part) in model.meshes[0].parts.iter().enumerate() {
        assert!(
            model.triangles()[part.clone()]
                .iter()
                .all(|triangle| triangle[0].x as usize % 3 == index)
        );
    }
}

#[test]
fn a_damaged_line_is_refused_with_its_number() {
    for (rest, words) in [
        ("f 1 2 4\n", ":4: The index 4 of `v` is out of range: there are 3"),
        ("f 0 1 2\n", "index 0 of `v`"),
        ("f -4 1 2\nv 1 1 1\n", "index -4 of `v`"),
        ("f 1 2 99999999999999999999999\n", "99999999999999999999999"),
        ("vt 0 0\nf 1/1 2/1 3/2\n", ":5: The index 2 of `vt`"),
        ("v 1 1x 1\n", "`1x` is not a number"),
        ("v 1 1", "cut off"),
        ("f 1 2 3\nf 1 2", "cut off"),
        ("vn 0 0 1\nf 1//1 2//1 3/", "cut off"),
        ("vt 0 0\nvt 0.", "ends before its faces"),
        ("vn 0 0 1\n", "ends before its faces"),
        ("v1 1 1\n", "`v1` does not belong"),
    ] {
        assert_refused("a.obj", format!("{CORNERS}{rest}"), words);
    }
}

#[test]
fn what_cannot_be_drawn_is_named_and_the_rest_shows() {
    for (rest, words) in [
        ("v nan 1.#QNAN -nan(ind)\nf 1 2 4\n", "NaN"),
        ("f 1 2\n", "too few corners"),
        ("v 0 0 0 1 1 1 0.5\n", "alpha of vertices"),
        ("cstype bezier\n", "free-form"),
        ("mtllib gone.mtl\n", "`gone.mtl`"),
        ("mtllib /dev/zero\n", "device"),
        ("mtllib http://localhost/a.mtl\n", "URL"),
    ] {
        let model = read("a.obj", format!("{CORNERS}f 1 2 3\n{rest}"));
        assert!(
            model.triangles().len() == 1 && model.warning_text().contains(words),
            "{rest}: {}",
            model.warning_text()
        );
    }
}

#[test]
fn vertices_alone_are_a_cloud_with_colours_on_either_scale() {
    for white in [1.0, 255.0] {
        let model =
            read("a.obj", format!("v 0 0 0 {white} 0 0\nv 1 0 0 0 {} 0\nv 2 0 0\n", white / 2.0));
        assert!(model.meshes[0].points == [0, 1, 2] && model.warning_text().contains("no faces"));
        assert_eq!(model.meshes[0].colors, [Vec3::X, Vec3::Y / 2.0, Vec3::ONE]);
    }
}

#[test]
fn groups_name_the_parts_that_have_no_material() {
    let model =
        read("a.obj", format!("{CORNERS}g lid\nf 1 2 3\no Body 1\nf 3 2 1\ng LID\nf 1 3 2\n"));
    assert_eq!(model.names(), ["lid", "Body 1", "LID 2"]);
}

#[test]
fn a_library_is_found_as_exporters_name_it() {
    for (line, file) in [
        ("mtllib my model.mtl", "my model.mtl"),
        ("mtllib \"my model.mtl\"", "my model.mtl"),
        ("mtllib my\\ model.mtl", "my model.mtl"),
        ("mtllib my%20model.mtl", "my model.mtl"),
        ("mtllib gone.mtl b.mtl", "b.mtl"),
        ("mtllib .\\Sub\\B.MTL", "sub/b.mtl"),
        ("mtllib renamed.mtl", "m.mtl"),
        ("", "m.mtl"),
    ] {
        // The two names are GBK, and would be equal if they were decoded as UTF-8.
        let text = [line.as_bytes(), b"\n", CORNERS.as_bytes(), b"usemtl \xc0\xb6 #1 \nf 1 2 3\n"]
            .concat();
        let model = files(&[
            ("m.obj", &text),
            (file, b"newmtl \xba\xec #1\r\nKd 1 0 0\r\nnewmtl \xc0\xb6 #1\r\n\tkd 0 0 1"),
        ])
        .load()
        .unwrap();
        assert_eq!(
            model.materials[0].settings.color(&DIFFUSE, ColorSpace::Raw),
            DVec3::Z,
            "{line}"
        );
    }
}

#[test]
fn a_texture_is_found_as_exporters_name_it() {
    for (name, file) in [
        ("a b#1%.png", "a b#1%.png"),
        ("-s 2 2 -o 0.5 -bm 1 -clamp on 1 a.png", "1 a.png"),
        ("\"纹理\\\\A.PNG\"", "纹理/a.png"),
        ("C:\\Users\\me\\Desktop\\a.png", "a.png"),
        ("a b.png -bm 0.05", "a b.png"),
        ("a # 2.png # wood", "a # 2.png"),
        ("/home/gone/a.png", "Textures/a.png"),
        ("caf\u{e9}.png", "cafe\u{301}.png"),
    ] {
        let model = with_library(format!("newmtl a\nmap_Kd {name} ").as_bytes(), &[(file, b"")]);
        assert!(
            model.materials[0]
                .settings
                .image(&DIFFUSE_MAP)
                .unwrap()
                .path()
                .is_some_and(|path| path.ends_with(file)),
            "{name}"
        );
    }
    for (name, file) in [(&b"b\xe9ton.png"[..], "béton.png"), (b"\xce\xc6\xc0\xed.png", "纹理.png")]
    {
        let model = with_library(&[b"newmtl a\nmap_Kd ", name].concat(), &[(file, b"")]);
        assert!(
            model.materials[0].settings.image(&DIFFUSE_MAP).unwrap().path().is_some(),
            "{file}"
        );
    }
    let model = with_library(b"newmtl a\nmap_Kd https://localhost/a.png", &[("a.png", b"")]);
    assert!(
        model.materials[0].settings.image(&DIFFUSE_MAP).unwrap().path().is_none()
            && model.warning_text().contains("URL")
    );
}

#[test]
fn the_placeholders_of_exporters_do_not_spoil_a_material() {
    assert_eq!(material("Kd 0 0 0\nmap_Kd a.png").color(&DIFFUSE, ColorSpace::Raw), DVec3::ONE);
    assert_eq!(material("Ka 1 1 1\nKd 1 0 0").color(&AMBIENT, ColorSpace::Raw), DVec3::X);
    assert_eq!(material("Ks 1 1 1\nNs 0").color(&SPECULAR, ColorSpace::Raw), DVec3::ZERO);
    for (lines, opacity) in [
        ("Tr 1", 1.0),
        ("Tr 0.25", 0.75),
        ("d 0.5\nTr 0", 0.5),
        ("d 0", 1.0),
        ("d -halo 0.25", 0.25),
    ] {
        assert_eq!(material(lines).get(&OPACITY), opacity, "{lines}");
    }
    assert_eq!(material("norm a.png\nbump -bm 0.001 a.png").get(&NORMAL_STRENGTH), 1.0);
    assert!(
        with_library(b"newmtl a\nmap_Ka a.png\nmap_Kd b.png", &[])
            .warning_text()
            .contains("`map_Ka`")
    );
    assert_eq!(
        with_library(b"newmtl a\nmap_Ka a.png\nmap_Kd a.png", &[("a.png", b"")]).warning_text(),
        ""
    );
    let ours =
        with_library(format!("{MTL_MARK}\nnewmtl a\nKe 0 0 0\nmap_Ke a.png\nd 0").as_bytes(), &[])
            .materials
            .remove(0)
            .settings;
    assert_eq!((ours.color(&EMISSIVE, ColorSpace::Raw), ours.get(&OPACITY)), (DVec3::ZERO, 0.0));
    assert_eq!(material("Kd 255 51 0").color(&DIFFUSE, ColorSpace::Raw), DVec3::new(1.0, 0.2, 0.0));
    assert_eq!(
        material("Kd 0.5 0.2 0\nmap_Kd a.png").color(&DIFFUSE, ColorSpace::Raw),
        DVec3::new(0.5, 0.2, 0.0)
    );
    assert_eq!(
        material("# Exported from SketchUp\nKd 0.5 0.2 0\nmap_Kd a.png")
            .color(&DIFFUSE, ColorSpace::Raw),
        DVec3::ONE
    );
    assert!(
        with_library(b"newmtl a\nillum 4\nTf 0.2 0.2 0.2", &[]).warning_text().contains("`Tf`")
    );
    let lacking = with_library(b"newmtl a\nmap_Kd a.png\nmap_Ks b.png", &[]);
    assert!(
        lacking.warnings.len() == 1
            && lacking.warning_text().contains("not found: `a.png`, `b.png`.")
    );
    let leaf = material("map_Kd a.png\nmap_d a.png");
    assert!(leaf.get(&ALPHA).word() == "blend" && !leaf.has(&OPACITY_MAP));
    assert!(
        with_library(b"newmtl a\nKd spectral x.rfl\nrefl x.png", &[])
            .warning_text()
            .contains("m.mtl:2: `spectral`")
    );
}

#[test]
fn colours_up_to_255_are_scaled_unless_the_library_is_ours() {
    let lines = "newmtl a\nKa 51 0 0\nKd 5 5 5\nKs 102 102 102";
    let reds = |library: &str| {
        let model = with_library(library.as_bytes(), &[]);
        [&AMBIENT, &DIFFUSE, &SPECULAR]
            .map(|key| model.materials[0].settings.color(key, ColorSpace::Raw).x)
    };
    assert_eq!(reds(lines), [0.2, 5.0 / 255.0, 0.4]);
    assert_eq!(reds(&format!("{MTL_MARK}\n{lines}"))[1], 5.0);
}

#[test]
fn a_byte_order_mark_leaves_a_name_in_another_encoding_as_it_is() {
    let text =
        [b"\xef\xbb\xbfmtllib m.mtl\n", CORNERS.as_bytes(), b"usemtl caf\xe9\nf 1 2 3\n"].concat();
    let model = files(&[("m.obj", &text), ("m.mtl", b"newmtl caf\xe9\nKd 1 0 0")]).load().unwrap();
    assert_eq!(model.materials[0].settings.color(&DIFFUSE, ColorSpace::Raw), DVec3::X);
}
