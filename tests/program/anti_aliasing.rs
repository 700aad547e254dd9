//! Each way of anti-aliasing, against a picture of 64 samples for each pixel.

use crate::support::*;

const WIDTH: u32 = 200;
const HEIGHT: u32 = 150;

/// Thin bars that are nearly level or nearly upright, where an ordered grid would show steps.
fn bars(material: &str) -> String {
    let bar = |index: u32| {
        let place = f64::from(index / 2) * 0.37 - 0.8;
        let (position, turn) =
            if index.is_multiple_of(2) { ([0.0, place, 0.0], 0) } else { ([place, 0.0, 0.2], 90) };
        format!(
            "[[object]]\nshape = {{ type = 'box', size = [2.2, 0.11, 0.05] }}\nposition = {position:?}\n\
             rotation = [0, 0, {}]\nmaterial = {{ model = 'unlit', diffuse = 1{material} }}\n",
            turn + index
        )
    };
    (0..10).map(bar).collect()
}

/// The root mean square of a picture's differences from the mean of 8 × 8 samples, from 0 to 255.
fn error(objects: &str, space: &str) -> f64 {
    let folder = Folder::new();
    let scene = format!(
        "camera.position = [0, 0, 3.5]\nrender = {{ background = 0, color = '{space}' }}\n{objects}"
    );
    let picture = folder.render_text(&scene, &format!("{WIDTH}x{HEIGHT}"), &[]);
    let large = format!("{}x{}", 8 * WIDTH, 8 * HEIGHT);
    let large = folder.render_text(&scene, &large, &["--set=render.samples=1"]);
    let squares = picture.enumerate_pixels().map(|(x, y, pixel)| {
        let samples = (0..64).map(|index| large[(8 * x + index % 8, 8 * y + index / 8)][1]);
        let expected = match space {
            "srgb" => to_encoded(samples.map(to_linear).sum::<f64>() / 64.0),
            _ => samples.map(f64::from).sum::<f64>() / 64.0,
        };
        (f64::from(pixel[1]) - expected).powi(2)
    });
    (squares.sum::<f64>() / f64::from(WIDTH * HEIGHT)).sqrt()
}

/// The limits are the errors of 4× MSAA on llvmpipe, with a resolve of the encoded values. Under
/// `raw` that resolve is right, so there the limit tests the pattern of the samples alone.
#[test]
fn edges_are_at_least_as_close_to_the_reference_as_with_plain_msaa() {
    let fine = "[[object]]\nshape = { type = 'sphere', radius = 0.2, segments = 400, rings = 200 }\n\
                position = [1.5, 0, 0]\n";
    let mut misses = Vec::new();
    for (name, objects, limits) in [
        ("MSAA", bars(""), [13.97, 5.13]),
        ("rotated grid", bars("") + fine, [14.12, 5.15]),
        ("jittered passes", bars(", opacity = 0.999"), [13.97, 5.13]),
    ] {
        for (space, limit) in ["srgb", "raw"].into_iter().zip(limits) {
            let found = error(&objects, space);
            misses.extend((found > limit).then_some((name, space, found, limit)));
        }
    }
    assert!(misses.is_empty(), "{misses:?}");
}

#[test]
fn a_half_covered_pixel_has_half_the_light() {
    // The sheet's right edge runs down the middle of column 8.
    let scene = "camera = { position = [0, 9, 0], pitch = -90, projection = 'orthographic', height = 16 }\n\
        render.background = 0\n[[object]]\nshape = { type = 'plane', size = 20 }\nposition = [-9.5, 0, 0]\n\
        material = { model = 'unlit', diffuse = 1 }";
    let folder = Folder::new();
    assert_eq!(folder.render_text(scene, "16x16", &[])[(8, 5)].0, [188; 3]);
    let raw = folder.render_text(scene, "16x16", &["--set=render.color=raw"]);
    assert!(is_near(raw[(8, 5)].0, [128; 3], 1));
}

#[test]
fn the_rotated_grid_keeps_the_weight_of_lines_and_joins_its_tiles() {
    let folder = Folder::new();
    let cage = "camera.position = [0.4, 0.7, 3]\nrender = { background = 0, color = 'raw', wireframe = true }\n\
        [[object]]\nshape.type = 'box'\nrotation = [10, 20, 30]\nmaterial = { model = 'unlit', diffuse = 1 }\n";
    // Out of view, it only makes the scene a heavy one.
    let heavy = "[[object]]\nshape = { type = 'sphere', segments = 400, rings = 200 }\nposition = [0, 0, 9]\n";
    let [plain, rotated] = [cage.to_owned(), cage.to_owned() + heavy].map(|scene| {
        folder.render_text(&scene, "200x200", &[]).iter().copied().map(f64::from).sum::<f64>()
    });
    assert!((0.8..1.2).contains(&(rotated / plain)), "{rotated} {plain}");

    let ball = "camera = { projection = 'orthographic', height = 2.2 }\nrender.background = 0\n[[object]]\n\
        shape = { type = 'sphere', segments = 400, rings = 200 }\nmaterial = { model = 'unlit', diffuse = 1 }";
    let tiled = folder.render_text(ball, "4096x60", &[]);
    let middle = image::imageops::crop_imm(&tiled, 2018, 0, 60, 60).to_image();
    assert!(differing(&middle, &folder.render_text(ball, "60x60", &[]), 1) < 10);
}
