//! The value that each uniform of a user's shader has in one draw call.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2};

use super::{UniformBinding, UniformSource};
use crate::frame::{
    Frame, InjectedBug, InstanceTransform, LightFilter, LightSource, ResolvedLight,
    ResolvedMaterial, TextureBinding, TextureSlot, View,
};
use crate::glsl::Type;
use crate::param::Value;
use crate::scene::light::LightKind;
use crate::scene::material::{Sampling, uniforms};
use crate::shader::{CubeMap, Input, LightField, LightKindFilter, MaterialProperty};

/// A directional light stands this many radii of the scene away, so its rays are parallel to 0.006°.
const FAR: f64 = 1e4;
/// The narrowest edge of a spot, in cosines. A hard edge must not divide by zero.
const NARROWEST_EDGE: f64 = 2e-7;
/// The range of a light that never ends, so that a shader can divide by it.
const ENDLESS: f64 = 1e30;

/// The value of a uniform in one draw call.
pub enum UniformValue {
    /// A scalar or a vector. A type with fewer than four components takes the first ones.
    Numbers(DVec4),
    Matrix(DMat4),
    /// A texture, and whether it is decoded from sRGB.
    Map(TextureBinding, bool),
    /// A texture of one colour.
    Texel(DVec4),
    /// A cube map of the environment. Without an environment it is white.
    CubeMap(CubeMap),
    BrdfTable,
}

/// The state of a frame that a user's uniforms take their values from.
pub struct UniformContext<'a> {
    frame: &'a Frame,
    size: UVec2,
    light_filter: LightFilter,
    /// The lights in world space and in the scene's order, each with its index in the render scene.
    lights: Vec<(usize, ResolvedLight)>,
    /// The distances of the near and the far plane.
    planes: [f64; 2],
    pub view: DMat4,
    pub projection: DMat4,
}

impl<'a> UniformContext<'a> {
    /// The context for one view of a frame. `size` is that of the whole picture.
    pub fn new(frame: &'a Frame, view: &View, size: UVec2, light_filter: LightFilter) -> Self {
        let camera = &frame.camera;
        let lights = frame.render_scene.lights.iter().map(|light| light.in_world(camera));
        let mut lights: Vec<_> = lights.enumerate().collect();
        lights.sort_by_key(|(_, light)| light.index);
        Self {
            frame,
            size,
            light_filter,
            lights,
            planes: [view.near, view.far],
            view: view.view_from_world(),
            projection: view.projection(),
        }
    }

    /// The value of a uniform for one instance. `None` leaves the uniform at its initial value.
    pub fn datum(
        &self,
        binding: &UniformBinding,
        material: &ResolvedMaterial,
        instance: &InstanceTransform,
    ) -> Option<UniformValue> {
        let input = match &binding.source {
            UniformSource::BuiltIn(input) => *input,
            UniformSource::User(control) => {
                return user_datum(
                    &binding.name,
                    material.custom.as_ref()?.values.given_value(&control.param)?,
                    material,
                );
            }
            UniformSource::Identity => return Some(UniformValue::Matrix(DMat4::IDENTITY)),
            UniformSource::Nothing => return None,
        };
        let model = || instance.matrix();
        let number = |value: f64| UniformValue::Numbers(DVec4::splat(value));
        let mouse = self.frame.gizmos.mouse;
        let pixels = self.size.as_dvec2();
        Some(match input {
            // The square of a screen shader is in clip space already.
            _ if matches!(binding.kind, Type::Matrix(_)) && material.covers_screen() => {
                UniformValue::Matrix(DMat4::IDENTITY)
            }
            Input::ModelView => UniformValue::Matrix(self.view * model()),
            Input::ViewNormalMatrix => UniformValue::Matrix(
                self.view * DMat4::from_mat3(self.normal_matrix(model().matrix3)),
            ),
            Input::Model => UniformValue::Matrix(model().into()),
            Input::View => UniformValue::Matrix(self.view),
            Input::Projection => UniformValue::Matrix(self.projection),
            Input::ViewProjection => UniformValue::Matrix(self.projection * self.view),
            Input::ModelViewProjection => {
                UniformValue::Matrix(self.projection * (self.view * model()))
            }
            Input::NormalMatrix => {
                UniformValue::Matrix(DMat4::from_mat3(self.normal_matrix(model().matrix3)))
            }
            Input::EvenNormalMatrix => {
                let matrix = self.normal_matrix(model().matrix3);
                let size = Some(matrix.determinant().abs().cbrt()).filter(|size| size.is_normal());
                UniformValue::Matrix(DMat4::from_mat3(matrix / size.unwrap_or(1.0)))
            }
            Input::Eye => UniformValue::Numbers(self.frame.camera.position.extend(1.0)),
            Input::NearPlane => number(self.planes[0]),
            Input::FarPlane => number(self.planes[1]),
            Input::Time => number(self.frame.time),
            Input::FrameNumber => number((self.frame.time * 60.0).floor()),
            Input::Date => UniformValue::Numbers(DVec4::new(2000.0, 0.0, 1.0, self.frame.time)),
            Input::Mouse => {
                UniformValue::Numbers((mouse.position * pixels).extend(0.0).extend(0.0))
            }
            Input::Drag => {
                let signs = DVec2::new(if mouse.is_down { 1.0 } else { -1.0 }, -1.0);
                UniformValue::Numbers(
                    (mouse.dragged * pixels, mouse.pressed * pixels * signs).into(),
                )
            }
            Input::ChannelSize(index) => {
                let name = format!("iChannel{index}");
                let (_, value) = uniforms(&material.custom.as_ref()?.values)
                    .find(|(known, _)| *known == name)
                    .unzip();
                let size = match value.and_then(|value| user_datum(&name, value, material)) {
                    Some(UniformValue::Map(map, _)) => map.image.size,
                    _ => UVec2::ONE,
                };
                UniformValue::Numbers(size.as_dvec2().extend(1.0).extend(1.0))
            }
            Input::CubeMap(kind) => UniformValue::CubeMap(kind),
            Input::BrdfTable => UniformValue::BrdfTable,
            Input::Panorama => match &self.frame.render_scene.environment {
                Some(environment) => {
                    let image = environment.image.clone();
                    UniformValue::Map(
                        TextureBinding { image, channel: 0, sampling: Sampling::default() },
                        false,
                    )
                }
                None => UniformValue::Texel(DVec4::ONE),
            },
            Input::Resolution => {
                UniformValue::Numbers(self.size.as_dvec2().extend(1.0).extend(1.0))
            }
            Input::Material(property) if binding.kind != Type::Texture => {
                UniformValue::Numbers(numbers(property, material))
            }
            Input::Material(property) => {
                map(property, material).unwrap_or(UniformValue::Texel(numbers(property, material)))
            }
            Input::Map(property @ MaterialProperty::Normal) => {
                map(property, material).unwrap_or(UniformValue::Texel(numbers(property, material)))
            }
            Input::LinearMap(property) => match map(property, material) {
                Some(UniformValue::Map(map, _)) => UniformValue::Map(map, true),
                _ => UniformValue::Texel(DVec4::ONE),
            },
            Input::Map(property) => {
                map(property, material).unwrap_or(UniformValue::Texel(DVec4::ONE))
            }
            Input::Light(pick, index, part) => {
                UniformValue::Numbers(self.light_value(pick, index, part))
            }
        })
    }

    fn normal_matrix(&self, axes: DMat3) -> DMat3 {
        match axes.try_inverse() {
            Some(inverse)
                if !self.frame.render_scene.has_injected_bug(InjectedBug::NormalsByModelMatrix) =>
            {
                inverse.transpose()
            }
            _ => self.frame.render_scene.normal_matrix(axes),
        }
    }

    pub fn light(&self, pick: LightKindFilter, index: usize) -> Option<&(usize, ResolvedLight)> {
        self.lights
            .iter()
            .filter(|(_, light)| pick.is_none_or(|kind| kind == light.kind))
            .nth(index)
    }

    /// The value of one member of a light. Each kind of light has every member, so that one formula
    /// serves all three. An empty slot is a directional light without colour.
    fn light_value(&self, pick: LightKindFilter, index: usize, part: LightField) -> DVec4 {
        let found = self.light(pick, index);
        let bounds = self.frame.render_scene.bounds;
        let light = found.map(|(_, light)| light);
        let direction = light.map_or(DVec3::new(0.36, -0.8, -0.48), |light| light.direction);
        let positional = light.filter(|light| light.kind != LightKind::Directional);
        let attenuation = positional.map_or(DVec3::X, |light| light.attenuation);
        let spot = light.filter(|light| light.kind == LightKind::Spot);
        let (inner, outer) =
            spot.map_or((-2.0, -3.0), |light| (light.inner.cos(), light.outer.cos()));
        let unfiltered = found
            .filter(|(scene_index, _)| self.light_filter.keeps(LightSource::Light(*scene_index)));
        let color = |color_of: fn(&ResolvedLight) -> DVec3, share: f32| {
            (unfiltered.map_or(DVec3::ZERO, |(_, light)| color_of(light)) * f64::from(share))
                .extend(1.0)
        };
        match part {
            LightField::Position => {
                let far = bounds.centre - direction * bounds.radius * FAR;
                positional.map_or(far, |light| light.position).extend(1.0)
            }
            LightField::Direction => direction.extend(0.0),
            LightField::Color => color(|light| light.energy, 1.0),
            LightField::Ambient => color(|light| light.ambient, self.light_filter.terms().x),
            LightField::Diffuse => color(|light| light.diffuse, self.light_filter.terms().y),
            LightField::Specular => color(|light| light.specular, self.light_filter.terms().z),
            LightField::Constant => DVec4::splat(attenuation.x),
            LightField::Linear => DVec4::splat(attenuation.y),
            LightField::Quadratic => DVec4::splat(attenuation.z),
            LightField::CutOff => DVec4::splat(inner),
            LightField::OuterCutOff => DVec4::splat(outer.min(inner - NARROWEST_EDGE)),
            LightField::Range => {
                DVec4::splat(light.and_then(|light| light.range).unwrap_or(ENDLESS))
            }
            LightField::ConeExponent => {
                DVec4::splat(if light.is_some_and(|light| light.has_squared_cone) {
                    2.0
                } else {
                    1.0
                })
            }
        }
    }
}

fn numbers(property: MaterialProperty, material: &ResolvedMaterial) -> DVec4 {
    let color = |rgb: glam::Vec3| rgb.as_dvec3().extend(1.0);
    match property {
        MaterialProperty::Ambient => color(material.ambient),
        MaterialProperty::Diffuse => color(material.color).with_w(material.opacity.into()),
        MaterialProperty::Specular => color(material.specular),
        MaterialProperty::Emissive => color(material.emissive),
        MaterialProperty::Shininess => DVec4::splat(material.shininess.into()),
        MaterialProperty::Opacity => DVec4::splat(material.opacity.into()),
        MaterialProperty::Normal => DVec4::new(0.5, 0.5, 1.0, 1.0),
    }
}

impl TextureSlot {
    pub fn of_trait(property: MaterialProperty) -> Option<Self> {
        Some(match property {
            MaterialProperty::Ambient | MaterialProperty::Diffuse => Self::Color,
            MaterialProperty::Specular => Self::Specular,
            MaterialProperty::Emissive => Self::Emissive,
            MaterialProperty::Opacity => Self::Opacity,
            MaterialProperty::Normal => Self::Normal,
            MaterialProperty::Shininess => return None,
        })
    }
}

fn map(property: MaterialProperty, material: &ResolvedMaterial) -> Option<UniformValue> {
    material.map(TextureSlot::of_trait(property)?).cloned().map(|map| UniformValue::Map(map, false))
}

fn user_datum(name: &str, value: &Value, material: &ResolvedMaterial) -> Option<UniformValue> {
    Some(match value {
        Value::Image(None) if name.to_lowercase().contains("normal") => {
            UniformValue::Texel(numbers(MaterialProperty::Normal, material))
        }
        Value::Image(None) => UniformValue::Texel(DVec4::ONE),
        Value::Image(Some(source)) => {
            let image =
                material.custom.as_ref()?.images.iter().find(|image| image.source == *source)?;
            UniformValue::Map(
                TextureBinding { image: image.clone(), channel: 0, sampling: material.sampling },
                false,
            )
        }
        Value::Switch(on) => UniformValue::Numbers(DVec4::splat((*on).into())),
        _ => UniformValue::Numbers(DVec4::from_slice(&[value.numbers(), vec![0.0; 3]].concat())),
    })
}
