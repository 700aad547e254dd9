//! Cascaded shadow maps. A cascade is fitted to neighbouring casters whose shadows are in view, and
//! which the map of all casters would blur. Most scenes need none.

use glam::{DVec2, DVec3};

use super::casters::{Caster, Casters, enclosing};
use super::shadow_view::{SIDE_FOR_ONE, ShadowFitter};
use super::{ResolvedLight, ShadowProjection, ShadowView, View};
use crate::mesh::BoundingSphere;
use crate::scene::light::LightKind;

/// The widest texel that does not look blurred, as a share of the picture's height. It is no count
/// of pixels, so that a picture has the same shadows at every size.
const SHARP_TEXEL: f64 = 1.0 / 240.0;
/// How much wider a texel may be for a lamp with a size, each of whose cascades is many maps.
const PENUMBRA_TOLERANCE: f64 = 2.0;
/// A cascade is at least one part in this many as wide as the next.
const MAX_STEP: f64 = 8.0;
/// The most pieces that a mesh is split into, where the camera sees only a part of it.
const MAX_PIECES: usize = 1024;

/// A caster or a part of one, with the widest texel that its shadow may have.
struct Piece {
    bounds: BoundingSphere,
    max_texel: f64,
}

/// Up to `count` views that are finer than `whole`, the finest first.
pub fn cascades(
    fitter: &ShadowFitter,
    casters: &Casters,
    whole: &ShadowView,
    view: &View,
    count: usize,
) -> Vec<ShadowView> {
    let light = fitter.light;
    let frustum = view.frustum(DVec2::NEG_ONE, DVec2::ONE);
    let is_blurred = |piece: &Piece| {
        let (direction, spread) = shadow_cone(light, piece.bounds);
        whole.texel_at(piece.bounds.centre) > piece.max_texel
            && !frustum.misses_cone(piece.bounds, direction, spread)
    };
    let mut blurred = Vec::new();
    for caster in &casters.fitted {
        blurred.extend(pieces(caster, light, view).into_iter().filter(is_blurred));
    }
    blurred.sort_by(|a, b| a.max_texel.total_cmp(&b.max_texel));

    let mut views = Vec::new();
    for cascades_left in (0..count as i32).rev() {
        let Some(finest) = blurred.first() else { break };
        let all = enclosing(&Vec::from_iter(blurred.iter().map(|piece| piece.bounds)));
        let sharp_radius = finest.max_texel * f64::from(whole.side.max(SIDE_FOR_ONE as u32)) / 2.0;
        // The last cascade takes all that is left.
        let max_radius = match cascades_left {
            0 => f64::INFINITY,
            _ => sharp_radius
                .max(finest.bounds.radius)
                .max(all.radius / MAX_STEP.powi(cascades_left)),
        };
        let mut region = finest.bounds;
        let mut outlined = Vec::new();
        blurred.retain(|piece| {
            let grown = region.with(piece.bounds);
            let fits = outlined.is_empty() || grown.radius <= max_radius;
            if fits {
                region = grown;
                outlined.push(piece.bounds);
            }
            !fits
        });
        outlined.sort_by(|a, b| a.radius.total_cmp(&b.radius));
        // The blur and the bias of the coarser map reach a few of its texels past the outlines.
        let reach = (5.0 * whole.texel_at(region.centre)).min(sharp_radius / 2.0);
        region.radius = 1.03 * region.radius + reach;
        outlined.push(region);
        let mut deep = casters.spheres();
        deep.retain(|sphere| is_in_line(light, *sphere, region));
        let cascade = fitter.fit(&outlined, &deep);
        if cascade.spread != ShadowProjection::Cube && cascade.texel < whole.texel / 1.5 {
            views.push(cascade);
        }
    }
    views
}

/// The caster as one piece, or as many if the camera is so near that its own map would be coarse.
fn pieces(caster: &Caster, light: &ResolvedLight, view: &View) -> Vec<Piece> {
    let eye = view.camera.position;
    let tolerance = light.softness * if light.radius > 0.0 { PENUMBRA_TOLERANCE } else { 1.0 };
    let sharp_texel = |distance: f64| 2.0 * view.camera.half_height_at(distance) * SHARP_TEXEL;
    // Half the resolution that an object gets when it is alone is enough from any distance.
    let object_texel = |bounds: BoundingSphere| 4.0 * bounds.radius / SIDE_FOR_ONE;
    let piece = |bounds: BoundingSphere, distance: f64| Piece {
        bounds,
        max_texel: tolerance * object_texel(bounds).max(sharp_texel(distance - bounds.radius)),
    };

    let Caster { batch, instance, bounds } = *caster;
    let is_close =
        object_texel(bounds) > 4.0 * sharp_texel(eye.distance(bounds.centre) - bounds.radius / 2.0);
    if !is_close || batch.mesh_asset.is_convex() {
        let (direction, _) = shadow_cone(light, bounds);
        let along = (eye - bounds.centre).dot(direction).max(0.0);
        return vec![piece(bounds, eye.distance(bounds.centre + direction * along))];
    }
    let matrix = instance.matrix();
    let boxes = batch.mesh_asset.clusters().bounding_boxes(MAX_PIECES);
    let spheres = boxes.map(|bounding_box| bounding_box.transformed(matrix).sphere());
    let spheres = spheres.filter(|sphere| sphere.radius > 0.0);
    spheres.map(|sphere| piece(sphere, eye.distance(sphere.centre))).collect()
}

/// The direction of a sphere's shadow, and the sine of the angle by which the shadow widens.
fn shadow_cone(light: &ResolvedLight, sphere: BoundingSphere) -> (DVec3, f64) {
    if light.kind == LightKind::Directional {
        return (light.direction, light.radius);
    }
    let offset = sphere.centre - light.position;
    (offset.normalize_or(DVec3::Y), (sphere.radius + light.radius) / offset.length())
}

/// Whether `sphere` may show in the square map of `region`.
fn is_in_line(light: &ResolvedLight, sphere: BoundingSphere, region: BoundingSphere) -> bool {
    // The corners of the square, and its margin, reach beyond the region.
    const REACH: f64 = 2.0;
    let (direction, spread) = shadow_cone(light, region);
    let offset = sphere.centre - region.centre;
    let width = REACH * (region.radius + spread * offset.dot(direction).abs());
    offset.reject_from_normalized(direction).length() <= sphere.radius + width
}
