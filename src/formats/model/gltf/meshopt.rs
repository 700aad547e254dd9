//! Decompresses the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use std::collections::HashSet;

use bytemuck::{cast_slice_mut, pod_collect_to_vec};
use rayon::prelude::*;

use super::buffers::Buffers;
use super::extensions::MESHOPT;
use super::schema::{Meshopt, Root, View, Whole};
use crate::formats::model::{DECOMPRESSING, ModelReader, check_byte_count, damaged};
use crate::problem::Result;
use crate::text::tr;

/// No valid stream unpacks to more than this many times its size.
const MAX_RATIO: usize = 1024;

fn compression(view: &View) -> Result<Option<Meshopt>> {
    MESHOPT.iter().find_map(|name| view.extensions.get(name).transpose()).transpose()
}

/// The buffers that only hold plain copies of compressed views, if they hold anything.
pub fn fallback_buffers(root: &Root) -> Result<HashSet<Whole>> {
    let (mut replaced, mut needed) = (HashSet::new(), HashSet::new());
    for view in &root.buffer_views {
        let source = compression(view)?.map(|compression| compression.buffer);
        replaced.extend(source.map(|_| view.buffer));
        needed.insert(source.unwrap_or(view.buffer));
    }
    Ok(&replaced - &needed)
}

/// Replaces each compressed view by a plain one.
pub fn decompress(root: &mut Root, buffers: &mut Buffers, reader: &ModelReader) -> Result<()> {
    let mut compressed = Vec::new();
    let mut size = buffers.size as u64;
    for (index, view) in root.buffer_views.iter().enumerate() {
        if let Some(compression) = compression(view)? {
            let length =
                (compression.count.0 as u64).saturating_mul(compression.byte_stride.0 as u64);
            size = size.saturating_add(length);
            check_byte_count(size)?;
            reader.memory.add(length)?;
            compressed.push((index, compression));
        }
    }
    let task = reader.task;
    let decode_view = |(done, (index, compression)): (usize, &(usize, Meshopt))| {
        task.report(DECOMPRESSING, done / 2, compressed.len())?;
        let &Meshopt { buffer, byte_offset, byte_length, .. } = compression;
        let source = View { buffer, byte_offset, byte_length, ..View::default() };
        decode(buffers.bytes(&source, Whole(*index))?, compression).ok_or_else(|| {
            damaged(tr!(
                "The meshopt data of `bufferViews[{index}]` cannot be decoded.",
                index = index
            ))
        })
    };
    let decoded: Vec<_> =
        compressed.par_iter().enumerate().map(decode_view).collect::<Result<_>>()?;
    for ((index, _), bytes) in compressed.iter().zip(decoded) {
        let view = &mut root.buffer_views[*index];
        *view = View { byte_stride: view.byte_stride, ..buffers.add(bytes) };
    }
    Ok(())
}

/// The library aborts on a layout that the specification forbids, so none of those reaches it.
fn decode(source: &[u8], compression: &Meshopt) -> Option<Vec<u8>> {
    let (count, stride) = (compression.count.0, compression.byte_stride.0);
    let is_filtered = !matches!(&compression.filter[..], "" | "NONE");
    if count * stride > MAX_RATIO * source.len() {
        return None;
    }
    let indices: Vec<u32> = match (&compression.mode[..], stride) {
        ("ATTRIBUTES", _) => {
            let mut words = decode_vertices(source, count, stride)?;
            apply_filter(&mut words, &compression.filter, stride)?;
            return Some(pod_collect_to_vec(&words));
        }
        ("TRIANGLES", 2 | 4) if count % 3 == 0 && !is_filtered => {
            meshopt::decode_index_buffer(source, count).ok()?
        }
        ("INDICES", 2 | 4) if !is_filtered => meshopt::decode_index_sequence(source, count).ok()?,
        _ => return None,
    };
    Some(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

/// The library takes the stride from a type's size, so each of the 64 strides needs a type.
fn decode_vertices(source: &[u8], count: usize, stride: usize) -> Option<Vec<u32>> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Vertex<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    fn of_size<const WORDS: usize>(source: &[u8], count: usize) -> Option<Vec<u32>> {
        let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(source, count).ok()?;
        Some(Vec::from_iter(vertices.into_iter().map(|vertex| vertex.0)).into_flattened())
    }

    macro_rules! by_words {
        ($($words:literal)*) => {
            match stride {
                $(_ if stride == 4 * $words => of_size::<$words>(source, count),)*
                _ => None,
            }
        };
    }
    by_words!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64)
}

fn apply_filter(words: &mut [u32], filter: &str, stride: usize) -> Option<()> {
    match (filter, stride) {
        ("" | "NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => return None,
    }
    Some(())
}
