//! A `[[track]]`: the keyframes of one key of the scene.

use std::sync::Arc;

use super::{Id, Table, model};
use crate::param::{AnyParam, Choice, Param, Value, ValueType, choices};
use crate::problem::{Problem, Result};
use crate::text::{grouped, number, tr};

pub const MAX_TRACKS: usize = 10_000;

pub static TARGET: Param<Option<Arc<str>>> = Param::text("target", "Target")
    .help(
        "The number, vector or colour that changes, as a --set path such as object.Ball.position.",
    )
    .required();
/// The declaration of each of a track's times.
pub static TIMES: Param<f64> = Param::number("times", "Times", 0.0)
    .help("The seconds of the keyframes, in rising order. Before the first and after the last, the value holds.");
pub const VALUES: &str = "values";
pub static INTERPOLATION: Param<Interpolation> = Param::choice("interpolation", "Interpolation")
    .help("How the value goes from one keyframe to the next. A smooth track eases in and out, and never overshoots.");

choices! {
    /// How a track goes from one keyframe to the next.
    pub enum Interpolation {
        Linear => Choice::new("linear", "Linear"),
        Step => Choice::new("step", "Step"),
        Smooth => Choice::new("smooth", "Smooth"),
    }
}

/// The key that a track changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The key's table. `None` is the camera's.
    pub table: Option<Table>,
    pub param: AnyParam,
}

/// The keyframes of one key. There is at least one, and their times rise.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub id: Id,
    pub target: Target,
    pub times: Vec<f64>,
    pub values: Vec<Value>,
    /// `None` if the scene does not say, which means linear.
    pub interpolation: Option<Interpolation>,
}

// `AnyParam::check` keeps NaN out of the times.
impl Eq for Track {}

impl Target {
    /// The object or light whose key it is.
    pub fn owner(&self) -> Option<Id> {
        self.table.as_ref()?.owner()
    }

    /// The same key of another object or light. With `None` it stays as it is.
    pub fn of(&self, owner: Option<Id>) -> Self {
        let table = self
            .table
            .as_ref()
            .map(|table| owner.map_or_else(|| table.clone(), |owner| table.of(owner)));
        Self { table, param: self.param.clone() }
    }
}

/// Whether a key can have keyframes. The crease angle cannot, since it decides how a file is loaded.
pub fn can_animate(param: &AnyParam) -> bool {
    use ValueType::*;
    let is_numeric = matches!(
        param.value_type,
        Number(_)
            | Count(_)
            | Vector(_)
            | Extent(_)
            | Pair(_)
            | Quad { .. }
            | Rotation
            | Color(_)
            | Uniform
    );
    is_numeric && *param != model::CREASE
}

pub fn check_count(found: usize) -> Result<()> {
    if found <= MAX_TRACKS {
        return Ok(());
    }
    let (found, limit) = (grouped(found as u64), grouped(MAX_TRACKS as u64));
    Err(Problem::new(
        tr!("That makes {found} tracks, and the limit is {limit}.", found = found, limit = limit),
        tr!("Remove some tracks, or move a group in place of its children."),
    ))
}

pub fn check_times(times: &[f64]) -> Result<()> {
    if times.is_empty() {
        return Err(Problem::new(
            tr!("The track has no keyframe."),
            tr!("Give it at least one time and one value."),
        ));
    }
    let Some(&[earlier, later]) = times.windows(2).find(|pair| pair[0] >= pair[1]) else {
        return Ok(());
    };
    Err(Problem::new(
        tr!(
            "The track's `times` do not rise: {later} comes after {earlier}.",
            later = number(later),
            earlier = number(earlier)
        ),
        tr!("List the keyframes in the order of their times, each time once."),
    ))
}

impl Track {
    /// The time of the last keyframe.
    pub fn end(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    /// When the track has played. A last step to a new value holds for as long as the step before it, or a
    /// loop would never show it.
    pub fn loop_end(&self) -> f64 {
        match (&self.times[..], &self.values[..], self.interpolation) {
            ([.., before, last], [.., previous, value], Some(Interpolation::Step))
                if value != previous && *value != self.values[0] =>
            {
                2.0 * last - before
            }
            _ => self.end(),
        }
    }

    /// The index of the keyframe at `time`, or else the place where one would go.
    pub fn find(&self, time: f64) -> Result<usize, usize> {
        self.times.binary_search_by(|own| (own + 0.0).total_cmp(&(time + 0.0)))
    }

    /// Fails unless there is one value for each time, and all can be interpolated with each other.
    pub fn check_values(&self) -> Result<()> {
        if self.values.len() != self.times.len() {
            let cause = tr!(
                "The track has {times} `times` and {values} `values`.",
                times = self.times.len(),
                values = self.values.len()
            );
            return Err(Problem::new(cause, tr!("Give one value for each time.")));
        }
        let width =
            |value: &Value| if let Value::Hex(_) = value { 3 } else { value.numbers().len() };
        let first = width(&self.values[0]);
        let is_rotation = matches!(self.target.param.value_type, ValueType::Rotation);
        if is_rotation || first > 0 && self.values.iter().all(|value| width(value) == first) {
            return Ok(());
        }
        Err(Problem::new(
            tr!("The track's `values` are not all numbers, or all vectors of one size."),
            tr!("Write each value in the same way."),
        ))
    }
}
