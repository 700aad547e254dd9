//! Saving and copying pictures, animations and models, in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

use super::Editor;
use super::job::Job;
use super::options::*;
use crate::export::{Export, Format, Style};
use crate::formats::files;
use crate::formats::writing::OverwritePolicy;
use crate::frame::{Frame, RenderScene};
use crate::output::{Animation, Loop, Shot};
use crate::param::Settings;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::aspect;
use crate::scene::{Camera, Id, Scene};
use crate::text::tr;

/// The running export job, and any result that waits for the clipboard.
#[derive(Default)]
pub struct Exporting {
    pub job: Option<Job<Exported>>,
    /// What the job is doing, for the status bar.
    pub title: String,
    /// Content that the window has yet to put on the clipboard.
    pub clipboard: Option<ClipboardContent>,
}

/// Content for the system clipboard.
pub enum ClipboardContent {
    Image(RgbaImage),
    Text(String),
}

/// The result of an export job: a status message, warnings and any clipboard content.
#[derive(Default)]
pub struct Exported {
    news: String,
    notices: Vec<Problem>,
    clipboard: Option<ClipboardContent>,
}

impl Exported {
    fn saved(path: &Path, notices: Vec<Problem>) -> Self {
        Self { news: tr!("Saved {name}", name = files::file_name(path)), notices, clipboard: None }
    }
}

fn saving(path: &Path) -> String {
    tr!("Saving {name}", name = files::file_name(path))
}

impl Editor {
    pub fn can_export(&self) -> bool {
        self.exporting.job.is_none() && self.render_scene().is_some() && !self.shows_draft()
    }

    fn render_scene_to_export(&self) -> Result<&Arc<RenderScene>> {
        self.render_scene().ok_or_else(|| {
            Problem::new(tr!("There is no picture yet."), tr!("Open a scene first."))
        })
    }

    /// Checks that there is memory for the second GL context in which saved pictures are drawn.
    fn check_memory_for_pictures(&self) -> Result<()> {
        self.shown.iter().try_for_each(|shown| shown.assets.check_memory_for_second_context())
    }

    /// The policy that protects the files that the open scene refers to. With `is_forced`, the user
    /// has agreed to overwrite any others.
    pub(super) fn overwrite_policy(&self, is_forced: bool) -> Result<OverwritePolicy> {
        Ok((self.render_scene_to_export()?.overwrite_policy(&self.scene))
            .protecting(self.document.label.file.iter().map(|(path, _)| path))
            .protecting(self.panel.sets.values().flat_map(|set| &set.images))
            .forced(is_forced))
    }

    /// The shot that the `render` command would draw through the camera on screen.
    fn shot(&self, options: &Settings) -> Result<Shot> {
        let render_scene = self.render_scene_to_export()?;
        let size = UVec2::new(options.get(&WIDTH), options.get(&HEIGHT));
        let camera = self
            .camera_on_screen()
            .map_or_else(|| render_scene.framing(aspect(size)), |table| Camera::new(&table));
        let still = Frame::still(render_scene.clone(), camera, self.playback.time);
        Ok(Shot { frame: Frame { is_transparent: options.get(&TRANSPARENT), ..still }, size })
    }

    pub(super) fn motion(&self, options: &Settings) -> Result<Loop> {
        Loop::new(Some(options.get(&MOTION)), self.render_scene_to_export()?)
    }

    pub(super) fn animation(&self, options: &Settings, path: &Path) -> Result<Animation> {
        Animation::new(
            self.motion(options)?,
            Some(options.get(&FRAMES)),
            options.get(&RATE),
            None,
            path,
        )
    }

    fn export(
        &mut self,
        options: &Settings,
        title: String,
        work: impl FnOnce(Shot, &Progress) -> Result<Exported> + Send + 'static,
    ) -> Result<()> {
        let shot = self.shot(options)?;
        self.exporting.title = title;
        self.news = None;
        self.exporting.job =
            Some(Job::start(&self.waker, move |progress| match work(shot, progress) {
                Err(problem) if progress.is_cancelled() => {
                    Ok(Exported { news: problem.cause, ..Exported::default() })
                }
                outcome => outcome,
            }));
        Ok(())
    }

    pub(super) fn save_image(&mut self, options: &Settings, path: PathBuf) -> Result<()> {
        self.check_memory_for_pictures()?;
        let policy = self.overwrite_policy(false)?;
        self.export(options, saving(&path), move |shot, progress| {
            Ok(Exported::saved(&path, shot.save(&path, &policy, progress)?))
        })
    }

    pub(super) fn copy_image(&mut self, options: &Settings) -> Result<()> {
        self.check_memory_for_pictures()?;
        self.export(options, tr!("Copy Image"), |shot, progress| {
            let (picture, notices) = shot.draw(progress)?;
            Ok(Exported {
                news: tr!("Copied the image"),
                notices,
                clipboard: Some(ClipboardContent::Image(picture.into_rgba8())),
            })
        })
    }

    pub(super) fn save_animation(
        &mut self,
        options: &Settings,
        animation: Animation,
    ) -> Result<()> {
        self.check_memory_for_pictures()?;
        let last = animation.paths().pop().unwrap_or_default();
        let policy = self.overwrite_policy(false)?;
        self.export(options, saving(&last), move |shot, progress| {
            let notices = animation.save(&shot, &policy, progress)?;
            Ok(Exported::saved(&last, notices))
        })
    }

    fn exported_object(&self, options: &Settings) -> Option<Id> {
        self.selected_object().filter(|_| options.get(&SELECTION)).map(|object| object.id)
    }

    /// The files that an export to `path` writes, with `path` first.
    pub(super) fn model_paths(&self, options: &Settings, path: &Path) -> Result<Vec<PathBuf>> {
        let Some((shown, format)) = self.shown.as_ref().zip(Format::of(path)) else {
            return Ok(vec![path.into()]);
        };
        let camera = self.navigator.pose.camera;
        let only = self.exported_object(options);
        Ok(Export::new(&shown.scene, &shown.render_scene, camera, 0.0, only)?.paths(format, path))
    }

    /// Exports a model to `path`, or to the clipboard without one. With `is_forced`, any side file
    /// is replaced.
    pub(super) fn export_model(
        &mut self,
        options: &Settings,
        extension: &str,
        path: Option<PathBuf>,
        is_forced: bool,
    ) -> Result<()> {
        let (Some(shown), Some(format)) = (&self.shown, Format::named(extension)) else {
            return self.render_scene_to_export().map(drop);
        };
        let scene = Scene { camera: self.camera_on_screen(), ..Scene::clone(&shown.scene) };
        let only = self.exported_object(options);
        let policy = self.overwrite_policy(is_forced)?;
        let style = Style {
            format,
            is_text: options.get(&TEXT),
            is_z_up: options.get(&Z_UP),
            is_on_bed: options.get(&ON_BED),
        };
        self.export(
            options,
            path.as_deref().map_or_else(|| tr!("Copy as Code"), saving),
            move |Shot { frame, .. }, progress| {
                let export =
                    Export::new(&scene, &frame.render_scene, frame.camera, frame.time, only)?;
                Ok(match path {
                    Some(path) => {
                        Exported::saved(&path, export.save(style, &path, &policy, progress)?)
                    }
                    None => Exported {
                        news: tr!("Copied the arrays"),
                        notices: Vec::new(),
                        clipboard: Some(ClipboardContent::Text(export.code(format, progress)?)),
                    },
                })
            },
        )
    }

    /// Cancels the export, and waits for the job to delete its unfinished files.
    pub(super) fn stop_export(&mut self) {
        self.exporting.job.iter().for_each(Job::cancel);
        Job::wait(&mut self.exporting.job);
    }

    pub(super) fn collect_export(&mut self) {
        match Job::collect(&mut self.exporting.job) {
            Some(Ok(Exported { news, notices, clipboard })) => {
                self.news = Some(news);
                self.exporting.clipboard = clipboard;
                notices.into_iter().for_each(|notice| self.warn(notice));
            }
            Some(Err(problem)) => self.report(problem),
            None => {}
        }
    }
}
