//! The meshes and textures that live on the GPU. The meshes that a frame did not use are freed
//! after it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use by_address::ByAddress;
use bytemuck::cast_slice;
use glam::Vec3;

use super::textures::{Log, TextureKey, Textures};
use crate::frame::{Image, MeshAsset, Radiance, RenderScene};
use crate::gl::{Buffer, Gl, Texture, VertexArray};
use crate::mesh::Mesh;
use crate::problem::Result;

/// Attribute locations and widths are as `surface.vert` declares them.
const INSTANCE_LOCATION: u32 = 4;
const INSTANCE_WIDTHS: [i32; 7] = [3; 7];
const TANGENT_LOCATION: u32 = 11;

/// A cone's tip has no normal. With almost no weight there, each pixel takes its normal from the
/// rim below it, and the side has no creases.
const TIP_WEIGHT: f32 = 1e-4;

/// A map that makes its values on demand, and can free those not used since the last sweep.
pub struct Cache<K, V> {
    /// Each value, with whether it was used since the last sweep.
    entries: HashMap<K, (V, bool)>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new() }
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<&V> {
        self.get_mut(key, make).map(|value| &*value)
    }

    pub fn get_mut(&mut self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<&mut V> {
        let (value, is_used) = match self.entries.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let value = make(entry.key())?;
                entry.insert((value, true))
            }
        };
        *is_used = true;
        Ok(value)
    }

    /// Frees what was not used, once there are more than `spare` entries.
    pub fn sweep(&mut self, spare: usize) {
        let has_room = self.entries.len() <= spare;
        self.sweep_but(|_| has_room);
    }

    /// Frees the entries that were not used, except those whose key `is_kept`.
    pub fn sweep_but(&mut self, is_kept: impl Fn(&K) -> bool) {
        self.entries.retain(|key, (_, is_used)| std::mem::take(is_used) || is_kept(key));
    }

    /// The keys that were used since the last sweep.
    pub fn used_keys(&self) -> impl Iterator<Item = &K> {
        self.entries.iter().filter(|(_, (_, is_used))| *is_used).map(|(key, _)| key)
    }
}

/// An `Arc` that is compared and hashed by its address.
pub type Shared<T> = ByAddress<Arc<T>>;
/// The key of a vertex array: a mesh, some runs of its triangles, whether tangents are needed, and
/// whether the order is reversed.
type ArrayKey = (Shared<MeshAsset>, Vec<Range<usize>>, bool, bool);
/// A vertex attribute's location, width and values.
type Attribute = (u32, i32, Rc<Buffer>);

/// The vertex buffers, vertex arrays and textures of one context, uploaded on first use.
pub struct GpuCache {
    gl: Gl,
    /// The instance buffer, which is refilled before each batch is drawn.
    pub instances: Rc<Buffer>,
    vertices: Cache<Shared<MeshAsset>, Vec<Attribute>>,
    tangents: Cache<Shared<MeshAsset>, Rc<Buffer>>,
    arrays: Cache<ArrayKey, VertexArray>,
    radiances: Cache<Shared<Radiance>, Texture>,
    textures: Textures,
    pub log: Log,
}

impl GpuCache {
    pub fn new(gl: &Gl) -> Result<Self> {
        let instances = Rc::new(Buffer::new::<f32>(gl, &[])?);
        Ok(Self {
            gl: gl.clone(),
            instances,
            vertices: Cache::default(),
            tangents: Cache::default(),
            arrays: Cache::default(),
            radiances: Cache::default(),
            textures: Textures::new(gl),
            log: Log::default(),
        })
    }

    /// The runs of triangles joined into one array, so that a material is one draw call.
    pub fn geometry(
        &mut self,
        mesh_asset: &Arc<MeshAsset>,
        runs: &[Range<usize>],
        has_tangents: bool,
        is_backward: bool,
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
            (ByAddress(mesh_asset.clone()), runs.to_vec(), has_tangents, is_backward),
            |_| {
                let mut indices = mesh.indices(runs);
                if is_backward {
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

    pub fn texture(&mut self, image: &Arc<Image>, key: TextureKey) -> Result<&Texture> {
        self.textures.get(image, key, &mut self.log)
    }

    /// Sets whether the built-in shaders get the previews of large images from now on.
    pub fn use_previews(&mut self, is_on: bool) {
        self.textures.uses_previews = is_on;
    }

    pub fn radiance(&mut self, radiance: &Arc<Radiance>) -> Result<&Texture> {
        self.radiances.get(ByAddress(radiance.clone()), |_| {
            Texture::of_image(&self.gl, &radiance.atlas, false)
        })
    }

    /// Frees the meshes not used since the last sweep, such as the arrows of an animation's earlier
    /// frames.
    pub fn free_passing_meshes(&mut self) {
        self.sweep_meshes(0);
    }

    fn sweep_meshes(&mut self, spare: usize) {
        self.tangents.sweep(spare);
        self.arrays.sweep(spare);
        self.vertices.sweep(spare);
    }

    /// Frees what the last frame did not use. After a frame with LODs all meshes stay, since the
    /// full ones are wanted again soon.
    pub fn free_unused(&mut self, render_scene: &RenderScene, is_simplified: bool) {
        self.sweep_meshes(if is_simplified { usize::MAX } else { 0 });
        self.radiances.sweep(0);
        self.textures.free_unused(render_scene);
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
