//! Binds a material's uniforms and textures, and gives each texture a unit.

use super::interface::{Bindings, SceneTexture, TextureSource};
use crate::gl::{Gl, Program, TextureUnits, Uniform};
use crate::problem::Result;
use crate::render::gpu::log::Log;
use crate::render::gpu::textures::Textures;
use crate::scene::material::{Filter, Wrap};

/// Binds programs with their textures, which it uploads on first use.
pub struct Binder {
    pub textures: Textures,
    pub log: Log,
    /// The units of the textures that stay bound for the whole scene.
    scene_units: Vec<(SceneTexture, u32)>,
    free_units: TextureUnits,
}

impl Binder {
    pub fn new(gl: &Gl) -> Self {
        Self {
            textures: Textures::new(gl),
            log: Log::default(),
            scene_units: Vec::new(),
            free_units: TextureUnits::default(),
        }
    }

    /// Takes back the units of the scene that was drawn before.
    pub fn begin_scene(&mut self) {
        self.scene_units.clear();
        self.free_units = TextureUnits::default();
    }

    /// A unit that is the texture's until the next scene begins.
    pub fn reserve(&mut self, texture: SceneTexture) -> u32 {
        if let Some(unit) = self.reserved_unit(&TextureSource::Scene(texture)) {
            return unit;
        }
        let unit = self.free_units.allocate();
        self.scene_units.push((texture, unit));
        unit
    }

    /// The units that one draw call may use.
    pub fn free_units(&self) -> TextureUnits {
        self.free_units.clone()
    }

    pub fn bind(
        &mut self,
        program: &Program,
        Bindings { mut uniforms, textures }: Bindings,
    ) -> Result<()> {
        let mut units = self.free_units();
        for (name, source) in textures.into_iter().filter(|(name, _)| program.has_uniform(name)) {
            let unit = self.reserved_unit(&source).unwrap_or_else(|| units.allocate());
            match source {
                TextureSource::Image(image, key, sampling) => {
                    let texture = self.textures.image(&image, key, &mut self.log)?;
                    texture.bind(unit, sampling.filter, sampling.wrap);
                }
                TextureSource::Texel(color) => {
                    self.textures.texel(color)?.bind(unit, Filter::Nearest, [Wrap::Repeat; 2]);
                }
                TextureSource::CubeMap(environment, kind) => {
                    self.textures.cube_map(environment.as_ref(), kind, &mut self.log)?.bind(unit);
                }
                TextureSource::BrdfTable(table) => {
                    self.textures.brdf_table(table)?.bind(unit, Filter::BILINEAR, [Wrap::Clamp; 2]);
                }
                TextureSource::Scene(_) | TextureSource::Unbound => {}
            }
            uniforms.push((name, Uniform::Sampler(unit)));
        }
        program.bind(&uniforms);
        Ok(())
    }

    fn reserved_unit(&self, source: &TextureSource) -> Option<u32> {
        let TextureSource::Scene(wanted) = source else { return None };
        self.scene_units.iter().find(|(texture, _)| texture == wanted).map(|(_, unit)| *unit)
    }
}
