//! How a scene's text refers to its own parts: parents by name or index, and keys by `--set` paths.

use foldhash::HashMap;
use toml_edit::Key;
use toml_writer::ToTomlKey;

use crate::param::{AnyParam, ItemRef, Name, Value, ValueType};
use crate::problem::{Problem, Result};
use crate::scene::material::{UNIFORMS, uniform_param};
use crate::scene::{Id, NameIndex, Object, Scene, Table, Target, camera, light, render, track};
use crate::shapes::Shape;
use crate::text::{excerpt, suggest, tr};

/// The steps of a path. Quotes are needed only for a name with a dot in it.
pub fn steps(path: &str) -> Vec<String> {
    match Key::parse(path) {
        Ok(keys) => keys.iter().map(|key| key.get().into()).collect(),
        Err(_) => path.split('.').map(|step| step.trim().into()).collect(),
    }
}

/// Turns the references of one scene's text into IDs, and back.
pub struct References<'a> {
    scene: &'a Scene,
    objects: NameIndex<'a>,
    lights: NameIndex<'a>,
    /// The index of each object and light in its list.
    indices: HashMap<Id, usize>,
}

impl<'a> References<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let objects = scene.objects.iter().map(|object| object.id).zip(0..);
        let lights = scene.lights().iter().map(|light| light.id).zip(0..);
        Self {
            scene,
            objects: NameIndex::new("object", scene.objects.iter().map(|object| &object.settings)),
            lights: NameIndex::new("light", scene.lights().iter().map(|light| &light.settings)),
            indices: objects.chain(lights).collect(),
        }
    }

    pub fn parent(&self, item: &ItemRef) -> Result<Id> {
        Ok(self.scene.objects[self.objects.find(item)?].id)
    }

    /// The value of `parent`: the object's name, or its index if the name is not unique.
    pub fn spell_parent(&self, id: Id) -> Option<Value> {
        let index = *self.indices.get(&id)?;
        let name = self.objects.unique_name(index);
        Some(name.map_or(Value::Number(index as f64), |name| Value::Text(name.into())))
    }

    pub fn target(&self, path: &str) -> Result<Target> {
        let steps = steps(path);
        let steps = Vec::from_iter(steps.iter().map(String::as_str));
        let (table, params, key) = match steps[..] {
            ["camera", ref key @ ..] => (None, camera::PARAMS.into(), key),
            ["render", ref key @ ..] => (Some(Table::Render), render::PARAMS.into(), key),
            ["light", name, ref key @ ..] => {
                let id = self.scene.lights()[self.lights.find_step(name)?].id;
                (Some(Table::Light(id)), light::PARAMS.into(), key)
            }
            ["object", name, ref rest @ ..] => {
                let object = &self.scene.objects[self.objects.find_step(name)?];
                let (table, key) = match rest {
                    ["shape", key @ ..] => (Table::Shape(object.id), key),
                    ["material", key @ ..] => (Table::Material(object.id, None), key),
                    ["parts", part, key @ ..] => {
                        (Table::Material(object.id, Some(part_name(object, part)?)), key)
                    }
                    key => (Table::Object(object.id), key),
                };
                let params = object.params_of(&table);
                (Some(table), params, key)
            }
            _ => (None, Vec::new(), &[][..]),
        };
        let cause = || {
            tr!(
                "The track's target `{path}` is no number, vector or colour of the scene.",
                path = excerpt(path)
            )
        };
        let mut params = params.into_iter().filter(|param| track::can_animate(param));
        let param = match key {
            [UNIFORMS, name @ ..]
                if !name.is_empty()
                    && matches!(table, Some(Table::Material(..)))
                    && params.clone().count() > 0 =>
            {
                uniform_param(&name.join("."), ValueType::Uniform)
            }
            [key] if params.clone().count() > 0 => {
                let known = params.clone().map(AnyParam::key);
                let found = params.find(|param| param.key() == *key);
                found.ok_or_else(|| Problem::new(cause(), suggest(key, known)))?.clone()
            }
            _ => {
                let cure = tr!(
                    "Write a path to a whole key, such as object.Ball.position, light.Lamp.color or camera.fov."
                );
                return Err(Problem::new(cause(), cure));
            }
        };
        Ok(Target { table, param })
    }

    pub fn spell_target(&self, target: &Target) -> String {
        let item = |list: &str, names: &NameIndex, id: &Id| {
            let index = self.indices[id];
            let name =
                names.unique_name(index).map_or(index.to_string(), |name| name.to_toml_key());
            format!("{list}.{name}")
        };
        let object = |id| item("object", &self.objects, id);
        let table = match &target.table {
            None => "camera".into(),
            Some(Table::Render) => "render".into(),
            Some(Table::Light(id)) => item("light", &self.lights, id),
            Some(Table::Object(id)) => object(id),
            Some(Table::Shape(id)) => object(id) + ".shape",
            Some(Table::Material(id, None)) => object(id) + ".material",
            Some(Table::Material(id, Some(part))) => {
                format!("{}.parts.{}", object(id), part.to_toml_key())
            }
        };
        let key = Vec::from_iter(target.param.key().split('.').map(|step| step.to_toml_key()));
        format!("{table}.{}", key.join("."))
    }
}

/// The key of the object's part called `name`. A model accepts any name, since its parts are not
/// known before it is loaded.
pub fn part_name(object: &Object, name: &str) -> Result<Name> {
    let Some(kind) = object.shape.as_ref().map(Shape::kind) else {
        return Ok(object.part_key(name).cloned().unwrap_or(name.into()));
    };
    let words = || kind.parts.iter().map(|part| part.word);
    words().find(|word| word.eq_ignore_ascii_case(name)).map(Name::Static).ok_or_else(|| {
        Problem::new(
            tr!("A {shape} has no part `{part}`.", shape = kind.name.word, part = excerpt(name)),
            match kind.parts {
                [] => tr!("It is one piece, so use [object.material]."),
                _ => suggest(name, words()),
            },
        )
    })
}
