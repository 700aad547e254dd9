//! FBX materials. The classic ones become Blinn, and those of Blender, Arnold, 3ds Max and Stingray `pbr`.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DQuat, DVec3, Vec2};
use ufbx::MaterialMap;

use crate::formats::model::material::from_linear;
use crate::formats::model::{Material, ModelReader};
use crate::param::{
    Color, ImageContent, ImageInterpretation, ImageParam, ImageSource, ModelImage, Param,
};
use crate::scene::material::*;
use crate::text::tr;

/// A cache of the materials and images that have been read.
#[derive(Default)]
pub struct Materials {
    indices: HashMap<Option<u32>, usize>,
    images: HashMap<(u32, ImageInterpretation), ImageSource>,
}

struct Builder<'a, 'b> {
    material: Material,
    /// The first mesh with the material, which tells what the names of UV sets mean.
    mesh: &'a ufbx::Mesh,
    images: &'a mut HashMap<(u32, ImageInterpretation), ImageSource>,
    reader: &'a mut ModelReader<'b>,
}

impl Materials {
    /// The model's material for each of the labels of a node's mesh.
    pub fn of_node(
        &mut self,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
        reader: &mut ModelReader,
    ) -> Vec<usize> {
        let of_label = |label: usize| {
            let source = node.materials.get(label).or(mesh.materials.get(label));
            *self.indices.entry(source.map(|source| source.element.typed_id)).or_insert_with(|| {
                let mut builder = Builder {
                    material: Material::plain(b"default"),
                    mesh,
                    images: &mut self.images,
                    reader,
                };
                if let Some(source) = source {
                    builder.read(source);
                }
                let material = builder.material;
                reader.model.materials.push(material);
                reader.model.materials.len() - 1
            })
        };
        (0..mesh.materials.len().max(1)).map(of_label).collect()
    }
}

fn number(map: &MaterialMap) -> Option<f64> {
    map.has_value.then_some(map.value_vec4.x)
}

fn color(map: &MaterialMap) -> Option<DVec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    map.has_value
        .then(|| if map.value_components == 1 { DVec3::splat(x) } else { DVec3::new(x, y, z) })
}

/// The file that a map reads. Of a layered texture it is the first.
fn texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture
        .as_ref()
        .filter(|_| map.texture_enabled)?
        .file_textures
        .first()
        .map(|texture| &**texture)
}

impl Builder<'_, '_> {
    fn read(&mut self, source: &ufbx::Material) {
        self.material = Material::named(source.element.name.as_bytes());
        let ufbx::Material { fbx, pbr, features, .. } = source;
        if features.pbr.enabled || source.shader_type == ufbx::ShaderType::BlenderPhong {
            self.read_pbr(source);
        } else {
            let has_highlight = source.shader_type != ufbx::ShaderType::FbxLambert;
            self.set_color((&DIFFUSE, &DIFFUSE_MAP), &fbx.diffuse_color, &fbx.diffuse_factor);
            self.material.set_color(&SPECULAR, DVec3::ZERO);
            if has_highlight {
                self.set_color(
                    (&SPECULAR, &SPECULAR_MAP),
                    &fbx.specular_color,
                    &fbx.specular_factor,
                );
                self.material.set_number(
                    &SHININESS,
                    number(&fbx.specular_exponent).unwrap_or(20.0).max(1.0),
                );
            }
        }
        self.set_color((&EMISSIVE, &EMISSIVE_MAP), &pbr.emission_color, &pbr.emission_factor);
        if !self.set_map(&NORMAL_MAP, &pbr.normal_map, ImageInterpretation::Bump) {
            self.set_map(&NORMAL_MAP, &fbx.bump, ImageInterpretation::Bump);
        }
        self.read_opacity(source);
    }

    fn read_pbr(&mut self, ufbx::Material { pbr, features, .. }: &ufbx::Material) {
        self.material.settings.set(
            &MODEL,
            if features.unlit.enabled { ShadingModel::Unlit } else { ShadingModel::Pbr },
        );
        self.set_color((&BASE_COLOR, &BASE_COLOR_MAP), &pbr.base_color, &pbr.base_factor);
        self.set_number((&METALLIC, &METALLIC_MAP), &pbr.metalness);
        self.set_number((&ROUGHNESS, &ROUGHNESS_MAP), &pbr.roughness);
        if self.set_map(&ROUGHNESS_MAP, &pbr.glossiness, ImageInterpretation::AsItIs) {
            self.material.set_number(&ROUGHNESS, 1.0);
            self.material.settings.set(&ROUGHNESS_IS_GLOSS, true);
        }
        self.set_map(&OCCLUSION_MAP, &pbr.ambient_occlusion, ImageInterpretation::AsItIs);
        if features.coat.enabled {
            self.set_number((&CLEARCOAT, &CLEARCOAT_MAP), &pbr.coat_factor);
            self.set_number((&CLEARCOAT_ROUGHNESS, &CLEARCOAT_ROUGHNESS_MAP), &pbr.coat_roughness);
        }
        if features.sheen.enabled {
            self.set_color((&SHEEN_COLOR, &SHEEN_COLOR_MAP), &pbr.sheen_color, &pbr.sheen_factor);
            self.material.set_number(&SHEEN_ROUGHNESS, number(&pbr.sheen_roughness).unwrap_or(0.3));
        }
        if features.transmission.enabled {
            self.set_number((&TRANSMISSION, &TRANSMISSION_MAP), &pbr.transmission_factor);
        }
        if let Some(ior) =
            number(&pbr.specular_ior).filter(|ior| features.ior.enabled && *ior >= 1.0)
        {
            self.material.set_number(&IOR, ior);
        }
    }

    /// Programs disagree about the transparency keys, so `Opacity` counts where there is one.
    fn read_opacity(&mut self, source: &ufbx::Material) {
        let ufbx::Material { fbx, pbr, features, .. } = source;
        let mean = |map| color(map).map(|color| color.element_sum() / 3.0);
        let of_transparency = || {
            Some(
                1.0 - number(&fbx.transparency_factor).unwrap_or(1.0)
                    * mean(&fbx.transparency_color)?,
            )
        };
        let opacity =
            if features.pbr.enabled && source.shader_type != ufbx::ShaderType::BlenderPhong {
                mean(&pbr.opacity).filter(|_| features.opacity.enabled)
            } else {
                let given = source.element.props.find_prop("Opacity").map(|prop| prop.value_vec4.x);
                // Some programs write both keys as 1 for an opaque material.
                given.or(of_transparency().filter(|opacity| *opacity > 0.0))
            };
        let maps = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
        let file = |map| texture(map).map(|texture| texture.file_index);
        match maps.into_iter().find(|map| texture(map).is_some()) {
            // The colour map's alpha counts anyway, and must not count twice.
            Some(map) if file(map) == file(&pbr.base_color) => {
                self.material.settings.set(&ALPHA, AlphaMode::Blend)
            }
            Some(map) => _ = self.set_map(&OPACITY_MAP, map, ImageInterpretation::Opacity),
            None => {
                if let Some(opacity @ ..1.0) = opacity {
                    self.material.set_number(&OPACITY, opacity);
                }
            }
        }
    }

    /// A texture takes the place of the value, and does not multiply it.
    fn set_color(
        &mut self,
        (key, map_key): (&Param<Color>, &'static ImageParam),
        map: &MaterialMap,
        factor: &MaterialMap,
    ) {
        let has_map = self.set_map(map_key, map, ImageInterpretation::AsItIs);
        if let Some(color) = if has_map { Some(DVec3::ONE) } else { color(map) } {
            self.material.set_color(
                key,
                from_linear(self.reader.space, color * number(factor).unwrap_or(1.0)),
            );
        }
    }

    fn set_number(
        &mut self,
        (key, map_key): (&Param<f64>, &'static ImageParam),
        map: &MaterialMap,
    ) {
        let has_map = self.set_map(map_key, map, ImageInterpretation::AsItIs);
        if let Some(number) = if has_map { Some(1.0) } else { number(map) } {
            self.material.set_number(key, number);
        }
    }

    /// Returns whether the map has an image that can be used.
    fn set_map(
        &mut self,
        key: &'static ImageParam,
        map: &MaterialMap,
        interpretation: ImageInterpretation,
    ) -> bool {
        let Some(texture) = texture(map).filter(|texture| texture.has_file) else {
            if map.texture.is_some() && map.texture_enabled {
                self.reader.notes.leave_out(tr!("textures without a readable image"));
            }
            return false;
        };
        let ufbx::Transform { translation, rotation, scale } = texture.uv_transform;
        let turned = DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w) * DVec3::X;
        let usable = |value: f64| if value.abs() < 1e9 { value as f32 } else { 0.0 };
        let sampling = Sampling {
            wrap: [texture.wrap_u, texture.wrap_v]
                .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat }),
            uses_second_uvs: self.mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set)
                == Some(1),
            uv_scale: Vec2::new(usable(scale.x), usable(scale.y)),
            uv_rotation: usable(turned.y.atan2(turned.x)),
            uv_offset: Vec2::new(usable(translation.x), usable(translation.y)),
            ..Sampling::default()
        };
        let image = self.image(texture, interpretation);
        let is_usable = !image.is_unusable();
        self.material.set_map(key, image, sampling);
        is_usable
    }

    fn image(
        &mut self,
        texture: &ufbx::Texture,
        interpretation: ImageInterpretation,
    ) -> ImageSource {
        let model = self.reader.path();
        let load = || {
            let names = [&texture.raw_relative_filename, &texture.raw_absolute_filename];
            let name: &[u8] =
                names.into_iter().find(|name| !name.is_empty()).map_or(&[], |name| name);
            if texture.content.is_empty() {
                return self.reader.finder.image(model, name, interpretation);
            }
            let name = String::from_utf8_lossy(name);
            ImageSource::OfModel(Arc::new(ModelImage {
                name: format!(
                    "{}: {}",
                    model.display(),
                    name.rsplit(['/', '\\']).next().unwrap_or_default()
                ),
                content: ImageContent::Embedded(texture.content.to_vec()),
                interpretation,
            }))
        };
        self.images.entry((texture.file_index, interpretation)).or_insert_with(load).clone()
    }
}
