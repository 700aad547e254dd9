//! `shapelight export`.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::options::{DEFAULT_SIZE, SceneOptions, TimeOption};
use super::traces::{FrameOption, refuse_flags};
use crate::export::{Export, Format, ShaderExport, Style, generating_loop};
use crate::formats::scene::Original;
use crate::formats::shader::ShaderSet;
use crate::formats::writing::OverwritePolicy;
use crate::formats::{files, input};
use crate::formula::Language;
use crate::frame::Opened;
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::aspect;
use crate::scene::{Id, Scene, find_named};

/// The arguments of `shapelight export`.
#[derive(clap::Args)]
pub struct Arguments {
    /// What to write
    input: OsString,
    /// The file to write: .glb, .gltf, .obj, .stl, .3mf, .ply, .h, .rs, .toml for a scene, or .frag for a Phong or Blinn material as shaders
    #[arg(short, long, value_name = "OUT.glb", value_parser = PathBufValueParser::new().try_map(output_path))]
    output: PathBuf,
    /// Write only this object, by its name or its index
    #[arg(long, value_name = "NAME")]
    object: Option<String>,
    /// Write an STL or a PLY as text
    #[arg(long, alias = "ascii")]
    text: bool,
    /// Write the loop that generates a box, sphere, cylinder, cone, torus or surface in place of its arrays: as C++ to a .h file, or to a .rs file
    #[arg(long = "loop")]
    is_loop: bool,
    /// Turn an STL so that Z is up, as printers have it. A 3MF is turned unless its models have no axes
    #[arg(long)]
    z_up: bool,
    /// Multiply the lengths of an STL or a 3MF, which slicers read as millimetres [default: 1000 for a 3MF of a model in metres, and else 1]
    #[arg(long, value_name = "FACTOR", value_parser = scale_factor)]
    scale: Option<f64>,
    /// Lift or lower an STL or a 3MF until its lowest point is at height 0
    #[arg(long)]
    on_bed: bool,
    /// Replace OUT.mtl, its textures or OUT.vert even if an export to OUT did not write them
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    frame: FrameOption,
    /// Write only the mesh of this draw of a trace, counted from 1
    #[arg(long, value_name = "N")]
    draw: Option<usize>,
}

fn output_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_known = input::is_scene_file(&path) || is_shader(&path) || Format::of(&path).is_some();
    is_known
        .then_some(path)
        .ok_or("the name must end in .glb, .gltf, .obj, .stl, .3mf, .ply, .h, .rs, .frag or .toml")
}

fn scale_factor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (1e-9..=1e9).contains(factor))
        .ok_or("it must be a number from 1e-9 to 1e9")
}

fn is_shader(path: &Path) -> bool {
    files::has_extension(path, "frag")
}

impl Arguments {
    /// Exits with a usage error if a flag has no effect on this output format.
    fn refuse_unused_flags(&self, format: Option<Format>) {
        let is_for_printing = format.is_some_and(Format::is_for_printing);
        let flags = [
            ("--scale", self.scale.is_some() && !is_for_printing),
            ("--text", self.text && !format.is_some_and(Format::can_be_text)),
            ("--loop", self.is_loop && !matches!(format, Some(Format::C | Format::Rust))),
            ("--z-up", self.z_up && !is_for_printing),
            ("--on-bed", self.on_bed && !is_for_printing),
            ("--object", self.object.is_some() && input::is_scene_file(&self.output)),
            ("--time", self.time.seconds() != 0.0 && format.is_none()),
        ];
        refuse_flags(&flags, "this format");
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { input, output, draw, .. } = arguments;
    arguments.refuse_unused_flags(Format::of(output));
    let is_no_model = ("this format", Format::of(output).is_none());
    let Some(mut worker) = arguments.frame.open(input, &[arguments.time.given(), is_no_model])?
    else {
        refuse_flags(&[("--draw", draw.is_some())], "this input, which is no trace");
        return write(arguments, input);
    };
    let (_folder, model) = worker.mesh_file(*draw, input.as_ref(), &Progress::default())?;
    write(arguments, model.as_os_str())
}

fn write(arguments: &Arguments, input: &OsStr) -> Result<()> {
    let Arguments { output, text, z_up, on_bed, .. } = arguments;
    let overrides = &arguments.scene.overrides;
    if is_shader(output) {
        return write_shaders(arguments);
    }
    let Some(format) = Format::of(output) else {
        let text = super::opening::input(input, arguments.time.first_pose(), overrides)?.text;
        let (scene, _) = text.read(overrides)?;
        return Original::new(text, &scene).save(&scene, output).map(drop);
    };
    let (Opened { scene, render_scene, .. }, policy) = open(arguments, input)?;
    let only = arguments.object.as_deref().map(|name| find_object(&scene, name)).transpose()?;
    let time = arguments.time.seconds();
    if arguments.is_loop {
        let language = if format == Format::C { Language::Cpp } else { Language::Rust };
        let code = generating_loop(&scene.at(time), only, language)?;
        return policy.write_with_side_files(output, &[], |out: &mut dyn Write| {
            out.write_all(code.as_bytes())
        });
    }
    let camera = render_scene.camera(&scene, time, aspect(DEFAULT_SIZE));
    let posed = render_scene.at(time);
    let export = Export::new(&scene, &posed, camera, only)?
        .of_meshes_alone(input::has_trace_extension(arguments.input.as_ref()));
    let notices = super::progress::shown(|progress| {
        export.save(
            Style {
                format,
                is_text: *text,
                is_z_up: z_up.then_some(true),
                scale: arguments.scale,
                is_on_bed: *on_bed,
            },
            output,
            &policy,
            progress,
        )
    })?;
    notices.iter().for_each(|notice| notice.print("warning"));
    Ok(())
}

fn open(
    Arguments { scene, force, time, .. }: &Arguments,
    input: &OsStr,
) -> Result<(Opened, OverwritePolicy)> {
    let opened = super::opening::without_shaders(input, time.first_pose(), &scene.overrides)?
        .without_placeholders()?;
    let policy = opened.overwrite_policy().forced(*force);
    Ok((opened, policy))
}

/// Writes the material of the object that `--object` names, or of the first object, as shaders.
fn write_shaders(arguments @ Arguments { output, object, .. }: &Arguments) -> Result<()> {
    let (Opened { scene, render_scene, .. }, policy) = open(arguments, &arguments.input)?;
    let id = find_object(&scene, object.as_deref().unwrap_or("0"))?;
    let pair = scene.object(id).and_then(|object| ShaderSet::in_use(&object.material_of(None)));
    let shaders = match pair {
        Some(pair) if pair.fragment.is_some() => ShaderExport::copy_of(&pair),
        _ => ShaderExport::new(
            &render_scene,
            &render_scene.camera(&scene, 0.0, aspect(DEFAULT_SIZE)),
            id,
            |_| true,
        ),
    }?;
    shaders.save(output, &policy)?;
    shaders.notices.iter().for_each(|notice| notice.print("warning"));
    Ok(())
}

fn find_object(scene: &Scene, wanted: &str) -> Result<Id> {
    let names = Vec::from_iter(scene.objects.iter().map(|object| Some(object.name())));
    find_named("object", wanted, &names).map(|index| scene.objects[index].id)
}
