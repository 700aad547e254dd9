//! What the probe reports.

use glam::{DVec2, DVec3, DVec4, UVec2};

use crate::frame::{Element, Frame, TextureSlot, View};
use crate::glsl::trace::Trace;

/// All that the probe read for one pixel.
pub struct Reading {
    /// The frame, with the injected bugs of the pixel's side of the picture.
    pub frame: Frame,
    /// The distance beyond which surfaces hide no ambient light, if the camera is in a room.
    pub occlusion_range: Option<f64>,
    pub view: View,
    pub size: UVec2,
    /// The pixel's position, from the top left.
    pub pixel: UVec2,
    /// The pixel's colour, as in the picture without anti-aliasing.
    pub color: [u8; 3],
    pub fragment: Option<Fragment>,
    /// The shadows on the floor, where the pixel shows the floor and no object.
    pub floor: Option<FloorReading>,
}

/// How much light reaches the floor at a probed pixel.
pub struct FloorReading {
    /// Each light's shadow visibility, in the render scene's order.
    pub visibilities: Vec<f64>,
    /// As [`Fragment::sky_visibility`], if the floor catches the sky's shadow.
    pub sky_visibility: Option<DVec2>,
}

/// The shading of the frontmost surface at a probed pixel.
pub struct Fragment {
    pub element: Element,
    pub depth: f64,
    pub is_front: bool,
    /// The shading normal. Zero unless lighting is per pixel.
    pub normal: DVec3,
    /// Metalness, roughness and occlusion. Zero unless lighting is per pixel.
    pub pbr_parameters: DVec3,
    /// The shares of the ambient light and of the environment's that ambient occlusion leaves.
    pub sky_visibility: DVec2,
    /// The colour map times the vertex colour.
    pub tint: DVec3,
    pub alpha: f64,
    /// One reading for each light, in the render scene's order. An unlit surface has none.
    pub lights: Vec<LightReading>,
    /// The light of the environment, and that which shows through the surface.
    pub environment: DVec3,
    pub emission: DVec3,
    pub linear: DVec3,
    /// The light after the exposure and the tone map.
    pub graded: DVec3,
    /// The graded light, clipped and encoded, from 0 to 1.
    pub displayed: DVec3,
    pub maps: Vec<MapReading>,
    /// For a `pbr` material, the share of each of [`Lobe::ALL`]. With the emission they add up to `linear`.
    pub lobes: Option<[DVec3; 5]>,
    pub layers: Option<LayerReading>,
    /// The reading of a custom material's shader, whose light all counts as emission.
    pub shader: Option<ShaderReading>,
}

/// A way in which a `pbr` material sends light to the eye. `surface.frag` has them in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lobe {
    /// It includes the ambient light.
    Diffuse,
    Specular,
    Sheen,
    Clearcoat,
    Transmission,
}

impl Lobe {
    pub const ALL: [Self; 5] =
        [Self::Diffuse, Self::Specular, Self::Sheen, Self::Clearcoat, Self::Transmission];
}

/// The values of a material's layers at a probed pixel, with their maps applied.
pub struct LayerReading {
    pub dielectric_f0: DVec3,
    pub specular_factor: f64,
    pub clearcoat: f64,
    pub clearcoat_roughness: f64,
    /// The share of the light that the clearcoat reflects.
    pub clearcoat_fresnel: f64,
    pub sheen_color: DVec3,
    pub sheen_roughness: f64,
    pub iridescence: f64,
    /// In nanometres.
    pub film_thickness: f64,
    pub anisotropy: f64,
    pub stretch_direction: DVec3,
    pub transmission: f64,
    /// How far the refracted ray travels in the volume.
    pub path_length: f64,
    pub transmittance: DVec3,
    pub light_behind: DVec3,
    /// The share of `light_behind` that the surface lets through, before the volume and the base colour.
    pub share_from_behind: f64,
}

/// The inputs, the values and the output of custom shaders at a probed pixel.
pub struct ShaderReading {
    /// The name and the value of each varying.
    pub inputs: Vec<(String, Vec<f64>)>,
    pub output: DVec4,
    /// All values of the fragment shader, unless the driver refuses its instrumented code.
    pub trace: Option<Trace>,
    /// All values of the user's vertex shader, for each corner of the primitive.
    pub corners: Vec<Trace>,
}

/// What one light contributes to a probed pixel.
pub struct LightReading {
    /// The ambient, diffuse and specular contributions. The diffuse one includes what is transmitted, and
    /// the specular one the sheen and the clearcoat.
    pub contributions: [DVec3; 3],
    /// The unit vector toward the light.
    pub to_light: DVec3,
    pub distance: f64,
    /// The distance attenuation.
    pub attenuation: f64,
    /// The spot factor.
    pub cone: f64,
    /// The shadow visibility: 0 in full shadow, and 1 outside it.
    pub visibility: f64,
    pub axis_cosine: f64,
    /// The terms of the BRDF, as `DebugOutput::BrdfTerms` has them.
    pub brdf_terms: DVec4,
    pub fresnel: DVec3,
    /// The share of the ambient light that a material's layers leave.
    pub ambient_weight: f64,
    /// The terms of any layers, as `DebugOutput::LayerTerms` has them, and the share of each of [`Lobe::ALL`].
    pub layers: Option<(DVec4, [DVec3; 5])>,
}

/// How one texture map is sampled at a probed pixel.
pub struct MapReading {
    pub slot: TextureSlot,
    /// The sample, after decoding and filtering.
    pub value: DVec4,
    pub size: UVec2,
    /// The mip level by OpenGL's formula, which a driver may round.
    pub level: f64,
    pub texels: Vec<Texel>,
}

/// One of the texels that a filtered sample weighs.
pub struct Texel {
    pub level: u32,
    /// The texel's position, from the top left of its mip level.
    pub at: UVec2,
    pub weight: f64,
    /// The texel's value, after decoding.
    pub value: DVec4,
}
