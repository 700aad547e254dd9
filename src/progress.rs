//! The progress and cancellation of background jobs.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use crate::problem::{Problem, Result};
use crate::text::tr;

/// A job's count of steps done and expected, and its cancellation flag. Threads share it.
#[derive(Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
    deadline: Option<Instant>,
}

/// A long part of a job, which reports its own fraction done.
pub struct Task<'a> {
    progress: &'a Progress,
    done: AtomicUsize,
}

impl Progress {
    /// The progress of a job that is cancelled at `deadline`.
    pub fn until(deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..Self::default() }
    }

    pub fn expect(&self, steps: usize) {
        self.total.fetch_add(steps, Relaxed);
    }

    /// Does one of the expected steps, unless the job was cancelled.
    pub fn step<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.check()?;
        let result = work();
        self.done.fetch_add(1, Relaxed);
        Ok(result)
    }

    pub fn task(&self) -> Task<'_> {
        self.expect(Task::STEPS);
        Task { progress: self, done: AtomicUsize::new(0) }
    }

    pub fn fraction(&self) -> f64 {
        self.done.load(Relaxed) as f64 / self.total.load(Relaxed).max(1) as f64
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed) || self.deadline.is_some_and(|end| Instant::now() > end)
    }

    /// Fails if the job has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Self::cancellation()) } else { Ok(()) }
    }

    /// The error of a cancelled job.
    pub fn cancellation() -> Problem {
        Problem::new(tr!("Cancelled."), String::new())
    }
}

impl Task<'_> {
    const STEPS: usize = 100;

    /// Reports `done` of `total` in the phase that spans the fractions `from` to `to` of the task.
    /// Progress never goes back. Fails if the job has been cancelled.
    pub fn report(&self, [from, to]: [f64; 2], done: usize, total: usize) -> Result<()> {
        let share = (done as f64 / total.max(1) as f64).min(1.0);
        let steps = ((from + (to - from) * share) * Self::STEPS as f64) as usize;
        self.progress
            .done
            .fetch_add(steps.saturating_sub(self.done.fetch_max(steps, Relaxed)), Relaxed);
        self.check()
    }

    pub fn check(&self) -> Result<()> {
        self.progress.check()
    }
}
