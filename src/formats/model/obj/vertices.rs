//! The `v`, `vt` and `vn` statements of an OBJ file.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::statement::{Keyword, Statement};
use super::survey::Chunk;
use crate::color::ColorSpace;
use crate::formats::model::material::from_display;
use crate::formats::model::too_few_numbers;
use crate::formats::model::words::{at_line, number};
use crate::problem::Result;

/// The colour of a vertex without one, beside those that have one.
const NO_COLOR: Vec3 = Vec3::NAN;

/// The positions, colours, UVs and normals of an OBJ file, or of one chunk of it.
#[derive(Clone, Default)]
pub struct Vertices {
    pub positions: Vec<DVec3>,
    /// A colour for each position, or empty.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub has_alpha: bool,
}

impl Vertices {
    /// Reads the vertices of a chunk, which is a slice of `text`.
    pub fn read(chunk: &Chunk, text: &[u8]) -> Result<Self> {
        let mut vertices = Self::default();
        let mut rest = chunk.text;
        while let Some(statement) = Statement::take(&mut rest).filter(|_| chunk.has_vertices) {
            if matches!(statement.keyword, Keyword::Position | Keyword::Uv | Keyword::Normal) {
                vertices
                    .add(&statement)
                    .map_err(|problem| at_line(problem, text, statement.word))?;
            }
        }
        Ok(vertices)
    }

    fn add(&mut self, statement: &Statement) -> Result<()> {
        let mut numbers = [0.0; 7];
        let mut count = 0;
        for (slot, word) in numbers.iter_mut().zip(statement.arguments()) {
            *slot = number(word)?;
            count += 1;
        }
        match (statement.keyword, count) {
            (Keyword::Uv, 1..) => self.uvs.push(DVec2::from_slice(&numbers).as_vec2()),
            (Keyword::Normal, 3..) => self.normals.push(DVec3::from_slice(&numbers).as_vec3()),
            // A fourth number is a weight for curves.
            (Keyword::Position, 3 | 4) => self.positions.push(DVec3::from_slice(&numbers)),
            (Keyword::Position, 6..) => {
                self.has_alpha |= count == 7 && ![1.0, 255.0].contains(&numbers[6]);
                self.colors.resize(self.positions.len(), NO_COLOR);
                self.colors.push(DVec3::from_slice(&numbers[3..]).as_vec3());
                self.positions.push(DVec3::from_slice(&numbers));
            }
            _ => return Err(too_few_numbers()),
        }
        Ok(())
    }

    pub fn joined(chunks: Vec<Self>, space: ColorSpace) -> Self {
        let mut all = Self::default();
        all.positions.reserve_exact(chunks.iter().map(|chunk| chunk.positions.len()).sum());
        let has_colors = chunks.iter().any(|chunk| !chunk.colors.is_empty());
        for chunk in chunks {
            all.positions.extend(chunk.positions);
            all.has_alpha |= chunk.has_alpha;
            all.uvs.extend(chunk.uvs);
            all.normals.extend(chunk.normals);
            all.colors.extend(chunk.colors);
            all.colors.resize(if has_colors { all.positions.len() } else { 0 }, NO_COLOR);
        }
        let white =
            if all.colors.iter().any(|color| color.max_element() >= 2.0) { 255.0 } else { 1.0 };
        all.colors
            .iter_mut()
            .for_each(|color| *color = from_display(space, color.as_dvec3() / white));
        all
    }

    pub fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }
}
