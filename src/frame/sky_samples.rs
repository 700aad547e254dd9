//! The directions in which ambient occlusion looks at the sky: all round, and more densely where
//! the environment is bright.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::Environment;

/// The rows of the grid over the upper hemisphere. Its cells have equal solid angles.
const ROWS: usize = 32;
const COLUMNS: usize = 64;

/// A line through the sky, which samples two opposite directions.
#[derive(Clone, Copy, PartialEq)]
pub struct SkyAxis {
    /// The upward one of the two directions, as a unit vector.
    pub direction: DVec3,
    /// The solid angle that each direction stands for, up to a common factor.
    pub weight: f64,
    /// The environment's brightness along `direction` and against it, up to a common factor.
    pub brightness: [f64; 2],
}

/// The direction for a point of the unit square, by a map that keeps areas.
fn upward(point: DVec2) -> DVec3 {
    let around = DVec2::from_angle(TAU * point.x) * (1.0 - point.y * point.y).sqrt();
    DVec3::new(around.x, point.y, around.y)
}

/// The point, from 0 to 1, below which lies `share` of the sum of `weights`, and its weight's index.
fn inverse_cdf(weights: &[f64], share: f64) -> (f64, usize) {
    let mut rest = share * weights.iter().sum::<f64>();
    let mut index = 0;
    while index + 1 < weights.len() && rest >= weights[index] {
        rest -= weights[index];
        index += 1;
    }
    ((index as f64 + (rest / weights[index]).min(1.0)) / weights.len() as f64, index)
}

/// `count` axes, by importance sampling: half are spread evenly, and half by the light.
pub fn sky_axes(environment: Option<&Environment>, count: usize) -> Vec<SkyAxis> {
    let brightness_at = |cell: usize| {
        let middle = DVec2::new((cell % COLUMNS) as f64, (cell / COLUMNS) as f64) + 0.5;
        let direction = upward(middle / DVec2::new(COLUMNS as f64, ROWS as f64));
        [direction, -direction].map(|direction| {
            environment.map_or(1.0, |environment| {
                environment.radiance.brightness(environment.image_from_world * direction)
            })
        })
    };
    let cells = Vec::from_iter((0..ROWS * COLUMNS).map(brightness_at));
    let sum: f64 = cells.as_flattened().iter().sum();
    let mean = (sum / cells.len() as f64).max(f64::MIN_POSITIVE);
    let densities = Vec::from_iter(cells.iter().map(|[up, down]| 1.0 + (up + down) / mean));
    let rows = Vec::from_iter(densities.chunks(COLUMNS).map(|row| row.iter().sum()));

    // A Fibonacci lattice, warped by the density.
    let golden_ratio = (1.0 + 5f64.sqrt()) / 2.0;
    let axis = |index: usize| {
        let (y, row) = inverse_cdf(&rows, (index as f64 + 0.5) / count as f64);
        let around = (0.3 + index as f64 * golden_ratio).fract();
        let (x, column) = inverse_cdf(&densities[row * COLUMNS..][..COLUMNS], around);
        let cell = row * COLUMNS + column;
        SkyAxis {
            direction: upward(DVec2::new(x, y)),
            weight: densities[cell].recip(),
            brightness: cells[cell].map(|brightness| brightness / mean),
        }
    };
    (0..count).map(axis).collect()
}
