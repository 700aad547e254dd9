//! What a material tells the code that submits its draw calls.

use std::sync::Arc;

use glam::DVec4;

use super::programs::Programs;
use crate::frame::{BrdfTable, Environment, Image};
use crate::gl::{Program, Uniform};
use crate::mesh::Topology;
use crate::problem::Result;
use crate::render::gpu::log::Log;
use crate::render::gpu::textures::TextureKey;
use crate::scene::material::Sampling;
use crate::shader::{Attribute, CubeMap};

/// A material as one draw call uses it: a program, and what that program reads.
pub trait Material {
    /// The program, or `None` if the driver refuses it. The first refusal goes into `log`.
    fn program<'p>(&self, programs: &'p mut Programs, log: &mut Log)
    -> Result<Option<&'p Program>>;

    fn vertex_input(&self, program: &Program) -> VertexInput;

    /// The uniforms and textures for the batch's instance at this index. They hold for all
    /// instances if the vertex input is [`VertexInput::Instanced`].
    fn bindings(&self, instance: usize) -> Bindings<'_>;
}

/// How a program gets its vertices and its model matrices.
pub enum VertexInput {
    /// The attributes of `surface.vert`, which include the matrices: one call draws all instances.
    Instanced { has_tangents: bool },
    /// Attributes at these locations, with the UV transform of `sampling` baked in. The matrices are
    /// uniforms, so each instance takes a call.
    PerInstance { attributes: Vec<(u32, Attribute)>, sampling: Sampling, topology: Topology },
}

/// The values of a program's uniforms, by name. Each texture gets a unit when it is bound.
pub struct Bindings<'a> {
    pub uniforms: Vec<(&'a str, Uniform)>,
    pub textures: Vec<(&'a str, TextureSource)>,
}

/// What a sampler reads.
pub enum TextureSource {
    Image(Arc<Image>, TextureKey, Sampling),
    /// A texture of one colour.
    Texel(DVec4),
    /// A cube map of an environment, or a white one.
    CubeMap(Option<Environment>, CubeMap),
    BrdfTable(BrdfTable),
    Scene(SceneTexture),
    /// Nothing. The sampler still gets a unit, since samplers of two types must not share one.
    Unbound,
}

/// A texture that stays bound for all the draw calls of a scene.
#[derive(Clone, Copy, PartialEq)]
pub enum SceneTexture {
    ShadowMaps,
    OcclusionMaps,
    /// The depth of the transparent layer that was drawn last.
    PeeledDepth,
    /// The depth of the transparent layer that is being drawn.
    LayerDepth,
    /// The prefiltered environment.
    Radiance,
    /// The scene without its transmissive surfaces.
    Behind,
}
