//! The `[camera]` table, and the camera that it describes.

use glam::{DQuat, DVec3};

use crate::param::{AnyParam, Choice, KeyProblem, Param, Settings, choices, params};
use crate::text::{number, tr};

pub static PARAMS: &[&AnyParam] =
    &params![POSITION, YAW, PITCH, TARGET, UP, PROJECTION, FOV, HEIGHT, NEAR, FAR];
/// The two ways to aim a camera. A table uses one of them.
pub static AIMS: [[&AnyParam; 2]; 2] = [params![YAW, PITCH], params![TARGET, UP]];

pub static POSITION: Param<DVec3> =
    Param::vector("position", "Position", [0.0, 0.0, 3.0]).help("Where the eye is.");
pub static YAW: Param<f64> = Param::number("yaw", "Yaw", -90.0)
    .degrees()
    .help("The heading: 0° looks along +X, and −90° along −Z.");
pub static PITCH: Param<f64> = Param::number("pitch", "Pitch", 0.0)
    .range(-90.0, 90.0)
    .degrees()
    .help("The angle above the horizon.");
pub static TARGET: Param<DVec3> = Param::vector("target", "Target", [0.0; 3])
    .help("The point that the camera looks at, and orbits.");
pub static UP: Param<DVec3> =
    Param::vector("up", "Up", [0.0, 1.0, 0.0]).help("The direction that is upward in the picture.");
pub static PROJECTION: Param<Projection> = Param::choice("projection", "Projection")
    .help("In an orthographic picture, things keep their size at any distance.");
pub static HEIGHT: Param<f64> = Param::number("height", "Height", 2.0)
    .range(1e-9, 1e12)
    .default_text("what `fov` shows at the target")
    .help("How many units an orthographic picture shows from bottom to top.")
    .applies_when(is_orthographic);
pub static FOV: Param<f64> = Param::number("fov", "Field of view", 45.0)
    .range(0.01, 179.0)
    .degrees()
    .help("The angle from the bottom of the picture to its top.")
    .applies_when(|camera| !(is_orthographic(camera) && camera.has(&HEIGHT)));
pub static NEAR: Param<f64> = Param::number("near", "Near", 0.1)
    .range(1e-9, 1e12)
    .default_text("fitted")
    .help("Nothing nearer is drawn. Fitted to the scene until set.");
pub static FAR: Param<f64> = Param::number("far", "Far", 100.0)
    .range(1e-9, 1e12)
    .step(0.1)
    .default_text("fitted")
    .help("Nothing further is drawn. Fitted to the scene until set.");

choices! {
    /// How a camera projects the scene.
    pub enum Projection {
        Perspective => Choice::new("perspective", "Perspective"),
        Orthographic => Choice::new("orthographic", "Orthographic"),
    }
}

/// A perspective or orthographic camera. Angles are in degrees. They, not a direction, are the
/// state, so that the heading holds when the camera looks straight down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: DVec3,
    pub yaw: f64,
    pub pitch: f64,
    /// The rotation about the line of sight. Only an `up` that is not +Y gives one.
    pub roll: f64,
    pub fov: f64,
    /// The height of the picture in world units. Only an orthographic camera has one.
    pub height: Option<f64>,
    pub near: Option<f64>,
    pub far: Option<f64>,
}

impl Camera {
    pub fn new(settings: &Settings) -> Self {
        let mut camera = Self {
            position: settings.get(&POSITION),
            yaw: settings.get(&YAW),
            pitch: settings.get(&PITCH),
            roll: 0.0,
            fov: settings.get(&FOV),
            height: None,
            near: settings.given(&NEAR),
            far: settings.given(&FAR),
        };
        if aims_at_target(settings) {
            camera.look_along(settings.get(&TARGET) - camera.position, settings.get(&UP));
        }
        if is_orthographic(settings) {
            let distance = camera.position.distance(settings.get(&TARGET));
            let as_in_perspective = (distance > 0.0).then(|| 2.0 * camera.half_height_at(distance));
            camera.height =
                settings.given(&HEIGHT).or(as_in_perspective).or(Some(settings.get(&HEIGHT)));
        }
        camera
    }

    fn look_along(&mut self, front: DVec3, up: DVec3) {
        let front = front.normalize();
        self.pitch = front.y.clamp(-1.0, 1.0).asin().to_degrees();
        let is_vertical = front.x == 0.0 && front.z == 0.0;
        let heading = if is_vertical { up * -front.y } else { front };
        if heading.x != 0.0 || heading.z != 0.0 {
            self.yaw = heading.z.atan2(heading.x).to_degrees();
        }
        if !is_vertical {
            let roll = (-up.dot(self.right())).atan2(up.dot(self.up())).to_degrees();
            self.roll = if roll.abs() < 1e-9 { 0.0 } else { roll };
        }
    }

    /// The rotation from view space, where the camera looks along −Z with +Y up, to world space.
    pub fn world_from_view(&self) -> DQuat {
        DQuat::from_rotation_y(-(self.yaw + 90.0).to_radians())
            * DQuat::from_rotation_x(self.pitch.to_radians())
            * DQuat::from_rotation_z(self.roll.to_radians())
    }

    pub fn front(&self) -> DVec3 {
        self.world_from_view() * DVec3::NEG_Z
    }

    pub fn right(&self) -> DVec3 {
        self.world_from_view() * DVec3::X
    }

    pub fn up(&self) -> DVec3 {
        self.world_from_view() * DVec3::Y
    }

    pub fn depth_of(&self, point: DVec3) -> f64 {
        (point - self.position).dot(self.front())
    }

    /// Half the height of the picture in world units, at a depth.
    pub fn half_height_at(&self, depth: f64) -> f64 {
        self.height.map_or(depth * self.slope(), |height| height / 2.0)
    }

    /// How the half height of a perspective picture grows with depth.
    pub fn slope(&self) -> f64 {
        (self.fov.to_radians() / 2.0).tan()
    }

    /// Whether a point is in front of the camera. An orthographic camera sees what is behind it
    /// too.
    pub fn faces(&self, point: DVec3) -> bool {
        self.height.is_some() || self.depth_of(point) > 0.0
    }
}

fn is_orthographic(camera: &Settings) -> bool {
    camera.get(&PROJECTION) == Projection::Orthographic
}

pub fn aims_at_target(camera: &Settings) -> bool {
    camera.has(&TARGET) || camera.has(&UP)
}

pub fn check(camera: &Settings) -> Result<(), KeyProblem> {
    let (near, far) = (camera.get(&NEAR), camera.get(&FAR));
    if camera.has(&NEAR) && camera.has(&FAR) && near >= far {
        return Err(FAR.problem(
            tr!(
                "`far` is {far}, not beyond `near` at {near}.",
                far = number(far),
                near = number(near)
            ),
            tr!("Keep `far` above `near`, or leave one out to have it fitted."),
        ));
    }
    if !aims_at_target(camera) {
        return Ok(());
    }
    if let Some(angle) = AIMS[0].iter().find(|angle| camera.has(angle)) {
        return Err(angle.problem(
            tr!("The camera is aimed twice."),
            tr!("Use either `yaw` and `pitch`, or `target` and `up`."),
        ));
    }
    let Some(front) = (camera.get(&TARGET) - camera.get(&POSITION)).try_normalize() else {
        return Err(TARGET
            .problem(tr!("`target` is at the camera's own position."), tr!("Move one of them.")));
    };
    if camera.has(&UP) && front.cross(camera.get(&UP).normalize_or_zero()).length() < 1e-9 {
        return Err(UP.problem(
            tr!("`up` is zero or lies along the line of sight."),
            tr!("Give a direction across the view, such as [0, 0, -1] when looking down."),
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    #[test]
    fn front_follows_the_formula() {
        let camera = Camera { yaw: 25.0, pitch: -40.0, ..Camera::new(&Settings::default()) };
        let (yaw, pitch) = (25f64.to_radians(), -40f64.to_radians());
        let expected = dvec3(yaw.cos() * pitch.cos(), pitch.sin(), yaw.sin() * pitch.cos());
        assert!(camera.front().abs_diff_eq(expected, 1e-12));
    }

    #[test]
    fn target_and_up_give_the_axes_of_look_at() {
        for (position, up) in [
            (dvec3(1.0, 2.0, 3.0), DVec3::Y),
            (dvec3(1.0, 2.0, 3.0), dvec3(1.0, -0.2, 0.4)),
            (dvec3(0.0, 5.0, 0.0), DVec3::X),
            (dvec3(0.0, -5.0, 0.0), DVec3::Z),
        ] {
            let settings = Settings::default().with(&POSITION, position).with(&UP, up);
            let camera = Camera::new(&settings);
            let front = -position.normalize();
            assert!(camera.front().abs_diff_eq(front, 1e-9));
            assert!(camera.right().abs_diff_eq(front.cross(up).normalize(), 1e-9));
        }
    }
}
