//! What the file dialogs offer.

use crate::formats::{files, image, model, shader};
use crate::text::tr;

/// What a file dialog asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "QML names the variants without their enum")]
pub enum FileKind {
    /// Any file that can be opened.
    AnyFile,
    ImageFile,
    ModelFile,
    ShaderFile,
    SvgFile,
    FontFile,
}

impl FileKind {
    /// The dialog's name filters, in Qt's syntax.
    pub fn name_filters(self) -> [String; 2] {
        let images = image::name_patterns();
        let models = model::name_patterns();
        let shaders = shader::name_patterns();
        let (label, patterns) = match self {
            Self::ImageFile => (tr!("Images"), images),
            Self::ModelFile => (tr!("Models"), models),
            Self::ShaderFile => (tr!("Shaders"), shaders),
            Self::SvgFile => ("SVG".into(), files::name_patterns(["svg"])),
            Self::FontFile => (tr!("Fonts"), files::name_patterns(["ttf", "otf", "ttc"])),
            Self::AnyFile => (
                tr!("Scenes, models, images, shaders and traces"),
                format!("*.toml {shaders} {models} {images} *.svg *.trace"),
            ),
        };
        [format!("{label} ({patterns})"), tr!("All files (*)")]
    }
}
