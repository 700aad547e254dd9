//! Shader files: reading one, telling which shader stage it is for, and finding its partner.

use std::path::{Path, PathBuf};

use super::{builtin, files, unicode};
use crate::param::{Settings, Value};
use crate::problem::{Problem, Result};
use crate::scene::material::{FRAGMENT, MODEL, NO_SHADER, ShadingModel, VERTEX};
use crate::shader::{ShaderSource, ShaderStage, varyings_match};
use crate::text::tr;

const MAX_MEBIBYTES: u64 = 1;
/// The file extensions of shaders, in pairs of vertex and fragment.
const EXTENSIONS: [[&str; 2]; 4] = [["vert", "frag"], ["vs", "fs"], ["vsh", "fsh"], ["glsl"; 2]];

pub fn has_shader_extension(path: &Path) -> bool {
    EXTENSIONS.as_flattened().iter().any(|extension| files::has_extension(path, extension))
}

pub fn name_patterns() -> String {
    let mut extensions = EXTENSIONS.concat();
    extensions.dedup();
    files::name_patterns(extensions)
}

/// The file behind the value of a `fragment` or `vertex` key, unless it is built in.
pub fn path_of(named: &Value) -> Option<&Path> {
    match named {
        Value::File(path) => Some(path),
        _ => None,
    }
}

pub fn load(named: &Value, stage: ShaderStage) -> Result<ShaderSource> {
    match named {
        Value::File(path) => from_file(path, stage),
        Value::Word(name) => Ok(ShaderSource::new((*name).into(), stage, builtin::shader(name)?.1)),
        _ => unreachable!("a shader is a file or is built in"),
    }
}

fn from_file(path: &Path, stage: ShaderStage) -> Result<ShaderSource> {
    let below_here = path.strip_prefix(files::absolute(Path::new("."))).ok();
    let name = below_here
        .map_or_else(|| files::file_name(path), |relative| relative.display().to_string());
    let bytes = files::read_up_to(path, MAX_MEBIBYTES, tr!("Shorten the shader."))?;
    if bytes.trim_ascii().is_empty() {
        return Err(
            Problem::new(tr!("The shader is empty."), tr!("Give it a `main` function.")).at(name)
        );
    }
    // Code is ASCII, so a comment in another encoding does no harm.
    Ok(ShaderSource::new(name, stage, &unicode::decode(&bytes).0))
}

fn stage_of(path: &Path) -> Result<ShaderStage> {
    let is_vertex = if files::has_extension(path, "glsl") {
        from_file(path, ShaderStage::Vertex)?.mentions("gl_Position") > 0
    } else {
        EXTENSIONS.iter().any(|[vertex, _]| files::has_extension(path, vertex))
    };
    Ok(if is_vertex { ShaderStage::Vertex } else { ShaderStage::Fragment })
}

/// The file of the same name for the other shader stage, beside a link or else beside its target.
fn partner(path: &Path) -> Option<PathBuf> {
    let pair = EXTENSIONS
        .iter()
        .find(|pair| pair.iter().any(|extension| files::has_extension(path, extension)))?;
    let other = pair.iter().find(|extension| !files::has_extension(path, extension))?;
    let beside = [path.with_extension(other), files::link_target(path).with_extension(other)];
    beside.into_iter().find(|partner| partner.is_file())
}

/// A material's pair of shaders: the values of its `vertex` and `fragment` keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderPair {
    pub vertex: Option<Value>,
    pub fragment: Option<Value>,
}

impl ShaderPair {
    pub fn of(material: &Settings) -> Self {
        let named = |key| material.given_value(key).filter(|value| **value != NO_SHADER).cloned();
        Self { vertex: named(&VERTEX), fragment: named(&FRAGMENT) }
    }

    /// The shaders of a completed material, or `None` if it is not a custom material.
    pub fn in_use(material: &Settings) -> Option<Self> {
        (material.get(&MODEL) == ShadingModel::Custom).then(|| Self::of(material))
    }

    /// This pair, with the files that the user gave. A new fragment shader gets the first vertex
    /// shader that supplies its varyings: the one of the same name, the present one, or the default
    /// one.
    pub fn with_files(&self, paths: &[PathBuf]) -> Result<Self> {
        let named = |path: &Path| Value::File(files::absolute(path).into());
        let (mut vertex, mut fragment) = (None, None);
        for path in paths {
            let slot =
                if stage_of(path)? == ShaderStage::Vertex { &mut vertex } else { &mut fragment };
            if let Some(first) = slot.replace(path) {
                let [first, second] = [first, path].map(|file| files::file_name(file));
                return Err(Problem::new(
                    tr!(
                        "`{first}` and `{second}` are shaders of one kind.",
                        first = first,
                        second = second
                    ),
                    tr!("Give one fragment shader, with or without a vertex shader."),
                ));
            }
        }
        let found =
            fragment.cloned().or_else(|| partner(vertex?).filter(|_| self.fragment.is_none()));
        let Some(new) = found.as_deref().map(named).or(self.fragment.clone()) else {
            return Err(Problem::new(
                tr!("A vertex shader needs a fragment shader."),
                tr!(
                    "Give both, or keep them in one folder under one name, as NAME.vert and NAME.frag."
                ),
            ));
        };
        let vertex = vertex.map(|path| named(path)).or_else(|| {
            // A file that cannot be read is reported when the scene is built.
            let source = load(&new, ShaderStage::Fragment).ok();
            let supplies_varyings = |vertex: &Option<Value>| {
                let vertex =
                    vertex.as_ref().map(|value| load(value, ShaderStage::Vertex)).transpose();
                vertex
                    .ok()
                    .zip(source.as_ref())
                    .is_some_and(|(vertex, fragment)| varyings_match(fragment, vertex.as_ref()))
            };
            let beside = found.as_deref().and_then(partner).map(|path| named(&path));
            let known = [beside, self.vertex.clone()];
            let known = || known.iter().flatten().cloned();
            known().map(Some).chain([None]).find(supplies_varyings).unwrap_or(known().next())
        });
        Ok(Self { vertex, fragment: Some(new) })
    }
}
