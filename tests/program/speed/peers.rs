//! Shapelight and two versions of F3D by turns, at 1280×720.

use super::models::model;
use super::*;
use crate::support::{answer, output_of};
use crate::window::desktop::Desktop;

const FRAMES: u32 = 5;

/// A script for F3D 4, which is a Python module. After F3D's own progress, it prints the median
/// time of an orbit's finished frames.
const ORBIT_IN_F3D_4: &str = "
import ctypes, statistics, sys, time, f3d
engine = f3d.Engine.create_egl()
engine.options['render.effect.antialiasing.mode'] = sys.argv[4]
engine.window.size = 1280, 720
engine.scene.add(sys.argv[1])
camera, stamps = engine.window.camera, []
camera.view_angle, camera.focal_point, camera.position = 30, (0, 0, 0), (0, 0, float(sys.argv[2]))
gl = ctypes.CDLL('libOpenGL.so.0')
for frame in range(int(sys.argv[3]) + 1):
    if engine.scene.animation.count():
        engine.scene.animation.load_time(frame / 25)
    engine.window.render()
    gl.glFinish()
    stamps.append(time.perf_counter())
    camera.azimuth(-2)
print(1e3 * statistics.median(end - start for start, end in zip(stamps, stamps[1:])))
";

fn f3d_1(desktop: &Desktop, path: &str) -> Cost {
    let arguments = ["f3d", path, "-a", "--dry-run", "--resolution=1280,720", "--output=f3d.png"];
    cost(desktop.command("time"), &arguments)
}

fn frame_in_f3d_4(folder: &Folder, path: &str, distance: f64, anti_aliasing: &str) -> f64 {
    let [distance, frames] = [distance.to_string(), FRAMES.to_string()];
    let orbit = ["-c", ORBIT_IN_F3D_4, path, &distance, &frames, anti_aliasing];
    output_of(folder, &tool("python/bin/python"), &orbit).lines().last().unwrap().parse().unwrap()
}

fn our_frame(folder: &Folder, path: &str, distance: f64, flags: &[&str]) -> f64 {
    let (frames, eye) =
        (format!("--frames={FRAMES}"), format!("--set=camera.position=[0,0,{distance}]"));
    let always = ["bench", path, &frames, &eye, "--set=camera.fov=30"];
    answer(folder, &[&always, flags].concat()).1["frame_ms"].as_f64().unwrap()
}

/// Times each model with our `flags` and in F3D 4 with its `anti_aliasing`. `targets` are the least
/// ratios.
fn compare_frames(flags: &[&str], anti_aliasing: &str, targets: [f64; 4]) {
    let folder = Folder::new();
    let peer = format!("F3D 4.0.0, {anti_aliasing}");
    let mut table = Table::new(&["A frame, ms", &format!("Shapelight {}", flags.join(" ")), &peer]);
    let models = [
        ("sphere_tex.glb", 4.2),
        ("bumpy_2m_normals.glb", 4.2),
        ("nodes_cube.glb", 55.0),
        ("nodes_sphere.glb", 55.0),
    ];
    for ((name, distance), least) in models.into_iter().zip(targets) {
        let path = model(name);
        let [ours, theirs] = medians(|| {
            [
                our_frame(&folder, &path, distance, flags),
                frame_in_f3d_4(&folder, &path, distance, anti_aliasing),
            ]
        });
        let cells = [format!("{ours:.1}"), format!("{theirs:.0} ({:.1}×)", theirs / ours)];
        table.row(&format!("`{name}`"), &cells, theirs >= least * ours);
    }
    table.finish();
}

#[test]
#[ignore = "a benchmark"]
fn a_frame_in_motion() {
    compare_frames(&["--moving"], "fxaa", [8.0, 12.0, 12.0, 15.0]);
}

#[test]
#[ignore = "a benchmark"]
fn a_finished_frame() {
    compare_frames(&[], "ssaa", [12.0, 2.5, 4.5, 1.8]);
}

#[test]
#[ignore = "a benchmark"]
fn a_frame_of_one_sample() {
    compare_frames(&["--set=render.samples=1"], "none", [6.0, 2.0, 10.0, 2.0]);
}

#[test]
#[ignore = "a benchmark"]
fn a_skinned_model_plays() {
    let (folder, path) = (Folder::new(), model("skinned_100k.glb"));
    let mut table = Table::new(&["`skinned_100k.glb`, a frame, ms", "Shapelight", "F3D 4.0.0"]);
    for (name, flag, anti_aliasing) in [
        ("In motion, against FXAA", "--moving", "fxaa"),
        ("One sample", "--set=render.samples=1", "none"),
    ] {
        let [ours, theirs] = medians(|| {
            [
                our_frame(&folder, &path, 4.2, &["--play", flag]),
                frame_in_f3d_4(&folder, &path, 4.2, anti_aliasing),
            ]
        });
        table.row(
            name,
            &[format!("{ours:.1}"), format!("{theirs:.0} ({:.1}×)", theirs / ours)],
            theirs >= 2.0 * ours,
        );
    }
    table.finish();
}

#[test]
#[ignore = "a benchmark"]
fn from_the_start_to_a_png() {
    let desktop = Desktop::new(1.0);
    let mut table = Table::new(&[
        "Start to PNG",
        "Shapelight, s",
        "F3D 1.3.1, s",
        "Shapelight, MiB",
        "F3D 1.3.1, MiB",
    ]);
    for (name, least) in [
        ("cube.stl", 2.0),
        ("bumpy_2m.stl", 1.5),
        ("bumpy_2m.glb", 1.5),
        ("bumpy_2m.ply", 1.5),
        ("bumpy_2m.obj", 1.5),
    ] {
        let path = model(name);
        let [ours, theirs, our_peak, their_peak] = medians(|| {
            let (ours, theirs) = (cost_of_picture(&desktop.folder, &path), f3d_1(&desktop, &path));
            [ours.seconds, theirs.seconds, ours.peak_mib, theirs.peak_mib]
        });
        let cells = [
            format!("{ours:.2}"),
            format!("{theirs:.2} ({:.1}×)", theirs / ours),
            format!("{our_peak:.0}"),
            format!("{their_peak:.0}"),
        ];
        table.row(&format!("`{name}`"), &cells, theirs >= least * ours && our_peak <= their_peak);
    }
    table.finish();
}

/// A script for F3D 4 that saves a picture of a model, with the application's default anti-aliasing.
const PICTURE_IN_F3D_4: &str = "
import sys, f3d
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create_egl()
engine.options['render.effect.antialiasing.mode'] = 'fxaa'
engine.window.size = 1280, 720
engine.scene.add(sys.argv[1])
engine.window.render_to_image().save('f3d.png')
";

#[test]
#[ignore = "a benchmark"]
fn from_the_start_to_a_png_of_a_compressed_model() {
    let folder = Folder::new();
    let mut table = Table::new(&["Start to PNG", "Shapelight, s", "F3D 4.0.0, s"]);
    for name in ["bumpy_1m.draco.glb", "bumpy_1m.fbx"] {
        let path = model(name);
        let [ours, theirs] = medians(|| {
            let peer = [&tool("python/bin/python"), "-c", PICTURE_IN_F3D_4, &path];
            [cost_of_picture(&folder, &path).seconds, cost(folder.command("time"), &peer).seconds]
        });
        let cells = [format!("{ours:.2}"), format!("{theirs:.2} ({:.1}×)", theirs / ours)];
        table.row(&format!("`{name}`"), &cells, theirs >= 1.5 * ours);
    }
    table.finish();
}
