//! What the file dialogs offer.

use crate::formats::{image, model, shader};
use crate::text::tr;

/// The name filters of a file dialog, in Qt's syntax. `kind` is `image`, `model` or `shader`; any
/// other word gives every file type that can be opened.
pub fn file_filters(kind: &str) -> [String; 2] {
    let images = image::name_patterns();
    let models = model::name_patterns();
    let shaders = shader::name_patterns();
    let (label, patterns) = match kind {
        "image" => (tr!("Images"), images),
        "model" => (tr!("Models"), models),
        "shader" => (tr!("Shaders"), shaders),
        _ => (
            tr!("Scenes, models, images and shaders"),
            format!("*.toml {shaders} {models} {images}"),
        ),
    };
    [format!("{label} ({patterns})"), tr!("All files (*)")]
}
