//! A model's own material, in the keys of a scene's.

use glam::{DVec3, Vec3};

use crate::color::ColorSpace;
use crate::param::{Color, ImageParam, ImageSource, Param, Settings};
use crate::scene::material::{BASE_COLOR_MAP, DIFFUSE_MAP, NORMAL_MAP, Sampling};

/// A material read from a model file, expressed in the keys of a scene's material.
#[derive(Clone, Default)]
pub struct Material {
    pub name: String,
    /// Whether the file defines no such material, so that it only names an OBJ group or an STL
    /// solid.
    pub is_plain: bool,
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

    /// Whether the material has a diffuse map whose file was found.
    pub fn has_color_map_file(&self) -> bool {
        self.settings.image(&DIFFUSE_MAP).is_some_and(|image| image.path().is_some())
    }

    pub fn normal_map_sampling(&self) -> Option<Sampling> {
        self.sampling(&NORMAL_MAP)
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
