//! An `[[object]]`: a shape, a model or a group, with its transform and its materials.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec3, EulerRot};

use super::{Id, NAME, PARENT, Table, Transform, VISIBLE, material, model};
use crate::mesh::Boolean;
use crate::param::{AnyParam, Choice, KeyProblem, Name, Param, Settings, Value, choices, params};
use crate::shapes::Shape;
use crate::text::{tr, translate};

pub static PARAMS: &[&AnyParam] =
    &params![NAME, COMBINE, PARENT, POSITION, ROTATION, SCALE, SPIN, VISIBLE, PIN];

pub static COMBINE: Param<Combine> = Param::choice("combine", "Combine").help(
    "Makes one solid of a group's children. A difference takes the later children from the first.",
);
pub static POSITION: Param<DVec3> = Param::vector("position", "Position", [0.0; 3])
    .help("Where the centre of the shape is, or the origin of the model.");
pub static ROTATION: Param<DQuat> = Param::rotation("rotation", "Rotation")
    .degrees()
    .help("Angles about X, Y and Z, for the matrix Rx·Ry·Rz.");
pub static SCALE: Param<DVec3> = Param::extent("scale", "Scale", 1.0)
    .help("Stretches the shape along its own axes. A negative number mirrors it.");
pub static SPIN: Param<DVec3> = Param::vector("spin", "Spin", [0.0; 3])
    .degrees()
    .unit("°/s")
    .help("Degrees a second about the object's own X, Y and Z.");
pub static PIN: Param<DVec3> = Param::vector("pin", "Pinned probe", [0.0; 3])
    .default_text("none")
    .help("Draws the lighting's vectors and angles where the surface is nearest to this point of the object's space.")
    .applies_when(|object| object.has(&PIN));

choices! {
    /// How a group's children become one solid.
    pub enum Combine {
        None => Choice::new("none", "None"),
        Union => Choice::new("union", "Union"),
        Difference => Choice::new("difference", "Difference"),
        Intersection => Choice::new("intersection", "Intersection"),
    }
}

/// An `[[object]]` of a scene: a shape, a model or a group, with its transform and its materials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub id: Id,
    pub parent: Option<Id>,
    pub settings: Settings,
    /// The object's shape. An object has a shape, a file, or as a group neither.
    pub shape: Option<Shape>,
    pub material: Settings,
    /// The material keys that differ on a part of the shape, or on one material of the model.
    pub parts: BTreeMap<Name, Settings>,
    /// The [`model::NODE_PARAMS`] of the model's nodes, by their names.
    pub nodes: BTreeMap<Name, Settings>,
}

impl Object {
    pub fn new(shape: Option<Shape>) -> Self {
        let (settings, material, parts, nodes) = Default::default();
        Self { id: Id::unique(), parent: None, settings, shape, material, parts, nodes }
    }

    /// An object that shows the model at `path`, which is absolute.
    pub fn of_file(path: &Path) -> Self {
        let settings = Settings::default().with(&model::FILE, Some(path.into()));
        Self { settings, ..Self::new(None) }
    }

    pub fn file(&self) -> Option<&Arc<Path>> {
        self.settings.file(&model::FILE)
    }

    pub fn is_group(&self) -> bool {
        self.shape.is_none() && self.file().is_none()
    }

    /// How the object combines its children, if it is a group that does.
    pub fn boolean(&self) -> Option<Boolean> {
        match self.settings.given(&COMBINE).filter(|_| self.is_group())? {
            Combine::None => None,
            Combine::Union => Some(Boolean::Union),
            Combine::Difference => Some(Boolean::Difference),
            Combine::Intersection => Some(Boolean::Intersection),
        }
    }

    /// Whether the scene hides the model's node of this name.
    pub fn hides_node(&self, name: &str) -> bool {
        self.nodes.get(name).is_some_and(|keys| !keys.get(&VISIBLE))
    }

    pub fn name(&self) -> &str {
        let of_shape = || Some(translate(self.shape.as_ref()?.kind().name.label));
        let of_file = || self.file()?.file_stem()?.to_str();
        self.settings
            .text(&NAME)
            .or_else(of_shape)
            .or_else(of_file)
            .unwrap_or_else(|| translate("Group"))
    }

    /// The keys of the `[[object]]` table itself.
    pub fn params() -> Vec<&'static AnyParam> {
        [&PARAMS[..1], model::PARAMS, &PARAMS[1..]].concat()
    }

    pub fn material_params(&self) -> Vec<&'static AnyParam> {
        self.file()
            .map(|_| model::FROM_FILE.erased())
            .into_iter()
            .chain(material::PARAMS.iter().copied())
            .collect()
    }

    /// The keys of one of the object's tables. There are none if it lacks that table.
    pub fn params_of(&self, table: &Table) -> Vec<&'static AnyParam> {
        match table {
            Table::Shape(_) => self.shape.as_ref().map(Shape::params).unwrap_or_default(),
            Table::Material(..) if self.is_group() => Vec::new(),
            Table::Material(..) => self.material_params(),
            _ => Self::params(),
        }
    }

    /// The key in `parts` for a name, which may be in any letter case.
    pub fn part_key(&self, name: &str) -> Option<&Name> {
        self.parts.keys().find(|key| key.eq_ignore_ascii_case(name))
    }

    /// The keys that the scene sets for a part, or for the object as a whole.
    pub fn keys_of(&self, part: Option<&str>) -> Settings {
        match part.and_then(|part| self.parts.get(self.part_key(part)?)) {
            Some(differences) => self.material.overlaid(differences),
            None => self.material.clone(),
        }
    }

    /// Whether a part starts from the model's own material, under the keys that the scene sets.
    pub fn starts_from_file(&self, part: Option<&str>) -> bool {
        self.file().is_some() && self.keys_of(part).get(&model::FROM_FILE)
    }

    /// The complete material of a part or of the whole, leaving aside what a model brings.
    pub fn material_of(&self, part: Option<&str>) -> Settings {
        material::completed(self.keys_of(part))
    }

    /// The complete material of a part or of the whole, where the model has the material `of_file`.
    pub fn material_over(&self, of_file: &Settings, part: Option<&str>) -> Settings {
        if !self.starts_from_file(part) {
            return self.material_of(part);
        }
        material::completed(material::laid_over(of_file, &self.keys_of(part)))
    }

    pub fn transform(&self) -> Transform {
        transform(&self.settings)
    }
}

/// The transform that an object's own keys give.
pub fn transform(settings: &Settings) -> Transform {
    Transform {
        position: settings.get(&POSITION),
        rotation: settings.get(&ROTATION),
        scale: settings.get(&SCALE),
        spin: settings.get(&SPIN),
    }
}

pub fn check(settings: &Settings) -> Result<(), KeyProblem> {
    match settings.given_value(&ROTATION) {
        Some(Value::Quaternion(rotation)) if rotation.length() < 1e-9 => Err(ROTATION.problem(
            tr!("A quaternion of length 0 is no rotation."),
            tr!("Use [0, 0, 0, 1] for none, or three angles."),
        )),
        Some(Value::AxisAngle(axis, _)) if axis.try_normalize().is_none() => Err(ROTATION.problem(
            tr!("`axis` has no length, so there is nothing to turn about."),
            tr!("Give a direction, such as [0, 1, 0]."),
        )),
        _ => Ok(()),
    }
}

/// The angles that [`ROTATION`] takes for a rotation.
pub fn euler_degrees(rotation: DQuat) -> DVec3 {
    DVec3::from(rotation.to_euler(EulerRot::XYZ)).map(f64::to_degrees)
}
