use super::*;
use crate::scene::material::DIFFUSE;

/// The wedge as a binary STL file, with `attribute` on every facet.
fn binary(header: &[u8], attribute: u16) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, 0);
    bytes.extend(4u32.to_le_bytes());
    for corners in wedge().triangles() {
        bytes.extend(
            [0; 12].iter().chain(bytemuck::cast_slice(&corners)).chain(&attribute.to_le_bytes()),
        );
    }
    bytes
}

fn wedge() -> Model {
    read("a.stl", fixture("models/wedge.stl"))
}

#[test]
fn a_binary_file_may_start_with_anything_and_be_padded() {
    assert!(
        wedge().meshes[0].is_closed()
            && wedge().meshes[0].size(DMat3::IDENTITY).volume == 1.0 / 6.0
    );
    for header in [&b""[..], b"solid part\nfacet normal", b"glTF", b"\xff\xfe"] {
        assert_eq!(read("a.stl", binary(header, 0x2020)).triangles(), wedge().triangles());
    }
    assert_eq!(
        read("a.stl", [binary(b"solid", 0), vec![0; 228]].concat()).triangles(),
        wedge().triangles()
    );
}

#[test]
fn a_text_after_the_facets_is_named() {
    let model = read("a.stl", [binary(b"", 0), vec![b'x'; 80]].concat());
    assert!(
        model.triangles() == wedge().triangles() && model.warning_text().contains("does not name")
    );
}

#[test]
fn a_count_above_what_the_file_holds_is_refused() {
    for (count, words) in
        [(5u32, "counts 5 triangles, and the file holds 4"), (u32::MAX, "4,294,967,295")]
    {
        for header in [&b""[..], b"solid x"] {
            let mut bytes = binary(header, 0);
            bytes[80..84].copy_from_slice(&count.to_le_bytes());
            assert_refused("a.stl", bytes, words);
        }
    }
}

#[test]
fn facets_beyond_the_count_are_read_with_a_warning() {
    for count in [0u32, 3] {
        for (header, tail) in
            [(&b""[..], &b""[..]), (b"solid x", b"\n"), (b"", &[0; 128]), (b"", &[b'x'; 100])]
        {
            let mut bytes = [&binary(header, 0), tail].concat();
            bytes[80..84].copy_from_slice(&count.to_le_bytes());
            let model = read("a.stl", bytes);
            assert_eq!(model.triangles(), wedge().triangles());
            assert!(
                model
                    .warning_text()
                    .contains(&format!("counts {count} triangles, but the file holds 4"))
            );
        }
    }
    assert_eq!(read("a.stl", fixture("models/part.stl")).triangles().len(), 12);
}

#[test]
fn a_text_in_any_encoding_after_the_facets_is_no_facet() {
    let text = "Exported by Müller CAD 3.1, © 2020, all rights reserved.\n".repeat(3);
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for tail in [text.as_bytes(), &utf16, &[&[0; 20], text.as_bytes()].concat()] {
        let model = read("a.stl", [&binary(b"", 0), tail].concat());
        assert!(
            model.triangles() == wedge().triangles() && !model.warning_text().contains("counts")
        );
    }
}

#[test]
fn colours_follow_the_header() {
    for (header, attribute, color) in [
        (&b""[..], 0xfc00, Some(Vec3::X)),
        (b"COLOR=\0\xff\0\xff", 0x001f, Some(Vec3::X)),
        (b"COLOR=\0\xff\0\xff", 0x8000, None),
        (b"COLOR=\x7f\x7f\x7f MATERIAL=", 0x801f, Some(Vec3::X)),
        (b"", 0x001f, None),
    ] {
        assert_eq!(
            read("a.stl", binary(header, attribute)).meshes[0].colors.first().copied(),
            color
        );
    }
}

#[test]
fn the_colour_of_a_whole_part_is_its_materials() {
    let model = read("a.stl", binary(b"COLOR=\0\xff\0\xff", 0x8000));
    assert_eq!(model.materials[0].settings.color(&DIFFUSE, ColorSpace::Raw), DVec3::Y);
}

#[test]
fn text_may_be_spelt_in_many_ways_and_hold_several_solids() {
    let text = String::from_utf8(fixture("models/wedge.stl")).unwrap();
    for variant in [
        text.to_uppercase(),
        text.replace('\n', " "),
        text.replace("endfacet", "end facet")
            .replace("endloop", "end loop")
            .replace("endsolid", "end solid"),
        text.replace("normal 0 0 0", "normal -1.#IND00 nan -nan(ind)").replace(" 1", " 1,0e+000"),
        text.replace("wedge", "facet vertex 零件"),
        text.replace(" wedge", ""),
        text.replace("wedge", "wedge\0\0"),
    ] {
        assert_eq!(read("a.stl", &variant).triangles(), wedge().triangles(), "{variant}");
    }
    let square = "solid\nfacet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0 vertex 1 1 0 vertex 0 1 0 endloop endfacet endsolid";
    assert_eq!(read("a.stl", square).area(), 1.0);
    let two = read("a.stl", format!("{text}{}", text.replace("wedge", "lid 2")));
    assert_eq!(
        (two.names(), &two.meshes[0].parts[..]),
        (vec!["wedge", "lid 2"], &[0..4, 4..8][..])
    );
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    let text = fixture("models/wedge.stl");
    for bytes in [&text[..text.len() - " wedge\n".len()], &binary(b"solid", 0)] {
        (1..bytes.len()).for_each(|length| assert_refused("a.stl", &bytes[..length], "cut off"));
    }
}
