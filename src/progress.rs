//! How far a job in the background is, and whether it is still wanted.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::problem::{Problem, Result};
use crate::text::tr;

#[derive(Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

/// A long piece of a job, which tells its own fraction.
pub struct Task<'a> {
    progress: &'a Progress,
    done: AtomicUsize,
}

impl Progress {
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
        self.cancelled.load(Relaxed)
    }

    /// An error once the job was cancelled.
    pub fn check(&self) -> Result<()> {
        match self.is_cancelled() {
            true => Err(Problem::new(tr!("Cancelled."), String::new())),
            false => Ok(()),
        }
    }
}

impl Task<'_> {
    const STEPS: usize = 100;

    /// It has got `done` of `total` through the phase that spans these fractions. It never goes back.
    pub fn reach(&self, [from, to]: [f64; 2], done: usize, total: usize) -> Result<()> {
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
