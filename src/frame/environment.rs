//! Image-based lighting, exposure and tone mapping.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::{Assets, Image, Radiance};
use crate::color::ColorSpace;
use crate::param::Settings;
use crate::scene::render::*;

/// The environment map that lights a scene, with its prefiltered radiance.
#[derive(Clone)]
pub struct Environment {
    pub image: Arc<Image>,
    pub radiance: Arc<Radiance>,
    pub strength: f32,
    pub image_from_world: DMat3,
    pub is_background: bool,
}

/// The exposure and tone mapping that take linear light to the screen.
#[derive(Clone, Copy, PartialEq)]
pub struct Grading {
    pub exposure: f32,
    pub tone_map: ToneMap,
}

impl Environment {
    pub(super) fn new(render: &Settings, assets: &Assets) -> Option<Self> {
        let image = assets.image(render.image(&ENVIRONMENT)?)?.clone();
        let radiance = image.radiance(render.get(&COLOR));
        if !render.get(&ENVIRONMENT_BACKGROUND) {
            image.release();
        }
        Some(Self {
            radiance,
            image,
            strength: render.get(&ENVIRONMENT_STRENGTH) as f32,
            image_from_world: DMat3::from_rotation_y(
                -render.get(&ENVIRONMENT_ROTATION).to_radians(),
            ),
            is_background: render.get(&ENVIRONMENT_BACKGROUND),
        })
    }
}

impl Grading {
    pub const NONE: Self = Self { exposure: 1.0, tone_map: ToneMap::None };

    pub(super) fn new(render: &Settings) -> Self {
        match render.get(&COLOR) {
            ColorSpace::Srgb => {
                Self { exposure: render.get(&EXPOSURE) as f32, tone_map: render.get(&TONE_MAP) }
            }
            ColorSpace::Raw => Self::NONE,
        }
    }

    /// The light that this grading turns into a linear colour. It inverts the functions of `display.glsl`.
    pub fn light_of(self, color: DVec3) -> DVec3 {
        // A tone map takes endless light to reach white.
        let reachable = color.min(DVec3::splat(0.9));
        let exposed = match self.tone_map {
            ToneMap::None => color,
            ToneMap::Neutral => before_neutral(reachable),
            ToneMap::Aces => before_aces(reachable),
        };
        (exposed.max(DVec3::ZERO) / f64::from(self.exposure).max(1e-6)).min(DVec3::splat(6e4))
    }
}

fn before_neutral(color: DVec3) -> DVec3 {
    const KNEE: f64 = 0.76;
    const ROOM: f64 = 1.0 - KNEE;
    let bent = color.max_element().max(KNEE);
    let most = ROOM * ROOM / (1.0 - bent) - ROOM + KNEE;
    let unbent = (bent + (color - bent) * (0.15 * (most - bent) + 1.0)) * most / bent;
    let least = unbent.min_element().clamp(0.0, 0.04);
    unbent + (0.16 * least).sqrt() - least
}

fn before_aces(color: DVec3) -> DVec3 {
    let by_rows = |numbers| DMat3::from_cols_array(numbers).transpose();
    let into =
        by_rows(&[0.59719, 0.35458, 0.04823, 0.076, 0.90834, 0.01566, 0.0284, 0.13383, 0.83777]);
    let back = by_rows(&[
        1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602,
    ]);
    let root = |y: f64| {
        let (a, b, c) = (1.0 - 0.983729 * y, 0.0245786 - 0.432951 * y, -0.000090537 - 0.238081 * y);
        ((b * b - 4.0 * a * c).sqrt() - b) / (2.0 * a)
    };
    0.6 * (into.inverse() * (back.inverse() * color).map(root))
}
