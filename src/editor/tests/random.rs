//! Any sequence of edits can be undone, redone, saved and read again.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::edit::HistoryDirection;

const SCENES: [&str; 10] = [
    "tests/fixtures/version-1/motion.toml",
    "example:sun-earth-moon",
    "tests/fixtures/version-1/shaders.toml",
    "tests/fixtures/version-1/models.toml",
    "tests/fixtures/version-1/materials.toml",
    "tests/fixtures/spellings.toml",
    "tests/fixtures/brackets.toml",
    "tests/fixtures/version-1/scene.toml",
    "example:shapes",
    "shape:box",
];
const COMMANDS: [Command; 19] = [
    Command::Group,
    Command::Ungroup,
    Command::DropToFloor,
    Command::NextKeyframe,
    Command::DeleteKeyframe,
    Command::Isolate,
    Command::Undo,
    Command::Redo,
    Command::Duplicate,
    Command::Delete,
    Command::Hide,
    Command::Raise,
    Command::Lower,
    Command::Turn,
    Command::Move,
    Command::Scale,
    Command::Wireframe,
    Command::DefaultLights,
    Command::Escape,
];
const TEXTS: [&str; 9] =
    ["0", "1", "0.25", "7", "-3,5", "1e-3", "名 \"a\" # \\ '", "", "two\nlines"];

fn act(editor: &mut Editor, kind: u8, [a, b, c]: [Index; 3]) {
    let word = |list: MenuList| a.get(&list.entries()).0.clone();
    let field = a.get(&editor.fields()).clone();
    let rows = editor.list_rows();
    let row = |index: Index| rows.get(index.index(rows.len() + 1)).map(|row| row.key);
    match kind {
        0 => editor.pick(MenuList::AddShape, &word(MenuList::AddShape)),
        1 => editor.pick(MenuList::AddLight, &word(MenuList::AddLight)),
        2 => editor.pick(MenuList::ChangeShape, &word(MenuList::AddShape)),
        3 | 4 => editor.select(row(a).map(|key| key.id)),
        5..8 | 20 => editor.run(COMMANDS[a.index(COMMANDS.len())]),
        8 | 21 => {
            let place = [DropPlace::Before, DropPlace::Into, DropPlace::After][c.index(3)];
            if let Some(key) = row(b)
                .filter(|key| place != DropPlace::Into || editor.scene().object(key.id).is_some())
            {
                editor.send(Input::List(ListInput::Drop(key, place)));
            }
        }
        22 | 23 => {
            let modifiers = Modifiers { control: kind == 22, shift: kind == 23, alt: false };
            row(a)
                .into_iter()
                .for_each(|key| editor.send(Input::List(ListInput::Select(key, modifiers))));
        }
        24..27 => editor.toggle_keyframe(&field),
        27 => editor.scrub(b.index(40) as f64 / 8.0),
        28 if !editor.scene().tracks.is_empty() => {
            let track = a.get(&editor.scene().tracks).clone();
            editor.drag_timeline(Some(track.id), *b.get(&track.times), c.index(50) as f64 / 10.0);
            editor.pick(MenuList::Interpolations, &word(MenuList::Interpolations));
        }
        29 => editor.pick(MenuList::Alignments, &word(MenuList::Alignments)),
        30 => row(a).into_iter().for_each(|key| {
            editor.send(Input::List(ListInput::Rename(key, TEXTS[c.index(TEXTS.len())].into())))
        }),
        31 => row(a)
            .into_iter()
            .for_each(|key| editor.send(Input::List(ListInput::ToggleHidden(key)))),
        9 if field.can_reset => editor.reset_field(&field),
        10 => {
            let from = editor
                .subject()
                .and_then(|subject| editor.screen().pixel(subject.position))
                .unwrap_or(CENTRE);
            let offset =
                |index: Index| dvec2(index.index(200) as f64, index.index(199) as f64 / 2.0) - 70.0;
            editor.stroke(Button::Left, NONE, from + offset(b), from + offset(c));
        }
        _ => match field.control {
            Control::Profile { .. } => {
                editor.add_point(&field, dvec2(0.6, b.index(100) as f64 / 100.0))
            }
            Control::Color { .. } if kind < 14 => editor.pick_color(&field, "#12ab34"),
            Control::Numbers(_)
            | Control::Slider { .. }
            | Control::Color { .. }
            | Control::Text(_) => {
                _ = editor.type_in(&field, b.index(3), TEXTS[c.index(TEXTS.len())])
            }
            Control::Image { .. } if kind < 14 => {
                editor.pick_file(&field, Path::new("tests/fixtures/version-1/tile.png"))
            }
            Control::Image { .. } => editor.pick_builtin_image(&field, ["die-1", ""][b.index(2)]),
            Control::Button(_) => {}
            Control::Preset(_) => editor.choose(&field, b.index(36)),
            _ => editor.choose(&field, b.index(4)),
        },
    }
    editor.settle();
}

/// A scene that was read, with the ids of `model`, which a file does not hold.
fn with_ids_of(mut scene: Scene, model: &Scene) -> Scene {
    let ids = |scene: &Scene| {
        let objects = scene.objects.iter().map(|object| object.id);
        let lights = scene.lights().iter().map(|light| light.id);
        Vec::from_iter(objects.chain(lights).chain(scene.tracks.iter().map(|track| track.id)))
    };
    let new_ids =
        std::collections::HashMap::<_, _>::from_iter(ids(&scene).into_iter().zip(ids(model)));
    let new = |id: Id| new_ids.get(&id).copied().unwrap_or(id);
    for object in scene.objects.iter_mut().map(Arc::make_mut) {
        (object.id, object.parent) = (new(object.id), object.parent.map(new));
    }
    for light in scene.lights.iter_mut().flatten().map(Arc::make_mut) {
        (light.id, light.parent) = (new(light.id), light.parent.map(new));
    }
    for track in scene.tracks.iter_mut().map(Arc::make_mut) {
        (track.id, track.target) = (new(track.id), track.target.of(track.target.owner().map(new)));
    }
    scene
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 250,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_all_gives_the_first_text_and_a_saved_scene_reads_back_the_same(
        input in prop::sample::select(&SCENES[..]),
        actions in prop::collection::vec((0..32u8, any::<[Index; 3]>()), 0..40),
    ) {
        let mut editor = opened(input);
        let text = |editor: &Editor, scene: &Scene| {
            editor.document().file().original.rewritten(scene, Path::new("tests/other.toml")).unwrap()
        };
        let (first, first_text) = (editor.scene().clone(), text(&editor, editor.scene()).text);
        actions.into_iter().for_each(|(kind, indices)| act(&mut editor, kind, indices));

        let last = Scene { camera: editor.document().camera().table_to_save(), ..Scene::clone(editor.scene()) };
        let saved = text(&editor, &last);
        let read = saved.read(&[]).map(|(scene, _)| with_ids_of(scene, &last));
        prop_assert_eq!(read, Ok(last), "{}", saved.text);

        let last = editor.scene().clone();
        let mut steps = 0;
        while editor.next_step(HistoryDirection::Back).is_some() {
            editor.run(Command::Undo);
            steps += 1;
        }
        prop_assert!(*editor.scene() == first && !editor.has_unsaved_changes());
        prop_assert_eq!(text(&editor, editor.scene()).text, first_text);
        (0..steps).for_each(|_| editor.run(Command::Redo));
        prop_assert_eq!(editor.scene(), &last);
    }
}
