//! 3MF: welded meshes with their colours, in millimetres and with Z up.
//!
//! All meshes are the components of one object, so that a slicer keeps them together.

use std::collections::HashMap;
use std::io::{self, BufWriter, Cursor, Write};

use glam::{DVec3, Vec3};
use quick_xml::escape::escape;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Export;
use super::printing::Placement;
use crate::color::{ColorSpace, Hex};
use crate::frame::{Item, ResolvedMaterial};
use crate::mesh::Mesh;
use crate::progress::Progress;
use crate::text::tr;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"#;
const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"#;
const MODEL: &str = concat!(
    r#"<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" "#,
    r#"xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02">"#,
    "\n<metadata name=\"Application\">Shapelight ",
    env!("CARGO_PKG_VERSION"),
    "</metadata>\n<resources>"
);
/// Above this many triangles, the XML may pass 4 GiB.
const LARGE: u64 = 20_000_000;

pub fn write(
    export: &Export,
    placement: &Placement,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
    for (name, xml) in [("[Content_Types].xml", CONTENT_TYPES), ("_rels/.rels", RELATIONSHIPS)] {
        zip.start_file(name, options)?;
        writeln!(zip, "{DECLARATION}\n{xml}")?;
    }
    zip.start_file("3D/3dmodel.model", options.large_file(export.triangles() > LARGE))?;
    let mut model = BufWriter::new(&mut zip);
    writeln!(model, "{DECLARATION}\n{MODEL}")?;
    let mut objects = Vec::new();
    export.each_baked_relative(
        |_| placement.origin,
        progress,
        |index, mut mesh| {
            mesh.positions
                .iter_mut()
                .for_each(|position| *position = placement.position(*position));
            // Each mesh takes two IDs: one for its colours, and its own.
            let id = 2 * objects.len() + 2;
            if write_object(
                &mut model,
                id,
                (&export.items[index], &mesh),
                export.render_scene.space,
            )? {
                objects.push(id);
            }
            Ok(())
        },
    )?;
    let whole = match objects[..] {
        [] => return Err(io::Error::other(tr!("no triangle has an area"))),
        [only] => only,
        _ => {
            let id = 2 * objects.len() + 1;
            writeln!(model, r#"<object id="{id}" type="model"><components>"#)?;
            objects
                .iter()
                .try_for_each(|object| writeln!(model, r#"<component objectid="{object}"/>"#))?;
            writeln!(model, "</components></object>")?;
            id
        }
    };
    writeln!(model, "</resources>\n<build><item objectid=\"{whole}\"/></build>\n</model>")?;
    model.flush()?;
    drop(model);
    out.write_all(zip.finish()?.get_ref())
}

/// A name as the value of an attribute. XML has no way to write most control characters.
fn attribute(name: &str) -> String {
    escape(name.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    ))
    .into()
}

/// Writes a mesh and its colours, unless it has no triangle. Returns whether it has.
fn write_object(
    out: &mut impl Write,
    id: usize,
    (item, mesh): (&Item, &Mesh),
    space: ColorSpace,
) -> io::Result<bool> {
    let (welded, count) = mesh.welded();
    let corners = |triangle: usize| mesh.triangles[triangle].map(|vertex| welded[vertex as usize]);
    let has_area = |triangle: &usize| {
        let [a, b, c] = corners(*triangle);
        a != b && b != c && c != a
    };
    let draws = &item.batch.draws;
    let triangles = || {
        let runs = draws
            .iter()
            .enumerate()
            .flat_map(|(index, (_, runs))| runs.iter().map(move |run| (index, run.clone())));
        runs.filter(|_| !mesh.triangles.is_empty())
            .flat_map(|(index, run)| run.filter(has_area).map(move |triangle| (index, triangle)))
    };
    if triangles().next().is_none() {
        return Ok(false);
    }
    let shown = |material: &ResolvedMaterial, tint: Vec3| {
        Hex::nearest(space.encode((material.color * tint).as_dvec3().min(DVec3::ONE)))
            .to_string()
            .to_uppercase()
    };
    let group = id - 1;
    let mut colors = HashMap::new();
    if mesh.colors.is_empty() {
        writeln!(out, r#"<basematerials id="{group}">"#)?;
        for (material, _) in draws {
            let name = attribute(material.name.as_deref().unwrap_or(item.object.name()));
            writeln!(
                out,
                r#"<base name="{name}" displaycolor="{}"/>"#,
                shown(material, Vec3::ONE)
            )?;
        }
        writeln!(out, "</basematerials>")?;
    } else {
        writeln!(out, r#"<m:colorgroup id="{group}">"#)?;
        for (material, triangle) in triangles() {
            for vertex in mesh.triangles[triangle] {
                if !colors.contains_key(&(material, vertex)) {
                    colors.insert((material, vertex), colors.len());
                    writeln!(
                        out,
                        r#"<m:color color="{}"/>"#,
                        shown(&draws[material].0, mesh.colors[vertex as usize])
                    )?;
                }
            }
        }
        writeln!(out, "</m:colorgroup>")?;
    }

    let name = attribute(item.object.name());
    writeln!(
        out,
        r#"<object id="{id}" name="{name}" type="model" pid="{group}" pindex="0"><mesh><vertices>"#
    )?;
    let mut positions = vec![Vec3::ZERO; count];
    welded
        .iter()
        .zip(&mesh.positions)
        .for_each(|(index, position)| positions[*index as usize] = *position);
    positions
        .iter()
        .try_for_each(|Vec3 { x, y, z }| writeln!(out, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#))?;
    writeln!(out, "</vertices><triangles>")?;
    for (material, triangle) in triangles() {
        let [a, b, c] = corners(triangle);
        write!(out, r#"<triangle v1="{a}" v2="{b}" v3="{c}""#)?;
        if !colors.is_empty() {
            let [a, b, c] = mesh.triangles[triangle].map(|vertex| colors[&(material, vertex)]);
            write!(out, r#" pid="{group}" p1="{a}" p2="{b}" p3="{c}""#)?;
        } else if material > 0 {
            write!(out, r#" pid="{group}" p1="{material}""#)?;
        }
        writeln!(out, "/>")?;
    }
    writeln!(out, "</triangles></mesh></object>").map(|()| true)
}
