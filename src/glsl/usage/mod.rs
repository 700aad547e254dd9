//! What a program does with its attributes and uniforms, whatever they are called: which matrices
//! give `gl_Position`, which vectors go into angles, and which into texture lookups.
//!
//! Statements are followed once and in order, so of two branches the later one counts.

mod follower;
mod notes;
mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Code, Location, ShaderStage};

/// One matrix of a product.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Factor {
    /// The uniform, or `None` for a matrix from elsewhere.
    pub uniform: Option<String>,
    pub is_transposed: bool,
    pub is_inverted: bool,
    /// The line of its constructor, if that has a translation where it is when a matrix is written by rows.
    pub line_by_rows: Option<(ShaderStage, usize)>,
}

/// An attribute or a uniform, after some matrices.
#[derive(Clone, Debug, PartialEq)]
pub struct Vector {
    pub name: String,
    pub is_attribute: bool,
    /// The matrices from left to right, so that the last is applied first.
    pub factors: Vec<Factor>,
    /// Whether another vector was added or subtracted.
    pub is_shifted: bool,
    /// Whether it was negated an odd number of times.
    is_negated: bool,
    /// Whether it was normalised or multiplied by a number, as a displacement is.
    is_scaled: bool,
    /// Whether a swizzle may have put its components in another order.
    is_rearranged: bool,
    /// Whether it was normalised last.
    is_unit: bool,
    /// The sampler whose texel it was last subtracted from, or the other way round.
    offset_sampler: Option<String>,
}

/// A dot product that may be that of the normal and the way to a distant light.
pub struct DiffuseTerm {
    pub normal: Vector,
    pub light: Vector,
    /// Whether just one of the two is negated.
    pub is_reversed: bool,
    /// Whether the product is kept from being negative.
    pub is_clamped: bool,
}

/// A normal from a texture, with the vector that it makes an angle with.
pub struct MappedNormal {
    pub sampler: String,
    pub other: Vector,
    pub stage: ShaderStage,
    pub location: Location,
}

/// The uses of a program's inputs.
#[derive(Default)]
pub struct Usage {
    /// What `gl_Position` is made of, and the line that sets it.
    pub position: Option<(Vector, (ShaderStage, Location))>,
    /// Every product of a matrix and a vector.
    pub products: Vec<Vector>,
    /// The pairs of vectors whose difference is taken.
    pub differences: Vec<[Vector; 2]>,
    /// The operands of `dot` and `reflect`, each with the other operand if that is known.
    pub angles: Vec<(Vector, Option<Vector>)>,
    /// The attributes that are columns of a `mat3`, as the normal is in a tangent frame.
    pub frame_columns: Vec<String>,
    /// The dot products of an attribute and a uniform.
    pub diffuse_terms: Vec<DiffuseTerm>,
    /// The vectors whose length is taken or that are compared, as in a test for a missing attribute.
    pub measured_inputs: BTreeSet<String>,
    /// The attributes that become coordinates in a 2D texture.
    pub coordinates: BTreeSet<String>,
    /// The samplers that are looked up at an attribute, each with that attribute. Its first component is
    /// unchanged, and the others may be, as in `vec2(uv.x, 1.0 - uv.y)`.
    pub direct_lookups: BTreeMap<String, String>,
    /// The uniforms that are used other than as an offset, a weight of `mix`, an angle or a switch.
    /// For the rest, 0 is a natural choice.
    pub essential_uniforms: BTreeSet<String>,
    /// The uniforms that are exponents or divisors.
    pub exponents: BTreeSet<String>,
    /// The divisors that are sums of several uniforms, each times anything, such as a light's attenuation.
    pub divisor_terms: Vec<Vec<String>>,
    /// The uniforms that are compared with the dot product of two unit vectors, or subtracted from it.
    pub cosines: BTreeSet<String>,
    /// The pairs of scalar uniforms whose difference is taken.
    pub ranges: Vec<[String; 2]>,
    /// The sampler of each texture lookup, with the swizzle that is taken of it.
    pub lookups: Vec<(String, String)>,
    /// The samplers whose colours are taken as they are for a normal, with the line.
    pub texel_normals: Vec<(String, ShaderStage, Location)>,
    /// The normals that are unpacked from a sampler's colours, and lit without a matrix.
    pub unturned_normals: Vec<MappedNormal>,
    /// The pairs of samplers of which the first's texel makes an angle with a way to or from the second's,
    /// as a G-buffer's normal does with the way from its position to a light.
    pub texel_angles: BTreeSet<[String; 2]>,
    /// The fragment shader's outputs that hold a direction or a position, and so have negative numbers.
    pub signed_outputs: BTreeMap<String, Vector>,
    /// The attributes that are an output of the fragment shader as they are.
    pub shown_attributes: BTreeSet<String>,
    /// The samplers that are looked up at `gl_FragCoord` as it is, with the place of that argument.
    pub pixel_lookups: Vec<(String, Range<usize>)>,
    /// The samplers whose colour is an output of the fragment shader.
    pub shown_samplers: BTreeSet<String>,
    /// The samplers whose colour is mixed with another's.
    pub mixed_samplers: BTreeSet<String>,
    /// The samplers of which one channel is made the alpha of another colour, as for a glyph.
    pub alpha_samplers: BTreeSet<String>,
    /// The samplers whose colour is given an alpha of 1.
    pub opaque_samplers: BTreeSet<String>,
}

impl Usage {
    /// The channels that each lookup in a sampler reads.
    pub fn swizzles_of<'a>(&'a self, sampler: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        self.lookups.iter().filter(move |(own, _)| own == sampler).map(|(_, swizzle)| &swizzle[..])
    }

    /// Follows the stages of a program, which are in the pipeline's order.
    pub fn of(stages: &[&Code]) -> Self {
        follower::follow(stages)
    }

    /// The attribute that `gl_Position` comes from.
    pub fn position_attribute(&self) -> Option<&str> {
        self.position
            .as_ref()
            .filter(|(vector, _)| vector.is_attribute)
            .map(|(vector, _)| &*vector.name)
    }

    /// Whether the normal may meet the way from a light, and not the way to it: a direction that is given
    /// as it is, or the position less a point.
    pub fn may_reverse_light(&self) -> bool {
        let is_from_point = |[to, from]: &[Vector; 2]| {
            Some(&*to.name) == self.position_attribute() && !from.is_attribute
        };
        !self.diffuse_terms.is_empty() || self.differences.iter().any(is_from_point)
    }

    /// The attributes other than the position that angles are taken with.
    pub fn direction_attributes(&self) -> BTreeSet<&str> {
        let vectors = self.angles.iter().map(|(vector, _)| vector);
        let names = vectors
            .filter(|vector| vector.is_attribute && !vector.is_shifted)
            .map(|vector| &*vector.name);
        names.filter(|name| Some(*name) != self.position_attribute()).collect()
    }
}
