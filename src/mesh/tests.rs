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
        let [azimuth, polar] = [2.0 * uv.x, uv.y].map(|fraction| fraction * std::f64::consts::PI);
        let position =
            DVec3::new(polar.sin() * azimuth.sin(), polar.cos(), polar.sin() * azimuth.cos())
                .as_vec3();
        let index = mesh.add_vertex(position, position, uv.as_vec2());
        if row > 0 && column > 0 {
            let above = index - around - 1;
            mesh.triangles.extend((row < down).then_some([above - 1, index - 1, index]));
            mesh.triangles.extend((row > 1).then_some([above - 1, index, above]));
        }
    }
    mesh.end_part();
    mesh
}

#[test]
fn clusters_cull_most_back_faces_and_no_front_face() {
    for (mesh, most) in [(sphere(32, 16), 0.5), (sphere(640, 200), 0.6)] {
        let eye = DVec3::new(1.0, 2.0, 4.0);
        let sight =
            CullView { eyes: Some(BoundingSphere { centre: eye, radius: 0.0 }), frustum: None };
        let visible = Clusters::of(&mesh).in_sight(&mesh.parts, &sight);
        let visible: std::collections::HashSet<_> = visible.into_iter().flatten().collect();
        for (index, triangle) in mesh.triangles.iter().enumerate() {
            let [a, b, c] = mesh.exact_corners(*triangle);
            assert!(visible.contains(&index) || (b - a).cross(c - a).dot(eye - a) < 0.0);
        }
        assert!((visible.len() as f64) < most * mesh.triangles.len() as f64, "{}", visible.len());
    }
}

#[test]
fn clusters_outside_the_frustum_are_culled() {
    let mesh = sphere(640, 200);
    let frustum = Frustum::through(DMat4::IDENTITY, DVec2::new(-2.0, 0.5), DVec2::splat(2.0));
    let visible =
        Clusters::of(&mesh).in_sight(&mesh.parts, &CullView { eyes: None, frustum: Some(frustum) });
    // Above a height of one half lie the first third of the rows.
    assert!(visible[0].start == 0 && visible[0].end > *mesh.elements_in(&frustum).last().unwrap());
    assert!(visible.into_iter().flatten().count() < mesh.triangles.len() * 2 / 5);
}

#[test]
fn the_culler_passes_each_triangle_that_covers_a_centre_and_few_others() {
    let mesh = sphere(300, 200);
    let mut culler = SmallTriangleCuller::default();
    let size = Vec2::new(90.0, 71.0);
    let rotation = DMat4::from_rotation_x(0.7) * DMat4::from_rotation_z(0.3);
    culler.project(&mesh, rotation.as_mat4(), size);
    for (windings, sign) in [([true, false], 1.0), ([false, true], -1.0)] {
        let covers = |triangle: &&[u32; 3]| {
            let on_screen = |position| {
                (rotation.transform_point3(position).truncate() + 1.0) / 2.0 * size.as_dvec2()
            };
            let [a, b, c] = mesh.exact_corners(**triangle).map(on_screen);
            let steps =
                (-2..=2).flat_map(|x| (-2..=2).map(move |y| DVec2::new(x.into(), y.into())));
            steps.map(|step| a.floor() + 0.5 + step).any(|centre| {
                [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|(from, to)| sign * (to - from).perp_dot(centre - from) >= 0.0)
            })
        };
        let covering = Vec::from_iter(mesh.triangles.iter().filter(covers));
        let mut passed = Vec::new();
        culler.pass(&mesh.triangles, windings, &mut passed);
        let mut in_order = passed.iter();
        assert!(covering.iter().all(|wanted| in_order.any(|triangle| triangle == *wanted)));
        assert!(covering.len() > 4000 && passed.len() < 3 * covering.len(), "{}", passed.len());
    }
}

#[test]
fn a_simplified_sphere_stays_closed_and_round_and_keeps_its_parts() {
    for mut mesh in [sphere(32, 16), sphere(400, 200)] {
        let count = mesh.triangles.len();
        mesh.parts = vec![0..count / 2, count / 2..count / 2, count / 2..count];
        let (simplified, error) = mesh.simplified(&[], &Progress::default()).unwrap();
        let welded =
            Mesh { positions: simplified.snapped_positions().collect(), ..simplified.clone() };
        assert!(simplified.triangles.len() < count * 3 / 10 && welded.hides_back_faces());
        let sag = |triangle: &[u32; 3]| {
            1.0 - (simplified.corners(*triangle).into_iter().sum::<Vec3>() / 3.0).length()
        };
        let deepest = simplified.triangles.iter().map(sag).fold(0.0, f32::max);
        // The sag of equal, equilateral triangles. The error is a mean, not a bound.
        let least = 4.84 / simplified.triangles.len() as f32;
        assert!(
            deepest < 12.0 * least && (deepest / 5.0..deepest * 5.0).contains(&error),
            "{deepest} {error}"
        );
        assert!(simplified.parts[1].is_empty());
        let heights = |part: usize| {
            let corners = simplified.triangles[simplified.parts[part].clone()].as_flattened();
            corners.iter().map(|at| simplified.positions[*at as usize].y)
        };
        assert!(heights(0).all(|y| y > -1e-6) && heights(2).all(|y| y < 1e-6));
    }
}

#[test]
fn tangents_of_a_sphere_point_east_in_every_chunk() {
    let mut mesh = sphere(160, 80);
    mesh.complete_tangents(false, |_, _| Ok(())).unwrap();
    for (position, tangent) in mesh.positions.iter().zip(&mesh.given_tangents) {
        assert!(tangent.truncate().is_normalized());
        // The seam has triangles on one side only, which turns its tangents by half a segment.
        let east = Vec3::Y.cross(*position).normalize().extend(-1.0);
        assert!(
            position.y.abs() > 0.9999 || tangent.distance(east) < 0.021,
            "{position} {tangent}"
        );
    }
    assert!(mesh.positions.len() > 3 * 4096 && mesh.positions.len() == 161 * 81);
}

#[test]
fn a_huge_fan_gets_tangents_and_given_ones_stay() {
    let mut mesh = Mesh::default();
    mesh.add_vertex(Vec3::ZERO, Vec3::Z, Vec2::ZERO);
    for step in 0..20_000 {
        let point = Vec2::from_angle(step as f32 * 3e-4);
        let index = mesh.add_vertex(point.extend(0.0), Vec3::Z, point);
        mesh.triangles.extend((step > 0).then_some([0, index - 1, index]));
    }
    let given = Vec4::new(0.0, 1.0, 0.0, -1.0);
    mesh.given_tangents = vec![given];
    mesh.complete_tangents(false, |_, _| Ok(())).unwrap();
    assert_eq!(mesh.given_tangents[0], given);
    let along_x = Vec4::new(1.0, 0.0, 0.0, 1.0);
    assert!(mesh.given_tangents[1..].iter().all(|tangent| tangent.abs_diff_eq(along_x, 1e-5)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn bloom_filters_number_keys_as_a_hash_map_does(keys in prop::collection::vec(0..3000u32, 0..2000)) {
        let mut welder = Welder::with_capacity(0);
        let mut count = 0;
        let numbers = Vec::from_iter(keys.iter().map(|key| welder.number(key, || count += 1)));
        prop_assert_eq!(numbered(keys.iter()), (numbers, count));
    }

    #[test]
    fn a_bvh_finds_what_testing_every_element_finds(
        bumps in prop::collection::vec(0.5..1.0f32, 21 * 11),
        aims in prop::collection::vec((0..21 * 11usize, prop::array::uniform3(-2..=2i8), 0.0..0.2), 20),
        cull in any::<bool>(),
    ) {
        let mut surface = sphere(20, 10);
        for (position, bump) in surface.positions.iter_mut().zip(bumps) {
            *position *= bump;
        }
        let bare = Mesh { triangles: Vec::new(), ..surface.clone() };
        let wires = Mesh { lines: surface.triangles.iter().map(|&[a, b, _]| [a, b]).collect(), ..bare.clone() };
        let cloud = Mesh { points: (0..21 * 11).collect(), ..bare };
        let [surface_bvh, wires_bvh, cloud_bvh] = [&surface, &wires, &cloud].map(MeshBvh::of);
        let at = |index: u32| surface.positions[index as usize].as_dvec3();
        let nearest = |distances: Vec<Option<f64>>| {
            let hits = distances.into_iter().enumerate().filter_map(|(index, distance)| Some((distance?, index)));
            hits.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        // Rays through vertices and along axes graze the boxes.
        for (vertex, direction, radius) in aims.into_iter().filter(|aim| aim.1 != [0; 3]) {
            let direction = DVec3::from(direction.map(f64::from));
            for offset in [0.0, radius] {
                let ray = Ray { origin: at(vertex as u32) + offset - direction, direction };
                let to_triangles = surface.triangles.iter().map(|triangle| ray.hits(triangle.map(at), cull));
                let found = [Some(&surface_bvh), None].map(|bvh| Raycaster { mesh: &surface, bvh }.triangle(ray, cull));
                prop_assert_eq!(found, [nearest(to_triangles.collect()); 2]);
                let to_lines = wires.lines.iter().map(|line| ray.passes_line(line.map(at), radius));
                let found = [Some(&wires_bvh), None].map(|bvh| Raycaster { mesh: &wires, bvh }.line_or_point(ray, radius));
                prop_assert_eq!(found, [nearest(to_lines.collect()); 2]);
                let to_points = cloud.points.iter().map(|point| ray.passes(at(*point), radius));
                let found = [Some(&cloud_bvh), None].map(|bvh| Raycaster { mesh: &cloud, bvh }.line_or_point(ray, radius));
                prop_assert_eq!(found, [nearest(to_points.collect()); 2]);
            }
        }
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
        for (position, bump) in mesh.positions.iter_mut().zip(bumps) {
            *position *= 1.0 + roughness * bump;
        }
        mesh.triangles.remove(hole);
        // A second sheet touches the first at one position.
        let touching = mesh.triangles.iter().filter(|triangle| triangle.contains(&430)).copied();
        for triangle in Vec::from_iter(touching) {
            let corners = triangle.map(|vertex| mesh.copy_vertex(vertex));
            for corner in corners {
                let offset = mesh.positions[corner as usize] - mesh.positions[430];
                mesh.positions[corner as usize] += 0.3 * offset + 0.1 * offset.x * Vec3::Z;
            }
            mesh.triangles.push(corners);
        }
        let groups = vec![1; mesh.triangles.len()];
        let smoothing = if is_one_group { Smoothing::Groups(&groups) } else { Smoothing::Crease(crease) };
        let mut quick = mesh.clone();
        let (welded, count) = mesh.welded();
        quick.make_normals(smoothing, |_, _| Ok(())).unwrap();
        mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
        mesh.fill_normals_from_fans(&welded, count, smoothing, |_, _| Ok(())).unwrap();
        prop_assert_eq!(&quick.triangles, &mesh.triangles);
        for index in mesh.triangles.as_flattened().iter().map(|index| *index as usize) {
            prop_assert!(quick.normals[index].distance(mesh.normals[index]) < 1e-7);
        }
    }
}
