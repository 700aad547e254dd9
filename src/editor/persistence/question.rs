//! What the user is asked before work could be lost, and what each answer does.

use std::path::PathBuf;

use super::{Intent, RecoveryCopy};
use crate::editor::form::Purpose;
use crate::editor::{Editor, Request};
use crate::formats::files;
use crate::text::{quoted_list, tr};

/// A modal question to the user, with its possible answers.
pub struct Question {
    pub title: String,
    pub text: String,
    /// Each button's label and answer. Enter gives the first, which loses nothing.
    pub answers: Vec<(String, Answer)>,
    /// The recovery copy that is on offer.
    pub copy: Option<RecoveryCopy>,
}

/// What a button of a [`Question`] does.
#[derive(PartialEq)]
pub enum Answer {
    /// Does nothing. Esc gives this answer too.
    Cancel,
    Save,
    SaveAs,
    Overwrite(PathBuf),
    Reload(PathBuf),
    /// Takes the scene that was read when its file changed on disk.
    TakeFile,
    /// Carries out the waiting action without saving.
    GoAhead,
    /// Overwrites the files that the open form names.
    Replace,
    StopExport,
    Recover,
    Discard,
}

impl Question {
    pub fn new(title: String, text: String, answers: Vec<(String, Answer)>) -> Self {
        Self { title, text, answers, copy: None }
    }

    /// Asks whether to replace existing files in one folder, which the open form would overwrite.
    pub fn about_replacing(paths: &[PathBuf]) -> Self {
        const MAX_IN_TITLE: usize = 3;
        let names = Vec::from_iter(paths.iter().map(|path| files::file_name(path)));
        let title = if names.len() <= MAX_IN_TITLE {
            tr!("Replace {name}?", name = names.join(", "))
        } else {
            tr!("Replace {count} files?", count = names.len())
        };
        let text = match paths {
            [first, _, ..] => tr!(
                "These exist already in `{folder}`: {names}.",
                folder = first.with_file_name("").display(),
                names = quoted_list(&names)
            ),
            _ => tr!("`{path}` exists already.", path = paths[0].display()),
        };
        Self::new(
            title,
            text,
            vec![(tr!("Cancel"), Answer::Cancel), (tr!("Replace"), Answer::Replace)],
        )
    }

    pub fn has(&self, answer: &Answer) -> bool {
        self.answers.iter().any(|(_, offered)| offered == answer)
    }
}

impl Editor {
    pub(in crate::editor) fn ask(&mut self, question: Question) {
        self.lose_pointer();
        self.navigator.stop();
        self.question = Some(question);
    }

    pub fn question(&self) -> Option<&Question> {
        self.question.as_ref()
    }

    /// Gives the answer at `index` to the open question. An index out of range cancels.
    pub fn answer(&mut self, index: usize) {
        let Some(Question { answers, copy, .. }) = self.question.take() else { return };
        let answer = answers.into_iter().nth(index).map_or(Answer::Cancel, |(_, answer)| answer);
        match (answer, copy) {
            (Answer::Recover, Some(copy)) => {
                self.recovery.orphans.clear();
                self.request(Intent::Recover(copy));
            }
            (answer, Some(copy)) => {
                if matches!(answer, Answer::Discard) {
                    copy.remove();
                }
                self.offer_recovery();
            }
            (Answer::Save, _) => self.save(),
            (Answer::SaveAs, _) => self.open_form(Purpose::Scene),
            (Answer::Overwrite(path), _) => self.save_to(path),
            (Answer::GoAhead, _) => {
                if let Some(intent) = self.saving.next.take() {
                    self.carry_out(intent);
                }
            }
            (Answer::Reload(path), _) => {
                self.saving.next = None;
                self.open(Request::of(path));
            }
            (Answer::TakeFile, _) => self.take_reread(),
            (Answer::Replace, _) => self.submit_form(true),
            (Answer::StopExport, _) => {
                self.stop_export();
                self.request(Intent::Quit);
            }
            // The form goes on, and with it whatever waits for its save.
            _ if self.form.is_some() => {}
            _ => self.saving.next = None,
        }
    }
}
