//! A material with its textures. A Phong one becomes the nearest metallic-roughness one.

use std::io;

use glam::{Affine2, Vec2, Vec3};
use serde_json::{Value, json};

use super::Document;
use crate::color::ColorSpace;
use crate::export::pictures::Picture;
use crate::formats::model::{PHONG_EXTRAS, extensions};
use crate::frame::{Alpha, ResolvedMaterial, TextureSlot};
use crate::scene::material::{Model, Sampling};

/// A picture that is made of several maps lies as the first of them does.
fn laid(
    picture: Option<Picture>,
    surface: &ResolvedMaterial,
    slots: &[TextureSlot],
) -> Option<(Picture, Sampling)> {
    picture.zip(slots.iter().find_map(|slot| Some(surface.map(*slot)?.sampling)))
}

fn map_of(surface: &ResolvedMaterial, slot: TextureSlot) -> Option<(Picture, Sampling)> {
    laid(Picture::of(surface, slot), surface, &[slot])
}

impl Document {
    pub fn add_material(&mut self, name: &str, surface: &ResolvedMaterial) -> io::Result<usize> {
        let opacity = if surface.alpha == Alpha::Opaque { 1.0 } else { surface.opacity };
        let base = self.linear(surface.color).min(Vec3::ONE).extend(opacity).to_array();
        let mut pbr = json!({ "baseColorFactor": base, "metallicFactor": surface.metallic, "roughnessFactor": surface.roughness });
        self.add_map(
            &mut pbr,
            "baseColorTexture",
            laid(
                Picture::color_and_alpha(surface),
                surface,
                &[TextureSlot::Color, TextureSlot::Opacity],
            ),
        )?;
        self.add_map(
            &mut pbr,
            "metallicRoughnessTexture",
            laid(
                Picture::roughness_and_metallic(surface),
                surface,
                &[TextureSlot::Roughness, TextureSlot::Metallic],
            ),
        )?;
        let mut material = json!({ "name": name, "doubleSided": surface.double_sided || !self.cull, "pbrMetallicRoughness": pbr });
        match surface.alpha {
            Alpha::Opaque => {}
            Alpha::Cutout => {
                (material["alphaMode"], material["alphaCutoff"]) =
                    ("MASK".into(), surface.alpha_cutoff.into())
            }
            Alpha::Blend => material["alphaMode"] = "BLEND".into(),
        }
        for (key, slot, factor, strength) in [
            ("normalTexture", TextureSlot::Normal, "scale", surface.normal_strength),
            ("occlusionTexture", TextureSlot::Occlusion, "strength", surface.occlusion_strength),
        ] {
            self.add_map(&mut material, key, map_of(surface, slot))?;
            material.get_mut(key).into_iter().for_each(|map| map[factor] = strength.into());
        }
        match surface.model {
            Model::Unlit => self.extend(&mut material, extensions::UNLIT, json!({})),
            Model::Phong | Model::Blinn | Model::Custom => {
                self.add_specular(&mut material, surface)?
            }
            Model::Pbr => {}
        }
        self.add_emission(&mut material, surface)?;
        Ok(self.add_once("materials", material))
    }

    fn add_specular(&mut self, material: &mut Value, surface: &ResolvedMaterial) -> io::Result<()> {
        // Our default of 0.5 is glTF's of 1.
        let gloss = 2.0 * surface.specular;
        let mut specular = json!({ "specularFactor": gloss.max_element().min(1.0), "specularColorFactor": (gloss / gloss.max_element().clamp(1e-6, 1.0)).to_array() });
        // glTF decodes this texture from sRGB, and our specular map is linear data.
        let map = map_of(surface, TextureSlot::Specular);
        let encoded = map.clone().map(|(picture, sampling)| match self.space {
            ColorSpace::Srgb => (picture.encoded_as_srgb(), sampling),
            ColorSpace::Raw => (picture, sampling),
        });
        self.add_map(&mut specular, "specularColorTexture", encoded)?;
        self.extend(material, extensions::SPECULAR_COLOR, specular);
        let [ambient, diffuse, specular] = [surface.ambient, surface.color, surface.specular]
            .map(|own| self.linear(own).to_array());
        material["extras"][PHONG_EXTRAS] = json!({
            "model": if surface.model == Model::Phong { "phong" } else { "blinn" },
            "perVertex": surface.per_vertex,
            "ambient": ambient,
            "diffuse": diffuse,
            "specular": specular,
            "shininess": surface.shininess,
        });
        self.add_map(&mut material["extras"][PHONG_EXTRAS], "specularMap", map)
    }

    fn add_emission(&mut self, material: &mut Value, surface: &ResolvedMaterial) -> io::Result<()> {
        let emissive = self.linear(surface.emissive);
        let strength = emissive.max_element().max(1.0);
        material["emissiveFactor"] = json!((emissive / strength).to_array());
        if strength > 1.0 {
            self.extend(
                material,
                extensions::EMISSIVE_STRENGTH,
                json!({ "emissiveStrength": strength }),
            );
        }
        self.add_map(material, "emissiveTexture", map_of(surface, TextureSlot::Emissive))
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
        let ([smaller, larger], [across, down]) =
            (sampling.filter.numbers(), sampling.wrap.map(|own| own as u32));
        let sampler = self.add_once(
            "samplers",
            json!({ "magFilter": larger, "minFilter": smaller, "wrapS": across, "wrapT": down }),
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
