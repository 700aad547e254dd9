//! Shader files: reading one, telling which step it is for, and finding its partner.

use std::path::{Path, PathBuf};

use super::{builtin, files};
use crate::param::{Settings, Value};
use crate::problem::{Problem, Result};
use crate::scene::material::{FRAGMENT, Model, NO_SHADER, VERTEX};
use crate::shader::{ShaderSource, ShaderStage, is_fed_by};
use crate::text::tr;

const MAX_MEBIBYTES: u64 = 1;
/// Those of a pair stand side by side, the vertex shader's first.
const EXTENSIONS: [[&str; 2]; 4] = [["vert", "frag"], ["vs", "fs"], ["vsh", "fsh"], ["glsl"; 2]];

pub fn has_shader_extension(path: &Path) -> bool {
    EXTENSIONS.as_flattened().iter().any(|own| files::has_extension(path, own))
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

pub fn load(named: &Value, step: ShaderStage) -> Result<ShaderSource> {
    match named {
        Value::File(path) => from_file(path, step),
        Value::Word(name) => Ok(ShaderSource::new((*name).into(), step, builtin::shader(name)?.1)),
        _ => unreachable!("a shader is a file or is built in"),
    }
}

fn from_file(path: &Path, step: ShaderStage) -> Result<ShaderSource> {
    let below_here = path.strip_prefix(files::absolute(Path::new("."))).ok();
    let name = below_here.map_or_else(|| files::file_name(path), |own| own.display().to_string());
    let bytes = files::read_up_to(path, MAX_MEBIBYTES, tr!("Shorten the shader."))?;
    if bytes.trim_ascii().is_empty() {
        return Err(
            Problem::new(tr!("The shader is empty."), tr!("Give it a `main` function.")).at(name)
        );
    }
    // Code is ASCII, so a comment in another encoding does no harm.
    Ok(ShaderSource::new(name, step, &encoding_rs::UTF_8.decode(&bytes).0))
}

fn step_of(path: &Path) -> Result<ShaderStage> {
    let is_vertex = match files::has_extension(path, "glsl") {
        true => from_file(path, ShaderStage::Vertex)?.mentions("gl_Position") > 0,
        false => EXTENSIONS.iter().any(|[vertex, _]| files::has_extension(path, vertex)),
    };
    Ok(if is_vertex { ShaderStage::Vertex } else { ShaderStage::Fragment })
}

/// The file of the same name for the other step, beside a link or else beside its target.
fn partner(path: &Path) -> Option<PathBuf> {
    let pair =
        EXTENSIONS.iter().find(|pair| pair.iter().any(|own| files::has_extension(path, own)))?;
    let other = pair.iter().find(|own| !files::has_extension(path, own))?;
    let beside = [path.with_extension(other), files::link_target(path).with_extension(other)];
    beside.into_iter().find(|partner| partner.is_file())
}

/// The values of `vertex` and `fragment`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pair {
    pub vertex: Option<Value>,
    pub fragment: Option<Value>,
}

impl Pair {
    pub fn of(material: &Settings) -> Self {
        let named = |key| material.given(key).filter(|own| **own != NO_SHADER).cloned();
        Self { vertex: named(&VERTEX), fragment: named(&FRAGMENT) }
    }

    /// If the material, which is complete, is a custom one.
    pub fn in_use(material: &Settings) -> Option<Self> {
        (Model::of(material) == Model::Custom).then(|| Self::of(material))
    }

    /// This pair, with the files that the user gave. A new fragment shader gets the first vertex
    /// shader that feeds it: the one of its own name, the present one, or ours.
    pub fn with_files(&self, paths: &[PathBuf]) -> Result<Self> {
        let named = |path: &Path| Value::File(files::absolute(path).into());
        let (mut vertex, mut fragment) = (None, None);
        for path in paths {
            let slot =
                if step_of(path)? == ShaderStage::Vertex { &mut vertex } else { &mut fragment };
            if let Some(first) = slot.replace(path) {
                let [first, second] = [first, path].map(|own| files::file_name(own));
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
            let serves = |vertex: &Option<Value>| {
                let vertex = vertex.as_ref().map(|own| load(own, ShaderStage::Vertex)).transpose();
                vertex
                    .ok()
                    .zip(source.as_ref())
                    .is_some_and(|(vertex, own)| is_fed_by(own, vertex.as_ref()))
            };
            let beside = found.as_deref().and_then(partner).map(|path| named(&path));
            let known = [beside, self.vertex.clone()];
            let known = || known.iter().flatten().cloned();
            known().map(Some).chain([None]).find(serves).unwrap_or(known().next())
        });
        Ok(Self { vertex, fragment: Some(new) })
    }
}
