//! The value that each uniform of a user's shader has in one draw call.

use glam::{DMat3, DMat4, DVec3, DVec4, UVec2};

use super::shader::{UniformBinding, UniformSource};
use crate::frame::{
    Frame, InjectedBug, InstanceTransform, LightFilter, LightSource, ResolvedLight,
    ResolvedMaterial, TextureBinding, TextureSlot, View,
};
use crate::param::Value;
use crate::scene::light::LightKind;
use crate::shader::{Input, LightPart, Pick, Trait, Type};

/// A directional light stands this many radii of the scene away, so its rays are parallel to 0.006°.
const FAR: f64 = 1e4;
/// In cosines. A hard edge must not divide by zero.
const NARROWEST_EDGE: f64 = 2e-7;
/// The range of a light that never ends, so that a shader can divide by it.
const ENDLESS: f64 = 1e30;

pub enum Datum {
    /// A type with fewer takes the first ones.
    Numbers(DVec4),
    Matrix(DMat4),
    /// With whether it is decoded from sRGB.
    Map(TextureBinding, bool),
    /// A texture of one colour.
    Texel(DVec4),
}

pub struct UniformContext<'a> {
    frame: &'a Frame,
    size: UVec2,
    light_filter: LightFilter,
    /// In world space and in the scene's order, each with its place among the stage's.
    lights: Vec<(usize, ResolvedLight)>,
    pub view: DMat4,
    pub projection: DMat4,
}

impl<'a> UniformContext<'a> {
    /// `size` is that of the whole picture.
    pub fn new(frame: &'a Frame, view: &View, size: UVec2, light_filter: LightFilter) -> Self {
        let camera = &frame.camera;
        let lights = frame.render_scene.lights.iter().map(|own| own.in_world(camera));
        let mut lights: Vec<_> = lights.enumerate().collect();
        lights.sort_by_key(|(_, light)| light.index);
        Self {
            frame,
            size,
            light_filter,
            lights,
            view: view.view_from_world(),
            projection: view.projection(),
        }
    }

    /// `None` leaves the uniform as the shader starts it.
    pub fn datum(
        &self,
        binding: &UniformBinding,
        surface: &ResolvedMaterial,
        instance: &InstanceTransform,
    ) -> Option<Datum> {
        let input = match &binding.source {
            UniformSource::Fed(input) => *input,
            UniformSource::Own(control) => {
                return own_datum(
                    binding.name,
                    surface.custom.as_ref()?.values.given(&control.param)?,
                    surface,
                );
            }
            UniformSource::Identity => return Some(Datum::Matrix(DMat4::IDENTITY)),
            UniformSource::Nothing => return None,
        };
        let model = || instance.matrix(self.frame.time);
        Some(match input {
            Input::Model => Datum::Matrix(model().into()),
            Input::View => Datum::Matrix(self.view),
            Input::Projection => Datum::Matrix(self.projection),
            Input::ViewProjection => Datum::Matrix(self.projection * self.view),
            Input::ModelViewProjection => Datum::Matrix(self.projection * (self.view * model())),
            Input::NormalMatrix => {
                Datum::Matrix(DMat4::from_mat3(self.normal_matrix(model().matrix3)))
            }
            Input::EvenNormalMatrix => {
                let matrix = self.normal_matrix(model().matrix3);
                let size = Some(matrix.determinant().abs().cbrt()).filter(|own| own.is_normal());
                Datum::Matrix(DMat4::from_mat3(matrix / size.unwrap_or(1.0)))
            }
            Input::Eye => Datum::Numbers(self.frame.camera.position.extend(1.0)),
            Input::Time => Datum::Numbers(DVec4::splat(self.frame.time)),
            Input::Resolution => Datum::Numbers(self.size.as_dvec2().extend(1.0).extend(1.0)),
            Input::Material(own) if binding.kind != Type::Texture => {
                Datum::Numbers(numbers(own, surface))
            }
            Input::Material(own) => {
                map(own, surface).unwrap_or(Datum::Texel(numbers(own, surface)))
            }
            Input::Map(own @ Trait::Normal) => {
                map(own, surface).unwrap_or(Datum::Texel(numbers(own, surface)))
            }
            Input::LinearMap(own) => match map(own, surface) {
                Some(Datum::Map(map, _)) => Datum::Map(map, true),
                _ => Datum::Texel(DVec4::ONE),
            },
            Input::Map(own) => map(own, surface).unwrap_or(Datum::Texel(DVec4::ONE)),
            Input::Light(pick, index, part) => Datum::Numbers(self.of_light(pick, index, part)),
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

    pub fn light(&self, pick: Pick, index: usize) -> Option<&(usize, ResolvedLight)> {
        self.lights.iter().filter(|(_, own)| pick.is_none_or(|kind| kind == own.kind)).nth(index)
    }

    /// Each kind has every part, so that one formula serves all three. An empty slot is a
    /// directional light without colour.
    fn of_light(&self, pick: Pick, index: usize, part: LightPart) -> DVec4 {
        let (found, bounds) = (self.light(pick, index), self.frame.render_scene.bounds);
        let light = found.map(|(_, light)| light);
        let direction = light.map_or(DVec3::new(0.36, -0.8, -0.48), |own| own.direction);
        let placed = light.filter(|own| own.kind != LightKind::Directional);
        let fading = placed.map_or(DVec3::X, |own| own.attenuation);
        let spot = light.filter(|own| own.kind == LightKind::Spot);
        let (inner, outer) = spot.map_or((-2.0, -3.0), |own| (own.inner.cos(), own.outer.cos()));
        let shining = found.filter(|(at, _)| self.light_filter.keeps(LightSource::Light(*at)));
        let color = |of: fn(&ResolvedLight) -> DVec3, share: f32| {
            (shining.map_or(DVec3::ZERO, |(_, own)| of(own)) * f64::from(share)).extend(1.0)
        };
        match part {
            LightPart::Position => {
                let far = bounds.centre - direction * bounds.radius * FAR;
                placed.map_or(far, |own| own.position).extend(1.0)
            }
            LightPart::Direction => direction.extend(0.0),
            LightPart::Color => color(|own| own.energy, 1.0),
            LightPart::Ambient => color(|own| own.ambient, self.light_filter.terms().x),
            LightPart::Diffuse => color(|own| own.diffuse, self.light_filter.terms().y),
            LightPart::Specular => color(|own| own.specular, self.light_filter.terms().z),
            LightPart::Constant => DVec4::splat(fading.x),
            LightPart::Linear => DVec4::splat(fading.y),
            LightPart::Quadratic => DVec4::splat(fading.z),
            LightPart::CutOff => DVec4::splat(inner),
            LightPart::OuterCutOff => DVec4::splat(outer.min(inner - NARROWEST_EDGE)),
            LightPart::Range => {
                DVec4::splat(light.and_then(|light| light.range).unwrap_or(ENDLESS))
            }
            LightPart::ConeExponent => {
                DVec4::splat(if light.is_some_and(|light| light.has_squared_cone) {
                    2.0
                } else {
                    1.0
                })
            }
        }
    }
}

fn numbers(wanted: Trait, surface: &ResolvedMaterial) -> DVec4 {
    let color = |own: glam::Vec3| own.as_dvec3().extend(1.0);
    match wanted {
        Trait::Ambient => color(surface.ambient),
        Trait::Diffuse => color(surface.color).with_w(surface.opacity.into()),
        Trait::Specular => color(surface.specular),
        Trait::Emissive => color(surface.emissive),
        Trait::Shininess => DVec4::splat(surface.shininess.into()),
        Trait::Opacity => DVec4::splat(surface.opacity.into()),
        Trait::Normal => DVec4::new(0.5, 0.5, 1.0, 1.0),
    }
}

impl TextureSlot {
    pub fn of_trait(wanted: Trait) -> Option<Self> {
        Some(match wanted {
            Trait::Ambient | Trait::Diffuse => Self::Color,
            Trait::Specular => Self::Specular,
            Trait::Emissive => Self::Emissive,
            Trait::Opacity => Self::Opacity,
            Trait::Normal => Self::Normal,
            Trait::Shininess => return None,
        })
    }
}

fn map(wanted: Trait, surface: &ResolvedMaterial) -> Option<Datum> {
    surface.map(TextureSlot::of_trait(wanted)?).cloned().map(|map| Datum::Map(map, false))
}

fn own_datum(name: &str, value: &Value, surface: &ResolvedMaterial) -> Option<Datum> {
    Some(match value {
        Value::Image(None) if name.to_lowercase().contains("normal") => {
            Datum::Texel(numbers(Trait::Normal, surface))
        }
        Value::Image(None) => Datum::Texel(DVec4::ONE),
        Value::Image(Some(source)) => {
            let image = surface.custom.as_ref()?.images.iter().find(|own| own.source == *source)?;
            Datum::Map(
                TextureBinding { image: image.clone(), channel: 0, sampling: surface.sampling },
                false,
            )
        }
        Value::Switch(on) => Datum::Numbers(DVec4::splat((*on).into())),
        _ => Datum::Numbers(DVec4::from_slice(&[value.numbers(), vec![0.0; 3]].concat())),
    })
}
