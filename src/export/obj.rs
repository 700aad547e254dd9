//! Wavefront OBJ, with its MTL file and its textures beside it.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use glam::{Vec2, Vec3};

use super::pictures::Picture;
use super::{Export, far_origin, plain, write_numbers};
use crate::formats::files;
use crate::formats::model::MTL_MARK;
use crate::frame::{Alpha, Slot, Surface};
use crate::mesh::{Mesh, Topology};
use crate::progress::Progress;
use crate::scene::material::{Model, Wrap};

const MAPS: [(&str, Slot); 7] = [
    ("map_Kd", Slot::Color),
    ("map_Ks", Slot::Specular),
    ("map_Ke", Slot::Emissive),
    ("map_Pr", Slot::Roughness),
    ("map_Pm", Slot::Metallic),
    ("map_d", Slot::Opacity),
    ("norm", Slot::Normal),
];

pub fn write(
    export: &Export,
    path: &Path,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    // Readers split the names of the other files at spaces, and take a leading dash for an option.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem
        .replace(|own: char| own.is_whitespace() || own.is_control() || "#\\".contains(own), "_");
    let stem = if stem.starts_with('-') { format!("_{stem}") } else { stem };
    writeln!(out, "# From Shapelight\nmtllib {stem}.mtl")?;
    let names = export.plain_names(is_name_letter);
    let (mut materials, mut numbers, mut taken, mut first) =
        (Vec::new(), HashMap::new(), HashSet::new(), [1; 3]);
    export.each_about(far_origin, progress, |index, mesh| {
        let (item, name) = (&export.items[index], &names[index]);
        let origin = far_origin(item);
        write!(out, "\no {name}\ng {name}")?;
        for (vertex, position) in mesh.positions.iter().enumerate() {
            match origin {
                Some(origin) => {
                    write_numbers(out, "\nv ", &(origin + position.as_dvec3()).to_array())
                }
                None => write_numbers(out, "\nv ", &position.to_array()),
            }?;
            mesh.colors
                .get(vertex)
                .map_or(Ok(()), |color| write_numbers(out, " ", &shown(export, *color)))?;
        }
        mesh.uvs.iter().try_for_each(|uv| write_numbers(out, "\nvt ", &uv.to_array()))?;
        mesh.normals
            .iter()
            .try_for_each(|normal| write_numbers(out, "\nvn ", &normal.to_array()))?;
        let counts = [mesh.positions.len(), mesh.uvs.len(), mesh.normals.len()];
        for (draw, (surface, runs)) in item.group.draws.iter().enumerate() {
            // The meshes of a model go on sharing its materials.
            let key = surface.name.as_ref().map_or(Err((item.group_index, draw)), |own| {
                Ok((item.object.id, own, surface.model))
            });
            let number = *numbers.entry(key).or_insert_with(|| {
                let own = surface
                    .name
                    .as_deref()
                    .map(|own| plain(own, is_name_letter))
                    .filter(|own| taken.insert(own.clone()));
                materials.push((own.unwrap_or_else(|| format!("{name}+{draw}")), surface));
                materials.len() - 1
            });
            writeln!(out, "\nusemtl {}", materials[number].0)?;
            write_elements(out, &mesh, runs, first)?;
        }
        first = [0, 1, 2].map(|kind| first[kind] + counts[kind]);
        Ok(())
    })?;
    let mut textures = Textures { export, path, stem: &stem, written: Vec::new() };
    let library = path.with_file_name(format!("{stem}.mtl"));
    export.stage.spare_own_files(&library).map_err(io::Error::other)?;
    let library = files::write_whole(&library, |out| {
        writeln!(out, "{MTL_MARK}")?;
        materials
            .iter()
            .try_for_each(|(name, surface)| write_material(out, name, surface, &mut textures))
    });
    library.map_err(io::Error::other)
}

fn is_name_letter(own: char) -> bool {
    own.is_alphanumeric() || "-.".contains(own)
}

/// `first` is the index of the mesh's first position, UV and normal.
fn write_elements(
    out: &mut dyn Write,
    mesh: &Mesh,
    runs: &[Range<usize>],
    first: [usize; 3],
) -> io::Result<()> {
    let topology = mesh.topology();
    for element in mesh.indices(runs).chunks(topology.corners()) {
        write!(out, "{}", ["f", "l", "p"][topology as usize])?;
        for [position, uv, normal] in
            element.iter().map(|index| first.map(|first| first + *index as usize))
        {
            match (topology, mesh.uvs.is_empty()) {
                (Topology::Triangles, false) => write!(out, " {position}/{uv}/{normal}"),
                (Topology::Triangles, true) => write!(out, " {position}//{normal}"),
                (Topology::Lines, false) => write!(out, " {position}/{uv}"),
                _ => write!(out, " {position}"),
            }?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Readers of OBJ show a colour as it is written.
fn shown(export: &Export, color: Vec3) -> [f32; 3] {
    export.stage.space.encode(color.as_dvec3()).as_vec3().into()
}

fn write_material(
    out: &mut dyn Write,
    name: &str,
    surface: &Surface,
    textures: &mut Textures,
) -> io::Result<()> {
    write!(out, "newmtl {name}\nillum {}", if surface.model == Model::Unlit { 0 } else { 2 })?;
    for (key, color) in [
        ("\nKa ", surface.ambient),
        ("\nKd ", surface.color),
        ("\nKs ", surface.specular),
        ("\nKe ", surface.emissive),
    ] {
        write_numbers(out, key, &shown(textures.export, color))?;
    }
    writeln!(out, "\nNs {}", surface.shininess)?;
    if surface.model == Model::Pbr {
        writeln!(out, "Pr {}\nPm {}", surface.roughness, surface.metallic)?;
    }
    if surface.alpha != Alpha::Opaque {
        writeln!(out, "d {}", surface.opacity)?;
    }
    for (key, slot) in MAPS {
        let Some(picture) = Picture::of(surface, slot) else { continue };
        // The opacity may come from the colour map's alpha alone.
        let sampling = surface
            .map(slot)
            .or(surface.map(Slot::Color))
            .map_or(surface.sampling, |map| map.sampling);
        let mut options =
            String::from(if sampling.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" });
        let (scale, offset) = (sampling.uv_scale, sampling.uv_offset);
        if (scale, offset) != (Vec2::ONE, Vec2::ZERO) {
            options += &format!("-s {} {} 1 -o {} {} 0 ", scale.x, scale.y, offset.x, offset.y);
        }
        writeln!(out, "{key} {options}{}", textures.name_of(picture)?)?;
    }
    writeln!(out)
}

struct Textures<'a> {
    export: &'a Export<'a>,
    /// Of the OBJ file.
    path: &'a Path,
    stem: &'a str,
    written: Vec<Picture>,
}

impl Textures<'_> {
    /// Writes the image when it is first named.
    fn name_of(&mut self, picture: Picture) -> io::Result<String> {
        let known = self.written.iter().position(|own| *own == picture);
        let name = format!("{}-texture-{}.png", self.stem, known.unwrap_or(self.written.len()) + 1);
        if known.is_none() {
            let path = self.path.with_file_name(&name);
            let written = self
                .export
                .stage
                .spare_own_files(&path)
                .and_then(|()| files::write_whole(&path, |out| picture.write_png(out)));
            written.map_err(io::Error::other)?;
            self.written.push(picture);
        }
        Ok(name)
    }
}
