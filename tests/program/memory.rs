//! What textures cost, and the refusal of a scene that would not fit.

use std::time::Instant;

use image::{Rgb, RgbImage};

use crate::support::*;

/// Writes a scene of `count` boxes, each with a separate 4K texture, red on the left and blue on
/// the right.
fn write_textured_scene(folder: &Folder, count: usize) -> String {
    if !folder.path("0.png").exists() {
        let color = |x, _| Rgb(if x < 2048 { [255, 0, 0] } else { [0, 0, 255] });
        RgbImage::from_fn(4096, 4096, color).save(folder.path("0.png")).unwrap();
    }
    let mut scene = String::from("version = 1\n");
    for index in 0..count {
        _ = std::fs::hard_link(folder.path("0.png"), folder.path(&format!("{index}.png")));
        scene += &format!(
            "[[object]]\nshape.type = 'box'\nposition = [{}, {}, 0]\n\
             material = {{ model = 'unlit', diffuse_map = '{index}.png' }}\n",
            index % 8 * 2,
            index / 8 * 2
        );
    }
    let name = format!("{count}.toml");
    folder.write(&name, scene);
    name
}

/// Runs the program with its address space capped at 2 GB.
fn run_capped(folder: &Folder, arguments: &str) -> std::process::Output {
    let script = format!("ulimit -v 2000000; exec '{PROGRAM}' {arguments}");
    folder.command("sh").args(["-c", &script]).output().unwrap()
}

#[test]
fn a_4k_texture_takes_under_100_mb() {
    let folder = Folder::new();
    let [few, more] = [2, 6].map(|count| {
        let scene = write_textured_scene(&folder, count);
        let arguments = ["-f", "%M", PROGRAM, "render", &scene, "-o=a.png", "--size=64x64"];
        let output = folder.command("time").args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", errors(&output));
        errors(&output).trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    });
    assert!((more - few) / 4.0 < 100.0, "{few} MB and {more} MB");
}

#[test]
fn what_would_not_fit_is_refused_at_once() {
    let folder = Folder::new();
    let sphere = |segments| {
        format!("[[object]]\nshape = {{ type = 'sphere', segments = {segments}, rings = 2000 }}\n")
    };
    folder.write(
        "meshes.toml",
        format!("version = 1\n{}", String::from_iter((2000..2005).map(sphere))),
    );
    for scene in [write_textured_scene(&folder, 50), "meshes.toml".into()] {
        let start = Instant::now();
        let output = run_capped(&folder, &format!("render {scene} -o a.png"));
        assert_eq!(output.status.code(), Some(1), "{}", errors(&output));
        assert!(
            errors(&output).contains("MB of memory, and the limit here is"),
            "{}",
            errors(&output)
        );
        assert!(start.elapsed().as_secs() < 5);
    }
    let scene = write_textured_scene(&folder, 1);
    let output = run_capped(&folder, &format!("render {scene} -o a.png"));
    assert!(output.status.success(), "{}", errors(&output));
}

#[test]
fn a_released_image_is_decoded_again_for_its_second_use() {
    let folder = Folder::new();
    write_textured_scene(&folder, 1);
    // As a colour it is decoded from sRGB, and as an opacity it is not: two textures.
    let scene = "camera.position = [0, 0, 1.5]\nrender.background = [0, 1, 0]\n[[object]]\nshape.type = 'box'\n\
                 material = { model = 'unlit', diffuse_map = '0.png', opacity_map = '0.png', opacity_channel = 'r' }";
    let picture = folder.render_text(scene, "32x32", &[]);
    assert_eq!([picture[(8, 16)].0, picture[(24, 16)].0], [[255, 0, 0], [0, 255, 0]]);
}

#[test]
fn models_count_together_and_their_instances_once() {
    let folder = Folder::new();
    let ball = "[[object]]\nshape = { type = 'sphere', segments = 200, rings = 100 }\n";
    folder.write("balls.toml", format!("version = 1\n{}", ball.repeat(1000)));
    export(&folder, "balls.toml", "balls.glb");
    let output = run_capped(&folder, "export balls.glb -o again.glb");
    assert!(output.status.success(), "{}", errors(&output));

    // Each has three million triangles, and would fit alone.
    let fine = "--set=object.0.shape={ type = 'sphere', segments = 1500, rings = 1000 }";
    assert!(folder.run(&["export", "shape:sphere", "-o=0.ply", fine]).status.success());
    let mut scene = String::from("version = 1\n");
    for index in 0..12 {
        _ = std::fs::hard_link(folder.path("0.ply"), folder.path(&format!("{index}.ply")));
        scene += &format!("[[object]]\nfile = '{index}.ply'\n");
    }
    folder.write("models.toml", scene);
    let output = run_capped(&folder, "render models.toml -o a.png");
    assert_eq!(output.status.code(), Some(1), "{}", errors(&output));
    assert!(errors(&output).contains("MB of memory"), "{}", errors(&output));
}
