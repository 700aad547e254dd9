//! glTF 2.0, as JSON or as a `.glb`.

mod accessor;
mod container;
mod data;
pub mod extensions;
mod geometry;
mod materials;
mod nodes;
mod pose;
mod schema;

use std::collections::HashMap;

use super::{PARSING, Piece, Reader};
use crate::problem::Result;
use crate::text::tr;
use data::Data;
use materials::Materials;
use nodes::{Placed, Tree};
use pose::Pose;

pub use materials::PHONG_EXTRAS;

pub fn read(bytes: &[u8], reader: &mut Reader) -> Result<()> {
    let (root, chunk) = container::open(bytes)?;
    extensions::check(&root, &mut reader.notes)?;
    for (has, feature) in [
        (!root.animations.is_empty(), tr!("animation")),
        (root.scenes.len() > 1, tr!("its other scenes")),
    ] {
        if has {
            reader.notes.leave_out(feature);
        }
    }
    let tree = Tree::new(&root)?;
    let data = Data::load(&root, chunk, bytes.len(), reader)?;
    let placed = tree.walk(&data, reader)?;

    // Meshes that differ only in their materials share their drafts.
    let (mut materials, mut drafts) = (Materials::default(), HashMap::new());
    for (done, Placed { mesh, pose, places }) in placed.iter().enumerate() {
        reader.task.reach(PARSING, done, placed.len())?;
        let primitives = &root.meshes[*mesh].primitives;
        let layout: Vec<_> = primitives
            .iter()
            .map(|own| (&own.attributes, own.indices, own.mode, &own.targets))
            .collect();
        let key = (layout, pose);
        if !drafts.contains_key(&key) {
            let first = reader.drafts.len();
            let joints =
                pose.skin.map(|skin| tree.joints(skin, pose.mirror(), &data)).transpose()?;
            let made =
                geometry::drafts(primitives, &Pose::new(&pose.weights, joints), &data, reader)?;
            reader.drafts.extend(made);
            drafts.insert(key.clone(), first..reader.drafts.len());
        }
        let materials: Vec<_> = primitives
            .iter()
            .map(|own| materials.index(own.material, &data, reader))
            .collect::<Result<_>>()?;
        let piece = |mesh| Piece { mesh, materials: materials.clone(), places: places.clone() };
        reader.model.pieces.extend(drafts[&key].clone().map(piece));
    }
    Ok(())
}
