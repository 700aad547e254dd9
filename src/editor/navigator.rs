//! Moves the camera. Every motion follows a distance or an elapsed time, never a frame count.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use glam::{DVec2, DVec3};

use crate::frame::View;
use crate::mesh::Bounds;
use crate::param::{HUGE, Settings};
use crate::scene::Camera;

const LOOK_DEGREES_A_PIXEL: f64 = 0.1;
const ORBIT_DEGREES_A_PIXEL: f64 = 0.3;
const MAX_LOOK_PITCH: f64 = 89.0;
const FLY_UNITS_A_SECOND: f64 = 2.5;
const ZOOM_NOTCHES_A_SECOND: f64 = 12.0;
/// A held key repeats as a release and a press within this time, and Qt misses some as repeats.
const REPEAT: Duration = Duration::from_millis(60);
const HURRY: f64 = 3.0;
/// What one notch of the wheel leaves of a distance or an angle.
const ZOOM_A_NOTCH: f64 = 0.88;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fly {
    Forward,
    Back,
    Left,
    Right,
    Down,
    Up,
    Faster,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub camera: Camera,
    /// The point of interest. Orbits, pans and zooms work at its depth.
    pub anchor: DVec3,
}

pub struct Navigator {
    pub pose: Pose,
    /// The radius of the scene, which sets the flying speed and the limits of zoom.
    pub scene_radius: f64,
    held: HashSet<Fly>,
    /// The last key that came up after its flight was stopped, and when.
    stopped: Option<(Fly, Instant)>,
}

impl Default for Navigator {
    fn default() -> Self {
        let pose = Pose { camera: Camera::new(&Settings::default()), anchor: DVec3::ZERO };
        Self { pose, scene_radius: 1.0, held: HashSet::new(), stopped: None }
    }
}

impl Navigator {
    /// The anchor's depth, or a fair one while the anchor is not ahead.
    pub fn focus(&self) -> f64 {
        let depth = self.pose.camera.depth_of(self.pose.anchor);
        if depth > self.scene_radius * 1e-6 { depth } else { self.scene_radius }
    }

    /// The point at the centre of the picture that the camera orbits.
    pub fn pivot(&self) -> DVec3 {
        self.pose.camera.position + self.pose.camera.front() * self.focus()
    }

    pub fn orbit(&mut self, pixels: DVec2) {
        let (pivot, focus) = (self.pivot(), self.focus());
        self.turn(pixels * ORBIT_DEGREES_A_PIXEL, 90.0);
        self.pose.anchor = pivot;
        self.move_to(pivot - self.pose.camera.front() * focus);
    }

    pub fn look(&mut self, pixels: DVec2) {
        self.turn(pixels * LOOK_DEGREES_A_PIXEL, MAX_LOOK_PITCH);
    }

    fn turn(&mut self, degrees: DVec2, max_pitch: f64) {
        let camera = &mut self.pose.camera;
        camera.yaw = (camera.yaw + degrees.x + 180.0).rem_euclid(360.0) - 180.0;
        camera.pitch = (camera.pitch - degrees.y).clamp(-max_pitch, max_pitch);
    }

    fn move_to(&mut self, position: DVec3) {
        self.pose.camera.position = position.clamp(DVec3::splat(-HUGE), DVec3::splat(HUGE));
    }

    /// What is at the anchor's depth follows the pointer.
    pub fn pan(&mut self, pixels: DVec2, viewport_height: f64) {
        let camera = self.pose.camera;
        let units_a_pixel = 2.0 * camera.half_height_at(self.focus()) / viewport_height;
        let shift = (camera.up() * pixels.y - camera.right() * pixels.x) * units_a_pixel;
        self.move_to(camera.position + shift);
        self.pose.anchor += shift;
    }

    /// Looks at the pivot straight along an axis, from the side that `side` points to.
    pub fn look_from(&mut self, side: DVec3) {
        let (pivot, focus) = (self.pivot(), self.focus());
        let yaw = if side.y == 0.0 { (0.0 - side.z).atan2(-side.x).to_degrees() } else { -90.0 };
        self.pose = Pose {
            camera: Camera { yaw, pitch: 0.0 - 90.0 * side.y, roll: 0.0, ..self.pose.camera },
            anchor: pivot,
        };
        self.move_to(pivot + side * focus);
    }

    /// What is at the pivot keeps its size.
    pub fn toggle_projection(&mut self) {
        let (pivot, camera) = (self.pivot(), self.pose.camera);
        self.pose.anchor = pivot;
        match camera.height {
            Some(height) => {
                self.pose.camera.height = None;
                self.move_to(pivot - camera.front() * height / 2.0 / camera.slope());
            }
            None => self.pose.camera.height = Some(2.0 * camera.half_height_at(self.focus())),
        }
    }

    /// What is at `point` of the picture stays there.
    pub fn zoom(&mut self, notches: f64, view: &View, point: DVec2) {
        let (focus, camera) = (self.focus(), self.pose.camera);
        let size = camera.height.unwrap_or(focus);
        let limits = ((self.scene_radius * 1e-4).min(size), (self.scene_radius * 1e4).max(size));
        let share = (size * ZOOM_A_NOTCH.powf(notches)).clamp(limits.0, limits.1) / size;
        let held = view.ray(point).at(focus);
        self.move_to(held + (camera.position - held) * share);
        self.pose.camera.height = camera.height.map(|height| height * share);
        self.pose.anchor = self.pose.camera.position + camera.front() * focus * share;
    }

    pub fn notches_of_pinch(scale: f64) -> f64 {
        -scale.log(ZOOM_A_NOTCH)
    }

    pub fn narrow_view(&mut self, notches: f64) {
        let camera = &mut self.pose.camera;
        match camera.height {
            Some(_) => {
                self.zoom(notches / 2.0, &View::unfitted(self.pose.camera, 1.0), DVec2::ZERO)
            }
            None => camera.fov = (camera.fov * ZOOM_A_NOTCH.sqrt().powf(notches)).clamp(1.0, 120.0),
        }
    }

    pub fn frame(&mut self, bounds: Bounds, aspect: f64) {
        self.pose =
            Pose { camera: bounds.framed_by(self.pose.camera, aspect), anchor: bounds.centre };
    }

    pub fn hold(&mut self, key: Fly, is_down: bool) {
        match is_down {
            true => self.held.insert(key),
            false => self.held.remove(&key),
        };
    }

    /// As [`Self::hold`], but the repeats of a key do not start a stopped flight again.
    pub fn take_key(&mut self, key: Fly, is_down: bool, now: Instant) {
        let is_repeat = self.stopped.is_some_and(|(own, at)| own == key && now - at < REPEAT);
        self.stopped = (!is_down && !self.held.contains(&key)).then_some((key, now));
        self.hold(key, is_down && !is_repeat);
    }

    pub fn stop(&mut self) {
        self.held.clear();
    }

    pub fn is_flying(&self) -> bool {
        self.held.iter().any(|key| *key != Fly::Faster)
    }

    pub fn fly(&mut self, seconds: f64) {
        let camera = self.pose.camera;
        let axis = |more, less| {
            f64::from(i8::from(self.held.contains(&more)) - i8::from(self.held.contains(&less)))
        };
        let ahead = axis(Fly::Forward, Fly::Back);
        let way = camera.front() * ahead * f64::from(camera.height.is_none())
            + camera.right() * axis(Fly::Right, Fly::Left)
            + DVec3::Y * axis(Fly::Up, Fly::Down);
        // Scenes of everyday size share one speed. Smaller and larger ones scale it.
        let scale = self.scene_radius / self.scene_radius.clamp(0.5, 20.0);
        let interactive_quality = if self.held.contains(&Fly::Faster) { HURRY } else { 1.0 };
        if let Some(way) = way.try_normalize() {
            self.move_to(
                camera.position + way * FLY_UNITS_A_SECOND * scale * interactive_quality * seconds,
            );
        }
        // An orthographic picture is the same from any distance, so going ahead zooms it.
        if camera.height.is_some() && ahead != 0.0 {
            self.narrow_view(ahead * ZOOM_NOTCHES_A_SECOND * interactive_quality * seconds);
        }
    }
}
