//! What a model holds: its nodes, clips and materials.

use serde::Serialize;

use crate::frame::LoadedModel;
use crate::text::{excerpt, grouped, rounded, tr};

/// The lists of a model. The field names are JSON keys that scripts depend on.
#[derive(Clone, Serialize)]
pub struct ModelContents {
    nodes: Vec<NodeEntry>,
    clips: Vec<ClipEntry>,
    materials: Vec<String>,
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
        Self { nodes: nodes.collect(), clips: clips.collect(), materials: materials.collect() }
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
        nodes.into_iter().chain(clips)
    }
}
