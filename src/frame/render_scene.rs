//! A scene made ready to draw: meshes built, models and images loaded, equal objects grouped.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::faults::{check_instance_count, idle_overlays, problems};
use super::instance_batches::sort_alike;
use super::{
    Assets, DebugSettings, Environment, Grading, Image, InjectedBug, InstanceBatch,
    InstanceTransform, LoadedModel, Look, MeshAsset, ObjectBounds, ResolvedLight, ResolvedMaterial,
    SHADOW_MAP_SIDE, debug_settings, floor,
};
use crate::color::ColorSpace;
use crate::formats::writing::OverwritePolicy;
use crate::mesh::Bounds;
use crate::param::{ImageSource, Value};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::debug_settings::ONLY_LIGHT;
use crate::scene::object::Transform;
use crate::scene::{Id, Scene, render};
use crate::shader::Input;
use crate::text::tr;

pub struct RenderScene {
    pub batches: Vec<InstanceBatch>,
    /// One for each visible object.
    pub object_bounds: Vec<ObjectBounds>,
    /// The objects, as the scene lists them.
    pub order: Arc<[Id]>,
    pub models: HashMap<Id, Arc<LoadedModel>>,
    /// Sorted by kind, and then come those with shadows.
    pub lights: Vec<ResolvedLight>,
    pub environment: Option<Environment>,
    pub grading: Grading,
    /// Only where a light has shadows.
    pub floor: Option<Transform>,
    pub images: HashMap<ImageSource, Arc<Image>>,
    /// As shown on screen.
    pub background: DVec3,
    pub samples: u32,
    pub space: ColorSpace,
    pub cull: bool,
    pub wireframe: bool,
    pub point_size: f32,
    pub markers: bool,
    /// The most that a shadow map uses of its side, in texels.
    pub shadow_side: u32,
    pub debug_settings: DebugSettings,
    /// Those that it is drawn with. A stage that was built from a scene has none.
    pub injected_bugs: Vec<InjectedBug>,
    pub triangles: u64,
    /// Or has a shader that reads the time.
    pub spins: bool,
    /// Some vertex shader is the user's.
    pub is_displaced: bool,
    /// It holds the objects however far they have spun.
    pub bounds: Bounds,
    /// What the scene names and cannot have, with the value that names it. Images come last.
    pub faults: Vec<(Value, Problem)>,
    /// What the picture lacks though the scene is right.
    pub warnings: Vec<Problem>,
    /// The yaw and the pitch that it is framed from.
    pub best_side: OnceLock<[f64; 2]>,
}

/// A stage never changes, so it equals itself alone.
impl PartialEq for RenderScene {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl RenderScene {
    /// A file that cannot be loaded is no error here. It gets a fault, and its last good version or
    /// else a placeholder is drawn.
    pub fn build(scene: &Scene, assets: &mut Assets, progress: &Progress) -> Result<Self> {
        let space = render::color_space(&scene.render);
        let alike = sort_alike(&scene.objects, space);
        assets.prepare_models(
            alike.iter().filter_map(|own| own.request.clone()).collect(),
            progress,
        )?;
        let models = alike.iter().filter_map(|own| Some((own, own.model(assets)?)));
        let models: HashMap<_, _> =
            models.flat_map(|(own, model)| own.ids().map(|id| (id, model.clone()))).collect();
        check_instance_count(models.values())?;
        let shapes =
            alike.iter().filter_map(|own| Some((own.first().shape.clone()?, space))).collect();
        let (mut sources, mut pairs) = (HashSet::new(), HashSet::new());
        alike.iter().for_each(|own| own.list_needs(assets, &mut sources, &mut pairs));
        sources.extend(scene.render.image(&render::ENVIRONMENT).cloned());
        sources.extend(DebugSettings::image(&scene.render));
        assets.prepare(shapes, sources, progress)?;
        assets.prepare_shaders(pairs, progress)?;

        let (mut batches, mut object_bounds) = (Vec::new(), Vec::new());
        alike.iter().for_each(|own| own.add_to(&mut batches, &mut object_bounds, space, assets));
        let lights = ResolvedLight::all(scene, space);
        let bounds = ObjectBounds::bounds(object_bounds.iter()).unwrap_or(Bounds::UNIT);
        let has_floor =
            scene.render.is_on(&render::FLOOR) && lights.iter().any(|light| light.casts_shadows);
        let (mut faults, mut warnings) = problems(scene, &alike, assets);
        warnings.extend((scene.render.is_on(&render::FLOOR) && !has_floor).then(|| {
            Problem::new(
                tr!("The floor shows nothing, since no light casts shadows."),
                tr!("Add a light, and turn on its `shadows`."),
            )
        }));
        let only_light = debug_settings::only_light(scene, &lights).unwrap_or_else(|problem| {
            faults.push((scene.render.value(&ONLY_LIGHT), problem));
            None
        });
        let debug_settings = DebugSettings::new(&scene.render, only_light, space, assets);
        warnings.extend(idle_overlays(&debug_settings, &batches));
        if debug_settings.look == Look::Tangents {
            // Here, so that the render thread need not wait for them.
            let with_normals = batches.iter().filter(|own| !own.mesh_asset.mesh.normals.is_empty());
            with_normals.for_each(|batch| _ = batch.mesh_asset.tangents());
        }

        let surfaces = || batches.iter().flat_map(|batch| &batch.draws).map(|(own, _)| own);
        let reads_time = surfaces().any(|own| own.reads(|input| input == Input::Time));
        let mut render_scene = Self {
            is_displaced: surfaces().any(ResolvedMaterial::is_displaced),
            shadow_side: SHADOW_MAP_SIDE,
            debug_settings,
            injected_bugs: Vec::new(),
            order: scene.objects.iter().map(|object| object.id).collect(),
            faults,
            warnings,
            lights,
            environment: Environment::new(&scene.render, assets),
            grading: Grading::new(&scene.render),
            floor: has_floor.then(|| floor::place(placed(&batches), bounds)),
            images: assets
                .images()
                .map(|(source, own)| (source.clone(), own.value.clone()))
                .collect(),
            background: scene.render.color(&render::BACKGROUND, ColorSpace::Raw),
            samples: scene.render.count(&render::SAMPLES),
            space,
            cull: scene.render.is_on(&render::CULL),
            wireframe: scene.render.is_on(&render::WIREFRAME),
            point_size: scene.render.number(&render::POINT_SIZE) as f32,
            markers: scene.render.is_on(&render::MARKERS),
            triangles: placed(&batches)
                .map(|(mesh_asset, ..)| mesh_asset.mesh.triangles.len() as u64)
                .sum(),
            spins: reads_time || object_bounds.iter().any(|body| body.instance.object.spins()),
            best_side: OnceLock::new(),
            bounds,
            batches,
            object_bounds,
            models,
        };
        render_scene.take_shader_problems();
        Ok(render_scene)
    }

    /// Each mesh in each of its places.
    pub fn meshes(
        &self,
    ) -> impl Iterator<Item = (&Arc<MeshAsset>, Id, &InstanceTransform)> + Clone {
        placed(&self.batches)
    }

    pub fn surfaces(&self) -> impl Iterator<Item = &ResolvedMaterial> + Clone {
        self.batches.iter().flat_map(|batch| &batch.draws).map(|(surface, _)| surface)
    }

    /// With other meshes, and without what only the editor needs.
    pub(super) fn with_batches(&self, batches: Vec<InstanceBatch>) -> Self {
        let (models, images, faults, warnings, best_side) = Default::default();
        Self {
            batches,
            object_bounds: self.object_bounds.clone(),
            order: self.order.clone(),
            lights: self.lights.clone(),
            environment: self.environment.clone(),
            debug_settings: self.debug_settings.clone(),
            injected_bugs: self.injected_bugs.clone(),
            models,
            images,
            faults,
            warnings,
            best_side,
            ..*self
        }
    }

    pub fn body(&self, wanted: Id) -> Option<&ObjectBounds> {
        self.object_bounds.iter().find(|body| body.id == wanted)
    }

    /// The bounds of one object, or the place of one light.
    pub fn bounds_of(&self, wanted: Id) -> Option<Bounds> {
        ObjectBounds::bounds(self.body(wanted).into_iter()).or_else(|| {
            let light =
                self.lights.iter().find(|light| light.id == wanted && !light.follows_camera)?;
            Some(Bounds { centre: light.position, radius: self.bounds.radius / 2.0 })
        })
    }

    /// Protects all that `scene` refers to, with what this stage knows of its models' files.
    pub fn overwrite_policy(&self, scene: &Scene) -> OverwritePolicy {
        OverwritePolicy::new(scene, self.models.values().map(|loaded| &loaded.model))
    }
}

fn placed(
    batches: &[InstanceBatch],
) -> impl Iterator<Item = (&Arc<MeshAsset>, Id, &InstanceTransform)> + Clone {
    batches.iter().flat_map(|batch| {
        batch.instances.iter().map(|(id, instance)| (&batch.mesh_asset, *id, instance))
    })
}
