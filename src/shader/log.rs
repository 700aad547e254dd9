//! Maps a driver's compile or link log to the user's file and line.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::source::pattern;
use super::{ShaderSource, ShaderStage};
use crate::problem::Problem;
use crate::text::tr;

/// The error formats of Mesa, NVIDIA and AMD. Each captures the line and the message.
static ERROR_WITH_LINE: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"^\d+:(\d+)\(\d+\): (?:preprocessor )?error: (.*)",
        r"^\d+\((\d+)\) ?: (?:fatal )?error(?: \w+)?: (.*)",
        r"^ERROR: \d+:(\d+): (?:error\(#\d+\) )?(.*)",
    ]
    .map(pattern)
});
static ERROR_WITHOUT_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\berror(?: \w+)?: (?:error\(#\d+\) )?(.*)"));

/// Explains the first error in a log, since the others often follow from it. `failed` is the shader
/// stage that did not compile, or `None` if linking failed.
pub fn explain_log(
    log: &str,
    failed: Option<ShaderStage>,
    vertex: &ShaderSource,
    fragment: &ShaderSource,
) -> Problem {
    let mut source = if failed == Some(ShaderStage::Vertex) { vertex } else { fragment };
    for entry in log.lines().map(str::trim) {
        // NVIDIA's linker has a heading for each shader.
        match entry {
            "Vertex info" => source = vertex,
            "Fragment info" => source = fragment,
            _ => {}
        }
        if let Some(found) = ERROR_WITH_LINE.iter().find_map(|format| format.captures(entry)) {
            return at_line(source, found[1].parse().unwrap_or(0), found[2].trim());
        }
    }
    let message =
        log.lines().find_map(|entry| Some(ERROR_WITHOUT_LINE.captures(entry)?.get(1)?.as_str()));
    let message =
        message.map_or_else(|| log.split_whitespace().collect::<Vec<_>>().join(" "), Into::into);
    if failed.is_none() && message.to_lowercase().starts_with("vertex") {
        source = vertex;
    }
    let words = message.split(['`', '\'', '"']).skip(1).step_by(2);
    let named =
        words.flat_map(|word| [(source, word), (vertex, word)]).find_map(|(source, word)| {
            let is_named = |declaration: &&super::Declaration| {
                declaration.name == word
                    || declaration.block.as_ref().is_some_and(|block| block.name == word)
            };
            Some((source, source.declarations.iter().find(is_named)?.line))
        });
    match named {
        Some((source, line)) => source.problem(line, message, ""),
        None => Problem::new(message, tr!("Mend the shader, and save it.")).at(&source.name),
    }
}

fn at_line(source: &ShaderSource, driver_line: usize, message: &str) -> Problem {
    let lines: Vec<_> = source.body.trim_end().split('\n').map(str::trim).collect();
    let line = match driver_line.saturating_sub(ShaderSource::ADDED_LINES) {
        0 => source.text.lines().position(|text| text.contains("version")).unwrap_or(0) + 1,
        // An unexpected end is found after the last line.
        line => line.min(lines.len()),
    };
    let code = lines.get(line - 1).copied().unwrap_or_default();
    if let Some(letter) = code.chars().find(|letter| !letter.is_ascii()) {
        let cause =
            tr!("GLSL allows only ASCII outside comments, and `{letter}` is not.", letter = letter);
        return source.problem(line, cause, "");
    }
    // A missing semicolon is noticed only at the next word.
    let before = lines[..(line - 1).min(lines.len())].iter().rposition(|text| !text.is_empty());
    let is_open = |at: &usize| {
        let ends_a_value = |last: char| last.is_alphanumeric() || ")].".contains(last);
        message.to_lowercase().contains("syntax error")
            && !lines[*at].starts_with('#')
            && lines[*at].ends_with(ends_a_value)
    };
    let advice =
        before.filter(is_open).map(|at| tr!("Line {line} may lack its `;`.", line = at + 1));
    let is_fixed_function = message.contains("gl_") && message.to_lowercase().contains("unde");
    let advice = advice.or(is_fixed_function.then(|| {
        tr!("Core OpenGL has no fixed-function variables. Declare names such as `aPos`, `model` and `normalMatrix`.")
    }));
    source.problem(line, message.into(), &advice.unwrap_or_default())
}
