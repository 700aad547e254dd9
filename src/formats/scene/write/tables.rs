//! Updates one table of a scene's text, in whichever of TOML's spellings the table has.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml_edit::{InlineTable, Item, Table, TableLike};

use super::splice::{Entry, Splice};
use super::wanted::{self, Wanted};
use crate::formats::files;
use crate::formats::scene::value;
use crate::param::{AnyParam, ImageSource, Value};
use crate::problem::Result;
use crate::text::number;

/// A rewrite in progress of a scene's text, with the folders that its paths are relative to.
pub struct Patch<'a> {
    pub text: Splice<'a>,
    /// The folder that the file is saved in.
    pub folder: &'a Path,
    /// The folder of the old text. `None` if that text was generated.
    pub old_folder: Option<PathBuf>,
}

/// The pairs to add to and remove from what stands under one heading, or in one pair of braces.
#[derive(Default)]
pub struct Pairs {
    /// The new pairs, each with the span of the value that it should follow.
    pub added: Vec<(Option<Range<usize>>, String)>,
    /// The spans of the values of the pairs to remove.
    removed: Vec<Range<usize>>,
}

/// The item as a table, if it has no heading or braces of its own and its pairs stand in its
/// parent's.
fn as_dotted(item: &Item) -> Option<&dyn TableLike> {
    let is_implicit = item.as_table().is_some_and(Table::is_implicit);
    item.as_table_like().filter(|table| is_implicit || table.is_dotted())
}

/// The spans of a table's values, including those of dotted keys, in the order of the text.
fn value_spans(table: &dyn TableLike) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (_, item) in table.iter() {
        match as_dotted(item) {
            Some(dotted) => spans.extend(value_spans(dotted)),
            None => spans.extend(item.as_value().and_then(|value| value.span())),
        }
    }
    spans.sort_by_key(|span| span.start);
    spans
}

impl Patch<'_> {
    pub fn headed(&mut self, table: &Table, wanted: &Wanted) -> Result<()> {
        let mut pairs = Pairs::default();
        self.keys(table, "", wanted, &mut pairs)?;
        self.change_lines(table, pairs);
        Ok(())
    }

    pub fn change_lines(&mut self, table: &Table, pairs: Pairs) {
        for value in pairs.removed {
            self.text.cut(self.text.lines(value));
        }
        for (after, pair) in pairs.added {
            let after = after.unwrap_or_else(|| self.last_line(table));
            let line = format!("\n{}{pair}", self.text.indent(after.start));
            self.text.insert(self.text.line_end(after.end), &line);
        }
    }

    /// The table's last value, or else the start of its heading.
    fn last_line(&self, table: &Table) -> Range<usize> {
        let heading = table.span().unwrap_or_default().start;
        value_spans(table).pop().unwrap_or(heading..heading)
    }

    pub fn braced(&mut self, table: &InlineTable, wanted: &Wanted) -> Result<()> {
        let mut pairs = Pairs::default();
        self.keys(table, "", wanted, &mut pairs)?;
        if !pairs.added.is_empty() || !pairs.removed.is_empty() {
            let spans = value_spans(table);
            let kept = (0..spans.len()).filter(|index| !pairs.removed.contains(&spans[*index]));
            let added = pairs.added.into_iter().map(|(_, pair)| Entry::New(pair));
            let ends: Vec<_> = spans.iter().map(|span| span.end).collect();
            let entries = kept.map(Entry::Kept).chain(added).collect();
            self.text.rearrange(table.span().unwrap_or_default(), &ends, entries);
        }
        Ok(())
    }

    /// Brings the table at a key up to date. `prefix` is the dotted key that leads into it.
    pub fn child(
        &mut self,
        item: &Item,
        prefix: &str,
        wanted: &Wanted,
        pairs: &mut Pairs,
    ) -> Result<()> {
        match (as_dotted(item), item.as_table(), item.as_inline_table()) {
            (Some(dotted), ..) => self.keys(dotted, prefix, wanted, pairs),
            (_, Some(table), _) => self.headed(table, wanted),
            (.., table) => table.map_or(Ok(()), |table| self.braced(table, wanted)),
        }
    }

    fn keys(
        &mut self,
        table: &dyn TableLike,
        prefix: &str,
        wanted: &Wanted,
        pairs: &mut Pairs,
    ) -> Result<()> {
        let mut wanted = Cow::Borrowed(wanted);
        for (key, _) in
            table.iter().filter(|(key, item)| key.contains('.') && !item.is_table_like())
        {
            wanted = Cow::Owned(wanted.into_owned().with_whole_key(key));
        }
        let is_same = |a: &str, b: &str| a == b || wanted.ignores_case && a.eq_ignore_ascii_case(b);
        // An axis with its angle is a table that stands for one value. It stays only if it is right.
        let is_kept_value = |key: &str, item: &Item| {
            let mut values = wanted.values.iter().filter(|(param, _)| param.key() == key);
            !item.is_table_like()
                || values.any(|(param, value)| {
                    value::read(param, item, self.folder).as_ref() == Ok(value)
                })
        };
        let kept_values = Vec::from_iter(
            table.iter().filter(|(key, item)| is_kept_value(key, item)).map(|(key, _)| key),
        );
        let has = |name: &str, is_table: bool| {
            table
                .iter()
                .any(|(key, _)| is_same(key, name) && kept_values.contains(&key) != is_table)
        };
        for (key, item) in table.iter() {
            let value = wanted.values.iter().find(|(param, _)| param.key() == key);
            let value = value.filter(|_| kept_values.contains(&key));
            let inner = wanted.tables.iter().find(|(name, _)| is_same(name, key));
            let inner = inner.filter(|_| item.is_table_like());
            match (value, inner) {
                (Some((param, value)), _) => self.value(item, param, value)?,
                (_, Some((_, inner))) => {
                    self.child(item, &format!("{prefix}{}.", wanted::key(key)), inner, pairs)?
                }
                _ => self.remove(item, pairs),
            }
        }
        let mut added = Vec::new();
        for (param, value) in wanted.values.iter().filter(|(param, _)| !has(param.key(), false)) {
            added.push(wanted::pair(prefix, param, value, self.folder)?);
        }
        for (name, inner) in wanted.tables.iter().filter(|(name, _)| !has(name, true)) {
            added.extend(inner.pairs(&format!("{prefix}{}.", wanted::key(name)), self.folder)?);
        }
        pairs.added.extend(added.into_iter().map(|pair| (value_spans(table).pop(), pair)));
        Ok(())
    }

    fn value(&mut self, item: &Item, param: &AnyParam, wanted: &Value) -> Result<()> {
        let is_right = match (value::read(param, item, self.folder), wanted) {
            (
                Ok(Value::Image(Some(ImageSource::File(old)))),
                Value::Image(Some(ImageSource::File(new))),
            )
            | (Ok(Value::File(old)), Value::File(new)) => {
                // From another folder, a relative path that happens to fit may be a long way round.
                let is_absolute = item.as_str().is_some_and(|text| Path::new(text).is_absolute());
                let stays = self
                    .old_folder
                    .as_ref()
                    .is_some_and(|folder| is_absolute || folder == self.folder);
                stays && (old == *new || files::resolved(&old) == files::resolved(new))
            }
            (_, Value::List(values)) => item.as_array().is_some_and(|list| {
                let read = |old: &toml_edit::Value| {
                    value::read(param, &Item::Value(old.clone()), self.folder).ok()
                };
                list.iter().map(read).eq(values.iter().cloned().map(Some))
            }),
            (old, _) => old.as_ref() == Ok(wanted),
        };
        if is_right {
            return Ok(());
        }
        let numbers = wanted.numbers();
        match item
            .as_array()
            .map(leaves)
            .filter(|list| list.len() == numbers.len() && list.len() > 1)
            .filter(|_| !matches!(wanted, Value::AxisAngle(..)))
        {
            Some(list) => {
                for (old, new) in list.into_iter().zip(numbers) {
                    if value::number(old) != Some(new) {
                        self.text.replace(old.span().unwrap_or_default(), number(new));
                    }
                }
            }
            None => {
                let new = wanted::spell(param, wanted, self.folder)?;
                self.text.replace(item.span().unwrap_or_default(), new);
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, item: &Item, pairs: &mut Pairs) {
        match (as_dotted(item), item.as_table()) {
            (Some(dotted), _) => dotted.iter().for_each(|(_, inner)| self.remove(inner, pairs)),
            (_, Some(table)) => drop(self.cut_table(table)),
            _ => pairs.removed.extend(item.span()),
        }
    }

    /// Takes out a table that has a heading, with the tables inside it, and returns their text.
    pub fn cut_table(&mut self, table: &Table) -> String {
        self.sections(table).into_iter().map(|section| self.text.cut(section)).collect()
    }

    /// The lines of a table and of each table inside it that has a heading, in the text's order.
    pub fn sections(&self, table: &Table) -> Vec<Range<usize>> {
        let inner = table.iter().filter_map(|(_, item)| item.as_table());
        let mut sections: Vec<_> = inner.flat_map(|inner| self.sections(inner)).collect();
        if !table.is_implicit() && !table.is_dotted() {
            sections.push(self.section(table, table.span().unwrap_or_default().start));
        }
        sections.sort_by_key(|section| section.start);
        sections
    }

    pub fn section(&self, table: &Table, heading: usize) -> Range<usize> {
        self.text.with_comments(self.text.lines(heading..self.last_line(table).end))
    }
}

/// The numbers of a list, or of a list of points.
fn leaves(list: &toml_edit::Array) -> Vec<&toml_edit::Value> {
    list.iter().flat_map(|item| item.as_array().map_or(vec![item], leaves)).collect()
}
