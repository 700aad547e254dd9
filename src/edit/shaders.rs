//! Gives a material shaders.

use std::path::PathBuf;

use crate::formats::shader::Pair;
use crate::param::Value;
use crate::problem::Result;
use crate::scene::Object;
use crate::scene::material::{FRAGMENT, MODEL, Model, NO_SHADER, VERTEX};

impl Object {
    /// The other keys stay, and feed the shaders.
    pub fn wear_shaders(&mut self, part: Option<&'static str>, pair: Pair) {
        // PBR keys stand in for another shininess under Phong than under any other model.
        if !self.starts_from_file(part) && Model::of(&self.material_of(part)) == Model::Phong {
            self.settle_on_model(part);
        }
        let inherits = part.is_some() && self.material.has(&VERTEX);
        let material = self.material_mut(part);
        material.set(&MODEL, Value::Word("custom"));
        for (key, named) in
            [(&FRAGMENT, pair.fragment), (&VERTEX, pair.vertex.or(inherits.then_some(NO_SHADER)))]
        {
            match named {
                Some(named) => material.set(key, named),
                None => material.unset(key),
            }
        }
    }

    /// For all of it, whatever its parts had.
    pub fn take_shader_files(&mut self, paths: &[PathBuf]) -> Result<()> {
        let pair = Pair::in_use(&self.material_of(None)).unwrap_or_default().with_files(paths)?;
        self.wear_shaders(None, pair);
        for differences in self.parts.values_mut() {
            [&MODEL, &FRAGMENT, &VERTEX].into_iter().for_each(|key| differences.unset(key));
        }
        self.parts.retain(|_, differences| !differences.is_empty());
        Ok(())
    }
}
