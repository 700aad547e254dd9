//! The addresses of a scene's tables.

use super::Id;
use crate::param::Name;

/// One table of a scene. The camera is not among them: it belongs to the view.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    Render,
    Object(Id),
    Shape(Id),
    /// The material of one part, or with `None` of the whole object.
    Material(Id, Option<Name>),
    Light(Id),
}

impl Table {
    /// The object or light that the table belongs to.
    pub fn owner(&self) -> Option<Id> {
        match *self {
            Self::Render => None,
            Self::Object(id) | Self::Shape(id) | Self::Material(id, _) | Self::Light(id) => {
                Some(id)
            }
        }
    }

    /// The same table of another object or light.
    pub fn of(&self, owner: Id) -> Self {
        match self {
            Self::Render => Self::Render,
            Self::Object(_) => Self::Object(owner),
            Self::Shape(_) => Self::Shape(owner),
            Self::Material(_, part) => Self::Material(owner, part.clone()),
            Self::Light(_) => Self::Light(owner),
        }
    }
}
