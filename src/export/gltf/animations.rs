//! The animations: first all that plays in the scene, and then the models' own clips.

use glam::{Quat, Vec4};
use serde_json::{Value, json};

use super::Document;
use super::baking::Baker;
use super::hierarchy::{ModelNodes, Nodes};
use super::nodes::light_transform;
use crate::export::Export;
use crate::formats::model::rig::{Channel, Clip, Property, Spline};
use crate::frame::ResolvedLight;
use crate::scene::track::Interpolation;
use crate::scene::{Table, Track, Transform, camera, light, object};

/// The most that an object spins between two keyframes, in degrees. Slerp takes the shorter way.
const MAX_STEP_DEGREES: f64 = 60.0;
/// The most times at which a spin, or a clip that repeats, is sampled before baking.
const MAX_SAMPLES: usize = 20_000;
/// The most keyframes that baking refines the motion of all objects to.
const MAX_KEYFRAMES: usize = 500_000;

/// An animation that is being written.
#[derive(Default)]
struct Animation {
    channels: Vec<Value>,
    samplers: Vec<Value>,
    /// The most keyframes that baking refines one channel to.
    keyframe_limit: usize,
}

/// The node that a channel changes, and the name of its property.
type Address = (usize, &'static str);

/// Whether the export has a track's motion.
pub fn holds_track(track: &Track) -> bool {
    let param = &track.target.param;
    match track.target.table {
        Some(Table::Object(_)) => *param != object::PIN,
        Some(Table::Light(_)) => *param == light::POSITION || *param == light::DIRECTION,
        None => *param == camera::POSITION || camera::AIMS.as_flattened().contains(&param),
        _ => false,
    }
}

impl ModelNodes<'_> {
    /// The places that a channel of the model's changes.
    fn addresses(&self, channel: &Channel) -> Vec<Address> {
        let (node, path) = match channel.property {
            Property::Translation(node) => (node, "translation"),
            Property::Rotation(node) => (node, "rotation"),
            Property::Scale(node) => (node, "scale"),
            Property::Weights(node) => {
                let morphed = self
                    .morphed
                    .iter()
                    .filter(|(_, source, count)| *source == node && *count == channel.width());
                return morphed.map(|(carrier, ..)| (*carrier, "weights")).collect();
            }
            _ => return Vec::new(),
        };
        Vec::from_iter(self.nodes[node].map(|node| (node, path)))
    }
}

impl Document {
    pub fn add_animations(&mut self, export: &Export, nodes: &Nodes) {
        let playing = |model: &ModelNodes| export.render_scene.clip_of(model.object.id);
        let players =
            Vec::from_iter(nodes.models.iter().filter_map(|model| Some((model, playing(model)?))));
        let mut all = Animation::default();
        if let Some((seconds, _)) =
            export.render_scene.motion.as_ref().and_then(|motion| motion.period())
        {
            self.add_scene_motion(&mut all, export, nodes, seconds);
            if !all.channels.is_empty() || players.len() > 1 {
                players.iter().for_each(|(model, clip)| {
                    self.add_repeated_clip(&mut all, model, clip, seconds)
                });
            }
        }
        self.finish_animation(all, "Scene");

        let has_several =
            nodes.models.iter().filter(|model| !model.rig.clips.is_empty()).count() > 1;
        let mut clips = Vec::from_iter(
            nodes
                .models
                .iter()
                .flat_map(|model| model.rig.clips.iter().map(move |clip| (model, clip))),
        );
        // A viewer plays the first.
        clips.sort_by_key(|(model, clip)| {
            playing(model).is_none_or(|own| !std::ptr::eq(own, *clip))
        });
        for (model, clip) in clips {
            let mut animation = Animation::default();
            self.add_clip(&mut animation, model, clip);
            let prefix =
                if has_several { format!("{}: ", model.object.name()) } else { String::new() };
            self.finish_animation(animation, &(prefix + &clip.name));
        }
    }

    fn finish_animation(&mut self, Animation { channels, samplers, .. }: Animation, name: &str) {
        if !channels.is_empty() {
            self.add(
                "animations",
                json!({ "name": name, "channels": channels, "samplers": samplers }),
            );
        }
    }

    fn add_clip(&mut self, animation: &mut Animation, model: &ModelNodes, clip: &Clip) {
        for channel in &clip.channels {
            for address in model.addresses(channel) {
                self.add_channel(
                    animation,
                    address,
                    channel.spline,
                    &channel.times,
                    channel.values.to_vec(),
                );
            }
        }
    }

    /// Adds a clip that loops for so many `seconds`.
    fn add_repeated_clip(
        &mut self,
        animation: &mut Animation,
        model: &ModelNodes,
        clip: &Clip,
        seconds: f64,
    ) {
        if clip.duration == seconds || clip.duration == 0.0 {
            return self.add_clip(animation, model, clip);
        }
        for channel in &clip.channels {
            let starts = (0..(seconds / clip.duration).ceil() as usize)
                .map(|turn| turn as f64 * clip.duration);
            let times = starts
                .flat_map(|start| channel.times.iter().map(move |time| start + f64::from(*time)));
            let times = within(times.take(MAX_SAMPLES), seconds);
            let value_at = |time| match channel.property {
                Property::Rotation(_) => channel.rotation(clip.looped(time)).to_array().into(),
                _ => channel.numbers(clip.looped(time)).collect(),
            };
            for address in model.addresses(channel) {
                self.add_baked(animation, address, (&times, false), &value_at);
            }
        }
    }

    /// Adds the tracks and the spins of the objects, the lights and the camera.
    fn add_scene_motion(
        &mut self,
        animation: &mut Animation,
        export: &Export,
        nodes: &Nodes,
        seconds: f64,
    ) {
        let scene = export.scene;
        let tracks_of = |table: Option<Table>| {
            Vec::from_iter(
                scene
                    .tracks
                    .iter()
                    .map(AsRef::as_ref)
                    .filter(|track| track.target.table == table && holds_track(track)),
            )
        };
        let by_object = scene.tracks_by_object();
        let moving = nodes
            .objects
            .iter()
            .filter(|(object, _)| by_object.contains_key(&object.id) || object.transform().spins());
        animation.keyframe_limit = (MAX_KEYFRAMES / moving.clone().count().max(1)).min(MAX_SAMPLES);
        for (object, node) in moving {
            let own = by_object.get(&object.id).map_or(&[][..], Vec::as_slice);
            let tracks =
                Vec::from_iter(own.iter().map(AsRef::as_ref).filter(|track| holds_track(track)));
            let speeds = tracks
                .iter()
                .filter(|track| track.target.param == object::SPIN)
                .flat_map(|track| &track.values);
            let speeds =
                speeds.flat_map(|speed| speed.numbers()).chain(object.transform().spin.to_array());
            let spin = speeds.map(f64::abs).fold(0.0, f64::max);
            self.add_motion(animation, *node, (&tracks, spin, seconds), &|time| {
                object.transform_at(own, time)
            });
        }
        for (light, node) in
            nodes.lights.iter().filter_map(|(id, node)| Some((scene.light(*id)?, *node)))
        {
            let space = self.space;
            let transform_at =
                |time| light_transform(&ResolvedLight::new(&scene.light_at(light, time), space));
            self.add_motion(
                animation,
                node,
                (&tracks_of(Some(Table::Light(light.id))), 0.0, seconds),
                &transform_at,
            );
        }
        if let Some((node, ahead)) = nodes.camera {
            self.add_motion(animation, node, (&tracks_of(None), 0.0, seconds), &|time| {
                let camera = camera::Camera::new(&scene.camera_at(time).unwrap_or_default());
                let position = camera.position + camera.front() * ahead;
                Transform { position, rotation: camera.world_from_view(), ..Transform::IDENTITY }
            });
        }
    }

    /// Adds the motion of one node, which `tracks` cause, and a `spin` of at most so many degrees a second.
    fn add_motion(
        &mut self,
        animation: &mut Animation,
        node: usize,
        (tracks, spin, seconds): (&[&Track], f64, f64),
        transform_at: &dyn Fn(f64) -> Transform,
    ) {
        if tracks.is_empty() && spin == 0.0 {
            return;
        }
        let keyframes = || tracks.iter().flat_map(|track| &track.times).copied();
        let steps = ((spin * seconds / MAX_STEP_DEGREES).ceil() as usize).min(MAX_SAMPLES);
        let rotations = tracks.iter().filter(|track| track.target.param == object::ROTATION);
        let turning = within(
            keyframes()
                .chain(rotations.flat_map(|track| track.turning_times(MAX_STEP_DEGREES)))
                .chain((1..steps).map(|step| seconds * step as f64 / steps as f64)),
            seconds,
        );
        let times = within(keyframes(), seconds);
        let is_step = tracks.iter().all(|track| track.interpolation == Some(Interpolation::Step));
        self.add_baked(animation, (node, "translation"), (&times, is_step), &|time| {
            transform_at(time).position.to_array().into()
        });
        self.add_baked(
            animation,
            (node, "rotation"),
            (&turning, is_step && spin == 0.0),
            &|time| transform_at(time).rotation.to_array().into(),
        );
        self.add_baked(animation, (node, "scale"), (&times, is_step), &|time| {
            transform_at(time).scale.to_array().into()
        });
    }

    /// Adds a channel that follows `value_at`, unless the node has that value throughout.
    fn add_baked(
        &mut self,
        animation: &mut Animation,
        address: Address,
        (times, is_step): (&[f64], bool),
        value_at: &dyn Fn(f64) -> Vec<f64>,
    ) {
        let keyframes = if is_step {
            times.iter().map(|time| (*time, value_at(*time))).collect()
        } else {
            Baker {
                value_at,
                is_rotation: address.1 == "rotation",
                keyframe_limit: animation.keyframe_limit,
            }
            .bake(times)
        };
        if keyframes.iter().any(|(_, value)| *value != keyframes[0].1) {
            let times = Vec::from_iter(keyframes.iter().map(|(time, _)| *time as f32));
            let values = keyframes.iter().flat_map(|(_, value)| value).map(|number| *number as f32);
            self.add_channel(
                animation,
                address,
                if is_step { Spline::Step } else { Spline::Linear },
                &times,
                values.collect(),
            );
        }
    }

    fn add_channel(
        &mut self,
        animation: &mut Animation,
        (node, path): Address,
        spline: Spline,
        times: &[f32],
        mut values: Vec<f32>,
    ) {
        // glTF wants times that rise from 0, and unit quaternions.
        let mut least = 0f32;
        let times = Vec::from_iter(times.iter().map(|time| {
            let time = time.max(least);
            least = time.next_up();
            time
        }));
        if path == "rotation" && spline != Spline::Cubic {
            let mut before = Quat::IDENTITY;
            for numbers in values.chunks_exact_mut(4) {
                let unit = Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W));
                before = if unit.dot(before) < 0.0 { -unit } else { unit };
                before.write_to_slice(numbers);
            }
        }
        let mut input = self.accessor(&times, 1, None);
        [input["min"], input["max"]] =
            [times[0], times[times.len() - 1]].map(|time| json!([f64::from(time)]));
        let width = match path {
            "weights" => 1,
            "rotation" => 4,
            _ => 3,
        };
        let output = self.accessor(&values, width, None);
        let interpolation = match spline {
            Spline::Linear => "LINEAR",
            Spline::Step => "STEP",
            Spline::Cubic => "CUBICSPLINE",
        };
        let [input, output] = [input, output].map(|accessor| self.add("accessors", accessor));
        animation.channels.push(json!({ "sampler": animation.samplers.len(), "target": { "node": node, "path": path } }));
        animation
            .samplers
            .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }
}

/// The times from 0 to `end` in rising order, with both of those.
fn within(times: impl Iterator<Item = f64>, end: f64) -> Vec<f64> {
    let mut times =
        Vec::from_iter(times.filter(|time| (0.0..end).contains(time)).chain([0.0, end]));
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}
