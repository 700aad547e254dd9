//! What the scene list has expanded and searches for, and what input to it does.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use foldhash::{HashMap, HashSet};

use super::rows::{self, ListRow, RowKey};
use crate::editor::document::{Document, Selection, arranging};
use crate::editor::viewport::Modifiers;
use crate::frame::LoadedModel;
use crate::problem::Result;
use crate::scene::Scene;
use crate::text::language;

/// Something that the user does to the scene list.
pub enum ListInput {
    /// Selects a row. Ctrl adds it or takes it out, and Shift selects all up to it.
    Select(RowKey, Modifiers),
    Expand(RowKey, bool),
    Rename(RowKey, String),
    ToggleHidden(RowKey),
    /// Drops the selection at a row.
    Drop(RowKey, DropPlace),
    Search(String),
}

/// Where dragged rows go, seen from the row that they are dropped on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropPlace {
    Before,
    Into,
    After,
}

/// Where a drag would drop the selection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DropTarget {
    pub row: usize,
    pub place: DropPlace,
    /// Where to mark it, in rows from the top.
    pub position: f64,
}

/// The scene list of one document.
#[derive(Default)]
pub struct SceneList {
    rows: Vec<ListRow>,
    /// A number that no other state of any list has.
    revision: u64,
    /// The rows that were expanded or collapsed. Of the others, only models are collapsed.
    expanded: HashMap<RowKey, bool>,
    search: String,
    /// The row at which a range begins.
    anchor: Option<RowKey>,
    /// What the rows were made from, or `None` if they have to be made again.
    source: Option<Source>,
    selection: Selection,
}

struct Source {
    scene: Arc<Scene>,
    models: Vec<Weak<LoadedModel>>,
    language: &'static str,
}

impl Source {
    fn of(document: &Document) -> Self {
        let loaded = document
            .render_scene()
            .into_iter()
            .flat_map(|render_scene| render_scene.models.values());
        let mut models = Vec::from_iter(loaded.map(Arc::downgrade));
        models.sort_unstable_by_key(Weak::as_ptr);
        Self { scene: document.scene().clone(), models, language: language() }
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene)
            && self.language == other.language
            && self.models.iter().map(Weak::as_ptr).eq(other.models.iter().map(Weak::as_ptr))
    }
}

impl SceneList {
    pub fn rows(&self) -> &[ListRow] {
        &self.rows
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn search(&self) -> &str {
        &self.search
    }

    /// The row of the active object, light or node.
    pub fn active_row(&self) -> Option<usize> {
        self.row_of(active_key(&self.selection)?)
    }

    /// The first row that the search has found, and that is not just an ancestor of one.
    pub fn first_match(&self) -> Option<usize> {
        let text = Some(self.search.trim().to_lowercase()).filter(|text| !text.is_empty())?;
        self.rows.iter().position(|row| row.name.to_lowercase().contains(&text))
    }

    fn row_of(&self, key: RowKey) -> Option<usize> {
        self.rows.iter().position(|row| row.key == key)
    }

    /// Where the selection would be dropped at `position`, which is counted in rows from the top.
    pub fn drop_target(&self, position: f64) -> Option<DropTarget> {
        let index = (position.max(0.0) as usize).min(self.rows.len().checked_sub(1)?);
        let (row, within) = (&self.rows[index], position - index as f64);
        if within > 1.0 {
            // Below all rows is the end of the top level.
            let last = self.rows.iter().rposition(|row| row.depth == 0)?;
            let target =
                DropTarget { row: last, place: DropPlace::After, position: self.rows.len() as f64 };
            return (!self.rows[last].is_selected && self.selection.node().is_none())
                .then_some(target);
        }
        let is_inside = self.selection.members().ids.contains(&row.key.id);
        let edge = if row.is_light { 0.5 } else { 0.25 };
        let place = match within {
            _ if is_inside || row.key.node.is_some() || self.selection.node().is_some() => {
                return None;
            }
            _ if within <= edge => DropPlace::Before,
            _ if within > 1.0 - edge && !row.is_expanded => DropPlace::After,
            _ => DropPlace::Into,
        };
        Some(DropTarget {
            row: index,
            place,
            position: index as f64 + f64::from(place as u8) / 2.0,
        })
    }

    /// Follows a change of the document. What has just been selected is brought out of its folds.
    pub fn follow(&mut self, document: &Document) {
        let is_reselected = self.selection != *document.selected();
        if is_reselected {
            let former =
                active_key(&std::mem::replace(&mut self.selection, document.selected().clone()));
            if let Some(key) = active_key(&self.selection).filter(|key| Some(*key) != former) {
                self.reveal(key, document);
            }
        }
        let source = Source::of(document);
        if !self.source.as_ref().is_some_and(|known| known.is(&source)) {
            self.source = Some(source);
            self.rows = match self.search.trim() {
                "" => rows::unfolded(document, |row| {
                    self.expanded.get(&row.key).copied().unwrap_or(row.icon != "model")
                }),
                text => rows::matching(document, text),
            };
        } else if !is_reselected {
            return;
        }
        let ids = HashSet::from_iter(self.selection.ids());
        for row in &mut self.rows {
            row.is_selected = row.key.node == self.selection.node() && ids.contains(&row.key.id);
        }
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
    }

    fn reveal(&mut self, key: RowKey, document: &Document) {
        let scene = document.scene();
        let model = scene.object(key.id).and_then(|object| document.model_of(object));
        let nodes = model.zip(key.node).into_iter().flat_map(|(loaded, node)| {
            loaded
                .model
                .rig
                .lineage(node)
                .map(|node| RowKey { id: key.id, node: loaded.model.rig.nodes[node].parent })
        });
        for ancestor in nodes.chain(scene.ancestors(key.id).map(|object| object.id.into())) {
            self.expand(ancestor, true);
        }
    }

    fn expand(&mut self, key: RowKey, is_expanded: bool) {
        if self.expanded.insert(key, is_expanded) != Some(is_expanded) {
            self.source = None;
        }
    }

    pub fn handle(&mut self, input: ListInput, document: &mut Document) -> Result<()> {
        match input {
            ListInput::Select(key, modifiers) => self.select(key, modifiers, document)?,
            ListInput::Expand(key, is_expanded) => self.expand(key, is_expanded),
            ListInput::Search(text) => (self.search, self.source) = (text, None),
            ListInput::Rename(RowKey { id, node: None }, name) => {
                arranging::rename(document, id, &name)?
            }
            ListInput::Rename(..) => {}
            ListInput::ToggleHidden(RowKey { id, node: None }) => {
                arranging::toggle_hidden(document, &[id])?
            }
            ListInput::ToggleHidden(RowKey { id, node: Some(node) }) => {
                let hides = arranging::node_state(document, id, node)
                    .is_some_and(|(_, is_hidden)| !is_hidden);
                arranging::set_node_hidden(document, id, node, hides)?;
            }
            ListInput::Drop(RowKey { id, .. }, place) => {
                let scene = document.scene();
                let parent = if place == DropPlace::Into { Some(id) } else { scene.parent_of(id) };
                let onward = scene
                    .children(parent)
                    .skip_while(|other| *other != id)
                    .skip(usize::from(place == DropPlace::After));
                let next = { onward }.find(|other| !document.selected().ids().contains(other));
                arranging::move_selection(document, parent, next)?;
                parent.into_iter().for_each(|parent| self.expand(parent.into(), true));
            }
        }
        Ok(())
    }

    fn select(&mut self, key: RowKey, modifiers: Modifiers, document: &mut Document) -> Result<()> {
        let anchor = self.anchor.filter(|anchor| document.selected().ids().contains(&anchor.id));
        let anchor = anchor.or(active_key(document.selected())).filter(|_| modifiers.shift);
        let model = document.scene().object(key.id).and_then(|object| document.model_of(object));
        if let Some((loaded, node)) = model.zip(key.node) {
            document.set_selection(Selection::of_node(
                document.scene(),
                key.id,
                &loaded.model,
                node,
            ));
        } else if let Some((from, to)) =
            anchor.and_then(|anchor| self.row_of(anchor).zip(self.row_of(key)))
        {
            let range =
                self.rows[from.min(to)..=from.max(to)].iter().filter(|row| row.key.node.is_none());
            let mut ids = Vec::from_iter(range.map(|row| row.key.id));
            if to < from {
                ids.reverse();
            }
            Selection::check_count(ids.len())?;
            document.select_all(&ids);
        } else if modifiers.control {
            document.toggle_selected(key.id);
        } else {
            document.select(Some(key.id));
        }
        self.anchor = anchor.or(Some(key));
        Ok(())
    }
}

fn active_key(selection: &Selection) -> Option<RowKey> {
    Some(RowKey { id: selection.active()?, node: selection.node() })
}
