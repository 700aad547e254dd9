//! Surfaces from formulas, against the closed forms of their sizes and normals.

use proptest::prelude::*;

use super::*;

fn keys([x, y, z]: [&str; 3], rest: &str) -> String {
    format!("type = 'surface', x = '{x}', y = '{y}', z = '{z}', {rest}")
}

fn surface(formulas: [&str; 3], rest: &str) -> Mesh {
    read(&keys(formulas, rest)).unwrap().mesh(ColorSpace::Raw)
}

/// The area of the regular polygon in a unit circle.
fn polygon(corners: u32) -> f64 {
    f64::from(corners) / 2.0 * (TAU / f64::from(corners)).sin()
}

proptest! {
    #![proptest_config(seeded(150))]

    /// However the axes are ordered and whichever way the angles run.
    #[test]
    fn a_sphere_is_closed_and_outward(
        magnitude in -3.0..4.0f64, segments in 3..40u32, rings in 2..30u32, order in 0..6usize,
        u in prop::sample::select(&["[0, '2*pi']", "['pi', '-pi']", "[1, '1 + 2*pi']"]),
        is_polar: bool, is_moved: bool,
    ) {
        let radius = 10f64.powf(magnitude);
        let (across, along, v) = if is_polar { ("sin(v)", "cos(v)", "[0, 'pi']") } else { ("cos(v)", "sin(v)", "['-pi/2', 'pi/2']") };
        let centre = if is_moved { 3.0 * radius } else { 0.0 };
        let mut formulas = [format!("{across} * cos(u)"), format!("{across} * sin(u)"), along.into()]
            .map(|unit| format!("{centre} + {radius} * {unit}"));
        formulas.rotate_left(order % 3);
        formulas.swap(0, order / 3);
        let mesh = surface(formulas.each_ref().map(String::as_str), &format!("u = {u}, v = {v}, segments = {segments}, rings = {rings}"));
        mesh.assert_well_formed();
        mesh.assert_watertight();
        assert_eq!(mesh.triangles.len() as u32, 2 * segments * (rings - 1));
        // The mesh is a stack of frusta.
        let ring = |at: u32| (PI * f64::from(at) / f64::from(rings)).sin_cos();
        let frusta = (0..rings).map(|at| {
            let ((r, top), (s, bottom)) = (ring(at), ring(at + 1));
            polygon(segments) * (top - bottom) * (r * r + r * s + s * s) / 3.0
        });
        assert_near(volume(&mesh), frusta.sum::<f64>() * radius.powi(3), 1e-5);
        // A pole has no derivatives, and takes its normal from a thousandth of a step away.
        for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
            assert!(((position.as_dvec3() - centre) / radius).abs_diff_eq(normal.as_dvec3(), 1.1e-3 * PI / f64::from(rings)), "{position} {normal}");
        }
        assert!(mesh.uvs.iter().all(|uv| uv.clamp(Vec2::ZERO, Vec2::ONE) == *uv));
    }

    #[test]
    fn a_torus_follows_pappus(radius in 0.1..50.0f64, share in 0.05..0.9f64, sign in prop::sample::select(&["", "-"])) {
        let tube = share * radius;
        let [x, z] = ["cos", "sin"].map(|function| format!("({radius} + {tube} * cos(v)) * {function}({sign}u)"));
        let mesh = surface([&x, &format!("{tube} * sin(v)"), &z], "u = [0, '2*pi'], v = [0, '2*pi'], segments = 50, rings = 40");
        let size = mesh.size_of_sound_solid();
        assert_near(size.volume, 2.0 * polygon(50) * radius * polygon(40) * tube * tube, 1e-5);
        assert_near(size.area, TAU * radius * TAU * tube, 5e-3);
    }

    #[test]
    fn an_open_surface_faces_along_the_cross_product(a in -2.0..2.0f64, b in -2.0..2.0f64, runs_backward: bool) {
        let u = if runs_backward { "[1, -1]" } else { "[-1, 1]" };
        let mesh = surface(["u", "v", &format!("({a}) * u^2 + ({b}) * u * v")], &format!("u = {u}"));
        mesh.assert_well_formed();
        mesh.assert_normals_agree();
        for (point, normal) in mesh.positions.iter().map(|point| point.as_dvec3()).zip(&mesh.normals) {
            let expected = DVec3::new(-2.0 * a * point.x - b * point.y, -b * point.x, 1.0).normalize();
            assert!(normal.as_dvec3().abs_diff_eq(expected, 1e-5));
        }
    }
}

#[test]
fn a_sphere_whose_angles_are_swapped_or_typed_with_few_digits_is_closed() {
    let formulas = ["sin(u) * cos(v)", "cos(u)", "sin(u) * sin(v)"];
    for ranges in [
        "u = [0, 'pi'], v = [0, '2*pi']",
        "u = [0, '2*pi'], v = [0, 'pi']",
        "u = [0, 3.14159], v = [0, 6.28318]",
    ] {
        let size = surface(formulas, &format!("{ranges}, segments = 128, rings = 128"))
            .size_of_sound_solid();
        assert_near(size.volume, 4.0 / 3.0 * PI, 2e-3);
    }
}

#[test]
fn the_presets_are_well_formed_and_only_the_moebius_strip_is_one_sided() {
    for preset in &SURFACE_PRESETS {
        let mut shape = Shape::new(&SURFACE);
        preset.apply_to(&mut shape);
        let (mesh, word) = (shape.mesh(ColorSpace::Raw), preset.name.word);
        mesh.assert_well_formed();
        mesh.assert_normals_agree();
        assert_eq!(
            (mesh.is_closed(), mesh.is_one_sided),
            (matches!(word, "sphere" | "torus"), word == "moebius"),
            "{word}"
        );
        assert!(preset.matches(&shape) && shape.mistake(&mesh).is_none());
    }
}

#[test]
fn a_surface_that_cannot_be_built_is_refused_with_the_reason() {
    let long = "sin(u * v) + ".repeat(60) + "u";
    for (formulas, rest, reason) in [
        (["u", "sqrt(u)", "v"], "u = [-1, 1]", "u = -1"),
        (["u", "1 / (v - 0.5)", "v"], "v = [0, 1]", "v = 0.5"),
        (["u", "u", "u"], "v = [0, 1]", "no area"),
        (["u", "w", "v"], "v = [0, 1]", "`w`"),
        (["u", "0", "v"], "v = [1, 1]", "from 1 to 1"),
        (["u", "0", "v"], "v = [0, 'u']", "`v`"),
        (["u", &long, "v"], "segments = 4000, rings = 4000", "1,000,000,000"),
    ] {
        let cause = read(&keys(formulas, rest)).unwrap_err().cause;
        assert!(cause.contains(reason), "{cause}");
    }
}

#[test]
fn the_usual_mistakes_with_a_spheres_ranges_are_named() {
    for (ranges, expected) in [
        ("u = [0, 360], v = [0, 180]", "degrees"),
        ("u = [0, 6.28], v = [0, 3.14]", "more digits"),
        ("u = [0, '2*pi'], v = [0, '2*pi']", "more than once"),
        ("u = [0, 6.2832], v = [0, 3.1416]", ""),
        ("u = [0, 'pi'], v = [0, '2*pi']", ""),
        ("u = [0, 5], v = [0, 3]", ""),
    ] {
        let shape = read(&keys(["sin(v) * cos(u)", "cos(v)", "sin(v) * sin(u)"], ranges)).unwrap();
        let found = shape
            .mistake(&shape.mesh(ColorSpace::Raw))
            .map(|problem| problem.cause)
            .unwrap_or_default();
        assert!(
            found.contains(expected) && found.is_empty() == expected.is_empty(),
            "{ranges}: {found}"
        );
    }
}
