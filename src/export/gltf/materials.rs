//! A material with its textures. A Phong one becomes the nearest metallic-roughness one.

use std::io;

use glam::{Affine2, Vec2, Vec3};
use serde_json::{Value, json};

use super::Document;
use crate::color::ColorSpace;
use crate::export::pictures::Picture;
use crate::formats::model::{LAYER_EXTENSIONS, LayerKey, PHONG_EXTRAS, extensions};
use crate::frame::{ResolvedMaterial, TextureSlot};
use crate::param::Settings;
use crate::scene::material::{AlphaMode, CLEARCOAT_NORMAL_STRENGTH, IOR, Sampling, ShadingModel};

/// Pairs a picture that is made of several maps with the sampling of the first of them.
fn with_sampling(
    picture: Option<Picture>,
    resolved: &ResolvedMaterial,
    slots: &[TextureSlot],
) -> Option<(Picture, Sampling)> {
    picture.zip(slots.iter().find_map(|slot| Some(resolved.map(*slot)?.sampling)))
}

fn map_of(resolved: &ResolvedMaterial, slot: TextureSlot) -> Option<(Picture, Sampling)> {
    with_sampling(Picture::of(resolved, slot), resolved, &[slot])
}

impl Document {
    pub fn add_material(&mut self, name: &str, resolved: &ResolvedMaterial) -> io::Result<usize> {
        let opacity = if resolved.alpha == AlphaMode::Opaque { 1.0 } else { resolved.opacity };
        let base = self.linear(resolved.color).min(Vec3::ONE).extend(opacity).to_array();
        let mut pbr = json!({ "baseColorFactor": base, "metallicFactor": resolved.metallic, "roughnessFactor": resolved.roughness });
        self.add_map(
            &mut pbr,
            "baseColorTexture",
            with_sampling(
                Picture::color_and_alpha(resolved),
                resolved,
                &[TextureSlot::Color, TextureSlot::Opacity],
            ),
        )?;
        self.add_map(
            &mut pbr,
            "metallicRoughnessTexture",
            with_sampling(
                Picture::roughness_and_metallic(resolved),
                resolved,
                &[TextureSlot::Roughness, TextureSlot::Metallic],
            ),
        )?;
        let mut material = json!({ "name": name, "doubleSided": resolved.double_sided || !self.cull, "pbrMetallicRoughness": pbr });
        match resolved.alpha {
            AlphaMode::Opaque => {}
            AlphaMode::Cutout => {
                material["alphaMode"] = "MASK".into();
                material["alphaCutoff"] = resolved.alpha_cutoff.into();
            }
            AlphaMode::Blend => material["alphaMode"] = "BLEND".into(),
        }
        for (key, slot, factor, strength) in [
            ("normalTexture", TextureSlot::Normal, "scale", resolved.normal_strength),
            ("occlusionTexture", TextureSlot::Occlusion, "strength", resolved.occlusion_strength),
        ] {
            self.add_map(&mut material, key, map_of(resolved, slot))?;
            if let Some(map) = material.get_mut(key) {
                map[factor] = strength.into();
            }
        }
        match resolved.model {
            ShadingModel::Unlit => self.extend(&mut material, extensions::UNLIT, json!({})),
            ShadingModel::Phong | ShadingModel::Blinn | ShadingModel::Custom => {
                self.add_specular(&mut material, resolved)?
            }
            ShadingModel::Pbr => self.add_layers(&mut material, resolved)?,
        }
        self.add_emission(&mut material, resolved)?;
        Ok(self.add_once("materials", material))
    }

    /// Adds each material extension of which some property differs from its default.
    fn add_layers(&mut self, material: &mut Value, resolved: &ResolvedMaterial) -> io::Result<()> {
        let Some(layers) = resolved.layers() else { return Ok(()) };
        for (extension, properties) in &LAYER_EXTENSIONS {
            let mut json = json!({});
            for &(name, key) in *properties {
                match key {
                    LayerKey::Number(param) | LayerKey::Angle(param)
                        if layers.number(param) == Settings::default().get(param) => {}
                    // glTF allows no index between 0 and 1.
                    LayerKey::Number(param) if *param == IOR && layers.number(param) > 0.0 => {
                        json[name] = layers.number(param).max(1.0).into()
                    }
                    LayerKey::Number(param) => json[name] = layers.number(param).into(),
                    LayerKey::Angle(param) => json[name] = layers.number(param).to_radians().into(),
                    LayerKey::Color(param)
                        if layers.color(param)
                            == Settings::default().color(param, self.space).as_vec3() => {}
                    LayerKey::Color(param) => {
                        json[name] = json!(self.linear(layers.color(param)).to_array())
                    }
                    LayerKey::Map([param]) => {
                        let slot = TextureSlot::ALL
                            .into_iter()
                            .find(|slot| slot.map_param(resolved.model) == *param);
                        self.add_map(
                            &mut json,
                            name,
                            slot.and_then(|slot| map_of(resolved, slot)),
                        )?;
                    }
                }
            }
            if let Some(map) = json.get_mut("clearcoatNormalTexture") {
                map["scale"] = layers.number(&CLEARCOAT_NORMAL_STRENGTH).into();
            }
            if json != json!({}) {
                self.extend(material, extension, json);
            }
        }
        Ok(())
    }

    fn add_specular(
        &mut self,
        material: &mut Value,
        resolved: &ResolvedMaterial,
    ) -> io::Result<()> {
        // Our default of 0.5 is glTF's of 1.
        let reflectance = 2.0 * resolved.specular;
        let mut specular = json!({ "specularFactor": reflectance.max_element().min(1.0), "specularColorFactor": (reflectance / reflectance.max_element().clamp(1e-6, 1.0)).to_array() });
        // glTF decodes this texture from sRGB, and our specular map is linear data.
        let map = map_of(resolved, TextureSlot::Specular);
        let encoded = map.clone().map(|(picture, sampling)| match self.space {
            ColorSpace::Srgb => (picture.encoded_as_srgb(), sampling),
            ColorSpace::Raw => (picture, sampling),
        });
        self.add_map(&mut specular, "specularColorTexture", encoded)?;
        self.extend(material, extensions::SPECULAR_COLOR, specular);
        let [ambient, diffuse, specular] = [resolved.ambient, resolved.color, resolved.specular]
            .map(|color| self.linear(color).to_array());
        material["extras"][PHONG_EXTRAS] = json!({
            "model": if resolved.model == ShadingModel::Phong { "phong" } else { "blinn" },
            "perVertex": resolved.per_vertex,
            "ambient": ambient,
            "diffuse": diffuse,
            "specular": specular,
            "shininess": resolved.shininess,
        });
        self.add_map(&mut material["extras"][PHONG_EXTRAS], "specularMap", map)
    }

    fn add_emission(
        &mut self,
        material: &mut Value,
        resolved: &ResolvedMaterial,
    ) -> io::Result<()> {
        let emissive = self.linear(resolved.emissive);
        let strength = emissive.max_element().max(1.0);
        material["emissiveFactor"] = json!((emissive / strength).to_array());
        if strength > 1.0 {
            self.extend(
                material,
                extensions::EMISSIVE_STRENGTH,
                json!({ "emissiveStrength": strength }),
            );
        }
        self.add_map(material, "emissiveTexture", map_of(resolved, TextureSlot::Emissive))
    }

    pub fn extend(&mut self, owner: &mut Value, extension: &'static str, value: Value) {
        self.extensions.insert(extension);
        owner["extensions"][extension] = value;
    }

    fn add_map(
        &mut self,
        owner: &mut Value,
        key: &str,
        picture: Option<(Picture, Sampling)>,
    ) -> io::Result<()> {
        let Some((picture, sampling)) = picture else { return Ok(()) };
        let [min_filter, mag_filter] = sampling.filter.numbers();
        let [wrap_s, wrap_t] = sampling.wrap.map(|wrap| wrap as u32);
        let sampler = self.add_once(
            "samplers",
            json!({ "magFilter": mag_filter, "minFilter": min_filter, "wrapS": wrap_s, "wrapT": wrap_t }),
        );
        let texture = json!({ "sampler": sampler, "source": self.add_picture(picture)? });
        owner[key] = json!({ "index": self.add_once("textures", texture), "texCoord": u8::from(sampling.uses_second_uvs) });
        if sampling.map_from_uv() != Affine2::IDENTITY {
            // In glTF, v runs downward from the top left corner.
            let corner = sampling.map_from_uv().transform_point2(Vec2::Y);
            let transform = json!({ "offset": [corner.x, 1.0 - corner.y], "rotation": sampling.uv_rotation, "scale": sampling.uv_scale.to_array() });
            self.extend(&mut owner[key], extensions::TEXTURE_TRANSFORM, transform);
        }
        Ok(())
    }

    fn add_picture(&mut self, picture: Picture) -> io::Result<usize> {
        if let Some(index) = self.images.get(&picture) {
            return Ok(*index);
        }
        let mut png = Vec::new();
        picture.write_png(&mut png)?;
        let view = self.add_view(&png, None);
        let index = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        self.images.insert(picture, index);
        Ok(index)
    }
}
