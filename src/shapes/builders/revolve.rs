//! Solids of revolution, made by turning an outline around the Y axis. In an outline, `x` is the
//! distance from the axis and `y` the height, and the solid lies to the left.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::outline::{clip_ears, fill_by_halves, is_non_degenerate};
use super::require_resolved;
use super::{MIN_RELATIVE_STEP, Plan, fraction, sin_cos};
use crate::mesh::Mesh;
use crate::param::KeyProblem;
use crate::shapes::Drawing;

/// The most corners of a cap without a centre vertex. With more, three neighbours on the rim are
/// too nearly collinear for `f32`, and would give a triangle of zero area.
const MAX_PLAIN_CAP_CORNERS: u32 = 4096;
/// The shortest step. The square of a shorter one, as in a normal or an area, would vanish in
/// `f32`.
const MIN_ABSOLUTE_STEP: f64 = 1e-15;

/// A point of an outline, which sweeps a ring of vertices.
#[derive(Clone, Copy)]
pub struct Ring {
    pub point: DVec2,
    pub normal: DVec2,
    pub v: f64,
}

/// A smooth stretch of an outline.
pub struct Wall {
    steps: u32,
    ring: Box<dyn Fn(u32) -> Ring + Sync>,
    mapping: Mapping,
    part: usize,
}

/// How a wall's UVs are laid out.
#[derive(Clone, Copy, PartialEq)]
enum Mapping {
    /// `u` runs around the axis, and `v` along the outline.
    Cylindrical,
    /// Cylindrical UVs, rotated so that the image is upright on a wall that runs downward.
    CylindricalInside,
    /// Planar UVs, on the circle that is inscribed in the image.
    Cap,
}

/// A plan for a solid of revolution.
pub struct Revolved {
    pub segments: u32,
    /// The swept angle, as a fraction of a full turn.
    pub arc: f64,
    /// The walls, in the outline's order. A gap between the last and the first lies on the axis.
    pub walls: Vec<Wall>,
    /// The number of mesh parts. The cut faces of an arc belong to the first part.
    pub parts: usize,
    /// Whether the outline is convex. A concave outline's walls must have few steps.
    pub is_convex: bool,
}

/// How the cut face at the end of an arc is triangulated.
enum Triangulation {
    None,
    Ears(Vec<[u32; 3]>),
    FanFromFirstCorner,
    FanFrom(DVec2),
}

/// The radial direction (x, z) for a texture coordinate `u`. The centre of the image, `u = 0.5`,
/// faces +Z.
pub fn radial(u: f64) -> DVec2 {
    sin_cos(u % 1.0 - 0.5)
}

fn revolve(profile: DVec2, radial: DVec2) -> Vec3 {
    DVec3::new(profile.x * radial.x, profile.y, profile.x * radial.y).as_vec3() + 0.0
}

impl Wall {
    pub fn curved(steps: u32, ring: impl Fn(u32) -> Ring + Sync + 'static) -> Self {
        Self { steps, ring: Box::new(ring), mapping: Mapping::Cylindrical, part: 0 }
    }

    pub fn straight(from: DVec2, to: DVec2, steps: u32) -> Self {
        let normal = -(to - from).perp().normalize();
        let wall = Self::curved(steps, move |step| {
            let v = fraction(step, steps);
            Ring { point: if step == steps { to } else { from + (to - from) * v }, normal, v }
        });
        Self {
            mapping: if to.y < from.y { Mapping::CylindricalInside } else { Mapping::Cylindrical },
            ..wall
        }
    }

    /// A flat cap from `from` to `to_radius`, or `None` if it has no width. It faces down if it
    /// runs outward, and up if it runs inward.
    pub fn cap(from: DVec2, to_radius: f64, part: usize) -> Option<Self> {
        (from.x != to_radius).then(|| Self {
            mapping: Mapping::Cap,
            part,
            ..Self::straight(from, from.with_x(to_radius), 1)
        })
    }

    fn point(&self, step: u32) -> DVec2 {
        (self.ring)(step).point
    }

    fn poles(&self) -> u64 {
        [0, self.steps].into_iter().filter(|step| self.point(*step).x == 0.0).count() as u64
    }

    /// The ends of a few of the wall's bands, which represent all of them, since the steps are
    /// even.
    fn samples(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let last = self.steps - 1;
        let spread = (0..=last).step_by((last / 8).max(1) as usize);
        spread
            .chain([last, last.min(1), last.saturating_sub(1)])
            .map(|step| [self.point(step), self.point(step + 1)])
    }
}

impl Revolved {
    /// A solid of one part, with a convex outline.
    pub fn new(segments: u32, arc: f64, walls: impl IntoIterator<Item = Wall>) -> Self {
        Self { segments, arc, walls: walls.into_iter().collect(), parts: 1, is_convex: true }
    }

    fn is_whole_disc(&self, wall: &Wall) -> bool {
        wall.mapping == Mapping::Cap
            && wall.poles() == 1
            && self.arc == 1.0
            && self.segments <= MAX_PLAIN_CAP_CORNERS
    }

    fn ends(&self) -> [DVec2; 2] {
        let last = &self.walls[self.walls.len() - 1];
        [self.walls[0].point(0), last.point(last.steps)]
    }

    fn corner_count(&self) -> u64 {
        let [first, last] = self.ends();
        self.walls.iter().map(|wall| u64::from(wall.steps)).sum::<u64>() + u64::from(first != last)
    }

    fn outline(&self) -> Vec<DVec2> {
        let starts =
            self.walls.iter().flat_map(|wall| (0..wall.steps).map(|step| wall.point(step)));
        starts.chain([self.ends()[1]]).take(self.corner_count() as usize).collect()
    }

    /// How to triangulate the cut faces, or `None` if they are too fine.
    fn cut_triangulation(&self) -> Option<Triangulation> {
        if self.arc == 1.0 || self.corner_count() < 3 {
            return Some(Triangulation::None);
        }
        if !self.is_convex {
            return clip_ears(&self.outline()).map(Triangulation::Ears);
        }
        let bands: Vec<_> = self.walls.iter().flat_map(Wall::samples).collect();
        let points = bands.as_flattened();
        let extent = points.iter().fold(DVec2::ZERO, |max, point| max.max(point.abs()));
        let fans_from = |apex: DVec2| {
            let mut far = bands.iter().filter(|band| !band.contains(&apex));
            far.all(|[from, to]| is_non_degenerate([apex, *from, *to].map(|point| point / extent)))
        };
        let middle = points.iter().sum::<DVec2>() / points.len() as f64;
        (fans_from(points[0]).then_some(Triangulation::FanFromFirstCorner))
            .or_else(|| fans_from(middle).then_some(Triangulation::FanFrom(middle)))
    }

    fn add_wall(&self, mesh: &mut Mesh, wall: &Wall, radials: &[(DVec2, f32)]) {
        if self.is_whole_disc(wall) {
            let first = mesh.positions.len() as u32;
            let start = mesh.triangles.len();
            let rim = (wall.ring)(u32::from(wall.point(0).x == 0.0));
            add_ring(mesh, wall, rim, &radials[..radials.len() - 1]);
            fill_by_halves(&mut mesh.triangles, first, first + self.segments - 1);
            if rim.normal.y < 0.0 {
                mesh.triangles[start..].iter_mut().for_each(|triangle| triangle.reverse());
            }
            return;
        }
        // Most of the time goes to touching new memory, which two threads do faster.
        let first = mesh.positions.len() as u32;
        let mut triangles = std::mem::take(&mut mesh.triangles);
        rayon::join(
            || self.add_rings(mesh, wall, radials),
            || self.add_bands(&mut triangles, wall, first),
        );
        mesh.triangles = triangles;
    }

    fn add_rings(&self, mesh: &mut Mesh, wall: &Wall, radials: &[(DVec2, f32)]) {
        for ring in (0..=wall.steps).map(&wall.ring) {
            if ring.point.x > 0.0 {
                add_ring(mesh, wall, ring, radials);
                continue;
            }
            // A pole has a corner for each segment, midway between that segment's edges.
            let middles = (0..self.segments).map(|step| self.radial_at(f64::from(step) + 0.5));
            let first = mesh.positions.len();
            add_ring(mesh, wall, ring, &middles.collect::<Vec<_>>());
            mesh.tips.extend((ring.normal.x != 0.0).then_some(first..mesh.positions.len()));
        }
    }

    /// `first` is the index of the wall's first vertex.
    fn add_bands(&self, triangles: &mut Vec<[u32; 3]>, wall: &Wall, mut first: u32) {
        for band in 0..wall.steps {
            let [from_pole, to_pole] = [band, band + 1].map(|step| wall.point(step).x == 0.0);
            let lows = first..first + self.segments;
            let stride = self.segments + u32::from(!from_pole);
            match (from_pole, to_pole) {
                (true, _) => {
                    triangles.extend(lows.map(|low| [low, low + stride + 1, low + stride]))
                }
                (_, true) => triangles.extend(lows.map(|low| [low, low + 1, low + stride])),
                _ => triangles.extend(lows.flat_map(|low| {
                    [[low, low + 1, low + stride], [low + 1, low + stride + 1, low + stride]]
                })),
            }
            first += stride;
        }
    }

    /// The radial direction at a step around the axis, with its `u`.
    fn radial_at(&self, step: f64) -> (DVec2, f32) {
        let u = step / f64::from(self.segments) * self.arc;
        (radial(u), u as f32)
    }

    /// Adds the two faces that close an arc. Each shows the whole image.
    fn add_cut_faces(&self, mesh: &mut Mesh) {
        let (mut points, count) = match self.cut_triangulation() {
            Some(Triangulation::None) | None => return,
            _ => (self.outline(), self.corner_count() as u32),
        };
        let triangles: Vec<_> = match self.cut_triangulation() {
            Some(Triangulation::Ears(triangles)) => triangles,
            Some(Triangulation::FanFrom(middle)) => {
                points.push(middle);
                (0..count).map(|corner| [count, corner, (corner + 1) % count]).collect()
            }
            _ => (2..count).map(|corner| [0, corner - 1, corner]).collect(),
        };
        let low = points.iter().copied().fold(DVec2::MAX, DVec2::min);
        let size = points.iter().copied().fold(low, DVec2::max) - low;
        for (radial, side) in [(radial(0.0), -1.0), (radial(self.arc), 1.0)] {
            let first = mesh.positions.len() as u32;
            let normal = revolve(DVec2::X * side, -radial.perp());
            for point in &points {
                let uv = ((point - low) / size).as_vec2();
                mesh.add_vertex(
                    revolve(*point, radial),
                    normal,
                    if side < 0.0 { uv } else { uv.with_x(1.0 - uv.x) },
                );
            }
            let wound =
                triangles.iter().map(|&[a, b, c]| if side < 0.0 { [a, b, c] } else { [a, c, b] });
            mesh.triangles.extend(wound.map(|triangle| triangle.map(|index| first + index)));
        }
    }
}

fn add_ring(mesh: &mut Mesh, wall: &Wall, ring: Ring, radials: &[(DVec2, f32)]) {
    mesh.positions.extend(radials.iter().map(|(radial, _)| revolve(ring.point, *radial)));
    mesh.normals.extend(radials.iter().map(|(radial, _)| revolve(ring.normal, *radial)));
    let v = ring.v as f32;
    match wall.mapping {
        Mapping::Cylindrical => mesh.uvs.extend(radials.iter().map(|(_, u)| Vec2::new(*u, v))),
        Mapping::CylindricalInside => {
            mesh.uvs.extend(radials.iter().map(|(_, u)| 1.0 - Vec2::new(*u, v)))
        }
        Mapping::Cap => {
            let uv_scale = DVec2::new(0.5, -0.5 * ring.normal.y) * ring.point.x
                / wall.point(0).x.max(wall.point(1).x);
            mesh.uvs.extend(radials.iter().map(|(radial, _)| (0.5 + radial * uv_scale).as_vec2()));
        }
    }
}

impl Plan for Revolved {
    fn triangles(&self) -> u64 {
        let segments = u64::from(self.segments);
        let walls = self.walls.iter().map(|wall| {
            segments * (2 * u64::from(wall.steps) - wall.poles())
                - 2 * u64::from(self.is_whole_disc(wall))
        });
        let cut = match self.cut_triangulation() {
            Some(Triangulation::None) => 0,
            Some(Triangulation::FanFrom(_)) => self.corner_count(),
            _ => self.corner_count() - 2,
        };
        walls.fold(2 * cut, u64::saturating_add)
    }

    fn check(&self) -> Result<(), KeyProblem> {
        let is_apart = |[from, to]: [DVec2; 2]| {
            (to - from)
                .abs()
                .cmpgt(from.abs().max(to.abs()) * MIN_RELATIVE_STEP + MIN_ABSOLUTE_STEP)
                .any()
        };
        let angle = self.arc / f64::from(self.segments) * TAU;
        // The UVs around a hole are only as fine as those of its cap's rim.
        let is_cap_resolved = |cap: &Wall| {
            let [from, to] = [0, 1].map(|step| cap.point(step).x);
            cap.poles() > 0 || from.min(to) * angle > from.max(to) * MIN_RELATIVE_STEP / 4.0
        };
        require_resolved(
            angle > MIN_RELATIVE_STEP
                && self
                    .walls
                    .iter()
                    .filter(|wall| wall.mapping == Mapping::Cap)
                    .all(is_cap_resolved)
                && self.walls.iter().flat_map(Wall::samples).all(is_apart)
                && self.cut_triangulation().is_some(),
        )
    }

    fn build(&self, _: &Drawing) -> Result<Mesh, KeyProblem> {
        let radials: Vec<_> = (0..=self.segments).map(|step| self.radial_at(step.into())).collect();
        let rings: usize = self.walls.iter().map(|wall| wall.steps as usize + 1).sum();
        let mut mesh = Mesh::with_capacity(rings * radials.len(), self.triangles() as usize);
        for part in 0..self.parts {
            for wall in self.walls.iter().filter(|wall| wall.part == part) {
                self.add_wall(&mut mesh, wall, &radials);
            }
            if part == 0 {
                self.add_cut_faces(&mut mesh);
            }
            mesh.end_part();
        }
        Ok(mesh)
    }
}
