//! The sidebar's rows for a material, its shader's uniforms and its texture set.

use super::row_list::{RowList, key_fields};
use crate::edit::Table;
use crate::editor::document::{Document, materials};
use crate::editor::field::{Address, Control, Field, Section};
use crate::formats::files;
use crate::formats::presets::PRESETS;
use crate::formats::texture_set::{self, ROLES, Role, TextureSet};
use crate::frame::{Custom, TextureSlot, UniformSource};
use crate::glsl::PREFIX;
use crate::param::{AnyParam, Name, Settings, Value, ValueType, params};
use crate::scene::material::{self, ShadingModel};
use crate::scene::{Object, render};
use crate::shader::{self, Input, MaterialProperty, Naming, SOURCE_SCHEME, sources_for};
use crate::text::{excerpt, tr, translate};

/// The most uniforms that the sidebar lists, since more would be slow to open. The others can be
/// set in the scene file.
const MAX_UNIFORMS: usize = 200;

/// The material of an object or of one of its parts, as the sidebar shows it.
pub struct MaterialRows<'a> {
    object: &'a Object,
    part: Option<Name>,
    given: Settings,
    complete: Settings,
    /// The custom material with the scene's current values, which the render scene may not have yet.
    custom: Option<Custom>,
}

impl<'a> MaterialRows<'a> {
    pub fn new(document: &Document, object: &'a Object, part: Option<Name>) -> Self {
        let given = part.as_ref().map_or(Some(&object.material), |part| object.parts.get(part));
        let complete = materials::complete_material(document, object, part.as_deref());
        let space = document.scene().render.get(&render::COLOR);
        let custom =
            document.built().and_then(|built| Custom::new(&complete, space, &built.assets));
        Self { object, given: given.cloned().unwrap_or_default(), part, complete, custom }
    }

    fn table(&self) -> Table {
        Table::Material(self.object.id, self.part.clone())
    }

    pub fn add_uniforms(&self, rows: &mut RowList) {
        let Some(custom) = &self.custom else { return };
        let values = rows.table(&self.given, &custom.values);
        let declared = |shader::Control { name, param, help, has_range, .. }: &shader::Control| {
            let mut field = values.field(Address::Key(self.table(), param.clone()), param);
            if let (&[number], true) = (&field.control.numbers()[..], has_range) {
                let fraction = ((number - param.min) / (param.max - param.min)).clamp(0.0, 1.0);
                field.control = Control::Slider { number, fraction };
            }
            let key = Value::Text(param.key().into());
            let error = custom.errors.iter().find(|(named, _)| *named == key);
            field.refusal.extend(error.map(|(_, problem)| problem.sentences()));
            let help = format!("{help}{}", field.help).trim().into();
            Field { label: name.clone(), help, ..field }
        };
        let stray = |name: &String| {
            let param = material::uniform_param(name, ValueType::Uniform);
            let control = Control::Fact(tr!("Not in the shader"));
            let is_set = self.given.has(&param);
            let field = Field::new(Address::Key(self.table(), param), name.clone(), control);
            is_set.then_some(Field { can_reset: true, ..field })
        };
        let fields = custom.controls().map(declared);
        let fields: Vec<_> =
            fields.chain(custom.strays.iter().filter_map(stray)).take(MAX_UNIFORMS).collect();
        if !fields.is_empty() && rows.heading(Section::Uniforms, "") {
            rows.add(fields);
        }
    }

    /// Adds a choice for each uniform that some value of the scene would fit.
    pub fn add_uniform_sources(&self, rows: &mut RowList) {
        let Some((custom, shader)) = self.custom.as_ref().and_then(|x| Some((x, x.shader()?)))
        else {
            return;
        };
        let uniforms = custom.bindings.iter().zip(&shader.uniforms);
        let mut uniforms = uniforms
            .filter(|(binding, _)| binding.is_used && !binding.name.starts_with(PREFIX))
            .peekable();
        if uniforms.peek().is_none() || !rows.heading(Section::UniformSources, "") {
            return;
        }
        let light_count =
            rows.document.render_scene().map_or(0, |render_scene| render_scene.lights.len());
        let fields = uniforms.filter_map(|(binding, declared)| {
            let mut sources = sources_for(binding.kind, light_count);
            sources.extend(binding.chosen_source.clone().filter(|name| !sources.contains(name)));
            let own_value = declared.control.as_ref().map(|control| control.default.clone());
            let mut choices = match declared.input {
                None => vec![(tr!("Its own value"), None)],
                Some((_, Naming::Usual)) if own_value.is_some() => {
                    vec![(tr!("By its name"), None), (tr!("Its own value"), own_value)]
                }
                Some(_) => vec![(tr!("By its name"), None)],
            };
            let chosen = match (&binding.chosen_source, &binding.source) {
                (Some(name), _) => {
                    choices.len() + sources.iter().position(|source| source == name)?
                }
                (None, UniformSource::User(_)) => choices.len() - 1,
                (None, _) => 0,
            };
            let value_for =
                |name: &String| Some(Value::Text(format!("{SOURCE_SCHEME}{name}").into()));
            choices.extend(sources.iter().map(|name| (name.clone(), value_for(name))));
            let (labels, values) = choices.into_iter().unzip();
            let param = material::uniform_param(&binding.name, ValueType::Uniform);
            let address = Address::UniformSource(self.table(), param, values);
            let field =
                Field::new(address, binding.name.to_string(), Control::Choice { labels, chosen });
            (!sources.is_empty())
                .then(|| field.with_help(tr!("Which value of the scene the uniform gets.")))
        });
        rows.add(Vec::from_iter(fields.take(MAX_UNIFORMS)));
    }

    pub fn add_material(&self, rows: &mut RowList) {
        let Self { given, complete, .. } = self;
        let model = complete.get(&material::MODEL);
        // The other shading model's keys show through the keys that they are converted to.
        let stand_ins = material::keys_of_other_model(model);
        let custom = self.custom.as_ref().filter(|custom| custom.shader().is_some());
        let shown = self.object.material_params().into_iter().filter(|param| {
            param.applies_to(complete) && custom.is_none_or(|custom| is_read(custom, param))
                || given.has(param) && !stand_ins.contains(param)
        });
        let (layers, core): (Vec<_>, Vec<_>) =
            shown.partition(|param| material::LAYER_PARAMS.contains(param));
        if rows.heading(Section::Material, translate(model.choice().label)) {
            rows.add(self.part_chooser(rows.document));
            rows.add([preset_chooser(given)]);
            self.add_keys(rows, &core);
            rows.add(shader_button(complete));
        }
        if !layers.is_empty() && rows.heading(Section::Layers, "") {
            self.add_keys(rows, &layers);
        }
    }

    fn add_keys(&self, rows: &mut RowList, params: &[&AnyParam]) {
        let mut fields = key_fields(&self.table(), rows.table(&self.given, &self.complete), params);
        for (field, param) in fields.iter_mut().zip(params) {
            if !param.applies_to(&self.complete) {
                field.remark = tr!("No effect on this material.");
            }
        }
        rows.add(fields);
    }

    fn part_chooser(&self, document: &Document) -> Option<Field> {
        let parts = materials::parts(document, self.object);
        if parts.is_empty() {
            return None;
        }
        let labels = parts.iter().map(|part| match self.object.part_key(part.name) {
            Some(_) => tr!("{part} (differs)", part = excerpt(part.label)),
            None => excerpt(part.label),
        });
        let chosen =
            self.part.as_ref().and_then(|shown| parts.iter().position(|part| part.is(shown)));
        let control = Control::Choice {
            labels: std::iter::once(tr!("Whole object")).chain(labels).collect(),
            chosen: chosen.map_or(0, |index| index + 1),
        };
        let help = tr!("The fields below set the whole object, or only what differs on one part.");
        let mut field = Field::new(Address::PartChooser, tr!("Part"), control).with_help(help);
        if self.part.is_none() && self.object.starts_from_file(None) {
            field.remark = tr!("Choose a part to see the file's own values and maps.");
        }
        Some(field)
    }
}

/// Whether a key of the material reaches the shader, or has an effect whatever the shader is.
fn is_read(custom: &Custom, param: &AnyParam) -> bool {
    let properties = [
        (material::AMBIENT.erased(), MaterialProperty::Ambient),
        (material::DIFFUSE.erased(), MaterialProperty::Diffuse),
        (material::SPECULAR.erased(), MaterialProperty::Specular),
        (material::SHININESS.erased(), MaterialProperty::Shininess),
        (material::EMISSIVE.erased(), MaterialProperty::Emissive),
    ];
    if let Some((_, property)) = properties.into_iter().find(|(key, _)| *key == param) {
        return custom.inputs().any(|input| input == Input::Material(property));
    }
    let uv_params = params![material::UV_SCALE, material::UV_ROTATION, material::UV_OFFSET];
    match TextureSlot::ALL.into_iter().find(|slot| param == slot.map_param(ShadingModel::Custom)) {
        Some(slot) => custom.samples(slot),
        None if params![material::FILTER, material::WRAP].contains(&param) => custom.has_samplers(),
        None if uv_params.contains(&param) => {
            custom.shader().is_some_and(|shader| shader.reads_uvs())
        }
        None => true,
    }
}

fn preset_chooser(given: &Settings) -> Field {
    let chosen = PRESETS.iter().position(|preset| preset.material == *given);
    let control =
        Control::Preset(chosen.map(|index| (index, translate(PRESETS[index].name()).into())));
    Field::new(Address::Preset, tr!("Preset"), control)
        .with_help(tr!("Replaces the whole material with a ready-made one."))
}

fn shader_button(material: &Settings) -> Option<Field> {
    let (text, help) = match materials::shader_files(material) {
        Some(_) => (tr!("Open in Editor"), tr!("Shows the shader's code beside the picture.")),
        None => (
            tr!("Edit as Shader…"),
            tr!("Writes the material as GLSL files, and shows their code beside the picture."),
        ),
    };
    let field = Field::new(Address::EditShader, "GLSL".into(), Control::Button(text));
    materials::is_editable(material).then(|| field.with_help(help))
}

/// A row for each file of a texture set, with the role that it has in the object's material.
pub fn texture_set_fields(object: &Object, set: &TextureSet) -> Vec<Field> {
    let material = object.material_of(None);
    let roles = ROLES.iter().map(|role| translate(role.name.label).into());
    let labels: Vec<_> = [tr!("Left out")].into_iter().chain(roles).collect();
    let images = set.images.iter().enumerate().map(|(index, path)| {
        let role = Role::in_material(&material, &texture_set::source(path));
        let chosen = role.map_or(0, |role| role.index() + 1);
        let control = Control::Role { labels: labels.clone(), chosen };
        Field::new(Address::SetImage(index), files::file_name(path), control)
            .with_help(path.display().to_string())
    });
    let others = (!set.others.is_empty()).then(|| {
        let names = Vec::from_iter(set.others.iter().map(|path| files::file_name(path)));
        Field::new(Address::Fact, tr!("Not images"), Control::Fact(names.join("\n")))
    });
    images.chain(others).collect()
}
