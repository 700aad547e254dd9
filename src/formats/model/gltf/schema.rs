//! The parts of a glTF document that are read.
//!
//! The `gltf` crate's types refuse valid files (a scene without nodes, a count written as `3.0`, an
//! animation that targets no node), and round the places of nodes to 32 bits.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::formats::model::{damaged, out_of_range};
use crate::problem::Result;
use crate::text::tr;

/// An index, a count or a length.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match (0.0..1e15).contains(&number) && number.fract() == 0.0 {
            true => Ok(Self(number as usize)),
            false => Err(tr!(
                "{found} is out of range for an index or a count",
                found = crate::text::number(number)
            )),
        }
    }
}

impl Whole {
    /// `name` is that of the list.
    pub fn within<'a, T>(self, list: &'a [T], name: &str) -> Result<&'a T> {
        list.get(self.0).ok_or_else(|| out_of_range(name, self.0, list.len()))
    }
}

#[derive(Default, Deserialize)]
pub struct Extensions(Option<BTreeMap<String, Value>>);

impl Extensions {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(BTreeMap::keys).map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let read = self.0.as_ref().and_then(|all| all.get(name)).map(T::deserialize).transpose();
        read.map_err(|error| {
            damaged(tr!("This is not valid glTF: {error}.", error = format!("{name}: {error}")))
        })
    }
}

/// Some exporters write `null` for what they leave out.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

/// Every field may be absent.
macro_rules! objects {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $(#[serde(deserialize_with = "or_default")] pub $field: $kind),*
        }
    )*};
}

impl Root {
    pub fn requires(&self, extension: &str) -> bool {
        self.extensions_required.iter().any(|name| name == extension)
    }
}

pub type Attributes = BTreeMap<String, Whole>;

objects! {
    Version { asset: Asset }
    Asset { version: String, generator: String }
    Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<Whole>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<IgnoredAny>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: Extensions,
    }
    Scene { nodes: Vec<Whole> }
    Node {
        name: String,
        children: Vec<Whole>,
        matrix: Option<Box<[f64; 16]>>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<Whole>,
        skin: Option<Whole>,
        camera: Option<Whole>,
        weights: Vec<f64>,
        extensions: Extensions,
    }
    Instancing { attributes: Attributes }
    Visibility { visible: Option<bool> }
    Mesh { primitives: Vec<Primitive>, weights: Vec<f64> }
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
        extensions: Extensions,
    }
    Skin { joints: Vec<Whole>, inverse_bind_matrices: Option<Whole> }

    Camera { name: String, perspective: Option<Perspective>, orthographic: Option<Orthographic> }
    Perspective { yfov: f64 }
    Orthographic { ymag: f64 }
    Lights { lights: Vec<Light> }
    NodeLight { light: Whole }
    Light { name: String, r#type: String, color: Option<[f64; 3]>, intensity: Option<f64>, range: Option<f64>, spot: Spot }
    Spot { inner_cone_angle: f64, outer_cone_angle: Option<f64> }

    Material {
        name: String,
        pbr_metallic_roughness: Pbr,
        normal_texture: Option<Box<Map>>,
        occlusion_texture: Option<Box<Map>>,
        emissive_texture: Option<Box<Map>>,
        emissive_factor: [f64; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f64>,
        double_sided: bool,
        extensions: Extensions,
        extras: Value,
    }
    Pbr {
        base_color_factor: Option<[f64; 4]>,
        base_color_texture: Option<Box<Map>>,
        metallic_factor: Option<f64>,
        roughness_factor: Option<f64>,
        metallic_roughness_texture: Option<Box<Map>>,
    }
    SpecularGlossiness {
        diffuse_factor: Option<[f64; 4]>,
        diffuse_texture: Option<Box<Map>>,
        specular_factor: Option<[f64; 3]>,
        glossiness_factor: Option<f64>,
        specular_glossiness_texture: Option<Box<Map>>,
    }
    Specular { specular_color_texture: Option<Box<Map>> }
    Phong { model: String, per_vertex: bool, ambient: [f64; 3], diffuse: [f64; 3], specular: [f64; 3], shininess: f64, specular_map: Option<Box<Map>> }
    EmissiveStrength { emissive_strength: Option<f64> }
    Map { index: Whole, tex_coord: Whole, scale: Option<f64>, strength: Option<f64>, extensions: Extensions }
    MapTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<Whole> }
    Texture { sampler: Option<Whole>, source: Option<Whole>, extensions: Extensions }
    Image { name: String, uri: Option<String>, buffer_view: Option<Whole> }
    Sampler { mag_filter: Whole, min_filter: Whole, wrap_s: Whole, wrap_t: Whole }

    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Whole,
        r#type: String,
        sparse: Option<Box<Sparse>>,
    }
    Sparse { count: Whole, indices: SparseList, values: SparseList }
    SparseList { buffer_view: Whole, byte_offset: Whole, component_type: Whole }
    View { buffer: Whole, byte_offset: Whole, byte_length: Whole, byte_stride: Whole }
    Buffer { uri: Option<String>, byte_length: Whole, extensions: Extensions }
}
