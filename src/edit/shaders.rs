//! Assigns custom shaders to materials.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use crate::formats::shader::ShaderSet;
use crate::param::params;
use crate::problem::Result;
use crate::scene::material::{FRAGMENT, GEOMETRY, MODEL, NO_SHADER, ShadingModel, VERTEX};
use crate::scene::{Object, Scene};

impl Scene {
    /// Puts the shaders at `paths` on every object.
    pub fn take_shader_files(&mut self, paths: &[PathBuf]) -> Result<()> {
        // The files are read once for all objects that currently use the same shader set.
        let mut successors = HashMap::new();
        for object in self.objects.iter_mut().filter(|object| !object.is_group()) {
            let set = match successors
                .entry(ShaderSet::in_use(&object.material_of(None)).unwrap_or_default())
            {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let set = new.key().with_files(paths)?;
                    new.insert(set)
                }
            };
            Arc::make_mut(object).assign_shaders_throughout(set.clone());
        }
        Ok(())
    }
}

impl Object {
    /// Makes the material a custom one with the shaders in `set`. Its other keys stay, and feed
    /// the shaders' uniforms.
    pub fn assign_shaders(&mut self, part: Option<&str>, set: ShaderSet) {
        // PBR keys convert to a different shininess under Phong than under any other model.
        if !self.starts_from_file(part) && self.material_of(part).get(&MODEL) == ShadingModel::Phong
        {
            self.settle_on_model(part);
        }
        for (_, key, named) in set.keys() {
            let inherits = part.is_some() && self.material.has(key);
            match named.cloned().or(inherits.then_some(NO_SHADER)) {
                Some(named) => self.material_mut(part).set(key, named),
                None => self.material_mut(part).unset(key),
            }
        }
        self.material_mut(part).set(&MODEL, ShadingModel::Custom);
    }

    /// Assigns shaders to the whole object, replacing any that its parts had.
    pub fn assign_shaders_throughout(&mut self, set: ShaderSet) {
        self.assign_shaders(None, set);
        for differences in self.parts.values_mut() {
            params![MODEL, FRAGMENT, VERTEX, GEOMETRY]
                .into_iter()
                .for_each(|key| differences.unset(key));
        }
        self.parts.retain(|_, differences| !differences.is_empty());
    }
}
