//! The rows of the scene list, in depth-first order.

use foldhash::HashMap;

use crate::editor::document::Document;
use crate::param::Name;
use crate::scene::object::COMBINE;
use crate::scene::{Id, Light, Object, VISIBLE};

/// What a row stands for: an object or a light, or one node of that object's model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowKey {
    pub id: Id,
    pub node: Option<usize>,
}

impl From<Id> for RowKey {
    fn from(id: Id) -> Self {
        Self { id, node: None }
    }
}

/// One row of the scene list.
#[derive(Clone, PartialEq)]
pub struct ListRow {
    pub key: RowKey,
    pub name: Name,
    /// The type of the shape or light, or `group`, `model`, `mesh` or `node`.
    pub icon: &'static str,
    /// How many ancestors it has.
    pub depth: usize,
    pub is_light: bool,
    pub is_hidden: bool,
    /// Whether neither it nor an ancestor is hidden.
    pub is_shown: bool,
    pub is_selected: bool,
    pub has_children: bool,
    pub is_expanded: bool,
}

impl ListRow {
    fn new(key: RowKey, name: &str, icon: &'static str, is_hidden: bool) -> Self {
        let (depth, is_light, is_selected, has_children, is_expanded) = Default::default();
        Self {
            key,
            name: name.into(),
            icon,
            depth,
            is_light,
            is_hidden,
            is_shown: !is_hidden,
            is_selected,
            has_children,
            is_expanded,
        }
    }

    fn of_object(object: &Object) -> Self {
        let other = if object.is_group() { "group" } else { "model" };
        let icon = object.shape.as_ref().map_or(other, |shape| shape.kind().name.word);
        let icon = object.boolean().map_or(icon, |_| object.settings.get(&COMBINE).word());
        Self::new(object.id.into(), object.name(), icon, !object.settings.get(&VISIBLE))
    }

    fn of_light(light: &Light) -> Self {
        let row = Self::new(
            light.id.into(),
            light.name(),
            light.kind().word(),
            !light.settings.get(&VISIBLE),
        );
        Self { is_light: true, ..row }
    }
}

/// The rows that have not been placed yet, by their parents.
type Children = HashMap<Option<RowKey>, Vec<ListRow>>;

/// The rows under all ancestors that are expanded. Objects come first, then lights, and then nodes.
pub fn unfolded(document: &Document, is_expanded: impl Fn(&ListRow) -> bool) -> Vec<ListRow> {
    let scene = document.scene();
    let mut children = Children::default();
    let mut models = HashMap::default();
    for object in &scene.objects {
        children.entry(object.parent.map(Into::into)).or_default().push(ListRow::of_object(object));
        if document.model_of(object).is_some_and(|loaded| !loaded.model.rig.nodes.is_empty()) {
            models.insert(RowKey::from(object.id), object);
        }
    }
    for light in scene.lights() {
        children.entry(light.parent.map(Into::into)).or_default().push(ListRow::of_light(light));
    }
    let mut waiting = children.remove(&None).unwrap_or_default();
    waiting.reverse();
    let mut rows = Vec::with_capacity(waiting.len());
    while let Some(mut row) = waiting.pop() {
        let model = models.get(&row.key);
        row.has_children = model.is_some() || children.contains_key(&Some(row.key));
        row.is_expanded = row.has_children && is_expanded(&row);
        if row.is_expanded {
            model.into_iter().for_each(|object| add_nodes(&mut children, document, object));
            let own = children.remove(&Some(row.key)).into_iter().flatten().rev();
            waiting.extend(own.map(|child| ListRow {
                depth: row.depth + 1,
                is_shown: child.is_shown && row.is_shown,
                ..child
            }));
        }
        rows.push(row);
    }
    rows
}

fn add_nodes(children: &mut Children, document: &Document, object: &Object) {
    let Some(model) = document.model_of(object).map(|loaded| &loaded.model) else { return };
    let mut icons = vec!["node"; model.rig.nodes.len()];
    for node in
        model.pieces.iter().flat_map(|piece| &piece.instances).filter_map(|instance| instance.node)
    {
        icons[node] = "mesh";
    }
    for (index, node) in model.rig.nodes.iter().enumerate().filter(|(_, node)| node.is_in_scene) {
        let [key, parent] = [Some(index), node.parent].map(|node| RowKey { id: object.id, node });
        let row = ListRow::new(key, &node.name, icons[index], object.hides_node(&node.name));
        children.entry(Some(parent)).or_default().push(row);
    }
}

/// The rows whose names hold `text` in any letter case, with their ancestors.
pub fn matching(document: &Document, text: &str) -> Vec<ListRow> {
    let text = text.to_lowercase();
    // Going upward, the first row that is less deep than a kept one is its parent.
    let mut kept_depth = 0;
    let mut rows =
        Vec::from_iter(unfolded(document, |_| true).into_iter().rev().filter_map(|row| {
            let is_ancestor = row.depth < kept_depth;
            (is_ancestor || row.name.to_lowercase().contains(&text)).then(|| {
                kept_depth = row.depth;
                // Nothing can be folded during a search.
                ListRow { has_children: false, ..row }
            })
        }));
    rows.reverse();
    rows
}
