//! `shapelight probe`, against the rendered picture and against the formulas.

use glam::{DMat4, DVec3, Vec4Swizzles, dvec3};
use image::{Rgb, RgbImage, RgbaImage};
use serde_json::{Value, json};

use crate::support::*;

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn vector(value: &Value) -> DVec3 {
    DVec3::from_slice(&numbers(value))
}

fn probe(folder: &Folder, (x, y): (u32, u32), size: &str) -> Value {
    let (status, found) =
        answer(folder, &["probe", "scene.toml", &x.to_string(), &y.to_string(), "--size", size]);
    assert_eq!(status, 0);
    found
}

fn sum_of_shares(found: &Value) -> DVec3 {
    let lights = found["lights"].as_array().unwrap().iter();
    let shares = lights
        .flat_map(|light| ["ambient", "diffuse", "specular"].map(|name| vector(&light[name])));
    shares.sum::<DVec3>() + vector(&found["emission"]) + vector(&found["environment"])
}

fn encoded(linear: DVec3) -> DVec3 {
    linear.min(DVec3::ONE).map(|channel| {
        if channel <= 0.003_130_8 {
            12.92 * channel
        } else {
            1.055 * channel.powf(1.0 / 2.4) - 0.055
        }
    })
}

fn random_scene(seed: u64, rng: &mut Rng) -> (String, bool) {
    let is_srgb = rng.pick(&[true, true, false]);
    let mut text = format!(
        "camera = {{ position = {}, projection = '{}', target = [0, 0, 0] }}\n\
         render = {{ color = '{}', cull = {}, environment = '{}', environment_strength = 0.4 }}\n",
        dvec3(0.0, 1.0, 4.0) + rng.vector(-1.0, 1.0),
        rng.pick(&["perspective", "perspective", "orthographic"]),
        if is_srgb { "srgb" } else { "raw" },
        rng.pick(&[true, false]),
        rng.pick(&["", "builtin:studio"]),
    );
    let models = [
        "'unlit'",
        "'phong'",
        "'blinn'",
        "'pbr'",
        "'phong', shading = 'vertex'",
        "'blinn', shading = 'vertex'",
    ];
    let maps = [
        "",
        ", diffuse_map = 'builtin:earth', base_color_map = 'builtin:earth', specular_map = 'builtin:crate-specular'",
        ", normal_map = 'builtin:studs-normal', emissive_map = 'builtin:checker', roughness_map = 'builtin:checker'",
    ];
    let material = format!("model = {}{}", models[seed as usize % 6], maps[seed as usize / 6 % 3]);
    for _ in 0..2 {
        text += &format!(
            "[[object]]\nshape.type = '{}'\nposition = {}\nrotation = {}\nscale = {}\n\
             material = {{ {material}, diffuse = {}, metallic = {}, emissive = {} }}\n",
            rng.pick(&["sphere", "box", "torus", "cone", "cylinder", "knot"]),
            rng.vector(-0.7, 0.7),
            rng.vector(-90.0, 90.0),
            rng.vector(0.6, 1.3) * dvec3(rng.pick(&[1.0, 1.0, -1.0]), 1.0, 1.0),
            rng.vector(0.1, 0.9),
            rng.between(0.0, 1.0),
            rng.vector(0.0, 0.1),
        );
    }
    for kind in ["spot", "directional", "point"] {
        text += &format!(
            "[[light]]\ntype = '{kind}'\nposition = {}\ncolor = {}\nattenuation = [1, 0.05, 0.01]\ninner = 5\nouter = 25\nshadows = {}\n",
            dvec3(0.0, 2.0, 3.0) + rng.vector(-3.0, 3.0),
            rng.vector(0.1, 0.6),
            kind == "spot" && seed % 2 == 1,
        );
    }
    (text, is_srgb)
}

#[test]
fn in_random_scenes_the_colour_is_the_rendered_pixel_and_the_shares_add_up_to_it() {
    let folder = Folder::new();
    for seed in 0..18 {
        let rng = &mut Rng(seed);
        let (scene, is_srgb) = random_scene(seed, rng);
        let picture = folder.render_text(&scene, "161x120", &["--set", "render.samples=1"]);
        let is_object = |x: u32, y: u32| picture[(x, y)].0 != [41, 46, 56];
        let inside = Vec::from_iter(
            picture.enumerate_pixels().map(|(x, y, _)| (x, y)).filter(|(x, y)| is_object(*x, *y)),
        );
        let edge =
            Vec::from_iter(inside.iter().copied().filter(|(x, y)| *x > 0 && !is_object(x - 1, *y)));
        for pixel in [rng.pick(&inside), rng.pick(&inside), rng.pick(&edge)] {
            let found = probe(&folder, pixel, "161x120");
            let (shown, sum) =
                (DVec3::from(picture[pixel].0.map(f64::from)), sum_of_shares(&found));
            let from_shares = 255.0 * if is_srgb { encoded(sum) } else { sum.min(DVec3::ONE) };
            let case = format!("seed {seed}, {pixel:?}, {shown}: {found}");
            assert!(vector(&found["color"]).abs_diff_eq(shown, 1.0), "{case}");
            assert!(from_shares.abs_diff_eq(shown, 1.0), "{case}");
            assert!(vector(&found["linear"]).abs_diff_eq(sum, 1e-4), "{case}");
        }
    }
}

#[test]
fn the_numbers_are_those_of_the_formulas() {
    let folder = Folder::new();
    folder.write(
        "scene.toml",
        "version = 1\ncamera = { position = [0, 0, 4], fov = 90, near = 1, far = 9 }\n\
         [[object]]\nname = 'Wall'\nshape.type = 'box'\nposition = [0, 0, 1]\nscale = [4, 4, 2]\n\
         material = { model = 'phong', diffuse = [0.8, 0.4, 0.2], shininess = 2, emissive = 0.01 }\n\
         [[light]]\nname = 'Spot'\ntype = 'spot'\nposition = [2, 0, 5]\ndirection = [0, 0, -1]\n\
         inner = 10\nouter = 60\nattenuation = [1, 0.1, 0.02]\nintensity = 2\n\
         [[light]]\nname = 'Sun'\ntype = 'directional'\ndirection = [0, 0, 1]\nspecular = 0",
    );
    let found = probe(&folder, (62, 29), "100x100");
    let (point, to_light) = (dvec3(0.5, 0.82, 2.0), dvec3(1.5, -0.82, 3.0));
    let (l, d, v) =
        (to_light.normalize(), to_light.length(), (dvec3(0.0, 0.0, 4.0) - point).normalize());
    let (attenuation, cone) =
        (1.0 / (1.0 + 0.1 * d + 0.02 * d * d), (l.z - 0.5) / (10f64.to_radians().cos() - 0.5));
    let energy = 2.0 * attenuation * cone;
    let diffuse = dvec3(0.8, 0.4, 0.2);
    let spot = &found["lights"][0];
    assert_eq!(
        [&found["object"], &found["part"], &spot["name"], &found["lights"][1]["name"]],
        ["Wall", "front", "Spot", "Sun"]
    );
    for (actual, expected) in [
        (&found["position"], point),
        (&found["normal"], DVec3::Z),
        (&found["spaces"]["model"], dvec3(0.125, 0.205, 0.5)),
        (&found["spaces"]["screen"], dvec3(62.5, 70.5, 0.5625)),
        (&spot["ambient"], energy * 0.1 * diffuse),
        (&spot["diffuse"], energy * l.z * diffuse),
        (&spot["specular"], DVec3::splat(energy * 0.5 * v.dot(dvec3(-l.x, -l.y, l.z)).powi(2))),
        (&found["lights"][1]["diffuse"], DVec3::ZERO),
        (&found["emission"], DVec3::splat(0.01)),
        (
            &json!([spot["attenuation"], spot["cone"], spot["shadow"]]),
            dvec3(attenuation, cone, 1.0),
        ),
        (&json!([found["uv"][0], found["uv"][1], 0]), dvec3(0.625, 0.705, 0.0)),
    ] {
        assert!(vector(actual).abs_diff_eq(expected, 2e-4), "{actual} is not {expected}");
    }
    let [model, view, projection] = ["model", "view", "projection"]
        .map(|name| DMat4::from_cols_slice(&numbers(&found["matrices"][name])));
    let clip = projection * view * model * vector(&found["spaces"]["model"]).extend(1.0);
    assert!((clip.xyz() / clip.w).abs_diff_eq(dvec3(0.25, 0.41, 0.125), 1e-6));
    let text =
        output_of(&folder, PROGRAM, &["probe", "scene.toml", "62", "29", "--size", "100x100"]);
    assert!(
        text.contains(&format!("reach = 1 / (1 + 0.1·{d:.3} + 0.02·{d:.3}²) = {attenuation:.3}")),
        "{text}"
    );
    assert!(text.contains("faces away") && text.contains("mat4 projection = mat4("), "{text}");
}

#[test]
fn the_texels_are_the_files_and_their_weights_give_the_value() {
    let folder = Folder::new();
    let image = RgbImage::from_fn(8, 8, |x, y| {
        Rgb([30 * x as u8, 30 * y as u8, 200 * ((x + y) % 2) as u8])
    });
    image.save(folder.path("map.png")).unwrap();
    for (keys, count) in [
        ("", 4),
        ("filter = 'nearest',", 1),
        ("uv_scale = -3, wrap = 'mirror',", 4),
        ("uv_scale = 15,", 8),
    ] {
        let scene = format!(
            "version = 1\ncamera.position = [0, 0, 2]\nrender.color = 'raw'\n[[object]]\nshape.type = 'box'\nmaterial = {{ {keys} diffuse_map = 'map.png' }}"
        );
        folder.write("scene.toml", scene);
        let map = &probe(&folder, (37, 58), "100x100")["maps"][0];
        let texels = map["texels"].as_array().unwrap();
        let mut sum = DVec3::ZERO;
        assert_eq!((texels.len(), &map["key"]), (count, &json!("diffuse_map")), "{keys}");
        for texel in texels {
            let in_file =
                image[(texel["x"].as_u64().unwrap() as u32, texel["y"].as_u64().unwrap() as u32)];
            assert!(
                texel["level"] != 0
                    || (vector(&texel["value"]) * 255.0)
                        .abs_diff_eq(in_file.0.map(f64::from).into(), 0.01)
            );
            sum += vector(&texel["value"]) * texel["weight"].as_f64().unwrap();
        }
        assert!(sum.abs_diff_eq(vector(&map["value"]), 0.03), "{keys}: {map}");
    }
}

#[test]
fn holes_glass_tone_maps_views_mistakes_and_tiles_give_the_pictures_colour() {
    let folder = Folder::new();
    RgbaImage::from_fn(2, 1, |x, _| [255, 255, 0, 255 * x as u8].into())
        .save(folder.path("half.png"))
        .unwrap();
    let scene = |render: &str, front: &str| {
        format!(
            "camera.position = [0, 0, 4]\nrender = {{ {render} samples = 1 }}\n\
             [[object]]\nname = 'Front'\nshape.type = 'torus'\nrotation = [80, 0, 0]\nmaterial = {{ {front} }}\n\
             [[object]]\nname = 'Back'\nshape = {{ type = 'box', size = 3 }}\nposition = [0, 0, -3]"
        )
    };
    for (render, front, size, pixel, object) in [
        (
            "",
            "alpha = 'cutout', filter = 'nearest', diffuse_map = 'half.png'",
            "100x100",
            (22, 50),
            "Back",
        ),
        (
            "",
            "alpha = 'cutout', filter = 'nearest', diffuse_map = 'half.png'",
            "100x100",
            (78, 50),
            "Front",
        ),
        (
            "",
            "opacity = 0.4, double_sided = true, diffuse = [1, 0, 0]",
            "100x100",
            (22, 50),
            "Front",
        ),
        ("tone_map = 'aces', exposure = 3,", "", "100x100", (22, 50), "Front"),
        ("view = 'normals',", "", "100x100", (22, 50), "Front"),
        ("view = 'diffuse', only_light = 1,", "", "100x100", (22, 50), "Front"),
        ("mistakes = ['no-depth-test', 'gamma'], split = 0.5,", "", "100x100", (22, 50), "Front"),
        ("mistakes = ['no-depth-test', 'gamma'], split = 0.5,", "", "100x100", (78, 50), "Back"),
        ("mistakes = ['image-flipped', 'winding'],", "", "100x100", (50, 20), "Front"),
        ("", "", "4200x100", (2072, 50), "Front"),
    ] {
        let picture = folder.render_text(&scene(render, front), size, &[]);
        let found = probe(&folder, pixel, size);
        assert_eq!(
            (&found["color"], &found["object"]),
            (&json!(picture[pixel].0), &json!(object)),
            "{render}{front}"
        );
        assert!(
            vector(&found["linear"]).abs_diff_eq(sum_of_shares(&found), 1e-4),
            "{render}{front}"
        );
    }
}

#[test]
fn a_miss_has_the_background_and_says_what_is_wrong() {
    let folder = Folder::new();
    folder.write("scene.toml", "version = 1\ncamera = {}\nrender.background = [1, 0, 0]\n[[object]]\nshape.type = 'box'\nposition = [0, 0, 9]");
    let found = probe(&folder, (5, 5), "10x10");
    assert_eq!(
        [&found["hit"], &found["object"], &found["color"]],
        [&json!(false), &json!(null), &json!([255, 0, 0])]
    );
    assert_eq!(found["findings"][0]["code"], "behind-camera");
    for pixel in [["1280", "0"], ["0", "-1"]] {
        let output = folder.run(&["probe", "scene.toml", pixel[0], pixel[1]]);
        assert!(output.status.code() == Some(1) && errors(&output).contains("1280 × 720"));
    }
}
