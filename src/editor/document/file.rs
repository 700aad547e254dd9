//! The file behind the open scene.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formats::files;
use crate::formats::scene::{Digest, Original, SceneText};
use crate::param::Settings;
use crate::scene::Scene;
use crate::text::tr;

/// The open scene's name and file, and its state when it was opened or last saved.
pub struct SceneFile {
    pub label: Label,
    /// The text that was opened, into which a save splices the changes.
    pub original: Arc<Original>,
    /// The scene as it was opened or last saved. `None` if no file matches it, as after recovery.
    pub saved: Option<Arc<Scene>>,
    /// The `[camera]` table as it was opened or last saved.
    pub camera: Option<Settings>,
}

/// What a document is called, and where it is kept.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// The file's path, and the digest of its bytes when we last read or wrote it.
    pub file: Option<(PathBuf, Digest)>,
}

impl Label {
    /// The name to show. It is "Untitled" if there is none, as when the first input could not be
    /// opened.
    pub fn shown_name(&self) -> String {
        if self.name.is_empty() { tr!("Untitled") } else { self.name.clone() }
    }

    /// Whether it is a new scene, which has never been saved.
    pub fn is_untitled(&self) -> bool {
        self.file.is_none() && self.shown_name() == tr!("Untitled")
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|(path, _)| path.as_path())
    }
}

impl SceneFile {
    /// The file with `text`, from which `scene` was read.
    pub fn new(text: SceneText, scene: &Scene) -> Self {
        let label = Label {
            name: files::file_name(text.name.as_ref()),
            file: text.path.clone().map(|path| (path, text.digest())),
        };
        Self {
            label,
            original: Arc::new(Original::new(text, scene)),
            saved: Some(Arc::new(scene.clone())),
            camera: scene.camera.clone(),
        }
    }
}
