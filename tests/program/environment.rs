//! Image-based lighting from a panorama, and tone mapping.

use image::{Rgb, Rgb32FImage, RgbImage};

use crate::support::{Folder, count, errors, is_near};

/// A scene in which a sphere fills the picture, so that a pixel's position gives its normal.
const SCENE: &str = "light = []\ncamera = { projection = 'orthographic', height = 2 }\n\
                     render = { samples = 1, color = 'raw', environment = 'sky.exr', environment_background = true }\n\
                     [[object]]\nshape.type = 'sphere'\n[object.material]\n";

/// A folder with the panorama `name`. `light` gives its radiance at a UV, measured from the top
/// left.
fn under(name: &str, light: fn(f32, f32) -> [f32; 3]) -> Folder {
    let folder = Folder::new();
    let sky = Rgb32FImage::from_fn(128, 64, |x, y| Rgb(light(x as f32 / 128.0, y as f32 / 64.0)));
    sky.save(folder.path(name)).unwrap();
    folder
}

fn ball(folder: &Folder, material: &str, flags: &[&str]) -> RgbImage {
    folder.render_text(&format!("{SCENE}{}", material.replace(", ", "\n")), "64x64", flags)
}

#[test]
fn in_a_white_furnace_nothing_is_brighter_than_the_walls_and_white_vanishes() {
    let folder = under("sky.exr", |_, _| [0.8; 3]);
    for metallic in [0.0, 0.5, 1.0] {
        for roughness in [0.0, 0.3, 0.7, 1.0] {
            let material = format!("model = 'pbr', metallic = {metallic}, roughness = {roughness}");
            let white = ball(&folder, &format!("{material}, base_color = 1"), &[]);
            let tinted = ball(&folder, &format!("{material}, base_color = [1,0.5,0]"), &[]);
            assert!(white.iter().chain(tinted.iter()).all(|shade| *shade <= 205), "{material}");
            assert!(metallic == 0.5 || count(&white, [204; 3]) == 64 * 64, "{material}");
        }
    }
}

#[test]
fn a_diffuse_surface_gets_the_irradiance_of_the_sky_that_it_faces() {
    for name in ["sky.exr", "sky.hdr"] {
        let folder = under(name, |_, down| [if down < 0.5 { 8.0 } else { 0.0 }; 3]);
        let flags = [
            &format!("--set=render.environment={name}")[..],
            "--set=render.environment_strength=0.125",
        ];
        let picture = ball(&folder, "diffuse = 1, specular = 0", &flags);
        for row in 2..62 {
            let up = 1.0 - (f64::from(row) + 0.5) / 32.0;
            assert!(
                is_near(picture[(32, row)].0, [(127.5 * (1.0 + up)) as u8; 3], 3),
                "{name}, row {row}"
            );
        }
    }
}

#[test]
fn a_mirror_and_the_background_show_the_panorama_the_right_way_round() {
    // Its middle is ahead, toward −Z.
    const AHEAD: [u8; 3] = [255, 0, 0];
    const RIGHT: [u8; 3] = [0, 255, 0];
    const BEHIND: [u8; 3] = [0, 0, 255];
    const LEFT: [u8; 3] = [255, 255, 0];
    let folder = under("sky.exr", |across, _| {
        [BEHIND, LEFT, AHEAD, RIGHT, BEHIND][(across * 4.0).round() as usize]
            .map(|channel| f32::from(channel) / 255.0)
    });
    let seen = |turn: &str| {
        let picture = ball(
            &folder,
            "model = 'pbr', base_color = 1, metallic = 1, roughness = 0",
            &[&format!("--set=render.environment_rotation={turn}")],
        );
        [0, 9, 32, 54].map(|column| picture[(column, if column == 0 { 0 } else { 32 })].0)
    };
    assert_eq!(seen("0"), [AHEAD, LEFT, BEHIND, RIGHT]);
    assert_eq!(seen("90"), [RIGHT, AHEAD, LEFT, BEHIND]);
}

#[test]
fn the_tone_maps_give_their_published_values() {
    let shown = |color: &str, tone_map: &str, exposure: f64| {
        let scene = format!(
            "render = {{ tone_map = '{tone_map}', exposure = {exposure} }}\nlight = []\n\
             object = [{{ shape.type = 'sphere', material.emissive = {color} }}]"
        );
        Folder::new().render_text(&scene, "9x9", &[])[(4, 4)].0
    };
    for (color, tone_map, exposure, linear) in [
        ("[2, 1, 0.2]", "none", 0.25, [0.5, 0.25, 0.05]),
        // Below its knee, Neutral only takes 0.04 off.
        ("[0.7, 0.4, 0.1]", "neutral", 1.0, [0.66, 0.36, 0.06]),
        // The peak 1.96 becomes 0.96, and 3/23 of the way to white.
        ("[1, 0.5, 0.25]", "neutral", 2.0, [0.96, 0.5341, 0.3211]),
        // The fit has 0.1056 at mid grey, and 0.6191 at 1.
        ("0.108", "aces", 1.0, [0.1056; 3]),
        ("0.6", "aces", 1.0, [0.6191; 3]),
    ] {
        let expected = linear
            .map(|channel: f64| (255.0 * (1.055 * channel.powf(1.0 / 2.4) - 0.055)).round() as u8);
        assert!(is_near(shown(color, tone_map, exposure), expected, 1), "{color} {tone_map}");
    }
}

#[test]
fn a_damaged_panorama_is_refused_by_name() {
    for name in ["sky.exr", "sky.hdr"] {
        let folder = under(name, |across, down| [across, down, 1.0]);
        let bytes = std::fs::read(folder.path(name)).unwrap();
        folder.write(name, &bytes[..bytes.len() / 2]);
        let output = folder.run(&[
            "render",
            "shape:box",
            "-o",
            "a.png",
            &format!("--set=render.environment={name}"),
        ]);
        assert!(
            errors(&output).contains(&format!("{name}` cannot be read as an image")),
            "{}",
            errors(&output)
        );
    }
}

#[test]
fn a_sun_past_the_range_of_16_bit_floats_keeps_its_light_and_colour() {
    const SUN: [f32; 3] = [400_000.0, 200_000.0, 100_000.0];
    let folder =
        under("sky.exr", |across, down| if (across, down) == (0.0, 0.5) { SUN } else { [0.0; 3] });
    let flags = ["--set=render.environment_strength=0.002"];
    let found = ball(&folder, "diffuse = 1, specular = 0", &flags)[(32, 32)].0;
    let solid_angle = (std::f32::consts::PI / 64.0).powi(2);
    let expected =
        SUN.map(|channel| (255.0 * 0.002 * channel * solid_angle / std::f32::consts::PI) as u8);
    assert!(is_near(found, expected, 2), "{found:?} {expected:?}");
}

fn write_exr(folder: &Folder, channels: &[(&str, f32)]) {
    use exr::prelude::*;
    let channel =
        |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value; 4]));
    let channels = AnyChannels::sort(channels.iter().map(channel).collect());
    Image::from_encoded_channels((2, 2), Encoding::UNCOMPRESSED, channels)
        .write()
        .to_file(folder.path("sky.exr"))
        .unwrap();
}

#[test]
fn the_one_channel_beside_alpha_is_the_grey_whatever_its_name() {
    let folder = Folder::new();
    for name in ["R", "V", "Y"] {
        write_exr(&folder, &[("A", 1.0), (name, 0.2)]);
        assert_eq!(ball(&folder, "", &[])[(0, 0)].0, [51; 3], "{name}");
    }
}

#[test]
fn a_small_file_that_claims_many_large_channels_is_refused() {
    let folder = Folder::new();
    write_exr(&folder, &["A", "B", "G", "R", "Z"].map(|name| (name, 1.0)));
    let mut bytes = std::fs::read(folder.path("sky.exr")).unwrap();
    let key = b"dataWindow\0box2i\0";
    let window =
        bytes.windows(key.len()).position(|candidate| candidate == key).unwrap() + key.len() + 4;
    let right_edge = (1_i32 << 27) - 1;
    bytes[window + 8..window + 12].copy_from_slice(&right_edge.to_le_bytes());
    folder.write("sky.exr", bytes);
    let said = errors(&folder.run(&["render", "sky.exr", "-o", "a.png"]));
    assert!(said.contains("sky.exr") && said.contains("1,342,177,280 numbers"), "{said}");
}

#[test]
fn an_upright_face_gets_as_much_from_below_as_from_above() {
    let folder =
        under("sky.exr", |_, down| if down < 0.5 { [1.8, 0.0, 0.0] } else { [0.0, 1.8, 0.0] });
    let found =
        ball(&folder, "diffuse = 1, specular = 0", &["--set=object.0.shape.type=box"])[(32, 32)].0;
    assert!(is_near(found, [230, 230, 0], 1), "{found:?}");
}
