//! A material with its defaults filled in and its images loaded.

use std::sync::Arc;

use glam::{Mat2, Vec2, Vec3};

use super::{Assets, Custom, Image};
use crate::color::ColorSpace;
use crate::formats::model::Material;
use crate::param::{Param, Settings};
use crate::scene::material::{self, *};

/// The alpha mode of a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AlphaMode {
    #[default]
    Opaque,
    Cutout,
    Blend,
}

/// The role that a texture has in a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureSlot {
    /// The diffuse map, or the base colour's.
    Color,
    Specular,
    Emissive,
    Normal,
    Roughness,
    Metallic,
    Occlusion,
    Opacity,
}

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
    pub model: Model,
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
    /// The textures, in the order of [`TextureSlot::ALL`].
    pub maps: [Option<TextureBinding>; 8],
    /// The placeholders of the images that the material names and that failed to load.
    pub missing: Vec<Arc<Image>>,
    /// The sampling that the material's keys give. Each map of a model may have another.
    pub sampling: Sampling,
    /// The material's name, if it comes from a model.
    pub name: Option<Arc<str>>,
    pub custom: Option<Arc<Custom>>,
}

impl TextureSlot {
    pub const ALL: [Self; 8] = [
        Self::Color,
        Self::Specular,
        Self::Emissive,
        Self::Normal,
        Self::Roughness,
        Self::Metallic,
        Self::Occlusion,
        Self::Opacity,
    ];

    /// Whether the slot holds a colour. The others hold data, which is never decoded from sRGB.
    pub fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Emissive)
    }

    pub fn is_one_number(self) -> bool {
        matches!(self, Self::Roughness | Self::Metallic | Self::Occlusion | Self::Opacity)
    }

    /// The keys of the slot's map and of its channel.
    pub fn keys(self, model: Model) -> (&'static Param, Option<&'static Param>) {
        match self {
            Self::Color if model == Model::Pbr => (&BASE_COLOR_MAP, None),
            Self::Color => (&DIFFUSE_MAP, None),
            Self::Specular => (&SPECULAR_MAP, None),
            Self::Emissive => (&EMISSIVE_MAP, None),
            Self::Normal => (&NORMAL_MAP, None),
            Self::Roughness => (&ROUGHNESS_MAP, Some(&ROUGHNESS_CHANNEL)),
            Self::Metallic => (&METALLIC_MAP, Some(&METALLIC_CHANNEL)),
            Self::Occlusion => (&OCCLUSION_MAP, Some(&OCCLUSION_CHANNEL)),
            Self::Opacity => (&OPACITY_MAP, Some(&OPACITY_CHANNEL)),
        }
    }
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
        Self { model: Model::Blinn, color, ambient: color, opacity: 1.0, ..Self::default() }
    }

    /// Resolves `material`, which has been through [`material::completed`].
    pub(super) fn new(
        material: &Settings,
        of_file: Option<&Material>,
        space: ColorSpace,
        assets: &Assets,
    ) -> Self {
        let model = Model::of(material);
        let uses = |param| material::uses(material, param);
        let color = |param| material.color(param, space).as_vec3();
        let number = |param| material.number(param) as f32;
        let as_blinn = (model == Model::Pbr).then(|| material::as_blinn(material));
        let highlight = as_blinn.as_ref().unwrap_or(material);
        let image = |slot: TextureSlot| {
            let (map, _) = slot.keys(model);
            assets.image(material.image(map).filter(|_| uses(map))?).cloned()
        };
        let custom = Custom::new(material, space, assets).map(Arc::new);
        if custom.as_ref().is_some_and(|custom| custom.shader().is_none()) {
            return Self { custom, ..Self::placeholder() };
        }
        Self {
            model,
            custom,
            per_vertex: uses(&SHADING) && material.word(&SHADING) == "vertex",
            ambient: highlight.color(&AMBIENT, space).as_vec3(),
            color: color(if model == Model::Pbr { &BASE_COLOR } else { &DIFFUSE }),
            specular: highlight.color(&SPECULAR, space).as_vec3(),
            shininess: highlight.number(&SHININESS) as f32,
            metallic: if model == Model::Pbr { number(&METALLIC) } else { 0.0 },
            roughness: match model {
                Model::Pbr => number(&ROUGHNESS),
                _ => {
                    roughness_of_exponent(blinn_exponent(model, material.number(&SHININESS))) as f32
                }
            },
            roughness_is_gloss: material.is_on(&ROUGHNESS_IS_GLOSS),
            occlusion_strength: number(&OCCLUSION_STRENGTH),
            emissive: color(&EMISSIVE) * f32::from(uses(&EMISSIVE)),
            normal_strength: number(&NORMAL_STRENGTH),
            normal_is_directx: material.word(&NORMAL_CONVENTION) == "directx",
            alpha: match material.word(&ALPHA) {
                "cutout" => AlphaMode::Cutout,
                "blend" => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            opacity: number(&OPACITY),
            alpha_cutoff: number(&ALPHA_CUTOFF),
            double_sided: material.is_on(&DOUBLE_SIDED),
            is_raw: space == ColorSpace::Raw,
            maps: TextureSlot::ALL.map(|slot| {
                let (map, channel) = slot.keys(model);
                let image = image(slot)?;
                let is_lacking = image.problem.is_some() && image.source.is_of_model();
                (!is_lacking || slot == TextureSlot::Color && !assets.is_for_output).then(|| {
                    TextureBinding {
                        image,
                        sampling: of_file
                            .and_then(|of_file| of_file.sampling(map))
                            .unwrap_or_default()
                            .under(material),
                        channel: channel
                            .and_then(|key| "rgba".find(material.word(key)))
                            .unwrap_or(0),
                    }
                })
            }),
            missing: (TextureSlot::ALL.into_iter().filter_map(image))
                .filter(|image| image.problem.is_some())
                .collect(),
            sampling: Sampling::default().under(material),
            name: of_file.map(|of_file| of_file.name.as_str().into()),
        }
    }

    /// Whether the alpha of the map in `slot` makes the surface see-through.
    pub fn uses_alpha_of(&self, slot: TextureSlot) -> bool {
        slot == TextureSlot::Color && self.alpha != AlphaMode::Opaque
    }

    pub fn map(&self, slot: TextureSlot) -> Option<&TextureBinding> {
        self.maps[slot as usize].as_ref()
    }

    pub fn samplings(&self) -> impl Iterator<Item = &Sampling> {
        self.maps.iter().flatten().map(|map| &map.sampling)
    }

    pub fn has_maps(&self) -> bool {
        self.maps.iter().any(Option::is_some)
    }

    /// The matrix from a normal map's red and green to slopes along the mesh's own `u` and `v`.
    pub fn slopes_from_normal_map(&self) -> Mat2 {
        let up = Vec2::new(1.0, if self.normal_is_directx { -1.0 } else { 1.0 });
        let sampling = self.map(TextureSlot::Normal).map_or(self.sampling, |map| map.sampling);
        Mat2::from_diagonal(sampling.uv_scale.signum())
            * Mat2::from_angle(-sampling.uv_rotation)
            * Mat2::from_diagonal(up * self.normal_strength)
    }
}
