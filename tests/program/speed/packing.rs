//! The containers of the timed models: GLB, Draco by Google's encoder, and binary FBX.

use std::io::Write;

use bytemuck::cast_slice;
use flate2::write::ZlibEncoder;
use glam::Vec3;
use serde_json::{Value, json};

use crate::support::{Folder, output_of};

/// `data` has to be a whole number of words long.
pub fn glb(root: &Value, data: &[u8]) -> Vec<u8> {
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, of_text, of_data] = [28 + text.len() + data.len(), text.len(), data.len()]
        .map(|length| (length as u32).to_le_bytes());
    [&b"glTF\x02\0\0\0"[..], &whole, &of_text, b"JSON", &text, &of_data, b"BIN\0", data].concat()
}

pub fn draco_glb(positions: &[Vec3], normals: &[Vec3], triangles: &[[u32; 3]]) -> Vec<u8> {
    let properties =
        ["x", "y", "z", "nx", "ny", "nz"].map(|name| format!("property float {name}\n")).concat();
    let mut ply = Vec::from(format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{properties}element face {}\n\
         property list uchar int vertex_indices\nend_header\n",
        positions.len(),
        triangles.len()
    ));
    positions
        .iter()
        .zip(normals)
        .for_each(|(position, normal)| ply.extend_from_slice(cast_slice(&[*position, *normal])));
    triangles.iter().for_each(|triangle| ply.extend([3u8].iter().chain(cast_slice(triangle))));
    let folder = Folder::new();
    folder.write("a.ply", ply);
    output_of(&folder, "draco_encoder", &["-i", "a.ply", "-o", "a.drc", "-qp", "14", "-qn", "10"]);
    let mut data = std::fs::read(folder.path("a.drc")).unwrap();
    let vectors = json!({ "type": "VEC3", "componentType": 5126, "count": positions.len(), "min": [-2, -2, -2], "max": [2, 2, 2] });
    let attributes = json!({ "POSITION": 0, "NORMAL": 1 });
    let name = "KHR_draco_mesh_compression";
    let primitive = json!({ "attributes": attributes, "indices": 2, "material": 0, "extensions": { name: { "bufferView": 0, "attributes": attributes } } });
    let root = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": [name],
        "extensionsRequired": [name],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [primitive] }],
        "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.5 } }],
        "accessors": [vectors, vectors, { "type": "SCALAR", "componentType": 5125, "count": 3 * triangles.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        "buffers": [{ "byteLength": data.len() }],
    });
    data.resize(data.len().next_multiple_of(4), 0);
    glb(&root, &data)
}

/// A record of a binary FBX file: its name, its encoded properties and its children.
struct Record(&'static str, Vec<Vec<u8>>, Vec<Record>);

impl Record {
    fn write(&self, out: &mut Vec<u8>) {
        let Self(name, properties, children) = self;
        let (start, bytes) = (out.len(), properties.concat());
        out.extend_from_slice(cast_slice(&[0, properties.len() as u32, bytes.len() as u32]));
        out.extend([&[name.len() as u8], name.as_bytes(), &bytes].concat());
        children.iter().for_each(|child| child.write(out));
        out.extend((0..13).filter(|_| !children.is_empty()).map(|_| 0));
        let end = out.len() as u32;
        out[start..][..4].copy_from_slice(&end.to_le_bytes());
    }
}

/// An FBX 7.4 file as Blender writes one: compressed arrays of doubles, and a normal for each corner.
pub fn fbx(positions: &[Vec3], normals: &[Vec3], triangles: &[[u32; 3]]) -> Vec<u8> {
    let text =
        |text: &str| [b"S", &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat();
    let id = |id: i64| [b"L", &id.to_le_bytes()[..]].concat();
    let whole = |number: i32| [b"I", &number.to_le_bytes()[..]].concat();
    let array = |kind: u8, count: usize, bytes: &[u8]| {
        let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        let packed = encoder.finish().unwrap();
        [&[kind], cast_slice(&[count as u32, 1, packed.len() as u32]), &packed].concat()
    };
    let doubles = |vectors: Vec<Vec3>| {
        let numbers =
            Vec::from_iter(vectors.iter().flat_map(|vector| vector.as_dvec3().to_array()));
        array(b'd', numbers.len(), cast_slice(&numbers))
    };
    let leaf = |name, property| Record(name, vec![property], Vec::new());
    let indices = Vec::from_iter(triangles.iter().flat_map(|&[a, b, c]| [a, b, !c]));
    let corner_normals = triangles.as_flattened().iter().map(|at| normals[*at as usize]).collect();
    let normal_layer = vec![
        leaf("MappingInformationType", text("ByPolygonVertex")),
        leaf("ReferenceInformationType", text("Direct")),
        leaf("Normals", doubles(corner_normals)),
    ];
    let element = vec![leaf("Type", text("LayerElementNormal")), leaf("TypedIndex", whole(0))];
    let geometry = vec![
        leaf("Vertices", doubles(positions.into())),
        leaf("PolygonVertexIndex", array(b'i', indices.len(), cast_slice(&indices))),
        Record("LayerElementNormal", vec![whole(0)], normal_layer),
        Record("Layer", vec![whole(0)], vec![Record("LayerElement", Vec::new(), element)]),
    ];
    let objects = vec![
        Record("Geometry", vec![id(1), text("Ball\0\x01Geometry"), text("Mesh")], geometry),
        Record(
            "Model",
            vec![id(2), text("Ball\0\x01Model"), text("Mesh")],
            vec![leaf("Version", whole(232))],
        ),
    ];
    let link = |child, parent| Record("C", vec![text("OO"), id(child), id(parent)], Vec::new());
    let mut out = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400u32.to_le_bytes()].concat();
    Record("FBXHeaderExtension", Vec::new(), vec![leaf("FBXVersion", whole(7400))]).write(&mut out);
    Record("Objects", Vec::new(), objects).write(&mut out);
    Record("Connections", Vec::new(), vec![link(1, 2), link(2, 0)]).write(&mut out);
    out.extend([0; 13]);
    out
}
