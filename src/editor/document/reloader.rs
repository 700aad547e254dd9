//! Reloads the open scene's files when they change. The camera, the selection and the time stay as
//! they are.

use std::sync::Arc;

use super::camera_rig::Viewpoint;
use super::file::SceneFile;
use super::opening::OpenRequest;
use super::state::{BuildEvent, Document};
use super::watcher::Watcher;
use crate::editor::jobs::{Job, Jobs};
use crate::editor::notices::Notices;
use crate::formats::fingerprint::{FileFingerprint, FingerprintedFile};
use crate::formats::scene::{Override, SceneText};
use crate::problem::{Problem, Result, catching_panics};
use crate::scene::{Id, Scene};

/// Watches one document's files, and reads the scene file again when it has changed.
pub struct Reloader {
    jobs: Jobs,
    watcher: Option<Watcher>,
    /// What failed to open in a blank window, with its files. It is tried again when they change.
    failed_request: Option<(OpenRequest, Vec<FingerprintedFile>)>,
    scene_file: SceneFileState,
}

/// What a change on disk needs from the rest of the editor.
pub enum ReloadEvent {
    /// The files of a request that failed have changed, so it may work now.
    Retry(OpenRequest),
    /// The scene file has changed and the window has unsaved changes, so the user has to choose.
    Conflict,
}

/// The `--set` overrides, with the scene that they gave.
type Overrides = (Vec<Override>, Arc<Scene>);

#[derive(Default)]
struct SceneFileState {
    /// The file's fingerprint when it was last read. At first it is that of no file, so the text is
    /// compared once.
    fingerprint: FileFingerprint,
    /// The `--set` overrides, which are applied to each new text until a save.
    overrides: Option<Overrides>,
    /// The state that a reload replaced, kept until the new scene has been built.
    replaced: Option<(SceneFile, Option<Overrides>, Viewpoint)>,
    is_due: bool,
    job: Option<Job<(FileFingerprint, Result<Option<Reread>>)>>,
    /// A reloaded scene that waits for the user, who is busy or has been asked.
    waiting: Option<Reread>,
    failure: Option<Problem>,
    /// The selection that a half-written file took away, in the last scene that had it.
    lost_selection: Option<(Id, Arc<Scene>)>,
}

struct Reread {
    text: SceneText,
    scene: Scene,
    is_offered: bool,
}

impl Reloader {
    /// Watches the files of a document that was opened with `overrides`. Without `watches`, it never
    /// reloads anything.
    pub fn new(document: &Document, overrides: Vec<Override>, watches: bool, jobs: Jobs) -> Self {
        let overrides = (!overrides.is_empty()).then(|| (overrides, document.scene().clone()));
        let reloader = Self {
            watcher: watches.then(|| Watcher::start(jobs.waker())),
            jobs,
            failed_request: None,
            scene_file: SceneFileState { overrides, ..SceneFileState::default() },
        };
        reloader.follow_files(document);
        reloader
    }

    /// Starts afresh with a document that was just saved.
    pub fn follow_save(&mut self, document: &Document, notices: &mut Notices) {
        self.withdraw_failure(notices);
        self.scene_file = SceneFileState::default();
        self.failed_request = None;
        self.follow_files(document);
    }

    /// Watches the files of a request that failed, if the window has nothing else to show.
    pub fn follow_failure(
        &mut self,
        request: Option<(OpenRequest, Vec<FingerprintedFile>)>,
        document: &Document,
    ) {
        self.failed_request = request.filter(|_| document.file().label.name.is_empty());
        self.follow_files(document);
    }

    /// Watches the assets of a new render scene. If a reloaded scene could not be built, the former
    /// file comes back, so that a save asks again before overwriting.
    pub fn follow_build(&mut self, event: BuildEvent, document: &mut Document) {
        let state = &mut self.scene_file;
        match event {
            BuildEvent::Shown => {
                state.replaced.take_if(|_| document.built_if_current().is_some());
                self.follow_files(document);
            }
            BuildEvent::Reverted => {
                let Some((file, overrides, viewpoint)) = state.replaced.take() else { return };
                if file.camera != document.file().camera {
                    document.camera_mut().restore(viewpoint);
                }
                document.replace_file(file);
                state.overrides = overrides;
            }
        }
    }

    fn follow_files(&self, document: &Document) {
        let Some(watcher) = &self.watcher else { return };
        let assets = document.built().into_iter().flat_map(|built| built.assets.files());
        let failed = self.failed_request.iter().flat_map(|(_, files)| files);
        let scene = document.file().label.path();
        let scene = scene.map(|path| (path.into(), self.scene_file.fingerprint));
        watcher.follow(assets.chain(failed).cloned().chain(scene));
    }

    /// Takes in the files that the watcher has seen change. Changed assets go into the next build.
    pub fn poll_watcher(&mut self, document: &mut Document) -> Option<ReloadEvent> {
        let mut changed = self.watcher.as_ref()?.take_changed();
        self.scene_file.is_due |=
            document.file().label.path().is_some_and(|path| changed.remove(path));
        if changed.is_empty() {
            return None;
        }
        document.reload_assets();
        let (request, files) = self.failed_request.as_ref()?;
        let may_work = files.iter().any(|(path, _)| changed.contains(path));
        may_work.then(|| ReloadEvent::Retry(request.clone()))
    }

    /// Takes in the scene file once it has been read again. With `is_offered`, the user is being
    /// asked about a reload already.
    pub fn poll_reread(&mut self, document: &Document, is_offered: bool, notices: &mut Notices) {
        let Some(Ok((fingerprint, read))) = Job::take_result(&mut self.scene_file.job) else {
            return;
        };
        self.scene_file.fingerprint = fingerprint;
        self.follow_files(document);
        self.withdraw_failure(notices);
        match read {
            Ok(new) => self.scene_file.waiting = new.map(|reread| Reread { is_offered, ..reread }),
            Err(problem) => {
                self.scene_file.failure = Some(problem.clone());
                notices.report(problem);
            }
        }
    }

    fn withdraw_failure(&mut self, notices: &mut Notices) {
        let failure = self.scene_file.failure.take();
        notices.withdraw(|notice| Some(notice) == failure.as_ref());
    }

    /// Starts to read the scene file, if it has changed.
    pub fn reread_if_due(&mut self, document: &Document) {
        let state = &mut self.scene_file;
        if state.job.is_some() || !std::mem::take(&mut state.is_due) {
            return;
        }
        let Some((path, digest)) = document.file().label.file.clone() else { return };
        let overrides = state.overrides.clone().unwrap_or_default().0;
        state.job = Some(self.jobs.start(move |_| {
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

    /// Shows the scene that was read again, unless that would replace unsaved changes.
    pub fn offer_reread(&mut self, document: &mut Document) -> Option<ReloadEvent> {
        let state = &mut self.scene_file;
        let reread = state.waiting.as_mut().filter(|reread| !reread.is_offered)?;
        let has_only_overrides = !document.has_typed_camera()
            && state.overrides.as_ref().is_some_and(|(_, scene)| scene == document.scene());
        if document.has_unsaved_changes() && !has_only_overrides {
            reread.is_offered = true;
            return Some(ReloadEvent::Conflict);
        }
        self.take_reread(document);
        None
    }

    /// Shows the scene that was read again, as an undo step.
    pub fn take_reread(&mut self, document: &mut Document) {
        let state = &mut self.scene_file;
        let Some(Reread { text, mut scene, .. }) = state.waiting.take() else { return };
        let selected = document.selection().map(|id| (id, document.scene().clone()));
        let selected = selected.or(state.lost_selection.take());
        scene.take_ids_of(selected.as_ref().map_or(document.scene(), |(_, scene)| scene));

        let camera = document.camera();
        let viewpoint = camera.viewpoint();
        // A camera that the user has not moved is the file's to move.
        let is_unmoved = camera.table_to_save() == *camera.table();
        let has_new_camera = scene.camera != *camera.table();
        // Undo has to bring typed values back, as the question promised.
        let typed = (has_new_camera && document.has_typed_camera()).then(|| viewpoint.clone());

        let mut file = SceneFile::new(text, &scene);
        file.saved.take_if(|_| state.overrides.is_some());
        let former = document.replace_file(file);
        state.replaced.get_or_insert((former, state.overrides.clone(), viewpoint));
        if has_new_camera {
            document.take_camera_of_file(is_unmoved && scene.camera.is_some());
        }
        let scene = Arc::new(scene);
        if let Some((_, overridden)) = &mut state.overrides {
            *overridden = scene.clone();
        }
        document.reload(scene, typed);
        document.select(selected.as_ref().map(|(id, _)| *id));
        state.lost_selection = selected.filter(|_| document.selection().is_none());
    }
}
