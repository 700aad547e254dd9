//! The live camera as the keys of a `[camera]` table, for its fields and for saving.

use glam::DVec3;

use super::navigator::{Navigator, Pose};
use crate::edit::assign;
use crate::frame::View;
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

/// The live camera as a table. It is aimed by `target` and `up`, or else by `yaw` and `pitch`.
fn live_table(navigator: &Navigator, by_target: bool) -> Settings {
    let camera = navigator.pose.camera;
    let up = if camera.roll == 0.0 && camera.pitch.abs() < 90.0 { DVec3::Y } else { camera.up() };
    let projection =
        if camera.height.is_some() { Projection::Orthographic } else { Projection::Perspective };
    let mut table = Settings::default()
        .with(&POSITION, camera.position)
        .with(&FOV, camera.fov)
        .with(&PROJECTION, projection);
    for (param, number) in OPTIONAL.iter().zip([camera.height, camera.near, camera.far]) {
        if let Some(number) = number {
            table.set(param, number);
        }
    }
    if by_target {
        table.with(&TARGET, navigator.pivot()).with(&UP, up)
    } else {
        table.with(&YAW, camera.yaw).with(&PITCH, camera.pitch)
    }
}

/// The keys that differ from their defaults, and then every key's value. `view` gives the fitted
/// near and far planes.
pub fn field_values(navigator: &Navigator, view: Option<View>) -> (Settings, Settings) {
    let mut all = live_table(navigator, true).overlaid(&live_table(navigator, false));
    let mut given = all.clone();
    for param in PARAMS.iter().filter(|param| !is_optional(param)) {
        if shortened(navigator, param, all.value(param)) == param.default_value() {
            given.unset(param);
        }
    }
    if let Some(view) = view {
        all.fall_back(&NEAR, view.near);
        all.fall_back(&FAR, view.far);
    }
    (given, all)
}

/// Moves the live camera to match a value from one of its fields. `None` is the default.
pub fn apply_key(navigator: &mut Navigator, param: &AnyParam, value: Option<Value>) -> Result<()> {
    let old = navigator.pose;
    if *param == PROJECTION {
        if (value == Some(Projection::Orthographic.into_value())) != old.camera.height.is_some() {
            navigator.toggle_projection();
        }
        return Ok(());
    }
    let by_target = AIMS[1].contains(&param);
    let mut table = live_table(navigator, by_target);
    assign(&mut table, param, value, camera::check)?;
    let camera = Camera::new(&table);
    navigator.pose = if by_target {
        Pose { camera, anchor: table.get(&TARGET) }
    } else {
        Pose { camera: Camera { roll: old.camera.roll, ..camera }, ..old }
    };
    Ok(())
}

/// Rounds a camera value, dropping the digits that make no visible difference.
fn shortened(navigator: &Navigator, param: &AnyParam, value: Value) -> Value {
    let size = navigator.pose.camera.half_height_at(navigator.focus()).min(navigator.focus());
    let decimals = if *param == UP { 6 } else { (4.0 - size.log10().floor()).max(0.0) as usize };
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
pub fn updated(navigator: &Navigator, mut table: Settings) -> Settings {
    let by_target = aims_at_target(&table) || navigator.pose.camera.roll != 0.0;
    let live = live_table(navigator, by_target);
    for param in PARAMS {
        let old = (table.has(param) || !is_optional(param))
            .then(|| shortened(navigator, param, table.value(param)));
        match live.given_value(param).map(|value| shortened(navigator, param, value.clone())) {
            None => table.unset(param),
            Some(new) if Some(&new) != old.as_ref() => table.set_value(param, new),
            Some(_) => {}
        }
    }
    table
}
