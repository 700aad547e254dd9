//! Converts between world space and a picture's logical pixels.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::{Stroke, View};
use crate::scene::Camera;

const CIRCLE_SEGMENTS: u32 = 64;
const FLIP: DVec2 = DVec2::new(1.0, -1.0);

/// A view together with the picture's size in logical pixels, for projecting gizmos and overlays.
#[derive(Clone, Copy)]
pub struct Screen {
    pub view: View,
    pub size: DVec2,
}

impl Screen {
    pub fn new(camera: Camera, size: DVec2) -> Self {
        Self { view: View::unfitted(camera, size.x / size.y), size }
    }

    /// Converts a pixel position to normalised device coordinates: −1 to 1, with +Y up.
    pub fn ndc_at(&self, at: DVec2) -> DVec2 {
        (2.0 * at / self.size - 1.0) * FLIP
    }

    pub fn pixel(&self, point: DVec3) -> Option<DVec2> {
        Some(Self::pixel_at(self.view.project(point)?, self.size))
    }

    /// Converts normalised device coordinates to a pixel position in a viewport of `size`.
    pub fn pixel_at(point: DVec2, size: DVec2) -> DVec2 {
        (point * FLIP + 1.0) / 2.0 * size
    }

    pub fn units_per_pixel(&self, point: DVec3) -> f64 {
        2.0 * self.view.camera.half_height_at(self.view.camera.depth_of(point)) / self.size.y
    }

    pub fn toward_eye(&self, point: DVec3) -> DVec3 {
        let camera = self.view.camera;
        (camera.position - point)
            .try_normalize()
            .filter(|_| camera.height.is_none())
            .unwrap_or(-camera.front())
    }

    /// The point of a plane that lies under a pixel.
    pub fn on_plane(&self, at: DVec2, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let ray = self.view.ray(self.ndc_at(at));
        let found = ray.at((point - ray.origin).dot(normal) / ray.direction.dot(normal));
        (found.is_finite() && self.view.camera.faces(found)).then_some(found)
    }

    /// The stroke of a world-space line, clipped to the part in front of the camera.
    pub fn line(&self, from: DVec3, to: DVec3, radius: f32, color: [f32; 3]) -> Option<Stroke> {
        let camera = self.view.camera;
        let ahead = |end: DVec3, other: DVec3| {
            let (depth, other_depth) = (camera.depth_of(end), camera.depth_of(other));
            let least = other_depth / 100.0;
            if camera.height.is_none() && least > 0.0 && depth < least {
                self.pixel(end.lerp(other, (least - depth) / (other_depth - depth)))
            } else {
                self.pixel(end)
            }
        };
        Some(Stroke::line(ahead(from, to)?, ahead(to, from)?, radius, color))
    }

    /// A line with a head at its end.
    pub fn arrow(&self, from: DVec3, to: DVec3, color: [f32; 3]) -> Vec<Stroke> {
        let Some(shaft) = self.line(from, to, 1.25, color) else { return Vec::new() };
        let [from, to] = shaft.ends.map(|end| DVec2::from(end.map(f64::from)));
        let head = Stroke::line(to, to + (to - from).normalize_or_zero() * 16.0, 5.5, color);
        vec![shaft, Stroke { radii: [5.5, 0.0], ..head }]
    }
}

/// The chords of a circle round `axis`, which is of unit length.
pub fn circle(centre: DVec3, axis: DVec3, radius: f64) -> impl Iterator<Item = [DVec3; 2]> {
    let (across, along) = axis.any_orthonormal_pair();
    let point = move |index: u32| {
        let (sine, cosine) = (TAU * f64::from(index) / f64::from(CIRCLE_SEGMENTS)).sin_cos();
        centre + (across * cosine + along * sine) * radius
    };
    (0..CIRCLE_SEGMENTS).map(move |index| [point(index), point(index + 1)])
}
