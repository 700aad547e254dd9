//! Counts, bounds, area and volume, for `shapelight info` and the sidebar.

mod contents;

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use self::contents::ModelContents;
use crate::frame::{Item, RenderScene};
use crate::mesh::{Size, Solidity};
use crate::scene::object::COMBINE;
use crate::scene::{Hierarchy, Id, Object, Scene};
use crate::shapes::Shape;
use crate::text::{grouped, number, significant, tr};

/// The counts and bounds of a whole scene, and the measures of each object.
///
/// The field names are JSON keys that scripts depend on.
#[derive(Serialize)]
pub struct Measures {
    pub vertices: u64,
    pub triangles: u64,
    /// The bounds of all objects together. All zero if there are no objects.
    pub bounds: Extent,
    pub objects: Vec<ObjectMeasures>,
}

/// An axis-aligned bounding box in world space. The field names are JSON keys that scripts depend
/// on.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Extent {
    min: [f64; 3],
    max: [f64; 3],
}

/// The counts, topology, area and volume of one object.
///
/// The field names are JSON keys that scripts depend on.
#[derive(Clone, Default, Serialize)]
pub struct ObjectMeasures {
    pub name: String,
    parent: Option<String>,
    /// Whether the object is a group that is no solid. Its bounds are then those of its descendants, and its
    /// counts are 0.
    group: bool,
    /// How a solid is made of its children, which are not listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    combine: Option<&'static str>,
    vertices: u64,
    triangles: u64,
    lines: u64,
    points: u64,
    bounds: Extent,
    closed: bool,
    shells: usize,
    holes: usize,
    non_manifold_edges: usize,
    inside_out_shells: usize,
    /// Whether some of the object's shells share volume.
    overlapping: bool,
    area: f64,
    /// The enclosed volume, or zero if the mesh is not closed. Overlapping shells each count in
    /// full.
    volume: f64,
    /// The area by the shape's formula. `None` for a model, or for a shape with a non-uniform
    /// scale.
    exact_area: Option<f64>,
    /// The volume by the shape's formula. `None` for a model.
    exact_volume: Option<f64>,
    #[serde(flatten)]
    model: Option<ModelContents>,
}

impl Extent {
    fn union(self, other: Self) -> Self {
        Self {
            min: DVec3::min(self.min.into(), other.min.into()).into(),
            max: DVec3::max(self.max.into(), other.max.into()).into(),
        }
    }
}

impl Measures {
    /// Measures a posed render scene, or `only` one object with its descendants.
    pub fn of(scene: &Scene, render_scene: &RenderScene, only: Option<Id>) -> Self {
        let scene = &*scene.at(render_scene.time);
        let items = &render_scene.items(scene, only);
        // Many instances share a mesh and a stretch, and differ only in their bounds.
        let key = |item: &Item| {
            (item.batch_index, item.instance.stretch().to_cols_array().map(f64::to_bits))
        };
        let distinct: HashMap<_, _> = items.iter().map(|item| (key(item), item)).collect();
        let sizes: HashMap<_, _> = distinct
            .into_par_iter()
            .map(|(key, item)| {
                let area = item.mesh().size(item.instance.stretch()).area;
                (key, (area, item.object.shape.as_ref().and_then(Shape::exact_size)))
            })
            .collect();
        let items_by_object: Vec<_> = items.chunk_by(|a, b| a.object.id == b.object.id).collect();
        let solidities = solidities(&items_by_object);
        let measure_object = |items: &&[Item]| {
            let solidity = solidities[&items[0].batch_index];
            let meshes =
                items.par_iter().map(|item| ObjectMeasures::new(item, solidity, sizes[&key(item)]));
            let whole = Vec::from_par_iter(meshes).into_iter().reduce(ObjectMeasures::merged)?;
            let id = items[0].object.id;
            let model = render_scene.models.get(&id).map(|loaded| ModelContents::of(loaded));
            Some((id, ObjectMeasures { model, ..whole }))
        };
        let measured: HashMap<_, _> =
            items_by_object.par_iter().filter_map(measure_object).collect();
        let bounds = measured.values().map(|object| object.bounds).reduce(Extent::union);
        let objects = with_groups(scene, measured, only);
        Self {
            vertices: objects.iter().map(|object| object.vertices).sum(),
            triangles: objects.iter().map(|object| object.triangles).sum(),
            bounds: bounds.unwrap_or_default(),
            objects,
        }
    }

    /// The scene's measures as labels and formatted values, for display.
    pub fn facts(&self) -> Vec<(String, String)> {
        let mut facts = vec![(tr!("Objects"), grouped(self.objects.len() as u64))];
        facts.extend(count_facts(self.vertices, self.triangles, self.bounds));
        facts
    }
}

/// The measured objects and the visible groups in the scene's order, each with its parent's name.
fn with_groups(
    scene: &Scene,
    mut measured: HashMap<Id, ObjectMeasures>,
    only: Option<Id>,
) -> Vec<ObjectMeasures> {
    let hierarchy = Hierarchy::of(scene);
    let mut extents =
        Vec::from_iter(scene.objects.iter().map(|object| Some(measured.get(&object.id)?.bounds)));
    for &index in hierarchy.order.iter().rev() {
        if let Some(parent) = hierarchy.parents[index] {
            extents[parent] =
                extents[parent].into_iter().chain(extents[index]).reduce(Extent::union);
        }
    }
    let outside = only.and_then(|id| scene.parent_of(id));
    let entry = |(index, object): (usize, &Arc<Object>)| {
        let group = || {
            let is_wanted = only
                .is_none_or(|id| hierarchy.lineage(index).any(|own| scene.objects[own].id == id));
            let within = hierarchy.lineage(index).map(|own| &scene.objects[own]);
            let mut above = within.take_while(|own| Some(own.id) != outside).skip(1);
            (object.is_group()
                && hierarchy.is_shown[index]
                && is_wanted
                && !above.any(|own| own.boolean().is_some()))
            .then(|| ObjectMeasures {
                name: object.name().into(),
                group: true,
                bounds: extents[index].unwrap_or_default(),
                ..ObjectMeasures::default()
            })
        };
        let parent = hierarchy.parents[index].map(|parent| scene.objects[parent].name().into());
        Some(ObjectMeasures { parent, ..measured.remove(&object.id).or_else(group)? })
    };
    scene.objects.iter().enumerate().filter_map(entry).collect()
}

/// The solidity of each object before its scale is applied, keyed by the index of its first batch.
/// Objects that share their first batch share all of them.
fn solidities(objects: &[&[Item]]) -> HashMap<usize, Solidity> {
    let distinct: HashMap<_, _> =
        objects.iter().map(|items| (items[0].batch_index, *items)).collect();
    let solidity = |items: &[Item]| {
        let instances =
            items.par_iter().map(|item| item.batch.mesh_asset.instance(item.instance.inner));
        Solidity::of(instances.collect())
    };
    distinct.into_par_iter().map(|(batch, items)| (batch, solidity(items))).collect()
}

impl ObjectMeasures {
    /// Measures one mesh of an object. `solidity` is that of the whole object.
    fn new(item: &Item, solidity: Solidity, (area, exact): (f64, Option<Size>)) -> Self {
        let mesh = item.mesh();
        let transform = item.instance.object;
        let [min, max] = mesh.bounds(item.world_from_mesh()).map(|corner| (corner + 0.0).into());
        let solidity = solidity.scaled(transform.volume_scale());
        Self {
            name: item.object.name().into(),
            combine: item.object.boolean().map(|_| item.object.settings.get(&COMBINE).word()),
            vertices: mesh.positions.len() as u64,
            triangles: mesh.triangles.len() as u64,
            lines: mesh.lines.len() as u64,
            points: mesh.points.len() as u64,
            bounds: Extent { min, max },
            closed: solidity.is_closed(),
            shells: solidity.shells,
            holes: solidity.holes,
            non_manifold_edges: solidity.non_manifold_edges,
            inside_out_shells: solidity.inside_out,
            overlapping: solidity.overlaps,
            area,
            volume: if solidity.is_closed() { solidity.volume } else { 0.0 },
            exact_area: exact
                .zip(transform.uniform_scale())
                .map(|(exact, scale)| exact.area * scale * scale),
            exact_volume: exact.map(|exact| exact.volume * transform.volume_scale()),
            ..Self::default()
        }
    }

    /// Adds the measures of another mesh of the same model.
    fn merged(self, other: Self) -> Self {
        Self {
            vertices: self.vertices + other.vertices,
            triangles: self.triangles + other.triangles,
            lines: self.lines + other.lines,
            points: self.points + other.points,
            bounds: self.bounds.union(other.bounds),
            area: self.area + other.area,
            ..self
        }
    }

    pub fn facts(&self) -> Vec<(String, String)> {
        let mut facts = count_facts(self.vertices, self.triangles, self.bounds);
        let parent = self.parent.clone().map(|parent| (tr!("Parent"), parent));
        if self.group {
            return parent.into_iter().chain(facts.split_off(2)).collect();
        }
        let loose = [(tr!("Lines"), self.lines), (tr!("Points"), self.points)];
        facts.splice(
            2..2,
            loose
                .into_iter()
                .filter(|(_, count)| *count > 0)
                .map(|(label, count)| (label, grouped(count))),
        );
        facts.push((tr!("Closed"), if self.closed { tr!("Yes") } else { tr!("No") }));
        let counts = [
            (tr!("Shells"), if self.shells > 1 { self.shells } else { 0 }),
            (tr!("Holes"), self.holes),
            (tr!("Bad edges"), self.non_manifold_edges),
            (tr!("Inside out"), self.inside_out_shells),
        ];
        let counts = counts.into_iter().filter(|(_, count)| *count > 0);
        facts.extend(counts.map(|(label, count)| (label, grouped(count as u64))));
        facts.push((tr!("Area"), beside_exact(self.area, self.exact_area)));
        facts.extend(
            self.closed.then(|| (tr!("Volume"), beside_exact(self.volume, self.exact_volume))),
        );
        if self.overlapping {
            let remark = if self.closed {
                tr!("Shells overlap, so the volume may count some space twice")
            } else {
                tr!("Shells overlap")
            };
            facts.push((tr!("Overlap"), remark));
        }
        facts.extend(self.model.iter().flat_map(ModelContents::facts));
        parent.into_iter().chain(facts).collect()
    }
}

fn count_facts(vertices: u64, triangles: u64, bounds: Extent) -> Vec<(String, String)> {
    let diagonal = DVec3::from(bounds.min).distance(bounds.max.into());
    // Far from the origin, five digits would not tell the two ends apart.
    let digits = |value: f64| 5 + (value.abs() / diagonal).log10().ceil().clamp(0.0, 10.0) as usize;
    let short = |value: f64| {
        number(if value.abs() < diagonal * 1e-7 { 0.0 } else { significant(value, digits(value)) })
    };
    let point = |point: [f64; 3]| point.map(short).join(", ");
    vec![
        (tr!("Vertices"), grouped(vertices)),
        (tr!("Triangles"), grouped(triangles)),
        (
            tr!("Size"),
            (DVec3::from(bounds.max) - DVec3::from(bounds.min)).to_array().map(short).join(" × "),
        ),
        (tr!("Lowest"), point(bounds.min)),
        (tr!("Highest"), point(bounds.max)),
    ]
}

fn beside_exact(found: f64, exact: Option<f64>) -> String {
    let value = number(significant(found, 6));
    let Some(error) = exact.filter(|exact| *exact > 0.0).map(|exact| found / exact - 1.0) else {
        return value;
    };
    let percent = number(significant(100.0 * error.abs(), 2));
    match error {
        ..-2e-7 => tr!("{value} ({percent}% below exact)", value = value, percent = percent),
        2e-7.. => tr!("{value} ({percent}% above exact)", value = value, percent = percent),
        _ => tr!("{value} (exact)", value = value),
    }
}
