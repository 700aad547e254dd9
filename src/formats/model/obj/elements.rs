//! The `f`, `l` and `p` statements of an OBJ file.

use super::statement::{Keyword, Statement};
use super::survey::Chunk;
use super::vertices::Vertices;
use crate::formats::model::words::{at_line, not_a_number, quoted};
use crate::formats::model::{out_of_range, too_few_numbers};
use crate::mesh::{Topology, Triangulator};
use crate::problem::Result;

/// The index of the UV or the normal of a corner that has none.
pub const NONE: u32 = u32::MAX;

/// The indices of a position, a UV and a normal.
type Corner = [u32; 3];

/// The index lists of an OBJ file's triangles, lines or points.
#[derive(Default)]
pub struct List {
    pub positions: Vec<u32>,
    /// The UV and the normal of each corner. Empty if no corner has either.
    pub extras: Vec<[u32; 2]>,
    /// Each element's index into [`super::survey::Survey::states`].
    pub states: Vec<u32>,
}

/// The triangles, lines and points of an OBJ file, or of one chunk of it.
#[derive(Default)]
pub struct Elements {
    /// One list for each topology.
    pub lists: [List; 3],
    /// Whether some elements had too few corners.
    pub has_short_elements: bool,
    /// Whether some elements named a UV or a normal in a file without any.
    pub has_dangling: bool,
}

impl List {
    fn push(&mut self, corners: impl Iterator<Item = Corner>, state: u32) {
        for [position, uv, normal] in corners {
            if [uv, normal] != [NONE; 2] || !self.extras.is_empty() {
                self.extras.resize(self.positions.len(), [NONE; 2]);
                self.extras.push([uv, normal]);
            }
            self.positions.push(position);
        }
        self.states.push(state);
    }

    fn append(&mut self, next: Self) {
        if !self.extras.is_empty() || !next.extras.is_empty() {
            self.extras.resize(self.positions.len(), [NONE; 2]);
            self.extras.extend(next.extras);
            self.extras.resize(self.positions.len() + next.positions.len(), [NONE; 2]);
        }
        self.positions.extend(next.positions);
        self.states.extend(next.states);
    }
}

impl Elements {
    /// Reads the elements of a chunk, which is a slice of `text`.
    pub fn read(chunk: &Chunk, text: &[u8], vertices: &Vertices) -> Result<Self> {
        let mut elements = Self::default();
        let mut triangulator = Triangulator::default();
        let mut corners = Vec::new();
        let Chunk { text: mut rest, counts: mut before, mut state, .. } = *chunk;
        let totals = vertices.counts();
        while let Some(statement) = Statement::take(&mut rest).filter(|_| chunk.has_elements) {
            match statement.keyword {
                Keyword::Position => before[0] += 1,
                Keyword::Uv => before[1] += 1,
                Keyword::Normal => before[2] += 1,
                Keyword::Element(topology) => {
                    let mut read = || {
                        corners.clear();
                        if plain_corners(statement.rest.0, totals, &mut corners).is_none() {
                            corners.clear();
                            for word in statement.arguments() {
                                corners.push(elements.corner(word, before, totals)?);
                            }
                        }
                        let is_unfinished =
                            statement.rest.0.as_ptr_range().end == text.as_ptr_range().end;
                        if is_unfinished && looks_cut_off(&statement, topology, &corners) {
                            return Err(too_few_numbers());
                        }
                        elements.add(topology, &corners, state, vertices, &mut triangulator)
                    };
                    read().map_err(|problem| at_line(problem, text, statement.word))?;
                }
                other => state += u32::from(other.changes_state()),
            }
        }
        Ok(elements)
    }

    /// Parses a corner's indices. A negative index counts back from the last vertex `before` it.
    fn corner(&mut self, word: &[u8], before: [usize; 3], totals: [usize; 3]) -> Result<Corner> {
        let mut corner = [NONE; 3];
        for (kind, digits) in word.splitn(3, |byte| *byte == b'/').enumerate() {
            if kind > 0 && digits.is_empty() {
                continue;
            }
            let written = whole_number(digits).ok_or_else(|| not_a_number(word))?;
            let index = if written < 0 { before[kind] as i64 + written } else { written - 1 };
            match usize::try_from(index).ok().filter(|index| *index < totals[kind]) {
                Some(index) => corner[kind] = index as u32,
                None if kind > 0 && written == 0 => {}
                None if kind > 0 && totals[kind] == 0 => self.has_dangling = true,
                None => {
                    return Err(out_of_range(
                        ["v", "vt", "vn"][kind],
                        quoted(digits),
                        totals[kind],
                    ));
                }
            }
        }
        Ok(corner)
    }

    fn add(
        &mut self,
        topology: Topology,
        corners: &[Corner],
        state: u32,
        vertices: &Vertices,
        triangulator: &mut Triangulator,
    ) -> Result<()> {
        let list = &mut self.lists[topology as usize];
        if corners.len() < topology.corners() {
            self.has_short_elements = true;
        } else if let (
            [[a, NONE, NONE], [b, NONE, NONE], [c, NONE, NONE]],
            Topology::Triangles,
            [],
        ) = (corners, topology, &list.extras[..])
        {
            list.positions.extend([*a, *b, *c]);
            list.states.push(state);
        } else if topology == Topology::Triangles {
            let positions = corners.iter().map(|corner| vertices.positions[corner[0] as usize]);
            for triangle in triangulator.cut(positions)?.as_chunks::<3>().0 {
                list.push(triangle.iter().map(|at| corners[*at as usize]), state);
            }
        } else {
            corners
                .windows(topology.corners())
                .for_each(|element| list.push(element.iter().copied(), state));
        }
        Ok(())
    }

    pub fn joined(chunks: Vec<Self>) -> Self {
        let mut all = Self::default();
        for (at, list) in all.lists.iter_mut().enumerate() {
            list.positions
                .reserve_exact(chunks.iter().map(|chunk| chunk.lists[at].positions.len()).sum());
        }
        chunks.into_iter().fold(all, |mut all, chunk| {
            all.lists.iter_mut().zip(chunk.lists).for_each(|(list, next)| list.append(next));
            Self {
                has_short_elements: all.has_short_elements | chunk.has_short_elements,
                has_dangling: all.has_dangling | chunk.has_dangling,
                ..all
            }
        })
    }

    /// Makes a point of each position, since a file of vertices alone is a point cloud.
    pub fn make_cloud(&mut self, vertices: &Vertices) {
        let corners = (0..vertices.positions.len() as u32).map(|index| [index, NONE, NONE]);
        corners
            .for_each(|corner| self.lists[Topology::Points as usize].push([corner].into_iter(), 0));
    }

    /// Pairs normals with positions by their order, in a file of nothing but points that has as
    /// many of each. A point cannot name a normal.
    pub fn pair_cloud_normals(&mut self, vertices: &Vertices) {
        let [triangles, lines, points] = &mut self.lists;
        let is_cloud = triangles.positions.is_empty() && lines.positions.is_empty();
        if is_cloud
            && points.extras.is_empty()
            && vertices.normals.len() == vertices.positions.len()
        {
            points.extras = points.positions.iter().map(|index| [NONE, *index]).collect();
        }
    }
}

/// Reads a line in one pass, if it holds nothing but indices from 1 that are in range.
fn plain_corners(mut line: &[u8], totals: [usize; 3], corners: &mut Vec<Corner>) -> Option<()> {
    while let [b' ', rest @ ..] = line {
        line = rest;
        if matches!(line, [] | [b' ', ..]) {
            continue;
        }
        let mut corner = [NONE; 3];
        for (kind, total) in totals.into_iter().enumerate() {
            let (mut number, mut digits) = (0, 0);
            while let ([digit @ b'0'..=b'9', rest @ ..], ..10) = (line, digits) {
                (number, digits, line) = (10 * number + u64::from(digit - b'0'), digits + 1, rest);
            }
            if kind == 0 || digits > 0 {
                corner[kind] = number.checked_sub(1).filter(|index| *index < total as u64)? as u32;
            }
            match line {
                [b'/', rest @ ..] if kind < 2 => line = rest,
                _ => break,
            }
        }
        corners.push(corner);
    }
    line.is_empty().then_some(())
}

/// Whether a file's last statement lacks something. The format has no end mark, so nothing else
/// shows that a file is cut off.
fn looks_cut_off(statement: &Statement, topology: Topology, corners: &[Corner]) -> bool {
    let form = |corner: &Corner| corner.map(|index| index == NONE);
    corners.len() < topology.corners()
        || corners.first().map(form) != corners.last().map(form)
        || statement.rest.0.ends_with(b"\\")
}

/// Parses an integer. It saturates, so that an index that is too large stays too large.
fn whole_number(word: &[u8]) -> Option<i64> {
    let (sign, digits) = match word {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let number = digits.iter().try_fold(0, |sum: i64, digit| {
        digit.is_ascii_digit().then(|| (10 * sum + i64::from(digit - b'0')).min(1 << 40))
    });
    Some(sign * number.filter(|_| !digits.is_empty())?)
}
