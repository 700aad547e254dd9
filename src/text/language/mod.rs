//! The choice of language, and the look-up of translations. The English text is the key, for Rust
//! and QML alike.

#[cfg(test)]
mod tests;

use std::fmt::{Display, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A language of the user interface, with its translations.
pub struct Language {
    /// The BCP 47 tag, such as `de` or `pt-BR`.
    pub tag: &'static str,
    /// The language's name in that language.
    pub name: &'static str,
    /// Pairs of an English text and its translation, sorted by the English text.
    translations: &'static [(&'static str, &'static str)],
}

impl Language {
    fn translation(&self, text: &str) -> Option<&'static str> {
        let index = self.translations.binary_search_by_key(&text, |(english, _)| english).ok()?;
        Some(self.translations[index].1)
    }
}

/// English, then the language of each `assets/translations/*.po` in the order of the tags.
pub static LANGUAGES: &[Language] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));

/// The index in [`LANGUAGES`] of the language in use.
static CURRENT: AtomicUsize = AtomicUsize::new(0);

/// Selects the language by a tag of [`LANGUAGES`]. With any other word, the locale decides.
pub fn set_language(wanted: &str) {
    let locales = std::iter::once(wanted.into()).chain(sys_locale::get_locales());
    CURRENT.store(best_match(LANGUAGES, locales), Relaxed);
}

/// The index of the language for the first locale that has one, or else that of English. An exact
/// tag wins over another variant of the same language.
fn best_match(languages: &[Language], mut locales: impl Iterator<Item = String>) -> usize {
    let tags = || languages.iter().map(|language| language.tag);
    let found = locales.find_map(|locale| {
        let locale = if matches!(&*locale, "C" | "POSIX") { "en" } else { &locale };
        let is_variant = |tag: &str| tag.split('-').next() == locale.split('-').next();
        tags().position(|tag| tag == locale).or_else(|| tags().position(is_variant))
    });
    found.unwrap_or(0)
}

/// The tag of the language in use.
pub fn language() -> &'static str {
    LANGUAGES[CURRENT.load(Relaxed)].tag
}

/// The translation of an English text into the language in use, if there is one.
pub fn translation(text: &str) -> Option<&'static str> {
    LANGUAGES[CURRENT.load(Relaxed)].translation(text)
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
