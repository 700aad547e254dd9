//! Copies of unsaved work, which outlast a crash.
//!
//! A copy is a scene file `ID.toml` with a label `ID.json`. Its window holds a lock on the label,
//! so a label that can be locked belongs to a window that has ended.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::Label;
use super::{Answer, Question};
use crate::editor::Editor;
use crate::editor::job::Job;
use crate::formats::{files, writing};
use crate::param::Settings;
use crate::problem::{Problem, Result};
use crate::scene::Scene;
use crate::text::tr;

/// A recovery copy on disk, whose label file this process has locked.
pub struct RecoveryCopy {
    pub path: PathBuf,
    pub label: Label,
    _lock: File,
}

/// This window's recovery copy, and the copies left by windows that have ended.
#[derive(Default)]
pub struct Recovery {
    folder: Option<PathBuf>,
    /// This window's copy. It is `None` while a job writes it, since the job then owns it.
    pub current: Option<RecoveryCopy>,
    /// The scene and the typed camera that were last given to a job.
    copied: Option<(Arc<Scene>, Option<Settings>)>,
    job: Option<Job<(Option<RecoveryCopy>, Result<()>)>>,
    has_failed: bool,
    /// The copies of ended windows that are yet to be offered, the newest last.
    pub orphans: Vec<RecoveryCopy>,
}

impl RecoveryCopy {
    fn create(folder: &Path, label: Label) -> io::Result<Self> {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let mut draft =
            tempfile::Builder::new().prefix("scene-").suffix(".json").tempfile_in(folder)?;
        draft.as_file().lock()?;
        // JSON cannot hold a path that is not Unicode. Such a scene comes back without its file.
        let file = label.file.clone().filter(|(path, _)| path.to_str().is_some());
        serde_json::to_writer(&mut draft, &Label { file, ..label.clone() })?;
        draft.as_file().sync_all()?;
        let (lock, path) = draft.keep()?;
        Ok(Self { path: path.with_extension("toml"), label, _lock: lock })
    }

    /// The file that the copy's relative paths start from: its scene's file, so that they keep
    /// their spelling.
    pub fn origin(&self) -> &Path {
        let file = self.label.file.as_ref().filter(|(path, _)| path.to_str().is_some());
        file.map_or(&self.path, |(path, _)| path)
    }

    fn claim(path: PathBuf) -> Option<Self> {
        let lock = File::open(path.with_extension("json")).ok()?;
        lock.try_lock().ok()?;
        let unnamed = || Label { name: tr!("Untitled"), file: None };
        let label = serde_json::from_reader(&lock).unwrap_or_else(|_| unnamed());
        path.exists().then_some(Self { path, label, _lock: lock })
    }

    /// Deletes the copy's files. A copy that cannot be deleted is offered again, which does no
    /// harm.
    pub fn remove(self) {
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(self.path.with_extension("json"));
    }
}

impl Recovery {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let entries = folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let scenes =
            entries.map(|entry| entry.path()).filter(|path| files::has_extension(path, "toml"));
        let mut orphans: Vec<_> = scenes.filter_map(RecoveryCopy::claim).collect();
        orphans.sort_by_key(|copy| Reverse(age_in_minutes(copy)));
        Self { folder, orphans, ..Self::default() }
    }

    pub fn is_writing(&self) -> bool {
        self.job.is_some()
    }

    /// Waits for the copy that is being written.
    pub fn finish(&mut self, removes: bool) {
        self.current =
            Job::wait(&mut self.job).and_then(|done| done.ok()?.0).or(self.current.take());
        if removes {
            self.copied = None;
            if let Some(copy) = self.current.take() {
                copy.remove();
            }
        }
    }
}

fn age_in_minutes(copy: &RecoveryCopy) -> u64 {
    let modified = copy.path.metadata().and_then(|file| file.modified()).ok();
    modified.and_then(|time| time.elapsed().ok()).map_or(0, |age| age.as_secs() / 60)
}

impl Editor {
    /// Brings the recovery copy up to date, or removes it when nothing is unsaved. During a write
    /// or a drag it does nothing, since it is called again when that ends.
    pub(in crate::editor) fn update_recovery_copy(&mut self) {
        if self.recovery.job.is_some() || self.is_in_gesture() {
            return;
        }
        if !self.has_unsaved_changes() {
            return self.recovery.finish(true);
        }
        let label = self.document.label.clone();
        let is_current = |(scene, camera): &(Arc<Scene>, Option<Settings>)| {
            Arc::ptr_eq(scene, &self.scene) && camera == self.scene_camera.table()
        };
        let is_copied = self.recovery.copied.as_ref().is_some_and(is_current)
            && self.recovery.current.as_ref().is_none_or(|copy| copy.label == label);
        let Some(folder) = self.recovery.folder.clone().filter(|_| !is_copied) else { return };
        self.recovery.copied = Some((self.scene.clone(), self.scene_camera.table().clone()));
        let mut previous = self.recovery.current.take();
        let original = self.document.original.clone();
        let scene = self.scene_to_save();
        self.recovery.job = Some(Job::start(&self.waker, move |_| {
            // A label never changes, so that a crash cannot pair one scene with another's file.
            let outdated = previous.take_if(|copy| copy.label != label);
            let copy = previous.map_or_else(|| RecoveryCopy::create(&folder, label), Ok);
            let outcome = match &copy {
                Ok(copy) => original
                    .rewritten(&scene, copy.origin())
                    .and_then(|text| text.write(&copy.path)),
                Err(error) => Err(writing::unwritable(&folder, error)),
            };
            if let Some(outdated) = outdated {
                outdated.remove();
            }
            Ok((copy.ok(), outcome.map(drop)))
        }));
    }

    pub(in crate::editor) fn collect_recovery_copy(&mut self) {
        let Some(done) = Job::collect(&mut self.recovery.job) else { return };
        let (copy, outcome) = done.unwrap_or_else(|problem| (None, Err(problem)));
        self.recovery.current = copy;
        let had_failed = std::mem::replace(&mut self.recovery.has_failed, outcome.is_err());
        if let (Err(problem), false) = (outcome, had_failed) {
            self.report(Problem {
                cure: tr!("There is no recovery copy, so save your work often."),
                ..problem
            });
        }
        self.update_recovery_copy();
    }

    pub fn offer_recovery(&mut self) {
        let Some(copy) = self.recovery.orphans.pop() else { return };
        let when = match age_in_minutes(&copy) {
            0..2 => tr!("a moment ago"),
            minutes @ 2..120 => tr!("{count} minutes ago", count = minutes),
            minutes @ 120..2880 => tr!("{count} hours ago", count = minutes / 60),
            minutes => tr!("{count} days ago", count = minutes / 1440),
        };
        let question = Question::new(
            tr!("Recover {name}?", name = copy.label.shown_name()),
            tr!(
                "Shapelight ended with unsaved changes, made {when}. It kept a copy of them.",
                when = when
            ),
            vec![
                (tr!("Recover"), Answer::Recover),
                (tr!("Discard"), Answer::Discard),
                (tr!("Not Now"), Answer::Cancel),
            ],
        );
        self.ask(Question { copy: Some(copy), ..question });
    }
}
