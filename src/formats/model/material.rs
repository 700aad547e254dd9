//! A model's own material, in the keys of a scene's.

use glam::{DVec3, Vec2, Vec3, Vec4Swizzles};

use super::rig::{Clip, MaterialProperty, Property};
use crate::color::ColorSpace;
use crate::param::{Color, ImageParam, ImageSource, Param, Settings};
use crate::scene::material::{
    ANISOTROPY_MAP, BASE_COLOR, BASE_COLOR_MAP, CLEARCOAT_NORMAL_MAP, DIFFUSE_MAP, EMISSIVE,
    NORMAL_MAP, OPACITY, Sampling,
};

/// A material read from a model file, expressed in the keys of a scene's material.
#[derive(Clone, Default)]
pub struct Material {
    pub name: String,
    /// Whether the file defines no such material, so that it only names an OBJ group or an STL
    /// solid.
    pub is_plain: bool,
    /// The index by which the file's clips name the material.
    pub source: Option<usize>,
    pub settings: Settings,
    /// The sampling of each map, which the keys cannot express map by map.
    samplings: Vec<(&'static ImageParam, Sampling)>,
}

impl Material {
    pub fn named(name: &[u8]) -> Self {
        Self { name: String::from_utf8_lossy(name).into(), ..Self::default() }
    }

    pub fn plain(name: &[u8]) -> Self {
        Self { is_plain: true, ..Self::named(name) }
    }

    pub fn set_number(&mut self, param: &Param<f64>, number: f64) {
        self.settings.set_within_range(param, number);
    }

    pub fn set_color(&mut self, param: &Param<Color>, color: DVec3) {
        self.settings.set_within_range(param, Color::Rgb(color));
    }

    pub fn set_map(&mut self, map: &'static ImageParam, image: ImageSource, sampling: Sampling) {
        self.settings.set(map, Some(image));
        self.samplings.retain(|(key, _)| *key != map);
        self.samplings.push((map, sampling));
    }

    /// How a map is sampled. An image that the scene puts in the map's place is sampled the same
    /// way.
    pub fn sampling(&self, map: &ImageParam) -> Option<Sampling> {
        let is_color = |key: &ImageParam| [&DIFFUSE_MAP, &BASE_COLOR_MAP].contains(&key);
        self.samplings
            .iter()
            .find(|(key, _)| *key == map || is_color(key) && is_color(map))
            .map(|(_, sampling)| *sampling)
    }

    /// The material at `time` of a clip.
    pub fn animated(&self, clip: &Clip, time: f64, space: ColorSpace) -> Self {
        let mut material = self.clone();
        let (mut factor, mut strength) = (None, None);
        for channel in &clip.channels {
            let property = match channel.property {
                Property::Material(index, property) if Some(index) == self.source => property,
                _ => continue,
            };
            let value = channel.vector(clip.looped(time));
            let pair = value.xy().as_vec2();
            match property {
                MaterialProperty::BaseColor => {
                    material.set_color(&BASE_COLOR, from_linear(space, value.truncate()));
                    if self.settings.has(&OPACITY) {
                        material.set_number(&OPACITY, value.w);
                    }
                }
                MaterialProperty::Number(param) => material.set_number(param, value.x),
                MaterialProperty::Angle(param) => material.set_number(param, value.x.to_degrees()),
                MaterialProperty::Color(param) => {
                    material.set_color(param, from_linear(space, value.truncate()))
                }
                MaterialProperty::Emissive(at_rest) => {
                    factor = Some(value.truncate());
                    strength.get_or_insert(at_rest);
                }
                MaterialProperty::EmissiveStrength(at_rest) => {
                    strength = Some(value.x);
                    factor.get_or_insert(at_rest);
                }
                MaterialProperty::UvOffset(maps) => {
                    material.transform_uvs(maps, |_, offset| *offset = pair)
                }
                MaterialProperty::UvRotation(maps) => {
                    material.transform_uvs(maps, |sampling, _| sampling.uv_rotation = pair.x)
                }
                MaterialProperty::UvScale(maps) => {
                    material.transform_uvs(maps, |sampling, _| sampling.uv_scale = pair)
                }
            }
        }
        if let Some((factor, strength)) = factor.zip(strength) {
            material.set_color(&EMISSIVE, from_linear(space, factor * strength));
        }
        material
    }

    /// Changes the UV transform of some maps. `change` gets each map's offset as glTF has it.
    fn transform_uvs(&mut self, maps: &[&ImageParam], change: impl Fn(&mut Sampling, &mut Vec2)) {
        for (_, sampling) in self.samplings.iter_mut().filter(|(map, _)| maps.contains(map)) {
            let mut offset = sampling.top_left_offset();
            change(sampling, &mut offset);
            sampling.set_top_left_offset(offset);
        }
    }

    /// Whether the material has a diffuse map whose file was found.
    pub fn has_color_map_file(&self) -> bool {
        self.settings.image(&DIFFUSE_MAP).is_some_and(|image| image.path().is_some())
    }

    /// The sampling of the first map that is in tangent space.
    pub fn normal_map_sampling(&self) -> Option<Sampling> {
        [&NORMAL_MAP, &CLEARCOAT_NORMAL_MAP, &ANISOTROPY_MAP]
            .into_iter()
            .find_map(|map| self.sampling(map))
    }

    /// The settings for the editor's fields, with the keys nearest to the first map's sampling.
    pub fn shown(&self) -> Settings {
        let sampling = self.samplings.first().map(|(_, sampling)| sampling.keys());
        sampling.unwrap_or_default().overlaid(&self.settings)
    }
}

/// Converts a linear colour to a scene's colour space. A raw scene's colours are as displayed.
pub fn from_linear(space: ColorSpace, color: DVec3) -> DVec3 {
    if space == ColorSpace::Raw { ColorSpace::Srgb.encode(color) } else { color }
}

/// Converts a colour as displayed, as OBJ, STL and PLY vertex colours are, to a scene's colour
/// space.
pub fn from_display(space: ColorSpace, color: DVec3) -> Vec3 {
    space.decode(color).as_vec3()
}
