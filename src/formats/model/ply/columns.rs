//! Which properties of a PLY element mean what.

use glam::DVec4;

use super::body::Row;
use super::header::{Element, Type};
use crate::formats::model::notes::Notes;

/// Keeps track of the properties that were asked for.
pub struct Columns<'a> {
    element: &'a Element,
    used: Vec<usize>,
}

/// Red, green, blue and alpha, each with the factor and the offset that bring it to 0–1.
#[derive(Clone, Copy)]
pub struct Color([Option<(usize, f64, f64)>; 4]);

impl Color {
    pub fn of(&self, row: &Row) -> DVec4 {
        self.0
            .map(|own| own.map_or(1.0, |(at, factor, offset)| row.number(at) * factor + offset))
            .into()
    }
}

impl<'a> Columns<'a> {
    pub fn new(element: &'a Element) -> Self {
        Self { element, used: Vec::new() }
    }

    pub fn list(&mut self, names: &[&str]) -> Option<usize> {
        self.element.find(names, true).inspect(|at| self.used.push(*at))
    }

    /// Only if there are all of them. Each may have one of several names.
    pub fn numbers<const N: usize>(&mut self, names: [&[&str]; N]) -> Option<[usize; N]> {
        let found: Vec<_> =
            names.iter().map(|own| self.element.find(own, false)).collect::<Option<_>>()?;
        self.used.extend(&found);
        found.try_into().ok()
    }

    pub fn color(&mut self) -> Option<Color> {
        /// The first spherical harmonic, in which Gaussian splats keep their colour.
        const HARMONIC: f64 = 0.282_094_8;
        let element = self.element;
        let share = |at: usize| match element.properties[at].kind {
            Type::Float(_) => Some((at, 1.0, 0.0)),
            Type::Unsigned(2) => Some((at, 1.0 / 65_535.0, 0.0)),
            _ => Some((at, 1.0 / 255.0, 0.0)),
        };
        let plain = self.numbers([
            &["red", "r", "diffuse_red"],
            &["green", "g", "diffuse_green"],
            &["blue", "b", "diffuse_blue"],
        ]);
        let [red, green, blue] = match plain {
            Some(channels) => channels.map(share),
            None => self
                .numbers([&["f_dc_0"], &["f_dc_1"], &["f_dc_2"]])?
                .map(|at| Some((at, HARMONIC, 0.5))),
        };
        let alpha = self.numbers([&["alpha", "a", "diffuse_alpha"]]).and_then(|[at]| share(at));
        Some(Color([red, green, blue, alpha]))
    }

    pub fn note_the_rest(self, notes: &mut Notes) {
        let properties = self.element.properties.iter().enumerate();
        for (_, property) in
            properties.filter(|(at, _)| self.element.count > 0 && !self.used.contains(at))
        {
            // The 45 harmonics of a splat are one thing.
            notes.leave_out_word(
                property.name.strip_prefix(b"f_rest_").map_or(&property.name, |_| b"f_rest"),
            );
        }
    }
}
