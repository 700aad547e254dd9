//! Analyses users' GLSL as text: what it declares, the names that we bind, and what drivers say
//! about it. Only the driver decides whether it is valid.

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
    Attribute, Input, LightField, LightKindFilter, MaterialProperty, is_near, nearest_attribute,
    nearest_uniform,
};
pub use scan::{Declaration, Storage};
pub use source::ShaderSource;
pub use varyings::{built_in_vertex_shader, unmatched_varying, varyings_match};
pub use wrap::{Channel, channels, wrapped_fragment, wrapped_vertex};

/// The prefix of the names in the code that we add, so that they cannot collide with a user's.
pub const PREFIX: &str = "shapelight_";

/// A programmable stage of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderStage {
    Vertex,
    Fragment,
}

/// A GLSL scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

/// A GLSL type, in as much detail as binding a value needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// A scalar or a vector, with its number of components: one to four.
    Vector(Scalar, usize),
    /// A square matrix, with its number of columns.
    Matrix(usize),
    Texture,
    /// A sampler that is not a plain 2D texture, such as a cube map.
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
