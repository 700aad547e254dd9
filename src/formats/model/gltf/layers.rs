//! Which property of a material extension is which key of ours. Reading, animation pointers and
//! exporting all go by this table.

use crate::param::{Color, ImageParam, Param};
use crate::scene::material::*;

/// The key that a property of a material extension becomes.
#[derive(Clone, Copy)]
pub enum LayerKey {
    Number(&'static Param<f64>),
    /// A number that glTF has in radians, and the key in degrees.
    Angle(&'static Param<f64>),
    Color(&'static Param<Color>),
    Map(&'static [&'static ImageParam; 1]),
}

/// Each material extension, with its properties.
pub static LAYER_EXTENSIONS: [(&str, &[(&str, LayerKey)]); 9] = {
    use LayerKey::{Angle, Color, Map, Number};
    [
        ("KHR_materials_ior", &[("ior", Number(&IOR))]),
        (
            super::extensions::SPECULAR_COLOR,
            &[
                ("specularFactor", Number(&SPECULAR_FACTOR)),
                ("specularTexture", Map(&[&SPECULAR_FACTOR_MAP])),
                ("specularColorFactor", Color(&SPECULAR_COLOR)),
                ("specularColorTexture", Map(&[&SPECULAR_COLOR_MAP])),
            ],
        ),
        (
            "KHR_materials_transmission",
            &[
                ("transmissionFactor", Number(&TRANSMISSION)),
                ("transmissionTexture", Map(&[&TRANSMISSION_MAP])),
            ],
        ),
        (
            "KHR_materials_volume",
            &[
                ("thicknessFactor", Number(&THICKNESS)),
                ("thicknessTexture", Map(&[&THICKNESS_MAP])),
                ("attenuationDistance", Number(&ATTENUATION_DISTANCE)),
                ("attenuationColor", Color(&ATTENUATION_COLOR)),
            ],
        ),
        ("KHR_materials_dispersion", &[("dispersion", Number(&DISPERSION))]),
        (
            "KHR_materials_clearcoat",
            &[
                ("clearcoatFactor", Number(&CLEARCOAT)),
                ("clearcoatTexture", Map(&[&CLEARCOAT_MAP])),
                ("clearcoatRoughnessFactor", Number(&CLEARCOAT_ROUGHNESS)),
                ("clearcoatRoughnessTexture", Map(&[&CLEARCOAT_ROUGHNESS_MAP])),
                ("clearcoatNormalTexture", Map(&[&CLEARCOAT_NORMAL_MAP])),
            ],
        ),
        (
            "KHR_materials_sheen",
            &[
                ("sheenColorFactor", Color(&SHEEN_COLOR)),
                ("sheenColorTexture", Map(&[&SHEEN_COLOR_MAP])),
                ("sheenRoughnessFactor", Number(&SHEEN_ROUGHNESS)),
                ("sheenRoughnessTexture", Map(&[&SHEEN_ROUGHNESS_MAP])),
            ],
        ),
        (
            "KHR_materials_iridescence",
            &[
                ("iridescenceFactor", Number(&IRIDESCENCE)),
                ("iridescenceTexture", Map(&[&IRIDESCENCE_MAP])),
                ("iridescenceIor", Number(&IRIDESCENCE_IOR)),
                ("iridescenceThicknessMinimum", Number(&IRIDESCENCE_THICKNESS_MINIMUM)),
                ("iridescenceThicknessMaximum", Number(&IRIDESCENCE_THICKNESS_MAXIMUM)),
                ("iridescenceThicknessTexture", Map(&[&IRIDESCENCE_THICKNESS_MAP])),
            ],
        ),
        (
            "KHR_materials_anisotropy",
            &[
                ("anisotropyStrength", Number(&ANISOTROPY_STRENGTH)),
                ("anisotropyRotation", Angle(&ANISOTROPY_ROTATION)),
                ("anisotropyTexture", Map(&[&ANISOTROPY_MAP])),
            ],
        ),
    ]
};

/// The key of one property of an extension.
pub fn layer_key(extension: &str, property: &str) -> Option<LayerKey> {
    let (_, properties) = LAYER_EXTENSIONS.iter().find(|(name, _)| *name == extension)?;
    properties.iter().find(|(name, _)| *name == property).map(|(_, key)| *key)
}
