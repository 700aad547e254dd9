//! OBJ files as other programs write them, and ours as other programs read them.

use std::collections::HashMap;
use std::fs;

use image::{Rgb, RgbImage};

use crate::models::{HEAD_ON, NO_TONE_MAP, fixture, middle_of};
use crate::support::*;

/// The arguments of each line of a file that starts with `keyword`.
fn statements(folder: &Folder, file: &str, keyword: &str) -> Vec<String> {
    let text = fs::read_to_string(folder.path(file)).unwrap();
    let start = format!("{keyword} ");
    text.lines().filter_map(|line| Some(line.strip_prefix(&start)?.to_owned())).collect()
}

#[test]
fn a_blender_material_looks_as_it_does_in_gltf() {
    let gltf = Folder::new().render(&fixture("linear-colour.gltf"), "320x240", &[NO_TONE_MAP]);
    assert!(is_near(middle_of("blender-colour.obj"), gltf[(160, 120)].0, 4));
    assert!(is_near(middle_of("blender-2.9-texture.obj"), [199; 3], 4));

    let folder = Folder::new();
    let maps =
        ["base_color_map = 'c", "roughness_map = 'r", "metallic_map = 'm", "normal_map = 'n"]
            .map(|key| key.replace('\'', &format!("'{}/", fixture("blender-pbr"))) + ".png'");
    let by_hand = format!(
        "--set=object.0.material={{ from_file = false, model = 'pbr', {} }}",
        maps.join(", ")
    );
    let panel = fixture("blender-pbr/panel.obj");
    assert_eq!(folder.render(&panel, "64x48", &[]), folder.render(&panel, "64x48", &[&by_hand]));
    assert_eq!(errors(&folder.run(&["info", &panel])), "");
}

#[test]
fn a_zbrush_sculpt_has_its_polypaint() {
    let unlit = ["--set=object.0.material.model=unlit"];
    let picture = Folder::new().render(&fixture("sculpt.obj"), "32x24", &unlit);
    assert_eq!(picture[(16, 12)].0, [0xe0, 0x10, 0x10]);
}

#[test]
fn exported_faces_are_connected_by_their_position_indices() {
    let folder = Folder::new();
    let cube = fixture("cube.obj");
    export(&folder, &cube, "a.obj");
    assert_eq!(["v", "vn"].map(|keyword| statements(&folder, "a.obj", keyword).len()), [8, 6]);
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 3e-16 0 0\n";
    folder.write("noisy.obj", format!("{corners}f 1 3 2\nf 1 2 4\nf 5 4 3\nf 2 3 4\n"));
    for input in [&cube, "noisy.obj", "shape:sphere", "shape:cone", "shape:torus"] {
        export(&folder, input, "a.obj");
        let mut uses = HashMap::<_, u32>::new();
        for face in statements(&folder, "a.obj", "f") {
            let corners: Vec<u32> = face
                .split(' ')
                .map(|corner| corner.split('/').next().unwrap().parse().unwrap())
                .collect();
            for at in 0..3 {
                *uses.entry([corners[at], corners[(at + 1) % 3]]).or_default() += 1;
            }
        }
        assert!(uses.keys().all(|[from, to]| uses.get(&[*to, *from]) == Some(&1)), "{input}");
    }
}

#[test]
fn an_exported_material_has_linear_colours_and_its_factors_in_its_maps() {
    let folder = Folder::new();
    export(&folder, &fixture("blender-colour.obj"), "a.obj");
    assert_eq!(statements(&folder, "a.mtl", "Kd"), ["0.8 0.2 0.05"]);
    // Blinn's shininess of 30 is a roughness of (2 / 32)^¼.
    let blinn = "--set=object.0.material={ model = 'blinn', shininess = 30 }";
    assert!(folder.run(&["export", "shape:box", "-o=a.obj", blinn]).status.success());
    assert_eq!(
        ["Ns", "Pr"].map(|keyword| statements(&folder, "a.mtl", keyword)),
        [["30"], ["0.5"]]
    );

    RgbImage::from_pixel(2, 2, Rgb([255, 255, 100])).save(folder.path("map.png")).unwrap();
    let material = "model = 'pbr', base_color = '#ff80ff', base_color_map = 'map.png', roughness = 0.4, \
        roughness_map = 'map.png', opacity = 0.6, opacity_map = 'map.png', normal_map = 'map.png', normal_strength = 0.5";
    folder.write(
        "s.toml",
        format!("version = 1\nobject = [{{ shape.type = 'box', material = {{ {material} }} }}]"),
    );
    export(&folder, "s.toml", "b.obj");
    let line = |keyword| statements(&folder, "b.mtl", keyword).remove(0);
    let texel = |keyword| image::open(folder.path(&line(keyword))).unwrap().into_rgba8()[(0, 0)].0;
    assert_eq!(["Kd", "Pr", "d"].map(line), ["1.0 1.0 1.0", "1", "1"]);
    assert_eq!(
        ["map_Kd", "map_Pr", "map_d"].map(texel),
        [[255, 128, 100, 255], [102, 102, 102, 255], [153; 4]]
    );
    assert!(line("map_Bump").starts_with("-bm 0.5 ") && line("map_Bump") == line("norm"));
}

#[test]
fn an_exported_material_comes_back_with_its_picture() {
    let folder = Folder::new();
    for (color, material) in [
        (
            "srgb",
            "diffuse = '#ff9040', ambient = [0.5, 0.1, 0.1], diffuse_map = 'builtin:crate', specular_map = 'builtin:crate-specular'",
        ),
        ("raw", "diffuse = [1, 0.5, 0.2], emissive = 0.3, emissive_map = 'builtin:checker'"),
        ("srgb", "diffuse = [1, 0, 0], ambient = 1, diffuse_map = 'builtin:crate', opacity = 0.5"),
        (
            "srgb",
            "normal_map = 'builtin:studs-normal', normal_strength = 0.4, diffuse_map = 'builtin:crate', uv_rotation = 30, uv_scale = 0.5",
        ),
    ] {
        let scene = |object: &str| format!("render.color = '{color}'\n[[object]]\n{object}");
        let shape = format!("shape = {{ type = 'box', size = 2 }}\nmaterial = {{ {material} }}");
        let before = folder.render_text(&scene(&shape), "256x256", &[HEAD_ON]);
        export(&folder, "scene.toml", "a.obj");
        let after = folder.render_text(&scene("file = 'a.obj'"), "256x256", &[HEAD_ON]);
        assert_eq!(differing(&before, &after, 3), 0, "{material}");
    }
}

#[test]
fn a_lit_cloud_comes_back_with_its_normals() {
    let folder = Folder::new();
    folder.write("cloud.obj", "v 0 0 0\nv 1 0 0\nvn 0 0 1\nvn 1 0 0\n");
    export(&folder, "cloud.obj", "a.obj");
    assert_eq!(folder.render("a.obj", "48x48", &[]), folder.render("cloud.obj", "48x48", &[]));
}
