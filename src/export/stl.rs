//! STL: bare triangles.

use std::io::{self, Write};

use super::printing::Placement;
use super::{Export, write_numbers};
use crate::progress::Progress;

pub fn write(
    export: &Export,
    is_text: bool,
    placement: &Placement,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    if is_text {
        writeln!(out, "solid shapelight")?
    } else {
        // Readers take a header that starts with "solid" for text.
        write!(out, "{:80}", "Binary STL from Shapelight")?;
        out.write_all(&(export.triangles() as u32).to_le_bytes())?;
    }
    export.each_baked_relative(
        |_| placement.origin,
        progress,
        |_, mesh| {
            for triangle in &mesh.triangles {
                let normal = placement.direction(mesh.face_normal(*triangle)).to_array();
                let corners =
                    mesh.corners(*triangle).map(|corner| placement.position(corner).to_array());
                if is_text {
                    write_numbers(out, "facet normal ", &normal)?;
                    write!(out, "\n  outer loop")?;
                    corners
                        .iter()
                        .try_for_each(|corner| write_numbers(out, "\n    vertex ", corner))?;
                    writeln!(out, "\n  endloop\nendfacet")?;
                } else {
                    normal
                        .iter()
                        .chain(corners.as_flattened())
                        .try_for_each(|number| out.write_all(&number.to_le_bytes()))?;
                    out.write_all(&[0; 2])?;
                }
            }
            Ok(())
        },
    )?;
    if is_text { writeln!(out, "endsolid shapelight") } else { Ok(()) }
}
