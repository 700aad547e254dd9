//! Edits to the scene's list of objects and lights: adding, copying, renaming and removing.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::state::Document;
use crate::edit::{KeyEdit, Table};
use crate::formats::files;
use crate::frame::{Assets, Opened};
use crate::mesh::BoundingSphere;
use crate::param::{Choice, Param, ParamType, Settings, Value, choices};
use crate::problem::Result;
use crate::scene::light::{self, LightKind};
use crate::scene::{Id, Light, NAME, Object, VISIBLE, model, object};
use crate::shapes::{self, Shape, ShapeKind};
use crate::text::{excerpt, rounded, tidy, tr, translate};

/// The radius of a bounding sphere that holds any shape of default size.
const NEW_SHAPE_RADIUS: f64 = 1.25;

choices! {
    /// A light that can be added.
    pub enum NewLight {
        Point => Choice::new("point", "Point light"),
        Spot => Choice::new("spot", "Spot light"),
        Directional => Choice::new("directional", "Directional light"),
        Flashlight => Choice::new("flashlight", "Flashlight"),
    }
}

/// Adds a shape at `point`, or else at a free position, and selects it.
pub fn add_shape(
    document: &mut Document,
    kind: &'static ShapeKind,
    point: Option<DVec3>,
) -> Result<()> {
    let position = point.map_or_else(|| free_position(document), |point| snapped(document, point));
    let mut object = Object::new(Some(Shape::typical(kind)));
    if position != DVec3::ZERO {
        object.settings.set(&object::POSITION, position);
    }
    let name = tr!("Add {name}", name = translate(kind.name.label));
    let id = document.edit(name, |scene| scene.add_object(object))?;
    document.select(Some(id));
    if point.is_none() {
        bring_into_view(document, BoundingSphere { centre: position, radius: NEW_SHAPE_RADIUS });
    }
    Ok(())
}

/// The first position along X, either side of the origin, where a new shape overlaps no object.
fn free_position(document: &Document) -> DVec3 {
    let is_free = |position: &DVec3| {
        let mut objects = document.scene().objects.iter();
        let bounds = document.render_scene().into_iter().flat_map(|scene| &scene.object_bounds);
        let mut spheres = bounds.map(|bounds| bounds.sphere(0.0));
        objects.all(|object| object.transform().position != *position)
            && spheres.all(|sphere| sphere.centre.distance(*position) > sphere.radius + 1.0)
    };
    let steps = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0];
    let free = steps.map(|step| DVec3::X * step * 2.0 * NEW_SHAPE_RADIUS).into_iter().find(is_free);
    let bounds = document.bounds();
    free.unwrap_or_else(|| {
        snapped(document, bounds.centre + DVec3::X * (bounds.radius + NEW_SHAPE_RADIUS))
    })
}

fn bring_into_view(document: &mut Document, added: BoundingSphere) {
    let scene = document.bounds();
    document.camera_mut().bring_into_view(added, scene);
}

/// Rounds a point to a step that suits the size of the scene.
fn snapped(document: &Document, point: DVec3) -> DVec3 {
    let decimals = (1.0 - document.bounds().radius.log10().floor()).max(1.0) as usize;
    point.map(|coordinate| rounded(coordinate, decimals)).clamp_length_max(object::POSITION.max)
}

/// Adds a light at `point`, or else in view, aims it at the scene and selects it.
pub fn add_light(document: &mut Document, new: NewLight, point: Option<DVec3>) -> Result<()> {
    // In front of the scene, and each one beside the last.
    let count = document.scene().lights().len();
    let (up, across) = (0.6 + 2.4 * count as f64).sin_cos();
    let ray = document.camera().view().ray(DVec2::new(across * 0.65, 0.2 + up.abs() * 0.35));
    let in_view = ray.at(document.camera().navigator().focus() * 0.6);
    let position = snapped(document, point.unwrap_or(in_view));
    let aim = (document.bounds().centre - position).try_normalize().unwrap_or(DVec3::NEG_Y);

    let kind = match new {
        NewLight::Point => LightKind::Point,
        NewLight::Spot | NewLight::Flashlight => LightKind::Spot,
        NewLight::Directional => LightKind::Directional,
    };
    let mut light = Light::new(Settings::default().with(&light::TYPE, kind));
    if new == NewLight::Flashlight {
        light.settings.set(&light::FOLLOW_CAMERA, true);
    } else {
        set_if_used(&mut light, &light::INNER, 22.0);
        set_if_used(&mut light, &light::OUTER, 30.0);
    }
    set_if_used(&mut light, &light::POSITION, position);
    set_if_used(&mut light, &light::DIRECTION, aim.map(|coordinate| rounded(coordinate, 2)));
    // Two lights at full strength would wash the colours out.
    if count > 0 {
        light.settings.set(&light::INTENSITY, 0.5);
    }
    let name = tr!("Add {name}", name = translate(new.choice().label));
    let id = document.edit(name, |scene| scene.add_light(light))?;
    document.select(Some(id));
    Ok(())
}

fn set_if_used<T: ParamType>(light: &mut Light, param: &Param<T>, value: T) {
    if light.uses(param) {
        light.settings.set(param, value);
    }
}

/// Brings the three default lights back, if the scene's list of lights is empty.
pub fn restore_default_lights(document: &mut Document) -> Result<()> {
    document.edit(tr!("Default Lights"), |scene| {
        scene.lights.take_if(|lights| lights.is_empty());
        Ok(())
    })
}

/// Adds a model that has been loaded beside the scene's objects, and selects it.
pub(super) fn add_model(document: &mut Document, opened: Opened, assets: Assets) -> Result<()> {
    let beside = opened.render_scene.bounds.offset_beside(document.bounds());
    let is_first = document.scene().objects.is_empty();
    let offset = if is_first { DVec3::ZERO } else { snapped(document, beside) };
    let mut added = opened.scene;
    let Some(object) = added.objects.first_mut().map(Arc::make_mut) else { return Ok(()) };
    let id = object.id;
    let name = tr!("Add {name}", name = excerpt(object.name()));
    object.settings.set(&NAME, Some(document.scene().free_name(object.name())));
    document.absorb_assets(assets);
    document.edit(name, |scene| scene.append_objects(&added, offset))?;
    document.select(Some(id));
    document.frame_when_built(id);
    Ok(())
}

/// Changes an object's model file. Another model has other materials, so the parts' settings are
/// dropped, unless it replaces a placeholder and so is the same model found again.
pub fn change_model(document: &mut Document, id: Id, path: &Path) -> Result<()> {
    let Some(old) = document.scene().object(id) else { return Ok(()) };
    let is_placeholder = document.model_of(old).is_none_or(|loaded| loaded.problem.is_some());
    let new = Object::of_file(&files::absolute(path));
    document.edit(tr!("Change {field}", field = translate(model::FILE.label)), |scene| {
        let Some(object) = scene.object_mut(id).filter(|object| object.file() != new.file()) else {
            return Ok(());
        };
        if object.file().is_some_and(|path| Object::of_file(path).name() == object.name()) {
            object.settings.set(&NAME, Some(new.name().into()));
        }
        object.settings = object.settings.overlaid(&new.settings);
        object.parts.retain(|_, _| is_placeholder);
        Ok(())
    })
}

/// Changes the selected object into another kind of shape.
pub fn change_shape(document: &mut Document, kind: &'static ShapeKind) -> Result<()> {
    let Some(id) = document.selection() else { return Ok(()) };
    document.edit(tr!("Change Shape"), |scene| {
        scene.apply(KeyEdit::set(Table::Shape(id), &shapes::TYPE, kind))
    })
}

/// Adds a copy of an object or light beside it, and selects the copy.
pub fn duplicate(document: &mut Document, id: Id) -> Result<()> {
    let bounds = document.bounds_of(id).unwrap_or(BoundingSphere::UNIT);
    let is_object = document.scene().object(id).is_some();
    let distance = bounds.radius * if is_object { 2.1 } else { 0.5 };
    let offset = DVec3::X * tidy(snapped(document, DVec3::splat(distance)).x);
    let name = tr!("Duplicate {name}", name = document.name_of(id));
    let copy = document.edit(name, |scene| scene.duplicate(id, offset))?;
    document.select(Some(copy));
    if is_object {
        bring_into_view(document, BoundingSphere { centre: bounds.centre + offset, ..bounds });
    }
    Ok(())
}

pub fn delete(document: &mut Document, id: Id) -> Result<()> {
    document.edit(tr!("Delete {name}", name = document.name_of(id)), |scene| {
        scene.remove(id);
        Ok(())
    })
}

pub fn rename(document: &mut Document, id: Id, name: &str) -> Result<()> {
    let step = tr!("Rename {name}", name = document.name_of(id));
    document.edit(step, |scene| scene.set(scene.table_of(id), &NAME, Value::of_text(name)))
}

pub fn toggle_hidden(document: &mut Document, id: Id) -> Result<()> {
    let (step, value) = if document.scene().is_hidden(id) {
        (tr!("Show {name}", name = document.name_of(id)), None)
    } else {
        (tr!("Hide {name}", name = document.name_of(id)), Some(false.into_value()))
    };
    document.edit(step, |scene| scene.set(scene.table_of(id), &VISIBLE, value))
}

/// Moves an object or light to a row of the scene list. Objects stay above the lights.
pub fn move_to_row(document: &mut Document, id: Id, row: usize) -> Result<()> {
    document.edit(tr!("Reorder {name}", name = document.name_of(id)), |scene| {
        scene.move_to_row(id, row);
        Ok(())
    })
}

pub fn shift_in_list(document: &mut Document, id: Id, rows: isize) -> Result<()> {
    let scene = document.scene();
    let objects = scene.objects.iter().map(|object| object.id);
    let row =
        objects.chain(scene.lights().iter().map(|light| light.id)).position(|other| other == id);
    row.map_or(Ok(()), |row| move_to_row(document, id, row.saturating_add_signed(rows)))
}
