//! Fits each light's shadow frustum to the objects, so that its shadow map is spent where shadows
//! can be.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::dcamera::rh::proj::opengl::{orthographic, perspective};
use glam::{DMat3, DMat4, DQuat, DVec2, DVec3, UVec2};

use super::{Frame, InstanceBatch, InstanceTransform, ResolvedLight, TextureBinding, TextureSlot};
use crate::mesh::BoundingSphere;
use crate::scene::light::LightKind;
use crate::scene::material::AlphaMode;

/// The side of the square that one light's shadow map lies in, in texels.
pub const SHADOW_MAP_SIDE: u32 = 2048;
/// The texels round a shadow map's edge that the PCF kernel of `shadows.glsl` can reach.
const MARGIN: f64 = 4.0;
/// The side of the shadow map of one object alone, in texels.
const SIDE_FOR_ONE: f64 = 512.0;
/// How much wider the PCF kernel of a soft light is, in texels.
const WIDE_BLUR: f64 = 1.32;
/// The widest half-angle of a single frustum, in radians. A wider one takes the six faces of a
/// cube.
const WIDEST_CONE: f64 = 1.0;

/// The projection of a shadow map: orthographic, one perspective frustum, or six cube faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShadowProjection {
    Parallel,
    Cone,
    Cube,
}

/// The view from which a light's shadow map is drawn. Equal views give the same map.
#[derive(Clone, PartialEq)]
pub struct ShadowView {
    pub spread: ShadowProjection,
    pub origin: DVec3,
    /// The matrix to clip space from world axes at `origin`, or for a cube from a face's own axes.
    pub projection: DMat4,
    /// The side of each face, in texels.
    pub side: u32,
    /// The width of a texel, at a distance of 1 unless the rays are parallel.
    pub texel: f64,
    /// A hash of what the map shows. It includes addresses, so it is valid only while its render
    /// scene lives.
    content: u64,
}

#[derive(Clone, Copy)]
struct Caster<'a> {
    batch: &'a InstanceBatch,
    instance: &'a InstanceTransform,
    bounds: BoundingSphere,
}

impl Frame {
    /// A view for each light that casts shadows. These are the last of the render scene's lights.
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
        let mut casters: Vec<_> = casters
            .filter(|caster| caster.bounds.radius > 0.0 && reaches(light, caster.bounds))
            .collect();
        let content =
            casters.iter().fold(0u64, |sum, caster| sum.wrapping_add(caster.digest(self.time)));

        // A shadow between two objects lies within the outline of each, and a convex one casts none
        // on itself. So a wide ground need not be in the frustum.
        casters.sort_by(|a, b| a.bounds.radius.total_cmp(&b.bounds.radius));
        if casters.len() > 1 && self.render_scene.floor.is_none() {
            casters.pop_if(|largest| largest.batch.mesh_asset.is_convex());
        }
        let spheres: Vec<_> = casters.iter().map(|caster| caster.bounds).collect();
        let spheres = if spheres.is_empty() { &[BoundingSphere::UNIT][..] } else { &spheres };
        let all = spheres
            .iter()
            .rev()
            .copied()
            .reduce(BoundingSphere::with)
            .unwrap_or(BoundingSphere::UNIT);
        let side_within = |most: u32| {
            let side = (SIDE_FOR_ONE * all.radius / spheres[0].radius).min(most.into());
            ((side / light.softness * if light.has_wide_pcf() { WIDE_BLUR } else { 1.0 }) as u32)
                .min(most)
        };
        let view = match light.kind {
            LightKind::Directional => {
                fit_orthographic(light, spheres, all, side_within(self.render_scene.shadow_side))
            }
            _ => match narrowest_cone(light, all) {
                Some((axis, angle)) => fit_perspective(
                    light,
                    spheres,
                    Some(axis),
                    angle.tan(),
                    side_within(self.render_scene.shadow_side),
                ),
                None => fit_perspective(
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
    /// Whether the mesh has triangles. Points and lines have no width to block light with.
    pub fn casts_shadows(&self) -> bool {
        !self.mesh_asset.mesh.triangles.is_empty()
    }
}

impl ResolvedLight {
    /// Whether the light uses the wide PCF kernel, which takes over twice as long and hides the
    /// steps of a coarse map.
    pub fn has_wide_pcf(&self) -> bool {
        self.softness > 1.0
    }
}

fn reaches(light: &ResolvedLight, sphere: BoundingSphere) -> bool {
    let offset = sphere.centre - light.position;
    light.kind != LightKind::Spot
        || offset.length() <= sphere.radius
        || offset.angle_between(light.direction)
            <= light.outer + (sphere.radius / offset.length()).asin()
}

/// The axis and half-angle of the spot's own cone, or of the cone round the objects if that is
/// narrower.
fn narrowest_cone(light: &ResolvedLight, all: BoundingSphere) -> Option<(DVec3, f64)> {
    let offset = all.centre - light.position;
    let bounding_cone = (offset.length() > all.radius)
        .then(|| (offset.normalize(), (all.radius / offset.length()).asin()));
    let spot_cone =
        (light.kind == LightKind::Spot).then_some((light.direction, light.outer.max(1e-3)));
    bounding_cone
        .into_iter()
        .chain(spot_cone)
        .filter(|cone| cone.1 < WIDEST_CONE)
        .min_by(|a, b| a.1.total_cmp(&b.1))
}

fn with_margin(half_width: f64, side: u32) -> f64 {
    half_width * f64::from(side) / (f64::from(side) - 2.0 * MARGIN)
}

fn fit_orthographic(
    light: &ResolvedLight,
    spheres: &[BoundingSphere],
    all: BoundingSphere,
    side: u32,
) -> ShadowView {
    let rotation = DQuat::from_rotation_arc(light.direction, DVec3::NEG_Z);
    let (low, high) = spheres.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), sphere| {
        let centre = (rotation * (sphere.centre - all.centre)).truncate();
        (low.min(centre - sphere.radius), high.max(centre + sphere.radius))
    });
    let half = with_margin((high - low).max_element() / 2.0, side);
    let depth = all.radius * 1.1;
    let [low, high] = [-half, half].map(|step| low.midpoint(high) + step);
    let projection =
        orthographic(low.x, high.x, low.y, high.y, -depth, depth) * DMat4::from_quat(rotation);
    ShadowView {
        spread: ShadowProjection::Parallel,
        origin: all.centre,
        projection,
        side,
        texel: 2.0 * half / f64::from(side),
        content: 0,
    }
}

/// Fits a perspective frustum along `axis`, or the six faces of a cube if there is no axis.
fn fit_perspective(
    light: &ResolvedLight,
    spheres: &[BoundingSphere],
    axis: Option<DVec3>,
    slope: f64,
    side: u32,
) -> ShadowView {
    let slope = with_margin(slope, side);
    let texel = 2.0 * slope / f64::from(side);
    let distance = |sphere: &BoundingSphere| sphere.centre.distance(light.position);
    let far =
        spheres.iter().map(|sphere| distance(sphere) + sphere.radius).fold(0.0, f64::max) * 1.1;
    let nearest = spheres.iter().map(|sphere| distance(sphere) - sphere.radius).fold(far, f64::min);
    // With the near plane any nearer, a step of 24-bit depth would be longer than a texel is wide.
    let near = (nearest / 3.0).max(far * 4e-7 / texel).min(far / 2.0);
    let rotation =
        axis.map_or(DQuat::IDENTITY, |axis| DQuat::from_rotation_arc(axis, DVec3::NEG_Z));
    let projection = perspective(2.0 * slope.atan(), 1.0, near, far) * DMat4::from_quat(rotation);
    let spread = if axis.is_some() { ShadowProjection::Cone } else { ShadowProjection::Cube };
    ShadowView { spread, origin: light.position, projection, side, texel, content: 0 }
}

impl ShadowView {
    /// The lower left texel of each face, with its matrix from world axes at the origin.
    pub fn faces(&self) -> Vec<(UVec2, DMat4)> {
        if self.spread != ShadowProjection::Cube {
            return vec![(UVec2::ZERO, self.projection)];
        }
        let face = |index: u32| {
            let tile = UVec2::new(index % 3, index / 3);
            let axis = |step| DVec3::AXES[((index + step) % 3) as usize];
            let backward = if tile.y == 0 { -axis(0) } else { axis(0) };
            let rotation = DMat3::from_cols(axis(1), axis(2), backward).transpose();
            (tile * self.side, self.projection * DMat4::from_mat3(rotation))
        };
        (0..6).map(face).collect()
    }
}

impl Caster<'_> {
    fn digest(&self, time: f64) -> u64 {
        let mut hasher = DefaultHasher::new();
        Arc::as_ptr(&self.batch.mesh_asset).hash(&mut hasher);
        bytemuck::bytes_of(&self.instance.matrix(time).to_cols_array()).hash(&mut hasher);
        for (material, runs) in
            self.batch.draws.iter().filter(|(material, _)| material.alpha != AlphaMode::Opaque)
        {
            for map in [TextureSlot::Color, TextureSlot::Opacity].map(|slot| material.map(slot)) {
                let map_key = map.map(|TextureBinding { image, channel, sampling }| {
                    let uv_transform = sampling.map_from_uv().to_cols_array().map(f32::to_bits);
                    (
                        Arc::as_ptr(image),
                        channel,
                        sampling.filter,
                        sampling.wrap,
                        sampling.uses_second_uvs,
                        uv_transform,
                    )
                });
                map_key.hash(&mut hasher);
            }
            (runs, [material.opacity, material.alpha_cutoff].map(f32::to_bits)).hash(&mut hasher);
        }
        hasher.finish()
    }
}
