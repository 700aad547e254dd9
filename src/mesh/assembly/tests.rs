use glam::{DQuat, DVec3, dvec3};
use proptest::prelude::*;

use super::*;
use crate::color::ColorSpace;
use crate::shapes::Shape;

fn shape(kind: &'static str) -> Mesh {
    Shape::new(crate::shapes::TYPE.parse(kind).unwrap()).mesh(ColorSpace::Raw)
}

fn block(min: DVec3, size: DVec3) -> Mesh {
    let transform =
        DAffine3::from_scale_rotation_translation(size, DQuat::IDENTITY, min + size / 2.0);
    shape("box").transformed(transform)
}

/// A cube centred on the origin.
fn cube(side: f64) -> Mesh {
    block(DVec3::splat(-side / 2.0), DVec3::splat(side))
}

fn inverted(mut mesh: Mesh) -> Mesh {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    mesh
}

fn only(mesh: &Mesh, keeps: impl Fn(usize) -> bool) -> Mesh {
    let kept = mesh.triangles.iter().enumerate().filter(|(at, _)| keeps(*at));
    Mesh { triangles: kept.map(|(_, triangle)| *triangle).collect(), ..mesh.clone() }
}

fn merged(meshes: &[Mesh]) -> Mesh {
    let mut whole = Mesh::default();
    for mesh in meshes {
        let first = whole.positions.len() as u32;
        whole
            .triangles
            .extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| index + first)));
        whole.positions.extend(&mesh.positions);
    }
    whole
}

fn solidity_of_instances(meshes: &[(&Mesh, DAffine3)]) -> Solidity {
    let patches: Vec<_> = meshes.iter().map(|(mesh, _)| Patches::of(mesh)).collect();
    let each = meshes.iter().zip(&patches);
    Solidity::of(Vec::from_iter(each.map(|(&(mesh, transform), patches)| Instance {
        mesh,
        patches,
        transform,
    })))
}

/// The solidity of `meshes`, checked to be the same whether they are merged or separate.
fn solidity_of_parts(meshes: &[Mesh]) -> Solidity {
    let apart = solidity_of_instances(&Vec::from_iter(
        meshes.iter().map(|mesh| (mesh, DAffine3::IDENTITY)),
    ));
    let together = solidity_of_instances(&[(&merged(meshes), DAffine3::IDENTITY)]);
    assert!((apart.volume - together.volume).abs() <= 1e-6 * apart.volume);
    assert_eq!(apart, Solidity { volume: apart.volume, ..together });
    apart
}

#[test]
fn a_cavity_is_subtracted_and_an_island_in_it_is_added() {
    let (outward, inward) = (cube, |side| inverted(cube(side)));
    let pillar = block(dvec3(-1.0, -4.5, -1.0), dvec3(2.0, 9.0, 2.0));
    for (shells, volume, inside_out, overlaps) in [
        (vec![outward(10.0), inward(8.0)], 488.0, 0, false),
        (vec![inward(8.0), outward(2.0), outward(10.0)], 496.0, 0, false),
        (vec![outward(10.0), inward(8.0), inward(2.0)], 496.0, 1, false),
        (vec![inward(10.0), outward(8.0)], 488.0, 1, false),
        (vec![outward(10.0), outward(8.0)], 1000.0, 0, true),
        (vec![outward(10.0), outward(10.0)], 1000.0, 0, true),
        (vec![outward(10.0), inward(8.0), pillar], 488.0 + 36.0, 0, true),
    ] {
        let found = solidity_of_parts(&shells);
        assert!(found.is_closed() && (found.volume - volume).abs() < 1e-9, "{found:?}");
        assert_eq!((found.inside_out, found.overlaps), (inside_out, overlaps), "{found:?}");
    }
}

#[test]
fn a_shell_in_the_hole_of_a_ring_is_not_inside_it() {
    let (ring, bead) = (shape("torus"), inverted(cube(0.25)));
    let volume = ring.size(glam::DMat3::IDENTITY).volume + 1.0 / 64.0;
    let found = solidity_of_parts(&[ring, bead]);
    assert!((found.volume - volume).abs() < 1e-9 && found.inside_out == 1 && !found.overlaps);
}

#[test]
fn a_cavity_is_not_inside_out_for_a_hole_in_the_outer_wall() {
    let found = solidity_of_parts(&[only(&cube(10.0), |at| at > 0), inverted(cube(8.0))]);
    assert_eq!((found.holes, found.inside_out, found.is_closed()), (1, 0, false));
}

#[test]
fn faces_in_separate_meshes_close_one_shell() {
    let faces = |flipped| {
        let face = |face| only(&cube(2.0), |at| at / 2 == face);
        Vec::from_iter((0..6).map(|at| if at == flipped { inverted(face(at)) } else { face(at) }))
    };
    for (flipped, flipped_triangles) in [(6, 0), (0, 2), (3, 2)] {
        let found = solidity_of_parts(&faces(flipped));
        let volume = found.volume;
        assert_eq!(found, Solidity { shells: 1, volume, flipped_triangles, ..Solidity::default() });
        assert!((volume - 8.0).abs() < 1e-9);
    }
}

#[test]
fn a_half_and_its_mirrored_instance_close_one_shell() {
    // Without its left face, which lies in the mirror.
    let half = only(&block(DVec3::ZERO, dvec3(1.0, 2.0, 3.0)), |at| at / 2 != 2);
    let mirror = DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0));
    let found = solidity_of_instances(&[(&half, DAffine3::IDENTITY), (&half, mirror)]);
    assert_eq!(found, Solidity { shells: 1, volume: 12.0, ..Solidity::default() });
}

#[test]
fn holes_are_counted_and_a_crack_of_rounding_is_none() {
    let holes = |mesh: Mesh| solidity_of_instances(&[(&mesh, DAffine3::IDENTITY)]).holes;
    let ball = shape("icosphere");
    assert_eq!([2, 4].map(|gone| holes(only(&cube(1.0), |at| at >= gone))), [1, 2]);
    assert_eq!([shape("plane"), shape("disc"), ball.clone()].map(holes), [1, 1, 0]);
    let corners = |at: usize| ball.corners(ball.triangles[at]);
    let shared =
        |at: &usize| corners(*at).iter().filter(|corner| corners(0).contains(corner)).count() == 1;
    let neighbour = (1..ball.triangles.len()).find(shared).unwrap();
    assert_eq!(holes(only(&ball, |at| at != 0 && at != neighbour)), 2);

    let mut cracked = cube(1.0);
    cracked.positions[..4].iter_mut().for_each(|position| position.z = position.z.next_up());
    assert!(
        !cracked.is_closed()
            && solidity_of_instances(&[(&cracked, DAffine3::IDENTITY)]).is_closed()
    );
}

#[test]
fn a_doubled_triangle_is_no_hole() {
    let mesh = merged(&[cube(1.0), only(&cube(1.0), |at| at == 5)]);
    let found = solidity_of_instances(&[(&mesh, DAffine3::IDENTITY)]);
    assert_eq!((found.holes, found.non_manifold_edges, found.is_closed()), (0, 3, false));
}

#[test]
fn back_faces_are_hidden_only_if_every_part_faces_outward() {
    let beside = |x| block(dvec3(x, -1.0, -1.0), DVec3::splat(2.0));
    assert!(merged(&[cube(2.0), beside(5.0)]).hides_back_faces());
    for (first, x) in [(cube(2.0), 1.0), (cube(2.0), 5.0), (cube(4.0), 5.0)] {
        assert!(!merged(&[first, inverted(beside(x))]).hides_back_faces());
    }
}

#[test]
fn very_many_instances_are_analysed_separately() {
    let row = (0..1000).map(|x| block(DVec3::X * f64::from(2 * x), DVec3::ONE));
    let mesh = &merged(&Vec::from_iter(row));
    let patches = &Patches::of(mesh);
    let transform = |y| DAffine3::from_translation(DVec3::Y * f64::from(2 * y));
    let instances = (0..5000).map(|y| Instance { mesh, patches, transform: transform(y) });
    let found = Solidity::of(instances.collect());
    assert!(found.shells == 5_000_000 && (found.volume - 5e6).abs() < 1e-3);
}

fn rotation() -> impl Strategy<Value = DQuat> {
    let any =
        [-3.0..3.0, -3.0..3.0, -3.0..3.0].prop_map(|axis| DQuat::from_scaled_axis(axis.into()));
    prop_oneof![Just(DQuat::IDENTITY), any]
}

proptest! {
    /// Blocks lie on a coarse grid, so that most pairs share planes, edges or corners.
    #[test]
    fn blocks_overlap_if_they_share_volume_and_not_if_they_touch(
        mins in [[0..3, 0..3, 0..3], [0..3, 0..3, 0..3]],
        sizes in [[1..4, 1..4, 1..4], [1..4, 1..4, 1..4]],
        rotation in rotation(),
        is_fine: bool,
    ) {
        let [mins, sizes] =
            [mins, sizes].map(|pair| pair.map(|xyz| glam::IVec3::from(xyz).as_dvec3()));
        let shared = (mins[0] + sizes[0]).min(mins[1] + sizes[1]) - mins[0].max(mins[1]);
        let shared = shared.max(DVec3::ZERO).element_product();
        let volumes = sizes.map(DVec3::element_product);
        let is_nested = volumes.contains(&shared);
        let volume = volumes[0] + volumes[1] - if is_nested { shared } else { 0.0 };
        let part = |at: usize| {
            let mesh = block(mins[at], sizes[at]);
            if is_fine { subdivided(&subdivided(&mesh)) } else { mesh }
                .transformed(DAffine3::from_quat(rotation))
        };
        let found = solidity_of_parts(&[part(0), part(1)]);
        prop_assert!(found.is_closed() && (found.volume - volume).abs() < 1e-3, "{found:?}");
        prop_assert_eq!((found.shells, found.overlaps), (2, shared > 0.0));
    }

    #[test]
    fn balls_overlap_as_their_radii_and_their_distance_say(
        radius in 0.1..0.9f64,
        distance in 0.0..2.5f64,
        rotation in rotation(),
    ) {
        // The facets lie a little inside the true spheres.
        prop_assume!((distance - 1.0 - radius).abs() > 0.03 && (distance + radius - 1.0).abs() > 0.03);
        let ball = shape("sphere");
        let centre = rotation * DVec3::X * distance;
        let transform =
            DAffine3::from_scale_rotation_translation(DVec3::splat(radius), rotation, centre);
        let small = inverted(ball.clone());
        let found = solidity_of_instances(&[(&ball, DAffine3::IDENTITY), (&small, transform)]);
        let is_cavity = distance + radius < 1.0;
        let share = 1.0 + radius.powi(3) * if is_cavity { -1.0 } else { 1.0 };
        prop_assert!((found.volume / ball.size(glam::DMat3::IDENTITY).volume - share).abs() < 1e-6);
        prop_assert_eq!(found.overlaps, !is_cavity && distance < 1.0 + radius);
        prop_assert_eq!(found.inside_out, usize::from(!is_cavity));
    }
}

/// Splits each triangle into four.
fn subdivided(mesh: &Mesh) -> Mesh {
    let mut fine = Mesh::default();
    for triangle in &mesh.triangles {
        let [a, b, c] = mesh.corners(*triangle);
        let first = fine.positions.len() as u32;
        fine.positions.extend([a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)]);
        let quarters = [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]];
        fine.triangles.extend(quarters.map(|corners| corners.map(|corner| first + corner)));
    }
    fine
}
