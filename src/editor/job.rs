//! Work off the GUI thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::problem::{Result, catching_panics};
use crate::progress::Progress;

/// A callback that another thread calls when the editor has something to collect.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// How long a job runs before it shows a progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

/// Work on a thread of its own. Dropping a job cancels it, and a panic in it becomes its error.
pub struct Job<T> {
    result: Receiver<Result<T>>,
    progress: Arc<Progress>,
    started: Instant,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        waker: &Waker,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let (sender, result) = channel();
        let progress = Arc::<Progress>::default();
        let waker = waker.clone();
        let shared = progress.clone();
        thread::spawn(move || {
            if sender.send(catching_panics(|| work(&shared))).is_ok() {
                waker();
            }
        });
        Self { result, progress, started: Instant::now() }
    }

    /// Takes the result and empties the slot, if the slot's job is done.
    pub fn collect(slot: &mut Option<Self>) -> Option<Result<T>> {
        let result = slot.as_ref()?.result.try_recv().ok()?;
        *slot = None;
        Some(result)
    }

    /// Blocks until the slot's job is done, takes its result and empties the slot.
    pub fn wait(slot: &mut Option<Self>) -> Option<Result<T>> {
        slot.take()?.result.recv().ok()
    }

    pub fn cancel(&self) {
        self.progress.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }

    /// The job's progress from 0 to 1, once it has run long enough to show a progress bar.
    pub fn overdue_progress(&self) -> Option<f64> {
        (self.started.elapsed() >= PROGRESS_DELAY).then(|| self.progress.fraction())
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
