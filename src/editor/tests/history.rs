use super::*;
use crate::edit::HistoryDirection;

#[test]
fn a_drag_is_one_step_with_a_name_and_looking_round_is_none() {
    let mut editor = opened("example:earth");
    let first = editor.scene().clone();
    editor.stroke(Button::Left, NONE, CORNER, CORNER - 80.0);
    editor.run(Command::Orthographic);
    editor.choose(&editor.field("Camera"), 1);
    assert_eq!(
        (editor.next_step(HistoryDirection::Back), editor.has_unsaved_changes()),
        (None, false)
    );

    editor.stroke(Button::Left, NONE, CENTRE, CENTRE + 100.0);
    let turned = editor.scene().clone();
    let camera = editor.camera();
    assert_eq!(editor.next_step(HistoryDirection::Back), Some("Turn Earth"));
    assert_eq!(status::title(editor.workspace()), "example:earth* – Shapelight");
    editor.run(Command::Undo);
    assert!(*editor.scene() == first && editor.camera() == camera);
    assert_eq!(status::title(editor.workspace()), "example:earth – Shapelight");
    assert_eq!(
        [HistoryDirection::Back, HistoryDirection::Forward].map(|way| editor.next_step(way)),
        [None, Some("Turn Earth")]
    );
    editor.run(Command::Redo);
    assert_eq!(*editor.scene(), turned);
}

#[test]
fn undoing_a_deletion_brings_back_the_place_and_the_selection() {
    let mut editor = opened("example:shapes");
    let names = editor.names();
    let id = editor.scene().objects[1].id;
    editor.select(Some(id));
    editor.run(Command::Delete);
    editor.run(Command::Undo);
    assert_eq!((editor.names(), editor.selection()), (names, Some(id)));
    editor.run(Command::Hide);
    assert_eq!(editor.next_step(HistoryDirection::Forward), None);
}

#[test]
fn a_cancelled_build_leaves_no_step_behind_but_can_be_redone() {
    let mut editor = opened("shape:sphere");
    editor.type_in(&editor.field("Segments"), 0, "9000");
    editor.send(Input::CancelJob);
    assert_eq!(
        [HistoryDirection::Back, HistoryDirection::Forward].map(|way| editor.next_step(way)),
        [None, Some("Change Segments")]
    );
}

#[test]
fn rows_are_renamed_hidden_and_reordered() {
    let mut editor = opened("shape:box");
    editor.pick(MenuList::AddShape, "cone");
    editor.pick(MenuList::AddLight, "point");
    let cone = editor.scene().objects[1].id;
    editor.rename(cone, " Hat ");
    editor.select(Some(cone));
    editor.run(Command::Raise);
    editor.run(Command::Hide);
    editor.settle();
    assert_eq!(editor.names(), ["Hat", "Box", "Point light"]);
    assert_eq!(editor.render_scene().unwrap().triangles, 12);
    editor.drop_at("Point light", DropPlace::After);
    assert_eq!(editor.names(), ["Box", "Hat", "Point light"], "objects stay above the lights");
}

#[test]
fn cancelling_back_to_the_middle_of_a_drag_can_be_undone() {
    let mut editor = opened("shape:sphere");
    editor.send(Input::BeginGesture);
    editor.drag_field(&editor.field("Segments"), 0, 40.0);
    editor.settle();
    editor.drag_field(&editor.field("Segments"), 0, 80.0);
    editor.send(Input::EndGesture);
    editor.rename(editor.scene().objects[0].id, "Ball");
    editor.send(Input::CancelJob);
    assert_eq!(editor.field("Segments").texts(), ["70"]);
    editor.run(Command::Undo);
    assert_eq!(editor.names(), ["Ball"]);
}

#[test]
fn a_trembling_right_click_leaves_the_camera_and_a_drag_keeps_its_object() {
    let mut editor = opened("shape:sphere");
    assert!(editor.stroke(Button::Right, NONE, CORNER, CORNER + 1.0));
    assert_eq!(editor.document().camera().table_to_save(), None);
    editor.send(Input::BeginGesture);
    editor.run(Command::Delete);
    assert_eq!(editor.names(), ["Sphere"]);
}
