//! The benchmarks behind `docs/performance.md`. Each prints its table, and fails on a missed target.

mod growth;
mod models;
mod packing;
mod peers;
mod programs;
mod reloading;
mod shaders;
mod shapes;
mod window;

use std::process::Command;
use std::time::Instant;

use crate::support::{Folder, PROGRAM, errors};

/// How many turns Shapelight and its peer each take. The medians count.
const ROUNDS: usize = 5;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_mib: f64,
}

/// The path of something that `scripts/speed-peers` has installed or built.
fn tool(name: &str) -> String {
    format!("{}/peers/{name}", env!("CARGO_TARGET_TMPDIR"))
}

/// Measures the time and peak memory of a command. `time` is GNU's, with no arguments yet.
fn cost(mut time: Command, arguments: &[&str]) -> Cost {
    let start = Instant::now();
    let output = time.args(["-f", "%M"]).args(arguments).output().unwrap();
    let (seconds, text) = (start.elapsed().as_secs_f64(), errors(&output));
    assert!(output.status.success(), "{arguments:?}: {text}");
    Cost { seconds, peak_mib: text.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0 }
}

fn cost_of_picture(folder: &Folder, input: &str) -> Cost {
    cost(folder.command("time"), &[PROGRAM, "render", input, "-o=a.png"])
}

fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// The median of each figure over `ROUNDS` calls of `round`, which measures each figure once.
fn medians<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let rounds = Vec::from_iter((0..ROUNDS).map(|_| round()));
    std::array::from_fn(|at| median(rounds.iter().map(|figures| figures[at])))
}

/// A Markdown table, with the targets that its rows have missed.
#[derive(Default)]
struct Table(Vec<String>);

impl Table {
    fn new(headings: &[&str]) -> Self {
        println!("\n| {} |\n|---|{}", headings.join(" | "), "--:|".repeat(headings.len() - 1));
        Self::default()
    }

    fn row(&mut self, name: &str, cells: &[String], is_met: bool) {
        println!("| {name} | {} |", cells.join(" | "));
        self.0.extend((!is_met).then(|| name.into()));
    }

    #[track_caller]
    fn finish(self) {
        assert!(self.0.is_empty(), "missed their targets: {:?}", self.0);
    }
}
