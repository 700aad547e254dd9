//! Lighter meshes, which stand in for heavy ones while something is dragged and frames are slow.

use std::collections::HashSet;
use std::f64::consts::PI;
use std::sync::Arc;
use std::time::Duration;

use super::{Frame, Group, Placement, Solid, Stage};
use crate::problem::Result;
use crate::progress::Progress;

/// A frame that takes longer makes a drag stutter.
const SLOW: Duration = Duration::from_millis(40);
/// With fewer in all, the time goes to the pixels.
const HEAVY_TRIANGLES: u64 = 50_000;
/// A mesh with no more is not simplified further.
const LIGHT_TRIANGLES: usize = 32;
/// Of an object's disc in the picture. Its hidden triangles count too.
const PIXELS_A_TRIANGLE: f64 = 4.0;
const MAX_ERROR_PIXELS: f64 = 2.0;

pub(super) struct Level {
    solid: Arc<Solid>,
    /// How far it strays from the real mesh, in that one's units.
    error: f64,
}

/// The times of the last two full frames, the older first.
#[derive(Clone, Copy, Default)]
pub struct Pace([Duration; 2]);

impl Pace {
    pub fn count(&mut self, frame_time: Duration) {
        self.0 = [self.0[1], frame_time];
    }

    pub fn last_frame(self) -> Duration {
        self.0[1]
    }

    pub fn may_be_slow(self) -> bool {
        self.last_frame() > SLOW
    }

    /// One slow frame may just have compiled or uploaded something, unless it was very slow.
    pub fn is_slow(self) -> bool {
        self.0.iter().all(|time| *time > SLOW) || self.last_frame() > 10 * SLOW
    }
}

impl Solid {
    fn make_levels(&self, progress: &Progress) -> Result<Vec<Level>> {
        let mut levels = Vec::<Level>::new();
        loop {
            let (finer, error) = levels.last().map_or((self, 0.0), |own| (&own.solid, own.error));
            let count = finer.mesh.triangles.len();
            if count <= LIGHT_TRIANGLES {
                return Ok(levels);
            }
            let tangents = finer.known_tangents().unwrap_or_default();
            let (mesh, step) = finer.mesh.simplified(tangents, progress)?;
            if !(1..count * 3 / 4).contains(&mesh.triangles.len()) {
                return Ok(levels);
            }
            let solid = Arc::new(Self::new(self.hull, mesh).taken_as_convex(self.is_convex()));
            levels.push(Level { solid, error: error + f64::from(step) });
        }
    }
}

impl Stage {
    pub fn is_heavy(&self) -> bool {
        self.triangles >= HEAVY_TRIANGLES
    }

    /// Not where the triangles themselves are what is shown.
    fn may_be_simplified(&self) -> bool {
        let study = &self.study;
        let shows_triangles = self.wireframe
            || study.edges
            || study.normal_arrows
            || study.uv_layout
            || study.vertex_numbers;
        self.is_heavy() && !shows_triangles
    }

    pub fn lacks_levels(&self) -> bool {
        self.may_be_simplified() && self.groups.iter().any(|own| own.solid.levels.get().is_none())
    }

    pub fn has_all_meshes_of(&self, other: &Self) -> bool {
        let own: HashSet<_> = self.groups.iter().map(|group| Arc::as_ptr(&group.solid)).collect();
        other.groups.iter().all(|group| own.contains(&Arc::as_ptr(&group.solid)))
    }

    /// The largest meshes come first. It keeps to one thread, and leaves the others to the frames.
    pub fn make_levels(&self, progress: &Progress) -> Result<()> {
        let mut groups = Vec::from_iter(&self.groups);
        groups.sort_by_key(|own| {
            std::cmp::Reverse(own.solid.mesh.triangles.len() * own.members.len())
        });
        for Group { solid, .. } in groups {
            if solid.levels.get().is_none() {
                _ = solid.levels.set(solid.make_levels(progress)?);
            }
        }
        Ok(())
    }
}

impl Group {
    /// In `solid`, which has the same parts.
    fn standing_in(&self, solid: &Arc<Solid>) -> Self {
        let parts = &self.solid.mesh.parts;
        let own_run = |run: &std::ops::Range<usize>| {
            solid.mesh.parts[parts.partition_point(|part| part.end <= run.start)].clone()
        };
        let draws = self.draws.iter();
        Self {
            solid: solid.clone(),
            draws: draws
                .map(|(own, runs)| (own.clone(), runs.iter().map(own_run).collect()))
                .collect(),
            parts: self.parts.clone(),
            members: Vec::new(),
        }
    }
}

impl Frame {
    /// For a picture of `height` pixels. `None` if nothing may be simplified.
    pub fn hurried(&self, height: u32) -> Option<Self> {
        let helpers = &self.helpers;
        if !helpers.is_hurried || helpers.probed.is_some() || !self.stage.may_be_simplified() {
            return None;
        }
        let mut groups = Vec::new();
        for group in &self.stage.groups {
            let is_displaced = group.draws.iter().any(|(own, _)| own.is_displaced());
            let levels =
                group.solid.levels.get().filter(|_| !is_displaced).map_or(&[][..], |own| own);
            let mut by_level = vec![Vec::new(); levels.len() + 1];
            for member in &group.members {
                by_level[self.steps_down(&group.solid, levels, &member.1, height)].push(*member);
            }
            let solids = [&group.solid].into_iter().chain(levels.iter().map(|own| &own.solid));
            let used = solids.zip(by_level).filter(|(_, members)| !members.is_empty());
            groups
                .extend(used.map(|(solid, members)| Group { members, ..group.standing_in(solid) }));
        }
        let is_same = |(a, b): (&Group, &Group)| Arc::ptr_eq(&a.solid, &b.solid);
        let has_changed = groups.len() > self.stage.groups.len()
            || !groups.iter().zip(&self.stage.groups).all(is_same);
        has_changed.then(|| self.of_groups(groups))
    }

    /// 0 for the real mesh.
    fn steps_down(&self, solid: &Solid, levels: &[Level], place: &Placement, height: u32) -> usize {
        if levels.is_empty() {
            return 0;
        }
        let sphere = place.sphere(&solid.hull, self.time);
        let pixels_at = |depth: f64| {
            f64::from(height) / 2.0 / self.camera.half_height_at(depth.max(f64::MIN_POSITIVE))
        };
        let distance = sphere.centre.distance(self.camera.position);
        // What surrounds the eye is judged as if its nearest surface were a little way off.
        let nearest = (distance - sphere.radius).max(sphere.radius / 8.0);
        let radius = (sphere.radius * pixels_at(distance)).min(height.into());
        let budget = PI * radius * radius / PIXELS_A_TRIANGLE;
        let max_error = MAX_ERROR_PIXELS / pixels_at(nearest) * solid.hull.radius / sphere.radius;
        let finer = [solid].into_iter().chain(levels.iter().map(|own| &*own.solid));
        let helps = |(finer, level): &(&Solid, &Level)| {
            finer.mesh.triangles.len() as f64 > budget && level.error <= max_error
        };
        finer.zip(levels).take_while(helps).count()
    }
}
