//! The keys of an `[[object]]` that shows a model file.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};

use super::VISIBLE;
use crate::param::{AnyParam, ItemRef, Param, Settings, params};

pub static PARAMS: &[&AnyParam] = &params![FILE, SCENE, VARIANT, CLIP, Z_UP, CENTERED, CREASE];
/// The keys of `[object.nodes.NAME]`.
pub static NODE_PARAMS: &[&AnyParam] = &params![VISIBLE];

pub static FILE: Param<Option<Arc<Path>>> = Param::file("file", "File")
    .help("A glTF, FBX, 3MF, OBJ, STL or PLY file, or a ZIP archive that holds one. The scene keeps its path, and not its content.");
pub static SCENE: Param<Option<ItemRef>> = Param::item("scene", "Scene")
    .help("Which of a glTF file's scenes is shown. Without one, it is the file's default.");
pub static VARIANT: Param<Option<ItemRef>> = Param::item("variant", "Variant").help(
    "Which of a glTF file's sets of materials is shown. Without one, it is the file's default.",
);
pub static CLIP: Param<Option<ItemRef>> = Param::item("clip", "Clip").help(
    "The model's animation that plays, in a loop. Without one, the model is in its rest pose.",
);
pub static Z_UP: Param<bool> = Param::switch("z_up", "Z is up", false).help(
    "Stands a model upright that was made with Z as its height, as most for CAD and printing are.",
);
pub static CENTERED: Param<bool> = Param::switch("centered", "Centred", false)
    .help("Puts the middle of the model at the object's position, so that it spins about itself.");
pub static CREASE: Param<f64> = Param::number("crease", "Crease angle", 30.0)
    .range(0.0, 180.0)
    .degrees()
    .help("Where the file has no normals, edges up to this angle are smooth. Until it is set, an OBJ's smoothing groups decide, and a glTF is flat.");

/// The material key that only an object with a model file has.
pub static FROM_FILE: Param<bool> = Param::switch("from_file", "From the file", true)
    .help("Uses the model file's material, overridden by the keys that are set.");

/// The transform that `z_up` and `centered` give. `middle` is the centre of the model's bounding
/// box.
pub fn object_from_model(object: &Settings, middle: DVec3) -> DAffine3 {
    let upright = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);
    DAffine3::from_mat3(if object.get(&Z_UP) { upright } else { DMat3::IDENTITY })
        * DAffine3::from_translation(if object.get(&CENTERED) { -middle } else { DVec3::ZERO })
}
