//! Opening a scene, and drawing it without a window.

use std::ffi::OsStr;

use glam::UVec2;

use super::Error;
use crate::formats::model::FirstPose;
use crate::formats::scene::Override;
use crate::frame::{Assets, Opened};
use crate::output::Shot;
use crate::param::{HUGE, Param, Value};
use crate::problem::Problem;
use crate::progress::Progress;
use crate::render::{MAX_SIDE, aspect};
use crate::text::tr;

/// A scene with its meshes, images and shaders loaded.
///
/// ```
/// let red = ["object.0.material={ model = 'unlit', diffuse = [1, 0, 0] }"];
/// let picture = shapelight::Scene::open("shape:sphere", &red)?.render(64, 48, 0.0)?;
/// assert_eq!(picture.pixels()[24 * 64 + 32], [255, 0, 0]);
/// assert!(picture.warnings().is_empty());
/// # Ok::<(), shapelight::Error>(())
/// ```
pub struct Scene(Opened);

/// What [`Scene::render`] draws.
#[derive(Clone, Debug)]
pub struct Picture {
    pixels: Vec<u8>,
    warnings: Vec<Error>,
}

impl Scene {
    /// `input` is anything that the program opens, such as a path or `example:earth`. Each of
    /// `changes` is a `PATH=VALUE`, as after `--set`.
    ///
    /// # Errors
    /// Bad input, or a file that the scene names and that cannot be loaded.
    ///
    /// ```
    /// assert!(shapelight::Scene::open("shape:box", &["render.samples"]).is_err());
    /// ```
    pub fn open(input: impl AsRef<OsStr>, changes: &[&str]) -> Result<Self, Error> {
        let parsed = |change: &&str| {
            let cause = tr!("`{key}` cannot be {found}.", key = "changes", found = change);
            change.parse().map_err(|cure| Error(Problem::new(cause, cure)))
        };
        let overrides: Vec<Override> = changes.iter().map(parsed).collect::<Result<_, _>>()?;
        Opened::new(
            input.as_ref(),
            FirstPose::Rest,
            &overrides,
            &mut Assets::for_output(),
            &Progress::default(),
        )
        .and_then(Opened::without_placeholders)
        .map(Self)
        .map_err(Error)
    }

    /// Draws what `shapelight render` does, after `seconds` of motion. A model on its own plays a
    /// clip only if `changes` chose one, as `object.0.clip=0` does. It needs EGL, and no display.
    /// Call it on a thread that has no OpenGL context of its own.
    ///
    /// # Errors
    /// A side of 0 or over 16,384 pixels, a time beyond ±10⁹, or no OpenGL 3.3.
    ///
    /// ```
    /// let scene = shapelight::Scene::open("shape:box", &[])?;
    /// assert!(scene.render(0, 1, 0.0).is_err() && scene.render(1, 1, f64::NAN).is_err());
    /// # Ok::<(), shapelight::Error>(())
    /// ```
    pub fn render(&self, width: u32, height: u32, seconds: f64) -> Result<Picture, Error> {
        let sides = 1.0..=f64::from(MAX_SIDE);
        for (key, found, range) in [
            ("width", width.into(), &sides),
            ("height", height.into(), &sides),
            ("seconds", seconds, &(-HUGE..=HUGE)),
        ] {
            let param = Param::number(key, key, 0.0).range(*range.start(), *range.end());
            param.check(&Value::Number(found)).map_err(Error)?;
        }
        let size = UVec2::new(width, height);
        let shot = Shot { frame: self.0.still(aspect(size), seconds), size };
        let (picture, notices) = shot.draw(&Progress::default()).map_err(Error)?;
        let warnings =
            self.0.render_scene.warnings.iter().cloned().chain(notices).map(Error).collect();
        Ok(Picture { pixels: picture.into_rgb8().into_raw(), warnings })
    }
}

impl Picture {
    /// Red, green and blue as shown on screen, row by row from the top left.
    pub fn pixels(&self) -> &[[u8; 3]] {
        self.pixels.as_chunks().0
    }

    /// What the picture lacks though the scene is right, such as a model's missing texture.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}
