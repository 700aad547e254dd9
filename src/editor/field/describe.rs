//! Makes a parameter's row from its declaration and its value.

use glam::{DQuat, DVec3};

use super::entry::FieldEntry;
use super::graph::Graph;
use super::outline;
use super::row::{Address, Control, Field, KeyframeState};
use crate::color::{ColorSpace, Hex};
use crate::edit::Table;
use crate::editor::document::{Document, references, render_keys};
use crate::formats::files;
use crate::frame::RenderScene;
use crate::param::{AnyParam, Color, ImageSource, ParamType, Settings, Value, ValueType};
use crate::scene::{PARENT, Target, model, object, render, track};
use crate::shapes::{FONT, HOLES, OUTLINE, SVG};
use crate::text::{number, tr, translate};

/// The values of one table, from which its parameters' rows are made.
#[derive(Clone, Copy)]
pub struct ParamTable<'a> {
    /// The keys that are set, and so can be reset.
    pub given: &'a Settings,
    /// The `given` keys plus the defaults that depend on other keys.
    pub complete: &'a Settings,
    pub entry: &'a FieldEntry,
    pub document: &'a Document,
}

impl ParamTable<'_> {
    /// The row for `param`, which is the parameter at `address`.
    pub fn field(&self, address: Address, param: &AnyParam) -> Field {
        let value = self.complete.value(param);
        let control = self.control(&address, param, &value);
        let help = match address {
            Address::Option(_) => translate(param.help).into(),
            _ => tr!("{help}\nKey: {key}", help = translate(param.help), key = param.key()),
        };
        let load_error = self.document.render_scene().and_then(|render_scene| match &control {
            Control::Image { .. } => image_error(render_scene, &value),
            Control::ShaderFile(name) => shader_error(render_scene, &value, name),
            _ if matches!(address, Address::Key(Table::Shape(_), _)) => {
                shape_error(render_scene, self.given, param)
            }
            _ => None,
        });
        let refusal = self.entry.refusal_of(&address).or(load_error).unwrap_or_default().into();
        let can_reset = self.given.has(param)
            && !param.is_required
            && !matches!(control, Control::ModelFile(_));
        let target = address.target().filter(|_| track::can_animate(param));
        let keyframe = target.map(|target| (value, self.keyframe_state(&target)));
        let field = Field::new(address, translate(param.label).into(), control);
        Field { help, unit: param.unit, can_reset, refusal, keyframe, ..field }
    }

    fn keyframe_state(&self, target: &Target) -> KeyframeState {
        match self.document.scene().track(target).map(|track| track.find(self.document.time())) {
            None => KeyframeState::NoTrack,
            Some(Err(_)) => KeyframeState::BetweenKeyframes,
            Some(Ok(_)) => KeyframeState::AtKeyframe,
        }
    }

    fn control(&self, address: &Address, param: &AnyParam, value: &Value) -> Control {
        let scene = self.document.scene();
        let space = scene.render.get(&render::COLOR);
        let choice = |(labels, chosen): (Vec<String>, usize)| Control::Choice { labels, chosen };
        match (param.value_type, value) {
            (ValueType::Switch(_), _) => Control::Switch(*value == Value::Switch(true)),
            (ValueType::Choice(choices), _) => {
                let chosen = choices.iter().position(|choice| Value::Word(choice.word) == *value);
                let labels = choices.iter().map(|choice| translate(choice.label).into());
                choice((labels.collect(), chosen.unwrap_or(0)))
            }
            (ValueType::Among(_), _) => {
                let counts = param.counts();
                let chosen = counts.iter().position(|count| count.into_value() == *value);
                choice((counts.iter().map(u32::to_string).collect(), chosen.unwrap_or(0)))
            }
            (ValueType::Several(_), _) => choice(render_keys::mistake_choices(scene)),
            (ValueType::Item, _) if *param == PARENT => {
                choice(references::parent_choices(self.document))
            }
            (ValueType::Item, _) if *param == model::CLIP => {
                choice(references::clip_choices(self.document))
            }
            (ValueType::Item, _) if model::PARAMS.contains(&param) => {
                choice(references::alternative_choices(self.document, param))
            }
            (ValueType::Item, _) => choice(render_keys::light_choices(self.document)),
            _ if *param == OUTLINE => {
                let contours = outline::contours(self.complete);
                let graph = Graph::new(&contours.concat(), false, self.entry.drag_start());
                let positions = outline::handles(&contours)
                    .into_iter()
                    .map(|point| graph.position_of(point))
                    .collect();
                Control::Outline { contours, positions }
            }
            _ if *param == HOLES => Control::Button(tr!("Add a hole")),
            _ if *param == SVG => {
                Control::SvgFile(value.path().map(files::file_name).unwrap_or_default())
            }
            _ if *param == FONT => {
                Control::FontFile(value.path().map(files::file_name).unwrap_or_default())
            }
            (ValueType::Formula(_), _) => Control::Formulas(vec![formula_text(value)]),
            (ValueType::Interval(_), Value::List(ends)) => {
                Control::Formulas(ends.iter().map(formula_text).collect())
            }
            (_, Value::Points(points)) => {
                let graph = Graph::new(points, true, self.entry.drag_start());
                let positions = points.iter().map(|point| graph.position_of(*point)).collect();
                Control::Profile { points: points.to_vec(), positions }
            }
            (_, Value::Text(text)) => Control::Text(text.to_string()),
            (_, Value::Image(source)) => {
                let image = self.document.render_scene().zip(source.as_ref());
                let image =
                    image.and_then(|(render_scene, source)| render_scene.images.get(source));
                Control::Image {
                    name: source.as_ref().map(image_name).unwrap_or_default(),
                    thumbnail: image.map(|image| image.thumbnail.clone()).unwrap_or_default(),
                }
            }
            (ValueType::Shader, Value::File(path)) => Control::ShaderFile(files::file_name(path)),
            (ValueType::Shader, Value::Word(builtin)) => Control::ShaderFile((*builtin).into()),
            (_, Value::File(path)) => Control::ModelFile(files::file_name(path)),
            (ValueType::Quad { is_color: true }, Value::Quad(color)) => Control::Color {
                channels: value.numbers(),
                swatch: swatch(color.truncate(), space),
            },
            (ValueType::Color(_), _) => {
                // The colours of `[render]` are given as they are shown.
                let is_as_shown = matches!(address, Address::Key(Table::Render, _));
                let space = if is_as_shown { ColorSpace::Raw } else { space };
                let color =
                    Color::from_value(value).map_or(DVec3::ZERO, |color| color.resolve(space));
                Control::Color { channels: color.to_array().into(), swatch: swatch(color, space) }
            }
            _ => Control::Numbers(shown_numbers(value)),
        }
    }
}

/// The numbers of a value's input boxes. A rotation has three angles, however it was written.
pub fn shown_numbers(value: &Value) -> Vec<f64> {
    match DQuat::from_value(value)
        .filter(|_| matches!(value, Value::Quaternion(_) | Value::AxisAngle(..)))
    {
        Some(rotation) => object::euler_degrees(rotation).to_array().into(),
        None => value.numbers(),
    }
}

pub fn image_name(source: &ImageSource) -> String {
    match source {
        ImageSource::File(path) => files::file_name(path),
        ImageSource::OfModel(embedded) => files::file_name(embedded.name.as_ref()),
        ImageSource::Builtin(_) => source.to_string(),
    }
}

fn image_error<'a>(render_scene: &'a RenderScene, value: &Value) -> Option<&'a str> {
    let Value::Image(Some(source)) = value else { return None };
    Some(&render_scene.images.get(source)?.problem.as_ref()?.cause)
}

fn shape_error<'a>(
    render_scene: &'a RenderScene,
    shape: &Settings,
    param: &AnyParam,
) -> Option<&'a str> {
    let mut errors = render_scene.errors.iter();
    errors
        .find(|(culprit, _)| *culprit == shape.culprit(param.key()))
        .map(|(_, problem)| &problem.cause[..])
}

fn formula_text(value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        _ => value.numbers().into_iter().map(number).collect(),
    }
}

/// The shader's error. Its message may have been closed while the picture is still an older one.
fn shader_error<'a>(render_scene: &'a RenderScene, value: &Value, name: &str) -> Option<&'a str> {
    let is_here = |place: &String| !name.is_empty() && place.contains(name);
    let (_, problem) = (render_scene.errors.iter())
        .find(|(shader, problem)| problem.place.as_ref().map_or(shader == value, is_here))?;
    Some(&problem.cause)
}

fn swatch(color: DVec3, space: ColorSpace) -> Hex {
    Hex::nearest(space.encode(color / color.max_element().max(1.0)))
}
