//! The order in which messages take effect, and what they say has to be refreshed.

use super::*;

const PAIR: &str = "camera.position = [0, 0, 9]\n\
    [[object]]\nname = 'Middle'\nshape.type = 'sphere'\n\
    [[object]]\nname = 'Aside'\nshape.type = 'box'\nposition = [3, 0, 0]\n";

fn pointer(event: PointerEvent) -> Message {
    Message::Input(Input::Pointer(event))
}

#[test]
fn a_command_waits_for_the_pick_of_the_click_before_it() {
    let mut editor = with_scene(PAIR);
    editor.select(Some(editor.scene().objects[1].id));
    editor.update(pointer(PointerEvent::Press(Button::Left, NONE, CENTRE)));
    editor.update(pointer(PointerEvent::Release(Button::Left, CENTRE)));
    editor.update(Message::Input(Input::Command(Command::Delete)));
    assert_eq!(editor.names(), ["Middle", "Aside"], "no result is taken before the wake");
    editor.settle();
    assert_eq!(editor.names(), ["Aside"]);
}

#[test]
fn a_mouse_move_refreshes_only_what_it_changes() {
    let mut editor = with_scene(PAIR);
    editor.select(Some(editor.scene().objects[0].id));
    let move_to = |editor: &mut Editor, at| editor.update(pointer(PointerEvent::Move(NONE, at)));
    assert_eq!(move_to(&mut editor, CORNER), Views::empty());
    let on_a_ring = CENTRE + dvec2(59.4, 59.4);
    assert_eq!(move_to(&mut editor, on_a_ring), Views::FRAME);

    editor.press(Button::Left, NONE, CORNER);
    assert_eq!(move_to(&mut editor, CORNER - 20.0), Views::FRAME | Views::READOUT | Views::STATUS);
    editor.unfold_all();
    assert!(move_to(&mut editor, CORNER - 40.0).contains(Views::SIDEBAR), "it shows the camera");
    editor.release(Button::Left, CORNER - 40.0);

    editor.press(Button::Left, NONE, CENTRE);
    assert_eq!(move_to(&mut editor, CENTRE + 30.0), Views::all(), "the scene is edited");
}

/// All that the window shows in one of its parts, as text.
fn shown(editor: &Editor, view: Views) -> String {
    let workspace = editor.workspace();
    match view {
        Views::TITLE => status::title(workspace),
        Views::READOUT => format!("{:?}", status::readout(workspace)),
        Views::SIDEBAR => format!("{:?}", editor.fields()),
        Views::STATUS => {
            [status::hint, status::badge, status::statistics].map(|text| text(workspace)).concat()
        }
        Views::CARDS => [Card::Probe, Card::Findings, Card::Lesson]
            .map(|card| crate::explain::as_text(&editor.card(card)))
            .concat(),
        Views::SCENE_LIST => format!("{:?} {:?}", editor.names(), editor.selection()),
        Views::MENUS => {
            let commands = [Command::Save, Command::Undo, Command::Delete, Command::Orthographic];
            let state =
                |command: Command| (command.is_enabled(workspace), command.is_checked(workspace));
            format!("{:?}", commands.map(state))
        }
        Views::SHEETS => format!("{} {:?}", workspace.modals.count(), editor.form_fields()),
        // The caller compares frames itself.
        _ => String::new(),
    }
}

#[test]
fn a_part_that_is_not_refreshed_has_not_changed() {
    let features = "tests/fixtures/models/features.gltf";
    for (input, is_unfolded) in
        [("example:earth", false), ("example:earth", true), (features, false)]
    {
        let mut editor = opened(input);
        if is_unfolded {
            editor.unfold_all();
            editor.run(Command::Probe);
        }
        editor.finish(Command::Findings);
        for step in 0..40 {
            let at = CENTRE + DVec2::from_angle(f64::from(step)) * 6.0 * f64::from(step);
            let message = match step % 5 {
                _ if step == 20 => pointer(PointerEvent::Press(Button::Right, NONE, at)),
                0 => Message::Tick(editor.workspace().viewport.now() + Duration::from_millis(50)),
                1 => Message::Input(Input::Wheel { notches: 1.0, modifiers: NONE, at }),
                2 => {
                    let anti_aliasing = crate::render::AntiAliasing::Msaa(step);
                    Message::FrameDrawn(Ok(Box::new(Report { anti_aliasing, ..Report::default() })))
                }
                _ => pointer(PointerEvent::Move(NONE, at)),
            };
            let frame = (editor.frame(), editor.is_moving());
            let before =
                Vec::from_iter(Views::all().iter().map(|view| (view, shown(&editor, view))));
            let stale = editor.update(message);
            assert!(stale.contains(Views::FRAME) || frame == (editor.frame(), editor.is_moving()));
            for (view, text) in before.into_iter().filter(|(view, _)| !stale.contains(*view)) {
                assert_eq!(shown(&editor, view), text, "{input}, step {step}: {view:?}");
            }
        }
    }
}

#[test]
fn quitting_waits_for_a_running_save_and_for_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, settings] = ["a.toml", "settings.json"].map(|name| folder.path().join(name));
    let system = SystemAccess { preferences: Some(settings.clone()), ..SystemAccess::default() };
    let mut editor = opened_with(system, "shape:box");
    editor.save_to(scene.clone());
    editor.send(Input::Quit(Some(glam::uvec2(801, 602))));
    editor.shut_down();
    assert!(std::fs::read_to_string(scene).unwrap().contains("box"));
    assert!(std::fs::read_to_string(settings).unwrap().contains("801"));
}
