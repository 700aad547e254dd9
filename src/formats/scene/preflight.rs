//! Counts what a scene file holds before it is parsed. The parsed form is up to a hundred times
//! the size of the text, so a file past the limits has to be refused from its tokens alone.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::SpannedProblem;
use crate::problem::{Problem, Result};
use crate::scene::{MAX_LIGHTS, MAX_OBJECTS, check_light_count, check_object_count};
use crate::text::{grouped, tr};

/// The most memory that the parsed file may take. It leaves the rest of 2 GB to the text and the
/// program.
const MAX_PARSED_BYTES: usize = 1_600_000_000;

/// The memory that the parser will allocate, estimated from its measured costs.
#[derive(Default)]
struct Estimate {
    bytes: usize,
    /// The dots seen in what may yet turn out to be a dotted key.
    dots: usize,
    /// The commas since a list began. A list starts with room for four values.
    commas: usize,
}

impl Estimate {
    fn add(&mut self, token: TokenKind, in_value: bool) {
        const TOKEN: usize = 50;
        const TABLE: usize = 1060;
        self.bytes += TOKEN;
        match token {
            TokenKind::Dot => self.dots += 1,
            TokenKind::Equals => self.bytes += 390 + TABLE * std::mem::take(&mut self.dots),
            TokenKind::RightSquareBracket if !in_value => {
                self.bytes += TABLE * std::mem::take(&mut self.dots);
            }
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                self.bytes += 870;
                self.commas = 0;
            }
            TokenKind::Comma => {
                self.commas += 1;
                self.dots = 0;
                self.bytes += if self.commas > 3 { 190 } else { 0 };
            }
            TokenKind::Newline => self.dots = 0,
            _ => {}
        }
    }
}

/// A count of objects or lights, against their limit.
struct Tally {
    limit: usize,
    count: usize,
    /// The byte offset of the first entry past the limit.
    excess: Option<usize>,
}

impl Tally {
    fn new(limit: usize) -> Self {
        Self { limit, count: 0, excess: None }
    }

    fn add(&mut self, offset: usize) {
        self.count += 1;
        if self.count > self.limit {
            self.excess.get_or_insert(offset);
        }
    }

    fn verdict(&self, check: fn(usize) -> Result<()>) -> Result<(), SpannedProblem> {
        check(self.count)
            .map_err(|problem| SpannedProblem { span: self.excess.map(|at| at..at), problem })
    }
}

pub fn check(text: &str) -> Result<(), SpannedProblem> {
    let [mut objects, mut lights] = [MAX_OBJECTS, MAX_LIGHTS].map(Tally::new);
    let mut estimate = Estimate::default();
    // The line's first word, and how many words it has before any `=`.
    let (mut first_word, mut words) = ("", 0);
    let mut in_value = false;
    let mut depth = 0usize;
    for token in Source::new(text).lex() {
        let (start, end) = (token.span().start(), token.span().end());
        let opens_item = match token.kind() {
            TokenKind::RightSquareBracket => !in_value && depth == 2,
            TokenKind::LeftCurlyBracket => in_value && depth == 1,
            _ => false,
        };
        match (opens_item && words == 1, first_word) {
            (true, "object") => objects.add(start),
            (true, "light") => lights.add(start),
            _ => {}
        }
        match token.kind() {
            TokenKind::Newline if depth == 0 => (words, in_value) = (0, false),
            TokenKind::Atom if !in_value => {
                words += 1;
                if words == 1 {
                    first_word = &text[start..end];
                }
            }
            TokenKind::Equals => in_value = true,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        estimate.add(token.kind(), in_value);
    }
    objects.verdict(check_object_count)?;
    lights.verdict(check_light_count)?;
    if estimate.bytes <= MAX_PARSED_BYTES {
        return Ok(());
    }
    let [found, limit] =
        [estimate.bytes, MAX_PARSED_BYTES].map(|bytes| grouped(bytes as u64 / 1_000_000));
    let cause = tr!(
        "The file has so many values that reading it would take {found} MB, and the limit is {limit} MB.",
        found = found,
        limit = limit
    );
    Err(SpannedProblem { span: Some(0..0), problem: Problem::new(cause, tr!("Split the scene.")) })
}
