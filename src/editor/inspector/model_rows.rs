//! The sidebar's rows for what a model holds: the selected node, and the materials with their textures.

use std::collections::BTreeSet;

use super::row_list::RowList;
use crate::editor::field::{Address, Control, Field, Section, image_name};
use crate::frame::LoadedModel;
use crate::param::Value;
use crate::scene::object::euler_degrees;
use crate::scene::{Object, material};
use crate::text::{brief, excerpt, grouped, tr, translate};

/// The most materials that are listed, since more would be slow to open.
const MAX_LISTED: usize = 100;

fn fact(label: String, text: String) -> Field {
    Field::new(Address::Fact, label, Control::Fact(text))
}

/// Adds the selected node's mesh, and its present transform within its parent.
pub fn add_node(rows: &mut RowList, object: &Object, loaded: &LoadedModel) {
    let model = &loaded.model;
    let Some(index) =
        rows.document.selected().node().filter(|index| *index < model.rig.nodes.len())
    else {
        return;
    };
    if !rows.heading(Section::Node, &excerpt(&model.rig.nodes[index].name)) {
        return;
    }
    let (mut triangles, mut materials) = (0, BTreeSet::new());
    for piece in &model.pieces {
        for _ in piece.instances.iter().filter(|instance| instance.node == Some(index)) {
            triangles += loaded.mesh_assets[piece.mesh].mesh.triangles.len() as u64;
            materials
                .extend(piece.materials.iter().map(|material| &model.materials[*material].name));
        }
    }
    if !materials.is_empty() {
        let names =
            Vec::from_iter(materials.into_iter().take(MAX_LISTED).map(|name| excerpt(name)));
        rows.add([
            fact(tr!("Triangles"), grouped(triangles)),
            fact(tr!("Materials"), names.join("\n")),
        ]);
    }
    let transform = loaded.pose(object, rows.document.time()).transforms[index];
    let parts = [
        (tr!("Position"), transform.position),
        (tr!("Rotation"), euler_degrees(transform.rotation)),
        (tr!("Scale"), transform.scale),
    ];
    rows.add(parts.map(|(label, vector)| fact(label, vector.to_array().map(brief).join(", "))));
}

/// Adds a row for each material of the file, which lists its textures with their sizes.
pub fn add_contents(rows: &mut RowList, loaded: &LoadedModel) {
    let materials = &loaded.model.materials;
    if materials.iter().all(|material| material.is_plain)
        || !rows.heading(Section::Contents, &grouped(materials.len() as u64))
    {
        return;
    }
    let images = rows.document.render_scene().map(|render_scene| &render_scene.images);
    rows.add(materials.iter().take(MAX_LISTED).map(|material| {
        let maps = material.settings.entries().filter_map(|(key, value)| {
            let Value::Image(Some(source)) = value else { return None };
            let image = images?.get(source).filter(|image| image.problem.is_none());
            let size = image.map_or_else(
                || tr!("not loaded"),
                |image| format!("{} × {}", image.size.x, image.size.y),
            );
            let label = material::PARAMS
                .iter()
                .find(|param| param.key() == key)
                .map_or(key, |param| translate(param.label));
            Some((format!("{label}: {size}"), format!("{label}: {}", excerpt(&image_name(source)))))
        });
        let (maps, names): (Vec<_>, Vec<_>) = maps.unzip();
        fact(
            excerpt(&material.name),
            if maps.is_empty() { tr!("No textures") } else { maps.join("\n") },
        )
        .with_help(names.join("\n"))
    }));
    let rest = materials.len().saturating_sub(MAX_LISTED) as u64;
    rows.add(
        (rest > 0).then(|| fact(String::new(), tr!("And {count} more", count = grouped(rest)))),
    );
}
