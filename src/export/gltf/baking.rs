//! Turns any motion into keyframes between which glTF's linear interpolation follows it.

use glam::DQuat;

/// The error that is allowed, as a share of the range of a vector, or of a unit quaternion.
const TOLERANCE: f64 = 1e-4;
/// How often the time between two given keyframes is halved at most. A jump takes all of them.
const MAX_DEPTH: u32 = 12;

/// A keyframe's time and numbers.
pub type Keyframe = (f64, Vec<f64>);

/// A motion that is being baked.
pub struct Baker<'a> {
    pub value_at: &'a dyn Fn(f64) -> Vec<f64>,
    pub is_rotation: bool,
    /// The count beyond which no keyframe is added between the given ones.
    pub keyframe_limit: usize,
}

impl Baker<'_> {
    /// The keyframes at `times`, which rise, and as many between them as the motion needs.
    pub fn bake(&self, times: &[f64]) -> Vec<Keyframe> {
        let given = Vec::from_iter(times.iter().map(|time| (*time, (self.value_at)(*time))));
        let range = given.iter().map(|(_, value)| distance(value, &given[0].1)).fold(0.0, f64::max);
        let tolerance = TOLERANCE * if self.is_rotation { 1.0 } else { range.max(1e-6) };
        let mut keyframes = vec![given[0].clone()];
        // A motion that is too busy for the limit is followed less closely throughout.
        let even_depth = (self.keyframe_limit / given.len()).max(1).ilog2().min(MAX_DEPTH);
        for (depth, limit) in [(MAX_DEPTH, self.keyframe_limit), (even_depth, usize::MAX)] {
            keyframes.truncate(1);
            let fits = given.windows(2).all(|pair| {
                self.refine(&pair[0], &pair[1], (tolerance, depth), &mut keyframes);
                keyframes.len() <= limit
            });
            if fits {
                break;
            }
        }
        keyframes
    }

    /// Adds the keyframes after `start`, up to and with `end`, halving at most `depth` times.
    fn refine(
        &self,
        start: &Keyframe,
        end: &Keyframe,
        (tolerance, depth): (f64, u32),
        keyframes: &mut Vec<Keyframe>,
    ) {
        let time = |fraction: f64| start.0 + (end.0 - start.0) * fraction;
        let follows = |fraction: &f64| {
            let value = (self.value_at)(time(*fraction));
            if !self.is_rotation {
                let mixed =
                    start.1.iter().zip(&end.1).map(|(from, to)| from + (to - from) * fraction);
                return distance(&Vec::from_iter(mixed), &value) <= tolerance;
            }
            let [from, to, wanted] =
                [&start.1, &end.1, &value].map(|numbers| DQuat::from_slice(numbers));
            let mixed = from.slerp(to, *fraction);
            (mixed - wanted).length().min((mixed + wanted).length()) <= tolerance
        };
        if depth == 0 || [0.21, 0.5, 0.83].iter().all(follows) {
            return keyframes.push(end.clone());
        }
        let middle = (time(0.5), (self.value_at)(time(0.5)));
        self.refine(start, &middle, (tolerance, depth - 1), keyframes);
        self.refine(&middle, end, (tolerance, depth - 1), keyframes);
    }
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}
