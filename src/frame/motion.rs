//! What moves in a scene, and the render scene for any time.

use std::sync::Arc;

use foldhash::HashMap;
use num_integer::Integer;

use super::instance_transform::enclosing_sphere;
use super::pose::Pose;
use super::{Assets, RenderScene, floor};
use crate::formats::shader::ShaderSet;
use crate::mesh::{BoundingBox, BoundingSphere};
use crate::progress::Progress;
use crate::scene::material::UNIFORMS;
use crate::scene::{Camera, Hierarchy, Id, Scene, Table, Track, Transform, object};

/// The most times at which the extent of a motion is sampled.
const MAX_SAMPLES: u64 = 24;
/// How many triangles may be deformed for those samples together.
const SAMPLED_TRIANGLES: u64 = 1_500_000;
/// Placing an instance takes about as long as deforming so many triangles.
const TRIANGLES_PER_INSTANCE: u64 = 10;
/// Combining a triangle takes about as long as deforming so many.
const TRIANGLES_PER_COMBINED: u64 = 30;

/// Spins that need more turns than this to meet again are taken not to meet.
const MAX_TURNS: u64 = 64;

/// All that it takes to pose a scene.
pub struct Motion {
    scene: Scene,
    hierarchy: Hierarchy,
    /// Each object's transform before its spin, or `None` if it has tracks.
    untracked: Vec<Option<Transform>>,
    tracks: HashMap<Id, Vec<Arc<Track>>>,
    /// The render scene before any pose.
    rest: RenderScene,
    /// The assets, if time changes more than transforms and lights. Each pose is then assembled anew.
    assets: Option<Assets>,
    /// Whether a group combines its children, so that even a spin among them changes its mesh.
    has_solids: bool,
}

/// The space that objects take up over some time.
#[derive(Default)]
struct Extent {
    boxes: Vec<BoundingBox>,
    /// The lowest point, which only a scene with a floor looks for.
    lowest: Option<f64>,
}

impl Extent {
    fn add(&mut self, pose: &Pose, posed: &RenderScene) {
        let objects = posed.object_bounds.iter();
        self.boxes.extend(
            objects.map(|object| pose.swept(object.id, &object.instance, &object.bounding_box)),
        );
        if posed.floor.is_some() {
            self.lowest = Some(floor::lowest_point(pose, posed, self.lowest.unwrap_or(f64::MAX)));
        }
    }

    fn give_to(&self, render_scene: &mut RenderScene) {
        render_scene.bounds = enclosing_sphere(&self.boxes).unwrap_or(BoundingSphere::UNIT);
        render_scene.floor =
            self.lowest.map(|lowest| floor::transform(lowest, render_scene.bounds));
    }
}

/// Poses an assembled scene for the time 0, and gives it the bounds and the floor of all its motion.
pub(super) fn start(
    mut rest: RenderScene,
    scene: &Scene,
    hierarchy: Hierarchy,
    assets: &Assets,
) -> RenderScene {
    let mut untracked = Vec::from_iter(scene.objects.iter().map(|object| Some(object.transform())));
    let spins = untracked
        .iter()
        .flatten()
        .zip(&hierarchy.is_shown)
        .any(|(own, is_shown)| own.spins() && *is_shown);
    let mut extent = Extent::default();
    if !spins && scene.tracks.is_empty() && rest.clips.is_empty() {
        let pose = Pose::new(scene, &hierarchy, untracked.into_iter().flatten().collect(), 0.0);
        pose.apply(&mut rest);
        extent.add(&pose, &rest);
        extent.give_to(&mut rest);
        return rest;
    }

    let tables = || scene.tracks.iter().filter_map(|track| track.target.table.as_ref());
    for index in tables()
        .filter(|table| matches!(table, Table::Object(_)))
        .filter_map(|table| hierarchy.index_of(table.owner()?))
    {
        untracked[index] = None;
    }
    let changes_appearance = tables()
        .any(|table| !matches!(table, Table::Object(_) | Table::Light(_)))
        || scene.tracks.iter().any(|track| track.target.param == object::PIN)
        || rest.playing_clips().any(|clip| clip.changes_appearance());
    let mut scene = scene.clone();
    mark_whole_uniforms(&mut scene, assets);
    rest.is_animated = true;
    let mut motion = Motion {
        tracks: scene.tracks_by_object(),
        has_solids: !super::solids::groups(&scene, &hierarchy).is_empty(),
        scene,
        hierarchy,
        untracked,
        rest,
        assets: changes_appearance.then(|| assets.clone()),
    };
    let mut first = motion.posed(0.0, Some(&mut extent));
    for time in motion.sample_times() {
        motion.posed(time, Some(&mut extent));
    }
    extent.give_to(&mut motion.rest);
    extent.give_to(&mut first);
    RenderScene { motion: Some(Arc::new(motion)), ..first }
}

/// Has the tracks of integer uniforms round their values. Only the compiled shader tells which those are.
fn mark_whole_uniforms(scene: &mut Scene, assets: &Assets) {
    let is_whole = |track: &Track| {
        let Some(Table::Material(id, part)) = &track.target.table else { return None };
        let name = track.target.param.key().strip_prefix(UNIFORMS)?.strip_prefix('.')?;
        let set = ShaderSet::in_use(&scene.object(*id)?.material_of(part.as_deref()))?;
        let uniforms = &assets.shader(&set)?.value.shader.as_ref()?.uniforms;
        Some(
            uniforms
                .iter()
                .find(|uniform| &*uniform.name == name)?
                .control
                .as_ref()?
                .param
                .is_whole,
        )
    };
    let marks = Vec::from_iter(scene.tracks.iter().map(|track| is_whole(track) == Some(true)));
    for (track, _) in scene.tracks.iter_mut().zip(marks).filter(|(_, is_whole)| *is_whole) {
        Arc::make_mut(track).target.param.is_whole = true;
    }
}

impl Motion {
    /// The render scene at `time`, without its motion. What it takes up is added to any `extent`.
    fn posed(&self, time: f64, extent: Option<&mut Extent>) -> RenderScene {
        let assembled = self.assets.as_ref().and_then(|assets| {
            RenderScene::assemble(
                &self.scene.at(time),
                &self.hierarchy,
                assets,
                time,
                &Progress::default(),
            )
            .ok()
        });
        let mut posed = assembled.unwrap_or_else(|| self.rest.copy());
        (posed.bounds, posed.floor, posed.is_animated) = (self.rest.bounds, self.rest.floor, true);
        let locals = self.untracked.iter().zip(&self.scene.objects).map(|(untracked, object)| {
            untracked.map_or_else(
                || object.transform_at(&self.tracks[&object.id], time),
                |transform| transform.spun(time),
            )
        });
        let pose = Pose::new(&self.scene, &self.hierarchy, locals.collect(), time);
        pose.apply(&mut posed);
        if let Some(extent) = extent {
            extent.add(&pose, &posed);
        } else if self.changes_extent() {
            // The samples may have missed this pose.
            let boxes = Vec::from_iter(posed.object_bounds.iter().map(|object| object.in_world()));
            posed.bounds =
                enclosing_sphere(&boxes).map_or(posed.bounds, |now| posed.bounds.with(now));
        }
        posed
    }

    fn tracks_of_extent(&self) -> impl Iterator<Item = &Arc<Track>> {
        self.scene
            .tracks
            .iter()
            .filter(|track| matches!(track.target.table, Some(Table::Object(_) | Table::Shape(_))))
    }

    /// Whether anything but a steady spin moves the objects.
    fn changes_extent(&self) -> bool {
        !self.rest.clips.is_empty() || self.tracks_of_extent().next().is_some() || self.has_solids
    }

    /// The times after 0 at which the extent is measured: evenly spread ones, and some keyframes.
    fn sample_times(&self) -> Vec<f64> {
        let Some(duration) = self.duration().filter(|_| self.changes_extent()) else {
            return Vec::new();
        };
        let has_new_meshes = self.assets.is_some() || !self.rest.clips.is_empty();
        let cost = TRIANGLES_PER_INSTANCE * self.rest.meshes().count() as u64
            + if has_new_meshes { self.rest.triangles } else { 0 }
            + if self.has_solids { TRIANGLES_PER_COMBINED * self.rest.triangles } else { 0 };
        let count = (SAMPLED_TRIANGLES / cost.max(1)).clamp(2, MAX_SAMPLES);
        let mut keyframes =
            Vec::from_iter(self.tracks_of_extent().flat_map(|track| &track.times).copied());
        keyframes.sort_by(f64::total_cmp);
        keyframes.dedup();
        let step = keyframes.len().div_ceil(count as usize).max(1);
        // A clip is back at its start at its very end.
        let spread = (1..=count).map(|index| duration * (index as f64 / count as f64 - 1e-9));
        spread.chain(keyframes.into_iter().step_by(step)).collect()
    }

    /// The end of the tracks, or the length of the longest clip that plays, if either is above 0.
    pub fn duration(&self) -> Option<f64> {
        let clips = self.rest.playing_clips().map(|clip| clip.duration);
        clips.chain(self.scene.end_of_tracks()).reduce(f64::max).filter(|seconds| *seconds > 0.0)
    }

    /// How long the motion takes to come round, and whether it really does. Keyframes decide, and
    /// otherwise the longer of the clips and the spins. It is `None` if nothing changes.
    pub fn period(&self) -> Option<(f64, bool)> {
        let Some(duration) = self.duration() else { return self.period_of_spins() };
        let Some((of_spins, is_closed)) = self.period_of_spins() else {
            return Some((duration, true));
        };
        let has_keyframes = self.scene.end_of_tracks().is_some_and(|last| last > 0.0);
        let seconds = if has_keyframes { duration } else { duration.max(of_spins) };
        let fits = |period: f64| (seconds / period - (seconds / period).round()).abs() < 1e-4;
        Some((seconds, is_closed && fits(of_spins) && fits(duration)))
    }

    fn period_of_spins(&self) -> Option<(f64, bool)> {
        // In millionths of a degree a second.
        let rates = self
            .spin_rates()
            .map(|rate| (rate.abs() * 1e6).round() as u64)
            .filter(|rate| *rate > 0);
        let (slowest, fastest) = (rates.clone().min()?, rates.clone().max()?);
        let common = rates.fold(0, |common: u64, rate| common.gcd(&rate));
        let is_closed = fastest / common <= MAX_TURNS;
        Some((360e6 / if is_closed { common } else { slowest } as f64, is_closed))
    }

    /// The steady spins of the visible objects about each of their axes, in degrees a second.
    fn spin_rates(&self) -> impl Iterator<Item = f64> + Clone {
        let shown = self
            .scene
            .objects
            .iter()
            .zip(&self.hierarchy.is_shown)
            .filter(|(_, is_shown)| **is_shown);
        shown.flat_map(|(object, _)| {
            let tracks = self.tracks.get(&object.id).map_or(&[][..], Vec::as_slice);
            let last = tracks.iter().map(|track| track.end()).fold(0.0, f64::max);
            object.transform_at(tracks, last).spin.to_array()
        })
    }

    /// The scene's camera at `time`, if it has keyframes.
    pub fn camera(&self, time: f64) -> Option<Camera> {
        self.scene
            .camera_at(time)
            .filter(|_| self.scene.has_camera_tracks())
            .as_ref()
            .map(Camera::new)
    }
}

impl RenderScene {
    /// The scene as it stands at `time`. The last such pose is kept, since a pick, a probe and a drag of
    /// the camera mostly ask for the one that has just been drawn.
    pub fn at(self: &Arc<Self>, time: f64) -> Arc<Self> {
        let Some(motion) = self.motion.as_ref().filter(|_| time != self.time) else {
            return self.clone();
        };
        let last = || self.last_pose.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(known) = last().clone().filter(|known| known.time == time) {
            return known;
        }
        let posed = Arc::new(Self { motion: Some(motion.clone()), ..motion.posed(time, None) });
        last().insert(posed).clone()
    }
}
