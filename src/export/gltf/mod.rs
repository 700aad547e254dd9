//! glTF 2.0, as a `.glb` or as one `.gltf` with its data inside. Equal objects share a mesh.

mod animations;
mod baking;
mod deformers;
mod hierarchy;
mod materials;
mod nodes;

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DAffine3, DMat3, Vec2, Vec3};
use serde_json::{Map, Value, json};

pub use animations::holds_track;

use super::Export;
use super::pictures::Picture;
use crate::color::ColorSpace;
use crate::frame::{Item, MeshAsset};
use crate::mesh::Mesh;
use crate::progress::Progress;
use crate::scene::render::ToneMap;
use crate::text::tr;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
/// glTF's primitive mode for each topology.
const MODES: [u32; 3] = [4, 1, 0];

/// A glTF file that is being built.
struct Document {
    /// glTF's lists by their names. None may be empty, so each is made by its first item.
    lists: HashMap<&'static str, Vec<Value>>,
    extensions: BTreeSet<&'static str>,
    buffer: Vec<u8>,
    space: ColorSpace,
    cull: bool,
    tone_map: ToneMap,
    /// The vertex attributes that are written already, by mesh and baked matrix.
    attributes: HashMap<(*const MeshAsset, [u64; 9]), Value>,
    /// The meshes that are written already, by batch and baked matrix.
    meshes: HashMap<(usize, [u64; 9]), usize>,
    /// The nodes that have no parent.
    roots: Vec<usize>,
    /// The indices of the items that [`Self::add_once`] has added.
    shared: HashMap<(&'static str, Value), usize>,
    /// The indices of the images that are written already.
    images: HashMap<Picture, usize>,
}

pub fn write(
    export: &Export,
    is_binary: bool,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let mut document = Document {
        lists: HashMap::new(),
        extensions: BTreeSet::new(),
        buffer: Vec::new(),
        space: export.render_scene.space,
        cull: export.render_scene.cull,
        tone_map: export.render_scene.grading.tone_map,
        attributes: HashMap::new(),
        meshes: HashMap::new(),
        roots: Vec::new(),
        shared: HashMap::new(),
        images: HashMap::new(),
    };
    progress.expect(export.items.len());
    let mut nodes = document.add_objects(export, progress)?;
    let mut root = Map::new();
    document.add_lights(export, &mut nodes, &mut root);
    nodes.camera = export.camera.map(|camera| document.add_camera(export, &camera));
    document.add_animations(export, &nodes);
    document.finish(root, is_binary, out)
}

fn bits(matrix: DMat3) -> [u64; 9] {
    matrix.to_cols_array().map(f64::to_bits)
}

impl Document {
    /// Appends an item to a list, and returns its index.
    fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    /// Adds a node under another, or at the root, and returns its index.
    fn add_node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.add("nodes", node);
        match parent.map(|parent| &mut self.node(parent)["children"]) {
            Some(Value::Array(children)) => children.push(index.into()),
            Some(children) => *children = json!([index]),
            None => self.roots.push(index),
        }
        index
    }

    fn node(&mut self, index: usize) -> &mut Value {
        &mut self.lists.entry("nodes").or_default()[index]
    }

    /// Appends an item to a list unless an equal one is there, and returns its index.
    fn add_once(&mut self, list: &'static str, item: Value) -> usize {
        let key = (list, item);
        let index = self.shared.get(&key).copied().unwrap_or_else(|| self.add(list, key.1.clone()));
        *self.shared.entry(key).or_insert(index)
    }

    fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn floats<T: bytemuck::Pod>(&mut self, values: &[T]) -> Value {
        self.accessor(bytemuck::cast_slice(values), size_of::<T>() / 4, Some(ARRAY_BUFFER))
    }

    /// An accessor of items that have `width` floats each.
    fn accessor(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> Value {
        let view = self.add_view(bytemuck::cast_slice(numbers), target);
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        json!({ "bufferView": view, "componentType": FLOAT, "count": numbers.len() / width, "type": kind })
    }

    /// Converts a colour to linear, as glTF has it. A raw scene's colours are as shown on screen.
    fn linear(&self, color: Vec3) -> Vec3 {
        match self.space {
            ColorSpace::Srgb => color,
            ColorSpace::Raw => ColorSpace::Srgb.decode(color.as_dvec3()).as_vec3(),
        }
    }

    fn add_attributes(&mut self, mesh: &Mesh) -> Value {
        let mut positions = self.floats(&mesh.positions);
        [positions["min"], positions["max"]] =
            mesh.bounds(DAffine3::IDENTITY).map(|corner| json!(corner.to_array()));
        let mut accessors = vec![("POSITION", positions)];
        // glTF shades a primitive without normals flat.
        if !mesh.normals.is_empty() && !mesh.is_flat_shaded {
            accessors.push(("NORMAL", self.floats(&mesh.normals)));
            accessors
                .extend((!mesh.uvs.is_empty()).then(|| ("TANGENT", self.floats(&mesh.tangents()))));
        }
        // In glTF, v runs downward, and a second set needs a first.
        let flipped = |uv: Vec2| Vec2::new(uv.x, 1.0 - uv.y);
        if !mesh.uvs.is_empty() || !mesh.second_uvs.is_empty() {
            let uvs =
                Vec::from_iter((0..mesh.positions.len()).map(|vertex| flipped(mesh.uv(vertex))));
            accessors.push(("TEXCOORD_0", self.floats(&uvs)));
        }
        if !mesh.second_uvs.is_empty() {
            accessors.push((
                "TEXCOORD_1",
                self.floats(&Vec::from_iter(mesh.second_uvs.iter().copied().map(flipped))),
            ));
        }
        let colors: Vec<_> = mesh
            .colors
            .iter()
            .map(|color| self.linear(*color).clamp(Vec3::ZERO, Vec3::ONE))
            .collect();
        if !mesh.alphas.is_empty() {
            let colors: Vec<_> = colors
                .iter()
                .zip(&mesh.alphas)
                .map(|(color, alpha)| color.extend(*alpha))
                .collect();
            accessors.push(("COLOR_0", self.floats(&colors)));
        } else if !colors.is_empty() {
            accessors.push(("COLOR_0", self.floats(&colors)));
        }
        Value::from_iter(
            accessors.into_iter().map(|(name, accessor)| (name, self.add("accessors", accessor))),
        )
    }

    fn add_mesh(&mut self, item: &Item, baked: DMat3, progress: &Progress) -> io::Result<usize> {
        if let Some(known) = self.meshes.get(&(item.batch_index, bits(baked))) {
            return Ok(*known);
        }
        let mesh_asset = item.batch.mesh_asset.with_tangents(progress).map_err(io::Error::other)?;
        let key = (Arc::as_ptr(mesh_asset), bits(baked));
        let mesh = if baked == DMat3::IDENTITY {
            &mesh_asset.mesh
        } else {
            &mesh_asset.mesh.transformed(DAffine3::from_mat3(baked))
        };
        let attributes = self.attributes.remove(&key).unwrap_or_else(|| self.add_attributes(mesh));
        self.attributes.insert(key, attributes.clone());
        let primitives = self.primitives(item, mesh, &attributes)?;
        let index =
            self.add("meshes", json!({ "name": item.object.name(), "primitives": primitives }));
        self.meshes.insert((item.batch_index, bits(baked)), index);
        Ok(index)
    }

    /// One primitive for each of an item's materials.
    fn primitives(
        &mut self,
        item: &Item,
        mesh: &Mesh,
        attributes: &Value,
    ) -> io::Result<Vec<Value>> {
        let mut primitives = Vec::new();
        for (resolved, runs) in &item.batch.draws {
            let indices = mesh.indices(runs);
            let view = self.add_view(bytemuck::cast_slice(&indices), Some(ELEMENT_ARRAY_BUFFER));
            let indices = self.add("accessors", json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" }));
            // A map needs the UVs that it reads.
            let mut resolved = resolved.clone();
            resolved.maps.retain(|_, map| {
                attributes
                    .get(format!("TEXCOORD_{}", u8::from(map.sampling.uses_second_uvs)))
                    .is_some()
            });
            let material = self
                .add_material(resolved.name.as_deref().unwrap_or(item.object.name()), &resolved)?;
            primitives.push(json!({ "attributes": attributes, "indices": indices, "material": material, "mode": MODES[mesh.topology() as usize] }));
        }
        Ok(primitives)
    }

    fn finish(
        self,
        mut root: Map<String, Value>,
        is_binary: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut buffer = json!({ "byteLength": self.buffer.len() });
        if !is_binary {
            buffer["uri"] = format!(
                "data:application/octet-stream;base64,{}",
                BASE64_STANDARD.encode(&self.buffer)
            )
            .into();
        }
        let asset = json!({
            "version": "2.0",
            "generator": concat!("Shapelight ", env!("CARGO_PKG_VERSION")),
            "extras": { "toneMap": self.tone_map.word() },
        });
        let scenes = json!([{ "nodes": self.roots }]);
        let mut entries = vec![
            ("asset", asset),
            ("scene", 0.into()),
            ("scenes", scenes),
            ("buffers", json!([buffer])),
        ];
        entries.extend(
            (!self.extensions.is_empty()).then(|| ("extensionsUsed", json!(self.extensions))),
        );
        entries.extend(self.lists.into_iter().map(|(name, list)| (name, list.into())));
        root.extend(entries.into_iter().map(|(name, value)| (name.into(), value)));
        if !is_binary {
            return Ok(serde_json::to_writer_pretty(out, &root)?);
        }
        let mut text = serde_json::to_vec(&root)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = u32::try_from(28 + text.len() + self.buffer.len())
            .map_err(|_| io::Error::other(tr!("a .glb file holds at most 4 GiB")))?;
        let [version, length, text_length, buffer_length] =
            [2, length, text.len() as u32, self.buffer.len() as u32].map(u32::to_le_bytes);
        let pieces: [&[u8]; 9] = [
            b"glTF",
            &version,
            &length,
            &text_length,
            b"JSON",
            &text,
            &buffer_length,
            b"BIN\0",
            &self.buffer,
        ];
        pieces.iter().try_for_each(|piece| out.write_all(piece))
    }
}
