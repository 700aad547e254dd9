//! Meshes on the GPU as the built-in shaders read them.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use by_address::ByAddress;
use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{DAffine3, DMat3, Vec3};

use super::cache::{Cache, Shared};
use crate::frame::MeshAsset;
use crate::gl::{Buffer, Gl, VertexArray};
use crate::mesh::Mesh;
use crate::problem::Result;

/// Attribute locations and widths are as `surface.vert` declares them.
const INSTANCE_LOCATION: u32 = 4;
const INSTANCE_WIDTHS: [i32; 7] = [3; 7];
const TANGENT_LOCATION: u32 = 11;

/// A cone's tip has no normal. With almost no weight there, each pixel takes its normal from the
/// rim below it, and the side has no creases.
const TIP_WEIGHT: f32 = 1e-4;

/// The key of a vertex array: a mesh, some runs of its triangles, whether tangents are needed, and
/// whether the order is reversed.
type ArrayKey = (Shared<MeshAsset>, Vec<Range<usize>>, bool, bool);
/// A vertex attribute's location, width and values.
type Attribute = (u32, i32, Rc<Buffer>);

/// The per-instance vertex attributes of `surface.vert`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    eye_from_object: [f32; 12],
    normal_matrix: [f32; 9],
}

/// The buffer that the vertex arrays of [`Meshes`] read their instances from.
pub struct InstanceBuffer(Rc<Buffer>);

impl InstanceBuffer {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self(Rc::new(Buffer::new::<Instance>(gl, &[])?)))
    }

    /// Replaces the instances by those with these `eye_from_object` matrices.
    pub fn upload(&self, matrices: &[DAffine3], normal_matrix: fn(DMat3) -> DMat3) {
        let instance = |matrix: &DAffine3| Instance {
            eye_from_object: matrix.to_cols_array().map(|number| number as f32),
            normal_matrix: normal_matrix(matrix.matrix3).as_mat3().to_cols_array(),
        };
        self.0.stream(&Vec::from_iter(matrices.iter().map(instance)));
    }
}

/// The vertex buffers and instanced vertex arrays of one context, uploaded on first use.
pub struct Meshes {
    gl: Gl,
    instances: Rc<Buffer>,
    vertices: Cache<Shared<MeshAsset>, Vec<Attribute>>,
    tangents: Cache<Shared<MeshAsset>, Rc<Buffer>>,
    arrays: Cache<ArrayKey, VertexArray>,
}

impl Meshes {
    pub fn new(gl: &Gl, instances: &InstanceBuffer) -> Self {
        Self {
            gl: gl.clone(),
            instances: instances.0.clone(),
            vertices: Cache::default(),
            tangents: Cache::default(),
            arrays: Cache::default(),
        }
    }

    /// The runs of triangles joined into one array, so that a material is one draw call.
    pub fn vertex_array(
        &mut self,
        mesh_asset: &Arc<MeshAsset>,
        runs: &[Range<usize>],
        has_tangents: bool,
        is_reversed: bool,
    ) -> Result<&VertexArray> {
        let gl = &self.gl;
        let mesh = &mesh_asset.mesh;
        let vertices =
            self.vertices.get(ByAddress(mesh_asset.clone()), |_| upload_vertices(gl, mesh))?;
        let upload_tangents = |_: &_| Buffer::new(gl, mesh_asset.tangents()).map(Rc::new);
        let tangents = has_tangents
            .then(|| self.tangents.get(ByAddress(mesh_asset.clone()), upload_tangents))
            .transpose()?;
        self.arrays.get(
            (ByAddress(mesh_asset.clone()), runs.to_vec(), has_tangents, is_reversed),
            |_| {
                let mut indices = mesh.indices(runs);
                if is_reversed {
                    indices =
                        indices.rchunks(mesh.topology().corners()).flatten().copied().collect();
                }
                let mut array = VertexArray::of(gl, mesh.topology(), &indices)?;
                for (location, width, buffer) in vertices {
                    array.attach(*location, buffer, &[*width], false);
                }
                array.attach(INSTANCE_LOCATION, &self.instances, &INSTANCE_WIDTHS, true);
                if let Some(buffer) = tangents {
                    array.attach(TANGENT_LOCATION, buffer, &[4], false);
                }
                gl.check().map(|()| array)
            },
        )
    }

    /// Frees the meshes that were not used since the last sweep, but for those that `is_kept`.
    pub fn sweep_but(&mut self, is_kept: impl Fn(&Shared<MeshAsset>) -> bool) {
        self.tangents.sweep_but(&is_kept);
        self.arrays.sweep_but(|(mesh_asset, ..)| is_kept(mesh_asset));
        self.vertices.sweep_but(&is_kept);
    }
}

/// The mesh's normals, with those at tips scaled by [`TIP_WEIGHT`].
pub fn weighted_normals(mesh: &Mesh) -> Cow<'_, [Vec3]> {
    let mut normals = Cow::from(&mesh.normals);
    for tip in mesh.tips.iter().cloned().flatten() {
        normals.to_mut()[tip] *= TIP_WEIGHT;
    }
    normals
}

fn upload_vertices(gl: &Gl, mesh: &Mesh) -> Result<Vec<Attribute>> {
    let normals = weighted_normals(mesh);
    let attributes: [(_, _, &[f32]); 6] = [
        (0, 3, cast_slice(&mesh.positions)),
        (1, 3, cast_slice(&normals)),
        (2, 2, cast_slice(&mesh.uvs)),
        (3, 3, cast_slice(&mesh.colors)),
        (12, 2, cast_slice(&mesh.second_uvs)),
        (13, 1, &mesh.alphas),
    ];
    let given = attributes.into_iter().filter(|(.., values)| !values.is_empty());
    given
        .map(|(location, width, values)| Ok((location, width, Rc::new(Buffer::new(gl, values)?))))
        .collect()
}
