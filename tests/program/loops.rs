//! The loops of `export --loop`, compiled and run.

use std::f64::consts::PI;

use glam::DVec3;

use crate::support::*;

const SPHERE: &str = "x = 'cos(v) * cos(u)', y = 'sin(v)', z = 'cos(v) * sin(u)', u = [0, '2*pi'], v = ['-pi/2', 'pi/2']";
const TORUS: &str = "x = '(2 + cos(v)) * cos(u)', y = 'sin(v)', z = '-(2 + cos(v)) * sin(u)', u = [0, '2*pi'], v = [0, '2*pi']";
/// An ellipsoid, whose poles are at the ends of u, with formulas that take the long way round.
const ELLIPSOID: &str = "x = 'max(2, 1) * sin(u) * cos(v)', y = '-2^2 * cos(u) / 8', z = 'sqrt(-9 * sin(u)) * sqrt(-sin(u)) * sin(v) + 1/2', u = ['-pi', 0], v = ['-pi', 'pi']";

/// The type and the keys of each shape, and the volume of the ideal solid.
fn cases() -> Vec<(&'static str, String, f64)> {
    let steps = "segments = 96, rings = 64";
    vec![
        ("box", "size = [1, 2, 3]".into(), 6.0),
        ("box", "size = 2".into(), 8.0),
        ("sphere", format!("radius = 2, {steps}"), 32.0 / 3.0 * PI),
        ("cylinder", "radius = 2, height = 3, segments = 96".into(), 12.0 * PI),
        ("cylinder", "radius = 2, top_radius = 1, height = 3, segments = 96".into(), 7.0 * PI),
        ("cone", "radius = 2, height = 3, segments = 96".into(), 4.0 * PI),
        ("torus", format!("radius = 3, tube = 0.5, {steps}"), 1.5 * PI * PI),
        ("surface", format!("{SPHERE}, {steps}"), 4.0 / 3.0 * PI),
        ("surface", format!("{TORUS}, {steps}"), 4.0 * PI * PI),
        ("surface", format!("{ELLIPSOID}, {steps}"), 4.0 * PI),
    ]
}

/// Writes each case's loop to a file that is named after its index.
fn write_loops(folder: &Folder, extension: &str) {
    for (index, (kind, keys, _)) in cases().iter().enumerate() {
        folder.write(
            "a.toml",
            format!("version = 1\n[[object]]\nshape = {{ type = '{kind}', {keys} }}"),
        );
        export(folder, "a.toml", &format!("loop{index}.{extension} --loop"));
        let lines = std::fs::read_to_string(folder.path(&format!("loop{index}.{extension}")))
            .unwrap()
            .lines()
            .count();
        assert!(lines < 90, "the loop of a {kind} has {lines} lines");
    }
}

/// Runs the program, which prints each corner's position and normal, and `end` after each mesh.
fn assert_solids(folder: &Folder) {
    let printed = output_of(folder, folder.path("main").to_str().unwrap(), &[]);
    let meshes = Vec::from_iter(printed.split_terminator("end\n"));
    assert_eq!(meshes.len(), cases().len());
    for (mesh, (kind, keys, expected)) in meshes.into_iter().zip(cases()) {
        let numbers =
            Vec::<f64>::from_iter(mesh.split_whitespace().map(|number| number.parse().unwrap()));
        let vectors = Vec::from_iter(numbers.chunks(3).map(DVec3::from_slice));
        let triangles = vectors.as_chunks().0.iter().map(|&[a, at_a, b, at_b, c, at_c]| {
            let face = (b - a).cross(c - a).normalize();
            assert!(
                [at_a, at_b, at_c]
                    .iter()
                    .all(|normal| normal.is_normalized() && normal.dot(face) > 0.9),
                "{kind}: {keys}"
            );
            [a, b, c]
        });
        let volume = watertight_volume(&Vec::from_iter(triangles));
        assert!((volume / expected - 1.0).abs() < 4e-3, "{kind}: {keys}: {volume}");
    }
}

#[test]
fn each_loop_in_cpp_makes_a_closed_solid_of_the_right_volume() {
    let folder = Folder::new();
    write_loops(&folder, "h");
    let mut code =
        String::from("#include <array>\n#include <cmath>\n#include <cstdio>\n#include <vector>\n");
    let mut calls = String::new();
    for (index, (kind, ..)) in cases().iter().enumerate() {
        code += &format!("namespace loop{index} {{\n#include \"loop{index}.h\"\n}}\n");
        calls += &format!("print(loop{index}::make{}{}());", kind[..1].to_uppercase(), &kind[1..]);
    }
    code += r#"template <class Mesh> void print(Mesh mesh) {
        for (unsigned index : mesh.indices)
            for (auto vector : {mesh.vertices.at(index).position, mesh.vertices.at(index).normal})
                std::printf("%.9g %.9g %.9g ", vector[0], vector[1], vector[2]);
        std::puts("end");
    }"#;
    folder.write("main.cpp", format!("{code}\nint main() {{ {calls} }}"));
    output_of(
        &folder,
        "c++",
        &["-std=c++11", "-pedantic", "-Wall", "-Wextra", "-Werror", "main.cpp", "-o", "main"],
    );
    assert_solids(&folder);
}

#[test]
fn each_loop_in_rust_makes_a_closed_solid_of_the_right_volume() {
    let folder = Folder::new();
    write_loops(&folder, "rs");
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, (kind, ..)) in cases().iter().enumerate() {
        modules += &format!("mod loop{index};");
        calls += &format!(
            "let mesh = loop{index}::make_{kind}();
            for vertex in mesh.indices.iter().map(|index| mesh.vertices[*index as usize]) {{
                [vertex.position, vertex.normal].concat().iter().for_each(|number| print!(\"{{number}} \"));
            }}
            println!(\"end\");"
        );
    }
    folder.write("main.rs", format!("{modules} fn main() {{ {calls} }}"));
    let rustc = std::path::Path::new(env!("CARGO")).with_file_name("rustc");
    output_of(&folder, rustc.to_str().unwrap(), &["--edition=2021", "-Dwarnings", "main.rs"]);
    assert_solids(&folder);
}

#[test]
fn a_shape_that_the_loop_would_not_give_is_refused() {
    let folder = Folder::new();
    for (arguments, reason) in [
        (&["shape:knot", "-o=a.h"][..], "has no loop"),
        (&["shape:box", "-o=a.h", "--set=object.0.shape.bevel=0.1"], "`bevel`"),
        (&["example:shapes", "-o=a.rs"], "one shape"),
        (&["shape:box", "-o=a.stl"], "--loop"),
    ] {
        let output = folder.run(&[&["export", "--loop"], arguments].concat());
        assert!(
            !output.status.success() && errors(&output).contains(reason),
            "{}",
            errors(&output)
        );
    }
}
