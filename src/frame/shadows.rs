//! How each light with shadows looks at the objects, so that its map is spent where shadows can be.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::dcamera::rh::proj::opengl::{orthographic, perspective};
use glam::{DMat3, DMat4, DQuat, DVec2, DVec3, UVec2};

use super::{
    Alpha, Frame, InstanceBatch, InstanceTransform, ResolvedLight, TextureBinding, TextureSlot,
};
use crate::mesh::Bounds;
use crate::scene::light::LightKind;

/// The side of the square that one light's map lies in.
pub const SHADOW_MAP_SIDE: u32 = 2048;
/// The texels round a map's edge that the filter of `shadows.glsl` can reach.
const MARGIN: f64 = 4.0;
/// The side of the map of one object alone.
const SIDE_FOR_ONE: f64 = 512.0;
/// How much wider the blur of a soft light is, in texels.
const WIDE_BLUR: f64 = 1.32;
/// A wider half-angle takes six faces.
const WIDEST_CONE: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spread {
    Parallel,
    Cone,
    Cube,
}

/// Equal ones give the same map.
#[derive(Clone, PartialEq)]
pub struct ShadowView {
    pub spread: Spread,
    pub origin: DVec3,
    /// From world axes at the origin, or for a cube from a face's own axes.
    pub projection: DMat4,
    /// Of each face, in texels.
    pub side: u32,
    /// The width of a texel, at a distance of 1 unless the rays are parallel.
    pub texel: f64,
    /// A digest of what the map shows. It holds addresses, so it is good while its stage lives.
    content: u64,
}

#[derive(Clone, Copy)]
struct Caster<'a> {
    batch: &'a InstanceBatch,
    instance: &'a InstanceTransform,
    bounds: Bounds,
}

impl Frame {
    /// For each of the stage's last lights, which are those with shadows.
    pub fn shadow_views(&self) -> Vec<ShadowView> {
        let lights = self.render_scene.lights.iter().filter(|light| light.casts_shadows);
        lights.map(|light| self.shadow_view(&light.in_world(&self.camera))).collect()
    }

    fn shadow_view(&self, light: &ResolvedLight) -> ShadowView {
        let casters =
            self.render_scene.batches.iter().filter(|batch| batch.casts_shadows()).flat_map(
                |batch| {
                    batch.instances.iter().map(move |(_, instance)| Caster {
                        batch,
                        instance,
                        bounds: instance.sphere(&batch.mesh_asset.bounding_box, self.time),
                    })
                },
            );
        let mut casters: Vec<_> =
            casters.filter(|own| own.bounds.radius > 0.0 && reaches(light, own.bounds)).collect();
        let content = casters.iter().fold(0u64, |sum, own| sum.wrapping_add(own.digest(self.time)));

        // A shadow between two objects lies within the outline of each, and a convex one casts none
        // on itself. So a wide ground need not be in the frame.
        casters.sort_by(|a, b| a.bounds.radius.total_cmp(&b.bounds.radius));
        if casters.len() > 1 && self.render_scene.floor.is_none() {
            casters.pop_if(|largest| largest.batch.mesh_asset.is_convex());
        }
        let spheres: Vec<_> = casters.iter().map(|own| own.bounds).collect();
        let spheres = if spheres.is_empty() { &[Bounds::UNIT][..] } else { &spheres };
        let all = spheres.iter().rev().copied().reduce(Bounds::with).unwrap_or(Bounds::UNIT);
        let side_within = |most: u32| {
            let side = (SIDE_FOR_ONE * all.radius / spheres[0].radius).min(most.into());
            ((side / light.softness * if light.has_wide_blur() { WIDE_BLUR } else { 1.0 }) as u32)
                .min(most)
        };
        let view = match light.kind {
            LightKind::Directional => {
                parallel(light, spheres, all, side_within(self.render_scene.shadow_side))
            }
            _ => match narrowest_cone(light, all) {
                Some((axis, angle)) => diverging(
                    light,
                    spheres,
                    Some(axis),
                    angle.tan(),
                    side_within(self.render_scene.shadow_side),
                ),
                None => diverging(
                    light,
                    spheres,
                    None,
                    1.0,
                    side_within(self.render_scene.shadow_side / 3),
                ),
            },
        };
        ShadowView { content, ..view }
    }
}

impl InstanceBatch {
    /// Points and lines have no width to block light with.
    pub fn casts_shadows(&self) -> bool {
        !self.mesh_asset.mesh.triangles.is_empty()
    }
}

impl ResolvedLight {
    /// It takes over twice as long, and hides the steps of a coarse map.
    pub fn has_wide_blur(&self) -> bool {
        self.softness > 1.0
    }
}

fn reaches(light: &ResolvedLight, sphere: Bounds) -> bool {
    let way = sphere.centre - light.position;
    light.kind != LightKind::Spot
        || way.length() <= sphere.radius
        || way.angle_between(light.direction) <= light.outer + (sphere.radius / way.length()).asin()
}

/// The spot's own, or the one round the objects: its axis and its half-angle.
fn narrowest_cone(light: &ResolvedLight, all: Bounds) -> Option<(DVec3, f64)> {
    let way = all.centre - light.position;
    let round_all =
        (way.length() > all.radius).then(|| (way.normalize(), (all.radius / way.length()).asin()));
    let own = (light.kind == LightKind::Spot).then_some((light.direction, light.outer.max(1e-3)));
    round_all
        .into_iter()
        .chain(own)
        .filter(|cone| cone.1 < WIDEST_CONE)
        .min_by(|a, b| a.1.total_cmp(&b.1))
}

fn with_margin(half_width: f64, side: u32) -> f64 {
    half_width * f64::from(side) / (f64::from(side) - 2.0 * MARGIN)
}

fn parallel(light: &ResolvedLight, spheres: &[Bounds], all: Bounds, side: u32) -> ShadowView {
    let turn = DQuat::from_rotation_arc(light.direction, DVec3::NEG_Z);
    let (low, high) = spheres.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), own| {
        let centre = (turn * (own.centre - all.centre)).truncate();
        (low.min(centre - own.radius), high.max(centre + own.radius))
    });
    let (half, depth) = (with_margin((high - low).max_element() / 2.0, side), all.radius * 1.1);
    let [low, high] = [-half, half].map(|step| low.midpoint(high) + step);
    let projection =
        orthographic(low.x, high.x, low.y, high.y, -depth, depth) * DMat4::from_quat(turn);
    ShadowView {
        spread: Spread::Parallel,
        origin: all.centre,
        projection,
        side,
        texel: 2.0 * half / f64::from(side),
        content: 0,
    }
}

/// Without an axis, it is a cube.
fn diverging(
    light: &ResolvedLight,
    spheres: &[Bounds],
    axis: Option<DVec3>,
    slope: f64,
    side: u32,
) -> ShadowView {
    let slope = with_margin(slope, side);
    let texel = 2.0 * slope / f64::from(side);
    let distance = |own: &Bounds| own.centre.distance(light.position);
    let far = spheres.iter().map(|own| distance(own) + own.radius).fold(0.0, f64::max) * 1.1;
    let nearest = spheres.iter().map(|own| distance(own) - own.radius).fold(far, f64::min);
    // With the near plane any nearer, a step of 24-bit depth would be longer than a texel is wide.
    let near = (nearest / 3.0).max(far * 4e-7 / texel).min(far / 2.0);
    let turn = axis.map_or(DQuat::IDENTITY, |axis| DQuat::from_rotation_arc(axis, DVec3::NEG_Z));
    let projection = perspective(2.0 * slope.atan(), 1.0, near, far) * DMat4::from_quat(turn);
    let spread = if axis.is_some() { Spread::Cone } else { Spread::Cube };
    ShadowView { spread, origin: light.position, projection, side, texel, content: 0 }
}

impl ShadowView {
    /// The lower left texel of each face, with its matrix from world axes at the origin.
    pub fn faces(&self) -> Vec<(UVec2, DMat4)> {
        if self.spread != Spread::Cube {
            return vec![(UVec2::ZERO, self.projection)];
        }
        let face = |index: u32| {
            let (tile, axis) = (UVec2::new(index % 3, index / 3), |step| {
                DVec3::AXES[((index + step) % 3) as usize]
            });
            let backward = if tile.y == 0 { -axis(0) } else { axis(0) };
            let turn = DMat3::from_cols(axis(1), axis(2), backward).transpose();
            (tile * self.side, self.projection * DMat4::from_mat3(turn))
        };
        (0..6).map(face).collect()
    }
}

impl Caster<'_> {
    fn digest(&self, time: f64) -> u64 {
        let mut hasher = DefaultHasher::new();
        Arc::as_ptr(&self.batch.mesh_asset).hash(&mut hasher);
        bytemuck::bytes_of(&self.instance.matrix(time).to_cols_array()).hash(&mut hasher);
        for (surface, runs) in self.batch.draws.iter().filter(|(own, _)| own.alpha != Alpha::Opaque)
        {
            for map in [TextureSlot::Color, TextureSlot::Opacity].map(|slot| surface.map(slot)) {
                let own = map.map(|TextureBinding { image, channel, sampling }| {
                    let lie = sampling.map_from_uv().to_cols_array().map(f32::to_bits);
                    (
                        Arc::as_ptr(image),
                        channel,
                        sampling.filter,
                        sampling.wrap,
                        sampling.uses_second_uvs,
                        lie,
                    )
                });
                own.hash(&mut hasher);
            }
            (runs, [surface.opacity, surface.alpha_cutoff].map(f32::to_bits)).hash(&mut hasher);
        }
        hasher.finish()
    }
}
