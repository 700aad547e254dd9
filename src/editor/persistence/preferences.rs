//! What is remembered from one start to the next.

use std::fs;
use std::path::{Path, PathBuf};

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::editor::Editor;
use crate::formats::scene::SceneText;
use crate::formats::{files, writing};
use crate::param::Choice;
use crate::problem::{Problem, Result};
use crate::text::{set_language, tr};

/// The theme choices. The first is the default, and also serves as the default language choice.
pub const THEMES: [Choice; 3] = [
    Choice::new("system", "Follow the System"),
    Choice::new("dark", "Dark Theme"),
    Choice::new("light", "Light Theme"),
];
const MAX_RECENT: usize = 10;

/// The user's settings, stored as JSON between sessions.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: String,
    pub language: String,
    /// The window's size.
    pub size: Option<[u32; 2]>,
    /// The recently opened files, newest first.
    pub recent: Vec<String>,
    /// Keys that a later release has written, kept so that saving does not lose them.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: THEMES[0].word.into(),
            language: THEMES[0].word.into(),
            size: None,
            recent: Vec::new(),
            unknown: serde_json::Map::new(),
        }
    }
}

impl Preferences {
    fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        serde_json::from_str(&SceneText::from_file(path)?.text).map_err(|error| {
            let cause = tr!("The settings cannot be read: {error}.", error = error);
            Problem::new(cause, tr!("Mend or delete the file. Until then nothing is remembered."))
                .at(path.display())
        })
    }

    fn write(&self, path: &Path) -> Result<()> {
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .map_err(|error| writing::unwritable(path, &error))?;
        writing::write_whole(path, |out| Ok(serde_json::to_writer_pretty(out, self)?))
    }
}

impl Editor {
    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    pub(in crate::editor) fn load_preferences(&mut self) {
        match self.preferences_file.as_deref().map(Preferences::read) {
            Some(Ok(preferences)) => self.preferences = preferences,
            Some(Err(problem)) => problem.print("warning"),
            None => {}
        }
    }

    /// Changes and stores the preferences. The file is read again first, so that what another
    /// window has stored stays.
    fn change_preferences(&mut self, change: impl Fn(&mut Preferences)) {
        change(&mut self.preferences);
        let Some(path) = &self.preferences_file else { return };
        let stored = Preferences::read(path).and_then(|mut stored| {
            change(&mut stored);
            stored.write(path)
        });
        stored.unwrap_or_else(|problem| problem.print("warning"));
    }

    pub fn choose_theme(&mut self, word: &str) {
        self.change_preferences(|preferences| preferences.theme = word.into());
    }

    pub fn is_dark(&self) -> bool {
        match self.preferences.theme.as_str() {
            "dark" => true,
            "light" => false,
            _ => self.is_system_dark,
        }
    }

    pub fn choose_language(&mut self, word: &str) {
        self.change_preferences(|preferences| preferences.language = word.into());
        set_language(word);
        self.news = None;
        self.check_when_still();
    }

    pub fn remember_size(&mut self, size: UVec2) {
        self.change_preferences(|preferences| preferences.size = Some(size.into()));
    }

    pub(in crate::editor) fn remember_file(&mut self, path: PathBuf) {
        let Ok(path) = files::unicode(&path) else { return };
        self.change_preferences(|preferences| {
            preferences.recent.retain(|known| known != path);
            preferences.recent.insert(0, path.into());
            preferences.recent.truncate(MAX_RECENT);
        });
    }

    pub fn forget_files(&mut self) {
        self.change_preferences(|preferences| preferences.recent.clear());
    }
}
