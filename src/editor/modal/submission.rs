//! What a submitted form does. A worker checks its name and options, and makes the export.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;

use super::context::FormContext;
use super::folders::named_path;
use super::launch;
use super::options::*;
use crate::capture::{Launch, Source};
use crate::editor::document::BuiltScene;
use crate::editor::document::materials::{self, WrittenShaders};
use crate::editor::exporter::{ExportTask, Exported};
use crate::editor::notices::ClipboardContent;
use crate::export::{Export, Format, ShaderExport, Style, generating_loop};
use crate::formats::files;
use crate::formats::model::FirstPose;
use crate::formats::shader::ShaderSet;
use crate::formats::writing::OverwritePolicy;
use crate::formula::Language;
use crate::frame::{Assets, Frame, Gizmos, Opened, Selected};
use crate::output::{Animation, Loop, Shot};
use crate::param::{Name, Settings};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::aspect;
use crate::scene::{Camera, Id, Scene, material};
use crate::text::{brief, tr};

/// A submitted form, with all that it needs of the document.
pub struct Submission {
    purpose: Purpose,
    options: Settings,
    /// Whether the user has agreed to overwrite existing files.
    replaces: bool,
    scene: Arc<Scene>,
    built: Option<BuiltScene>,
    /// The `[camera]` table that gives the view on screen. `None` frames the scene.
    camera_table: Option<Settings>,
    live_camera: Camera,
    time: f64,
    selected: Option<Id>,
    /// What the viewport shows alone, which a picture does too.
    isolated: Option<Selected>,
    /// The files that the document uses besides those that its scene names.
    other_inputs: Vec<PathBuf>,
    material: Option<ShownMaterial>,
    /// The open capture and its selected draw, whose meshes stand in for the scene.
    captured: Option<(Source, Option<usize>)>,
}

/// The material that the sidebar shows, which Edit as Shader writes.
struct ShownMaterial {
    part: Option<Name>,
    complete: Settings,
    /// The keys of all the object's parts, by index.
    part_keys: Vec<Name>,
}

/// What a submission has led to.
pub enum Prepared {
    /// Nothing yet, because these files exist and would be overwritten.
    InTheWay(Vec<PathBuf>),
    /// The scene can be saved to this path.
    Scene(PathBuf),
    Export(ExportTask),
    Shaders(WrittenShaders),
    Run(Launch),
}

impl Submission {
    pub fn new(purpose: Purpose, options: Settings, replaces: bool, context: &FormContext) -> Self {
        let FormContext { document, viewport, part, capture } = context;
        let maps = document.texture_sets().values().flat_map(|set| set.images.iter().cloned());
        let material = document.selected_object().map(|object| ShownMaterial {
            complete: materials::complete_material(document, object, part.as_deref()),
            part: part.clone(),
            part_keys: materials::parts(document, object)
                .iter()
                .map(|part| part.key(object))
                .collect(),
        });
        Self {
            time: context.start_time(purpose, &options),
            purpose,
            options,
            replaces,
            scene: document.scene().clone(),
            built: document.built().cloned(),
            camera_table: document.camera().table_on_screen(),
            live_camera: document.camera().live(),
            isolated: viewport.isolated().filter(|_| purpose.is_picture()).cloned(),
            selected: document.selected_object().map(|object| object.id),
            other_inputs: maps.chain(document.file().label.path().map(Into::into)).collect(),
            material,
            captured: capture.map(|capture| (capture.source.clone(), capture.draw())),
        }
    }

    /// Checks the name and the options against the disk. Shaders are small, and are written at once.
    pub fn prepare(mut self, progress: &Progress) -> Result<Prepared> {
        if self.purpose != Purpose::Run {
            self.take_captured_meshes(progress)?;
        }
        let mut existing = self.output_paths()?;
        existing.retain(|path| !self.replaces && path.symlink_metadata().is_ok());
        if !existing.is_empty() {
            if self.purpose != Purpose::Scene {
                // There is no point in asking about a file that would be refused.
                let policy = self.overwrite_policy()?.without_reading_models();
                existing.iter().try_for_each(|path| policy.check(path))?;
            }
            return Ok(Prepared::InTheWay(existing));
        }
        Ok(match self.purpose {
            Purpose::Scene => Prepared::Scene(self.path()?),
            Purpose::Shader => Prepared::Shaders(self.write_shaders()?),
            Purpose::Image => Prepared::Export(self.save_image()?),
            Purpose::Clipboard => Prepared::Export(self.copy_image()?),
            Purpose::Animation => Prepared::Export(self.save_animation()?),
            Purpose::Run => Prepared::Run(launch::of_options(&self.options)?),
            Purpose::Model | Purpose::MeshScene => {
                Prepared::Export(self.export_model(Some(self.path()?))?)
            }
            Purpose::Code => Prepared::Export(match self.options.get(&CODE) {
                Code::CArrays | Code::RustArrays => self.export_model(None)?,
                Code::CppLoop => self.copy_loop(Language::Cpp)?,
                Code::RustLoop => self.copy_loop(Language::Rust)?,
            }),
        })
    }

    /// Makes the meshes of an open capture the scene.
    fn take_captured_meshes(&mut self, progress: &Progress) -> Result<()> {
        let Some((source, draw)) = &self.captured else { return Ok(()) };
        // The replay may take seconds, so a bad name is refused first.
        if self.purpose != Purpose::Code {
            self.path()?;
        }
        let mut worker = source.start_worker(Vec::new(), progress)?;
        let (_folder, path) = worker.mesh_file(*draw, source.name().as_ref(), progress)?;
        let mut assets = Assets::default();
        let Opened { scene, render_scene, .. } =
            Opened::new(path.as_ref(), FirstPose::Rest, &[], &mut assets, progress)?
                .without_placeholders()?;
        self.other_inputs.extend(source.path().map(Into::into));
        (self.scene, self.camera_table) = (scene.into(), None);
        self.built =
            Some(BuiltScene { scene: self.scene.clone(), render_scene, assets, is_draft: false });
        Ok(())
    }

    /// The file that the user has named.
    fn path(&self) -> Result<PathBuf> {
        let text = |param| self.options.text(param).unwrap_or_default();
        named_path(text(&FOLDER), text(&NAME), self.purpose.extension(&self.options))
    }

    /// All files that would be written.
    fn output_paths(&self) -> Result<Vec<PathBuf>> {
        Ok(match self.purpose {
            Purpose::Clipboard | Purpose::Code | Purpose::Run => Vec::new(),
            Purpose::Scene | Purpose::Image | Purpose::MeshScene => vec![self.path()?],
            Purpose::Animation => self.animation()?.paths(),
            Purpose::Shader => self.shaders()?.0.paths(&self.path()?),
            Purpose::Model => {
                let path = self.path()?;
                let BuiltScene { scene, render_scene, .. } = self.built()?;
                let only = self.exported_object();
                Export::new(scene, render_scene, self.live_camera, only)?
                    .paths(self.format(), &path)
            }
        })
    }

    fn built(&self) -> Result<&BuiltScene> {
        let missing = || Problem::new(tr!("There is no picture yet."), tr!("Open a scene first."));
        self.built.as_ref().ok_or_else(missing)
    }

    /// The policy that protects the files that the document refers to.
    fn overwrite_policy(&self) -> Result<OverwritePolicy> {
        Ok(self.built()?.render_scene.overwrite_policy(&self.scene).protecting(&self.other_inputs))
    }

    /// The shot that the `render` command would draw through the camera on screen.
    fn shot(&self) -> Result<Shot> {
        let render_scene = &self.built()?.render_scene;
        let size = UVec2::new(self.options.get(&WIDTH), self.options.get(&HEIGHT));
        let camera = (self.camera_table.as_ref())
            .map_or_else(|| render_scene.framing(aspect(size)), Camera::new);
        let still = Frame::still(render_scene, camera, self.time);
        let gizmos = Gizmos { isolated: self.isolated.clone(), ..still.gizmos.clone() };
        let frame = Frame { is_transparent: self.options.get(&TRANSPARENT), gizmos, ..still };
        Ok(Shot { frame: frame.posed(), size })
    }

    /// The shot, if there is memory for the second GL context in which it is drawn.
    fn drawable_shot(&self) -> Result<Shot> {
        self.built()?.assets.check_memory_for_second_context()?;
        self.shot()
    }

    fn save_image(&self) -> Result<ExportTask> {
        let path = self.path()?;
        let shot = self.drawable_shot()?;
        let policy = self.overwrite_policy()?;
        Ok(ExportTask::new(saving(&path), move |progress| {
            Ok(saved(&path, shot.save(&path, &policy, progress)?))
        }))
    }

    fn copy_image(&self) -> Result<ExportTask> {
        let shot = self.drawable_shot()?;
        Ok(ExportTask::new(tr!("Copy Image"), move |progress| {
            let (picture, warnings) = shot.draw(progress)?;
            let clipboard = Some(ClipboardContent::Image(picture.into_rgba8()));
            Ok(Exported { news: tr!("Copied the image"), warnings, clipboard, to_open: None })
        }))
    }

    fn animation(&self) -> Result<Animation> {
        let path = self.path()?;
        let motion = Loop::new(Some(self.options.get(&MOTION)), &self.built()?.render_scene)?;
        let scene = Scene {
            camera: self.camera_table.clone(),
            tracks: self.scene.tracks.clone(),
            ..Scene::default()
        };
        let camera = move |time| {
            scene.camera_at(time).filter(|_| scene.has_camera_tracks()).as_ref().map(Camera::new)
        };
        Animation::new(
            motion.seen_by(camera),
            Some(self.options.get(&FRAMES)),
            self.options.get(&RATE),
            None,
            &path,
        )
    }

    fn save_animation(&self) -> Result<ExportTask> {
        let animation = self.animation()?;
        let shot = self.drawable_shot()?;
        let policy = self.overwrite_policy()?;
        let last = animation.paths().pop().unwrap_or_default();
        Ok(ExportTask::new(saving(&last), move |progress| {
            Ok(saved(&last, animation.save(&shot, &policy, progress)?))
        }))
    }

    fn exported_object(&self) -> Option<Id> {
        self.selected.filter(|_| self.options.get(&SELECTION))
    }

    fn format(&self) -> Format {
        match self.purpose {
            Purpose::Code if self.options.get(&CODE) == Code::RustArrays => Format::Rust,
            Purpose::Code => Format::C,
            Purpose::MeshScene => Format::Glb,
            _ => self.options.get(&MODEL_FORMAT),
        }
    }

    fn copy_loop(&self, language: Language) -> Result<ExportTask> {
        let code = generating_loop(&self.scene.at(self.time), self.selected, language)?;
        let clipboard = Some(ClipboardContent::Text(code));
        Ok(ExportTask::new(tr!("Copy as Code"), move |_| {
            Ok(Exported { news: tr!("Copied the loop"), clipboard, ..Exported::default() })
        }))
    }

    /// Exports a model to `path`, or to the clipboard without one.
    fn export_model(&self, path: Option<PathBuf>) -> Result<ExportTask> {
        let scene =
            Scene { camera: self.camera_table.clone(), ..Scene::clone(&self.built()?.scene) };
        let frame = self.shot()?.frame;
        let only = self.exported_object();
        let policy = self.overwrite_policy()?.forced(self.replaces);
        let style = Style {
            format: self.format(),
            is_text: self.options.get(&TEXT),
            is_z_up: Some(self.options.get(&Z_UP)),
            scale: Some(self.options.get(&SCALE)),
            is_on_bed: self.options.get(&ON_BED),
        };
        let to_open = path.clone().filter(|_| self.purpose == Purpose::MeshScene);
        let is_captured = self.captured.is_some();
        let title = path.as_deref().map_or_else(|| tr!("Copy as Code"), saving);
        Ok(ExportTask::new(title, move |progress| {
            let export = Export::new(&scene, &frame.render_scene, frame.camera, only)?
                .of_meshes_alone(is_captured);
            Ok(match path {
                Some(path) => {
                    let mut saved = saved(&path, export.save(style, &path, &policy, progress)?);
                    saved.warnings.extend(export.tiny_print_notice(style));
                    let size = export.printed_size(style).map(|size| {
                        format!(
                            " · {} mm",
                            size.to_array().map(|side| brief(side.into())).join(" × ")
                        )
                    });
                    Exported { news: saved.news + &size.unwrap_or_default(), to_open, ..saved }
                }
                None => Exported {
                    news: tr!("Copied the arrays"),
                    clipboard: Some(ClipboardContent::Text(export.code(style.format, progress)?)),
                    ..Exported::default()
                },
            })
        }))
    }

    /// The shown material as shaders, with the object and the part that it belongs to.
    fn shaders(&self) -> Result<(ShaderExport, Id, Option<Name>)> {
        let built = self.built.as_ref().filter(|built| Arc::ptr_eq(&built.scene, &self.scene));
        let object = self.selected.and_then(|id| self.scene.object(id));
        let (Some(built), Some(object), Some(shown)) = (built, object, &self.material) else {
            return Err(Problem::new(
                tr!("There is no picture yet."),
                tr!("Wait for it, or cancel it."),
            ));
        };
        // A part that has its own shading model keeps it.
        let is_covered = |index| match (&shown.part, shown.part_keys.get(index)) {
            (Some(part), key) => key == Some(part),
            (None, key) => (key.and_then(|key| object.parts.get(key)))
                .is_none_or(|settings| !settings.has(&material::MODEL)),
        };
        let shaders = match ShaderSet::in_use(&shown.complete) {
            Some(pair) => ShaderExport::copy_of(&pair),
            None => {
                ShaderExport::new(&built.render_scene, &self.live_camera, object.id, is_covered)
            }
        };
        Ok((shaders?, object.id, shown.part.clone()))
    }

    fn write_shaders(&self) -> Result<WrittenShaders> {
        let (shaders, id, part) = self.shaders()?;
        let fragment = self.path()?;
        // No model names a shader.
        let policy = self.overwrite_policy()?.forced(self.replaces).without_reading_models();
        shaders.save(&fragment, &policy)?;
        Ok(WrittenShaders { id, part, paths: shaders.paths(&fragment), warnings: shaders.notices })
    }
}

fn saving(path: &Path) -> String {
    tr!("Saving {name}", name = files::file_name(path))
}

fn saved(path: &Path, warnings: Vec<Problem>) -> Exported {
    Exported {
        news: tr!("Saved {name}", name = files::file_name(path)),
        warnings,
        ..Exported::default()
    }
}
