//! A private X server with a window manager, and its pixels.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::process::Stdio;

use image::{Rgb, RgbImage};

use super::{Area, Process, WINDOW, wait_for};
use crate::support::Folder;

/// Openbox's configuration: no frames, and a window starts at the top left. It has no bindings,
/// whose grabs would hold input back until Openbox has seen it.
const OPENBOX: &str = r#"<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard/><mouse/>
<theme><keepBorder>no</keepBorder></theme><applications>
<application type="normal"><decor>no</decor><position force="yes"><x>0</x><y>0</y></position></application>
</applications></openbox_config>"#;

/// An Xvfb as large as the window, managed by Openbox.
pub struct Screen {
    _manager: Process,
    _server: Process,
    display: String,
    framebuffer: PathBuf,
    scale: f64,
}

impl Screen {
    /// Starts a screen with `scale` pixels to the logical pixel, and keeps its files in `folder`.
    pub fn start(folder: &Folder, scale: f64) -> Self {
        let size = WINDOW.as_dvec2() * scale;
        let mut server = folder.command("Xvfb");
        server.args("-displayfd 1 -nolisten tcp -nocursor -noreset -fbdir . -screen 0".split(' '));
        server.arg(format!("{}x{}x24", size.x, size.y));
        let mut server = Process::spawn(server.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        let display = format!(":{}", number.unwrap().unwrap());

        folder.write("openbox.xml", OPENBOX);
        let mut manager = folder.command("openbox");
        manager.env("DISPLAY", &display);
        manager.args(["--config-file", "openbox.xml", "--startup", "touch managed"]);
        let manager = Process::spawn(manager.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_for("the window manager", || folder.path("managed").exists());
        let framebuffer = folder.path("Xvfb_screen0");
        Self { _manager: manager, _server: server, display, framebuffer, scale }
    }

    /// The environment variables that put a program on this screen.
    pub fn variables(&self) -> [(&str, String); 2] {
        [("DISPLAY", self.display.clone()), ("QT_SCALE_FACTOR", self.scale.to_string())]
    }

    pub fn to_physical(&self, logical: i32) -> u32 {
        (f64::from(logical) * self.scale).round() as u32
    }

    pub fn whole(&self) -> RgbImage {
        self.shot(Area { left: 0, top: 0, width: WINDOW.x, height: WINDOW.y })
    }

    /// Reads an area from Xvfb's XWD file: a header, a colour table, and four bytes a pixel.
    pub fn shot(&self, area: Area) -> RgbImage {
        let [left, top, width, height] =
            [area.left, area.top, area.width, area.height].map(|length| self.to_physical(length));
        let file = File::open(&self.framebuffer).unwrap();
        let read = |offset: u32, length: u32| {
            let mut bytes = vec![0; length as usize];
            file.read_exact_at(&mut bytes, offset.into()).unwrap();
            bytes
        };
        let field = |index: u32| u32::from_be_bytes(read(4 * index, 4).try_into().unwrap());
        let start = field(0) + 12 * field(19);
        let stride = field(12);
        let rows = read(start + top * stride, height * stride);
        RgbImage::from_fn(width, height, |x, y| {
            let pixel = &rows[(y * stride + 4 * (left + x)) as usize..];
            Rgb([pixel[2], pixel[1], pixel[0]])
        })
    }
}
