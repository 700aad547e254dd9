//! The errors and warnings that building a render scene finds.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::asset_cache::Entry;
use super::built_shape::{BuiltShape, file_key};
use super::instance_batches::ObjectGroup;
use super::{Assets, DebugSettings, InstanceBatch, LoadedModel};
use crate::param::Value;
use crate::problem::{Problem, Result};
use crate::scene::debug_settings::MAX_NUMBERED;
use crate::scene::light::NODE;
use crate::scene::{Id, Light, Object, Scene};
use crate::shapes::Shape;
use crate::text::{excerpt, grouped, tr};

/// The limit on mesh instances over all models.
const MAX_INSTANCES: u64 = 4_000_000;

/// Warnings for overlays that are switched on and have nothing to show.
pub fn empty_overlay_warnings(
    debug_settings: &DebugSettings,
    batches: &[InstanceBatch],
    models: &HashMap<Id, Arc<LoadedModel>>,
) -> impl Iterator<Item = Problem> {
    let meshes = || batches.iter().map(|batch| &batch.mesh_asset.mesh);
    let numbers =
        debug_settings.vertex_numbers && meshes().all(|mesh| mesh.positions.len() > MAX_NUMBERED);
    let numbers = numbers.then(|| {
        Problem::new(
            tr!(
                "No mesh has {limit} vertices or fewer, so none is numbered.",
                limit = MAX_NUMBERED
            ),
            tr!("Lower a shape's segments."),
        )
    });
    let layout =
        (debug_settings.uv_layout && meshes().all(|mesh| mesh.uvs.is_empty())).then(|| {
            Problem::new(
                tr!("No mesh has UVs, so there is no layout to show."),
                tr!("Unwrap the model, and export it with its UVs."),
            )
        });
    let skeleton = (debug_settings.skeleton
        && models.values().all(|loaded| loaded.model.rig.skins.is_empty()))
    .then(|| {
        Problem::new(
            tr!("No model has a skin, so there is no skeleton to show."),
            tr!("Open a skinned glTF model."),
        )
    });
    numbers.into_iter().chain(layout).chain(skeleton)
}

/// Why a shape has a placeholder, or the last good version of its file.
pub fn shape_error(
    shape: &Shape,
    built: &BuiltShape,
    failure: Option<Problem>,
) -> Option<(Value, Problem)> {
    let (key, problem) = match failure {
        Some(problem) => (file_key(shape), problem),
        None => built.problem.as_ref().map(|blamed| (&*blamed.key, blamed.problem.clone()))?,
    };
    Some((shape.settings.culprit(key), problem))
}

/// Adds the errors and the warnings of the scene's models and images, in a fixed order.
pub fn add_problems_of_files(
    scene: &Scene,
    groups: &[ObjectGroup],
    assets: &Assets,
    errors: &mut Vec<(Value, Problem)>,
    warnings: &mut Vec<Problem>,
) {
    let mut seen = HashSet::new();
    for (group, request) in groups.iter().filter_map(|group| Some((group, group.request.as_ref()?)))
    {
        let Some(Entry { value: loaded, failure, .. }) = assets.model(request) else { continue };
        errors.extend(
            loaded
                .errors(group.first())
                .into_iter()
                .chain(failure.clone())
                .map(|error| (Value::File(request.path.clone()), error)),
        );
        if seen.insert(&request.path) {
            warnings.extend(loaded.model.warnings.iter().cloned());
            warnings.extend(
                (scene.lights.is_none()
                    && loaded.model.lights.iter().any(|light| light.intensity > 0.0))
                .then(|| {
                    let cause = tr!(
                        "The model's own lights are left out, since the scene has the default ones."
                    );
                    Problem::new(cause, tr!("Open the model on its own to have them."))
                        .at(request.path.display())
                }),
            );
        }
    }
    let mut failed: Vec<_> = assets
        .images()
        .filter_map(|(source, entry)| {
            Some((source, entry.failure.clone().or(entry.value.problem.clone())?))
        })
        .collect();
    failed.sort_by(|a, b| a.1.cause.cmp(&b.1.cause));
    for (source, problem) in failed {
        if !source.is_of_model() {
            errors.push((Value::Image(Some(source.clone())), problem));
        } else if !source.is_unusable() {
            warnings.push(problem);
        }
    }
    warnings.dedup();
}

/// The errors of lights whose `node` is not one of their parent's model.
pub fn unknown_light_nodes(
    scene: &Scene,
    models: &HashMap<Id, Arc<LoadedModel>>,
) -> Vec<(Value, Problem)> {
    let error = |light: &Arc<Light>| {
        let name = light.settings.text(&NODE)?;
        let parent = light.parent.and_then(|id| scene.object(id));
        let Some(path) = parent.and_then(Object::file) else {
            let cause = tr!(
                "The light `{name}` has a `node`, and its parent is no model.",
                name = excerpt(light.name())
            );
            return Some((Value::Text(name.into()), Problem::new(cause, tr!("Leave `node` out."))));
        };
        Some((Value::File(path.clone()), models.get(&light.parent?)?.unknown_node(name)?))
    };
    scene.lights().iter().filter_map(error).collect()
}

pub fn check_instance_count<'a>(models: impl Iterator<Item = &'a Arc<LoadedModel>>) -> Result<()> {
    let found: u64 = models
        .flat_map(|loaded| &loaded.model.pieces)
        .map(|piece| piece.instances.len() as u64)
        .sum();
    if found <= MAX_INSTANCES {
        return Ok(());
    }
    Err(Problem::new(
        tr!(
            "That makes {found} nodes and instances, and the limit is {limit}.",
            found = grouped(found),
            limit = grouped(MAX_INSTANCES)
        ),
        tr!("Remove some objects."),
    ))
}
