use glam::{DMat4, DVec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::progress::Progress;

/// The unit sphere, from a grid whose seam and poles differ by rounding.
fn sphere(around: u32, down: u32) -> Mesh {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=down).flat_map(|row| (0..=around).map(move |column| (row, column))) {
        let uv =
            DVec2::new(f64::from(column) / f64::from(around), f64::from(row) / f64::from(down));
        let [turn, fall] = [2.0 * uv.x, uv.y].map(|share| share * std::f64::consts::PI);
        let place =
            DVec3::new(fall.sin() * turn.sin(), fall.cos(), fall.sin() * turn.cos()).as_vec3();
        let own = mesh.add_vertex(place, place, uv.as_vec2());
        if row > 0 && column > 0 {
            let above = own - around - 1;
            mesh.triangles.extend((row < down).then_some([above - 1, own - 1, own]));
            mesh.triangles.extend((row > 1).then_some([above - 1, own, above]));
        }
    }
    mesh.end_part();
    mesh
}

#[test]
fn clusters_leave_out_most_back_faces_and_no_front_face() {
    for (mesh, most) in [(sphere(32, 16), 0.5), (sphere(640, 200), 0.6)] {
        let eye = DVec3::new(1.0, 2.0, 4.0);
        let sight = Sight { eyes: Some(Bounds { centre: eye, radius: 0.0 }), frustum: None };
        let left = Clusters::of(&mesh).in_sight(&mesh.parts, &sight);
        let left: std::collections::HashSet<_> = left.into_iter().flatten().collect();
        for (index, triangle) in mesh.triangles.iter().enumerate() {
            let [a, b, c] = mesh.exact_corners(*triangle);
            assert!(left.contains(&index) || (b - a).cross(c - a).dot(eye - a) < 0.0);
        }
        assert!((left.len() as f64) < most * mesh.triangles.len() as f64, "{}", left.len());
    }
}

#[test]
fn clusters_leave_out_what_is_beside_the_picture() {
    let mesh = sphere(640, 200);
    let frustum = Frustum::through(DMat4::IDENTITY, DVec2::new(-2.0, 0.5), DVec2::splat(2.0));
    let left =
        Clusters::of(&mesh).in_sight(&mesh.parts, &Sight { eyes: None, frustum: Some(frustum) });
    // Above a height of one half lie the first third of the rows.
    assert!(left[0].start == 0 && left[0].end > *mesh.elements_in(&frustum).last().unwrap());
    assert!(left.into_iter().flatten().count() < mesh.triangles.len() * 2 / 5);
}

#[test]
fn the_culler_passes_each_triangle_that_covers_a_centre_and_few_others() {
    let (mesh, mut culler, size) =
        (sphere(300, 200), SmallTriangleCuller::default(), Vec2::new(90.0, 71.0));
    let turn = DMat4::from_rotation_x(0.7) * DMat4::from_rotation_z(0.3);
    culler.project(&mesh, turn.as_mat4(), size);
    for (windings, sign) in [([true, false], 1.0), ([false, true], -1.0)] {
        let covers = |triangle: &&[u32; 3]| {
            let on_screen =
                |own| (turn.transform_point3(own).truncate() + 1.0) / 2.0 * size.as_dvec2();
            let [a, b, c] = mesh.exact_corners(**triangle).map(on_screen);
            let steps =
                (-2..=2).flat_map(|x| (-2..=2).map(move |y| DVec2::new(x.into(), y.into())));
            steps.map(|step| a.floor() + 0.5 + step).any(|centre| {
                [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|(from, to)| sign * (to - from).perp_dot(centre - from) >= 0.0)
            })
        };
        let (covering, mut passed) =
            (Vec::from_iter(mesh.triangles.iter().filter(covers)), Vec::new());
        culler.pass(&mesh.triangles, windings, &mut passed);
        let mut in_order = passed.iter();
        assert!(covering.iter().all(|wanted| in_order.any(|own| own == *wanted)));
        assert!(covering.len() > 4000 && passed.len() < 3 * covering.len(), "{}", passed.len());
    }
}

#[test]
fn a_simplified_sphere_stays_closed_and_round_and_keeps_its_parts() {
    for mut mesh in [sphere(32, 16), sphere(400, 200)] {
        let count = mesh.triangles.len();
        mesh.parts = vec![0..count / 2, count / 2..count / 2, count / 2..count];
        let (light, error) = mesh.simplified(&[], &Progress::default()).unwrap();
        let welded = Mesh { positions: light.snapped_positions().collect(), ..light.clone() };
        assert!(light.triangles.len() < count * 3 / 10 && welded.hides_back_faces());
        let sag =
            |own: &[u32; 3]| 1.0 - (light.corners(*own).into_iter().sum::<Vec3>() / 3.0).length();
        let deepest = light.triangles.iter().map(sag).fold(0.0, f32::max);
        // That of equal, equilateral triangles. The error is a mean, and no bound.
        let least = 4.84 / light.triangles.len() as f32;
        assert!(
            deepest < 12.0 * least && (deepest / 5.0..deepest * 5.0).contains(&error),
            "{deepest} {error}"
        );
        assert!(light.parts[1].is_empty());
        let heights = |part: usize| {
            let corners = light.triangles[light.parts[part].clone()].as_flattened();
            corners.iter().map(|at| light.positions[*at as usize].y)
        };
        assert!(heights(0).all(|y| y > -1e-6) && heights(2).all(|y| y < 1e-6));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn filters_number_keys_as_a_table_does(keys in prop::collection::vec(0..3000u32, 0..2000)) {
        let (mut welder, mut count) = (Welder::with_room(0), 0);
        let numbers = Vec::from_iter(keys.iter().map(|key| welder.number(key, || count += 1)));
        prop_assert_eq!(numbered(keys.iter()), (numbers, count));
    }

    #[test]
    fn rings_give_the_normals_that_fans_give(
        bumps in prop::collection::vec(0.0..1.0f32, 41 * 21),
        roughness in 0.0..0.15f32,
        crease in 0.0..120.0,
        hole in 0..1500usize,
        is_one_group in any::<bool>(),
    ) {
        let mut mesh = Mesh { normals: Vec::new(), ..sphere(40, 20) };
        mesh.positions.iter_mut().zip(bumps).for_each(|(own, bump)| *own *= 1.0 + roughness * bump);
        mesh.triangles.remove(hole);
        // A second sheet touches the first at one position.
        let touching = mesh.triangles.iter().filter(|own| own.contains(&430)).copied();
        for triangle in Vec::from_iter(touching) {
            let corners = triangle.map(|own| mesh.copy_vertex(own));
            for corner in corners {
                let way = mesh.positions[corner as usize] - mesh.positions[430];
                mesh.positions[corner as usize] += 0.3 * way + 0.1 * way.x * Vec3::Z;
            }
            mesh.triangles.push(corners);
        }
        let groups = vec![1; mesh.triangles.len()];
        let smoothing = if is_one_group { Smoothing::Groups(&groups) } else { Smoothing::Crease(crease) };
        let (mut quick, (welded, count)) = (mesh.clone(), mesh.welded());
        quick.make_normals(smoothing, |_, _| Ok(())).unwrap();
        mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
        mesh.settle_fans(&welded, count, smoothing, |_, _| Ok(())).unwrap();
        prop_assert_eq!(&quick.triangles, &mesh.triangles);
        for index in mesh.triangles.as_flattened().iter().map(|own| *own as usize) {
            prop_assert!(quick.normals[index].distance(mesh.normals[index]) < 1e-7);
        }
    }
}
