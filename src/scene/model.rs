//! The keys of an `[[object]]` that shows a model file.

use glam::{DAffine3, DMat3, DVec3};

use crate::param::{Kind, Param, Settings};

pub static PARAMS: &[&Param] = &[&FILE, &Z_UP, &CENTERED, &CREASE];

pub static FILE: Param = Param::new("file", "File", Kind::File)
    .help("A glTF, OBJ, STL or PLY file. The scene keeps its path, and not its content.");
pub static Z_UP: Param = Param::new("z_up", "Z is up", Kind::Switch(false)).help(
    "Stands a model upright that was made with Z as its height, as most for CAD and printing are.",
);
pub static CENTERED: Param = Param::new("centered", "Centred", Kind::Switch(false))
    .help("Puts the middle of the model at the object's position, so that it spins about itself.");
pub static CREASE: Param = Param::new("crease", "Crease angle", Kind::Number(30.0))
    .range(0.0, 180.0)
    .degrees()
    .help("Where the file has no normals, edges up to this angle are smooth. Until it is set, an OBJ's smoothing groups decide, and a glTF is flat.");

/// The material key that only an object with a model file has.
pub static FROM_FILE: Param = Param::new("from_file", "From the file", Kind::Switch(true))
    .help("Starts from the model's own material, so that only the keys that are set differ.");

/// The transform that `z_up` and `centered` give. `middle` is the centre of the model's bounding
/// box.
pub fn object_from_model(object: &Settings, middle: DVec3) -> DAffine3 {
    let upright = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);
    DAffine3::from_mat3(if object.is_on(&Z_UP) { upright } else { DMat3::IDENTITY })
        * DAffine3::from_translation(if object.is_on(&CENTERED) { -middle } else { DVec3::ZERO })
}
