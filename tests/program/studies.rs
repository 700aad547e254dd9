//! The debug views, the overlays and the split view of `[render]`.

use image::{Rgb, RgbImage, imageops};

use crate::learner::MISTAKES;
use crate::support::*;

const CYAN: [u8; 3] = [0, 255, 255];
const MAGENTA: [u8; 3] = [255, 0, 255];

/// Renders a box whose front, at a depth of 2, is the middle half of a picture of 200 × 200.
fn wall(folder: &Folder, render: &str, rest: &str) -> RgbImage {
    let scene = format!(
        "camera = {{ position = [0, 0, 3], fov = 90, near = 1, far = 5 }}\nrender = {{ samples = 1, background = 0, {render} }}\n\
         [[object]]\nshape = {{ type = 'box', size = 2 }}\n{rest}"
    );
    folder.render_text(&scene, "200x200", &[])
}

#[test]
fn each_view_of_data_shows_its_number() {
    let folder = Folder::new();
    RgbImage::from_pixel(400, 400, Rgb([200, 100, 50])).save(folder.path("a.png")).unwrap();
    for (view, rest, expected) in [
        ("normals", "", [128, 128, 255]),
        ("normals", "rotation = [0, 30, 0]", [191, 128, 238]),
        ("tangents", "rotation = [0, 0, 90]", [128, 255, 128]),
        ("depth", "", [191; 3]),
        ("faces", "", [51, 115, 255]),
        ("faces", "position = [0, 0, 3.5]\nscale = 3", [255, 51, 38]),
        ("mip-level", "material.diffuse_map = 'a.png'", [0, 255, 0]),
        ("mip-level", "material = { specular_map = 'a.png', uv_scale = 2 }", [255, 255, 0]),
        (
            "color-map",
            "material = { diffuse = 0.1, diffuse_map = 'a.png', opacity = 0.2 }",
            [200, 100, 50],
        ),
        ("specular-map", "material = { specular = 0, specular_map = 'a.png' }", [200, 100, 50]),
        ("emissive-map", "material.emissive_map = 'a.png'", [200, 100, 50]),
        ("normal-map", "material.normal_map = 'a.png'", [200, 100, 50]),
        ("roughness-map", "material = { model = 'pbr', roughness_map = 'a.png' }", [100; 3]),
        ("metallic-map", "material = { model = 'pbr', metallic_map = 'a.png' }", [50; 3]),
        ("occlusion-map", "material = { model = 'pbr', occlusion_map = 'a.png' }", [200; 3]),
        ("opacity-map", "material.opacity_map = 'a.png'", [200; 3]),
    ] {
        let found = wall(&folder, &format!("view = '{view}'"), rest)[(100, 100)].0;
        assert!(is_near(found, expected, 2), "{view}, {rest}: {found:?}");
    }
    let checker = wall(
        &folder,
        "cull = true",
        "material = { model = 'unlit', diffuse_map = 'builtin:checker' }",
    );
    assert!(wall(&folder, "view = 'uv-checker'", "material.diffuse_map = 'a.png'") == checker);
}

#[test]
fn the_terms_add_up_to_the_picture_and_so_do_the_lights() {
    let folder = Folder::new();
    let lights = "[[light]]\nname = 'Bulb'\ntype = 'point'\nposition = [1, 1, 3]\ncolor = [0.5, 0.2, 0.1]\n\
                  [[light]]\ntype = 'directional'\ndirection = [0.2, 0, -1]\ncolor = [0.1, 0.2, 0.4]";
    for model in ["'blinn'", "'phong', shading = 'vertex', shininess = 2", "'pbr'"] {
        let draw = |key: &str| {
            wall(
                &folder,
                &format!("color = 'raw', {key}"),
                &format!("material = {{ model = {model} }}\n{lights}"),
            )
        };
        let whole = draw("cull = true");
        for keys in [
            &["view = 'ambient'", "view = 'diffuse'", "view = 'specular'"][..],
            &["only_light = 'Bulb'", "only_light = 1"],
        ] {
            let parts: Vec<_> = keys.iter().map(|key| draw(key)).collect();
            let sum = RgbImage::from_fn(200, 200, |x, y| {
                Rgb([0, 1, 2].map(|at| parts.iter().map(|part| part[(x, y)][at]).sum()))
            });
            assert_eq!(differing(&sum, &whole, 2), 0, "{model}: {keys:?}");
            assert!(parts.iter().all(|part| part[(100, 100)].0 != [0; 3]), "{model}: {keys:?}");
        }
    }
    let output =
        folder.run(&["render", "scene.toml", "-o", "a.png", "--set", "render.only_light=Blub"]);
    assert!(output.status.code() == Some(1) && errors(&output).contains("Did you mean `Bulb`?"));
}

#[test]
fn the_overlays_lie_where_the_mesh_does() {
    let folder = Folder::new();
    let red = "material = { model = 'unlit', diffuse = [1, 0, 0] }";
    let edges = wall(&folder, "edges = true", red);
    // The front's four sides and its diagonal, and none of those behind it.
    assert!((480..520).contains(&count(&edges, CYAN)) && count(&edges, [255, 0, 0]) > 9500);

    let arrows = wall(&folder, "normal_arrows = true", red);
    let column = |x| (47..53).any(|y| arrows[(x, y)].0 == MAGENTA);
    assert!((151..163).all(column) && !column(170) && arrows[(100, 100)].0 == [255, 0, 0]);

    let numbers = wall(&folder, "vertex_numbers = true", red);
    let written =
        |x, y| 400 - count(&imageops::crop_imm(&numbers, x, y, 20, 20).to_image(), [255, 0, 0]);
    assert!([(53, 53), (127, 53), (53, 127), (127, 127)].iter().all(|(x, y)| written(*x, *y) > 30));
    assert_eq!(written(73, 73) + written(107, 107), 0);
    let output = folder.run(&[
        "render",
        "shape:sphere",
        "-o",
        "a.png",
        "--set",
        "render.vertex_numbers=true",
    ]);
    assert!(output.status.success() && errors(&output).contains("500 vertices"));
}

#[test]
fn the_uv_layout_lies_over_its_upright_texture() {
    let folder = Folder::new();
    RgbImage::from_fn(64, 64, |_, y| Rgb(if y < 32 { [255, 0, 0] } else { [0, 0, 255] }))
        .save(folder.path("a.png"))
        .unwrap();
    folder.write(
        "a.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.6\nvt 0.9 0.6\nvt 0.5 0.9\nf 1/1 2/2 3/3",
    );
    let scene = "camera.yaw = 90\nrender = { uv_layout = true, samples = 1, color = 'raw' }\n[[object]]\nfile = 'a.obj'\nmaterial.diffuse_map = 'a.png'";
    let picture = folder.render_text(scene, "400x400", &[]);
    let [top, bottom, lines] =
        [[89, 0, 0], [0, 0, 89], CYAN].map(|color| centre_of(&picture, color).unwrap());
    let side = 2.0 * (bottom.1 - top.1);
    let uv = [0.5 + (lines.0 - bottom.0) / side, 0.25 + (bottom.1 - lines.1) / side];
    assert!((uv[0] - 0.645).abs() < 0.03 && (uv[1] - 0.7).abs() < 0.03, "{uv:?}");
}

#[test]
fn each_mistakes_example_is_right_on_the_left_and_clearly_wrong_on_the_right() {
    let folder = Folder::new();
    for name in MISTAKES {
        let draw =
            |change: &str| folder.render(&format!("example:{name}"), "320x200", &["--set", change]);
        let [split, right, wrong] =
            ["render.split=0.5", "render.mistakes=[]", "render.split=0"].map(draw);
        let half = |picture: &RgbImage, x| imageops::crop_imm(picture, x, 0, 157, 200).to_image();
        assert!(
            half(&split, 0) == half(&right, 0) && half(&split, 163) == half(&wrong, 163),
            "{name}"
        );
        assert!(differing(&half(&split, 163), &half(&right, 163), 16) > 1000, "{name}");
        assert_eq!(split[(160, 5)].0, [255; 3]);
    }
}
