//! The findings for planted mistakes, and none for right programs.

use rayon::prelude::*;
use serde_json::json;

use super::*;
use crate::support::{answer, differing};

#[test]
fn each_planted_mistake_is_named_and_nothing_else() {
    let desktop = Desktop::new(1.0);
    let table = std::fs::read_to_string(format!("{SOURCES}/mistakes.txt")).unwrap();
    let cases = Vec::from_iter(
        table.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':')),
    );
    assert!(cases.len() > 140);
    let commands = Vec::from_iter(
        cases.iter().map(|(program, _)| command(&desktop, "check --json --frames 3", program)),
    );
    let judge = |(mut command, (program, expected)): (Command, (&str, &str))| {
        let found = findings(&command.output().unwrap());
        let codes = found.iter().map(|finding| finding["code"].as_str().unwrap());
        codes.ne(expected.split_whitespace()).then(|| format!("{program}: {found:#?}"))
    };
    let wrong: Vec<_> = commands.into_par_iter().zip(cases).filter_map(judge).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_widget_that_is_painted_twice_for_its_first_frame_has_no_finding() {
    let desktop = Desktop::new(1.0);
    for frames in ["1", "2"] {
        assert_eq!(
            findings(&run(&desktop, &format!("check --json --frames {frames}"), "widget")),
            Vec::<Value>::new()
        );
    }
}

#[test]
fn a_finding_has_the_line_the_numbers_and_the_cure() {
    let desktop = Desktop::new(1.0);
    let first = |program| findings(&run(&desktop, "check --json --frames 3", program)).remove(0);

    let finding = first("tutorial stride-short");
    assert_eq!(finding["source"]["line"], line_of("tutorial.cpp", "pick(\"two-components\""));
    assert!(finding["source"]["file"].as_str().unwrap().ends_with("/tutorial.cpp"));
    assert_eq!(
        (&finding["draw"], &finding["shader"], &finding["confirmed"]),
        (&json!(1), &json!(null), &json!(true))
    );
    let message = finding["message"].as_str().unwrap();
    for part in [
        "steps 24 bytes",
        "24 vertices of 32 bytes",
        "(0, 3, GL_FLOAT, GL_FALSE, 32, (void*)0)",
        "Tried: ",
    ] {
        assert!(message.contains(part), "{message}");
    }

    // The line is that of the helper's caller, which has the name.
    assert_eq!(
        first("tutorial matrix-misspelt")["source"]["line"],
        line_of("tutorial.cpp", "pick(\"matrix-misspelt\"")
    );
    assert_eq!(
        first("widget matrix-misspelt")["source"]["line"],
        line_of("widget.cpp", "pick(\"matrix-misspelt\"")
    );
    assert_eq!(
        first("tutorial reflect-outgoing")["shader"],
        json!({ "stage": "fragment", "line": 13 })
    );
    let finding = first("tutorial syntax-error");
    assert_eq!(
        (&finding["shader"], &finding["confirmed"]),
        (&json!({ "stage": "fragment", "line": 9 }), &json!(false))
    );
    for program in ["tutorial reversed-order", "tutorial projection-last"] {
        let message = first(program)["message"].to_string();
        assert!(message.contains("has to be `lens * eye * place`"), "{message}");
    }
    for (program, cause) in [
        ("tutorial no-draw-buffer color-mask-off", "is set to GL_NONE"),
        ("tutorial no-draw-buffer back-buffer color-mask-off", "glColorMask is all"),
    ] {
        let message = first(program)["message"].to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(first("first_steps.py deep")["source"], json!(null));
}

fn picture_of(desktop: &Desktop, program: &str, flags: &[&str]) -> image::RgbImage {
    capture(desktop, program);
    rendered(desktop, flags)
}

#[test]
fn a_cure_goes_through_every_later_pass() {
    let desktop = Desktop::new(1.0);
    let right = picture_of(&desktop, "passes", &[]);
    for mistake in [
        "no-mipmaps",
        "no-draw-buffers",
        "few-vertices",
        "no-comparison",
        "sky-moves",
        "v-from-top",
        "glow-not-attached",
        "sun-on-corner",
        "uv-in-pixels green-unset",
    ] {
        let cured = picture_of(&desktop, &format!("passes {mistake}"), &["--fix"]);
        assert!(differing(&right, &rendered(&desktop, &[]), 8) > 100, "{mistake} does not show");
        assert_eq!(differing(&right, &cured, 1), 0, "{mistake}");
    }
}

#[test]
fn a_cure_goes_through_buffers_that_change_within_the_frame() {
    let desktop = Desktop::new(1.0);
    for (right, mistake) in [("passes through-buffer", "no-mipmaps"), ("panels.py", "fan-as-strip")]
    {
        let cured = picture_of(&desktop, &format!("{right} {mistake}"), &["--fix"]);
        assert_eq!(differing(&picture_of(&desktop, right, &[]), &cured, 1), 0, "{right}");
    }
}

#[test]
fn the_cures_of_a_deferred_renderer_give_its_right_picture() {
    let desktop = Desktop::new(1.0);
    let right = picture_of(&desktop, "deferred", &[]);
    let mistakes = "quads no-second-bind vector-on-left block-unpadded samplers-unset scissor-on-blit blending-never-on extra-instances";
    for mistake in mistakes.split(' ') {
        let cured = picture_of(&desktop, &format!("deferred {mistake}"), &["--fix"]);
        assert_eq!(differing(&right, &cured, 1), 0, "{mistake}");
    }
}

#[test]
fn the_cures_of_a_model_give_its_right_picture() {
    let desktop = Desktop::new(1.0);
    let right = picture_of(&desktop, "model.py", &[]);
    for mistake in ["flipped", "other-locations", "normals-for-corners"] {
        let cured = picture_of(&desktop, &format!("model.py {mistake}"), &["--fix"]);
        assert!(differing(&right, &rendered(&desktop, &[]), 8) > 100, "{mistake} does not show");
        assert_eq!(differing(&right, &cured, 1), 0, "{mistake}");
    }
}

#[test]
fn arrays_in_blocks_stay_blocks_in_their_cure() {
    let desktop = Desktop::new(1.0);
    let cured = picture_of(&desktop, "first_steps.py blocks short-block", &["--fix"]);
    assert_eq!(differing(&picture_of(&desktop, "first_steps.py", &[]), &cured, 0), 0);
}

#[test]
fn the_cures_give_the_picture_of_the_right_program() {
    let desktop = Desktop::new(1.0);
    let picture = |program: &str, flags: &[&str]| picture_of(&desktop, program, flags);
    let right = picture("tutorial", &[]);
    assert_eq!(differing(&right, &picture("tutorial", &["--fix"]), 0), 0);
    let mistakes = [
        "array-not-bound",
        "cleared-late",
        "depth-not-cleared",
        "stride-zero transposed",
        "swapped-locations",
        "shorts-as-ints",
        "long-indices",
        "half-reversed-cone",
        "used-late",
        "matrix-misspelt",
        "fov-in-degrees",
        "turn-in-degrees",
        "sampler-unset",
        "reversed-order",
        "direct-state-access stride-zero",
        "front-buffer",
        "ball-not-bound",
        "small-viewport",
    ];
    for mistake in mistakes {
        let program = format!("tutorial {mistake}");
        assert!(differing(&right, &picture(&program, &[]), 8) > 100, "{mistake} does not show");
        // A cure that is computed anew may round an edge to the other side of a pixel's centre.
        assert!(differing(&right, &picture(&program, &["--fix"]), 2) < 10, "{mistake}");
    }
    assert_eq!(answer(&desktop.folder, &["check", "a.trace"]).1["findings"][0]["code"], "viewport");
}

#[test]
fn debian_s_own_programs_get_no_finding() {
    let desktop = Desktop::new(1.0);
    let scenes = [
        "build:use-vbo=false",
        "texture:texture-filter=mipmap",
        "shading:shading=phong",
        "bump:bump-render=normals",
        "pulsar",
        "ideas",
        "shadow",
        "jellyfish",
        "refract",
    ];
    let benchmarks = scenes.map(|scene| vec!["glmark2", "--size", "320x240", "-b", scene]);
    for program in benchmarks.into_iter().chain([vec!["es2gears_x11"]]) {
        let output = desktop
            .command(PROGRAM)
            .args(["check", "--json", "--frames", "5", "--run"])
            .args(&program)
            .output()
            .unwrap();
        assert_eq!(findings(&output), Vec::<Value>::new(), "{program:?}");
    }
}
