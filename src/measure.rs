//! Counts, bounds, area and volume, for `shapelight info` and the sidebar.

use std::collections::HashMap;

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use crate::frame::Item;
use crate::mesh::Size;
use crate::scene::Id;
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
    area: f64,
    /// Zero unless it is closed.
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
            (item.group_index, item.placement.stretch().to_cols_array().map(f64::to_bits))
        };
        let different: HashMap<_, _> = items.iter().map(|item| (key(item), item)).collect();
        let sizes: HashMap<_, _> = different
            .into_par_iter()
            .map(|(key, item)| {
                (
                    key,
                    (
                        item.mesh().size(item.placement.stretch()),
                        item.object.shape.as_ref().map(Shape::exact_size),
                    ),
                )
            })
            .collect();
        // Outside the pool's loops, since it uses the pool itself while it holds a lock.
        let closed: Vec<_> = items.iter().map(|item| item.group.solid.is_closed()).collect();
        let meshes: Vec<_> = (items.par_iter().zip(closed))
            .map(|(item, closed)| {
                (item.object.id, ObjectMeasures::new(item, closed, sizes[&key(item)]))
            })
            .collect();
        let whole = |meshes: &[(Id, ObjectMeasures)]| {
            meshes.iter().map(|own| own.1.clone()).reduce(ObjectMeasures::with)
        };
        let objects: Vec<_> = meshes.chunk_by(|a, b| a.0 == b.0).filter_map(whole).collect();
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

impl ObjectMeasures {
    fn new(item: &Item, closed: bool, (size, exact): (Size, Option<Size>)) -> Self {
        let (mesh, scale) = (item.mesh(), item.placement.object.scale.abs());
        let [min, max] = mesh.bounds(item.world_from_mesh()).map(|corner| (corner + 0.0).into());
        let closed = closed && item.placement.stretch().determinant() != 0.0;
        Self {
            name: item.object.name().into(),
            vertices: mesh.positions.len() as u64,
            triangles: mesh.triangles.len() as u64,
            lines: mesh.lines.len() as u64,
            points: mesh.points.len() as u64,
            bounds: Extent { min, max },
            closed,
            area: size.area,
            volume: if closed { size.volume.abs() } else { 0.0 },
            exact_area: exact
                .filter(|_| scale.min_element() == scale.max_element())
                .map(|exact| exact.area * scale.x * scale.x),
            exact_volume: exact.map(|exact| exact.volume * scale.element_product()),
        }
    }

    /// With another mesh of the same model. Lines and points leave a solid closed.
    fn with(self, other: Self) -> Self {
        let closed = [&self, &other].iter().all(|own| own.closed || own.triangles == 0)
            && (self.closed || other.closed);
        Self {
            vertices: self.vertices + other.vertices,
            triangles: self.triangles + other.triangles,
            lines: self.lines + other.lines,
            points: self.points + other.points,
            bounds: self.bounds.with(other.bounds),
            closed,
            area: self.area + other.area,
            volume: if closed { self.volume + other.volume } else { 0.0 },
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
        facts.push((tr!("Area"), beside_exact(self.area, self.exact_area)));
        facts.extend(
            self.closed.then(|| (tr!("Volume"), beside_exact(self.volume, self.exact_volume))),
        );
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
