//! The scene that shows shaders which are opened on their own.

use std::fmt::Write;
use std::path::PathBuf;

use super::{ShaderSet, read};
use crate::formats::files;
use crate::formats::scene::lines;
use crate::glsl::syntax::Storage;
use crate::glsl::{Code, ShaderStage, Type};
use crate::param::Settings;
use crate::problem::Result;
use crate::scene::light::LightKind;
use crate::scene::material;
use crate::shader::{Attribute, Input, LightField, MaterialProperty, covers_the_screen};

/// Values for the usual uniforms at whose 0 a shader shows nothing, or nothing of what it does.
const STARTING_VALUES: [(&str, &str); 7] = [
    ("roughness", "0.4"),
    ("metallic", "0"),
    ("ao", "1"),
    ("exposure", "1"),
    ("heightScale", "0.05"),
    ("mixValue", "0.2"),
    ("shininess", "32"),
];

/// A scene with the shaders on a sphere or over the screen, and with each kind of light, the map and
/// the environment that they read. It has no colour conversion, as in a tutorial.
pub fn scene_text(paths: &[PathBuf]) -> Result<String> {
    paths.iter().try_for_each(|path| files::open_regular(path).map(drop))?;
    let set = ShaderSet::default().with_files(paths)?;
    let mut keys = Settings::default();
    for (_, key, named) in set.keys() {
        named.inspect(|named| keys.set(key, (*named).clone()));
    }
    // Errors are reported when the scene is built, so that the window can show them in the editor.
    let codes = Vec::from_iter(set.named().filter_map(|(stage, named)| read(named, stage).ok()));
    let uniforms = codes.iter().flat_map(|code| code.declared(Storage::Uniform));
    let uniforms = uniforms.filter(|uniform| !uniform.has_initialiser);
    let uniforms =
        Vec::from_iter(uniforms.flat_map(|uniform| uniform.data_type.leaves(&uniform.name)));
    let inputs =
        uniforms.iter().filter_map(|(name, kind)| Some((Input::named(name, *kind)?.0, *kind)));
    let reads = |is_wanted: &dyn Fn(Input, Type) -> bool| {
        inputs.clone().any(|(input, kind)| is_wanted(input, kind))
    };

    let mut text = String::from("version = 1\n\n[render]\ncolor = \"raw\"\n");
    if reads(&|input, _| input.is_of_environment()) {
        text += "environment = \"builtin:studio\"\n";
    }
    text +=
        "\n[[object]]\nshape = { type = \"sphere\" }\n\n[object.material]\nmodel = \"custom\"\n";
    text += &lines(&material::PARAMS, &keys)?;
    if is_for_screen(&codes) {
        text += "\nscreen = true";
    } else if set.geometry.is_some() || reads(&|input, _| matches!(input, Input::CubeMap(_))) {
        // A sky box is seen from inside, and a geometry shader's triangles may face either way.
        text += "\ndouble_sided = true";
    }
    if reads(&|input, kind| {
        kind == Type::Texture && input.property() == Some(MaterialProperty::Diffuse)
    }) {
        text += "\ndiffuse_map = \"builtin:checker\"";
    }
    for (name, value) in STARTING_VALUES {
        if uniforms.contains(&(name.into(), Type::FLOAT)) {
            let _ = write!(text, "\nuniforms.{name} = {value}");
        }
    }

    text += "\n\n[[light]]\ntype = \"point\"\nposition = [-0.8, 1.6, 2.8]\n";
    // A physically based shader divides this light by the square of its distance.
    let has_roughness = uniforms.iter().any(|(name, _)| name.starts_with("roughness"));
    if has_roughness && reads(&|input, _| matches!(input, Input::Light(_, _, LightField::Color))) {
        text += "intensity = 20\n";
    }
    for (kind, keys) in [
        (LightKind::Directional, "type = \"directional\"\ndirection = [-1, -0.5, -0.2]"),
        (LightKind::Spot, "type = \"spot\"\nposition = [2, -0.5, 2.5]"),
    ] {
        if reads(&|input, _| matches!(input, Input::Light(pick, ..) if pick == Some(kind))) {
            let _ = write!(text, "\n[[light]]\n{keys}\nintensity = 0.4\n");
        }
    }
    Ok(text)
}

/// Whether the shaders are meant to fill the picture: the fragment shader goes by its pixels alone,
/// or the vertex shader is that of a textured quad. A matrix means that they are for a mesh.
fn is_for_screen(codes: &[Code]) -> bool {
    let has_no_matrix = |vertex: &Code| {
        let mut uniforms = vertex.declared(Storage::Uniform);
        uniforms.all(|uniform| {
            !matches!(uniform.kind(), Type::Matrix(_)) || uniform.name == "qt_Matrix"
        })
    };
    let reads = |vertex: &Code, wanted| {
        vertex.declared(Storage::In).any(|input| Attribute::named(&input.name) == Some(wanted))
    };
    match codes {
        [fragment] => fragment.stage == ShaderStage::Fragment && covers_the_screen(fragment),
        [fragment, vertex] if vertex.stage == ShaderStage::Vertex && has_no_matrix(vertex) => {
            covers_the_screen(fragment)
                || reads(vertex, Attribute::Uv) && !reads(vertex, Attribute::Normal)
        }
        _ => false,
    }
}
