//! What the properties of a 3MF triangle come to: a material, and a colour and UVs at each corner.

use glam::{DVec3, DVec4, Vec2};

use super::part::{Group, Part};
use crate::color::ColorSpace;
use crate::formats::model::out_of_range;
use crate::problem::Result;

/// Which of a part's resources gives a triangle its material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Finish {
    Plain,
    /// A base material, by its group and its index.
    Material(u32, u32),
    VertexColors,
    Texture(u32),
}

/// The property of one corner.
#[derive(Clone, Copy)]
pub struct Paint {
    pub finish: Finish,
    /// The colour in sRGB, with alpha.
    pub color: DVec4,
    pub uv: Vec2,
}

impl Paint {
    pub const NONE: Self = Self { finish: Finish::Plain, color: DVec4::ONE, uv: Vec2::ZERO };

    /// The factor on the colour of the material.
    pub fn vertex_color(&self) -> DVec3 {
        if self.finish == Finish::VertexColors { self.color.truncate() } else { DVec3::ONE }
    }
}

fn item<T>(list: &[T], index: u32) -> Result<&T> {
    list.get(index as usize).ok_or_else(|| out_of_range("pindex", index, list.len()))
}

fn linear(color: DVec4) -> DVec3 {
    ColorSpace::Srgb.decode(color.truncate())
}

fn of_linear(color: DVec3) -> Paint {
    Paint {
        finish: Finish::VertexColors,
        color: ColorSpace::Srgb.encode(color).extend(1.0),
        ..Paint::NONE
    }
}

impl Part {
    fn group(&self, id: u32) -> Result<&Group> {
        self.groups.get(&id).ok_or_else(|| super::unknown_resource(id))
    }

    pub fn paint(&self, group: u32, index: u32) -> Result<Paint> {
        let Group::Layers { groups, indices } = self.group(group)? else {
            return self.layer(group, index);
        };
        let indices = item(indices, index)?.iter().chain(std::iter::repeat(&0));
        let mut mixed = None;
        for (&(group, multiplies), index) in groups.iter().zip(indices) {
            let layer = self.layer(group, *index)?;
            mixed = Some(match (mixed, layer.finish) {
                (None, _) | (_, Finish::Texture(_)) => layer,
                (Some(below @ Paint { finish: Finish::Texture(_), .. }), _) => below,
                (Some(below), _) if multiplies => {
                    of_linear(linear(below.color) * linear(layer.color))
                }
                (Some(below), _) => {
                    of_linear(linear(below.color).lerp(linear(layer.color), layer.color.w))
                }
            });
        }
        Ok(mixed.unwrap_or(Paint::NONE))
    }

    fn layer(&self, group: u32, index: u32) -> Result<Paint> {
        Ok(match self.group(group)? {
            Group::Materials(list) => Paint {
                finish: Finish::Material(group, index),
                color: item(list, index)?.1,
                ..Paint::NONE
            },
            Group::Colors(list) => {
                Paint { finish: Finish::VertexColors, color: *item(list, index)?, ..Paint::NONE }
            }
            Group::TextureCoordinates { texture, uvs } => {
                Paint { finish: Finish::Texture(*texture), uv: *item(uvs, index)?, ..Paint::NONE }
            }
            Group::Composites { group, indices, shares } => {
                let Group::Materials(materials) = self.group(*group)? else {
                    return Err(super::unknown_resource(*group));
                };
                let (mut sum, mut total) = (DVec3::ZERO, 0.0);
                for (material, share) in indices.iter().zip(item(shares, index)?) {
                    // Shares that are all 0 count as equal.
                    let share = share.max(1e-9);
                    sum += share * linear(item(materials, *material)?.1);
                    total += share;
                }
                of_linear(sum / total)
            }
            Group::Layers { .. } => return Err(super::unknown_resource(group)),
        })
    }
}
