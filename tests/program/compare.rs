//! `shapelight compare`, on pictures that another renderer made.

use glam::dvec3;
use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, RgbaImage};
use serde_json::{Value, json};

use crate::learner::{BACKGROUND, MISTAKES, RenderOptions, TERMS, World};
use crate::support::*;

const PLAIN: RenderOptions = RenderOptions {
    size: (320, 200),
    samples: 1,
    segments: 32,
    scales_last: true,
    culls: true,
    cube: None,
};

/// Runs `compare` on a learner's picture, with random anti-aliasing and tessellation, often as a
/// JPEG.
fn verdict(folder: &Folder, world: &World, mistakes: &[&str], rng: &mut Rng) -> (i32, Value) {
    let options = RenderOptions {
        size: rng.pick(&[(240, 160), (320, 200), (400, 225), (321, 241)]),
        samples: rng.pick(&[1, 1, 2, 3]),
        segments: rng.pick(&[16, 24, 36, 64]),
        scales_last: rng.pick(&[true, false]),
        ..PLAIN
    };
    let picture = world.draw(&options, mistakes);
    let name = rng.pick(&["mine.png", "mine.jpg"]);
    picture.save(folder.path("mine.png")).unwrap();
    let file = std::fs::File::create(folder.path("mine.jpg")).unwrap();
    picture
        .write_with_encoder(JpegEncoder::new_with_quality(file, rng.pick(&[60, 75, 90])))
        .unwrap();
    answer(folder, &["compare", "scene.toml", name])
}

fn seeded(folder: &Folder, seed: u64) -> (World, Rng) {
    let mut rng = Rng(seed);
    let world = World::random(&mut rng);
    world.write(folder);
    (world, rng)
}

/// Describes each of the seeds whose mistakes were not named exactly.
fn missed(seeds: std::ops::Range<u64>, planted: fn(usize) -> Vec<&'static str>) -> Vec<String> {
    let folder = Folder::new();
    let miss = |seed: u64| {
        let (world, mut rng) = seeded(&folder, seed);
        let planted = planted(seed as usize);
        let (status, found) = verdict(&folder, &world, &planted, &mut rng);
        assert_eq!(status, i32::from(found["matches"] == false));
        (found["mistakes"] != json!(planted) || found["matches"] != planted.is_empty())
            .then(|| format!("seed {seed}, {planted:?}: {found}"))
    };
    let missed: Vec<_> = seeds.filter_map(miss).collect();
    println!("{missed:#?}");
    missed
}

#[test]
fn a_planted_mistake_is_named_95_times_in_100() {
    assert!(missed(0..100, |seed| vec![MISTAKES[seed % 10]]).len() <= 5);
}

#[test]
fn a_right_picture_always_matches() {
    assert!(missed(100..140, |_| Vec::new()).is_empty());
}

#[test]
fn a_pair_of_mistakes_is_named() {
    let pair = |seed: usize| {
        let mut both = [seed % 10, (seed + 3 + seed / 10 % 2) % 10];
        both.sort_unstable();
        both.map(|at| MISTAKES[at]).into()
    };
    assert!(missed(200..220, pair).len() <= 2);
}

#[test]
fn another_difference_is_blamed_on_no_mistake() {
    let changes: [fn(&mut World); 5] = [
        |world| world.lamp.x *= -1.0,
        |world| world.objects[1].diffuse *= 0.6,
        |world| world.objects.truncate(2),
        |world| world.objects[2].position.y += 0.5,
        |world| world.eye *= 1.2,
    ];
    let folder = Folder::new();
    for (seed, change) in (300..310).zip(changes.iter().cycle()) {
        let (mut world, mut rng) = seeded(&folder, seed);
        change(&mut world);
        let (status, found) = verdict(&folder, &world, &[], &mut rng);
        assert_eq!(
            (status, &found["matches"], &found["mistakes"]),
            (1, &json!(false), &json!([])),
            "{seed}"
        );
    }
}

#[test]
fn a_mistake_that_changes_nothing_is_not_named() {
    let folder = Folder::new();
    let (mut world, _) = seeded(&folder, 1);
    world.objects.drain(..1);
    world.objects.truncate(1);
    (world.objects[0].scale, world.objects[0].rotation) =
        (dvec3(1.0, 1.0, 1.0), dvec3(0.0, 0.0, 0.0));
    world.write(&folder);
    let idle = [
        "normal-matrix",
        "texture-flipped",
        "no-depth-test",
        "transform-order",
        "normal-map-green",
    ];
    for (also, expected) in [(None, json!([])), (Some("gamma"), json!(["gamma"]))] {
        let mistakes: Vec<_> = idle.into_iter().chain(also).collect();
        world.draw(&PLAIN, &mistakes).save(folder.path("mine.png")).unwrap();
        assert_eq!(answer(&folder, &["compare", "scene.toml", "mine.png"]).1["mistakes"], expected);
    }
}

#[test]
fn each_switch_draws_what_the_other_renderer_does_with_that_mistake() {
    let folder = Folder::new();
    let (mut world, _) = seeded(&folder, 2);
    // Without a depth test, a ring would show the order of its triangles.
    world.objects[2].shape = "box";
    world.write(&folder);
    let options = RenderOptions { segments: 60, ..PLAIN };
    let right = world.draw(&options, &[]);
    for mistake in MISTAKES {
        // The other renderer filters neither edges nor maps.
        let switch = format!("render.mistakes={mistake}");
        let keys = ["render.samples=1", "object.0.material.filter=nearest", &switch];
        let flags = keys.map(|key| ["--set", key]).concat();
        let (ours, theirs) =
            (folder.render("scene.toml", "320x200", &flags), world.draw(&options, &[mistake]));
        let [near, far] = [&theirs, &right].map(|picture| differing(&ours, picture, 12));
        assert!(far > 300 && near < far / 10, "{mistake}: {near} and {far}");
    }
}

#[test]
fn the_map_is_red_where_an_object_is_missing() {
    let folder = Folder::new();
    let (mut world, _) = seeded(&folder, 3);
    let whole = world.draw(&PLAIN, &[]);
    world.objects.truncate(2);
    let theirs = world.draw(&PLAIN, &[]);
    theirs.save(folder.path("mine.png")).unwrap();
    let output = folder.run(&["compare", "scene.toml", "mine.png", "-o", "map.png"]);
    assert!(String::from_utf8_lossy(&output.stdout).contains("no classic mistake"));
    let map = folder.picture("map.png");
    let red = map.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [255, 40, 0]);
    let (inside, outside): (Vec<_>, Vec<_>) =
        red.partition(|(x, y, _)| whole[(*x, *y)] != theirs[(*x, *y)]);
    assert!(inside.len() > differing(&whole, &theirs, 0) / 2 && outside.len() < inside.len() / 20);
}

#[test]
fn alpha_shows_the_background_unless_nobody_wrote_it() {
    let folder = Folder::new();
    let picture = folder.render("shape:torus", "200x150", &[]);
    folder.render("shape:torus", "200x150", &["--transparent"]);
    let unwritten = RgbaImage::from_fn(200, 150, |x, y| {
        [picture[(x, y)][0], picture[(x, y)][1], picture[(x, y)][2], 0].into()
    });
    unwritten.save(folder.path("unwritten.png")).unwrap();
    for name in ["out.png", "unwritten.png"] {
        assert_eq!(answer(&folder, &["compare", "shape:torus", name]).0, 0, "{name}");
    }
}

#[test]
fn a_bad_picture_is_refused_and_none_is_overwritten() {
    let folder = Folder::new();
    folder.write("broken.png", "text");
    RgbImage::new(4, 100).save(folder.path("thin.png")).unwrap();
    RgbImage::new(40, 40).save(folder.path("good.png")).unwrap();
    for (arguments, words) in [
        (&["none.png"][..], "none.png"),
        (&["broken.png"], "cannot be read as an image"),
        (&["thin.png"], "4 × 100"),
        (&["good.png", "-o", "./good.png"], "would be overwritten"),
    ] {
        let output = folder.run(&[&["compare", "shape:box"], arguments].concat());
        assert!(
            output.status.code() == Some(1) && errors(&output).contains(words),
            "{}",
            errors(&output)
        );
    }
}

#[test]
fn a_cube_whose_normals_do_not_turn_lacks_the_normal_matrix() {
    let folder = Folder::new();
    for seed in 400..404 {
        let (mut world, mut rng) = seeded(&folder, seed);
        world.objects.drain(..2);
        (world.objects[0].shape, world.objects[0].position) = ("box", glam::DVec3::ZERO);
        world.write(&folder);
        let (_, found) = verdict(&folder, &world, &["no matrix at all"], &mut rng);
        assert_eq!(found["mistakes"], json!(["normal-matrix"]), "{seed}");
    }
}

fn compared(folder: &Folder, picture: &RgbImage) -> Value {
    picture.save(folder.path("mine.png")).unwrap();
    let (status, found) = answer(folder, &["compare", "scene.toml", "mine.png"]);
    assert_eq!(status, i32::from(found["matches"] == false));
    found
}

/// A box of one colour, face on, with a broad and faint highlight.
fn plain_cube(folder: &Folder) -> World {
    let mut world = World::of_one_box(&mut Rng(0));
    (world.eye, world.lamp, world.is_srgb) = (dvec3(0.0, 0.0, 6.0), dvec3(3.6, 3.0, 6.0), false);
    (world.objects[0].rotation, world.objects[0].has_texture) = (glam::DVec3::ZERO, false);
    world.write(folder);
    world
}

#[test]
fn a_missing_term_is_named() {
    assert!(missed(500..530, |seed| vec![TERMS[seed % 3]]).len() <= 1);
    let folder = Folder::new();
    let world = plain_cube(&folder);
    for term in TERMS {
        assert_eq!(compared(&folder, &world.draw(&PLAIN, &[term]))["mistakes"], json!([term]));
    }
}

#[test]
fn a_faint_but_broad_difference_is_no_match() {
    let folder = Folder::new();
    let mut world = plain_cube(&folder);
    let right = world.draw(&PLAIN, &[]);
    world.objects[0].diffuse *= 0.94;
    let dimmer = world.draw(&PLAIN, &[]);
    assert_eq!(differing(&right, &dimmer, 12), 0);
    let found = compared(&folder, &dimmer);
    assert_eq!((&found["outcome"], &found["mistakes"]), (&json!("outlines"), &json!([])));
}

#[test]
fn back_faces_that_get_only_ambient_light_are_no_proof_of_winding() {
    let folder = Folder::new();
    let mut world = plain_cube(&folder);
    world.lamp = dvec3(0.5, 0.5, 3.0);
    world.write(&folder);
    let found = compared(&folder, &world.draw(&PLAIN, &TERMS[1..]));
    let mut all = found["alternatives"].as_array().unwrap().iter().chain([&found["mistakes"]]);
    assert!(all.any(|causes| *causes == json!(TERMS[1..])), "{found}");
}

#[test]
fn a_blank_picture_is_blamed_on_no_mistake() {
    // The unlit back of this cube is about as dark as the background.
    let folder = Folder::new();
    export(&folder, "example:cube", "scene.toml");
    for grey in [26, 0] {
        let found = compared(&folder, &RgbImage::from_pixel(320, 240, [grey; 3].into()));
        assert_eq!((&found["outcome"], &found["mistakes"]), (&json!("blank"), &json!([])));
    }
}

#[test]
fn an_absent_floor_is_no_proof_of_winding() {
    let folder = Folder::new();
    let sheet = |y| {
        format!(
            "[[object]]\nshape.type = 'plane'\nposition = [0, {y}, 0]\nmaterial.model = 'unlit'\n"
        )
    };
    let head = "camera = { position = [0, 3, 5], target = [0, 0, 0] }\n\
                [[object]]\nshape.type = 'sphere'\nscale = 0.5\nmaterial.model = 'unlit'\n";
    let theirs = folder.render_text(head, "320x240", &[]);
    folder.write("scene.toml", format!("version = 1\n{head}{}", sheet(-1.5)));
    let found = compared(&folder, &theirs);
    assert_eq!((&found["outcome"], &found["mistakes"]), (&json!("incomplete"), &json!([])));
    assert_eq!(found["alternatives"], json!([["winding"]]));
}

#[test]
fn a_cube_with_other_uvs_and_triangles_in_another_order_hides_no_mistake() {
    let folder = Folder::new();
    for seed in 600..604 {
        let world = World::of_one_box(&mut Rng(seed));
        world.write(&folder);
        let options = RenderOptions { culls: false, cube: Some(seed), ..PLAIN };
        for planted in [&[][..], &["no-depth-test"], &["aspect-ratio"], &["missing-diffuse"]] {
            let found = compared(&folder, &world.draw(&options, planted));
            assert_eq!(
                (&found["outcome"], &found["mistakes"], &found["allowances"]),
                (&json!("explained"), &json!(planted), &json!(["uv-layout"])),
                "{seed}"
            );
        }
    }
}

#[test]
fn a_mistake_that_moves_outlines_is_named_whatever_is_within_them() {
    let folder = Folder::new();
    for (seed, mistake) in (700..).zip(["aspect-ratio", "image-flipped", "transform-order"]) {
        let (mut world, _) = seeded(&folder, seed);
        world.objects.iter_mut().for_each(|thing| thing.has_texture ^= true);
        let found = compared(&folder, &world.draw(&PLAIN, &[mistake]));
        assert_eq!(
            (&found["outcome"], &found["mistakes"]),
            (&json!("outlines"), &json!([mistake]))
        );
    }
}

#[test]
fn another_background_is_reported_and_hides_no_mistake() {
    let folder = Folder::new();
    let (world, _) = seeded(&folder, 4);
    let scene = std::fs::read_to_string(folder.path("scene.toml")).unwrap();
    folder.write("scene.toml", scene.replace(&BACKGROUND.to_string(), "[0.9, 0.2, 0.1]"));
    for planted in [&[][..], &["normal-matrix"]] {
        let found = compared(&folder, &world.draw(&PLAIN, planted));
        assert_eq!(
            (&found["matches"], &found["mistakes"], &found["allowances"]),
            (&json!(false), &json!(planted), &json!(["background"]))
        );
    }
}
