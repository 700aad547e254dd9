//! The edits of the keyframe buttons and the timeline. Each is one undo step.

use super::state::Document;
use crate::param::Value;
use crate::problem::Result;
use crate::scene::track::Interpolation;
use crate::scene::{Id, Target};
use crate::text::{rounded, tr};

/// The least time that a move leaves between two keyframes, in seconds.
const MIN_GAP: f64 = 0.001;

/// Sets a keyframe with each value at the present time. If the first key has one there, all lose theirs.
pub fn toggle(document: &mut Document, values: Vec<(Target, Value)>) -> Result<()> {
    let time = document.time();
    let place = |target: &Target| {
        let track = document.scene().track(target)?;
        Some((track.id, track.find(time).ok()?))
    };
    if values.first().and_then(|(target, _)| place(target)).is_none() {
        return set(document, values);
    }
    let places = Vec::from_iter(values.iter().filter_map(|(target, _)| place(target)));
    document.edit(tr!("Delete Keyframe"), |scene| {
        places.into_iter().try_for_each(|(id, index)| scene.remove_keyframe(id, index))
    })
}

pub fn set(document: &mut Document, values: Vec<(Target, Value)>) -> Result<()> {
    let time = document.time();
    document.edit(tr!("Set Keyframe"), |scene| {
        values.into_iter().try_for_each(|(target, value)| scene.set_keyframe(&target, time, value))
    })
}

pub fn remove(document: &mut Document, track: Id, index: usize) -> Result<()> {
    document.edit(tr!("Delete Keyframe"), |scene| scene.remove_keyframe(track, index))
}

/// Moves a keyframe to `time`, or as near as its neighbours let it. Returns where it is.
pub fn move_to(document: &mut Document, track: Id, index: usize, time: f64) -> Result<Option<f64>> {
    document.edit(tr!("Move Keyframe"), |scene| {
        let Some(track) = scene.track_mut(track).filter(|track| index < track.times.len()) else {
            return Ok(None);
        };
        let earliest =
            index.checked_sub(1).map_or(f64::MIN, |before| track.times[before] + MIN_GAP);
        let latest = track.times.get(index + 1).map_or(f64::MAX, |after| after - MIN_GAP);
        if earliest + MIN_GAP <= latest {
            track.times[index] = rounded(time.clamp(earliest, latest), 3);
        }
        Ok(Some(track.times[index]))
    })
}

pub fn set_interpolation(
    document: &mut Document,
    track: Id,
    interpolation: Interpolation,
) -> Result<()> {
    document.edit(tr!("Change {field}", field = tr!("Interpolation")), |scene| {
        if let Some(track) = scene.track_mut(track) {
            track.interpolation = Some(interpolation).filter(|own| *own != Interpolation::Linear);
        }
        Ok(())
    })
}
