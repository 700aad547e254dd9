//! The materials' programs, each compiled on first use.

use std::sync::Arc;

use by_address::ByAddress;

use super::variant::Variant;
use crate::frame::{Compiled, Shader};
use crate::gl::{Gl, Program};
use crate::problem::Result;
use crate::render::gpu::cache::{Cache, Shared};
use crate::render::gpu::log::Log;

/// Built-in programs are small and slow to build, so unused ones are kept up to this many.
const SPARE_PROGRAMS: usize = 64;

/// The materials' programs in one context. An entry is `None` where the driver refused the program.
pub struct Programs {
    gl: Gl,
    built_in: Cache<Variant, Option<Program>>,
    /// The programs of each user's shader in use, by their `#define`s.
    custom: Cache<Shared<Compiled>, Cache<String, Option<Program>>>,
}

impl Programs {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), built_in: Cache::default(), custom: Cache::default() }
    }

    pub(super) fn built_in(&mut self, variant: Variant, log: &mut Log) -> Result<Option<&Program>> {
        let compile = |variant: &Variant| Ok(log.note_program(variant.compile(&self.gl)));
        Ok(self.built_in.get(variant, compile)?.as_ref())
    }

    /// The program of `shader`, which is the one in `compiled`.
    pub(super) fn custom(
        &mut self,
        (compiled, shader): (&Arc<Compiled>, &Shader),
        defines: String,
        log: &mut Log,
    ) -> Result<Option<&Program>> {
        let variants =
            self.custom.get_mut(ByAddress(compiled.clone()), |_| Ok(Cache::default()))?;
        let link = |defines: &String| Ok(log.note_program(shader.wrapped(&self.gl, defines)));
        Ok(variants.get(defines, link)?.as_ref())
    }

    pub fn free_unused(&mut self) {
        self.built_in.sweep(SPARE_PROGRAMS);
        self.custom.sweep(0);
    }
}
