//! What the glTF specification and its extensions require of a picture and of an export.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec3;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::models::{HEAD_ON, drawn, fixture, middle_of};
use crate::support::*;

fn read_json(path: impl AsRef<std::path::Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// Writes a coarse ball twice: `shared.gltf` has no normals and shares its vertices, and
/// `split.gltf` has the face normals that a shape with `normals = "flat"` gets.
fn write_faceted_balls(folder: &Folder) {
    for (name, normals) in [("shared.gltf", "smooth"), ("split.gltf", "flat")] {
        let shape = format!("{{type='sphere',segments=16,rings=8,normals='{normals}'}}");
        export(folder, "shape:sphere", &format!("{name} --object=0 --set=object.0.shape={shape}"));
    }
    let mut root = read_json(folder.path("shared.gltf"));
    let attributes = root["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap();
    attributes.retain(|name, _| !["NORMAL", "TANGENT"].contains(&&name[..]));
    folder.write("shared.gltf", root.to_string());
}

#[test]
fn triangles_without_normals_are_flat_and_keep_their_vertices() {
    let folder = Folder::new();
    write_faceted_balls(&folder);
    let root = read_json(folder.path("shared.gltf"));
    assert_eq!(info(&folder, &["shared.gltf"])["vertices"], root["accessors"][0]["count"]);

    folder.write("n.frag", "#version 330 core\nin vec3 Normal;\nout vec4 c;\nvoid main() { c = vec4(abs(normalize(Normal)), 1.0); }");
    for keys in [
        &[][..],
        &["render.samples=1", "render.view=normals"],
        &["object.0.scale=[-1,0.4,1]", "object.0.rotation=[20,30,0]"],
        &["object.0.scale=1e-9"],
        &[
            "camera={projection='orthographic',height=2.2,position=[1,0,3]}",
            "object.0.material.specular=0",
        ],
        &["camera.position=[0,0,0]", "render.cull=false"],
        &["light=[{type='directional',direction=[-1,-1,-1],shadows=true}]"],
        &["object.0.material.shading=vertex"],
        &["object.0.material={model='custom',fragment='n.frag'}"],
        &["render.mistakes=['normal-matrix']", "object.0.scale=[1,0.3,1]"],
    ] {
        let flags = Vec::from_iter(keys.iter().map(|key| format!("--set={key}")));
        let flags = Vec::from_iter(flags.iter().map(String::as_str));
        let [shared, split] =
            ["shared.gltf", "split.gltf"].map(|input| folder.render(input, "160x120", &flags));
        assert!(drawn(&split) > 1000, "{keys:?}");
        assert_eq!(differing(&shared, &split, 2), 0, "{keys:?}");
    }
}

#[test]
fn a_crease_angle_smooths_triangles_without_normals() {
    let picture =
        |flags: &[&str]| Folder::new().render(&fixture("no-normals.gltf"), "160x120", flags);
    assert_eq!(differing(&picture(&[]), &picture(&["--set=object.0.crease=0"]), 2), 0);
    assert!(differing(&picture(&[]), &picture(&["--set=object.0.crease=30"]), 2) > 1000);
}

#[test]
fn the_probe_and_the_exports_have_the_flat_normals() {
    let folder = Folder::new();
    write_faceted_balls(&folder);
    let [shared, split] = ["shared.gltf", "split.gltf"].map(|input| {
        let (_, probe) = answer(&folder, &["probe", input, "90", "50", "--size=160x120"]);
        DVec3::from_array(serde_json::from_value(probe["normal"].clone()).unwrap())
    });
    assert!(shared.abs_diff_eq(split, 1e-3), "{shared} {split}");

    let flat = folder.render("shared.gltf", "160x120", &[]);
    for output in ["a.glb", "a.obj", "a.ply"] {
        export(&folder, "shared.gltf", output);
        assert_eq!(differing(&folder.render(output, "160x120", &[]), &flat, 2), 0, "{output}");
    }
    let [shared, split] = ["shared.gltf", "split.gltf"].map(|input| {
        export(&folder, input, "a.h");
        let code = std::fs::read_to_string(folder.path("a.h")).unwrap();
        code.lines()
            .find(|line| line.contains("VERTEX_COUNT"))
            .unwrap()
            .rsplit(' ')
            .next()
            .unwrap()
            .to_owned()
    });
    assert_eq!(shared, split);
}

#[test]
fn a_flat_shaded_sheet_with_two_sides_has_no_bad_normals() {
    let folder = Folder::new();
    // Both sides share the vertices, whose mean normals cancel.
    let mut root = read_json(fixture("sign.gltf"));
    let indices: [u16; 6] = [0, 1, 2, 2, 1, 0];
    let uri =
        format!("data:;base64,{}", BASE64_STANDARD.encode(indices.map(u16::to_le_bytes).concat()));
    root["buffers"].as_array_mut().unwrap().push(json!({ "byteLength": 12, "uri": uri }));
    root["bufferViews"][3] = json!({ "buffer": 1, "byteLength": 12 });
    root["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 }, "indices": 3 });
    folder.write("a.gltf", root.to_string());
    assert_eq!(answer(&folder, &["check", "a.gltf"]).1["findings"], json!([]));
}

#[test]
fn a_spot_has_a_squared_ramp_and_a_range_that_an_export_keeps() {
    let folder = Folder::new();
    let mut root = read_json(fixture("spot.gltf"));
    root["extensions"]["KHR_lights_punctual"]["lights"][0]["range"] = 1.5.into();
    // A node's scale leaves the range as it is.
    root["nodes"][2]["scale"] = json!([3, 3, 3]);
    folder.write("spot.gltf", root.to_string());
    assert!(!export(&folder, "spot.gltf", "again.glb").contains("falloff"));

    // The light is 1 above the quad, and the picture is 2 high.
    let distance = DVec3::new(73.5 / 120.0, 0.5 / 120.0, 1.0).length();
    let cos_outer = std::f64::consts::FRAC_1_SQRT_2;
    let cone = ((1.0 / distance - cos_outer) / (1.0 - cos_outer)).powi(2);
    let attenuation = (1.0 - (distance / 1.5).powi(4)) / (distance * distance);
    for input in ["spot.gltf", "again.glb"] {
        let (_, probe) = answer(&folder, &["probe", input, "233", "120", "--size=320x240"]);
        for (key, expected) in [("cone", cone), ("attenuation", attenuation)] {
            let found = probe["lights"][0][key].as_f64().unwrap();
            assert!((found - expected).abs() < 1e-3, "{input} {key}: {found}, not {expected}");
        }
    }
    assert!(export(&folder, "spot.gltf", "a.glb --set=light.0.falloff=linear").contains("falloff"));

    let (_, findings) = answer(&folder, &["check", "spot.gltf", "--set=light.0.range=0.5"]);
    assert!(findings.to_string().contains("range ends at 0.5"), "{findings}");
}

#[test]
fn a_map_on_a_missing_uv_set_reads_set_0() {
    let folder = Folder::new();
    let picture = folder.render(&fixture("sign.gltf"), "64x64", &[HEAD_ON]);
    let is_mostly = |channel: usize| {
        picture.pixels().filter(move |pixel| pixel[channel] / 2 > pixel[2 - channel])
    };
    assert!(is_mostly(0).count() > 500 && is_mostly(2).count() > 500);
    assert!(errors(&folder.run(&["info", &fixture("sign.gltf")])).contains("UV set 1"));
}

#[test]
fn a_hidden_camera_works_and_a_cutoff_above_1_leaves_nothing() {
    let folder = Folder::new();
    assert!(
        drawn(&folder.render(&fixture("hidden-camera.gltf"), "64x48", &["--camera=Shot"])) > 500
    );
    assert_eq!(drawn(&folder.render(&fixture("cutoff-above-1.gltf"), "64x48", &[])), 0);
}

#[test]
fn required_specular_glossiness_wins_over_the_core_factors() {
    let [red, green, blue] = middle_of("spec-gloss-with-core-factor.gltf");
    assert!(green / 2 > red.max(blue), "{red} {green} {blue}");
}

#[test]
fn an_exported_specular_colour_texture_is_srgb_and_comes_back_linear() {
    let folder = Folder::new();
    RgbImage::from_pixel(2, 2, Rgb([128, 55, 255])).save(folder.path("map.png")).unwrap();
    let scene = "object = [{ shape.type = 'sphere', material = { specular_map = 'map.png', shininess = 4 } }]";
    let before = folder.render_text(scene, "64x48", &[]);
    export(&folder, "scene.toml", "a.gltf --object=0");
    assert!(differing(&folder.render("a.gltf", "64x48", &[]), &before, 2) < 5);

    let root = read_json(folder.path("a.gltf"));
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let map = &root["materials"][0]["extensions"]["KHR_materials_specular"]["specularColorTexture"];
    let image = &root["images"][number(&root["textures"][number(&map["index"])]["source"])];
    let view = &root["bufferViews"][number(&image["bufferView"])];
    let (_, base64) = root["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap();
    let buffer = BASE64_STANDARD.decode(base64).unwrap();
    let png = &buffer[number(&view["byteOffset"])..][..number(&view["byteLength"])];
    assert_eq!(image::load_from_memory(png).unwrap().into_rgb8()[(0, 0)].0, [188, 128, 255]);
}

#[test]
fn tangents_that_are_made_on_demand_are_split_where_the_uvs_are_mirrored() {
    let folder = Folder::new();
    let corners = "v 0 -1 0\nv 0 1 0\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 0 1\nvt 1 0.5\n";
    folder.write("a.obj", format!("{corners}f 1/1 3/3 2/2\nf 1/1 2/2 4/3\n"));
    export(&folder, "a.obj", "a.gltf");
    export(&folder, "a.obj", "a.rs");
    assert_eq!(info(&folder, &["a.obj"])["vertices"], 4);
    assert_eq!(info(&folder, &["a.gltf"])["vertices"], 6);
    let arrays = std::fs::read_to_string(folder.path("a.rs")).unwrap();
    assert_eq!(arrays.matches(" -1.0, 0.0, 0.0, -1.0,").count(), 3, "{arrays}");

    let flags = ["--set=render.view=tangents", "--set=camera={position=[0,0,3],target=[0,0,0]}"];
    for input in ["a.obj", "a.gltf"] {
        let picture = folder.render(input, "100x100", &flags);
        assert_eq!([48, 52].map(|x| picture.get_pixel(x, 50)[0]), [0, 255], "{input}");
    }
}
