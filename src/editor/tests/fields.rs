use super::*;

#[test]
fn a_number_may_have_a_comma_a_unit_or_a_typographic_minus() {
    let mut editor = opened("shape:sphere");
    for (label, typed, shown) in
        [("Radius", " 1,5 ", "1.5"), ("Rotation", "−30°", "-30"), ("Spin", "1e2 °/s", "100")]
    {
        assert!(editor.type_in(&editor.field(label), 0, typed));
        assert_eq!(editor.field(label).texts()[0], shown);
    }
}

#[test]
fn a_wrong_value_is_refused_in_place_with_its_reason() {
    let mut editor = opened("shape:sphere");
    let scene = editor.scene().clone();
    for (label, typed, reason) in [
        ("Radius", "-1", "out of range"),
        ("Radius", "nan", "not a finite number"),
        ("Radius", "big", "not a number"),
        ("Segments", "1,000", "not a number"),
        ("Segments", "9000000", "40,000,000"),
    ] {
        assert!(!editor.type_in(&editor.field(label), 0, typed));
        assert!(editor.field(label).refusal.contains(reason), "{typed}");
    }
    assert_eq!(*editor.scene(), scene);
}

#[test]
fn a_drag_follows_the_pointer_within_the_range_and_a_reset_undoes_it() {
    let mut editor = opened("shape:sphere");
    editor.send(Input::BeginGesture);
    for (pixels, shown) in [(40.0, "70"), (-4000.0, "3"), (4.0, "61")] {
        editor.drag_field(&editor.field("Segments"), 0, pixels);
        assert_eq!(editor.field("Segments").texts(), [shown]);
    }
    editor.send(Input::EndGesture);
    editor.reset_field(&editor.field("Segments"));
    assert_eq!(
        (editor.field("Segments").texts(), editor.field("Segments").can_reset),
        (vec!["60".into()], false)
    );
}

#[test]
fn the_part_chooser_turns_the_material_fields_to_one_part() {
    let mut editor = opened("shape:cylinder");
    editor.choose(&editor.field("Part"), 2);
    editor.pick_color(&editor.field("Diffuse"), "FF0000");
    assert_eq!(editor.field("Diffuse").control.preview(), "#ff0000");
    let object = editor.selected_object().unwrap();
    assert!(object.material.is_empty() && object.parts.keys().eq(&["top".into()]));
}

#[test]
fn camera_fields_move_the_camera() {
    let mut editor = opened("example:earth");
    editor.choose(&editor.field("Camera"), 1);
    editor.type_in(&editor.field("Target"), 0, "3");
    assert_eq!(editor.field("Yaw").texts(), ["-45"]);
    assert_eq!(status::readout(editor.workspace())[1], "Yaw -45.000°  Pitch 0.000°  FOV 45°");
}

/// Reads the keys without our scene reader, from the scenes that a release must keep opening.
#[test]
fn the_keys_of_the_fields_are_those_of_the_version_1_scenes() {
    use std::collections::BTreeSet;

    use crate::edit::Table;
    use crate::editor::field::Address;

    fn gather(name: &str, item: &toml_edit::Item, keys: &mut BTreeSet<String>) {
        let list = item.clone().into_array_of_tables().unwrap_or_default();
        let list = list.iter();
        let tables =
            list.map(|table| table as &dyn toml_edit::TableLike).chain(item.as_table_like());
        for (key, item) in tables.flat_map(|table| table.iter()) {
            // Tracks are edited on the timeline, and nodes in the scene list.
            if ["track", "nodes"].contains(&key) {
                continue;
            }
            if item.is_table_like() && key != "rotation"
                || item.clone().into_array_of_tables().is_ok()
            {
                gather(if name == "parts" { "material" } else { key }, item, keys);
            } else if name == "uniforms" {
                keys.insert(format!("material.uniforms.{key}"));
            } else if !name.is_empty() {
                keys.insert(format!("{name}.{key}"));
            }
        }
    }

    let (mut in_files, mut in_fields) = (BTreeSet::new(), BTreeSet::new());
    let files = std::fs::read_dir("tests/fixtures/version-1").unwrap();
    let paths = files.map(|file| file.unwrap().path());
    for path in paths.filter(|path| path.extension().unwrap() == "toml") {
        let document: toml_edit::DocumentMut =
            std::fs::read_to_string(&path).unwrap().parse().unwrap();
        gather("", document.as_item(), &mut in_files);
        let mut editor = opened(path);
        let scene = editor.scene().clone();
        for id in scene
            .objects
            .iter()
            .map(|object| object.id)
            .chain(scene.lights().iter().map(|light| light.id))
        {
            editor.select(Some(id));
            editor.unfold_all();
            in_fields.extend(editor.fields().iter().filter_map(|field| {
                let table = match field.address {
                    Address::Key(Table::Render, _) => "render",
                    Address::Key(Table::Object(_), _) => "object",
                    Address::Key(Table::Shape(_), _) => "shape",
                    Address::Key(Table::Material(..), _) => "material",
                    Address::Key(Table::Light(_), _) => "light",
                    Address::UniformSource(_, ref param, ref values) => {
                        let is_chosen = values[field.chosen()].is_some();
                        return is_chosen.then(|| format!("material.{}", param.key()));
                    }
                    _ => "camera",
                };
                Some(format!("{table}.{}", field.address.param()?.key()))
            }));
        }
    }
    let differing = Vec::from_iter(in_fields.symmetric_difference(&in_files));
    assert!(differing.is_empty(), "these lack a field, or a scene in version-1: {differing:?}");

    use crate::scene::{camera, light, material, model, object, render};
    let tables = [
        ("camera", camera::PARAMS),
        ("light", light::PARAMS),
        ("material", &material::PARAMS),
        ("object", object::PARAMS),
        ("object", model::PARAMS),
        ("material", &[&model::FROM_FILE]),
        ("render", render::PARAMS),
    ];
    let shapes = crate::shapes::TYPE.choices().iter().map(|kind| {
        ("shape", crate::shapes::Shape::new(crate::shapes::TYPE.parse(kind.word).unwrap()).params())
    });
    let tables = tables.into_iter().map(|(name, params)| (name, params.to_vec())).chain(shapes);
    let declared = tables.flat_map(|(name, params)| {
        params.into_iter().map(move |param| format!("{name}.{}", param.key()))
    });
    in_files.retain(|key| !key.starts_with("material.uniforms."));
    let declared = BTreeSet::from_iter(declared);
    let differing = Vec::from_iter(declared.symmetric_difference(&in_files));
    assert!(
        differing.is_empty(),
        "these lack a declaration, or a scene in version-1: {differing:?}"
    );
}

#[test]
fn input_that_outruns_the_window_s_rows_is_not_lost() {
    let mut editor = opened("shape:sphere");
    let (position, segments) = (editor.field("Position"), editor.field("Segments"));
    for (axis, typed) in ["1", "2", "3"].into_iter().enumerate() {
        editor.type_in(&position, axis, typed);
    }
    editor.type_in(&segments, 0, "12");
    editor.step_field(&segments, 0, 1.0);
    assert_eq!(editor.field("Position").texts(), ["1", "2", "3"]);
    assert_eq!(editor.field("Segments").texts(), ["13"]);
}

#[test]
fn a_switch_that_is_flipped_twice_by_its_command_leaves_nothing_to_save() {
    let mut editor = with_scene("");
    [Command::Wireframe, Command::Wireframe, Command::NextView, Command::PreviousView]
        .into_iter()
        .for_each(|command| editor.run(command));
    assert!(!editor.has_unsaved_changes());
    editor.run(Command::PreviousView);
    editor.settle();
    assert!(status::hint(editor.workspace()).starts_with("Specular alone"));
}

#[test]
fn a_typed_size_that_swallows_the_camera_moves_it_out() {
    let mut editor = with_scene("camera.position = [0, 0, 6]\n[[object]]\nshape.type = 'cylinder'");
    for (radius, moves) in [("3", false), ("15", true)] {
        editor.type_in(&editor.field("Radius"), 0, radius);
        editor.settle();
        assert_eq!(editor.camera().position.z > 15.0, moves);
        assert_eq!(editor.camera().position.z == 6.0, !moves);
    }
}

#[test]
fn a_key_without_effect_says_so_and_a_new_light_shows_its_fields_from_the_top() {
    let mut editor = with_scene(
        "[[object]]\nshape.type = 'box'\nmaterial = { model = 'pbr', shading = 'vertex' }",
    );
    assert!(editor.field("Shading").remark.contains("No effect"));
    assert_eq!(editor.field("Roughness").remark, "");
    for _ in 0..2 {
        let before = editor.workspace().inspector.scroll_requests();
        editor.pick(MenuList::AddLight, "point");
        assert_ne!(editor.workspace().inspector.scroll_requests(), before);
    }
    let before = editor.workspace().inspector.scroll_requests();
    editor.select(Some(editor.scene().lights()[0].id));
    assert_eq!(editor.workspace().inspector.scroll_requests(), before);
}
