//! Adding, copying and removing objects and lights, and the other edits of the menus.

use glam::{DVec2, DVec3};

use super::Editor;
use crate::edit::Table;
use crate::mesh::BoundingSphere;
use crate::param::{AnyParam, Choice, Param, Settings, Value};
use crate::problem::Result;
use crate::scene::{Id, Light, Object, light, object};
use crate::shapes::{self, Shape};
use crate::text::{rounded, tidy, tr, translate};

const FLASHLIGHT: Choice = Choice::new("flashlight", "Flashlight");
/// The radius of a bounding sphere that holds any shape of default size.
const NEW_SHAPE_RADIUS: f64 = 1.25;

/// The lights that can be added.
pub const LIGHTS: [Choice; 4] = [
    Choice::new("point", "Point light"),
    Choice::new("spot", "Spot light"),
    Choice::new("directional", "Directional light"),
    FLASHLIGHT,
];

fn add_step_name(choices: &[Choice], word: &str) -> String {
    let label =
        choices.iter().find(|choice| choice.word == word).map_or(word, |choice| choice.label);
    tr!("Add {name}", name = translate(label))
}

impl Editor {
    /// Adds a shape of the type `word`. With `at_pointer`, it goes where the context menu was
    /// opened.
    pub fn add_shape(&mut self, word: &str, at_pointer: bool) {
        let pointed =
            self.pointer.menu_point.filter(|_| at_pointer).map(|point| self.snapped(point));
        let position = pointed.unwrap_or_else(|| self.free_position());
        let added = self.command(add_step_name(shapes::TYPE.choices(), word), |scene| {
            let mut object = Object::new(Some(Shape::typical(shapes::TYPE.parse(word)?)));
            if position != DVec3::ZERO {
                object.settings.set(&object::POSITION, position);
            }
            scene.add_object(object)
        });
        self.select_new(added);
        if added.is_some() && pointed.is_none() {
            self.bring_into_view(BoundingSphere { centre: position, radius: NEW_SHAPE_RADIUS });
        }
    }

    fn select_new(&mut self, added: Option<Id>) {
        self.select(added.or(self.selection));
        self.panel.rewinds += i32::from(added.is_some());
    }

    /// The first position along X, either side of the origin, where a new shape overlaps no object.
    fn free_position(&self) -> DVec3 {
        let is_free = |position: &DVec3| {
            let is_taken =
                self.scene.objects.iter().any(|object| object.transform().position == *position);
            let mut spheres = self
                .render_scene()
                .into_iter()
                .flat_map(|render_scene| &render_scene.object_bounds)
                .map(|bounds| bounds.sphere(0.0));
            !is_taken
                && spheres.all(|sphere| sphere.centre.distance(*position) > sphere.radius + 1.0)
        };
        let mut candidates = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0]
            .map(|step| DVec3::X * step * 2.0 * NEW_SHAPE_RADIUS)
            .into_iter();
        let beside = self.bounds().centre + DVec3::X * (self.bounds().radius + NEW_SHAPE_RADIUS);
        candidates.find(is_free).unwrap_or_else(|| self.snapped(beside))
    }

    /// Frames the scene together with a new object's bounds, if that object would be cut off.
    fn bring_into_view(&mut self, added: BoundingSphere) {
        let view = self.screen().view;
        let reach = [view.camera.right(), view.camera.up()].map(|axis| axis * added.radius * 0.6);
        let mut edges =
            reach.into_iter().flat_map(|reach| [added.centre + reach, added.centre - reach]);
        if !edges
            .all(|edge| view.project(edge).is_some_and(|point| point.abs().max_element() <= 1.0))
        {
            self.frame_unasked(self.bounds().with(added));
        }
    }

    /// Rounds a point to a step that suits the size of the scene.
    pub(super) fn snapped(&self, point: DVec3) -> DVec3 {
        let decimals = (1.0 - self.bounds().radius.log10().floor()).max(1.0) as usize;
        point.map(|coordinate| rounded(coordinate, decimals)).clamp_length_max(object::POSITION.max)
    }

    pub fn add_light(&mut self, word: &str, at_pointer: bool) {
        // In view, in front of the scene, and each one beside the last.
        let centre = self.bounds().centre;
        let count = self.scene.lights().len();
        let (up, across) = (0.6 + 2.4 * count as f64).sin_cos();
        let ray = self.screen().view.ray(DVec2::new(across * 0.65, 0.2 + up.abs() * 0.35));
        let pointed = self.pointer.menu_point.filter(|_| at_pointer);
        let position = self.snapped(pointed.unwrap_or(ray.at(self.navigator.focus() * 0.6)));
        let aim = (centre - position)
            .try_normalize()
            .unwrap_or(DVec3::NEG_Y)
            .map(|coordinate| rounded(coordinate, 2));
        let had_default_lights = self.scene.lights.is_none();
        let added = self.command(add_step_name(&LIGHTS, word), |scene| {
            let is_flashlight = word == FLASHLIGHT.word;
            let kind =
                if is_flashlight { light::LightKind::Spot } else { light::TYPE.parse(word)? };
            let mut new = Light::new(Settings::default().with(&light::TYPE, kind));
            let mut values: Vec<(&AnyParam, _)> = vec![
                (&light::POSITION, Value::Vector(position)),
                (&light::DIRECTION, Value::Vector(aim)),
            ];
            // Two lights at full strength would wash the colours out.
            values.extend((count > 0).then_some((light::INTENSITY.erased(), Value::Number(0.5))));
            if is_flashlight {
                new.settings.set(&light::FOLLOW_CAMERA, true);
            } else {
                values.extend([
                    (light::INNER.erased(), Value::Number(22.0)),
                    (light::OUTER.erased(), Value::Number(30.0)),
                ]);
            }
            for (param, value) in values {
                if new.uses(param) {
                    new.settings.set_value(param, value);
                }
            }
            scene.add_light(new)
        });
        self.select_new(added);
        if added.is_some() && had_default_lights {
            self.news = Some(tr!("Your light takes the place of the three default ones"));
        }
    }

    /// Whether the default lights can be restored, which is while the scene's list of lights is
    /// empty.
    pub fn can_restore_default_lights(&self) -> bool {
        self.scene.lights.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn restore_default_lights(&mut self) {
        self.command(tr!("Default Lights"), |scene| {
            scene.lights.take_if(|lights| lights.is_empty());
            Ok(())
        });
    }

    pub fn change_shape(&mut self, word: &str) {
        if let Some(id) = self.selection {
            self.command(tr!("Change Shape"), |scene| {
                scene.set(Table::Shape(id), &shapes::TYPE, Some(shapes::TYPE.choose(word)?))
            });
        }
    }

    pub fn duplicate(&mut self, id: Id) {
        let bounds = self
            .render_scene()
            .and_then(|render_scene| render_scene.bounds_of(id))
            .unwrap_or(BoundingSphere::UNIT);
        let is_object = self.scene.object(id).is_some();
        let offset = DVec3::X
            * tidy(self.snapped(DVec3::splat(bounds.radius * if is_object { 2.1 } else { 0.5 })).x);
        if let Some(copy) = self
            .command(tr!("Duplicate {name}", name = self.name_of(id)), |scene| {
                scene.duplicate(id, offset)
            })
        {
            self.select(Some(copy));
            if is_object {
                self.bring_into_view(BoundingSphere { centre: bounds.centre + offset, ..bounds });
            }
        }
    }

    pub fn delete(&mut self, id: Id) {
        self.command(tr!("Delete {name}", name = self.name_of(id)), |scene| {
            scene.remove(id);
            Ok(())
        });
    }

    /// Sets a `[render]` key as an undo step. The default value removes the key from the scene.
    pub(super) fn set_render_key(&mut self, param: &'static AnyParam, value: Result<Value>) {
        self.command(tr!("Change {field}", field = translate(param.label)), |scene| {
            scene.set(
                Table::Render,
                param,
                Some(value?).filter(|value| *value != param.default_value()),
            )
        });
    }

    pub(super) fn toggle_render_key(&mut self, param: &'static Param<bool>) {
        self.set_render_key(param, Ok(Value::Switch(!self.scene.render.get(param))));
    }

    /// Frames the selection, or the whole scene if nothing is selected.
    pub fn frame_selection(&mut self) {
        let selected = self
            .render_scene()
            .zip(self.selection)
            .and_then(|(render_scene, id)| render_scene.bounds_of(id));
        self.navigator.frame(selected.unwrap_or(self.bounds()), self.aspect());
    }
}
