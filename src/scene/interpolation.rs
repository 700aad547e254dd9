//! A track's value between its keyframes.

use glam::{DQuat, DVec2, DVec3, DVec4};

use super::Track;
use super::track::Interpolation;
use crate::color::ColorSpace;
use crate::param::{ParamType, Value, ValueType};

impl Track {
    /// The value at `time`. Hex colours are mixed as the numbers that `space` decodes them to.
    pub fn value_at(&self, time: f64, space: ColorSpace) -> Value {
        let next = match self.find(time) {
            Ok(index) | Err(index @ 0) => return self.values[index].clone(),
            Err(next) => next,
        };
        let from = &self.values[next - 1];
        if next == self.times.len() || self.interpolation == Some(Interpolation::Step) {
            return from.clone();
        }
        let span = self.times[next] - self.times[next - 1];
        let fraction = (time - self.times[next - 1]) / span;
        let is_smooth = self.interpolation == Some(Interpolation::Smooth);
        let numbers = |index: usize| self.numbers_like(from, self.values.get(index)?, space);
        let Some((start, end)) = numbers(next - 1).zip(numbers(next)) else {
            let eased =
                if is_smooth { fraction * fraction * (3.0 - 2.0 * fraction) } else { fraction };
            let rotation = |value| DQuat::from_value(value).unwrap_or_default();
            return Value::Quaternion(rotation(from).slerp(rotation(&self.values[next]), eased));
        };
        let mixed = if is_smooth {
            let secant = |index: usize| {
                Some(
                    (numbers(index)? - numbers(index.checked_sub(1)?)?)
                        / (self.times[index] - self.times[index - 1]),
                )
            };
            let tangent =
                |index| secant(index).zip(secant(index + 1)).map_or(DVec4::ZERO, monotone_tangent);
            hermite([start, tangent(next - 1) * span, end, tangent(next) * span], fraction)
        } else {
            start.lerp(end, fraction)
        };
        let param = &self.target.param;
        let mixed = if param.is_whole { mixed.round() } else { mixed };
        let mixed = mixed.clamp(DVec4::splat(param.min), DVec4::splat(param.max));
        match *from {
            Value::Number(_) => Value::Number(mixed.x),
            Value::Pair(_) => Value::Pair(DVec2::new(mixed.x, mixed.y)),
            Value::Quad(_) => Value::Quad(mixed),
            Value::AxisAngle(axis, _) => Value::AxisAngle(axis, mixed.x),
            _ => Value::Vector(mixed.truncate()),
        }
    }

    /// The times of a rotation's keyframes, and enough between them that no step is much over `degrees`.
    /// A segment gets at most a thousand.
    pub fn turning_times(&self, degrees: f64) -> Vec<f64> {
        let mut times = vec![self.times[0]];
        for (ends, values) in self.times.windows(2).zip(self.values.windows(2)) {
            let numbers = |value| self.numbers_like(&values[0], value, ColorSpace::Raw);
            let turn = numbers(&values[0])
                .zip(numbers(&values[1]))
                .map_or(180.0, |(from, to)| (to - from).abs().element_sum());
            let is_step = self.interpolation == Some(Interpolation::Step);
            let count = if is_step { 1 } else { (turn / degrees).ceil().clamp(1.0, 1000.0) as u32 };
            times
                .extend((1..count).map(|step| {
                    ends[0] + (ends[1] - ends[0]) * f64::from(step) / f64::from(count)
                }));
            times.push(ends[1]);
        }
        times.dedup();
        times
    }

    /// The integral of a vector from 0 to `time`. Gauss's rule of two points is exact for each segment.
    pub fn integral(&self, time: f64) -> DVec3 {
        let (start, end) = (time.min(0.0), time.max(0.0));
        let inner = self.times.iter().copied().filter(|own| start < *own && *own < end);
        let limits = Vec::from_iter([start].into_iter().chain(inner).chain([end]));
        let segments = limits.windows(2).map(|pair| {
            let half = (pair[1] - pair[0]) / 2.0;
            let at = |side: f64| {
                self.value_at(pair[0] + half * (1.0 + side / 3f64.sqrt()), ColorSpace::Raw)
            };
            [-1.0, 1.0].iter().filter_map(|side| DVec3::from_value(&at(*side))).sum::<DVec3>()
                * half
        });
        segments.sum::<DVec3>() * time.signum()
    }

    /// The numbers of `value` that are mixed with those of `other`. Angles are mixed as numbers, so
    /// that a track can make whole turns. `None` for rotations that only slerp can mix.
    fn numbers_like(&self, other: &Value, value: &Value, space: ColorSpace) -> Option<DVec4> {
        let padded = |vector: DVec3| vector.extend(0.0);
        let is_rotation = matches!(self.target.param.value_type, ValueType::Rotation);
        match (other, value) {
            (Value::AxisAngle(axis, _), Value::AxisAngle(own, degrees)) if axis == own => {
                Some(DVec4::X * degrees)
            }
            (Value::Vector(_), Value::Vector(vector)) => Some(padded(*vector)),
            _ if is_rotation => None,
            (_, Value::Hex(hex)) => Some(padded(space.decode(hex.shown()))),
            _ => {
                let numbers = value.numbers();
                Some(DVec4::from(std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(0.0))))
            }
        }
    }
}

/// The tangent between two secants with which a cubic stays between its keyframes: their harmonic
/// mean, or 0 at an extreme (Fritsch and Butland 1984).
fn monotone_tangent((before, after): (DVec4, DVec4)) -> DVec4 {
    let product = before * after;
    DVec4::select(product.cmpgt(DVec4::ZERO), 2.0 * product / (before + after), DVec4::ZERO)
}

/// A cubic Hermite spline by its start, the tangent there, its end and the tangent there.
fn hermite([start, leaving, end, arriving]: [DVec4; 4], fraction: f64) -> DVec4 {
    let rest = 1.0 - fraction;
    start.lerp(end, fraction * fraction * (3.0 - 2.0 * fraction))
        + (leaving * rest - arriving * fraction) * fraction * rest
}
