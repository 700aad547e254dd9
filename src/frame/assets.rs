//! Meshes, models and decoded images, kept from one stage to the next.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use glam::Vec4;
use image::DynamicImage;
use rayon::prelude::*;

use super::{LoadedModel, Radiance};
use crate::color::ColorSpace;
use crate::formats::image as images;
use crate::formats::input::Decoded;
use crate::formats::model::Request;
use crate::mesh::{Hull, Mesh, Soundness};
use crate::param::{ImageSource, Value};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::shapes::Shape;
use crate::text::{grouped, tr};

/// Over all different shapes. Equal ones share a mesh, and count once.
const MAX_TRIANGLES: u64 = 200_000_000;

/// A mesh with its extent.
pub struct Solid {
    pub mesh: Mesh,
    pub hull: Hull,
    is_closed: OnceLock<bool>,
    is_convex: OnceLock<bool>,
    tangents: OnceLock<Vec<Vec4>>,
    soundness: OnceLock<Soundness>,
}

pub struct Image {
    pub source: ImageSource,
    /// A placeholder if there is a `problem`.
    pub pixels: Arc<DynamicImage>,
    pub problem: Option<Problem>,
    modified: Option<SystemTime>,
    /// A small copy, as a `data:` URL.
    pub thumbnail: String,
    /// For each colour space.
    radiance: [OnceLock<Arc<Radiance>>; 2],
}

#[derive(Clone, Default)]
pub struct Assets {
    solids: HashMap<(Shape, ColorSpace), Arc<Solid>>,
    models: HashMap<Request, Arc<LoadedModel>>,
    images: HashMap<ImageSource, Arc<Image>>,
    /// A map that a model names and lacks is left out, and gets no placeholder.
    pub(super) is_for_output: bool,
}

impl Solid {
    pub fn new(hull: Hull, mesh: Mesh) -> Self {
        Self {
            hull,
            mesh,
            is_closed: OnceLock::new(),
            is_convex: OnceLock::new(),
            tangents: OnceLock::new(),
            soundness: OnceLock::new(),
        }
    }

    /// A shape with its defaults.
    pub(super) fn plain(kind: &'static str) -> Arc<Self> {
        Arc::new(Self::of_shape(&Shape::new(Value::Word(kind)), ColorSpace::Raw))
    }

    fn of_shape(shape: &Shape, space: ColorSpace) -> Self {
        let mesh = shape.mesh(space);
        Self::new(mesh.hull_about_origin(), mesh)
    }

    pub fn is_closed(&self) -> bool {
        *self.is_closed.get_or_init(|| self.mesh.is_closed())
    }

    /// A fine mesh counts as not convex, since it would take too long to tell.
    pub fn is_convex(&self) -> bool {
        *self.is_convex.get_or_init(|| self.mesh.triangles.len() <= 2000 && self.mesh.is_convex())
    }

    pub(super) fn taken_as_convex(self, is_convex: bool) -> Self {
        Self { is_convex: is_convex.into(), ..self }
    }

    pub fn soundness(&self) -> Soundness {
        // Not inside `get_or_init`, for the reason that `Image::radiance` gives.
        let found = self.soundness.get().copied().unwrap_or_else(|| self.mesh.soundness());
        *self.soundness.get_or_init(|| found)
    }

    /// Unless they have yet to be worked out.
    pub(super) fn known_tangents(&self) -> Option<&[Vec4]> {
        (!self.mesh.given_tangents.is_empty() || self.tangents.get().is_some())
            .then(|| self.tangents())
    }

    pub fn tangents(&self) -> &[Vec4] {
        match &self.mesh.given_tangents[..] {
            [] => self.tangents.get_or_init(|| self.mesh.tangents()),
            given => given,
        }
    }
}

impl Image {
    fn new(source: ImageSource, loaded: Result<Arc<DynamicImage>>) -> Self {
        let problem = loaded.as_ref().err().cloned();
        let pixels = loaded.unwrap_or_else(|_| Arc::new(images::placeholder().into()));
        let thumbnail = images::thumbnail_url(&pixels);
        Self {
            modified: source.path().and_then(modified),
            source,
            pixels,
            problem,
            thumbnail,
            radiance: Default::default(),
        }
    }

    /// Its light as an environment, which is slow to work out the first time.
    pub fn radiance(&self, space: ColorSpace) -> Arc<Radiance> {
        // Not inside `get_or_init`: a thread that waits there for rayon could be handed this job again.
        let is_linear = self.pixels.as_rgba32f().is_some();
        let slot = &self.radiance[if is_linear { 0 } else { space as usize }];
        let radiance =
            slot.get().cloned().unwrap_or_else(|| Arc::new(Radiance::new(&self.pixels, space)));
        slot.get_or_init(|| radiance).clone()
    }
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

impl Assets {
    pub fn for_output() -> Self {
        Self { is_for_output: true, ..Self::default() }
    }

    pub fn adopt(&mut self, decoded: Decoded) {
        match decoded {
            Decoded::Image(source, pixels) => {
                drop(self.images.insert(source.clone(), Arc::new(Image::new(source, Ok(pixels)))))
            }
            Decoded::Model(request, model) => drop(
                self.models
                    .insert(request.clone(), Arc::new(LoadedModel::new(&request, Ok(*model)))),
            ),
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.solids.extend(other.solids);
        self.models.extend(other.models);
        self.images.extend(other.images);
    }

    /// Makes the cache hold these models, and no others.
    pub(super) fn prepare_models(
        &mut self,
        mut requests: HashSet<Request>,
        progress: &Progress,
    ) -> Result<()> {
        self.models.retain(|request, model| model.is_current() && requests.remove(request));
        let load = |request: Request| {
            let loaded = request.load(progress);
            progress
                .check()
                .ok()
                .map(|()| (request.clone(), Arc::new(LoadedModel::new(&request, loaded))))
        };
        self.models.par_extend(requests.into_par_iter().filter_map(load));
        progress.check()
    }

    /// Makes the cache hold these shapes and images, and no others.
    pub(super) fn prepare(
        &mut self,
        mut shapes: HashSet<(Shape, ColorSpace)>,
        mut sources: HashSet<ImageSource>,
        progress: &Progress,
    ) -> Result<()> {
        check_triangle_count(shapes.iter().map(|(shape, _)| shape.triangle_count()).sum())?;
        self.solids.retain(|key, _| shapes.remove(key));
        self.images.retain(|source, image| {
            image.modified == source.path().and_then(modified) && sources.remove(source)
        });
        progress.expect(shapes.len() + sources.len());

        let build = |key: (Shape, ColorSpace)| {
            let solid = progress.step(|| Solid::of_shape(&key.0, key.1)).ok()?;
            Some((key, Arc::new(solid)))
        };
        let load = |source: ImageSource| {
            let loaded = progress.step(|| images::load(&source).map(Arc::new)).ok()?;
            Some((source.clone(), Arc::new(Image::new(source, loaded))))
        };
        rayon::join(
            || self.solids.par_extend(shapes.into_par_iter().filter_map(build)),
            || self.images.par_extend(sources.into_par_iter().filter_map(load)),
        );
        progress.expect(1);
        progress.step(|| ())
    }

    pub(super) fn solid(&self, shape: &Shape, space: ColorSpace) -> Arc<Solid> {
        self.solids[&(shape.clone(), space)].clone()
    }

    pub(super) fn model(&self, request: &Request) -> &Arc<LoadedModel> {
        &self.models[request]
    }

    pub(super) fn images(&self) -> &HashMap<ImageSource, Arc<Image>> {
        &self.images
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
