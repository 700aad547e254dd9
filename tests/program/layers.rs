//! glTF's material extensions, against the formulas of their specifications in 64 bits.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec2, DVec3};
use image::{Rgb, Rgb32FImage, RgbImage};
use serde_json::{Value, json};

use crate::models::FIXTURES;
use crate::round_trips::assert_glb_keeps_all;
use crate::support::*;

const LOBES: [&str; 5] = ["diffuse", "specular", "sheen", "clearcoat", "transmission"];

fn vector(json: &Value) -> DVec3 {
    serde_json::from_value::<[f64; 3]>(json.clone()).unwrap().into()
}

fn schlick(f0: DVec3, cosine: f64) -> DVec3 {
    f0 + (1.0 - f0) * (1.0 - cosine.abs()).powi(5)
}

/// D times V for a surface whose normal is +Z.
fn ggx(l: DVec3, v: DVec3, roughness: f64) -> f64 {
    let (a2, h) = (roughness.powi(4), (l + v).normalize());
    let masking = |x: DVec3| x.z + (a2 + (1.0 - a2) * x.z * x.z).sqrt();
    a2 / (PI * (h.z * h.z * (a2 - 1.0) + 1.0).powi(2)) / (masking(l) * masking(v))
}

fn anisotropic_ggx(l: DVec3, v: DVec3, roughness: f64, strength: f64, degrees: f64) -> f64 {
    let [l, v] = [l, v].map(|x| DMat3::from_rotation_z(-degrees.to_radians()) * x);
    let (across, h) = (roughness * roughness, (l + v).normalize());
    let along = across + (1.0 - across) * strength * strength;
    let distribution = 1.0
        / (PI
            * along
            * across
            * ((h.x / along).powi(2) + (h.y / across).powi(2) + h.z * h.z).powi(2));
    let stretched = |x: DVec3| (x * DVec3::new(along, across, 1.0)).length();
    distribution * (0.5 / (l.z * stretched(v) + v.z * stretched(l))).min(1.0)
}

fn charlie(l: DVec3, v: DVec3, roughness: f64) -> f64 {
    let (alpha, h) = (roughness * roughness, (l + v).normalize());
    let share = (1.0 - alpha).powi(2);
    let [a, b, c, d, e] = [
        (21.5473, 25.3245),
        (3.82987, 3.32435),
        (0.19823, 0.16801),
        (-1.9776, -1.27393),
        (-4.32054, -4.85967),
    ]
    .map(|(rough, smooth)| rough + (smooth - rough) * share);
    let fit = |x: f64| a / (1.0 + b * x.powf(c)) + d * x + e;
    let lambda =
        |x: f64| if x < 0.5 { fit(x).exp() } else { (2.0 * fit(0.5) - fit(1.0 - x)).exp() };
    (2.0 + 1.0 / alpha) * (1.0 - h.z * h.z).powf(0.5 / alpha)
        / TAU
        / ((1.0 + lambda(v.z) + lambda(l.z)) * 4.0 * v.z * l.z)
}

/// A unit vector at this cosine from +Z.
fn direction(cosine: f64, around: f64) -> DVec3 {
    (DVec2::from_angle(around) * (1.0 - cosine * cosine).sqrt()).extend(cosine)
}

fn sheen_albedo(v: DVec3, roughness: f64) -> f64 {
    let steps = || (0..100).map(|step| (f64::from(step) + 0.5) / 100.0);
    let all = steps().flat_map(|cosine| steps().map(move |turn| direction(cosine, TAU * turn)));
    all.map(|l| charlie(l, v, roughness) * l.z).sum::<f64>() * TAU / 1e4
}

fn thin_film(base_f0: DVec3, ior: f64, nanometres: f64, cosine: f64) -> DVec3 {
    let f0 = |inner: f64, outer: f64| ((inner - outer) / (inner + outer)).powi(2);
    let inner_cosine = (1.0 - (1.0 - cosine * cosine) / (ior * ior)).sqrt();
    let base_ior = base_f0.map(|f0| (1.0 + (f0 + 1e-4).sqrt()) / (1.0 - (f0 + 1e-4).sqrt()));
    let r12 = schlick(DVec3::splat(f0(ior, 1.0)), cosine).x;
    let r23 = schlick(base_ior.map(|base| f0(base, ior)), inner_cosine);
    let shift = base_ior.map(|base| if base < ior { TAU } else { PI });
    let sensitivity = |order: f64| {
        let phase = TAU * order * 2.0 * ior * nanometres * inner_cosine * 1e-9;
        let peak = |height: f64, centre: f64, variance: f64, shift: f64| {
            height
                * (TAU * variance).sqrt()
                * (centre * phase + order * shift).cos()
                * (-phase * phase * variance).exp()
                / 1.0685e-7
        };
        let xyz = DVec3::new(
            peak(5.4856e-13, 1.681e6, 4.3278e9, shift.x)
                + peak(9.747e-14, 2.2399e6, 4.5282e9, shift.x),
            peak(4.4201e-13, 1.7953e6, 9.3046e9, shift.y),
            peak(5.2481e-13, 2.2084e6, 6.6121e9, shift.z),
        );
        let rows = [
            [3.2404542, -1.5371385, -0.4985314],
            [-0.969266, 1.8760108, 0.041556],
            [0.0556434, -0.2040259, 1.0572252],
        ];
        DVec3::from(rows.map(|row| xyz.dot(row.into())))
    };
    let inside = (1.0 - r12).powi(2) * r23 / (1.0 - r12 * r23);
    let order = |m: f64| 2.0 * (inside - (1.0 - r12)) * (r12 * r23).powf(m / 2.0) * sensitivity(m);
    (r12 + inside + order(1.0) + order(2.0)).max(DVec3::ZERO)
}

/// Each lobe's light under a white light of intensity 1, which is π times the BSDF times the cosine.
fn expected_lobes(material: &Value, l: DVec3, v: DVec3) -> [DVec3; 5] {
    let number = |key: &str| material[key].as_f64().unwrap_or(0.0);
    let (base, metallic, roughness) =
        (vector(&material["base_color"]), number("metallic"), number("roughness"));
    let is_behind = l.z < 0.0;
    let l = l.with_z(l.z.abs());
    let v_dot_h = v.dot((l + v).normalize());
    let f0 = (((number("ior") - 1.0) / (number("ior") + 1.0)).powi(2)
        * vector(&material["specular_color"]))
    .min(DVec3::ONE);
    let with_film = |plain: DVec3, f0: DVec3| match number("iridescence") {
        0.0 => plain,
        share => plain.lerp(
            thin_film(f0, number("iridescence_ior"), number("iridescence_thickness_maximum"), v.z),
            share,
        ),
    };
    let dielectric =
        with_film(number("specular_factor") * schlick(f0, v_dot_h), number("specular_factor") * f0);
    let entering = (1.0 - metallic) * (1.0 - dielectric.max_element()) * base;
    let lobe = match number("anisotropy_strength") {
        0.0 => ggx(l, v, roughness),
        strength => anisotropic_ggx(l, v, roughness, strength, number("anisotropy_rotation")),
    };
    let coat = number("clearcoat") * schlick(DVec3::splat(0.04), v.z).x;
    let (mut under, mut sheen) = (1.0 - coat, DVec3::ZERO);
    if let Some(color) = material.get("sheen_color").map(vector) {
        let roughness = number("sheen_roughness");
        sheen = under * color * charlie(l, v, roughness);
        under *=
            1.0 - color.max_element() * sheen_albedo(v, roughness).max(sheen_albedo(l, roughness));
    }
    let mut lobes = [DVec3::ZERO; 5];
    if is_behind {
        lobes[4] = under * entering * number("transmission") * ggx(l, v, roughness);
    } else {
        lobes[0] = under * entering * (1.0 - number("transmission")) / PI;
        lobes[1] =
            under * dielectric.lerp(with_film(schlick(base, v_dot_h), base), metallic) * lobe;
        lobes[2] = sheen;
        lobes[3] = DVec3::splat(coat * ggx(l, v, number("clearcoat_roughness")));
    }
    lobes.map(|lobe| PI * lobe * l.z)
}

fn random_material(rng: &mut Rng, layers: usize) -> Value {
    let mut material = json!({
        "model": "pbr",
        "base_color": rng.vector(0.1, 0.9).to_array(),
        "metallic": rng.between(0.0, 0.7),
        "roughness": rng.between(0.3, 0.9),
        "ior": rng.between(1.5, 2.4),
        "specular_factor": rng.between(0.3, 1.0),
        "specular_color": rng.vector(0.2, 2.0).to_array(),
    });
    let all = [
        json!({ "clearcoat": rng.between(0.3, 1.0), "clearcoat_roughness": rng.between(0.3, 0.8) }),
        json!({ "sheen_color": rng.vector(0.1, 1.0).to_array(), "sheen_roughness": rng.between(0.4, 1.0) }),
        json!({ "iridescence": rng.between(0.5, 1.0), "iridescence_ior": rng.between(1.2, 2.0), "iridescence_thickness_maximum": rng.between(100.0, 700.0) }),
        json!({ "anisotropy_strength": rng.between(0.3, 1.0), "anisotropy_rotation": rng.between(0.0, 180.0) }),
        json!({ "transmission": rng.between(0.3, 1.0) }),
    ];
    for (_, keys) in all.into_iter().enumerate().filter(|(index, _)| layers >> index & 1 == 1) {
        material.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    }
    material
}

fn keys(material: &Value) -> String {
    material.as_object().unwrap().iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
}

#[test]
fn each_lobe_has_the_value_of_its_specification_and_the_shares_add_up() {
    let (folder, mut rng) = (Folder::new(), Rng(22));
    for layers in [0, 1, 2, 4, 8, 16, 31, 31] {
        let material = random_material(&mut rng, layers);
        let [v, front, behind] = [1.0, 1.0, -1.0]
            .map(|side| direction(side * rng.between(0.3, 0.95), rng.between(0.0, TAU)));
        let light = |l: DVec3| {
            format!("[[light]]\ntype = 'directional'\ndirection = {}\nambient = 0\n", -l)
        };
        let scene = format!(
            "version = 1\ncamera = {{ position = {}, target = [0, 0, 0], projection = 'orthographic', height = 0.1 }}\n{}{}\
             [[object]]\nshape.type = 'box'\nposition = [0, 0, -0.5]\n[object.material]\n{}",
            5.0 * v,
            light(front),
            light(behind),
            keys(&material)
        );
        folder.write("a.toml", scene);
        let (_, probe) = answer(&folder, &["probe", "a.toml", "4", "4", "--size=9x9"]);
        for (reading, l) in probe["lights"].as_array().unwrap().iter().zip([front, behind]) {
            for (name, expected) in LOBES.into_iter().zip(expected_lobes(&material, l, v)) {
                let found = vector(&reading["lobes"][name]);
                // The sheen's albedo comes from a table.
                let share = if layers & 2 == 0 { 1e-3 } else { 1e-2 };
                assert!(
                    found.abs_diff_eq(expected, share * expected.max_element() + 1e-6),
                    "{name} of {material}: {found}, {expected}"
                );
            }
        }
        let of_lights =
            probe["lights"].as_array().unwrap().iter().flat_map(|light| {
                ["ambient", "diffuse", "specular"].map(|term| vector(&light[term]))
            });
        let by_source = of_lights.sum::<DVec3>() + vector(&probe["environment"]);
        let by_lobe: DVec3 = LOBES.iter().map(|name| vector(&probe["lobes"][name])).sum();
        assert!(
            [by_source, by_lobe].iter().all(|sum| sum.abs_diff_eq(vector(&probe["linear"]), 1e-5)),
            "{probe}"
        );
    }
}

#[test]
fn in_a_white_furnace_a_white_layer_vanishes_and_none_adds_light() {
    let folder = Folder::new();
    Rgb32FImage::from_pixel(8, 4, Rgb([0.8; 3])).save(folder.path("sky.exr")).unwrap();
    let ball = |keys: &str| {
        let scene = format!(
            "light = []\nrender = {{ samples = 1, color = 'raw', environment = 'sky.exr', environment_background = true }}\n\
             [[object]]\nshape.type = 'sphere'\n[object.material]\n{keys}"
        );
        folder.render_text(&scene, "64x64", &[])
    };
    for keys in [
        "ior = 2.4, specular_factor = 0.6",
        "ior = 0, specular_color = 0.5",
        "clearcoat = 1, clearcoat_roughness = 0.4",
        "sheen_color = 1, sheen_roughness = 0.1",
        "sheen_color = 1, sheen_roughness = 0.8, clearcoat = 0.5",
        "metallic = 1, anisotropy_strength = 0.9, roughness = 0.2",
        "transmission = 1, thickness = 1, dispersion = 2, roughness = 0.4",
    ] {
        let picture = ball(&format!("model = 'pbr', base_color = 1, {keys}").replace(", ", "\n"));
        assert_eq!(count(&picture, [204; 3]), 64 * 64, "{keys}");
    }
    let mut rng = Rng(7);
    for layers in [4, 31] {
        let mut material = random_material(&mut rng, layers);
        material["base_color"] = 1.into();
        assert!(ball(&keys(&material)).iter().all(|shade| *shade <= 205), "{material}");
    }
}

/// A slab of glass, 1 thick and with no reflection, before a wall that is red left of x = 0 and white right of it.
fn slab(keys: &str, size: &str, flags: &[&str]) -> RgbImage {
    let wall = |x: i32, color: &str| {
        format!(
            "{{ shape = {{ type = 'box', size = [20, 20, 0.01] }}, position = [{x}, 0, -3], material = {{ model = 'unlit', diffuse = {color} }} }}"
        )
    };
    let scene = format!(
        "light = []\ncamera = {{ projection = 'orthographic', height = 2, position = [0, 0, 9] }}\nrender = {{ color = 'raw', samples = 1 }}\n\
         object = [{{ shape = {{ type = 'box', size = [5, 5, 1] }}, material = {{ model = 'pbr', base_color = 1, roughness = 0, specular_factor = 0, transmission = 1, {keys} }} }}, {}, {}]",
        wall(-10, "[1, 0, 0]"),
        wall(10, "1")
    );
    Folder::new().render_text(&scene, size, flags)
}

/// Where along the middle row a channel comes on, in the scene's units.
fn edge(picture: &RgbImage, channel: usize) -> f64 {
    let dark =
        (0..picture.width()).filter(|x| picture[(*x, picture.height() / 2)][channel] < 128).count();
    (dark as f64 - f64::from(picture.width()) / 2.0) * 2.0 / f64::from(picture.height())
}

#[test]
fn a_volume_refracts_by_snells_law_for_each_colour_and_absorbs_by_beers() {
    let turned = ["--set=object.0.rotation=[0,40,0]"];
    let shift = |ior: f64| (40f64.to_radians() - (40f64.to_radians().sin() / ior).asin()).sin();
    assert_eq!(edge(&slab("thickness = 0", "400x400", &turned), 1), 0.0);
    let parted = slab("thickness = 1, ior = 1.5, dispersion = 10", "400x400", &turned);
    // An Abbe number of 2 spreads the indices by 0.25.
    for (channel, ior) in [(1, 1.5), (2, 1.625)] {
        assert!(
            (edge(&parted, channel) - shift(ior)).abs() < 0.006,
            "{channel}: {}",
            edge(&parted, channel)
        );
    }
    let keys = "thickness = 1, attenuation_distance = 0.5, attenuation_color = [0.8, 0.5, 0]";
    assert!(is_near(slab(keys, "8x8", &[])[(6, 4)].0, [163, 64, 0], 1));
    assert!(is_near(
        slab(keys, "8x8", &["--set=object.0.scale=[1,1,2]"])[(6, 4)].0,
        [104, 16, 0],
        1
    ));
}

#[test]
fn refraction_reaches_across_the_tiles_of_a_large_picture() {
    // The wall's edge lies at column 2000 and is seen at 2148, with a tile's border between them.
    let flags = ["--set=object.0.rotation=[0,40,0]", "--set=camera.height=0.05"];
    let picture = slab("thickness = 1", "4000x30", &flags);
    let dark = (0..4000).filter(|x| picture[(*x, 15)][1] < 128);
    assert!(
        dark.clone().eq(0..dark.count() as u32)
            && picture[(2140, 15)][1] == 0
            && picture[(2156, 15)][1] == 255
    );
}

#[test]
fn clear_glass_shows_the_background_colour_under_every_tone_map() {
    for tone_map in ["none", "neutral", "aces"] {
        for color in ["#292e38", "#e0c090"] {
            let scene = format!(
                "light = []\nrender = {{ background = '{color}', tone_map = '{tone_map}', exposure = 2 }}\n[[object]]\nshape.type = 'sphere'\n\
                 material = {{ model = 'pbr', base_color = 1, specular_factor = 0, transmission = 1 }}"
            );
            let picture = Folder::new().render_text(&scene, "15x9", &[]);
            assert!(is_near(picture[(7, 4)].0, picture[(0, 0)].0, 1), "{tone_map} {color}");
        }
    }
}

#[test]
fn glass_lets_a_light_through_to_what_lies_in_its_shadow() {
    let lit = |transmission: f64| {
        let scene = format!(
            "camera = {{ position = [0, 0, 1] }}\nlight = [{{ type = 'directional', direction = [0, 0, -1], shadows = true, ambient = 0 }}]\n\
             object = [{{ shape.type = 'box' }}, {{ shape.type = 'sphere', position = [0, 0, 4], material = {{ model = 'pbr', transmission = {transmission} }} }}]"
        );
        Folder::new().render_text(&scene, "9x9", &[])[(4, 4)][0]
    };
    assert!(lit(0.2) == 0 && lit(1.0) > 200);
}

#[test]
fn all_layers_and_their_maps_come_back_from_a_glb() {
    let folder = Folder::new();
    let scene = format!("{FIXTURES}/version-1/layers.toml");
    export(&folder, &scene, "a.glb");
    assert_glb_keeps_all(&folder, "a.glb", 0);
    let flags = ["--set=render.tone_map=none", "--set=render.environment_strength=1"];
    let [old, new] = [&scene, "a.glb"].map(|input| folder.render(input, "320x240", &flags));
    assert!(differing(&old, &new, 3) < 20, "{}", differing(&old, &new, 3));
}

#[test]
fn gold_of_the_specular_glossiness_kind_is_gold() {
    let folder = Folder::new();
    let with_material = |material: Value| {
        export(&folder, "shape:sphere", "a.gltf");
        let mut gltf: Value =
            serde_json::from_slice(&std::fs::read(folder.path("a.gltf")).unwrap()).unwrap();
        gltf["materials"] = json!([material]);
        folder.write("a.gltf", gltf.to_string());
        // The ambient term is no part of a BRDF.
        folder.render(
            "a.gltf",
            "64x64",
            &[
                "--set=light=[{type='directional',ambient=0}]",
                "--set=render={environment='builtin:studio'}",
            ],
        )
    };
    let gold = [1.0, 0.77, 0.34];
    let metal = with_material(
        json!({ "pbrMetallicRoughness": { "baseColorFactor": [gold[0], gold[1], gold[2], 1], "roughnessFactor": 0.3 } }),
    );
    let glossy =
        json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": gold, "glossinessFactor": 0.7 });
    assert_eq!(
        differing(
            &metal,
            &with_material(
                json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } })
            ),
            1
        ),
        0
    );
}
