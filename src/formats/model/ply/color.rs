//! The colours of a PLY element. The format gives them no scale, so their values have to tell it.

use glam::{DVec3, Vec4};

use super::body::Row;
use super::columns::Columns;
use super::header::Type;

/// The constant spherical harmonic, whose coefficients are a Gaussian splat's colour.
const HARMONIC_0: f64 = 0.282_094_8;

/// The columns of a PLY element that hold its colour.
#[derive(Clone, Copy)]
pub enum ColorColumns {
    /// Red, green, blue and any alpha, each with its column and its type.
    Channels([Option<(usize, Type)>; 4]),
    Harmonics([usize; 3]),
}

impl ColorColumns {
    pub fn find(columns: &mut Columns) -> Option<Self> {
        let Some([red, green, blue]) = columns.numbers([
            &["red", "r", "diffuse_red"],
            &["green", "g", "diffuse_green"],
            &["blue", "b", "diffuse_blue"],
        ]) else {
            return columns.numbers([&["f_dc_0"], &["f_dc_1"], &["f_dc_2"]]).map(Self::Harmonics);
        };
        let alpha = columns.numbers([&["alpha", "a", "diffuse_alpha"]]).map(|[column]| column);
        let found = [Some(red), Some(green), Some(blue), alpha];
        Some(Self::Channels(
            found.map(|channel| channel.map(|column| (column, columns.kind(column)))),
        ))
    }

    /// A row's colour, which [`Self::normalize`] has yet to scale.
    pub fn read(&self, row: &Row) -> Vec4 {
        match self {
            Self::Channels(channels) => Vec4::from(channels.map(|channel| match channel {
                // Unsigned bytes that are declared as `char`.
                Some((column, Type::Signed(1))) => row.number(column).rem_euclid(256.0) as f32,
                Some((column, _)) => row.number(column) as f32,
                None => 1.0,
            })),
            Self::Harmonics(columns) => {
                let coefficients = DVec3::from(columns.map(|column| row.number(column)));
                (coefficients * HARMONIC_0 + 0.5).as_vec3().extend(1.0)
            }
        }
    }

    /// Brings all colours of the element to the range from 0 to 1.
    pub fn normalize(&self, colors: &mut [Vec4]) {
        let Self::Channels(channels) = self else { return };
        let kinds = channels.map(|channel| channel.map(|(_, kind)| kind));
        let peaks =
            colors.iter().copied().filter(|color| color.is_finite()).fold(Vec4::ZERO, Vec4::max);
        let white = Vec4::from([0, 1, 2, 3].map(|channel| {
            // Red, green and blue of one type share a scale, and alpha has its own.
            let alike = if channel == 3 { 3..4 } else { 0..3 };
            let alike = alike.filter(|other| kinds[*other] == kinds[channel]);
            let peak = alike.map(|other| peaks[other]).fold(0.0, f32::max);
            kinds[channel].map_or(1.0, |kind| full_scale(kind, peak))
        }));
        for color in colors {
            *color /= white;
            // Some programs declare an alpha and never fill it in.
            if peaks.w == 0.0 {
                color.w = 1.0;
            }
        }
    }
}

/// The value that stands for 1 in a channel whose largest value is `peak`.
fn full_scale(kind: Type, peak: f32) -> f32 {
    match kind {
        Type::Float(_) if peak < 2.0 => 1.0,
        _ if peak >= 256.0 && kind.size() > 1 => 65_535.0,
        _ => 255.0,
    }
}
