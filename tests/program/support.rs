//! A scratch folder to run the program in, and ways to compare pictures.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Output};

use image::RgbImage;
use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_shapelight");

/// A fragment shader that takes a software renderer seconds for a picture.
pub const SLOW_SHADER: &str = "uniform float time; void main() {
    float x = gl_FragCoord.x + time;
    for (int i = 0; i < 4000; i++) x = sin(x) + 1.5 * cos(x);
    gl_FragColor = vec4(1, 0.001 * x, 0, 1);
}";

/// A temporary folder in which a test writes files and runs the program.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(
            tempfile::Builder::new()
                .permissions(PermissionsExt::from_mode(0o700))
                .tempdir()
                .unwrap(),
        )
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// A command that runs `program` in this folder, with no display and none of the user's
    /// settings.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.path("home"));
        command.env("LANG", "C.UTF-8").env("XDG_RUNTIME_DIR", self.0.path());
        // Compiled shaders and the font list are slow to make, so the tests share them.
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(PROGRAM).args(arguments).output().unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    pub fn render(&self, input: &str, size: &str, flags: &[&str]) -> RgbImage {
        let output =
            self.run(&[&["render", input, "-o", "out.png", "--size", size], flags].concat());
        assert!(output.status.success(), "{input}: {}", errors(&output));
        self.picture("out.png")
    }

    /// Renders the text `scene`, which lacks only its `version` line.
    pub fn render_text(&self, scene: &str, size: &str, flags: &[&str]) -> RgbImage {
        self.write("scene.toml", format!("version = 1\n{scene}"));
        self.render("scene.toml", size, flags)
    }

    /// Renders an image on an unlit face that fills the picture, texel for pixel.
    pub fn render_map(&self, path: &str, width: u32, height: u32) -> RgbImage {
        let scene = format!(
            "camera = {{ position = [0, 0, 1], fov = 90 }}\nrender.samples = 1\n[[object]]\n\
             shape = {{ type = 'box', size = [{}, 1, 1] }}\n\
             material = {{ model = 'unlit', filter = 'nearest', diffuse_map = '{path}' }}",
            f64::from(width) / f64::from(height)
        );
        self.render_text(&scene, &format!("{width}x{height}"), &[])
    }
}

pub fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

pub fn is_near(a: [u8; 3], b: [u8; 3], tolerance: u8) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= tolerance)
}

/// Counts the pixels that differ by more than `tolerance`. An average would hide a small defect.
pub fn differing(a: &RgbImage, b: &RgbImage, tolerance: u8) -> usize {
    assert_eq!(a.dimensions(), b.dimensions());
    a.pixels().zip(b.pixels()).filter(|(a, b)| !is_near(a.0, b.0, tolerance)).count()
}

pub fn count(picture: &RgbImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| is_near(pixel.0, color, 2)).count()
}

/// An sRGB-encoded channel, from 0 to 255, as linear light from 0 to 1.
pub fn to_linear(encoded: u8) -> f64 {
    let value = f64::from(encoded) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// Linear light as an sRGB-encoded channel, from 0 to 255 and not rounded.
pub fn to_encoded(linear: f64) -> f64 {
    255.0
        * if linear <= 0.003_130_8 {
            12.92 * linear
        } else {
            1.055 * linear.powf(1.0 / 2.4) - 0.055
        }
}

/// The centroid of the pixels that have `color`.
pub fn centre_of(picture: &RgbImage, color: [u8; 3]) -> Option<(f64, f64)> {
    let (mut x, mut y, mut found) = (0.0, 0.0, 0.0);
    for (column, row, _) in
        picture.enumerate_pixels().filter(|(.., pixel)| is_near(pixel.0, color, 2))
    {
        (x, y, found) = (x + f64::from(column) + 0.5, y + f64::from(row) + 0.5, found + 1.0);
    }
    (found > 0.0).then(|| (x / found, y / found))
}

pub fn output_of(folder: &Folder, program: &str, arguments: &[&str]) -> String {
    let mut command = folder.command(program);
    let output = command
        .args(arguments)
        .envs(std::env::vars().filter(|(name, _)| name == "NODE_PATH"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{program} {arguments:?}: {}", errors(&output));
    String::from_utf8_lossy(&output.stdout).into()
}

/// The exit status and the JSON of a command.
pub fn answer(folder: &Folder, arguments: &[&str]) -> (i32, Value) {
    let output = folder.run(&[arguments, &["--json"]].concat());
    let json = serde_json::from_slice(&output.stdout);
    (
        output.status.code().unwrap(),
        json.unwrap_or_else(|_| panic!("{arguments:?}: {}", errors(&output))),
    )
}

/// A seeded random number generator that gives the same numbers on every machine.
pub struct Rng(pub u64);

impl Rng {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 29).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * (mixed >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn vector(&mut self, low: f64, high: f64) -> glam::DVec3 {
        [(); 3].map(|()| self.between(low, high)).into()
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f64) as usize]
    }
}

pub fn info(folder: &Folder, arguments: &[&str]) -> Value {
    serde_json::from_str(&output_of(folder, PROGRAM, &[&["info", "--json"], arguments].concat()))
        .unwrap()
}

/// Runs `export`, which must succeed, and returns its warnings. `rest` is the output and any flags.
pub fn export(folder: &Folder, input: &str, rest: &str) -> String {
    let output =
        folder.run(&[&["export", input, "-o"], &rest.split(' ').collect::<Vec<_>>()[..]].concat());
    assert!(output.status.success(), "{input} {rest}: {}", errors(&output));
    errors(&output)
}

/// The volume of triangles that must be watertight: joined by position, they use each edge once in each direction.
#[track_caller]
pub fn watertight_volume(triangles: &[[glam::DVec3; 3]]) -> f64 {
    let mut edges = std::collections::HashSet::new();
    for triangle in triangles {
        assert_ne!((triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).length(), 0.0);
        let [a, b, c] = triangle.map(|corner| (corner + 0.0).to_array().map(f64::to_bits));
        assert!(
            [(a, b), (b, c), (c, a)].into_iter().all(|edge| edges.insert(edge)),
            "an edge is doubled"
        );
    }
    assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))), "an edge is open");
    triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}
