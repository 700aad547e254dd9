//! The scene for a model that is opened on its own.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use glam::DAffine3;

use super::rig::Property;
use super::{Model, ModelLight, UpAxis};
use crate::formats::builtin::{STUDIO, STUDIO_BESIDE_LIGHTS};
use crate::formats::scene::lines;
use crate::mesh::BoundingSphere;
use crate::param::{ImageSource, ItemRef, Settings};
use crate::problem::{Problem, Result};
use crate::scene::material::{self, METALLIC, NORMAL_MAP, ROUGHNESS_MAP, ShadingModel};
use crate::scene::model::{CLIP, Z_UP};
use crate::scene::{Camera, NAME, Object, PARENT, camera, light, render};
use crate::text::{number, significant, tr};

/// Lights outside this range of strength are in other units, or meant for a camera that adapts.
const USABLE_STRENGTH: RangeInclusive<f64> = 0.01..=20.0;

/// How a model that is opened on its own stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstPose {
    Rest,
    /// It plays its first clip, if it has any.
    Playing,
}

/// The text of a scene that shows the model. Warnings about that scene are added to the model's.
pub fn scene_text(path: &Path, model: &mut Model, pose: FirstPose) -> Result<String> {
    let sphere = model.bounding_box.sphere();
    let mut object = Object::of_file(path);
    object.settings.set(&NAME, Some(object.name().into()));
    let clip = model
        .rig
        .clips
        .iter()
        .min_by_key(|clip| clip.problem.is_some())
        .filter(|_| pose == FirstPose::Playing);
    if let Some(clip) = clip {
        object.settings.set(&CLIP, Some(ItemRef::Name(clip.name[..].into())));
    }
    if model.up == Some(UpAxis::Z) {
        object.settings.set(&Z_UP, true);
    }
    let mut tables = Vec::new();
    let first_camera =
        model.cameras.first().and_then(|camera| camera.table(DAffine3::IDENTITY, sphere));
    tables.extend(
        first_camera
            .filter(|table| sees(&Camera::new(table), sphere))
            .map(|table| ("[camera]", camera::PARAMS, table)),
    );
    tables.push(("[render]", render::PARAMS, render_table(model)));
    let object_params = Object::params();
    tables.push(("[[object]]", &object_params, object.settings));

    let strength: f64 = model.lights.iter().map(|light| light.strength_at(sphere)).sum();
    let gain = if strength > 1e-30 && !USABLE_STRENGTH.contains(&strength) {
        significant(1.5 / strength, 2)
    } else {
        1.0
    };
    if gain != 1.0 {
        let cause = tr!(
            "The model's lights would make the picture all white or all black, so their strength is multiplied by {gain}.",
            gain = number(gain)
        );
        model
            .warnings
            .push(Problem::new(cause, tr!("Their `intensity` can be changed.")).at(path.display()));
    }
    // Lights that are all off give way to the default ones, unless the clip turns them on.
    let mut channels = clip.iter().flat_map(|clip| &clip.channels);
    let are_on =
        strength > 1e-30 || channels.any(|channel| matches!(channel.property, Property::Light(..)));
    tables.extend(
        model
            .lights
            .iter()
            .filter(|_| are_on)
            .map(|light| ("[[light]]", light::PARAMS, light_table(light, gain, model))),
    );
    let mut given = tables.iter().filter(|(.., table)| !table.is_empty());
    given.try_fold("version = 1\n".to_owned(), |text, (heading, params, table)| {
        Ok(format!("{text}\n{heading}\n{}\n", lines(params, table)?))
    })
}

/// The table of one of the model's lights. A light that a clip animates is tied to its node.
fn light_table(light: &ModelLight, gain: f64, model: &Model) -> Settings {
    if !light.is_animated(&model.rig) {
        return light.table(gain);
    }
    let table = ModelLight { transform: DAffine3::IDENTITY, ..light.clone() }.table(gain);
    let node = &model.rig.nodes[light.node].name;
    table.with(&PARENT, Some(ItemRef::Index(0.0))).with(&light::NODE, Some(node[..].into()))
}

fn render_table(model: &Model) -> Settings {
    let mut table = Settings::default();
    let lit = model.pieces.iter().filter(|piece| !model.meshes[piece.mesh].normals.is_empty());
    let lit: BTreeSet<_> = lit.flat_map(|piece| &piece.materials).collect();
    let lit =
        lit.into_iter().map(|index| material::completed(model.materials[*index].settings.clone()));
    let lit = Vec::from_iter(
        lit.filter(|material| material.get(&material::MODEL) != ShadingModel::Unlit),
    );
    // A viewer that has a tone map has an environment too.
    let is_for_a_viewer = model.tone_map.is_some();
    let lives_on_reflections = |material: &Settings| {
        let has_relief =
            [&ROUGHNESS_MAP, &NORMAL_MAP].iter().any(|map| material.image(map).is_some());
        METALLIC.applies_to(material) && material.get(&METALLIC) > 0.0
            || is_for_a_viewer && (has_relief || material::has_layers(material))
    };
    if let Some(tone_map) = model.tone_map.filter(|_| !lit.is_empty()) {
        table.set(&render::TONE_MAP, tone_map);
    }
    if lit.iter().any(lives_on_reflections) {
        table.set(&render::ENVIRONMENT, Some(ImageSource::Builtin(STUDIO)));
        table.set(&render::ENVIRONMENT_STRENGTH, STUDIO_BESIDE_LIGHTS);
    }
    // Their authors saw both sides. A closed mesh looks the same with culling, and draws faster.
    if model.has_no_sides && !model.meshes.iter().all(|mesh| mesh.hides_back_faces()) {
        table.set(&render::CULL, false);
    }
    table
}

/// Whether a good part of the sphere is in the camera's square picture, and more than a speck.
fn sees(camera: &Camera, sphere: BoundingSphere) -> bool {
    let to_centre = sphere.centre - camera.position;
    let (depth, off_axis) =
        (to_centre.dot(camera.front()), to_centre.reject_from(camera.front()).length());
    let half_height = camera.half_height_at(depth);
    to_centre.length() < sphere.radius
        || depth > 0.0
            && off_axis < half_height + sphere.radius / 2.0
            && sphere.radius > half_height / 100.0
}
