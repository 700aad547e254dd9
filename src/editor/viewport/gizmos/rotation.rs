//! A dragged rotation as the angles that a scene holds.

use glam::{DQuat, DVec3};

use crate::param::{AnyParam, Settings, Value};
use crate::scene::object;
use crate::text::rounded;

/// A key of an object or light, with its new value.
pub type Key = (&'static AnyParam, Value);

/// An object's rotation as Euler angles, which read better in a file than a quaternion.
pub fn rotation_key(degrees: DVec3) -> Key {
    (&object::ROTATION, Value::Vector(degrees))
}

/// The Euler angles of `rotation`. Of the two solutions, it is the one nearer to the angles in
/// `before`, so a turn about Y alone reads [0, 120, 0] and not [180, 60, 180].
pub fn turned_angles(before: &Settings, rotation: DQuat) -> DVec3 {
    let old = match before.value(&object::ROTATION) {
        Value::Vector(angles) => angles,
        _ => DVec3::ZERO,
    };
    let wrapped = |angles: DVec3| angles.map(|angle| 180.0 - (180.0 - angle).rem_euclid(360.0));
    let first = object::euler_degrees(rotation);
    let second = wrapped(DVec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0));
    let distance = |angles: DVec3| wrapped(angles - old).abs().element_sum();
    (if distance(second) < distance(first) { second } else { first }).map(|angle| rounded(angle, 2))
}
