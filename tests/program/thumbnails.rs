//! `render --output-dir`, and the entry that gives file managers thumbnails.

use std::fs;

use crate::support::*;

#[test]
fn each_input_gets_its_own_picture_and_a_bad_one_stops_no_other() {
    let folder = Folder::new();
    ["a/keep", "b/keep", "bad\u{202e}.stl"].iter().for_each(|name| folder.write(name, "x"));
    let models = [
        ("box", "one.glb", "one"),
        ("cone", "two.stl", "two.stl"),
        ("torus", "two.ply", "two.ply"),
        ("knot", "a/scene.glb", "a-scene"),
        ("sphere", "b/scene.glb", "b-scene"),
    ];
    models.iter().for_each(|(shape, name, _)| _ = export(&folder, &format!("shape:{shape}"), name));
    let arguments = [
        &["render", "bad\u{202e}.stl", "--output-dir=out/new", "--size=64x48"][..],
        &models.map(|(_, name, _)| name),
    ]
    .concat();
    // The second run replaces the pictures of the first.
    for _ in 0..2 {
        let output = folder.run(&arguments);
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stdout).lines().count()),
            (Some(1), 5)
        );
        assert!(
            errors(&output).contains("bad\\u{202e}.stl") && !errors(&output).contains('\u{202e}')
        );
    }
    for (_, name, picture) in models {
        assert_eq!(
            folder.picture(&format!("out/new/{picture}.png")),
            folder.render(name, "64x48", &[])
        );
    }
}

#[test]
fn a_picture_never_replaces_the_map_of_another_input() {
    let folder = Folder::new();
    export(&folder, "shape:cone", "wood.glb");
    assert!(folder.run(&["render", "shape:box", "-o=wood.png", "--size=8x8"]).status.success());
    let map = fs::read(folder.path("wood.png")).unwrap();
    folder.write(
        "table.toml",
        "version = 1\n[[object]]\nshape.type = 'box'\nmaterial.diffuse_map = 'wood.png'",
    );
    let output =
        folder.run(&["render", "wood.glb", "table.toml", "--output-dir=.", "--size=32x32"]);
    assert!(output.status.code() == Some(1) && errors(&output).contains("would be overwritten"));
    assert!(fs::read(folder.path("wood.png")).unwrap() == map && folder.path("table.png").exists());
    for wrong in ["-o=a.png", "--frames=3"] {
        assert_eq!(
            folder.run(&["render", "wood.glb", "--output-dir=.", wrong]).status.code(),
            Some(2),
            "{wrong}"
        );
    }
}

#[cfg(feature = "gui")]
#[test]
fn the_installed_thumbnailer_draws_a_model() {
    let folder = Folder::new();
    export(&folder, "shape:cone", "a.glb");
    output_of(&folder, PROGRAM, &["install-data", "share"]);
    let entry =
        fs::read_to_string(folder.path("share/thumbnailers/shapelight.thumbnailer")).unwrap();
    let line = entry.lines().find_map(|line| line.strip_prefix("Exec=shapelight ")).unwrap();
    let line = line.replace("%i", "a.glb").replace("%o", "a.png").replace("%s", "128");
    output_of(&folder, PROGRAM, &Vec::from_iter(line.split(' ')));
    let picture = image::open(folder.path("a.png")).unwrap().into_rgba8();
    assert_eq!(
        (picture.dimensions(), picture.get_pixel(0, 0)[3], picture.get_pixel(64, 64)[3]),
        ((128, 128), 0, 255)
    );
}
