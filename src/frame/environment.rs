//! Image-based lighting, exposure and tone mapping.

use std::sync::Arc;

use glam::DMat3;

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
}
