//! The keys of a material that is drawn by the user's own shaders.

use crate::param::{Kind, Param, Settings, Value};
use crate::text::interned;

/// The table of a shader's own values. In a material's settings, each is a key with this prefix.
pub const UNIFORMS: &str = "uniforms";
/// The value that takes away the shader that a part would inherit.
pub const NO_SHADER: Value = Value::Word("");

pub static FRAGMENT: Param = Param::new("fragment", "Fragment", Kind::Shader)
    .help("The GLSL file that colours each pixel. Every save shows at once.");
pub static VERTEX: Param = Param::new("vertex", "Vertex", Kind::Shader).help(
    "The GLSL file that places each vertex. Without one, the fragment shader gets FragPos, Normal and TexCoords.",
);

pub fn uniform_key(name: &str) -> &'static str {
    interned(&format!("{UNIFORMS}.{name}"))
}

/// The values that a material sets for uniforms, by their names in the shader.
pub fn uniforms(material: &Settings) -> impl Iterator<Item = (&'static str, &Value)> {
    let name = |key: &'static str| key.strip_prefix(UNIFORMS)?.strip_prefix('.');
    material.entries().filter_map(move |(key, value)| Some((name(key)?, value)))
}
