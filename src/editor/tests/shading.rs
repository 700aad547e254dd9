use std::fs;
use std::path::Path;

use super::*;
use crate::scene::material::{self, FRAGMENT, VERTEX};

const KNOBS: &str = "uniform float gain = 0.5; // 0 to 2\nuniform int steps = 3;\nuniform bool isOn;\n\
    uniform vec2 shift = vec2(1, 2);\nuniform vec3 axis = vec3(0, 1, 0);\nuniform vec3 tint = vec3(1, 0, 0);\n\
    uniform vec4 inkColor = vec4(0, 0, 1, 0.25);\nuniform sampler2D grain;\nuniform vec3 objectColor;\n\
    void main() { gl_FragColor = inkColor * texture2D(grain, shift) * gain * float(steps) * float(isOn) * vec4(axis * tint * objectColor, 1); }";

fn written(folder: &Path, name: &str, text: &str) -> PathBuf {
    fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

fn dropped(editor: &mut Editor, paths: &[&PathBuf]) -> [String; 2] {
    editor.drop_files(paths.iter().copied().cloned().collect(), CENTRE);
    editor.settle();
    ["Fragment", "Vertex"].map(|label| editor.field(label).texts()[0].clone())
}

#[test]
fn each_uniform_gets_a_field_by_its_type_whose_value_is_undone_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = opened("shape:sphere");
    dropped(&mut editor, &[&written(folder.path(), "a.frag", KNOBS)]);
    let shown = |editor: &Editor, label| {
        let field = editor.field(label);
        let control = match field.control {
            Control::Slider { .. } => "slider",
            Control::Numbers(_) => "numbers",
            Control::Switch(_) => "switch",
            Control::Color { .. } => "color",
            Control::Image { .. } => "image",
            _ => "other",
        };
        format!("{control} {}", field.texts().join(" "))
    };
    let labels = ["gain", "steps", "isOn", "shift", "axis", "tint", "inkColor", "grain"];
    assert_eq!(
        labels.map(|label| shown(&editor, label)),
        [
            "slider 0.5",
            "numbers 3",
            "switch ",
            "numbers 1 2",
            "numbers 0 1 0",
            "color 1 0 0",
            "color 0 0 1 0.25",
            "image "
        ]
    );
    let has = |label| editor.fields().iter().any(|field| field.label == label);
    assert!(has("Diffuse") && !has("objectColor") && !has("Shininess") && !has("Diffuse map"));

    assert!(
        !editor.type_in(&editor.field("gain"), 0, "3")
            && !editor.type_in(&editor.field("steps"), 0, "1.5")
    );
    editor.send(Input::BeginGesture);
    editor.drag_field(&editor.field("gain"), 0, 50.0);
    editor.send(Input::EndGesture);
    assert_eq!(editor.field("gain").control, Control::Slider { number: 1.0, fraction: 0.5 });
    editor.run(Command::Undo);
    assert_eq!(shown(&editor, "gain"), "slider 0.5");
    editor.run(Command::Redo);
    editor.step_field(&editor.field("steps"), 0, -5.0);
    editor.choose(&editor.field("isOn"), 1);
    editor.type_in(&editor.field("shift"), 1, "1");
    editor.pick_color(&editor.field("inkColor"), "00ff00");
    editor.pick_builtin_image(&editor.field("grain"), "earth");
    editor.save_to(folder.path().join("a.toml"));
    editor.settle();

    let again = opened(folder.path().join("a.toml"));
    assert_eq!((again.notice(), again.field("isOn").chosen()), (String::new(), 1));
    assert_eq!(
        labels.map(|label| shown(&again, label)),
        [
            "slider 1",
            "numbers -2",
            "switch ",
            "numbers 1 1",
            "numbers 0 1 0",
            "color 1 0 0",
            "color 0 1 0 0.25",
            "image builtin:earth"
        ]
    );
}

#[test]
fn a_dropped_shader_gets_the_vertex_shader_that_feeds_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = opened("shape:sphere");
    let frag = |name, input| {
        written(
            folder.path(),
            name,
            &format!("in vec3 {input}; void main() {{ gl_FragColor = {input}.xyzz; }}"),
        )
    };
    let vert = |name, output| {
        written(
            folder.path(),
            name,
            &format!(
                "in vec4 aPos; out vec3 {output}; void main() {{ {output} = aPos.xyz; gl_Position = aPos; }}"
            ),
        )
    };
    let [plain, paired, unnamed] =
        [frag("a.frag", "Normal"), frag("b.fs", "Own"), frag("c.glsl", "Normal")];
    let [of_plain, _, of_unnamed] =
        [vert("a.vert", "Normal"), vert("b.vs", "Own"), vert("d.glsl", "Normal")];
    assert_eq!(dropped(&mut editor, &[&plain]), ["a.frag", "a.vert"]);
    assert_eq!(dropped(&mut editor, &[&paired]), ["b.fs", "b.vs"]);
    assert_eq!(dropped(&mut editor, &[&unnamed]), ["c.glsl", ""]);
    assert_eq!(dropped(&mut editor, &[&of_plain]), ["c.glsl", "a.vert"]);
    assert_eq!(dropped(&mut editor, &[&unnamed]), ["c.glsl", "a.vert"]);
    assert_eq!(dropped(&mut editor, &[&of_unnamed, &plain]), ["a.frag", "d.glsl"]);
    assert_eq!(dropped(&mut editor, &[&plain]), ["a.frag", "a.vert"]);
    assert_eq!(dropped(&mut editor, &[&of_unnamed, &unnamed]), ["c.glsl", "d.glsl"]);
    assert_eq!(editor.notice(), "");
    assert_eq!(dropped(&mut editor, &[&plain, &paired]), ["c.glsl", "d.glsl"]);
    assert!(editor.notice().contains("of one kind"));

    let inputs = ["example:shapes".into(), plain.into()].into();
    editor.open(OpenRequest { inputs, ..OpenRequest::default() });
    editor.settle();
    assert!(
        editor.scene().objects.len() > 1
            && editor
                .render_scene()
                .unwrap()
                .materials()
                .all(|material| material.shader().is_some())
    );
}

#[test]
fn edit_as_shader_writes_a_pair_asks_before_it_replaces_one_and_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    let write = |editor: &mut Editor| {
        editor.settle();
        editor.choose(&editor.field("GLSL"), 0);
        editor.type_in(&editor.form_fields()[0], 0, folder.path().join("mine").to_str().unwrap());
        editor.submit_form();
        editor.settle();
    };
    let mut editor = opened("example:can");
    let before = editor.scene().clone();
    write(&mut editor);
    let material = &editor.selected_object().unwrap().material;
    assert_eq!(
        [&FRAGMENT, &VERTEX].map(|key| material.get(key).path().unwrap().to_path_buf()),
        ["mine.frag", "mine.vert"].map(|name| folder.path().join(name))
    );
    assert!(editor.render_scene().unwrap().materials().all(|material| material.shader().is_some()));
    assert_eq!(
        (editor.notice(), &editor.field("GLSL").texts()[0][..]),
        (String::new(), "Open in Editor")
    );
    editor.run(Command::Undo);
    assert_eq!(*editor.scene(), before);

    write(&mut editor);
    assert_eq!(editor.question().unwrap().title, "Replace mine.vert, mine.frag?");

    let mut editor = opened("example:shader-toon");
    write(&mut editor);
    assert!(editor.question().unwrap().title.contains("mine.frag"));
    editor.answer(1);
    editor.settle();
    assert_eq!(
        fs::read_to_string(folder.path().join("mine.frag")).unwrap(),
        include_str!("../../../assets/shaders/toon.frag")
    );

    let editor = with_scene("[[object]]\nshape.type = 'box'\nmaterial.model = 'pbr'");
    assert!(!editor.is_enabled(Command::EditShader));
}

#[test]
fn a_switch_between_phong_and_a_shader_leaves_the_shininess() {
    let mut editor = opened("example:shader-materials");
    for model in [1, 4] {
        editor.choose(&editor.field("Model"), model);
        assert_eq!(editor.selected_object().unwrap().material.get(&material::SHININESS), 24.0);
    }
}

#[test]
fn a_value_that_its_shader_no_longer_takes_can_be_reset() {
    let mut editor = with_scene(
        "[[object]]\nshape.type = 'box'\nmaterial = { fragment = 'builtin:rim.frag', uniforms.glow = 2 }",
    );
    assert!(editor.notice().contains("uniforms.glow") && editor.field("glow").can_reset);
    editor.reset_field(&editor.field("glow"));
    editor.settle();
    assert_eq!(editor.notice(), "");
}

#[test]
fn a_fragment_shader_from_its_field_brings_its_partner_and_a_broken_one_is_no_all_clear() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = opened("example:shader-phong");
    editor.select(Some(editor.scene().objects[0].id));
    written(folder.path(), "a.vert", "in vec4 aPos; void main() { gl_Position = aPos; }");
    let fragment = written(folder.path(), "a.frag", "out vec4 c; void main() { c = oops; }");
    editor.pick_file(&editor.field("Fragment"), &fragment);
    editor.settle();
    assert_eq!(editor.field("Vertex").texts(), ["a.vert"]);
    let lines = crate::explain::check::all_clear(editor.render_scene().unwrap());
    assert!(crate::explain::as_text(&lines).contains("oops"));
}
