//! The sections of the sidebar, and which parameters each shows. A parameter's row comes from its
//! declaration.

use super::material_rows::{MaterialRows, texture_set_fields};
use super::model_rows;
use super::row_list::{RowList, key_fields};
use crate::edit::Table;
use crate::editor::document::{Document, references};
use crate::editor::field::{Address, Control, Field, Section};
use crate::editor::viewport::Viewport;
use crate::param::{AnyParam, Name, Settings};
use crate::scene::{
    Camera, Id, Light, NAME, Object, PARENT, camera, debug_settings, light, model, object, render,
};
use crate::shapes::{SURFACE, SURFACE_PRESETS, Shape, VERTEX_PARAMS};
use crate::text::{tr, translate};

/// Adds an object's rows. The material is that of `part`, or else of the whole object.
pub fn add_object(rows: &mut RowList, object: &Object, part: Option<Name>, time: f64) {
    let document = rows.document;
    let complete = object.settings.clone().with(&NAME, Some(object.name().into()));
    let values = rows.table(&object.settings, &complete);
    let table = Table::Object(object.id);
    let (name_and_combine, transform) = object::PARAMS.split_at(2);
    rows.add(key_fields(&table, values, &name_and_combine[..1 + usize::from(object.is_group())]));

    let transform = Vec::from_iter(
        transform.iter().copied().filter(|param| is_relevant(param, &object.settings, document)),
    );
    if object.is_group() {
        if rows.heading(Section::Transform, "") {
            rows.add(key_fields(&table, values, &transform));
        }
        return;
    }
    let loaded = document.model_of(object);
    loaded.into_iter().for_each(|loaded| model_rows::add_node(rows, object, loaded));
    let material = MaterialRows::new(document, object, part);
    // First, since they are what a custom material is tuned by.
    material.add_uniforms(rows);
    material.add_uniform_sources(rows);
    if let Some(set) = document.texture_sets().get(&object.id)
        && rows.heading(Section::TextureSet, &set.name)
    {
        rows.add(texture_set_fields(object, set));
    }

    let shape = object.shape.as_ref().map(|shape| (shape, shape.completed()));
    let shape =
        shape.as_ref().map(|(shape, complete)| (shape, rows.table(&shape.settings, complete)));
    if let Some((shape, values)) = shape {
        if rows.heading(Section::Shape, translate(shape.kind().name.label)) {
            let mut params = shape.geometry_params();
            params.retain(|param| param.applies_to(values.complete) || values.given.has(param));
            let mut fields = key_fields(&Table::Shape(object.id), values, &params);
            fields
                .splice(1..1, (*shape.kind() == SURFACE).then(|| surface_preset(object.id, shape)));
            rows.add(fields);
        }
    } else if rows.heading(Section::ModelFile, "") {
        rows.add(key_fields(&table, values, &model_params(document, object)));
        rows.add(camera_chooser(document, time));
    }
    if rows.heading(Section::Transform, "") {
        rows.add(key_fields(&table, values, &transform));
    }
    material.add_material(rows);
    loaded.into_iter().for_each(|loaded| model_rows::add_contents(rows, loaded));
    if let Some((_, values)) = shape
        && rows.heading(Section::Vertices, "")
    {
        rows.add(key_fields(&Table::Shape(object.id), values, &VERTEX_PARAMS));
    }
}

fn surface_preset(id: Id, shape: &Shape) -> Field {
    let names = SURFACE_PRESETS.iter().map(|preset| translate(preset.name.label).into());
    let chosen = SURFACE_PRESETS.iter().position(|preset| preset.matches(shape));
    let control = Control::Choice {
        labels: names.chain(chosen.is_none().then(|| tr!("Your own"))).collect(),
        chosen: chosen.unwrap_or(SURFACE_PRESETS.len()),
    };
    Field::new(Address::SurfacePreset(id), tr!("Formulas"), control)
        .with_help(tr!("Formulas and ranges to start from."))
}

/// Whether a key of an object or a light has anything to offer.
fn is_relevant(param: &AnyParam, settings: &Settings, document: &Document) -> bool {
    param.applies_to(settings)
        && (*param != PARENT || !references::possible_parents(document).is_empty())
}

/// The keys that have an effect on this model.
fn model_params(document: &Document, object: &Object) -> Vec<&'static AnyParam> {
    let has_effect = |param: &&AnyParam| match *param {
        _ if object.settings.has(param) => true,
        own if *own == model::CREASE => {
            document.model_of(object).is_some_and(|loaded| loaded.model.has_generated_normals)
        }
        own if *own == model::CLIP => !references::clips(document).is_empty(),
        own if *own == model::SCENE => references::alternatives(document, own).len() > 1,
        own if *own == model::VARIANT => !references::alternatives(document, own).is_empty(),
        _ => true,
    };
    model::PARAMS.iter().copied().filter(has_effect).collect()
}

/// The row that looks through one of the cameras that the scene's models bring, if they bring any.
fn camera_chooser(document: &Document, time: f64) -> Option<Field> {
    let cameras = document.render_scene()?.model_cameras(document.scene(), time);
    if cameras.is_empty() {
        return None;
    }
    let current =
        cameras.iter().position(|(_, table)| Camera::new(table) == document.camera().live());
    let names = cameras.iter().enumerate().map(|(index, (name, _))| {
        if name.is_empty() { tr!("Camera {index}", index = index) } else { (*name).into() }
    });
    let control = Control::Choice {
        labels: [tr!("Free")].into_iter().chain(names).collect(),
        chosen: current.map_or(0, |index| index + 1),
    };
    let help = tr!("Looks through one of the cameras that the model brings.");
    Some(Field::new(Address::ModelCamera, tr!("View"), control).with_help(help))
}

pub fn add_light(rows: &mut RowList, light: &Light) {
    let complete = light.completed().with(&NAME, Some(light.name().into()));
    let values = rows.table(&light.settings, &complete);
    let table = Table::Light(light.id);
    let is_shown = |param: &&AnyParam| {
        light.uses(param) && is_relevant(param, &complete, rows.document)
            || light.settings.has(param)
    };
    let params: Vec<_> = light::PARAMS.iter().copied().filter(is_shown).collect();
    let (name, rest) = params.split_at(1);
    rows.add(key_fields(&table, values, name));
    if !rows.heading(Section::Light, translate(light.kind().choice().label)) {
        return;
    }
    let mut fields = key_fields(&table, values, rest);
    let scene = rows.document.scene();
    let lacks_ground = scene.objects.len() == 1 && !scene.render.get(&render::FLOOR);
    if let Some(index) = rest.iter().position(|param| **param == light::SHADOWS)
        && lacks_ground
        && complete.get(&light::SHADOWS)
    {
        fields[index].remark =
            tr!("For a shadow on the ground, turn on Shadow floor under Render.");
    }
    rows.add(fields);
}

pub fn add_camera(rows: &mut RowList, viewport: &Viewport) {
    if !rows.heading(Section::Camera, "") {
        return;
    }
    let view = viewport.frame(rows.document).map(|frame| frame.view(viewport.aspect()));
    let (given, complete) = rows.document.camera().field_values(view);
    let values = rows.table(&given, &complete);
    let params = camera::PARAMS.iter().filter(|param| param.applies_to(&complete));
    rows.add(params.map(|param| values.field(Address::Camera(param), param)));
}

pub fn add_render(rows: &mut RowList) {
    let document = rows.document;
    let given = &document.posed().render;
    let has_points = document.render_scene().is_some_and(|render_scene| {
        render_scene.batches.iter().any(|batch| !batch.mesh_asset.mesh.points.is_empty())
    });
    let shown = render::PARAMS.iter().copied().filter(|param| {
        param.applies_to(given) && (has_points || **param != render::POINT_SIZE) || given.has(param)
    });
    let (debug_params, rest): (Vec<_>, Vec<_>) =
        shown.partition(|param| debug_settings::PARAMS.contains(param));
    for (section, params) in [(Section::Render, rest), (Section::DebugViews, debug_params)] {
        if rows.heading(section, "") {
            rows.add(key_fields(&Table::Render, rows.table(given, given), &params));
        }
    }
}
