//! The sidebar's rows while they are being made.

use std::collections::HashSet;

use crate::edit::Table;
use crate::editor::document::Document;
use crate::editor::field::{Address, Control, Field, FieldEntry, ParamTable, Section};
use crate::param::{AnyParam, Settings};

/// A growing list of rows, with what is needed to add headings and parameters to it.
pub struct RowList<'a> {
    pub document: &'a Document,
    entry: &'a FieldEntry,
    folded: &'a HashSet<Section>,
    rows: Vec<Field>,
}

impl<'a> RowList<'a> {
    pub fn new(
        document: &'a Document,
        entry: &'a FieldEntry,
        folded: &'a HashSet<Section>,
    ) -> Self {
        Self { document, entry, folded, rows: Vec::new() }
    }

    pub fn into_rows(self) -> Vec<Field> {
        self.rows
    }

    pub fn add(&mut self, fields: impl IntoIterator<Item = Field>) {
        self.rows.extend(fields);
    }

    /// Changes or removes each row so far, and removes the open sections that this leaves empty.
    pub fn narrow(&mut self, change: impl FnMut(Field) -> Option<Field>) {
        let mut rows = std::mem::take(&mut self.rows).into_iter().filter_map(change).peekable();
        while let Some(row) = rows.next() {
            let is_last =
                rows.peek().is_none_or(|next| matches!(next.control, Control::Heading { .. }));
            if !(is_last && matches!(row.control, Control::Heading { is_open: true, .. })) {
                self.rows.push(row);
            }
        }
    }

    /// Adds a heading, and returns whether its section is open.
    pub fn heading(&mut self, section: Section, summary: &str) -> bool {
        let is_open = !self.folded.contains(&section);
        let control = Control::Heading { summary: summary.into(), is_open };
        self.rows.push(Field::new(Address::Section(section), section.label(), control));
        is_open
    }

    /// The source of rows for a table that sets `given`, and has the values `complete`.
    pub fn table<'b>(&self, given: &'b Settings, complete: &'b Settings) -> ParamTable<'b>
    where
        'a: 'b,
    {
        ParamTable { given, complete, entry: self.entry, document: self.document }
    }
}

/// The rows for keys of a scene table.
pub fn key_fields(table: &Table, values: ParamTable, params: &[&AnyParam]) -> Vec<Field> {
    let field =
        |param: &&AnyParam| values.field(Address::Key(table.clone(), (*param).clone()), param);
    params.iter().map(field).collect()
}
