//! Users' GLSL as text: what it declares, the names that we feed, and what drivers say about it.
//! The driver is the judge of whether it is right.

mod control;
mod log;
mod names;
mod scan;
mod source;
#[cfg(test)]
mod tests;
mod varyings;
mod wrap;

pub use control::Control;
pub use log::explain_log;
pub use names::{
    Attribute, Input, LightPart, Pick, Trait, is_near, nearest_attribute, nearest_uniform,
};
pub use scan::{Declaration, Storage};
pub use source::ShaderSource;
pub use varyings::{is_fed_by, our_vertex_shader, unfed_input};
pub use wrap::{Channel, channels, wrapped_fragment, wrapped_vertex};

/// Starts the names in the code that we add, which so cannot meet a user's.
pub const PREFIX: &str = "shapelight_";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderStage {
    Vertex,
    Fragment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// Of one to four.
    Vector(Scalar, usize),
    /// With as many rows as columns.
    Matrix(usize),
    Texture,
    /// Such as a cube map.
    OtherSampler,
    Other,
}

impl Type {
    pub fn named(word: &str) -> Self {
        let scalars = [
            ("float", "vec", Scalar::Float),
            ("int", "ivec", Scalar::Int),
            ("uint", "uvec", Scalar::Uint),
            ("bool", "bvec", Scalar::Bool),
        ];
        let width_after = |stem: &str| {
            word.strip_prefix(stem)?.parse().ok().filter(|width| (2..=4).contains(width))
        };
        let vector = scalars.into_iter().find_map(|(one, stem, scalar)| {
            Some(Self::Vector(scalar, if word == one { 1 } else { width_after(stem)? }))
        });
        vector.or(width_after("mat").map(Self::Matrix)).unwrap_or(Self::Other)
    }
}
