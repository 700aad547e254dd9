//! Where an image comes from.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::problem::Problem;

/// Where an image comes from: the program, a file or a model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ImageSource {
    Builtin(&'static str),
    /// An image file, by its absolute path.
    File(Arc<Path>),
    /// An image that a model names or embeds. Only a model's own materials have one, never a scene
    /// file.
    OfModel(Arc<ModelImage>),
}

/// An image that a model names or embeds, and how the model's format reads it.
#[derive(Debug, PartialEq, Eq)]
pub struct ModelImage {
    pub name: String,
    pub content: ImageContent,
    pub interpretation: ImageInterpretation,
}

/// Where the bytes of a model's image are.
#[derive(Debug, PartialEq, Eq)]
pub enum ImageContent {
    File(PathBuf),
    Embedded(Vec<u8>),
    /// An image that cannot be used. The model's own warnings already report it.
    Unusable(Problem),
}

/// How a model's format interprets an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageInterpretation {
    AsItIs,
    /// The image's colour profile is ignored, as glTF requires.
    WithoutProfile,
    /// A height map if the image is grey, and otherwise a normal map.
    Bump,
    /// Opacity comes from the image's alpha if it has any, and otherwise from its brightness.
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
                ImageContent::File(path) => Some(path),
                _ => None,
            },
        }
    }

    pub fn is_unusable(&self) -> bool {
        matches!(self, Self::OfModel(image) if matches!(image.content, ImageContent::Unusable(_)))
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
