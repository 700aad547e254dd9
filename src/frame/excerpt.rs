//! The few triangles that can touch one pixel, as a stage of their own. Drawing those gives the
//! same pixel as drawing millions.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, UVec2};

use super::{Frame, Group, Placement, Solid, Surface, View};
use crate::scene::Id;

/// Each group has one place. Except under a custom material, no vertex is shared.
pub struct Excerpt<'a> {
    pub frame: Frame,
    /// For each of its groups.
    origins: Vec<Origin<'a>>,
}

struct Origin<'a> {
    group: &'a Group,
    /// The indices of the triangles, lines or points that were taken.
    elements: Vec<Range<usize>>,
}

/// A triangle, line or point of the whole stage.
pub struct Element {
    pub solid: Arc<Solid>,
    pub surface: Surface,
    /// Among the shape's parts or the model's materials.
    pub part: usize,
    pub id: Id,
    pub placement: Placement,
    pub index: usize,
}

impl Frame {
    /// `pixel` is counted from the top left.
    pub fn excerpt(&self, view: &View, size: UVec2, pixel: UVec2) -> Excerpt<'_> {
        let centre = View::point_of_pixel(pixel, size);
        let (mut origins, mut groups) = (Vec::new(), Vec::new());
        let can_sort = self.stage.can_sort_blended();
        for group in &self.stage.groups {
            let (mesh, hull) = (&group.solid.mesh, &group.solid.hull);
            let width = if mesh.points.is_empty() { 2.0 } else { self.stage.point_size + 1.0 };
            let reach = DVec2::splat(width.into()) / size.as_dvec2();
            let beam = view.beam(centre - reach, centre + reach);
            // Any triangle of a user's shader may get here, and it has to keep its vertices' numbers.
            let custom =
                Vec::from_iter(group.draws.iter().filter(|(own, _)| own.shader().is_some()));
            for &(id, placement) in &group.members {
                let sphere = placement.sphere(hull, self.time);
                for draw in
                    custom.iter().filter(|(own, _)| own.is_displaced() || !beam.misses(sphere))
                {
                    let (draws, members) = (vec![(*draw).clone()], vec![(id, placement)]);
                    groups.push(Group {
                        solid: group.solid.clone(),
                        draws,
                        parts: Vec::new(),
                        members,
                    });
                    origins.push(Origin { group, elements: draw.1.clone() });
                }
                if beam.misses(sphere) || custom.len() == group.draws.len() {
                    continue;
                }
                let elements = mesh.elements_in(&beam.seen_from(placement.matrix(self.time)));
                if !elements.is_empty() {
                    groups.push(group.narrowed(&elements, (id, placement), can_sort));
                    let elements = elements.into_iter().map(|at| at..at + 1).collect();
                    origins.push(Origin { group, elements });
                }
            }
        }
        Excerpt { frame: self.of_groups(groups), origins }
    }

    pub fn alone(&self, element: &Element) -> Self {
        let (solid, at) = match element.surface.shader() {
            Some(_) => (element.solid.clone(), element.index),
            None => (Arc::new(element.solid.narrowed(&[element.index], false)), 0),
        };
        self.of_groups(vec![Group {
            draws: vec![(element.surface.clone(), std::iter::once(at..at + 1).collect())],
            solid,
            parts: Vec::new(),
            members: vec![(element.id, element.placement)],
        }])
    }
}

impl Excerpt<'_> {
    /// The one that has a vertex of one of the excerpt's groups.
    pub fn element(&self, group: usize, vertex: usize) -> Option<Element> {
        let (Origin { group: whole, elements }, (id, placement)) =
            (self.origins.get(group)?, self.frame.stage.groups[group].members[0]);
        let mesh = &whole.solid.mesh;
        let index = elements.iter().cloned().flatten().nth(vertex / mesh.topology().corners())?;
        let has_it = |run: &Range<usize>| run.contains(&index);
        Some(Element {
            solid: whole.solid.clone(),
            surface: whole.draws.iter().find(|(_, runs)| runs.iter().any(has_it))?.0.clone(),
            part: whole.parts[mesh.parts.iter().position(has_it)?],
            id,
            placement,
            index,
        })
    }
}

impl Element {
    pub fn vertices(&self) -> Vec<u32> {
        self.solid.mesh.indices(std::slice::from_ref(&(self.index..self.index + 1))).into()
    }
}

impl Group {
    /// `elements` rise. Custom materials are left out.
    fn narrowed(&self, elements: &[usize], member: (Id, Placement), can_sort: bool) -> Self {
        let place = |index: usize| elements.partition_point(|own| *own < index);
        let built_in = self.draws.iter().filter(|(own, _)| own.shader().is_none());
        let draws = built_in.map(|(surface, runs)| {
            let runs = runs.iter().map(|run| place(run.start)..place(run.end));
            (surface.clone(), Vec::from_iter(runs.filter(|run| !run.is_empty())))
        });
        Self {
            solid: Arc::new(self.solid.narrowed(elements, self.is_sorted(can_sort))),
            draws: draws.filter(|(_, runs)| !runs.is_empty()).collect(),
            parts: Vec::new(),
            members: vec![member],
        }
    }
}

impl Solid {
    /// It is blended in the same order as the whole.
    fn narrowed(&self, elements: &[usize], is_sorted: bool) -> Self {
        let tangents = self.known_tangents().unwrap_or_default();
        Self::new(self.hull, self.mesh.excerpt(elements, tangents)).taken_as_convex(!is_sorted)
    }
}
