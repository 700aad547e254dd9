//! The benchmark behind `scripts/speed-reload`.

use std::time::{Duration, Instant};

use crate::window::desktop::*;

const SAVES: u8 = 9;

/// The content of the file `name`. `shade` is new each time, so that the driver's shader cache
/// misses.
fn content(name: &str, shade: u8) -> Vec<u8> {
    let share = f64::from(shade) / 255.0;
    let novelty = std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos();
    match name {
        "a.frag" => include_str!("../../../assets/shaders/phong.frag")
            .replace("objectColor, 1.0)", &format!("objectColor * {share}{novelty}, 1.0)"))
            .into(),
        "a.png" => {
            let mut bytes = std::io::Cursor::new(Vec::new());
            let image = image::RgbImage::from_pixel(256, 256, [shade; 3].into());
            image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
            bytes.into_inner()
        }
        "a.obj" => {
            let corners = ["-1 -1", "1 -1", "1 1", "-1 1"]
                .map(|corner| format!("v {corner} 0 {share} 0 0\n"));
            (corners.concat() + "f 1 2 3 4").into()
        }
        _ => format!("version = 1\n[[object]]\nshape.type = 'sphere'\nmaterial.diffuse = {share}")
            .into(),
    }
}

#[test]
#[ignore = "a benchmark"]
fn from_a_save_to_the_screen() {
    let mut desktop = Desktop::new(1.0);
    for name in ["a.frag", "a.png", "a.obj", "a.toml"] {
        desktop.folder.write(name, content(name, 254));
        desktop.start(&[name, "--set=object.0.spin=[0,0,0]"], &[]);
        let spot = desktop.near_centre(-130, 0);
        let mut times = Vec::from_iter((1..=SAVES).map(|save| {
            let before = desktop.settled(spot);
            desktop.folder.write("draft", content(name, 254 - 20 * save));
            let start = Instant::now();
            std::fs::rename(desktop.folder.path("draft"), desktop.folder.path(name)).unwrap();
            while desktop.shot(spot) == before {
                assert!(start.elapsed() < Duration::from_secs(20), "{name} does not show");
                std::thread::sleep(Duration::from_millis(8));
            }
            start.elapsed().as_millis()
        }));
        times.sort();
        println!(
            "{name}: median {} ms, most {} ms",
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}
