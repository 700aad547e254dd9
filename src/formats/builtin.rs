//! The images, shaders and example scenes inside the program.

use crate::param::ImageSource;
use crate::problem::{Problem, Result};
use crate::text::{excerpt, suggest, tr};

macro_rules! embed {
    ($include:ident, $folder:literal: $($name:literal $extension:literal),* $(,)?) => {
        &[$(($name, $include!(concat!("../../assets/", $folder, "/", $name, $extension)))),*]
    };
}

pub const ICON: &[u8] = include_bytes!("../../assets/desktop/shapelight.png");

/// The name of the built-in environment, which is procedural and not stored.
pub const STUDIO: &str = "studio";
/// The strength of the studio environment in a scene that also has lights.
pub const STUDIO_BESIDE_LIGHTS: f64 = 0.6;

pub static IMAGES: &[(&str, &[u8])] = embed!(include_bytes, "textures":
    "earth" ".jpg",
    "checker" ".png",
    "crate" ".jpg",
    "crate-specular" ".png",
    "can-side" ".png",
    "can-top" ".png",
    "can-bottom" ".png",
    "die-1" ".png",
    "die-2" ".png",
    "die-3" ".png",
    "die-4" ".png",
    "die-5" ".png",
    "die-6" ".png",
    "studs-normal" ".png",
    "shading-labels" ".png",
);

pub static EXAMPLES: &[(&str, &str)] = embed!(include_str, "examples":
    "earth" ".toml",
    "can" ".toml",
    "shapes" ".toml",
    "surfaces" ".toml",
    "name-plate" ".toml",
    "six-lights" ".toml",
    "materials" ".toml",
    "layers" ".toml",
    "shadows" ".toml",
    "product-shot" ".toml",
    "cube" ".toml",
    "shading" ".toml",
    "circling-lamp" ".toml",
    "sun-earth-moon" ".toml",
);

/// An example scene for each classic mistake, by the mistake's name.
pub static LESSONS: &[(&str, &str)] = embed!(include_str, "examples/mistakes":
    "normal-matrix" ".toml",
    "unnormalized-normals" ".toml",
    "gamma" ".toml",
    "texture-flipped" ".toml",
    "image-flipped" ".toml",
    "winding" ".toml",
    "no-depth-test" ".toml",
    "transform-order" ".toml",
    "normal-map-green" ".toml",
    "aspect-ratio" ".toml",
);

/// The shader example scenes: the steps of a lighting course, and then some effects.
pub static SHADER_EXAMPLES: &[(&str, &str)] = embed!(include_str, "examples/shaders":
    "shader-color" ".toml",
    "shader-phong" ".toml",
    "shader-materials" ".toml",
    "shader-maps" ".toml",
    "shader-directional" ".toml",
    "shader-point" ".toml",
    "shader-spot" ".toml",
    "shader-six-lights" ".toml",
    "shader-gouraud" ".toml",
    "shader-toon" ".toml",
    "shader-rim" ".toml",
    "shader-wave" ".toml",
);

macro_rules! shaders {
    ($($name:literal),* $(,)?) => {
        &[$((concat!("builtin:", $name), include_str!(concat!("../../assets/shaders/", $name)))),*]
    };
}

pub static SHADERS: &[(&str, &str)] = shaders!(
    "color.frag",
    "phong.frag",
    "materials.frag",
    "maps.frag",
    "directional.frag",
    "point.frag",
    "spot.frag",
    "six-lights.frag",
    "gouraud.frag",
    "toon.frag",
    "rim.frag",
    "gouraud.vert",
    "wave.vert",
    "wave.frag",
);

/// Finds a built-in shader by a `name` that starts with `builtin:`. Returns its canonical name and
/// its source.
pub fn shader(name: &str) -> Result<(&'static str, &'static str)> {
    find(SHADERS, name)
}

pub fn image_names() -> impl Iterator<Item = &'static str> {
    IMAGES.iter().map(|(name, _)| *name).chain([STUDIO])
}

pub fn image(name: &str) -> Result<ImageSource> {
    let names: Vec<_> = image_names().map(|name| (name, ())).collect();
    Ok(ImageSource::Builtin(find(&names, name)?.0))
}

/// What follows `scheme:` in `text`, in any letter case.
pub fn strip_scheme<'a>(text: &'a str, scheme: &str) -> Option<&'a str> {
    let (prefix, rest) = text.split_once(':')?;
    prefix.eq_ignore_ascii_case(scheme).then_some(rest)
}

pub fn find<T: Copy>(list: &[(&'static str, T)], name: &str) -> Result<(&'static str, T)> {
    let found = list.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    found.copied().ok_or_else(|| {
        Problem::new(
            tr!("Nothing built in is called `{name}`.", name = excerpt(name)),
            suggest(name, list.iter().map(|(known, _)| *known)),
        )
    })
}
