//! The roles that a texture can have in a material.

use crate::param::{ImageParam, Settings};
use crate::scene::material::*;

/// The role that a texture has in a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TextureSlot {
    /// The diffuse map, or the base colour's.
    Color,
    Specular,
    Emissive,
    Normal,
    Roughness,
    Metallic,
    Occlusion,
    Opacity,
    SpecularFactor,
    SpecularColor,
    Transmission,
    Thickness,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Iridescence,
    IridescenceThickness,
    Anisotropy,
}

impl TextureSlot {
    pub const ALL: [Self; 20] = [
        Self::Color,
        Self::Specular,
        Self::Emissive,
        Self::Normal,
        Self::Roughness,
        Self::Metallic,
        Self::Occlusion,
        Self::Opacity,
        Self::SpecularFactor,
        Self::SpecularColor,
        Self::Transmission,
        Self::Thickness,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
        Self::SheenColor,
        Self::SheenRoughness,
        Self::Iridescence,
        Self::IridescenceThickness,
        Self::Anisotropy,
    ];

    /// Whether the slot holds a colour. The others hold data, which is never decoded from sRGB.
    pub fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Emissive | Self::SpecularColor | Self::SheenColor)
    }

    pub fn is_one_number(self) -> bool {
        !self.is_color()
            && !matches!(
                self,
                Self::Specular | Self::Normal | Self::ClearcoatNormal | Self::Anisotropy
            )
    }

    /// Whether the slot belongs to one of glTF's material extensions.
    pub fn is_of_layer(self) -> bool {
        self > Self::Opacity
    }

    /// The channel that `material` reads, for a slot that takes one number. 0 is red.
    pub fn channel(self, material: &Settings) -> usize {
        let is_green =
            matches!(self, Self::Thickness | Self::ClearcoatRoughness | Self::IridescenceThickness);
        channel_of(self.map_param(ShadingModel::Pbr))
            .map_or(is_green.into(), |key| material.get(key) as usize)
    }

    /// The key of the slot's map.
    pub fn map_param(self, model: ShadingModel) -> &'static ImageParam {
        match self {
            Self::Color if model == ShadingModel::Pbr => &BASE_COLOR_MAP,
            Self::Color => &DIFFUSE_MAP,
            Self::Specular => &SPECULAR_MAP,
            Self::Emissive => &EMISSIVE_MAP,
            Self::Normal => &NORMAL_MAP,
            Self::Roughness => &ROUGHNESS_MAP,
            Self::Metallic => &METALLIC_MAP,
            Self::Occlusion => &OCCLUSION_MAP,
            Self::Opacity => &OPACITY_MAP,
            Self::SpecularFactor => &SPECULAR_FACTOR_MAP,
            Self::SpecularColor => &SPECULAR_COLOR_MAP,
            Self::Transmission => &TRANSMISSION_MAP,
            Self::Thickness => &THICKNESS_MAP,
            Self::Clearcoat => &CLEARCOAT_MAP,
            Self::ClearcoatRoughness => &CLEARCOAT_ROUGHNESS_MAP,
            Self::ClearcoatNormal => &CLEARCOAT_NORMAL_MAP,
            Self::SheenColor => &SHEEN_COLOR_MAP,
            Self::SheenRoughness => &SHEEN_ROUGHNESS_MAP,
            Self::Iridescence => &IRIDESCENCE_MAP,
            Self::IridescenceThickness => &IRIDESCENCE_THICKNESS_MAP,
            Self::Anisotropy => &ANISOTROPY_MAP,
        }
    }
}
