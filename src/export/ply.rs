//! PLY: one mesh, with normals, UVs and colours.

use std::io::{self, Write};

use glam::Vec3;

use super::{Export, write_numbers};
use crate::frame::Item;
use crate::progress::Progress;

pub fn write(
    export: &Export,
    is_text: bool,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let vertices: usize = export.items.iter().map(|item| item.mesh().positions.len()).sum();
    let encoding = if is_text { "ascii" } else { "binary_little_endian" };
    writeln!(
        out,
        "ply\nformat {encoding} 1.0\ncomment From Shapelight\nelement vertex {vertices}"
    )?;
    ["x", "y", "z", "nx", "ny", "nz", "s", "t"]
        .iter()
        .try_for_each(|name| writeln!(out, "property float {name}"))?;
    ["red", "green", "blue"].iter().try_for_each(|name| writeln!(out, "property uchar {name}"))?;
    writeln!(out, "element face {}\nproperty list uchar int vertex_indices", export.triangles())?;
    let lines: usize = export.items.iter().map(|item| item.mesh().lines.len()).sum();
    if lines > 0 {
        writeln!(out, "element edge {lines}\nproperty int vertex1\nproperty int vertex2")?;
    }
    writeln!(out, "end_header")?;

    export.each_baked(progress, |index, mesh| {
        for (vertex, color) in colors(&export.items[index]).into_iter().enumerate() {
            let numbers = [
                &mesh.positions[vertex].to_array()[..],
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
            if is_text {
                write_numbers(out, "", &numbers)?;
                writeln!(out, " {red} {green} {blue}")?;
            } else {
                numbers.iter().try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
                out.write_all(&bytes)?;
            }
        }
        Ok(())
    })?;
    let mut first = 0;
    export.each_baked(progress, |_, mesh| {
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
    first = 0;
    for mesh in export.items.iter().map(Item::mesh) {
        for ends @ [from, to] in mesh.lines.iter().map(|line| line.map(|index| first + index)) {
            match is_text {
                true => writeln!(out, "{from} {to}")?,
                false => out.write_all(ends.map(u32::to_le_bytes).as_flattened())?,
            }
        }
        first += mesh.positions.len() as u32;
    }
    Ok(())
}

/// Each vertex's own colour, times the diffuse colour of its part.
fn colors(item: &Item) -> Vec<Vec3> {
    let mesh = item.mesh();
    let mut colors = vec![Vec3::ONE; mesh.positions.len()];
    for (surface, runs) in &item.group.draws {
        for vertex in mesh.indices(runs).iter().map(|index| *index as usize) {
            colors[vertex] = surface.color * mesh.colors.get(vertex).unwrap_or(&Vec3::ONE);
        }
    }
    colors
}
