use super::*;

const HEAVY: &str = "[[object]]\nshape = { type = 'sphere', segments = 400, rings = 400 }";

impl Editor {
    fn drew_in(&mut self, milliseconds: u64) {
        let is_simplified = self.lod_triangle_count().is_some();
        let time = Duration::from_millis(milliseconds);
        self.frame_drawn(Ok(Report { time, is_simplified, ..Report::default() }));
    }

    /// The triangle count of the LOD that replaces the first mesh, if the frame has one.
    fn lod_triangle_count(&self) -> Option<usize> {
        Some(self.frame()?.with_lods(400)?.render_scene.batches[0].mesh_asset.mesh.triangles.len())
    }

    fn pull_slowly(&mut self) {
        self.drew_in(300);
        self.drew_in(300);
        let start = Instant::now();
        while self.render_scene().unwrap().lacks_lods() {
            assert!(start.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(5));
        }
        self.press(Button::Left, NONE, CORNER);
        assert_eq!(self.lod_triangle_count(), None);
        self.drag(NONE, CORNER - 20.0);
    }
}

#[test]
fn an_lod_is_drawn_until_the_motion_stops() {
    let mut editor = with_scene(HEAVY);
    editor.pull_slowly();
    assert!(editor.lod_triangle_count().unwrap() < 40_000 && editor.is_moving());
    // The LOD's quick frames say nothing about the full mesh.
    editor.drew_in(5);
    assert!(status::statistics(editor.workspace()).starts_with("319,200 triangles · simplified"));
    editor.pass(0.29);
    assert!(editor.lod_triangle_count().is_some());
    editor.pass(0.02);
    assert!(editor.lod_triangle_count().is_none() && !editor.is_moving());
    editor.drag(NONE, CORNER - 40.0);
    assert!(editor.lod_triangle_count().is_some());
    editor.release(Button::Left, CORNER - 40.0);
    assert_eq!(editor.lod_triangle_count(), None);
    editor.wheel(1.0, NONE, CENTRE);
    assert!(editor.lod_triangle_count().is_some());
}

#[test]
fn quick_frames_keep_the_real_mesh() {
    let mut editor = with_scene(HEAVY);
    editor.drew_in(10);
    assert!(editor.render_scene().unwrap().lacks_lods());
    editor.pull_slowly();
    editor.pass(1.0);
    editor.drew_in(10);
    editor.drew_in(300);
    editor.drag(NONE, CORNER - 40.0);
    assert_eq!(editor.lod_triangle_count(), None);
    editor.drew_in(10);
    editor.drew_in(5000);
    assert!(editor.lod_triangle_count().is_some());
    editor.pass(1.6);
    assert_eq!(editor.lod_triangle_count(), None);
}

#[test]
fn the_probe_and_views_of_triangles_keep_the_real_mesh() {
    let mut editor = with_scene(HEAVY);
    editor.pull_slowly();
    let mut frame = editor.frame().unwrap();
    frame.gizmos.probed = Some(CENTRE);
    assert!(frame.with_lods(400).is_none());
    editor.release(Button::Left, CORNER - 20.0);
    editor.run(Command::Wireframe);
    editor.settle();
    editor.wheel(1.0, NONE, CENTRE);
    assert!(editor.is_moving() && editor.lod_triangle_count().is_none());
}
