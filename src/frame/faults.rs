//! What a stage has to say about its scene.

use std::collections::HashSet;
use std::sync::Arc;

use super::asset_cache::Entry;
use super::instance_batches::Alike;
use super::{Assets, DebugSettings, InstanceBatch, LoadedModel};
use crate::param::Value;
use crate::problem::{Problem, Result};
use crate::scene::Scene;
use crate::scene::debug_settings::MAX_NUMBERED;
use crate::text::{grouped, tr};

/// The meshes of all models, counted once for each place.
const MAX_INSTANCES: u64 = 4_000_000;

pub fn idle_overlays(
    debug_settings: &DebugSettings,
    batches: &[InstanceBatch],
) -> impl Iterator<Item = Problem> {
    let meshes = || batches.iter().map(|batch| &batch.mesh_asset.mesh);
    let numbers =
        debug_settings.vertex_numbers && meshes().all(|own| own.positions.len() > MAX_NUMBERED);
    let numbers = numbers.then(|| {
        Problem::new(
            tr!(
                "No mesh has {limit} vertices or fewer, so none is numbered.",
                limit = MAX_NUMBERED
            ),
            tr!("Lower a shape's segments."),
        )
    });
    let layout = (debug_settings.uv_layout && meshes().all(|own| own.uvs.is_empty())).then(|| {
        Problem::new(
            tr!("No mesh has UVs, so there is no layout to show."),
            tr!("Unwrap the model, and export it with its UVs."),
        )
    });
    numbers.into_iter().chain(layout)
}

/// The faults and the warnings, in a fixed order.
pub fn problems(
    scene: &Scene,
    alike: &[Alike],
    assets: &Assets,
) -> (Vec<(Value, Problem)>, Vec<Problem>) {
    let (mut faults, mut warnings, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for (own, request) in alike.iter().filter_map(|own| Some((own, own.request.as_ref()?))) {
        let Some(Entry { value: loaded, failure, .. }) = assets.model(request) else { continue };
        faults.extend(
            loaded
                .faults(own.first())
                .into_iter()
                .chain(failure.clone())
                .map(|fault| (Value::File(request.path.clone()), fault)),
        );
        if seen.insert(&request.path) {
            warnings.extend(loaded.model.warnings.iter().cloned());
            warnings.extend(
                (scene.lights.is_none()
                    && loaded.model.lights.iter().any(|own| own.intensity > 0.0))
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
        .filter_map(|(source, own)| {
            Some((source, own.failure.clone().or(own.value.problem.clone())?))
        })
        .collect();
    failed.sort_by(|a, b| a.1.cause.cmp(&b.1.cause));
    for (source, problem) in failed {
        match source.is_of_model() {
            true if source.is_unusable() => {}
            true => warnings.push(problem),
            false => faults.push((Value::Image(Some(source.clone())), problem)),
        }
    }
    warnings.dedup();
    (faults, warnings)
}

pub fn check_instance_count<'a>(models: impl Iterator<Item = &'a Arc<LoadedModel>>) -> Result<()> {
    let found: u64 =
        models.flat_map(|own| &own.model.pieces).map(|piece| piece.places.len() as u64).sum();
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
