//! Our replay against the program's own pixels, and what `info`, `probe` and `export` read from it.

use std::f64::consts::PI;

use serde_json::json;

use super::*;
use crate::support::{answer, differing, export, info, output_of};

#[test]
fn the_replay_has_the_program_s_own_pixels() {
    let desktop = Desktop::new(1.0);
    let programs = [
        "tutorial",
        "tutorial egl",
        "tutorial window-samples",
        "tutorial srgb",
        "tutorial offscreen multisampled",
        "tutorial direct-state-access",
        "tutorial mapped buffers-deleted uniform-block",
        "tutorial color-not-cleared",
        "tutorial no-culling no-depth-bits",
        "tutorial depth-mask-left-off",
        "tutorial stride-long odd-width",
        "passes",
        "passes late-copy",
        "passes baked-shadows",
        "passes through-buffer",
        "layers",
        "widget",
        "embedded",
        "embedded egl",
        "embedded close-depths",
        "embedded egl close-depths",
        "first_steps.py",
        "first_steps.py text",
        "first_steps.py client-state",
        "first_steps.py no-depth-buffer",
    ];
    for program in programs {
        capture(&desktop, &format!("{program} save"));
        output_of(&desktop.folder, "convert", &["own.ppm", "own.png"]);
        let own = desktop.folder.picture("own.png");
        assert!(own.pixels().any(|pixel| pixel != own.get_pixel(0, 0)), "{program} is blank");
        assert_eq!(differing(&own, &rendered(&desktop, &[]), 1), 0, "{program}");
    }
}

#[test]
fn an_earlier_frame_is_the_one_that_glretrace_draws() {
    let desktop = Desktop::new(1.0);
    capture(&desktop, "tutorial");
    let retraced = desktop
        .command("glretrace")
        .args(["-s", "shot", "--call-nos=no", "a.trace"])
        .output()
        .unwrap();
    assert!(retraced.status.success(), "{}", errors(&retraced));
    // The first picture is the one with which GLFW clears its new window.
    let theirs = desktop.folder.picture("shot0000000002.png");
    assert_eq!(differing(&theirs, &rendered(&desktop, &["--frame", "2"]), 1), 0);
    assert!(differing(&theirs, &rendered(&desktop, &[]), 1) > 100);
}

#[test]
fn info_lists_the_program_s_draws_and_not_those_of_qt() {
    let desktop = Desktop::new(1.0);
    capture(&desktop, "widget");
    let summary = info(&desktop.folder, &["a.trace"]);
    assert_eq!((&summary["frames"], &summary["size"]), (&json!(3), &json!([300, 200])));
    let draws = summary["draws"].as_array().unwrap();
    assert_eq!(Vec::from_iter(draws.iter().map(|draw| &draw["index"])), [1, 2, 3]);
    assert_eq!(
        [&draws[0]["call"], &draws[0]["mode"], &draws[0]["vertices"]],
        [&json!("glDrawArrays"), &json!("GL_QUADS"), &json!(80)]
    );
    assert_eq!(draws[0]["source"]["line"], line_of("widget.cpp", "glDrawArrays"));
}

#[test]
fn the_probe_gives_each_outcome_and_the_shader_s_values() {
    let desktop = Desktop::new(1.0);
    let probe = |x: &str, y: &str| answer(&desktop.folder, &["probe", "a.trace", x, y]).1;
    let outcomes = |x, y| {
        Vec::from_iter(
            probe(x, y)["history"]
                .as_array()
                .unwrap()
                .iter()
                .map(|touch| touch["outcome"].as_str().unwrap().to_owned()),
        )
    };
    capture(&desktop, "first_steps.py");
    assert_eq!(outcomes("110", "80"), ["written", "depth-failed"]);
    assert_eq!(outcomes("110", "25"), ["discarded", "written"]);
    assert_eq!(outcomes("2", "2"), [""; 0]);

    // The pixel's centre is at (0.105, −0.00625), and the triangle is moved 0.1 to the right.
    let pixel = probe("110", "80");
    assert_eq!(
        pixel["history"][1],
        json!({ "draw": 1, "primitive": 1, "outcome": "depth-failed" })
    );
    let blue = (0.8 - 0.00625) / 1.6;
    let expected = [(1.0 - blue) / 2.0 - 0.005 / 1.6, (1.0 - blue) / 2.0 + 0.005 / 1.6, blue];
    let shader = &pixel["shader"];
    for (channel, expected) in expected.into_iter().enumerate() {
        for value in [
            &shader["inputs"]["tint"],
            &shader["output"],
            &shader["values"].as_array().unwrap().last().unwrap()["value"],
        ] {
            assert!((value[channel].as_f64().unwrap() - expected).abs() < 1e-3, "{shader}");
        }
        assert_eq!(pixel["color"][channel], (255.0 * expected).round() as u8);
    }
    assert_eq!(
        shader["values"][0],
        json!({ "stage": "vertex", "file": "vertex shader", "line": 7, "corner": 0, "name": "tint", "value": [1.0, 0.0, 0.0] })
    );

    for (switch, outcome) in [
        ("clockwise", "culled"),
        ("deep", "clipped"),
        ("scissor", "scissored"),
        ("stencil", "stencil-failed"),
    ] {
        capture(&desktop, &format!("first_steps.py {switch}"));
        assert_eq!(outcomes("110", "80"), [outcome; 2]);
    }
}

#[test]
fn a_draw_s_mesh_is_exported() {
    let desktop = Desktop::new(1.0);
    capture(&desktop, "widget");
    export(&desktop.folder, "a.trace", "can.stl");
    // A prism of 20 sides, with a radius of 1 and a height of 2.
    let (side, cap) = (80.0 * (PI / 20.0).sin(), 10.0 * (PI / 10.0).sin());
    let can = &info(&desktop.folder, &["can.stl"])["objects"][0];
    for (measure, expected) in [("area", side + 2.0 * cap), ("volume", 2.0 * cap)] {
        assert!((can[measure].as_f64().unwrap() - expected).abs() < 1e-4, "{can}");
    }
    export(&desktop.folder, "a.trace", "side.glb --draw 1");
    assert_eq!(info(&desktop.folder, &["side.glb"])["triangles"], 40);
    assert!(
        errors(&desktop.folder.run(&["export", "a.trace", "-o", "b.glb", "--draw", "4"]))
            .contains("no draw 4")
    );
}
