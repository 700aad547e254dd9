//! The vertices and elements of an OBJ file. Other programs connect faces by their position
//! indices, so a position is written once, however many normals and UVs meet there.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use super::material::baked_sampling;
use crate::color::ColorSpace;
use crate::export::write_numbers;
use crate::frame::ResolvedMaterial;
use crate::mesh::{Mesh, Topology, Welder, numbered};

/// How many `v`, `vt` and `vn` lines the file has so far.
#[derive(Default)]
pub struct Counts {
    positions: usize,
    uvs: usize,
    normals: usize,
}

/// Writes one mesh. Its lists hold, for each vertex, an index into the file, counted from 1.
pub struct MeshWriter<'a> {
    mesh: &'a Mesh,
    counts: &'a mut Counts,
    positions: Vec<usize>,
    /// The index of each vertex's normal, or of each triangle's if the mesh is flat-shaded.
    normals: Vec<usize>,
    /// Each vertex's last written UV and its index, since materials may transform UVs differently.
    uvs: Vec<Option<(Vec2, usize)>>,
    /// Numbers the UVs by position and value, which keeps UV islands connected and apart.
    uv_welder: Welder<(usize, [u32; 2])>,
    first_uv: usize,
}

fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

/// Calls `write` with the first vertex of each distinct key, and returns each vertex's index in
/// the file. `written` counts the lines of this kind.
fn write_distinct<K: std::hash::Hash + Eq>(
    keys: impl ExactSizeIterator<Item = K> + Clone,
    written: &mut usize,
    mut write: impl FnMut(usize) -> io::Result<()>,
) -> io::Result<Vec<usize>> {
    let first = *written + 1;
    let indices: Vec<_> = numbered(keys).0.into_iter().map(|at| first + at as usize).collect();
    for (vertex, index) in indices.iter().enumerate() {
        if *index > *written {
            write(vertex)?;
            *written += 1;
        }
    }
    Ok(indices)
}

impl<'a> MeshWriter<'a> {
    /// Writes the positions and the normals. With an `origin`, the positions are counted from it,
    /// and get 64 bits.
    pub fn new(
        out: &mut dyn Write,
        mesh: &'a Mesh,
        origin: Option<DVec3>,
        space: ColorSpace,
        counts: &'a mut Counts,
    ) -> io::Result<Self> {
        // Readers pair a cloud's positions and normals by their order, so its points all stay.
        let is_cloud = mesh.topology() == Topology::Points;
        let identity = |vertex: usize| if is_cloud { vertex as u32 } else { 0 };
        // CAD programs write a 0 as 3e-16 in some faces and not in others.
        let noise =
            mesh.positions.iter().fold(Vec3::ZERO, |extent, position| extent.max(position.abs()))
                * 1e-9;
        let snapped =
            |position: Vec3| Vec3::select(position.abs().cmplt(noise), Vec3::ZERO, position);
        let keys = (0..mesh.positions.len()).map(|vertex| {
            let color = mesh.colors.get(vertex).copied().unwrap_or_default();
            (bits(snapped(mesh.positions[vertex])), bits(color), identity(vertex))
        });
        let positions = write_distinct(keys, &mut counts.positions, |vertex| {
            let position = mesh.positions[vertex];
            match origin {
                Some(origin) => {
                    write_numbers(out, "v ", &(origin + position.as_dvec3()).to_array())
                }
                None => write_numbers(out, "v ", &position.to_array()),
            }?;
            if let Some(color) = mesh.colors.get(vertex) {
                write_numbers(out, " ", &space.encode(color.as_dvec3()).as_vec3().to_array())?;
            }
            writeln!(out)
        })?;
        // `s off` alone will not do: Blender smooths faces without normals if others have some.
        let normals: Cow<[Vec3]> = if mesh.is_flat_shaded {
            mesh.triangles
                .iter()
                .map(|triangle| mesh.face_normal(*triangle).normalize_or(Vec3::Y))
                .collect()
        } else {
            Cow::from(&mesh.normals)
        };
        let keys =
            normals.iter().enumerate().map(|(vertex, normal)| (bits(*normal), identity(vertex)));
        let normals = write_distinct(keys, &mut counts.normals, |vertex| {
            write_numbers(out, "vn ", &normals[vertex].to_array())?;
            writeln!(out)
        })?;
        Ok(Self {
            mesh,
            uvs: vec![None; positions.len()],
            uv_welder: Welder::with_capacity(0),
            first_uv: counts.uvs + 1,
            counts,
            positions,
            normals,
        })
    }

    /// Writes the runs of faces, lines or points that have one material, after any UVs they need.
    pub fn write_elements(
        &mut self,
        out: &mut dyn Write,
        material_name: &str,
        material: &ResolvedMaterial,
        runs: &[Range<usize>],
    ) -> io::Result<()> {
        let topology = self.mesh.topology();
        let indices = self.mesh.indices(runs);
        if topology != Topology::Points {
            self.write_uvs(out, material, &indices)?;
        }
        writeln!(out, "usemtl {material_name}")?;
        if topology == Topology::Triangles {
            writeln!(out, "s {}", if self.mesh.is_flat_shaded { "off" } else { "1" })?;
        }
        let elements = runs.iter().cloned().flatten().zip(indices.chunks(topology.corners()));
        for (element, corners) in elements {
            write!(out, "{}", ["f", "l", "p"][topology as usize])?;
            for vertex in corners.iter().map(|index| *index as usize) {
                let position = self.positions[vertex];
                let normal =
                    self.normals.get(if self.mesh.is_flat_shaded { element } else { vertex });
                let normal = normal.filter(|_| topology == Topology::Triangles);
                match (self.uvs[vertex], normal) {
                    (Some((_, uv)), Some(normal)) => write!(out, " {position}/{uv}/{normal}"),
                    (None, Some(normal)) => write!(out, " {position}//{normal}"),
                    (Some((_, uv)), None) => write!(out, " {position}/{uv}"),
                    (None, None) => write!(out, " {position}"),
                }?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// Writes the UVs that `indices` need. OBJ has one set, which becomes the set that the
    /// material's first map reads.
    fn write_uvs(
        &mut self,
        out: &mut dyn Write,
        material: &ResolvedMaterial,
        indices: &[u32],
    ) -> io::Result<()> {
        let reads_second = material.samplings().next().is_some_and(|first| first.uses_second_uvs);
        let has_second = !self.mesh.second_uvs.is_empty();
        let set = if reads_second && has_second { &self.mesh.second_uvs } else { &self.mesh.uvs };
        if set.is_empty() {
            self.uvs.fill(None);
            return Ok(());
        }
        let map_from_uv = baked_sampling(material).map(|sampling| sampling.map_from_uv());
        for vertex in indices.iter().map(|index| *index as usize) {
            let uv = map_from_uv.map_or(set[vertex], |matrix| matrix.transform_point2(set[vertex]));
            if self.uvs[vertex].is_some_and(|(written, _)| written == uv) {
                continue;
            }
            let key = (self.positions[vertex], uv.to_array().map(f32::to_bits));
            let index = self.first_uv + self.uv_welder.number(key, || ()) as usize;
            if index > self.counts.uvs {
                write_numbers(out, "vt ", &uv.to_array())?;
                writeln!(out)?;
                self.counts.uvs += 1;
            }
            self.uvs[vertex] = Some((uv, index));
        }
        Ok(())
    }
}
