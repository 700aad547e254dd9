//! Every uniform and attribute name that a custom shader can use, against values that are worked
//! out here.

use glam::{DMat3, DMat4, DQuat, DVec3, dvec3};

use super::*;

const LIGHTS: &str = "[[light]]\ntype = 'spot'\nposition = [1, 2, 3]\ndirection = [0, 0, -2]\ncolor = [1, 0.5, 0.25]\nintensity = 2\n\
    ambient = 0.1\ndiffuse = 0.2\nspecular = 0.3\nattenuation = [1, 2, 3]\ninner = 30\nouter = 60\n\
    [[light]]\ntype = 'point'\nposition = [4, 5, 6]\n[[light]]\ntype = 'directional'\ndirection = [0, -3, 0]\n\
    [[light]]\ntype = 'point'\nposition = [7, 8, 9]\nshadows = true\n";
const STRUCTS: &str = "struct Light { vec3 position, direction, ambient, diffuse, specular; float constant, linear, quadratic, cutOff, outerCutOff; };\n\
    uniform Light light, dirLight, spotLight, pointLights[3];\n";

/// Asserts the value of each `vec4` in `cases`, by passing it as a varying. The probe reads the
/// fragment shader's inputs from the GPU, used or not.
fn assert_values(declarations: &str, rest: &str, flags: &[&str], cases: &[(String, Vec<f64>)]) {
    let each = |pattern: &str| {
        String::from_iter((0..cases.len()).map(|at| pattern.replace('#', &at.to_string())))
    };
    let folder = with_shader(
        format!(
            "{}void main() {{ gl_FragColor = vec4(1){}; }}",
            each("in vec4 v#;\n"),
            each(" + v#").replacen(" + v0", "", 1)
        ),
        &format!("vertex = 'mine.vert'\n{rest}"),
    );
    let writes = String::from_iter(
        cases.iter().enumerate().map(|(at, (code, _))| format!("v{at} = {code};\n")),
    );
    let main = format!("void main() {{\n{writes}gl_Position = u_matViewProjection * aPos;\n}}");
    folder.write(
        "mine.vert",
        format!(
            "in vec4 aPos;\nuniform mat4 u_matViewProjection;\n{declarations}\n{}{main}",
            each("out vec4 v#;\n")
        ),
    );
    let probed = probe(&folder, flags);
    for (at, (code, expected)) in cases.iter().enumerate() {
        assert_near(&probed["shader"]["inputs"][format!("v{at}")], expected, code);
    }
}

fn cases(list: &[(&str, &[f64])]) -> Vec<(String, Vec<f64>)> {
    list.iter().map(|(code, numbers)| (code.to_string(), numbers.to_vec())).collect()
}

#[test]
fn matrices_eye_and_time() {
    let model = DMat4::from_scale_rotation_translation(
        dvec3(2.0, 1.0, 0.5),
        DQuat::from_rotation_z(30f64.to_radians()),
        dvec3(0.1, 0.2, 0.3),
    );
    let view = DMat4::from_translation(DVec3::Z * -3.0);
    let projection =
        glam::dcamera::rh::proj::opengl::perspective(45f64.to_radians(), 65.0 / 33.0, 0.5, 20.0);
    let matrices = [
        ("model uMMatrix", model),
        ("view uVMatrix viewMatrix", view),
        ("projection uPMatrix", projection),
        ("viewProjMatrix", projection * view),
        ("u_matViewProjection", projection * view * model),
        ("normalMatrix", DMat4::from_mat3(DMat3::from_mat4(model).inverse().transpose())),
    ];
    let mut all = cases(&[
        ("viewPos", &[0.0, 0.0, 3.0, 1.0]),
        ("uCamera.xyzz", &[0.0, 0.0, 3.0]),
        ("vec4(time, u_time, resolution)", &[2.5, 2.0, 65.0, 33.0]),
        ("u_resolution.xyzz", &[65.0, 33.0, 1.0]),
    ]);
    for (names, matrix) in matrices {
        let product = matrix * glam::dvec4(1.0, 2.0, 3.0, 4.0);
        all.extend(
            names.split(' ').map(|name| {
                (format!("mat4({name}) * vec4(1, 2, 3, 4)"), product.to_array().into())
            }),
        );
    }
    let declarations = "uniform mat4 model, uMMatrix, view, uVMatrix, viewMatrix, projection, uPMatrix, viewProjMatrix;\n\
        uniform mat3 normalMatrix; uniform vec4 viewPos; uniform vec3 uCamera, u_resolution; uniform float time; uniform int u_time; uniform ivec2 resolution;";
    let flags = [
        "object.0.position=[0.1,0.2,0.3]",
        "object.0.rotation=[0,0,30]",
        "object.0.scale=[2,1,0.5]",
        "camera.near=0.5",
        "camera.far=20",
    ];
    let flags = Vec::from_iter(
        flags.into_iter().flat_map(|setting| ["--set", setting]).chain(["--time=2.5"]),
    );
    assert_values(declarations, "", &flags, &all);
}

#[test]
fn lights_by_place_and_by_kind() {
    let declarations = format!(
        "{STRUCTS}uniform vec3 lightPos, lightColor, uLightLocation; uniform vec4 lightPosition;"
    );
    let mut all = cases(&[
        ("lightPos.xyzz", &[1.0, 2.0, 3.0]),
        ("uLightLocation.xyzz", &[1.0, 2.0, 3.0]),
        ("lightPosition", &[1.0, 2.0, 3.0, 1.0]),
        ("lightColor.xyzz", &[2.0, 1.0, 0.5]),
        ("pointLights[0].position.xyzz", &[4.0, 5.0, 6.0]),
        ("pointLights[1].position.xyzz", &[7.0, 8.0, 9.0]),
        ("dirLight.direction.xyzz", &[0.0, -1.0, 0.0]),
        ("normalize(dirLight.position - vec3(1)).xyzz", &[0.0, 1.0, 0.0]),
        (
            "(pointLights[2].ambient + pointLights[2].diffuse + pointLights[2].specular).xyzz",
            &[0.0; 3],
        ),
        (
            "vec4(length(normalize(pointLights[2].direction)), 1.0 / pointLights[2].constant, sign(pointLights[2].cutOff - pointLights[2].outerCutOff), 1)",
            &[1.0; 3],
        ),
    ]);
    for name in ["light", "spotLight"] {
        let parts = cases(&[
            ("vec4(#.position, #.cutOff)", &[1.0, 2.0, 3.0, 0.75f64.sqrt()]),
            ("vec4(#.direction, #.outerCutOff)", &[0.0, 0.0, -1.0, 0.5]),
            ("vec4(#.ambient, #.constant)", &[0.2, 0.1, 0.05, 1.0]),
            ("vec4(#.diffuse, #.linear)", &[0.4, 0.2, 0.1, 2.0]),
            ("vec4(#.specular, #.quadratic)", &[0.6, 0.3, 0.15, 3.0]),
        ]);
        all.extend(parts.into_iter().map(|(code, numbers)| (code.replace('#', name), numbers)));
    }
    assert_values(&declarations, LIGHTS, &[], &all);
}

#[test]
fn attributes_by_name_before_location() {
    let declarations = "layout(location = 1) in vec3 aPosition; in vec3 vPos, a_position; layout(location = 0) in vec3 aNormal;\n\
        in vec2 aTexCoords, aTexture, aTexCoord, vTexture, a_texCoord0; in vec4 aTangent, aColor; in vec3 aBitangent;\nlayout(location = 2) in vec2 unknown;";
    let all = cases(&[
        ("vec4(aPosition + vPos + a_position, aPos.w)", &[0.0, 0.0, 3.0, 1.0]),
        ("aNormal.xyzz", &[0.0, 0.0, 1.0]),
        (
            "vec4(aTexCoords + aTexture + aTexCoord + vTexture + a_texCoord0, unknown)",
            &[3.5, 2.5, 0.7, 0.5],
        ),
        ("aTangent", &[1.0, 0.0, 0.0, 1.0]),
        ("aBitangent.xyzz", &[0.0, 1.0, 0.0]),
        ("aColor", &[1.0; 4]),
    ]);
    assert_values(declarations, "uv_offset = [0.2, 0]", &[], &all);
}

#[test]
fn the_material_as_numbers_and_as_maps_that_are_upright_and_undecoded() {
    let keys =
        "ambient = 0.1\ndiffuse = [0.2, 0.3, 0.4]\nspecular = [0.5, 0.6, 0.7]\nshininess = 9\n";
    let all = cases(&[
        ("vec4(material.ambient, material.shininess)", &[0.1, 0.1, 0.1, 9.0]),
        ("material.diffuse", &[0.2, 0.3, 0.4, 1.0]),
        ("vec4(objectColor, material.specular)", &[0.2, 0.3, 0.4, 0.5]),
    ]);
    let declarations = "struct M { vec3 ambient; vec4 diffuse; float specular, shininess; }; uniform M material; uniform vec3 objectColor;";
    assert_values(declarations, keys, &[], &all);

    let folder = Folder::new();
    image::RgbImage::from_fn(1, 2, |_, y| [51 + 102 * y as u8, 0, 0].into())
        .save(folder.path("map.png"))
        .unwrap();
    let declarations = "struct M { sampler2D diffuse, specular; }; uniform M material; uniform sampler2D Texture, texture1, sTextures, s_baseMap;";
    let upper = |name| (format!("texture({name}, vec2(0.5, 0.75))"), vec![0.2, 0.0, 0.0, 1.0]);
    let mut all =
        Vec::from(["material.diffuse", "Texture", "texture1", "sTextures", "s_baseMap"].map(upper));
    all.push(("texture(material.specular, vec2(0))".into(), vec![0.5, 0.6, 0.7, 1.0]));
    assert_values(
        declarations,
        &format!("{keys}diffuse_map = {:?}", folder.path("map.png")),
        &["--set=render.color=srgb"],
        &all,
    );
}

#[test]
fn a_member_that_the_user_adds_to_a_light_takes_the_scenes_value() {
    let declarations = "struct Light { float range; }; uniform Light light;";
    let rest = "uniforms.light.range = 7\n[[light]]\ntype = 'point'\nrange = 3";
    assert_values(declarations, rest, &[], &cases(&[("vec4(light.range)", &[7.0])]));
}

#[test]
fn user_uniforms_start_as_initialised_and_take_the_scenes_values() {
    let declarations = "struct Fog { float density; }; uniform Fog fog; uniform float third = 1.0 / 3.0, k = 1.0, weights[2];\n\
        uniform bool on; uniform uint n; uniform ivec2 cell; uniform vec4 tint; uniform vec3 grey; uniform mat2 turn = mat2(2.0); uniform sampler2D grain, normalMap;\n\
        uniform mat4 transform; uniform int seed = 123456789; uniform uint big, hash = 2654435761u;\nuniform float off = 0.0; // 0.5 to 1";
    let all = cases(&[
        ("vec4(third, k, fog.density, weights[1])", &[1.0 / 3.0, -4.0, 0.5, 6.0]),
        ("vec4(on, n, cell)", &[1.0, 7.0, -1.0, 2.0]),
        ("tint", &[1.0, 0.2, 0.0, 1.0]),
        ("vec4(grey, turn[1][1])", &[0.5, 0.5, 0.5, 2.0]),
        ("texture(grain, vec2(0))", &[1.0; 4]),
        ("transform * texture(normalMap, vec2(0))", &[0.5, 0.5, 1.0, 1.0]),
        (
            "vec4(seed == 123456789, hash == 2654435761u, big == 4000000001u, off)",
            &[1.0, 1.0, 1.0, 0.0],
        ),
    ]);
    let keys = "uniforms = { k = 2, on = true, n = 7, big = 4000000001, cell = [-1, 2], tint = '#ff3300', grey = 0.5 }";
    let flags = ["k=-4", "fog.density=0.5", "weights[1]=6"]
        .map(|setting| format!("--set=object.0.material.uniforms.{setting}"));
    assert_values(declarations, keys, &flags.each_ref().map(|flag| &flag[..]), &all);
}

#[test]
fn our_vertex_shader_feeds_every_dialect_in_the_type_that_is_declared() {
    let sum = "FragPos.z + 2.0 * Normal.z, TexCoords.x, 0.0";
    for code in [
        format!(
            "#version 330 core\nin vec3 FragPos, Normal;\nin vec2 TexCoords;\nout vec4 c;\nvoid main() {{ c = vec4({sum}, 1); }}"
        ),
        format!(
            "#version 450\nlayout(location = 3) in vec4 FragPos;\nlayout(location = 1) flat in vec3 Normal;\nlayout(location = 0) in vec3 TexCoords;\nlayout(location = 1) out vec4 other;\nlayout(location = 0) out vec3 c;\nvoid main() {{ other = vec4(0); c = vec3({sum}); }}"
        ),
        format!(
            "#version 330 core\nin VS_OUT {{ vec3 FragPos; vec3 Normal; vec2 TexCoords; }} own;\nout vec4 c;\nvoid main() {{ c = vec4({}, 1); }}",
            "own.FragPos.z + 2.0 * own.Normal.z, own.TexCoords.x, 0"
        ),
        format!(
            "#ifdef GL_ES\nprecision mediump float;\n#endif\n#extension GL_OES_standard_derivatives : enable\nvarying vec3 FragPos, Normal;\nvarying highp vec2 TexCoords;\nuniform sampler2D texture;\nvoid main(void) {{ gl_FragColor = texture2D(texture, vec2(0.0)) * vec4({sum}, 1.0); }}"
        ),
        format!(
            "uniform float mix = 1.0, max = 1.0;\nvarying vec3 FragPos, Normal;\nvarying vec2 TexCoords;\nvoid main() {{ float smooth = mix * max; gl_FragColor = smooth * vec4({sum}, 1.0); }}"
        ),
        format!(
            "#version 310 es\nprecision mediump float;\nin vec3 FragPos, Normal;\nin vec2 TexCoords;\nout vec4 c;\nvoid main() {{ c = vec4({sum}, 1); }}"
        ),
        format!(
            "#version 120\nvarying vec3 FragPos, Normal;\nvarying vec2 TexCoords;\nvoid main() {{ gl_FragData[0] = vec4({sum}, 1.0); }}"
        ),
        format!(
            "#version 300 es\nprecision mediump float;\nin vec3 FragPos, Normal;\nin vec2 TexCoords;\n#ifdef NEVER\nin vec4 v_color;\nout vec4 d;\n#else\nout vec4 c;\n#endif\nvoid main() {{ c = vec4({sum}, 1); }}"
        ),
    ] {
        let probed = probe(&with_shader(&code, ""), &["--set=object.0.scale=0.5"]);
        assert_near(&probed["shader"]["output"], &[2.5, 0.5, 0.0, 1.0], &code);
        assert_eq!(probed["color"][0], 255, "{code}");
    }
}
