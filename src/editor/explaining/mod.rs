//! The probe, the check, the comparison, the debug views and the mistakes in the window.

mod checking;
mod comparing;
mod debug_views;
mod probing;

pub use comparing::Compared;
pub use debug_views::SECTION;

use super::Editor;
use super::exporting::ClipboardContent;
use crate::explain::{Line, Style, as_text};
use crate::text::tr;

/// The state of the probe, the check, the comparison and the lesson card.
#[derive(Default)]
pub struct Explaining {
    probing: probing::Probing,
    checking: checking::Checking,
    comparing: comparing::Comparing,
    /// The mistakes whose card was closed.
    dismissed_lessons: Vec<crate::scene::mistake::Mistake>,
}

impl Editor {
    /// The lines of the card `probe`, `findings`, `lesson` or `comparison`. A card without lines is
    /// hidden.
    pub fn card(&self, topic: &str) -> Vec<Line> {
        match topic {
            "probe" => self.probe_lines(),
            "findings" => self.finding_lines(),
            "lesson" => self.lesson_lines(),
            "comparison" => {
                self.compared().map(|compared| compared.lines.clone()).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    pub fn close_card(&mut self, topic: &str) {
        match topic {
            "probe" => self.stop_probing(),
            "findings" => self.explaining.checking.is_open = false,
            "lesson" => self.explaining.dismissed_lessons = self.shown_mistakes().into(),
            "comparison" => self.explaining.comparing.close(),
            _ => {}
        }
    }

    /// Copies the section under the line `heading` to the clipboard, or all lines with `None`.
    pub fn copy_lines(&mut self, lines: &[Line], heading: Option<usize>) {
        let rest = lines.get(heading.unwrap_or(0)..).unwrap_or_default();
        let is_next = |line: &Line| heading.is_some() && line.style == Style::Heading;
        let length = rest.iter().skip(1).position(is_next).map_or(rest.len(), |index| index + 1);
        // One section goes without its heading, so that matrices can be pasted as code.
        let taken = rest[..length].iter().skip(heading.is_some().into());
        let taken: Vec<_> =
            taken.filter(|line| !matches!(line.style, Style::Fix(_))).cloned().collect();
        self.exporting.clipboard = Some(ClipboardContent::Text(as_text(&taken)));
        self.news = Some(tr!("Copied the text"));
    }

    pub(super) fn collect_explanations(&mut self) {
        self.collect_check();
        self.collect_comparison();
    }

    /// Clears the findings, the comparison and the probe's reading when another document is opened.
    pub(super) fn forget_explanations(&mut self) {
        self.explaining.checking.forget();
        self.explaining.comparing.close();
        self.take_reading(None);
        self.explaining.dismissed_lessons.clear();
    }

    /// Cancels the check and the comparison and waits for them. The GL driver must be idle when the
    /// process ends.
    pub fn finish_explanations(&mut self) {
        self.explaining.checking.finish();
        self.explaining.comparing.finish();
    }
}
