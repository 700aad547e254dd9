//! STL: bare triangles.

use std::io::{self, Write};

use glam::{DVec3, Vec3};

use super::{Export, Style, write_numbers};
use crate::progress::Progress;

pub fn write(
    export: &Export,
    style: Style,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    if style.is_text {
        writeln!(out, "solid shapelight")?
    } else {
        // Readers take a header that starts with "solid" for text.
        write!(out, "{:80}", "Binary STL from Shapelight")?;
        out.write_all(&(export.triangles() as u32).to_le_bytes())?;
    }
    let upright = |vector: Vec3| {
        if style.is_z_up { [vector.x, 0.0 - vector.z, vector.y] } else { vector.into() }
    };
    let floors = export.items.iter().map(|item| item.mesh().bounds(item.world_from_mesh())[0].y);
    let bed = style.is_on_bed.then(|| DVec3::Y * floors.fold(f64::INFINITY, f64::min));
    export.each_baked_relative(
        |_| bed,
        progress,
        |_, mesh| {
            for triangle in &mesh.triangles {
                let normal = upright(mesh.face_normal(*triangle));
                let corners = mesh.corners(*triangle).map(upright);
                if style.is_text {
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
    if style.is_text { writeln!(out, "endsolid shapelight") } else { Ok(()) }
}
