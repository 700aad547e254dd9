//! Updates the list of objects, lights or tracks in a scene's text. An item takes its comments along.

use toml_edit::{Array, ArrayOfTables};

use super::splice::Entry;
use super::tables::Patch;
use super::wanted::Wanted;
use crate::problem::Result;

/// An item to write: its index in the old text if it has one, and its wanted content.
pub type Listed<'a> = (Option<usize>, Wanted<'a>);

impl Patch<'_> {
    /// Updates a list that is written as an array of inline tables.
    pub fn bracketed_list(&mut self, list: &Array, items: &[Listed]) -> Result<()> {
        let mut entries = Vec::new();
        for (index, wanted) in items {
            let old = index.and_then(|index| Some((index, list.get(index)?.as_inline_table()?)));
            entries.push(match old {
                Some((index, table)) => self.braced(table, wanted).map(|()| Entry::Kept(index))?,
                None => Entry::New(wanted.in_braces(self.folder)?),
            });
        }
        if !items.iter().map(|(index, _)| *index).eq((0..list.len()).map(Some)) {
            let ends: Vec<_> = list.iter().filter_map(|item| Some(item.span()?.end)).collect();
            self.text.rearrange(list.span().unwrap_or_default(), &ends, entries);
        }
        Ok(())
    }

    /// Updates a list that is written as `[[heading]]` tables. The items that stay take each
    /// other's places, so whatever stands between them stays too.
    pub fn headed_list(
        &mut self,
        list: &ArrayOfTables,
        heading: &str,
        items: &[Listed],
    ) -> Result<()> {
        let tables: Vec<_> = list.iter().collect();
        let old_index = |index: &Option<usize>| index.filter(|index| *index < tables.len());
        let mut places: Vec<_> = items.iter().filter_map(|(index, _)| old_index(index)).collect();
        places.sort_unstable();
        for gone in (0..tables.len()).filter(|index| places.binary_search(index).is_err()) {
            self.cut_table(tables[gone]);
        }

        let mut places = places.into_iter();
        let mut at = self.sections(tables[0])[0].start;
        for (index, wanted) in items {
            let Some((index, place)) =
                old_index(index).and_then(|index| Some((index, places.next()?)))
            else {
                let new = wanted.under_heading(heading, self.folder)?;
                self.text.insert_section(at, self.text.with_old_newlines(&new));
                continue;
            };
            self.headed(tables[index], wanted)?;
            at = self.sections(tables[place]).pop().unwrap_or_default().end;
            if index != place {
                let moved = self.cut_table(tables[index]);
                self.text.insert_section(at, moved);
            }
        }
        Ok(())
    }
}
