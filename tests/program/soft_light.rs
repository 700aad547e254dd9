//! Penumbrae and ambient occlusion on a ground, against ray casts.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec3};
use image::{Rgb, RgbImage};

use crate::support::*;

const SIDE: u32 = 64;
/// A ball of radius 1 and a pole, which stand on the ground.
const BALL: DVec3 = dvec3(-1.5, 1.0, -1.5);
const POLE: [DVec3; 2] = [dvec3(-2.2, 0.0, 1.2), dvec3(-1.6, 2.5, 1.8)];
const WHITE: &str = "material = { diffuse = 1, ambient = 1, specular = 0 }";

/// The ball and the pole from above, in a picture that is 8 wide.
fn scene(render: &str, rest: &str) -> String {
    format!(
        "camera = {{ position = [0, 9, 0], pitch = -90, projection = 'orthographic', height = 8 }}\n\
         render = {{ samples = 1, color = 'raw', background = 1, {render} }}\n{rest}\n\
         [[object]]\nshape = {{ type = 'sphere', segments = 64, rings = 32 }}\nposition = {BALL}\n\
         [[object]]\nshape = {{ type = 'box', size = {} }}\nposition = {}\n",
        POLE[1] - POLE[0],
        POLE[0].midpoint(POLE[1])
    )
}

fn ground() -> String {
    format!("[[object]]\nshape = {{ type = 'plane', size = 50 }}\n{WHITE}\n")
}

fn is_blocked(from: DVec3, direction: DVec3) -> bool {
    let along = (BALL - from).dot(direction);
    let [a, b] = POLE.map(|corner| (corner - from) / direction);
    along > 0.0 && (from + direction * along).distance(BALL) < 1.0
        || a.min(b).max_element().max(0.0) < a.max(b).min_element()
}

/// Evenly spread points of the unit disc.
fn disc() -> impl Iterator<Item = DVec2> {
    (0..1500).map(f64::from).map(|index| {
        ((index + 0.5) / 1500.0).sqrt() * DVec2::from_angle(TAU * index * 0.618_033_988_75)
    })
}

/// The share of the `rays` that leave a point, each with its weight.
fn open_share(point: DVec3, rays: impl Iterator<Item = (DVec3, f64)>) -> f64 {
    let (open, all) = rays.fold((0.0, 0.0), |(open, all), (direction, weight)| {
        (open + weight * f64::from(!is_blocked(point, direction)), all + weight)
    });
    open / all
}

/// The sky's rays from the ground, by the cosine, and by the `brightness` that each meets.
fn sky_share(point: DVec3, brightness: impl Fn(DVec3) -> f64) -> f64 {
    let directions = disc().map(|at| dvec3(at.x, (1.0 - at.length_squared()).sqrt(), at.y));
    open_share(point, directions.map(|direction| (direction, brightness(direction))))
}

/// For each pixel of the ground, the share of the light that a picture shows and the true one.
fn shares(
    picture: &RgbImage,
    unshadowed: &RgbImage,
    truth: impl Fn(DVec3) -> f64,
) -> Vec<[f64; 2]> {
    let share = |(x, y, pixel): (u32, u32, &Rgb<u8>)| {
        let [across, down] = [x, y].map(|at| (f64::from(at) + 0.5) / f64::from(SIDE) * 8.0 - 4.0);
        let point = dvec3(across, 0.0, down);
        let is_in_reach = point.length() < 4.0 && !is_blocked(point, DVec3::Y);
        let share = f64::from(pixel[0]) / f64::from(unshadowed[(x, y)][0]);
        is_in_reach.then(|| [share, truth(point)])
    };
    picture.enumerate_pixels().filter_map(share).collect()
}

/// Asserts that the partly lit pixels are right on average, and that nearly none is far off.
#[track_caller]
fn assert_close(shares: &[[f64; 2]], name: &str) {
    let is_partial = |share: f64| (0.05..0.95).contains(&share);
    let errors = shares.iter().filter(|[_, truth]| is_partial(*truth)).map(|[a, b]| (a - b).abs());
    let area = errors.clone().count();
    let mean = errors.sum::<f64>() / area as f64;
    let found_area = shares.iter().filter(|[found, _]| is_partial(*found)).count();
    let far_off = shares.iter().filter(|[found, truth]| (found - truth).abs() > 0.1).count();
    assert!(
        area > 200 && found_area.abs_diff(area) < area / 10 && mean < 0.025 && far_off < 12,
        "{name}: {found_area} partly lit for {area}, mean error {mean}, {far_off} far off"
    );
}

fn render(folder: &Folder, scene: &str, flags: &[&str]) -> RgbImage {
    folder.render_text(scene, &format!("{SIDE}x{SIDE}"), flags)
}

#[test]
fn penumbrae_are_as_wide_and_as_dark_as_a_ray_cast_finds() {
    let folder = Folder::new();
    let far = "[[object]]\nshape.type = 'box'\nposition = [900, 0.5, 900]\n";
    // Nearly in line with the light, under the ground.
    let beyond = "[[object]]\nshape.type = 'box'\nposition = [900, -700, 50]\n";
    for (kind, centre, size, more) in [
        ("directional", dvec3(-5.0, 4.0, 0.0), 8.0, ""),
        ("directional", dvec3(-5.0, 4.0, 0.0), 8.0, far),
        ("directional", dvec3(-5.0, 4.0, 0.0), 8.0, beyond),
        ("spot", dvec3(-7.0, 6.0, 0.5), 1.0, ""),
        // Among the objects, it needs a cube map.
        ("point", dvec3(-3.2, 2.9, 0.0), 0.3, ""),
    ] {
        let light = format!(
            "[[light]]\ntype = '{kind}'\nposition = {centre}\nambient = 0\ninner = 60\nouter = 60\n\
             shadows = true\nsize = {size}\n"
        );
        let scene = scene("cull = true", &(ground() + &light + more));
        let truth = |point: DVec3| {
            let (axis, sine) = match kind {
                "directional" => (centre.normalize(), f64::to_radians(size).sin()),
                _ => ((centre - point).normalize(), size / centre.distance(point)),
            };
            let (right, up) = axis.any_orthonormal_pair();
            let directions = disc()
                .map(|at| (axis + (right * at.x + up * at.y) * sine.asin().tan()).normalize());
            open_share(point, directions.map(|direction| (direction, direction.y.max(0.0))))
        };
        let unshadowed = render(&folder, &scene, &["--set=light.0.shadows=false"]);
        assert_close(&shares(&render(&folder, &scene, &[]), &unshadowed, truth), kind);
    }
}

const AMBIENT: &str = "[[light]]\ntype = 'directional'\nambient = 1\ndiffuse = 0\nspecular = 0\n";

#[test]
fn ambient_occlusion_is_the_share_of_the_sky_that_a_ray_cast_finds() {
    let folder = Folder::new();
    let scene = scene("ambient_occlusion = true", &(ground() + AMBIENT));
    let open = render(&folder, &scene, &["--set=render.ambient_occlusion=false"]);
    assert_eq!(open[(40, 32)].0, [255; 3]);
    let shares = shares(&render(&folder, &scene, &[]), &open, |point| sky_share(point, |_| 1.0));
    assert_close(&shares, "ambient");
}

#[test]
fn the_floor_catches_the_shadow_of_the_environment_where_that_is_bright() {
    let folder = Folder::new();
    // The left half of a panorama lies toward −X.
    let sky = RgbImage::from_fn(64, 32, |x, _| Rgb([if x < 32 { 250 } else { 25 }; 3]));
    sky.save(folder.path("sky.png")).unwrap();
    let scene = scene("floor = true, environment = 'sky.png'", "light = []");
    let open = RgbImage::from_pixel(SIDE, SIDE, Rgb([255; 3]));
    let truth = |point| sky_share(point, |direction| if direction.x < 0.0 { 10.0 } else { 1.0 });
    assert_close(&shares(&render(&folder, &scene, &[]), &open, truth), "floor");
}

#[test]
fn in_a_closed_room_only_corners_and_contacts_are_dark() {
    let scene = format!(
        "camera = {{ position = [0, 1, 0], pitch = -90, fov = 104 }}\n\
         render = {{ samples = 1, color = 'raw', ambient_occlusion = true, cull = false }}\n{AMBIENT}\
         [[object]]\nshape = {{ type = 'box', size = [8, 4, 8] }}\n{WHITE}\n\
         [[object]]\nshape.type = 'box'\nposition = [1.5, -1.5, 0]\n{WHITE}\n"
    );
    let picture = render(&Folder::new(), &scene, &[]);
    let [middle, by_wall, corner, contact] =
        [(22, 32), (0, 32), (0, 0), (39, 32)].map(|at| picture[at][0]);
    assert!(
        middle > 235 && by_wall < 180 && corner < by_wall && contact < 190,
        "{middle} {by_wall} {corner} {contact}"
    );
}

#[test]
fn a_room_that_is_seen_through_its_culled_wall_has_ambient_light() {
    let folder = Folder::new();
    let corners = (0..8).map(|at| format!("v {} {} {}\n", at / 4, at / 2 % 2, at % 2));
    let inward = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
    folder.write("room.obj", String::from_iter(corners) + inward);
    let scene = format!(
        "camera.position = [0.5, 0.5, 2.3]\nrender = {{ color = 'raw', ambient_occlusion = true }}\n\
         {AMBIENT}[[object]]\nfile = 'room.obj'\n{WHITE}"
    );
    let picture = render(&folder, &scene, &[]);
    let [middle, corner] = [(32, 32), (16, 16)].map(|at| picture[at][0]);
    assert!(middle > 235 && (40..180).contains(&corner), "{middle} {corner}");
}

#[test]
fn the_probe_explains_both_and_its_shares_add_up_to_the_pixel() {
    let folder = Folder::new();
    let light = "[[light]]\ntype = 'directional'\nposition = [-5, 4, 0]\nambient = 0.3\nshadows = true\nsize = 8\n";
    let picture = render(&folder, &scene("ambient_occlusion = true", &(ground() + light)), &[]);
    let probe = ["probe", "scene.toml", "30", "27", "--size=64x64"];
    let (_, json) = answer(&folder, &probe);
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let occlusion = number(&json["ambient_occlusion"]["ambient"]);
    assert!((occlusion - sky_share(dvec3(-0.1875, 0.0, -0.5625), |_| 1.0)).abs() < 0.03, "{json}");
    let light = &json["lights"][0];
    assert!((0.1..0.9).contains(&number(&light["shadow"])), "{light}");
    assert!((number(&light["ambient"][0]) - 0.3 * occlusion).abs() < 1e-4);
    let sum = number(&light["ambient"][0]) + number(&light["diffuse"][0]);
    assert!((255.0 * sum - f64::from(picture[(30, 27)][0])).abs() < 1.0);
    let text = output_of(&folder, PROGRAM, &probe);
    for words in ["in the penumbra", "of the sky from this point", "× ambient_occlusion"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn the_probe_finds_on_the_floor_what_it_finds_on_a_ground() {
    let folder = Folder::new();
    let light =
        "[[light]]\ntype = 'directional'\nposition = [-5, 4, 0]\nshadows = true\nsize = 8\n";
    let probe = ["probe", "scene.toml", "30", "27", "--size=64x64"];
    let [on_ground, on_floor] =
        [("", ground()), (", floor = true", String::new())].map(|(floor, ground)| {
            let scene = scene(&format!("ambient_occlusion = true{floor}"), &(ground + light));
            folder.write("scene.toml", format!("version = 1\n{scene}"));
            answer(&folder, &probe).1
        });
    for (expected, found) in [
        (&on_ground["lights"][0]["shadow"], &on_floor["floor"]["lights"][0]["shadow"]),
        (&on_ground["ambient_occlusion"]["ambient"], &on_floor["ambient_occlusion"]["ambient"]),
    ] {
        assert!(
            (expected.as_f64().unwrap() - found.as_f64().unwrap()).abs() < 0.03,
            "{expected} {found}"
        );
    }
    assert!(on_ground["floor"].is_null() && on_floor["hit"] == false);
    let text = output_of(&folder, PROGRAM, &probe);
    assert!(
        text.contains("in the penumbra") && text.contains("of the sky from this point"),
        "{text}"
    );
}

#[test]
fn a_size_out_of_range_is_refused() {
    let folder = Folder::new();
    for (size, cause) in [(-1, "size"), (85, "the limit for a directional light is 80°")] {
        folder.write(
            "a.toml",
            format!("version = 1\n[[light]]\ntype = 'directional'\nsize = {size}"),
        );
        let output = folder.run(&["info", "a.toml"]);
        assert!(!output.status.success() && errors(&output).contains(cause), "{}", errors(&output));
    }
}
