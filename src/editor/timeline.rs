//! The timeline: the tracks that it lists, and what input to it does.

use std::sync::Arc;

use super::document::{Document, keyframes};
use super::viewport::Playback;
use crate::problem::Result;
use crate::scene::material::UNIFORMS;
use crate::scene::track::Interpolation;
use crate::scene::{Id, Scene, Table, Track};
use crate::text::{excerpt, tr, translate};

/// The most tracks that are listed. Selecting an object brings up its own.
const MAX_LISTED: usize = 200;

/// Something that the user does to the timeline. A place on it is a share of its length.
pub enum TimelineInput {
    /// A press on a track, or else on the ruler. It takes a keyframe that lies within `reach`.
    Press {
        track: Option<Id>,
        share: f64,
        reach: f64,
    },
    /// Moves the keyframe that was taken, or else the time.
    Drag(f64),
    Release,
}

/// One track as the timeline shows it.
#[derive(Clone, PartialEq)]
pub struct TrackRow {
    pub id: Id,
    pub label: String,
    /// Each keyframe's share of the timeline.
    pub keyframes: Vec<f64>,
    pub selected: Option<usize>,
}

/// The timeline of one document.
#[derive(Default)]
pub struct Timeline {
    /// The track that was last pressed. Its keyframe at the present time is the selected one.
    active: Option<Id>,
    /// The index of the keyframe that is being dragged.
    held: Option<usize>,
}

impl Timeline {
    pub fn rows(&self, document: &Document, playback: &Playback) -> Vec<TrackRow> {
        let length = playback.length().unwrap_or(1.0);
        let selected = self.selected_keyframe(document, playback);
        let row = |track: &Track| TrackRow {
            id: track.id,
            label: label(track, document.scene()),
            keyframes: track.times.iter().map(|time| time / length).collect(),
            selected: selected.filter(|(id, _)| *id == track.id).map(|(_, index)| index),
        };
        listed(document).map(row).collect()
    }

    fn active_track<'a>(&self, document: &'a Document) -> Option<&'a Track> {
        listed(document).find(|track| Some(track.id) == self.active)
    }

    /// The track and the index of the selected keyframe.
    pub fn selected_keyframe(
        &self,
        document: &Document,
        playback: &Playback,
    ) -> Option<(Id, usize)> {
        let track = self.active_track(document).filter(|_| !playback.is_playing)?;
        Some((track.id, track.find(document.time()).ok()?))
    }

    pub fn interpolation(&self, document: &Document) -> Option<Interpolation> {
        Some(self.active_track(document)?.interpolation.unwrap_or(Interpolation::Linear))
    }

    pub fn set_interpolation(
        &self,
        interpolation: Interpolation,
        document: &mut Document,
    ) -> Result<()> {
        self.active.map_or(Ok(()), |id| keyframes::set_interpolation(document, id, interpolation))
    }

    pub fn delete_keyframe(&self, document: &mut Document, playback: &Playback) -> Result<()> {
        self.selected_keyframe(document, playback)
            .map_or(Ok(()), |(id, index)| keyframes::remove(document, id, index))
    }

    /// Goes to the next keyframe of the listed tracks, or the one before, and selects it.
    pub fn go_to_keyframe(
        &mut self,
        is_forward: bool,
        document: &Document,
        playback: &mut Playback,
    ) {
        let direction = if is_forward { 1.0 } else { -1.0 };
        let distance = |time: f64| (time - playback.time) * direction;
        let all =
            listed(document).flat_map(|track| track.times.iter().map(|time| (track.id, *time)));
        let ahead = all.filter(|(_, time)| distance(*time) > 0.0);
        if let Some((id, time)) = ahead.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) {
            self.active = Some(id);
            playback.seek(time);
        }
    }

    pub fn handle(
        &mut self,
        input: TimelineInput,
        document: &mut Document,
        playback: &mut Playback,
    ) -> Result<()> {
        match input {
            TimelineInput::Press { track, share, reach } => {
                self.active = track;
                let length = playback.length().unwrap_or(1.0);
                let distance = |time: f64| (time / length - share).abs();
                let times = self
                    .active_track(document)
                    .into_iter()
                    .flat_map(|track| track.times.iter().copied().enumerate());
                let nearest = times
                    .filter(|(_, time)| distance(*time) <= reach)
                    .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
                self.held = nearest.map(|(index, _)| index);
                playback.seek(nearest.map_or(playback.time_at(share), |(_, time)| time));
                if self.held.is_some() {
                    document.begin_gesture();
                }
            }
            TimelineInput::Drag(share) => match self.active.zip(self.held) {
                None => playback.seek(playback.time_at(share)),
                Some((id, index)) if document.is_in_gesture() => {
                    let moved = keyframes::move_to(document, id, index, playback.time_at(share))?;
                    playback.seek(moved.unwrap_or(playback.time));
                }
                // Esc has cancelled the drag.
                Some(_) => {}
            },
            TimelineInput::Release => {
                if self.held.take().is_some() {
                    document.end_gesture();
                }
            }
        }
        Ok(())
    }
}

/// The tracks of the selection, the camera and the render keys. If the selection has none, it is all tracks.
fn listed(document: &Document) -> impl Iterator<Item = &Track> {
    let tracks = document.scene().tracks.iter().map(Arc::as_ref);
    let is_selected = |track: &Track| {
        track.target.owner().map(|id| document.selected().members().ids.contains(&id))
    };
    let is_narrowed = tracks.clone().any(|track| is_selected(track) == Some(true));
    tracks.filter(move |track| !is_narrowed || is_selected(track) != Some(false)).take(MAX_LISTED)
}

fn label(track: &Track, scene: &Scene) -> String {
    let param = &track.target.param;
    let uniform = param.key().strip_prefix(UNIFORMS).and_then(|rest| rest.strip_prefix('.'));
    let owner = match (&track.target.table, track.target.owner()) {
        (Some(Table::Material(id, Some(part))), _) => {
            format!("{} · {}", excerpt(scene.name(*id)), excerpt(part))
        }
        (_, Some(id)) => excerpt(scene.name(id)),
        (Some(_), None) => tr!("Render"),
        (None, None) => tr!("Camera"),
    };
    format!("{owner} · {}", uniform.unwrap_or_else(|| translate(param.label)))
}
