//! How a model stands in a file for printing, and what keeps it from being a solid that a slicer can fill.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{Export, Format, Style};
use crate::formats::model::{Model, Unit, UpAxis};
use crate::mesh::Solidity;
use crate::problem::Problem;
use crate::scene::{Object, model::Z_UP};
use crate::text::{brief, grouped, tr};

const MILLIMETRES_PER_METRE: f64 = 1000.0;
/// A model in metres whose scale is below this has not been converted to millimetres by hand.
const LEAST_CONVERTING_SCALE: f64 = 10.0;
/// A print of fewer millimetres than this is probably in another unit.
const LEAST_LIKELY_SIZE: f64 = 0.99;

fn has_unit(model: Option<&Model>, unit: Unit) -> bool {
    model.is_some_and(|model| model.unit == Some(unit))
}

/// What the objects of an export say about their axes and their unit.
pub struct PrintDefaults {
    /// Whether Y is up in the scene. A model in a format without axes may have a printer's already.
    pub is_upright: bool,
    /// The millimetres of a unit: 1000 if all objects are models in metres that were not scaled, and else 1.
    pub scale: f64,
}

impl PrintDefaults {
    /// The defaults for some objects, each with its model if it has one, and its scale in the world.
    pub fn of<'a>(objects: impl Iterator<Item = (&'a Object, Option<&'a Model>, DVec3)>) -> Self {
        let objects = Vec::from_iter(objects);
        let mut models =
            objects.iter().filter_map(|(object, model, _)| Some((object, (*model)?))).peekable();
        let is_in_metres = |(_, model, scale): &(_, Option<&Model>, DVec3)| {
            has_unit(*model, Unit::Metre) && scale.abs() == DVec3::ONE
        };
        let are_in_metres = !objects.is_empty() && objects.iter().all(is_in_metres);
        Self {
            is_upright: models.peek().is_none()
                || models.any(|(object, model)| {
                    object.settings.get(&Z_UP) || model.up == Some(UpAxis::Y)
                }),
            scale: if are_in_metres { MILLIMETRES_PER_METRE } else { 1.0 },
        }
    }
}

/// The way from world space to a printer's.
pub(super) struct Placement {
    /// The point of the world that becomes the origin, if it is another.
    pub origin: Option<DVec3>,
    is_turned: bool,
    scale: f64,
}

impl Placement {
    pub fn direction(&self, vector: Vec3) -> Vec3 {
        if self.is_turned { Vec3::new(vector.x, 0.0 - vector.z, vector.y) } else { vector }
    }

    /// A position that is relative to the origin already.
    pub fn position(&self, position: Vec3) -> Vec3 {
        (self.direction(position).as_dvec3() * self.scale).as_vec3()
    }
}

impl Export<'_> {
    /// The exported objects, with the children of a solid in its place.
    fn models(&self) -> impl Iterator<Item = (&Object, Option<&Model>, DVec3)> {
        let (solids, plain): (Vec<_>, Vec<_>) =
            self.items.iter().partition(|item| item.object.is_group());
        let within = self.scene.subtrees(&Vec::from_iter(solids.iter().map(|item| item.object.id)));
        let children =
            self.render_scene.solids.operands.iter().filter_map(move |(solid, batch)| {
                let (id, instance) = within.contains(solid).then_some(&batch.instances[0])?;
                Some((self.scene.object(*id).filter(|child| !child.is_group())?, instance))
            });
        plain.into_iter().map(|item| (item.object, &item.instance)).chain(children).map(
            |(object, instance)| {
                let model = self.render_scene.models.get(&object.id).map(|loaded| &loaded.model);
                (object, model, instance.object.scale)
            },
        )
    }

    /// 3MF is defined to have millimetres and Z up. An STL keeps the scene's numbers unless it is told
    /// otherwise, and only a 3MF model goes back to its own axes.
    pub(super) fn placement(&self, style: Style) -> Placement {
        let defaults = PrintDefaults::of(self.models());
        let is_3mf = style.format == Format::ThreeMf;
        let is_of_3mf = self
            .models()
            .all(|(_, model, _)| model.is_some_and(|model| model.up == Some(UpAxis::Z)));
        let is_turned = style.is_z_up.unwrap_or(defaults.is_upright && (is_3mf || is_of_3mf));
        let up = if is_3mf && !is_turned { DVec3::Z } else { DVec3::Y };
        let floors =
            self.items.iter().map(|item| item.mesh().bounds(item.world_from_mesh())[0].dot(up));
        Placement {
            origin: style.is_on_bed.then(|| up * floors.fold(f64::INFINITY, f64::min)),
            is_turned,
            scale: style.scale.unwrap_or(if is_3mf { defaults.scale } else { 1.0 }),
        }
    }

    /// The sides of the box round all objects, in the world.
    fn extent(&self) -> DVec3 {
        let corners = self.items.iter().flat_map(|item| item.mesh().bounds(item.world_from_mesh()));
        let (low, high) = corners.fold((DVec3::MAX, DVec3::MIN), |(low, high), corner| {
            (low.min(corner), high.max(corner))
        });
        high - low
    }

    /// The millimetres along a printer's axes, if the format is one for printing.
    pub fn printed_size(&self, style: Style) -> Option<Vec3> {
        let size = || self.placement(style).position(self.extent().as_vec3()).abs();
        style.format.is_for_printing().then(size)
    }

    /// Warns of a print under a millimetre, for a form whose scale always has a value.
    pub fn tiny_print_notice(&self, style: Style) -> Option<Problem> {
        let longest_side = f64::from(self.printed_size(style)?.max_element());
        (longest_side < LEAST_LIKELY_SIZE).then(|| {
            Problem::new(
                tr!(
                    "Slicers read one unit as a millimetre, so the longest side will be {size} mm.",
                    size = brief(longest_side)
                ),
                tr!("Scale is how many millimetres one unit of the scene becomes."),
            )
        })
    }

    /// Says what became of the models' unit, unless the user has chosen a scale.
    pub(super) fn unit_notice(&self, style: Style, placement: &Placement) -> Option<Problem> {
        let longest_side = || self.extent().max_element() * placement.scale;
        let is_in_metres = style.scale.is_none() && PrintDefaults::of(self.models()).scale != 1.0;
        let is_in_millimetres = self.models().all(|(_, model, scale)| {
            has_unit(model, Unit::Millimetre) && scale.abs() == DVec3::ONE
        });
        let may_be_too_small = || {
            let is_unconverted = |(_, model, scale): (_, _, DVec3)| {
                has_unit(model, Unit::Metre) && scale.abs().max_element() < LEAST_CONVERTING_SCALE
            };
            style.scale.is_none()
                && (self.models().any(is_unconverted) || longest_side() < LEAST_LIKELY_SIZE)
        };
        match style.format {
            Format::Stl if is_in_metres => Some(Problem::new(
                tr!(
                    "The model is in metres, and slicers read an STL as millimetres, so its longest side will be {size} mm.",
                    size = brief(longest_side())
                ),
                tr!("Add --scale 1000 for its true size, or export a .3mf file."),
            )),
            Format::ThreeMf if is_in_metres => Some(Problem::new(
                tr!(
                    "The model is in metres, and is written at its true size, with a longest side of {size} mm.",
                    size = brief(longest_side())
                ),
                tr!("--scale sets the millimetres of one unit."),
            )),
            Format::Stl | Format::ThreeMf if may_be_too_small() => Some(Problem::new(
                tr!(
                    "Slicers read one unit as a millimetre, so the longest side will be {size} mm.",
                    size = brief(longest_side())
                ),
                tr!("--scale sets the millimetres of one unit."),
            )),
            Format::Glb | Format::Gltf if is_in_millimetres => Some(Problem::new(
                tr!("The model is in millimetres, and other programs read glTF as metres."),
                tr!("Give it a `scale` of 0.001 for its true size."),
            )),
            _ => None,
        }
    }

    /// The warnings about 3D printing. The objects are checked together, since the file does not
    /// keep them apart.
    pub(super) fn printing_problems(&self) -> Vec<Problem> {
        let instances = self
            .items
            .par_iter()
            .map(|item| item.batch.mesh_asset.instance(item.world_from_mesh()));
        let solidity = Solidity::of(instances.collect());
        let count = |count: usize| grouped(count as u64);
        let mut problems = Vec::new();
        if solidity.holes > 0 {
            let cause = match solidity.holes {
                1 => tr!("The surface has 1 hole, so it is not a solid and may not print."),
                holes => tr!(
                    "The surface has {count} holes, so it is not a solid and may not print.",
                    count = count(holes)
                ),
            };
            let cure = tr!(
                "Fill the holes, or give thin surfaces a thickness. Measuring an object shows how many it has."
            );
            problems.push(Problem::new(cause, cure));
        }
        if solidity.non_manifold_edges > 0 {
            let cause = tr!(
                "The surface has non-manifold edges, where more than two triangles meet: {count}. It may not print.",
                count = count(solidity.non_manifold_edges)
            );
            problems.push(Problem::new(cause, tr!("Delete doubled triangles and inner walls.")));
        }
        if solidity.inside_out + solidity.flipped_triangles > 0 {
            problems.push(Problem::new(
                tr!("Some of the surface faces inward, and a slicer may leave it out."),
                tr!("In Blender, use Mesh > Normals > Recalculate Outside."),
            ));
        }
        if solidity.overlaps {
            problems.push(Problem::new(
                tr!("Some shells overlap. Most slicers join them, but some leave the shared space empty."),
                tr!("Look at the slicer's preview, or put the parts into a group with `combine = \"union\"`."),
            ));
        }
        problems
    }
}
