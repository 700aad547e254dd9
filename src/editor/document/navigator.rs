//! Moves the camera. Every motion follows a distance or an elapsed time, never a frame count.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use glam::{DVec2, DVec3};

use crate::frame::View;
use crate::mesh::BoundingSphere;
use crate::param::{HUGE, Settings};
use crate::scene::Camera;

const LOOK_DEGREES_PER_PIXEL: f64 = 0.1;
const ORBIT_DEGREES_PER_PIXEL: f64 = 0.3;
const MAX_LOOK_PITCH: f64 = 89.0;
const FLY_UNITS_PER_SECOND: f64 = 2.5;
const ZOOM_NOTCHES_PER_SECOND: f64 = 12.0;
/// A held key repeats as a release and a press within this time, and Qt misses some as repeats.
const REPEAT: Duration = Duration::from_millis(60);
const FAST_FLY_FACTOR: f64 = 3.0;
/// The factor by which one notch of the wheel scales a distance or an angle.
const ZOOM_PER_NOTCH: f64 = 0.88;

/// A key of the fly camera: a direction, or the speed boost.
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

/// The camera together with its point of interest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub camera: Camera,
    /// The point of interest. Orbits, pans and zooms work at its depth.
    pub anchor: DVec3,
}

/// The viewport's camera controller: orbit, look, pan, zoom and fly.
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
    /// The anchor's depth, or the scene's radius while the anchor is not in front of the camera.
    pub fn focus(&self) -> f64 {
        let depth = self.pose.camera.depth_of(self.pose.anchor);
        if depth > self.scene_radius * 1e-6 { depth } else { self.scene_radius }
    }

    /// The point at the centre of the picture that the camera orbits.
    pub fn pivot(&self) -> DVec3 {
        self.pose.camera.position + self.pose.camera.front() * self.focus()
    }

    pub fn orbit(&mut self, pixels: DVec2) {
        let pivot = self.pivot();
        let focus = self.focus();
        self.turn(pixels * ORBIT_DEGREES_PER_PIXEL, 90.0);
        self.pose.anchor = pivot;
        self.move_to(pivot - self.pose.camera.front() * focus);
    }

    pub fn look(&mut self, pixels: DVec2) {
        self.turn(pixels * LOOK_DEGREES_PER_PIXEL, MAX_LOOK_PITCH);
    }

    fn turn(&mut self, degrees: DVec2, max_pitch: f64) {
        let camera = &mut self.pose.camera;
        camera.yaw = (camera.yaw + degrees.x + 180.0).rem_euclid(360.0) - 180.0;
        camera.pitch = (camera.pitch - degrees.y).clamp(-max_pitch, max_pitch);
    }

    fn move_to(&mut self, position: DVec3) {
        self.pose.camera.position = position.clamp(DVec3::splat(-HUGE), DVec3::splat(HUGE));
    }

    /// Pans the camera so that points at the anchor's depth follow the pointer.
    pub fn pan(&mut self, pixels: DVec2, viewport_height: f64) {
        let camera = self.pose.camera;
        let units_per_pixel = 2.0 * camera.half_height_at(self.focus()) / viewport_height;
        let shift = (camera.up() * pixels.y - camera.right() * pixels.x) * units_per_pixel;
        self.move_to(camera.position + shift);
        self.pose.anchor += shift;
    }

    /// Looks at the pivot straight along an axis, from the side that `side` points to.
    pub fn look_from(&mut self, side: DVec3) {
        let pivot = self.pivot();
        let focus = self.focus();
        let yaw = if side.y == 0.0 { (0.0 - side.z).atan2(-side.x).to_degrees() } else { -90.0 };
        self.pose = Pose {
            camera: Camera { yaw, pitch: 0.0 - 90.0 * side.y, roll: 0.0, ..self.pose.camera },
            anchor: pivot,
        };
        self.move_to(pivot + side * focus);
    }

    /// Switches between perspective and orthographic projection. What is at the pivot keeps its
    /// size.
    pub fn toggle_projection(&mut self) {
        let pivot = self.pivot();
        let camera = self.pose.camera;
        self.pose.anchor = pivot;
        match camera.height {
            Some(height) => {
                self.pose.camera.height = None;
                self.move_to(pivot - camera.front() * height / 2.0 / camera.slope());
            }
            None => self.pose.camera.height = Some(2.0 * camera.half_height_at(self.focus())),
        }
    }

    /// Zooms toward `point`, in normalised device coordinates, which stays fixed on screen.
    pub fn zoom(&mut self, notches: f64, view: &View, point: DVec2) {
        let focus = self.focus();
        let camera = self.pose.camera;
        let size = camera.height.unwrap_or(focus);
        let limits = ((self.scene_radius * 1e-4).min(size), (self.scene_radius * 1e4).max(size));
        let factor = (size * ZOOM_PER_NOTCH.powf(notches)).clamp(limits.0, limits.1) / size;
        let fixed_point = view.ray(point).at(focus);
        self.move_to(fixed_point + (camera.position - fixed_point) * factor);
        self.pose.camera.height = camera.height.map(|height| height * factor);
        self.pose.anchor = self.pose.camera.position + camera.front() * focus * factor;
    }

    pub fn notches_of_pinch(scale: f64) -> f64 {
        -scale.log(ZOOM_PER_NOTCH)
    }

    pub fn narrow_view(&mut self, notches: f64) {
        let camera = &mut self.pose.camera;
        match camera.height {
            Some(_) => {
                self.zoom(notches / 2.0, &View::unfitted(self.pose.camera, 1.0), DVec2::ZERO)
            }
            None => {
                camera.fov = (camera.fov * ZOOM_PER_NOTCH.sqrt().powf(notches)).clamp(1.0, 120.0)
            }
        }
    }

    pub fn frame(&mut self, bounds: BoundingSphere, aspect: f64) {
        self.pose =
            Pose { camera: bounds.framed_by(self.pose.camera, aspect), anchor: bounds.centre };
    }

    pub fn hold(&mut self, key: Fly, is_down: bool) {
        if is_down {
            self.held.insert(key);
        } else {
            self.held.remove(&key);
        }
    }

    /// Records a key's press or release, ignoring auto-repeats that would restart a stopped flight.
    pub fn take_key(&mut self, key: Fly, is_down: bool, now: Instant) {
        let is_repeat =
            self.stopped.is_some_and(|(stopped, at)| stopped == key && now - at < REPEAT);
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
        let axis = |positive, negative| {
            f64::from(
                i8::from(self.held.contains(&positive)) - i8::from(self.held.contains(&negative)),
            )
        };
        let ahead = axis(Fly::Forward, Fly::Back);
        let direction = camera.front() * ahead * f64::from(camera.height.is_none())
            + camera.right() * axis(Fly::Right, Fly::Left)
            + DVec3::Y * axis(Fly::Up, Fly::Down);
        // Scenes of everyday size share one speed. Smaller and larger ones scale it.
        let scale = self.scene_radius / self.scene_radius.clamp(0.5, 20.0);
        let boost = if self.held.contains(&Fly::Faster) { FAST_FLY_FACTOR } else { 1.0 };
        if let Some(direction) = direction.try_normalize() {
            self.move_to(
                camera.position + direction * FLY_UNITS_PER_SECOND * scale * boost * seconds,
            );
        }
        // An orthographic picture is the same from any distance, so going ahead zooms it.
        if camera.height.is_some() && ahead != 0.0 {
            self.narrow_view(ahead * ZOOM_NOTCHES_PER_SECOND * boost * seconds);
        }
    }
}
