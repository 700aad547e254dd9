//! A dragged rotation as the angles that a scene holds.

use glam::{DQuat, DVec3};

use crate::param::{AnyParam, Value};
use crate::scene::{Id, Scene, Table, Target, object};
use crate::text::rounded;

/// A key of an object or light, with its new value.
pub type Key = (&'static AnyParam, Value);

/// An object's rotation as Euler angles, which read better in a file than a quaternion.
pub fn rotation_key(degrees: DVec3) -> Key {
    (&object::ROTATION, Value::Vector(degrees))
}

/// The Euler angles of `rotation` for an object of the posed `scene`. Of the two solutions, it is the one
/// nearer to the present angles, so a turn about Y alone reads [0, 120, 0] and not [180, 60, 180]. A
/// rotation with keyframes goes on past 180°, since its track would otherwise run the other way round.
pub fn turned_angles(scene: &Scene, id: Id, rotation: DQuat) -> DVec3 {
    let old = match scene.object(id).map(|object| object.settings.value(&object::ROTATION)) {
        Some(Value::Vector(angles)) => angles,
        _ => DVec3::ZERO,
    };
    let wrapped = |angles: DVec3| angles.map(|angle| 180.0 - (180.0 - angle).rem_euclid(360.0));
    let first = object::euler_degrees(rotation);
    let second = wrapped(DVec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0));
    let distance = |angles: DVec3| wrapped(angles - old).abs().element_sum();
    let nearer = if distance(second) < distance(first) { second } else { first };
    let target =
        Target { table: Some(Table::Object(id)), param: object::ROTATION.erased().clone() };
    let angles = if scene.track(&target).is_some() { old + wrapped(nearer - old) } else { nearer };
    angles.map(|angle| rounded(angle, 2))
}
