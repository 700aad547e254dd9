//! What is selected: objects and lights, or one node of a model.

use foldhash::HashSet;

use crate::formats::model::Model;
use crate::frame::Selected;
use crate::problem::{Problem, Result};
use crate::scene::{Id, Scene};
use crate::text::{grouped, tr};

/// The selection of one scene.
#[derive(Clone, Default, PartialEq)]
pub struct Selection {
    /// The objects and lights in the order in which they were chosen. The last is the active one, which
    /// has the handles and fills the sidebar.
    ids: Vec<Id>,
    /// Those with all that lies under them, or the chosen node.
    members: Selected,
    /// The index of the material that was clicked on a model.
    material: Option<usize>,
    /// Whether it is only a model that has just been opened. A drag then orbits, and there are no handles.
    is_implicit: bool,
}

impl Selection {
    /// The most objects and lights that can be selected at once, not counting their descendants.
    pub const MAX_COUNT: usize = 1000;

    pub fn check_count(count: usize) -> Result<()> {
        if count <= Self::MAX_COUNT {
            return Ok(());
        }
        let cause = tr!(
            "At most {limit} rows can be selected at once.",
            limit = grouped(Self::MAX_COUNT as u64)
        );
        Err(Problem::new(cause, tr!("Select fewer, or the group that holds them.")))
    }

    /// The selection of a node of an object's model, with the first material of that node's mesh.
    pub fn of_node(scene: &Scene, id: Id, model: &Model, node: usize) -> Self {
        let piece = model
            .pieces
            .iter()
            .find(|piece| piece.instances.iter().any(|instance| instance.node == Some(node)));
        let material = piece.and_then(|piece| piece.materials.first().copied());
        Self::of(scene, &[id])
            .within_model((node < model.rig.nodes.len()).then_some(node), material)
    }

    /// The selection of those `ids` that the scene has.
    pub fn of(scene: &Scene, ids: &[Id]) -> Self {
        let ids = match ids {
            [] | [_] => {
                Vec::from_iter(ids.iter().copied().filter(|id| scene.settings(*id).is_some()))
            }
            _ => {
                let objects = scene.objects.iter().map(|object| object.id);
                let mut unused =
                    HashSet::from_iter(objects.chain(scene.lights().iter().map(|light| light.id)));
                ids.iter().copied().filter(|id| unused.remove(id)).take(Self::MAX_COUNT).collect()
            }
        };
        Self { members: Selected::subtrees(scene, &ids), ids, material: None, is_implicit: false }
    }

    /// The selection of a scene that has just been opened: its object, if it has only one.
    pub fn at_opening(scene: &Scene) -> Self {
        let [only] = &scene.objects[..] else { return Self::default() };
        Self { is_implicit: only.file().is_some(), ..Self::of(scene, &[only.id]) }
    }

    /// The selection narrowed to a node of the active model, and to one of its materials.
    pub fn within_model(mut self, node: Option<usize>, material: Option<usize>) -> Self {
        (self.members.node, self.material) = (node, material);
        self
    }

    /// The same selection after an edit. The node and the material stay if the model does.
    pub fn carried_over(&self, old: &Scene, new: &Scene) -> Self {
        let [before, after] = [old, new].map(|scene| scene.object(self.active()?)?.file());
        let kept = Self { is_implicit: self.is_implicit, ..Self::of(new, &self.ids) };
        if before == after { kept.within_model(self.members.node, self.material) } else { kept }
    }

    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    pub fn active(&self) -> Option<Id> {
        self.ids.last().copied()
    }

    pub fn members(&self) -> &Selected {
        &self.members
    }

    pub fn node(&self) -> Option<usize> {
        self.members.node
    }

    pub fn material(&self) -> Option<usize> {
        self.material
    }

    pub fn is_implicit(&self) -> bool {
        self.is_implicit
    }

    pub fn made_explicit(&self) -> Self {
        Self { is_implicit: false, ..self.clone() }
    }
}
