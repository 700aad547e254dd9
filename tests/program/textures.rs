//! How images are read, and how they lie on shapes.

use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage, imageops};

use crate::support::{Folder, centre_of, count, differing, errors, is_near};

const TOP_LEFT: [u8; 3] = [255, 0, 0];
const TOP_RIGHT: [u8; 3] = [0, 255, 0];
const BOTTOM_LEFT: [u8; 3] = [0, 0, 255];
const BOTTOM_RIGHT: [u8; 3] = [255, 255, 0];

fn quadrants(width: u32, height: u32) -> RgbImage {
    let colors = [[TOP_LEFT, TOP_RIGHT], [BOTTOM_LEFT, BOTTOM_RIGHT]];
    RgbImage::from_fn(width, height, |x, y| {
        Rgb(colors[(2 * y / height) as usize][(2 * x / width) as usize])
    })
}

#[test]
fn an_image_is_upright_and_not_mirrored_on_every_face() {
    let folder = Folder::new();
    quadrants(64, 64).save(folder.path("map.png")).unwrap();
    let front = ("[0, 0, 4]", "[0, 1, 0]");
    let (top, bottom) = (("[0, 4, 0]", "[0, 0, -1]"), ("[0, -4, 0]", "[0, 0, 1]"));
    let sides = ["[0, 0, -4]", "[4, 0, 0]", "[-4, 0, 0]"].map(|position| (position, front.1));
    for (shape, views) in [
        ("box", [&[front, top, bottom][..], &sides].concat()),
        ("sphere", vec![front]),
        ("cylinder", vec![front, top, bottom]),
        ("cone", vec![front, bottom]),
    ] {
        for (position, up) in views {
            let scene = format!(
                "camera = {{ position = {position}, up = {up} }}\n[[object]]\nshape.type = '{shape}'\n\
                 material = {{ model = 'unlit', diffuse_map = 'map.png' }}"
            );
            let picture = folder.render_text(&scene, "100x100", &[]);
            let found = [(44, 44), (56, 44), (44, 56), (56, 56)].map(|point| picture[point].0);
            assert_eq!(
                found,
                [TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT],
                "{shape} from {position}"
            );
        }
    }
}

#[test]
fn parts_take_their_own_materials_and_vertex_colours_run_upward() {
    let scene = "camera = { position = [0, 3, 4], target = [0, 0, 0] }\nrender.samples = 1\n[[object]]\n\
                 shape = { type = 'cylinder', bottom_color = [0, 0, 1], top_color = [1, 1, 0] }\n\
                 material = { model = 'unlit', diffuse = 1 }\nparts.top.diffuse = [1, 0, 0]";
    let picture = Folder::new().render_text(scene, "100x100", &[]);
    let (_, lid) = centre_of(&picture, [255, 0, 0]).unwrap();
    assert!(lid < 40.0);
    let (upper, lower) = (picture[(50, 52)], picture[(50, 78)]);
    assert!(upper[0] > lower[0] && upper[2] < lower[2]);
}

#[test]
fn one_ramp_in_any_pixel_format_gives_the_same_picture() {
    let folder = Folder::new();
    let ramp = DynamicImage::from(GrayImage::from_fn(256, 8, |x, _| Luma([x as u8])));
    let mut clear = ramp.to_rgba8();
    clear.pixels_mut().for_each(|pixel| pixel[3] = 0);
    for (name, image) in [
        ("grey.png", ramp.clone()),
        ("grey-alpha.png", ramp.to_luma_alpha8().into()),
        ("deep.png", ramp.to_rgb16().into()),
        ("clear.png", clear.into()),
        ("plain.bmp", ramp.to_rgb8().into()),
        ("plain.tga", ramp.to_rgb8().into()),
        ("plain.tiff", ramp.to_rgb8().into()),
        ("plain.webp", ramp.to_rgb8().into()),
    ] {
        image.save(folder.path(name)).unwrap();
        assert_eq!(differing(&folder.render_map(name, 256, 8), &ramp.to_rgb8(), 1), 0, "{name}");
    }
}

#[test]
fn a_photo_with_exif_orientation_6_is_upright() {
    let folder = Folder::new();
    let mut jpeg = Vec::new();
    let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100);
    imageops::rotate270(&quadrants(64, 32)).write_with_encoder(encoder).unwrap();
    let exif =
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    folder.write("photo.jpg", [&jpeg[..2], exif, &jpeg[2..]].concat());
    assert_eq!(differing(&folder.render_map("photo.jpg", 64, 32), &quadrants(64, 32), 6), 0);
}

#[test]
fn trilinear_averages_a_fine_checker_and_clamp_keeps_the_far_edge_out() {
    let folder = Folder::new();
    let checker = RgbImage::from_fn(512, 512, |x, y| Rgb([255 * ((x + y) % 2) as u8; 3]));
    checker.save(folder.path("fine.png")).unwrap();
    let nearest = folder.render_map("fine.png", 50, 50);
    assert_eq!(count(&nearest, [0; 3]) + count(&nearest, [255; 3]), 2500);
    let trilinear = "--set=object.0.material.filter=trilinear";
    // Half the light is 188 in sRGB.
    assert_eq!(count(&folder.render("scene.toml", "50x50", &[trilinear]), [188; 3]), 2500);

    quadrants(2, 2).save(folder.path("fine.png")).unwrap();
    let corner = |wrap| folder.render("scene.toml", "50x50", &[trilinear, wrap])[(0, 0)].0;
    assert_eq!(corner("--set=object.0.material.wrap=clamp"), TOP_LEFT);
    assert!(!is_near(corner("--set=object.0.material.wrap=repeat"), TOP_LEFT, 60));
}

#[test]
fn an_image_wider_than_the_driver_allows_is_scaled_with_a_notice() {
    let folder = Folder::new();
    quadrants(32_769, 2).save(folder.path("wide.png")).unwrap();
    assert_eq!(differing(&folder.render_map("wide.png", 2, 2), &quadrants(2, 2), 1), 0);
    assert!(errors(&folder.run(&["render", "wide.png", "-o", "out.png"])).contains("scaled down"));
}

#[test]
fn an_awkward_path_opens_directly_and_from_a_scene() {
    let folder = Folder::new();
    let name = "纹理/a b#1%.png";
    folder.write(name, "");
    quadrants(8, 8).save(folder.path(name)).unwrap();
    assert_eq!(differing(&folder.render_map(name, 8, 8), &quadrants(8, 8), 1), 0);
    let shown = folder.render(name, "100x100", &["--set=object.0.material.model=unlit"]);
    assert!(count(&shown, TOP_LEFT) > 100);
}
