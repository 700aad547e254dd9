//! A scene made ready to draw: meshes built, models and images loaded, equal objects grouped.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use glam::DVec3;

use super::diagnostics::{
    add_problems_of_files, check_instance_count, empty_overlay_warnings, shape_error,
    unknown_light_nodes,
};
use super::instance_batches::{ObjectGroup, group_objects};
use super::motion::{self, Motion};
use super::{
    Assets, DebugSettings, Environment, Grading, Image, InjectedBug, InstanceBatch,
    InstanceTransform, LoadedModel, MeshAsset, ObjectBounds, ResolvedLight, ResolvedMaterial,
    SHADOW_MAP_SIDE, Solids, ViewMode, debug_settings,
};
use crate::color::ColorSpace;
use crate::formats::model::rig::Clip;
use crate::formats::writing::OverwritePolicy;
use crate::mesh::BoundingSphere;
use crate::param::{ImageSource, Value};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::debug_settings::ONLY_LIGHT;
use crate::scene::{Hierarchy, Id, Scene, Transform, render};
use crate::shader::Input;
use crate::text::tr;

/// A scene that is ready to draw, with its meshes built, its files loaded and its instances
/// batched. It shows one time, and [`Self::at`] gives any other.
pub struct RenderScene {
    pub batches: Vec<InstanceBatch>,
    /// The bounds of each visible object.
    pub object_bounds: Vec<ObjectBounds>,
    pub solids: Solids,
    /// The ids of the objects, in the scene's order.
    pub order: Arc<[Id]>,
    pub models: Arc<HashMap<Id, Arc<LoadedModel>>>,
    /// The index of the clip that each object plays, for those that play one.
    pub clips: Arc<HashMap<Id, usize>>,
    /// The visible lights, sorted by kind. Those with shadows come last.
    pub lights: Vec<ResolvedLight>,
    pub environment: Option<Environment>,
    pub grading: Grading,
    /// The transform of the shadow floor, which exists only if something shadows it.
    pub floor: Option<Transform>,
    pub has_ambient_occlusion: bool,
    pub images: Arc<HashMap<ImageSource, Arc<Image>>>,
    /// The background colour, as shown on screen.
    pub background: DVec3,
    /// The MSAA sample count that the scene asks for.
    pub samples: u32,
    pub space: ColorSpace,
    pub cull: bool,
    pub wireframe: bool,
    pub point_size: f32,
    pub markers: bool,
    /// The most texels that a shadow map uses along its side.
    pub shadow_side: u32,
    pub debug_settings: DebugSettings,
    /// The bugs that the scene is drawn with. [`Self::build`] leaves this empty.
    pub injected_bugs: Vec<InjectedBug>,
    pub triangles: u64,
    /// Whether the picture changes with time: something moves, or a shader reads the clock.
    pub is_animated: bool,
    /// The time of this pose, in seconds.
    pub time: f64,
    /// What moves, if anything does. A copy that has been changed for drawing has none.
    pub motion: Option<Arc<Motion>>,
    pub(super) last_pose: Mutex<Option<Arc<Self>>>,
    /// Whether a shader reads the pointer.
    pub reads_mouse: bool,
    /// Whether some vertex shader is the user's, and so may move vertices.
    pub is_displaced: bool,
    /// A bounding sphere that holds the objects throughout their motion.
    pub bounds: BoundingSphere,
    /// Errors for what the scene names and cannot have, each with the value that names it, or with the
    /// [culprit](crate::param::Settings::culprit) of a mesh that cannot be built. Images come last.
    pub errors: Vec<(Value, Problem)>,
    /// Warnings about what the picture lacks though the scene is valid.
    pub warnings: Vec<Problem>,
    /// The yaw and the pitch that the scene is framed from.
    pub best_side: OnceLock<[f64; 2]>,
}

/// A render scene never changes, so it is equal only to itself.
impl PartialEq for RenderScene {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl RenderScene {
    /// Builds a scene for drawing. A file that cannot be loaded does not fail the build: it gets an
    /// entry in `errors`, and its last good version or else a placeholder is drawn.
    pub fn build(scene: &Scene, assets: &mut Assets, progress: &Progress) -> Result<Self> {
        let hierarchy = Hierarchy::of(scene);
        let first = scene.at(0.0);
        let groups = group_objects(&first, &hierarchy);
        Self::load(&first, &groups, assets, progress)?;
        let rest = Self::of_groups(&first, (&hierarchy, &groups), assets, 0.0, progress)?;
        Ok(motion::start(rest, scene, hierarchy, assets))
    }

    /// Brings `assets` to hold all that a scene needs.
    fn load(
        scene: &Scene,
        groups: &[ObjectGroup],
        assets: &mut Assets,
        progress: &Progress,
    ) -> Result<()> {
        let space = scene.render.get(&render::COLOR);
        assets.prepare_models(
            groups.iter().filter_map(|group| group.request.clone()).collect(),
            progress,
        )?;
        let models = groups.iter().filter_map(|group| Some((group, group.model(assets)?)));
        check_instance_count(models.flat_map(|(group, model)| group.ids().map(move |_| model)))?;
        let shapes =
            groups.iter().filter_map(|group| Some((group.first().shape.clone()?, space))).collect();
        let mut sources = HashSet::new();
        let mut pairs = HashSet::new();
        for group in groups {
            group.collect_dependencies(assets, &mut sources, &mut pairs);
        }
        sources.extend(scene.render.image(&render::ENVIRONMENT).cloned());
        sources.extend(DebugSettings::image(&scene.render));
        assets.prepare(shapes, sources, progress)?;
        assets.prepare_shaders(pairs, progress)
    }

    /// Batches a scene whose assets are loaded, with the materials and the visibility that its clips have
    /// at `time`. The result has yet to be posed.
    pub(super) fn assemble(
        scene: &Scene,
        hierarchy: &Hierarchy,
        assets: &Assets,
        time: f64,
        progress: &Progress,
    ) -> Result<Self> {
        Self::of_groups(
            scene,
            (hierarchy, &group_objects(scene, hierarchy)),
            assets,
            time,
            progress,
        )
    }

    fn of_groups(
        scene: &Scene,
        (hierarchy, groups): (&Hierarchy, &[ObjectGroup]),
        assets: &Assets,
        time: f64,
        progress: &Progress,
    ) -> Result<Self> {
        let space = scene.render.get(&render::COLOR);
        let (mut batches, mut object_bounds) = (Vec::new(), Vec::new());
        let (mut models, mut clips) = (HashMap::new(), HashMap::new());
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        for group in groups {
            let shape_mesh = group.first().shape.as_ref().map(|shape| {
                let (built, failure) = assets.shape(shape, space);
                errors.extend(shape_error(shape, &built, failure));
                warnings.extend(built.warnings.iter().cloned());
                built.mesh_asset.clone()
            });
            group.add_to(&mut batches, &mut object_bounds, shape_mesh, (space, time), assets);
            if let Some(loaded) = group.model(assets) {
                models.extend(group.ids().map(|id| (id, loaded.clone())));
                let clip = loaded.clip_index(group.first()).ok().flatten();
                clips.extend(group.ids().filter_map(|id| Some((id, clip?))));
            }
        }
        let lights = ResolvedLight::all(scene, hierarchy, space);
        let environment = Environment::new(&scene.render, assets);
        let has_ambient_occlusion = scene.render.get(&render::AMBIENT_OCCLUSION);
        let has_floor = scene.render.get(&render::FLOOR)
            && (has_ambient_occlusion
                || environment.is_some()
                || lights.iter().any(|light| light.casts_shadows));
        add_problems_of_files(scene, groups, assets, &mut errors, &mut warnings);
        errors.extend(unknown_light_nodes(scene, &models));
        errors.extend(super::custom::fit_batches(&mut batches));
        warnings.extend((scene.render.get(&render::FLOOR) && !has_floor).then(|| {
            Problem::new(
                tr!("The floor shows nothing, since no light casts shadows."),
                tr!("Turn on a light's `shadows` or `ambient_occlusion`, or add an environment."),
            )
        }));
        let only_light = debug_settings::only_light(scene, &lights).unwrap_or_else(|problem| {
            errors.push((scene.render.value(&ONLY_LIGHT), problem));
            None
        });
        let debug_settings = DebugSettings::new(scene, only_light, space, assets);
        for batch in &mut batches {
            batch.prepare_tangents(debug_settings.view_mode == ViewMode::Tangents, progress)?;
        }
        warnings.extend(empty_overlay_warnings(&debug_settings, &batches, &models));

        let materials =
            || batches.iter().flat_map(|batch| &batch.draws).map(|(material, _)| material);
        let reads_time = materials().any(|material| material.reads(Input::changes_with_time));
        let mut render_scene = Self {
            reads_mouse: materials().any(|material| {
                material.reads(|input| matches!(input, Input::Mouse | Input::Drag))
            }),
            is_displaced: materials().any(ResolvedMaterial::is_displaced),
            shadow_side: SHADOW_MAP_SIDE,
            debug_settings,
            injected_bugs: Vec::new(),
            order: scene.objects.iter().map(|object| object.id).collect(),
            errors,
            warnings,
            lights,
            environment,
            has_ambient_occlusion,
            grading: Grading::new(&scene.render),
            floor: has_floor.then_some(Transform::IDENTITY),
            images: Arc::new(
                assets
                    .images()
                    .map(|(source, entry)| (source.clone(), entry.value.clone()))
                    .collect(),
            ),
            background: scene.render.color(&render::BACKGROUND, ColorSpace::Raw),
            samples: scene.render.get(&render::SAMPLES),
            space,
            cull: scene.render.get(&render::CULL),
            wireframe: scene.render.get(&render::WIREFRAME),
            point_size: scene.render.get(&render::POINT_SIZE) as f32,
            markers: scene.render.get(&render::MARKERS),
            triangles: mesh_instances(&batches)
                .map(|(mesh_asset, ..)| mesh_asset.mesh.triangles.len() as u64)
                .sum(),
            is_animated: reads_time,
            time,
            motion: None,
            last_pose: Mutex::default(),
            best_side: OnceLock::new(),
            bounds: BoundingSphere::UNIT,
            batches,
            object_bounds,
            solids: Solids::with_cache(assets.solids.clone()),
            models: models.into(),
            clips: clips.into(),
        };
        render_scene.collect_shader_problems();
        Ok(render_scene)
    }

    /// Every instance of every mesh.
    pub fn meshes(
        &self,
    ) -> impl Iterator<Item = (&Arc<MeshAsset>, Id, &InstanceTransform)> + Clone {
        mesh_instances(&self.batches)
    }

    pub fn materials(&self) -> impl Iterator<Item = &ResolvedMaterial> + Clone {
        self.batches.iter().flat_map(|batch| &batch.draws).map(|(material, _)| material)
    }

    pub fn has_custom_shaders(&self) -> bool {
        self.materials().any(|material| material.shader().is_some())
    }

    pub fn has_points(&self) -> bool {
        self.batches.iter().any(|batch| !batch.mesh_asset.mesh.points.is_empty())
    }

    /// Whether blending and anti-aliasing mix linear light, and not the values on the screen.
    pub fn mixes_linearly(&self) -> bool {
        self.space == ColorSpace::Srgb && self.gamma().encodings == 1
    }

    /// Whether the picture has ambient occlusion, or a floor that the environment's shadow falls on.
    pub fn needs_occlusion(&self) -> bool {
        self.has_ambient_occlusion || self.floor.is_some() && self.environment.is_some()
    }

    /// The lights that cast shadows.
    pub fn shadow_lights(&self) -> impl Iterator<Item = &ResolvedLight> + Clone {
        self.lights.iter().filter(|light| light.casts_shadows)
    }

    /// Whether shading a pixel takes dozens of lookups, for occlusion or for a lamp with a size.
    pub fn has_sampled_lighting(&self) -> bool {
        self.needs_occlusion() || self.lights.iter().any(ResolvedLight::has_penumbra)
    }

    /// Whether any surface shows what is behind it, so that the scene is drawn twice.
    pub fn has_transmission(&self) -> bool {
        self.materials().any(ResolvedMaterial::transmits)
    }

    /// A copy with other batches, and without the data that only the editor needs.
    pub(super) fn with_batches(&self, batches: Vec<InstanceBatch>) -> Self {
        let (images, errors, warnings, best_side, motion, last_pose) = Default::default();
        Self {
            batches,
            object_bounds: self.object_bounds.clone(),
            solids: self.solids.clone(),
            order: self.order.clone(),
            lights: self.lights.clone(),
            environment: self.environment.clone(),
            debug_settings: self.debug_settings.clone(),
            injected_bugs: self.injected_bugs.clone(),
            models: self.models.clone(),
            clips: self.clips.clone(),
            motion,
            last_pose,
            images,
            errors,
            warnings,
            best_side,
            ..*self
        }
    }

    /// Fails if a shape or a solid of this pose could not be built.
    pub fn check_built(&self) -> Result<()> {
        let unbuilt = self.errors.iter().find(|(culprit, _)| matches!(culprit, Value::List(_)));
        unbuilt.map_or(Ok(()), |(_, problem)| Err(problem.clone()))
    }

    /// A copy without the motion.
    pub(super) fn copy(&self) -> Self {
        let (images, errors, warnings) =
            (self.images.clone(), self.errors.clone(), self.warnings.clone());
        Self { images, errors, warnings, ..self.with_batches(self.batches.clone()) }
    }

    /// The clip that an object plays.
    pub fn clip_of(&self, id: Id) -> Option<&Clip> {
        Some(&self.models.get(&id)?.model.rig.clips[*self.clips.get(&id)?])
    }

    pub fn playing_clips(&self) -> impl Iterator<Item = &Clip> {
        self.clips.keys().filter_map(|id| self.clip_of(*id))
    }

    /// Protects all that `scene` refers to, and the files that its models and shaders are known to use.
    pub fn overwrite_policy(&self, scene: &Scene) -> OverwritePolicy {
        let customs = self.materials().filter_map(|material| material.custom.as_ref());
        let shaders = customs.flat_map(|custom| &custom.compiled.files);
        OverwritePolicy::new(scene, self.models.values().map(|loaded| &loaded.model))
            .protecting(shaders.filter_map(|(_, file)| file.path.as_ref()))
    }
}

pub(super) fn mesh_instances<'a>(
    batches: impl IntoIterator<Item = &'a InstanceBatch, IntoIter: Clone>,
) -> impl Iterator<Item = (&'a Arc<MeshAsset>, Id, &'a InstanceTransform)> + Clone {
    batches.into_iter().flat_map(|batch| {
        batch.instances.iter().map(|(id, instance)| (&batch.mesh_asset, *id, instance))
    })
}
