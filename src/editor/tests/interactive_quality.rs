use super::*;
use crate::frame::{Activity, Quality};

const HEAVY: &str = "[[object]]\nshape = { type = 'sphere', segments = 400, rings = 400 }";

impl Editor {
    fn activity(&self) -> Activity {
        self.workspace().viewport.activity(self.document())
    }

    fn drew_in(&mut self, milliseconds: u64) {
        let time = Duration::from_millis(milliseconds);
        self.frame_drawn(Ok(Report { time, ..Report::default() }));
        self.settle();
    }

    /// The triangle count of the LOD that replaces the first mesh in a draft, if one does.
    fn lod_triangle_count(&self) -> Option<usize> {
        let draft = self.frame()?.at_quality(Quality::FINE_DRAFT).with_lods(400)?;
        Some(draft.render_scene.batches[0].mesh_asset.mesh.triangles.len())
    }
}

#[test]
fn a_drag_lasts_until_the_pointer_rests_or_is_released() {
    let mut editor = with_scene(HEAVY);
    editor.press(Button::Left, NONE, CORNER);
    assert_eq!(editor.activity(), Activity::Rest);
    editor.drag(NONE, CORNER - 20.0);
    editor.pass(0.19);
    assert!(editor.activity() == Activity::Drag && editor.is_moving());
    editor.pass(0.02);
    assert!(editor.activity() == Activity::Rest && !editor.is_moving());
    editor.drag(NONE, CORNER - 40.0);
    assert_eq!(editor.activity(), Activity::Drag);
    editor.release(Button::Left, CORNER - 40.0);
    assert_eq!(editor.activity(), Activity::Rest);
    editor.wheel(1.0, NONE, CENTRE);
    assert_eq!(editor.activity(), Activity::Drag);
}

#[test]
fn a_spin_and_a_flight_are_motion_too() {
    let mut editor = with_scene(&format!("{HEAVY}\nspin = [0, 10, 0]"));
    assert_eq!(editor.activity(), Activity::Spin);
    editor.fly_key(Fly::Forward, NONE, true);
    assert_eq!(editor.activity(), Activity::Drag);
}

#[test]
fn slow_frames_get_lods_which_only_drafts_use() {
    let mut editor = with_scene(HEAVY);
    editor.drew_in(10);
    assert!(editor.render_scene().unwrap().lacks_lods());
    editor.drew_in(300);
    assert!(editor.lod_triangle_count().unwrap() < 40_000);
    assert!(editor.frame().unwrap().with_lods(400).is_none());

    let quality = Quality::drafts().nth(3).unwrap();
    editor.frame_drawn(Ok(Report { quality, is_simplified: true, ..Report::default() }));
    let statistics = status::statistics(editor.workspace());
    assert_eq!(statistics, "319,200 triangles · simplified · draft at 64%");
}

#[test]
fn the_probe_and_views_of_triangles_keep_the_real_mesh() {
    let mut editor = with_scene(HEAVY);
    editor.drew_in(300);
    let mut frame = editor.frame().unwrap().at_quality(Quality::FINE_DRAFT);
    assert!(frame.with_lods(400).is_some());
    frame.gizmos.probed = Some(CENTRE);
    assert!(frame.with_lods(400).is_none());
    editor.run(Command::Wireframe);
    editor.settle();
    assert_eq!(editor.lod_triangle_count(), None);
}
