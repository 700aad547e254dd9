//! Opens an input: reads its scene and builds the render scene.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Assets, Frame, RenderScene};
use crate::formats::input;
use crate::formats::model::FirstPose;
use crate::formats::scene::{Override, SceneText};
use crate::formats::texture_set::TextureSet;
use crate::formats::writing::OverwritePolicy;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::Scene;

/// An opened input: its scene as text, as a document, and built for drawing.
pub struct Opened {
    pub text: SceneText,
    pub scene: Scene,
    pub render_scene: Arc<RenderScene>,
    /// The render scene's errors, each with its line.
    pub errors: Vec<Problem>,
    /// The texture set that the scene was made from, if any.
    pub set: Option<TextureSet>,
    /// Whether an override may have displaced the name of a file that `text` still has.
    may_have_displaced_files: bool,
}

impl Opened {
    pub fn new(
        input: &OsStr,
        pose: FirstPose,
        overrides: &[Override],
        assets: &mut Assets,
        progress: &Progress,
    ) -> Result<Self> {
        Self::from_input(input::open(input, pose, progress)?, overrides, assets, progress)
    }

    pub fn from_input(
        input::Input { text, decoded, set }: input::Input,
        overrides: &[Override],
        assets: &mut Assets,
        progress: &Progress,
    ) -> Result<Self> {
        if let Some(decoded) = decoded {
            assets.adopt(decoded);
        }
        Ok(Self { set, ..Self::from_text(text, overrides, assets, progress)? })
    }

    /// The scene with the shaders at `paths` on every object.
    pub fn with_shaders(
        mut self,
        paths: &[PathBuf],
        assets: &mut Assets,
        progress: &Progress,
    ) -> Result<Self> {
        self.scene.take_shader_files(paths)?;
        let render_scene = RenderScene::build(&self.scene, assets, progress)?;
        let errors = render_scene.errors.iter().map(|(_, problem)| problem.clone()).collect();
        Ok(Self { render_scene: Arc::new(render_scene), errors, ..self })
    }

    /// The frame to save, seen through the scene's own camera.
    pub fn still(&self, aspect: f64, time: f64) -> Frame {
        Frame::still(&self.render_scene, self.render_scene.camera(&self.scene, time, aspect), time)
    }

    /// Protects the scene's file, all that it refers to, and every image of a texture set.
    pub fn overwrite_policy(&self) -> OverwritePolicy {
        let mut policy = self.render_scene.overwrite_policy(&self.scene);
        // The text alone may be invalid, since an override can be what mends it.
        if self.may_have_displaced_files
            && let Ok((written, _)) = self.text.read(&[])
        {
            policy = policy.protecting_scene(&written);
        }
        policy.protecting(&self.text.path).protecting(self.set.iter().flat_map(|set| &set.images))
    }

    /// Fails with the first load error. It is for output, where a missing image or model is an error.
    pub fn without_placeholders(self) -> Result<Self> {
        self.errors.first().cloned().map_or(Ok(self), Err)
    }

    pub fn from_text(
        text: SceneText,
        overrides: &[Override],
        assets: &mut Assets,
        progress: &Progress,
    ) -> Result<Self> {
        let (scene, mentions) = text.read(overrides)?;
        let mut render_scene = RenderScene::build(&scene, assets, progress)
            .map_err(|problem| problem.at(&text.name))?;
        render_scene
            .warnings
            .extend(overrides.iter().filter_map(|set| set.unused_shader_warning(&scene)));
        let errors = render_scene
            .errors
            .iter()
            .map(|(named, problem)| text.blame(&mentions, named, problem.clone()))
            .collect();
        Ok(Self {
            text,
            scene,
            render_scene: Arc::new(render_scene),
            errors,
            set: None,
            may_have_displaced_files: overrides.iter().any(Override::may_displace_file),
        })
    }
}
