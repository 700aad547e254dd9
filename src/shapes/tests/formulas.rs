//! Sizes and distances against the textbook.

use glam::{DVec2, Vec3Swizzles};

use super::*;

#[test]
fn fine_meshes_and_exact_sizes_follow_the_textbook() {
    let (root2, root3, root5) = (2f64.sqrt(), 3f64.sqrt(), 5f64.sqrt());
    // The edges of the regular polyhedra whose corners lie on the unit sphere.
    let [tetra, cube, octa, dodeca, icosa] =
        [(8.0f64 / 3.0).sqrt(), 2.0 / root3, root2, (root5 - 1.0) / root3, 1.0 / (TAU / 5.0).sin()];
    for (keys, area, volume) in [
        ("type = 'box', size = [1, 2, 3]", 22.0, 6.0),
        ("type = 'box', size = 2, bevel = 1", 4.0 * PI, 4.0 / 3.0 * PI),
        (
            "type = 'box', size = 2, bevel = 0.5",
            6.0 + 3.0 * PI + PI,
            1.0 + 3.0 + 0.75 * PI + PI / 6.0,
        ),
        ("type = 'sphere', radius = 2, arc = 90", 4.0 * PI + 4.0 * PI, 8.0 / 3.0 * PI),
        (
            "type = 'cylinder', radius = 4, top_radius = 1, height = 4",
            PI * (25.0 + 17.0),
            28.0 * PI,
        ),
        (
            "type = 'cylinder', radius = 2, inner_radius = 1, arc = 180",
            6.0 * PI + 3.0 * PI + 4.0,
            3.0 * PI,
        ),
        ("type = 'cylinder', radius = 3, top_radius = 0, height = 4", 24.0 * PI, 12.0 * PI),
        ("type = 'cone', radius = 3, height = 4, arc = 270", 18.0 * PI + 12.0, 9.0 * PI),
        ("type = 'icosphere'", 4.0 * PI, 4.0 / 3.0 * PI),
        ("type = 'capsule'", 4.0 * PI, 4.0 / 3.0 * PI),
        ("type = 'capsule', height = 5", 10.0 * PI, 13.0 / 3.0 * PI),
        ("type = 'torus', radius = 2, tube = 0.5", 4.0 * PI * PI, PI * PI),
        (
            "type = 'torus', radius = 2, tube = 0.5, arc = 180",
            2.0 * PI * PI + PI / 2.0,
            PI * PI / 2.0,
        ),
        // The trefoil ((2 + cos 3t) cos 2t, (2 + cos 3t) sin 2t, sin 3t) is 31.8986 long.
        ("type = 'knot', radius = 3, tube = 0.5", PI * 31.8986, PI / 4.0 * 31.8986),
        ("type = 'polyhedron', faces = 4", root3 * tetra.powi(2), tetra.powi(3) / (6.0 * root2)),
        ("type = 'polyhedron', faces = 6", 6.0 * cube.powi(2), cube.powi(3)),
        ("type = 'polyhedron', faces = 8", 2.0 * root3 * octa.powi(2), root2 / 3.0 * octa.powi(3)),
        (
            "type = 'polyhedron', faces = 12",
            3.0 * (25.0 + 10.0 * root5).sqrt() * dodeca.powi(2),
            (15.0 + 7.0 * root5) / 4.0 * dodeca.powi(3),
        ),
        (
            "type = 'polyhedron', faces = 20",
            5.0 * root3 * icosa.powi(2),
            5.0 * (3.0 + root5) / 12.0 * icosa.powi(3),
        ),
        (
            "type = 'lathe', profile = [[2, 0], [2, 3], [1, 3], [1, 1]]",
            PI * (4.0 + 12.0 + 3.0 + 4.0 + 1.0),
            10.0 * PI,
        ),
        (
            "type = 'lathe', arc = 180, profile = [[1, 0], [2, 0], [2, 2], [1, 2], [1, 0]]",
            9.0 * PI + 4.0,
            3.0 * PI,
        ),
        ("type = 'plane', size = [2, 3]", 6.0, 0.0),
        ("type = 'disc', radius = 2, inner_radius = 1, arc = 120", PI, 0.0),
    ] {
        let mut shape = read(keys).unwrap();
        if shape.kind().bends.is_some() {
            shape.settings.set(&TOLERANCE, 3e-4);
        }
        assert_valid_mesh(&shape);
        let exact = shape.exact_size().unwrap();
        let found = shape.mesh(ColorSpace::Raw).size(glam::DMat3::IDENTITY);
        for (size, tolerance) in [(exact, 1e-5), (found, 1e-3)] {
            assert!(
                (size.area - area).abs() <= tolerance * area
                    && (size.volume - volume).abs() <= tolerance * volume,
                "{keys}: {size:?}"
            );
        }
    }
}

#[test]
fn a_tolerance_is_kept_without_waste() {
    fn from_trefoil(point: DVec3) -> f64 {
        let at = |t: f64| {
            DVec3::new(-(2.0 * t).sin(), 0.0, -(2.0 * t).cos()) * (2.0 + (3.0 * t).cos())
                + DVec3::Y * (3.0 * t).sin()
        };
        let mut best = 0.0;
        let mut step = TAU / 64.0;
        for reach in [32, 4, 4, 4, 4] {
            let tried = (-reach..=reach).map(|index| best + f64::from(index) * step);
            best = tried
                .min_by(|a, b| at(*a).distance(point).total_cmp(&at(*b).distance(point)))
                .unwrap();
            step /= 4.0;
        }
        at(best).distance(point)
    }
    type Distance = fn(DVec3) -> f64;
    let cases: [(&str, Distance); 7] = [
        ("type = 'sphere', radius = 2", |point| point.length() - 2.0),
        ("type = 'icosphere', radius = 2", |point| point.length() - 2.0),
        ("type = 'cylinder', radius = 2", |point| {
            (point.xz().length() - 2.0).max(point.y.abs() - 1.0)
        }),
        ("type = 'capsule', height = 4", |point| {
            point.distance(DVec3::Y * point.y.clamp(-1.0, 1.0)) - 1.0
        }),
        ("type = 'torus', tube = 0.5", |point| {
            DVec2::new(point.xz().length() - 1.0, point.y).length() - 0.5
        }),
        ("type = 'box', size = 2, bevel = 0.5", |point| {
            (point.abs() - 0.5).max(DVec3::ZERO).length() - 0.5
        }),
        ("type = 'knot', radius = 3, tube = 0.5", |point| from_trefoil(point) - 0.5),
    ];
    for ((keys, distance), tolerance) in cases.into_iter().flat_map(|case| {
        [(case, 0.03), (case, 0.004), (case, if case.0.contains("box") { 1e-4 } else { 0.01 })]
    }) {
        let mesh = read(&format!("{keys}, tolerance = {tolerance}")).unwrap().mesh(ColorSpace::Raw);
        let samples = mesh.triangles.iter().flat_map(|triangle| {
            let [a, b, c] = corners(&mesh, *triangle);
            [(a + b + c) / 3.0, a.midpoint(b), b.midpoint(c), c.midpoint(a)]
        });
        let worst = samples.map(|point| distance(point).abs()).fold(0.0, f64::max);
        assert!(worst <= tolerance && worst > tolerance / 6.0, "{keys}: {worst} for {tolerance}");
    }
}

#[test]
fn an_icosphere_has_its_triangle_count_and_spherical_uvs() {
    for subdivisions in 0..4 {
        let ball = read(&format!("type = 'icosphere', subdivisions = {subdivisions}"))
            .unwrap()
            .mesh(ColorSpace::Raw);
        assert_eq!(ball.triangles.len(), 20 << (2 * subdivisions));
        for triangle in &ball.triangles {
            let us = triangle.map(|index| ball.uvs[index as usize].x);
            assert!(us.iter().all(|u| (u - us[0]).abs() < 0.21), "smeared: {us:?}");
        }
        for (position, uv) in ball.positions.iter().zip(&ball.uvs) {
            let (longitude, latitude) = ((uv.x - 0.5) * TAU as f32, (uv.y - 0.5) * PI as f32);
            assert!(position.abs_diff_eq(
                Vec3::new(
                    longitude.sin() * latitude.cos(),
                    latitude.sin(),
                    longitude.cos() * latitude.cos()
                ),
                1e-5
            ));
        }
    }
}

#[test]
fn uvs_are_tiled_and_shifted_and_tangents_follow_them() {
    for (scale, tangent) in [
        ("2", [1.0, 0.0, 0.0, 1.0]),
        ("[-2, 2]", [-1.0, 0.0, 0.0, -1.0]),
        ("[2, -2]", [1.0, 0.0, 0.0, -1.0]),
    ] {
        let plane = read(&format!("type = 'plane', uv_scale = {scale}, uv_offset = [0.5, 0]"))
            .unwrap()
            .mesh(ColorSpace::Raw);
        assert_eq!(
            (plane.uvs[0], (plane.uvs[3] - plane.uvs[0]).abs()),
            (Vec2::new(0.5, 0.0), Vec2::splat(2.0))
        );
        assert_eq!(plane.tangents(), [tangent.into(); 4]);
    }
    for kind in primitives() {
        let mesh = mesh(kind.name.word, &[]);
        let tangents = mesh.tangents();
        for triangle in &mesh.triangles {
            let [a, b, c] = mesh.corners(*triangle);
            let [s, t, u] = triangle.map(|index| mesh.uvs[index as usize]);
            let along_u = (b - a) * (u.y - s.y) - (c - a) * (t.y - s.y);
            for index in triangle.map(|index| index as usize) {
                let (tangent, sign) = (tangents[index].truncate(), tangents[index].w);
                assert!(tangent.is_normalized() && tangent.dot(mesh.normals[index]).abs() < 1e-6);
                assert!(sign == 1.0 && tangent.dot(along_u) > 0.0, "{}", kind.name.word);
            }
        }
    }
}

#[test]
fn an_arc_starts_at_the_back_and_shows_its_share_of_the_image() {
    let half = read("type = 'cylinder', arc = 180, segments = 8").unwrap().mesh(ColorSpace::Raw);
    assert!(half.positions.iter().all(|position| position.x <= 0.0));
    assert_eq!(
        (half.positions[0].z, half.uvs[0].x, half.positions[8].z, half.uvs[8].x),
        (-1.0, 0.0, 1.0, 0.5)
    );
    assert_eq!(half.parts, [0..16 + 4, 20..28, 28..36]);
}

#[test]
fn an_impossible_shape_is_refused_with_its_reason() {
    for (keys, reason) in [
        ("type = 'box', bevel = 0.51", "more than half"),
        ("type = 'cylinder', inner_radius = 1", "no room"),
        ("type = 'cylinder', inner_radius = 0.5, top_radius = 0", "`top_radius` only 0"),
        ("type = 'capsule', height = 1.9", "ends alone take 2"),
        ("type = 'torus', tube = 1", "no room"),
        ("type = 'cylinder', top_radius = 1e-50", "32-bit"),
        ("type = 'cylinder', inner_radius = 1e-50", "32-bit"),
        ("type = 'lathe', profile = [[1e-200, 0], [1e-200, 1]], arc = 90", "32-bit"),
        ("type = 'torus', radius = 1e6, tube = 1e-3, arc = 90", "32-bit"),
        ("type = 'knot', p = 2, q = 4", "factor 2"),
        ("type = 'knot', tube = 0.4", "cut through itself"),
        ("type = 'knot', segments = 3", "at least 40"),
        ("type = 'polyhedron', faces = 7", "4, 6, 8, 12, 20"),
        ("type = 'lathe', profile = []", "encloses nothing"),
        ("type = 'lathe', profile = [[1, 1], [1, 0]]", "bottom to top"),
        ("type = 'lathe', profile = [[1, 0], [-1, 1]]", "below zero"),
        ("type = 'lathe', profile = [[1, 0], [0, 1], [1, 2]]", "touches"),
        ("type = 'lathe', profile = [[1, 0], [3, 2], [3, 1], [1, 3]]", "touches"),
        ("type = 'lathe', profile = [1, 2]", "list of points"),
        ("type = 'sphere', tolerance = 0.1, rings = 9", "given as well"),
        ("type = 'sphere', tolerance = 1e-9", "Raise `tolerance`"),
        ("type = 'icosphere', subdivisions = 11", "83,886,080"),
    ] {
        let message = read(keys).unwrap_err().to_string();
        assert!(message.contains(reason), "{keys}: {message}");
    }
}

#[test]
fn a_profile_from_sines_and_cosines_meets_the_axis_and_itself_smoothly() {
    let lathe = |centre: f64, steps: u32| {
        let points = (0..=steps).map(|step| (f64::from(step) * PI / 6.0).sin_cos());
        let points: Vec<_> = points.map(|(sine, cosine)| [centre + sine, -cosine]).collect();
        read(&format!("type = 'lathe', profile = {points:?}")).unwrap()
    };
    assert_valid_mesh(&lathe(0.0, 6));
    assert_valid_mesh(&lathe(1.5, 12));
    assert!(lathe(1.5, 12).mesh(ColorSpace::Raw).normals[0].abs_diff_eq(Vec3::NEG_Y, 1e-6));
}
