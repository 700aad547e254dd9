//! Loads the inputs that a user names into one document with its render scene.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::BuiltScene;
use super::persistence::{Document, RecoveryCopy};
use crate::formats::files;
use crate::formats::input::{self, Input};
use crate::formats::scene::Override;
use crate::formats::shader::has_shader_extension;
use crate::formats::texture_set::TextureSet;
use crate::frame::{Assets, Opened, RenderScene};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::Id;

/// What to open: the inputs, their `--set` overrides and the start time.
#[derive(Clone, Default)]
pub struct Request {
    /// The inputs: either the maps of one material, or a first that gives the scene and others
    /// whose objects are put beside it. Shaders are applied to all objects.
    pub inputs: Vec<OsString>,
    /// The `--set` overrides, which apply to the first input.
    pub overrides: Vec<Override>,
    pub time: f64,
}

/// A document that is ready to take the open one's place.
pub struct Loaded {
    pub document: Document,
    pub shown: BuiltScene,
    pub errors: Vec<Problem>,
    /// The texture sets, each with the object that uses it.
    pub sets: Vec<(Id, TextureSet)>,
    pub time: f64,
    pub overrides: Vec<Override>,
    /// The file to list under Open Recent.
    pub file: Option<PathBuf>,
    /// The recovery copy that the document came from.
    pub copy: Option<RecoveryCopy>,
}

impl Loaded {
    pub fn new(open: impl FnOnce(&mut Assets) -> Result<Opened>) -> Result<Self> {
        let mut assets = Assets::default();
        let mut opened = open(&mut assets)?;
        let sets = take_texture_set(&mut opened).into_iter().collect();
        let Opened { text, scene, render_scene, errors, .. } = opened;
        let document = Document::new(text, &scene);
        let shown = BuiltScene { scene: Arc::new(scene), render_scene, assets, is_draft: false };
        Ok(Self {
            document,
            shown,
            errors,
            sets,
            time: 0.0,
            overrides: Vec::new(),
            file: None,
            copy: None,
        })
    }

    /// Puts the objects of another input beside these. Together they are no file's scene.
    fn append(&mut self, mut next: Opened, progress: &Progress) -> Result<()> {
        self.sets.extend(take_texture_set(&mut next));
        let BuiltScene { scene, render_scene, assets, .. } = &mut self.shown;
        let offset = next.render_scene.bounds.offset_beside(render_scene.bounds);
        Arc::make_mut(scene).append_objects(&next.scene, offset)?;
        *render_scene = Arc::new(RenderScene::build(scene, assets, progress)?);
        self.errors.extend(next.errors);
        self.document.label.file = None;
        self.document.camera = None;
        self.document.saved = Some(scene.clone());
        Ok(())
    }

    /// Puts shaders on every object. A scene file has yet to be saved with them.
    fn apply_shaders(&mut self, shaders: &[PathBuf], progress: &Progress) -> Result<()> {
        let BuiltScene { scene, render_scene, assets, .. } = &mut self.shown;
        Arc::make_mut(scene).take_shader_files(shaders, |_| true)?;
        *render_scene = Arc::new(RenderScene::build(scene, assets, progress)?);
        self.errors = render_scene.errors.iter().map(|(_, problem)| problem.clone()).collect();
        if self.document.label.file.is_none() {
            self.document.saved = Some(scene.clone());
        }
        Ok(())
    }
}

fn take_texture_set(opened: &mut Opened) -> Option<(Id, TextureSet)> {
    Some((opened.scene.objects.first()?.id, opened.set.take()?))
}

impl Request {
    pub fn of(input: impl Into<OsString>) -> Self {
        Self { inputs: vec![input.into()], ..Self::default() }
    }

    pub(super) fn load(&self, progress: &Progress) -> Result<Loaded> {
        let first = self.inputs.first().map_or(input::DEFAULT.as_ref(), OsString::as_os_str);
        let (shaders, paths): (Vec<_>, Vec<_>) =
            self.inputs.iter().map(PathBuf::from).partition(|path| has_shader_extension(path));
        let first = paths.first().map_or(first, |path| path.as_os_str());
        let (input, taken) = match TextureSet::find(&paths)? {
            Some(set) => (Input::of_set(set)?, paths.len()),
            None if paths.is_empty() && !shaders.is_empty() => (input::of_shaders(&shaders)?, 1),
            None => (input::open(first, progress)?, 1),
        };
        let mut loaded =
            Loaded::new(|assets| Opened::from_input(input, &self.overrides, assets, progress))?;
        for input in paths.iter().skip(taken) {
            let mut assets = Assets::default();
            let next = Opened::new(input.as_ref(), &[], &mut assets, progress)?;
            loaded.shown.assets.absorb(assets);
            loaded.append(next, progress)?;
        }
        if !paths.is_empty() && !shaders.is_empty() {
            loaded.apply_shaders(&shaders, progress)?;
        }
        // What --set has changed is not in the file yet.
        loaded
            .document
            .saved
            .take_if(|_| loaded.document.label.file.is_some() && !self.overrides.is_empty());
        let file =
            (taken == 1 && Path::new(first).exists()).then(|| files::absolute(first.as_ref()));
        // Shaders from the command line are edits, which a reload has to ask about.
        let overrides = if shaders.is_empty() { self.overrides.clone() } else { Vec::new() };
        Ok(Loaded { time: self.time, overrides, file, ..loaded })
    }
}
