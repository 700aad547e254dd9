//! `--set PATH=VALUE`. It changes the parsed TOML, so the reader checks it like any other value.

use std::str::FromStr;

use toml_edit::{InlineTable, Item, Table, TableLike, Value};

use super::paths;
use crate::param::AnyParam;
use crate::problem::{Problem, Result};
use crate::scene::material::{FRAGMENT, GEOMETRY, MODEL, SCREEN, ShadingModel, UNIFORMS, VERTEX};
use crate::scene::{Scene, camera, find_named, model};
use crate::shapes::{self, Shape};
use crate::text::{excerpt, tr};

/// One `--set PATH=VALUE`: a change to one key of the parsed scene.
#[derive(Clone, Debug)]
pub struct Override {
    written: String,
    path: Vec<String>,
    value: Value,
}

impl FromStr for Override {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let malformed = || tr!("write PATH=VALUE, such as render.samples=1");
        let (path, value) = written.split_once('=').ok_or_else(malformed)?;
        let path = paths::steps(path);
        if path.iter().any(String::is_empty) {
            return Err(malformed());
        }
        let value = value.trim().parse().unwrap_or_else(|_| value.trim().into());
        Ok(Self { written: written.into(), path, value })
    }
}

impl Override {
    pub fn apply(&self, root: &mut Table) -> Result<()> {
        self.set(root, "", &self.path).map_err(|problem| problem.at(self.place()))?;
        // A `model` that the scene or a model file gives would keep the shader switched off.
        if self.material_key() == Some(FRAGMENT.key()) && self.value.as_str() != Some("") {
            let path = [&self.path[..self.path.len() - 1], &[MODEL.key().into()]].concat();
            Self { path, value: ShadingModel::Custom.word().into(), written: self.written.clone() }
                .apply(root)?;
        }
        Ok(())
    }

    /// A warning if this names a shader or a uniform, and the object in `scene` has no use for one.
    pub fn unused_shader_warning(&self, scene: &Scene) -> Option<Problem> {
        let shader_keys = [FRAGMENT.key(), VERTEX.key(), GEOMETRY.key(), SCREEN.key(), UNIFORMS];
        let key = self.material_key().filter(|key| shader_keys.contains(key))?;
        let names = Vec::from_iter(scene.objects.iter().map(|object| Some(object.name())));
        let object = &scene.objects[find_named("object", &self.path[1], &names).ok()?];
        let parts = object.parts.keys().map(|part| Some(&**part)).chain([None]);
        let mut materials = parts.map(|part| object.material_of(part));
        let is_used = materials.any(|material| material.get(&MODEL) == ShadingModel::Custom);
        (!is_used && self.value.as_str() != Some("")).then(|| {
            let cause =
                tr!("`{key}` has no effect, since the material is not a custom one.", key = key);
            Problem::new(cause, tr!("Set its `fragment` too, after any `model`.")).at(self.place())
        })
    }

    /// Whether the overridden key may have held the name of a file, or a table with one.
    pub fn may_displace_file(&self) -> bool {
        let is_top_level = self.path.len() == 1;
        is_top_level || self.value.is_str() || self.value.is_inline_table()
    }

    fn place(&self) -> String {
        format!("--set {}", excerpt(&self.written))
    }

    /// The key of an object's material, or of one of its parts, that the path leads through.
    fn material_key(&self) -> Option<&str> {
        match Vec::from_iter(self.path.iter().map(String::as_str))[..] {
            ["object", _, "material", key, ..] | ["object", _, "parts", _, key, ..] => Some(key),
            _ => None,
        }
    }

    fn set(&self, table: &mut dyn TableLike, table_name: &str, path: &[String]) -> Result<()> {
        match path {
            [] => {
                let entries = self.value.as_inline_table().ok_or_else(not_a_table(table_name))?;
                table.clear();
                for (key, value) in entries {
                    table.insert(key, Item::Value(value.clone()));
                }
            }
            [key] => {
                self.drop_displaced(table, table_name, key);
                table.remove(key);
                table.insert(key, Item::Value(self.value.clone()));
            }
            [list, item, rest @ ..]
                if table_name.is_empty() && ["object", "light", "track"].contains(&&**list) =>
            {
                self.set(find_item(table.get_mut(list), list, item)?, list, rest)?;
            }
            [key, rest @ ..] => {
                let child = table.entry(key).or_insert(InlineTable::new().into());
                self.set(child.as_table_like_mut().ok_or_else(not_a_table(key))?, key, rest)?;
            }
        }
        Ok(())
    }

    /// Removes the keys that the new value of `key` rules out, since a command line cannot delete a
    /// key.
    fn drop_displaced(&self, table: &mut dyn TableLike, table_name: &str, key: &str) {
        let shape = |word: Option<&str>| shapes::TYPE.parse(word?).ok().map(Shape::new);
        let keys = |params: Vec<&'static AnyParam>| {
            params.iter().map(|param| param.key()).collect::<Vec<_>>()
        };
        let old_shape = shape(table.get(shapes::TYPE.key()).and_then(Item::as_str));
        let [angles, look_at] = camera::AIMS.map(|aim| aim.map(|param| param.key()).to_vec());
        let displaced = match table_name {
            "camera" if angles.contains(&key) => look_at,
            "camera" if look_at.contains(&key) => angles,
            "object" if key == model::FILE.key() && table.contains_key("shape") => {
                vec!["shape", "parts"]
            }
            "object" if key == "shape" && table.contains_key(model::FILE.key()) => {
                [keys(model::PARAMS.into()), vec!["parts", "nodes"]].concat()
            }
            "shape" if key == shapes::TYPE.key() => {
                let [mut old, new] = [old_shape, shape(self.value.as_str())]
                    .map(|shape| shape.map(|shape| shape.params()).unwrap_or_default());
                old.retain(|old| !new.iter().any(|new| new.is_like(old)));
                keys(old)
            }
            "shape" => old_shape.map(|shape| keys(shape.exclusive_with(key))).unwrap_or_default(),
            _ => Vec::new(),
        };
        for key in displaced {
            table.remove(key);
        }
    }
}

fn not_a_table(key: &str) -> impl FnOnce() -> Problem {
    move || {
        Problem::new(
            tr!("The path does not fit the scene at `{key}`.", key = excerpt(key)),
            tr!(
                "End it at a key and give that key's whole value, such as object.0.position=[0,1,0]."
            ),
        )
    }
}

fn find_item<'a>(
    list: Option<&'a mut Item>,
    list_name: &str,
    wanted: &str,
) -> Result<&'a mut dyn TableLike> {
    let mut tables: Vec<&mut dyn TableLike> = match list {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(values))) => values
            .iter_mut()
            .filter_map(Value::as_inline_table_mut)
            .map(|table| table as _)
            .collect(),
        _ => Vec::new(),
    };
    let names: Vec<Option<&str>> =
        tables.iter().map(|table| table.get("name").and_then(Item::as_str)).collect();
    find_named(list_name, wanted, &names).map(|index| tables.swap_remove(index))
}
