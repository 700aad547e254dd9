//! Decompresses the primitives of `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointCloudDecoder,
    PointIndex,
};
use rayon::prelude::*;

use super::buffers::Buffers;
use super::extensions::DRACO;
use super::schema::{Accessor, Attributes, Draco, Primitive, Root, Whole};
use crate::formats::model::{DECOMPRESSING, ModelReader, check_triangle_count, damaged};
use crate::problem::{Problem, Result};
use crate::text::{excerpt, tr};

const UNSIGNED_INT: usize = 5125;
const FLOAT: usize = 5126;
/// The most bytes of all attributes of one vertex.
const MAX_VERTEX_BYTES: u64 = 256;

/// One Draco stream, and the primitives that have it.
#[derive(Default)]
struct Stream {
    /// The indices of their meshes, and their own.
    primitives: Vec<(usize, usize)>,
    /// The triangles or points that the accessors announce.
    elements: u64,
}

/// A plain array, with its accessor. That has no buffer view yet.
type Array = (Accessor, Vec<u8>);

/// The indices of a stream's triangles, if it has any, and its attributes by their names.
type Decoded = (Option<Array>, Vec<(String, Array)>);

/// Gives each compressed primitive plain accessors. They are new ones, since the decoder may have more
/// vertices than the file's accessors count.
pub fn decompress(root: &mut Root, buffers: &mut Buffers, reader: &ModelReader) -> Result<()> {
    let mut streams = BTreeMap::<(Whole, Attributes), Stream>::new();
    for (mesh_index, mesh) in root.meshes.iter().enumerate() {
        for (index, primitive) in mesh.primitives.iter().enumerate() {
            if let Some(Draco { buffer_view, attributes }) = primitive.extensions.get(DRACO)? {
                let stream = streams.entry((buffer_view, attributes)).or_default();
                stream.primitives.push((mesh_index, index));
                stream.elements = stream.elements.max(announced_elements(primitive, root)?);
            }
        }
    }
    let elements = streams.values().fold(0, |sum: u64, stream| sum.saturating_add(stream.elements));
    check_triangle_count(elements)?;
    reader.reserve_mesh(elements / 2, elements)?;

    let streams = Vec::from_iter(streams);
    let (task, memory) = (reader.task, reader.memory);
    let decode_stream =
        |(done, ((index, attributes), stream)): (usize, &((Whole, Attributes), Stream))| {
            task.report(DECOMPRESSING, done / 2, streams.len())?;
            let source = buffers.bytes(index.within(&root.buffer_views, "bufferViews")?, *index)?;
            let decoded = decode(source, attributes, stream.elements)
                .map_err(|cause| undecodable(*index, &cause))?;
            let arrays = decoded.0.iter().chain(decoded.1.iter().map(|(_, array)| array));
            memory.add(arrays.map(|(_, bytes)| bytes.len() as u64).sum())?;
            Ok(decoded)
        };
    let decoded: Vec<Decoded> =
        streams.par_iter().enumerate().map(decode_stream).collect::<Result<_>>()?;
    for ((_, stream), (indices, attributes)) in streams.iter().zip(decoded) {
        let (mesh, primitive) = stream.primitives[0];
        let indices = indices.map(|array| add_accessor(array, root, buffers));
        let mut plain = Attributes::new();
        for (name, (mut accessor, bytes)) in attributes {
            let announced = root.meshes[mesh].primitives[primitive].attributes.get(&name);
            let announced = announced.and_then(|index| root.accessors.get(index.0));
            accessor.normalized =
                announced.map_or(accessor.normalized, |announced| announced.normalized);
            plain.insert(name, add_accessor((accessor, bytes), root, buffers));
        }
        for &(mesh, primitive) in &stream.primitives {
            let primitive = &mut root.meshes[mesh].primitives[primitive];
            primitive.attributes.extend(plain.clone());
            if indices.is_some() {
                (primitive.indices, primitive.mode) = (indices, None);
            }
        }
    }
    Ok(())
}

fn announced_elements(primitive: &Primitive, root: &Root) -> Result<u64> {
    let counted = primitive.indices.or(primitive.attributes.get("POSITION").copied());
    let count = counted.map(|index| index.within(&root.accessors, "accessors")).transpose()?;
    let count = count.map_or(0, |accessor| accessor.count.0 as u64);
    let is_triangle_list =
        matches!(primitive.mode, None | Some(Whole(4))) && primitive.indices.is_some();
    Ok(if is_triangle_list { count / 3 } else { count })
}

fn undecodable(view: Whole, cause: &str) -> Problem {
    damaged(tr!(
        "The Draco data of `bufferViews[{index}]` cannot be decoded: {error}.",
        index = view.0,
        error = cause.trim_end_matches('.')
    ))
}

fn add_accessor((accessor, bytes): Array, root: &mut Root, buffers: &mut Buffers) -> Whole {
    root.accessors.push(Accessor { buffer_view: Some(Whole(root.buffer_views.len())), ..accessor });
    root.buffer_views.push(buffers.add(bytes));
    Whole(root.accessors.len() - 1)
}

fn decode(source: &[u8], attributes: &Attributes, elements: u64) -> Result<Decoded, String> {
    // A few bytes can hold millions of triangles, so a stream gets little more than was announced.
    let faces = 2 * elements + 1024;
    let limits = DecodeLimits::default()
        .with_max_faces(faces)
        .with_max_points(3 * faces)
        .with_max_decoded_bytes(3 * faces * MAX_VERTEX_BYTES);
    let mut buffer = DecoderBuffer::new(source).with_limits(limits);
    let mut mesh = Mesh::new();
    // The header's eighth byte is 0 for a point cloud.
    let status = if source.get(7) == Some(&0) {
        PointCloudDecoder::new().decode(&mut buffer, &mut mesh)
    } else {
        MeshDecoder::new().decode(&mut buffer, &mut mesh)
    };
    status.map_err(|error| error.to_string())?;
    let indices = (mesh.num_faces() > 0).then(|| {
        let bytes = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes()).collect();
        (accessor(UNSIGNED_INT, 1, 3 * mesh.num_faces()), bytes)
    });
    let read = |(name, id): (&String, &Whole)| {
        let attribute = u32::try_from(id.0).ok().and_then(|id| mesh.attribute_by_unique_id(id));
        let array = attribute.and_then(|attribute| array_of(attribute, mesh.num_points()));
        Ok((name.clone(), array.ok_or_else(|| tr!("they lack `{name}`", name = excerpt(name)))?))
    };
    Ok((indices, attributes.iter().map(read).collect::<Result<_, String>>()?))
}

fn accessor(component_type: usize, width: usize, count: usize) -> Accessor {
    Accessor {
        component_type: Whole(component_type),
        r#type: if width == 1 { "SCALAR".into() } else { format!("VEC{width}") },
        count: Whole(count),
        ..Accessor::default()
    }
}

/// An attribute's value at each point.
fn array_of(attribute: &PointAttribute, points: usize) -> Option<Array> {
    let width = usize::from(attribute.num_components());
    let component_type = match attribute.data_type() {
        DataType::Int8 => 5120,
        DataType::Uint8 => 5121,
        DataType::Int16 => 5122,
        DataType::Uint16 => 5123,
        DataType::Uint32 => UNSIGNED_INT,
        DataType::Float32 => FLOAT,
        _ => {
            let floats = attribute.read_f32s(points, width);
            return Some((accessor(FLOAT, width, points), bytemuck::pod_collect_to_vec(&floats)));
        }
    };
    let size = width * attribute.data_type().byte_length();
    let stride = usize::try_from(attribute.byte_stride()).ok()?;
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points as u32 {
        let start = attribute.mapped_index(PointIndex(point)).0 as usize * stride;
        bytes.extend_from_slice(attribute.buffer().data().get(start..start + size)?);
    }
    Some((
        Accessor { normalized: attribute.normalized(), ..accessor(component_type, width, points) },
        bytes,
    ))
}
