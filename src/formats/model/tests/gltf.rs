use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use super::*;

pub const SQUARE: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];

fn url(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A strip of two triangles, with changes at JSON pointers.
pub fn square(changes: &[(&str, Json)]) -> String {
    let mut root = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" }, { "bufferView": 0, "byteOffset": 12, "componentType": 5121, "count": 3, "type": "SCALAR" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "buffers": [{ "byteLength": 48, "uri": url(bytemuck::cast_slice(&SQUARE)) }],
    });
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        root.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    root.to_string()
}

fn glb() -> Vec<u8> {
    let text = square(&[("/buffers/0/uri", Json::Null)]) + "\0\0";
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let pieces: [&[u8]; 8] = [
        b"glTF\x02\0\0\0",
        &length(76 + text.len()),
        &length(text.len()),
        b"JSON",
        text.as_bytes(),
        &length(48),
        b"BIN\0",
        bytemuck::cast_slice(&SQUARE),
    ];
    pieces.concat()
}

fn chain(length: usize, width: usize) -> Json {
    (1..length)
        .map(|next| json!({ "children": vec![next; width] }))
        .chain([json!({ "mesh": 0 })])
        .collect()
}

#[test]
fn every_mode_gives_the_elements_of_the_specification() {
    let indices = |mode: u32| {
        let mesh = read("a.gltf", square(&[("/meshes/0/primitives/0/mode", mode.into())]))
            .meshes
            .remove(0);
        let corner = |index: &u32| {
            SQUARE
                .iter()
                .position(|position| mesh.positions[*index as usize] == Vec3::from(*position))
                .unwrap()
        };
        Vec::from_iter(mesh.indices(&mesh.parts).iter().map(corner))
    };
    let expected: [&[usize]; 7] = [
        &[0, 1, 2, 3],
        &[0, 1, 2, 3],
        &[0, 1, 1, 2, 2, 3, 3, 0],
        &[0, 1, 1, 2, 2, 3],
        &[0, 1, 2],
        &[0, 1, 2, 1, 3, 2],
        &[1, 2, 0, 2, 3, 0],
    ];
    assert_eq!([0, 1, 2, 3, 4, 5, 6].map(indices), expected);
}

#[test]
fn valid_and_common_spellings_give_the_same_square() {
    let clean = read("a.gltf", square(&[])).triangles();
    let quantized: Vec<i16> = SQUARE
        .iter()
        .flat_map(|position| {
            [7, 7].into_iter().chain(position.map(|part| part as i16 * 32_767)).chain([7])
        })
        .collect();
    let interleaved = [
        ("/buffers/0/uri", url(bytemuck::cast_slice(&quantized)).into()),
        ("/bufferViews/0/byteStride", 12.into()),
        (
            "/accessors",
            json!([{ "bufferView": 0, "byteOffset": 4, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3" }]),
        ),
        ("/extensionsRequired", json!(["KHR_mesh_quantization"])),
    ];
    for text in [
        square(&interleaved),
        square(&[
            ("/accessors/0/count", 4.0.into()),
            ("/nodes/0/name", Json::Null),
            ("/nodes/0/rotation", json!([0, 0, 0, 0])),
        ]),
        square(&[("/scenes", json!([{}, { "nodes": [0] }])), ("/scene", 1.into())]),
        square(&[("/nodes", json!([]))]),
        square(&[("/nodes", chain(1000, 1))]),
        square(&[("/extensionsUsed", json!(["KHR_draco_mesh_compression"]))]),
    ] {
        assert_eq!(read("a.gltf", &text).triangles(), clean, "{text}");
    }
    for name in ["a.glb", "a.gltf", "a.obj"] {
        assert_eq!(read(name, glb()).triangles(), clean);
    }
}

#[test]
fn skins_morphs_and_instances_stand_in_their_default_pose() {
    let placed = read("a.gltf", fixture("models/features.gltf")).placed();
    let bounds = |mesh: &Mesh| mesh.bounds(DAffine3::IDENTITY).map(|corner| corner.to_array());
    assert_eq!(
        [&placed[1], &placed[2]].map(bounds),
        [[[-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[-1.0, 1.5, 0.0], [0.0, 2.5, 0.0]]]
    );
    assert_eq!(
        placed[3].positions,
        [[1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [1.5, 1.0, 0.0], [2.5, 1.5, 0.0]].map(Vec3::from)
    );
    assert!(
        placed.iter().all(|mesh| mesh
            .triangles
            .iter()
            .all(|triangle| mesh.face_normal(*triangle) == Vec3::Z))
    );
}

#[test]
fn a_mirrored_skin_keeps_its_front() {
    let mut root: Json = serde_json::from_slice(&fixture("models/features.gltf")).unwrap();
    root["nodes"][0] = json!({ "children": [3, 4], "scale": [-1, 1, 1] });
    root["scenes"][0]["nodes"] = json!([0]);
    let mesh = read("a.gltf", root.to_string()).placed().remove(0);
    assert_eq!(
        (mesh.positions[0], mesh.face_normal(mesh.triangles[0]), mesh.normals[0]),
        (Vec3::NEG_X, Vec3::Z, Vec3::Z)
    );
}

#[test]
fn a_small_file_cannot_unfold_to_fill_the_memory() {
    assert_refused(
        "a.gltf",
        format!("{{\"materials\":[{}[]]}}", "[],".repeat(4_000_000)),
        "4,000,000",
    );
    let nodes = Json::from(vec![json!({ "mesh": 0 }); 5000]);
    assert_refused(
        "a.gltf",
        square(&[("/nodes", nodes), ("/meshes/0/weights", vec![1; 5000].into())]),
        "unfolds",
    );
}

#[test]
fn what_is_not_drawn_is_named_in_one_notice_though_it_is_required() {
    let model = read(
        "a.gltf",
        square(&[
            ("/extensionsRequired", json!(["KHR_materials_subsurface", "EXT_texture_avif"])),
            ("/extensionsUsed", json!(["ACME_sparkle", "KHR_materials_unlit"])),
        ]),
    );
    assert_eq!((model.warnings.len(), model.area()), (1, 1.0));
    assert!(
        model
            .warning_text()
            .contains("without: `ACME_sparkle`, `EXT_texture_avif`, `KHR_materials_subsurface`.")
    );
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let zeros = json!([{ "componentType": 5126, "count": 150_000_000, "type": "VEC3" }]);
    for (pointer, value, words) in [
        ("/extensionsRequired", json!(["ACME_voxels"]), "`ACME_voxels`"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/accessors/0/count", json!(5), "`accessors[0]` counts more"),
        ("/accessors/0/count", json!(-1), "out of range"),
        ("/accessors/0/type", json!("MAT4"), "wrong type"),
        ("/accessors", zeros, "counts more"),
        ("/bufferViews/0/byteOffset", json!(1), "`bufferViews[0]`"),
        ("/buffers/0/byteLength", json!(1e12), "holds 48"),
        ("/buffers/0/uri", json!("http://localhost/a.bin"), "URL"),
        ("/buffers/0/uri", json!("file:///dev/zero"), "URL"),
        ("/buffers/0/uri", json!("/dev/zero"), "outside the model's folder"),
        ("/buffers/0/uri", json!("gone.bin"), "`gone.bin`"),
        ("/meshes/0/primitives/0/indices", json!(1), "index 128 of `POSITION`"),
        ("/meshes/0/primitives/0/material", json!(0), "`materials`"),
        ("/meshes/0/primitives/0/mode", json!(7), "`mode`"),
        ("/nodes/0/mesh", json!(1), "`meshes`"),
        ("/nodes/0/children", json!([0]), "loop"),
        ("/nodes", json!([{ "mesh": 0 }, { "children": [2] }, { "children": [1] }]), "loop"),
        ("/nodes", chain(1001, 1), "1,001 deep"),
        ("/nodes", chain(29, 2), "536,870,912 triangles"),
        ("/nodes", chain(23, 2), "8,388,607 nodes"),
    ] {
        assert_refused("a.gltf", square(&[(pointer, value)]), words);
    }
    let bytes = glb();
    (4..bytes.len()).for_each(|length| assert_refused("a.glb", &bytes[..length], "cut off"));
}

#[test]
fn a_buffer_lies_under_the_models_folder() {
    let load = |uri: &str| {
        let text = square(&[("/buffers/0/uri", uri.into())]);
        let data = bytemuck::cast_slice(&SQUARE);
        let folder =
            files(&[("in/a.gltf", text.as_bytes()), ("in/数 据/a+b.bin", data), ("out.bin", data)]);
        std::os::unix::fs::symlink("../out.bin", folder.0.path().join("in/link.bin")).unwrap();
        folder.load().map(|model| model.area()).map_err(|problem| problem.cause.contains("outside"))
    };
    assert_eq!(
        ["数%20据/a+b.bin", "数 据\\A+B.bin", "../out.bin", "link.bin"].map(load),
        [Ok(1.0), Ok(1.0), Err(true), Err(true)]
    );
}

#[test]
fn maps_read_any_two_uv_sets_and_set_0_stands_in_for_a_missing_one() {
    use crate::scene::material::{BASE_COLOR_MAP, EMISSIVE_MAP};
    // The sets are told apart by their first `u`, which is 0 in set 0 and 1 in set 3.
    let uvs = |offset: u32| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": "VEC2" });
    let load = |color_set: u32, emissive_set: u32| {
        let material = json!({
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": color_set } },
            "emissiveTexture": { "index": 0, "texCoord": emissive_set },
        });
        let positions =
            json!({ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" });
        let text = square(&[
            ("/accessors", json!([positions, uvs(0), uvs(12)])),
            (
                "/meshes/0/primitives/0/attributes",
                json!({ "POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_3": 2 }),
            ),
            ("/meshes/0/primitives/0/material", 0.into()),
            ("/materials", json!([material])),
            ("/textures", json!([{ "source": 0 }])),
            ("/images", json!([{ "uri": url(b"") }])),
        ]);
        let model = read("a.gltf", text);
        let first_u = [&BASE_COLOR_MAP, &EMISSIVE_MAP].map(|map| {
            let mesh = &model.meshes[0];
            let is_second = model.materials[0].sampling(map).unwrap().uses_second_uvs;
            if is_second { mesh.second_uvs[0].x } else { mesh.uvs[0].x }
        });
        (first_u, model.warning_text())
    };
    assert_eq!(load(3, 0), ([1.0, 0.0], String::new()));
    assert_eq!(load(0, 3), ([0.0, 1.0], String::new()));
    let (first_u, warning_text) = load(3, 1);
    assert!(
        first_u == [1.0, 0.0] && warning_text.contains("UV set 1, which is missing"),
        "{warning_text}"
    );
}

#[test]
fn a_webp_image_comes_before_its_fallback() {
    let text = square(&[
        ("/meshes/0/primitives/0/material", 0.into()),
        ("/materials", json!([{ "emissiveTexture": { "index": 0 } }])),
        (
            "/textures",
            json!([{ "source": 0, "extensions": { "EXT_texture_webp": { "source": 1 } } }]),
        ),
        ("/images", json!([{ "uri": "a.png" }, { "uri": "a.webp" }])),
    ]);
    for (beside, expected) in [("a.webp", "a.webp"), ("other.webp", "a.png")] {
        let model =
            files(&[("a.gltf", text.as_bytes()), ("a.png", b""), (beside, b"")]).load().unwrap();
        let image = model.materials[0].settings.image(&crate::scene::material::EMISSIVE_MAP);
        assert!(image.unwrap().path().unwrap().ends_with(expected));
    }
}

#[test]
fn a_hidden_node_hides_the_meshes_and_lights_below_it_and_no_camera() {
    let text = square(&[
        (
            "/nodes",
            json!([
                { "mesh": 0 },
                { "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } },
                { "mesh": 0, "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 }, "KHR_node_visibility": { "visible": true } } },
            ]),
        ),
        ("/cameras", json!([{ "perspective": { "yfov": 1 } }])),
        ("/extensions", json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } })),
    ]);
    let model = read("a.gltf", text);
    assert_eq!((model.area(), model.lights.len(), model.cameras.len()), (1.0, 0, 1));
}
