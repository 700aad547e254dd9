//! Normals that do not belong to their surface.

use std::rc::Rc;

use foldhash::HashMap;
use glam::DVec3;

use super::attributes::replacing;
use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::analysis::{Analyses, GeometryKey, Surface};
use crate::capture::frame::{Attribute, Buffer, Draw};
use crate::explain::percent;
use crate::text::{fixed, tr};

/// The most vertices that are given new normals.
const MAX_VERTICES: usize = 1 << 22;

/// What is wrong with a mesh's normals, and an array of right ones.
struct Verdict {
    cause: String,
    normals: Attribute,
    /// Whether they only point inward, as those of a room should.
    point_inward: bool,
}

pub fn check(investigation: &mut Investigation) {
    let mut known = HashMap::<GeometryKey, Option<Rc<Verdict>>>::default();
    investigation.each_draw(|analyses, _, draw| {
        let verdict = known.entry(GeometryKey::of(draw)).or_insert_with(|| bad_normals(analyses, draw).map(Rc::new)).clone()?;
        if verdict.point_inward && analyses.surface(draw)?.shows_inside(&analyses.projected(draw)?) {
            return None;
        }
        let advice = tr!("Give each vertex the unit normal that points out of the surface. For a counter-clockwise triangle it is normalize(cross(b - a, c - a)).");
        let origin = draw.geometry.attribute(verdict.normals.location)?.buffer.as_ref()?.origin.as_ref();
        let suspicion = Suspicion::new("bad-normals", verdict.cause.clone(), advice).at(origin);
        Some(suspicion.cured(draw, replacing(vec![verdict.normals.clone()])))
    });
}

fn bad_normals(analyses: &mut Analyses, draw: &Draw) -> Option<Verdict> {
    let (name, normals) = analyses.normals(draw)?;
    let surface = analyses.surface(draw).filter(|surface| {
        !surface.faces.is_empty()
            && draw.geometry.vertex_end() <= MAX_VERTICES.min(normals.capacity())
    })?;
    let (signed, unsigned) = surface.alignment(normals);
    let is_null = |vertex: &u32| {
        normals.value(*vertex).is_none_or(|normal| !normal.truncate().length().is_normal())
    };
    let null_count = surface.faces.iter().filter(|face| face.vertices.iter().all(is_null)).count();
    let mut point_inward = false;
    let cause = if 10 * null_count > surface.faces.len() {
        tr!(
            "The normals in `{name}` are zero or NaN on {count} of {all} triangles.",
            name = name,
            count = null_count,
            all = surface.faces.len()
        )
    } else if !surface.has_normals(normals) {
        tr!(
            "The normals in `{name}` are not perpendicular to their triangles: they are off by about {angle}°.",
            name = name,
            angle = fixed(unsigned.acos().to_degrees(), 0)
        )
    } else if signed * surface.outwardness() < 0.7 * unsigned
        && surface.is_nearly_closed
        && surface.outwardness() != 0.0
    {
        point_inward = true;
        let share = (1.0 - signed * surface.outwardness() / unsigned) / 2.0;
        tr!(
            "The normals in `{name}` point into the mesh on {share} of its surface.",
            name = name,
            share = percent(share)
        )
    } else {
        return None;
    };
    let outward = if surface.outwardness() == 0.0 { 1.0 } else { surface.outwardness() };
    let normals = recomputed(&surface, normals, draw.geometry.vertex_end(), outward);
    Some(Verdict { cause, normals, point_inward })
}

/// An array of the mean normal of the faces at each vertex.
fn recomputed(surface: &Surface, old: &Attribute, count: usize, outward: f64) -> Attribute {
    let mut sums = vec![DVec3::ZERO; count];
    for face in &surface.faces {
        face.vertices
            .iter()
            .for_each(|vertex| sums[*vertex as usize] += outward * face.sign() * face.normal());
    }
    let normals = Vec::from_iter(sums.iter().map(|sum| sum.normalize_or_zero().as_vec3()));
    let buffer = Buffer { bytes: bytemuck::cast_slice(&normals).into(), ..Buffer::default() };
    Attribute {
        buffer: Some(buffer.into()),
        size: 3,
        data_type: glow::FLOAT,
        stride: 0,
        offset: 0,
        ..old.clone()
    }
}
