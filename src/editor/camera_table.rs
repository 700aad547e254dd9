//! The live camera as the keys of a `[camera]` table, for its fields and for saving.

use glam::DVec3;

use super::Editor;
use super::navigator::Pose;
use crate::edit::assign;
use crate::param::{AnyParam, Param, ParamType, Settings, Value};
use crate::problem::Result;
use crate::scene::Camera;
use crate::scene::camera::{self, *};
use crate::text::{rounded, significant};

/// The keys whose absence means more than their default.
static OPTIONAL: [&Param<f64>; 3] = [&HEIGHT, &NEAR, &FAR];

fn is_optional(param: &AnyParam) -> bool {
    OPTIONAL.iter().any(|optional| param == *optional)
}

impl Editor {
    /// The camera as a table. It is aimed by `target` and `up`, or else by `yaw` and `pitch`.
    fn camera_table(&self, by_target: bool) -> Settings {
        let camera = self.navigator.pose.camera;
        let up =
            if camera.roll == 0.0 && camera.pitch.abs() < 90.0 { DVec3::Y } else { camera.up() };
        let mut table = Settings::default().with(&POSITION, camera.position).with(&FOV, camera.fov);
        let projection = if camera.height.is_some() {
            Projection::Orthographic
        } else {
            Projection::Perspective
        };
        table.set(&PROJECTION, projection);
        for (param, number) in OPTIONAL.iter().zip([camera.height, camera.near, camera.far]) {
            if let Some(number) = number {
                table.set(param, number);
            }
        }
        if by_target {
            table.with(&TARGET, self.navigator.pivot()).with(&UP, up)
        } else {
            table.with(&YAW, camera.yaw).with(&PITCH, camera.pitch)
        }
    }

    /// The keys that differ from their defaults, and then every key's value.
    pub(super) fn camera_settings(&self) -> (Settings, Settings) {
        let mut all = self.camera_table(true).overlaid(&self.camera_table(false));
        let mut given = all.clone();
        for param in PARAMS.iter().filter(|param| !is_optional(param)) {
            if self.shortened(param, all.value(param)) == param.default_value() {
                given.unset(param);
            }
        }
        if let Some(view) = self.frame().map(|frame| frame.view(self.aspect())) {
            all.fall_back(&NEAR, view.near);
            all.fall_back(&FAR, view.far);
        }
        (given, all)
    }

    /// Moves the live camera to match a value from one of its fields. `None` is the default.
    pub(super) fn apply_camera_key(
        &mut self,
        param: &AnyParam,
        value: Option<Value>,
    ) -> Result<()> {
        if *param == PROJECTION {
            if (value == Some(Projection::Orthographic.into_value()))
                != self.navigator.pose.camera.height.is_some()
            {
                self.navigator.toggle_projection();
            }
            return Ok(());
        }
        let by_target = AIMS[1].contains(&param);
        let mut table = self.camera_table(by_target);
        assign(&mut table, param, value, camera::check)?;
        let old = self.navigator.pose;
        let camera = Camera::new(&table);
        self.navigator.pose = if by_target {
            Pose { camera, anchor: table.get(&TARGET) }
        } else {
            Pose { camera: Camera { roll: old.camera.roll, ..camera }, ..old }
        };
        Ok(())
    }

    /// Rounds a camera value, dropping the digits that make no visible difference.
    fn shortened(&self, param: &AnyParam, value: Value) -> Value {
        let size = self
            .navigator
            .pose
            .camera
            .half_height_at(self.navigator.focus())
            .min(self.navigator.focus());
        let decimals =
            if *param == UP { 6 } else { (4.0 - size.log10().floor()).max(0.0) as usize };
        match value {
            Value::Vector(vector) => {
                Value::Vector(vector.map(|coordinate| rounded(coordinate, decimals)))
            }
            Value::Number(angle) if AIMS[0].contains(&param) => Value::Number(rounded(angle, 3)),
            Value::Number(number) => Value::Number(significant(number, 6)),
            other => other,
        }
    }

    /// `table`, changed where the live camera differs from it. It stays aimed in the same way.
    pub(super) fn updated_camera_table(&self, mut table: Settings) -> Settings {
        let camera = self.navigator.pose.camera;
        let by_target = aims_at_target(&table) || camera.roll != 0.0;
        let live = self.camera_table(by_target);
        for param in PARAMS {
            let old = (table.has(param) || !is_optional(param))
                .then(|| self.shortened(param, table.value(param)));
            match live.given_value(param).map(|value| self.shortened(param, value.clone())) {
                None => table.unset(param),
                Some(new) if Some(&new) != old.as_ref() => table.set_value(param, new),
                Some(_) => {}
            }
        }
        table
    }
}
