//! Reads the drawings that shapes are extruded from: an SVG file, or a text in a font.

mod letters;
mod svg;
#[cfg(test)]
mod tests;

use crate::color::ColorSpace;
use crate::mesh::Mesh;
use crate::problem::{Problem, Result, catching_panics};
use crate::shapes::{Drawing, DrawingSource, Shape};

/// Builds a shape that has passed its check, with any file that it needs. The warnings say what of that file
/// is left out.
pub fn build(shape: &Shape, space: ColorSpace) -> Result<(Mesh, Vec<Problem>)> {
    catching_panics(|| {
        let source = shape.drawing_source();
        let (drawing, warnings) = match &source {
            Some(DrawingSource::Svg(path)) => svg::read(path)?,
            Some(DrawingSource::Text { text, font }) => {
                (letters::set(text, font.as_deref())?, Vec::new())
            }
            None => (Drawing::default(), Vec::new()),
        };
        let mesh = shape.build(space, &drawing).map_err(|blamed| match source {
            Some(DrawingSource::Svg(path)) => blamed.problem.at(path.display()),
            _ => blamed.problem,
        })?;
        Ok((mesh, warnings))
    })
}
