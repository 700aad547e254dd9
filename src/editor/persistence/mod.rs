//! Keeping the user's work: saving, asking before it is lost, recovery and preferences.

mod document;
mod preferences;
mod question;
mod recovery;

use std::path::PathBuf;

pub use document::{Document, Intent, Saving};
pub use preferences::{Preferences, THEMES};
pub use question::{Answer, Question};
pub use recovery::{Recovery, RecoveryCopy};

/// The editor's access to the system. Preferences and recovery copies are kept only if they have a
/// path.
#[derive(Default)]
pub struct Places {
    pub preferences: Option<PathBuf>,
    pub recovery: Option<PathBuf>,
    /// The program that opens a file as the desktop would.
    pub opener: Option<PathBuf>,
    /// Whether files that change on disk are reloaded.
    pub watches: bool,
}

impl Places {
    pub fn of_user() -> Self {
        Self {
            preferences: dirs::config_dir().map(|folder| folder.join("shapelight/settings.json")),
            recovery: dirs::state_dir()
                .or_else(dirs::data_dir)
                .map(|folder| folder.join("shapelight/recovery")),
            opener: Some("xdg-open".into()),
            watches: true,
        }
    }
}
