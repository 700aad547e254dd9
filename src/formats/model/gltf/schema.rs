//! The parts of a glTF document that are read.
//!
//! The `gltf` crate's types refuse valid files (a scene without nodes, a count written as `3.0`, an
//! animation that targets no node), and round the transforms of nodes to 32 bits.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::formats::model::{damaged, out_of_range};
use crate::problem::Result;
use crate::scene::render::ToneMap;
use crate::text::tr;

/// An index, a count or a length.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if (0.0..1e15).contains(&number) && number.fract() == 0.0 {
            Ok(Self(number as usize))
        } else {
            Err(tr!(
                "{found} is out of range for an index or a count",
                found = crate::text::number(number)
            ))
        }
    }
}

impl Whole {
    /// The item of `list` at this index. `name` is the list's name, for the error.
    pub fn within<'a, T>(self, list: &'a [T], name: &str) -> Result<&'a T> {
        list.get(self.0).ok_or_else(|| out_of_range(name, self.0, list.len()))
    }
}

/// The `extensions` of a glTF object, each left as JSON until it is asked for.
#[derive(Default, Deserialize)]
pub struct Extensions(Option<BTreeMap<String, Value>>);

impl Extensions {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(BTreeMap::keys).map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|present| present == name)
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Self::read(self.json(name), name)
    }

    /// One property of an extension.
    pub fn property<T: DeserializeOwned>(&self, name: &str, property: &str) -> Result<Option<T>> {
        let json = self.json(name).and_then(|extension| extension.get(property));
        Self::read(json.filter(|json| !json.is_null()), property)
    }

    fn json(&self, name: &str) -> Option<&Value> {
        self.0.as_ref()?.get(name)
    }

    fn read<T: DeserializeOwned>(json: Option<&Value>, name: &str) -> Result<Option<T>> {
        let read = json.map(T::deserialize).transpose();
        read.map_err(|error| {
            damaged(tr!("This is not valid glTF: {error}.", error = format!("{name}: {error}")))
        })
    }
}

/// Reads `null` as the default, since some exporters write it for what they leave out.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

/// Declares the structs of glTF's JSON objects. Every field may be absent.
macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $(#[serde(deserialize_with = "or_default")] pub $field: $kind),*
        }
    )*};
}

impl Root {
    /// Whether Shapelight wrote the document.
    pub fn is_ours(&self) -> bool {
        self.asset.generator.starts_with("Shapelight")
    }

    /// The tone map that the model was made under. Ours name that of their scene, and the authors of
    /// others have looked at them in a viewer like Khronos's.
    pub fn tone_map(&self) -> ToneMap {
        if !self.is_ours() {
            return ToneMap::Neutral;
        }
        let is_named = |tone_map: &ToneMap| self.asset.extras["toneMap"] == tone_map.word();
        ToneMap::ALL.into_iter().find(is_named).unwrap_or(ToneMap::None)
    }

    pub fn requires(&self, extension: &str) -> bool {
        self.extensions_required.iter().any(|name| name == extension)
    }
}

/// Accessor indices by attribute name, such as `POSITION`.
pub type Attributes = BTreeMap<String, Whole>;

objects! {
    /// A document's `asset` alone, to tell the version of a document that does not parse.
    Version { asset: Asset }
    /// A document's glTF version, and the program that wrote it.
    Asset { version: String, generator: String, extras: Value, extensions: Extensions }
    /// A whole glTF document.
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
        animations: Vec<Value>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: Extensions,
    }
    /// The root nodes of a scene.
    Scene { name: String, nodes: Vec<Whole>, extensions: Extensions }
    /// A document's `KHR_materials_variants` extension, which lists the variants.
    Variants { variants: Vec<Variant> }
    /// A material variant.
    Variant { name: String }
    /// A primitive's `KHR_materials_variants` extension.
    Mappings { mappings: Vec<Mapping> }
    /// The material that a primitive has in some variants.
    Mapping { material: Whole, variants: Vec<Whole> }
    /// A `KHR_xmp_json_ld` extension. The document's lists the packets, and any other indexes one.
    Xmp { packets: Vec<Value>, packet: Option<Whole> }
    /// A primitive's `KHR_draco_mesh_compression` extension, with each attribute's ID in the stream.
    Draco { buffer_view: Whole, attributes: Attributes }
    /// A node of the hierarchy, with its local transform and what it carries.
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
    /// A node's `EXT_mesh_gpu_instancing` extension.
    Instancing { attributes: Attributes }
    /// A node's `KHR_node_visibility` extension.
    Visibility { visible: Option<bool> }
    /// A mesh's primitives and default morph weights.
    Mesh { primitives: Vec<Primitive>, weights: Vec<f64>, extensions: Extensions }
    /// A part of a mesh that has one material and one mode.
    Primitive {
        attributes: Attributes,
        indices: Option<Whole>,
        material: Option<Whole>,
        mode: Option<Whole>,
        targets: Vec<Attributes>,
        extensions: Extensions,
    }
    /// A skin's joint nodes and the accessor of their inverse bind matrices.
    Skin { joints: Vec<Whole>, inverse_bind_matrices: Option<Whole> }

    /// An animation clip. Each is parsed alone, so that a damaged one does not keep the model shut.
    Animation { channels: Vec<Channel>, samplers: Vec<AnimationSampler> }
    /// A sampler paired with what it changes.
    Channel { sampler: Whole, target: ChannelTarget }
    /// A property of a node, or with the path `pointer` of anything.
    ChannelTarget { node: Option<Whole>, path: String, extensions: Extensions }
    /// A channel's `KHR_animation_pointer` extension.
    Pointer { pointer: String }
    /// The accessors of a channel's times and values.
    AnimationSampler { input: Whole, output: Whole, interpolation: String }

    /// A perspective or orthographic camera.
    Camera { name: String, perspective: Option<Perspective>, orthographic: Option<Orthographic> }
    /// A perspective projection, by its vertical field of view in radians.
    Perspective { yfov: f64 }
    /// An orthographic projection, by half its height.
    Orthographic { ymag: f64 }
    /// A document's `KHR_lights_punctual` extension, which lists the lights.
    Lights { lights: Vec<Light> }
    /// A node's `KHR_lights_punctual` extension, which indexes one light.
    NodeLight { light: Whole }
    /// A directional, point or spot light.
    Light { name: String, r#type: String, color: Option<[f64; 3]>, intensity: Option<f64>, range: Option<f64>, spot: Spot }
    /// A spot light's cone, as half-angles in radians.
    Spot { inner_cone_angle: f64, outer_cone_angle: Option<f64> }

    /// A glTF material.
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
    /// A material's metallic-roughness parameters.
    Pbr {
        base_color_factor: Option<[f64; 4]>,
        base_color_texture: Option<Box<Map>>,
        metallic_factor: Option<f64>,
        roughness_factor: Option<f64>,
        metallic_roughness_texture: Option<Box<Map>>,
    }
    /// A material's `KHR_materials_pbrSpecularGlossiness` extension.
    SpecularGlossiness {
        diffuse_factor: Option<[f64; 4]>,
        diffuse_texture: Option<Box<Map>>,
        specular_factor: Option<[f64; 3]>,
        glossiness_factor: Option<f64>,
        specular_glossiness_texture: Option<Box<Map>>,
    }
    /// A material's `KHR_materials_specular` extension.
    Specular { specular_color_texture: Option<Box<Map>> }
    /// The Phong parameters that our own exports keep in a material's `extras`.
    Phong { model: String, per_vertex: bool, ambient: [f64; 3], diffuse: [f64; 3], specular: [f64; 3], shininess: f64, specular_map: Option<Box<Map>> }
    /// A material's `KHR_materials_emissive_strength` extension.
    EmissiveStrength { emissive_strength: Option<f64> }
    /// A material's reference to a texture, which glTF calls `textureInfo`.
    Map { index: Whole, tex_coord: Whole, scale: Option<f64>, strength: Option<f64>, extensions: Extensions }
    /// A texture reference's `KHR_texture_transform` extension.
    MapTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<Whole> }
    /// An image paired with a sampler.
    Texture { sampler: Option<Whole>, source: Option<Whole>, extensions: Extensions }
    /// An image, at a URI or in a buffer view.
    Image { name: String, uri: Option<String>, buffer_view: Option<Whole>, extensions: Extensions }
    /// A texture's filters and wrap modes, as OpenGL constants.
    Sampler { mag_filter: Whole, min_filter: Whole, wrap_s: Whole, wrap_t: Whole }

    /// A typed array in a buffer view.
    Accessor {
        buffer_view: Option<Whole>,
        byte_offset: Whole,
        component_type: Whole,
        normalized: bool,
        count: Whole,
        r#type: String,
        sparse: Option<Box<Sparse>>,
    }
    /// The items that a sparse accessor overrides.
    Sparse { count: Whole, indices: SparseList, values: SparseList }
    /// Where a sparse accessor's indices or values are stored.
    SparseList { buffer_view: Whole, byte_offset: Whole, component_type: Whole }
    /// A buffer view: a range of a buffer's bytes.
    View { buffer: Whole, byte_offset: Whole, byte_length: Whole, byte_stride: Whole, extensions: Extensions }
    /// A buffer view's meshopt extension.
    Meshopt { buffer: Whole, byte_offset: Whole, byte_length: Whole, byte_stride: Whole, count: Whole, mode: String, filter: String }
    /// Binary data, at a URI or in the binary chunk of a `.glb`.
    Buffer { uri: Option<String>, byte_length: Whole }
}
