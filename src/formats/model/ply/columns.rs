//! Which properties of a PLY element mean what.

use super::header::{Element, Type};
use crate::formats::model::notes::Notes;

/// Finds an element's properties by name, and keeps track of those that were asked for.
pub struct Columns<'a> {
    element: &'a Element,
    used: Vec<usize>,
}

impl<'a> Columns<'a> {
    pub fn new(element: &'a Element) -> Self {
        Self { element, used: Vec::new() }
    }

    pub fn list(&mut self, names: &[&str]) -> Option<usize> {
        self.element.find(names, true).inspect(|column| self.used.push(*column))
    }

    /// The columns of `N` scalar properties, if all exist. Each may have one of several names.
    pub fn numbers<const N: usize>(&mut self, names: [&[&str]; N]) -> Option<[usize; N]> {
        let found: Vec<_> =
            names.iter().map(|aliases| self.element.find(aliases, false)).collect::<Option<_>>()?;
        self.used.extend(&found);
        found.try_into().ok()
    }

    pub fn kind(&self, column: usize) -> Type {
        self.element.properties[column].kind
    }

    pub fn note_unused(self, notes: &mut Notes) {
        let properties = self.element.properties.iter().enumerate();
        for (_, property) in
            properties.filter(|(column, _)| self.element.count > 0 && !self.used.contains(column))
        {
            // The 45 harmonics of a splat are one thing.
            notes.leave_out_word(
                property.name.strip_prefix(b"f_rest_").map_or(&property.name, |_| b"f_rest"),
            );
        }
    }
}
