//! A `[[light]]` table: its keys, their defaults and their checks.

use glam::DVec3;

use super::{Id, NAME, VISIBLE};
use crate::param::{Choice, Conflict, Kind, Param, Settings, Value};
use crate::text::{tr, translate};

pub static PARAMS: &[&Param] = &[
    &NAME,
    &TYPE,
    &FOLLOW_CAMERA,
    &POSITION,
    &DIRECTION,
    &COLOR,
    &INTENSITY,
    &AMBIENT,
    &DIFFUSE,
    &SPECULAR,
    &ATTENUATION,
    &RANGE,
    &INNER,
    &OUTER,
    &FALLOFF,
    &SHADOWS,
    &SOFTNESS,
    &VISIBLE,
];

const MAX_COLOR: f64 = 100.0;
/// How far from the origin the lamp of a directional light stands when it has no position.
const LAMP_DISTANCE: f64 = 4.0;

pub static TYPE: Param = Param::new(
    "type",
    "Type",
    Kind::Choice(&[
        Choice::new("directional", "Directional"),
        Choice::new("point", "Point"),
        Choice::new("spot", "Spot"),
    ]),
)
.help("Parallel rays like the sun's, a bulb, or a cone.");
pub static FOLLOW_CAMERA: Param = Param::new("follow_camera", "Follow camera", Kind::Switch(false))
    .help("Puts the light at the eye and aims it along the view. A spot becomes a flashlight.");
pub static POSITION: Param = Param::new("position", "Position", Kind::Vector([5.0, 2.0, 1.0]))
    .help("Where the light is. For a directional light, this only places its lamp.");
pub static DIRECTION: Param = Param::new("direction", "Direction", Kind::Vector([0.0, 0.0, -1.0]))
    .unless_set("toward the origin")
    .help("Where the light travels, at any length. Toward the origin until set.");
pub static COLOR: Param = Param::new("color", "Colour", Kind::Color([1.0; 3]))
    .range(0.0, MAX_COLOR)
    .help("Tints the ambient, diffuse and specular shares alike.");
pub static INTENSITY: Param = Param::new("intensity", "Intensity", Kind::Number(1.0))
    .at_least(0.0)
    .help("Multiplies the colour.");
pub static AMBIENT: Param = Param::new("ambient", "Ambient", Kind::Color([0.1; 3]))
    .range(0.0, MAX_COLOR)
    .help("The share that reaches a surface whichever way it faces.");
pub static DIFFUSE: Param = Param::new("diffuse", "Diffuse", Kind::Color([1.0; 3]))
    .range(0.0, MAX_COLOR)
    .help("The share that grows as a surface faces the light.");
pub static SPECULAR: Param = Param::new("specular", "Specular", Kind::Color([1.0; 3]))
    .range(0.0, MAX_COLOR)
    .help("The share that makes highlights.");
pub static ATTENUATION: Param =
    Param::new("attenuation", "Attenuation", Kind::Vector([1.0, 0.0, 0.0]))
        .at_least(0.0)
        .step(0.002)
        .help("At distance d the light is divided by a0 + a1·d + a2·d².");
pub static RANGE: Param = Param::new("range", "Range", Kind::Number(0.0)).at_least(0.0).help(
    "The distance at which the light has faded to nothing, as in glTF. With 0 it never ends.",
);
pub static INNER: Param = Param::new("inner", "Inner angle", Kind::Number(12.5))
    .range(0.0, 180.0)
    .degrees()
    .help("The half-angle of the cone that is fully lit.");
pub static OUTER: Param = Param::new("outer", "Outer angle", Kind::Number(15.0))
    .range(0.0, 180.0)
    .degrees()
    .help("The half-angle where the light ends. Equal angles give a hard edge.");
pub static FALLOFF: Param = Param::new(
    "falloff",
    "Falloff",
    Kind::Choice(&[Choice::new("linear", "Linear"), Choice::new("squared", "Squared")]),
)
.help("How a spot fades from the inner angle to the outer one. glTF's spots are squared.");
pub static SHADOWS: Param = Param::new("shadows", "Shadows", Kind::Switch(false)).help(
    "Objects block this light's diffuse and specular shares. Up to 8 lights can cast shadows.",
);
pub static SOFTNESS: Param = Param::new("softness", "Softness", Kind::Number(1.0))
    .range(0.25, 8.0)
    .help("Widens the edges of the shadows, and blurs their detail.");

/// The type of a light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LightKind {
    Directional,
    Point,
    Spot,
}

/// A `[[light]]` of a scene, with the keys that are set on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Light {
    pub id: Id,
    pub settings: Settings,
}

impl Light {
    pub fn new(settings: Settings) -> Self {
        Self { id: Id::unique(), settings }
    }

    pub fn kind(&self) -> LightKind {
        match self.settings.word(&TYPE) {
            "point" => LightKind::Point,
            "spot" => LightKind::Spot,
            _ => LightKind::Directional,
        }
    }

    pub fn name(&self) -> &str {
        self.settings.text(&NAME).unwrap_or_else(|| {
            translate(match self.kind() {
                LightKind::Directional => "Directional light",
                LightKind::Point => "Point light",
                LightKind::Spot if self.settings.is_on(&FOLLOW_CAMERA) => "Flashlight",
                LightKind::Spot => "Spot light",
            })
        })
    }

    /// The settings with the defaults that depend on other keys.
    pub fn completed(&self) -> Settings {
        let mut light = self.settings.clone();
        if self.kind() == LightKind::Directional && light.has(&DIRECTION) {
            let lamp = light.vector(&DIRECTION).normalize() * -LAMP_DISTANCE;
            light.fall_back(&POSITION, Value::Vector(lamp));
        }
        let to_origin = -light.vector(&POSITION);
        if to_origin.try_normalize().is_some() {
            light.fall_back(&DIRECTION, Value::Vector(to_origin));
        }
        let (inner, outer) = (light.number(&INNER), light.number(&OUTER));
        light.fall_back(&INNER, Value::Number(inner.min(outer)));
        light.fall_back(&OUTER, Value::Number(inner.max(outer)));
        light
    }

    /// Whether a key has any effect on this light.
    pub fn uses(&self, param: &Param) -> bool {
        let is_fixed = !self.settings.is_on(&FOLLOW_CAMERA);
        match param.key {
            "position" => is_fixed,
            "direction" => is_fixed && self.kind() != LightKind::Point,
            "attenuation" | "range" => self.kind() != LightKind::Directional,
            "inner" | "outer" | "falloff" => self.kind() == LightKind::Spot,
            "softness" => self.settings.is_on(&SHADOWS),
            _ => true,
        }
    }
}

pub fn check(light: &Settings) -> Result<(), Conflict> {
    let (inner, outer) = (light.number(&INNER), light.number(&OUTER));
    if light.vector(&DIRECTION).try_normalize().is_none() {
        Err(DIRECTION.conflict(
            tr!("`direction` has no length, so it points nowhere."),
            tr!("Give the way the light travels, such as [0, -1, 0] for downward."),
        ))
    } else if light.vector(&ATTENUATION) == DVec3::ZERO {
        Err(ATTENUATION.conflict(
            tr!("`attenuation` is all zeros, so the light would be divided by zero."),
            tr!("Use [1, 0, 0] for a light that does not fade."),
        ))
    } else if light.has(&INNER) && light.has(&OUTER) && inner > outer {
        Err(INNER.conflict(
            tr!(
                "`inner` is {inner}°, wider than `outer` at {outer}°.",
                inner = inner,
                outer = outer
            ),
            tr!("Keep `inner` at or below `outer`."),
        ))
    } else {
        Ok(())
    }
}
