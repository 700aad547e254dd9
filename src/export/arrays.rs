//! Vertex and index arrays in C or Rust, to paste into an OpenGL program.

use std::io::{self, Write};

use super::{Export, Format};
use crate::mesh::Mesh;
use crate::progress::Progress;

const ATTRIBUTES: [(&str, usize); 5] =
    [("position", 3), ("normal", 3), ("uv", 2), ("tangent", 4), ("colour", 3)];

pub fn write(
    export: &Export,
    language: Format,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    writeln!(
        out,
        "// From Shapelight. Triangles wind counter-clockwise from outside, +Y is up, and v runs upward."
    )?;
    let names = export.sanitized_names(|letter| letter.is_ascii_alphanumeric());
    export.each_baked(progress, |index, mesh| {
        if mesh.triangles.is_empty() {
            Ok(())
        } else {
            let name = names[index].to_uppercase();
            let mut mesh = mesh.with_vertex_normals();
            if mesh.awaits_tangents {
                mesh.complete_tangents(false, |_, _| progress.check()).map_err(io::Error::other)?;
            }
            write_mesh(out, language == Format::C, &name, &mesh)
        }
    })
}

fn write_mesh(out: &mut dyn Write, is_c: bool, name: &str, mesh: &Mesh) -> io::Result<()> {
    writeln!(out, "\n// Each vertex of {name}:\n//   location  floats  byte offset")?;
    let mut floats = 0;
    for (location, (attribute, width)) in
        ATTRIBUTES[..4 + usize::from(!mesh.colors.is_empty())].iter().enumerate()
    {
        writeln!(out, "//   {location:<9} {width:<7} {:<12} {attribute}", 4 * floats)?;
        floats += width;
    }
    writeln!(
        out,
        "// Draw it with glDrawElements(GL_TRIANGLES, {name}_INDEX_COUNT, GL_UNSIGNED_INT, 0)."
    )?;
    let (vertices, indices) = (mesh.positions.len(), 3 * mesh.triangles.len());
    for (what, count) in
        [("VERTEX_COUNT", vertices), ("INDEX_COUNT", indices), ("STRIDE_BYTES", 4 * floats)]
    {
        if is_c {
            writeln!(out, "#define {name}_{what} {count}")?
        } else {
            writeln!(out, "pub const {name}_{what}: usize = {count};")?
        }
    }
    let start = |what: &str, [c, rust]: [&str; 2], length: usize| {
        if is_c {
            format!("static const {c} {name}_{what}[{length}] = {{")
        } else {
            format!("#[rustfmt::skip]\npub static {name}_{what}: [{rust}; {length}] = [")
        }
    };
    let (suffix, end) = if is_c { ("f", "};") } else { ("", "];") };

    writeln!(out, "{}", start("VERTICES", ["float", "f32"], vertices * floats))?;
    for (vertex, tangent) in mesh.tangents().into_iter().enumerate() {
        let color = mesh.colors.get(vertex).map_or(&[][..], |color| color.as_ref());
        let uv = mesh.uv(vertex);
        let attributes: [&[f32]; 5] = [
            mesh.positions[vertex].as_ref(),
            mesh.normals[vertex].as_ref(),
            uv.as_ref(),
            tangent.as_ref(),
            color,
        ];
        write!(out, "   ")?;
        attributes
            .into_iter()
            .flatten()
            .try_for_each(|number| write!(out, " {:?}{suffix},", number + 0.0))?;
        writeln!(out)?;
    }
    writeln!(out, "{end}\n{}", start("INDICES", ["unsigned int", "u32"], indices))?;
    mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "    {a}, {b}, {c},"))?;
    writeln!(out, "{end}")
}
