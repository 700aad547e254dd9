//! Shapelight is a desktop studio for shapes, materials and light.
//!
//! As a library it makes exact meshes, from a [`Shape`], and draws a [`Scene`] without a window. With
//! `default-features = false` it needs no Qt.
//!
//! `docs/architecture.md` describes the modules. Each uses only those listed before it here.

// Picking, outlines and the editor serve the window alone.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod text;

mod problem;

mod progress;

mod background;

mod color;

mod param;

mod formula;

mod memory;
mod mesh;

mod shapes;

mod scene;

mod glsl;
mod shader;

mod formats;

mod trace;

mod edit;

mod gl;

mod frame;

mod measure;

mod export;

mod render;

mod output;

mod explain;

mod capture;

mod editor;

#[cfg(feature = "gui")]
mod ui;

mod cli;

mod library;

pub use library::{Error, Mesh, Picture, Scene, Setting, Shape};

#[doc(hidden)]
pub use cli::run_program;

#[cfg(doctest)]
#[doc = include_str!("../docs/shapes.md")]
struct ManualExamples;

#[cfg(fuzzing)]
#[doc(hidden)]
pub use {
    capture::fuzzing::{fuzz_replay, fuzz_trace},
    formats::model::fuzzing::fuzz_model,
    shader::fuzzing::fuzz_shader,
};
