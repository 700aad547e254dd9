//! Finds the triangles that fall between the centres of pixels, and so draw nothing. Where a mesh
//! has more triangles than pixels, those are most.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles, vec4};

use super::Mesh;

/// In pixels, how far from our place for a vertex a driver may have it.
const LEEWAY: f32 = 1.0 / 256.0 + 0.002;

#[derive(Default)]
pub struct SmallTriangleCuller {
    /// Of each vertex. The centres of pixels are at whole numbers.
    places: Vec<Vec2>,
}

impl SmallTriangleCuller {
    /// All the mesh is in front of the eye. `size` is the picture's.
    pub fn project(&mut self, mesh: &Mesh, clip_from_mesh: Mat4, size: Vec2) {
        let place = |position: &Vec3| {
            let clip = clip_from_mesh * position.extend(1.0);
            ((clip / clip.wwww()).xy() + 1.0) * size / 2.0 - 0.5
        };
        self.places.clear();
        self.places.extend(mesh.positions.iter().map(place));
    }

    /// Adds those that may cover a centre. `windings` says whether counter-clockwise ones show, and
    /// whether clockwise ones do.
    pub fn pass(&self, triangles: &[[u32; 3]], windings: [bool; 2], passed: &mut Vec<[u32; 3]>) {
        // Each is written and only some are counted, since a branch here could not be foretold.
        let mut count = passed.len();
        passed.extend_from_slice(triangles);
        for &triangle @ [a, b, c] in triangles {
            let corners =
                [self.places[a as usize], self.places[b as usize], self.places[c as usize]];
            passed[count] = triangle;
            count += usize::from(may_cover(corners, windings));
        }
        passed.truncate(count);
    }
}

/// It tries the 2 × 2 centres from the low corner of the triangle's box. A larger one passes.
#[inline]
fn may_cover([a, b, c]: [Vec2; 3], [counter_clockwise, clockwise]: [bool; 2]) -> bool {
    /// Adding it rounds to a whole number.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let (low, high) = (a.min(b).min(c) - LEEWAY, a.max(b).max(c) + LEEWAY);
    let first = (low + 0.5 + ROUNDER) - ROUNDER;
    let (xs, ys) = (first.x + vec4(0.0, 1.0, 0.0, 1.0), first.y + vec4(0.0, 0.0, 1.0, 1.0));
    let side =
        |from: Vec2, to: Vec2| (to.x - from.x) * (ys - from.y) - (to.y - from.y) * (xs - from.x);
    let sides = [side(a, b), side(b, c), side(c, a)];
    // The most that the leeway changes a side's product.
    let slack = Vec4::splat(3.0 * LEEWAY * (high - low).element_sum());
    let is_large = (high - first).max_element() >= 2.0;
    is_large
        | counter_clockwise & sides[0].min(sides[1]).min(sides[2]).cmpge(-slack).any()
        | clockwise & sides[0].max(sides[1]).max(sides[2]).cmple(slack).any()
}
