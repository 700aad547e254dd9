//! The names that a shader is fed by. They are a promise: one may be added, and none may go.

use super::{PREFIX, Scalar, Type};
use crate::scene::light::LightKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Position,
    Normal,
    Uv,
    Tangent,
    Color,
    Bitangent,
}

/// What a uniform is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Model,
    View,
    Projection,
    ViewProjection,
    ModelViewProjection,
    NormalMatrix,
    /// The same, scaled so that the size of an object leaves its normals of unit length.
    EvenNormalMatrix,
    Eye,
    Time,
    Resolution,
    /// Its numbers. For a sampler its map, or else one texel of those numbers.
    Material(Trait),
    /// For a sampler. Without the map, it reads what changes nothing.
    Map(Trait),
    /// The same, decoded from sRGB before it is filtered.
    LinearMap(Trait),
    /// With its place among those picked.
    Light(Pick, usize, LightPart),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trait {
    Ambient,
    Diffuse,
    Specular,
    Shininess,
    Emissive,
    Opacity,
    Normal,
}

/// `None` is lights of any kind.
pub type Pick = Option<LightKind>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightPart {
    Position,
    Direction,
    Color,
    Ambient,
    Diffuse,
    Specular,
    Constant,
    Linear,
    Quadratic,
    CutOff,
    OuterCutOff,
    Range,
    ConeExponent,
}

/// In the order of their locations. The first name of each is the usual one.
const ATTRIBUTES: [(Attribute, &[&str]); 6] = [
    (Attribute::Position, &["aPos", "aPosition", "vPos", "a_position"]),
    (Attribute::Normal, &["aNormal", "vNormal", "a_normal"]),
    (Attribute::Uv, &["aTexCoords", "aTexture", "aTexCoord", "vTexture", "a_texCoord0"]),
    (Attribute::Tangent, &["aTangent"]),
    (Attribute::Color, &["aColor"]),
    (Attribute::Bitangent, &["aBitangent"]),
];

const UNIFORMS: &[(Input, &[&str])] = &[
    (Input::Model, &["model", "uMMatrix"]),
    (Input::View, &["view", "uVMatrix", "viewMatrix"]),
    (Input::Projection, &["projection", "uPMatrix"]),
    (Input::ViewProjection, &["viewProjMatrix"]),
    (Input::ModelViewProjection, &["u_matViewProjection"]),
    (Input::NormalMatrix, &["normalMatrix"]),
    (Input::Eye, &["viewPos", "uCamera"]),
    (Input::Time, &["time", "u_time"]),
    (Input::Resolution, &["resolution", "u_resolution"]),
    (Input::Material(Trait::Ambient), &["material.ambient"]),
    (Input::Material(Trait::Diffuse), &["material.diffuse", "objectColor"]),
    (Input::Material(Trait::Specular), &["material.specular"]),
    (Input::Material(Trait::Shininess), &["material.shininess"]),
    (Input::Material(Trait::Emissive), &["material.emissive", "material.emission"]),
    (Input::Material(Trait::Opacity), &["material.opacity"]),
    (Input::Map(Trait::Diffuse), &["material.diffuse_map"]),
    (Input::Map(Trait::Specular), &["material.specular_map"]),
    (Input::Map(Trait::Emissive), &["material.emissive_map"]),
    (Input::LinearMap(Trait::Diffuse), &["material.diffuse_linear"]),
    (Input::LinearMap(Trait::Emissive), &["material.emissive_linear"]),
    (Input::Map(Trait::Opacity), &["material.opacity_map"]),
    (Input::Map(Trait::Normal), &["material.normal_map"]),
    (Input::Light(None, 0, LightPart::Position), &["lightPos", "lightPosition", "uLightLocation"]),
    (Input::Light(None, 0, LightPart::Color), &["lightColor"]),
];

/// These are fed as samplers alone.
const DIFFUSE_MAPS: [&str; 4] = ["Texture", "texture1", "sTextures", "s_baseMap"];

const LIGHTS: [(Pick, [&str; 2]); 4] = [
    (None, ["light", "lights"]),
    (Some(LightKind::Directional), ["dirLight", "dirLights"]),
    (Some(LightKind::Point), ["pointLight", "pointLights"]),
    (Some(LightKind::Spot), ["spotLight", "spotLights"]),
];

const LIGHT_PARTS: [(LightPart, &str); 13] = [
    (LightPart::Position, "position"),
    (LightPart::Direction, "direction"),
    (LightPart::Color, "color"),
    (LightPart::Ambient, "ambient"),
    (LightPart::Diffuse, "diffuse"),
    (LightPart::Specular, "specular"),
    (LightPart::Constant, "constant"),
    (LightPart::Linear, "linear"),
    (LightPart::Quadratic, "quadratic"),
    (LightPart::CutOff, "cutOff"),
    (LightPart::OuterCutOff, "outerCutOff"),
    // Tutorials lack these two, so a plain `range` is the user's own uniform.
    (LightPart::Range, "shapelight_range"),
    (LightPart::ConeExponent, "shapelight_coneExponent"),
];

impl Attribute {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix(PREFIX).unwrap_or(name);
        ATTRIBUTES.iter().find(|(_, names)| names.contains(&name)).map(|(own, _)| *own)
    }

    pub fn at_location(location: u32) -> Option<Self> {
        ATTRIBUTES.get(location as usize).map(|(own, _)| *own)
    }

    pub fn name(self) -> &'static str {
        ATTRIBUTES[self as usize].1[0]
    }
}

impl Input {
    /// `name` is as the driver lists it, such as `pointLights[2].linear`. A known name of a type
    /// that cannot hold its value is the user's own.
    pub fn named(name: &str, kind: Type) -> Option<Self> {
        let (name, index) =
            match name.split_once('[').and_then(|(a, b)| Some((a, b.split_once(']')?))) {
                Some((array, (index, member))) => ([array, member].concat(), index.parse().ok()?),
                None => (name.to_owned(), 0),
            };
        if name.strip_prefix(PREFIX) == Some("normalMatrix") {
            return Some(Self::EvenNormalMatrix);
        }
        let name = name.strip_prefix(PREFIX).unwrap_or(&name);
        match known(kind).find(|(own, _)| own == name)?.1 {
            Self::Light(pick, _, part) => Some(Self::Light(pick, index, part)),
            other => (index == 0 || kind == Type::Texture).then_some(other),
        }
    }

    fn fits(self, kind: Type) -> bool {
        use Input::*;
        match (self, kind) {
            (Model | View | Projection | ViewProjection | ModelViewProjection, _)
            | (NormalMatrix | EvenNormalMatrix, _) => matches!(kind, Type::Matrix(_)),
            (Map(_) | LinearMap(_) | Material(_), Type::Texture) => true,
            (Map(_) | LinearMap(_), _) | (_, Type::Vector(Scalar::Bool, _)) => false,
            _ => matches!(kind, Type::Vector(..)),
        }
    }
}

/// Every name that a uniform of this type is fed by.
fn known(kind: Type) -> impl Iterator<Item = (String, Input)> {
    let plain = UNIFORMS.iter().flat_map(|(input, names)| names.iter().map(|own| (*own, *input)));
    let maps = DIFFUSE_MAPS.map(|name| (name, Input::Material(Trait::Diffuse)));
    let maps = maps.into_iter().filter(move |_| kind == Type::Texture);
    let of_lights = LIGHTS.into_iter().flat_map(|(pick, names)| names.map(|name| (pick, name)));
    let of_lights = of_lights.flat_map(|(pick, name)| {
        LIGHT_PARTS.map(|(part, member)| (format!("{name}.{member}"), Input::Light(pick, 0, part)))
    });
    let all = plain.chain(maps).map(|(name, input)| (name.into(), input)).chain(of_lights);
    all.filter(move |(_, input)| input.fits(kind))
}

/// From 0 to 2. The first measure favours a common start, and the second a common stem.
fn likeness(name: &str, known: &str) -> f64 {
    let name = crate::text::excerpt(name);
    strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase())
        + strsim::sorensen_dice(&name, known)
}

/// Whether a user who wrote `name` may have meant `known`.
pub fn is_near(name: &str, known: &str) -> bool {
    likeness(name, known) > 1.3 || crate::text::resembles(name, known)
}

pub(super) fn nearest(name: &str, known: impl Iterator<Item = String>) -> Option<String> {
    known.reduce(
        |best, next| if likeness(name, &next) > likeness(name, &best) { next } else { best },
    )
}

pub fn nearest_uniform(name: &str, kind: Type) -> Option<String> {
    nearest(name, known(kind).map(|(name, _)| name))
}

pub fn nearest_attribute(name: &str) -> String {
    let names = ATTRIBUTES.iter().flat_map(|(_, names)| names.iter().map(|own| own.to_string()));
    nearest(name, names).unwrap_or_default()
}
