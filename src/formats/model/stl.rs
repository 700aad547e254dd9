//! STL, as text or binary. A facet's winding counts, and not its normal, which is often zero or wrong.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::cast;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::draft::Draft;
use super::material::from_display;
use super::words::{Words, at_line, take_line, unexpected};
use super::{Material, ModelReader, PARSING, cut_off, damaged};
use crate::formats::unicode::without_bom;
use crate::mesh::{Triangulator, Welder, numbered};
use crate::problem::{Problem, Result};
use crate::progress::Task;
use crate::scene::material::DIFFUSE;
use crate::text::{grouped, tr};

const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;
const BATCH_SIZE: usize = 1 << 14;

fn announced(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(HEADER_BYTES - 4..)?.first_chunk()?) as usize)
}

/// Whether the file's length fits a binary STL's facet count. The first word does not tell: many
/// binary files start with `solid` too.
pub fn is_binary(bytes: &[u8]) -> bool {
    announced(bytes).is_some_and(|count| HEADER_BYTES + FACET_BYTES * count == bytes.len())
}

pub fn read(bytes: &[u8], reader: &mut ModelReader) -> Result<()> {
    if is_binary(bytes) {
        return read_binary(bytes, reader);
    }
    let text = without_bom(bytes);
    let start = text[..text.len().min(1024)].to_ascii_lowercase();
    // Text may have zeros too, after a name from a C array or at its end.
    let is_text =
        !Words(&start).name().contains(&0) || memchr::memmem::find(&start, b"vertex").is_some();
    if is_text
        && Words(&start)
            .next()
            .is_some_and(|first| first.starts_with(b"solid") || first == b"facet")
    {
        read_text(&text, reader)
    } else if is_text && text.len() > HEADER_BYTES && str::from_utf8(&text).is_ok() {
        Err(damaged(tr!("The file does not start with `{word}`.", word = "solid")))
    } else {
        read_binary(bytes, reader)
    }
}

fn read_binary(bytes: &[u8], reader: &mut ModelReader) -> Result<()> {
    let facets = facets(bytes, reader)?;
    reader.reserve_mesh(facets.len() as u64 / 2, facets.len() as u64)?;
    let palette = Palette::of(&bytes[..HEADER_BYTES - 4]);
    let has_colors = facets.iter().any(|facet| palette.color(attribute(facet)).is_some());
    let (vertices, indices) = weld_facets(facets, has_colors, reader.task)?;
    let position = |[x, y, z, _]: &Vertex| Vec3::from([x, y, z].map(|bits| f32::from_bits(*bits)));
    let positions = vertices.iter().map(|vertex| position(vertex).as_dvec3()).collect();
    let mut draft = Draft { positions, indices, ..Draft::default() };
    if has_colors {
        let color = |vertex: &Vertex| palette.color(vertex[3] as u16).or(palette.default_color);
        let shown = |color| from_display(reader.space, color);
        draft.vertices.colors =
            vertices.iter().map(|vertex| color(vertex).map_or(Vec3::splat(0.8), shown)).collect();
    }
    let mut material = Material::plain(b"");
    if let Some(color) = if has_colors { Some(DVec3::ONE) } else { palette.default_color } {
        material.set_color(&DIFFUSE, reader.space.decode(color));
    }
    reader.model.materials.push(material);
    reader.add(draft);
    Ok(())
}

/// The facets of a binary file. A program that writes to a stream cannot go back to fill in the
/// count, so facets beyond the count are read too.
fn facets<'a>(bytes: &'a [u8], reader: &mut ModelReader) -> Result<&'a [[u8; FACET_BYTES]]> {
    let announced = announced(bytes).ok_or_else(cut_off)?;
    let (records, _) = bytes[HEADER_BYTES..].as_chunks::<FACET_BYTES>();
    let Some(surplus) = records.get(announced..) else {
        return Err(damaged(tr!(
            "The header counts {count} triangles, and the file holds {found}. It is cut off, or the count is wrong.",
            count = grouped(announced as u64),
            found = grouped(records.len() as u64)
        )));
    };
    let count = announced + surplus.iter().rposition(is_facet).map_or(0, |last| last + 1);
    if count > announced {
        reader.notes.warn(Problem::new(
            tr!(
                "The header counts {count} triangles, but the file holds {found}.",
                count = grouped(announced as u64),
                found = grouped(count as u64)
            ),
            tr!("All of them are shown. Export the model again for programs that trust the count."),
        ));
    }
    if bytes[HEADER_BYTES + FACET_BYTES * count..].iter().any(|byte| *byte > b' ') {
        reader.notes.leave_out(tr!("values that the header does not name"));
    }
    Ok(&records[..count])
}

/// Tells a facet from the padding or the text that some programs end a file with. As floats,
/// letters are huge or tiny, and make no unit normal.
fn is_facet(record: &[u8; FACET_BYTES]) -> bool {
    let number = |at: usize| f32::from_le_bytes(record.as_chunks().0[at]);
    let [normal, a, b, c] =
        [0, 3, 6, 9].map(|at| Vec3::new(number(at), number(at + 1), number(at + 2)));
    let area = (b - a).cross(c - a);
    let is_sound = [a, b, c].iter().all(|corner| corner.abs().max_element() < 1e12);
    let follows_corners = normal.normalize_or_zero().dot(area.normalize_or_zero()).abs() > 0.99;
    is_sound
        && area.length() > 0.0
        && (normal == Vec3::ZERO || normal.is_normalized() || follows_corners)
}

/// The bits of a position, and its facet's attribute.
type Vertex = [u32; 4];

fn attribute(facet: &[u8; FACET_BYTES]) -> u16 {
    u16::from_le_bytes([facet[48], facet[49]])
}

/// The unique vertices, and the indices into them. Each batch is welded on its own first, in a
/// table that fits the CPU cache.
fn weld_facets(
    facets: &[[u8; FACET_BYTES]],
    has_colors: bool,
    task: &Task,
) -> Result<(Vec<Vertex>, Vec<u32>)> {
    let mut indices = vec![0; 3 * facets.len()];
    let done = AtomicUsize::new(0);
    let weld = |(batch, indices): (&[[u8; FACET_BYTES]], &mut [u32])| {
        task.report(PARSING, done.fetch_add(BATCH_SIZE, Relaxed), facets.len())?;
        let mut welder = Welder::with_capacity(batch.len());
        let mut vertices = Vec::new();
        for (facet, triangle) in batch.iter().zip(indices.as_chunks_mut::<3>().0) {
            let attribute = if has_colors { attribute(facet).into() } else { 0 };
            for (corner, index) in facet[12..48].as_chunks::<12>().0.iter().zip(triangle) {
                let [x, y, z] = cast::<_, [u32; 3]>(*corner);
                let vertex = [u32::from_le(x), u32::from_le(y), u32::from_le(z), attribute];
                *index = welder.number(cast::<_, u128>(vertex), || vertices.push(vertex));
            }
        }
        Ok(vertices)
    };
    let batches: Vec<_> = facets
        .par_chunks(BATCH_SIZE)
        .zip(indices.par_chunks_mut(3 * BATCH_SIZE))
        .map(weld)
        .collect::<Result<_>>()?;
    let lengths = Vec::from_iter(batches.iter().map(Vec::len));
    let mut vertices = batches.concat();
    drop(batches);
    let (numbers, count) = numbered(vertices.iter().map(|vertex| cast::<_, u128>(*vertex)));
    let mut rest = &numbers[..];
    for (indices, length) in indices.chunks_mut(3 * BATCH_SIZE).zip(lengths) {
        indices.iter_mut().for_each(|index| *index = rest[*index as usize]);
        rest = &rest[length..];
    }
    // No number is above its place, so none overwrites a vertex that is still to come.
    numbers.iter().enumerate().for_each(|(at, number)| vertices[*number as usize] = vertices[at]);
    vertices.truncate(count);
    Ok((vertices, indices))
}

/// How a facet's two spare bytes hold a colour, which the header tells.
struct Palette {
    /// The bit offsets of red, green and blue.
    shifts: [u16; 3],
    /// The top bit of a facet that has a colour.
    flag: u16,
    /// The colour of the facets that have none of their own.
    default_color: Option<DVec3>,
}

impl Palette {
    fn of(header: &[u8]) -> Self {
        match memchr::memmem::find(header, b"COLOR=").map(|at| &header[at + 6..]) {
            // MeshLab imitates Magics, with a grey that means nothing and VisCAM's flag.
            Some([0x7f, 0x7f, 0x7f, b' ', ..]) => {
                Self { shifts: [0, 5, 10], flag: 1, default_color: None }
            }
            Some(&[red, green, blue, ..]) => Self {
                shifts: [0, 5, 10],
                flag: 0,
                default_color: Some(DVec3::from([red, green, blue].map(f64::from)) / 255.0),
            },
            _ => Self { shifts: [10, 5, 0], flag: 1, default_color: None },
        }
    }

    fn color(&self, attribute: u16) -> Option<DVec3> {
        // Programs that know no colours write 0, also under a header that they copied.
        (attribute >> 15 == self.flag && attribute != 0).then(|| {
            DVec3::from(self.shifts.map(|shift| f64::from(attribute >> shift & 31))) / 31.0
        })
    }
}

fn read_text(text: &[u8], reader: &mut ModelReader) -> Result<()> {
    let mut parser = TextParser {
        draft: Draft::default(),
        welder: Welder::with_capacity(0),
        labels: HashMap::new(),
        name: b"",
        is_open: false,
        corners: 0,
    };
    let mut words = Words(text);
    for index in 0.. {
        let Some(word) = words.next() else { break };
        if index % BATCH_SIZE == 0 {
            reader.task.report(PARSING, text.len() - words.0.len(), text.len())?;
        }
        parser.take(word, &mut words, reader).map_err(|problem| {
            at_line(if words.name().is_empty() { cut_off() } else { problem }, text, word)
        })?;
    }
    if parser.is_open {
        return Err(damaged(tr!("The file is cut off: it ends without `endsolid`.")));
    }
    reader.add(parser.draft);
    Ok(())
}

/// The state of the parser of a text STL file.
struct TextParser<'a> {
    draft: Draft,
    welder: Welder<[u64; 3]>,
    /// The label of each `solid` block, by its name.
    labels: HashMap<&'a [u8], u32>,
    name: &'a [u8],
    is_open: bool,
    /// How many corners of the current facet have been read.
    corners: usize,
}

impl<'a> TextParser<'a> {
    fn take(
        &mut self,
        word: &'a [u8],
        words: &mut Words<'a>,
        reader: &mut ModelReader,
    ) -> Result<()> {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        let starts = |keyword: &str| {
            word.get(..keyword.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(keyword.as_bytes()))
        };
        if is("vertex") {
            let position = DVec3::new(words.number()?, words.number()?, words.number()?);
            let key = position.to_array().map(f64::to_bits);
            self.draft
                .indices
                .push(self.welder.number(key, || self.draft.positions.push(position)));
            self.corners += 1;
            self.is_open = true;
        } else if is("normal") {
            while words.clone().number().is_ok() {
                words.next();
            }
        } else if is("endfacet") {
            self.end_facet(reader)?;
        } else if is("end") {
            // Some programs write `end facet` and `end solid`.
            match words.next().unwrap_or_default().to_ascii_lowercase().as_slice() {
                b"loop" => {}
                b"facet" => self.end_facet(reader)?,
                b"solid" => self.end_solid(word, words)?,
                _ => return Err(unexpected(word)),
            }
        } else if starts("endsolid") {
            self.end_solid(word, words)?;
        } else if starts("solid") {
            self.name = take_name(words);
            self.is_open = true;
        } else if is("color") {
            reader.notes.leave_out_word(word);
            take_line(&mut words.0);
        } else if !["facet", "outer", "loop", "endloop"].into_iter().any(is) {
            return Err(unexpected(word));
        }
        Ok(())
    }

    fn end_facet(&mut self, reader: &mut ModelReader) -> Result<()> {
        let found = std::mem::take(&mut self.corners);
        if found < 3 {
            return Err(damaged(tr!("This facet has {found} corners, and not 3.", found = found)));
        } else if found > 3 {
            let corners = self.draft.indices.split_off(self.draft.indices.len() - found);
            let positions = corners.iter().map(|index| self.draft.positions[*index as usize]);
            self.draft.indices.extend(
                Triangulator::default().cut(positions)?.iter().map(|at| corners[*at as usize]),
            );
        }
        self.draft.labels.resize(
            self.draft.len(),
            *self.labels.entry(self.name).or_insert_with(|| {
                reader.model.materials.push(Material::plain(self.name));
                reader.model.materials.len() as u32 - 1
            }),
        );
        Ok(())
    }

    fn end_solid(&mut self, word: &[u8], words: &mut Words) -> Result<()> {
        take_name(words);
        self.is_open = false;
        if self.corners == 0 { Ok(()) } else { Err(unexpected(word)) }
    }
}

/// Takes a solid's name: the rest of the line, or up to the next facet if all is on one line.
fn take_name<'a>(words: &mut Words<'a>) -> &'a [u8] {
    let start = words.0;
    loop {
        let mut ahead = words.clone();
        let Some(word) = ahead.next() else { break };
        let gap = &words.0[..words.0.len() - ahead.0.len() - word.len()];
        let opens_facet = word.eq_ignore_ascii_case(b"facet")
            && ahead.clone().next().is_some_and(|next| next.eq_ignore_ascii_case(b"normal"));
        if opens_facet || gap.contains(&b'\n') || gap.contains(&b'\r') {
            break;
        }
        *words = ahead;
    }
    Words(&start[..start.len() - words.0.len()]).name()
}
