//! Shapelight and two versions of F3D by turns, at 1280×720 with no anti-aliasing.

use super::models::model;
use super::*;
use crate::support::{answer, output_of};
use crate::window::desktop::Desktop;

const FRAMES: u32 = 11;

/// A script for F3D 4, which is a Python module. After F3D's own progress, it prints the median
/// time of an orbit's finished frames.
const ORBIT_IN_F3D_4: &str = "
import ctypes, statistics, sys, time, f3d
engine = f3d.Engine.create_egl()
engine.options['render.effect.antialiasing.mode'] = 'none'
engine.window.size = 1280, 720
engine.scene.add(sys.argv[1])
camera, stamps = engine.window.camera, []
camera.view_angle, camera.focal_point, camera.position = 30, (0, 0, 0), (0, 0, float(sys.argv[2]))
gl = ctypes.CDLL('libOpenGL.so.0')
for _ in range(int(sys.argv[3]) + 1):
    engine.window.render()
    gl.glFinish()
    stamps.append(time.perf_counter())
    camera.azimuth(-2)
print(1e3 * statistics.median(end - start for start, end in zip(stamps, stamps[1:])))
";

fn f3d_1(desktop: &Desktop, path: &str, flags: &[&str]) -> Cost {
    let always = ["f3d", path, "--dry-run", "--resolution=1280,720", "--output=f3d.png"];
    cost(desktop.command("time"), &[&always, flags].concat())
}

/// The time of a frame in F3D 1. That version has no library, so it plays a long drag and a drag of
/// one step, and the difference counts.
fn frame_in_f3d_1(desktop: &Desktop, path: &str, distance: f64) -> f64 {
    let [long, short] = [FRAMES + 1, 1].map(|steps| {
        // 13 pixels of 1280 turn it by 2°.
        let event =
            |kind: &str, step: u32| format!("{kind}Event {} 360 0 0 0 c\n", 100 + 13 * step);
        let moves = String::from_iter((1..=steps).map(|step| event("MouseMove", step)));
        let press = event("LeftButtonPress", 0);
        desktop.folder.write("drag.log", format!("# StreamVersion 1.1\n{press}{moves}"));
        let eye = format!("--camera-position=0,0,{distance}");
        let flags = [
            "--camera-view-angle=30",
            "--camera-focal-point=0,0,0",
            "--interaction-test-play=drag.log",
            &eye,
        ];
        f3d_1(desktop, path, &flags).seconds
    });
    (long - short) * 1e3 / f64::from(FRAMES)
}

fn our_frame(folder: &Folder, path: &str, distance: f64, flags: &[&str]) -> f64 {
    let (frames, eye) =
        (format!("--frames={FRAMES}"), format!("--set=camera.position=[0,0,{distance}]"));
    let always = ["bench", path, &frames, &eye, "--set=camera.fov=30", "--set=render.samples=1"];
    answer(folder, &[&always, flags].concat()).1["frame_ms"].as_f64().unwrap()
}

#[test]
#[ignore = "a benchmark"]
fn a_frame() {
    let desktop = Desktop::new(1.0);
    let mut table =
        Table::new(&["A frame, ms", "Shapelight", "F3D 4.0.0", "F3D 1.3.1", "`--moving`"]);
    for (name, distance, least, least_moving) in [
        ("sphere_tex.glb", 4.2, 6.0, None),
        ("bumpy_2m_normals.glb", 4.2, 2.0, Some(8.0)),
        ("nodes_cube.glb", 55.0, 10.0, None),
        ("nodes_sphere.glb", 55.0, 2.0, Some(8.0)),
    ] {
        let (path, folder) = (model(name), &desktop.folder);
        let [new, ours, old, moving] = medians(|| {
            let orbit = ["-c", ORBIT_IN_F3D_4, &path, &distance.to_string(), &FRAMES.to_string()];
            let printed = output_of(folder, &tool("f3d/bin/python"), &orbit);
            [
                printed.lines().last().unwrap().parse().unwrap(),
                our_frame(folder, &path, distance, &[]),
                frame_in_f3d_1(&desktop, &path, distance),
                least_moving.map_or(0.0, |_| our_frame(folder, &path, distance, &["--moving"])),
            ]
        });
        let beside = |peer: f64| format!("{peer:.0} ({:.1}×)", peer / ours);
        let of_drag = least_moving.map(|_| format!("{moving:.1} ({:.1}×)", new / moving));
        table.row(
            &format!("`{name}`"),
            &[format!("{ours:.1}"), beside(new), beside(old), of_drag.unwrap_or_default()],
            new >= least * ours && old >= 1.2 * ours && new >= least_moving.unwrap_or(0.0) * moving,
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
        ("bumpy_2m.ply", 2.0),
        ("bumpy_2m.obj", 4.0),
    ] {
        let path = model(name);
        let [ours, theirs, our_peak, their_peak] = medians(|| {
            let (ours, theirs) =
                (cost_of_picture(&desktop.folder, &path), f3d_1(&desktop, &path, &[]));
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
