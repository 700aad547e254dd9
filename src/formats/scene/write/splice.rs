//! Changes to a TOML text that leave every other byte as it is.
//!
//! A line is taken to begin with the line break before it. Then a line can be added, moved or
//! removed in one piece, whether or not the text ends in a break.

use std::collections::BTreeMap;
use std::ops::Range;

/// A TOML text with pending replacements, which [`Self::finish`] applies.
pub struct Splice<'a> {
    /// The old text, which starts with a line break.
    text: &'a str,
    newline: &'static str,
    /// The replacements, keyed by end, start and order of arrival.
    changes: BTreeMap<(usize, usize, usize), String>,
    count: usize,
    /// Inserted sections. They are held back until the end, so that they belong to neither
    /// neighbour.
    sections: Vec<(usize, String)>,
}

/// An entry of a list in brackets or braces.
pub enum Entry {
    /// An entry that stays, by its index in the old list.
    Kept(usize),
    New(String),
}

impl<'a> Splice<'a> {
    pub fn new(text: &'a str, newline: &'static str) -> Self {
        Self { text, newline, changes: BTreeMap::new(), count: 0, sections: Vec::new() }
    }

    /// Gives new text the line breaks of the old.
    pub fn with_old_newlines(&self, lines: &str) -> String {
        lines.replace('\n', self.newline)
    }

    pub fn replace(&mut self, range: Range<usize>, new: String) {
        self.count += 1;
        self.changes.insert((range.end, range.start, self.count), new);
    }

    pub fn insert(&mut self, at: usize, lines: &str) {
        self.replace(at..at, self.with_old_newlines(lines));
    }

    pub fn insert_section(&mut self, at: usize, section: String) {
        self.sections.push((at, section));
    }

    pub fn finish(mut self) -> String {
        for (at, section) in std::mem::take(&mut self.sections) {
            self.replace(at..at, section);
        }
        self.take(0..self.text.len())
    }

    /// Returns the range with its changes applied, and forgets those changes. An insertion belongs
    /// to what stands before it.
    fn take(&mut self, range: Range<usize>) -> String {
        let inside = (range.start + 1, 0, 0)..(range.end + 1, 0, 0);
        let keys: Vec<_> = self.changes.range(inside).map(|(key, _)| *key).collect();
        let mut result = String::new();
        let mut copied = range.start;
        for key @ (end, start, _) in keys {
            result += &self.text[copied..start];
            result += &self.changes.remove(&key).unwrap_or_default();
            copied = end;
        }
        result + &self.text[copied..range.end]
    }

    /// Takes the range out of the text, and returns it.
    pub fn cut(&mut self, range: Range<usize>) -> String {
        let piece = self.take(range.clone());
        self.replace(range, String::new());
        piece
    }

    fn break_at(&self, line_feed: usize) -> usize {
        line_feed - usize::from(self.text[..line_feed].ends_with('\r'))
    }

    fn line_start(&self, at: usize) -> usize {
        self.break_at(self.text[..at].rfind('\n').unwrap_or(0))
    }

    pub fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |length| self.break_at(at + length))
    }

    /// The whole lines that a range touches.
    pub fn lines(&self, range: Range<usize>) -> Range<usize> {
        self.line_start(range.start)..self.line_end(range.end)
    }

    pub fn indent(&self, at: usize) -> &'a str {
        let line = self.text[self.line_start(at)..].trim_start_matches(['\r', '\n']);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn last_line_end(&self) -> usize {
        self.line_end(self.text.trim_end().len())
    }

    /// Widens a table's lines by the comments that touch them, and the blank lines above.
    /// A comment that stands free belongs to no table.
    pub fn with_comments(&self, lines: Range<usize>) -> Range<usize> {
        let mut start = lines.start;
        for belongs in [|line: &str| line.starts_with('#'), |line: &str| line.is_empty()] {
            while start > 0 && belongs(self.text[self.line_start(start)..start].trim()) {
                start = self.line_start(start);
            }
        }
        let next_line = |end: usize| {
            let from = end + self.text[end..].find('\n')? + 1;
            Some((self.text[from..self.line_end(from)].trim(), self.line_end(from)))
        };
        let mut end = lines.end;
        while let Some((_, next)) = next_line(end).filter(|(line, _)| line.starts_with('#')) {
            end = next;
        }
        let leads_a_table = next_line(end).is_some_and(|(line, _)| line.starts_with('['));
        start..if leads_a_table { lines.end } else { end }
    }

    /// Rebuilds a list in brackets or braces, whose values end at `ends`. Each entry keeps the
    /// comments above it and on its line.
    pub fn rearrange(&mut self, list: Range<usize>, ends: &[usize], entries: Vec<Entry>) {
        let mut at = self.past_line(list.start + 1);
        let mut result = self.text[list.start..at].to_owned();
        let mut old = Vec::new();
        let mut has_last_comma = false;
        let mut layout = (" ", "");
        for &end in ends {
            let comma = self.past_comments(end);
            has_last_comma = self.text[comma..].starts_with(',');
            let (gap, after) =
                if has_last_comma { (end..comma, comma + 1) } else { (end..end, end) };
            let next = self.past_line(after);
            layout = if next > after { (self.indent(end), self.newline) } else { (" ", "") };
            old.push((self.take(at..end), [&self.text[gap], &self.text[after..next]].concat()));
            at = next;
        }
        let count = entries.len();
        for (index, entry) in entries.into_iter().enumerate() {
            let (body, rest) = match entry {
                Entry::Kept(index) => std::mem::take(&mut old[index]),
                Entry::New(text) => (format!("{}{text}", layout.0), layout.1.into()),
            };
            let comma = if index + 1 < count || has_last_comma { "," } else { "" };
            result.extend([&body, comma, &rest]);
        }
        let tail = &self.text[at..list.end];
        result += if ends.is_empty() && tail == "}" { " }" } else { tail };
        self.replace(list, result);
    }

    /// The start of the next line, if this one has no more than a comment left.
    fn past_line(&self, at: usize) -> usize {
        let rest = self.text[at..].trim_start_matches([' ', '\t']);
        if rest.starts_with(['#', '\r', '\n']) {
            self.text[at..].find('\n').map_or(at, |length| at + length + 1)
        } else {
            at
        }
    }

    fn past_comments(&self, mut at: usize) -> usize {
        while self.past_line(at) > at {
            at = self.past_line(at);
        }
        self.text.len() - self.text[at..].trim_start_matches([' ', '\t']).len()
    }
}
