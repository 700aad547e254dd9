//! The names of the built-in attributes and uniforms. They are a promise to users: a name may be
//! added, but none removed.

use super::{PREFIX, Scalar, Type};
use crate::scene::light::LightKind;

/// A vertex attribute that a user's vertex shader can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Position,
    Normal,
    Uv,
    Tangent,
    Color,
    Bitangent,
}

/// The built-in value that a uniform is bound to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Model,
    View,
    Projection,
    ViewProjection,
    ModelViewProjection,
    NormalMatrix,
    /// The normal matrix, scaled so that an object's size leaves its normals of unit length.
    EvenNormalMatrix,
    Eye,
    Time,
    Resolution,
    /// A material property's value. A sampler gets the property's map, or else one texel of that
    /// value.
    Material(MaterialProperty),
    /// A material property's map, for a sampler. Without the map, the sampler reads a neutral
    /// value.
    Map(MaterialProperty),
    /// A material property's map, decoded from sRGB before it is filtered.
    LinearMap(MaterialProperty),
    /// A field of a light, with the light's index among those of the picked kind.
    Light(LightKindFilter, usize, LightField),
}

/// A material property that a shader can read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MaterialProperty {
    Ambient,
    Diffuse,
    Specular,
    Shininess,
    Emissive,
    Opacity,
    Normal,
}

/// The kind of light that a uniform selects, or `None` for lights of any kind.
pub type LightKindFilter = Option<LightKind>;

/// A field of a light's uniform struct.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightField {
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

/// The names of each attribute, in the order of their locations. The first name is the usual one.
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
    (Input::Material(MaterialProperty::Ambient), &["material.ambient"]),
    (Input::Material(MaterialProperty::Diffuse), &["material.diffuse", "objectColor"]),
    (Input::Material(MaterialProperty::Specular), &["material.specular"]),
    (Input::Material(MaterialProperty::Shininess), &["material.shininess"]),
    (Input::Material(MaterialProperty::Emissive), &["material.emissive", "material.emission"]),
    (Input::Material(MaterialProperty::Opacity), &["material.opacity"]),
    (Input::Map(MaterialProperty::Diffuse), &["material.diffuse_map"]),
    (Input::Map(MaterialProperty::Specular), &["material.specular_map"]),
    (Input::Map(MaterialProperty::Emissive), &["material.emissive_map"]),
    (Input::LinearMap(MaterialProperty::Diffuse), &["material.diffuse_linear"]),
    (Input::LinearMap(MaterialProperty::Emissive), &["material.emissive_linear"]),
    (Input::Map(MaterialProperty::Opacity), &["material.opacity_map"]),
    (Input::Map(MaterialProperty::Normal), &["material.normal_map"]),
    (Input::Light(None, 0, LightField::Position), &["lightPos", "lightPosition", "uLightLocation"]),
    (Input::Light(None, 0, LightField::Color), &["lightColor"]),
];

/// Further names for the diffuse map, which are bound only if they are samplers.
const DIFFUSE_MAPS: [&str; 4] = ["Texture", "texture1", "sTextures", "s_baseMap"];

const LIGHTS: [(LightKindFilter, [&str; 2]); 4] = [
    (None, ["light", "lights"]),
    (Some(LightKind::Directional), ["dirLight", "dirLights"]),
    (Some(LightKind::Point), ["pointLight", "pointLights"]),
    (Some(LightKind::Spot), ["spotLight", "spotLights"]),
];

const LIGHT_PARTS: [(LightField, &str); 13] = [
    (LightField::Position, "position"),
    (LightField::Direction, "direction"),
    (LightField::Color, "color"),
    (LightField::Ambient, "ambient"),
    (LightField::Diffuse, "diffuse"),
    (LightField::Specular, "specular"),
    (LightField::Constant, "constant"),
    (LightField::Linear, "linear"),
    (LightField::Quadratic, "quadratic"),
    (LightField::CutOff, "cutOff"),
    (LightField::OuterCutOff, "outerCutOff"),
    // Tutorials lack these two, so a plain `range` is the user's own uniform.
    (LightField::Range, "shapelight_range"),
    (LightField::ConeExponent, "shapelight_coneExponent"),
];

impl Attribute {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix(PREFIX).unwrap_or(name);
        ATTRIBUTES.iter().find(|(_, names)| names.contains(&name)).map(|(attribute, _)| *attribute)
    }

    pub fn at_location(location: u32) -> Option<Self> {
        ATTRIBUTES.get(location as usize).map(|(attribute, _)| *attribute)
    }

    pub fn name(self) -> &'static str {
        ATTRIBUTES[self as usize].1[0]
    }
}

impl Input {
    /// The built-in input for a uniform whose `name` is as the driver lists it, such as
    /// `pointLights[2].linear`. A known name with a type that cannot hold its value is
    /// user-defined, and gives `None`.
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
        match known(kind).find(|(known_name, _)| known_name == name)?.1 {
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

/// Every built-in name that a uniform of this type can have, with its input.
fn known(kind: Type) -> impl Iterator<Item = (String, Input)> {
    let plain = UNIFORMS.iter().flat_map(|(input, names)| names.iter().map(|name| (*name, *input)));
    let maps = DIFFUSE_MAPS.map(|name| (name, Input::Material(MaterialProperty::Diffuse)));
    let maps = maps.into_iter().filter(move |_| kind == Type::Texture);
    let of_lights = LIGHTS.into_iter().flat_map(|(pick, names)| names.map(|name| (pick, name)));
    let of_lights = of_lights.flat_map(|(pick, name)| {
        LIGHT_PARTS.map(|(part, member)| (format!("{name}.{member}"), Input::Light(pick, 0, part)))
    });
    let all = plain.chain(maps).map(|(name, input)| (name.into(), input)).chain(of_lights);
    all.filter(move |(_, input)| input.fits(kind))
}

/// How alike two names are, from 0 to 2. Jaro–Winkler favours a common start, and Sørensen–Dice a
/// common stem.
fn similarity(name: &str, known: &str) -> f64 {
    let name = crate::text::excerpt(name);
    strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase())
        + strsim::sorensen_dice(&name, known)
}

/// Whether a user who wrote `name` may have meant `known`.
pub fn is_near(name: &str, known: &str) -> bool {
    similarity(name, known) > 1.3 || crate::text::resembles(name, known)
}

pub(super) fn nearest(name: &str, known: impl Iterator<Item = String>) -> Option<String> {
    known.reduce(
        |best, next| if similarity(name, &next) > similarity(name, &best) { next } else { best },
    )
}

pub fn nearest_uniform(name: &str, kind: Type) -> Option<String> {
    nearest(name, known(kind).map(|(name, _)| name))
}

pub fn nearest_attribute(name: &str) -> String {
    let names =
        ATTRIBUTES.iter().flat_map(|(_, names)| names.iter().map(|alias| alias.to_string()));
    nearest(name, names).unwrap_or_default()
}
