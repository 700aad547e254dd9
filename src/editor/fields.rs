//! The rows of the sidebar, made from the parameter declarations.

use std::collections::{HashMap, HashSet};

use super::{Editor, explaining, material_assignment, measuring, shading};
use crate::edit::Table;
use crate::formats::texture_set::TextureSet;
use crate::param::{AnyParam, Choice, Name, Settings, params};
use crate::scene::{
    Id, Light, NAME, Object, camera, debug_settings, light, material, object, render,
};
use crate::shapes::VERTEX_PARAMS;
use crate::text::{tr, translate};

/// The sidebar's state that is not part of the scene.
pub struct Panel {
    pub folded: HashSet<&'static str>,
    /// The part whose material is shown.
    pub part: Option<Name>,
    /// The field that last refused a value, and why.
    pub refusal: Option<(Address, String)>,
    /// The numbers of the field that is being dragged, as they were at the start.
    pub dragged_from: Option<Vec<f64>>,
    /// The texture set that each object was last given.
    pub sets: HashMap<Id, TextureSet>,
    /// A counter that rises whenever the sidebar should scroll back to its top.
    pub rewinds: i32,
}

impl Default for Panel {
    fn default() -> Self {
        Self {
            folded: ["camera", "vertices", measuring::SECTION.word, explaining::SECTION.word]
                .into(),
            part: None,
            refusal: None,
            dragged_from: None,
            sets: HashMap::new(),
            rewinds: 0,
        }
    }
}

/// What a row stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Address {
    #[default]
    PartChooser,
    Preset,
    ModelCamera,
    /// An image, by its index in the selection's texture set.
    SetImage(usize),
    /// A menu command, shown as a button.
    Command(&'static str),
    Section(&'static str),
    /// A key of a scene table. The `AnyParam` is held by value, since a shader's uniforms are declared
    /// at run time.
    Key(Table, AnyParam),
    Camera(&'static AnyParam),
    /// An option of the open form.
    Option(&'static AnyParam),
}

impl Address {
    pub fn param(&self) -> Option<&AnyParam> {
        match self {
            Self::Key(_, param) => Some(param),
            Self::Camera(param) | Self::Option(param) => Some(param),
            _ => None,
        }
    }
}

/// One row of the sidebar or of a form, ready for the window to show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    pub address: Address,
    /// Which control shows the row: `section`, `numbers`, `slider`, `color`, `switch`, `choice`, `image`, `file`,
    /// `shader`, `button`, `text`, `folder`, `profile`, `preset`, `role` or `fact`.
    pub control: &'static str,
    pub label: String,
    pub help: String,
    pub unit: &'static str,
    /// The numbers, the labels of the choices, the image's name, or the text and then any folders.
    pub texts: Vec<String>,
    /// The index of the choice; 1 for a switch that is on or a section that is open; a slider's thousandths.
    pub chosen: i32,
    /// A colour's `#rrggbb`, or the URL of an image's thumbnail.
    pub preview: String,
    pub can_reset: bool,
    pub refusal: String,
    /// A note on why the field may not do what the user expects.
    pub remark: String,
    pub(super) numbers: Vec<f64>,
}

/// The table behind one section.
struct SectionTable<'a> {
    /// The scene table, or `None` for the camera.
    table: Option<Table>,
    given: &'a Settings,
    /// The `given` keys plus the defaults that depend on other keys.
    complete: &'a Settings,
}

impl Editor {
    pub fn field_rewinds(&self) -> i32 {
        self.panel.rewinds
    }

    pub fn fields(&self) -> Vec<Field> {
        let mut rows = Vec::new();
        if let Some(object) = self.selected_object() {
            self.object_fields(object, &mut rows);
        }
        if let Some(light) = self.selection.and_then(|id| self.scene.light(id)) {
            self.light_fields(light, &mut rows);
        }
        if self.section(measuring::SECTION, "", &mut rows) {
            rows.extend(self.measure_fields());
        }
        if self.section(Choice::new("camera", "Camera"), "", &mut rows) {
            let (given, complete) = &self.camera_settings();
            let params: Vec<_> =
                camera::PARAMS.iter().copied().filter(|param| param.applies_to(complete)).collect();
            rows.extend(self.rows(&SectionTable { table: None, given, complete }, &params));
        }
        self.render_fields(&mut rows);
        rows
    }

    fn render_fields(&self, rows: &mut Vec<Field>) {
        let given = &self.scene.render;
        let has_points = (self.render_scene().iter()).any(|render_scene| {
            render_scene.batches.iter().any(|batch| !batch.mesh_asset.mesh.points.is_empty())
        });
        let shown = render::PARAMS.iter().copied().filter(|param| {
            param.applies_to(given) && (has_points || **param != render::POINT_SIZE)
                || given.has(param)
        });
        let (debug_params, rest): (Vec<_>, Vec<_>) =
            shown.partition(|param| debug_settings::PARAMS.contains(param));
        let source = SectionTable { table: Some(Table::Render), given, complete: given };
        for (title, params) in
            [(Choice::new("render", "Render"), rest), (explaining::SECTION, debug_params)]
        {
            if self.section(title, "", rows) {
                rows.extend(self.rows(&source, &params));
            }
        }
    }

    fn object_fields(&self, object: &Object, rows: &mut Vec<Field>) {
        let id = object.id;
        let complete = &object.settings.clone().with(&NAME, Some(object.name().into()));
        let object_table =
            SectionTable { table: Some(Table::Object(id)), given: &object.settings, complete };
        let (name, transform) = object::PARAMS.split_at(1);
        rows.extend(self.rows(&object_table, name));
        let (uniforms, material) = self.material_fields(object);
        // First, since they are what a custom material is tuned by.
        if !uniforms.is_empty() && self.section(shading::SECTION, "", rows) {
            rows.extend(uniforms);
        }
        if let Some(set) = self.panel.sets.get(&id)
            && self.section(material_assignment::SECTION, &set.name, rows)
        {
            rows.extend(material_assignment::set_fields(object, set));
        }
        let completed = object.shape.as_ref().map(|shape| (shape, shape.completed()));
        let shape = completed.as_ref().map(|(shape, complete)| {
            (
                shape,
                SectionTable { table: Some(Table::Shape(id)), given: &shape.settings, complete },
            )
        });
        if let Some((shape, source)) = &shape {
            if self.section(Choice::new("shape", "Shape"), translate(shape.kind().name.label), rows)
            {
                rows.extend(self.rows(source, &shape.geometry_params()));
            }
        } else if self.section(Choice::new("model", "Model File"), "", rows) {
            rows.extend(self.rows(&object_table, &self.model_params(object)));
            rows.extend(self.camera_chooser());
        }
        if self.section(Choice::new("transform", "Transform"), "", rows) {
            rows.extend(self.rows(&object_table, transform));
        }
        rows.extend(material);
        if let Some((_, shape)) = shape
            && self.section(Choice::new("vertices", "Normals, UVs and Colours"), "", rows)
        {
            rows.extend(self.rows(&shape, &VERTEX_PARAMS));
        }
    }

    /// The fields of the custom shader's uniforms, and the rows of the material section.
    fn material_fields(&self, object: &Object) -> (Vec<Field>, Vec<Field>) {
        let mut rows = Vec::new();
        let part_name = self.shown_part(object);
        let part = part_name.as_deref();
        let complete = &self.complete_material(object, part);
        let table = Table::Material(object.id, part_name.clone());
        let none = Settings::default();
        let given = part.map_or(&object.material, |part| object.parts.get(part).unwrap_or(&none));
        let custom = self.custom_of(complete);
        let uniforms = custom
            .as_ref()
            .map(|custom| self.uniform_fields(&table, given, custom))
            .unwrap_or_default();
        let model = translate(complete.get(&material::MODEL).choice().label);
        if self.section(Choice::new("material", "Material"), model, &mut rows) {
            rows.extend(self.part_chooser(object));
            rows.push(material_assignment::preset_chooser(given));
            // The other shading model's keys show through the keys that they are converted to.
            let stand_ins = material::keys_of_other_model(complete.get(&material::MODEL));
            let shader = custom.as_ref().and_then(|custom| custom.shader());
            let mut params = object.material_params();
            params.retain(|param| {
                param.applies_to(complete)
                    && shader.is_none_or(|shader| shading::is_read(shader, param))
                    || given.has(param) && !stand_ins.contains(param)
            });
            let mut fields =
                self.rows(&SectionTable { table: Some(table), given, complete }, &params);
            for (field, _) in
                fields.iter_mut().zip(params).filter(|(_, param)| !param.applies_to(complete))
            {
                field.remark = tr!("No effect on this material.");
            }
            rows.extend(fields);
            rows.extend(shading::shader_button(complete));
        }
        (uniforms, rows)
    }

    fn light_fields(&self, light: &Light, rows: &mut Vec<Field>) {
        let complete = &light.completed().with(&NAME, Some(light.name().into()));
        let source =
            SectionTable { table: Some(Table::Light(light.id)), given: &light.settings, complete };
        let params: Vec<_> = light::PARAMS
            .iter()
            .copied()
            .filter(|param| light.uses(param) || light.settings.has(param))
            .collect();
        let (name, rest) = params.split_at(1);
        rows.extend(self.rows(&source, name));
        if self.section(Choice::new("light", "Light"), translate(light.kind().choice().label), rows)
        {
            let mut fields = self.rows(&source, rest);
            let lacks_ground =
                self.scene.objects.len() == 1 && !self.scene.render.get(&render::FLOOR);
            if let Some(index) = rest.iter().position(|param| **param == light::SHADOWS)
                && lacks_ground
                && complete.get(&light::SHADOWS)
            {
                fields[index].remark =
                    tr!("For a shadow on the ground, turn on Shadow floor under Render.");
            }
            rows.extend(fields);
        }
    }

    /// Adds a heading, and returns whether its section is open.
    fn section(&self, title: Choice, summary: &str, rows: &mut Vec<Field>) -> bool {
        let is_open = !self.panel.folded.contains(title.word);
        rows.push(Field {
            address: Address::Section(title.word),
            control: "section",
            label: translate(title.label).into(),
            texts: vec![summary.into()],
            chosen: is_open.into(),
            ..Field::default()
        });
        is_open
    }

    fn rows(&self, source: &SectionTable, params: &[&'static AnyParam]) -> Vec<Field> {
        let address = |param: &'static AnyParam| {
            source
                .table
                .clone()
                .map_or(Address::Camera(param), |table| Address::Key(table, param.clone()))
        };
        params
            .iter()
            .map(|param| self.field_of(address(param), source.given, source.complete))
            .collect()
    }
}
