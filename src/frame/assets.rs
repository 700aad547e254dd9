//! Meshes, models, decoded images and shaders, cached from one [`super::RenderScene`] to the next.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::asset_cache::{Asset, AssetCache, Entry, LoadRequest};
use super::built_shape::BuiltShape;
use super::solids::SolidCache;
use super::{Compiled, Image, LoadedModel, budget, compiler};
use crate::color::ColorSpace;
use crate::formats::fingerprint::FingerprintedFile;
use crate::formats::image as images;
use crate::formats::input::Decoded;
use crate::formats::model::ModelRequest;
use crate::formats::shader::{ShaderSet, UnsavedShaders};
use crate::gl::Headless;
use crate::memory::{self, Budget};
use crate::param::ImageSource;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::shapes::Shape;
use crate::text::{grouped, tr};

/// The triangle limit over all distinct shapes. Equal shapes share a mesh, and count once.
const MAX_TRIANGLES: u64 = 200_000_000;

/// The caches of shape meshes, models, images and shaders that scenes are built from.
#[derive(Clone, Default)]
pub struct Assets {
    shapes: AssetCache<BuiltShape>,
    pub(super) solids: SolidCache,
    models: AssetCache<LoadedModel>,
    images: AssetCache<Image>,
    shaders: AssetCache<Compiled>,
    unsaved_shaders: UnsavedShaders,
    /// Whether nothing is drawn, so that no shader is compiled and no texture is made.
    is_undrawn: bool,
    /// Whether a model's missing map is left out, and gets no placeholder.
    pub(super) is_for_output: bool,
}

impl Assets {
    pub fn for_output() -> Self {
        Self { is_for_output: true, ..Self::default() }
    }

    /// Assets for output that is not drawn, and so needs no graphics driver.
    pub fn without_shaders() -> Self {
        Self { is_undrawn: true, ..Self::for_output() }
    }

    pub fn adopt(&mut self, decoded: Decoded) {
        match decoded {
            Decoded::Image(source, pixels, encoding, file) => {
                let image = Image::new(source.clone(), pixels, encoding);
                self.images.insert([LoadRequest::already_loaded(source, file).complete(Ok(image))]);
            }
            Decoded::Model(request, model, file) => {
                self.models.insert([LoadRequest::already_loaded(request, file)
                    .complete(Ok(LoadedModel::new(*model)))]);
            }
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.shapes.absorb(other.shapes);
        self.models.absorb(other.models);
        self.images.absorb(other.images);
        self.shaders.absorb(other.shaders);
    }

    /// Has these texts stand in for their files from the next build on.
    pub fn set_unsaved_shaders(&mut self, unsaved: UnsavedShaders) {
        self.shaders.mark_stale(|path| self.unsaved_shaders.get(path) != unsaved.get(path));
        self.unsaved_shaders = unsaved;
    }

    /// The texts that stood in for their files in the last build.
    pub fn unsaved_shaders(&self) -> &UnsavedShaders {
        &self.unsaved_shaders
    }

    /// The files of all cached assets, fingerprinted as they were when read.
    pub fn files(&self) -> impl Iterator<Item = &FingerprintedFile> {
        self.models
            .files()
            .chain(self.images.files())
            .chain(self.shaders.files())
            .chain(self.shapes.files())
    }

    /// Makes the cache hold these models, and no others.
    pub(super) fn prepare_models(
        &mut self,
        requests: HashSet<ModelRequest>,
        progress: &Progress,
    ) -> Result<()> {
        let requests = self.models.refresh(requests);
        let memory = Budget::default();
        memory.spend(self.model_bytes());
        let load = |request: LoadRequest<LoadedModel>| {
            let reservation = memory.reservation();
            let loaded = request.key.load_within(&reservation, progress).map(LoadedModel::new);
            drop(reservation);
            memory.spend(loaded.as_ref().map_or(0, budget::model_bytes));
            progress.check().map(|()| request.complete(loaded))
        };
        let loaded: Result<Vec<_>> = requests.into_par_iter().map(load).collect();
        self.models.insert(loaded?);
        Ok(())
    }

    /// Makes the cache hold these shaders, and no others. They are compiled here, so that a render
    /// scene holds only shaders that work.
    pub(super) fn prepare_shaders(
        &mut self,
        pairs: HashSet<ShaderSet>,
        progress: &Progress,
    ) -> Result<()> {
        let requests = self.shaders.refresh(pairs);
        if requests.is_empty() || self.is_undrawn {
            return Ok(());
        }
        let _compiler_lock = compiler();
        progress.check()?;
        let shaders = Headless::run_again_if_lost(|gl| {
            let shaders = Vec::from_iter(requests.iter().map(|request| {
                Compiled::load(gl, &request.key, &self.unsaved_shaders, request.last_good())
            }));
            // What a lost context says of a shader is not the shader's fault.
            if gl.is_lost() { gl.check().map(|()| shaders) } else { Ok(shaders) }
        })?;
        let loaded = requests.into_iter().zip(shaders);
        self.shaders.insert(loaded.map(|(request, compiled)| request.complete(Ok(compiled))));
        Ok(())
    }

    /// Makes the cache hold these shapes and images, and no others.
    pub(super) fn prepare(
        &mut self,
        shapes: HashSet<(Shape, ColorSpace)>,
        sources: HashSet<ImageSource>,
        progress: &Progress,
    ) -> Result<()> {
        check_triangle_count(shapes.iter().map(|(shape, _)| shape.triangle_count()).sum())?;
        let requests = self.images.refresh(sources);
        self.check_memory(&shapes, &requests)?;
        let shapes = self.shapes.refresh(shapes);
        progress.expect(shapes.len() + requests.len());

        let build = |request: LoadRequest<BuiltShape>| {
            let built = progress.step(|| BuiltShape::new(&request.key)).ok()?;
            Some(request.complete(built))
        };
        let load = |request: LoadRequest<Image>| {
            let loaded = progress.step(|| images::decode(&request.key)).ok()?;
            let image = loaded.map(|(pixels, encoding)| {
                Image::new(request.key.clone(), Arc::new(pixels), encoding)
            });
            Some(request.complete(image))
        };
        rayon::join(
            || self.shapes.insert(shapes.into_par_iter().filter_map(build).collect::<Vec<_>>()),
            || self.images.insert(requests.into_par_iter().filter_map(load).collect::<Vec<_>>()),
        );
        progress.expect(1);
        progress.step(|| ())
    }

    /// Fails if these shapes and new images, with the models and images that are loaded already,
    /// exceed the memory limit. An image whose header cannot be read gets its error when it is
    /// decoded.
    fn check_memory(
        &self,
        shapes: &HashSet<(Shape, ColorSpace)>,
        new: &[LoadRequest<Image>],
    ) -> Result<()> {
        let mut headers: Vec<_> =
            new.par_iter().filter_map(|request| images::header(&request.key).ok()).collect();
        headers.extend(self.images.iter().map(|(_, entry)| budget::header_of(&entry.value)));
        let shape_bytes: u64 = shapes.iter().map(|(shape, _)| budget::shape_bytes(shape)).sum();
        let image_bytes = if self.is_undrawn {
            headers.iter().map(budget::decoded_bytes).sum()
        } else {
            budget::texture_bytes(&headers)
        };
        memory::check(self.model_bytes() + shape_bytes + image_bytes)
    }

    /// Fails if there is no memory for the copies that a second GL context would make of these
    /// assets.
    pub fn check_memory_for_second_context(&self) -> Result<()> {
        let images = self.images.iter().map(|(_, entry)| budget::header_of(&entry.value));
        let shape_bytes: u64 =
            self.shapes.iter().map(|((shape, _), _)| budget::shape_bytes(shape)).sum();
        // The driver's copy of a mesh is half of what the mesh takes.
        let mesh_bytes = (self.model_bytes() + shape_bytes) * 3 / 2;
        memory::check(mesh_bytes + 2 * budget::texture_bytes(&Vec::from_iter(images)))
    }

    fn model_bytes(&self) -> u64 {
        self.models.iter().map(|(_, entry)| budget::model_bytes(&entry.value)).sum()
    }

    /// A shape's mesh, and why its changed file could not replace that. One whose keys have tracks is built for
    /// each time.
    pub(super) fn shape(
        &self,
        shape: &Shape,
        space: ColorSpace,
    ) -> (Arc<BuiltShape>, Option<Problem>) {
        let key = (shape.clone(), space);
        let known = self.shapes.get(&key).map(|entry| (entry.value.clone(), entry.failure.clone()));
        let build = || {
            BuiltShape::new(&key).unwrap_or_else(|problem| BuiltShape::placeholder(&key, problem))
        };
        known.unwrap_or_else(|| (Arc::new(build()), None))
    }

    pub(super) fn model(&self, request: &ModelRequest) -> Option<&Entry<LoadedModel>> {
        self.models.get(request)
    }

    pub fn shader(&self, pair: &ShaderSet) -> Option<&Entry<Compiled>> {
        self.shaders.get(pair)
    }

    pub(super) fn image(&self, source: &ImageSource) -> Option<&Arc<Image>> {
        self.images.get(source).map(|entry| &entry.value)
    }

    pub(super) fn images(&self) -> impl Iterator<Item = (&ImageSource, &Entry<Image>)> {
        self.images.iter()
    }
}

fn check_triangle_count(found: u64) -> Result<()> {
    if found <= MAX_TRIANGLES {
        return Ok(());
    }
    Err(Problem::new(
        tr!(
            "The different shapes have {found} triangles together, and the limit is {limit}.",
            found = grouped(found),
            limit = grouped(MAX_TRIANGLES)
        ),
        tr!("Lower their segments, or use equal shapes with different `scale`."),
    ))
}
