//! The compressed Gaussian splats of SuperSplat and PlayCanvas. A splat's position and colour are
//! fractions of ranges, which each run of 256 splats has in a row of the `chunk` element.

use glam::{DVec3, Vec4};

use super::body::{Body, Row};
use super::columns::Columns;
use super::header::Element;
use crate::formats::model::damaged;
use crate::problem::Result;
use crate::progress::Task;
use crate::text::{grouped, tr};

const SPLATS_PER_CHUNK: usize = 256;

/// The lowest and the highest values of a chunk's positions or colours.
type Range = [DVec3; 2];

/// The compressed splats of a PLY file, and the ranges that unpack them.
#[derive(Default)]
pub struct PackedSplats {
    /// The range of the positions and the range of the colours, for each chunk.
    ranges: Vec<[Range; 2]>,
    positions: Vec<u32>,
    colors: Vec<u32>,
}

impl PackedSplats {
    /// Reads the element if it holds chunks or packed splats, and returns whether it did.
    pub fn read(&mut self, element: &Element, body: &mut Body, task: &Task) -> Result<bool> {
        let mut columns = Columns::new(element);
        if let (b"vertex", Some([position])) =
            (&element.name[..], columns.numbers([&["packed_position"]]))
        {
            let color = columns.numbers([&["packed_color"]]);
            body.each_row(element, task, |row| {
                self.positions.push(row.number(position) as u32);
                self.colors.extend(color.map(|[column]| row.number(column) as u32));
                Ok(())
            })?;
            return Ok(true);
        }
        let positions = columns.numbers([
            &["min_x"],
            &["min_y"],
            &["min_z"],
            &["max_x"],
            &["max_y"],
            &["max_z"],
        ]);
        let Some(positions) = positions.filter(|_| element.name == b"chunk") else {
            return Ok(false);
        };
        // The format's first version has no range for the colours.
        let colors = columns.numbers([
            &["min_r"],
            &["min_g"],
            &["min_b"],
            &["max_r"],
            &["max_g"],
            &["max_b"],
        ]);
        body.each_row(element, task, |row| {
            let colors = colors.map_or([DVec3::ZERO, DVec3::ONE], |colors| range(row, colors));
            self.ranges.push([range(row, positions), colors]);
            Ok(())
        })?;
        Ok(true)
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// The splats' positions, and their colours if they have any.
    pub fn unpack(&self) -> Result<(Vec<DVec3>, Vec<Vec4>)> {
        if self.ranges.len() < self.positions.len().div_ceil(SPLATS_PER_CHUNK) {
            return Err(damaged(tr!(
                "The file has {chunks} chunks, which are too few for its {count} compressed splats.",
                chunks = grouped(self.ranges.len() as u64),
                count = grouped(self.positions.len() as u64)
            )));
        }
        let chunk = |splat: usize| self.ranges[splat / SPLATS_PER_CHUNK];
        let positions = self.positions.iter().enumerate();
        let positions = positions.map(|(splat, bits)| unpack(*bits, [11, 10, 11], chunk(splat)[0]));
        // The last byte is the opacity, which a cloud of points does without.
        let colors = self.colors.iter().enumerate();
        let colors = colors
            .map(|(splat, bits)| unpack(*bits, [8; 3], chunk(splat)[1]).as_vec3().extend(1.0));
        Ok((positions.collect(), colors.collect()))
    }
}

fn range(row: &Row, columns: [usize; 6]) -> Range {
    let numbers = columns.map(|column| row.number(column));
    [DVec3::from_slice(&numbers), DVec3::from_slice(&numbers[3..])]
}

/// Takes three fractions of these widths off `bits`, from the highest bit down.
fn unpack(mut bits: u32, widths: [u32; 3], [low, high]: Range) -> DVec3 {
    let fractions = widths.map(|width| {
        bits = bits.rotate_left(width);
        let mask = (1 << width) - 1;
        f64::from(bits & mask) / f64::from(mask)
    });
    low + (high - low) * DVec3::from(fractions)
}
