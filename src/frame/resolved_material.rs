//! A material with its defaults filled in and its images loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat2, Mat3, Vec2, Vec3};

use super::{Assets, Custom, Image, Layers, TextureSlot};
use crate::color::ColorSpace;
use crate::formats::model::Material;
use crate::gl::Uniform;
use crate::param::Settings;
use crate::scene::material::{self, *};

/// The image in a [`TextureSlot`], and how it is sampled.
#[derive(Clone)]
pub struct TextureBinding {
    pub image: Arc<Image>,
    /// The channel to read, for a slot that takes one number. 0 is red.
    pub channel: usize,
    pub sampling: Sampling,
}

/// A material with its defaults filled in and its images loaded, ready to draw.
#[derive(Clone, Default)]
pub struct ResolvedMaterial {
    pub model: ShadingModel,
    pub per_vertex: bool,
    pub ambient: Vec3,
    /// The diffuse colour, or the base colour.
    pub color: Vec3,
    /// The specular colour. With `pbr`, this and `shininess` approximate the material under Blinn.
    pub specular: Vec3,
    pub shininess: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub roughness_is_gloss: bool,
    /// The factor on a gloss map.
    pub glossiness: f32,
    pub occlusion_strength: f32,
    pub emissive: Vec3,
    pub normal_strength: f32,
    pub normal_is_directx: bool,
    pub alpha: AlphaMode,
    pub opacity: f32,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    /// Whether its scene has `color = "raw"`, so that no map is converted.
    pub is_raw: bool,
    pub maps: BTreeMap<TextureSlot, TextureBinding>,
    /// The placeholders of the images that the material names and that failed to load.
    pub missing: Vec<Arc<Image>>,
    /// The sampling that the material's keys give. Each map of a model may have another.
    pub sampling: Sampling,
    /// The material's name, if it comes from a model.
    pub name: Option<Arc<str>>,
    pub custom: Option<Arc<Custom>>,
    /// Read it through [`Self::layers`], since a mesh without normals is unlit whatever its keys.
    pub layers: Option<Arc<Layers>>,
}

impl ResolvedMaterial {
    /// A material of one flat colour. Its diffuse colour is black, so that vertex colours leave it
    /// as it is.
    pub fn flat_color(emissive: Vec3) -> Self {
        Self { emissive, ..Self::default() }
    }

    /// A magenta material, for a surface whose shaders do not work.
    pub fn placeholder() -> Self {
        let color = Vec3::new(1.0, 0.0, 1.0);
        Self { model: ShadingModel::Blinn, color, ambient: color, opacity: 1.0, ..Self::default() }
    }

    /// Resolves `material`, which has been through [`material::completed`].
    pub(super) fn new(
        material: &Settings,
        of_file: Option<&Material>,
        space: ColorSpace,
        assets: &Assets,
    ) -> Self {
        let model = material.get(&MODEL);
        let color = |param| material.color(param, space).as_vec3();
        let number = |param| material.get(param) as f32;
        let as_blinn = (model == ShadingModel::Pbr).then(|| material::as_blinn(material));
        let highlight = as_blinn.as_ref().unwrap_or(material);
        let image = |slot: TextureSlot| {
            let map = slot.map_param(model);
            assets.image(material.image(map).filter(|_| map.applies_to(material))?).cloned()
        };
        let custom = Custom::new(material, space, assets).map(Arc::new);
        if custom.as_ref().is_some_and(|custom| custom.shader().is_none()) {
            return Self { custom, ..Self::placeholder() };
        }
        Self {
            model,
            custom,
            layers: Layers::new(material, space).map(Arc::new),
            glossiness: number(&GLOSSINESS),
            per_vertex: SHADING.applies_to(material)
                && material.get(&SHADING) == ShadingFrequency::PerVertex,
            ambient: highlight.color(&AMBIENT, space).as_vec3(),
            color: color(if model == ShadingModel::Pbr { &BASE_COLOR } else { &DIFFUSE }),
            specular: highlight.color(&SPECULAR, space).as_vec3(),
            shininess: highlight.get(&SHININESS) as f32,
            metallic: if model == ShadingModel::Pbr { number(&METALLIC) } else { 0.0 },
            roughness: match model {
                ShadingModel::Pbr => number(&ROUGHNESS),
                _ => roughness_of_exponent(blinn_exponent(model, material.get(&SHININESS))) as f32,
            },
            roughness_is_gloss: material.get(&ROUGHNESS_IS_GLOSS),
            occlusion_strength: number(&OCCLUSION_STRENGTH),
            emissive: color(&EMISSIVE) * f32::from(EMISSIVE.applies_to(material)),
            normal_strength: number(&NORMAL_STRENGTH),
            normal_is_directx: material.get(&NORMAL_CONVENTION) == NormalConvention::DirectX,
            alpha: material.get(&ALPHA),
            opacity: number(&OPACITY),
            alpha_cutoff: number(&ALPHA_CUTOFF),
            double_sided: material.get(&DOUBLE_SIDED),
            is_raw: space == ColorSpace::Raw,
            maps: TextureSlot::ALL
                .into_iter()
                .filter_map(|slot| {
                    let map = slot.map_param(model);
                    let image = image(slot)?;
                    let is_lacking = image.problem.is_some() && image.source.is_of_model();
                    (!is_lacking || slot == TextureSlot::Color && !assets.is_for_output).then(
                        || {
                            (
                                slot,
                                TextureBinding {
                                    image,
                                    sampling: of_file
                                        .and_then(|of_file| of_file.sampling(map))
                                        .unwrap_or_default()
                                        .under(material),
                                    channel: slot.channel(material),
                                },
                            )
                        },
                    )
                })
                .collect(),
            missing: (TextureSlot::ALL.into_iter().filter_map(image))
                .filter(|image| image.problem.is_some())
                .collect(),
            sampling: Sampling::default().under(material),
            name: of_file.map(|of_file| of_file.name.as_str().into()),
        }
    }

    /// The uniforms through which the built-in shaders get the material's properties.
    pub fn uniforms(&self) -> Vec<(&'static str, Uniform)> {
        let slopes = |matrix| Uniform::Mat3(Mat3::from_mat2(matrix));
        let mut uniforms = vec![
            ("color", Uniform::Vec3(self.color)),
            ("ambient", Uniform::Vec3(self.ambient)),
            ("specular", Uniform::Vec3(self.specular)),
            ("shininess", Uniform::Float(self.shininess)),
            ("metallic", Uniform::Float(self.metallic)),
            ("roughness", Uniform::Float(self.roughness)),
            ("occlusion_strength", Uniform::Float(self.occlusion_strength)),
            ("emissive", Uniform::Vec3(self.emissive)),
            ("opacity", Uniform::Float(self.opacity)),
            ("alpha_cutoff", Uniform::Float(self.alpha_cutoff)),
            ("map_from_uv", Uniform::Mat3(self.sampling.map_from_uv().into())),
            ("glossiness", Uniform::Float(self.glossiness)),
            ("slopes_from_normal_map", slopes(self.slopes_from_normal_map())),
        ];
        if let Some(layers) = self.layers() {
            let strength = Vec2::splat(layers.number(&CLEARCOAT_NORMAL_STRENGTH) as f32);
            uniforms.extend(layers.uniforms());
            uniforms.push((
                "slopes_from_clearcoat_map",
                slopes(self.slopes_from(TextureSlot::ClearcoatNormal, strength)),
            ));
        }
        uniforms
    }

    /// What glTF's material extensions add, if anything.
    pub fn layers(&self) -> Option<&Layers> {
        self.layers.as_deref().filter(|_| self.model == ShadingModel::Pbr)
    }

    /// Whether the scene shows through the surface, as through glass.
    pub fn transmits(&self) -> bool {
        self.layers().is_some_and(|layers| layers.has_transmission)
    }

    pub fn blurs_what_is_behind(&self) -> bool {
        self.transmits() && self.roughness > 0.0
    }

    /// Whether the built-in shader needs the mesh's tangents.
    pub fn reads_tangents(&self) -> bool {
        self.map(TextureSlot::Normal).or(self.map(TextureSlot::ClearcoatNormal)).is_some()
            || self.layers().is_some_and(|layers| layers.has_anisotropy)
    }

    /// Whether the alpha of the map in `slot` makes the surface see-through.
    pub fn uses_alpha_of(&self, slot: TextureSlot) -> bool {
        slot == TextureSlot::Color && self.alpha != AlphaMode::Opaque
    }

    pub fn map(&self, slot: TextureSlot) -> Option<&TextureBinding> {
        self.maps.get(&slot)
    }

    pub fn samplings(&self) -> impl Iterator<Item = &Sampling> {
        self.maps.values().map(|map| &map.sampling)
    }

    pub fn has_maps(&self) -> bool {
        !self.maps.is_empty()
    }

    /// The matrix from a normal map's red and green to slopes along the mesh's own `u` and `v`.
    pub fn slopes_from_normal_map(&self) -> Mat2 {
        let up = Vec2::new(1.0, if self.normal_is_directx { -1.0 } else { 1.0 });
        self.slopes_from(TextureSlot::Normal, up * self.normal_strength)
    }

    fn slopes_from(&self, slot: TextureSlot, strength: Vec2) -> Mat2 {
        let sampling = self.map(slot).map_or(self.sampling, |map| map.sampling);
        Mat2::from_diagonal(sampling.uv_scale.signum())
            * Mat2::from_angle(-sampling.uv_rotation)
            * Mat2::from_diagonal(strength)
    }
}
