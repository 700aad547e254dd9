//! The parameters of the save, export and copy forms.

use crate::output::{Animation, MAX_FRAMES, MAX_RATE};
use crate::param::{Choice, Kind, Param};
use crate::render::MAX_SIDE;

pub static NAME: Param =
    Param::new("name", "Name", Kind::Text).help("The name of the file, or its whole path.");
pub static FOLDER: Param = Param::new("folder", "Folder", Kind::Text).help("Where the file goes.");
pub static WIDTH: Param = Param::new("width", "Width", Kind::Count(1))
    .range(1.0, MAX_SIDE as f64)
    .step(1.0)
    .unit(" px")
    .help("The viewport's size until set.");
pub static HEIGHT: Param = Param { key: "height", label: "Height", ..WIDTH };
pub static TRANSPARENT: Param = Param::new("transparent", "Transparent", Kind::Switch(false))
    .help("Leaves the background out.");
/// An animation's file format. The words are the file extensions.
pub static FORMAT: Param = Param::new(
    "format",
    "Format",
    Kind::Choice(&[
        Choice::new("gif", "GIF"),
        Choice::new("apng", "APNG"),
        Choice::new("png", "Numbered PNGs"),
    ]),
)
.help("A GIF plays anywhere and has 256 colours. An APNG and numbered PNGs are exact.");
pub static MOTION: Param = Param::new(
    "motion",
    "Motion",
    Kind::Choice(&[Choice::new("turntable", "Turntable"), Choice::new("spin", "The scene's spin")]),
)
.help("The camera goes once round the scene, or the objects spin until all are back.");
pub static FRAMES: Param = Param::new("frames", "Frames", Kind::Count(100))
    .range(1.0, MAX_FRAMES as f64)
    .help("The frames of one whole loop.");
pub static RATE: Param = Param::new("fps", "Frames a second", Kind::Count(Animation::DEFAULT_RATE))
    .range(1.0, MAX_RATE as f64)
    .help("How fast the frames are played.");

const C: Choice = Choice::new("h", "C arrays (.h)");
const RUST: Choice = Choice::new("rs", "Rust arrays (.rs)");
/// An exported model's file format. The words are the file extensions, as in [`LANGUAGE`].
pub static MODEL_FORMAT: Param = Param::new(
    "model",
    "Format",
    Kind::Choice(&[
        Choice::new("glb", "glTF, binary (.glb)"),
        Choice::new("gltf", "glTF, text (.gltf)"),
        Choice::new("obj", "OBJ"),
        Choice::new("stl", "STL"),
        Choice::new("ply", "PLY"),
        C,
        RUST,
    ]),
)
.help("glTF holds the most. OBJ writes its materials and textures beside it.");
pub static LANGUAGE: Param = Param::new("language", "Format", Kind::Choice(&[C, RUST]))
    .help("Vertex and index arrays, with their layout.");
pub static SELECTION: Param = Param::new("selection", "Selection only", Kind::Switch(false))
    .help("Leaves the rest of the scene out.");
pub static TEXT: Param = Param::new("text", "As text", Kind::Switch(false))
    .help("Text can be read, and binary is smaller.");
pub static Z_UP: Param =
    Param::new("z_up", "Z up", Kind::Switch(false)).help("Turns the model as 3D printers have it.");
pub static ON_BED: Param = Param::new("on_bed", "On the bed", Kind::Switch(false))
    .help("Puts the lowest point at height 0.");
