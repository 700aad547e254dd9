//! A formula surface beside three.js, and a boolean beside Python's `manifold3d`.

use std::time::Instant;

use shapelight::{Scene, Shape};

use super::{Table, medians, tool};
use crate::support::{Folder, output_of};

const PARAMETRIC_GEOMETRY: &str = "
const { ParametricGeometry } = await import(process.argv[1]);
const { sin, cos, PI } = Math;
const start = performance.now();
new ParametricGeometry((s, t, point) => {
    const u = 2 * PI * s, v = 2 * PI * t;
    point.set((2 + cos(v)) * cos(u), sin(v), -(2 + cos(v)) * sin(u));
}, 1024, 1024);
console.log(performance.now() - start);";

/// Prints the milliseconds from two meshes to the mesh of their difference, and those of the boolean alone.
const DIFFERENCE: &str = "
import time, manifold3d as m
sphere = m.Manifold.revolve(m.CrossSection.circle(1, 402), 250)
meshes = [sphere.to_mesh(), sphere.translate((0.6, 0.5, 0.4)).to_mesh()]
assert 99_000 < sphere.num_tri() < 101_000
for _ in range(2):
    start = time.perf_counter()
    first, second = map(m.Manifold, meshes)
    imported = time.perf_counter()
    (first - second).to_mesh()
    end = time.perf_counter()
print((end - start) * 1e3, (end - imported) * 1e3)";

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = work();
    start.elapsed().as_secs_f64() * 1e3
}

#[test]
#[ignore = "a benchmark"]
fn a_surface_is_built_three_times_as_fast_as_by_three_js() {
    let torus = Shape::new("surface")
        .with("x", "(2 + cos(v)) * cos(u)")
        .with("y", "sin(v)")
        .with("z", "-(2 + cos(v)) * sin(u)")
        .with("u", [0.0, std::f64::consts::TAU])
        .with("v", [0.0, std::f64::consts::TAU])
        .with("segments", 1024)
        .with("rings", 1024);
    let module = tool("node_modules/three/examples/jsm/geometries/ParametricGeometry.js");
    let [ours, theirs] = medians(|| {
        let printed = output_of(
            &Folder::new(),
            "node",
            &["--input-type=module", "-e", PARAMETRIC_GEOMETRY, &module],
        );
        [milliseconds(|| torus.mesh().unwrap()), printed.trim().parse().unwrap()]
    });
    let mut table = Table::new(&["Surface", "Shapelight", "three.js", "Times as fast"]);
    let cells =
        [format!("{ours:.0} ms"), format!("{theirs:.0} ms"), format!("{:.1}", theirs / ours)];
    table.row("Torus, 1024 × 1024", &cells, theirs >= 3.0 * ours);
    table.finish();
}

#[test]
#[ignore = "a benchmark"]
fn a_difference_takes_at_most_half_as_long_again_as_in_manifold3d() {
    let folder = Folder::new();
    let sphere =
        "[[object]]\nparent = 'Solid'\nshape = { type = 'sphere', segments = 250, rings = 201 }\n";
    let group = "[[object]]\nname = 'Solid'\ncombine = 'difference'\n";
    folder
        .write("a.toml", format!("version = 1\n{group}{sphere}{sphere}position = [0.6, 0.5, 0.4]"));
    let [ours, theirs, boolean_alone] = medians(|| {
        let printed = output_of(&folder, &tool("python/bin/python"), &["-c", DIFFERENCE]);
        let (whole, part) = printed.trim().split_once(' ').unwrap();
        [
            milliseconds(|| Scene::open(folder.path("a.toml"), &[]).unwrap()),
            whole.parse().unwrap(),
            part.parse().unwrap(),
        ]
    });
    let mut table = Table::new(&[
        "Difference",
        "Shapelight",
        "manifold3d",
        "Of that, after its import",
        "Times as long",
    ]);
    let times = [ours, theirs, boolean_alone].map(|time| format!("{time:.0} ms"));
    table.row(
        "Two spheres",
        &[&times[..], &[format!("{:.2}", ours / theirs)]].concat(),
        ours <= 1.5 * theirs,
    );
    table.finish();
}
