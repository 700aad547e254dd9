//! Where an image comes from.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::problem::Problem;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ImageSource {
    Builtin(&'static str),
    /// An absolute path.
    File(Arc<Path>),
    /// Only a model's own materials have these, so no scene file does.
    OfModel(Arc<ModelImage>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct ModelImage {
    pub name: String,
    pub content: Content,
    pub reading: Reading,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Content {
    File(PathBuf),
    Embedded(Vec<u8>),
    /// The model's own warnings say so.
    Unusable(Problem),
}

/// How a model's format has an image read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    AsItIs,
    /// With its colour space ignored, as glTF requires.
    WithoutProfile,
    /// Heights if it is grey, and otherwise normals.
    Bump,
    /// Its alpha if it has any, and otherwise its brightness.
    Opacity,
}

impl Hash for ModelImage {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl ImageSource {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Builtin(_) => None,
            Self::File(path) => Some(path),
            Self::OfModel(image) => match &image.content {
                Content::File(path) => Some(path),
                _ => None,
            },
        }
    }

    pub fn is_unusable(&self) -> bool {
        matches!(self, Self::OfModel(own) if matches!(own.content, Content::Unusable(_)))
    }

    pub fn is_of_model(&self) -> bool {
        matches!(self, Self::OfModel(_))
    }
}

impl Display for ImageSource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Builtin(name) => write!(out, "builtin:{name}"),
            Self::File(path) => path.display().fmt(out),
            Self::OfModel(image) => image.name.fmt(out),
        }
    }
}
