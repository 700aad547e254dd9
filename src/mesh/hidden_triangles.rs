//! Occlusion culling of small triangles, against a depth buffer on the CPU. In a crowd of fine
//! meshes most triangles lie behind others, and a software renderer would set up every one.

use glam::{Mat4, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles, vec4};

use super::Mesh;

/// How far, in pixels, a driver's position for a vertex may be from ours.
const PIXEL_MARGIN: f32 = 0.01;
/// A triangle that spans more pixels than this is passed untested, and hides nothing.
const MAX_SPAN: i32 = 16;
/// The pixels that are tested at once.
const LANES: usize = 4;

/// Culls the triangles that cover no pixel centre, or only centres that nearer ones have covered.
#[derive(Default)]
pub struct HiddenTriangleCuller {
    size: Vec2,
    /// For each pixel, a depth that the driver's is sure not to exceed. Rows are padded.
    depths: Vec<f32>,
    /// Each vertex's position in pixels, with the pixel centres at whole numbers, and its depth.
    screen_positions: Vec<Vec3A>,
}

impl HiddenTriangleCuller {
    /// Starts on a picture of `size` pixels in which nothing is hidden.
    pub fn clear(&mut self, size: Vec2) {
        self.size = size;
        self.depths.clear();
        self.depths.resize(self.row_length() * size.y as usize, f32::INFINITY);
    }

    fn row_length(&self) -> usize {
        self.size.x as usize + LANES
    }

    /// Projects the vertices of the next instance. The whole mesh must be in front of the eye.
    pub fn project(&mut self, mesh: &Mesh, clip_from_mesh: Mat4) {
        let scale = Vec3A::from((self.size / 2.0).extend(1.0));
        let offset = Vec3A::from((self.size / 2.0 - 0.5).extend(0.0));
        let to_screen = |position: &Vec3| {
            let clip = clip_from_mesh * position.extend(1.0);
            Vec3A::from_vec4(clip / clip.wwww()) * scale + offset
        };
        self.screen_positions.clear();
        self.screen_positions.extend(mesh.positions.iter().map(to_screen));
    }

    /// Appends to `passed` the triangles that may show, which then hide later ones. `windings` says
    /// whether counter-clockwise triangles are drawn, and whether clockwise ones are.
    pub fn pass(
        &mut self,
        triangles: &[[u32; 3]],
        windings: [bool; 2],
        passed: &mut Vec<[u32; 3]>,
    ) {
        for &triangle @ [a, b, c] in triangles {
            let positions = &self.screen_positions;
            let corners = [positions[a as usize], positions[b as usize], positions[c as usize]];
            if self.rasterize(corners, windings) {
                passed.push(triangle);
            }
        }
    }

    /// Writes a triangle's depth where it surely covers a centre. Returns whether it may show.
    #[inline]
    fn rasterize(&mut self, [a, b, c]: [Vec3A; 3], windings: [bool; 2]) -> bool {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let extent = high - low;
        let area = (b - a).xy().perp_dot((c - a).xy());
        let is_drawn = windings[usize::from(area < 0.0)];
        // Rounding may turn a sliver over.
        if !is_drawn && area.abs() > 3.0 * PIXEL_MARGIN * (extent.x + extent.y) {
            return false;
        }
        // Casts round toward zero, so these are the first centre and the one past the last.
        let first = (low.xy() + (1.0 - PIXEL_MARGIN)).max(Vec2::ZERO).as_ivec2();
        let end = (high.xy() + (1.0 + PIXEL_MARGIN)).min(self.size).as_ivec2();
        if first.cmpge(end).any() {
            return false;
        }
        if (end - first).max_element() > MAX_SPAN {
            return true;
        }

        // A driver's depths for a sliver can lie a little outside those of its corners.
        let depth_margin = 0.1 * extent.z + 4e-6;
        let nearest = Vec4::splat(low.z - depth_margin);
        // What the driver may cull, or cut at the near plane, hides nothing.
        let hides = is_drawn && nearest.x > -1.0;
        let farthest = Vec4::splat(if hides { high.z + depth_margin } else { f32::INFINITY });
        let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let along = (to - from).xy() * 1f32.copysign(area);
            (from.xy(), along, Vec4::splat(PIXEL_MARGIN * along.abs().element_sum()))
        });
        let row_length = self.row_length();
        let mut may_show = false;
        for left in (first.x..end.x).step_by(LANES) {
            let xs = left as f32 + vec4(0.0, 1.0, 2.0, 3.0);
            for y in first.y..end.y {
                let [(e0, m0), (e1, m1), (e2, m2)] = edges.map(|(from, along, margin)| {
                    (along.x * (y as f32 - from.y) - along.y * (xs - from.x), margin)
                });
                let may_cover = (e0 + m0).min(e1 + m1).min(e2 + m2).cmpge(Vec4::ZERO);
                let covers = (e0 - m0).min(e1 - m1).min(e2 - m2).cmpgt(Vec4::ZERO);
                let depths = &mut self.depths[y as usize * row_length + left as usize..][..LANES];
                let stored = Vec4::from_slice(depths);
                may_show |= (may_cover & nearest.cmplt(stored)).any();
                Vec4::select(covers, stored.min(farthest), stored).write_to_slice(depths);
            }
        }
        may_show
    }
}
