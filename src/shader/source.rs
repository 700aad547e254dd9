//! The text of one shader, and the code that the driver gets for it.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::ShaderStage;
use super::scan::{self, Declaration, Storage};
use crate::problem::Problem;
use crate::text::tr;

/// It has all that the older dialects and WebGL's have, `attribute` and `gl_FragColor` too.
const VERSION: &str = "#version 330 core";
const NEWER_VERSION: &str = "#version 430 core";
const MAX_SHOWN: usize = 200;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"//[^\n]*|(?s:/\*.*?\*/)"));
static OWN_DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^ *# *(?:version +(\d+)|line\b).*"));

/// Where a name of the older dialects stands, and no qualifier can.
static LATER_KEYWORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(smooth|flat)\b(\s*[^\w\s])"));

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the tests use every pattern")
}

pub struct ShaderSource {
    /// What messages call it.
    pub name: String,
    pub step: ShaderStage,
    pub text: String,
    /// The line that starts the code.
    pub(super) version: String,
    /// The text line for line, without its comments, its `#version` and any `#line`.
    pub(super) body: String,
    pub declarations: Vec<Declaration>,
}

impl ShaderSource {
    /// The driver counts this many lines more than the user.
    pub const ADDED_LINES: usize = 1;

    pub fn new(name: String, step: ShaderStage, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // What is copied from a web page has spaces that GLSL does not know.
        let is_space = |own: char| own != '\n' && own.is_whitespace() || own == '\u{200b}';
        let spaced = text.replace(is_space, " ");
        let bare = COMMENT.replace_all(&spaced, |found: &Captures| {
            format!(" {}", "\n".repeat(found[0].matches('\n').count()))
        });
        let mut version = VERSION.to_owned();
        let body = OWN_DIRECTIVE.replace_all(&bare, |found: &Captures| {
            let older = ["100", "110", "120", "130", "140", "150", "300"];
            if found.get(1).is_some_and(|number| !older.contains(&number.as_str())) {
                // OpenGL ES lacks what the probe needs.
                version =
                    if found[0].contains(" es") { NEWER_VERSION } else { found[0].trim() }.into();
            }
            ""
        });
        let body =
            match OWN_DIRECTIVE.captures(&bare).and_then(|own| own.get(1)?.as_str().parse().ok()) {
                Some(130..) => body.into_owned(),
                _ => LATER_KEYWORD.replace_all(&body, "${1}_$2").into_owned(),
            };
        Self { declarations: scan::declarations(&body, step), name, step, text, version, body }
    }

    pub fn code(&self) -> String {
        format!("{}\n{}\n", self.version, self.body)
    }

    pub fn declared(&self, storage: Storage) -> impl Iterator<Item = &Declaration> + Clone {
        self.declarations.iter().filter(move |own| own.storage == storage)
    }

    /// How often a word stands in the code.
    pub fn mentions(&self, word: &str) -> usize {
        scan::tokens(&self.body).filter(|own| own.text == word).count()
    }

    /// The line on which an input goes to an output as it is, if the code does nothing else with it.
    pub fn line_that_passes_on(&self, input: &str) -> Option<usize> {
        let name = regex_lite::escape(input);
        let statement =
            pattern(&format!(r"(\w+)\s*=\s*(?:{name}|normalize\s*\(\s*{name}\s*\))\s*;"));
        let found = statement.captures(&self.body)?;
        let is_output = self.declared(Storage::Out).any(|own| own.name == found[1]);
        // Each is named in its declaration and in this statement.
        (is_output && self.mentions(input) == 2 && self.mentions(&found[1]) == 2).then(|| {
            self.body[..found.get(0).map_or(0, |own| own.start())].matches('\n').count() + 1
        })
    }

    /// Counted from 1.
    pub(super) fn line(&self, number: usize) -> &str {
        self.text.split('\n').nth(number.wrapping_sub(1)).unwrap_or_default()
    }

    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.name)
    }

    /// With the line's text for a cure, after any `advice`.
    pub fn problem(&self, line: usize, cause: String, advice: &str) -> Problem {
        let code: String =
            self.line(line).trim().replace('\t', " ").chars().take(MAX_SHOWN).collect();
        let shown = tr!("Line {line} is: {code}", line = line, code = code);
        Problem::new(cause, format!("{advice} {shown}").trim().into()).at(self.place(line))
    }
}
