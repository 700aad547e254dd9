//! What the save, export and copy forms are for, and their parameters.

use std::sync::Arc;

use crate::capture::DEFAULT_FRAMES;
use crate::export::Format;
use crate::formats::image::StillFormat;
use crate::output::{Animation, MAX_FRAMES, MAX_RATE, Motion};
use crate::param::{Choice, Param, Settings, choices};
use crate::render::MAX_SIDE;

/// What a form saves, exports or copies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Scene,
    Image,
    Clipboard,
    Animation,
    Model,
    Code,
    Shader,
    /// A captured draw's mesh, which is saved and then opened.
    MeshScene,
    /// A program to record.
    Run,
}

impl Purpose {
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Image | Self::Clipboard | Self::Animation)
    }

    /// The extension of the file that a form with these `options` makes.
    pub(super) fn extension(self, options: &Settings) -> &'static str {
        match self {
            Self::Scene => "toml",
            Self::Shader => "frag",
            Self::MeshScene => "glb",
            Self::Run => "",
            Self::Clipboard => "png",
            Self::Image => options.get(&IMAGE_FORMAT).word(),
            Self::Animation => options.get(&FORMAT).word(),
            Self::Model => options.get(&MODEL_FORMAT).word(),
            Self::Code => options.get(&CODE).word(),
        }
    }
}

pub static NAME: Param<Option<Arc<str>>> =
    Param::text("name", "Name").help("The name of the file, or its whole path.");
pub static FOLDER: Param<Option<Arc<str>>> =
    Param::text("folder", "Folder").help("Where the file goes.");
pub static WIDTH: Param<u32> = side(Param::count("width", "Width", 1));
pub static HEIGHT: Param<u32> = side(Param::count("height", "Height", 1));
pub static TRANSPARENT: Param<bool> =
    Param::switch("transparent", "Transparent", false).help("Leaves the background out.");
pub static IMAGE_FORMAT: Param<StillFormat> = Param::choice("image", "Format")
    .help("A PNG and a WebP are exact. A JPEG is smaller, and cannot be transparent.");
pub static FORMAT: Param<AnimationFormat> = Param::choice("format", "Format")
    .help("A GIF plays anywhere and has 256 colours. An APNG and numbered PNGs are exact. MP4 and WebM suit slides, and need ffmpeg.");
pub static MOTION: Param<Motion> = Param::choice("motion", "Motion")
    .help("The camera goes once round the scene, or the scene plays: its keyframes and clips once, or its spins until all are back.");
pub static FRAMES: Param<u32> = Param::count("frames", "Frames", 100)
    .range(1.0, MAX_FRAMES as f64)
    .help("The frames of one whole loop.");
pub static RATE: Param<u32> = Param::count("fps", "Frames a second", Animation::DEFAULT_RATE)
    .range(1.0, MAX_RATE as f64)
    .help("How fast the frames are played.");

pub static MODEL_FORMAT: Param<Format> = Param::choice("model", "Format")
    .help("glTF holds the most. OBJ writes its materials and textures beside it.");
pub static CODE: Param<Code> = Param::choice("code", "Format").help(
    "Arrays hold the finished vertices and indices. A loop generates the selected box, sphere, cylinder, cone, torus or surface.",
);
pub static SELECTION: Param<bool> =
    Param::switch("selection", "Selection only", false).help("Leaves the rest of the scene out.");
pub static TEXT: Param<bool> =
    Param::switch("text", "As text", false).help("Text can be read, and binary is smaller.");
pub static Z_UP: Param<bool> =
    Param::switch("z_up", "Z up", false).help("Turns the model as 3D printers have it.");
pub static SCALE: Param<f64> = Param::number("scale", "Scale", 1.0)
    .range(1e-9, 1e9)
    .help("The millimetres of one unit. It starts at 1000 for a model in metres.");
pub static ON_BED: Param<bool> =
    Param::switch("on_bed", "On the bed", false).help("Puts the lowest point at height 0.");

pub static COMMAND: Param<Option<Arc<str>>> = Param::text("command", "Program")
    .help("The program and its arguments, as in a terminal: `./main`, or `python3 main.py`.");
pub static RECORDED_FRAMES: Param<u32> = Param::count("recorded_frames", "Frames", DEFAULT_FRAMES)
    .range(1.0, 100_000.0)
    .help("The program is ended after so many frames, and the last is shown.");

choices! {
    /// An animation's file format. The words are the file extensions.
    pub enum AnimationFormat {
        Gif => Choice::new("gif", "GIF"),
        Apng => Choice::new("apng", "APNG"),
        Png => Choice::new("png", "Numbered PNGs"),
        Mp4 => Choice::new("mp4", "MP4"),
        WebM => Choice::new("webm", "WebM"),
    }
}

choices! {
    /// What Copy as Code copies. The words of arrays are their file extensions.
    pub enum Code {
        CArrays => Choice::new("h", "C arrays"),
        RustArrays => Choice::new("rs", "Rust arrays"),
        CppLoop => Choice::new("cpp-loop", "C++ loop"),
        RustLoop => Choice::new("rust-loop", "Rust loop"),
    }
}

choices! {
    impl StillFormat {
        Png => Choice::new("png", "PNG"),
        Jpeg => Choice::new("jpg", "JPEG"),
        WebP => Choice::new("webp", "WebP"),
    }
}

choices! {
    impl Motion {
        Turntable => Choice::new("turntable", "Turntable"),
        Spin => Choice::new("spin", "The scene's motion"),
    }
}

const fn side(param: Param<u32>) -> Param<u32> {
    param.range(1.0, MAX_SIDE as f64).step(1.0).unit(" px").help("The viewport's size until set.")
}
