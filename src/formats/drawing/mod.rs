//! Reads the drawings that shapes are extruded from: an SVG file, or a text in a font.

mod expansion;
mod letters;
mod svg;
#[cfg(test)]
mod tests;

use crate::color::ColorSpace;
use crate::mesh::Mesh;
use crate::param::{AnyParam, KeyProblem};
use crate::problem::{Problem, catching_panics};
use crate::shapes::{Drawing, DrawingSource, FONT, SVG, Shape, TYPE, WORDS};

fn blaming(param: &AnyParam) -> impl Fn(Problem) -> KeyProblem {
    move |problem| KeyProblem { key: param.key().into(), problem }
}

/// Builds a shape that has passed its check, with any file that it needs. The warnings say what of that file
/// is left out.
pub fn build(shape: &Shape, space: ColorSpace) -> Result<(Mesh, Vec<Problem>), KeyProblem> {
    let build = || match shape.drawing_source() {
        Some(DrawingSource::Svg(path)) => {
            let (drawing, warnings) = svg::read(&path).map_err(blaming(&SVG))?;
            let in_file = |KeyProblem { key, problem }| KeyProblem {
                key,
                problem: problem.at(path.display()),
            };
            Ok((shape.build(space, &drawing).map_err(in_file)?, warnings))
        }
        Some(DrawingSource::Text { text, font }) => {
            let font =
                font.as_deref().map(letters::read_font).transpose().map_err(blaming(&FONT))?;
            let drawing = letters::set(&text, font.as_ref()).map_err(blaming(&WORDS))?;
            Ok((shape.build(space, &drawing)?, Vec::new()))
        }
        None => Ok((shape.build(space, &Drawing::default())?, Vec::new())),
    };
    catching_panics(|| Ok(build())).map_err(blaming(&TYPE))?
}
