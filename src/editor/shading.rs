//! Custom materials in the window: giving an object shaders, their fields, and editing their files.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Editor;
use super::fields::{Address, Field};
use super::form::Purpose;
use super::job::Job;
use crate::edit::Table;
use crate::export::ShaderExport;
use crate::formats::files;
use crate::formats::shader::{ShaderPair, path_of};
use crate::frame::{Custom, Shader, TextureSlot};
use crate::param::{AnyParam, Choice, Name, Settings, Value, ValueType, params};
use crate::problem::{Problem, Result};
use crate::scene::material::{self, MODEL, ShadingModel};
use crate::scene::{Id, Object, render};
use crate::shader::{Control, Input, MaterialProperty};
use crate::text::{tr, translate};

pub const SECTION: Choice = Choice::new("uniforms", "Uniforms");
pub const COMMAND: &str = "edit-shader";
/// The most uniforms that the sidebar lists, since more would be slow to open. The others can be
/// set in the scene file.
const MAX_FIELDS: usize = 200;

/// Opens shader files in the user's text editor, and holds the jobs that do so.
pub struct Shading {
    /// The program that opens a file as the desktop would.
    opener: Option<PathBuf>,
    openings: Vec<Option<Job<()>>>,
}

impl Shading {
    pub fn new(opener: Option<PathBuf>) -> Self {
        Self { opener, openings: Vec::new() }
    }
}

/// Whether a key of the material reaches the shader, or has an effect whatever the shader is.
pub fn is_read(shader: &Shader, param: &AnyParam) -> bool {
    let traits = [
        (material::AMBIENT.erased(), MaterialProperty::Ambient),
        (material::DIFFUSE.erased(), MaterialProperty::Diffuse),
        (material::SPECULAR.erased(), MaterialProperty::Specular),
        (material::SHININESS.erased(), MaterialProperty::Shininess),
        (material::EMISSIVE.erased(), MaterialProperty::Emissive),
    ];
    if let Some((_, property)) = traits.into_iter().find(|(key, _)| *key == param) {
        return shader.inputs().any(|input| input == Input::Material(property));
    }
    match TextureSlot::ALL.into_iter().find(|slot| param == slot.map_param(ShadingModel::Custom)) {
        Some(slot) => shader.samples(slot),
        None if params![material::FILTER, material::WRAP].contains(&param) => shader.has_samplers(),
        None if params![material::UV_SCALE, material::UV_ROTATION, material::UV_OFFSET]
            .contains(&param) =>
        {
            shader.reads_uvs()
        }
        None => true,
    }
}

pub fn shader_button(material: &Settings) -> Option<Field> {
    let (text, help) = match shader_files(material) {
        Some(_) => (tr!("Open in Editor"), tr!("Opens the shader's files in your text editor.")),
        None => (
            tr!("Edit as Shader…"),
            tr!("Writes the material as GLSL files, and opens them in your text editor."),
        ),
    };
    let address = Address::Command(COMMAND);
    let texts = vec![text];
    is_editable(material).then(|| Field {
        address,
        control: "button",
        label: "GLSL".into(),
        help,
        texts,
        ..Field::default()
    })
}

/// The shader files of a custom material, or `None` unless all its shaders are files.
fn shader_files(material: &Settings) -> Option<Vec<PathBuf>> {
    let ShaderPair { vertex, fragment } = ShaderPair::in_use(material)?;
    vertex.iter().chain([&fragment?]).map(|shader| path_of(shader).map(Into::into)).collect()
}

fn is_editable(material: &Settings) -> bool {
    match material.get(&MODEL) {
        ShadingModel::Custom => ShaderPair::of(material).fragment.is_some(),
        model => matches!(model, ShadingModel::Phong | ShadingModel::Blinn),
    }
}

impl Editor {
    /// Assigns a fragment shader. As with a dropped file, the vertex shader of the same name comes
    /// along.
    pub(super) fn pick_fragment_shader(&mut self, id: Id, part: Option<&str>, path: &Path) {
        let name = tr!("Change {field}", field = translate(material::FRAGMENT.label));
        self.command(name, |scene| {
            let Some(object) = scene.object_mut(id) else { return Ok(()) };
            let pair = ShaderPair::of(&object.material_of(part)).with_files(&[path.into()])?;
            object.assign_shaders(part, pair);
            Ok(())
        });
    }

    /// The custom material with the scene's current values, which the render scene may not have
    /// yet.
    pub(super) fn custom_of(&self, material: &Settings) -> Option<Custom> {
        Custom::new(material, self.scene.render.get(&render::COLOR), &self.shown.as_ref()?.assets)
    }

    pub(super) fn uniform_fields(
        &self,
        table: &Table,
        given: &Settings,
        custom: &Custom,
    ) -> Vec<Field> {
        let field = |Control { name, param, help, has_range, .. }: &Control| {
            let mut field =
                self.field_of(Address::Key(table.clone(), param.clone()), given, &custom.values);
            if let (&[number], true) = (&field.numbers[..], has_range) {
                let fraction = ((number - param.min) / (param.max - param.min)).clamp(0.0, 1.0);
                (field.control, field.chosen) = ("slider", (fraction * 1000.0) as i32);
            }
            let error =
                custom.errors.iter().find(|(named, _)| *named == Value::Text(param.key().into()));
            field.refusal.extend(error.map(|(_, problem)| problem.sentences()));
            Field {
                label: name.clone(),
                help: format!("{help}{}", field.help).trim().into(),
                ..field
            }
        };
        let stray = |name: &String| {
            let param = material::uniform_param(name, ValueType::Uniform);
            given.has(&param).then(|| Field {
                address: Address::Key(table.clone(), param),
                control: "fact",
                label: name.clone(),
                texts: vec![tr!("Not in the shader")],
                can_reset: true,
                ..Field::default()
            })
        };
        let fields = custom.shader().into_iter().flat_map(Shader::controls).map(field);
        fields.chain(custom.strays.iter().filter_map(stray)).take(MAX_FIELDS).collect()
    }

    pub(super) fn describe_shader(&self, named: &Value, field: &mut Field) {
        field.texts = vec![match named {
            Value::File(path) => files::file_name(path),
            Value::Word(name) => (*name).into(),
            _ => String::new(),
        }];
        // The message may have been closed, and the picture is still an older one.
        let mut errors =
            self.render_scene().into_iter().flat_map(|render_scene| &render_scene.errors);
        let is_here =
            |place: &String| !field.texts[0].is_empty() && place.contains(&field.texts[0]);
        let error = errors
            .find(|(shader, problem)| problem.place.as_ref().map_or(shader == named, is_here));
        field.refusal.extend(error.map(|(_, problem)| problem.cause.clone()));
    }

    fn shown_material(&self) -> Option<(&Object, Option<Name>, Settings)> {
        let object = self.selected_object()?;
        let part = self.shown_part(object);
        let material = self.complete_material(object, part.as_deref());
        Some((object, part, material))
    }

    pub(super) fn can_edit_shader(&self) -> bool {
        self.shown_material().is_some_and(|(.., material)| is_editable(&material))
    }

    pub(super) fn edit_shader(&mut self) {
        match self.shown_material().and_then(|(.., material)| shader_files(&material)) {
            Some(paths) => self.open_in_editor(paths),
            None => self.open_form(Purpose::Shader),
        }
    }

    pub(super) fn written_shaders(&self) -> Result<ShaderExport> {
        let Some(((object, part, material), shown)) = self.shown_material().zip(self.built())
        else {
            return Err(Problem::new(
                tr!("There is no picture yet."),
                tr!("Wait for it, or cancel it."),
            ));
        };
        if let Some(pair) = ShaderPair::in_use(&material) {
            return ShaderExport::copy_of(&pair);
        }
        // A part with a shading model of its own keeps it.
        let is_covered = |index| match (&part, self.part_at(object, index)) {
            (Some(_), name) => name == part,
            (None, name) => name
                .and_then(|name| object.parts.get(&name))
                .is_none_or(|settings| !settings.has(&material::MODEL)),
        };
        ShaderExport::new(&shown.render_scene, &self.navigator.pose.camera, object.id, is_covered)
    }

    pub(super) fn save_shaders(
        &mut self,
        shaders: ShaderExport,
        fragment: &Path,
        is_forced: bool,
    ) -> Result<()> {
        let Some((id, part)) = self.shown_material().map(|(object, part, _)| (object.id, part))
        else {
            return Ok(());
        };
        // No model names a shader.
        shaders.save(fragment, &self.overwrite_policy(is_forced)?.without_reading_models())?;
        let paths = shaders.paths(fragment);
        let mut named = paths.iter().rev().map(|path| Value::File(path.as_path().into()));
        let pair = ShaderPair { fragment: named.next(), vertex: named.next() };
        self.edit(tr!("Edit as Shader"), |scene| {
            if let Some(object) = scene.object_mut(id) {
                object.assign_shaders(part.as_deref(), pair);
            }
            Ok(())
        })?;
        shaders.notices.into_iter().for_each(|notice| self.warn(notice));
        self.news = Some(tr!("Saved {name}", name = fragment.display()));
        self.open_in_editor(paths);
        Ok(())
    }

    pub(super) fn drop_shaders(&mut self, id: Id, paths: &[PathBuf]) {
        let name = tr!("Drop a Shader on {name}", name = self.name_of(id));
        self.command(name, |scene| scene.take_shader_files(paths, |other| other == id));
        self.select(Some(id));
    }

    /// The value for a colour picked in `field`. A `vec4` keeps its alpha.
    pub(super) fn picked_color(&self, field: &Field, hex: crate::color::Hex) -> Value {
        match (field.address.param().map(|param| param.value_type), &field.numbers[..]) {
            (Some(ValueType::Quad { .. }), &[.., alpha]) => {
                let color = self.scene.render.get(&render::COLOR).decode(hex.shown());
                Value::Quad(color.map(|channel| crate::text::rounded(channel, 4)).extend(alpha))
            }
            _ => Value::Hex(hex),
        }
    }

    fn open_in_editor(&mut self, paths: Vec<PathBuf>) {
        let Some(opener) = self.shading.opener.clone() else { return };
        // One job a file, since the opener may last as long as the editor does.
        self.shading.openings.extend(paths.into_iter().map(|path| {
            let mut command = Command::new(&opener);
            command.arg(&path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            Some(Job::start(&self.waker, move |_| match command.status() {
                Ok(status) if status.success() => Ok(()),
                _ => Err(Problem::new(
                    tr!("`xdg-open` found no editor for `{path}`.", path = path.display()),
                    tr!("Open it in any text editor. Every save shows at once."),
                )),
            }))
        }));
    }

    pub(super) fn collect_openings(&mut self) {
        let failed: Vec<_> =
            self.shading.openings.iter_mut().filter_map(|job| Job::collect(job)?.err()).collect();
        self.shading.openings.retain(Option::is_some);
        failed.into_iter().for_each(|problem| self.warn(problem));
    }
}
