//! Which control shows a parameter, and what it shows of the value.

use super::Editor;
use super::fields::{Address, Field};
use crate::color::{ColorSpace, Hex};
use crate::edit::Table;
use crate::formats::files;
use crate::param::{Color, ImageSource, ParamType, Settings, Value, ValueType};
use crate::scene::{object, render};
use crate::text::{self, tr, translate};

impl Editor {
    /// Builds the field for a parameter. `settings` is `given` plus the defaults that depend on
    /// other keys.
    pub(super) fn field_of(
        &self,
        address: Address,
        given: &Settings,
        settings: &Settings,
    ) -> Field {
        let Some(param) = address.param() else { return Field::default() };
        let help = match address {
            Address::Option(_) => translate(param.help).into(),
            _ => tr!("{help}\nKey: {key}", help = translate(param.help), key = param.key()),
        };
        let refusal = self.panel.refusal.as_ref().filter(|(refused, _)| *refused == address);
        let mut field = Field {
            address: address.clone(),
            label: translate(param.label).into(),
            help,
            unit: param.unit,
            can_reset: given.has(param)
                && !param.is_required
                && !matches!(param.value_type, ValueType::File),
            refusal: refusal.map(|(_, reason)| reason.clone()).unwrap_or_default(),
            ..Field::default()
        };
        let value = settings.value(param);
        field.control = match (param.value_type, &value) {
            (ValueType::Switch(_), _) => {
                field.chosen = (value == Value::Switch(true)).into();
                "switch"
            }
            (ValueType::Choice(choices), _) => {
                field.texts = choices.iter().map(|choice| translate(choice.label).into()).collect();
                field.chosen = choices
                    .iter()
                    .position(|choice| Value::Word(choice.word) == value)
                    .unwrap_or(0) as i32;
                "choice"
            }
            (ValueType::Several(_), _) => {
                self.describe_mistakes(&mut field);
                "choice"
            }
            (ValueType::Item, _) => {
                self.describe_only_light(&mut field);
                "choice"
            }
            (ValueType::Among(_), _) => {
                field.texts = param.counts().iter().map(u32::to_string).collect();
                field.chosen = param
                    .counts()
                    .iter()
                    .position(|count| count.into_value() == value)
                    .unwrap_or(0) as i32;
                "choice"
            }
            (ValueType::Points(_), _) => {
                let numbers = value.numbers();
                return Field {
                    control: "profile",
                    texts: self.graph_texts(&numbers),
                    numbers,
                    ..field
                };
            }
            (_, Value::Text(text)) => {
                field.texts = vec![text.to_string()];
                "text"
            }
            (_, Value::Image(source)) => {
                self.describe_image(source.as_ref(), &mut field);
                "image"
            }
            (ValueType::Shader, _) => {
                self.describe_shader(&value, &mut field);
                "shader"
            }
            (ValueType::Quad { is_color: true }, Value::Quad(color)) => {
                field.numbers = value.numbers();
                field.preview = swatch(color.truncate(), self.scene.render.get(&render::COLOR));
                "color"
            }
            (_, Value::File(path)) => {
                field.texts = vec![files::file_name(path)];
                "file"
            }
            (ValueType::Color(_), _) => {
                let is_as_shown = matches!(address, Address::Key(Table::Render, _));
                let space = if is_as_shown {
                    ColorSpace::Raw
                } else {
                    self.scene.render.get(&render::COLOR)
                };
                let color =
                    Color::from_value(&value).map(|color| color.resolve(space)).unwrap_or_default();
                field.numbers = color.to_array().into();
                field.preview = swatch(color, space);
                "color"
            }
            (_, Value::Quaternion(rotation)) => {
                field.numbers = object::euler_degrees(rotation.normalize()).to_array().into();
                "numbers"
            }
            _ => {
                field.numbers = value.numbers();
                "numbers"
            }
        };
        field.texts.extend(field.numbers.iter().map(|number| text::brief(*number)));
        field
    }

    fn describe_image(&self, source: Option<&ImageSource>, field: &mut Field) {
        field.texts = vec![match source {
            Some(ImageSource::File(path)) => files::file_name(path),
            Some(ImageSource::OfModel(embedded)) => files::file_name(embedded.name.as_ref()),
            Some(builtin) => builtin.to_string(),
            None => String::new(),
        }];
        let image = self
            .render_scene()
            .zip(source)
            .and_then(|(render_scene, source)| render_scene.images.get(source));
        if let Some(image) = image {
            field.preview = image.thumbnail.clone();
            field.refusal =
                image.problem.as_ref().map(|problem| problem.cause.clone()).unwrap_or_default();
        }
    }
}

fn swatch(color: glam::DVec3, space: ColorSpace) -> String {
    Hex::nearest(space.encode(color / color.max_element().max(1.0))).to_string()
}
