//! Runs `glsl-lang`'s parser, and keeps what it can of code that the parser refuses.

use std::ops::Range;

use foldhash::HashSet;
use glsl_lang::ast::TranslationUnit;
use glsl_lang::parse::{DefaultParse, ParseOptions};

use super::Tree;
use super::lowering::lower;
use crate::glsl::Location;
use crate::glsl::lexer::{Token, is_word, nesting, token_spans};

/// The deepest nesting of brackets, operators and statements. Trees are walked by recursion, by
/// drivers too.
pub const MAX_DEPTH: usize = 1000;
/// The most declarations or functions that are left out before the parser gives up.
const MAX_LEFT_OUT: usize = 8;

/// Qualifiers of later versions, which the parser would not take as names in an earlier one.
const LATER_KEYWORDS: [&str; 11] = [
    "sample",
    "patch",
    "precise",
    "buffer",
    "shared",
    "coherent",
    "volatile",
    "restrict",
    "readonly",
    "writeonly",
    "subroutine",
];

/// Parses preprocessed code. A function or declaration that cannot be parsed is left out.
pub fn parse(text: &str, version: u32) -> Tree {
    let mut masked = text.to_owned();
    let spans = Vec::from_iter(token_spans(text));
    for pair in spans.windows(2) {
        // The tree takes its names from `text`, so another spelling of the same length does no harm.
        if LATER_KEYWORDS.contains(&&text[pair[0].clone()]) && !is_word(&text[pair[1].clone()]) {
            masked[pair[0].clone()].make_ascii_uppercase();
        }
    }
    // A variable may hide a struct's name, which the parser would go on taking for a type.
    let word = |span: &Range<usize>| &text[span.clone()];
    let structs = HashSet::from_iter(
        spans.windows(2).filter(|pair| word(&pair[0]) == "struct").map(|pair| word(&pair[1])),
    );
    let values = Vec::from_iter(spans.windows(3).filter(|three| {
        let is_type = word(&three[0]) == "struct"
            || is_word(word(&three[2]))
            || ["(", "["].contains(&word(&three[2]));
        structs.contains(word(&three[1])) && is_word(word(&three[1])) && !is_type
    }));
    // A parameter without a name looks like a value too, but follows no type.
    let declared = values.iter().filter(|three| {
        is_word(word(&three[0])) && !["in", "out", "inout", "const"].contains(&word(&three[0]))
    });
    let hidden = HashSet::from_iter(declared.map(|three| word(&three[1])));
    for name in values.iter().map(|three| &three[1]).filter(|name| hidden.contains(word(name))) {
        masked.replace_range(name.clone(), &"_".repeat(name.len()));
    }
    let default_version = version.try_into().unwrap_or(u16::MAX);
    let options = ParseOptions { default_version, ..ParseOptions::default() };
    for left_out in 0..=MAX_LEFT_OUT {
        match TranslationUnit::parse_with_options(masked.as_str(), &options) {
            Ok((unit, ..)) => return Tree { is_complete: left_out == 0, ..lower(&unit, text) },
            Err(error) => {
                let item = top_level_item(&masked, error.pos().start().into());
                masked.replace_range(item.clone(), &" ".repeat(item.len()));
            }
        }
    }
    Tree::default()
}

/// The span of the declaration or function that holds `offset`, or else of the last one.
fn top_level_item(text: &str, offset: usize) -> Range<usize> {
    let mut item = 0..0;
    let mut is_ended = false;
    let mut is_function = false;
    let mut depth = 0;
    let mut previous = "";
    for span in token_spans(text) {
        if is_ended && item.end > offset {
            break;
        } else if is_ended {
            item.start = span.start;
            is_function = false;
        }
        item.end = span.end;
        let token = &text[span];
        is_function |= depth == 0 && token == "{" && previous == ")";
        depth = (depth + nesting(token)).max(0);
        is_ended = depth == 0 && (is_function || token == ";");
        previous = token;
    }
    item
}

/// The line where the tree could first be deeper than the limit. Each operator or keyword of a
/// statement may add a level, and so may each bracket.
pub fn too_deep(tokens: &[Token]) -> Option<Location> {
    // For each open bracket: the depth outside it, and whether its commas part a list.
    let mut open = Vec::<(usize, bool)>::new();
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        let text = |at: usize| tokens.get(at).map_or("", |token| &*token.text);
        let before = text(index.wrapping_sub(1));
        let is_keyword =
            |word| ["if", "else", "for", "while", "do", "switch", "return"].contains(&word);
        let (outside, is_list) = open.last().copied().unwrap_or((0, true));
        let ends_statement = |depth| if text(index + 1) == "else" { depth } else { outside };
        depth = match &*token.text {
            "(" | "[" | "{" => {
                let is_call =
                    token.is("(") && (before == "]" || is_word(before) && !is_keyword(before));
                let is_initialiser =
                    token.is("{") && (before == "=" || is_list && !open.is_empty());
                open.push((depth + 1, is_call || is_initialiser));
                depth + 1
            }
            ")" | "]" => open.pop().map_or(depth, |(outside, _)| outside),
            "}" => {
                let depth = open.pop().map_or(depth, |(outside, _)| outside);
                let outside = open.last().map_or(0, |(outside, _)| *outside);
                if text(index + 1) == "else" { depth } else { outside }
            }
            ";" => ends_statement(depth),
            "," if is_list => outside,
            word if word.contains(char::is_alphanumeric) && !is_keyword(word) => depth,
            _ => depth + 1,
        };
        if depth > MAX_DEPTH {
            return Some(token.location);
        }
    }
    None
}
