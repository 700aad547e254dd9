//! A document's scenes and material variants, of which a model shows one each.

use super::extensions::VARIANTS;
use super::schema::{Mappings, Root, Variants, Whole};
use crate::formats::model::{ModelReader, unique_names};
use crate::problem::Result;

/// Lists both in the model, and makes those that the request names the document's own. One that does
/// not exist leaves the default, and is reported with the object that names it.
pub fn choose(root: &mut Root, reader: &mut ModelReader) -> Result<()> {
    let variants = root.extensions.get::<Variants>(VARIANTS)?.unwrap_or_default().variants;
    let (request, model) = (reader.request(), &mut reader.model);
    model.scenes =
        unique_names(&Vec::from_iter(root.scenes.iter().map(|scene| &scene.name[..])), "scene");
    model.variants =
        unique_names(&Vec::from_iter(variants.iter().map(|variant| &variant.name[..])), "variant");
    if model.scenes.len() > 1 || !model.variants.is_empty() {
        model.other_materials =
            root.materials.iter().map(|material| material.name.clone()).collect();
    }
    let scene = request.scene().and_then(|wanted| wanted.index_among(&model.scenes));
    root.scene = scene.map(Whole).or(root.scene);
    let Some(variant) = request.variant().and_then(|wanted| wanted.index_among(&model.variants))
    else {
        return Ok(());
    };
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        let mappings = primitive.extensions.get::<Mappings>(VARIANTS)?.unwrap_or_default().mappings;
        let mapping = mappings.iter().find(|mapping| mapping.variants.contains(&Whole(variant)));
        primitive.material = mapping.map(|mapping| mapping.material).or(primitive.material);
    }
    Ok(())
}
