//! The animations of a glTF document.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::accessor::Accessor;
use super::data::Data;
use super::pointers;
use super::schema::{Animation, AnimationSampler, Whole};
use crate::formats::model::notes::Notes;
use crate::formats::model::rig::{Channel, Clip, Property, Spline};
use crate::formats::model::{damaged, unique_names};
use crate::problem::Result;
use crate::text::{excerpt, tr};

/// The numbers of the accessors that have been read. Most channels of a clip share their times.
type Decoded = HashMap<Whole, Arc<[f32]>>;

/// Reads all clips. One that is damaged gets a warning, and is an error only once it is played.
pub fn clips(data: &Data, notes: &mut Notes) -> Vec<Clip> {
    let mut decoded = Decoded::new();
    let given = Vec::from_iter(
        data.root.animations.iter().map(|json| json["name"].as_str().unwrap_or_default()),
    );
    let clip = |(json, name): (&Value, String)| match channels(json, data, &mut decoded, notes) {
        Ok((channels, duration)) => Clip { name, duration, channels, problem: None },
        Err(problem) => {
            let clip = Clip::unplayable(name, problem);
            clip.problem.iter().for_each(|problem| notes.warn(problem.clone()));
            clip
        }
    };
    data.root.animations.iter().zip(unique_names(&given, "clip")).map(clip).collect()
}

/// A clip's channels and its duration, which those count for that are left out too.
fn channels(
    json: &Value,
    data: &Data,
    decoded: &mut Decoded,
    notes: &mut Notes,
) -> Result<(Vec<Channel>, f64)> {
    let animation = Animation::deserialize(json)
        .map_err(|error| damaged(tr!("This is not valid glTF: {error}.", error = error)))?;
    let (mut channels, mut duration) = (Vec::new(), 0f64);
    for channel in &animation.channels {
        let sampler = channel.sampler.within(&animation.samplers, "samplers")?;
        let times = numbers(sampler.input, "input", 1, data, decoded)?;
        data.charge(times.len() / 16)?;
        let Some(last) = times.last().filter(|_| times.is_sorted()) else {
            return Err(damaged(tr!(
                "The times in `accessors[{index}]` run backward, or there are none.",
                index = sampler.input.0
            )));
        };
        duration = duration.max(f64::from(*last));
        match pointers::property(&channel.target, data.root)? {
            Some((property, width)) => {
                channels.push(read(sampler, (property, width), times, data, decoded)?)
            }
            None => notes.leave_out(tr!("the animation of some properties")),
        }
    }
    Ok((channels, duration))
}

fn read(
    sampler: &AnimationSampler,
    (property, width): (Property, usize),
    times: Arc<[f32]>,
    data: &Data,
    decoded: &mut Decoded,
) -> Result<Channel> {
    let spline = match &sampler.interpolation[..] {
        "" | "LINEAR" => Spline::Linear,
        "STEP" => Spline::Step,
        "CUBICSPLINE" => Spline::Cubic,
        other => {
            return Err(damaged(tr!(
                "`{word}` is not a known `{key}`.",
                word = excerpt(other),
                key = "interpolation"
            )));
        }
    };
    let item_width = if let Property::Weights(_) = property { 1 } else { width };
    let values = numbers(sampler.output, "output", item_width, data, decoded)?;
    let needed = times.len() * width * if spline == Spline::Cubic { 3 } else { 1 };
    if values.len() != needed {
        return Err(damaged(tr!(
            "`{purpose}` has {count} items, where {least} are needed.",
            purpose = "output",
            count = values.len() / item_width,
            least = needed / item_width
        )));
    }
    Ok(Channel { property, spline, times, values })
}

fn numbers(
    index: Whole,
    purpose: &str,
    width: usize,
    data: &Data,
    decoded: &mut Decoded,
) -> Result<Arc<[f32]>> {
    let accessor = Accessor::new(data, index, purpose, &[width], 0)?;
    if let Some(known) = decoded.get(&index) {
        return Ok(known.clone());
    }
    data.charge(accessor.count)?;
    let numbers = Arc::from_iter(accessor.numbers().map(|number| number as f32));
    if !numbers.iter().all(|number| number.is_finite()) {
        return Err(damaged(tr!(
            "`accessors[{index}]` has a number that is NaN or infinite.",
            index = index.0
        )));
    }
    Ok(decoded.entry(index).or_insert(numbers).clone())
}
