//! A model's animation clips, evaluated as the glTF specification's Appendix C says.

use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4};

use crate::param::{Color, ImageParam, Param};
use crate::problem::Problem;
use crate::text::{excerpt, tr};

/// One animation of a model.
#[derive(Default)]
pub struct Clip {
    pub name: String,
    /// The time of the last keyframe, in seconds.
    pub duration: f64,
    pub channels: Vec<Channel>,
    /// Why the clip cannot be played. It then has no channels.
    pub problem: Option<Problem>,
}

/// The keyframes of one property.
pub struct Channel {
    pub property: Property,
    pub spline: Spline,
    /// At least one time. They never fall.
    pub times: Arc<[f32]>,
    /// For each time, [`Self::width`] numbers. A cubic spline has its in-tangent before them, and its
    /// out-tangent after.
    pub values: Arc<[f32]>,
}

/// How a channel goes from one keyframe to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spline {
    Linear,
    Step,
    Cubic,
}

/// What a channel changes. Each number is an index in the file's list of nodes, materials, lights or
/// cameras.
#[derive(Clone, Copy)]
pub enum Property {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Weights(usize),
    Visibility(usize),
    Material(usize, MaterialProperty),
    Light(usize, LightProperty),
    /// A camera's `yfov` or `ymag`.
    Lens(usize),
}

/// A property of a material that a clip can change.
#[derive(Clone, Copy)]
pub enum MaterialProperty {
    BaseColor,
    Number(&'static Param<f64>),
    /// A number in radians, whose key is in degrees.
    Angle(&'static Param<f64>),
    Color(&'static Param<Color>),
    /// The emissive factor, with the strength that it has at rest.
    Emissive(f64),
    /// The emissive strength, with the factor that it has at rest.
    EmissiveStrength(DVec3),
    UvOffset(&'static [&'static ImageParam]),
    UvRotation(&'static [&'static ImageParam]),
    UvScale(&'static [&'static ImageParam]),
}

/// A property of a light that a clip can change.
#[derive(Clone, Copy)]
pub enum LightProperty {
    Color,
    Intensity,
    Range,
    InnerAngle,
    OuterAngle,
}

impl Clip {
    pub fn unplayable(name: String, problem: Problem) -> Self {
        let cause = tr!(
            "The clip `{name}` cannot be played. {cause}",
            name = excerpt(&name),
            cause = problem.cause
        );
        Self { name, problem: Some(Problem { cause, ..problem }), ..Self::default() }
    }

    /// The time within the clip, which repeats.
    pub fn looped(&self, time: f64) -> f64 {
        if self.duration > 0.0 { time.rem_euclid(self.duration) } else { 0.0 }
    }

    /// Whether the clip changes which meshes show, or their materials.
    pub fn changes_appearance(&self) -> bool {
        let mut properties = self.channels.iter().map(|channel| channel.property);
        properties
            .any(|property| matches!(property, Property::Visibility(_) | Property::Material(..)))
    }
}

impl Property {
    /// The node that is moved, or whose morph targets are weighted.
    pub fn moved_node(self) -> Option<usize> {
        match self {
            Self::Translation(node)
            | Self::Rotation(node)
            | Self::Scale(node)
            | Self::Weights(node) => Some(node),
            _ => None,
        }
    }
}

impl Channel {
    /// How many numbers a value has.
    pub fn width(&self) -> usize {
        self.values.len() / self.times.len() / if self.spline == Spline::Cubic { 3 } else { 1 }
    }

    /// The keyframes before and after `time`, and how far it is from the one to the other.
    fn segment(&self, time: f64) -> (usize, usize, f64) {
        let next = self.times.partition_point(|own| f64::from(*own) <= time);
        let before = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.spline == Spline::Step {
            return (before, before, 0.0);
        }
        let [start, end] = [before, next].map(|index| f64::from(self.times[index]));
        (before, next, (time - start) / (end - start))
    }

    pub fn numbers(&self, time: f64) -> impl Iterator<Item = f64> {
        let (before, next, fraction) = self.segment(time);
        let span = f64::from(self.times[next]) - f64::from(self.times[before]);
        let (width, rest) = (self.width(), 1.0 - fraction);
        (0..width).map(move |component| {
            let number = |item: usize| f64::from(self.values[item * width + component]);
            if self.spline != Spline::Cubic {
                return number(before) * rest + number(next) * fraction;
            }
            let [start, leaving, arriving, end] =
                [3 * before + 1, 3 * before + 2, 3 * next, 3 * next + 1].map(number);
            start
                + (end - start) * fraction * fraction * (3.0 - 2.0 * fraction)
                + span * (leaving * rest - arriving * fraction) * fraction * rest
        })
    }

    /// The value at `time`, padded with zeros.
    pub fn vector(&self, time: f64) -> DVec4 {
        let mut numbers = self.numbers(time);
        DVec4::from(std::array::from_fn(|_| numbers.next().unwrap_or(0.0)))
    }

    pub fn rotation(&self, time: f64) -> DQuat {
        let unit = |vector: DVec4| DQuat::from_vec4(vector.normalize_or(DVec4::W));
        if self.spline != Spline::Linear {
            return unit(self.vector(time));
        }
        let (before, next, fraction) = self.segment(time);
        let keyframe =
            |index: usize| unit(glam::Vec4::from_slice(&self.values[4 * index..]).as_dvec4());
        keyframe(before).slerp(keyframe(next), fraction).normalize()
    }
}
