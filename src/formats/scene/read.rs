//! Reads parsed TOML into a validated scene.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

use toml_edit::{Item, Table, TableLike};

use super::node::{Node, Result};
use super::paths::{References, part_name};
use super::{SourceSpans, VERSION, tracks, value};
use crate::param::{AnyParam, Param, ParamType, Settings, Value, ValueType};
use crate::problem::Problem;
use crate::scene::material::{ShadingModel, UNIFORMS, uniform_param};
use crate::scene::{self, Light, Object, PARENT, Scene, camera, light, model, object, render};
use crate::shapes::{self, Shape};
use crate::text::{self, excerpt, suggest, tr};

struct SceneReader<'a> {
    folder: &'a Path,
    /// The folder of the symbolic link that the scene was opened through.
    link_folder: Option<&'a Path>,
    mentions: SourceSpans,
}

pub fn scene(
    root: &Table,
    folder: &Path,
    link_folder: Option<&Path>,
) -> Result<(Scene, SourceSpans)> {
    let root = Node { table: root, name: "scene", span: Some(0..0) };
    check_version(&root)?;
    let mut reader = SceneReader { folder, link_folder, mentions: SourceSpans::default() };
    reader.settings(&root, &[], &["version", "camera", "render", "object", "light", "track"])?;

    let mut scene = Scene::default();
    if let Some(node) = root.child("camera")? {
        let settings = reader.settings(&node, camera::PARAMS, &[])?;
        node.blame_rule(camera::check(&settings))?;
        scene.camera = Some(settings);
    }
    if let Some(node) = root.child("render")? {
        scene.render = reader.settings(&node, render::PARAMS, &[])?;
    }
    let objects = root.list("object")?.unwrap_or_default();
    scene::check_object_count(objects.len()).map_err(|problem| root.blame("object", problem))?;
    scene.objects = objects.iter().map(|node| reader.object(node)).collect::<Result<_>>()?;
    let lights = root.list("light")?;
    if let Some(nodes) = &lights {
        scene::check_light_count(nodes.len()).map_err(|problem| root.blame("light", problem))?;
        scene.lights = Some(nodes.iter().map(|node| reader.light(node)).collect::<Result<_>>()?);
        scene.check_shadow_count().map_err(|problem| root.blame("light", problem))?;
    }
    resolve_parents(&mut scene, &objects, &lights.unwrap_or_default())?;
    tracks::read(&root, &mut scene)?;
    Ok((scene, reader.mentions))
}

/// Turns each `parent` key into the ID of the object that it names.
fn resolve_parents(scene: &mut Scene, objects: &[Node], lights: &[Node]) -> Result<()> {
    let references = LazyCell::new(|| References::new(scene));
    let of_objects = scene.objects.iter().map(|object| &object.settings);
    let all = of_objects.chain(scene.lights().iter().map(|light| &light.settings));
    let parents = all.zip(objects.iter().chain(lights)).map(|(settings, node)| {
        let parent = settings.get(&PARENT).map(|item| references.parent(&item));
        parent.transpose().map_err(|problem| node.blame(PARENT.key(), problem))
    });
    let mut parents = parents.collect::<Result<Vec<_>>>()?.into_iter();
    drop(references);
    for object in scene.objects.iter_mut().map(Arc::make_mut) {
        object.settings.unset(&PARENT);
        object.parent = parents.next().flatten();
    }
    for light in scene.lights.iter_mut().flatten().map(Arc::make_mut) {
        light.settings.unset(&PARENT);
        light.parent = parents.next().flatten();
    }
    scene.check_hierarchy().map_err(|(index, problem)| objects[index].blame(PARENT.key(), problem))
}

/// Reads a `shape` table that is not part of a scene.
pub fn read_shape(table: &dyn TableLike) -> crate::problem::Result<Shape> {
    let mut reader =
        SceneReader { folder: Path::new(""), link_folder: None, mentions: SourceSpans::default() };
    reader.shape(&Node { table, name: "shape", span: None }).map_err(|error| error.problem)
}

fn check_version(root: &Node) -> Result<()> {
    let cure = tr!("Start the file with `version = 1`.");
    let problem = match root.table.get("version") {
        None => Problem::new(tr!("The scene has no `version`."), cure),
        Some(item) => match item.as_value().and_then(value::number) {
            Some(VERSION) => return Ok(()),
            Some(newer) if newer > VERSION => Problem::new(
                tr!(
                    "The scene has `version` {found}, which is newer than this program's {known}.",
                    found = text::number(newer),
                    known = VERSION
                ),
                tr!("Update Shapelight to open it."),
            ),
            _ => Problem::new(value::cannot_be("version", item), cure),
        },
    };
    Err(root.blame("version", problem))
}

impl SceneReader<'_> {
    fn object(&mut self, node: &Node) -> Result<Arc<Object>> {
        let settings =
            self.settings(node, &Object::params(), &["shape", "material", "parts", "nodes"])?;
        node.blame_rule(object::check(&settings))?;
        let shape = node.child("shape")?.map(|shape| self.shape(&shape)).transpose()?;
        let mut model_keys = model::PARAMS.iter().map(|param| param.key()).chain(["nodes"]);
        let of_model = model_keys.find(|key| node.table.contains_key(key));
        let has_material = ["material", "parts"].iter().any(|key| node.table.contains_key(key));
        match (&shape, of_model) {
            (Some(_), Some(key)) => {
                let cause =
                    tr!("`{key}` is for a model, and this object has a `shape`.", key = key);
                return Err(node.blame(key, Problem::new(cause, tr!("Leave one of them out."))));
            }
            (None, _) if !settings.has(&model::FILE) && (has_material || of_model.is_some()) => {
                let cure = tr!(
                    "Add a line such as shape = {{ type = \"box\" }} or file = \"part.stl\". A group has only a name, a parent and a transform."
                );
                return Err(node.blame(
                    "shape",
                    Problem::new(tr!("This object has no `shape` and no `file`."), cure),
                ));
            }
            _ if settings.has(&object::COMBINE) && (shape.is_some() || of_model.is_some()) => {
                return Err(node.blame(
                    object::COMBINE.key(),
                    Problem::new(
                        tr!("`combine` is for a group, which has no `shape` and no `file`."),
                        tr!("Put it on an [[object]] of its own, and make that the `parent` of the solids."),
                    ),
                ));
            }
            _ => {}
        }
        if settings.has(&object::COMBINE) {
            self.mention_keys(node, &settings, &[&object::COMBINE]);
        }
        let mut object = Object { settings, ..Object::new(shape) };
        let material_params = object.material_params();
        if let Some(node) = node.child("material")? {
            object.material = self.material(&node, &material_params)?;
        }
        if let Some(parts) = node.child("parts")? {
            for (name, item) in parts.table.iter() {
                if let Some(word) = object.part_key(name) {
                    let cause = tr!("The part `{part}` is given twice.", part = excerpt(word));
                    return Err(
                        parts.blame_key(name, Problem::new(cause, tr!("Join the two tables.")))
                    );
                }
                let part =
                    part_name(&object, name).map_err(|problem| parts.blame_key(name, problem))?;
                let settings = self.material(&parts.table_at(name, item)?, &material_params)?;
                object.parts.insert(part, settings);
            }
        }
        if let Some(nodes) = node.child("nodes")? {
            for (name, item) in nodes.table.iter() {
                let settings =
                    self.settings(&nodes.table_at(name, item)?, model::NODE_PARAMS, &[])?;
                object.nodes.insert(name.into(), settings);
            }
        }
        Ok(Arc::new(object))
    }

    fn material(&mut self, node: &Node, params: &[&AnyParam]) -> Result<Settings> {
        let mut material = self.settings(node, params, &[UNIFORMS])?;
        if let Some(uniforms) = node.child(UNIFORMS)? {
            self.uniforms(&uniforms, "", &mut material)?;
        }
        Ok(material)
    }

    /// Reads a table of uniforms, whose names get `prefix`. A nested table is a GLSL struct.
    fn uniforms(&mut self, node: &Node, prefix: &str, material: &mut Settings) -> Result<()> {
        for (key, item) in node.table.iter() {
            if item.is_table_like() {
                self.uniforms(&node.table_at(key, item)?, &format!("{prefix}{key}."), material)?;
                continue;
            }
            let param = uniform_param(&format!("{prefix}{key}"), ValueType::Uniform);
            let value = self.value(&param, item).map_err(|problem| node.blame(key, problem))?;
            let image = matches!(value, Value::Image(_)).then(|| value.clone());
            for named in image.into_iter().chain([Value::Text(param.key().into())]) {
                self.mentions.0.entry(named).or_insert_with(|| item.span());
            }
            material.set_value(&param, value);
        }
        Ok(())
    }

    fn shape(&mut self, node: &Node) -> Result<Shape> {
        let kind = Shape::new(self.required(node, &shapes::TYPE)?);
        let name = kind.kind().name.word;
        let shape =
            Shape { settings: self.settings(&Node { name, ..node.clone() }, &kind.params(), &[])? };
        node.blame_rule(shape.check())?;
        if shape.is_free_form() {
            self.mention_keys(node, &shape.settings, &shape.geometry_params());
        }
        Ok(shape)
    }

    /// Records where the keys stand that are to blame if their mesh cannot be built.
    fn mention_keys(&mut self, node: &Node, settings: &Settings, params: &[&AnyParam]) {
        for key in params.iter().map(|param| param.key()) {
            let span = node.table.get(key).map_or(node.span.clone(), |item| item.span());
            self.mentions.0.entry(settings.culprit(key)).or_insert(span);
        }
    }

    fn light(&mut self, node: &Node) -> Result<Arc<Light>> {
        let settings = self.settings(node, light::PARAMS, &[])?;
        self.required(node, &light::TYPE)?;
        node.blame_rule(light::check(&settings))?;
        Ok(Arc::new(Light::new(settings)))
    }

    /// Reads one value. A file that is missing beside the scene is looked for beside the scene's
    /// symbolic link, from where release 0.1.0 saved paths. The next save writes the path from the
    /// scene's folder.
    fn value(&self, param: &AnyParam, item: &Item) -> crate::problem::Result<Value> {
        let value = value::read(param, item, self.folder)?;
        let is_missing =
            |value: &Value| value.path().is_some_and(|path| !crate::formats::files::exists(path));
        let link_folder = self.link_folder.filter(|_| is_missing(&value));
        let beside_link = link_folder.map(|folder| value::read(param, item, folder)).transpose()?;
        Ok(beside_link.filter(|value| !is_missing(value)).unwrap_or(value))
    }

    fn required<T: ParamType>(&self, node: &Node, param: &Param<T>) -> Result<T> {
        let found = match node.table.get(param.key()) {
            Some(item) => value::read(param, item, self.folder),
            None => {
                if let Some((key, _)) =
                    node.table.iter().find(|(key, _)| text::resembles(key, param.key()))
                {
                    return Err(node.unknown_key(key, [param.key()]));
                }
                Err(Problem::new(
                    tr!("This {table} has no `{key}`.", table = node.name, key = param.key()),
                    suggest("", param.choices().iter().map(|choice| choice.word)),
                ))
            }
        };
        found.map(|value| param.typed(&value)).map_err(|problem| node.blame(param.key(), problem))
    }

    /// Reads `params`, and refuses every other key that is not in `nested`.
    fn settings(&mut self, node: &Node, params: &[&AnyParam], nested: &[&str]) -> Result<Settings> {
        let mut settings = Settings::default();
        for (key, item) in node.table.iter().filter(|(key, _)| !nested.contains(key)) {
            let Some(param) = params.iter().find(|param| param.key() == key) else {
                let known = params.iter().map(|param| param.key()).chain(nested.iter().copied());
                return Err(node.unknown_key(key, known));
            };
            let value = self.value(param, item).map_err(|problem| node.blame(key, problem))?;
            if matches!(value, Value::Image(Some(_)) | Value::File(_))
                || value == ShadingModel::Custom.into_value()
            {
                self.mentions.0.entry(value.clone()).or_insert_with(|| item.span());
            }
            settings.set_value(param, value);
        }
        Ok(settings)
    }
}
