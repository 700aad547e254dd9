//! A model's own material, in the keys of a scene's.

use glam::{DVec3, Vec3};

use crate::color::ColorSpace;
use crate::param::{ImageSource, Param, Settings, Value};
use crate::scene::material::{BASE_COLOR_MAP, DIFFUSE_MAP, NORMAL_MAP, Sampling};

#[derive(Clone, Default)]
pub struct Material {
    pub name: String,
    /// It is no material of the file's, and only names a group or a solid.
    pub is_plain: bool,
    pub settings: Settings,
    /// Each map has its own, which the keys cannot say.
    samplings: Vec<(&'static Param, Sampling)>,
}

impl Material {
    pub fn named(name: &[u8]) -> Self {
        Self { name: String::from_utf8_lossy(name).into(), ..Self::default() }
    }

    pub fn plain(name: &[u8]) -> Self {
        Self { is_plain: true, ..Self::named(name) }
    }

    pub fn set_number(&mut self, param: &Param, number: f64) {
        self.settings.set_within_range(param, Value::Number(number));
    }

    pub fn set_color(&mut self, param: &Param, color: DVec3) {
        self.settings.set_within_range(param, Value::Vector(color));
    }

    pub fn set_word(&mut self, param: &Param, word: &'static str) {
        self.settings.set(param, Value::Word(word));
    }

    pub fn set_map(&mut self, map: &'static Param, image: ImageSource, sampling: Sampling) {
        self.settings.set(map, Value::Image(Some(image)));
        self.samplings.retain(|(own, _)| *own != map);
        self.samplings.push((map, sampling));
    }

    /// An image that the scene puts in a map's place lies as that map did.
    pub fn sampling(&self, map: &Param) -> Option<Sampling> {
        let is_color = |own: &Param| [&DIFFUSE_MAP, &BASE_COLOR_MAP].contains(&own);
        self.samplings
            .iter()
            .find(|(own, _)| *own == map || is_color(own) && is_color(map))
            .map(|own| own.1)
    }

    /// Whether it has a diffuse map whose file was found.
    pub fn has_color_map_file(&self) -> bool {
        self.settings.image(&DIFFUSE_MAP).is_some_and(|image| image.path().is_some())
    }

    pub fn normal_map_sampling(&self) -> Option<Sampling> {
        self.sampling(&NORMAL_MAP)
    }

    /// For the fields: with the keys that come nearest to the first map's sampling.
    pub fn shown(&self) -> Settings {
        let sampling = self.samplings.first().map(|(_, own)| own.keys());
        sampling.unwrap_or_default().overlaid(&self.settings)
    }
}

/// From linear light to the numbers of a scene. A raw scene's colours are as shown.
pub fn from_linear(space: ColorSpace, color: DVec3) -> DVec3 {
    if space == ColorSpace::Raw { ColorSpace::Srgb.encode(color) } else { color }
}

/// The vertex colours of OBJ, STL and PLY files are as they are shown.
pub fn from_shown(space: ColorSpace, color: DVec3) -> Vec3 {
    space.decode(color).as_vec3()
}
