//! What glTF's material extensions add to a `pbr` material, ready to draw.

use glam::{Vec2, Vec3};

use crate::color::ColorSpace;
use crate::gl::Uniform;
use crate::param::{Color, Param, Settings, Value, ValueType};
use crate::scene::material::*;

/// The index of refraction that stands for the infinite one of `ior = 0`.
const INFINITE_IOR: f32 = 1e6;

/// The values of the [`LAYER_PARAMS`] of a material that has any.
pub struct Layers {
    /// The numbers and colours that have an effect. Colours are in the scene's space.
    values: Settings,
    pub has_transmission: bool,
    pub has_volume: bool,
    pub has_clearcoat: bool,
    pub has_sheen: bool,
    pub has_iridescence: bool,
    pub has_anisotropy: bool,
}

impl Layers {
    /// The layers of a complete material, or `None` if it is glTF's core material or no `pbr` one.
    pub(super) fn new(material: &Settings, space: ColorSpace) -> Option<Self> {
        if !has_layers(material) {
            return None;
        }
        let mut values = Settings::default();
        for param in LAYER_PARAMS.iter().filter(|param| param.applies_to(material)) {
            match (&param.value_type, material.value(param)) {
                (ValueType::Color(_), color) => {
                    let color = SHEEN_COLOR.typed(&color).resolve(space);
                    values.set_value(param, Value::Vector(color));
                }
                (ValueType::Number(_), number) => values.set_value(param, number),
                _ => {}
            }
        }
        Some(Self {
            values,
            has_transmission: has_transmission(material),
            has_volume: has_volume(material),
            has_clearcoat: has_clearcoat(material),
            has_sheen: has_sheen(material),
            has_iridescence: has_iridescence(material),
            has_anisotropy: has_anisotropy(material),
        })
    }

    /// A key's value, or its default if it has no effect.
    pub fn number(&self, param: &Param<f64>) -> f64 {
        self.values.get(param)
    }

    /// A key's colour in the scene's space, or its default if it has no effect.
    pub fn color(&self, param: &Param<Color>) -> Vec3 {
        self.values.color(param, ColorSpace::Raw).as_vec3()
    }

    /// The uniforms of `layers.glsl`. Most are named after their keys.
    pub fn uniforms(&self) -> impl Iterator<Item = (&'static str, Uniform)> {
        let of_keys = LAYER_PARAMS.iter().filter_map(|param| match self.values.value(param) {
            Value::Number(0.0) if **param == IOR => {
                Some((param.key(), Uniform::Float(INFINITE_IOR)))
            }
            Value::Number(number) => Some((param.key(), Uniform::Float(number as f32))),
            Value::Vector(color) => Some((param.key(), Uniform::Vec3(color.as_vec3()))),
            _ => None,
        });
        let direction =
            Vec2::from_angle((self.number(&ANISOTROPY_ROTATION) % 360.0).to_radians() as f32);
        // Beer's law. A channel of 0 must still let light through where the thickness is 0.
        let absorption = match self.number(&ATTENUATION_DISTANCE) as f32 {
            0.0 => Vec3::ZERO,
            distance => {
                -self.color(&ATTENUATION_COLOR).max(Vec3::splat(1e-30)).ln() / distance.max(1e-30)
            }
        };
        of_keys.chain([
            ("anisotropy_direction", Uniform::Vec3(direction.extend(0.0))),
            ("absorption", Uniform::Vec3(absorption)),
        ])
    }
}
