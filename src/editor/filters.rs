//! What the file dialogs offer.

use crate::formats::{image, model, shader};
use crate::text::tr;

/// As Qt spells them. `kind` is `image`, `model` or `shader`, and any other word gives all that opens.
pub fn file_filters(kind: &str) -> [String; 2] {
    let (images, models, shaders) =
        (image::name_patterns(), model::name_patterns(), shader::name_patterns());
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
