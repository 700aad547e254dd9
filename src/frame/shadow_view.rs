//! The frustum of one shadow map, and where its faces lie in the depth texture array.

use std::array;
use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use glam::dcamera::rh::proj::opengl::{orthographic, perspective};
use glam::{DMat3, DMat4, DQuat, DVec2, DVec3, UVec2};

use super::ResolvedLight;
use super::casters::enclosing;
use crate::mesh::BoundingSphere;
use crate::scene::light::LightKind;

/// The side of a layer of the depth texture array, in texels.
pub const SHADOW_MAP_SIDE: u32 = 2048;
/// The texels round a shadow map's edge that the PCF kernel of `shadows.glsl` can reach.
const MARGIN: f64 = 4.0;
/// The side of the shadow map of one object alone, in texels.
pub const SIDE_FOR_ONE: f64 = 512.0;
/// How much wider the PCF kernel of a soft light is, in texels.
const WIDE_BLUR: f64 = 1.32;
/// The widest half-angle of a single frustum, in radians. A wider one takes the six faces of a
/// cube.
const WIDEST_CONE: f64 = 1.0;
/// A lamp with a size has no more points than leave each face this many texels a side.
const MIN_PENUMBRA_SIDE: u32 = 256;
/// The fewest points of a lamp with a size that get a map.
pub const MIN_LAMP_POINTS: u32 = 8;

/// Points in the unit ball, which fill its disc evenly from whichever side it is seen. So does any
/// even number of the first ones.
pub static LAMP_POINTS: LazyLock<[DVec3; 128]> = LazyLock::new(|| {
    // The steps of the R3 sequence: Roberts 2018, "The Unreasonable Effectiveness of Quasirandom
    // Sequences".
    let steps = DVec3::new(-1.0, -2.0, -3.0).map(|power| 1.220_744_084_605_759_f64.powf(power));
    array::from_fn(|index| {
        let shares = (0.5 + steps * (index / 2) as f64).fract();
        let disc = shares.x.sqrt() * DVec2::from_angle(PI * shares.y);
        // The ball's density is 1 / √(1 − r²), which along a chord is the arcsine distribution.
        let height = (1.0 - shares.x).sqrt() * (TAU * shares.z).sin();
        DVec3::new(disc.x, height, disc.y) * if index % 2 == 0 { 1.0 } else { -1.0 }
    })
});

/// The projection of a shadow map: orthographic, one perspective frustum, or six cube faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShadowProjection {
    Parallel,
    Cone,
    Cube,
}

/// The view from which a shadow map is drawn. A lamp with a size has a map from each of several
/// points. Equal views give the same maps.
#[derive(Clone, PartialEq)]
pub struct ShadowView {
    pub spread: ShadowProjection,
    pub origin: DVec3,
    /// The direction of parallel rays.
    direction: DVec3,
    /// The matrix to clip space from world axes at `origin`, or for a cube from a face's own axes.
    pub projection: DMat4,
    /// The side of each face, in texels.
    pub side: u32,
    /// The width of a texel, at a distance of 1 unless the rays are parallel.
    pub texel: f64,
    /// How many of the [`LAMP_POINTS`] have a map. A lamp without a size has one map.
    pub points: u32,
    pub lamp_radius: f64,
    /// A hash of what the map shows.
    content: u64,
}

/// One square of the depth texture array, and the eye that it is drawn from.
pub struct ShadowFace {
    /// The layer, counted from the view's first.
    pub layer: usize,
    /// The lower left texel.
    pub corner: UVec2,
    pub eye: DVec3,
    pub clip_from_eye: DMat4,
}

/// What all the shadow views of one light have in common.
pub struct ShadowFitter<'a> {
    pub light: &'a ResolvedLight,
    /// The most texels along the side of a map.
    pub max_side: u32,
    /// The most layers that a view of a lamp with a size may take.
    pub max_layers: u32,
    /// How many points of a lamp with a size may get a map.
    pub points: RangeInclusive<u32>,
    pub content: u64,
}

impl ShadowFitter<'_> {
    /// A view that shows the `outlined` spheres, and tells the depths of the `deep` ones apart. The
    /// first outlined one is the smallest.
    pub fn fit(&self, outlined: &[BoundingSphere], deep: &[BoundingSphere]) -> ShadowView {
        let light = self.light;
        let pivot = enclosing(outlined).centre;
        let with_penumbra = |sphere: &BoundingSphere| {
            let reach = if light.kind == LightKind::Directional {
                (sphere.centre - pivot).dot(light.direction).abs() + sphere.radius
            } else {
                1.0
            };
            BoundingSphere { radius: sphere.radius + light.radius * reach, ..*sphere }
        };
        let smallest = outlined[0].radius;
        let outlined = Vec::from_iter(outlined.iter().map(with_penumbra));
        let all = enclosing(&outlined);
        let cone = narrowest_cone(light, all);
        let spread = match (light.kind, cone) {
            (LightKind::Directional, _) => ShadowProjection::Parallel,
            (_, Some(_)) => ShadowProjection::Cone,
            (_, None) => ShadowProjection::Cube,
        };
        let wanted_side = SIDE_FOR_ONE * all.radius / smallest;
        let points = self.point_count(&outlined, wanted_side, spread);
        let side = self.side(wanted_side, points * spread.face_count(), points > 1);
        let (origin, projection, texel) = match spread {
            ShadowProjection::Parallel => {
                fit_orthographic(light, pivot, &outlined, enclosing(deep), side)
            }
            _ => fit_perspective(light, deep, cone, side),
        };
        ShadowView {
            spread,
            origin,
            direction: light.direction,
            projection,
            side,
            texel,
            points,
            lamp_radius: light.radius,
            content: self.content,
        }
    }

    /// Enough points for the edges of their shadows to lie about a texel apart.
    fn point_count(
        &self,
        outlined: &[BoundingSphere],
        wanted_side: f64,
        spread: ShadowProjection,
    ) -> u32 {
        let light = self.light;
        if light.radius == 0.0 {
            return 1;
        }
        let distance_to = |sphere: &BoundingSphere| {
            (sphere.centre.distance(light.position) - sphere.radius).max(sphere.radius / 4.0)
        };
        let distance = match light.kind {
            LightKind::Directional => 1.0,
            _ => outlined.iter().map(distance_to).fold(f64::INFINITY, f64::min),
        };
        let penumbra = wanted_side.min(self.max_side.into()) * (light.radius / distance).min(1.0);
        let room =
            self.max_layers * (SHADOW_MAP_SIDE / MIN_PENUMBRA_SIDE).pow(2) / spread.face_count();
        let wanted = (penumbra as u32).next_power_of_two().min(room / 2 * 2);
        wanted.clamp(*self.points.start(), *self.points.end())
    }

    /// The side of each of `count` faces.
    fn side(&self, wanted: f64, count: u32, has_penumbra: bool) -> u32 {
        let layers = if has_penumbra { self.max_layers } else { 1 };
        let columns = f64::from(count.div_ceil(layers)).sqrt().ceil() as u32;
        let most = (self.max_side / columns).max(4 * MARGIN as u32);
        let blur = if self.light.softness > 1.0 { WIDE_BLUR } else { 1.0 };
        ((wanted.min(most.into()) / self.light.softness * blur) as u32)
            .clamp(4 * MARGIN as u32, most)
    }
}

/// The axis and half-angle of the spot's own cone, or of the cone round the objects if that is
/// narrower.
fn narrowest_cone(light: &ResolvedLight, all: BoundingSphere) -> Option<(DVec3, f64)> {
    let offset = all.centre - light.position;
    let bounding_cone = (offset.length() > all.radius)
        .then(|| (offset.normalize(), (all.radius / offset.length()).asin()));
    // From the rim of a lamp with a size, what is near lies outside the cone.
    let spot_cone = (light.kind == LightKind::Spot && light.radius == 0.0)
        .then_some((light.direction, light.outer.max(1e-3)));
    bounding_cone
        .into_iter()
        .chain(spot_cone)
        .filter(|cone| cone.1 < WIDEST_CONE)
        .min_by(|a, b| a.1.total_cmp(&b.1))
}

fn with_margin(half_width: f64, side: u32) -> f64 {
    half_width * f64::from(side) / (f64::from(side) - 2.0 * MARGIN)
}

/// The origin, the projection and the texel width of an orthographic frustum.
fn fit_orthographic(
    light: &ResolvedLight,
    origin: DVec3,
    outlined: &[BoundingSphere],
    deep: BoundingSphere,
    side: u32,
) -> (DVec3, DMat4, f64) {
    let rotation = DQuat::from_rotation_arc(light.direction, DVec3::NEG_Z);
    let (low, high) = outlined.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), sphere| {
        let centre = (rotation * (sphere.centre - origin)).truncate();
        (low.min(centre - sphere.radius), high.max(centre + sphere.radius))
    });
    let half = with_margin((high - low).max_element() / 2.0, side);
    let middle = (deep.centre - origin).dot(light.direction);
    let [near, far] = [-1.1, 1.1].map(|share| middle + share * deep.radius);
    let [low, high] = [-half, half].map(|step| low.midpoint(high) + step);
    let projection =
        orthographic(low.x, high.x, low.y, high.y, near, far) * DMat4::from_quat(rotation);
    (origin, projection, 2.0 * half / f64::from(side))
}

/// The origin, the projection and the texel width of a perspective frustum round `cone`, or without
/// one of the six faces of a cube.
fn fit_perspective(
    light: &ResolvedLight,
    deep: &[BoundingSphere],
    cone: Option<(DVec3, f64)>,
    side: u32,
) -> (DVec3, DMat4, f64) {
    let slope = with_margin(cone.map_or(1.0, |(_, angle)| angle.tan()), side);
    let texel = 2.0 * slope / f64::from(side);
    let distance = |sphere: &BoundingSphere, sign: f64| {
        sphere.centre.distance(light.position) + sign * (sphere.radius + light.radius)
    };
    let far = deep.iter().map(|sphere| distance(sphere, 1.0)).fold(0.0, f64::max) * 1.1;
    let nearest = deep.iter().map(|sphere| distance(sphere, -1.0)).fold(far, f64::min);
    // With the near plane any nearer, a step of 24-bit depth would be longer than a texel is wide.
    let near = (nearest / 3.0).max(far * 4e-7 / texel).min(far / 2.0);
    let rotation =
        cone.map_or(DQuat::IDENTITY, |(axis, _)| DQuat::from_rotation_arc(axis, DVec3::NEG_Z));
    let projection = perspective(2.0 * slope.atan(), 1.0, near, far) * DMat4::from_quat(rotation);
    (light.position, projection, texel)
}

impl ShadowProjection {
    fn face_count(self) -> u32 {
        if self == Self::Cube { 6 } else { 1 }
    }
}

impl ShadowView {
    /// The width of a texel where it falls on `point`.
    pub fn texel_at(&self, point: DVec3) -> f64 {
        match self.spread {
            ShadowProjection::Parallel => self.texel,
            _ => self.texel * point.distance(self.origin),
        }
    }

    /// How many faces lie side by side in a layer. There are as many rows.
    pub fn columns(&self) -> u32 {
        SHADOW_MAP_SIDE / self.side
    }

    pub fn layer_count(&self) -> usize {
        (self.points * self.spread.face_count()).div_ceil(self.columns().pow(2)) as usize
    }

    /// The faces of each point's map in turn. They fill each layer row by row.
    pub fn faces(&self) -> impl Iterator<Item = ShadowFace> {
        let face_count = self.spread.face_count();
        let columns = self.columns();
        (0..self.points * face_count).map(move |index| {
            let offset = self.lamp_radius * LAMP_POINTS[(index / face_count) as usize];
            let (eye, turn) = match self.spread {
                ShadowProjection::Parallel => (self.origin, shear(self.direction, offset)),
                ShadowProjection::Cone => (self.origin + offset, DMat3::IDENTITY),
                ShadowProjection::Cube => (self.origin + offset, cube_face(index % face_count)),
            };
            ShadowFace {
                layer: (index / columns / columns) as usize,
                corner: UVec2::new(index % columns, index / columns % columns) * self.side,
                eye,
                clip_from_eye: self.projection * DMat4::from_mat3(turn),
            }
        })
    }
}

/// The shear that straightens the rays from a point of a directional light's disc.
fn shear(direction: DVec3, offset: DVec3) -> DMat3 {
    let across = offset.reject_from_normalized(direction);
    DMat3::IDENTITY
        + DMat3::from_cols_array_2d(&direction.to_array().map(|share| (across * share).into()))
}

/// The rotation to the face that looks along +X, +Y, +Z, −X, −Y or −Z.
fn cube_face(index: u32) -> DMat3 {
    let axis = |step| DVec3::AXES[((index + step) % 3) as usize];
    let backward = if index < 3 { -axis(0) } else { axis(0) };
    DMat3::from_cols(axis(1), axis(2), backward).transpose()
}
