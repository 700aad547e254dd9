//! Reloads the open scene's files when they change. The camera, the selection and the time stay as
//! they are.

mod watcher;

use std::path::Path;
use std::sync::Arc;

use super::job::Job;
use super::persistence::{Answer, Document, Intent, Question};
use super::scene_camera::Viewpoint;
use super::{Editor, Request, Waker};
use crate::formats::files;
use crate::formats::fingerprint::{FileFingerprint, FingerprintedFile, fingerprinted};
use crate::formats::scene::{Override, SceneText};
use crate::problem::{Problem, Result, catching_panics};
use crate::scene::{Id, Scene};
use crate::text::tr;
use watcher::Watcher;

/// The file watcher, and the state of reloading the scene file.
#[derive(Default)]
pub struct Watching {
    watcher: Option<Watcher>,
    /// What failed to open in an empty window, with its files. It is tried again when they change.
    awaited: Option<(Request, Vec<FingerprintedFile>)>,
    file: SceneFile,
}

/// The `--set` overrides, with the scene that they gave.
type Overrides = (Vec<Override>, Arc<Scene>);

#[derive(Default)]
struct SceneFile {
    /// The file's fingerprint when it was last read. At first it is that of no file, so the text is
    /// compared once.
    fingerprint: FileFingerprint,
    /// The `--set` overrides, which are applied to each new text until a save.
    overrides: Option<Overrides>,
    /// The state that a reload replaced, kept until the new scene has been built.
    replaced: Option<(Document, Option<Overrides>, Viewpoint)>,
    is_due: bool,
    job: Option<Job<(FileFingerprint, Result<Option<Reread>>)>>,
    /// A reloaded scene that waits for the user, who is busy or has been asked.
    waiting: Option<Reread>,
    failure: Option<Problem>,
    /// The selection that a half-written file took away, in the last scene that had it.
    lost: Option<(Id, Arc<Scene>)>,
}

struct Reread {
    text: SceneText,
    scene: Scene,
    is_offered: bool,
}

impl Watching {
    pub fn new(waker: Option<Waker>) -> Self {
        Self { watcher: waker.map(Watcher::start), ..Self::default() }
    }
}

impl Editor {
    /// Tells the watcher which files to watch, after the render scene or the document has been
    /// replaced.
    pub(super) fn follow_files(&self) {
        let Some(watcher) = &self.watching.watcher else { return };
        let assets = self.shown.iter().flat_map(|shown| shown.assets.files());
        let awaited = self.watching.awaited.iter().flat_map(|(_, files)| files);
        let scene = self.scene_file().map(|path| (path.into(), self.watching.file.fingerprint));
        watcher.follow(assets.chain(awaited).cloned().chain(scene));
    }

    fn scene_file(&self) -> Option<&Path> {
        self.document.label.file.as_ref().map(|(path, _)| path.as_path())
    }

    /// Starts watching a document that was just saved, or opened with these overrides.
    pub(super) fn follow_document(&mut self, overrides: Vec<Override>) {
        self.withdraw_failure();
        let overrides = (!overrides.is_empty()).then(|| (overrides, self.scene.clone()));
        self.watching.file = SceneFile { overrides, ..SceneFile::default() };
        self.watching.awaited = None;
        self.follow_files();
    }

    pub(super) fn await_files(&mut self, request: &Request) {
        let files =
            request.inputs.iter().map(|input| fingerprinted(&files::absolute(input.as_ref())));
        let has_nothing = self.document.label.name.is_empty();
        self.watching.awaited = has_nothing.then(|| (request.clone(), files.collect()));
        self.follow_files();
    }

    pub(super) fn collect_changes(&mut self) {
        let mut changed =
            self.watching.watcher.as_ref().map(Watcher::take_changed).unwrap_or_default();
        self.watching.file.is_due |= self.scene_file().is_some_and(|path| changed.remove(path));
        if !changed.is_empty() {
            let is_changed = |(_, files): &(_, Vec<FingerprintedFile>)| {
                files.iter().any(|(path, _)| changed.contains(path))
            };
            match self.watching.awaited.clone().filter(is_changed) {
                Some((request, _)) if !self.is_prompting() => self.request(Intent::Open(request)),
                _ => self.reload_assets(),
            }
        }
        self.collect_reread();
        let is_free = self.saving.job.is_none() && !self.is_opening();
        if is_free && self.watching.file.is_due && self.watching.file.job.is_none() {
            self.reread();
        }
        let is_idle = is_free && !self.is_in_gesture() && !self.is_prompting();
        if self.watching.file.waiting.as_ref().is_some_and(|reread| !reread.is_offered) {
            if is_idle {
                self.offer_reread();
            } else if let Some(watcher) = &self.watching.watcher {
                watcher.remind();
            }
        }
    }

    fn reread(&mut self) {
        self.watching.file.is_due = false;
        let Some((path, digest)) = self.document.label.file.clone() else { return };
        let overrides = self.watching.file.overrides.clone().unwrap_or_default().0;
        self.watching.file.job = Some(Job::start(&self.waker, move |_| {
            let fingerprint = FileFingerprint::of(&path);
            // Panics are caught here, so that the fingerprint is kept and the same text is not read
            // again and again.
            let read = catching_panics(|| {
                let text = SceneText::from_file(&path)?;
                let scene = (text.digest() != digest).then(|| text.read(&overrides)).transpose()?;
                Ok(scene.map(|(scene, _)| Reread { text, scene, is_offered: false }))
            });
            Ok((fingerprint, read))
        }));
    }

    fn collect_reread(&mut self) {
        let Some(Ok((fingerprint, read))) = Job::collect(&mut self.watching.file.job) else {
            return;
        };
        self.watching.file.fingerprint = fingerprint;
        self.follow_files();
        self.withdraw_failure();
        match read {
            Ok(new) => {
                let is_asking =
                    self.question().is_some_and(|question| question.has(&Answer::TakeFile));
                self.watching.file.waiting =
                    new.map(|reread| Reread { is_offered: is_asking, ..reread });
            }
            Err(problem) => {
                self.watching.file.failure = Some(problem.clone());
                self.report(problem);
            }
        }
    }

    fn withdraw_failure(&mut self) {
        let failure = self.watching.file.failure.take();
        self.notices.retain(|notice| Some(notice) != failure.as_ref());
    }

    fn offer_reread(&mut self) {
        let matches_overrides =
            self.watching.file.overrides.as_ref().is_some_and(|(_, scene)| *scene == self.scene);
        if matches_overrides && !self.has_typed_camera() || !self.has_unsaved_changes() {
            return self.take_reread();
        }
        if let Some(reread) = &mut self.watching.file.waiting {
            reread.is_offered = true;
        }
        self.ask(Question::new(
            tr!("{name} has changed on disk", name = self.document.label.name),
            tr!("The window has unsaved changes. Reload shows the file instead, and Undo then brings them back."),
            vec![(tr!("Keep Mine"), Answer::Cancel), (tr!("Reload"), Answer::TakeFile)],
        ));
    }

    pub(super) fn take_reread(&mut self) {
        let Some(Reread { text, mut scene, .. }) = self.watching.file.waiting.take() else {
            return;
        };
        let now = self.selection.map(|id| (id, self.scene.clone()));
        let selected = now.or(self.watching.file.lost.take());
        scene.take_ids_of(selected.as_ref().map_or(&self.scene, |(_, scene)| scene));

        // A camera that the user has not moved is the file's to move.
        let is_unmoved = self.camera_to_save() == *self.scene_camera.table();
        let has_new_camera = scene.camera != *self.scene_camera.table();
        // Undo has to bring typed values back, as the question promised.
        let typed = (has_new_camera && self.has_typed_camera()).then(|| self.viewpoint());
        let before = std::mem::replace(&mut self.document, Document::new(text, &scene));
        let viewpoint = self.viewpoint();
        let file = &mut self.watching.file;
        file.replaced.get_or_insert((before, file.overrides.clone(), viewpoint));
        if has_new_camera {
            self.take_camera_of_document(is_unmoved && scene.camera.is_some());
        }
        let scene = Arc::new(scene);
        if let Some((_, overridden)) = &mut self.watching.file.overrides {
            *overridden = scene.clone();
            self.document.saved = None;
        }
        self.take_step_to(tr!("Reload"), scene, typed);
        self.select(selected.as_ref().map(|(id, _)| *id));
        self.watching.file.lost = selected.filter(|_| self.selection.is_none());
    }

    /// Ends a reload. If the new scene was not built, the old document comes back, so that a save
    /// asks again before overwriting.
    pub(super) fn end_reload(&mut self, is_built: bool) {
        if let Some((document, overrides, viewpoint)) =
            self.watching.file.replaced.take().filter(|_| !is_built)
        {
            if document.camera != self.document.camera {
                self.restore_viewpoint(viewpoint);
            }
            self.document = document;
            self.watching.file.overrides = overrides;
        }
    }

    pub(super) fn is_rereading(&self) -> bool {
        self.watching.file.job.is_some()
    }
}
