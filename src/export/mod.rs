//! Writes the objects of a scene for other programs, one file a format.

mod arrays;
mod gltf;
mod loops;
mod losses;
mod obj;
mod pictures;
mod ply;
mod printing;
mod shader;
mod stl;
mod threemf;

use std::cell::Cell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec3, Vec3};

pub use loops::generating_loop;
pub use printing::PrintDefaults;
pub use shader::ShaderExport;

use crate::formats::writing::{OverwritePolicy, SideFile};
use crate::frame::{Item, RenderScene, ResolvedLight};
use crate::mesh::{Mesh, normal_matrix};
use crate::param::{Choice, choices};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::{Camera, Id, Scene};
use crate::text::{grouped, tr};

/// The most triangles in a format without instancing, where every object is written out in full.
const MAX_TRIANGLES: u64 = 200_000_000;
/// The most triangles in arrays that are copied to the clipboard.
const MAX_COPIED_TRIANGLES: u64 = 1_000_000;

choices! {
    /// A file format that models are exported in. The words are the file extensions.
    pub enum Format {
        Glb => Choice::new("glb", "glTF, binary (.glb)"),
        Gltf => Choice::new("gltf", "glTF, text (.gltf)"),
        Obj => Choice::new("obj", "OBJ"),
        Stl => Choice::new("stl", "STL"),
        ThreeMf => Choice::new("3mf", "3MF"),
        Ply => Choice::new("ply", "PLY"),
        C => Choice::new("h", "C arrays (.h)"),
        Rust => Choice::new("rs", "Rust arrays (.rs)"),
    }
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    pub fn named(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.word().eq_ignore_ascii_case(extension))
    }

    fn has_only_triangles(self) -> bool {
        matches!(self, Self::Stl | Self::ThreeMf | Self::C | Self::Rust)
    }

    /// Whether the format is for printing, and so can be turned, scaled and put on the bed.
    pub fn is_for_printing(self) -> bool {
        matches!(self, Self::Stl | Self::ThreeMf)
    }

    /// Whether the format has a text encoding as well as a binary one.
    pub fn can_be_text(self) -> bool {
        matches!(self, Self::Stl | Self::Ply)
    }
}

/// The format of an export, and its options.
#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub is_text: bool,
    /// Whether Y is turned to Z, and the factor on all lengths. `None` leaves them to the format and the models.
    pub is_z_up: Option<bool>,
    pub scale: Option<f64>,
    /// Whether the lowest point is moved to height 0.
    pub is_on_bed: bool,
}

/// The objects, lights and camera to export.
pub struct Export<'a> {
    scene: &'a Scene,
    render_scene: &'a RenderScene,
    items: Vec<Item<'a>>,
    /// The scene's own lights, in world space and with their names. An export of one object has no
    /// lights and no camera.
    lights: Vec<(&'a str, ResolvedLight)>,
    camera: Option<Camera>,
    has_own_camera: bool,
    is_of_meshes_alone: bool,
    /// Whether some triangles have collapsed or flipped on their way to world space.
    has_lost_precision: Cell<bool>,
}

impl<'a> Export<'a> {
    /// Collects the visible objects, or `only` one with its descendants. `render_scene` is a pose of
    /// `scene`.
    pub fn new(
        scene: &'a Scene,
        render_scene: &'a RenderScene,
        camera: Camera,
        only: Option<Id>,
    ) -> Result<Self> {
        let items = render_scene.items(scene, only);
        if items.is_empty() {
            return Err(Problem::new(
                tr!("There is no visible object to export."),
                tr!("Add an object, or show a hidden one."),
            ));
        }
        if let Some(problem) =
            items.iter().find_map(|item| render_scene.models.get(&item.object.id)?.problem.clone())
        {
            return Err(problem);
        }
        render_scene.check_built()?;
        let lights = scene.lights().iter().filter(|_| only.is_none()).filter_map(|light| {
            Some((
                light.name(),
                render_scene
                    .lights
                    .iter()
                    .find(|resolved| resolved.id == light.id)?
                    .in_world(&camera),
            ))
        });
        let has_own_camera = only.is_none() && scene.camera.is_some();
        Ok(Self {
            scene,
            render_scene,
            items,
            lights: lights.collect(),
            camera: only.is_none().then_some(camera),
            has_own_camera,
            is_of_meshes_alone: false,
            has_lost_precision: Cell::new(false),
        })
    }

    /// Says whether the scene only carries some meshes, so that nothing else of it counts as lost.
    pub fn of_meshes_alone(self, is_of_meshes_alone: bool) -> Self {
        Self { is_of_meshes_alone, ..self }
    }

    fn triangles(&self) -> u64 {
        self.items.iter().map(|item| item.mesh().triangles.len() as u64).sum()
    }

    fn check_size(&self, format: Format, limit: u64) -> Result<()> {
        match self.triangles() {
            0 if format.has_only_triangles() => Err(Problem::new(
                tr!("There are only points and lines, and this format holds only triangles."),
                tr!("Export a .glb, .obj or .ply file."),
            )),
            found if found > limit => Err(Problem::new(
                tr!(
                    "That makes {found} triangles, and the limit is {limit}.",
                    found = grouped(found),
                    limit = grouped(limit)
                ),
                tr!("Export fewer objects, or a .glb file, which holds equal ones once."),
            )),
            _ => Ok(()),
        }
    }

    /// An item's mesh in world space, relative to `origin`. Records any loss of precision.
    fn baked(&self, item: &Item, origin: DVec3) -> Mesh {
        let source = item.mesh();
        let matrix = DAffine3::from_translation(-origin) * item.world_from_mesh();
        let mesh = source.transformed(matrix);
        let normal_transform = normal_matrix(matrix.matrix3).as_mat3();
        let is_damaged = |(old, new): (&[u32; 3], &[u32; 3])| {
            let source_normal = source.face_normal(*old);
            source_normal != Vec3::ZERO
                && mesh.face_normal(*new).dot(normal_transform * source_normal) <= 0.0
        };
        let may_lose_precision = matrix != DAffine3::IDENTITY && !self.has_lost_precision.get();
        if may_lose_precision && source.triangles.iter().zip(&mesh.triangles).any(is_damaged) {
            self.has_lost_precision.set(true);
        }
        mesh
    }

    /// Calls `write` with each object's index and its mesh in world space.
    fn each_baked(
        &self,
        progress: &Progress,
        write: impl FnMut(usize, Mesh) -> io::Result<()>,
    ) -> io::Result<()> {
        self.each_baked_relative(|_| None, progress, write)
    }

    /// Calls `write` with each object's index and its mesh in world space, relative to its
    /// `origin`.
    fn each_baked_relative(
        &self,
        origin: impl Fn(&Item) -> Option<DVec3>,
        progress: &Progress,
        mut write: impl FnMut(usize, Mesh) -> io::Result<()>,
    ) -> io::Result<()> {
        progress.expect(self.items.len());
        (self.items.iter().enumerate()).try_for_each(|(index, item)| {
            progress
                .step(|| write(index, self.baked(item, origin(item).unwrap_or_default())))
                .map_err(io::Error::other)?
        })
    }

    /// The objects' names with only the letters that `is_allowed` takes, and all different.
    fn sanitized_names(&self, is_allowed: fn(char) -> bool) -> Vec<String> {
        let mut taken = HashSet::new();
        let name = |(index, item): (usize, &Item)| {
            let mut name = sanitized_name(item.object.name(), is_allowed);
            while !taken.insert(name.to_uppercase()) {
                name += &format!("_{index}");
            }
            name
        };
        self.items.iter().enumerate().map(name).collect()
    }

    /// The files that go with an export to `path`.
    fn side_files<'b>(
        &'b self,
        format: Format,
        path: &Path,
        progress: &'b Progress,
    ) -> Vec<SideFile<'b>> {
        if format == Format::Obj { obj::side_files(self, path, progress) } else { Vec::new() }
    }

    /// All the files that [`Self::save`] writes, with `path` first.
    pub fn paths(&self, format: Format, path: &Path) -> Vec<PathBuf> {
        let progress = Progress::default();
        let side_files = self.side_files(format, path, &progress);
        [path.into()].into_iter().chain(side_files.into_iter().map(|file| file.path)).collect()
    }

    /// Writes the file and its side files, and returns any notices.
    pub fn save(
        &self,
        style: Style,
        path: &Path,
        policy: &OverwritePolicy,
        progress: &Progress,
    ) -> Result<Vec<Problem>> {
        if !matches!(style.format, Format::Glb | Format::Gltf) {
            self.check_size(style.format, MAX_TRIANGLES)?;
        }
        let side_files = self.side_files(style.format, path, progress);
        let placement = self.placement(style);
        policy.write_with_side_files(path, &side_files, |out: &mut dyn Write| {
            let out = &mut Cancellable(out, progress);
            match style.format {
                Format::Glb | Format::Gltf => {
                    gltf::write(self, style.format == Format::Glb, out, progress)
                }
                Format::Obj => obj::write(self, path, out, progress),
                Format::Stl => stl::write(self, style.is_text, &placement, out, progress),
                Format::ThreeMf => threemf::write(self, &placement, out, progress),
                Format::Ply => ply::write(self, style.is_text, out, progress),
                Format::C | Format::Rust => arrays::write(self, style.format, out, progress),
            }
        })?;
        let precision_notice = self.has_lost_precision.get().then(|| {
            Problem::new(
                tr!("Some triangles are too small for 32-bit floats at their place, and have collapsed or turned over."),
                tr!("Move the object nearer the origin, use fewer steps, or export a .glb file."),
            )
        });
        Ok(self
            .losses(style.format)
            .into_iter()
            .chain(self.unit_notice(style, &placement))
            .chain(precision_notice)
            .collect())
    }

    /// The arrays in C or Rust, for the clipboard.
    pub fn code(&self, format: Format, progress: &Progress) -> Result<String> {
        self.check_size(format, MAX_COPIED_TRIANGLES)?;
        let mut code = Vec::new();
        arrays::write(self, format, &mut code, progress)
            .map_err(|error| Problem::new(error.to_string(), String::new()))?;
        Ok(String::from_utf8_lossy(&code).into())
    }
}

/// The origin of a model's mesh, if 32-bit floats would lose precision there. OBJ and PLY then get
/// 64 bits.
fn far_origin(item: &Item) -> Option<DVec3> {
    let sphere = item.instance.sphere(&item.batch.mesh_asset.bounding_box);
    (item.object.file().is_some() && sphere.centre.length() > 100.0 * sphere.radius)
        .then(|| item.world_from_mesh().translation)
}

/// A writer that fails once the job is cancelled, even in the middle of one large mesh.
struct Cancellable<'a>(&'a mut dyn Write, &'a Progress);

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Turns a name into words of allowed letters, joined by `_`. The result starts with a letter.
fn sanitized_name(name: &str, is_allowed: fn(char) -> bool) -> String {
    let short: String = name.chars().take(40).collect();
    let mut words: Vec<_> =
        short.split(|letter| !is_allowed(letter)).filter(|word| !word.is_empty()).collect();
    if !words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
        words.insert(0, "object");
    }
    words.join("_")
}

/// Writes `before`, then the numbers with spaces between them, each in the shortest form that reads
/// back the same.
fn write_numbers(
    out: &mut dyn Write,
    before: &str,
    numbers: &[impl std::fmt::Debug],
) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    for (index, number) in numbers.iter().enumerate() {
        write!(out, "{}{number:?}", if index > 0 { " " } else { "" })?;
    }
    Ok(())
}
