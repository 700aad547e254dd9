//! Counts, bounds, area and volume, for `shapelight info` and the sidebar.

use std::collections::HashMap;

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use crate::frame::Item;
use crate::mesh::{Size, Solidity};
use crate::shapes::Shape;
use crate::text::{grouped, number, significant, tr};

/// Scripts depend on the names of the fields, here and below.
#[derive(Serialize)]
pub struct Measures {
    pub vertices: u64,
    pub triangles: u64,
    /// All zero without objects.
    pub bounds: Extent,
    pub objects: Vec<ObjectMeasures>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Extent {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Clone, Serialize)]
pub struct ObjectMeasures {
    pub name: String,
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
    /// Whether some of its shells share volume.
    overlapping: bool,
    area: f64,
    /// Zero unless it is closed. Where shells cross, each counts in full.
    volume: f64,
    /// No formula gives it for a model, or a solid that is stretched unevenly.
    exact_area: Option<f64>,
    exact_volume: Option<f64>,
}

impl Extent {
    fn with(self, other: Self) -> Self {
        Self {
            min: DVec3::min(self.min.into(), other.min.into()).into(),
            max: DVec3::max(self.max.into(), other.max.into()).into(),
        }
    }
}

impl Measures {
    pub fn of(items: &[Item]) -> Self {
        // Equal meshes are many, and differ only in their bounds.
        let key = |item: &Item| {
            (item.batch_index, item.instance.stretch().to_cols_array().map(f64::to_bits))
        };
        let different: HashMap<_, _> = items.iter().map(|item| (key(item), item)).collect();
        let sizes: HashMap<_, _> = different
            .into_par_iter()
            .map(|(key, item)| {
                let area = item.mesh().size(item.instance.stretch()).area;
                (key, (area, item.object.shape.as_ref().map(Shape::exact_size)))
            })
            .collect();
        let of_objects: Vec<_> = items.chunk_by(|a, b| a.object.id == b.object.id).collect();
        let solidities = solidities(&of_objects);
        let whole = |items: &&[Item]| {
            let solidity = solidities[&items[0].batch_index];
            let each =
                items.par_iter().map(|it| ObjectMeasures::new(it, solidity, sizes[&key(it)]));
            Vec::from_par_iter(each).into_iter().reduce(ObjectMeasures::with)
        };
        let objects: Vec<_> = of_objects.par_iter().filter_map(whole).collect();
        Self {
            vertices: objects.iter().map(|own| own.vertices).sum(),
            triangles: objects.iter().map(|own| own.triangles).sum(),
            bounds: objects.iter().map(|own| own.bounds).reduce(Extent::with).unwrap_or_default(),
            objects,
        }
    }

    /// Labels with their values, for people.
    pub fn facts(&self) -> Vec<(String, String)> {
        let mut facts = vec![(tr!("Objects"), grouped(self.objects.len() as u64))];
        facts.extend(count_facts(self.vertices, self.triangles, self.bounds));
        facts
    }
}

/// Before the objects' scales, and by the first group of each: objects that share it share all.
fn solidities(objects: &[&[Item]]) -> HashMap<usize, Solidity> {
    let different: HashMap<_, _> = objects.iter().map(|it| (it[0].batch_index, *it)).collect();
    let solidity = |items: &[Item]| {
        let instances = items.par_iter().map(|it| it.batch.mesh_asset.instance(it.instance.inner));
        Solidity::of(instances.collect())
    };
    different.into_par_iter().map(|(batch, items)| (batch, solidity(items))).collect()
}

impl ObjectMeasures {
    /// Of one mesh, but for `solidity`, which is that of the whole object.
    fn new(item: &Item, solidity: Solidity, (area, exact): (f64, Option<Size>)) -> Self {
        let (mesh, scale) = (item.mesh(), item.instance.object.scale.abs());
        let [min, max] = mesh.bounds(item.world_from_mesh()).map(|corner| (corner + 0.0).into());
        let solidity = solidity.scaled(scale.element_product());
        Self {
            name: item.object.name().into(),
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
                .filter(|_| scale.min_element() == scale.max_element())
                .map(|exact| exact.area * scale.x * scale.x),
            exact_volume: exact.map(|exact| exact.volume * scale.element_product()),
        }
    }

    /// With another mesh of the same model.
    fn with(self, other: Self) -> Self {
        Self {
            vertices: self.vertices + other.vertices,
            triangles: self.triangles + other.triangles,
            lines: self.lines + other.lines,
            points: self.points + other.points,
            bounds: self.bounds.with(other.bounds),
            area: self.area + other.area,
            ..self
        }
    }

    pub fn facts(&self) -> Vec<(String, String)> {
        let mut facts = count_facts(self.vertices, self.triangles, self.bounds);
        let loose = [(tr!("Lines"), self.lines), (tr!("Points"), self.points)];
        facts.splice(
            2..2,
            loose.into_iter().filter(|own| own.1 > 0).map(|(label, count)| (label, grouped(count))),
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
        facts
    }
}

fn count_facts(vertices: u64, triangles: u64, bounds: Extent) -> Vec<(String, String)> {
    let reach = DVec3::from(bounds.min).distance(bounds.max.into());
    // Far from the origin, five digits would not tell the two ends apart.
    let digits = |own: f64| 5 + (own.abs() / reach).log10().ceil().clamp(0.0, 10.0) as usize;
    let short = |own: f64| {
        number(if own.abs() < reach * 1e-7 { 0.0 } else { significant(own, digits(own)) })
    };
    let point = |own: [f64; 3]| own.map(short).join(", ");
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
