//! The text of one shader, and the code that the driver gets for it.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::ShaderStage;
use super::scan::{self, Declaration, Storage};
use crate::problem::Problem;
use crate::text::tr;

/// The default `#version`. It has all that the older dialects and WebGL's have, including
/// `attribute` and `gl_FragColor`.
const VERSION: &str = "#version 330 core";
const NEWER_VERSION: &str = "#version 430 core";
const MAX_SHOWN: usize = 200;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"//[^\n]*|(?s:/\*.*?\*/)"));
static VERSION_OR_LINE_DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^ *# *(?:version +(\d+)|line\b).*"));

/// Matches `smooth` or `flat` used as a name, as older dialects allow, where no qualifier can
/// stand.
static LATER_KEYWORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(smooth|flat)\b(\s*[^\w\s])"));

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the tests use every pattern")
}

/// One shader's text, with its preprocessed body and its declarations.
pub struct ShaderSource {
    /// The name by which messages refer to the shader.
    pub name: String,
    pub step: ShaderStage,
    pub text: String,
    /// The `#version` line that starts the code.
    pub(super) version: String,
    /// The text line for line, without its comments, its `#version` and any `#line`.
    pub(super) body: String,
    pub declarations: Vec<Declaration>,
}

impl ShaderSource {
    /// How many more lines the driver counts than the user.
    pub const ADDED_LINES: usize = 1;

    pub fn new(name: String, stage: ShaderStage, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // What is copied from a web page has spaces that GLSL does not know.
        let is_space = |character: char| {
            character != '\n' && character.is_whitespace() || character == '\u{200b}'
        };
        let spaced = text.replace(is_space, " ");
        let bare = COMMENT.replace_all(&spaced, |found: &Captures| {
            format!(" {}", "\n".repeat(found[0].matches('\n').count()))
        });
        let mut version = VERSION.to_owned();
        let body = VERSION_OR_LINE_DIRECTIVE.replace_all(&bare, |found: &Captures| {
            let older = ["100", "110", "120", "130", "140", "150", "300"];
            if found.get(1).is_some_and(|number| !older.contains(&number.as_str())) {
                // OpenGL ES lacks what the probe needs.
                version =
                    if found[0].contains(" es") { NEWER_VERSION } else { found[0].trim() }.into();
            }
            ""
        });
        let body = match VERSION_OR_LINE_DIRECTIVE
            .captures(&bare)
            .and_then(|found| found.get(1)?.as_str().parse().ok())
        {
            Some(130..) => body.into_owned(),
            _ => LATER_KEYWORD.replace_all(&body, "${1}_$2").into_owned(),
        };
        Self {
            declarations: scan::declarations(&body, stage),
            name,
            step: stage,
            text,
            version,
            body,
        }
    }

    pub fn code(&self) -> String {
        format!("{}\n{}\n", self.version, self.body)
    }

    pub fn declared(&self, storage: Storage) -> impl Iterator<Item = &Declaration> + Clone {
        self.declarations.iter().filter(move |declaration| declaration.storage == storage)
    }

    /// How often a word stands in the code.
    pub fn mentions(&self, word: &str) -> usize {
        scan::tokens(&self.body).filter(|token| token.text == word).count()
    }

    /// The line on which an input is copied to an output as it is, if the code does nothing else
    /// with the input.
    pub fn line_that_passes_on(&self, input: &str) -> Option<usize> {
        let name = regex_lite::escape(input);
        let statement =
            pattern(&format!(r"(\w+)\s*=\s*(?:{name}|normalize\s*\(\s*{name}\s*\))\s*;"));
        let found = statement.captures(&self.body)?;
        let is_output = self.declared(Storage::Out).any(|output| output.name == found[1]);
        // Each is named in its declaration and in this statement.
        (is_output && self.mentions(input) == 2 && self.mentions(&found[1]) == 2).then(|| {
            self.body[..found.get(0).map_or(0, |whole| whole.start())].matches('\n').count() + 1
        })
    }

    /// The text of a line, counted from 1.
    pub(super) fn line(&self, number: usize) -> &str {
        self.text.split('\n').nth(number.wrapping_sub(1)).unwrap_or_default()
    }

    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.name)
    }

    /// A problem at a line, whose advice is `advice` followed by the line's text.
    pub fn problem(&self, line: usize, cause: String, advice: &str) -> Problem {
        let code: String =
            self.line(line).trim().replace('\t', " ").chars().take(MAX_SHOWN).collect();
        let shown = tr!("Line {line} is: {code}", line = line, code = code);
        Problem::new(cause, format!("{advice} {shown}").trim().into()).at(self.place(line))
    }
}
