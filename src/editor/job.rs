//! Work off the GUI thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::progress::Progress;

/// Called from another thread when the editor has something to collect.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// Quicker jobs never show a progress bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// Dropping a job cancels it.
pub struct Job<T> {
    result: Receiver<T>,
    progress: Arc<Progress>,
    started: Instant,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(waker: &Waker, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let ((sender, result), progress) = (channel(), Arc::<Progress>::default());
        let (waker, shared) = (waker.clone(), progress.clone());
        thread::spawn(move || {
            // A job that never ends would block saving and quitting. The recovery copy has the scene.
            let result = catch_unwind(AssertUnwindSafe(|| work(&shared)));
            if sender.send(result.unwrap_or_else(|_| std::process::abort())).is_ok() {
                waker();
            }
        });
        Self { result, progress, started: Instant::now() }
    }

    /// Empties the slot if its job is done.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv().ok()?;
        *slot = None;
        Some(result)
    }

    /// Empties the slot once its job is done.
    pub fn wait(slot: &mut Option<Self>) -> Option<T> {
        slot.take()?.result.recv().ok()
    }

    pub fn cancel(&self) {
        self.progress.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled()
    }

    /// How far the job is, once it has taken long enough to say so.
    pub fn overdue_progress(&self) -> Option<f64> {
        (self.started.elapsed() >= PATIENCE).then(|| self.progress.fraction())
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
