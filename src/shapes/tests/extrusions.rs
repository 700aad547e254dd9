//! Extruded outlines, against the shoelace formula.

use glam::DVec2;
use proptest::prelude::*;

use super::*;

fn edges(contour: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    contour.iter().copied().zip(contour.iter().copied().cycle().skip(1))
}

fn written(contour: &[DVec2]) -> String {
    format!("{:?}", Vec::from_iter(contour.iter().map(DVec2::to_array)))
}

/// A polygon whose corners lie evenly round its centre, at these distances.
fn star(centre: DVec2, radii: &[f64], is_clockwise: bool) -> Vec<DVec2> {
    let step = if is_clockwise { -TAU } else { TAU } / radii.len() as f64;
    (0..)
        .zip(radii)
        .map(|(at, radius)| centre + DVec2::from_angle(f64::from(at) * step) * *radius)
        .collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_outline_with_holes_has_the_size_of_its_prism(
        outer in prop::collection::vec(5.0..9.0f64, 6..40),
        holes in prop::collection::vec((prop::collection::vec(0.3..0.95f64, 3..9), any::<bool>()), 0..4),
        is_clockwise: bool, magnitude in -3.0..3.0f64, depth in 0.5..5.0f64, bevel in 0.01..0.24f64,
    ) {
        let unit = 10f64.powf(magnitude);
        let mut contours = vec![star(DVec2::ZERO, &outer, is_clockwise)];
        contours.extend((-1..).zip(&holes).map(|(at, (radii, turn))| star(DVec2::X * f64::from(2 * at), radii, *turn)));
        contours.iter_mut().flatten().for_each(|point| *point *= unit);
        let (depth, bevel) = (depth * unit, bevel * unit);
        let areas = Vec::from_iter(contours.iter().map(|own| edges(own).map(|(a, b)| a.perp_dot(b) / 2.0).sum::<f64>().abs()));
        let area = areas[0] - areas[1..].iter().sum::<f64>();
        let perimeter: f64 = contours.iter().flat_map(|own| edges(own)).map(|(a, b)| a.distance(b)).sum();
        let holes = Vec::from_iter(contours[1..].iter().map(|hole| written(hole))).join(", ");
        let keys = format!("type = 'extrusion', outline = {}, holes = [{holes}], depth = {depth}", written(&contours[0]));

        let size = read(&keys).unwrap().mesh(ColorSpace::Raw).size_of_sound_solid();
        assert_near(size.volume, area * depth, 1e-5);
        assert_near(size.area, 2.0 * area + perimeter * depth, 1e-5);

        // Two chamfers take about a square of the bevel off each length of the edge.
        let bevelled = read(&format!("{keys}, bevel = {bevel}")).unwrap().mesh(ColorSpace::Raw).size_of_sound_solid();
        assert_near(size.volume - bevelled.volume, perimeter * bevel * bevel, 0.3);
    }
}

#[test]
fn a_bevelled_rectangle_is_a_prism_between_two_prismatoids() {
    let keys =
        "type = 'extrusion', outline = [[0, 0], [6, 0], [6, 3], [0, 3]], depth = 2, bevel = 0.5";
    let mesh = read(keys).unwrap().mesh(ColorSpace::Raw);
    let prismatoid = 0.5 / 6.0 * (6.0 * 3.0 + 4.0 * 5.5 * 2.5 + 5.0 * 2.0);
    assert_near(mesh.size_of_sound_solid().volume, 18.0 + 2.0 * prismatoid, 1e-6);
    for &triangle in &mesh.triangles {
        let [s, t, u] = triangle.map(|index| mesh.uvs[index as usize]);
        assert!((t - s).perp_dot(u - s) > 0.0, "the image is mirrored or smeared");
    }
}

#[test]
fn an_outline_that_makes_no_solid_is_refused_with_the_reason() {
    let square = "outline = [[0, 0], [4, 0], [4, 4], [0, 4]]";
    for (keys, reason) in [
        ("outline = [[0, 0], [4, 4], [4, 0], [0, 3]]".into(), "crosses"),
        ("outline = [[0, 0], [1, 1], [2, 2]]".into(), "encloses nothing"),
        (
            format!("{square}, holes = [[[1, 1], [2, 1], [1, 2]], [[5, 5], [6, 5], [5, 6]]]"),
            "Hole 2",
        ),
        (format!("{square}, holes = [[[1, 1], [5, 1], [1, 2]]]"), "Hole 1"),
        (format!("{square}, depth = 1, bevel = 0.5"), "no side"),
        (format!("{square}, depth = 9, bevel = 2.5"), "nothing of the front"),
        (format!("{square}, svg = 'a.svg'"), "takes the place"),
    ] {
        let cause = read(&format!("type = 'extrusion', {keys}")).unwrap_err().cause;
        assert!(cause.contains(reason), "{cause}");
    }
}
