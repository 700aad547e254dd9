//! What moves in an animation, and how long it takes to come round.

use num_integer::Integer;

use crate::frame::{Frame, RenderScene};
use crate::problem::{Problem, Result};
use crate::text::{rounded, tr};

const TURNTABLE_SECONDS: f64 = 4.0;
/// A longer loop is played faster, unless its count of frames is given.
const MAX_DEFAULT_SECONDS: f64 = 10.0;
/// Spins that need more turns than this to meet again are taken not to meet.
const MAX_TURNS: u64 = 64;

/// What moves in an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Motion {
    /// The camera goes once round the scene, whose objects hold still
    Turntable,
    /// The objects spin until all are back where they began
    Spin,
}

/// One period of an animation's motion.
pub struct Loop {
    motion: Motion,
    seconds: f64,
    is_closed: bool,
}

impl Loop {
    /// The loop of `motion`. By default a scene that spins does that, and any other gets a
    /// turntable.
    pub fn new(motion: Option<Motion>, render_scene: &RenderScene) -> Result<Self> {
        let motion = motion.unwrap_or(if render_scene.is_animated {
            Motion::Spin
        } else {
            Motion::Turntable
        });
        if motion == Motion::Turntable {
            return Ok(Self { motion, seconds: TURNTABLE_SECONDS, is_closed: true });
        }
        // In millionths of a degree a second.
        let rates = (render_scene
            .object_bounds
            .iter()
            .flat_map(|object| object.instance.object.spin.to_array()))
        .map(|rate| (rate.abs() * 1e6).round() as u64)
        .filter(|rate| *rate > 0);
        let (Some(slowest), Some(fastest)) = (rates.clone().min(), rates.clone().max()) else {
            if render_scene.is_animated {
                // A shader reads the time, and `sin(time)` comes round in this.
                return Ok(Self { motion, seconds: std::f64::consts::TAU, is_closed: true });
            }
            return Err(Problem::new(
                tr!("Nothing in the scene spins."),
                tr!("Give an object a `spin`, or make a turntable."),
            ));
        };
        let common = rates.fold(0, |common: u64, rate| common.gcd(&rate));
        let is_closed = fastest / common <= MAX_TURNS;
        Ok(Self {
            motion,
            seconds: 360e6 / if is_closed { common } else { slowest } as f64,
            is_closed,
        })
    }

    pub fn default_frames(&self, rate: u32) -> u32 {
        (self.seconds.min(MAX_DEFAULT_SECONDS) * f64::from(rate)).round().max(2.0) as u32
    }

    pub fn warning(&self) -> Option<Problem> {
        (!self.is_closed).then(|| {
            Problem::new(
                tr!(
                    "The spins do not meet again soon, so the loop jumps after {seconds} seconds of spin.",
                    seconds = rounded(self.seconds, 2)
                ),
                tr!("Use spins that are small multiples of one number, such as 20, 30 and 50."),
            )
        })
    }

    /// The frame at `share` of the loop, which runs from 0 to 1.
    pub fn frame(&self, first: &Frame, share: f64) -> Frame {
        match self.motion {
            Motion::Spin => Frame { time: first.time + share * self.seconds, ..first.clone() },
            Motion::Turntable => first.orbited(share),
        }
    }
}
