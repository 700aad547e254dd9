//! The file behind the open scene: saving it, and leaving it for another.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Answer, Question, RecoveryCopy};
use crate::editor::form::Purpose;
use crate::editor::job::Job;
use crate::editor::{Editor, Request};
use crate::formats::files;
use crate::formats::scene::{Digest, Original, SceneText};
use crate::param::Settings;
use crate::scene::Scene;
use crate::text::tr;

/// The open scene's name and file, and its state when it was opened or last saved.
pub struct Document {
    pub label: Label,
    pub original: Arc<Original>,
    /// The scene as it was opened or last saved. `None` if no file matches it, as after recovery.
    pub saved: Option<Arc<Scene>>,
    /// The `[camera]` table as it was opened or last saved.
    pub camera: Option<Settings>,
}

/// What a document is called, and where it is kept.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// The file's path, and the digest of its bytes when we last read or wrote it.
    pub file: Option<(PathBuf, Digest)>,
}

/// An action that would lose the unsaved changes.
pub enum Intent {
    New,
    Open(Request),
    Recover(RecoveryCopy),
    Quit,
}

/// The running save job, and the action that waits for it.
#[derive(Default)]
pub struct Saving {
    pub job: Option<Job<Document>>,
    /// What waits for the save.
    pub next: Option<Intent>,
    /// The camera's keys when the job began. Any that are typed meanwhile are not in the file.
    typed_camera: Option<Settings>,
}

impl Label {
    /// The name to show. It is "Untitled" if there is none, as when the first input could not be
    /// opened.
    pub fn shown_name(&self) -> String {
        if self.name.is_empty() { tr!("Untitled") } else { self.name.clone() }
    }
}

impl Document {
    /// A document for `text`, from which `scene` was read.
    pub fn new(text: SceneText, scene: &Scene) -> Self {
        let label = Label {
            name: files::file_name(text.name.as_ref()),
            file: text.path.clone().map(|path| (path, text.digest())),
        };
        Self {
            label,
            original: Arc::new(Original::new(text, scene)),
            saved: Some(Arc::new(scene.clone())),
            camera: scene.camera.clone(),
        }
    }
}

impl Editor {
    pub fn has_unsaved_changes(&self) -> bool {
        self.document.saved.as_ref() != Some(&self.scene) || self.has_typed_camera()
    }

    /// Whether the camera's fields have made it differ from the file's. A drag or a flight does not.
    pub(in crate::editor) fn has_typed_camera(&self) -> bool {
        *self.scene_camera.table() != self.document.camera
    }

    /// Carries out `intent`, once the user has said what becomes of any unsaved work.
    pub fn request(&mut self, intent: Intent) {
        if self.saving.job.is_some() {
            self.saving.next = Some(intent);
        } else if matches!(intent, Intent::Quit) && self.exporting.job.is_some() {
            let answers = vec![
                (tr!("Keep Working"), Answer::Cancel),
                (tr!("Stop and Quit"), Answer::StopExport),
            ];
            self.ask(Question::new(
                tr!("An export is still running"),
                tr!("If you quit now, it is not finished."),
                answers,
            ));
        } else if self.has_unsaved_changes() {
            // The scene that is asked about has to be the one that is still open at the answer.
            self.stop_opening();
            self.saving.next = Some(intent);
            self.ask(Question::new(
                tr!("Save the changes to {name}?", name = self.document.label.shown_name()),
                tr!("If you do not save them, they are lost."),
                vec![
                    (tr!("Save"), Answer::Save),
                    (tr!("Don't Save"), Answer::GoAhead),
                    (tr!("Cancel"), Answer::Cancel),
                ],
            ));
        } else {
            self.carry_out(intent);
        }
    }

    /// Cancels any open question or form, and requests to quit.
    pub fn ask_to_quit(&mut self) {
        self.question = None;
        self.cancel_form();
        self.request(Intent::Quit);
    }

    pub(super) fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::New => self.open_empty(),
            Intent::Open(request) => self.open(request),
            Intent::Recover(copy) => self.open_recovery_copy(copy),
            Intent::Quit => self.is_finished = true,
        }
    }

    pub fn can_save(&self) -> bool {
        self.saving.job.is_none() && !self.is_opening() && !self.is_in_gesture()
    }

    pub fn save(&mut self) {
        let Some((path, digest)) = self.document.label.file.clone() else {
            return self.open_form(Purpose::Scene);
        };
        if !path.exists() || SceneText::from_file(&path).is_ok_and(|now| now.digest() == digest) {
            return self.save_to(path);
        }
        self.ask(Question::new(
            tr!("{name} has changed on disk", name = self.document.label.name),
            tr!("Another program or window has written it since it was opened. Overwrite loses those changes, and Reload loses yours."),
            vec![(tr!("Save As…"), Answer::SaveAs), (tr!("Overwrite"), Answer::Overwrite(path.clone())), (tr!("Reload"), Answer::Reload(path)), (tr!("Cancel"), Answer::Cancel)],
        ));
    }

    /// The scene with the camera where the user last put it.
    pub(super) fn scene_to_save(&self) -> Scene {
        Scene { camera: self.camera_to_save(), ..Scene::clone(&self.scene) }
    }

    pub fn save_to(&mut self, path: PathBuf) {
        let original = self.document.original.clone();
        let saved = self.scene.clone();
        let scene = self.scene_to_save();
        self.saving.typed_camera.clone_from(self.scene_camera.table());
        self.saving.job = Some(Job::start(&self.waker, move |_| {
            let digest = original.save(&scene, &path)?;
            let label = Label { name: files::file_name(&path), file: Some((path, digest)) };
            Ok(Document { label, original, saved: Some(saved), camera: scene.camera })
        }));
    }

    pub(in crate::editor) fn collect_save(&mut self) {
        let Some(outcome) = Job::collect(&mut self.saving.job) else { return };
        let next = self.saving.next.take();
        match outcome {
            Ok(document) => {
                let is_camera_on_screen = document.camera == self.camera_on_screen();
                let has_new_camera = document.camera != self.saving.typed_camera
                    && self.saving.typed_camera == *self.scene_camera.table();
                self.document = document;
                self.follow_document(Vec::new());
                if has_new_camera {
                    self.take_camera_of_document(is_camera_on_screen);
                }
                self.news = Some(tr!("Saved {name}", name = self.document.label.name));
                if let Some((path, _)) = self.document.label.file.clone() {
                    self.remember_file(path);
                }
                self.update_recovery_copy();
                if let Some(intent) = next {
                    self.request(intent);
                }
            }
            Err(problem) => self.report(problem),
        }
    }

    /// Waits for what is being written, and removes the recovery copy if the user chose to quit.
    pub fn shut_down(&mut self) {
        Job::wait(&mut self.saving.job);
        self.stop_export();
        self.recovery.finish(self.is_finished);
        self.finish_explanations();
        self.stop_compiling();
    }
}
