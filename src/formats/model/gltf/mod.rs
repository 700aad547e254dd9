//! glTF 2.0, as JSON or as a `.glb`.

mod accessor;
mod alternatives;
mod animations;
mod buffers;
mod container;
mod data;
mod deformers;
mod draco;
pub mod extensions;
mod geometry;
mod layers;
mod materials;
mod meshopt;
mod nodes;
mod pointers;
mod schema;
mod uv_sets;
mod views;
mod xmp;

use std::collections::HashMap;

use super::{ModelReader, PARSING, Piece, Unit, UpAxis};
use crate::problem::Result;
use crate::scene::render::ToneMap;
use buffers::Buffers;
use data::Data;
use materials::Materials;
use nodes::{InstancedMesh, Tree};

pub use layers::{LAYER_EXTENSIONS, LayerKey};
pub use materials::PHONG_EXTRAS;

pub fn read(bytes: &[u8], reader: &mut ModelReader) -> Result<()> {
    let (mut root, chunk) = container::open(bytes)?;
    extensions::check(&root, &mut reader.notes)?;
    alternatives::choose(&mut root, reader)?;
    reader.model.xmp = xmp::packets(&root);
    reader.model.up = Some(UpAxis::Y);
    reader.model.tone_map = Some(root.tone_map()).filter(|own| *own != ToneMap::None);
    reader.model.unit = (!root.is_ours()).then_some(Unit::Metre);
    for uri in root.images.iter().filter_map(|image| image.uri.as_deref()) {
        reader.task.check()?;
        if !uri.starts_with("data:") {
            reader.finder.list_image(reader.path(), uri.as_bytes());
        }
    }
    let mut buffers = Buffers::load(&root, chunk, bytes.len(), reader)?;
    meshopt::decompress(&mut root, &mut buffers, reader)?;
    draco::decompress(&mut root, &mut buffers, reader)?;
    let tree = Tree::new(&root)?;
    let data = Data::new(&root, buffers);
    reader.model.rig = tree.rig(animations::clips(&data, &mut reader.notes))?;
    let instanced = tree.walk(&data, reader)?;

    // Meshes that differ only in their materials share their drafts.
    let mut materials = Materials::default();
    let mut drafts = HashMap::new();
    let count = instanced.len();
    for (done, InstancedMesh { mesh, pose, mut instances }) in instanced.into_iter().enumerate() {
        reader.task.report(PARSING, done, count)?;
        let primitives = &root.meshes[mesh].primitives;
        let (materials, uvs): (Vec<_>, Vec<_>) = primitives
            .iter()
            .map(|primitive| materials.of(primitive, &data, reader))
            .collect::<Result<_>>()?;
        let layout: Vec<_> = primitives
            .iter()
            .map(|primitive| {
                (&primitive.attributes, primitive.indices, primitive.mode, &primitive.targets)
            })
            .collect();
        let key = (layout, uvs.clone(), pose.clone());
        if !drafts.contains_key(&key) {
            let counts =
                primitives.iter().map(|primitive| geometry::element_count(primitive, &data));
            let triangles = counts.sum::<Result<u64>>()?;
            reader.reserve_mesh(triangles / 2, triangles)?;
            let joints = pose.skin.map(|skin| tree.read_skin(skin, &data, &mut reader.model.rig));
            let joints = joints.transpose()?.unwrap_or_default();
            let made = geometry::drafts(primitives, &uvs, (&pose, &joints), &data, reader)?;
            let (made, deformations): (Vec<_>, Vec<_>) = made.into_iter().unzip();
            drafts.insert(key.clone(), Vec::from_iter((reader.drafts.len()..).zip(deformations)));
            reader.drafts.extend(made);
        }
        let own = &drafts[&key];
        for (index, (mesh, deformation)) in own.iter().cloned().enumerate() {
            let instances = if index + 1 == own.len() {
                std::mem::take(&mut instances)
            } else {
                instances.clone()
            };
            let materials = materials.clone();
            reader.model.pieces.push(Piece {
                mesh,
                materials,
                instances,
                deformation,
                ..Piece::default()
            });
        }
    }
    Ok(())
}
