//! The catalogues of translations. The English text is the key, for Rust and QML alike.

use std::collections::HashMap;
use std::fmt::{Display, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The supported languages: each one's tag, and its name in that language.
pub const LANGUAGES: [(&str, &str); 2] = [("en", "English"), ("zh-CN", "简体中文")];

static IS_CHINESE: AtomicBool = AtomicBool::new(false);
static CHINESE: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let catalogue =
        toml_edit::Document::parse(include_str!("../../assets/translations/zh-CN.toml"));
    let catalogue = catalogue.expect("a test reads the catalogue");
    catalogue
        .iter()
        .filter_map(|(text, entry)| Some((text.into(), entry.as_str()?.into())))
        .collect()
});

/// Selects the language by a tag of [`LANGUAGES`]. With any other word, the locale decides.
pub fn set_language(wanted: &str) {
    let locales = std::iter::once(wanted.into()).chain(sys_locale::get_locales());
    let mut languages = locales.filter_map(|locale: String| match locale.split('-').next() {
        Some("zh") => Some(true),
        Some("en" | "C" | "POSIX") => Some(false),
        _ => None,
    });
    IS_CHINESE.store(languages.next().unwrap_or(false), Relaxed);
}

/// The tag of the language in use.
pub fn language() -> &'static str {
    LANGUAGES[usize::from(IS_CHINESE.load(Relaxed))].0
}

pub fn translation(text: &str) -> Option<&'static str> {
    IS_CHINESE.load(Relaxed).then(|| CHINESE.get(text).map(String::as_str)).flatten()
}

/// A label or help text from a declaration, as the user sees it.
pub fn translate(text: &str) -> &str {
    translation(text).unwrap_or(text)
}

/// What `format!` does with named arguments, for a text that is known only at run time.
pub fn fill(mut text: &str, arguments: &[(&str, &dyn Display)]) -> String {
    let mut result = String::new();
    while let Some(at) = text.find(['{', '}']) {
        result += &text[..at];
        let name = text[at + 1..].split_once('}').map(|(name, _)| name);
        text = match arguments.iter().find(|(key, _)| Some(*key) == name) {
            Some((name, value)) => {
                let _ = write!(result, "{value}");
                &text[at + name.len() + 2..]
            }
            None => {
                result += &text[at..=at];
                text.get(at + 2..).unwrap_or_default()
            }
        };
    }
    result + text
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use regex_lite::Regex;

    use super::*;

    /// The text of the source files under `folder`, without their tests.
    fn sources(folder: &Path) -> String {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let texts = paths.filter(|path| path.file_stem().unwrap() != "tests").map(|path| {
            if path.is_dir() {
                return sources(&path);
            }
            let text = std::fs::read_to_string(path).unwrap();
            text.split("mod tests {").next().unwrap().to_owned()
        });
        texts.collect()
    }

    #[test]
    fn the_catalogue_has_exactly_the_texts_of_the_source() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let presets = include_str!("../../assets/presets.toml").replace("name =", "translate");
        let source = sources(&root.join("src")) + &sources(&root.join("qml")) + &presets;
        let marks = r#"(?:\btr!|qsTr|translate|\.help|(?:Param|Choice)::new\(\s*"[^"]*",)"#;
        let literal = Regex::new(&format!(r#"{marks}\(?\s*("(?:[^"\\]|\\.)*")"#)).unwrap();
        let used: BTreeSet<String> = literal
            .captures_iter(&source)
            .map(|found| serde_json::from_str(&found[1]).unwrap())
            .collect();
        let missing: Vec<_> = used.iter().filter(|text| !CHINESE.contains_key(*text)).collect();
        let unused: Vec<_> = CHINESE.keys().filter(|text| !used.contains(*text)).collect();
        assert!(
            missing.is_empty() && unused.is_empty(),
            "missing {missing:#?}, unused {unused:#?}"
        );
    }

    #[test]
    fn a_translation_has_the_placeholders_of_its_text() {
        let placeholder = Regex::new(r"\{\w+\}|%\d|`[a-z_]+`").unwrap();
        let of =
            |text| placeholder.find_iter(text).map(|found| found.as_str()).collect::<BTreeSet<_>>();
        for (text, translated) in CHINESE.iter() {
            assert_eq!(of(text), of(translated), "{text}");
        }
    }

    #[test]
    fn a_value_is_not_searched_for_placeholders() {
        assert_eq!(fill("{b}，{{ {a} }}", &[("a", &1), ("b", &"{a}")]), "{a}，{ 1 }");
    }
}
