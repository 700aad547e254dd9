//! What `render` draws: cameras, switches, spin, sizes, and the spellings of a scene file.

use crate::support::{Folder, centre_of, count, differing, is_near};

const RED: [u8; 3] = [255, 0, 0];
const RED_BALL: &str = "camera = {}\nrender.background = 0\n[[object]]\nname = 'Ball'\n\
    shape = { type = 'sphere', radius = 0.2 }\nmaterial = { model = 'unlit', diffuse = [1, 0, 0] }\n";

#[test]
fn every_example_and_shape_draws_something_on_its_background() {
    let folder = Folder::new();
    let examples = ["earth", "can", "shapes", "six-lights"].map(|name| format!("example:{name}"));
    let shapes = ["box", "sphere", "cylinder", "cone"].map(|name| format!("shape:{name}"));
    for input in examples.iter().chain(&shapes) {
        let picture = folder.render(input, "160x90", &["--set", "render.background=[1,0,1]"]);
        assert!((500..13_800).contains(&count(&picture, [255, 0, 255])), "{input}");
    }
}

#[test]
fn the_earth_has_its_background_and_the_sahara_above_the_atlantic() {
    let picture = Folder::new().render("example:earth", "200x200", &[]);
    assert!(is_near(picture[(0, 0)].0, [51, 77, 77], 1));
    let ([sand_red, _, sand_blue], [sea_red, _, sea_blue]) =
        (picture[(120, 58)].0, picture[(85, 130)].0);
    assert!(sand_red > 150 && sand_red > sand_blue && sea_blue > sea_red);
}

#[test]
fn an_object_lands_where_the_projection_says() {
    let picture = Folder::new().render_text(
        RED_BALL,
        "400x200",
        &["--set", "object.Ball.position=[-1,0.5,-1]"],
    );
    let pixels_a_unit = 100.0 / (4.0 * 22.5f64.to_radians().tan());
    let (x, y) = centre_of(&picture, RED).unwrap();
    assert!(
        (x - (200.0 - pixels_a_unit)).abs() < 0.5
            && (y - (100.0 - 0.5 * pixels_a_unit)).abs() < 0.5
    );
}

#[test]
fn spin_comes_after_rotation_and_follows_the_time() {
    let folder = Folder::new();
    let die = |flags: &[&str]| folder.render("example:shapes", "320x180", flags);
    let still = "--set=object.Die.spin=[0,0,0]";
    let spun =
        die(&["--time=2", "--set=object.Die.rotation=[30,0,0]", "--set=object.Die.spin=[0,20,10]"]);
    assert_eq!(
        differing(&spun, &die(&["--time=2", still, "--set=object.Die.rotation=[30,40,20]"]), 2),
        0
    );
    assert!(
        differing(&spun, &die(&["--time=2", still, "--set=object.Die.rotation=[30,0,0]"]), 2) > 100
    );
}

#[test]
fn msaa_smooths_edges_and_wireframe_leaves_no_fill() {
    let folder = Folder::new();
    let blends = |samples: &str| {
        let picture = folder.render_text(RED_BALL, "200x200", &["--set", samples]);
        200 * 200 - count(&picture, RED) - count(&picture, [0; 3])
    };
    assert_eq!(blends("render.samples=1"), 0);
    assert!(blends("render.samples=16") > 40);

    let cuboid = ["--set=object.0.shape={type='box'}", "--set=render.samples=1"];
    let filled = count(&folder.render_text(RED_BALL, "200x200", &cuboid), RED);
    let wires = count(
        &folder.render_text(
            RED_BALL,
            "200x200",
            &[cuboid[0], cuboid[1], "--set=render.wireframe=true"],
        ),
        RED,
    );
    let edge = filled.isqrt();
    assert!((4 * edge..6 * edge).contains(&wires), "{wires} for an edge of {edge}");
}

#[test]
fn lamps_are_in_an_image_only_when_asked_for() {
    let scene = "camera = {}\nrender.background = 0\n[[light]]\ntype = 'point'\nposition = [0, 0, 0]\ncolor = [1, 0, 0]";
    let folder = Folder::new();
    assert_eq!(count(&folder.render_text(scene, "400x400", &[]), RED), 0);
    assert!(count(&folder.render_text(scene, "400x400", &["--set=render.markers=true"]), RED) > 40);
}

#[test]
fn tiny_huge_and_far_off_objects_look_alike_once_framed() {
    let folder = Folder::new();
    let unit = folder.render("shape:cone", "160x120", &[]);
    for change in ["object.0.scale=1e-6", "object.0.scale=1e6", "object.0.position=[1e8,-1e8,1e8]"]
    {
        assert!(
            differing(&unit, &folder.render("shape:cone", "160x120", &["--set", change]), 2) <= 4,
            "{change}"
        );
    }
}

#[test]
fn tiles_join_without_a_seam() {
    let flags = [
        "--set=object.0.shape.radius=1",
        "--set=object.0.position=[0,0,-1]",
        "--set=render.samples=1",
    ];
    let picture = Folder::new().render_text(RED_BALL, "4200x2100", &flags);
    let radius = 1050.0 * (0.25f64).asin().tan() / 22.5f64.to_radians().tan();
    let (x, y) = centre_of(&picture, RED).unwrap();
    assert!((x - 2100.0).abs() < 0.1 && (y - 1050.0).abs() < 0.1);
    let area = count(&picture, RED) as f64 / (std::f64::consts::PI * radius * radius);
    assert!((0.995..1.0).contains(&area), "{area}");
}

#[test]
fn a_scene_as_editors_save_it_gives_the_same_picture() {
    let folder = Folder::new();
    let clean = format!("version = 1\n# Größe\n{RED_BALL}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let expected = folder.render_text(RED_BALL, "64x64", &[]);
    for bytes in [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean.replace("sphere", "Sphere").replace("unlit", "UNLIT").into_bytes(),
    ] {
        folder.write("Saved.TOML", bytes);
        assert_eq!(differing(&folder.render("Saved.TOML", "64x64", &[]), &expected, 0), 0);
    }
}

#[test]
fn a_point_is_whole_wherever_the_tiles_meet() {
    let folder = Folder::new();
    // One unit is one pixel, and no two points overlap.
    let places = (0..40).map(|row| (2020 + row, 10 + 20 * row));
    let points: String = places.map(|(x, y)| format!("v {} {} 0\n", x - 2100, 410 - y)).collect();
    folder.write("points.obj", points);
    let scene = "camera = { projection = 'orthographic', height = 820 }\n\
        render = { samples = 1, point_size = 16, background = 0 }\n[[object]]\nfile = 'points.obj'\n\
        material = { model = 'unlit', diffuse = [1, 0, 0] }";
    let tiled = count(&folder.render_text(scene, "4200x820", &[]), RED);
    assert!(tiled > 40 * 190);
    assert_eq!(tiled, count(&folder.render_text(scene, "400x820", &[]), RED));
}

#[test]
fn a_tone_map_gives_no_bright_specks_on_multisampled_edges() {
    let scene = "render = { tone_map = 'neutral', background = 0 }\n[[light]]\ntype = 'directional'\nambient = 0\n\
        [[object]]\nshape.type = 'sphere'\nmaterial = { shading = 'vertex', diffuse = [1, 0, 0], specular = 0 }";
    let picture = Folder::new().render_text(scene, "640x360", &["--set=light.0.color=0.7"]);
    assert_eq!(picture.pixels().map(|pixel| pixel[1]).max(), Some(0));
}
