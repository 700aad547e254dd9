//! The materials and textures of an OBJ file, which are collected before anything is written.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use super::{is_name_letter, material};
use crate::color::ColorSpace;
use crate::export::pictures::Picture;
use crate::export::{Export, sanitized_name};
use crate::formats::model::{LINEAR_MARK, MTL_MARK};
use crate::frame::{Item, ResolvedMaterial};
use crate::scene::Id;
use crate::scene::material::ShadingModel;

/// The content of an MTL file.
pub struct Library<'a> {
    space: ColorSpace,
    materials: Vec<Entry<'a>>,
    indices: HashMap<Key<'a>, usize>,
    /// The textures to write beside the MTL file, each once.
    pub pictures: Vec<Picture>,
}

struct Entry<'a> {
    name: String,
    material: &'a ResolvedMaterial,
    /// Each map's statement up to its file name, and its index among the pictures.
    maps: Vec<(String, usize)>,
}

/// Identifies a material: it is equal for the draws that share one.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    /// A model's named material, which its meshes go on sharing.
    OfModel(Id, &'a str, ShadingModel),
    OfBatch {
        batch: usize,
        draw: usize,
    },
}

impl<'a> Key<'a> {
    fn new(item: &Item<'a>, draw: usize) -> Self {
        let (material, _) = &item.batch.draws[draw];
        match material.name.as_ref().filter(|_| item.object.file().is_some()) {
            Some(name) => Self::OfModel(item.object.id, name, material.model),
            None => Self::OfBatch { batch: item.batch_index, draw },
        }
    }
}

impl<'a> Library<'a> {
    /// Collects the export's materials. `object_names` has a name for each item, which is used for
    /// the materials that have none.
    pub fn new(export: &Export<'a>, object_names: &[String]) -> Self {
        let mut library = Self {
            space: export.render_scene.space,
            materials: Vec::new(),
            indices: HashMap::new(),
            pictures: Vec::new(),
        };
        let mut taken = HashSet::new();
        for (item, object_name) in export.items.iter().zip(object_names) {
            for (draw, (material, _)) in item.batch.draws.iter().enumerate() {
                let next = library.materials.len();
                if *library.indices.entry(Key::new(item, draw)).or_insert(next) == next {
                    let name =
                        material.name.as_deref().map(|name| sanitized_name(name, is_name_letter));
                    let name = name.filter(|name| taken.insert(name.clone()));
                    library.add(name.unwrap_or_else(|| format!("{object_name}+{draw}")), material);
                }
            }
        }
        library
    }

    fn add(&mut self, name: String, material: &'a ResolvedMaterial) {
        let mut maps = Vec::new();
        for (statement, picture) in material::maps(material, self.space) {
            let known = self.pictures.iter().position(|known| *known == picture);
            maps.push((statement, known.unwrap_or(self.pictures.len())));
            if known.is_none() {
                self.pictures.push(picture);
            }
        }
        self.materials.push(Entry { name, material, maps });
    }

    /// The name of the material of one of an item's draws.
    pub fn name_of(&self, item: &Item<'a>, draw: usize) -> &str {
        &self.materials[self.indices[&Key::new(item, draw)]].name
    }

    /// Writes the MTL file. `texture_name` gives the file name for an index among the pictures.
    pub fn write(
        &self,
        out: &mut dyn Write,
        texture_name: impl Fn(usize) -> String,
    ) -> io::Result<()> {
        writeln!(out, "{MTL_MARK}\n{LINEAR_MARK}")?;
        for Entry { name, material, maps } in &self.materials {
            writeln!(out, "\nnewmtl {name}")?;
            material::write_factors(out, material, self.space)?;
            for (statement, picture) in maps {
                writeln!(out, "{statement}{}", texture_name(*picture))?;
            }
        }
        Ok(())
    }
}
