//! `shapelight check`. The editor's tests cover each finding that has a fix.

use crate::learner::MISTAKES;
use crate::support::*;

pub fn codes(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    let (status, found) = answer(folder, &[&["check"], arguments].concat());
    let findings = found["findings"].as_array().unwrap();
    assert_eq!(status, i32::from(!findings.is_empty()));
    findings.iter().map(|finding| finding["code"].as_str().unwrap().into()).collect()
}

fn assert_codes(folder: &Folder, scene: &str, expected: &[&str]) {
    folder.write("scene.toml", format!("version = 1\n{scene}"));
    assert_eq!(codes(folder, &["scene.toml"]), expected, "{scene}");
}

#[test]
fn no_example_and_no_shape_has_a_finding() {
    let folder = Folder::new();
    let none = [""; 0];
    for name in [
        "earth",
        "can",
        "shapes",
        "six-lights",
        "materials",
        "shadows",
        "product-shot",
        "cube",
        "shading",
    ]
    .iter()
    .chain(&MISTAKES)
    {
        assert_eq!(codes(&folder, &[&format!("example:{name}")]), none, "{name}");
    }
    for name in "box sphere cylinder cone icosphere capsule torus knot polyhedron lathe plane disc"
        .split(' ')
    {
        assert_eq!(codes(&folder, &[&format!("shape:{name}")]), none, "{name}");
    }
    for time in ["0.3", "0.7", "1.1", "1.5", "2", "2.5"] {
        assert_eq!(codes(&folder, &["example:can", "--time", time]), none, "{time}");
    }
}

/// A cube of side 2, whose faces with the indices in `turned` are wound the wrong way.
fn cube(turned: &[usize], normals: f64) -> String {
    let mut text = String::new();
    for (index, (axis, sign)) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).enumerate() {
        let [normal, right, up] = [0, 1, 2].map(|step| glam::DVec3::AXES[(axis + step) % 3]);
        let way = if turned.contains(&index) { -sign } else { sign };
        for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
            let corner = normal * sign + right * x * way + up * y;
            text += &format!("v {} {} {}\n", corner.x, corner.y, corner.z);
        }
        let normal = normal * sign * normals;
        text +=
            &format!("vn {} {} {}\nf -4//-1 -3//-1 -2//-1 -1//-1\n", normal.x, normal.y, normal.z);
    }
    text
}

#[test]
fn faults_of_meshes_and_images_are_named() {
    let folder = Folder::new();
    folder.write("sound.obj", cube(&[], 1.0));
    folder.write("inverted.obj", cube(&[0, 1, 2, 3, 4, 5], 1.0));
    folder.write("mixed.obj", cube(&[2], 1.0));
    folder.write("misled.obj", cube(&[], -1.0));
    folder.write("lacking.obj", format!("mtllib lacking.mtl\nusemtl a\n{}", cube(&[], 1.0)));
    folder.write("lacking.mtl", "newmtl a\nmap_Kd gone.png");
    for (name, expected) in [
        ("sound", &[][..]),
        ("inverted", &["inside-out"]),
        ("mixed", &["mixed-winding"]),
        ("misled", &["bad-normals"]),
        ("lacking", &["missing-texture"]),
    ] {
        assert_eq!(codes(&folder, &[&format!("{name}.obj")]), expected, "{name}");
        assert_codes(
            &folder,
            &format!("[[object]]\nfile = '{name}.obj'\nscale = [-1, 1, 1]"),
            expected,
        );
    }
    assert_codes(
        &folder,
        "[[object]]\nfile = 'sound.obj'\nmaterial.diffuse_map = 'builtin:earth'",
        &["no-uvs"],
    );
    assert_codes(
        &folder,
        "[[object]]\nshape.type = 'box'\nmaterial.normal_map = 'gone.png'",
        &["missing-texture"],
    );
    assert_codes(
        &folder,
        "render = { environment = 'gone.hdr', environment_strength = 0.1 }\n[[object]]\nshape.type = 'box'",
        &["missing-texture"],
    );
    // From within it is a room.
    assert_codes(
        &folder,
        "camera = {}\n[[object]]\nfile = 'inverted.obj'\nscale = 5\nmaterial.model = 'unlit'",
        &[],
    );
    let finding = &answer(&folder, &["check", "mixed.obj"]).1["findings"][0];
    assert!(
        finding["object"] == "mixed"
            && finding["message"].as_str().unwrap().contains("2 of 12 triangles"),
        "{finding}"
    );
}

#[test]
fn what_only_looks_like_a_fault_is_none() {
    let folder = Folder::new();
    let ball = "[[object]]\nshape.type = 'sphere'\n";
    for scene in [
        // A highlight, pure white, and black paint.
        format!("{ball}material = {{ specular = 9, shininess = 200 }}"),
        format!("light = []\n{ball}material = {{ model = 'unlit', diffuse = 1 }}"),
        format!("{ball}material = {{ diffuse = 0, specular = 0 }}"),
        format!("light = []\n{ball}material.emissive = 0.6"),
        format!("light = []\nrender.environment = 'builtin:studio'\nrender.tone_map = 'aces'\n{ball}material = {{ model = 'pbr', metallic = 1 }}"),
        format!("light = [{{ type = 'directional', intensity = 3, follow_camera = true }}]\nrender.tone_map = 'neutral'\n{ball}"),
        // A lamp round its light, a room round it all, and a sky.
        format!("light = [{{ type = 'point', position = [2, 2, 2] }}]\n{ball}{ball}position = [2, 2, 2]\nscale = 0.2\nmaterial.model = 'unlit'"),
        format!("camera = {{}}\nlight = [{{ type = 'point', position = [1, 1, 2], intensity = 0.6 }}]\n{ball}{ball}scale = 9\nmaterial.double_sided = true"),
        format!("camera = {{}}\n{ball}scale = 9\nmaterial = {{ model = 'unlit', double_sided = true }}"),
        // The hole of a ring, a flat shape with no height, and a ground that passes both planes.
        "camera = { position = [0, 0, 0] }\nlight = [{ type = 'point', position = [0, 0, 0], intensity = 0.6 }]\n[[object]]\nshape.type = 'torus'".into(),
        "[[object]]\nshape.type = 'plane'\nscale = [1, 0, 1]".into(),
        "camera = { position = [0, 1, 0], near = 0.1, far = 100 }\n[[object]]\nshape = { type = 'plane', size = 1000 }".into(),
        format!("render = {{ view = 'ambient', mistakes = 'winding', wireframe = true }}\n{ball}"),
    ] {
        assert_codes(&folder, &scene, &[]);
    }
}

#[test]
fn a_blank_or_black_picture_without_a_plain_cure_is_explained_too() {
    let folder = Folder::new();
    assert_codes(&folder, "camera = {}\n[[object]]\nshape.type = 'plane'", &["outside-view"]);
    let behind = "camera = {}\nlight = [{ type = 'directional', direction = [0, 0, 1], ambient = 0 }]\n[[object]]\nshape.type = 'box'";
    assert_codes(&folder, behind, &["no-light"]);
}

#[test]
fn what_the_near_plane_cuts_away_hides_nothing() {
    let scene = "camera = { position = [0, 0, 6], near = 2 }\nlight = [{ type = 'directional', follow_camera = true, intensity = 9 }]\n\
                 [[object]]\nshape = { type = 'box', size = [9, 9, 0.1] }\nposition = [0, 0, 5]\n[[object]]\nshape.type = 'sphere'";
    assert_codes(&Folder::new(), scene, &["clipped", "overexposed"]);
}

#[test]
fn a_models_own_light_inside_it_is_named_only_if_the_model_is_dark() {
    let folder = Folder::new();
    let (bulb, sun) = (
        "[[object]]\nshape.type = 'sphere'\nposition = [3, 0, 0]\n[[light]]\ntype = 'point'\nposition = [3, 0.2, 0]\n",
        "[[light]]\ntype = 'directional'\ndirection = [-1, -1, -1]\nintensity = 0.5\n",
    );
    for (scene, expected) in [(bulb.into(), &["light-inside"][..]), (format!("{bulb}{sun}"), &[])] {
        assert_codes(&folder, &scene, &["light-inside"]);
        export(&folder, "scene.toml", "lamp.glb");
        assert_eq!(codes(&folder, &["lamp.glb"]), expected, "{scene}");
    }
}

#[test]
fn a_shader_that_does_not_turn_its_normals_is_named_once_the_object_turns() {
    let folder = Folder::new();
    folder.write(
        "a.frag",
        "in vec3 Normal; uniform vec3 lightPos; out vec4 color;\n\
         void main() { color = vec4(vec3(0.3 + 0.3 * dot(Normal, normalize(lightPos))), 1); }",
    );
    for (normal, rotation, expected) in [
        ("aNormal", 30, &["untransformed-normals"][..]),
        ("normalize( aNormal )", 30, &["untransformed-normals"]),
        ("aNormal", 0, &[]),
        ("mat3(model) * aNormal", 30, &[]),
        ("aNormal; Normal = mat3(model) * Normal", 30, &[]),
    ] {
        let vertex = format!(
            "in vec3 aPos, aNormal; out vec3 Normal; uniform mat4 model, view, projection;\n\
             void main() {{ Normal = {normal}; gl_Position = projection * view * model * vec4(aPos, 1); }}"
        );
        folder.write("a.vert", vertex);
        let scene = format!(
            "[[object]]\nshape.type = 'box'\nrotation = [0, {rotation}, 0]\n\
             material = {{ fragment = 'a.frag', vertex = 'a.vert' }}"
        );
        assert_codes(&folder, &scene, expected);
    }
}
