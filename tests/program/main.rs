//! Tests that run the real program.

mod animation;
mod anti_aliasing;
mod bad_input;
mod bench;
mod blending;
mod booleans;
mod check;
mod compare;
mod corpus;
mod corpus_models;
mod diagnostics;
mod drivers;
mod environment;
mod export;
mod gltf_rules;
mod image_kinds;
mod imports;
mod layers;
mod laying;
mod learner;
mod lighting;
mod loops;
mod manual;
mod materials;
mod memory;
mod models;
mod motion;
mod obj_conventions;
mod overwriting;
mod packed_files;
mod pictures;
mod poses;
mod probe;
#[cfg(feature = "gui")]
mod programs;
mod round_trips;
mod saving;
mod shaders;
mod shadows;
mod soft_light;
mod solids;
#[cfg(feature = "gui")]
mod speed;
mod studies;
mod support;
mod texture_sets;
mod textures;
mod thumbnails;
#[cfg(feature = "gui")]
mod window;
