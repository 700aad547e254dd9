use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const FLOAT: Type = Type::Vector(Scalar::Float, 1);
const VEC3: Type = Type::Vector(Scalar::Float, 3);

fn fragment(text: &str) -> ShaderSource {
    ShaderSource::new("mine.frag".into(), ShaderStage::Fragment, text)
}

/// The driver counts one line more, for the `#version` that goes first.
#[test]
fn each_vendors_log_gives_the_users_line_and_its_text() {
    let vertex = ShaderSource::new(
        "mine.vert".into(),
        ShaderStage::Vertex,
        "in vec3 aPos;\nvoid main() {\n}",
    );
    let fragment =
        fragment("#version 330 core\n/* two\nlines */\n\tvec3 a = foo; // Why?\nvoid main() {}");
    for (log, cause) in [
        (
            "0:2(1): warning: unused\n0:5(11): error: `foo' undeclared\n0:6(1): error: more",
            "`foo' undeclared",
        ),
        (
            "0:5(1): preprocessor error: Illegal non-directive after #",
            "Illegal non-directive after #",
        ),
        (
            "0(2) : warning C7555: old\n0(5) : error C1008: undefined variable \"foo\"",
            "undefined variable \"foo\"",
        ),
        (
            "WARNING: 0:2: old\nERROR: 0:5: 'foo' : undeclared identifier \nERROR: 1 compilation errors.",
            "'foo' : undeclared identifier",
        ),
        (
            "Fragment shader failed to compile with the following errors:\nERROR: 0:5: error(#143) Undeclared identifier: foo\nERROR: error(#273) 1 compilation errors.  No code generated",
            "Undeclared identifier: foo",
        ),
    ] {
        let problem = explain_log(log, Some(ShaderStage::Fragment), &vertex, &fragment);
        assert_eq!(
            problem.to_string(),
            format!("mine.frag:4: {cause}\nLine 4 is: vec3 a = foo; // Why?")
        );
    }
    for (log, place) in [
        ("Vertex info\n-----------\n0(3) : error C5145: must write to gl_Position", "mine.vert:2"),
        ("error: vertex shader input `aPos' has too many slots", "mine.vert:1"),
        ("Fragment info\n-------------\n(0) : error C3001: no program defined", "mine.frag"),
        ("Something new.", "mine.frag"),
    ] {
        let problem = explain_log(log, None, &vertex, &fragment);
        assert_eq!(problem.place.as_deref(), Some(place));
        assert!(log.ends_with(&problem.cause) && !problem.cause.is_empty(), "{problem}");
    }
}

#[test]
fn a_comment_gives_a_range_as_people_write_one() {
    let range = |comment| {
        let control = Control::new("k", FLOAT, None, comment).unwrap();
        control.has_range.then_some((control.param.min, control.param.max))
    };
    for comment in [
        "-2 to 0.5",
        "-2..0.5",
        "-2 .. .5",
        "[-2, 0.5]",
        "range -2 0.5",
        "@range(-2, 0.5)",
        "Range: -2.0-0.5",
        "min -2 max 0.5",
        "min=-2, max=5e-1",
        "How far it bends, -2 – 0.5",
        "slider[-2,0.5,0.1]",
    ] {
        assert_eq!(range(comment), Some((-2.0, 0.5)), "{comment}");
    }
    for comment in ["", "see chapter 2, page 14", "5 to 1", "2024-01-05"] {
        assert_eq!(range(comment), None, "{comment}");
    }
    let source =
        fragment("// 1 to 2\nuniform float a;\nuniform float b; /* 3 to 4 */\nuniform float c;");
    assert_eq!([2, 3, 4].map(|line| source.comment_of(line)), ["1 to 2", "3 to 4", ""]);
}

#[test]
fn the_nearest_name_is_one_of_the_same_sort() {
    for (name, kind, nearest) in [
        ("viewPosition", VEC3, "viewPos"),
        ("veiwPos", VEC3, "viewPos"),
        ("lightColour", VEC3, "lightColor"),
        ("cameraPos", VEC3, "uCamera"),
        ("material.shinyness", FLOAT, "material.shininess"),
        ("spotLight.cutoff", FLOAT, "spotLight.cutOff"),
        ("projectionMatrix", Type::Matrix(4), "projection"),
        ("modelMatrix", Type::Matrix(4), "model"),
        ("texture0", Type::Texture, "texture1"),
    ] {
        assert_eq!(nearest_uniform(name, kind).as_deref(), Some(nearest), "{name}");
        assert!(is_near(name, nearest), "{name}");
    }
    for name in ["speed", "fog.density", "mixValue", "u_mouse", "ambientStrength", "weights[0]"] {
        assert!(!is_near(name, &nearest_uniform(name, FLOAT).unwrap()), "{name}");
    }
    assert_eq!(
        ["aNormals", "aTexcoords", "inPosition"].map(nearest_attribute),
        ["aNormal", "aTexCoords", "aPosition"]
    );
}

#[test]
fn the_manual_lists_every_name() {
    let manual = include_str!("../../docs/shaders.md");
    let names = source::pattern(r#""([a-zA-Z][\w.]*)""#);
    for name in names.captures_iter(include_str!("names.rs")) {
        assert!(
            manual.contains(&format!("`{}`", &name[1]))
                || manual.contains(&format!("`{}[i]`", &name[1])),
            "{}",
            &name[1]
        );
    }
}

const WORDS: [&str; 26] = [
    "in",
    "out",
    "uniform",
    "varying",
    "layout",
    "location",
    "flat",
    "vec3",
    "mat3",
    "Normal",
    "main",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ";",
    ",",
    "=",
    "\n",
    "\n#if",
    "\n#endif\n",
    "/*",
    "//",
    "é",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    /// A file is read in the middle of being typed, too.
    #[test]
    fn any_text_keeps_its_lines_and_gets_a_place(words in prop::collection::vec(prop::sample::select(&WORDS[..]), 0..24), line in 0..9usize) {
        let text = words.join(" ");
        let source = fragment(&text);
        prop_assert_eq!(source.code().matches('\n').count(), text.matches('\n').count() + 2);
        let vertex = built_in_vertex_shader(&source);
        prop_assert!(wrapped_fragment(&source, &channels(&source, None), "").contains("void main()"));
        let problem = explain_log(&format!("0:{line}(1): error: syntax error"), Some(ShaderStage::Fragment), &vertex, &source);
        prop_assert!(problem.place.unwrap().starts_with("mine.frag:"));
    }
}
