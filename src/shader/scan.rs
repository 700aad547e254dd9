//! Finds the global variables of a shader, for what the driver does not report: their lines, and
//! the varyings. It expands no macros, and skips what it does not understand.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::source::pattern;
use super::{ShaderStage, Type};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+|\S"));
const QUALIFIERS: [&str; 10] = [
    "flat",
    "smooth",
    "noperspective",
    "centroid",
    "sample",
    "invariant",
    "precise",
    "lowp",
    "mediump",
    "highp",
];

/// The storage qualifier of a global variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Uniform,
    In,
    Out,
}

/// A global variable that a shader declares.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub storage: Storage,
    pub name: String,
    pub kind: Type,
    pub line: usize,
    pub location: Option<u32>,
    pub is_array: bool,
    pub has_initialiser: bool,
    /// Whether the declaration is under an `#if`, so that the driver may never see it.
    pub is_conditional: bool,
    pub block: Option<Block>,
    /// The byte range of the statement in the source's body, up to the `;`.
    pub(super) statement: Range<usize>,
    /// The byte range of the storage keyword, such as `in`, in the source's body.
    pub(super) keyword: Range<usize>,
    /// The byte offset of the type in the source's body.
    pub(super) type_start: usize,
}

/// The interface block that a variable is declared in.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub name: String,
    pub instance: Option<String>,
}

/// A word or a punctuation mark of GLSL.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    start: usize,
    line: usize,
    is_conditional: bool,
    is_directive: bool,
}

impl Declaration {
    /// The expression by which the shader's code refers to the variable.
    pub fn access(&self) -> String {
        match self.block.as_ref().and_then(|block| block.instance.as_ref()) {
            Some(instance) => format!("{instance}.{}", self.name),
            None => self.name.clone(),
        }
    }
}

impl Token<'_> {
    fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    fn nesting(&self) -> isize {
        isize::from("([{".contains(self.text)) - isize::from(")]}".contains(self.text))
    }
}

pub(super) fn tokens(body: &str) -> impl Iterator<Item = Token<'_>> {
    let mut offset = 0;
    let mut conditions = 0usize;
    let mut is_continued = false;
    body.split('\n').zip(1..).flat_map(move |(text, line)| {
        let directive = text.trim_start().strip_prefix('#').map(str::trim_start);
        conditions += usize::from(directive.is_some_and(|directive| directive.starts_with("if")));
        let ends = directive.is_some_and(|directive| directive.starts_with("endif"));
        conditions = conditions.saturating_sub(ends.into());
        let (is_directive, is_conditional) = (directive.is_some() || is_continued, conditions > 0);
        is_continued = is_directive && text.ends_with('\\');
        let start = offset;
        offset += text.len() + 1;
        TOKEN.find_iter(text).map(move |found| Token {
            text: found.as_str(),
            start: start + found.start(),
            line,
            is_conditional,
            is_directive,
        })
    })
}

pub(super) fn declarations(body: &str, stage: ShaderStage) -> Vec<Declaration> {
    let mut found = Vec::new();
    let mut statement = Vec::<Token>::new();
    let mut depth = 0;
    let mut is_function = false;
    for token in tokens(body).filter(|token| !token.is_directive) {
        is_function |= depth == 0
            && token.text == "{"
            && statement.last().is_some_and(|last| last.text == ")");
        depth = (depth + token.nesting()).max(0);
        statement.push(token);
        if depth == 0 && (is_function || token.text == ";") {
            if !std::mem::take(&mut is_function) {
                found.extend(of_statement(&statement, stage).unwrap_or_default());
            }
            statement.clear();
        }
    }
    found
}

/// The declarations in one statement, whose `tokens` end with the `;`.
fn of_statement(tokens: &[Token], stage: ShaderStage) -> Option<Vec<Declaration>> {
    let (qualifiers, rest) = split_qualifiers(tokens, stage);
    let (keyword, storage) =
        qualifiers.iter().find_map(|token| Some((token, storage(token, stage)?)))?;
    let location = qualifiers.windows(3).find(|window| window[0].text == "location");
    let declare = |variables: &[Token], block: Option<Block>| -> Vec<Declaration> {
        let Some((kind, names)) = variables.split_first() else { return Vec::new() };
        let declarators = split_top_level(names, ",").filter_map(|declarator| {
            let name = declarator.iter().find(|token| token.is_name())?;
            let has = |text| declarator.iter().any(|token| token.text == text);
            Some(Declaration {
                storage,
                name: name.text.into(),
                kind: Type::named(kind.text),
                line: name.line,
                location: location.and_then(|window| window[2].text.parse().ok()),
                is_array: declarator.iter().take(2).any(|token| token.text == "["),
                has_initialiser: has("="),
                is_conditional: name.is_conditional,
                block: block.clone(),
                statement: tokens[0].start..tokens[tokens.len() - 1].start + 1,
                keyword: keyword.start..keyword.start + keyword.text.len(),
                type_start: rest[0].start,
            })
        });
        declarators.filter(|declaration| !declaration.name.starts_with("gl_")).collect()
    };
    let (_, variables) = rest.split_last()?;
    Some(match variables {
        [name, open, inner @ ..] if open.text == "{" => {
            let (members, after) =
                inner.split_at(inner.iter().rposition(|token| token.text == "}")?);
            let instance = after.get(1).map(|token| token.text.into());
            let block = Block { name: name.text.into(), instance };
            let each =
                split_top_level(members, ";").map(|member| split_qualifiers(member, stage).1);
            each.flat_map(|member| declare(member, Some(block.clone()))).collect()
        }
        _ => declare(variables, None),
    })
}

fn storage(token: &Token, stage: ShaderStage) -> Option<Storage> {
    match (token.text, stage) {
        ("uniform", _) => Some(Storage::Uniform),
        ("in" | "attribute", _) | ("varying", ShaderStage::Fragment) => Some(Storage::In),
        ("out" | "varying", _) => Some(Storage::Out),
        _ => None,
    }
}

fn split_qualifiers<'a>(
    tokens: &'a [Token],
    stage: ShaderStage,
) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let mut depth = 0;
    let is_type = |token: &Token| {
        depth += token.nesting();
        depth == 0
            && !["layout", ")"].contains(&token.text)
            && !QUALIFIERS.contains(&token.text)
            && storage(token, stage).is_none()
    };
    tokens.split_at(tokens.iter().position(is_type).unwrap_or(tokens.len()))
}

/// Splits `tokens` wherever `separator` stands outside all brackets.
fn split_top_level<'a>(
    tokens: &'a [Token],
    separator: &'a str,
) -> impl Iterator<Item = &'a [Token<'a>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += token.nesting();
        depth == 0 && token.text == separator
    })
}
