//! What a model holds: its nodes, clips, materials, scenes and metadata.

use serde::Serialize;
use serde_json::Value;

use crate::formats::model::XmpPacket;
use crate::frame::LoadedModel;
use crate::text::{excerpt, grouped, quoted_list, rounded, tr};

/// The limits on the metadata that are shown as text. The JSON has all.
const MAX_PROPERTIES: usize = 30;
const MAX_PROPERTY_LENGTH: usize = 300;

/// The lists of a model. The field names are JSON keys that scripts depend on.
#[derive(Clone, Serialize)]
pub struct ModelContents {
    nodes: Vec<NodeEntry>,
    clips: Vec<ClipEntry>,
    materials: Vec<String>,
    variants: Vec<String>,
    scenes: Vec<String>,
    xmp: Vec<XmpPacket>,
}

#[derive(Clone, Serialize)]
struct NodeEntry {
    name: String,
    parent: Option<String>,
    /// The triangles of the node's own mesh, in all its instances.
    triangles: u64,
}

#[derive(Clone, Serialize)]
struct ClipEntry {
    name: String,
    duration: f64,
}

impl ModelContents {
    pub fn of(loaded: &LoadedModel) -> Self {
        let rig = &loaded.model.rig;
        let mut triangles = vec![0; rig.nodes.len()];
        for piece in &loaded.model.pieces {
            for node in piece.instances.iter().filter_map(|instance| instance.node) {
                triangles[node] += loaded.mesh_assets[piece.mesh].mesh.triangles.len() as u64;
            }
        }
        let nodes = rig.nodes.iter().zip(triangles).filter(|(node, _)| node.is_in_scene);
        let nodes = nodes.map(|(node, triangles)| NodeEntry {
            name: node.name.clone(),
            parent: node.parent.map(|parent| rig.nodes[parent].name.clone()),
            triangles,
        });
        let clips = rig
            .clips
            .iter()
            .map(|clip| ClipEntry { name: clip.name.clone(), duration: clip.duration });
        let materials = loaded.model.materials.iter().map(|material| material.name.clone());
        Self {
            nodes: nodes.collect(),
            clips: clips.collect(),
            materials: materials.collect(),
            variants: loaded.model.variants.clone(),
            scenes: loaded.model.scenes.clone(),
            xmp: loaded.model.xmp.clone(),
        }
    }

    pub fn facts(&self) -> impl Iterator<Item = (String, String)> {
        let nodes =
            (self.nodes.len() > 1).then(|| (tr!("Nodes"), grouped(self.nodes.len() as u64)));
        let clips = self.clips.iter().map(|clip| {
            (
                tr!("Clip"),
                tr!(
                    "{name}, {seconds} s",
                    name = excerpt(&clip.name),
                    seconds = rounded(clip.duration, 3)
                ),
            )
        });
        let scenes = (self.scenes.len() > 1).then(|| (tr!("Scenes"), quoted_list(&self.scenes)));
        let variants =
            (!self.variants.is_empty()).then(|| (tr!("Variants"), quoted_list(&self.variants)));
        let of_asset =
            self.xmp.iter().filter(|xmp| xmp.describes.iter().any(|part| part == "asset"));
        let properties = of_asset.filter_map(|xmp| xmp.packet.as_object()).flatten();
        let metadata = properties
            .filter(|(key, _)| !key.starts_with('@'))
            .take(MAX_PROPERTIES)
            .map(|(key, value)| {
                let text = format!("{key} = {}", literals(value).join(", "));
                ("XMP".to_owned(), text.chars().take(MAX_PROPERTY_LENGTH).collect())
            });
        nodes.into_iter().chain(scenes).chain(variants).chain(clips).chain(metadata)
    }
}

/// The texts and numbers in a JSON-LD value, without the types and languages that go with them.
fn literals(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(literals).collect(),
        Value::Object(entries) => {
            let content =
                entries.iter().filter(|(key, _)| !["@type", "@language"].contains(&key.as_str()));
            content.flat_map(|(_, value)| literals(value)).collect()
        }
        other => vec![other.to_string()],
    }
}
