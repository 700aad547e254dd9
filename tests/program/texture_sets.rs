//! A folder of maps as an input, and its material in exported files.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::{Folder, answer, differing, errors};

fn with_set() -> Folder {
    let folder = Folder::new();
    folder.write("Rock/notes.txt", "");
    for (name, color) in [
        ("Rock_Diff_2k.png", [200, 120, 40]),
        ("rock_diff_4k.png", [0, 0, 255]),
        ("ROCK_NOR_DX_2K.PNG", [150, 100, 240]),
        ("rock_gloss_2k.png", [60; 3]),
        ("rock_metal_2k.png", [30; 3]),
        ("rock_ao_2k.png", [220; 3]),
        ("rock_alpha_2k.png", [250; 3]),
        ("rock_disp_2k.png", [0; 3]),
    ] {
        RgbImage::from_pixel(4, 4, Rgb(color)).save(folder.path(&format!("Rock/{name}"))).unwrap();
    }
    folder
}

#[test]
fn a_folder_is_one_material_and_each_file_is_accounted_for() {
    let folder = with_set();
    let report = errors(&folder.run(&["export", "Rock", "-o", "rock.toml"]));
    for line in [
        "Rock_Diff_2k.png: Base colour → base_color_map",
        "ROCK_NOR_DX_2K.PNG: Normal (DirectX) → normal_map",
        "rock_disp_2k.png: left out",
        "notes.txt: left out",
        "`Rock_Diff_2k.png` and `rock_diff_4k.png` both claim base_color_map",
    ] {
        assert!(report.contains(line), "{line}: {report}");
    }
    let by_hand = "--set=object.0.material={model='pbr', base_color_map='Rock/Rock_Diff_2k.png', normal_map='Rock/ROCK_NOR_DX_2K.PNG', \
                   normal_convention='directx', roughness=0.76471, metallic=0.11765, occlusion_map='Rock/rock_ao_2k.png', opacity=0.98039}";
    let picture = folder.render("Rock", "64x64", &[]);
    assert_eq!(picture, folder.render("rock.toml", "64x64", &[]));
    assert_eq!(differing(&picture, &folder.render("rock.toml", "64x64", &[by_hand]), 1), 0);
}

#[test]
fn a_gltf_gets_the_maps_in_its_own_channels_and_conventions() {
    use base64::prelude::{BASE64_STANDARD, Engine};

    let folder = with_set();
    let turned =
        ["uv_rotation=90", "uv_scale=[2,3]"].map(|key| format!("--set=object.0.material.{key}"));
    assert!(
        folder.run(&["export", "Rock", "-o", "a.gltf", &turned[0], &turned[1]]).status.success()
    );
    let file: Value =
        serde_json::from_slice(&std::fs::read(folder.path("a.gltf")).unwrap()).unwrap();
    let buffer = BASE64_STANDARD
        .decode(file["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap().1)
        .unwrap();
    let item = |list: &str, index: &Value| &file[list][index.as_u64().unwrap() as usize];
    let texel = |map: &Value| {
        let view = item(
            "bufferViews",
            &item("images", &item("textures", &map["index"])["source"])["bufferView"],
        );
        image::load_from_memory(&buffer[view["byteOffset"].as_u64().unwrap() as usize..])
            .unwrap()
            .into_rgba8()[(0, 0)]
            .0
    };
    let (material, pbr) = (&file["materials"][0], &file["materials"][0]["pbrMetallicRoughness"]);
    assert_eq!(texel(&pbr["baseColorTexture"]), [200, 120, 40, 250]);
    assert_eq!(texel(&pbr["metallicRoughnessTexture"])[1..3], [195, 30]);
    assert_eq!(texel(&material["normalTexture"]), [150, 155, 240, 255]);
    assert_eq!(texel(&material["occlusionTexture"])[0], 220);
    assert_eq!([&material["alphaMode"], &pbr["metallicFactor"]], [&json!("BLEND"), &json!(1.0)]);

    // Our (1, 0) goes to (0, 2). In glTF those are (1, 1) and (0, −1).
    let transform = &material["normalTexture"]["extensions"]["KHR_texture_transform"];
    let pair = |key: &str| {
        glam::DVec2::from_array(serde_json::from_value(transform[key].clone()).unwrap())
    };
    let turn = glam::DMat2::from_angle(-transform["rotation"].as_f64().unwrap());
    assert!((pair("offset") + turn * pair("scale")).abs_diff_eq(glam::DVec2::NEG_Y, 1e-5));
}

#[test]
fn an_obj_gets_each_map_as_an_image_of_its_own() {
    let folder = with_set();
    assert!(errors(&folder.run(&["export", "Rock", "-o", "a.obj"])).contains("occlusion maps"));
    let library = std::fs::read_to_string(folder.path("a.mtl")).unwrap();
    for (key, texel) in [
        ("map_Pr ", [195; 3]),
        ("map_Pm ", [30; 3]),
        ("map_d ", [250; 3]),
        ("norm ", [150, 155, 240]),
    ] {
        let name = library.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        assert_eq!(folder.picture(name)[(0, 0)].0, texel, "{key}");
    }
}

#[test]
fn the_list_follows_set_and_an_error_names_no_line_of_a_folder() {
    let folder = with_set();
    folder.write("Rock/rock_ao_2k.png", "");
    let other = "--set=object.0.material.base_color_map=Rock/rock_diff_4k.png";
    let said = errors(&folder.run(&["render", "Rock", "-o", "a.png", other]));
    for line in ["rock_diff_4k.png: Base colour", "Rock_Diff_2k.png: left out", "error: Rock: `"] {
        assert!(said.contains(line) && !said.contains("both claim"), "{line}: {said}");
    }
}

#[test]
fn poliigon_and_unreal_sets_get_all_their_maps() {
    let folder = Folder::new();
    for (set, maps) in [
        ("poliigon", &["base_color_map", "normal_map", "roughness_map", "occlusion_map"][..]),
        ("unreal", &["base_color_map", "normal_map", "roughness_map"]),
    ] {
        let set = format!("{}/tests/fixtures/texture-sets/{set}", env!("CARGO_MANIFEST_DIR"));
        let [red, green, blue] =
            folder.render(&set, "33x33", &["--set=object.0.material.model=unlit"])[(16, 16)].0;
        assert!(red / 2 > green.max(blue), "{set}");
        let checked = folder.run(&["check", &set]);
        assert!(checked.status.success(), "{set}");
        assert!(maps.iter().all(|map| errors(&checked).contains(&format!("→ {map}"))), "{set}");
    }
}

#[test]
fn unitys_packed_channels_look_like_single_maps() {
    let folder = Folder::new();
    let save = |name: &str, texel: [u8; 4]| {
        folder.write(name, "");
        image::RgbaImage::from_pixel(2, 2, texel.into()).save(folder.path(name)).unwrap();
    };
    for set in ["single", "hdrp", "urp"] {
        save(&format!("{set}/a_Albedo.png"), [200, 120, 40, 255]);
    }
    save("single/a_Metallic.png", [220, 220, 220, 255]);
    save("single/a_AO.png", [140, 140, 140, 255]);
    save("single/a_Roughness.png", [75, 75, 75, 255]);
    save("hdrp/a_MaskMap.png", [220, 140, 0, 180]);
    save("urp/a_MetallicSmoothness.png", [220, 0, 0, 180]);
    save("urp/a_AO.png", [140, 140, 140, 255]);
    let single = folder.render("single", "64x64", &[]);
    for set in ["hdrp", "urp"] {
        assert_eq!(differing(&folder.render(set, "64x64", &[]), &single, 1), 0, "{set}");
    }
}

#[test]
fn a_plainly_named_normal_map_looks_the_same_in_either_convention() {
    let folder = Folder::new();
    let mut studs =
        image::load_from_memory(include_bytes!("../../assets/textures/studs-normal.png"))
            .unwrap()
            .into_rgb8();
    let [directx, opengl] = ["DirectX", "OpenGL"].map(|convention| {
        studs.pixels_mut().for_each(|pixel| pixel[1] = 255 - pixel[1]);
        folder.write("studs/a_Normal.png", "");
        studs.save(folder.path("studs/a_Normal.png")).unwrap();
        assert!(errors(&folder.run(&["info", "studs"])).contains(convention));
        // A driver rounds the texels of mipmaps one way, which a flipped green does not follow.
        folder.render("studs", "96x96", &["--set=object.0.material.filter=nearest"])
    });
    assert_eq!(differing(&directx, &opengl, 2), 0);
}

#[test]
fn a_set_whose_colour_map_is_left_out_fails_the_check() {
    for (other, is_found) in
        [("a_farbe.png", true), ("a_BaseColor.dds", true), ("a_height.png", false)]
    {
        let folder = Folder::new();
        for name in ["a_rough.png", other] {
            folder.write(&format!("set/{name}"), "");
            let grey = RgbImage::from_pixel(2, 2, Rgb([150; 3]));
            grey.save_with_format(folder.path(&format!("set/{name}")), image::ImageFormat::Png)
                .unwrap();
        }
        let (status, json) = answer(&folder, &["check", "set"]);
        assert_eq!(status != 0, is_found, "{json}");
        if is_found {
            assert_eq!(json["findings"][0]["code"], "unused-color-map");
            assert!(json["findings"][0]["message"].as_str().unwrap().contains(other));
            let cure = "--set=object.0.material.base_color_map=set/a_rough.png";
            assert_eq!(answer(&folder, &["check", "set", cure]).0, 0);
        }
    }
}
