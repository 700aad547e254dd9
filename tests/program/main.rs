//! Tests that run the real program.

mod animation;
mod bad_input;
mod corpus;
mod corpus_models;
mod environment;
mod export;
mod lighting;
mod materials;
mod models;
mod pictures;
mod round_trips;
mod saving;
mod shadows;
mod support;
mod texture_sets;
mod textures;
#[cfg(feature = "gui")]
mod window;
