//! Any sequence of edits can be undone, redone, saved and read again.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::edit::HistoryDirection;

const SCENES: [&str; 8] = [
    "tests/fixtures/version-1/shaders.toml",
    "tests/fixtures/version-1/models.toml",
    "tests/fixtures/version-1/materials.toml",
    "tests/fixtures/spellings.toml",
    "tests/fixtures/brackets.toml",
    "tests/fixtures/version-1/scene.toml",
    "example:shapes",
    "shape:box",
];
const COMMANDS: [Command; 13] = [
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
    let row = |index: Index, editor: &Editor| index.index(editor.list_rows().len() + 1);
    match kind {
        0 => editor.pick(MenuList::AddShape, &word(MenuList::AddShape)),
        1 => editor.pick(MenuList::AddLight, &word(MenuList::AddLight)),
        2 => editor.pick(MenuList::ChangeShape, &word(MenuList::AddShape)),
        3 | 4 => editor.select(editor.list_rows().get(row(a, editor)).map(|row| row.id)),
        5..8 => editor.run(COMMANDS[a.index(COMMANDS.len())]),
        8 => {
            if let Some(id) = editor.selection() {
                editor.send(Input::MoveToRow(id, row(b, editor)));
            }
        }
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

/// The scene without its ids, which a file does not hold.
fn anonymous(mut scene: Scene) -> Scene {
    scene.objects.iter_mut().for_each(|object| Arc::make_mut(object).id = Id::default());
    scene.lights.iter_mut().flatten().for_each(|light| Arc::make_mut(light).id = Id::default());
    scene
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_all_gives_the_first_text_and_a_saved_scene_reads_back_the_same(
        input in prop::sample::select(&SCENES[..]),
        actions in prop::collection::vec((0..20u8, any::<[Index; 3]>()), 0..40),
    ) {
        let mut editor = opened(input);
        let text = |editor: &Editor, scene: &Scene| {
            editor.document().file().original.rewritten(scene, Path::new("tests/other.toml")).unwrap()
        };
        let (first, first_text) = (editor.scene().clone(), text(&editor, editor.scene()).text);
        actions.into_iter().for_each(|(kind, indices)| act(&mut editor, kind, indices));

        let last = Scene { camera: editor.document().camera().table_to_save(), ..Scene::clone(editor.scene()) };
        let saved = text(&editor, &last);
        let read = saved.read(&[]).map(|(scene, _)| anonymous(scene));
        prop_assert_eq!(read, Ok(anonymous(last)), "{}", saved.text);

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
