//! From the elements of a PLY file, which come in any order, to meshes.

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3, Vec4};

use super::body::{Body, Row};
use super::color::ColorColumns;
use super::columns::Columns;
use super::header::Element;
use super::packed::PackedSplats;
use crate::formats::model::draft::Draft;
use crate::formats::model::material::from_display;
use crate::formats::model::{Material, ModelReader, check_triangle_count, damaged, out_of_range};
use crate::mesh::{Topology, Triangulator, Welder};
use crate::param::ImageInterpretation;
use crate::problem::Result;
use crate::scene::material::{
    ALPHA, AlphaMode, DIFFUSE, DIFFUSE_MAP, MODEL, Sampling, ShadingModel,
};
use crate::text::{number, tr};

/// The vertices, faces and edges read so far from a PLY file.
#[derive(Default)]
pub struct Content {
    positions: Vec<DVec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    /// The vertex indices of all faces. `sizes` has each face's number of corners.
    corners: Vec<u32>,
    sizes: Vec<u32>,
    /// The UV of each corner. Like `face_colors` and `face_textures`, it is empty or complete.
    corner_uvs: Vec<Vec2>,
    face_colors: Vec<Vec4>,
    face_textures: Vec<u32>,
    lines: Vec<u32>,
    packed: PackedSplats,
}

fn index(written: f64) -> Result<u32> {
    if f64::from(written as u32) == written {
        Ok(written as u32)
    } else {
        Err(damaged(tr!("{found} cannot be the index of a vertex.", found = number(written))))
    }
}

fn values<const N: usize>(row: &Row, columns: [usize; N]) -> [f64; N] {
    columns.map(|column| row.number(column))
}

impl Content {
    pub fn read(
        &mut self,
        element: &Element,
        body: &mut Body,
        reader: &mut ModelReader,
    ) -> Result<()> {
        let mut columns = Columns::new(element);
        let task = reader.task;
        if self.packed.read(element, body, task)? {
            return Ok(());
        }
        let lacks = |names: &str| damaged(tr!("The header names no {names}.", names = names));
        match &element.name[..] {
            _ if element.count == 0 => {}
            b"vertex" if self.positions.is_empty() => {
                let position = columns
                    .numbers([&["x"], &["y"], &["z"]])
                    .ok_or_else(|| lacks("`x`, `y`, `z`"))?;
                let normal = columns.numbers([
                    &["nx", "normal_x"],
                    &["ny", "normal_y"],
                    &["nz", "normal_z"],
                ]);
                let uv = columns.numbers([
                    &["s", "u", "texture_u", "texture_s"],
                    &["t", "v", "texture_v", "texture_t"],
                ]);
                let color = ColorColumns::find(&mut columns);
                self.positions.reserve_exact(element.count);
                body.each_row(element, task, |row| {
                    self.positions.push(values(row, position).into());
                    self.normals
                        .extend(normal.map(|columns| DVec3::from(values(row, columns)).as_vec3()));
                    self.uvs.extend(uv.map(|columns| DVec2::from(values(row, columns)).as_vec2()));
                    self.colors.extend(color.map(|color| color.read(row)));
                    Ok(())
                })?;
                if let Some(color) = color {
                    color.normalize(&mut self.colors);
                }
            }
            b"face" | b"tristrips" if self.sizes.is_empty() => {
                let corners = columns
                    .list(&["vertex_indices", "vertex_index"])
                    .ok_or_else(|| lacks("`vertex_indices`"))?;
                if element.name == b"tristrips" {
                    body.each_row(element, task, |row| self.add_strips(row.list(corners)))?;
                } else if let Some(corners) = body.plain_triangles(element) {
                    (self.corners, self.sizes) = (corners, vec![3; element.count]);
                } else {
                    let uvs = columns.list(&["texcoord"]);
                    let color = ColorColumns::find(&mut columns);
                    let texture = columns.numbers([&["texnumber"]]);
                    body.each_row(element, task, |row| {
                        self.face_colors.extend(color.map(|color| color.read(row)));
                        self.face_textures
                            .extend(texture.map(|[column]| row.number(column) as u32));
                        self.add_face(row.list(corners), uvs.map(|column| row.list(column)))
                    })?;
                    if let Some(color) = color {
                        color.normalize(&mut self.face_colors);
                    }
                }
            }
            b"edge" if element.find(&["vertex1"], false).is_some() => {
                let ends = columns
                    .numbers([&["vertex1"], &["vertex2"]])
                    .ok_or_else(|| lacks("`vertex2`"))?;
                body.each_row(element, task, |row| {
                    values(row, ends)
                        .into_iter()
                        .try_for_each(|end| index(end).map(|end| self.lines.push(end)))
                })?;
            }
            name => {
                reader.notes.leave_out_word(name);
                return body.each_row(element, task, |_| Ok(()));
            }
        }
        columns.note_unused(&mut reader.notes);
        Ok(())
    }

    fn add_face(&mut self, corners: &[f64], uvs: Option<&[f64]>) -> Result<()> {
        for corner in corners {
            self.corners.push(index(*corner)?);
        }
        self.sizes.push(corners.len() as u32);
        if let Some(uvs) = uvs {
            self.corner_uvs
                .extend(uvs.as_chunks::<2>().0.iter().map(|uv| DVec2::from(*uv).as_vec2()));
            self.corner_uvs.resize(self.corners.len(), Vec2::ZERO);
        }
        Ok(())
    }

    /// Adds the triangles of a list of strips, in which −1 starts a new strip.
    fn add_strips(&mut self, list: &[f64]) -> Result<()> {
        for strip in list.split(|index| *index == -1.0) {
            for (at, triangle) in strip.windows(3).enumerate() {
                self.add_face(&[triangle[at % 2], triangle[1 - at % 2], triangle[2]], None)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self, textures: &[&[u8]], reader: &mut ModelReader) -> Result<()> {
        if self.positions.is_empty() && !self.packed.is_empty() {
            (self.positions, self.colors) = self.packed.unpack()?;
            reader.notes.leave_out(tr!("the sizes, rotations and opacities of its splats"));
        }
        let count = self.positions.len();
        if let Some(wrong) =
            self.corners.iter().chain(&self.lines).find(|index| **index as usize >= count)
        {
            return Err(out_of_range("vertex", wrong, count));
        }
        check_triangle_count(
            self.sizes.iter().map(|size| u64::from(size.saturating_sub(2))).sum(),
        )?;
        if self.sizes.iter().any(|size| *size < 3) {
            reader.notes.leave_out(tr!("faces and lines with too few corners"));
        }
        let has_uvs = !self.uvs.is_empty() || !self.corner_uvs.is_empty();
        self.add_materials(if has_uvs { textures } else { &[] }, reader);
        let mut pool = Draft { positions: std::mem::take(&mut self.positions), ..Draft::default() };
        (pool.vertices.normals, pool.vertices.uvs) =
            (std::mem::take(&mut self.normals), std::mem::take(&mut self.uvs));
        (pool.vertices.colors, pool.vertices.alphas) =
            self.colors.iter().map(|color| color_and_alpha(*color, reader)).unzip();
        if !self.lines.is_empty() {
            reader.add(Draft {
                topology: Topology::Lines,
                indices: std::mem::take(&mut self.lines),
                ..pool.clone()
            });
        } else if self.sizes.is_empty() {
            reader.add(Draft {
                topology: Topology::Points,
                indices: (0..count as u32).collect(),
                ..pool
            });
            return Ok(());
        }
        self.triangles(pool, reader).map(|draft| reader.add(draft))
    }

    /// Adds a material for each texture, and decides whether vertex or face colours are used.
    fn add_materials(&mut self, textures: &[&[u8]], reader: &mut ModelReader) {
        let varies = |colors: &[Vec4]| colors.iter().any(|color| *color != colors[0]);
        let mut materials: Vec<_> = textures
            .iter()
            .map(|name| {
                let mut material = Material::named(name);
                let image = reader.finder.image(reader.path(), name, ImageInterpretation::AsItIs);
                material.set_map(&DIFFUSE_MAP, image, Sampling::default());
                material
            })
            .collect();
        // A scan has the same colours in its texture and its vertices, and MeshLab fills the kind that it does not use.
        let is_textured = materials.iter().any(Material::has_color_map_file);
        let prefers_faces = !self.face_colors.is_empty()
            && !varies(&self.colors)
            && (varies(&self.face_colors) || self.colors.is_empty());
        for (colors, is_used) in
            [(&mut self.colors, !prefers_faces), (&mut self.face_colors, prefers_faces)]
        {
            if is_textured || !is_used {
                if varies(colors) {
                    reader.notes.leave_out(tr!("a second set of colours"));
                }
                colors.clear();
            }
        }
        materials.extend(materials.is_empty().then(|| Material::plain(b"")));
        let last = materials.len() as u32 - 1;
        self.face_textures.iter_mut().for_each(|texture| *texture = last.min(*texture));
        let colors = if prefers_faces { &self.face_colors } else { &self.colors };
        for material in materials.iter_mut().filter(|_| !colors.is_empty()) {
            material.set_color(&DIFFUSE, DVec3::ONE);
            if colors.iter().any(|color| color.w < 0.99) {
                material.settings.set(&ALPHA, AlphaMode::Blend);
            }
            // The colours of a scanned cloud hold their light already.
            if self.sizes.is_empty() && varies(colors) {
                material.settings.set(&MODEL, ShadingModel::Unlit);
            }
        }
        reader.model.materials = materials;
    }

    fn triangles(self, mut draft: Draft, reader: &ModelReader) -> Result<Draft> {
        let mut triangulator = Triangulator::default();
        let mut start = 0;
        let has_corner_attributes = !self.corner_uvs.is_empty() || !self.face_colors.is_empty();
        if !has_corner_attributes && self.sizes.iter().all(|size| *size == 3) {
            return Ok(Draft { indices: self.corners, labels: self.face_textures, ..draft });
        }
        let mut welder = Welder::with_capacity(0);
        let mut sources = Vec::new();
        let mut uvs = Vec::new();
        let mut colors = Vec::new();
        draft.indices.reserve(self.corners.len());
        for (face, size) in self.sizes.iter().map(|size| *size as usize).enumerate() {
            start += size;
            let first = start - size;
            let color = self.face_colors.get(face);
            if size < 3 {
                continue;
            }
            reader.task.check()?;
            let positions =
                self.corners[first..start].iter().map(|index| draft.positions[*index as usize]);
            for at in triangulator.cut(positions)?.iter().map(|at| first + *at as usize) {
                let (vertex, uv) = (self.corners[at], self.corner_uvs.get(at));
                let key = || {
                    (
                        vertex,
                        uv.map(|uv| uv.to_array().map(f32::to_bits)),
                        color.map(|color| color.to_array().map(f32::to_bits)),
                    )
                };
                draft.indices.push(if has_corner_attributes {
                    welder.number(key(), || {
                        sources.push(vertex);
                        uvs.extend(uv);
                        colors.extend(color.map(|color| color_and_alpha(*color, reader)));
                    })
                } else {
                    vertex
                });
            }
            if let Some(texture) = self.face_textures.get(face) {
                draft.labels.resize(draft.len(), *texture);
            }
        }
        if has_corner_attributes {
            draft.positions =
                sources.iter().map(|index| draft.positions[*index as usize]).collect();
            draft.vertices.select_vertices(&sources);
        }
        if !uvs.is_empty() {
            draft.vertices.uvs = uvs;
        }
        if !colors.is_empty() {
            (draft.vertices.colors, draft.vertices.alphas) = colors.into_iter().unzip();
        }
        Ok(draft)
    }
}

fn color_and_alpha(color: Vec4, reader: &ModelReader) -> (Vec3, f32) {
    (from_display(reader.space, DVec4::from(color).truncate()), color.w)
}
