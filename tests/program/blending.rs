//! Blending: in linear light, and in the right order at each pixel.

use glam::{DQuat, DVec3, EulerRot};

use crate::support::*;

const FROM_ABOVE: &str =
    "camera = { position = [0, 9, 0], pitch = -90, projection = 'orthographic', height = 4 }\n";

fn sheet(material: &str, keys: &str) -> String {
    format!(
        "[[object]]\nshape = {{ type = 'plane', size = 3 }}\nmaterial = {{ {material} }}\n{keys}\n"
    )
}

fn unlit(color: DVec3, opacity: f64) -> String {
    format!("model = 'unlit', diffuse = {color}, opacity = {opacity}, double_sided = true")
}

/// The colour on the screen of linear `layers` with their alphas, the farthest first, over black.
fn composited(layers: impl IntoIterator<Item = (DVec3, f64)>) -> [u8; 3] {
    let light =
        layers.into_iter().fold(DVec3::ZERO, |behind, (color, alpha)| behind.lerp(color, alpha));
    light.to_array().map(|channel| to_encoded(channel).round() as u8)
}

#[test]
fn half_transparent_white_over_black_is_half_the_light() {
    let folder = Folder::new();
    folder.write("white.frag", "void main() { gl_FragColor = vec4(1, 1, 1, 0.5); }");
    folder.write("grey.frag", "void main() { gl_FragColor = vec4(0.25, 0.03, 0.6, 0.5); }");
    let half = |encoded| to_encoded(to_linear(encoded) / 2.0).round() as u8;
    for (material, linear, raw) in [
        (unlit(DVec3::ONE, 0.5).as_str(), [188; 3], [128; 3]),
        ("fragment = 'white.frag', alpha = 'blend'", [188; 3], [128; 3]),
        ("fragment = 'grey.frag', alpha = 'blend'", [64, 8, 153].map(half), [32, 4, 77]),
    ] {
        let scene = format!("{FROM_ABOVE}render.background = 0\n{}", sheet(material, ""));
        for samples in ["--set=render.samples=1", "--set=render.samples=4"] {
            for (space, expected) in [("srgb", linear), ("raw", raw)] {
                let space = format!("--set=render.color={space}");
                let found = folder.render_text(&scene, "16x16", &[samples, &space])[(8, 6)].0;
                assert!(is_near(found, expected, 1), "{material} {samples} {space}: {found:?}");
            }
        }
    }
}

#[test]
fn a_transparent_picture_keeps_the_colour_and_the_alpha_of_a_blended_surface() {
    let folder = Folder::new();
    let color = DVec3::new(0.8, 0.2, 0.05);
    folder.render_text(
        &(FROM_ABOVE.to_owned() + &sheet(&unlit(color, 0.5), "")),
        "16x16",
        &["--transparent"],
    );
    let [red, green, blue, alpha] =
        image::open(folder.path("out.png")).unwrap().into_rgba8()[(8, 6)].0;
    assert!(is_near([red, green, blue], composited([(color, 1.0)]), 2), "{red} {green} {blue}");
    assert!(alpha.abs_diff(128) <= 1);
}

#[test]
fn sheets_that_cross_are_in_the_right_order_at_each_pixel() {
    const SIDE: u32 = 64;
    let folder = Folder::new();
    folder.write("a.frag", "uniform vec4 tint; void main() { gl_FragColor = tint; }");
    let mut rng = Rng(5);
    for round in 0..4 {
        let mut scene = format!("{FROM_ABOVE}render.background = 0\n");
        let mut sheets = Vec::new();
        for index in 0..6 {
            let (color, alpha) = (rng.vector(0.0, 1.0), rng.between(0.3, 0.8));
            let (centre, angles) = (rng.vector(-0.4, 0.4), rng.vector(-50.0, 50.0));
            let [red, green, blue] = color.to_array().map(|channel| to_encoded(channel) / 255.0);
            let custom = format!(
                "fragment = 'a.frag', alpha = 'blend', double_sided = true, uniforms.tint = [{red}, {green}, {blue}, {alpha}]"
            );
            let material = if index < round { custom } else { unlit(color, alpha) };
            scene += &sheet(&material, &format!("position = {centre}\nrotation = {angles}"));
            let [x, y, z] = angles.to_array().map(f64::to_radians);
            sheets.push((centre, DQuat::from_euler(EulerRot::XYZ, x, y, z), color, alpha));
        }
        // The sheets that a ray from above meets, the lowest first.
        let order_at = |x: f64, y: f64| {
            let from = DVec3::new(x, 0.0, y) * 4.0 / f64::from(SIDE) - DVec3::new(2.0, 0.0, 2.0);
            let hits = sheets.iter().enumerate().filter_map(|(index, (centre, rotation, ..))| {
                let normal = rotation * DVec3::Y;
                let height = (centre - from).dot(normal) / normal.y;
                let local = rotation.inverse() * (from.with_y(height) - centre);
                (local.abs().max_element() < 1.5).then_some((height, index))
            });
            let mut hits = Vec::from_iter(hits);
            hits.sort_by(|a, b| a.0.total_cmp(&b.0));
            Vec::from_iter(hits.into_iter().map(|(_, index)| index))
        };
        let picture = folder.render_text(&scene, &format!("{SIDE}x{SIDE}"), &[]);
        let mut deep = 0;
        for (x, y, pixel) in picture.enumerate_pixels() {
            let corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(right, down)| order_at((x + right).into(), (y + down).into()));
            if corners.iter().all(|order| *order == corners[0]) {
                let expected =
                    composited(corners[0].iter().map(|at| (sheets[*at].2, sheets[*at].3)));
                assert!(
                    is_near(pixel.0, expected, 3),
                    "{round}, ({x}, {y}): {pixel:?} {expected:?}"
                );
                deep += usize::from(corners[0].len() >= 4);
            }
        }
        assert!(deep > 300, "{deep}");
    }
}

#[test]
fn a_ball_in_a_glass_case_lies_between_its_walls_and_the_probe_agrees() {
    let folder = Folder::new();
    let scene = format!(
        "camera.position = [0, 0, 6]\nrender.background = 0\n\
         [[object]]\nshape = {{ type = 'box', size = 3 }}\nmaterial = {{ {} }}\n\
         [[object]]\nshape = {{ type = 'sphere', radius = 0.6 }}\nposition = [0, 0, 0.5]\nmaterial = {{ {} }}",
        unlit(DVec3::Z, 0.5),
        unlit(DVec3::X, 0.6)
    );
    let [wall, ball] = [(DVec3::Z, 0.5), (DVec3::X, 0.6)];
    let expected = composited([wall, ball, ball, wall]);
    // The second is drawn in tiles.
    for (size, x, y) in [("64x64", 30, 31), ("4200x40", 2099, 19)] {
        let found = folder.render_text(&scene, size, &[])[(x, y)].0;
        assert!(is_near(found, expected, 2), "{found:?} {expected:?}");
        let (x, y) = (x.to_string(), y.to_string());
        let (_, probe) = answer(&folder, &["probe", "scene.toml", &x, &y, "--size", size]);
        assert_eq!(probe["color"], serde_json::json!(found));
    }
}

#[test]
fn sheets_in_one_plane_both_show_without_speckles() {
    let sheets = [(DVec3::X, "position = [-0.5, 0, 0]"), (DVec3::Y, "rotation = [0, 33, 0]")];
    let sheets = String::from_iter(sheets.map(|(color, keys)| sheet(&unlit(color, 0.5), keys)));
    let camera = "camera = { position = [1, 3, 4], target = [0, 0, 0], fov = 9 }";
    let scene = format!("{camera}\nrender.background = 0\n{sheets}");
    let picture = Folder::new().render_text(&scene, "200x200", &[]);
    let [red, green] = [(DVec3::X, 0.5), (DVec3::Y, 0.5)];
    let counts = [[red, green], [green, red]].map(|layers| count(&picture, composited(layers)));
    assert!(counts.contains(&(200 * 200)), "{counts:?}");
}

#[test]
fn a_decal_just_above_the_ground_shows_among_other_blended_objects() {
    let scene = format!(
        "camera = {{ position = [0, 4, 9], target = [0, 0, 0], fov = 4 }}\n\
         [[object]]\nshape = {{ type = 'plane', size = 20 }}\nmaterial = {{ model = 'unlit', diffuse = 0 }}\n{}{}",
        sheet(&unlit(DVec3::X, 0.5), "position = [0, 0.005, 0]"),
        sheet(&unlit(DVec3::Y, 0.5), "position = [6, 1, 0]")
    );
    let picture = Folder::new().render_text(&scene, "64x64", &[]);
    // The lift is only a few steps of the depth buffer, so a sample here and there may be lost.
    assert!(count(&picture, composited([(DVec3::X, 0.5)])) > 64 * 63);
}
