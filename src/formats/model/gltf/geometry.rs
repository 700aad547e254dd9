//! The primitives of a glTF mesh, joined into one draft for each topology and kind of shading.

use std::sync::Arc;

use glam::{DAffine3, DVec4, Vec2, Vec3, Vec4};

use super::accessor::Accessor;
use super::data::Data;
use super::deformers::{UsedVertices, add_influences, add_targets};
use super::nodes::Deformers;
use super::schema::{Primitive, Whole};
use super::uv_sets::UvAccessors;
use crate::formats::model::draft::Draft;
use crate::formats::model::material::from_linear;
use crate::formats::model::rig::{Deformation, Vectors};
use crate::formats::model::{ModelReader, damaged};
use crate::mesh::{Topology, renumber};
use crate::problem::Result;
use crate::text::tr;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    List(Topology),
    LineLoop,
    LineStrip,
    Strip,
    Fan,
}

impl Mode {
    fn of(primitive: &Primitive) -> Result<Self> {
        use Topology::*;
        let modes = [
            Self::List(Points),
            Self::List(Lines),
            Self::LineLoop,
            Self::LineStrip,
            Self::List(Triangles),
            Self::Strip,
            Self::Fan,
        ];
        primitive.mode.unwrap_or(Whole(4)).within(&modes, "mode").copied()
    }

    fn topology(self) -> Topology {
        match self {
            Self::List(topology) => topology,
            Self::LineLoop | Self::LineStrip => Topology::Lines,
            Self::Strip | Self::Fan => Topology::Triangles,
        }
    }

    fn elements(self, indices: usize) -> usize {
        match self {
            Self::List(topology) => indices / topology.corners(),
            Self::LineLoop if indices > 1 => indices,
            _ => (indices + 1).saturating_sub(self.topology().corners()),
        }
    }

    /// Converts the indices of a strip, fan or loop to those of a list.
    fn into_list(self, mut indices: Vec<u32>) -> Vec<u32> {
        let elements = 0..self.elements(indices.len());
        match self {
            Self::List(topology) => {
                indices.truncate(elements.end * topology.corners());
                indices
            }
            Self::LineLoop | Self::LineStrip => {
                elements.flat_map(|at| [indices[at], indices[(at + 1) % indices.len()]]).collect()
            }
            Self::Strip => elements
                .flat_map(|at| [indices[at], indices[at + 1 + at % 2], indices[at + 2 - at % 2]])
                .collect(),
            Self::Fan => {
                elements.flat_map(|at| [indices[at + 1], indices[at + 2], indices[0]]).collect()
            }
        }
    }
}

/// How many triangles, lines or points a primitive has. The count is checked against the data,
/// without reading them.
pub fn element_count(primitive: &Primitive, data: &Data) -> Result<u64> {
    let count = match (primitive.indices, primitive.attributes.get("POSITION")) {
        (_, None) => 0,
        (Some(indices), _) => Accessor::new(data, indices, "indices", &[1], 0)?.count,
        (None, Some(positions)) => Accessor::new(data, *positions, "POSITION", &[3], 0)?.count,
    };
    Ok(Mode::of(primitive)?.elements(count) as u64)
}

/// A draft, with what deforms it if its mesh has a skin or morph targets.
struct DeformableDraft {
    draft: Draft,
    deformation: Option<Deformation>,
    joint_count: Option<usize>,
}

impl DeformableDraft {
    /// Keeps the vertices that were added last as they are bound, with what moves them.
    fn add_deformers(
        &mut self,
        used: UsedVertices,
        data: &Data,
        reader: &ModelReader,
    ) -> Result<()> {
        let Some(deformation) = &mut self.deformation else { return Ok(()) };
        let bytes = |deformation: &Deformation| {
            let displacements: usize = deformation.targets.iter().map(Vec::len).sum();
            (size_of::<Vectors<Vec3>>() * (displacements + 2 * deformation.vertices.len())) as u64
        };
        let before = bytes(deformation);
        add_targets(deformation, used, data)?;
        if let Some(joint_count) = self.joint_count {
            add_influences(deformation, used, joint_count, data)?;
        }
        let Draft { positions, vertices, .. } = &self.draft;
        let new = deformation.vertices.len()..positions.len();
        deformation.vertices.extend(new.map(|index| Vectors {
            position: positions[index].as_vec3(),
            normal: vertices.normals.get(index).copied().unwrap_or_default(),
            tangent: vertices.given_tangents.get(index).copied().unwrap_or_default().truncate(),
        }));
        reader.memory.add(bytes(deformation) - before)
    }

    /// The draft in the pose that these morph weights and joint matrices give.
    fn posed(self, weights: &[f64], joints: &[DAffine3]) -> (Draft, Option<Arc<Deformation>>) {
        let Self { mut draft, deformation, .. } = self;
        let Some(deformation) = deformation else { return (draft, None) };
        draft.pose(&deformation, weights, joints);
        (draft, Some(deformation.into()))
    }
}

/// Builds the drafts of a mesh in its rest pose. `uvs` has an entry for each primitive, and the drafts' labels are
/// indices of primitives.
pub fn drafts(
    primitives: &[Primitive],
    uvs: &[UvAccessors],
    (deformers, joints): (&Deformers, &[DAffine3]),
    data: &Data,
    reader: &mut ModelReader,
) -> Result<Vec<(Draft, Option<Arc<Deformation>>)>> {
    let skin = deformers.skin.map(|skin| skin.0);
    let is_deformed =
        skin.is_some() || primitives.iter().any(|primitive| !primitive.targets.is_empty());
    let start = |draft| DeformableDraft {
        draft,
        deformation: is_deformed.then(|| Deformation {
            skin,
            is_mirrored: deformers.is_mirrored,
            ..Deformation::default()
        }),
        joint_count: skin.map(|_| joints.len()),
    };
    let mut drafts = Topology::ALL.map(|topology| start(Draft { topology, ..Draft::default() }));
    // glTF requires flat shading for triangles without normals.
    let mut flat = start(Draft { is_flat: true, ..Draft::default() });
    data.charge(primitives.len())?;
    let mut labelled = primitives.iter().zip(0..).peekable();
    // Primitives that follow each other with the same vertices go on sharing them.
    while let Some((first, label)) = labelled.next() {
        reader.task.check()?;
        let Some(positions) = first.attributes.get("POSITION") else {
            reader.notes.leave_out(tr!("primitives without positions"));
            continue;
        };
        let positions = Accessor::new(data, *positions, "POSITION", &[3], 0)?;
        let topology = Mode::of(first)?.topology();
        let first_uvs = uvs[label as usize];
        let is_alike = |(next, label): &(&Primitive, u32)| {
            (&next.attributes, &next.targets, next.mode, uvs[*label as usize])
                == (&first.attributes, &first.targets, first.mode, first_uvs)
        };
        let is_flat = topology == Topology::Triangles && !first.attributes.contains_key("NORMAL");
        let deformable = if is_flat { &mut flat } else { &mut drafts[topology as usize] };
        let draft = &mut deformable.draft;
        let start = draft.indices.len();
        for (primitive, label) in
            [(first, label)].into_iter().chain(std::iter::from_fn(|| labelled.next_if(is_alike)))
        {
            let indices = indices(primitive, positions.count, data, reader)?;
            if draft.indices.is_empty() {
                draft.indices = indices;
            } else {
                draft.indices.extend(indices);
            }
            if primitives.len() > 1 {
                draft.labels.resize(draft.len(), label);
            }
        }
        let used = renumber(&mut draft.indices[start..], positions.count)
            .unwrap_or_else(|| (0..positions.count as u32).collect());
        let offset = draft.positions.len() as u32;
        if offset > 0 {
            draft.indices[start..].iter_mut().for_each(|index| *index += offset);
        }
        add_vertices(draft, (first, first_uvs), &positions, &used, data, reader)?;
        let used = UsedVertices { primitive: first, indices: &used, count: positions.count };
        deformable.add_deformers(used, data, reader)?;
    }
    let weights = Vec::from_iter(deformers.weights.iter().copied().map(f64::from_bits));
    let all = [flat].into_iter().chain(drafts).filter(|deformable| deformable.draft.len() > 0);
    Ok(all.map(|deformable| deformable.posed(&weights, joints)).collect())
}

fn indices(
    primitive: &Primitive,
    vertices: usize,
    data: &Data,
    reader: &mut ModelReader,
) -> Result<Vec<u32>> {
    let mode = Mode::of(primitive)?;
    let indices = match primitive.indices {
        Some(index) => Accessor::indices(data, index, vertices)?,
        None => data.charge(vertices).map(|()| (0..vertices as u32).collect())?,
    };
    if matches!(mode, Mode::List(topology) if indices.len() % topology.corners() > 0) {
        reader
            .notes
            .warn(damaged(tr!("A primitive ends within a triangle or a line, which is left out.")));
    }
    Ok(mode.into_list(indices))
}

/// Adds `new` after `before` vertices, and fills up where either side lacks the attribute.
fn append<T: Copy>(list: &mut Vec<T>, new: Vec<T>, [before, after]: [usize; 2], filler: T) {
    if list.is_empty() && before == 0 {
        *list = new;
    } else if !list.is_empty() || !new.is_empty() {
        list.resize(before, filler);
        list.extend(new);
        list.resize(after, filler);
    }
}

fn add_vertices(
    draft: &mut Draft,
    (primitive, uvs): (&Primitive, UvAccessors),
    positions: &Accessor,
    used: &[u32],
    data: &Data,
    reader: &ModelReader,
) -> Result<()> {
    data.charge(used.len())?;
    let read_from = |index: Option<Whole>, name: &str, widths: &[usize]| -> Result<Vec<DVec4>> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = Accessor::new(data, index, name, widths, positions.count)?;
        let opaque = if accessor.width == 3 { DVec4::W } else { DVec4::ZERO };
        Ok(used.iter().map(|at| accessor.vector(*at as usize) + opaque).collect())
    };
    let read = |name, widths| read_from(primitive.attributes.get(name).copied(), name, widths);
    // Tangents are made for the file's normals, and mean nothing without them.
    let tangents = if primitive.attributes.contains_key("NORMAL") {
        read("TANGENT", &[3, 4])?
    } else {
        Vec::new()
    };
    let span = [draft.positions.len(), draft.positions.len() + used.len()];
    let mesh = &mut draft.vertices;
    let points = used.iter().map(|at| positions.vector(*at as usize).truncate());
    append(&mut draft.positions, points.collect(), span, Default::default());
    let normals =
        read("NORMAL", &[3, 4])?.iter().map(|normal| normal.truncate().as_vec3()).collect();
    append(&mut mesh.normals, normals, span, Vec3::ZERO);
    append(
        &mut mesh.given_tangents,
        tangents.iter().map(|tangent| tangent.as_vec4()).collect(),
        span,
        Vec4::ZERO,
    );
    // In glTF, v runs downward.
    for (index, list) in uvs.into_iter().zip([&mut mesh.uvs, &mut mesh.second_uvs]) {
        let uvs = read_from(index, "TEXCOORD", &[2, 3])?
            .iter()
            .map(|uv| Vec2::new(uv.x as f32, (1.0 - uv.y) as f32))
            .collect();
        append(list, uvs, span, Vec2::ZERO);
    }
    let colors = read("COLOR_0", &[3, 4])?;
    append(
        &mut mesh.colors,
        colors.iter().map(|color| from_linear(reader.space, color.truncate()).as_vec3()).collect(),
        span,
        Vec3::ONE,
    );
    append(&mut mesh.alphas, colors.iter().map(|color| color.w as f32).collect(), span, 1.0);
    Ok(())
}
