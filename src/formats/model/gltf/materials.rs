//! The materials of a glTF document, with their textures.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, DVec4, Vec2};
use serde::Deserialize;

use super::buffers::embedded;
use super::data::Data;
use super::extensions::{
    self, BASIS, EMISSIVE_STRENGTH, SPECULAR_GLOSSINESS, TEXTURE_TRANSFORM, UNLIT, WEBP,
};
use super::layers::{LAYER_EXTENSIONS, LayerKey};
use super::schema::{
    self, EmissiveStrength, Map, MapTransform, Phong, Primitive, Specular, SpecularGlossiness,
    Texture, Whole,
};
use super::uv_sets::{UvAccessors, UvSets};
use crate::formats::model::material::from_linear;
use crate::formats::model::{Material, ModelReader};
use crate::param::{
    Color, ImageContent, ImageInterpretation, ImageParam, ImageSource, ModelImage, Param,
};
use crate::problem::Result;
use crate::scene::material::*;
use crate::text::{excerpt, tr};

/// The key in a material's `extras` under which our exports keep the Phong keys that glTF lacks.
pub const PHONG_EXTRAS: &str = "shapelight";

/// A cache of the materials and images that have been read, by their glTF indices.
#[derive(Default)]
pub struct Materials {
    indices: HashMap<Option<Whole>, (usize, UvSets)>,
    images: HashMap<Whole, ImageSource>,
}

struct Builder<'a, 'b> {
    material: Material,
    uv_sets: UvSets,
    images: &'a mut HashMap<Whole, ImageSource>,
    data: &'a Data<'a>,
    reader: &'a mut ModelReader<'b>,
}

impl Materials {
    /// The index of a primitive's material among the model's, and the UVs that its maps read.
    pub fn of(
        &mut self,
        primitive: &Primitive,
        data: &Data,
        reader: &mut ModelReader,
    ) -> Result<(usize, UvAccessors)> {
        let (index, uv_sets) = self.load(primitive.material, data, reader)?;
        let name = &reader.model.materials[index].name;
        Ok((index, uv_sets.accessors(primitive, name, &mut reader.notes)))
    }

    /// Reads a material, or finds it in the cache. An index of `None` is glTF's default material.
    fn load(
        &mut self,
        index: Option<Whole>,
        data: &Data,
        reader: &mut ModelReader,
    ) -> Result<(usize, UvSets)> {
        if let Some(known) = self.indices.get(&index) {
            return Ok(*known);
        }
        let default = schema::Material { name: "default".into(), ..Default::default() };
        let material =
            index.map_or(Ok(&default), |index| index.within(&data.root.materials, "materials"))?;
        let mut builder = Builder {
            material: Material::named(material.name.as_bytes()),
            uv_sets: UvSets::default(),
            images: &mut self.images,
            data,
            reader,
        };
        builder.read(material)?;
        let Builder { mut material, uv_sets, .. } = builder;
        material.source = index.map(|index| index.0);
        let loaded = (reader.model.materials.len(), uv_sets);
        reader.model.materials.push(material);
        self.indices.insert(index, loaded);
        Ok(loaded)
    }
}

impl Builder<'_, '_> {
    fn read(&mut self, material: &schema::Material) -> Result<()> {
        let pbr = &material.pbr_metallic_roughness;
        let spec_gloss = material.extensions.get::<SpecularGlossiness>(SPECULAR_GLOSSINESS)?;
        let (color, map) = spec_gloss
            .as_ref()
            .map_or((pbr.base_color_factor, &pbr.base_color_texture), |spec_gloss| {
                (spec_gloss.diffuse_factor, &spec_gloss.diffuse_texture)
            });
        let color = color.map_or(DVec4::ONE, DVec4::from);
        // Another program may have changed the material and kept the extras.
        let is_ours = self.data.root.is_ours();
        match material
            .extras
            .get(PHONG_EXTRAS)
            .filter(|_| is_ours)
            .and_then(|extras| Phong::deserialize(extras).ok())
        {
            Some(phong) => self.read_phong(phong, material)?,
            None => {
                self.material.settings.set(
                    &MODEL,
                    if material.extensions.has(UNLIT) {
                        ShadingModel::Unlit
                    } else {
                        ShadingModel::Pbr
                    },
                );
                self.set_color(&BASE_COLOR, color.truncate());
                self.set_map(&[&BASE_COLOR_MAP], map)?;
                match &spec_gloss {
                    Some(spec_gloss) => self.read_glossiness(spec_gloss)?,
                    None => self.read_metallic_roughness(pbr)?,
                }
            }
        }
        let strength = material
            .extensions
            .get::<EmissiveStrength>(EMISSIVE_STRENGTH)?
            .and_then(|extension| extension.emissive_strength);
        self.set_color(&EMISSIVE, DVec3::from(material.emissive_factor) * strength.unwrap_or(1.0));
        self.set_map(&[&EMISSIVE_MAP], &material.emissive_texture)?;
        for (map, texture, key) in [
            (&NORMAL_MAP, &material.normal_texture, &NORMAL_STRENGTH),
            (&OCCLUSION_MAP, &material.occlusion_texture, &OCCLUSION_STRENGTH),
        ] {
            self.set_map(&[map], texture)?;
            let strength = texture.as_ref().and_then(|texture| texture.scale.or(texture.strength));
            if let Some(strength) = strength {
                self.material.set_number(key, strength);
            }
        }
        // Last, so that the core maps get the UV sets if there are too many.
        if self.material.settings.get(&MODEL) == ShadingModel::Pbr {
            self.read_layers(&material.extensions)?;
        }
        self.read_alpha(material, color.w);
        self.material.settings.set(&DOUBLE_SIDED, material.double_sided);
        Ok(())
    }

    fn read_layers(&mut self, given: &schema::Extensions) -> Result<()> {
        for (extension, properties) in LAYER_EXTENSIONS.iter().filter(|(name, _)| given.has(name)) {
            for &(name, key) in *properties {
                // A factor is always set, since beside a map its default would be 1, where glTF's is 0.
                match key {
                    LayerKey::Number(param) => {
                        let number = given.property(extension, name)?;
                        self.material
                            .set_number(param, number.unwrap_or(self.material.settings.get(param)));
                    }
                    LayerKey::Angle(param) => {
                        let radians: Option<f64> = given.property(extension, name)?;
                        self.material.set_number(param, radians.unwrap_or(0.0).to_degrees());
                    }
                    LayerKey::Color(param) => match given.property::<[f64; 3]>(extension, name)? {
                        Some(color) => self.set_color(param, color.into()),
                        None => {
                            self.material.settings.set(param, self.material.settings.get(param))
                        }
                    },
                    LayerKey::Map(keys) => {
                        let map: Option<Box<Map>> = given.property(extension, name)?;
                        self.set_map(keys, &map)?;
                        if let Some(scale) = map
                            .and_then(|map| map.scale)
                            .filter(|_| *keys[0] == CLEARCOAT_NORMAL_MAP)
                        {
                            self.material.set_number(&CLEARCOAT_NORMAL_STRENGTH, scale);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn read_alpha(&mut self, material: &schema::Material, opacity: f64) {
        match &material.alpha_mode[..] {
            "BLEND" => {
                self.material.settings.set(&ALPHA, AlphaMode::Blend);
                self.material.set_number(&OPACITY, opacity);
            }
            "MASK" => {
                let cutoff = material.alpha_cutoff.unwrap_or(0.5);
                self.material.settings.set(&ALPHA, AlphaMode::Cutout);
                self.material.set_number(&ALPHA_CUTOFF, cutoff);
                // Our cut-off ends at 1, and one above that leaves nothing.
                self.material.set_number(&OPACITY, if cutoff > 1.0 { 0.0 } else { opacity });
            }
            _ => {}
        }
    }

    fn read_metallic_roughness(&mut self, pbr: &schema::Pbr) -> Result<()> {
        self.material.set_number(&METALLIC, pbr.metallic_factor.unwrap_or(1.0));
        self.material.set_number(&ROUGHNESS, pbr.roughness_factor.unwrap_or(1.0));
        self.set_map(&[&ROUGHNESS_MAP, &METALLIC_MAP], &pbr.metallic_roughness_texture)
    }

    /// Reads a specular-glossiness material as `KHR_materials_specular` says to, without loss: it is a
    /// non-metal of infinite index, whose specular colour is then its F0.
    fn read_glossiness(&mut self, spec_gloss: &SpecularGlossiness) -> Result<()> {
        let glossiness = spec_gloss.glossiness_factor.unwrap_or(1.0);
        self.material.set_number(&METALLIC, 0.0);
        self.material.set_number(&IOR, 0.0);
        self.set_color(&SPECULAR_COLOR, spec_gloss.specular_factor.map_or(DVec3::ONE, DVec3::from));
        self.set_map(
            &[&SPECULAR_COLOR_MAP, &ROUGHNESS_MAP],
            &spec_gloss.specular_glossiness_texture,
        )?;
        if self.material.settings.image(&ROUGHNESS_MAP).is_some_and(|image| !image.is_unusable()) {
            self.material.set_number(&ROUGHNESS, 1.0);
            self.material.set_number(&GLOSSINESS, glossiness);
            self.material.settings.set(&ROUGHNESS_CHANNEL, ColorChannel::Alpha);
            self.material.settings.set(&ROUGHNESS_IS_GLOSS, true);
        } else {
            self.material.set_number(&ROUGHNESS, 1.0 - glossiness);
        }
        Ok(())
    }

    fn read_phong(&mut self, phong: Phong, material: &schema::Material) -> Result<()> {
        self.material.settings.set(
            &MODEL,
            if phong.model == ShadingModel::Phong.word() {
                ShadingModel::Phong
            } else {
                ShadingModel::Blinn
            },
        );
        self.material.settings.set(
            &SHADING,
            if phong.per_vertex { ShadingFrequency::PerVertex } else { ShadingFrequency::PerPixel },
        );
        self.material.set_number(&SHININESS, phong.shininess);
        for (key, color) in
            [(&DIFFUSE, phong.diffuse), (&SPECULAR, phong.specular), (&AMBIENT, phong.ambient)]
        {
            self.set_color(key, color.into());
        }
        self.set_map(&[&DIFFUSE_MAP], &material.pbr_metallic_roughness.base_color_texture)?;
        let specular =
            material.extensions.get::<Specular>(extensions::SPECULAR_COLOR)?.unwrap_or_default();
        self.set_map(&[&SPECULAR_MAP], &phong.specular_map.or(specular.specular_color_texture))
    }

    fn set_color(&mut self, key: &Param<Color>, linear: DVec3) {
        self.material.set_color(key, from_linear(self.reader.space, linear));
    }

    fn set_map(&mut self, keys: &[&'static ImageParam], map: &Option<Box<Map>>) -> Result<()> {
        let Some(map) = map else { return Ok(()) };
        let root = self.data.root;
        let texture = map.index.within(&root.textures, "textures")?;
        let sampler =
            texture.sampler.map(|index| index.within(&root.samplers, "samplers")).transpose()?;
        let transform = map.extensions.get::<MapTransform>(TEXTURE_TRANSFORM)?.unwrap_or_default();
        let Some(image) = self.image_of(texture)? else {
            self.reader.notes.leave_out(tr!("textures without a readable image"));
            return Ok(());
        };
        let Some(uvs) = self.uv_sets.assign(transform.tex_coord.unwrap_or(map.tex_coord).0) else {
            self.reader.notes.leave_out(tr!("maps on a third set of UVs"));
            return Ok(());
        };
        let mut sampling = sampler.map_or_else(Sampling::default, |sampler| Sampling {
            filter: Filter::of_numbers(
                [sampler.min_filter, sampler.mag_filter].map(|code| code.0 as u32),
            ),
            wrap: [sampler.wrap_s, sampler.wrap_t].map(|code| Wrap::of_number(code.0 as u32)),
            ..Sampling::default()
        });
        let clamped = |value: f32| value.clamp(-1e9, 1e9);
        sampling.uses_second_uvs = uvs == 1;
        sampling.uv_rotation = clamped(transform.rotation);
        sampling.uv_scale = transform.scale.map_or(Vec2::ONE, Vec2::from).map(clamped);
        sampling.set_top_left_offset(transform.offset.map(clamped).into());
        keys.iter().for_each(|key| self.material.set_map(key, image.clone(), sampling));
        Ok(())
    }

    /// The first of the texture's images that is there: the WebP, the plain one, or the KTX2, which has
    /// lost more in its compression.
    fn image_of(&mut self, texture: &Texture) -> Result<Option<ImageSource>> {
        let webp = texture.extensions.get::<Texture>(WEBP)?.and_then(|webp| webp.source);
        let basis = texture.extensions.get::<Texture>(BASIS)?.and_then(|basis| basis.source);
        let mut image = None;
        for source in webp.into_iter().chain(texture.source).chain(basis) {
            let found = image.insert(self.image(source)?);
            if !matches!(found, ImageSource::OfModel(image) if matches!(image.content, ImageContent::Unusable(_)))
            {
                break;
            }
        }
        Ok(image)
    }

    fn image(&mut self, index: Whole) -> Result<ImageSource> {
        if let Some(known) = self.images.get(&index) {
            return Ok(known.clone());
        }
        let definition = index.within(&self.data.root.images, "images")?;
        let model = self.reader.path();
        let uri = definition.uri.as_deref().unwrap_or_default();
        let bytes = match definition.buffer_view {
            Some(view) => {
                let bytes = self.data.view(view)?.0;
                Some(self.data.charge(bytes.len()).map(|()| Ok(bytes.to_vec()))?)
            }
            None => embedded(uri),
        };
        let image = match bytes {
            None => {
                self.reader.finder.image(model, uri.as_bytes(), ImageInterpretation::WithoutProfile)
            }
            Some(bytes) => {
                let name = if definition.name.is_empty() {
                    format!("images[{}]", index.0)
                } else {
                    excerpt(&definition.name)
                };
                let content = bytes.map_or_else(
                    |problem| {
                        self.reader.notes.warn(problem.clone());
                        ImageContent::Unusable(problem)
                    },
                    ImageContent::Embedded,
                );
                let name = format!("{}: {name}", model.display());
                ImageSource::OfModel(Arc::new(ModelImage {
                    name,
                    content,
                    interpretation: ImageInterpretation::WithoutProfile,
                }))
            }
        };
        self.images.insert(index, image.clone());
        Ok(image)
    }
}
