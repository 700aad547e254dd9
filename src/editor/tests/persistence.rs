use std::fs;
use std::path::Path;

use super::*;
use crate::editor::field::Address;
use crate::formats::scene::SceneText;
use crate::scene::Camera;

const SCENE: &str = "# Mine\nversion = 1\n\n[camera]\nposition = [0, 0, 4] # near\ntarget = [0, 0, 0]\n\n\
    [[object]]\nshape = { type = 'Sphere', radius = 1.0 }\n";

struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::write(home.path("a.toml"), SCENE).unwrap();
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn copies(&self) -> usize {
        fs::read_dir(self.path("recovery")).map_or(0, |files| files.count() / 2)
    }

    /// The editor of a window that has opened `a.toml`.
    fn window(&self) -> Editor {
        let system = SystemAccess {
            preferences: Some(self.path("config/settings.json")),
            recovery: Some(self.path("recovery")),
            ..SystemAccess::default()
        };
        opened_with(system, self.path("a.toml"))
    }

    fn window_with_radius(&self, radius: &str) -> Editor {
        let mut editor = self.window();
        editor.type_in(&editor.field("Radius"), 0, radius);
        editor.settle();
        editor
    }
}

impl Editor {
    pub(super) fn asks(&self) -> &str {
        self.question().map_or("", |question| &question.title)
    }

    pub(super) fn say(&mut self, answer: &str) {
        self.answer(
            self.question().unwrap().answers.iter().position(|(label, _)| label == answer).unwrap(),
        );
        self.settle();
    }

    fn submit_name(&mut self, name: &Path) {
        self.type_in(&self.form_fields()[0], 0, name.to_str().unwrap());
        self.submit_form();
        self.settle();
    }
}

#[test]
fn a_save_changes_what_was_changed_and_the_camera_once_it_has_moved() {
    let home = Home::new();
    let mut editor = home.window_with_radius("2");
    editor.finish(Command::Save);
    let expected = SCENE.replace("1.0", "2");
    assert_eq!(
        (home.read("a.toml"), status::title(editor.workspace())),
        (expected.clone(), "a.toml – Shapelight".into())
    );
    editor.run(Command::FromRight);
    editor.finish(Command::Save);
    assert_eq!(home.read("a.toml"), expected.replace("[0, 0, 4]", "[4, 0, 0]"));
    editor.run(Command::Undo);
    editor.finish(Command::Save);
    assert_eq!(home.read("a.toml"), SCENE.replace("[0, 0, 4]", "[4, 0, 0]"));
}

#[test]
fn a_scene_without_a_camera_gets_one_only_when_it_has_moved() {
    let mut editor = opened("shape:box");
    editor.resize(dvec2(300.0, 900.0));
    assert_eq!(editor.document().camera().table_to_save(), None);
    for command in [Command::FromTop, Command::Orthographic, Command::FromLeft] {
        editor.run(command);
        let (saved, live) =
            (Camera::new(&editor.document().camera().table_to_save().unwrap()), editor.camera());
        assert!(
            saved.position.abs_diff_eq(live.position, 1e-3)
                && saved.up().abs_diff_eq(live.up(), 1e-6)
        );
        assert_eq!(saved.height.is_some(), live.height.is_some());
    }
}

#[test]
fn leaving_asks_about_unsaved_changes_and_waits_for_the_save() {
    let home = Home::new();
    let mut editor = home.window_with_radius("2");
    editor.run(Command::New);
    assert_eq!(editor.asks(), "Save the changes to a.toml?");
    editor.say("Cancel");
    editor.finish(Command::Save);
    assert_eq!(editor.names(), ["Sphere"], "the cancelled New is forgotten");

    editor.run(Command::Delete);
    editor.run(Command::New);
    editor.say("Don't Save");
    editor.pick(MenuList::AddShape, "cone");
    editor.send(Input::Quit(None));
    editor.say("Save");
    editor.submit_name(&home.path("a"));
    assert_eq!((editor.asks(), editor.is_finished()), ("Replace a.toml?", false));
    editor.say("Cancel");
    editor.submit_name(&home.path("b"));
    assert!(
        editor.is_finished()
            && home.read("b.toml").contains("cone")
            && home.read("a.toml").contains("Sphere")
    );
    assert_eq!(home.copies(), 0);
}

#[test]
fn a_file_that_changed_on_disk_is_overwritten_only_when_the_user_says_so() {
    let home = Home::new();
    let mut editor = home.window_with_radius("2");
    fs::write(home.path("a.toml"), "theirs").unwrap();
    editor.finish(Command::Save);
    assert_eq!(
        (editor.asks(), home.read("a.toml")),
        ("a.toml has changed on disk", "theirs".into())
    );
    editor.say("Overwrite");
    assert_eq!(home.read("a.toml"), SCENE.replace("1.0", "2"));
    fs::write(home.path("a.toml"), SCENE.replace("1.0", "3")).unwrap();
    editor.finish(Command::Save);
    editor.say("Reload");
    assert_eq!(editor.field("Radius").texts(), ["3"]);
}

#[test]
fn a_failed_save_keeps_the_edits_and_the_window() {
    let home = Home::new();
    let mut editor = home.window_with_radius("2");
    fs::remove_file(home.path("a.toml")).unwrap();
    fs::create_dir(home.path("a.toml")).unwrap();
    editor.send(Input::Quit(None));
    editor.say("Save");
    editor.say("Overwrite");
    assert!(editor.notice().contains("a.toml` cannot be written"), "{}", editor.notice());
    assert!(editor.has_unsaved_changes() && !editor.is_finished() && home.copies() == 1);
    editor.run(Command::SaveAs);
    editor.submit_name(&home.path("gone/b"));
    assert!(editor.form().refusal().starts_with("There is no folder"));
}

#[test]
fn an_image_is_still_found_after_save_as_and_after_recovery() {
    let home = Home::new();
    fs::create_dir(home.path("below")).unwrap();
    crate::formats::image::placeholder().save(home.path("map.png")).unwrap();
    let mut editor = home.window();
    editor.pick_file(&editor.field("Diffuse map"), &home.path("map.png"));
    editor.settle();
    drop(editor);
    let mut editor = home.window();
    editor.say("Recover");
    editor.run(Command::SaveAs);
    editor.submit_name(&home.path("below/b"));
    assert!(editor.notice().is_empty() && home.read("below/b.toml").contains("\"../map.png\""));
}

#[test]
fn each_window_has_its_own_copy_which_is_offered_once_the_window_has_died() {
    let home = Home::new();
    let (first, mut second) = (home.window_with_radius("2"), home.window_with_radius("3"));
    assert_eq!((home.copies(), second.asks()), (2, ""));
    drop(first);
    second.finish(Command::Undo);
    assert_eq!(home.copies(), 1);

    let mut third = home.window();
    assert_eq!((third.asks(), home.window().asks()), ("Recover a.toml?", ""));
    third.say("Not Now");
    let mut fourth = home.window();
    fourth.say("Recover");
    assert_eq!(
        (status::title(fourth.workspace()), home.copies()),
        ("a.toml* – Shapelight".into(), 1)
    );
    fourth.finish(Command::Save);
    assert_eq!((home.read("a.toml"), home.copies()), (SCENE.replace("1.0", "2"), 0));

    drop(home.window_with_radius("5"));
    home.window().say("Discard");
    assert_eq!(home.copies(), 0);
}

#[test]
fn a_recovery_folder_that_cannot_be_made_is_reported() {
    let home = Home::new();
    fs::write(home.path("recovery"), "").unwrap();
    assert!(home.window_with_radius("2").notice().contains("There is no recovery copy"));
}

#[test]
fn preferences_keep_what_other_windows_and_later_releases_wrote() {
    let home = Home::new();
    fs::create_dir(home.path("config")).unwrap();
    fs::write(home.path("config/settings.json"), "\u{feff}{ \"later\": [1] }").unwrap();
    let (mut first, mut second) = (home.window(), home.window());
    first.pick(MenuList::Themes, "light");
    first.settle();
    second.run(Command::SaveAs);
    second.submit_name(&home.path("b"));
    let third = home.window();
    assert!(
        !third.workspace().preferences.is_dark()
            && home.read("config/settings.json").contains("later")
    );
    assert_eq!(
        third.workspace().preferences.get().recent,
        ["a.toml", "b.toml"].map(|name| home.path(name).display().to_string())
    );

    fs::write(home.path("config/settings.json"), "{ broken").unwrap();
    let mut fourth = home.window();
    fourth.pick(MenuList::Themes, "dark");
    fourth.settle();
    assert_eq!(home.read("config/settings.json"), "{ broken");
}

#[test]
fn a_cancelled_animation_leaves_no_file() {
    let home = Home::new();
    let mut editor = home.window();
    editor.run(Command::SaveAnimation);
    editor.send(Input::SubmitForm);
    editor.send(Input::Quit(None));
    editor.wake_while(|editor| editor.question().is_none());
    editor.answer(0);
    editor.send(Input::CancelJob);
    editor.settle();
    assert_eq!(
        (status::hint(editor.workspace()), editor.notice(), editor.is_finished()),
        ("Cancelled.".into(), String::new(), false)
    );
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 2, "the scene and the settings");
    assert_eq!(SceneText::from_file(&home.path("a.toml")).unwrap().text, SCENE);
}

#[test]
fn a_question_about_one_scene_stops_the_opening_of_another() {
    let home = Home::new();
    let mut editor = home.window_with_radius("2");
    editor.pick(MenuList::Examples, "can");
    editor.answer(1);
    editor.send(Input::Quit(None));
    editor.settle();
    editor.say("Save");
    assert_eq!(home.read("a.toml"), SCENE.replace("1.0", "2"));
}

#[test]
fn what_set_has_changed_in_a_file_counts_as_unsaved() {
    let home = Home::new();
    let mut editor = home.window();
    editor.open(OpenRequest {
        overrides: vec!["render.samples=1".parse().unwrap()],
        ..OpenRequest::of(home.path("a.toml"))
    });
    editor.settle();
    assert!(editor.has_unsaved_changes());
}

#[test]
fn recovery_keeps_the_spelling_of_a_path_through_a_link() {
    let home = Home::new();
    fs::create_dir(home.path("library")).unwrap();
    std::os::unix::fs::symlink("library", home.path("link")).unwrap();
    let text = format!("{SCENE}material.diffuse_map = './link/map.png'\n");
    fs::write(home.path("a.toml"), &text).unwrap();
    drop(home.window_with_radius("2"));
    let mut editor = home.window();
    editor.say("Recover");
    editor.finish(Command::Save);
    assert_eq!(home.read("a.toml"), text.replace("1.0", "2"));
}

#[test]
fn a_refused_option_holds_a_form_back_once() {
    let mut editor = opened("shape:box");
    editor.run(Command::CopyImage);
    editor.type_in(&editor.form_fields()[0], 0, "99999");
    editor.submit_form();
    assert!(editor.form().refusal().contains("16384"));
    editor.submit_form();
    editor.settle();
    assert!(
        matches!(editor.take_clipboard(), Some(ClipboardContent::Image(image)) if image.dimensions() == (1000, 800))
    );
}

#[test]
fn the_folder_field_walks_down_and_up_and_a_wrong_ending_is_refused() {
    let home = Home::new();
    fs::create_dir_all(home.path("Pictures/.hidden")).unwrap();
    let mut editor = home.window();
    editor.finish(Command::SaveImage);
    let folder = |editor: &Editor| editor.form_fields().remove(1);
    assert_eq!(folder(&editor).texts()[1..], ["The folder above", "config", "Pictures"]);
    editor.choose(&folder(&editor), 2);
    editor.settle();
    assert_eq!(
        folder(&editor).texts(),
        [home.path("Pictures").to_str().unwrap(), "The folder above"]
    );
    editor.choose(&folder(&editor), 0);
    assert_eq!(Path::new(&folder(&editor).texts()[0]), home.path(""));
    editor.submit_name(Path::new("shot.bmp"));
    assert!(editor.form().refusal().contains("End the name in .png"));
}

#[test]
fn a_scene_that_was_begun_after_a_failed_start_is_called_untitled() {
    let mut editor = opened("shape:nothing");
    editor.pick(MenuList::AddShape, "box");
    editor.run(Command::Save);
    assert_eq!(editor.form_fields()[0].texts(), ["Untitled.toml"]);
}

impl Editor {
    fn type_in_camera(&mut self, label: &str, component: usize, text: &str) {
        self.unfold_all();
        let is_wanted =
            |field: &Field| matches!(field.address, Address::Camera(_)) && field.label == label;
        let field = self.fields().into_iter().find(is_wanted).unwrap();
        assert!(self.type_in(&field, component, text));
        self.settle();
    }
}

#[test]
fn a_move_that_the_program_made_is_not_saved() {
    let home = Home::new();
    let mut editor = home.window();
    let ball = editor.selection();
    let opened_at = editor.camera();
    editor.finish(Command::Duplicate);
    assert_ne!(editor.camera(), opened_at, "the copy was out of view");
    editor.finish(Command::Undo);
    editor.finish(Command::Save);
    assert_eq!(home.read("a.toml"), SCENE);

    // A typed lens changes that key alone.
    editor.type_in_camera("Field of view", 0, "50");
    editor.finish(Command::Save);
    let with_lens = SCENE.replace("0, 0]\n\n", "0, 0]\nfov = 50\n\n");
    assert_eq!(home.read("a.toml"), with_lens);

    // The user's move before the program's is kept, and the view stays where it is.
    editor.run(Command::ResetCamera);
    editor.run(Command::FromBack);
    editor.select(ball);
    editor.finish(Command::Duplicate);
    editor.finish(Command::Undo);
    let shown = editor.camera();
    editor.finish(Command::Save);
    assert_eq!(home.read("a.toml"), with_lens.replace("[0, 0, 4]", "[0, 0, -4]"));
    assert_eq!((editor.camera(), editor.has_unsaved_changes()), (shown, false));
}

#[test]
fn a_chosen_projection_does_not_save_a_move_that_the_program_made() {
    let home = Home::new();
    let mut editor = home.window();
    editor.finish(Command::Duplicate);
    editor.finish(Command::Undo);
    editor.unfold_all();
    editor.choose(&editor.field("Projection"), 1);
    editor.finish(Command::Save);
    let expected = SCENE.replace("0, 0]\n\n", "0, 0]\nprojection = \"orthographic\"\n\n");
    assert_eq!(home.read("a.toml"), expected);
}

#[test]
fn a_typed_camera_value_is_an_edit() {
    let home = Home::new();
    let mut editor = home.window();
    let opened_at = editor.camera();
    editor.type_in_camera("Position", 2, "4");
    assert!(
        !editor.has_unsaved_changes()
            && editor.next_step(crate::edit::HistoryDirection::Back).is_none()
    );
    editor.type_in_camera("Position", 2, "6.123456789");
    let typed = editor.camera();
    editor.send(Input::Quit(None));
    assert_eq!(editor.asks(), "Save the changes to a.toml?");
    editor.say("Cancel");

    editor.finish(Command::Undo);
    assert_eq!(
        (editor.camera(), editor.has_unsaved_changes(), home.copies()),
        (opened_at, false, 0)
    );
    editor.finish(Command::Redo);
    assert_eq!((editor.camera(), editor.has_unsaved_changes(), home.copies()), (typed, true, 1));
    editor.run(Command::FromTop);
    editor.run(Command::ResetCamera);
    assert_eq!(editor.camera(), typed);

    // As after a crash.
    drop(editor);
    let mut editor = home.window();
    editor.say("Recover");
    editor.finish(Command::Save);
    assert_eq!(home.read("a.toml"), SCENE.replace("0, 4]", "0, 6.123456789]"));
    assert!(!editor.has_unsaved_changes());
}

#[test]
fn a_drag_of_a_camera_field_is_one_step_and_esc_takes_it_back() {
    let mut editor = Home::new().window();
    editor.unfold_all();
    let opened_at = editor.camera();
    for is_cancelled in [true, false] {
        editor.send(Input::BeginGesture);
        for pixels in [10.0, 20.0, 30.0] {
            editor.drag_field(&editor.field("Field of view"), 0, pixels);
        }
        assert!(editor.camera().fov > opened_at.fov);
        if is_cancelled {
            editor.run(Command::Escape);
        } else {
            editor.send(Input::EndGesture);
            editor.finish(Command::Undo);
        }
        assert_eq!((editor.camera(), editor.has_unsaved_changes()), (opened_at, false));
        assert_eq!(editor.next_step(crate::edit::HistoryDirection::Back), None);
    }
}

#[test]
fn an_export_asks_about_its_side_files_and_refuses_the_scenes_own() {
    let home = Home::new();
    fs::write(home.path("b.mtl"), "the user's work").unwrap();
    let mut editor = home.window();
    editor.run(Command::Export);
    editor.submit_name(&home.path("b.obj"));
    assert_eq!(editor.asks(), "Replace b.mtl?");
    editor.say("Cancel");
    assert!(home.read("b.mtl") == "the user's work" && !home.path("b.obj").exists());
    editor.submit_form();
    editor.say("Replace");
    assert!(home.read("b.mtl").contains("newmtl") && home.path("b.obj").exists());

    editor.send(Input::AddModel(home.path("b.obj")));
    editor.settle();
    editor.run(Command::Export);
    editor.submit_name(&home.path("b.obj"));
    assert!(editor.asks().is_empty() && editor.form().refusal().contains("one of the inputs"));
}

#[test]
fn a_panic_costs_its_job_alone() {
    let home = Home::new();
    let mut editor = home.window_with_radius("2");
    let task = exporter::ExportTask::new(String::new(), |_| panic!("index 7 of {}", 3));
    editor.workspace_mut().exporter.start(task);
    editor.settle();
    assert!(editor.has_error() && editor.notice().contains("index 7 of 3"));
    assert!(editor.is_enabled(Command::Export));
    editor.finish(Command::Save);
    assert_eq!(home.read("a.toml"), SCENE.replace("1.0", "2"));
}

#[test]
fn a_submitted_form_is_neither_changed_nor_lost_while_it_is_checked() {
    let home = Home::new();
    let mut editor = home.window();
    editor.run(Command::SaveAs);
    editor.type_in(&editor.form_fields()[0], 0, "b");
    editor.send(Input::SubmitForm);
    editor.type_in(&editor.form_fields()[0], 0, "bc");
    assert_eq!(editor.form_fields()[0].texts(), ["b"]);
    editor.send(Input::CancelForm);
    editor.send(Input::Quit(None));
    assert!(!editor.is_finished());
    editor.settle();
    assert_eq!((home.read("b.toml"), editor.is_finished()), (SCENE.into(), true));
}

#[test]
fn a_dropped_scene_does_not_take_over_a_later_question() {
    let home = Home::new();
    let mut editor = home.window_with_radius("2");
    editor.drop_files(vec![home.path("a.toml")], CORNER);
    editor.send(Input::Quit(None));
    editor.settle();
    editor.say("Don't Save");
    assert!(editor.is_finished());
}
