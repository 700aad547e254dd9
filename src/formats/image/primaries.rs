//! Linear light under other primaries than sRGB's.

use glam::{Mat3, Vec2, Vec3, vec2};

const SRGB: Primaries =
    Primaries([vec2(0.64, 0.33), vec2(0.3, 0.6), vec2(0.15, 0.06), vec2(0.3127, 0.329)]);
/// The matrix from XYZ to cone responses, for chromatic adaptation (ICC.1, annex E).
const BRADFORD: Mat3 = Mat3::from_cols_array(&[
    0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296,
]);

/// The CIE xy chromaticities of red, green, blue and white.
#[derive(Clone, Copy)]
pub struct Primaries(pub [Vec2; 4]);

impl Primaries {
    /// The matrix to linear sRGB that keeps white white. `None` if these are no primaries.
    pub fn to_srgb(self) -> Option<Mat3> {
        // OpenEXR marks CIE XYZ by primaries on its axes, and means no white by it.
        if self.0[..3] == [Vec2::X, Vec2::Y, Vec2::ZERO] {
            return Some(srgb_from_absolute_xyz());
        }
        let matrix = srgb_from_xyz(self.white()) * self.to_xyz()?;
        matrix.is_finite().then_some(matrix)
    }

    fn white(self) -> Vec3 {
        xyz(self.0[3]) / self.0[3].y
    }

    fn to_xyz(self) -> Option<Mat3> {
        let [red, green, blue, _] = self.0.map(xyz);
        let unscaled = Mat3::from_cols(red, green, blue);
        let is_invertible = unscaled.determinant().abs() > 1e-4;
        is_invertible.then(|| unscaled * Mat3::from_diagonal(unscaled.inverse() * self.white()))
    }
}

fn xyz(chromaticity: Vec2) -> Vec3 {
    chromaticity.extend(1.0 - chromaticity.element_sum())
}

/// The matrix from CIE XYZ to linear sRGB that makes `white` (1, 1, 1).
pub fn srgb_from_xyz(white: Vec3) -> Mat3 {
    let gains = Mat3::from_diagonal((BRADFORD * SRGB.white()) / (BRADFORD * white));
    srgb_from_absolute_xyz() * BRADFORD.inverse() * gains * BRADFORD
}

/// The matrix from CIE XYZ to linear sRGB, with no chromatic adaptation.
pub fn srgb_from_absolute_xyz() -> Mat3 {
    SRGB.to_xyz().expect("sRGB's primaries span a triangle").inverse()
}
