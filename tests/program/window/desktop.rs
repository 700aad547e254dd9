//! The real window on an X server of its own, driven by `xdotool`.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage, imageops};

use crate::support::{Folder, PROGRAM, differing};

pub const WINDOW: (u32, u32) = (1000, 720);
/// A rectangle of the window: left, top, width and height, in logical pixels.
pub type Area = (u32, u32, u32, u32);
pub const VIEWPORT: Area = (328, 30, WINDOW.0 - 328, WINDOW.1 - 56);
pub const CENTRE: (u32, u32) = (VIEWPORT.0 + VIEWPORT.2 / 2, VIEWPORT.1 + VIEWPORT.3 / 2);
pub const SIDEBAR: Area = (0, 30, 328, VIEWPORT.3);
/// The part of the viewport that no text or button lies over.
pub const PICTURE: Area = (VIEWPORT.0, 90, VIEWPORT.2, 550);
pub const READOUT: Area = (340, 42, 300, 46);

/// Openbox's configuration: no frames and no key bindings, and a window starts at the top left.
const OPENBOX: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc"><theme><keepBorder>no</keepBorder></theme><applications>
<application type="normal"><decor>no</decor><position force="yes"><x>0</x><y>0</y></position></application>
</applications></openbox_config>"#;

/// The lock by which window tests take turns, since each window draws with every core.
static TURN: Mutex<()> = Mutex::new(());

/// A child process that is killed when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A private X server with a window manager and a scratch folder, on which the program runs.
pub struct Desktop {
    pub program: Option<Process>,
    _manager: Process,
    _server: Process,
    pub folder: Folder,
    display: String,
    scale: f64,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn new(scale: f64) -> Self {
        let (turn, folder) = (TURN.lock().unwrap_or_else(PoisonError::into_inner), Folder::new());
        let screen = format!("{}x{}x24", f64::from(WINDOW.0) * scale, f64::from(WINDOW.1) * scale);
        let mut server = folder.command("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-nocursor",
            "-noreset",
            "-fbdir",
            ".",
            "-screen",
            "0",
            &screen,
        ]);
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        folder.write("openbox.xml", OPENBOX);
        let mut manager = folder.command("openbox");
        manager.env("DISPLAY", &display).args([
            "--config-file",
            "openbox.xml",
            "--startup",
            "touch managed",
        ]);
        let manager = Process(manager.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let desktop = Self {
            program: None,
            _manager: manager,
            _server: server,
            folder,
            display,
            scale,
            _turn: turn,
        };
        desktop.wait_for("the window manager", || desktop.folder.path("managed").exists());
        desktop
    }

    /// Opens a scene that lacks only its version.
    pub fn with_scene(scene: &str) -> Self {
        let mut desktop = Self::new(1.0);
        desktop.folder.write("scene.toml", format!("version = 1\n{scene}"));
        desktop.start(&["scene.toml"], &[]);
        desktop
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = self.folder.command(program);
        command.env("DISPLAY", &self.display).env("QT_SCALE_FACTOR", self.scale.to_string());
        command
    }

    pub fn start(&mut self, arguments: &[&str], variables: &[(&str, &str)]) {
        self.program = None;
        self.wait_for("an empty screen", || self.whole().pixels().all(|pixel| pixel.0 == [0; 3]));
        let log = std::fs::File::create(self.folder.path("errors.txt")).unwrap();
        let mut command = self.command(PROGRAM);
        command.args(arguments).arg(format!("--size={}x{}", WINDOW.0, WINDOW.1));
        self.program =
            Some(Process(command.envs(variables.iter().copied()).stderr(log).spawn().unwrap()));
        self.wait_for("the title", || self.title().ends_with("Shapelight"));
        // The status bar gets its counts with the first `RenderScene`.
        let counts = (WINDOW.0 - 150, WINDOW.1 - 24, 150, 22);
        self.wait_for("the first frame", || {
            let bar = self.shot(counts);
            bar.pixels().any(|pixel| *pixel != bar[(0, 0)])
        });
        sleep(Duration::from_millis(300));
    }

    pub fn errors(&self) -> String {
        self.read("errors.txt")
    }

    pub fn title(&self) -> String {
        let output = self.command("xdotool").args(["getactivewindow", "getwindowname"]).output();
        String::from_utf8_lossy(&output.unwrap().stdout).trim().into()
    }

    #[track_caller]
    pub fn wait_for_title(&self, name: &str) {
        self.wait_for(name, || self.title() == format!("{name} – Shapelight"));
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) {
        let mut program = self.program.take().unwrap();
        self.wait_for("the end", || program.0.try_wait().unwrap().is_some_and(|end| end.success()));
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path(name)).unwrap_or_default()
    }

    pub fn xdotool(&self, arguments: &[&str]) {
        assert!(self.command("xdotool").args(arguments).status().unwrap().success());
        sleep(Duration::from_millis(120));
    }

    /// Presses keys that are given with spaces between them, such as `ctrl+d Return`.
    pub fn keys(&self, keys: &str) {
        keys.split(' ').for_each(|key| self.xdotool(&["key", key]));
    }

    /// Types the text, and then Return.
    pub fn enter(&self, text: &str) {
        self.xdotool(&["type", "--", text]);
        self.keys("Return");
    }

    /// Chooses `path` in the file dialog that is opening.
    pub fn choose_file(&self, path: &std::path::Path) {
        sleep(Duration::from_millis(700));
        self.keys("ctrl+l");
        self.enter(path.to_str().unwrap());
    }

    pub fn point_at(&self, (x, y): (u32, u32)) {
        let [x, y] = [x, y].map(|logical| (f64::from(logical) * self.scale).round().to_string());
        self.xdotool(&["mousemove", &x, &y]);
    }

    /// Clicks at a position. Button 1 is the left, 3 the right, and 4 the wheel forward.
    pub fn click(&self, button: &str, at: (u32, u32)) {
        self.point_at(at);
        self.xdotool(&["click", button]);
    }

    /// Drags between two positions, and leaves the button down.
    pub fn pull(&self, button: &str, from: (u32, u32), to: (u32, u32)) {
        self.point_at(from);
        self.xdotool(&["mousedown", button]);
        self.point_at((from.0.midpoint(to.0), from.1.midpoint(to.1)));
        self.point_at(to);
    }

    pub fn drag(&self, button: &str, from: (u32, u32), to: (u32, u32)) {
        self.pull(button, from, to);
        self.xdotool(&["mouseup", button]);
    }

    /// The whole screen, from Xvfb's file: a header, a colour table, and four bytes a pixel.
    fn whole(&self) -> RgbImage {
        let bytes = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(bytes[4 * index..][..4].try_into().unwrap());
        let (start, stride) = (field(0) + 12 * field(19), field(12));
        RgbImage::from_fn(field(4), field(5), |x, y| {
            let pixel = &bytes[(start + y * stride + 4 * x) as usize..];
            Rgb([pixel[2], pixel[1], pixel[0]])
        })
    }

    /// One pixel of the screen, at a scale of 1. Reading it is far quicker than a screenshot.
    pub fn pixel(&self, (x, y): (u32, u32)) -> [u8; 3] {
        let file = std::fs::File::open(self.folder.path("Xvfb_screen0")).unwrap();
        let from_end = 4 * ((WINDOW.1 - y) * WINDOW.0 - x);
        let mut bytes = [0; 3];
        file.read_exact_at(&mut bytes, file.metadata().unwrap().len() - u64::from(from_end))
            .unwrap();
        [bytes[2], bytes[1], bytes[0]]
    }

    pub fn shot(&self, (left, top, width, height): Area) -> RgbImage {
        let [left, top, width, height] =
            [left, top, width, height].map(|logical| (f64::from(logical) * self.scale) as u32);
        imageops::crop_imm(&self.whole(), left, top, width, height).to_image()
    }

    /// Waits until the area has held still for half a second.
    #[track_caller]
    pub fn settled(&self, area: Area) -> RgbImage {
        let (mut last, mut since) = (self.shot(area), Instant::now());
        self.wait_for("stillness", || {
            let now = self.shot(area);
            if now != last {
                (last, since) = (now, Instant::now());
            }
            since.elapsed() > Duration::from_millis(500)
        });
        last
    }

    #[track_caller]
    pub fn wait_for_change(&self, area: Area, before: &RgbImage) {
        self.wait_for("a change", || differing(&self.shot(area), before, 8) > 20);
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, mut is_there: impl FnMut() -> bool) {
        let start = Instant::now();
        while !is_there() {
            assert!(start.elapsed() < Duration::from_secs(20), "waited in vain for {what}");
            sleep(Duration::from_millis(40));
        }
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let name = std::thread::current().name().unwrap_or_default().replace("::", "-");
            let path = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
            let _ = self.whole().save(&path);
            eprintln!("The screen is in {path}. The program said:\n{}", self.errors());
        } else {
            assert!(!self.errors().contains(".qml"), "QML warned: {}", self.errors());
        }
    }
}
