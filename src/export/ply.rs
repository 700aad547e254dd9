//! PLY: one mesh, with normals, UVs and colours.

use std::collections::HashMap;
use std::io::{self, Write};

use glam::{DVec3, Vec3};

use super::{Export, far_origin, write_numbers};
use crate::color::ColorSpace;
use crate::frame::Item;
use crate::mesh::Mesh;
use crate::progress::Progress;

/// What a vertex's row holds, and how rows are written.
#[derive(Clone, Copy)]
struct Layout {
    is_text: bool,
    /// Whether positions have 64 bits.
    has_f64_positions: bool,
    has_alpha: bool,
}

pub fn write(
    export: &Export,
    is_text: bool,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let layout = Layout {
        is_text,
        has_f64_positions: export.items.iter().any(|item| far_origin(item).is_some()),
        has_alpha: export.items.iter().any(|item| !item.mesh().alphas.is_empty()),
    };
    layout.write_header(export, out)?;
    let mut lines = Vec::new();
    let mut base_vertices = vec![0];
    export.each_baked_relative(far_origin, progress, |index, mesh| {
        let mesh = with_baked_colors(mesh, &export.items[index]);
        let first = base_vertices[index];
        let origin = far_origin(&export.items[index]).unwrap_or_default();
        lines.extend(mesh.lines.iter().map(|line| line.map(|index| first + index)));
        base_vertices.push(first + mesh.positions.len() as u32);
        (0..mesh.positions.len()).try_for_each(|vertex| {
            layout.write_vertex(&mesh, vertex, origin, export.render_scene.space, out)
        })
    })?;
    export.each_baked_relative(far_origin, progress, |index, mesh| {
        with_baked_colors(mesh, &export.items[index]).triangles.iter().try_for_each(|triangle| {
            out.write_all(if is_text { b"3 " } else { &[3] })?;
            layout.write_indices(&triangle.map(|vertex| base_vertices[index] + vertex), out)
        })
    })?;
    lines.iter().try_for_each(|line| layout.write_indices(line, out))
}

impl Layout {
    fn write_header(self, export: &Export, out: &mut dyn Write) -> io::Result<()> {
        let count = |item: &Item| match item.batch.draws.len() {
            1 if !item.mesh().is_flat_shaded => item.mesh().positions.len(),
            _ => with_baked_colors(item.mesh().clone(), item).positions.len(),
        };
        let vertices: usize = export.items.iter().map(count).sum();
        let encoding = if self.is_text { "ascii" } else { "binary_little_endian" };
        writeln!(
            out,
            "ply\nformat {encoding} 1.0\ncomment From Shapelight\nelement vertex {vertices}"
        )?;
        for (kind, names) in [
            (if self.has_f64_positions { "double" } else { "float" }, "x y z"),
            ("float", "nx ny nz s t"),
            ("uchar", if self.has_alpha { "red green blue alpha" } else { "red green blue" }),
        ] {
            names.split(' ').try_for_each(|name| writeln!(out, "property {kind} {name}"))?;
        }
        writeln!(
            out,
            "element face {}\nproperty list uchar int vertex_indices",
            export.triangles()
        )?;
        let lines: usize = export.items.iter().map(|item| item.mesh().lines.len()).sum();
        if lines > 0 {
            writeln!(out, "element edge {lines}\nproperty int vertex1\nproperty int vertex2")?;
        }
        writeln!(out, "end_header")
    }

    fn write_vertex(
        self,
        mesh: &Mesh,
        vertex: usize,
        origin: DVec3,
        space: ColorSpace,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let position = mesh.positions[vertex];
        let normal = mesh.normals.get(vertex).copied().unwrap_or_default();
        let f64_position =
            self.has_f64_positions.then(|| (origin + position.as_dvec3()).to_array());
        let numbers =
            [&position.to_array()[..], &normal.to_array(), &mesh.uv(vertex).to_array()].concat();
        let numbers = &numbers[if self.has_f64_positions { 3 } else { 0 }..];
        let color = space
            .encode(mesh.colors[vertex].as_dvec3())
            .extend(mesh.alphas.get(vertex).map_or(1.0, |alpha| (*alpha).into()));
        let bytes = &color.to_array().map(|share| (share * 255.0).round() as u8)
            [..3 + usize::from(self.has_alpha)];
        if self.is_text {
            f64_position.iter().flatten().try_for_each(|number| write!(out, "{number:?} "))?;
            write_numbers(out, "", numbers)?;
            write_numbers(out, " ", bytes)?;
            return writeln!(out);
        }
        f64_position
            .iter()
            .flatten()
            .try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
        numbers.iter().try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
        out.write_all(bytes)
    }

    fn write_indices(self, indices: &[u32], out: &mut dyn Write) -> io::Result<()> {
        if self.is_text {
            write_numbers(out, "", indices).and_then(|()| writeln!(out))
        } else {
            indices.iter().try_for_each(|index| out.write_all(&index.to_le_bytes()))
        }
    }
}

/// Gives each vertex its own colour times the diffuse colour of its part. A vertex that two parts
/// share is split.
fn with_baked_colors(mesh: Mesh, item: &Item) -> Mesh {
    let mut mesh = mesh.with_vertex_normals();
    let width = mesh.topology().corners();
    let mut indices = mesh.indices(&mesh.parts).into_owned();
    let mut owners = vec![None; mesh.positions.len()];
    let mut copies = HashMap::new();
    for (draw, (_, runs)) in item.batch.draws.iter().enumerate() {
        for slot in runs.iter().flat_map(|run| run.start * width..run.end * width) {
            let vertex = indices[slot];
            if *owners[vertex as usize].get_or_insert(draw) != draw {
                indices[slot] = *copies.entry((vertex, draw)).or_insert_with(|| {
                    owners.push(Some(draw));
                    mesh.copy_vertex(vertex)
                });
            }
        }
    }
    mesh.set_indices(mesh.topology(), indices);
    mesh.colors.resize(owners.len(), Vec3::ONE);
    for (color, owner) in mesh.colors.iter_mut().zip(owners) {
        *color *= owner.map_or(Vec3::ONE, |draw| item.batch.draws[draw].0.color);
    }
    mesh
}
