//! Notices that files have changed, and waits until each has stopped changing.
//!
//! The watcher polls the files by their paths. Unlike the kernel's notifications, polling also
//! works for links, for folders that are replaced, and for drives that another machine writes.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crate::editor::jobs::Waker;
use crate::formats::fingerprint::{FileFingerprint, FingerprintedFile};

const POLL_INTERVAL: Duration = Duration::from_millis(30);
/// With very many files the interval grows, so that polling takes one part in this many of a core.
const POLL_COST_RATIO: u32 = 100;
/// How long a file may be empty or missing while it is being saved. After that, the change is
/// reported.
const GRACE: Duration = Duration::from_millis(700);

/// Polls files for changes on a thread that ends when the watcher is dropped.
pub struct Watcher(Arc<Mutex<Shared>>, Thread);

#[derive(Default)]
struct Shared {
    /// The watched files, with the fingerprints that they had when they were read.
    files: Arc<[FingerprintedFile]>,
    changed: HashSet<PathBuf>,
    is_finished: bool,
}

/// A file that differs from what was read.
struct Change {
    fingerprint: FileFingerprint,
    since: Instant,
    is_reported: bool,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    pub fn start(waker: Waker) -> Self {
        let shared = Arc::default();
        let other = Arc::clone(&shared);
        Self(shared, thread::spawn(move || watch(&other, &waker)).thread().clone())
    }

    pub fn follow(&self, files: impl Iterator<Item = FingerprintedFile>) {
        lock(&self.0).files = files.collect();
        self.1.unpark();
    }

    pub fn take_changed(&self) -> HashSet<PathBuf> {
        std::mem::take(&mut lock(&self.0).changed)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        lock(&self.0).is_finished = true;
        self.1.unpark();
    }
}

fn watch(shared: &Mutex<Shared>, waker: &Waker) {
    let mut changes: HashMap<FingerprintedFile, Change> = HashMap::new();
    while !lock(shared).is_finished {
        let start = Instant::now();
        let files = lock(shared).files.clone();
        let mut earlier = std::mem::take(&mut changes);
        let mut settled = Vec::new();
        for file in files.iter() {
            let fingerprint = FileFingerprint::of(&file.0);
            if fingerprint == file.1 || changes.contains_key(file) {
                continue;
            }
            let known = earlier.remove(file).filter(|change| change.fingerprint == fingerprint);
            let mut change =
                known.unwrap_or(Change { fingerprint, since: start, is_reported: false });
            if start - change.since >= if fingerprint.is_empty() { GRACE } else { POLL_INTERVAL }
                && !change.is_reported
            {
                change.is_reported = true;
                settled.push(file.0.clone());
            }
            changes.insert(file.clone(), change);
        }
        let pause = POLL_INTERVAL.max(start.elapsed() * POLL_COST_RATIO).min(GRACE);
        if !settled.is_empty() {
            lock(shared).changed.extend(settled);
            waker();
        }
        if files.is_empty() { thread::park() } else { thread::sleep(pause) }
    }
}
