use glam::DVec3;

use super::*;
use crate::edit::Table;
use crate::formats::builtin;
use crate::param::Value;
use crate::scene::{Light, Object, light, material, object};
use crate::shapes::Shape;

fn rewritten(text: &str, overrides: &[&str], change: impl FnOnce(&mut Scene)) -> String {
    let overrides: Vec<_> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    let text = SceneText::generated("test".into(), text.into());
    let mut scene = text.read(&overrides).unwrap().0;
    let original = Original::new(text, &scene);
    change(&mut scene);
    original.rewritten(&scene, Path::new("scene.toml")).unwrap().text
}

fn with(text: &str, change: &str) -> String {
    rewritten(text, &[change], |_| ())
}

const SPELLINGS: &str = include_str!("../../../../tests/fixtures/spellings.toml");
const BRACKETS: &str = include_str!("../../../../tests/fixtures/brackets.toml");

#[test]
fn an_untouched_scene_keeps_every_byte() {
    let examples = builtin::EXAMPLES
        .iter()
        .chain(builtin::LESSONS)
        .chain(builtin::SHADER_EXAMPLES)
        .map(|(_, text)| *text);
    for text in examples.chain([SPELLINGS, BRACKETS, "version=1"]) {
        for text in [text.to_owned(), text.replace('\n', "\r\n"), text.replacen('\n', "\r\n", 3)] {
            assert_eq!(rewritten(&text, &[], |_| ()), text);
        }
    }
}

#[test]
fn a_changed_value_changes_only_its_own_letters() {
    for (change, old, new) in [
        ("object.0.shape.size=3", "size   = 2e0", "size   = 3"),
        ("object.0.position=[1,7,0]", "    0.50, # up", "    7, # up"),
        ("object.1.parts.Top.diffuse='#ff0000'", "'#0F0'", "\"#ff0000\""),
        ("object.1.name='a \"b\" #c'", "'Tin'", r#""a \"b\" #c""#),
        ("render.cull=true", "cull=false", "cull=true"),
    ] {
        assert_eq!(with(SPELLINGS, change), SPELLINGS.replace(old, new));
    }
}

#[test]
fn a_new_key_joins_its_table_in_that_table_s_spelling() {
    for (change, after, new) in [
        ("object.0.shape.top_color=0", "size   = 2e0", "\nshape.top_color = 0"),
        ("object.0.material.shininess=9", "size   = 2e0", "\nmaterial.shininess = 9"),
        ("object.1.shape.stacks=2", "radius = 0.5", ", stacks = 2"),
        ("object.1.material.shininess=9", "specular = 0 # matte", "\n  shininess = 9"),
        ("camera.fov=30", "cull=false", "\n\n[camera]\nfov = 30"),
    ] {
        let expected = SPELLINGS.replace(after, &format!("{after}{new}"));
        assert_eq!(with(SPELLINGS, change), expected);
        assert_eq!(with(&SPELLINGS.replace('\n', "\r\n"), change), expected.replace('\n', "\r\n"));
    }
}

#[test]
fn a_reset_key_takes_its_line_along() {
    let text = rewritten(SPELLINGS, &[], |scene| {
        let table = Table::Material(scene.objects[1].id, None);
        scene.set(table, &material::SPECULAR, None).unwrap();
    });
    assert_eq!(text, SPELLINGS.replace("\n  specular = 0 # matte", ""));
}

#[test]
fn comments_move_and_go_with_their_objects_and_free_ones_stay() {
    let object =
        |name| format!("\n\n# About {name}\n[[object]]\nshape.type = '{name}'\n# spin = 1");
    let [a, b] = ["box", "cone"].map(object);
    let file = |first: &str, second: &str| format!("version = 1{first}\n\n# Free{second}\n");
    assert_eq!(rewritten(&file(&a, &b), &[], |scene| scene.objects.swap(0, 1)), file(&b, &a));
    assert_eq!(rewritten(&file(&a, &b), &[], |scene| drop(scene.objects.remove(0))), file("", &b));

    let text = rewritten(BRACKETS, &[], |scene| scene.objects.swap(0, 1));
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[3].ends_with("}, # the cone") && lines[4].ends_with("} # the ball"), "{text}");
}

#[test]
fn new_items_are_spelt_like_the_examples() {
    let text = rewritten("version = 1\nlight = []\n", &[], |scene| {
        let id = scene.add_object(Object::new(Some(Shape::new(&crate::shapes::BOX)))).unwrap();
        scene
            .set(Table::Object(id), &object::SCALE, Some(Value::Vector(DVec3::splat(2.0))))
            .unwrap();
        let top = Table::Material(id, Some("top".into()));
        scene.set(top, &material::DIFFUSE, Some(Value::Vector(DVec3::X))).unwrap();
        let settings =
            crate::param::Settings::default().with(&light::TYPE, light::LightKind::Point);
        scene.add_light(Light::new(settings)).unwrap();
    });
    let expected = "version = 1\n\n[[object]]\nname = \"Box\"\nshape = { type = \"box\" }\nscale = 2\n\n\
        [object.parts.top]\ndiffuse = [1, 0, 0]\n\n[[light]]\nname = \"Point light\"\ntype = \"point\"\n";
    assert_eq!(text, expected);
}

#[test]
fn a_camera_of_dotted_keys_that_is_emptied_stays_a_camera() {
    assert_eq!(with("version = 1\ncamera.fov = 30\n", "camera={}"), "version = 1\ncamera = {}\n");
}

#[test]
fn uniforms_keep_their_letter_case_and_their_types_in_every_spelling() {
    let start = "version = 1\n[[object]]\nshape.type = 'box'\n";
    let changes = [
        "k=2",
        "K=3",
        "fog.density=0.5",
        "fog.on=true",
        "w[1]=[1,1]",
        "t='#ff8000'",
        "q=[1,2,3,4]",
        "m=a.png",
    ];
    let changes = changes.map(|change| format!("object.0.material.uniforms.{change}"));
    for material in [
        "",
        "material = { uniforms = { k = 1 } }",
        "material.uniforms.fog.density = 1",
        "[object.material.uniforms]\nK = 1 # Kept.\nt.x = 1\n[object.material.uniforms.fog]\non = false",
    ] {
        let text = rewritten(
            &[start, material].concat(),
            &changes.each_ref().map(|change| &change[..]),
            |_| (),
        );
        let document: toml_edit::DocumentMut = text.parse().unwrap();
        let uniforms = &document["object"][0]["material"]["uniforms"];
        let spelt = [
            &uniforms["k"],
            &uniforms["K"],
            &uniforms["fog"]["density"],
            &uniforms["w[1]"],
            &uniforms["q"],
        ];
        let spelt =
            spelt.map(|item| item.as_value().unwrap().clone().decorated("", "").to_string());
        assert_eq!(spelt, ["2", "3", "0.5", "[1, 1]", "[1, 2, 3, 4]"], "{text}");
        assert_eq!(text.contains("# Kept."), material.contains("# Kept."));
    }
    let quoted =
        format!("{start}[object.material.uniforms]\n'p[0].x'=1 # One.\n\"fog.d\" = 2\nfog.e = 3\n");
    assert_eq!(rewritten(&quoted, &[], |_| ()), quoted);
}
