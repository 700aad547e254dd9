//! 3MF, with its extensions for materials and for production. The model is converted to millimetres.

mod package;
mod paint;
mod part;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::draft::Draft;
use super::material::from_display;
use super::rig::{self, Rig, residual};
use super::{
    MAX_DEPTH, Material, ModelReader, Piece, PieceInstance, Unit, UpAxis, check_instance_count,
    out_of_range, unique_names,
};
use crate::mesh::Welder;
use crate::param::{ImageContent, ImageInterpretation, ImageSource, ModelImage};
use crate::problem::{Problem, Result};
use crate::scene::Transform;
use crate::scene::material::{DIFFUSE, DIFFUSE_MAP, Filter, SPECULAR, Sampling};
use crate::text::tr;
use package::{Package, invalid};
use paint::{Finish, Paint};
use part::{Group, Object, Part, Reference};

/// The highlight of a printed surface. 3MF says nothing of one.
const HIGHLIGHT: f64 = 0.15;

/// Turns a build into a model, and reads each part and mesh when it is first needed.
struct Builder<'a> {
    package: Package<'a>,
    parts: HashMap<PathBuf, Rc<Part>>,
    /// The indices of the model's pieces and materials, by their parts and what they are there.
    pieces: HashMap<(*const Part, u32), usize>,
    materials: HashMap<(*const Part, Finish), u32>,
    /// The nodes and instances under each object that has been counted.
    sizes: HashMap<(*const Part, u32), u64>,
}

/// A node's index, and its transform into the model as the file and as the rig have it.
type Placed = (Option<usize>, DAffine3, DAffine3);

fn unknown_resource(id: u32) -> Problem {
    invalid(tr!("it refers to the resource {id}, and has none that fits", id = id))
}

pub fn read(bytes: &[u8], reader: &mut ModelReader) -> Result<()> {
    let mut package = Package::new(bytes)?;
    let name = package.root_part(reader)?;
    let (parts, pieces, materials, sizes) = Default::default();
    let mut builder = Builder { package, parts, pieces, materials, sizes };
    let root = builder.part(&name, reader)?;
    let mut count = 0u64;
    for item in &root.build {
        count = count.saturating_add(builder.count_nodes(&root, item, 1, reader)?);
    }
    check_instance_count(count)?;
    for item in &root.build {
        builder.add_node(&root, item, (None, DAffine3::IDENTITY, DAffine3::IDENTITY), reader)?;
    }
    let Rig { nodes, order, .. } = &mut reader.model.rig;
    let names = unique_names(&Vec::from_iter(nodes.iter().map(|node| &node.name[..])), "object");
    nodes.iter_mut().zip(names).for_each(|(node, name)| node.name = name);
    *order = (0..nodes.len()).collect();
    reader.model.up = Some(UpAxis::Z);
    reader.model.unit = Some(Unit::Millimetre);
    reader.model.has_no_sides = true;
    Ok(())
}

impl Builder<'_> {
    fn part(&mut self, name: &Path, reader: &mut ModelReader) -> Result<Rc<Part>> {
        if !self.parts.contains_key(name) {
            let part = self.package.with_text(name, reader, part::parse)?;
            self.parts.insert(name.into(), part.into());
        }
        Ok(self.parts[name].clone())
    }

    /// The part that has the object of a reference in `referrer`.
    fn part_of(
        &mut self,
        referrer: &Rc<Part>,
        reference: &Reference,
        reader: &mut ModelReader,
    ) -> Result<Rc<Part>> {
        let part =
            reference.part.as_ref().map_or(Ok(referrer.clone()), |name| self.part(name, reader))?;
        if part.objects.contains_key(&reference.object) {
            Ok(part)
        } else {
            Err(unknown_resource(reference.object))
        }
    }

    /// Counts the nodes that a reference unfolds to, without making them.
    fn count_nodes(
        &mut self,
        referrer: &Rc<Part>,
        reference: &Reference,
        depth: usize,
        reader: &mut ModelReader,
    ) -> Result<u64> {
        let part = self.part_of(referrer, reference, reader)?;
        let key = (Rc::as_ptr(&part), reference.object);
        if let Some(known) = self.sizes.get(&key) {
            return Ok(*known);
        }
        check_depth(depth)?;
        let mut count = 1u64;
        for component in &part.objects[&reference.object].components {
            count = count.saturating_add(self.count_nodes(&part, component, depth + 1, reader)?);
        }
        self.sizes.insert(key, count);
        Ok(count)
    }

    fn add_node(
        &mut self,
        referrer: &Rc<Part>,
        reference: &Reference,
        (parent, actual, in_rig): Placed,
        reader: &mut ModelReader,
    ) -> Result<()> {
        reader.task.check()?;
        let part = self.part_of(referrer, reference, reader)?;
        let object = &part.objects[&reference.object];
        if object.is_aid {
            reader.notes.leave_out(tr!("supports and objects that are not printed"));
            return Ok(());
        }
        let rig = &mut reader.model.rig;
        check_depth(parent.map_or(0, |parent| rig.lineage(parent).count()))?;
        let transform = Transform::nearest(reference.transform);
        let placed @ (node, actual, in_rig) =
            (Some(rig.nodes.len()), actual * reference.transform, in_rig * transform.matrix());
        rig.nodes.push(rig::Node {
            name: object.name.clone(),
            parent,
            transform,
            weights: Vec::new(),
            is_visible: true,
            is_in_scene: true,
        });
        if !object.triangles.is_empty() {
            let key = (Rc::as_ptr(&part), reference.object);
            if !self.pieces.contains_key(&key) {
                let draft = self.draft(&part, object, reader)?;
                self.pieces.insert(key, reader.drafts.len());
                reader.model.pieces.push(Piece { mesh: reader.drafts.len(), ..Piece::default() });
                reader.drafts.push(draft);
            }
            let offset = Some(residual(in_rig, actual))
                .filter(|offset| *offset != DAffine3::IDENTITY)
                .map(Box::new);
            reader.model.pieces[self.pieces[&key]].instances.push(PieceInstance {
                transform: actual,
                node,
                offset,
            });
        }
        object
            .components
            .iter()
            .try_for_each(|component| self.add_node(&part, component, placed, reader))
    }

    /// An object's mesh, whose labels are the model's materials.
    fn draft(
        &mut self,
        part: &Rc<Part>,
        object: &Object,
        reader: &mut ModelReader,
    ) -> Result<Draft> {
        let count = object.vertices.len();
        reader.reserve_mesh(count as u64, object.triangles.len() as u64)?;
        if let Some(index) =
            object.triangles.as_flattened().iter().find(|index| **index as usize >= count)
        {
            return Err(out_of_range("vertices", index, count));
        }
        if object.properties.is_empty() {
            return Ok(Draft {
                positions: object.vertices.clone(),
                indices: object.triangles.as_flattened().into(),
                labels: vec![self.material(part, Finish::Plain, reader)?; object.triangles.len()],
                ..Draft::default()
            });
        }
        let mut draft = Draft::default();
        let mut paints = Vec::new();
        let mut welder = Welder::with_capacity(count);
        let properties = object.properties.iter().copied().chain(std::iter::repeat(None));
        for (triangle, properties) in object.triangles.iter().zip(properties) {
            reader.task.check()?;
            let mut finish = Finish::Plain;
            for (corner, vertex) in triangle.iter().enumerate().rev() {
                let paint = properties.map_or(Ok(Paint::NONE), |(group, indices)| {
                    part.paint(group, indices[corner])
                })?;
                let key = (
                    *vertex,
                    paint.vertex_color().to_array().map(f64::to_bits),
                    paint.uv.to_array().map(f32::to_bits),
                );
                draft.indices.push(welder.number(key, || {
                    draft.positions.push(object.vertices[*vertex as usize]);
                    paints.push(paint);
                }));
                finish = paint.finish;
            }
            let start = draft.indices.len() - 3;
            draft.indices[start..].reverse();
            draft.labels.push(self.material(part, finish, reader)?);
        }
        if paints.iter().any(|paint| paint.vertex_color() != DVec3::ONE) {
            draft.vertices.colors = paints
                .iter()
                .map(|paint| from_display(reader.space, paint.vertex_color()))
                .collect();
        }
        if paints.iter().any(|paint| paint.uv != glam::Vec2::ZERO) {
            draft.vertices.uvs = paints.iter().map(|paint| paint.uv).collect();
        }
        Ok(draft)
    }

    fn material(
        &mut self,
        part: &Rc<Part>,
        finish: Finish,
        reader: &mut ModelReader,
    ) -> Result<u32> {
        let key = (Rc::as_ptr(part), finish);
        if let Some(known) = self.materials.get(&key) {
            return Ok(*known);
        }
        let space = reader.space;
        let painted = |name: &str, color: DVec3| {
            let mut material = Material::named(name.as_bytes());
            material.set_color(&DIFFUSE, space.decode(color));
            material.set_color(&SPECULAR, DVec3::splat(HIGHLIGHT));
            material
        };
        let material = match finish {
            Finish::Plain => Material::plain(b"default"),
            Finish::VertexColors => painted("colors", DVec3::ONE),
            Finish::Material(group, index) => {
                let Some(Group::Materials(list)) = part.groups.get(&group) else {
                    return Err(unknown_resource(group));
                };
                let (name, color) = &list[index as usize];
                painted(name, color.truncate())
            }
            Finish::Texture(id) => {
                let texture = part.textures.get(&id).ok_or_else(|| unknown_resource(id))?;
                let content = match self.package.bytes(&texture.part, reader) {
                    Err(problem) if !self.package.has(&texture.part) => {
                        reader.notes.warn(problem.clone());
                        ImageContent::Unusable(problem)
                    }
                    bytes => ImageContent::Embedded(bytes?),
                };
                let image = ModelImage {
                    name: format!("{}: {}", reader.path().display(), texture.part.display()),
                    content,
                    interpretation: ImageInterpretation::AsItIs,
                };
                let filter = if texture.is_nearest { Filter::Nearest } else { Filter::Trilinear };
                let mut material = painted(&format!("texture {id}"), DVec3::ONE);
                material.set_map(
                    &DIFFUSE_MAP,
                    ImageSource::OfModel(Arc::new(image)),
                    Sampling { filter, wrap: texture.wrap, ..Sampling::default() },
                );
                material
            }
        };
        reader.model.materials.push(material);
        Ok(*self.materials.entry(key).or_insert(reader.model.materials.len() as u32 - 1))
    }
}

/// Components are followed by recursion, so their limit is a tenth of that on other formats' nodes.
fn check_depth(depth: usize) -> Result<()> {
    if depth <= MAX_DEPTH / 10 {
        return Ok(());
    }
    Err(invalid(tr!(
        "its components form a loop, or are more than {limit} deep",
        limit = MAX_DEPTH / 10
    )))
}
