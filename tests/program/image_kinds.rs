//! The kinds of image file, against ImageMagick and against files that other programs wrote.

use image::{Rgb, RgbImage};

use crate::support::{Folder, count, differing, errors, is_near, output_of};

const ORANGE: [u8; 3] = [200, 100, 50];
/// The test orange in Display P3's numbers.
const ORANGE_IN_P3: [u8; 3] = [187, 106, 63];
const SIZE: (u32, u32) = (45, 38);

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/images/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn convert(folder: &Folder, arguments: &str) {
    output_of(folder, "/usr/bin/convert", &Vec::from_iter(arguments.split_whitespace()));
}

/// A folder with `ramps.png`, whose size fills no tile and no byte evenly, and the profile
/// `p3.icc`.
fn with_sources() -> Folder {
    let folder = Folder::new();
    let ramps = RgbImage::from_fn(SIZE.0, SIZE.1, |x, y| {
        Rgb([60 + 3 * x, 50 + 4 * y, 200 - x - 2 * y].map(|level| level as u8))
    });
    ramps.save(folder.path("ramps.png")).unwrap();
    folder.write("p3.jpg", std::fs::read(fixture("display-p3.jpg")).unwrap());
    convert(&folder, "p3.jpg p3.icc");
    folder
}

fn shown(folder: &Folder, name: &str) -> RgbImage {
    folder.render_map(name, SIZE.0, SIZE.1)
}

/// The middle pixel of an unlit face with the texture `map`, over black.
fn middle(folder: &Folder, map: &str, flags: &[&str]) -> [u8; 3] {
    let scene = format!(
        "camera.position = [0, 0, 3]\nrender.background = 0\n[[object]]\nshape.type = 'box'\n\
         material = {{ model = 'unlit', filter = 'nearest', diffuse_map = '{map}' }}"
    );
    folder.render_text(&scene, "9x9", flags)[(4, 4)].0
}

#[test]
fn files_of_other_programs_show_their_colour() {
    let folder = Folder::new();
    for (name, color) in [
        ("display-p3.jpg", ORANGE),
        ("rgbe-signature.hdr", ORANGE),
        ("palette.tif", ORANGE),
        ("layer-names.exr", ORANGE),
        ("grey-float.tif", [128; 3]),
    ] {
        let found = middle(&folder, &fixture(name), &[]);
        assert!(is_near(found, color, 2), "{name}: {found:?}");
    }
}

#[test]
fn each_kind_of_tiff_is_read_as_imagemagick_reads_it() {
    let folder = with_sources();
    let float = "-define quantum:format=floating-point -compress zip";
    let tiled = "-define tiff:tile-geometry=16x16";
    for (options, tolerance) in [
        ("-type Palette".into(), 1),
        ("-colors 16 -type Palette -depth 4 -compress lzw".into(), 1),
        ("-monochrome -depth 1".into(), 0),
        ("-monochrome -compress Group4".into(), 0),
        ("-monochrome -depth 1 -define tiff:fill-order=lsb".into(), 0),
        ("-colorspace Gray -depth 4".into(), 1),
        ("-colorspace Gray -depth 8 -define quantum:polarity=min-is-white".into(), 1),
        ("-colorspace Gray -depth 16 -define tiff:endian=msb".into(), 1),
        ("-colorspace Gray -alpha on".into(), 1),
        ("-depth 32".into(), 1),
        ("-colorspace CMYK".into(), 1),
        ("-colorspace CMYK -depth 16 -alpha on -compress zip".into(), 1),
        ("-compress jpeg -quality 100".into(), 3),
        ("-interlace plane -define tiff:rows-per-strip=5".into(), 1),
        ("-orient BottomRight".into(), 1),
        (format!("{tiled} -compress rle"), 1),
        (format!("{tiled} -type Palette"), 1),
        (format!("{float} -depth 16"), 1),
        (format!("{float} -depth 64"), 1),
        (format!("{float} -depth 32 -colorspace Gray {tiled}"), 1),
    ] {
        convert(&folder, &format!("ramps.png {options} kind.tif"));
        convert(&folder, "kind.tif -auto-orient -alpha off -colorspace sRGB PNG24:peer.png");
        let wrong = differing(&shown(&folder, "kind.tif"), &folder.picture("peer.png"), tolerance);
        assert_eq!(wrong, 0, "{options}");
    }
    convert(&folder, "ramps.png -type Palette TIFF64:big.tif");
    convert(&folder, "big.tif PNG24:peer.png");
    assert_eq!(differing(&shown(&folder, "big.tif"), &folder.picture("peer.png"), 1), 0);
}

/// ImageMagick takes Lab to be relative to D65, so the colour is an example of CSS Color 4.
#[test]
fn a_lab_tiff_is_relative_to_d50() {
    let folder = Folder::new();
    let [a, b] = [39.3825, 20.0664].map(|axis| 50.0 + axis / 2.56);
    for depth in [8, 16] {
        let fill = format!("-size 4x4 xc:rgb(29.2345%,{a}%,{b}%)");
        convert(&folder, &format!("{fill} -set colorspace Lab -depth {depth} lab.tif"));
        let found = middle(&folder, "lab.tif", &[]);
        assert!(is_near(found, [0x7d, 0x23, 0x29], 2), "{depth}: {found:?}");
    }
}

#[test]
fn an_icc_profile_is_applied_in_every_format_that_carries_one() {
    let folder = with_sources();
    folder.write("srgb.icc", moxcms::ColorProfile::new_srgb().encode().unwrap());
    folder.write("grey.icc", moxcms::ColorProfile::new_gray_with_gamma(1.0).encode().unwrap());
    for (options, name) in [
        ("-profile p3.icc", "a.png"),
        ("-profile p3.icc -alpha on -define png:format=png64", "deep.png"),
        ("-profile p3.icc -quality 100 -sampling-factor 1x1", "a.jpg"),
        ("-profile p3.icc -define webp:lossless=true", "a.webp"),
        ("-profile p3.icc", "a.tif"),
        ("-profile p3.icc -type Palette", "palette.tif"),
        ("-profile p3.icc", "a.bmp"),
        ("-colorspace Gray -profile grey.icc", "grey.tif"),
    ] {
        convert(&folder, &format!("ramps.png {options} {name}"));
        convert(&folder, &format!("{name} -profile srgb.icc -alpha off -strip PNG24:peer.png"));
        convert(&folder, &format!("{name} -alpha off -strip PNG24:stored.png"));
        let (found, peer) = (shown(&folder, name), folder.picture("peer.png"));
        assert!(differing(&peer, &folder.picture("stored.png"), 4) > 500, "{name} has no profile");
        assert_eq!(differing(&found, &peer, 4), 0, "{name}");
    }
}

#[test]
fn raw_data_maps_and_gltf_images_keep_their_numbers() {
    let folder = with_sources();
    assert!(is_near(middle(&folder, "p3.jpg", &["--set=render.color=raw"]), ORANGE_IN_P3, 1));

    // One file as both kinds of map.
    let maps =
        "--set=object.0.material={model='pbr', base_color_map='p3.jpg', normal_map='p3.jpg'}";
    assert!(folder.run(&["export", "shape:box", "-o", "a.obj", maps]).status.success());
    let library = std::fs::read_to_string(folder.path("a.mtl")).unwrap();
    for (key, texel) in [("map_Kd ", ORANGE), ("norm ", ORANGE_IN_P3)] {
        let name = library.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        assert!(is_near(folder.picture(name)[(0, 0)].0, texel, 2), "{key}");
    }

    let unlit = "--set=object.0.material={model='unlit', diffuse_map='p3.jpg'}";
    assert!(folder.run(&["export", "shape:box", "-o", "a.gltf", unlit]).status.success());
    assert!(is_near(folder.render("a.gltf", "33x33", &[])[(16, 16)].0, ORANGE, 2));
    let mut gltf: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path("a.gltf")).unwrap()).unwrap();
    gltf["images"][0] = serde_json::json!({ "uri": "p3.jpg" });
    folder.write("a.gltf", gltf.to_string());
    assert!(is_near(folder.render("a.gltf", "33x33", &[])[(16, 16)].0, ORANGE_IN_P3, 1));
}

#[test]
fn a_profile_that_cannot_be_used_is_ignored() {
    let folder = with_sources();
    let jpeg = std::fs::read(folder.path("p3.jpg")).unwrap();
    for (old, new) in [(b"acsp", b"junk"), (b"RGB ", b"GRAY"), (b"rTRC", b"none")] {
        let mut damaged = jpeg.clone();
        let at = jpeg.windows(4).position(|bytes| bytes == old).unwrap();
        damaged[at..at + 4].copy_from_slice(new);
        folder.write("damaged.jpg", damaged);
        assert!(is_near(middle(&folder, "damaged.jpg", &[]), ORANGE_IN_P3, 1), "{new:?}");
    }
}

#[test]
fn premultiplied_alpha_blends_as_straight_alpha_does() {
    let folder = Folder::new();
    let blended = |name: &str| middle(&folder, name, &["--set=object.0.material.alpha=blend"]);
    let straight = blended(&fixture("alpha-straight.tif"));
    assert!(straight[0] > 60 && is_near(blended(&fixture("alpha-premultiplied.tif")), straight, 2));

    image::RgbaImage::from_pixel(1, 1, [200, 100, 50, 128].into())
        .save(folder.path("a.png"))
        .unwrap();
    let light = image::Rgba([0.5776, 0.1274, 0.0319, 1.0].map(|channel| channel * 0.502));
    image::Rgba32FImage::from_pixel(1, 1, light).save(folder.path("a.exr")).unwrap();
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8];
    let extension = [&495_u16.to_le_bytes()[..], &[0; 492], &[4]].concat();
    let footer = b"\x16\0\0\0\0\0\0\0TRUEVISION-XFILE.\0";
    folder.write("a.tga", [&header[..], &[25, 50, 100, 128], &extension, footer].concat());
    for name in ["a.exr", "a.tga"] {
        assert!(is_near(blended(name), blended("a.png"), 2), "{name}");
    }
    // Half the light of the orange, encoded as sRGB.
    let opaque = middle(&folder, "a.exr", &["--set=object.0.material.alpha=opaque"]);
    assert!(is_near(opaque, [147, 72, 34], 2), "{opaque:?}");
}

#[test]
fn light_without_alpha_shows_in_an_exr_input() {
    let folder = Folder::new();
    let light = |x, _| image::Rgba([0.5776, 0.1274, 0.0319, if x < 8 { 0.0 } else { 0.5 }]);
    image::Rgba32FImage::from_fn(16, 16, light).save(folder.path("flame.exr")).unwrap();
    let picture = folder.render("flame.exr", "64x64", &["--set=object.0.material.model=unlit"]);
    assert!([22, 42].iter().all(|x| is_near(picture[(*x, 32)].0, ORANGE, 2)));
}

#[test]
fn a_radiance_file_may_have_any_scan_order_or_hold_xyz() {
    let folder = Folder::new();
    let (red, green, blue, black) = ([128, 0, 0, 129], [0, 128, 0, 129], [0, 0, 128, 129], [0; 4]);
    // Each shows red and green above blue and black.
    for (resolution, pixels) in [
        ("-Y 2 +X 2", [red, green, blue, black]),
        ("-Y 2 -X 2", [green, red, black, blue]),
        ("+Y 2 +X 2", [blue, black, red, green]),
        ("+Y 2 -X 2", [black, blue, green, red]),
        ("+X 2 -Y 2", [red, blue, green, black]),
        ("+X 2 +Y 2", [blue, red, black, green]),
        ("-X 2 -Y 2", [green, black, red, blue]),
        ("-X 2 +Y 2", [black, green, blue, red]),
    ] {
        folder.write(
            "a.hdr",
            [format!("#?ANY\n\n{resolution}\n").as_bytes(), &pixels.concat()].concat(),
        );
        let found = folder.render_map("a.hdr", 2, 2).into_raw();
        assert_eq!(found, [255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0], "{resolution}");
    }
    // The orange is (0.2895, 0.2163, 0.0567) in CIE XYZ.
    folder.write("a.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n\x94\x6f\x1d\x7f");
    assert!(is_near(middle(&folder, "a.hdr", &[]), ORANGE, 2));
}

fn write_exr(folder: &Folder, name: &str, parts: &[(&str, &[(&str, f32)])], is_acescg: bool) {
    use exr::prelude::*;
    let layer = |(name, channels): &(&str, &[(&str, f32)])| {
        let channel =
            |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value; 4]));
        let attributes = if name.is_empty() {
            LayerAttributes::default()
        } else {
            LayerAttributes::named(*name)
        };
        let channels = AnyChannels::sort(channels.iter().map(channel).collect());
        Layer::new((2, 2), attributes, Encoding::SMALL_LOSSLESS, channels)
    };
    let mut attributes = ImageAttributes::with_size((2, 2));
    attributes.chromaticities = is_acescg.then_some(exr::meta::attribute::Chromaticities {
        red: Vec2(0.713, 0.293),
        green: Vec2(0.165, 0.83),
        blue: Vec2(0.128, 0.044),
        white: Vec2(0.32168, 0.33767),
    });
    let image = Image::from_layers(attributes, parts.iter().map(layer).collect::<Vec<_>>());
    image.write().to_file(folder.path(name)).unwrap();
}

#[test]
fn the_picture_is_found_among_the_layers_and_parts_of_an_exr_file() {
    let folder = Folder::new();
    let beauty = [("V.Combined.R", 0.5776), ("V.Combined.G", 0.1274), ("V.Combined.B", 0.0319)];
    let passes = [("V.AO.R", 1.0), ("V.AO.G", 1.0), ("V.AO.B", 1.0), ("V.Depth.Z", 9.0)];
    let nuke = [("paint.red", 0.5776), ("paint.green", 0.1274), ("paint.blue", 0.0319), ("Z", 9.0)];
    let chroma = [("Y", 0.2162), ("RY", 1.6716), ("BY", -0.8525)];
    for (parts, color) in [
        (&[("", &[&beauty[..], &passes].concat()[..])][..], ORANGE),
        (&[("passes", &passes[..]), ("picture", &beauty[..])], ORANGE),
        (&[("", &nuke[..])], ORANGE),
        (&[("", &chroma[..])], ORANGE),
        (&[("", &[("Y", 0.2159), ("Z", 9.0)][..])], [128; 3]),
    ] {
        write_exr(&folder, "a.exr", parts, false);
        assert!(is_near(middle(&folder, "a.exr", &[]), color, 1), "{parts:?}");
    }
}

#[test]
fn acescg_is_known_by_its_chromaticities_or_by_the_name_of_the_file() {
    let folder = Folder::new();
    // By the published matrix from linear sRGB to ACEScg.
    let orange = [0.3989, 0.1577, 0.0536];
    let channels = [("R", orange[0]), ("G", orange[1]), ("B", orange[2])];
    write_exr(&folder, "tagged.exr", &[("", &channels)], true);
    write_exr(&folder, "a_ACES - ACEScg.1001.exr", &[("", &channels)], false);
    let deep = |light: [f32; 3], name: &str| {
        let texel = Rgb(light.map(|channel| (channel * 65_535.0) as u16));
        image::ImageBuffer::from_pixel(1, 1, texel).save(folder.path(name)).unwrap();
    };
    deep(orange, "a_ACEScg.png");
    deep([0.5776, 0.1274, 0.0319], "a_lin_srgb.png");
    let plain = ["goblin_sRGB.png", "non-linear_srgb.png"];
    plain.iter().for_each(|name| deep(ORANGE.map(|level| f32::from(level) / 255.0), name));
    let named = ["tagged.exr", "a_ACES - ACEScg.1001.exr", "a_ACEScg.png", "a_lin_srgb.png"];
    for name in named.into_iter().chain(plain) {
        let found = middle(&folder, name, &[]);
        assert!(is_near(found, ORANGE, 2), "{name}: {found:?}");
    }
}

#[test]
fn a_float_tiff_is_linear_light_as_an_environment_or_with_values_above_1() {
    let folder = Folder::new();
    let lit_by = |name: &str| {
        let scene = format!(
            "light = []\nrender = {{ environment = '{name}', environment_background = true }}\n\
             object = [{{ shape.type = 'sphere', material = {{ model = 'pbr', roughness = 1 }} }}]"
        );
        folder.render_text(&scene, "48x48", &[])
    };
    assert_eq!(differing(&lit_by(&fixture("sky.tif")), &lit_by(&fixture("sky.hdr")), 2), 0);
    for peak in [0.9, 4.0] {
        let sky =
            image::Rgb32FImage::from_fn(16, 8, |_, y| Rgb([if y < 2 { peak } else { 0.2159 }; 3]));
        sky.save(folder.path("sky.tif")).unwrap();
        sky.save(folder.path("sky.exr")).unwrap();
        assert_eq!(differing(&lit_by("sky.tif"), &lit_by("sky.exr"), 1), 0, "{peak}");
        assert_eq!(middle(&folder, "sky.tif", &[]), [if peak > 1.0 { 128 } else { 55 }; 3]);
    }
}

#[test]
fn a_valid_file_that_is_not_read_is_unsupported_and_a_cut_one_is_damaged() {
    let folder = with_sources();
    let refusal = |name: &str| {
        let map = format!("--set=object.0.material.diffuse_map={name}");
        let output = folder.run(&["render", "shape:box", "-o", "out.png", &map]);
        assert_eq!(output.status.code(), Some(1), "{name}");
        errors(&output)
    };
    for (options, name) in [
        ("-depth 12 ", "twelve-bits.tif"),
        ("-monochrome -compress Fax ", "fax.tif"),
        ("-define quantum:format=signed ", "signed.tif"),
        ("", "a.gif"),
        ("PSD:", "photoshop.png"),
    ] {
        convert(&folder, &format!("ramps.png {options}{name}"));
        let said = refusal(name);
        assert!(said.contains("unsupported") && !said.contains("damaged"), "{said}");
    }
    // Only its start-of-frame marker is that of arithmetic coding.
    let mut jpeg = std::fs::read(folder.path("p3.jpg")).unwrap();
    let frame = jpeg.windows(2).rposition(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 1] = 0xc9;
    folder.write("arithmetic.jpg", jpeg);
    assert!(refusal("arithmetic.jpg").contains("unsupported"));
    for name in ["cut.tif", "cut.hdr", "cut.exr"] {
        let ramps = image::DynamicImage::from(folder.picture("ramps.png"));
        ramps.into_rgb32f().save(folder.path(name)).unwrap();
        let whole = std::fs::read(folder.path(name)).unwrap();
        folder.write(name, &whole[..whole.len() * 3 / 4]);
        assert!(refusal(name).contains("undamaged"), "{name}");
    }
}

#[test]
fn an_image_with_alpha_stands_out_as_the_input() {
    let folder = Folder::new();
    let mut logo = image::open(fixture("black-logo.png")).unwrap().into_rgba8();
    for ink in [0, 255] {
        logo.pixels_mut().for_each(|pixel| pixel.0[..3].fill(ink));
        logo.save(folder.path("logo.png")).unwrap();
        let picture = folder.render("logo.png", "96x96", &["--set=object.0.material.model=unlit"]);
        let background = picture[(0, 0)].0;
        assert!(background[1].abs_diff(ink) > 150 && count(&picture, [ink; 3]) > 100, "{ink}");
        let opaque =
            ["--set=object.0.material.model=unlit", "--set=object.0.material.alpha=opaque"];
        let whole_box = count(&folder.render("logo.png", "96x96", &opaque), [ink; 3]);
        assert!(count(&picture, [ink; 3]) < whole_box * 3 / 4, "{ink}");
    }
    // Alpha that is 0 everywhere is padding.
    image::RgbaImage::from_pixel(4, 4, [255, 0, 0, 0].into()).save(folder.path("a.png")).unwrap();
    assert_eq!(
        folder.render("a.png", "9x9", &["--set=object.0.material.model=unlit"])[(4, 4)].0,
        [255, 0, 0]
    );
}
