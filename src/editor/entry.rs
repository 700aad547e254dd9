//! What typing, dragging, choosing and resetting do to a field.

use std::path::Path;

use glam::{DVec2, DVec3, DVec4};

use super::Editor;
use super::fields::{Address, Field};
use crate::color::Hex;
use crate::edit::Table;
use crate::formats::{builtin, files};
use crate::param::{AnyParam, ImageSource, TINY, Value, ValueType};
use crate::problem::{Problem, Result};
use crate::scene::material;
use crate::text::{excerpt, rounded, significant, tr};

impl Field {
    fn param(&self) -> Option<&AnyParam> {
        self.address.param()
    }
}

impl Editor {
    /// Acts on a field as it is now. The window's copy lacks any input since its last refresh.
    pub fn on_field<T>(&mut self, shown: &Field, action: impl FnOnce(&mut Self, &Field) -> T) -> T {
        let rows = match shown.address {
            Address::Option(_) => self.form_fields(),
            _ => self.fields(),
        };
        let is_same =
            |field: &&Field| field.address == shown.address && field.control == shown.control;
        action(self, rows.iter().find(is_same).unwrap_or(shown))
    }

    /// Stores a field's value, or resets it with `None`. Returns whether the value was accepted; if
    /// not, the field shows why.
    pub(super) fn store(&mut self, field: &Field, value: Result<Option<Value>>) -> bool {
        let name = match value {
            Ok(None) => tr!("Reset {field}", field = field.label),
            _ => tr!("Change {field}", field = field.label),
        };
        let outcome = value.and_then(|value| match field.address.clone() {
            Address::Key(table, ref param) => {
                let before = self.scene.clone();
                if let Table::Shape(id) | Table::Object(id) = table {
                    self.loading.to_keep_in_view = (!self.is_in_gesture()).then_some(id);
                }
                self.edit(name, |scene| scene.set(table, param, value))
                    .map(|()| self.follow_model(&before))
            }
            Address::Camera(param) => {
                self.edit_camera(name, |editor| editor.set_camera(param, value))
            }
            Address::Option(param) => self.set_option(param, value),
            _ => Ok(()),
        });
        let reason = outcome.err().map(|problem| problem.sentences());
        self.panel.refusal = reason.map(|reason| (field.address.clone(), reason));
        self.panel.refusal.is_none()
    }

    pub fn forget_refusal(&mut self) {
        self.panel.refusal = None;
    }

    pub fn reset_field(&mut self, field: &Field) {
        self.store(field, Ok(None));
    }

    /// Stores typed text in the field's input box number `component`. Returns whether it was
    /// accepted.
    pub fn type_in(&mut self, field: &Field, component: usize, text: &str) -> bool {
        let Some(param) = field.param() else { return false };
        let value = match param.value_type {
            ValueType::Text => Ok(Value::of_text(text)),
            _ => parse_number(text, param)
                .map(|number| with_component(&field.numbers, component, number)),
        };
        self.store(field, value)
    }

    /// Changes a number by dragging. `pixels` is the total distance since the gesture began.
    pub fn drag_field(&mut self, field: &Field, component: usize, pixels: f64) {
        let Some(param) = field.param().filter(|_| self.is_in_gesture()) else { return };
        let from = self.panel.dragged_from.get_or_insert_with(|| field.numbers.clone());
        if let Some(&start) = from.get(component) {
            let value = with_component(from, component, dragged(param, start, pixels));
            self.store(field, Ok(value));
        }
    }

    /// Changes a number by arrow key. A step is 1 for a whole number, and otherwise equals a drag
    /// of ten pixels.
    pub fn step_field(&mut self, field: &Field, component: usize, steps: f64) {
        if let Some((param, &start)) = field.param().zip(field.numbers.get(component)) {
            let number = if param.is_whole {
                (start + steps).clamp(param.min, param.max)
            } else {
                dragged(param, start, steps * 10.0)
            };
            self.store(field, Ok(with_component(&field.numbers, component, number)));
        }
    }

    /// Picks a choice or a folder, sets a switch, or opens or folds a section.
    pub fn choose(&mut self, field: &Field, index: usize) {
        match (field.address.clone(), field.param().map(|param| param.value_type)) {
            (Address::Section(title), _) if index == 0 => drop(self.panel.folded.insert(title)),
            (Address::Section(title), _) => drop(self.panel.folded.remove(title)),
            (Address::Command(name), _) => self.run(name),
            (Address::Preset, _) => self.choose_preset(index),
            (Address::ModelCamera, _) => self.look_through(index),
            (Address::SetImage(image), _) => self.choose_role(image, index),
            (Address::PartChooser, _) => {
                self.panel.part = self
                    .selected_object()
                    .and_then(|object| self.part_at(object, index.checked_sub(1)?));
            }
            (_, Some(ValueType::Choice(choices))) if index < choices.len() => {
                self.store(field, Ok(Some(Value::Word(choices[index].word))));
            }
            (_, Some(ValueType::Several(_))) => self.choose_mistake(index),
            (_, Some(ValueType::Item)) => self.choose_only_light(index),
            (Address::Option(_), Some(ValueType::Text)) => {
                _ = self.store(field, self.listed_folder(index))
            }
            (Address::Key(_, param), Some(ValueType::Among(_))) => {
                let count = param.counts().get(index).map(|count| Value::Number((*count).into()));
                self.store(field, Ok(count));
            }
            (_, Some(ValueType::Switch(_))) => {
                self.store(field, Ok(Some(Value::Switch(index > 0))));
            }
            _ => {}
        }
        self.measure();
    }

    pub fn pick_color(&mut self, field: &Field, text: &str) {
        let hex =
            Hex::parse(&format!("#{}", text.trim().trim_start_matches('#'))).ok_or_else(|| {
                Problem::new(
                    tr!("`{text}` is not a colour.", text = excerpt(text)),
                    tr!("Write it as #rrggbb."),
                )
            });
        self.store(field, hex.map(|hex| Some(self.picked_color(field, hex))));
    }

    /// Sets a field to an image, model or shader file.
    pub fn pick_file(&mut self, field: &Field, path: &Path) {
        if field.control == "file" {
            return self.change_model(path);
        }
        if let Address::Key(Table::Material(id, part), param) = &field.address
            && *param == material::FRAGMENT
        {
            return self.pick_fragment_shader(*id, part.as_deref(), path);
        }
        let path = files::absolute(path).into();
        let value = match field.control {
            "shader" => Value::File(path),
            _ => Value::Image(Some(ImageSource::File(path))),
        };
        self.store(field, Ok(Some(value)));
    }

    /// Sets a field to the built-in image `name`. An unknown name removes the image.
    pub fn pick_builtin_image(&mut self, field: &Field, name: &str) {
        let image = builtin::image(name).ok();
        // A part or a model has to say that it has none, or it would inherit one.
        let inherits = matches!(field.address, Address::Key(Table::Material(id, ref part), _)
            if part.is_some() || self.scene.object(id).is_some_and(|object| object.starts_from_file(None)));
        self.store(field, Ok((image.is_some() || inherits).then_some(Value::Image(image))));
    }
}

fn with_component(numbers: &[f64], component: usize, number: f64) -> Option<Value> {
    Some(match *numbers {
        [x, y, z, w] => {
            let mut quad = DVec4::new(x, y, z, w).map(crate::text::tidy);
            quad[component.min(3)] = number;
            Value::Quad(quad)
        }
        [x, y, z] => {
            let mut vector = DVec3::new(x, y, z).map(crate::text::tidy);
            vector[component.min(2)] = number;
            Value::Vector(vector)
        }
        [x, y] => {
            Value::Pair(if component == 0 { DVec2::new(number, y) } else { DVec2::new(x, number) })
        }
        _ => Value::Number(number),
    })
}

/// Parses a typed number. Accepts a decimal comma, a typographic minus and the field's unit.
fn parse_number(text: &str, param: &AnyParam) -> Result<f64> {
    let mut bare = text.trim().trim_end_matches(param.unit.trim()).trim().replace('−', "-");
    // In a count, "1,000" is a thousand to some and one to others, so it is not guessed.
    if !param.is_whole {
        bare = bare.replace(',', ".");
    }
    bare.parse().map_err(|_| {
        Problem::new(
            tr!("`{text}` is not a number.", text = excerpt(text)),
            tr!("Type digits, without separators between thousands."),
        )
    })
}

fn dragged(param: &AnyParam, start: f64, pixels: f64) -> f64 {
    let is_length = param.min > 0.0 && param.min <= TINY;
    let number = if is_length {
        // A length grows exponentially, so one drag suits every size and never reaches 0.
        significant(start.max(param.min) * (pixels * 0.008).exp(), 3)
    } else {
        let step = param.step.max(start.abs() / 400.0);
        let decimals = (-step.log10()).ceil().max(3.0) as usize;
        rounded(start + pixels * step, if param.is_whole { 0 } else { decimals })
    };
    number.clamp(param.min, param.max)
}
