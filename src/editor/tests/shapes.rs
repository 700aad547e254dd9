use super::*;

#[test]
fn a_tolerance_and_a_count_take_each_others_place() {
    let mut editor = opened("shape:cylinder");
    editor.type_in(&editor.field("Segments"), 0, "6");
    assert_eq!(editor.field("Tolerance").texts(), ["0.134"], "1 − cos 30°");
    editor.type_in(&editor.field("Tolerance"), 0, "0.08");
    assert_eq!(
        (editor.field("Segments").texts(), editor.field("Segments").can_reset),
        (vec!["8".into()], false)
    );
    assert!(
        editor.type_in(&editor.field("Segments"), 0, "9") && !editor.field("Tolerance").can_reset
    );
}

#[test]
fn any_shape_can_be_changed_to_any_other_and_keeps_what_suits_it() {
    let mut editor = with_scene(
        "[[object]]\nshape = { type = 'cylinder', radius = 3, segments = 5, normals = 'flat' }",
    );
    editor.pick(MenuList::ChangeShape, "torus");
    assert_eq!(
        ["Radius", "Tube", "Segments"].map(|label| editor.field(label).texts().concat()),
        ["3", "0.9", "5"]
    );
    let words = MenuList::AddShape.entries();
    for (from, to) in words.iter().flat_map(|from| words.iter().map(move |to| (from, to))) {
        editor.pick(MenuList::ChangeShape, &from.0);
        editor.pick(MenuList::ChangeShape, &to.0);
        assert_eq!(editor.list_rows()[0].icon, to.0);
    }
}

#[test]
fn the_points_of_a_profile_are_dragged_added_and_removed() {
    let mut editor =
        with_scene("[[object]]\nshape = { type = 'lathe', profile = [[1, -2], [1, 2]] }");
    let profile = |editor: &Editor| editor.field("Profile").control.numbers();
    // The graph is 5 units high and 6 wide.
    let Control::Profile { positions, .. } = editor.field("Profile").control else { panic!() };
    assert!(positions[1].abs_diff_eq(dvec2(2.0 / 3.0, 0.1), 1e-9));
    assert_eq!(editor.field("Profile").texts()[1], "1, 2");
    editor.send(Input::BeginGesture);
    for place in [dvec2(0.9, 0.0), dvec2(0.75, 0.3)] {
        editor.move_point(&editor.field("Profile"), 1, place);
    }
    editor.send(Input::EndGesture);
    assert_eq!(profile(&editor), [1.0, -2.0, 1.5, 1.0]);
    editor.run(Command::Undo);
    editor.add_point(&editor.field("Profile"), dvec2(0.55, 0.5));
    editor.remove_point(&editor.field("Profile"), 0);
    editor.remove_point(&editor.field("Profile"), 0);
    assert_eq!(profile(&editor), [0.3, 0.0, 1.0, 2.0]);
    assert!(editor.field("Profile").refusal.contains("encloses nothing"));
}

#[test]
fn the_measure_section_follows_the_selection_and_its_edits() {
    let mut editor = opened("shape:cylinder");
    editor.choose(&editor.field("Measure"), 1);
    editor.type_in(&editor.field("Segments"), 0, "4");
    editor.settle();
    // A square prism has 2/π of its cylinder's volume.
    assert_eq!(editor.field("Volume").texts(), ["4 (36% below exact)"]);
    editor.pick(MenuList::AddShape, "box");
    editor.select(None);
    editor.settle();
    assert_eq!(
        ["Objects", "Triangles", "Highest"].map(|label| editor.field(label).texts().concat()),
        ["2", "24", "3, 1, 1"]
    );
}

#[test]
fn the_selection_is_exported_in_the_format_that_the_name_ends_in() {
    let mut editor = opened("example:shapes");
    let folder = tempfile::tempdir().unwrap();
    editor.select(Some(editor.scene().objects[0].id));
    editor.run(Command::Export);
    let path = folder.path().join("die.stl");
    editor.type_in(&editor.form_fields()[0], 0, path.to_str().unwrap());
    let labels: Vec<_> = editor.form_fields().into_iter().map(|field| field.label).collect();
    assert_eq!(labels[3..], ["Selection only", "As text", "Scale", "Z up", "On the bed"]);
    editor.choose(&editor.form_fields()[3], 1);
    editor.submit_form();
    editor.settle();
    assert_eq!(path.metadata().unwrap().len(), 84 + 12 * 50);
    assert!(editor.notice().contains("textures") && !editor.has_error());

    editor.run(Command::Export);
    editor.type_in(&editor.form_fields()[0], 0, folder.path().join("die.glb").to_str().unwrap());
    editor.submit_form();
    editor.settle();
    assert!(!editor.notice().contains("textures"));
}

#[test]
fn a_profile_that_is_a_ring_stays_one() {
    let mut editor = with_scene(
        "[[object]]\nshape = { type = 'lathe', profile = [[1, -2], [2, -2], [2, 2], [1, 2], [1, -2]] }",
    );
    editor.move_point(&editor.field("Profile"), 0, dvec2(0.55, 0.5));
    assert_eq!(editor.field("Profile").control.numbers()[8..], [0.3, 0.0]);
    editor.remove_point(&editor.field("Profile"), 4);
    assert_eq!(
        editor.field("Profile").control.numbers(),
        [1.0, 2.0, 2.0, -2.0, 2.0, 2.0, 1.0, 2.0]
    );
}

#[test]
fn a_coarse_mesh_stands_in_only_while_a_field_is_dragged_and_frames_are_slow() {
    let drawn =
        |editor: &Editor| editor.render_scene().unwrap().batches[0].mesh_asset.mesh.triangles.len();
    for (milliseconds, is_coarse) in [(5, false), (500, true)] {
        let mut editor =
            with_scene("[[object]]\nshape = { type = 'sphere', segments = 100, rings = 501 }");
        let time = Duration::from_millis(milliseconds);
        editor.frame_drawn(Ok(Report { time, ..Report::default() }));
        editor.send(Input::BeginGesture);
        editor.drag_field(&editor.field("Segments"), 0, 40.0);
        editor.settle();
        assert_eq!(
            (drawn(&editor) <= 40_000, editor.is_enabled(Command::Export)),
            (is_coarse, !is_coarse)
        );
        assert!(status::statistics(editor.workspace()).starts_with("110,000 triangles"));
        editor.send(Input::EndGesture);
        editor.settle();
        assert_eq!(drawn(&editor), 110_000);
    }
}
