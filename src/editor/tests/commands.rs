use super::*;
use crate::param::ImageSource;
use crate::scene::material::DIFFUSE_MAP;

#[test]
fn the_window_names_exactly_the_commands_that_exist() {
    let names_in = |text: &'static str, prefix: &str| {
        let lines = text.lines().filter_map(|line| line.trim().strip_prefix(prefix));
        let mut names = Vec::from_iter(lines.map(|name| name.trim_end_matches(',')));
        names.sort_unstable();
        names
    };
    let (_, rest) = include_str!("../commands.rs").split_once("pub enum Command {\n").unwrap();
    let known = names_in(rest.split_once("\n}").unwrap().0, "");
    assert_eq!(
        names_in(include_str!("../../../qml/menus/Commands.qml"), "command: Studio."),
        known
    );
}

#[test]
fn undoing_a_drop_brings_back_the_selection() {
    let mut editor = with_scene(
        "camera = {}\n[[object]]\nshape.type = 'box'\n[[object]]\nshape.type = 'box'\nposition = [5, 0, 0]",
    );
    let [middle, aside] = [0, 1].map(|index| Some(editor.scene().objects[index].id));
    editor.select(aside);
    editor.drop_files(vec!["tests/fixtures/version-1/tile.png".into()], CENTRE);
    editor.settle();
    assert_eq!(editor.selection(), middle);
    editor.run(Command::Undo);
    assert_eq!(editor.selection(), aside);
}

#[test]
fn a_click_selects_what_is_under_it() {
    let mut editor = opened("example:earth");
    editor.stroke(Button::Left, NONE, CORNER, CORNER);
    assert_eq!(editor.selection(), None);
    editor.stroke(Button::Left, NONE, CENTRE, CENTRE);
    assert_eq!(editor.selected_object().unwrap().name(), "Earth");
}

#[test]
fn added_and_copied_things_get_free_names_and_places() {
    let mut editor = opened("shape:box");
    editor.pick(MenuList::AddShape, "box");
    editor.settle();
    editor.run(Command::Duplicate);
    editor.pick(MenuList::AddLight, "flashlight");
    assert_eq!(editor.names(), ["Box", "Box 2", "Box 3", "Flashlight"]);
    let places: Vec<_> =
        editor.scene().objects.iter().map(|object| object.transform().position.x).collect();
    assert!(places.windows(2).all(|pair| pair[1] - pair[0] > 1.0), "{places:?}");
    editor.run(Command::Delete);
    assert_eq!(editor.scene().lights, Some(Vec::new()));
    editor.run(Command::DefaultLights);
    assert_eq!(editor.scene().lights, None);
}

#[test]
fn a_65th_light_is_refused_with_a_message() {
    let mut editor = opened("shape:box");
    (0..65).for_each(|_| editor.pick(MenuList::AddLight, "point"));
    assert_eq!(editor.scene().lights().len(), 64);
    assert!(editor.notice().contains("limit is 64"));
}

#[test]
fn a_bad_input_keeps_the_last_picture() {
    let mut editor = opened("example:can");
    let frame = editor.frame();
    editor.open(OpenRequest::of("gone.toml"));
    editor.settle();
    assert!(editor.frame() == frame && editor.notice().contains("does not exist"));
}

#[test]
fn an_image_dropped_on_an_object_becomes_its_map_or_a_placeholder() {
    let mut editor = opened("shape:sphere");
    editor.drop_files(vec!["/gone/纹理 #1%.png".into()], CENTRE);
    editor.settle();
    let source = ImageSource::File(std::path::Path::new("/gone/纹理 #1%.png").into());
    assert_eq!(editor.scene().objects[0].material.image(&DIFFUSE_MAP), Some(&source));
    assert_eq!(
        *editor.render_scene().unwrap().images[&source]
            .pixels(crate::formats::image::Usage::Data)
            .unwrap(),
        crate::formats::image::placeholder().into()
    );
    assert!(editor.notice().contains("纹理 #1%.png"));
    editor.reset_field(&editor.field("Diffuse map"));
    editor.settle();
    assert_eq!(editor.notice(), "");
}

#[test]
fn cancelling_takes_back_the_edit_that_is_being_built() {
    let mut editor = opened("shape:sphere");
    editor.type_in(&editor.field("Segments"), 0, "9000");
    editor.send(Input::CancelJob);
    assert!(editor.workspace().foreground_job().is_none());
    assert_eq!(editor.field("Segments").texts(), ["60"]);
}

#[test]
fn the_examples_menu_offers_every_example() {
    let examples = crate::formats::builtin::EXAMPLES.iter().map(|(name, _)| *name);
    assert!(examples.eq(menus::EXAMPLES.map(|example| example.word)));
    let shaders = crate::formats::builtin::SHADER_EXAMPLES.iter().map(|(name, _)| *name);
    assert!(shaders.eq(menus::SHADER_EXAMPLES.map(|example| example.word)));
}

#[test]
fn a_new_light_is_in_view() {
    for input in ["shape:sphere", "example:shapes", "example:six-lights"] {
        let mut editor = opened(input);
        for _ in 0..5 {
            editor.pick(MenuList::AddLight, "spot");
            let pixel = editor.screen().pixel(editor.subject().unwrap().position).unwrap();
            assert!((pixel / CENTRE - 1.0).abs().max_element() < 0.8, "{input}: {pixel}");
        }
    }
}
