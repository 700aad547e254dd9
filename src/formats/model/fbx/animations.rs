//! FBX takes as clips. `ufbx` bakes their layers, pivots and Euler curves into linear keyframes.

use std::collections::HashMap;

use rayon::prelude::*;
use ufbx::{BakedVec3, SceneRoot};

use super::geometry::blend_channels;
use super::{allocator, is_visible, problem, rig_index, vector};
use crate::formats::model::rig::{Channel, Clip, Property, Spline};
use crate::formats::model::{ModelReader, damaged, unique_names};
use crate::problem::Result;
use crate::text::{excerpt, tr};

/// The keyframes a second of curves that are not linear.
const SAMPLE_RATE: f64 = 60.0;

/// The takes that animate something. One that is damaged gets a warning, and is an error only once it is
/// played.
pub fn clips(scene: &SceneRoot, reader: &mut ModelReader) -> Result<Vec<Clip>> {
    let task = reader.task;
    let names = unique_names(
        &Vec::from_iter(scene.anim_stacks.iter().map(|stack| &stack.element.name[..])),
        "clip",
    );
    let read = |(index, name): (usize, String)| {
        task.check()?;
        Ok(match bake(scene, &scene.anim_stacks[index]) {
            Ok((channels, duration)) => Clip { name, duration, channels, problem: None },
            Err(problem) => Clip::unplayable(name, problem),
        })
    };
    let mut clips: Vec<_> = names.into_par_iter().enumerate().map(read).collect::<Result<_>>()?;
    clips.retain(|clip| !clip.channels.is_empty() || clip.problem.is_some());
    clips
        .iter()
        .filter_map(|clip| clip.problem.clone())
        .for_each(|problem| reader.notes.warn(problem));
    Ok(clips)
}

fn bake(scene: &ufbx::Scene, stack: &ufbx::AnimStack) -> Result<(Vec<Channel>, f64)> {
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        trim_start_time: true,
        resample_rate: SAMPLE_RATE,
        key_reduction_enabled: true,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| problem(&error))?;
    let vectors = |keys: &[BakedVec3]| {
        Vec::from_iter(keys.iter().map(|key| (key.time, vector(key.value).to_array())))
    };
    let mut channels = Vec::new();
    for node in &baked.nodes {
        let Some(index) = rig_index(&scene.nodes[node.typed_id as usize]) else { continue };
        let rotations = node
            .rotation_keys
            .iter()
            .map(|key| (key.time, [key.value.x, key.value.y, key.value.z, key.value.w]));
        channels.extend(channel(Property::Translation(index), vectors(&node.translation_keys)));
        channels.extend(channel(Property::Rotation(index), rotations.collect()));
        channels.extend(channel(Property::Scale(index), vectors(&node.scale_keys)));
    }
    let properties = baked.elements.iter().flat_map(|element| {
        element.props.iter().map(|prop| ((element.element_id, &prop.name[..]), &*prop.keys))
    });
    let properties = HashMap::<_, _>::from_iter(properties);
    for (node, index) in scene.nodes.iter().filter_map(|node| Some((node, rig_index(node)?))) {
        let visibility =
            properties.get(&(node.element.element_id, "Visibility")).copied().unwrap_or_default();
        if visibility.iter().any(|key| (key.value.x != 0.0) != is_visible(scene, node)) {
            let keys = visibility.iter().map(|key| (key.time, [key.value.x])).collect();
            channels.extend(
                channel(Property::Visibility(index), keys)
                    .map(|channel| Channel { spline: Spline::Step, ..channel }),
            );
        }
        let percentages = |blend: &ufbx::BlendChannel| {
            properties.get(&(blend.element.element_id, "DeformPercent")).copied()
        };
        channels.extend(node.mesh.as_ref().and_then(|mesh| weights(index, mesh, percentages)));
    }
    let last_key =
        channels.iter().filter_map(|channel| channel.times.last()).fold(0f32, |a, b| a.max(*b));
    let duration =
        if baked.playback_duration > 0.0 { baked.playback_duration } else { last_key.into() };
    let mut numbers =
        channels.iter().flat_map(|channel| channel.times.iter().chain(&channel.values[..]));
    if !duration.is_finite() || !numbers.all(|number| number.is_finite()) {
        return Err(damaged(tr!(
            "The take `{name}` has a number that is NaN or infinite.",
            name = excerpt(&stack.element.name)
        )));
    }
    Ok((channels.iter().map(|channel| trimmed(channel, duration)).collect(), duration))
}

fn channel<T: AsRef<[f64]>>(property: Property, mut keys: Vec<(f64, T)>) -> Option<Channel> {
    keys.dedup_by(|later, earlier| later.0 as f32 <= earlier.0 as f32);
    (!keys.is_empty()).then(|| Channel {
        property,
        spline: Spline::Linear,
        times: keys.iter().map(|(time, _)| *time as f32).collect(),
        values: keys
            .iter()
            .flat_map(|(_, value)| value.as_ref())
            .map(|number| *number as f32)
            .collect(),
    })
}

/// One channel for all morph targets of a mesh, with a keyframe wherever any of them has one.
fn weights<'a>(
    node: usize,
    mesh: &ufbx::Mesh,
    percentages: impl Fn(&ufbx::BlendChannel) -> Option<&'a [BakedVec3]>,
) -> Option<Channel> {
    let property = Property::Weights(node);
    let own_channel = |blend| {
        channel(
            property,
            percentages(blend)?.iter().map(|key| (key.time, [key.value.x / 100.0])).collect(),
        )
    };
    let targets =
        Vec::from_iter(blend_channels(mesh).map(|blend| (blend.weight, own_channel(blend))));
    let mut times = Vec::from_iter(
        targets
            .iter()
            .flat_map(|(_, own)| own)
            .flat_map(|own| &own.times[..])
            .map(|time| f64::from(*time)),
    );
    times.sort_by(f64::total_cmp);
    times.dedup();
    let all_at = |time| {
        Vec::from_iter(
            targets
                .iter()
                .map(|(at_rest, own)| own.as_ref().map_or(*at_rest, |own| own.vector(time).x)),
        )
    };
    channel(property, times.into_iter().map(|time| (time, all_at(time))).collect())
}

/// The part of a channel from 0 to `duration`. A take's curves may reach beyond it at both ends.
fn trimmed(whole: &Channel, duration: f64) -> Channel {
    let mut times = Vec::from_iter(whole.times.iter().map(|time| time.clamp(0.0, duration as f32)));
    times.dedup();
    let value_at = |time: &f32| match whole.property {
        Property::Rotation(_) => whole.rotation((*time).into()).to_array().into(),
        _ => Vec::from_iter(whole.numbers((*time).into())),
    };
    let values = times.iter().flat_map(value_at).map(|number| number as f32).collect();
    Channel { property: whole.property, spline: whole.spline, times: times.into(), values }
}
