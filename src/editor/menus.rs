//! The names by which the window's menus reach the editor.

use glam::DVec3;

use super::commands::LIGHTS;
use super::form::Purpose;
use super::gizmos::Tool;
use super::persistence::{Intent, THEMES};
use super::{Editor, Request};
use crate::edit::Way;
use crate::formats::builtin;
use crate::formats::presets::{PRESETS, THUMBNAILS};
use crate::param::Choice;
use crate::scene::debug_settings::{EDGES, NORMAL_ARROWS, UV_LAYOUT, VERTEX_NUMBERS, VIEW};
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
    command("new", |own| own.request(Intent::New)),
    command("forget-recent", Editor::forget_files).when(|own| !own.preferences.recent.is_empty()),
    command("save", Editor::save).when(Editor::can_save),
    command("save-as", |own| own.open_form(Purpose::Scene)).when(Editor::can_save),
    command("save-image", |own| own.open_form(Purpose::Image)).when(Editor::can_export),
    command("copy-image", |own| own.open_form(Purpose::Clipboard)).when(Editor::can_export),
    command("save-animation", |own| own.open_form(Purpose::Animation)).when(Editor::can_export),
    command("export", |own| own.open_form(Purpose::Model)).when(Editor::can_export),
    command("copy-code", |own| own.open_form(Purpose::Code)).when(Editor::can_export),
    command("undo", |own| own.take_step(Way::Back)).when(|own| own.next_step(Way::Back).is_some()),
    command("redo", |own| own.take_step(Way::Forward))
        .when(|own| own.next_step(Way::Forward).is_some()),
    command("duplicate", |own| on_selection(own, Editor::duplicate)).when(has_selection),
    command("delete", |own| on_selection(own, Editor::delete)).when(has_selection),
    command("hide", |own| on_selection(own, Editor::toggle_hidden))
        .when(has_selection)
        .ticked(|own| own.selection.is_some_and(|id| own.is_hidden(id))),
    command("edit-shader", Editor::edit_shader)
        .when(|own| has_selection(own) && own.can_edit_shader()),
    command("raise", |own| on_selection(own, |own, id| own.shift_in_list(id, -1)))
        .when(has_selection),
    command("lower", |own| on_selection(own, |own, id| own.shift_in_list(id, 1)))
        .when(has_selection),
    command("turn", |own| own.tool = Tool::Turn).ticked(|own| own.tool == Tool::Turn),
    command("move", |own| own.tool = Tool::Move).ticked(|own| own.tool == Tool::Move),
    command("scale", |own| own.tool = Tool::Scale).ticked(|own| own.tool == Tool::Scale),
    command("probe", Editor::take_probe).ticked(|own| own.tool == Tool::Probe),
    command("findings", Editor::toggle_findings).ticked(Editor::shows_findings),
    command("next-view", |own| own.step_view(1)),
    command("previous-view", |own| own.step_view(-1)),
    command("edges", |own| own.toggle_render_key(&EDGES))
        .ticked(|own| own.scene.render.is_on(&EDGES)),
    command("normal-arrows", |own| own.toggle_render_key(&NORMAL_ARROWS))
        .ticked(|own| own.scene.render.is_on(&NORMAL_ARROWS)),
    command("vertex-numbers", |own| own.toggle_render_key(&VERTEX_NUMBERS))
        .ticked(|own| own.scene.render.is_on(&VERTEX_NUMBERS)),
    command("uv-layout", |own| own.toggle_render_key(&UV_LAYOUT))
        .ticked(|own| own.scene.render.is_on(&UV_LAYOUT)),
    command("split", Editor::toggle_split)
        .when(Editor::has_mistakes)
        .ticked(|own| own.divider().is_some()),
    command("escape", Editor::escape),
    command("default-lights", Editor::restore_default_lights)
        .when(Editor::can_restore_default_lights),
    command("frame", Editor::frame_selection),
    command("reset-camera", Editor::reset_camera),
    command("front", |own| own.navigator.look_from(DVec3::Z)),
    command("back", |own| own.navigator.look_from(DVec3::NEG_Z)),
    command("right", |own| own.navigator.look_from(DVec3::X)),
    command("left", |own| own.navigator.look_from(DVec3::NEG_X)),
    command("top", |own| own.navigator.look_from(DVec3::Y)),
    command("bottom", |own| own.navigator.look_from(DVec3::NEG_Y)),
    command("orthographic", |own| own.navigator.toggle_projection())
        .ticked(|own| own.navigator.pose.camera.height.is_some()),
    command("wireframe", |own| own.toggle_render_key(&WIREFRAME))
        .ticked(|own| own.scene.render.is_on(&WIREFRAME)),
    command("grid", |own| own.shows.grid ^= true).ticked(|own| own.shows.grid),
    command("crosshair", |own| own.shows.crosshair ^= true).ticked(|own| own.shows.crosshair),
    command("readout", |own| own.shows.readout ^= true).ticked(|own| own.shows.readout),
    command("lamps", |own| own.shows.lamps ^= true).ticked(|own| own.shows.lamps),
    command("play", |own| own.playback.is_playing ^= true).when(Editor::has_spin),
    command("rewind", |own| own.playback.time = 0.0).when(Editor::has_spin),
];

/// During a drag it has to stay, or the field that is dragged would go and never end the drag.
fn has_selection(editor: &Editor) -> bool {
    editor.selection.is_some() && !editor.is_in_gesture()
}

fn on_selection(editor: &mut Editor, action: fn(&mut Editor, Id)) {
    editor.selection.into_iter().for_each(|id| action(editor, id));
}

impl Editor {
    /// A test holds the names that the QML uses against [`COMMANDS`].
    pub fn run(&mut self, name: &str) {
        if let Some(command) =
            COMMANDS.iter().find(|own| own.name == name && (own.is_enabled)(self))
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
        COMMANDS.iter().filter(|own| (own.is_enabled)(self)).map(|own| own.name).collect()
    }

    pub fn ticked_commands(&self) -> Vec<&'static str> {
        COMMANDS.iter().filter(|own| (own.is_ticked)(self)).map(|own| own.name).collect()
    }
}

/// The word and the English label of each entry in a list.
pub fn menu(list: &str) -> Vec<(String, String)> {
    let choices = |choices: &[Choice]| {
        choices.iter().map(|own| (own.word.into(), own.label.into())).collect()
    };
    match list {
        "shapes" => choices(shapes::TYPE.choices()),
        "lights" => choices(&LIGHTS),
        "examples" => choices(&EXAMPLES),
        "shaders" => choices(&SHADER_EXAMPLES),
        "views" => choices(VIEW.choices()),
        "mistakes" | "lessons" => choices(&mistake::CHOICES),
        "themes" => choices(&THEMES),
        "languages" => choices(
            &[THEMES[0]]
                .into_iter()
                .chain(LANGUAGES.map(|(word, label)| Choice { word, label }))
                .collect::<Vec<_>>(),
        ),
        "images" => builtin::image_names().map(|name| (name.into(), name.into())).collect(),
        // A preset is chosen by its index, which leaves its word free for its picture.
        "presets" => THUMBNAILS
            .iter()
            .zip(&*PRESETS)
            .map(|(url, own)| (url.clone(), own.name().into()))
            .collect(),
        "speeds" => SPEEDS.iter().map(|speed| (speed.to_string(), format!("{speed}×"))).collect(),
        _ => Vec::new(),
    }
}
