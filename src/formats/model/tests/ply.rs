use super::*;
use crate::scene::material::{ALPHA, MODEL};

/// A PLY file in `format`. `rows` are written with the types that `header` gives them.
fn encoded(format: &str, header: &str, rows: &[&[(&str, f64)]]) -> Vec<u8> {
    let mut bytes = format!("ply\nformat {format} 1.0\ncomment end_header\n{header}\nend_header\n")
        .into_bytes();
    for row in rows {
        for (kind, number) in *row {
            let mut value_bytes = match *kind {
                _ if format == "ascii" => format!("{number} ").into_bytes(),
                "f" => (*number as f32).to_le_bytes().into(),
                "d" => number.to_le_bytes().into(),
                size => (*number as i64).to_le_bytes()[..size.parse().unwrap()].into(),
            };
            if format == "binary_big_endian" {
                value_bytes.reverse();
            }
            bytes.extend(value_bytes);
        }
        bytes.extend((format == "ascii").then_some(b'\n'));
    }
    bytes
}

const FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

fn odd(format: &str) -> Vec<u8> {
    let header = "element face 1\nproperty int8 flags\nproperty list ushort uint32 vertex_index\n\
        element camera 1\nproperty list uchar float lens\nelement vertex 3\nproperty ushort blue\nproperty double z\n\
        property short y\nproperty float green\nproperty char x\nproperty uchar red";
    let vertex = |x, y| [("2", 65_535.0), ("d", 0.25), ("2", y), ("f", 0.5), ("1", x), ("1", 10.0)];
    let face = [("1", 10.0), ("2", 3.0), ("4", 0.0), ("4", 1.0), ("4", 2.0)];
    encoded(
        format,
        header,
        &[
            &face,
            &[("1", 1.0), ("f", 7.0)],
            &vertex(-1.0, -300.0),
            &vertex(1.0, 0.0),
            &vertex(0.0, 1.0),
        ],
    )
}

#[test]
fn elements_and_properties_may_have_any_order_and_type() {
    for format in FORMATS {
        let model = read("a.ply", odd(format));
        assert_eq!(
            model.triangles(),
            [[[-1.0, -300.0, 0.25], [1.0, 0.0, 0.25], [0.0, 1.0, 0.25]].map(Vec3::from)],
            "{format}"
        );
        assert!(model.meshes[0].colors[0].abs_diff_eq(Vec3::new(10.0 / 255.0, 0.5, 1.0), 1e-6));
        assert!(model.warning_text().contains("`camera`, `flags`"));
    }
}

#[test]
fn a_binary_body_may_start_with_a_line_feed_after_either_line_end() {
    let bytes = odd("binary_little_endian");
    let end = memchr::memmem::rfind(&bytes, b"end_header\n").unwrap() + 11;
    for line_end in ["\r\n", "\r"] {
        let header = str::from_utf8(&bytes[..end]).unwrap().replace('\n', line_end);
        assert_eq!(
            read("a.ply", [header.as_bytes(), &bytes[end..]].concat()).triangles(),
            read("a.ply", &bytes).triangles()
        );
    }
}

#[test]
fn counts_and_indices_have_to_be_true() {
    let text = String::from_utf8(fixture("models/corner.ply")).unwrap();
    for (old, new, words) in [
        ("vertex 6", "vertex 4000000000", "4,000,000,000 of `vertex`"),
        ("vertex 6", "vertex -1", "does not belong"),
        ("edge 1", "edge 0", "more data"),
        ("edge 1", "edge 2", "cut off"),
        ("6 0 1 2", "6 0 1 6", "index 6 of `vertex`"),
        ("6 0 1 2", "6 0 -1 2", "-1 cannot be"),
        ("6 0 1 2", "4000000000 0 1 2", "cut off"),
        ("float z", "float w", "`z`"),
    ] {
        assert_refused("a.ply", text.replace(old, new), words);
    }
    let bytes = odd("binary_big_endian");
    (3..bytes.len()).for_each(|length| assert_refused("a.ply", &bytes[..length], "cut off"));
}

#[test]
fn a_polygon_keeps_the_uvs_of_its_corners() {
    let model = read("a.ply", fixture("models/corner.ply"));
    let faces = &model.meshes[1];
    assert_eq!((model.meshes[0].lines.len(), faces.triangles.len(), model.area()), (1, 4, 3.0));
    assert!(
        faces
            .positions
            .iter()
            .zip(&faces.uvs)
            .all(|(position, uv)| position.truncate() / 2.0 == *uv)
    );
}

#[test]
fn faces_may_have_colours_or_come_in_strips() {
    let start =
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty int x\nproperty int y\nproperty int z\n";
    let list = "property list int int vertex_indices\n";
    let square = "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
    let colors =
        "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n";
    let painted = read(
        "a.ply",
        format!(
            "{start}element face 2\n{list}{colors}{square}3 0 1 2 255 0 0 0 9 9\n3 2 1 3 0 0 255 0\n"
        ),
    );
    assert_eq!(painted.meshes[0].colors, [[Vec3::X; 3], [Vec3::Z; 3]].concat());
    assert!(
        !painted.materials[0].settings.has(&ALPHA)
            && painted.warning_text().contains("does not name")
    );
    assert_eq!(
        read("a.ply", format!("{start}element tristrips 1\n{list}{square}5 0 1 2 3 -1\n"))
            .triangles(),
        painted.triangles()
    );
    let deep = read(
        "a.ply",
        format!(
            "{start}{}end_header\n{}",
            colors.replace("uchar", "ushort"),
            "1 2 3 0 255 0 0\n".repeat(4)
        ),
    );
    assert_eq!(deep.meshes[0].colors[0], Vec3::Y);
    let cloud = read(
        "a.ply",
        format!(
            "{start}{colors}end_header\n{}",
            "1 2 3 0 255 0 255\n1 2 4 255 0 0 255\n".repeat(2)
        ),
    );
    assert_eq!(
        (cloud.meshes[0].points.len(), cloud.materials[0].settings.get(&MODEL).word()),
        (4, "unlit")
    );
}

/// The colour and the alpha of a cloud of one point.
fn point_color(properties: &str, values: &str) -> [f32; 4] {
    let properties: String =
        properties.split(", ").map(|property| format!("property {property}\n")).collect();
    let text = format!(
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nproperty int y\nproperty int z\n\
         {properties}end_header\n0 0 0 {values}\n"
    );
    let mesh = read("a.ply", text).meshes.remove(0);
    mesh.colors[0].extend(mesh.alphas.first().copied().unwrap_or(1.0)).into()
}

#[test]
fn the_scale_of_colours_and_of_alpha_follows_their_values() {
    for (kind, values, expected) in [
        ("ushort", "255 51 0 255", [1.0, 0.2, 0.0, 1.0]),
        ("ushort", "255 51 0 51", [1.0, 0.2, 0.0, 0.2]),
        ("ushort", "65535 13107 0 255", [1.0, 0.2, 0.0, 1.0]),
        ("int", "65535 13107 0 13107", [1.0, 0.2, 0.0, 0.2]),
        ("char", "-1 51 0 -1", [1.0, 0.2, 0.0, 1.0]),
        ("float", "255 51 0 1", [1.0, 0.2, 0.0, 1.0]),
        ("float", "1 0.2 0 51", [1.0, 0.2, 0.0, 0.2]),
        ("float", "0.002 0 0 1", [0.002, 0.0, 0.0, 1.0]),
    ] {
        let properties = format!("{kind} red, {kind} green, {kind} blue, {kind} alpha");
        assert_eq!(point_color(&properties, values), expected, "{kind} {values}");
    }
    // A splat that is brighter than white says nothing about a scale.
    assert_eq!(
        point_color("float f_dc_0, float f_dc_1, float f_dc_2", "9 0 -9"),
        [1.0, 0.5, 0.0, 1.0]
    );
}

#[test]
fn compressed_splats_are_unpacked_by_the_ranges_of_their_chunk() {
    let file = |chunks: usize| {
        let names = "min_x min_y min_z max_x max_y max_z min_r min_g min_b max_r max_g max_b";
        let ranges: String =
            names.split(' ').map(|name| format!("property float {name}\n")).collect();
        let header = format!(
            "element chunk {chunks}\n{ranges}element vertex 257\nproperty uint packed_position\n\
             property uint packed_rotation\nproperty uint packed_color"
        );
        let chunk = |x: f64| {
            [x, 0.0, 0.0, x + 2047.0, 1023.0, 2047.0, 0.0, 0.0, 0.0, 1.0, 0.5, 1.0]
                .map(|end| ("f", end))
        };
        let ranges = [chunk(0.0), chunk(5000.0)];
        let splat =
            [2000u32 << 21 | 1000 << 11 | 3, 0, 0xff_ff_33_80].map(|bits| ("4", f64::from(bits)));
        let rows = ranges[..chunks].iter().map(|row| &row[..]).chain([&splat[..]; 257]);
        encoded("binary_little_endian", &header, &Vec::from_iter(rows))
    };
    let cloud = read("a.ply", file(2)).placed().remove(0);
    assert!(cloud.positions[255].abs_diff_eq(Vec3::new(2000.0, 1000.0, 3.0), 1e-3));
    assert!(cloud.positions[256].abs_diff_eq(Vec3::new(7000.0, 1000.0, 3.0), 1e-3));
    assert_eq!(cloud.colors[0], Vec3::new(1.0, 0.5, 0.2));
    assert_refused("a.ply", file(1), "too few for its 257");
    assert_eq!(read("a.ply", fixture("models/room.compressed.ply")).meshes[0].points.len(), 256);
}
