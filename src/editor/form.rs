//! The sheet that asks for a file's name and its options.

use std::path::{Path, PathBuf};

use super::Editor;
use super::fields::{Address, Field};
use super::folders::{named_path, neighbours, typed_path};
use super::options::*;
use super::persistence::Question;
use crate::edit::assign;
use crate::export::Format;
use crate::formats::files;
use crate::output::Motion;
use crate::param::{AnyParam, Settings, Value, params};
use crate::problem::Result;
use crate::scene;
use crate::text::{rounded, tr};

/// What a form saves, exports or copies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Scene,
    Image,
    Clipboard,
    Animation,
    Model,
    Code,
    Shader,
}

/// The open save, export or copy form. Its values are in the editor's `options`.
pub struct Form {
    pub purpose: Purpose,
    /// Why the last submission was refused.
    pub refusal: String,
    /// The parent and the subfolders of the chosen folder, each with its label.
    folders: Vec<(String, PathBuf)>,
}

impl Form {
    /// The form's title, and its button's label.
    pub fn texts(&self) -> (String, String) {
        match self.purpose {
            Purpose::Scene => (tr!("Save Scene"), tr!("Save")),
            Purpose::Image => (tr!("Save Image"), tr!("Save")),
            Purpose::Clipboard => (tr!("Copy Image"), tr!("Copy")),
            Purpose::Animation => (tr!("Save Animation"), tr!("Save")),
            Purpose::Model => (tr!("Export"), tr!("Export")),
            Purpose::Shader => (tr!("Edit as Shader"), tr!("Save and Open")),
            Purpose::Code => (tr!("Copy as Code"), tr!("Copy")),
        }
    }

    fn params(&self, format: Option<Format>, has_object: bool) -> Vec<&'static AnyParam> {
        let selection = has_object.then_some(SELECTION.erased());
        match self.purpose {
            Purpose::Model => {
                let text = format.is_some_and(Format::can_be_text).then_some(TEXT.erased());
                let printing = (format == Some(Format::Stl)).then_some(params![Z_UP, ON_BED]);
                params![NAME, FOLDER, MODEL_FORMAT]
                    .into_iter()
                    .chain(selection)
                    .chain(text)
                    .chain(printing.into_iter().flatten())
                    .collect()
            }
            Purpose::Code => params![LANGUAGE].into_iter().chain(selection).collect(),
            Purpose::Scene | Purpose::Shader => vec![&NAME, &FOLDER],
            Purpose::Image => vec![&NAME, &FOLDER, &WIDTH, &HEIGHT, &TRANSPARENT],
            Purpose::Clipboard => vec![&WIDTH, &HEIGHT, &TRANSPARENT],
            Purpose::Animation => vec![
                &NAME,
                &FOLDER,
                &FORMAT,
                &WIDTH,
                &HEIGHT,
                &TRANSPARENT,
                &MOTION,
                &FRAMES,
                &RATE,
            ],
        }
    }
}

impl Editor {
    pub(super) fn open_form(&mut self, purpose: Purpose) {
        self.lose_pointer();
        self.navigator.stop();
        self.panel.refusal = None;
        self.options.unset(&NAME);
        if purpose == Purpose::Scene && self.document.label.file.is_some() {
            self.options.unset(&FOLDER);
        }
        // A saved scene without a camera is framed anew, so the viewport shows that picture.
        if matches!(purpose, Purpose::Image | Purpose::Clipboard | Purpose::Animation)
            && self.camera_on_screen().is_none()
        {
            self.reset_camera();
        }
        // The time is shown, so that `render --time` can make the same picture.
        self.playback.time = rounded(self.playback.time, 3);
        self.form = Some(Form { purpose, refusal: String::new(), folders: Vec::new() });
        self.list_folders();
    }

    pub(super) fn set_option(&mut self, param: &AnyParam, value: Option<Value>) -> Result<()> {
        assign(&mut self.options, param, value, |_| Ok(()))?;
        if *param == FOLDER {
            self.list_folders();
        }
        // A name's ending and the format follow each other.
        let chooser: &AnyParam = if self.form().is_some_and(|form| form.purpose == Purpose::Model) {
            &MODEL_FORMAT
        } else {
            &FORMAT
        };
        let name = Path::new(self.options.text(&NAME).unwrap_or_default());
        if let Ok(typed) = chooser.choose(&name.extension().unwrap_or_default().to_string_lossy()) {
            if *param == NAME {
                self.options.set_value(chooser, typed);
            } else if param == chooser {
                let renamed = name.with_extension(self.extension()).to_string_lossy().into();
                self.options.set(&NAME, Some(renamed));
            }
        }
        Ok(())
    }

    fn list_folders(&mut self) {
        let folders =
            neighbours(&typed_path(self.complete_options().text(&FOLDER).unwrap_or_default()));
        if let Some(form) = &mut self.form {
            form.folders = folders;
        }
    }

    pub(super) fn listed_folder(&self, index: usize) -> Result<Option<Value>> {
        let path = self.form().and_then(|form| form.folders.get(index));
        path.map_or(Ok(None), |(_, path)| files::unicode(path).map(Value::of_text))
    }

    fn refuse_form(&mut self, refusal: String) {
        if let Some(form) = &mut self.form {
            form.refusal = refusal;
        }
    }

    pub fn form(&self) -> Option<&Form> {
        self.form.as_ref()
    }

    pub fn form_note(&self) -> String {
        let Some(form) = self.form() else { return String::new() };
        let shows_time =
            ![Purpose::Scene, Purpose::Shader].contains(&form.purpose) && self.has_spin();
        let notes = [
            (self.extension() == "stl").then(|| tr!("Slicers take one unit for a millimetre.")),
            shows_time.then(|| tr!("The spin is at {seconds} s.", seconds = self.playback.time)),
        ];
        Vec::from_iter(notes.into_iter().flatten()).join(" ")
    }

    pub fn cancel_form(&mut self) {
        self.form = None;
        self.saving.next = None;
        self.end_gesture();
    }

    fn extension(&self) -> &'static str {
        match self.form().map(|form| form.purpose) {
            Some(Purpose::Scene) => "toml",
            Some(Purpose::Shader) => "frag",
            Some(Purpose::Animation) => self.options.get(&FORMAT).word(),
            Some(Purpose::Model) => self.options.get(&MODEL_FORMAT).word(),
            Some(Purpose::Code) => self.options.get(&LANGUAGE).word(),
            _ => "png",
        }
    }

    /// The options with the defaults that depend on the document and the window.
    pub(super) fn complete_options(&self) -> Settings {
        let mut options = self.options.clone();
        let label = &self.document.label;
        let shown = label.shown_name();
        let stem = Path::new(shown.trim_start_matches("example:").trim_start_matches("shape:"))
            .file_stem();
        let folder =
            label.file.as_ref().and_then(|(path, _)| path.parent()).unwrap_or(Path::new("."));
        let name = format!("{}.{}", stem.unwrap_or_default().display(), self.extension());
        options.fall_back(&NAME, Some(name.into()));
        options.fall_back(&FOLDER, Some(files::absolute(folder).to_string_lossy().into()));
        options.fall_back(&WIDTH, self.viewport.x.round() as u32);
        options.fall_back(&HEIGHT, self.viewport.y.round() as u32);
        // A model keeps the axes of its file, which may be a printer's already. One that was stood
        // upright with `z_up` is turned back.
        let only =
            self.selected_object().filter(|_| options.get(&SELECTION)).map(|object| object.id);
        let mut models = self.scene.objects.iter().filter(|object| {
            object.file().is_some()
                && object.settings.get(&scene::VISIBLE)
                && only.is_none_or(|id| id == object.id)
        });
        let has_no_models = models.clone().next().is_none();
        let is_upright =
            has_no_models || models.any(|model| model.settings.get(&scene::model::Z_UP));
        options.fall_back(&Z_UP, is_upright);
        options.fall_back(&ON_BED, has_no_models);
        options.fall_back(&MOTION, if self.has_spin() { Motion::Spin } else { Motion::Turntable });
        if let Ok(motion) = self.motion(&options) {
            options.fall_back(&FRAMES, motion.default_frames(options.get(&RATE)));
        }
        options
    }

    pub fn form_fields(&self) -> Vec<Field> {
        let Some(form) = &self.form else { return Vec::new() };
        let complete = self.complete_options();
        let field = |param: &'static AnyParam| {
            let mut field = self.field_of(Address::Option(param), &self.options, &complete);
            if *param == FOLDER {
                field.control = "folder";
                field.texts.extend(form.folders.iter().map(|(label, _)| label.clone()));
            }
            field
        };
        form.params(Format::named(self.extension()), self.selected_object().is_some())
            .into_iter()
            .map(field)
            .collect()
    }

    /// Submits the open form. With `replaces`, existing files may be overwritten.
    pub fn submit_form(&mut self, replaces: bool) {
        let Some(purpose) = self.form().map(|form| form.purpose) else { return };
        self.end_gesture();
        // A field has gone back to its last good value, which the user has to see first.
        if let Some((_, refusal)) = self.panel.refusal.take() {
            return self.refuse_form(refusal);
        }
        match self.start_on(purpose, replaces) {
            Ok(existing) if existing.is_empty() => self.form = None,
            Ok(existing) => self.ask(Question::about_replacing(&existing)),
            Err(problem) => self.refuse_form(problem.sentences()),
        }
    }

    /// Starts the form's save or export. If existing files are in the way, returns them and starts
    /// nothing.
    fn start_on(&mut self, purpose: Purpose, replaces: bool) -> Result<Vec<PathBuf>> {
        let options = self.complete_options();
        let extension = self.extension();
        let text = |param| options.text(param).unwrap_or_default();
        let path = || named_path(text(&FOLDER), text(&NAME), extension);
        let mut existing = match purpose {
            Purpose::Clipboard | Purpose::Code => Vec::new(),
            Purpose::Scene | Purpose::Image => vec![path()?],
            Purpose::Animation => self.animation(&options, &path()?)?.paths(),
            Purpose::Shader => self.written_shaders()?.paths(&path()?),
            Purpose::Model => self.model_paths(&options, &path()?)?,
        };
        existing.retain(|path| !replaces && path.symlink_metadata().is_ok());
        if !existing.is_empty() {
            if purpose != Purpose::Scene {
                // There is no point in asking about a file that would be refused.
                let policy = self.overwrite_policy(false)?.without_reading_models();
                existing.iter().try_for_each(|path| policy.check(path))?;
            }
            return Ok(existing);
        }
        match purpose {
            Purpose::Clipboard => self.copy_image(&options)?,
            Purpose::Code => self.export_model(&options, extension, None, false)?,
            Purpose::Scene => self.save_to(path()?),
            Purpose::Image => self.save_image(&options, path()?)?,
            Purpose::Animation => {
                self.save_animation(&options, self.animation(&options, &path()?)?)?
            }
            Purpose::Shader => self.save_shaders(self.written_shaders()?, &path()?, replaces)?,
            Purpose::Model => self.export_model(&options, extension, Some(path()?), replaces)?,
        }
        Ok(Vec::new())
    }
}
