//! Wavefront OBJ, with its MTL file and its textures beside it.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use glam::{Vec2, Vec3};

use super::pictures::Picture;
use super::{Cancellable, Export, far_origin, plain, write_numbers};
use crate::formats::model::MTL_MARK;
use crate::formats::writing::{SideFile, unwritable};
use crate::frame::{Alpha, Slot, Surface};
use crate::mesh::{Mesh, Topology};
use crate::problem::Result;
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
    writeln!(out, "# From Shapelight\nmtllib {}.mtl", side_file_stem(path))?;
    let names = export.plain_names(is_name_letter);
    let (library, mut first) = (Library::new(export, &names), [1; 3]);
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
        for ((_, runs), material) in item.group.draws.iter().zip(&library.indices[index]) {
            writeln!(out, "\nusemtl {}", library.materials[*material].0)?;
            write_elements(out, &mesh, runs, first)?;
        }
        first = [0, 1, 2].map(|kind| first[kind] + counts[kind]);
        Ok(())
    })
}

/// The MTL file and the textures of an export to `path`.
pub fn side_files<'a>(
    export: &'a Export,
    path: &Path,
    progress: &'a Progress,
) -> Result<Vec<SideFile<'a>>> {
    let stem = side_file_stem(path);
    let library_path = path.with_file_name(format!("{stem}.mtl"));
    let mut textures = Textures { export, stem: &stem, pictures: Vec::new() };
    let mut text = format!("{MTL_MARK}\n").into_bytes();
    for (name, surface) in &Library::new(export, &export.plain_names(is_name_letter)).materials {
        write_material(&mut text, name, surface, &mut textures)
            .map_err(|error| unwritable(&library_path, &error))?;
    }
    let library = SideFile { path: library_path, fill: Box::new(move |out| out.write_all(&text)) };
    let pictures = textures.pictures.into_iter().enumerate().map(|(index, picture)| SideFile {
        path: path.with_file_name(texture_name(&stem, index)),
        fill: Box::new(move |out| picture.write_png(&mut Cancellable(out, progress))),
    });
    Ok([library].into_iter().chain(pictures).collect())
}

/// Readers split the names of the other files at spaces, and take a leading dash for an option.
fn side_file_stem(path: &Path) -> String {
    let is_unsafe =
        |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(is_unsafe, "_");
    if stem.starts_with('-') { format!("_{stem}") } else { stem }
}

fn texture_name(stem: &str, index: usize) -> String {
    format!("{stem}-texture-{}.png", index + 1)
}

/// The materials of the MTL file.
struct Library<'a> {
    /// Each with its name in the file.
    materials: Vec<(String, &'a Surface)>,
    /// For each item of the export, the material of each of its draws.
    indices: Vec<Vec<usize>>,
}

impl<'a> Library<'a> {
    /// `names` are those of the export's items.
    fn new(export: &'a Export, names: &[String]) -> Self {
        let (mut materials, mut known, mut taken) = (Vec::new(), HashMap::new(), HashSet::new());
        let mut indices = Vec::new();
        for (item, item_name) in export.items.iter().zip(names) {
            let draws = item.group.draws.iter().enumerate().map(|(draw, (surface, _))| {
                // The meshes of a model go on sharing its materials.
                let key = surface.name.as_ref().map_or(Err((item.group_index, draw)), |name| {
                    Ok((item.object.id, name, surface.model))
                });
                *known.entry(key).or_insert_with(|| {
                    let name = surface.name.as_deref().map(|name| plain(name, is_name_letter));
                    let name = name.filter(|name| taken.insert(name.clone()));
                    materials
                        .push((name.unwrap_or_else(|| format!("{item_name}+{draw}")), surface));
                    materials.len() - 1
                })
            });
            indices.push(draws.collect());
        }
        Self { materials, indices }
    }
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
        writeln!(out, "{key} {options}{}", textures.name_of(picture))?;
    }
    writeln!(out)
}

/// The textures that the MTL file has named so far.
struct Textures<'a> {
    export: &'a Export<'a>,
    stem: &'a str,
    pictures: Vec<Picture>,
}

impl Textures<'_> {
    fn name_of(&mut self, picture: Picture) -> String {
        let known = self.pictures.iter().position(|other| *other == picture);
        let name = texture_name(self.stem, known.unwrap_or(self.pictures.len()));
        self.pictures.extend(known.is_none().then_some(picture));
        name
    }
}
