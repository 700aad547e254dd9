//! What a model has and we do not draw, and what is wrong with it short of an error.

use std::collections::BTreeSet;
use std::path::Path;

use crate::problem::Problem;
use crate::text::{excerpt, tr};

/// The limit on omitted features, and on warnings. A file of random words would give one a line.
const MAX_NOTES: usize = 24;

/// Collects the warnings of a load, and the model's features that are not drawn.
#[derive(Default)]
pub struct Notes {
    left_out: BTreeSet<String>,
    has_more: bool,
    warnings: Vec<Problem>,
}

impl Notes {
    pub fn leave_out(&mut self, feature: String) {
        if self.left_out.len() < MAX_NOTES {
            self.left_out.insert(feature);
        } else {
            self.has_more |= !self.left_out.contains(&feature);
        }
    }

    /// Records a feature that is not drawn, under the file's own word for it.
    pub fn leave_out_word(&mut self, word: &[u8]) {
        self.leave_out(format!("`{}`", excerpt(&String::from_utf8_lossy(word))));
    }

    pub fn warn(&mut self, problem: Problem) {
        if self.warnings.len() < MAX_NOTES && !self.warnings.contains(&problem) {
            self.warnings.push(problem);
        }
    }

    pub fn into_warnings(self, model: &Path) -> Vec<Problem> {
        let features: Vec<_> =
            self.left_out.into_iter().chain(self.has_more.then(|| "…".into())).collect();
        let left_out = (!features.is_empty()).then(|| {
            Problem::new(
                tr!("The model is shown without: {features}.", features = features.join(", ")),
                tr!("Shapelight does not draw these, and an export leaves them out."),
            )
        });
        self.warnings
            .into_iter()
            .chain(left_out)
            .map(|problem| problem.at(model.display()))
            .collect()
    }
}
