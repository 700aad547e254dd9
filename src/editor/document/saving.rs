//! Writes the scene to its file, in the background.

use std::path::{Path, PathBuf};

use super::file::{Label, SceneFile};
use super::state::Document;
use crate::editor::jobs::{Job, Jobs};
use crate::formats::files;
use crate::formats::scene::{Digest, SceneText};
use crate::param::Settings;
use crate::problem::Result;

/// The job that saves the scene.
pub struct Saver {
    jobs: Jobs,
    job: Option<Job<Written>>,
    /// The camera's keys when the job began. Any that are typed meanwhile are not in the file.
    typed_camera: Option<Settings>,
}

enum Written {
    File(SceneFile),
    Nothing(PathBuf),
}

/// How a save that had no error ended.
pub enum SaveOutcome {
    Saved,
    /// Nothing was written, because another program has changed this file since we read it.
    ChangedOnDisk(PathBuf),
}

impl Saver {
    pub fn new(jobs: Jobs) -> Self {
        Self { jobs, job: None, typed_camera: None }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Saves to `path`. With an `expected` digest, a file that has another is left as it is.
    pub fn save(&mut self, document: &Document, path: PathBuf, expected: Option<Digest>) {
        let original = document.file().original.clone();
        let saved = document.scene().clone();
        let scene = document.scene_to_save();
        self.typed_camera.clone_from(document.camera().table());
        self.job = Some(self.jobs.start_critical(move |_| {
            if expected.is_some_and(|digest| has_changed(&path, digest)) {
                return Ok(Written::Nothing(path));
            }
            let digest = original.save(&scene, &path)?;
            let label = Label { name: files::file_name(&path), file: Some((path, digest)) };
            Ok(Written::File(SceneFile {
                label,
                original,
                saved: Some(saved),
                camera: scene.camera,
            }))
        }));
    }

    /// Takes in a save that has ended, and marks the document as saved.
    pub fn poll(&mut self, document: &mut Document) -> Option<Result<SaveOutcome>> {
        Some(Job::take_result(&mut self.job)?.map(|written| match written {
            Written::Nothing(path) => SaveOutcome::ChangedOnDisk(path),
            Written::File(file) => {
                let camera = document.camera();
                let is_camera_on_screen = file.camera == camera.table_on_screen();
                let has_new_camera =
                    file.camera != self.typed_camera && self.typed_camera == *camera.table();
                document.replace_file(file);
                if has_new_camera {
                    document.take_camera_of_file(is_camera_on_screen);
                }
                SaveOutcome::Saved
            }
        }))
    }
}

fn has_changed(path: &Path, digest: Digest) -> bool {
    path.exists() && !SceneText::from_file(path).is_ok_and(|now| now.digest() == digest)
}
