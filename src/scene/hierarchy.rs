//! The tree that the objects' parents make.

use foldhash::{HashMap, HashSet};

use super::{Id, Object, Scene, Transform, VISIBLE, WorldTransform};
use crate::problem::Problem;
use crate::text::{excerpt, tr};

/// The most ancestors that an object can have.
pub const MAX_DEPTH: usize = 100;

/// A scene's tree, by the indices of its objects.
pub struct Hierarchy {
    indices: HashMap<Id, usize>,
    pub parents: Vec<Option<usize>>,
    /// The objects, each after its parent. Those in or under a loop are missing.
    pub order: Vec<usize>,
    /// Whether each object and all its ancestors are visible.
    pub is_shown: Vec<bool>,
}

impl Hierarchy {
    pub fn of(scene: &Scene) -> Self {
        let objects = &scene.objects;
        let indices = HashMap::from_iter(objects.iter().map(|object| object.id).zip(0..));
        let parents =
            Vec::from_iter(objects.iter().map(|object| indices.get(&object.parent?).copied()));
        let mut children = HashMap::<usize, Vec<usize>>::default();
        let mut order = Vec::new();
        for (index, parent) in parents.iter().enumerate() {
            parent.map_or(&mut order, |parent| children.entry(parent).or_default()).push(index);
        }
        let mut is_shown = vec![false; objects.len()];
        let mut next = 0;
        while let Some(&index) = order.get(next) {
            is_shown[index] = objects[index].settings.get(&VISIBLE)
                && parents[index].is_none_or(|parent| is_shown[parent]);
            order.extend(children.remove(&index).into_iter().flatten());
            next += 1;
        }
        Self { indices, parents, order, is_shown }
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.indices.get(&id).copied()
    }

    /// The object at `index`, and then its ancestors.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(index), |index| self.parents[*index])
    }

    /// Each object's world transform, from its transform within its parent.
    pub fn world_transforms(&self, locals: &[Transform]) -> Vec<WorldTransform> {
        let mut world = vec![WorldTransform::IDENTITY; locals.len()];
        for &index in &self.order {
            world[index] = match self.parents[index] {
                Some(parent) => world[parent].of_child(&locals[index]),
                None => locals[index].into(),
            };
        }
        world
    }
}

impl Scene {
    /// The parent of an object or a light.
    pub fn parent_of(&self, id: Id) -> Option<Id> {
        self.object(id).map_or_else(|| self.light(id)?.parent, |object| object.parent)
    }

    /// The ancestors of an object or a light, from its parent upward.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = &Object> {
        let first = self.parent_of(id).and_then(|parent| self.object(parent));
        std::iter::successors(first, |object| self.object(object.parent?)).take(MAX_DEPTH + 1)
    }

    /// Whether an object or a light and all its ancestors are visible.
    pub fn is_shown(&self, id: Id) -> bool {
        !self.is_hidden(id) && self.ancestors(id).all(|object| object.settings.get(&VISIBLE))
    }

    /// The objects and then the lights that have this parent.
    pub fn children(&self, parent: Option<Id>) -> impl Iterator<Item = Id> {
        let objects = self.objects.iter().map(|object| (object.id, object.parent));
        let lights = self.lights().iter().map(|light| (light.id, light.parent));
        objects.chain(lights).filter(move |(_, own)| *own == parent).map(|(id, _)| id)
    }

    /// Some objects and lights with all that lies under them.
    pub fn subtrees(&self, roots: &[Id]) -> HashSet<Id> {
        let mut members = HashSet::from_iter(roots.iter().copied());
        let is_member =
            |members: &HashSet<Id>, id: Option<Id>| id.is_some_and(|id| members.contains(&id));
        if self.objects.iter().any(|object| is_member(&members, object.parent)) {
            for object in Hierarchy::of(self).order.iter().map(|index| &self.objects[*index]) {
                members.extend(is_member(&members, object.parent).then_some(object.id));
            }
        }
        for light in self.lights() {
            members.extend(is_member(&members, light.parent).then_some(light.id));
        }
        members
    }

    /// The world transform of an object at `time`, or the identity for `None`.
    pub fn world_transform(&self, object: Option<Id>, time: f64) -> WorldTransform {
        let Some(object) = object.and_then(|id| self.object(id)) else {
            return WorldTransform::IDENTITY;
        };
        self.world_transform(object.parent, time).of_child(&object.transform_at(&self.tracks, time))
    }

    /// Fails if parents form a loop or are nested too deeply. The error has the object's index.
    pub fn check_hierarchy(&self) -> Result<(), (usize, Problem)> {
        if self.objects.iter().all(|object| object.parent.is_none()) {
            return Ok(());
        }
        let hierarchy = Hierarchy::of(self);
        let mut depths = vec![None; self.objects.len()];
        for &index in &hierarchy.order {
            let depth = hierarchy.parents[index]
                .and_then(|parent| depths[parent])
                .map_or(0, |above| above + 1);
            if depth > MAX_DEPTH {
                let cause =
                    tr!("The objects are nested more than {limit} deep.", limit = MAX_DEPTH);
                return Err((index, Problem::new(cause, tr!("Take some groups out."))));
            }
            depths[index] = Some(depth);
        }
        let Some(unreached) = depths.iter().position(Option::is_none) else { return Ok(()) };
        // After as many steps as there are objects, the walk is within the loop.
        let member = hierarchy.lineage(unreached).nth(depths.len()).unwrap_or(unreached);
        let length = hierarchy.lineage(member).skip(1).take_while(|index| *index != member).count();
        let names = hierarchy.lineage(member).take((length + 2).min(8));
        let names =
            Vec::from_iter(names.map(|index| format!("`{}`", excerpt(self.objects[index].name()))));
        let cause = tr!("The parents form a loop: {names}.", names = names.join(" → "));
        Err((
            member,
            Problem::new(
                cause,
                tr!("An object cannot lie under itself. Give one of them another `parent`."),
            ),
        ))
    }
}
