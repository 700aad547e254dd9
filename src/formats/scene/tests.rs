use glam::{DVec3, dvec3};

use super::*;
use crate::color::ColorSpace;
use crate::param::Value;
use crate::scene::{Camera, light, material, object, render};

fn read(text: &str, overrides: &[&str]) -> Result<Scene> {
    let overrides: Vec<Override> = overrides.iter().map(|text| text.parse().unwrap()).collect();
    let text = SceneText::generated("test".into(), format!("version = 1\n{text}"));
    text.read(&overrides).map(|(scene, _)| scene)
}

fn material_of(lines: &str, part: Option<&str>) -> crate::param::Settings {
    read(&format!("[[object]]\nshape.type = 'box'\n{lines}"), &[]).unwrap().objects[0]
        .material_of(part)
}

#[test]
fn defaults_depend_on_other_keys() {
    let color = |lines, param| material_of(lines, None).color(param, ColorSpace::Srgb);
    assert_eq!(color("", &material::DIFFUSE), DVec3::splat(0.8));
    assert_eq!(color("material.diffuse_map = 'builtin:earth'", &material::DIFFUSE), DVec3::ONE);
    assert_eq!(color("material.diffuse = [1, 0, 0]", &material::AMBIENT), DVec3::X);
    assert_eq!(color("material.emissive_map = 'builtin:earth'", &material::EMISSIVE), DVec3::ONE);
}

#[test]
fn a_hex_colour_is_decoded_under_srgb_alone() {
    let material = material_of("material.diffuse = '#808080'", None);
    assert!((material.color(&material::DIFFUSE, ColorSpace::Srgb).x - 0.215_861).abs() < 1e-6);
    assert_eq!(material.color(&material::DIFFUSE, ColorSpace::Raw).x, 128.0 / 255.0);
}

#[test]
fn a_part_inherits_what_it_does_not_set() {
    let lines =
        "material = { shininess = 9, diffuse_map = 'builtin:earth' }\nparts.Top.diffuse_map = ''";
    let [top, front] = ["top", "front"].map(|part| material_of(lines, Some(part)));
    assert_eq!((top.get(&material::SHININESS), top.image(&material::DIFFUSE_MAP)), (9.0, None));
    assert_eq!(
        front.image(&material::DIFFUSE_MAP),
        Some(&crate::param::ImageSource::Builtin("earth"))
    );
}

#[test]
fn no_light_key_differs_from_an_empty_list() {
    assert_eq!(read("", &[]).unwrap().lights, None);
    assert_eq!(read("light = []", &[]).unwrap().lights, Some(Vec::new()));
}

#[test]
fn a_quaternion_and_its_angles_give_one_rotation() {
    let rotation = |value: &str| {
        let scene = read(&format!("[[object]]\nshape.type = 'box'\nrotation = {value}"), &[]);
        scene.unwrap().objects[0].transform().rotation
    };
    assert!(rotation("[0, 90, 0]").abs_diff_eq(rotation("[0, 1, 0, 1]"), 1e-12));
}

#[test]
fn overrides_reach_items_by_index_and_name() {
    let text = "[[object]]\nname = 'Ball'\nshape = { type = 'sphere', rings = 9 }\n[[light]]\ntype = 'point'";
    let overrides = [
        "object.Ball.position=[0,1,0]",
        "light.0.intensity=2",
        "render.color=raw",
        "object.0.shape.type=box",
    ];
    let scene = read(text, &overrides).unwrap();
    assert_eq!(scene.objects[0].settings.get(&object::POSITION), DVec3::Y);
    assert_eq!(scene.objects[0].shape.as_ref().unwrap().kind().name.word, "box");
    assert_eq!(scene.lights()[0].settings.get(&light::INTENSITY), 2.0);
    assert_eq!(scene.render.value(&render::COLOR), Value::Word("raw"));
}

#[test]
fn an_override_may_aim_the_camera_the_other_way() {
    let scene = read("camera = { yaw = 10 }", &["camera.target=[3,0,3]"]).unwrap();
    assert!(Camera::new(&scene.camera.unwrap()).front().abs_diff_eq(dvec3(1.0, 0.0, 0.0), 1e-12));
}

#[test]
fn rules_between_keys_blame_a_place() {
    for (text, place, cause) in [
        ("[camera]\nyaw = 0\ntarget = [0, 0, 0]", "test:3:7", "aimed twice"),
        ("[camera]\nnear = 5\nfar = 1", "test:4:7", "not beyond"),
        ("[camera]\nup = [0, 0, 1]", "test:3:6", "line of sight"),
        ("[[light]]\ntype = 'spot'\ninner = 20\nouter = 10", "test:4:9", "wider"),
        ("[[light]]\ntype = 'spot'\ndirection = [0, 0, 0]", "test:4:13", "no length"),
        ("[[light]]\ncolor = 1", "test:2:1", "no `type`"),
        ("[object]\nshape.type = 'box'", "test:2:1", "cannot be"),
        ("[[object]]\nshape.type = 'cone'\nparts.top = {}", "test:4:7", "no part `top`"),
        (
            "[[object]]\nshape.type = 'box'\nmaterial.diffuse = [255, 0, 0]",
            "test:4:20",
            "out of range",
        ),
    ] {
        let problem = read(text, &[]).unwrap_err();
        assert_eq!(problem.place.as_deref(), Some(place), "{problem}");
        assert!(problem.cause.contains(cause), "{problem}");
    }
}

#[test]
fn the_digest_is_that_of_the_bytes_on_disk_before_and_after_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let on_disk = || Digest::of(&std::fs::read(&path).unwrap());
    let marked = "\u{feff}version = 1 # Größe\n";
    for bytes in [marked.into(), Vec::from_iter(marked.encode_utf16().flat_map(u16::to_be_bytes))] {
        std::fs::write(&path, bytes).unwrap();
        let text = SceneText::from_file(&path).unwrap();
        assert_eq!(text.digest(), on_disk());
        let (scene, _) = text.read(&[]).unwrap();
        assert_eq!(Original::new(text, &scene).save(&scene, &path).unwrap(), on_disk());
        assert_eq!(SceneText::from_file(&path).unwrap().digest(), on_disk());
    }
}

#[test]
fn comments_and_strings_count_toward_no_limit_but_the_size() {
    let marks = "[,".repeat(6_000_000);
    let scene = read(&format!("# {marks}\n[[object]]\nshape.type = 'box'"), &[]).unwrap();
    assert_eq!(scene.objects.len(), 1);
    assert!(preflight::check(&format!("name = '{marks}'")).is_ok());
}
