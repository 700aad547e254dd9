//! How a texture is sampled: filter, wrap mode and UV transform.

use glam::{Affine2, Vec2};

use super::{FILTER, UV_OFFSET, UV_ROTATION, UV_SCALE, WRAP};
use crate::param::{Choice, Settings, choices};

// The numbers here are OpenGL's, which glTF uses too.
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const MIPMAPPED: std::ops::RangeInclusive<u32> = 9984..=LINEAR_MIPMAP_LINEAR;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// A texture filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    #[default]
    Trilinear,
    Nearest,
    Anisotropic,
    /// A model's own minification and magnification filters, as [`Self::numbers`] gives them.
    Other([u32; 2]),
}

choices! {
    /// The texture filters that a scene can name.
    pub enum NamedFilter {
        Trilinear => Choice::new("trilinear", "Trilinear"),
        Nearest => Choice::new("nearest", "Nearest"),
        Anisotropic => Choice::new("anisotropic", "Anisotropic"),
    }
}

choices! {
    /// A texture wrap mode, whose discriminant is OpenGL's constant.
    #[derive(Default)]
    pub enum Wrap {
        #[default]
        Repeat = 10497 => Choice::new("repeat", "Repeat"),
        Clamp = 33071 => Choice::new("clamp", "Clamp"),
        Mirror = 33648 => Choice::new("mirror", "Mirror"),
    }
}

/// How a texture is sampled: its filter, wrap modes, UV set and UV transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    pub filter: Filter,
    /// The wrap modes along `u` and `v`.
    pub wrap: [Wrap; 2],
    pub uses_second_uvs: bool,
    pub uv_scale: Vec2,
    /// The rotation of the UVs, in radians.
    pub uv_rotation: f32,
    pub uv_offset: Vec2,
}

impl Filter {
    pub const BILINEAR: Self = Self::Other([LINEAR; 2]);

    /// The filter for OpenGL's minification and magnification constants. Unknown numbers get the
    /// default.
    pub fn of_numbers([minify, magnify]: [u32; 2]) -> Self {
        let is_known = MIPMAPPED.contains(&minify) || [NEAREST, LINEAR].contains(&minify);
        let numbers = [
            if is_known { minify } else { LINEAR_MIPMAP_LINEAR },
            if magnify == NEAREST { NEAREST } else { LINEAR },
        ];
        let named =
            [Self::Trilinear, Self::Nearest].into_iter().find(|filter| filter.numbers() == numbers);
        named.unwrap_or(Self::Other(numbers))
    }

    /// OpenGL's constants for the minification and magnification filters.
    pub fn numbers(self) -> [u32; 2] {
        match self {
            Self::Trilinear | Self::Anisotropic => [LINEAR_MIPMAP_LINEAR, LINEAR],
            Self::Nearest => [NEAREST; 2],
            Self::Other(numbers) => numbers,
        }
    }

    pub fn needs_mipmaps(self) -> bool {
        MIPMAPPED.contains(&self.numbers()[0])
    }

    pub fn shows_texels(self) -> bool {
        self.numbers()[1] == NEAREST
    }
}

impl Wrap {
    pub fn of_number(number: u32) -> Self {
        Self::ALL.into_iter().find(|wrap| *wrap as u32 == number).unwrap_or_default()
    }
}

impl Default for Sampling {
    fn default() -> Self {
        let (filter, wrap, uses_second_uvs, uv_rotation, uv_offset) = Default::default();
        Self { filter, wrap, uses_second_uvs, uv_scale: Vec2::ONE, uv_rotation, uv_offset }
    }
}

impl Sampling {
    /// This sampling, overridden by the keys that `material` sets.
    pub fn under(mut self, material: &Settings) -> Self {
        if let Some(filter) = material.given(&FILTER) {
            self.filter = match filter {
                NamedFilter::Trilinear => Filter::Trilinear,
                NamedFilter::Nearest => Filter::Nearest,
                NamedFilter::Anisotropic => Filter::Anisotropic,
            };
        }
        if let Some(wrap) = material.given(&WRAP) {
            self.wrap = [wrap; 2];
        }
        if let Some(scale) = material.given(&UV_SCALE) {
            self.uv_scale = scale.as_vec2();
        }
        if let Some(offset) = material.given(&UV_OFFSET) {
            self.uv_offset = offset.as_vec2();
        }
        if let Some(degrees) = material.given(&UV_ROTATION) {
            self.uv_rotation = (degrees % 360.0).to_radians() as f32;
        }
        self
    }

    /// The material keys that come nearest to this sampling.
    pub fn keys(&self) -> Settings {
        let filter =
            if self.filter.shows_texels() { NamedFilter::Nearest } else { NamedFilter::Trilinear };
        Settings::default()
            .with(&FILTER, filter)
            .with(&WRAP, self.wrap[0])
            .with(&UV_SCALE, self.uv_scale.as_dvec2())
            .with(&UV_ROTATION, self.uv_rotation.to_degrees().into())
            .with(&UV_OFFSET, self.uv_offset.as_dvec2())
    }

    pub fn map_from_uv(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.uv_scale, self.uv_rotation, self.uv_offset)
    }

    /// The offset as glTF has it, where v runs downward from the top left corner.
    pub fn top_left_offset(&self) -> Vec2 {
        let corner = self.map_from_uv().transform_point2(Vec2::Y);
        Vec2::new(corner.x, 1.0 - corner.y)
    }

    pub fn set_top_left_offset(&mut self, offset: Vec2) {
        self.uv_offset =
            Vec2::new(offset.x, 1.0 - offset.y) - self.map_from_uv().transform_vector2(Vec2::Y);
    }

    /// Whether both have the same UV set and UV transform.
    pub fn has_same_uv_transform(&self, other: &Self) -> bool {
        *self == Self { filter: self.filter, wrap: self.wrap, ..*other }
    }
}
