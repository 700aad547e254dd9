//! Arrays of one buffer that overlap, or whose stride is not the length of a vertex.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Repair, VertexEnds, block_length, name_of, overlap};
use crate::capture::diagnosis::attributes::each_input;
use crate::capture::diagnosis::suspicion::Suspicion;
use crate::capture::frame::{Attribute, Draw, scalar_bytes};
use crate::text::tr;

/// The most floats of a buffer that are looked at to tell the length of a vertex.
const SAMPLE: usize = 6000;

/// Interleaved arrays in the program's memory that are given without their stride. The trace has a copy
/// of each, and the second then starts within the first. The rest of the vertices is not recorded.
pub fn overlapping_client_arrays(draw: &Draw) -> Option<Suspicion> {
    let arrays = Vec::from_iter(draw.inputs().filter_map(|(name, array)| {
        let buffer = array.buffer.as_ref().filter(|buffer| buffer.name == 0)?;
        (array.is_enabled && array.step() == array.bytes()).then_some((name, array, &buffer.bytes))
    }));
    let mut pairs = arrays.iter().flat_map(|a| arrays.iter().map(move |b| (a, b)));
    let ((name, ..), (other, array, _)) =
        pairs.find(|((name, first, bytes), (other, _, later))| {
            let rest = bytes.get(first.bytes()..).unwrap_or_default();
            let shared = rest.len().min(later.len());
            let values = HashSet::from_iter(rest[..shared].chunks_exact(4));
            name != other && shared >= 24 && values.len() > 2 && rest[..shared] == later[..shared]
        })?;
    let cause = tr!(
        "`{name}` and `{other}` read the same bytes of their buffer.",
        name = other,
        other = name
    );
    let advice = tr!(
        "Give glVertexAttribPointer the bytes of a whole vertex as the stride. A stride of 0 is for an array that holds nothing else."
    );
    Some(
        Suspicion::new("attribute-layout", cause, advice)
            .at(array.origin.as_ref())
            .concerning([draw])
            .certain(),
    )
}

/// The mean difference between floats that lie a number of bytes apart. It is least where that is the
/// length of a vertex, since like is then compared with like.
fn roughness(array: &Attribute, step: usize) -> f64 {
    let floats = Vec::from_iter(
        array.buffer.iter().flat_map(|buffer| buffer.numbers(glow::FLOAT).take(SAMPLE)),
    );
    let pairs = floats.iter().zip(floats.iter().skip(step / 4));
    pairs.clone().map(|(a, b)| (a - b).abs()).sum::<f64>() / pairs.count() as f64
}

/// Arrays that overlap, that are not aligned, or whose stride is not the length of a vertex.
pub fn broken_interleaving(ends: &VertexEnds, draw: &Draw) -> Option<Repair> {
    let is_array = |array: &&Attribute| {
        array.is_enabled
            && array.divisor == 0
            && array.buffer.as_ref().is_some_and(|buffer| buffer.name != 0)
    };
    let arrays = draw.geometry.attributes.iter().filter(is_array);
    arrays
        .clone()
        .filter(|array| each_input(draw).any(|(input, _)| input.location == array.location))
        .find_map(|first| {
            let mut siblings = Vec::from_iter(
                arrays.clone().filter(|array| array.shares_buffer_with(first)).cloned(),
            );
            siblings.sort_by_key(|array| array.location);
            repair_interleaving(draw, &siblings, *ends.get(&Arc::as_ptr(first.buffer.as_ref()?))?)
        })
}

fn repair_interleaving(draw: &Draw, arrays: &[Attribute], count: usize) -> Option<Repair> {
    // Blocks that have the same number of values are right, even if the draw asks for more.
    let values = |array: &Attribute| block_length(draw, array) as f64 / array.bytes() as f64;
    let is_block =
        |array: &Attribute| array.step() == array.bytes() && values(array) == values(&arrays[0]);
    if arrays.iter().any(|array| array.offset != arrays[0].offset)
        && arrays.iter().all(is_block)
        && values(&arrays[0]) >= 3.0
    {
        return None;
    }
    let length = arrays[0].buffer.as_ref()?.bytes.len();
    let total: usize = arrays.iter().map(Attribute::bytes).sum();
    // The length of a vertex, if the buffer holds just the vertices that are drawn.
    let natural = Some(length.checked_div(count)?)
        .filter(|step| step * count == length && step % 4 == 0 && *step <= 256 && *step > 0);
    let name = |array: &Attribute| name_of(draw, array.location);
    let is_misaligned = |array: &&Attribute| {
        let unit = scalar_bytes(array.data_type).min(4);
        array.step() < array.bytes()
            || !array.offset.is_multiple_of(unit)
            || (!array.step().is_multiple_of(unit) && natural.is_some())
    };
    let pairs =
        arrays.iter().enumerate().flat_map(|(at, a)| arrays[at + 1..].iter().map(move |b| (a, b)));
    // One array may feed two inputs on purpose, as a sphere's positions are also its normals.
    let is_alias = |a: &Attribute, b: &Attribute| {
        (a.offset, a.step()) == (b.offset, b.step())
            && natural.is_none_or(|step| step < total)
            && a.step() < total
    };
    let own_count = draw.geometry.vertex_end();
    let is_read = |array: &Attribute| draw.inputs().any(|(_, own)| own.location == array.location);
    // An array that this program does not read may be another's, with fewer vertices.
    let overlapping = pairs.clone().find(|(a, b)| {
        let lower = if a.offset <= b.offset { a } else { b };
        let count = if is_read(lower) { own_count } else { own_count.min(3) };
        (is_read(a) || is_read(b)) && overlap(a, b, count) && !is_alias(a, b)
    });
    let misfit = natural.and_then(|natural| {
        let fits_better = |array: &&Attribute| {
            let is_planar = arrays.iter().any(|other| other.offset >= natural);
            let is_rougher = array.data_type == glow::FLOAT
                && roughness(array, natural) < 0.85 * roughness(array, array.step());
            // A buffer that is partly drawn seems to have longer vertices. Those of an array alone are as long as it.
            let is_partly_drawn = natural % array.step() == 0
                && array.step() == total
                && (arrays.len() > 1 || natural > 2 * total);
            array.step() != natural
                && natural >= total
                && !is_planar
                && !is_partly_drawn
                && (is_rougher || natural == total && arrays.len() > 1)
        };
        arrays.iter().find(fits_better)
    });
    let (cause, culprit) = match (arrays.iter().find(is_misaligned), overlapping, misfit) {
        (Some(array), ..) => (
            tr!(
                "`{name}` has a stride of {stride} and an offset of {offset}, which split its numbers. Both are counted in bytes.",
                name = name(array),
                stride = array.stride,
                offset = array.offset
            ),
            array,
        ),
        (_, _, Some(array)) => (
            tr!(
                "`{name}` steps {stride} bytes from vertex to vertex, but the buffer holds {count} vertices of {natural} bytes.",
                name = name(array),
                stride = array.step(),
                count = count,
                natural = natural?
            ),
            array,
        ),
        (_, Some((a, b)), _) => (
            tr!(
                "`{name}` and `{other}` read the same bytes of their buffer.",
                name = name(b),
                other = name(a)
            ),
            b,
        ),
        _ => return None,
    };
    let mut packed = packed(draw, arrays, natural, count);
    if overlapping.is_some()
        && natural.is_some()
        && packed.iter().any(|array| array.capacity() < count)
    {
        // Arrays of different strides are not those of two buffers. One is left over from another mesh.
        overlapping.filter(|(a, b)| {
            a.step() == b.step() || [a, b].iter().all(|own| own.step() == own.bytes())
        })?;
        packed.clear();
    }
    Some(Repair { cause, arrays: packed, location: culprit.location })
}

/// The arrays laid out so that none overlaps, with as much as possible of what the program said.
fn packed(
    draw: &Draw,
    arrays: &[Attribute],
    natural: Option<usize>,
    count: usize,
) -> Vec<Attribute> {
    let mut arrays = arrays.to_vec();
    let total = |arrays: &[Attribute]| arrays.iter().map(Attribute::bytes).sum::<usize>();
    // Tight arrays that start far apart are blocks, one after the other.
    let are_blocks = arrays.iter().all(|array| array.step() == array.bytes())
        && arrays.iter().any(|array| array.offset >= 2 * total(&arrays));
    if are_blocks && natural == Some(total(&arrays)) {
        arrays.sort_by_key(|array| array.offset);
        let starts = Vec::from_iter((0..arrays.len()).map(|at| count * total(&arrays[..at])));
        arrays.iter_mut().zip(starts).for_each(|(array, start)| array.offset = start);
        return arrays;
    }
    let declared =
        arrays.iter().map(|array| array.stride).filter(|stride| stride % 4 == 0).max().unwrap_or(0);
    if total(&arrays) > natural.unwrap_or(declared) {
        for array in &mut arrays {
            let wanted = each_input(draw)
                .find(|(input, _)| input.location == array.location)
                .map(|(input, _)| input.kind.rows);
            array.size = wanted.map_or(array.size, |wanted| array.size.min(wanted));
        }
    }
    let stride =
        natural.filter(|step| *step >= total(&arrays)).unwrap_or(declared.max(total(&arrays)));
    let with_offsets = |offset: &mut dyn FnMut(&Attribute) -> usize| {
        Vec::from_iter(arrays.iter().map(|array| Attribute {
            stride,
            offset: offset(array),
            ..array.clone()
        }))
    };
    let mut end = 0;
    let in_order = with_offsets(&mut |array| {
        end += array.bytes();
        end - array.bytes()
    });
    let is_sound = |layout: &Vec<Attribute>| {
        let fits = |array: &Attribute| {
            array.offset.is_multiple_of(scalar_bytes(array.data_type))
                && array.offset.saturating_add(array.bytes()) <= stride
        };
        layout
            .iter()
            .enumerate()
            .all(|(at, a)| fits(a) && layout[at + 1..].iter().all(|b| !overlap(a, b, count)))
    };
    let kept = [
        with_offsets(&mut |array| array.offset),
        with_offsets(&mut |array| array.offset.saturating_mul(4)),
    ];
    kept.into_iter().find(is_sound).unwrap_or(in_order)
}
