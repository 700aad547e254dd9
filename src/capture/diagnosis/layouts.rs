//! Strides, offsets and sizes that do not fit the vertices in a buffer.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::DVec4;

use super::attributes::{each_input, gaps, pointer_call, replacing};
use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::analysis::{Analyses, GeometryKey, Surface};
use crate::capture::frame::{Attribute, Buffer, Draw, Frame, ShaderInput, scalar_bytes};
use crate::text::tr;

/// The most floats of a buffer that are looked at to tell the length of a vertex.
const SAMPLE: usize = 6000;
/// The most faces of a mesh on which other layouts are tried.
const MAX_TRIED_FACES: usize = 100_000;

/// The cause, the arrays as they should be, and the location of the one to name. There are no arrays
/// if the buffer is too small for them.
struct Repair {
    cause: String,
    arrays: Vec<Attribute>,
    location: u32,
}

type Search<'a> = &'a dyn Fn(&mut Analyses, &Draw) -> Option<Repair>;

/// For each buffer, one more than the highest vertex that a draw takes from it.
type VertexEnds = HashMap<*const Buffer, usize>;

pub fn check(investigation: &mut Investigation) {
    investigation.each_draw(|_, _, draw| missing_stride(draw));
    investigation.each_draw(|_, _, draw| missing_divisor(draw));
    investigation.each_draw(|_, _, draw| overlapping_client_arrays(draw));
    let ends = vertex_ends(&investigation.frame);
    let searches: [Search; 4] = [
        &|_, draw| long_size(draw),
        &|_, draw| broken_interleaving(&ends, draw),
        &|_, draw| short_size(&ends, draw),
        &misread_values,
    ];
    for search in searches {
        let mut known = HashMap::<GeometryKey, Option<Rc<Repair>>>::default();
        let mut found = Vec::new();
        // Too few indices tell nothing of the number of vertices.
        let is_judged = |draw: &&Draw| {
            let indices = draw.geometry.indices.as_ref();
            draw.refusals.is_empty()
                && indices.is_none_or(|own| own.capacity() >= draw.geometry.count as usize)
        };
        for draw in investigation.frame.own_draws().filter(is_judged) {
            known.entry(GeometryKey::of(draw)).or_insert_with(|| {
                let repair = Rc::new(search(&mut investigation.analyses, draw)?);
                found.push((draw.clone(), repair.clone()));
                Some(repair)
            });
        }
        investigation.each_draw(|_, _, draw| match known.get(&GeometryKey::of(draw))? {
            Some(repair) => repair.suspicion(draw),
            None => found
                .iter()
                .find_map(|(other, repair)| repair.carried_over(other, draw))?
                .suspicion(draw),
        });
    }
}

impl Repair {
    /// The repair for another mesh whose interleaved arrays the same line has set up in the same way. On
    /// some meshes a mistake cannot be told, as when a sphere's normals are taken for its positions.
    fn carried_over(&self, from: &Draw, to: &Draw) -> Option<Self> {
        let (old, own) =
            (from.geometry.attribute(self.location)?, to.geometry.attribute(self.location)?);
        let is_alike = old.origin.as_ref()?.is_same_site(own.origin.as_ref()?)
            && !old.origin.as_ref()?.backtrace.is_empty()
            && pointer_call(old) == pointer_call(own);
        let arrays = self.arrays.iter().map(|array| {
            array
                .shares_buffer_with(old)
                .then(|| Attribute { buffer: own.buffer.clone(), ..array.clone() })
        });
        let arrays =
            arrays.collect::<Option<Vec<_>>>().filter(|arrays| is_alike && !arrays.is_empty())?;
        arrays.iter().all(|array| array.capacity() >= to.geometry.vertex_end()).then(|| Self {
            cause: self.cause.clone(),
            arrays,
            location: self.location,
        })
    }

    fn suspicion(&self, draw: &Draw) -> Option<Suspicion> {
        let origin = draw.geometry.attribute(self.location)?.origin.as_ref();
        let suspect =
            |advice| Suspicion::new("attribute-layout", self.cause.clone(), advice).at(origin);
        if self.arrays.is_empty() {
            let advice = tr!(
                "Bind each attribute's own buffer to GL_ARRAY_BUFFER before its glVertexAttribPointer."
            );
            return Some(suspect(advice).concerning([draw]).certain());
        }
        let is_changed = |new: &&Attribute| {
            draw.geometry.attribute(new.location).is_none_or(|old| {
                pointer_call(old) != pointer_call(new) || !old.shares_buffer_with(new)
            })
        };
        let calls = self.arrays.iter().filter(is_changed).flat_map(|new| {
            let is_moved = draw
                .geometry
                .attribute(new.location)
                .is_some_and(|old| !old.shares_buffer_with(new));
            let buffer = new.buffer.as_ref().filter(|buffer| is_moved && buffer.name != 0);
            let binding =
                buffer.map(|buffer| format!("glBindBuffer(GL_ARRAY_BUFFER, {})", buffer.name));
            binding.into_iter().chain([pointer_call(new)])
        });
        let calls = Vec::from_iter(calls);
        Some(
            suspect(tr!("Call {call}.", call = calls.join("; ")))
                .cured(draw, replacing(self.arrays.clone())),
        )
    }
}

/// Interleaved arrays in the program's memory that are given without their stride. The trace has a copy
/// of each, and the second then starts within the first. The rest of the vertices is not recorded.
fn overlapping_client_arrays(draw: &Draw) -> Option<Suspicion> {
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

fn vertex_ends(frame: &Frame) -> VertexEnds {
    let mut seen = HashSet::default();
    let mut ends = VertexEnds::default();
    for draw in frame.draws().filter(|draw| seen.insert(GeometryKey::of(draw))) {
        let end = draw.geometry.vertex_end();
        for buffer in draw.geometry.attributes.iter().filter_map(|array| array.buffer.as_ref()) {
            ends.entry(Arc::as_ptr(buffer))
                .and_modify(|known| *known = end.max(*known))
                .or_insert(end);
        }
    }
    ends
}

fn name_of(draw: &Draw, location: u32) -> String {
    each_input(draw)
        .find(|(input, _)| input.location == location)
        .map_or(location.to_string(), |(input, _)| input.name.clone())
}

/// Whether two arrays of one buffer have bytes in common within their first vertices.
fn overlap(a: &Attribute, b: &Attribute, count: usize) -> bool {
    let (first, second) = if a.offset <= b.offset { (a, b) } else { (b, a) };
    let is_in_first = |byte: usize| {
        let distance = byte - first.offset;
        distance / first.step() < count && distance % first.step() < first.bytes()
    };
    let starts =
        (0..count.min(16)).map(|vertex| second.offset.saturating_add(vertex * second.step()));
    starts.flat_map(|start| [start, start.saturating_add(second.bytes() - 1)]).any(is_in_first)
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
fn broken_interleaving(ends: &VertexEnds, draw: &Draw) -> Option<Repair> {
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

/// An array with more components than the shader reads, in a buffer that has just those.
fn long_size(draw: &Draw) -> Option<Repair> {
    let resized = |input: &ShaderInput, array: &Attribute| Attribute {
        size: input.kind.rows,
        ..array.clone()
    };
    let (input, array) = each_input(draw).find(|(input, array)| {
        array.is_enabled
            && array.stride == 0
            && array.size > input.kind.rows
            && resized(input, array).capacity() == draw.geometry.vertex_end()
    })?;
    let cause = tr!(
        "`{name}` is given {size} components, but the shader and the buffer have {wanted}.",
        name = input.name,
        size = array.size,
        wanted = input.kind.rows
    );
    Some(Repair { cause, arrays: vec![resized(input, array)], location: array.location })
}

/// Arrays that never advance, in a buffer that has a value for each vertex. A few values may be a palette.
fn missing_stride(draw: &Draw) -> Option<Suspicion> {
    let is_stuck =
        |array: &Attribute| array.is_enabled && array.divisor == Attribute::NEVER_ADVANCES;
    let count = Some(draw.geometry.vertex_end()).filter(|count| {
        *count > 4 || *count >= 3 && draw.inputs().all(|(_, array)| is_stuck(array))
    })?;
    let advancing = |array: &Attribute| {
        let length = array.buffer.as_ref().filter(|_| is_stuck(array))?.bytes.len();
        let right = Attribute { stride: length / count, divisor: 0, ..array.clone() };
        (length % count == 0 && right.stride >= right.bytes() && right.capacity() == count)
            .then_some(right)
    };
    let (name, first) = draw.inputs().find_map(|(name, array)| Some((name, advancing(array)?)))?;
    let cause = tr!(
        "The buffer of `{name}` is bound with a stride of 0, so every vertex reads its first value.",
        name = name
    );
    let advice = tr!(
        "Pass {stride} as the stride. Only for glVertexAttribPointer does 0 mean tightly packed.",
        stride = first.stride
    );
    let arrays = draw.geometry.attributes.iter().filter_map(advancing).collect();
    Some(
        Suspicion::new("attribute-layout", cause, advice)
            .at(first.origin.as_ref())
            .cured(draw, replacing(arrays)),
    )
}

/// Arrays with a value for each instance, which are read for each vertex.
fn missing_divisor(draw: &Draw) -> Option<Suspicion> {
    let instances = Some(draw.geometry.instances as usize)
        .filter(|count| *count > 1 && *count != draw.geometry.vertex_end())?;
    let inputs = each_input(draw).filter(|(_, array)| {
        let needed = instances + draw.geometry.base_instance.max(0) as usize;
        let fits = array.capacity() == needed
            || draw.geometry.base_instance > 0
                && (needed..draw.geometry.vertex_end()).contains(&array.capacity());
        array.is_enabled && array.divisor == 0 && fits
    });
    let (input, first) = inputs.clone().next()?;
    let cause = tr!(
        "`{name}` has a value for each of the {count} instances, but advances with each vertex.",
        name = input.name,
        count = instances
    );
    let advice =
        tr!("Call {call}.", call = format!("glVertexAttribDivisor({}, 1)", first.location));
    let arrays = inputs.map(|(_, array)| Attribute { divisor: 1, ..array.clone() }).collect();
    Some(
        Suspicion::new("attribute-layout", cause, advice)
            .at(first.origin.as_ref())
            .cured(draw, replacing(arrays)),
    )
}

/// The bytes from an array's start to that of the next in its buffer, or to the buffer's end.
fn block_length(draw: &Draw, array: &Attribute) -> usize {
    let siblings = draw.geometry.attributes.iter().filter(|other| other.shares_buffer_with(array));
    let next = siblings.map(|other| other.offset).filter(|offset| *offset > array.offset).min();
    let end = next.or(array.buffer.as_ref().map(|buffer| buffer.bytes.len()));
    end.unwrap_or(0).saturating_sub(array.offset)
}

/// An array with one component fewer than the shader reads, where the vertex has just that one more.
fn short_size(ends: &VertexEnds, draw: &Draw) -> Option<Repair> {
    let (input, array) = each_input(draw).find(|(input, array)| {
        let gap = (array.offset % array.step() + array.bytes(), 4);
        let end = array.buffer.as_ref().and_then(|buffer| ends.get(&Arc::as_ptr(buffer)));
        let count = if array.divisor == 1 {
            draw.geometry.instances as usize
        } else {
            end.copied().unwrap_or(0)
        };
        let fills_block =
            array.stride == 0 && block_length(draw, array) == (array.bytes() + 4) * count;
        array.is_enabled
            && array.data_type == glow::FLOAT
            && array.size < input.kind.rows.min(3)
            && (fills_block || gaps(draw, array).contains(&gap))
    })?;
    let cause = tr!(
        "`{name}` is given {size} components, but the shader reads {wanted}, and each vertex has one more.",
        name = input.name,
        size = array.size,
        wanted = input.kind.rows
    );
    Some(Repair {
        cause,
        arrays: vec![Attribute { size: array.size + 1, ..array.clone() }],
        location: array.location,
    })
}

/// How badly a draw's arrays suit what the shader uses them for, from 0 up.
fn misfit(analyses: &mut Analyses, draw: &Draw) -> Option<f64> {
    let parsed = analyses.program(draw);
    let surface = Surface::new(&draw.geometry, analyses.position(draw)?)
        .filter(|surface| surface.faces.len() <= MAX_TRIED_FACES)?;
    // A coarse sphere has many triangles without an area at its poles.
    let is_open = draw.geometry.mode == glow::TRIANGLES && !surface.is_closed;
    let of_positions = if is_open { surface.degenerate_share } else { 0.0 };
    if surface.faces.is_empty() {
        return Some(3.0);
    }
    let array = |name: &str| draw.input(name).filter(|array| array.is_enabled);
    let directions = parsed.usage.direction_attributes();
    let normal = directions.first().filter(|_| directions.len() == 1).and_then(|name| array(name));
    let of_normals =
        normal.map_or(0.0, |normal| (2.0 * (0.9 - surface.alignment(normal).1)).max(0.0));
    let of_coordinates =
        parsed.usage.coordinates.iter().filter_map(|name| array(name)).map(|coordinates| {
            let is_collapsed = |vertices: [u32; 3]| {
                let [a, b, c] = vertices.map(|vertex| {
                    coordinates.value(vertex).unwrap_or(DVec4::ZERO).truncate().truncate()
                });
                (b - a).perp_dot(c - a) == 0.0
            };
            surface.faces.iter().filter(|face| is_collapsed(face.vertices)).count() as f64
                / surface.faces.len() as f64
        });
    let of_sizes = each_input(draw)
        .filter(|(input, array)| array.is_enabled && array.size > input.kind.rows)
        .count() as f64
        * 0.3;
    Some(of_positions + of_normals + of_coordinates.fold(0.0, f64::max) + of_sizes)
}

/// Values that make no sense for their use, where another array or another part of the vertex would.
fn misread_values(analyses: &mut Analyses, draw: &Draw) -> Option<Repair> {
    let before = misfit(analyses, draw).filter(|misfit| *misfit > 0.29)?;
    let read = Vec::from_iter(
        each_input(draw)
            .map(|(_, array)| array)
            .filter(|array| array.is_enabled && array.divisor == 0),
    );
    let mut repairs = Vec::new();
    for array in &read {
        let (name, location) = (name_of(draw, array.location), array.location);
        for other in draw
            .geometry
            .attributes
            .iter()
            .filter(|other| other.is_enabled && other.location != location)
        {
            let cause = tr!(
                "The arrays at locations {location} and {other} are swapped: the values at {other} are those that suit `{name}`.",
                location = location,
                other = other.location,
                name = name
            );
            let arrays = vec![
                Attribute { location, ..other.clone() },
                Attribute { location: other.location, ..(*array).clone() },
            ];
            repairs.push(Repair { cause, arrays, location });
        }
        for offset in (0..array.step().saturating_sub(array.bytes()).min(128) + 1)
            .step_by(4)
            .filter(|offset| *offset != array.offset)
        {
            let cause = tr!(
                "`{name}` is read at offset {given} of each vertex, but the values that suit it are at {offset}.",
                name = name,
                given = array.offset,
                offset = offset
            );
            let moved = Attribute { offset, ..(*array).clone() };
            let is_free = read.iter().all(|other| {
                other.location == location
                    || !other.shares_buffer_with(array)
                    || !overlap(other, &moved, 1)
            });
            repairs.extend(is_free.then(|| Repair { cause, arrays: vec![moved], location }));
        }
    }
    let scored = repairs.into_iter().filter_map(|repair| {
        let mut tried = draw.clone();
        replacing(repair.arrays.clone())(&mut tried);
        Some((
            misfit(analyses, &tried).filter(|after| *after < 0.1 && *after < before - 0.25)?,
            repair,
        ))
    });
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, repair)| repair)
}
