//! Counts what a scene file holds before it is parsed. The parsed form is up to a hundred times
//! the size of the text, so a file past the limits has to be refused from its tokens alone.

use std::mem::take;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::SpannedProblem;
use crate::problem::{Problem, Result};
use crate::scene::{MAX_LIGHTS, MAX_OBJECTS, check_light_count, check_object_count};
use crate::text::{grouped, tr};

// These limits must never be lowered: they admit every file that release 0.1.0 opened.
const MAX_TABLES_AND_LISTS: usize = 1_750_000;
const MAX_KEYS_AND_COMMAS: usize = 5_600_000;
const MAX_TOKENS: usize = 32_000_000;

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
    let [mut tables_and_lists, mut keys_and_commas, mut tokens] = [0; 3];
    // The dots in what may yet turn out to be a key. Each of a key's dots makes a table.
    let mut dots = 0;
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
        tokens += 1;
        match token.kind() {
            TokenKind::Dot => dots += 1,
            TokenKind::Newline => dots = 0,
            TokenKind::Comma => {
                keys_and_commas += 1;
                dots = 0;
            }
            TokenKind::Equals => {
                keys_and_commas += 1;
                tables_and_lists += take(&mut dots);
            }
            TokenKind::RightSquareBracket if !in_value => tables_and_lists += take(&mut dots),
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => tables_and_lists += 1,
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
    }
    objects.verdict(check_object_count)?;
    lights.verdict(check_light_count)?;
    for (found, limit, things) in [
        (tables_and_lists, MAX_TABLES_AND_LISTS, tr!("tables and lists")),
        (keys_and_commas, MAX_KEYS_AND_COMMAS, tr!("keys and commas")),
        (tokens, MAX_TOKENS, tr!("TOML tokens")),
    ] {
        if found > limit {
            let cause = tr!(
                "The file has too many {things}: {found}, and the limit is {limit}.",
                things = things,
                found = grouped(found as u64),
                limit = grouped(limit as u64)
            );
            let problem = Problem::new(cause, tr!("Split the scene."));
            return Err(SpannedProblem { span: Some(0..0), problem });
        }
    }
    Ok(())
}
