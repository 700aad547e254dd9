//! Traces from elsewhere: from Windows, cut off, damaged, or asking for too much.

use super::trace_writer::Value::*;
use super::trace_writer::{TraceWriter, packed};
use crate::support::{Folder, Rng, answer, count, errors, info, output_of};

const ARRAY_BUFFER: i64 = 0x8892;

/// Two frames of a red triangle through WGL, with names and locations that Mesa would not give.
/// `change` adds calls before the first frame.
fn from_windows(uniform: &'static str, change: impl Fn(&mut TraceWriter)) -> Vec<u8> {
    let mut trace = TraceWriter::new();
    let integers = |numbers: &[i64]| Array(numbers.iter().copied().map(Integer).collect());
    trace.call(
        "wglSetPixelFormat hdc iPixelFormat ppfd",
        &[Pointer(77), Integer(9), Pointer(0)],
        1,
    );
    trace.call(
        "wglCreateContextAttribsARB hDC hShareContext attribList",
        &[Pointer(77), Pointer(0), integers(&[0x2091, 3, 0x2092, 3, 0x9126, 1, 0])],
        0x10001,
    );
    trace.call("wglMakeCurrent hdc hglrc", &[Pointer(77), Pointer(0x10001)], 1);
    trace.plain("glViewport x y width height", &[0, 0, 40, 30], 0);
    trace.plain("glCreateProgram", &[], 50);
    let shaders = [
        (
            0x8b31,
            "#version 330\r\nin vec2 corner;\r\nvoid main() { gl_Position = vec4(corner, 0, 1); }",
        ),
        (
            0x8b30,
            "#version 330\r\nuniform vec4 tint;\r\nout vec4 color;\r\nvoid main() { color = tint; }",
        ),
    ];
    for ((kind, text), shader) in shaders.into_iter().zip(60..) {
        trace.plain("glCreateShader type", &[kind], shader);
        trace.call(
            "glShaderSource shader count string length",
            &[Integer(shader), Integer(1), Array(vec![Text(text)]), Pointer(0)],
            0,
        );
        trace.plain("glCompileShader shader", &[shader], 0);
        trace.plain("glAttachShader program shader", &[50, shader], 0);
    }
    trace.call(
        "glBindAttribLocation program index name",
        &[Integer(50), Integer(5), Text("corner")],
        0,
    );
    trace.plain("glLinkProgram program", &[50], 0);
    trace.plain("glUseProgram program", &[50], 0);
    let location = if uniform == "tint" { 12 } else { -1 };
    trace.call("glGetUniformLocation program name", &[Integer(50), Text(uniform)], location);
    trace.call(
        "glUniform4f location v0 v1 v2 v3",
        &[Integer(location), Float(1.0), Float(0.0), Float(0.0), Float(1.0)],
        0,
    );
    trace.call("glGenVertexArrays n arrays", &[Integer(1), integers(&[70])], 0);
    trace.plain("glBindVertexArray array", &[70], 0);
    trace.call("glGenBuffers n buffers", &[Integer(1), integers(&[80])], 0);
    trace.plain("glBindBuffer target buffer", &[ARRAY_BUFFER, 80], 0);
    let corners = Vec::from_iter(
        [-1.0f32, -1.0, 1.0, -1.0, -1.0, 1.0].into_iter().flat_map(f32::to_le_bytes),
    );
    trace.call(
        "glBufferData target size data usage",
        &[Integer(ARRAY_BUFFER), Integer(24), Blob(corners), Integer(0x88e4)],
        0,
    );
    trace.plain(
        "glVertexAttribPointer index size type normalized stride pointer",
        &[5, 2, 0x1406, 0, 0, 0],
        0,
    );
    trace.plain("glEnableVertexAttribArray index", &[5], 0);
    change(&mut trace);
    for _ in 0..2 {
        trace.plain("glClear mask", &[0x4000], 0);
        trace.plain("glDrawArrays mode first count", &[4, 0, 3], 0);
        trace.call("wglSwapBuffers hdc", &[Pointer(77)], 1);
    }
    trace.stream
}

fn said(folder: &Folder, file: &[u8]) -> String {
    folder.write("a.trace", file);
    let output = folder.run(&["check", "a.trace"]);
    assert!(matches!(output.status.code(), Some(0 | 1)));
    errors(&output)
}

#[test]
fn a_trace_from_windows_is_replayed_without_a_display() {
    let folder = Folder::new();
    folder.write("a.trace", packed(&from_windows("tint", |_| {}), 100));
    assert!(
        output_of(&folder, "apitrace", &["dump", "a.trace"])
            .contains("glDrawArrays(mode = 4, first = 0, count = 3)")
    );
    assert_eq!(info(&folder, &["a.trace"])["frames"], 2);
    assert!(folder.run(&["render", "a.trace", "-o", "a.png"]).status.success());
    assert_eq!(count(&folder.picture("a.png"), [255, 0, 0]), 40 * 30 / 2);
    assert!(
        errors(&folder.run(&["render", "a.trace", "-o", "a.png", "--frame", "3"]))
            .contains("from 1 to 2")
    );

    folder.write("a.trace", packed(&from_windows("tnit", |_| {}), 100));
    assert_eq!(answer(&folder, &["check", "a.trace"]).1["findings"][0]["code"], "uniform-misspelt");
}

#[test]
fn a_location_from_the_program_s_resources_leads_to_its_uniform() {
    const UNIFORM: i64 = 0x92e1;
    const LOCATION: i64 = 0x930e;
    let folder = Folder::new();
    let set_green = |trace: &mut TraceWriter| {
        let resource = [50, UNIFORM, 0].map(Integer);
        let answer = [Array(vec![Integer(LOCATION)]), Array(vec![Integer(31)])];
        trace.call(
            "glGetProgramResourceiv program programInterface index props params",
            &[&resource[..], &answer].concat(),
            0,
        );
        trace.call(
            "glGetProgramResourceName program programInterface index name",
            &[&resource[..], &[Text("tint")]].concat(),
            0,
        );
        trace.call(
            "glUniform4f location v0 v1 v2 v3",
            &[Integer(31), Float(0.0), Float(1.0), Float(0.0), Float(1.0)],
            0,
        );
    };
    folder.write("a.trace", packed(&from_windows("tint", set_green), 100));
    assert!(folder.run(&["render", "a.trace", "-o", "a.png"]).status.success());
    assert_eq!(count(&folder.picture("a.png"), [0, 255, 0]), 40 * 30 / 2);
}

#[test]
fn the_unset_size_of_an_image_that_was_not_loaded_does_not_reach_the_driver() {
    let folder = Folder::new();
    let upload = |trace: &mut TraceWriter| {
        let sizes = [0xde1, 0, 0x1907, 1_146_475_277, 32_767, 0, 0x1907, 0x1401].map(Integer);
        let arguments = Vec::from_iter(sizes.into_iter().chain([Pointer(0)]));
        let names =
            "glTexImage2D target level internalformat width height border format type pixels";
        trace.call(names, &arguments, 0);
    };
    folder.write("a.trace", packed(&from_windows("tint", upload), 100));
    assert_eq!(answer(&folder, &["check", "a.trace"]).1["findings"][0]["code"], "missing-texture");
}

#[test]
fn a_bad_file_gets_a_clear_message() {
    let folder = Folder::new();
    let stream = from_windows("tint", |_| {});
    let file = packed(&stream, 40);
    assert!(said(&folder, b"").contains("no trace"));
    assert!(said(&folder, b"\x1f\x8b\x08").contains("apitrace repack"));
    assert!(said(&folder, &file[..9]).contains("cut off before its first call"));
    assert!(said(&folder, &file[..80]).contains("cut off before its first frame"));
    assert!(
        said(&folder, &file[..file.len() - 60]).contains("warning: a.trace: The trace is cut off.")
    );
    assert_eq!(info(&folder, &["a.trace"])["frames"], 1);
    assert!(said(&folder, &packed(&[&[9], &stream[1..]].concat(), 99)).contains("version 9"));
    assert!(said(&folder, &packed(&[&stream[..], &[44]].concat(), 99)).contains("damaged"));
    assert!(said(&folder, b"at\x04\0\0\0\xff\xff\xff\xff").contains("damaged"));
    // A chunk of a few bytes that claims to unpack to 3 GiB.
    assert!(said(&folder, b"at\x06\0\0\0\x80\x80\x80\x80\x0c\0").contains("more than 2 GiB"));
    std::fs::File::create(folder.path("a.trace")).unwrap().set_len(3 << 30).unwrap();
    assert!(errors(&folder.run(&["info", "a.trace"])).contains("more than 2 GiB"));
    assert!(errors(&folder.run(&["compare", "a.trace", "b.png"])).contains("recorded program"));
}

#[test]
fn sizes_and_pointers_are_checked_before_the_driver_gets_them() {
    let folder = Folder::new();
    let with = |change: &dyn Fn(&mut TraceWriter)| {
        said(&folder, &packed(&from_windows("tint", change), 999))
    };
    let image = "glTexImage2D target level internalformat width height border format type pixels";
    let upload = |side: i64, pixels| {
        [[0xde1, 0, 0x1908, side, side, 0, 0x1908, 0x1401].map(Integer).to_vec(), vec![pixels]]
            .concat()
    };
    assert!(
        with(&|trace| trace.plain(
            "glBufferData target size data usage",
            &[ARRAY_BUFFER, 1 << 40, 0, 0x88e4],
            0
        ))
        .contains("more than 1 GiB")
    );
    assert!(
        with(&|trace| trace.plain(
            "glDrawArraysInstanced mode first count instancecount",
            &[4, 0, 1 << 30, 1 << 30],
            0
        ))
        .contains("500,000,000")
    );
    assert_eq!(with(&|trace| trace.call(image, &upload(2048, Blob(vec![0; 4])), 0)), "");
    assert_eq!(with(&|trace| trace.call(image, &upload(2048, Pointer(8)), 0)), "");
    assert_eq!(
        with(&|trace| trace.plain(
            "glDrawElements mode count type indices",
            &[4, 3000, 0x1405, 8],
            0
        )),
        ""
    );
    let from_address = |trace: &mut TraceWriter| {
        trace.plain("glBindBuffer target buffer", &[ARRAY_BUFFER, 0], 0);
        trace.plain(
            "glVertexAttribPointer index size type normalized stride pointer",
            &[5, 2, 0x1406, 0, 0, 0],
            0,
        );
    };
    assert_eq!(with(&from_address), "");
}

#[test]
fn random_damage_never_ends_the_replay_or_causes_a_panic() {
    let folder = Folder::new();
    let mut random = Rng(20);
    for round in 0..40 {
        let mut stream = from_windows("tint", |_| {});
        for _ in 0..3 {
            let at = random.between(3.0, stream.len() as f64) as usize;
            stream[at] = random.between(0.0, 256.0) as u8;
        }
        let message = said(&folder, &packed(&stream, 999));
        assert!(
            !message.contains("replay ended") && !message.contains("A bug"),
            "round {round}: {message}"
        );
    }
}
