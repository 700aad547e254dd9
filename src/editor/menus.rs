//! The names by which the window's menus reach the editor.

use glam::DVec3;

use super::commands::LIGHTS;
use super::form::Purpose;
use super::gizmos::Tool;
use super::persistence::{Intent, THEMES};
use super::{Editor, Request};
use crate::edit::HistoryDirection;
use crate::formats::builtin;
use crate::formats::presets::{PRESETS, THUMBNAILS};
use crate::param::Choice;
use crate::scene::debug_settings::{
    EDGES, MISTAKES, NORMAL_ARROWS, UV_LAYOUT, VERTEX_NUMBERS, VIEW,
};
use crate::scene::render::WIREFRAME;
use crate::scene::{Id, mistake};
use crate::shapes;
use crate::text::LANGUAGES;

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
pub const EXAMPLES: [Choice; 8] = [
    Choice::new("earth", "Earth"),
    Choice::new("can", "Can"),
    Choice::new("shapes", "Shapes"),
    Choice::new("six-lights", "Six Lights"),
    Choice::new("materials", "Materials"),
    Choice::new("shadows", "Shadows"),
    Choice::new("cube", "Tutorial Cube"),
    Choice::new("shading", "Gouraud, Phong, PBR"),
];
pub const SHADER_EXAMPLES: [Choice; 12] = [
    Choice::new("shader-color", "Colour"),
    Choice::new("shader-phong", "Basic Phong"),
    Choice::new("shader-materials", "Materials"),
    Choice::new("shader-maps", "Lighting Maps"),
    Choice::new("shader-directional", "Directional Light"),
    Choice::new("shader-point", "Point Light"),
    Choice::new("shader-spot", "Spot Light"),
    Choice::new("shader-six-lights", "Six Lights"),
    Choice::new("shader-gouraud", "Per-Vertex Blinn"),
    Choice::new("shader-toon", "Toon"),
    Choice::new("shader-rim", "Rim Light"),
    Choice::new("shader-wave", "Vertex Wave"),
];

/// A named menu command: its action, and when it is enabled and ticked.
pub struct Command {
    pub name: &'static str,
    action: fn(&mut Editor),
    is_enabled: fn(&Editor) -> bool,
    is_ticked: fn(&Editor) -> bool,
}

const fn command(name: &'static str, action: fn(&mut Editor)) -> Command {
    Command { name, action, is_enabled: |_| true, is_ticked: |_| false }
}

impl Command {
    const fn when(self, is_enabled: fn(&Editor) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    const fn ticked(self, is_ticked: fn(&Editor) -> bool) -> Self {
        Self { is_ticked, ..self }
    }
}

pub const COMMANDS: &[Command] = &[
    command("new", |editor| editor.request(Intent::New)),
    command("forget-recent", Editor::forget_files)
        .when(|editor| !editor.preferences.recent.is_empty()),
    command("save", Editor::save).when(Editor::can_save),
    command("save-as", |editor| editor.open_form(Purpose::Scene)).when(Editor::can_save),
    command("save-image", |editor| editor.open_form(Purpose::Image)).when(Editor::can_export),
    command("copy-image", |editor| editor.open_form(Purpose::Clipboard)).when(Editor::can_export),
    command("save-animation", |editor| editor.open_form(Purpose::Animation))
        .when(Editor::can_export),
    command("export", |editor| editor.open_form(Purpose::Model)).when(Editor::can_export),
    command("copy-code", |editor| editor.open_form(Purpose::Code)).when(Editor::can_export),
    command("undo", |editor| editor.take_step(HistoryDirection::Back))
        .when(|editor| editor.next_step(HistoryDirection::Back).is_some()),
    command("redo", |editor| editor.take_step(HistoryDirection::Forward))
        .when(|editor| editor.next_step(HistoryDirection::Forward).is_some()),
    command("duplicate", |editor| on_selection(editor, Editor::duplicate)).when(has_selection),
    command("delete", |editor| on_selection(editor, Editor::delete)).when(has_selection),
    command("hide", |editor| on_selection(editor, Editor::toggle_hidden))
        .when(has_selection)
        .ticked(|editor| editor.selection.is_some_and(|id| editor.is_hidden(id))),
    command("edit-shader", Editor::edit_shader)
        .when(|editor| has_selection(editor) && editor.can_edit_shader()),
    command("raise", |editor| on_selection(editor, |editor, id| editor.shift_in_list(id, -1)))
        .when(has_selection),
    command("lower", |editor| on_selection(editor, |editor, id| editor.shift_in_list(id, 1)))
        .when(has_selection),
    command("turn", |editor| editor.tool = Tool::Turn).ticked(|editor| editor.tool == Tool::Turn),
    command("move", |editor| editor.tool = Tool::Move).ticked(|editor| editor.tool == Tool::Move),
    command("scale", |editor| editor.tool = Tool::Scale)
        .ticked(|editor| editor.tool == Tool::Scale),
    command("probe", Editor::take_probe).ticked(|editor| editor.tool == Tool::Probe),
    command("findings", Editor::toggle_findings).ticked(Editor::shows_findings),
    command("next-view", |editor| editor.step_view(1)),
    command("previous-view", |editor| editor.step_view(-1)),
    command("edges", |editor| editor.toggle_render_key(&EDGES))
        .ticked(|editor| editor.scene.render.get(&EDGES)),
    command("normal-arrows", |editor| editor.toggle_render_key(&NORMAL_ARROWS))
        .ticked(|editor| editor.scene.render.get(&NORMAL_ARROWS)),
    command("vertex-numbers", |editor| editor.toggle_render_key(&VERTEX_NUMBERS))
        .ticked(|editor| editor.scene.render.get(&VERTEX_NUMBERS)),
    command("uv-layout", |editor| editor.toggle_render_key(&UV_LAYOUT))
        .ticked(|editor| editor.scene.render.get(&UV_LAYOUT)),
    command("split", Editor::toggle_split)
        .when(Editor::has_mistakes)
        .ticked(|editor| editor.divider().is_some()),
    command("escape", Editor::escape),
    command("default-lights", Editor::restore_default_lights)
        .when(Editor::can_restore_default_lights),
    command("frame", Editor::frame_selection),
    command("reset-camera", Editor::reset_camera),
    command("front", |editor| editor.navigator.look_from(DVec3::Z)),
    command("back", |editor| editor.navigator.look_from(DVec3::NEG_Z)),
    command("right", |editor| editor.navigator.look_from(DVec3::X)),
    command("left", |editor| editor.navigator.look_from(DVec3::NEG_X)),
    command("top", |editor| editor.navigator.look_from(DVec3::Y)),
    command("bottom", |editor| editor.navigator.look_from(DVec3::NEG_Y)),
    command("orthographic", |editor| editor.navigator.toggle_projection())
        .ticked(|editor| editor.navigator.pose.camera.height.is_some()),
    command("wireframe", |editor| editor.toggle_render_key(&WIREFRAME))
        .ticked(|editor| editor.scene.render.get(&WIREFRAME)),
    command("grid", |editor| editor.shows.grid ^= true).ticked(|editor| editor.shows.grid),
    command("crosshair", |editor| editor.shows.crosshair ^= true)
        .ticked(|editor| editor.shows.crosshair),
    command("readout", |editor| editor.shows.readout ^= true).ticked(|editor| editor.shows.readout),
    command("lamps", |editor| editor.shows.lamps ^= true).ticked(|editor| editor.shows.lamps),
    command("play", |editor| editor.playback.is_playing ^= true).when(Editor::has_spin),
    command("rewind", |editor| editor.playback.time = 0.0).when(Editor::has_spin),
];

/// Whether the selection may be acted on. It has to stay during a drag, or the dragged field would
/// vanish and never end the drag.
fn has_selection(editor: &Editor) -> bool {
    editor.selection.is_some() && !editor.is_in_gesture()
}

fn on_selection(editor: &mut Editor, action: fn(&mut Editor, Id)) {
    if let Some(id) = editor.selection {
        action(editor, id);
    }
}

impl Editor {
    /// Runs the command `name` if it is enabled. A test checks the names that the QML uses against
    /// [`COMMANDS`].
    pub fn run(&mut self, name: &str) {
        if let Some(command) =
            COMMANDS.iter().find(|command| command.name == name && (command.is_enabled)(self))
        {
            (command.action)(self);
        }
    }

    /// Does what a word of one of the [`menu`] lists stands for.
    pub fn pick(&mut self, list: &str, word: &str) {
        match list {
            "shapes" => self.change_shape(word),
            "views" => self.choose_view(word),
            "mistakes" => self.toggle_mistake(word),
            "examples" | "lessons" | "shaders" => {
                self.request(Intent::Open(Request::of(format!("example:{word}"))))
            }
            "speeds" => self.playback.speed = word.parse().unwrap_or(1.0),
            "themes" => self.choose_theme(word),
            "languages" => self.choose_language(word),
            _ => {}
        }
    }

    pub fn enabled_commands(&self) -> Vec<&'static str> {
        COMMANDS
            .iter()
            .filter(|command| (command.is_enabled)(self))
            .map(|command| command.name)
            .collect()
    }

    pub fn ticked_commands(&self) -> Vec<&'static str> {
        COMMANDS
            .iter()
            .filter(|command| (command.is_ticked)(self))
            .map(|command| command.name)
            .collect()
    }
}

/// The word and the English label of each entry in a list.
pub fn menu(list: &str) -> Vec<(String, String)> {
    let choices = |choices: &[Choice]| {
        choices.iter().map(|choice| (choice.word.into(), choice.label.into())).collect()
    };
    match list {
        "shapes" => choices(shapes::TYPE.choices()),
        "lights" => choices(&LIGHTS),
        "examples" => choices(&EXAMPLES),
        "shaders" => choices(&SHADER_EXAMPLES),
        "views" => choices(VIEW.choices()),
        "mistakes" | "lessons" => choices(MISTAKES.choices()),
        "themes" => choices(&THEMES),
        "languages" => choices(
            &[THEMES[0]]
                .into_iter()
                .chain(
                    LANGUAGES
                        .iter()
                        .map(|language| Choice { word: language.tag, label: language.name }),
                )
                .collect::<Vec<_>>(),
        ),
        "images" => builtin::image_names().map(|name| (name.into(), name.into())).collect(),
        // A preset is chosen by its index, which leaves its word free for its picture.
        "presets" => THUMBNAILS
            .iter()
            .zip(&*PRESETS)
            .map(|(url, preset)| (url.clone(), preset.name().into()))
            .collect(),
        "speeds" => SPEEDS.iter().map(|speed| (speed.to_string(), format!("{speed}×"))).collect(),
        _ => Vec::new(),
    }
}
