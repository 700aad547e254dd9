//! Wavefront OBJ, with its MTL file and its textures beside it.

mod geometry;
mod library;
mod material;

use std::io::{self, Write};
use std::path::Path;

use super::{Cancellable, Export, far_origin};
use crate::formats::files;
use crate::formats::writing::SideFile;
use crate::progress::Progress;
use geometry::{Counts, MeshWriter};
use library::Library;

pub fn write(
    export: &Export,
    path: &Path,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    writeln!(out, "# From Shapelight\nmtllib {}.mtl", side_file_stem(&files::link_target(path)))?;
    let names = export.sanitized_names(is_name_letter);
    let materials = Library::new(export, &names);
    let mut counts = Counts::default();
    export.each_baked_relative(far_origin, progress, |index, mesh| {
        let item = &export.items[index];
        let name = &names[index];
        writeln!(out, "\no {name}\ng {name}")?;
        let mut writer =
            MeshWriter::new(out, &mesh, far_origin(item), export.render_scene.space, &mut counts)?;
        for (draw, (material, runs)) in item.batch.draws.iter().enumerate() {
            writer.write_elements(out, materials.name_of(item, draw), material, runs)?;
        }
        Ok(())
    })
}

/// The MTL file and the textures of an export to `path`.
pub fn side_files<'a>(
    export: &'a Export,
    path: &Path,
    progress: &'a Progress,
) -> Vec<SideFile<'a>> {
    // Behind a symbolic link, they go beside the real file.
    let path = &if path.is_symlink() { files::link_target(path) } else { path.into() };
    let stem = side_file_stem(path);
    let library = Library::new(export, &export.sanitized_names(is_name_letter));
    let pictures = library.pictures.iter().cloned().enumerate().map(|(index, picture)| SideFile {
        path: path.with_file_name(texture_name(&stem, index)),
        fill: Box::new(move |out| picture.write_png(&mut Cancellable(out, progress))),
    });
    let mut files: Vec<_> = pictures.collect();
    let materials = SideFile {
        path: path.with_file_name(format!("{stem}.mtl")),
        fill: Box::new(move |out| library.write(out, |index| texture_name(&stem, index))),
    };
    files.insert(0, materials);
    files
}

/// A safe stem for the names of side files. Readers split those names at spaces, and take a leading
/// dash for an option.
fn side_file_stem(path: &Path) -> String {
    let is_unsafe =
        |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(is_unsafe, "_");
    if stem.starts_with('-') { format!("_{stem}") } else { stem }
}

fn texture_name(stem: &str, index: usize) -> String {
    format!("{stem}-texture-{}.png", index + 1)
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "-.".contains(letter)
}
