//! PLY: one mesh, with normals, UVs and colours.

use std::collections::HashMap;
use std::io::{self, Write};

use glam::Vec3;

use super::{Export, far_origin, write_numbers};
use crate::frame::Item;
use crate::mesh::Mesh;
use crate::progress::Progress;

pub fn write(
    export: &Export,
    is_text: bool,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let count = |item: &Item| match item.group.draws.len() {
        1 => item.mesh().positions.len(),
        _ => painted(item.mesh().clone(), item).positions.len(),
    };
    let vertices: usize = export.items.iter().map(count).sum();
    let encoding = if is_text { "ascii" } else { "binary_little_endian" };
    writeln!(
        out,
        "ply\nformat {encoding} 1.0\ncomment From Shapelight\nelement vertex {vertices}"
    )?;
    let is_wide = export.items.iter().any(|item| far_origin(item).is_some());
    ["x", "y", "z"].iter().try_for_each(|name| {
        writeln!(out, "property {} {name}", if is_wide { "double" } else { "float" })
    })?;
    ["nx", "ny", "nz", "s", "t"]
        .iter()
        .try_for_each(|name| writeln!(out, "property float {name}"))?;
    ["red", "green", "blue"].iter().try_for_each(|name| writeln!(out, "property uchar {name}"))?;
    writeln!(out, "element face {}\nproperty list uchar int vertex_indices", export.triangles())?;
    let lines: usize = export.items.iter().map(|item| item.mesh().lines.len()).sum();
    if lines > 0 {
        writeln!(out, "element edge {lines}\nproperty int vertex1\nproperty int vertex2")?;
    }
    writeln!(out, "end_header")?;

    let (mut lines, mut first) = (Vec::new(), 0);
    export.each_about(far_origin, progress, |index, mesh| {
        let mesh = painted(mesh, &export.items[index]);
        let origin = far_origin(&export.items[index]).unwrap_or_default();
        lines.extend(mesh.lines.iter().map(|line| line.map(|index| first + index)));
        first += mesh.positions.len() as u32;
        for (vertex, color) in mesh.colors.iter().enumerate() {
            let numbers = [
                if is_wide { &[] } else { &mesh.positions[vertex].as_ref()[..] },
                &mesh.normals.get(vertex).copied().unwrap_or_default().to_array(),
                &mesh.uv(vertex).to_array(),
            ]
            .concat();
            let bytes @ [red, green, blue] = export
                .stage
                .space
                .encode(color.as_dvec3())
                .to_array()
                .map(|share| (share * 255.0).round() as u8);
            let wide = is_wide.then(|| (origin + mesh.positions[vertex].as_dvec3()).to_array());
            if is_text {
                wide.iter().flatten().try_for_each(|number| write!(out, "{number:?} "))?;
                write_numbers(out, "", &numbers)?;
                writeln!(out, " {red} {green} {blue}")?;
            } else {
                wide.iter()
                    .flatten()
                    .try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
                numbers.iter().try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
                out.write_all(&bytes)?;
            }
        }
        Ok(())
    })?;
    first = 0;
    export.each_about(far_origin, progress, |index, mesh| {
        let mesh = painted(mesh, &export.items[index]);
        for corners @ [a, b, c] in
            mesh.triangles.iter().map(|triangle| triangle.map(|index| first + index))
        {
            if is_text {
                writeln!(out, "3 {a} {b} {c}")?;
            } else {
                out.write_all(&[3])?;
                out.write_all(corners.map(u32::to_le_bytes).as_flattened())?;
            }
        }
        first += mesh.positions.len() as u32;
        Ok(())
    })?;
    lines.into_iter().try_for_each(|ends @ [from, to]| match is_text {
        true => writeln!(out, "{from} {to}"),
        false => out.write_all(ends.map(u32::to_le_bytes).as_flattened()),
    })
}

/// Each vertex gets its own colour times the diffuse colour of its part. One that two parts share is split.
fn painted(mut mesh: Mesh, item: &Item) -> Mesh {
    let (width, mut indices) = (mesh.topology().corners(), mesh.indices(&mesh.parts).into_owned());
    let (mut owners, mut copies) = (vec![None; mesh.positions.len()], HashMap::new());
    for (draw, (_, runs)) in item.group.draws.iter().enumerate() {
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
    mesh.set_indices(mesh.topology(), &indices);
    mesh.colors.resize(owners.len(), Vec3::ONE);
    for (color, owner) in mesh.colors.iter_mut().zip(owners) {
        *color *= owner.map_or(Vec3::ONE, |draw| item.group.draws[draw].0.color);
    }
    mesh
}
