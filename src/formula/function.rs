//! The operators and functions of a formula, with their derivatives.

use std::f64::consts::LN_10;

/// A function of one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Negate,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Ln,
    Log10,
    Sqrt,
    Abs,
    Sign,
    Floor,
    Ceil,
}

/// A function of two numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Atan2,
    Min,
    Max,
    Mod,
}

/// `log` is the natural logarithm, as in GLSL and C.
pub const UNARY_NAMES: [(&str, Unary); 18] = [
    ("sin", Unary::Sin),
    ("cos", Unary::Cos),
    ("tan", Unary::Tan),
    ("asin", Unary::Asin),
    ("acos", Unary::Acos),
    ("atan", Unary::Atan),
    ("sinh", Unary::Sinh),
    ("cosh", Unary::Cosh),
    ("tanh", Unary::Tanh),
    ("exp", Unary::Exp),
    ("log", Unary::Ln),
    ("ln", Unary::Ln),
    ("log10", Unary::Log10),
    ("sqrt", Unary::Sqrt),
    ("abs", Unary::Abs),
    ("sign", Unary::Sign),
    ("floor", Unary::Floor),
    ("ceil", Unary::Ceil),
];

pub const BINARY_NAMES: [(&str, Binary); 5] = [
    ("pow", Binary::Power),
    ("atan2", Binary::Atan2),
    ("min", Binary::Min),
    ("max", Binary::Max),
    ("mod", Binary::Mod),
];

/// Sine and cosine, exactly 0 at multiples of 90°. A root would blow their rounding errors up into gaps.
fn sin_cos(angle: f64) -> (f64, f64) {
    let noise = 4.0 * f64::EPSILON * angle.abs().min(1e3);
    let snapped = |value: f64| if value.abs() < noise { 0.0 } else { value };
    let (sine, cosine) = angle.sin_cos();
    (snapped(sine), snapped(cosine))
}

fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

impl Unary {
    /// The value at `x`, and the derivative.
    #[inline]
    pub fn apply(self, x: f64) -> (f64, f64) {
        match self {
            Self::Negate => (-x, -1.0),
            Self::Sin => sin_cos(x),
            Self::Cos => {
                let (sine, cosine) = sin_cos(x);
                (cosine, -sine)
            }
            Self::Tan => {
                let (sine, cosine) = sin_cos(x);
                (sine / cosine, cosine.powi(-2))
            }
            Self::Asin => (x.asin(), (1.0 - x * x).sqrt().recip()),
            Self::Acos => (x.acos(), -(1.0 - x * x).sqrt().recip()),
            Self::Atan => (x.atan(), (1.0 + x * x).recip()),
            Self::Sinh => (x.sinh(), x.cosh()),
            Self::Cosh => (x.cosh(), x.sinh()),
            Self::Tanh => (x.tanh(), x.cosh().powi(-2)),
            Self::Exp => (x.exp(), x.exp()),
            Self::Ln => (x.ln(), x.recip()),
            Self::Log10 => (x.log10(), (x * LN_10).recip()),
            Self::Sqrt => (x.sqrt(), 0.5 / x.sqrt()),
            Self::Abs => (x.abs(), sign(x)),
            Self::Sign => (sign(x), 0.0),
            Self::Floor => (x.floor(), 0.0),
            Self::Ceil => (x.ceil(), 0.0),
        }
    }
}

impl Binary {
    /// The value at `a` and `b`, and the derivative by each.
    #[inline]
    pub fn apply(self, a: f64, b: f64) -> (f64, [f64; 2]) {
        match self {
            Self::Add => (a + b, [1.0, 1.0]),
            Self::Subtract => (a - b, [1.0, -1.0]),
            Self::Multiply => (a * b, [b, a]),
            Self::Divide => (a / b, [b.recip(), -a / (b * b)]),
            Self::Power => {
                let power = a.powf(b);
                let by_base = if a == 0.0 { b * a.powf(b - 1.0) } else { b * power / a };
                (power, [by_base, if a > 0.0 { power * a.ln() } else { 0.0 }])
            }
            Self::Atan2 => (a.atan2(b), [b, -a].map(|part| part / (a * a + b * b))),
            // `f64::min` would swallow a NaN, of which the user has to hear.
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => (f64::NAN, [0.0; 2]),
            Self::Min | Self::Max if (a < b) == (self == Self::Min) => (a, [1.0, 0.0]),
            Self::Min | Self::Max => (b, [0.0, 1.0]),
            Self::Mod => (a - b * (a / b).floor(), [1.0, -(a / b).floor()]),
        }
    }
}
