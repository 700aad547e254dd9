//! Keyframes, the timeline and clips.

use glam::DVec3;

use super::trees::ARM;
use super::*;
use crate::edit::HistoryDirection;

fn keyframes(editor: &Editor, track: usize) -> Vec<(f64, Vec<f64>)> {
    let track = &editor.scene().tracks[track];
    track.times.iter().zip(&track.values).map(|(time, value)| (*time, value.numbers())).collect()
}

/// A box that goes from 0 to 4 along X in two seconds.
fn moving_box() -> Editor {
    let mut editor = opened("shape:box");
    editor.toggle_keyframe(&editor.field("Position"));
    editor.scrub(2.0);
    editor.type_in(&editor.field("Position"), 0, "4");
    editor.settle();
    editor
}

#[test]
fn a_field_with_a_track_shows_and_sets_its_value_at_the_present_time() {
    let mut editor = moving_box();
    assert_eq!(keyframes(&editor, 0), [(0.0, vec![0.0; 3]), (2.0, vec![4.0, 0.0, 0.0])]);
    assert_eq!(editor.field("Position").keyframe.unwrap().1, KeyframeState::AtKeyframe);
    editor.scrub(0.4);
    assert_eq!(editor.field("Position").texts(), ["0.8", "0", "0"]);
    assert_eq!(editor.field("Position").keyframe.unwrap().1, KeyframeState::BetweenKeyframes);
    editor.run(Command::NextFrame);
    assert_eq!(editor.field("Position").texts()[0], "0.88");

    editor.scrub(0.4);
    let hit = |editor: &Editor, x: f64| {
        editor.hit(editor.screen().pixel(DVec3::X * x).unwrap()).is_some()
    };
    assert!(hit(&editor, 0.9) && !hit(&editor, -0.3));
    editor.run(Command::Play);
    editor.pass(2.1);
    assert!(
        (editor.workspace().viewport.time() - 0.5).abs() < 1e-9,
        "it loops at its last keyframe"
    );
}

#[test]
fn the_timeline_moves_and_deletes_keyframes_in_single_steps() {
    let mut editor = moving_box();
    let track = Some(editor.scene().tracks[0].id);
    editor.drag_timeline(track, 2.0, 3.2);
    assert_eq!(editor.scene().tracks[0].times, [0.0, 3.2]);
    assert_eq!(editor.next_step(HistoryDirection::Back), Some("Move Keyframe"));
    editor.finish(Command::PreviousKeyframe);
    editor.finish(Command::DeleteKeyframe);
    editor.finish(Command::NextKeyframe);
    editor.finish(Command::DeleteKeyframe);
    assert!(editor.scene().tracks.is_empty());
    assert_eq!(editor.field("Position").texts(), ["4", "0", "0"]);
    (0..3).for_each(|_| editor.finish(Command::Undo));
    assert_eq!(editor.scene().tracks[0].times, [0.0, 2.0]);
}

#[test]
fn tracks_follow_a_renamed_copied_or_deleted_object() {
    let mut editor = moving_box();
    editor.rename(editor.selection().unwrap(), "Crate");
    editor.finish(Command::Duplicate);
    let text = editor
        .document()
        .file()
        .original
        .rewritten(editor.scene(), "a.toml".as_ref())
        .unwrap()
        .text;
    assert!(
        text.contains("target = \"object.Crate.position\"")
            && text.matches("[[track]]").count() == 2,
        "{text}"
    );
    editor.select_rows(&["Crate"]);
    editor.finish(Command::Delete);
    assert_eq!(editor.scene().tracks.len(), 1);
    editor.finish(Command::Undo);
    assert_eq!(editor.scene().tracks.len(), 2);
}

#[test]
fn the_camera_is_keyed_as_a_whole_and_then_follows_its_tracks() {
    let mut editor =
        with_scene("[camera]\nposition = [0, 0, 4]\n[[object]]\nshape = { type = 'box' }");
    editor.select(None);
    editor.unfold_all();
    editor.toggle_keyframe(&editor.field("Position"));
    editor.scrub(2.0);
    editor.run(Command::FromRight);
    let end = editor.camera();
    editor.toggle_keyframe(&editor.field("Position"));
    editor.scrub(1.0);
    assert!(editor.camera().position.abs_diff_eq((4.0 * DVec3::Z).midpoint(end.position), 1e-9));
    editor.scrub(2.0);
    assert!(editor.camera().front().abs_diff_eq(end.front(), 1e-9));
}

#[test]
fn a_model_plays_its_first_clip_and_another_can_be_chosen() {
    let mut editor = opened(ARM);
    assert!(editor.is_moving() && !editor.has_unsaved_changes());
    let clip = editor.field("Clip");
    assert_eq!(
        (clip.chosen(), clip.texts()),
        (1, ["Rest pose", "Bend, 2 s", "Swell, 1 s"].map(String::from).into())
    );
    editor.choose(&clip, 2);
    editor.settle();
    assert_eq!(editor.workspace().viewport.playback().length(), Some(1.0));
    editor.choose(&clip, 0);
    editor.settle();
    assert!(!editor.is_moving());
}

#[test]
fn whole_turns_survive_a_new_parent() {
    for parent in ["[0, 120, 0]", "[30, 0, 50]"] {
        let mut editor = with_scene(&format!(
            "[[object]]\nname = 'Base'\nrotation = {parent}\n[[object]]\nname = 'Top'\nshape.type = 'box'\n\
             [[track]]\ntarget = 'object.Top.rotation'\ntimes = [0, 2]\nvalues = [[0, 0, 0], [0, 720, 0]]"
        ));
        editor.select_rows(&["Top"]);
        editor.drop_at("Base", DropPlace::Into);
        for time in [0.0, 0.33, 1.2, 1.9] {
            let found = editor.scene().world_transform(editor.selection(), time).rotation();
            let wanted = glam::DQuat::from_rotation_y(time * std::f64::consts::TAU);
            assert!(found.angle_between(wanted) < 1e-5, "{parent} at {time}");
        }
    }
}

#[test]
fn a_group_that_moves_is_not_dissolved() {
    let mut editor = opened("example:circling-lamp");
    editor.select_rows(&["Arm"]);
    editor.finish(Command::Ungroup);
    assert!(editor.notice().contains("its motion would be lost") && !editor.has_unsaved_changes());
}

#[test]
fn a_keyframe_between_two_milliseconds_can_be_deleted() {
    let mut editor =
        with_scene("[[track]]\ntarget = 'camera.fov'\ntimes = [0, 0.3333]\nvalues = [30, 60]");
    editor.run(Command::Rewind);
    editor.finish(Command::NextKeyframe);
    editor.finish(Command::DeleteKeyframe);
    assert_eq!(editor.scene().tracks[0].times, [0.0]);
}

#[test]
fn keying_the_lens_of_a_framed_view_keeps_that_view() {
    let mut editor = opened("shape:torus");
    let camera = editor.camera();
    editor.unfold_all();
    editor.toggle_keyframe(&editor.field("Field of view"));
    assert!(
        !editor.scene().tracks.is_empty()
            && editor.camera().position.abs_diff_eq(camera.position, 1e-6)
    );
}

#[test]
fn a_parent_that_would_shear_an_object_is_refused() {
    for (keys, is_refused) in [
        ("rotation = [0, 0, 30]", true),
        ("spin = [0, 0, 9]", true),
        ("rotation = [0, 0, 90]", false),
    ] {
        let mut editor = with_scene(&format!(
            "[[object]]\nname = 'Base'\nscale = [3, 1, 1]\n[[object]]\nname = 'Top'\nshape.type = 'box'\n{keys}"
        ));
        editor.select_rows(&["Top"]);
        editor.drop_at("Base", DropPlace::Into);
        assert_eq!(editor.scene().objects[1].parent.is_none(), is_refused, "{keys}");
        assert!(!is_refused || editor.notice().contains("would change its shape"));
    }
}

#[test]
fn a_last_step_is_shown_for_as_long_as_the_one_before() {
    let mut editor = with_scene(
        "[[object]]\nshape.type = 'box'\n[[track]]\ntarget = 'object.0.scale'\ntimes = [0, 1, 2]\n\
         values = [1, 2, 3]\ninterpolation = 'step'",
    );
    editor.settle();
    let motion = editor.document().render_scene().unwrap().motion.clone().unwrap();
    assert_eq!(motion.period(), Some((3.0, true)));
}

#[test]
fn resetting_a_keyed_field_of_the_camera_removes_its_track() {
    let mut editor = with_scene(
        "camera.fov = 50\n[[track]]\ntarget = 'camera.fov'\ntimes = [0, 1]\nvalues = [30, 60]",
    );
    editor.unfold_all();
    editor.reset_field(&editor.field("Field of view"));
    assert!(editor.scene().tracks.is_empty());
}
