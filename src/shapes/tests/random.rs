//! Property tests: every shape that passes its check gives a valid mesh.

use glam::DVec2;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

/// A profile that is often legal: it rises, with some steps back.
fn profile(dice: &[f64], length: f64) -> Value {
    let mut y = 0.0;
    let mut point = |(index, die): (usize, &f64)| {
        y += ((die * 1e3).fract() * 4.0).floor() - 0.75 * f64::from(index % 3 == 2);
        let is_on_axis = (index == 0 || index == dice.len() - 1) && *die < 0.5;
        DVec2::new(if is_on_axis { 0.0 } else { (die * 8.0).ceil() }, y) * length
    };
    Value::Points(dice.iter().enumerate().map(&mut point).collect())
}

prop_compose! {
    /// A random shape, in which each key is left out, ordinary, or at or beside one of its limits.
    fn any_shape()(
        kind in 0..primitives().len(),
        magnitude in -4.0..6.0f64,
        picks in any::<[Index; 8]>(),
        dice in prop::array::uniform8(0.0..1.0f64),
    ) -> Shape {
        let mut shape = Shape::new(primitives()[kind]);
        let length = 10f64.powf(magnitude);
        for (param, (pick, die)) in primitives()[kind].params.iter().zip(picks.iter().zip(dice)) {
            let choices = match (param.key(), param.value_type) {
                ("radius", _) => vec![length],
                ("arc", _) => vec![360.0, 359.999_999, 359.999, 180.0, 0.01, 360.0 * die, 360.0 * die],
                ("height", _) => vec![2.0 * length, 2.000_01 * length, length * 1e-5, length * 1e4, length * (2.0 + die), length * 9.0 * die],
                ("tube", _) => vec![0.999_9 * length, 1e-4 * length, die * length, 0.1 * die * length, shape.completed().value(param).numbers()[0] / 0.62],
                ("p" | "q" | "subdivisions", _) => vec![param.min, 2.0, 3.0, (die * 5.0).ceil()],
                (_, ValueType::Count(_)) => vec![param.min, param.min + 1.0, (die * 40.0).ceil(), 40.0, 72.0],
                (_, ValueType::Among(counts)) => counts.iter().map(|count| f64::from(*count)).collect(),
                _ => vec![0.0, 0.5 * length, 0.499_99 * length, 0.999_9 * length, 1e-4 * length, die * length, length],
            };
            let value = match param.value_type {
                ValueType::Extent(_) => Value::Vector(DVec3::new(1.0, 1.0 + die.round(), 1.0 + die * 30.0) * length),
                ValueType::Pair(_) => Value::Pair(DVec2::new(1.0, die + 0.01) * length),
                ValueType::Points(_) => profile(&dice[..2 + pick.index(7)], length),
                _ => Value::Number(choices[pick.index(choices.len())]),
            };
            if param.check(&value).is_ok() && (die * 1e6).fract() > 0.15 {
                shape.settings.set_value(param, value);
            }
        }
        if dice[7] < 0.2 {
            shape.settings.set(&NORMALS, Normals::Flat);
        }
        shape
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_legal_shape_gives_a_valid_mesh(shape in any_shape()) {
        prop_assume!(shape.check().is_ok());
        assert_valid_mesh(&shape);
    }
}
