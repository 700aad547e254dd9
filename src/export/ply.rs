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
    /// Positions have 64 bits.
    is_wide: bool,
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
        is_wide: export.items.iter().any(|item| far_origin(item).is_some()),
        has_alpha: export.items.iter().any(|item| !item.mesh().alphas.is_empty()),
    };
    layout.write_header(export, out)?;
    let (mut lines, mut firsts) = (Vec::new(), vec![0]);
    export.each_about(far_origin, progress, |index, mesh| {
        let (mesh, first) = (painted(mesh, &export.items[index]), firsts[index]);
        let origin = far_origin(&export.items[index]).unwrap_or_default();
        lines.extend(mesh.lines.iter().map(|line| line.map(|index| first + index)));
        firsts.push(first + mesh.positions.len() as u32);
        (0..mesh.positions.len()).try_for_each(|vertex| {
            layout.write_vertex(&mesh, vertex, origin, export.render_scene.space, out)
        })
    })?;
    export.each_about(far_origin, progress, |index, mesh| {
        painted(mesh, &export.items[index]).triangles.iter().try_for_each(|triangle| {
            out.write_all(if is_text { b"3 " } else { &[3] })?;
            layout.write_indices(&triangle.map(|own| firsts[index] + own), out)
        })
    })?;
    lines.iter().try_for_each(|line| layout.write_indices(line, out))
}

impl Layout {
    fn write_header(self, export: &Export, out: &mut dyn Write) -> io::Result<()> {
        let count = |item: &Item| match item.batch.draws.len() {
            1 if !item.mesh().is_flat_shaded => item.mesh().positions.len(),
            _ => painted(item.mesh().clone(), item).positions.len(),
        };
        let vertices: usize = export.items.iter().map(count).sum();
        let encoding = if self.is_text { "ascii" } else { "binary_little_endian" };
        writeln!(
            out,
            "ply\nformat {encoding} 1.0\ncomment From Shapelight\nelement vertex {vertices}"
        )?;
        for (kind, names) in [
            (if self.is_wide { "double" } else { "float" }, "x y z"),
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
        let (position, normal) =
            (mesh.positions[vertex], mesh.normals.get(vertex).copied().unwrap_or_default());
        let wide = self.is_wide.then(|| (origin + position.as_dvec3()).to_array());
        let numbers =
            [&position.to_array()[..], &normal.to_array(), &mesh.uv(vertex).to_array()].concat();
        let numbers = &numbers[if self.is_wide { 3 } else { 0 }..];
        let color = space
            .encode(mesh.colors[vertex].as_dvec3())
            .extend(mesh.alphas.get(vertex).map_or(1.0, |own| (*own).into()));
        let bytes = &color.to_array().map(|share| (share * 255.0).round() as u8)
            [..3 + usize::from(self.has_alpha)];
        if self.is_text {
            wide.iter().flatten().try_for_each(|number| write!(out, "{number:?} "))?;
            write_numbers(out, "", numbers)?;
            write_numbers(out, " ", bytes)?;
            return writeln!(out);
        }
        wide.iter().flatten().try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
        numbers.iter().try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
        out.write_all(bytes)
    }

    fn write_indices(self, indices: &[u32], out: &mut dyn Write) -> io::Result<()> {
        match self.is_text {
            true => write_numbers(out, "", indices).and_then(|()| writeln!(out)),
            false => indices.iter().try_for_each(|index| out.write_all(&index.to_le_bytes())),
        }
    }
}

/// Each vertex gets its own colour times the diffuse colour of its part. One that two parts share is split.
fn painted(mesh: Mesh, item: &Item) -> Mesh {
    let mut mesh = mesh.with_vertex_normals();
    let (width, mut indices) = (mesh.topology().corners(), mesh.indices(&mesh.parts).into_owned());
    let (mut owners, mut copies) = (vec![None; mesh.positions.len()], HashMap::new());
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
