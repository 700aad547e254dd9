//! The materials and textures of an OBJ file, which are collected before anything is written.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use super::{is_name_letter, material};
use crate::color::ColorSpace;
use crate::export::pictures::Picture;
use crate::export::{Export, plain};
use crate::formats::model::{LINEAR_MARK, MTL_MARK};
use crate::frame::{Item, ResolvedMaterial};
use crate::scene::Id;
use crate::scene::material::Model;

/// The content of an MTL file.
pub struct Library<'a> {
    space: ColorSpace,
    materials: Vec<Entry<'a>>,
    indices: HashMap<Key<'a>, usize>,
    /// The textures to write beside it, each once.
    pub pictures: Vec<Picture>,
}

struct Entry<'a> {
    name: String,
    surface: &'a ResolvedMaterial,
    /// Each map's statement up to its file name, and its index among the pictures.
    maps: Vec<(String, usize)>,
}

/// Equal for the draws that share a material.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    /// The meshes of a model go on sharing its materials.
    OfModel(Id, &'a str, Model),
    OfGroup {
        batch: usize,
        draw: usize,
    },
}

impl<'a> Key<'a> {
    fn new(item: &Item<'a>, draw: usize) -> Self {
        let (surface, _) = &item.batch.draws[draw];
        match &surface.name {
            Some(name) => Self::OfModel(item.object.id, name, surface.model),
            None => Self::OfGroup { batch: item.batch_index, draw },
        }
    }
}

impl<'a> Library<'a> {
    /// `object_names` has one for each of the export's items. They name the materials that lack a
    /// name of their own.
    pub fn new(export: &Export<'a>, object_names: &[String]) -> Self {
        let mut library = Self {
            space: export.render_scene.space,
            materials: Vec::new(),
            indices: HashMap::new(),
            pictures: Vec::new(),
        };
        let mut taken = HashSet::new();
        for (item, object_name) in export.items.iter().zip(object_names) {
            for (draw, (surface, _)) in item.batch.draws.iter().enumerate() {
                let next = library.materials.len();
                if *library.indices.entry(Key::new(item, draw)).or_insert(next) == next {
                    let name = surface.name.as_deref().map(|name| plain(name, is_name_letter));
                    let name = name.filter(|name| taken.insert(name.clone()));
                    library.add(name.unwrap_or_else(|| format!("{object_name}+{draw}")), surface);
                }
            }
        }
        library
    }

    fn add(&mut self, name: String, surface: &'a ResolvedMaterial) {
        let mut maps = Vec::new();
        for (statement, picture) in material::maps(surface, self.space) {
            let known = self.pictures.iter().position(|known| *known == picture);
            maps.push((statement, known.unwrap_or(self.pictures.len())));
            if known.is_none() {
                self.pictures.push(picture);
            }
        }
        self.materials.push(Entry { name, surface, maps });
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
        for Entry { name, surface, maps } in &self.materials {
            writeln!(out, "\nnewmtl {name}")?;
            material::write_factors(out, surface, self.space)?;
            for (statement, picture) in maps {
                writeln!(out, "{statement}{}", texture_name(*picture))?;
            }
        }
        Ok(())
    }
}
