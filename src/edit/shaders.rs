//! Assigns custom shaders to materials.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use crate::formats::shader::ShaderPair;
use crate::param::params;
use crate::problem::Result;
use crate::scene::material::{FRAGMENT, MODEL, NO_SHADER, ShadingModel, VERTEX};
use crate::scene::{Object, Scene};

impl Scene {
    /// Puts the shaders at `paths` on every object.
    pub fn take_shader_files(&mut self, paths: &[PathBuf]) -> Result<()> {
        // The files are read once for all objects that currently use the same shader pair.
        let mut successors = HashMap::new();
        for object in &mut self.objects {
            let pair = match successors
                .entry(ShaderPair::in_use(&object.material_of(None)).unwrap_or_default())
            {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let pair = new.key().with_files(paths)?;
                    new.insert(pair)
                }
            };
            Arc::make_mut(object).assign_shaders_throughout(pair.clone());
        }
        Ok(())
    }
}

impl Object {
    /// Makes the material a custom one with the shaders in `pair`. Its other keys stay, and feed
    /// the shaders' uniforms.
    pub fn assign_shaders(&mut self, part: Option<&str>, pair: ShaderPair) {
        // PBR keys convert to a different shininess under Phong than under any other model.
        if !self.starts_from_file(part) && self.material_of(part).get(&MODEL) == ShadingModel::Phong
        {
            self.settle_on_model(part);
        }
        let inherits = part.is_some() && self.material.has(&VERTEX);
        let material = self.material_mut(part);
        material.set(&MODEL, ShadingModel::Custom);
        for (key, named) in
            [(&FRAGMENT, pair.fragment), (&VERTEX, pair.vertex.or(inherits.then_some(NO_SHADER)))]
        {
            match named {
                Some(named) => material.set(key, named),
                None => material.unset(key),
            }
        }
    }

    /// Assigns shaders to the whole object, replacing any that its parts had.
    pub fn assign_shaders_throughout(&mut self, pair: ShaderPair) {
        self.assign_shaders(None, pair);
        for differences in self.parts.values_mut() {
            params![MODEL, FRAGMENT, VERTEX].into_iter().for_each(|key| differences.unset(key));
        }
        self.parts.retain(|_, differences| !differences.is_empty());
    }
}
