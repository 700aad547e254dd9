//! Finds the global variables of a shader, for what the driver does not tell: their lines, and the
//! variables between its steps. It follows no macro, and passes over what it does not understand.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Uniform,
    In,
    Out,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub storage: Storage,
    pub name: String,
    pub kind: Type,
    pub line: usize,
    pub location: Option<u32>,
    pub is_array: bool,
    pub has_initialiser: bool,
    /// It stands under an `#if`, so the driver may never see it.
    pub is_conditional: bool,
    pub block: Option<Block>,
    /// Bytes of the body, as are the next two: up to the `;`.
    pub(super) statement: Range<usize>,
    /// Such as `in`.
    pub(super) keyword: Range<usize>,
    /// Where the type starts.
    pub(super) type_start: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub name: String,
    pub instance: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    start: usize,
    line: usize,
    is_conditional: bool,
    is_directive: bool,
}

impl Declaration {
    /// As the shader's code writes it.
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
    let (mut offset, mut conditions, mut goes_on) = (0, 0usize, false);
    body.split('\n').zip(1..).flat_map(move |(text, line)| {
        let directive = text.trim_start().strip_prefix('#').map(str::trim_start);
        conditions += usize::from(directive.is_some_and(|own| own.starts_with("if")));
        let ends = directive.is_some_and(|own| own.starts_with("endif"));
        conditions = conditions.saturating_sub(ends.into());
        let (is_directive, is_conditional) = (directive.is_some() || goes_on, conditions > 0);
        goes_on = is_directive && text.ends_with('\\');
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

pub(super) fn declarations(body: &str, step: ShaderStage) -> Vec<Declaration> {
    let (mut found, mut statement, mut depth) = (Vec::new(), Vec::<Token>::new(), 0);
    let mut is_function = false;
    for token in tokens(body).filter(|own| !own.is_directive) {
        is_function |=
            depth == 0 && token.text == "{" && statement.last().is_some_and(|own| own.text == ")");
        depth = (depth + token.nesting()).max(0);
        statement.push(token);
        if depth == 0 && (is_function || token.text == ";") {
            if !std::mem::take(&mut is_function) {
                found.extend(of_statement(&statement, step).unwrap_or_default());
            }
            statement.clear();
        }
    }
    found
}

/// `tokens` end with the `;`.
fn of_statement(tokens: &[Token], step: ShaderStage) -> Option<Vec<Declaration>> {
    let (qualifiers, rest) = split_qualifiers(tokens, step);
    let (keyword, storage) = qualifiers.iter().find_map(|own| Some((own, storage(own, step)?)))?;
    let location = qualifiers.windows(3).find(|own| own[0].text == "location");
    let declare = |variables: &[Token], block: Option<Block>| -> Vec<Declaration> {
        let Some((kind, names)) = variables.split_first() else { return Vec::new() };
        let declarators = parts(names, ",").filter_map(|own| {
            let name = own.iter().find(|own| own.is_name())?;
            let has = |text| own.iter().any(|token| token.text == text);
            Some(Declaration {
                storage,
                name: name.text.into(),
                kind: Type::named(kind.text),
                line: name.line,
                location: location.and_then(|own| own[2].text.parse().ok()),
                is_array: own.iter().take(2).any(|token| token.text == "["),
                has_initialiser: has("="),
                is_conditional: name.is_conditional,
                block: block.clone(),
                statement: tokens[0].start..tokens[tokens.len() - 1].start + 1,
                keyword: keyword.start..keyword.start + keyword.text.len(),
                type_start: rest[0].start,
            })
        });
        declarators.filter(|own| !own.name.starts_with("gl_")).collect()
    };
    let (_, variables) = rest.split_last()?;
    Some(match variables {
        [name, open, inner @ ..] if open.text == "{" => {
            let (members, after) = inner.split_at(inner.iter().rposition(|own| own.text == "}")?);
            let instance = after.get(1).map(|own| own.text.into());
            let block = Block { name: name.text.into(), instance };
            let each = parts(members, ";").map(|member| split_qualifiers(member, step).1);
            each.flat_map(|member| declare(member, Some(block.clone()))).collect()
        }
        _ => declare(variables, None),
    })
}

fn storage(token: &Token, step: ShaderStage) -> Option<Storage> {
    match (token.text, step) {
        ("uniform", _) => Some(Storage::Uniform),
        ("in" | "attribute", _) | ("varying", ShaderStage::Fragment) => Some(Storage::In),
        ("out" | "varying", _) => Some(Storage::Out),
        _ => None,
    }
}

fn split_qualifiers<'a>(
    tokens: &'a [Token],
    step: ShaderStage,
) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let mut depth = 0;
    let is_type = |own: &Token| {
        depth += own.nesting();
        depth == 0
            && !["layout", ")"].contains(&own.text)
            && !QUALIFIERS.contains(&own.text)
            && storage(own, step).is_none()
    };
    tokens.split_at(tokens.iter().position(is_type).unwrap_or(tokens.len()))
}

/// Split where `mark` stands outside all brackets.
fn parts<'a>(tokens: &'a [Token], mark: &'a str) -> impl Iterator<Item = &'a [Token<'a>]> {
    let mut depth = 0;
    tokens.split(move |own| {
        depth += own.nesting();
        depth == 0 && own.text == mark
    })
}
