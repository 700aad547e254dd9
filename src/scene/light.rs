//! A `[[light]]` table: its keys, their defaults and their checks.

use std::sync::Arc;

use glam::DVec3;

use super::{Id, NAME, PARENT, VISIBLE};
use crate::param::{AnyParam, Choice, Color, KeyProblem, Param, Settings, choices, params};
use crate::text::{tr, translate};

pub static PARAMS: &[&AnyParam] = &params![
    NAME,
    TYPE,
    PARENT,
    NODE,
    FOLLOW_CAMERA,
    POSITION,
    DIRECTION,
    COLOR,
    INTENSITY,
    AMBIENT,
    DIFFUSE,
    SPECULAR,
    ATTENUATION,
    RANGE,
    INNER,
    OUTER,
    FALLOFF,
    SHADOWS,
    SIZE,
    SOFTNESS,
    VISIBLE
];

const MAX_COLOR: f64 = 100.0;
/// The largest `size` of a directional light, in degrees.
const MAX_ANGULAR_SIZE: f64 = 80.0;
/// How far from the origin the lamp of a directional light stands when it has no position.
const LAMP_DISTANCE: f64 = 4.0;

pub static TYPE: Param<LightKind> = Param::choice("type", "Type")
    .help("Parallel rays like the sun's, a bulb, or a cone.")
    .required();
pub static NODE: Param<Option<Arc<str>>> = Param::text("node", "Node")
    .help("A node of the parent's model. The light is relative to that node, and follows the clip.")
    .applies_when(|light| light.has(&NODE));
pub static FOLLOW_CAMERA: Param<bool> = Param::switch("follow_camera", "Follow camera", false)
    .help("Puts the light at the eye and aims it along the view. A spot becomes a flashlight.");
pub static POSITION: Param<DVec3> = Param::vector("position", "Position", [5.0, 2.0, 1.0])
    .help("Where the light is. For a directional light, this only places its lamp.")
    .applies_when(|light| !light.get(&FOLLOW_CAMERA));
pub static DIRECTION: Param<DVec3> = Param::vector("direction", "Direction", [0.0, 0.0, -1.0])
    .default_text("toward the origin")
    .help("The direction in which the light shines. It need not be normalized. The default points at the origin.")
    .applies_when(|light| !light.get(&FOLLOW_CAMERA) && light.get(&TYPE) != LightKind::Point);
pub static COLOR: Param<Color> = Param::color("color", "Colour", [1.0; 3])
    .range(0.0, MAX_COLOR)
    .help("The light's colour. It multiplies the ambient, diffuse and specular terms.");
pub static INTENSITY: Param<f64> =
    Param::number("intensity", "Intensity", 1.0).at_least(0.0).help("Multiplies the colour.");
pub static AMBIENT: Param<Color> = Param::color("ambient", "Ambient", [0.1; 3])
    .range(0.0, MAX_COLOR)
    .help("The ambient term, which reaches a surface whichever way it faces.");
pub static DIFFUSE: Param<Color> = Param::color("diffuse", "Diffuse", [1.0; 3])
    .range(0.0, MAX_COLOR)
    .help("The diffuse term, which grows as a surface faces the light.");
pub static SPECULAR: Param<Color> = Param::color("specular", "Specular", [1.0; 3])
    .range(0.0, MAX_COLOR)
    .help("The specular term, which makes highlights.");
pub static ATTENUATION: Param<DVec3> = Param::vector("attenuation", "Attenuation", [1.0, 0.0, 0.0])
    .at_least(0.0)
    .step(0.002)
    .help("At distance d the light is divided by a0 + a1·d + a2·d².")
    .applies_when(is_local);
pub static RANGE: Param<f64> = Param::number("range", "Range", 0.0)
    .at_least(0.0)
    .help("The distance at which the light has faded to nothing, as in glTF. With 0 it never ends.")
    .applies_when(is_local);
pub static INNER: Param<f64> = Param::number("inner", "Inner angle", 12.5)
    .range(0.0, 180.0)
    .degrees()
    .help("The half-angle of the cone that is fully lit.")
    .applies_when(is_spot);
pub static OUTER: Param<f64> = Param::number("outer", "Outer angle", 15.0)
    .range(0.0, 180.0)
    .degrees()
    .help("The half-angle where the light ends. Equal angles give a hard edge.")
    .applies_when(is_spot);
pub static FALLOFF: Param<Falloff> = Param::choice("falloff", "Falloff")
    .help("How a spot fades from the inner angle to the outer one. glTF's spots are squared.")
    .applies_when(is_spot);
pub static SHADOWS: Param<bool> = Param::switch("shadows", "Shadows", false).help(
    "Objects block this light's diffuse and specular terms. Up to 8 lights can cast shadows.",
);
pub static SIZE: Param<f64> = Param::number("size", "Size", 0.0)
    .at_least(0.0)
    .help("The lamp's radius, in degrees for a directional light. Shadows are sharp at contact, and widen with distance.")
    .applies_when(|light| light.get(&SHADOWS));
pub static SOFTNESS: Param<f64> = Param::number("softness", "Softness", 1.0)
    .range(0.25, 8.0)
    .help("Widens the edges of the shadows, and blurs their detail.")
    .applies_when(|light| light.get(&SHADOWS));

choices! {
    /// The type of a light.
    #[derive(PartialOrd, Ord)]
    pub enum LightKind {
        Directional => Choice::new("directional", "Directional"),
        Point => Choice::new("point", "Point"),
        Spot => Choice::new("spot", "Spot"),
    }
}

choices! {
    /// How a spot light fades between its inner and outer angles.
    pub enum Falloff {
        Linear => Choice::new("linear", "Linear"),
        Squared => Choice::new("squared", "Squared"),
    }
}

/// A `[[light]]` of a scene, with the keys that are set on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Light {
    pub id: Id,
    pub parent: Option<Id>,
    pub settings: Settings,
}

impl Light {
    pub fn new(settings: Settings) -> Self {
        Self { id: Id::unique(), parent: None, settings }
    }

    pub fn kind(&self) -> LightKind {
        self.settings.get(&TYPE)
    }

    pub fn name(&self) -> &str {
        self.settings.text(&NAME).unwrap_or_else(|| {
            translate(match self.kind() {
                LightKind::Directional => "Directional light",
                LightKind::Point => "Point light",
                LightKind::Spot if self.settings.get(&FOLLOW_CAMERA) => "Flashlight",
                LightKind::Spot => "Spot light",
            })
        })
    }

    /// The settings with the defaults that depend on other keys.
    pub fn completed(&self) -> Settings {
        let mut light = self.settings.clone();
        if self.kind() == LightKind::Directional && light.has(&DIRECTION) {
            let lamp = light.get(&DIRECTION).normalize() * -LAMP_DISTANCE;
            light.fall_back(&POSITION, lamp);
        }
        let to_origin = -light.get(&POSITION);
        if to_origin.try_normalize().is_some() {
            light.fall_back(&DIRECTION, to_origin);
        }
        let (inner, outer) = (light.get(&INNER), light.get(&OUTER));
        light.fall_back(&INNER, inner.min(outer));
        light.fall_back(&OUTER, inner.max(outer));
        light
    }

    /// Whether a key has any effect on this light.
    pub fn uses(&self, param: &AnyParam) -> bool {
        param.applies_to(&self.settings)
    }
}

/// Whether the light shines from a point, and so can fade with distance.
fn is_local(light: &Settings) -> bool {
    light.get(&TYPE) != LightKind::Directional
}

fn is_spot(light: &Settings) -> bool {
    light.get(&TYPE) == LightKind::Spot
}

pub fn check(light: &Settings) -> Result<(), KeyProblem> {
    let (inner, outer) = (light.get(&INNER), light.get(&OUTER));
    if light.get(&DIRECTION).try_normalize().is_none() {
        Err(DIRECTION.problem(
            tr!("`direction` has no length, so it points nowhere."),
            tr!("Give the way the light travels, such as [0, -1, 0] for downward."),
        ))
    } else if light.get(&ATTENUATION) == DVec3::ZERO {
        Err(ATTENUATION.problem(
            tr!("`attenuation` is all zeros, so the light would be divided by zero."),
            tr!("Use [1, 0, 0] for a light that does not fade."),
        ))
    } else if light.has(&INNER) && light.has(&OUTER) && inner > outer {
        Err(INNER.problem(
            tr!(
                "`inner` is {inner}°, wider than `outer` at {outer}°.",
                inner = inner,
                outer = outer
            ),
            tr!("Keep `inner` at or below `outer`."),
        ))
    } else if !is_local(light) && light.get(&SIZE) > MAX_ANGULAR_SIZE {
        Err(SIZE.problem(
            tr!(
                "`size` is {size}°, and the limit for a directional light is {limit}°.",
                size = light.get(&SIZE),
                limit = MAX_ANGULAR_SIZE
            ),
            tr!("For light from the whole sky, use an environment and `ambient_occlusion`."),
        ))
    } else {
        Ok(())
    }
}
