//! How a camera sees a render scene: clip planes and projection.

use glam::{DMat4, DVec2, DVec3, UVec2};

use super::{Frame, InjectedBug};
use crate::mesh::{Frustum, Ray};
use crate::scene::Camera;

/// A camera with a picture's proportions and its clip planes.
///
/// The renderer works relative to the eye, so that `f32` is enough far from the origin.
#[derive(Clone, Copy)]
pub struct View {
    pub camera: Camera,
    pub aspect: f64,
    pub near: f64,
    pub far: f64,
    /// The sign of the picture's Y axis: −1 turns the picture upside down.
    pub upward: f64,
}

impl Frame {
    pub fn view(&self, aspect: f64) -> View {
        let wrong_aspect = self.render_scene.injected_bugs.iter().find_map(|bug| match bug {
            InjectedBug::Aspect(wrong) => Some(*wrong),
            _ => None,
        });
        let aspect = wrong_aspect.unwrap_or(aspect);
        let upward =
            if self.render_scene.has_injected_bug(InjectedBug::ImageFlipped) { -1.0 } else { 1.0 };
        let (near, far) = self.with_displacement_margin(self.fitted_planes(aspect));
        let (near, far) = match (self.camera.near, self.camera.far) {
            (Some(near), Some(far)) => (near, far),
            (Some(near), None) => (near, far.max(near * 2.0)),
            (None, Some(far)) => (near.min(far / 2.0), far),
            (None, None) => (near, far),
        };
        View { camera: self.camera, aspect, near, far, upward }
    }

    /// Widens the clip planes, since a user's vertex shader may move vertices out of their object's
    /// bounds.
    fn with_displacement_margin(&self, (near, far): (f64, f64)) -> (f64, f64) {
        let margin = if self.render_scene.is_displaced { 2.0 * (far - near) } else { 0.0 };
        // Depths lose their precision as a perspective's near plane comes close.
        let nearest = if self.camera.height.is_some() { f64::MIN } else { near / 8.0 };
        ((near - margin).max(nearest), far + margin)
    }

    fn fitted_planes(&self, aspect: f64) -> (f64, f64) {
        let eye = self.camera.position;
        let front = self.camera.front();
        // What is at a given distance is least deep in a corner of the picture.
        let corner_cosine = (self.camera.slope() * aspect.hypot(1.0)).atan().cos();
        let lamps = self.lamps();
        let object_bounds = self
            .render_scene
            .object_bounds
            .iter()
            .copied()
            .chain(lamps.iter().map(|lamp| lamp.bounds()));
        let spheres = object_bounds.map(|object| object.sphere());
        if self.camera.height.is_some() {
            let depths = spheres.map(|sphere| {
                let depth = self.camera.depth_of(sphere.centre);
                let radius = sphere.radius;
                (depth - radius * 1.1, depth + radius * 1.1)
            });
            let planes = depths.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            return planes.filter(|(near, far)| near < far).unwrap_or((0.1, 100.0));
        }
        let (mut near, mut far) = (f64::INFINITY, 0f64);
        for sphere in spheres {
            let offset = sphere.centre - eye;
            let radius = sphere.radius;
            let depth = offset.dot(front);
            if radius > 0.0 && depth + radius > 0.0 {
                let nearest = (depth - radius).max((offset.length() - radius) * corner_cosine);
                near = near.min((nearest * 0.9).max(radius * 1e-4));
                far = far.max((depth + radius) * 1.1);
            }
        }
        if far > 0.0 { (near.clamp(far * 1e-7, far / 2.0), far) } else { (0.1, 100.0) }
    }
}

impl View {
    /// A view for rays and points, which need no clip planes. Fitting those takes a look at every
    /// object.
    pub fn unfitted(camera: Camera, aspect: f64) -> Self {
        Self { camera, aspect, near: 0.1, far: 100.0, upward: 1.0 }
    }

    /// The matrix to clip space from world axes with the eye as their origin.
    pub fn clip_from_eye(&self) -> DMat4 {
        self.projection() * DMat4::from_quat(self.camera.world_from_view().inverse())
    }

    pub fn view_from_world(&self) -> DMat4 {
        DMat4::from_quat(self.camera.world_from_view().inverse())
            * DMat4::from_translation(-self.camera.position)
    }

    pub fn projection(&self) -> DMat4 {
        use glam::dcamera::rh::proj::opengl::{orthographic, perspective};
        let projection = match self.camera.height {
            Some(height) => {
                let (right, top) = (height * self.aspect / 2.0, height / 2.0);
                orthographic(-right, right, -top, top, self.near, self.far)
            }
            None => perspective(self.camera.fov.to_radians(), self.aspect, self.near, self.far),
        };
        DMat4::from_scale(DVec3::new(1.0, self.upward, 1.0)) * projection
    }

    /// The middle of a pixel that is counted from the top left, as a point for [`Self::ray`].
    pub fn point_of_pixel(pixel: UVec2, size: UVec2) -> DVec2 {
        ((2.0 * pixel.as_dvec2() + 1.0) / size.as_dvec2() - 1.0) * DVec2::new(1.0, -1.0)
    }

    /// The frustum through the rectangle between two points, which are as in [`Self::ray`].
    pub fn frustum(&self, low: DVec2, high: DVec2) -> Frustum {
        let clip = self.clip_from_eye() * DMat4::from_translation(-self.camera.position);
        Frustum::through(clip, low, high)
    }

    /// The ray through a point of the picture, which runs from −1 to 1 with +Y up. A distance
    /// along it is a depth.
    pub fn ray(&self, point: DVec2) -> Ray {
        let across = point * DVec2::new(self.aspect, self.upward) * self.camera.half_height_at(1.0);
        let across = self.camera.world_from_view() * across.extend(0.0);
        let front = self.camera.front();
        match self.camera.height {
            Some(_) => Ray { origin: self.camera.position + across, direction: front },
            None => Ray { origin: self.camera.position, direction: front + across },
        }
    }

    /// The normalized device coordinates of a point, or `None` if it is behind the camera.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let clip = self.clip_from_eye() * (point - self.camera.position).extend(1.0);
        (clip.w > 0.0).then(|| DVec2::new(clip.x, clip.y) / clip.w)
    }
}
