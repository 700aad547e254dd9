//! Public test images, which are not part of the project. `SHAPELIGHT_CORPUS` names their folder.

use std::path::PathBuf;

use crate::support::{Folder, differing, errors, is_near};

fn images(folder: &str) -> Vec<String> {
    let folder =
        PathBuf::from(std::env::var("SHAPELIGHT_CORPUS").unwrap()).join("images").join(folder);
    let mut paths: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path().display().to_string())
        .collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// ImageMagick's reading of an image, upright and without its alpha.
fn read_by_imagemagick(folder: &Folder, path: &str) -> image::RgbImage {
    let mut command = folder.command("/usr/bin/convert");
    command.arg(format!("{path}[0]")).args(["-auto-orient", "-alpha", "off"]);
    // CMYK needs converting. Anything else keeps its numbers, whatever gamma it claims.
    command.args(if path.contains("cmyk") {
        &["-colorspace", "sRGB"][..]
    } else {
        &["-set", "colorspace", "sRGB"]
    });
    assert!(
        command
            .args(["-depth", "8", "-type", "TrueColor", "BMP3:peer.bmp"])
            .status()
            .unwrap()
            .success(),
        "{path}"
    );
    folder.picture("peer.bmp")
}

#[test]
#[ignore = "needs the corpus"]
fn images_read_as_imagemagick_reads_them() {
    let folder = Folder::new();
    let paths = ["bmp", "exif", "jpeg", "pngsuite", "tga", "tiff", "webp"].map(images).concat();
    let mut failures = Vec::new();
    // With alpha ignored, premultiplied colour and the clear part of an animation have no one reading.
    let left_out = ["pngsuite/x", "hpredict.tiff", "hpredict_packbits.tiff", "anim.webp"];
    for path in paths.iter().filter(|path| !left_out.iter().any(|name| path.contains(name))) {
        let expected = read_by_imagemagick(&folder, path);
        let found = folder.render_map(path, expected.width(), expected.height());
        // Lossy decoders may round and upsample colour differently.
        let is_lossy = path.ends_with(".jpg") || path.ends_with(".webp");
        let (tolerance, allowed) =
            if is_lossy { (8, expected.pixels().len() / 100) } else { (1, 0) };
        let wrong = differing(&found, &expected, tolerance);
        if wrong > allowed {
            failures.push(format!("{path}: {wrong} of {}", expected.pixels().len()));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn damaged_pngs_are_refused() {
    let folder = Folder::new();
    for path in images("pngsuite").iter().filter(|path| path.contains("pngsuite/x")) {
        let output = folder.run(&["render", path, "-o", "out.png"]);
        assert_eq!(output.status.code(), Some(1), "{path}");
        assert!(errors(&output).contains("cannot be read as an image"), "{path}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn hdr_and_exr_files_light_a_scene_and_show_on_a_shape() {
    let folder = Folder::new();
    for path in ["hdr", "exr"].map(images).concat() {
        let light = image::open(&path).unwrap().into_rgb32f();
        let shown = |linear: f32| {
            (255.0 * (12.92 * linear).min(1.055 * linear.max(0.0031308).powf(1.0 / 2.4) - 0.055))
                .round() as u8
        };
        let expected = image::RgbImage::from_fn(light.width(), light.height(), |x, y| {
            light[(x, y)].0.map(shown).into()
        });
        assert_eq!(
            differing(&folder.render_map(&path, light.width(), light.height()), &expected, 1),
            0,
            "{path}"
        );

        let irradiance = irradiance_toward_middle(&light);
        let strength = 0.5 / irradiance.into_iter().fold(0.0, f64::max);
        let scene = format!(
            "light = []\ncamera = {{ projection = 'orthographic', height = 2 }}\n\
             object = [{{ shape.type = 'sphere', material = {{ diffuse = 1, specular = 0 }} }}]\n\
             [render]\ncolor = 'raw'\nenvironment = '{path}'\n\
             environment_rotation = 180\nenvironment_strength = {strength}"
        );
        let found = folder.render_text(&scene, "33x33", &[])[(16, 16)].0;
        let expected = irradiance.map(|channel| (255.0 * strength * channel).round() as u8);
        assert!(is_near(found, expected, 2), "{path}: {found:?}, not {expected:?}");
    }
}

/// The mean of a panorama, weighted by the cosine to its middle.
fn irradiance_toward_middle(light: &image::Rgb32FImage) -> [f64; 3] {
    use std::f64::consts::{PI, TAU};
    let places = |length: u32| {
        let steps = length * 512_u32.div_ceil(length);
        (0..steps).map(move |at| (at * length / steps, (f64::from(at) + 0.5) / f64::from(steps)))
    };
    let (mut sum, mut total) = ([0.0; 3], 0.0);
    for (y, down) in places(light.height()) {
        for (x, across) in places(light.width()) {
            let weight = (down * PI).sin().powi(2) * ((across - 0.5) * TAU).cos().max(0.0);
            sum =
                [0, 1, 2].map(|channel| sum[channel] + weight * f64::from(light[(x, y)][channel]));
            total += weight;
        }
    }
    sum.map(|weighted| weighted / total)
}
