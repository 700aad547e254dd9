//! Small-triangle culling: finds the triangles that fall between pixel centres, and so draw
//! nothing. Where a mesh has more triangles than pixels, most of them do.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles, vec4};

use super::Mesh;

/// How far, in pixels, a driver's position for a vertex may be from ours.
const PIXEL_MARGIN: f32 = 1.0 / 512.0 + 0.004;

/// Culls the triangles that cover no pixel centre.
#[derive(Default)]
pub struct SmallTriangleCuller {
    /// Each vertex's position in pixels, with the pixel centres at whole numbers.
    screen_positions: Vec<Vec2>,
}

impl SmallTriangleCuller {
    /// Projects the vertices to a picture of `size` pixels. The whole mesh must be in front of the
    /// eye.
    pub fn project(&mut self, mesh: &Mesh, clip_from_mesh: Mat4, size: Vec2) {
        let to_screen = |position: &Vec3| {
            let clip = clip_from_mesh * position.extend(1.0);
            ((clip / clip.wwww()).xy() + 1.0) * size / 2.0 - 0.5
        };
        self.screen_positions.clear();
        self.screen_positions.extend(mesh.positions.iter().map(to_screen));
    }

    /// Appends to `passed` the triangles that may cover a pixel centre. `windings` says whether
    /// counter-clockwise triangles are drawn, and whether clockwise ones are.
    pub fn pass(&self, triangles: &[[u32; 3]], windings: [bool; 2], passed: &mut Vec<[u32; 3]>) {
        // Every triangle is written and only some are counted, since a branch would be
        // unpredictable.
        let mut count = passed.len();
        passed.extend_from_slice(triangles);
        for &triangle @ [a, b, c] in triangles {
            let corners = [
                self.screen_positions[a as usize],
                self.screen_positions[b as usize],
                self.screen_positions[c as usize],
            ];
            passed[count] = triangle;
            count += usize::from(may_cover(corners, windings));
        }
        passed.truncate(count);
    }
}

/// Whether a triangle may cover a pixel centre. It tests the 2 × 2 centres at the low corner of the
/// triangle's bounding box. A larger triangle always passes.
#[inline]
fn may_cover([a, b, c]: [Vec2; 3], [counter_clockwise, clockwise]: [bool; 2]) -> bool {
    /// Adding this constant rounds a float to a whole number.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let (low, high) = (a.min(b).min(c) - PIXEL_MARGIN, a.max(b).max(c) + PIXEL_MARGIN);
    let first = (low + 0.5 + ROUNDER) - ROUNDER;
    let (xs, ys) = (first.x + vec4(0.0, 1.0, 0.0, 1.0), first.y + vec4(0.0, 0.0, 1.0, 1.0));
    let edge_function =
        |from: Vec2, to: Vec2| (to.x - from.x) * (ys - from.y) - (to.y - from.y) * (xs - from.x);
    let edge_values = [edge_function(a, b), edge_function(b, c), edge_function(c, a)];
    // The most that the pixel margin can change an edge function.
    let margin = Vec4::splat(3.0 * PIXEL_MARGIN * (high - low).element_sum());
    let is_large = (high - first).max_element() >= 2.0;
    is_large
        | counter_clockwise
            & edge_values[0].min(edge_values[1]).min(edge_values[2]).cmpge(-margin).any()
        | clockwise & edge_values[0].max(edge_values[1]).max(edge_values[2]).cmple(margin).any()
}
