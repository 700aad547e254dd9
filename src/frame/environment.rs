//! Image-based lighting, exposure and tone mapping.

use std::sync::Arc;

use glam::DMat3;

use super::{Assets, Image, Radiance};
use crate::color::ColorSpace;
use crate::param::Settings;
use crate::scene::render::{self, *};

/// The environment map that lights a scene, with its prefiltered radiance.
#[derive(Clone)]
pub struct Environment {
    pub image: Arc<Image>,
    pub radiance: Arc<Radiance>,
    pub strength: f32,
    pub image_from_world: DMat3,
    pub is_background: bool,
}

/// A tone mapping operator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ToneMap {
    Neutral,
    Aces,
}

/// The exposure and tone mapping that take linear light to the screen.
#[derive(Clone, Copy, PartialEq)]
pub struct Grading {
    pub exposure: f32,
    pub tone_map: Option<ToneMap>,
}

impl Environment {
    pub(super) fn new(render: &Settings, assets: &Assets) -> Option<Self> {
        let image = assets.image(render.image(&ENVIRONMENT)?)?.clone();
        let radiance = image.radiance(render::color_space(render));
        if !render.is_on(&ENVIRONMENT_BACKGROUND) {
            image.release();
        }
        Some(Self {
            radiance,
            image,
            strength: render.number(&ENVIRONMENT_STRENGTH) as f32,
            image_from_world: DMat3::from_rotation_y(
                -render.number(&ENVIRONMENT_ROTATION).to_radians(),
            ),
            is_background: render.is_on(&ENVIRONMENT_BACKGROUND),
        })
    }
}

impl Grading {
    pub const NONE: Self = Self { exposure: 1.0, tone_map: None };

    pub(super) fn new(render: &Settings) -> Self {
        let tone_map = match render.word(&TONE_MAP) {
            "neutral" => Some(ToneMap::Neutral),
            "aces" => Some(ToneMap::Aces),
            _ => None,
        };
        match render::color_space(render) {
            ColorSpace::Srgb => Self { exposure: render.number(&EXPOSURE) as f32, tone_map },
            ColorSpace::Raw => Self::NONE,
        }
    }
}
