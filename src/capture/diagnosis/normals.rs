//! Normals that do not belong to their surface.

use std::rc::Rc;

use foldhash::HashMap;
use glam::DVec3;

use super::attributes::replacing;
use super::investigation::Investigation;
use super::pictures::Change;
use super::suspicion::Suspicion;
use crate::capture::analysis::{Analyses, GeometryKey, Surface};
use crate::capture::frame::{Attribute, Draw};
use crate::explain::percent;
use crate::problem::Result;
use crate::text::{fixed, tr};

/// The most vertices that are given new normals.
const MAX_VERTICES: usize = 1 << 22;
/// A cure darkens the picture if it takes so many times as much light as it adds.
const MIN_LOSS_TO_GAIN: u64 = 3;

/// What is wrong with a mesh's normals, and an array of right ones.
struct Verdict {
    cause: String,
    normals: Attribute,
    /// Whether they only point inward, as those of a room should.
    point_inward: bool,
}

pub fn check(investigation: &mut Investigation) -> Result<()> {
    let mut known = HashMap::<GeometryKey, Option<Rc<Verdict>>>::default();
    let mut doubtful = Vec::new();
    investigation.each_draw(|analyses, _, draw| {
        let verdict = known.entry(GeometryKey::of(draw)).or_insert_with(|| bad_normals(analyses, draw).map(Rc::new)).clone()?;
        if verdict.point_inward && analyses.surface(draw)?.shows_inside(&analyses.projected(draw)?) {
            return None;
        }
        let advice = tr!("Give each vertex the unit normal that points out of the surface. For a counter-clockwise triangle it is normalize(cross(b - a, c - a)).");
        let origin = draw.geometry.attribute(verdict.normals.location)?.buffer.as_ref()?.origin.as_ref();
        let suspicion = Suspicion::new("bad-normals", verdict.cause.clone(), advice).at(origin);
        let suspicion = suspicion.cured(draw, replacing(vec![verdict.normals.clone()]));
        if points_inward(analyses, draw) && analyses.program(draw).usage.may_reverse_light() {
            doubtful.push(suspicion);
            return None;
        }
        Some(suspicion)
    });
    for suspicion in Suspicion::joined(doubtful) {
        let is_meant = darkens(&investigation.change_by(&suspicion)?);
        investigation.suspect((!is_meant).then_some(suspicion));
    }
    Ok(())
}

/// Whether all of a mesh's normals point into it, though it is seen from without.
pub fn points_inward(analyses: &mut Analyses, draw: &Draw) -> bool {
    let Some(((_, normals), surface)) = analyses.normals(draw).zip(analyses.surface(draw)) else {
        return false;
    };
    let (signed, unsigned) = surface.alignment(normals);
    signed * surface.outwardness() < -0.95 * unsigned
        && analyses.projected(draw).is_some_and(|projected| !surface.shows_inside(&projected))
}

/// Whether a cure takes the light from the side that is seen. Inward normals then suit a reversed light.
fn darkens(Change { before, after }: &Change) -> bool {
    let (lost, gained) =
        before.iter().zip(after.iter()).fold((0, 0), |(lost, gained), (old, new)| {
            (
                lost + u64::from(old.saturating_sub(*new)),
                gained + u64::from(new.saturating_sub(*old)),
            )
        });
    lost > MIN_LOSS_TO_GAIN * gained
}

fn bad_normals(analyses: &mut Analyses, draw: &Draw) -> Option<Verdict> {
    let (name, normals) = analyses.normals(draw)?;
    let surface = analyses.surface(draw).filter(|surface| {
        !surface.faces.is_empty() && draw.geometry.vertex_end() <= normals.capacity()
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
    let normals = recomputed(&surface, normals, draw.geometry.vertex_end())?;
    Some(Verdict { cause, normals, point_inward })
}

/// An array of the mean normal of the faces at each vertex, unless the vertices are too many.
pub fn recomputed(surface: &Surface, old: &Attribute, count: usize) -> Option<Attribute> {
    (count <= MAX_VERTICES).then_some(())?;
    let outward = if surface.outwardness() < 0.0 { -1.0 } else { 1.0 };
    let mut sums = vec![DVec3::ZERO; count];
    for face in &surface.faces {
        face.vertices
            .iter()
            .for_each(|vertex| sums[*vertex as usize] += outward * face.sign() * face.normal());
    }
    Some(old.with_floats(sums.iter().map(|sum| sum.normalize_or_zero().as_vec3().to_array())))
}
