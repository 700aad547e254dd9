//! Shadows against a ray cast, on a ball and a block that stand on a ground.

use glam::{DVec3, dvec3};

use crate::support::{Folder, count, differing, errors, export};

const WIDTH: i32 = 240;
const HEIGHT: i32 = 160;
const EYE: DVec3 = dvec3(0.0, 6.0, 8.0);
const BALL: DVec3 = dvec3(-1.5, 1.0, 0.0);
const BLOCK: DVec3 = dvec3(1.5, 0.5, 0.5);
const GROUND: f64 = 20.0;

/// A light's type and position. The light points at the origin.
type Light = (&'static str, DVec3);

fn scene(scale: f64, lights: &[Light]) -> String {
    let [eye, ball, block] = [EYE, BALL, BLOCK].map(|place| place * scale);
    let object = |shape: &str, place: DVec3| {
        format!(
            "[[object]]\nshape = {{ {shape} }}\nposition = {place}\nscale = {scale}\nmaterial = {{ diffuse = 1, specular = 0 }}\n"
        )
    };
    let light = |(kind, place): &Light| {
        format!(
            "[[light]]\ntype = '{kind}'\nposition = {}\nambient = 0\ninner = 50\nouter = 50\nshadows = true\nintensity = {}\n",
            place * scale,
            1.0 / lights.len() as f64
        )
    };
    format!(
        "camera = {{ position = {eye}, target = [0, 0, 0], fov = 36 }}\nrender = {{ samples = 1, color = 'raw' }}\n"
    ) + &object(&format!("type = 'plane', size = {}", 2.0 * GROUND), DVec3::ZERO)
        + &object("type = 'sphere', segments = 200, rings = 100", ball)
        + &object("type = 'box'", block)
        + &lights.iter().map(light).collect::<String>()
}

/// The distance and the normal of the nearest hit. `direction` is a unit vector.
fn cast(from: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
    let along = (BALL - from).dot(direction);
    let to_ball = along - (1.0 - (from + direction * along).distance_squared(BALL)).sqrt();
    let [a, b] = [-0.5, 0.5].map(|side| (BLOCK + side - from) / direction);
    let (entry, exit) = (a.min(b), a.max(b).min_element());
    let face = DVec3::AXES[entry.max_position()] * -direction.signum();
    let to_block = if entry.max_element() < exit { entry.max_element() } else { f64::NAN };
    let hits = [
        (to_ball, from + direction * to_ball - BALL),
        (to_block, face),
        (-from.y / direction.y, DVec3::Y),
    ];
    hits.into_iter().filter(|hit| hit.0 > 1e-6).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The normal under a pixel, and what each light gives there.
fn shade(x: i32, y: i32, lights: &[Light]) -> (DVec3, Vec<f64>) {
    let step = |at: i32, length: i32| {
        f64::from(2 * at + 1 - length) / f64::from(HEIGHT) * 18f64.to_radians().tan()
    };
    let front = -EYE.normalize();
    let direction =
        (front + DVec3::X * step(x, WIDTH) - DVec3::X.cross(front) * step(y, HEIGHT)).normalize();
    let (distance, normal) = cast(EYE, direction).unwrap();
    let point = EYE + direction * distance;
    let share = |&(kind, place): &Light| {
        let to_light = if kind == "directional" { place * 1e3 } else { place - point };
        let l = to_light.normalize();
        let is_in_cone = kind != "spot" || l.angle_between(place) < 50f64.to_radians();
        let is_blocked = cast(point, l).is_some_and(|(distance, _)| distance < to_light.length());
        f64::from(is_in_cone && !is_blocked) * normal.dot(l).max(0.0) / lights.len() as f64
    };
    (normal, lights.iter().map(share).collect())
}

/// Asserts that every pixel that is over two pixels from an edge of a shadow is right.
fn check(scale: f64, lights: &[Light]) {
    check_with(scale, lights, "");
}

/// Like [`check`], with more objects, which the camera does not see.
fn check_with(scale: f64, lights: &[Light], objects: &str) {
    let scene = scene(scale, lights) + objects;
    let picture = Folder::new().render_text(&scene, &format!("{WIDTH}x{HEIGHT}"), &[]);
    let truth: Vec<Vec<_>> =
        (0..HEIGHT).map(|y| (0..WIDTH).map(|x| shade(x, y, lights)).collect()).collect();
    let mut shadowed = 0;
    let mut wrong = Vec::new();
    for (x, y) in
        (2..HEIGHT as usize - 2).flat_map(|y| (2..WIDTH as usize - 2).map(move |x| (x, y)))
    {
        let (normal, shares) = &truth[y][x];
        let near = |reach: usize| {
            truth[y - reach..=y + reach].iter().flat_map(move |row| &row[x - reach..=x + reach])
        };
        let is_clear = near(2).all(|(_, nearby_shares)| {
            nearby_shares.iter().zip(shares).all(|(a, b)| (*a == 0.0) == (*b == 0.0))
        });
        if is_clear && near(1).all(|(nearby_normal, _)| nearby_normal.dot(*normal) > 0.9) {
            shadowed += usize::from(*normal == DVec3::Y && shares.contains(&0.0));
            let (found, expected) =
                (picture[(x as u32, y as u32)][0], shares.iter().sum::<f64>() * 255.0);
            wrong.extend(
                ((f64::from(found) - expected).abs() > 3.0).then_some((x, y, found, expected)),
            );
        }
    }
    assert!(
        shadowed > 300 && wrong.is_empty(),
        "{lights:?} at {scale}: {shadowed}, {} wrong: {:?}",
        wrong.len(),
        &wrong[..wrong.len().min(9)]
    );
}

#[test]
fn shadows_have_no_acne_and_no_gap_at_any_size() {
    for scale in [0.001, 1.0, 10_000.0] {
        for kind in ["directional", "spot", "point"] {
            check(scale, &[(kind, dvec3(-4.0, 5.0, -3.0))]);
        }
    }
}

#[test]
fn a_low_sun_and_a_bulb_between_the_objects_are_right_too() {
    check(1.0, &[("directional", dvec3(-3.0, 1.0, -4.0))]);
    check(1.0, &[("point", dvec3(0.3, 2.2, -0.4))]);
}

#[test]
fn distant_objects_do_not_blur_a_near_shadow() {
    for distance in [60, 1000, 100_000] {
        let crate_at =
            |x| format!("[[object]]\nshape.type = 'box'\nposition = [{x}, 0.5, {distance}]\n");
        let objects = crate_at(distance) + &crate_at(-distance);
        check_with(1.0, &[("directional", dvec3(-4.0, 5.0, -3.0))], &objects);
    }
    let objects = "[[object]]\nshape.type = 'box'\nposition = [900, 0.5, 900]";
    check_with(1.0, &[("point", dvec3(-400.0, 500.0, -300.0))], objects);
}

#[test]
fn a_near_shadow_is_the_same_with_a_far_object_in_view_or_in_the_same_mesh() {
    let folder = Folder::new();
    let start = "camera = { position = [0, 2, 6], target = [0, 0.5, 0] }\n\
        light = [{ type = 'directional', direction = [1, -1, 0.3], shadows = true }]\n";
    let near = "[[object]]\nshape = { type = 'plane', size = 4000 }\n\
        [[object]]\nshape.type = 'box'\nposition = [0, 0.5, 0]\n";
    let far = "[[object]]\nshape.type = 'box'\nposition = [100, 0.5, -1500]\n";
    let alone = folder.render_text(&format!("{start}{near}"), "240x160", &[]);
    let both = folder.render_text(&format!("{start}{near}{far}"), "240x160", &[]);
    assert!(differing(&alone, &both, 16) < 20, "{}", differing(&alone, &both, 16));

    export(&folder, "scene.toml", "all.stl");
    let merged =
        folder.render_text(&format!("{start}[[object]]\nfile = 'all.stl'"), "240x160", &[]);
    let is_dark = |pixel: &&image::Rgb<u8>| (70..110).contains(&pixel[0]);
    let [expected, found] = [alone, merged].map(|picture| picture.pixels().filter(is_dark).count());
    assert!(expected > 1000 && found.abs_diff(expected) < 60, "{found} {expected}");
}

#[test]
fn eight_lights_cast_shadows_at_once_and_a_ninth_is_refused() {
    let light = |index: usize| {
        let (x, z) = (index as f64 * 0.7).sin_cos();
        (["directional", "spot", "point"][index % 3], dvec3(5.0 * x, 6.0, 5.0 * z))
    };
    check(1.0, &Vec::from_iter((0..8).map(light)));
    let folder = Folder::new();
    folder.write(
        "nine.toml",
        format!("version = 1\n{}", scene(1.0, &Vec::from_iter((0..9).map(light)))),
    );
    assert!(
        errors(&folder.run(&["info", "nine.toml"]))
            .contains("9 lights with shadows, and the limit is 8")
    );
}

#[test]
fn the_floor_shows_only_shadows_and_softness_widens_their_edge() {
    let scene = "camera = { position = [3, 9, 0], pitch = -90, projection = 'orthographic', height = 2 }\n\
                 render = { samples = 1, color = 'raw', background = 1, floor = true }\n\
                 object = [{ shape.type = 'box', position = [0, 3, 0] }, { shape.type = 'box', position = [0, 0.5, 4] }]\n\
                 light = [{ type = 'directional', direction = [1, -1, 0], ambient = 0, shadows = true }]";
    let shades = |flag: &str| {
        let picture = Folder::new().render_text(scene, "400x200", &[flag]);
        let [dark, bright] = [0, 255].map(|shade| count(&picture, [shade; 3]));
        (dark, 80_000 - dark - bright)
    };
    // The shadow is 2 × 1, at 100 pixels a unit.
    let ((dark, edge), (_, wide_edge)) = (shades("--time=0"), shades("--set=light.0.softness=4"));
    assert!(
        (dark + edge / 2).abs_diff(20_000) < 600 && wide_edge > 2 * edge,
        "{dark} {edge} {wide_edge}"
    );
    assert_eq!(shades("--set=render.floor=false"), (0, 0));
}
