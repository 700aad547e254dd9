//! What can be opened: a scene file, a model, an image, an SVG, a texture set, a shader, `shape:NAME` or `example:NAME`.
//! Each becomes the text of a scene, so that one reader and one `--set` serve them all.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::DynamicImage;

use super::builtin::{self, strip_scheme};
use super::fingerprint::{FingerprintedFile, fingerprinted};
use super::image::Encoding;
use super::model::{self, FirstPose, Model};
use super::scene::{SceneText, lines};
use super::texture_set::TextureSet;
use super::{files, image as images, shader};
use crate::color::ColorSpace;
use crate::param::ImageSource;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::material;
use crate::shapes;
use crate::text::{rounded, tr};

pub const DEFAULT: &str = "example:earth";

/// The scene that File → New opens.
pub const EMPTY: &str = "version = 1\n\n[camera]\nposition = [3, 3, 6]\ntarget = [0, 0, 0]\n";

/// An opened input, as the text of a scene.
pub struct Input {
    pub text: SceneText,
    /// The asset that had to be read to generate the scene, kept so that it is not read twice.
    pub decoded: Option<Decoded>,
    /// The texture set that is the material of the scene's one object, if the input was a set.
    pub set: Option<TextureSet>,
}

/// An image or model that was loaded while an input was opened, with its file's fingerprint.
pub enum Decoded {
    Image(ImageSource, Arc<DynamicImage>, Encoding, FingerprintedFile),
    Model(model::ModelRequest, Box<Model>, FingerprintedFile),
}

impl Input {
    /// A scene with the texture set on a sphere. The maps repeat twice round it, since its equator
    /// is twice as long as the way from pole to pole.
    pub fn of_set(set: TextureSet) -> Result<Self> {
        let set = set.inspected();
        let name = toml_edit::Value::from(&set.name);
        let text = format!(
            "version = 1\n\n[render]\nenvironment = \"builtin:studio\"\nenvironment_strength = {}\ntone_map = \"neutral\"\n\n\
             [[object]]\nname = {name}\nshape = {{ type = \"sphere\", uv_scale = [2, 1] }}\n\n\
             [object.material]\n{}\n",
            builtin::STUDIO_BESIDE_LIGHTS,
            lines(&material::PARAMS, &set.material)?
        );
        Ok(Self {
            text: SceneText::generated(set.name.clone(), text),
            decoded: None,
            set: Some(set),
        })
    }
}

pub fn open(input: &OsStr, pose: FirstPose, progress: &Progress) -> Result<Input> {
    let path = Path::new(input);
    let word = input.to_string_lossy();
    let text = if let Some(name) = strip_scheme(&word, "example") {
        let examples = [builtin::EXAMPLES, builtin::LESSONS, builtin::SHADER_EXAMPLES].concat();
        let (name, text) = builtin::find(&examples, name).map_err(|problem| problem.at(&word))?;
        SceneText::generated(format!("example:{name}"), text.into())
    } else if let Some(name) = strip_scheme(&word, "shape") {
        let name = shapes::TYPE.parse(name).map_err(|problem| problem.at(&word))?.name.word;
        let mut text = format!("version = 1\n\n[[object]]\nshape = {{ type = \"{name}\" }}\n");
        if name == shapes::SURFACE.name.word {
            text += "material.double_sided = true\n";
        }
        SceneText::generated(format!("shape:{name}"), text)
    } else if shader::has_shader_extension(path) {
        return of_shaders(&[path.into()]);
    } else if let Some(set) = TextureSet::find(&[path.into()])? {
        return Input::of_set(set);
    } else if has_trace_extension(path) {
        return Err(Problem::new(
            tr!("`{path}` is a recorded program, and no scene.", path = path.display()),
            tr!(
                "Open it alone, or give it to the command `check`, `info`, `probe`, `render` or `export`."
            ),
        ));
    } else if is_scene_file(path) {
        SceneText::from_file(path)?
    } else if files::has_extension(path, "svg") {
        extruded(path)?
    } else if model::has_model_extension(path) {
        return of_model(path, pose, progress);
    } else {
        return image_on_a_box(path);
    };
    Ok(Input { text, decoded: None, set: None })
}

pub fn is_scene_file(path: &Path) -> bool {
    files::has_extension(path, "toml")
}

pub fn has_trace_extension(path: &Path) -> bool {
    files::has_extension(path, "trace")
}

pub fn of_model(path: &Path, pose: FirstPose, progress: &Progress) -> Result<Input> {
    let request = model::ModelRequest::new(path, ColorSpace::Srgb);
    let file = fingerprinted(&request.path);
    let mut model = request.load(progress)?;
    let text = SceneText::generated(
        path.display().to_string(),
        model::scene_text(&request.path, &mut model, pose)?,
    );
    Ok(Input { text, decoded: Some(Decoded::Model(request, Box::new(model), file)), set: None })
}

/// A scene that shows shaders on their own.
pub fn of_shaders(paths: &[PathBuf]) -> Result<Input> {
    let text = SceneText::generated(paths[0].display().to_string(), shader::scene_text(paths)?);
    Ok(Input { text, decoded: None, set: None })
}

/// A scene with the extrusion of an SVG file.
fn extruded(path: &Path) -> Result<SceneText> {
    let file = toml_edit::Value::from(files::unicode(&files::absolute(path))?);
    let name = toml_edit::Value::from(&*path.file_stem().unwrap_or_default().to_string_lossy());
    let text = format!(
        "version = 1\n\n[[object]]\nname = {name}\nshape = {{ type = \"extrusion\", svg = {file} }}\n"
    );
    Ok(SceneText::generated(path.display().to_string(), text))
}

fn image_on_a_box(path: &Path) -> Result<Input> {
    let file = files::absolute(path);
    let source = ImageSource::File(file.as_path().into());
    let fingerprint = fingerprinted(&file);
    let (image, encoding) = images::decode(&source).map_err(|problem| {
        if images::has_image_extension(path) {
            return problem;
        }
        let cause = if files::length(path).is_ok() {
            tr!("`{path}` is not in a format that is read.", path = path.display())
        } else {
            problem.cause
        };
        let cure = tr!(
            "Give a scene (.toml), a model (.gltf, .glb, .fbx, .3mf, .obj, .stl, .ply), a folder of texture maps, a .zip of either, an image, an SVG, a shader (.frag), shape:NAME or example:NAME."
        );
        Problem::new(cause, cure)
    })?;
    let file = files::unicode(&file)?;
    let longest = f64::from(image.width().max(image.height()));
    let side = |pixels: u32| rounded(2.0 * f64::from(pixels) / longest, 3).max(0.02);
    let (width, height) = (side(image.width()), side(image.height()));
    let quoted = |text: &str| toml_edit::Value::from(text).to_string();
    let name = quoted(&path.file_stem().unwrap_or_default().to_string_lossy());
    let (render, alpha) = match images::background_for(&image) {
        Some(color) => (format!("[render]\nbackground = {color}\n\n"), "alpha = \"blend\"\n"),
        None => Default::default(),
    };
    let text = format!(
        "version = 1\n\n{render}[[object]]\nname = {name}\n\
         shape = {{ type = \"box\", size = [{width}, {height}, {width}] }}\nspin = [0, 12, 0]\n\n\
         [object.material]\nspecular = 0.05\ndiffuse_map = {}\n{alpha}wrap = \"clamp\"\n",
        quoted(file)
    );
    let text = SceneText::generated(path.display().to_string(), text);
    Ok(Input {
        text,
        decoded: Some(Decoded::Image(source, Arc::new(image), encoding, fingerprint)),
        set: None,
    })
}
