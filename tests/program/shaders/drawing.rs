//! Custom materials among all else that a picture has: tiles, alpha, shadows, time and the probe.

use super::*;

const MOVED: &str = "in vec4 aPos; uniform mat4 u_matViewProjection; uniform float time;\n\
    void main() { gl_Position = u_matViewProjection * (aPos + vec4(time, 0, 0, 0)); }";

#[test]
fn a_picture_in_tiles_is_one_picture_to_the_shader() {
    let folder = with_shader(
        "uniform vec2 u_resolution; void main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, 0, 1); }",
        "vertex = 'mine.vert'",
    );
    folder.write(
        "mine.vert",
        "attribute vec3 aPos; void main() { gl_Position = vec4(aPos.xy, 0, 1); }",
    );
    for (width, height) in [(2500, 20), (20, 2500)] {
        let picture = folder.render("scene.toml", &format!("{width}x{height}"), &[]);
        let share =
            |at: u32, of: u32| (255.0 * (f64::from(at) + 0.5) / f64::from(of)).round() as u8;
        let expected = image::RgbImage::from_fn(width, height, |x, y| {
            [share(x, width), share(height - 1 - y, height), 0].into()
        });
        assert_eq!(differing(&picture, &expected, 1), 0);
    }
}

#[test]
fn the_written_alpha_counts_only_where_the_material_asks_for_it() {
    let folder = with_shader("void main() { gl_FragColor = vec4(0.5, 0, 0, 0.4); }", "");
    for (alpha, expected) in
        [("opaque", [128, 0, 0]), ("blend", [82, 0, 203]), ("cutout", [0, 0, 255])]
    {
        let flags =
            [&format!("--set=object.0.material.alpha={alpha}")[..], "--set=render.color=srgb"];
        assert!(
            is_near(folder.render("scene.toml", SIZE, &flags)[(32, 16)].0, expected, 1),
            "{alpha}"
        );
    }
    folder.render("scene.toml", SIZE, &["--transparent"]);
    assert_eq!(image::open(folder.path("out.png")).unwrap().into_rgba8()[(32, 16)][3], 255);
}

#[test]
fn shadows_and_edges_follow_a_vertex_shader_through_time() {
    let folder = Folder::new();
    folder.write("mine.vert", MOVED);
    folder.write("mine.frag", "void main() { gl_FragColor = vec4(1, 0, 0, 1); }");
    let scene = |box_keys: &str| {
        format!(
            "camera = {{ position = [0, 6, 5], target = [0, 0, 0] }}\nrender = {{ samples = 1, edges = true, color = 'raw' }}\n\
            [[object]]\nshape.type = 'box'\n{box_keys}\n[[object]]\nshape = {{ type = 'torus', radius = 2.2, tube = 0.2, segments = 8, rings = 4 }}\n\
            [[object]]\nshape = {{ type = 'plane', size = 7 }}\nposition = [0, -1.5, 0]\n[[light]]\ntype = 'directional'\ndirection = [0, -1, 0.5]\nshadows = true"
        )
    };
    let placed = folder.render_text(
        &scene("position = [1, 0, 0]\nmaterial = { model = 'unlit', diffuse = [1, 0, 0] }"),
        "200x150",
        &[],
    );
    let moved = scene("material = { fragment = 'mine.frag', vertex = 'mine.vert' }");
    assert!(differing(&folder.render_text(&moved, "200x150", &["--time=1"]), &placed, 24) < 30);
    assert!(differing(&folder.render("scene.toml", "200x150", &[]), &placed, 24) > 600);

    let frames = folder.run(&[
        "render",
        "scene.toml",
        "-o",
        "a.png",
        "--size=200x150",
        "--frames=6",
        "--range=0-1",
    ]);
    assert!(frames.status.success(), "{}", errors(&frames));
    let later = folder.render(
        "scene.toml",
        "200x150",
        &[&format!("--time={}", std::f64::consts::TAU / 6.0)],
    );
    assert_eq!(differing(&folder.picture("a-0001.png"), &later, 0), 0);
}

#[test]
fn the_probe_finds_the_pixel_where_the_shaders_put_it() {
    let fragment = "in vec2 TexCoords; void main() { if (TexCoords.x > 0.8) discard; gl_FragColor = vec4(TexCoords, 0, 1); }";
    let folder = with_shader(fragment, "[object.parts.left]\nmodel = 'phong'");
    folder.write(
        "mine.vert",
        MOVED.replace(
            "void main() {",
            "in vec2 aTexCoords; out vec2 TexCoords; void main() { TexCoords = aTexCoords;",
        ),
    );
    for flags in [
        &["--set=object.0.position=[0,0,-3]"][..],
        &[
            "--set=object.0.position=[0,0,-3]",
            "--set=object.0.material.vertex=mine.vert",
            "--time=2.5",
        ],
    ] {
        let picture = folder.render("scene.toml", SIZE, flags);
        let mut hits = 0;
        for x in [27, 33, 39, 47, 53, 59] {
            let probed = answer(
                &folder,
                &[&["probe", "scene.toml", &x.to_string(), "12", "--size", SIZE], flags].concat(),
            )
            .1;
            let shown = picture[(x, 12)].0;
            assert_near(&probed["color"], &shown.map(f64::from), "the colour");
            assert_eq!(probed["hit"], shown != [0, 0, 255], "{x}");
            if probed["part"] == "front" {
                let uv = numbers(&probed["shader"]["inputs"]["TexCoords"]);
                assert!(is_near(
                    [uv[0], uv[1], 0.0].map(|channel| (channel * 255.0).round() as u8),
                    shown,
                    1
                ));
                assert_near(&probed["linear"], &uv, "the output");
                hits += 1;
            }
        }
        assert_eq!(hits, 2, "{flags:?}");
    }
}

#[test]
fn the_probe_names_the_same_triangle_whether_or_not_it_is_sorted() {
    let folder =
        with_shader("in vec3 FragPos; out vec4 c; void main() { c = vec4(FragPos, 1); }", "");
    let [opaque, blended] = ["opaque", "blend"].map(|alpha| {
        let alpha = format!("--set=object.0.material.alpha={alpha}");
        probe(&folder, &["--set=object.0.shape={type='torus'}", &alpha])
    });
    assert!(opaque["hit"] == true && opaque["triangle"] == blended["triangle"]);
    assert_eq!(opaque["shader"]["inputs"], blended["shader"]["inputs"]);
}
