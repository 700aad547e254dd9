//! Estimates of the memory that a scene's assets take, to hold against [`crate::memory`]'s limit.

use super::{Image, LoadedModel};
use crate::formats::image::Header;
use crate::memory::mesh_bytes;
use crate::shapes::Shape;

fn pixel_count(image: &Header) -> u64 {
    image.size.as_u64vec2().element_product()
}

pub fn decoded_bytes(image: &Header) -> u64 {
    pixel_count(image) * u64::from(image.pixel_bytes)
}

/// The bytes of all the textures, plus those of the images that are being decoded at one time.
pub fn texture_bytes(images: &[Header]) -> u64 {
    let resident_bytes = |image: &Header| {
        // Drivers pad a colour texel to four channels, and mipmaps add a third.
        let texel_bytes = u64::from(image.pixel_bytes.next_power_of_two().min(8));
        (pixel_count(image) * texel_bytes * 4 / 3).max(decoded_bytes(image))
    };
    let mut in_flight: Vec<_> = images.iter().map(decoded_bytes).collect();
    in_flight.sort_unstable();
    let in_flight = in_flight.into_iter().rev().take(rayon::current_num_threads());
    images.iter().map(resident_bytes).chain(in_flight).sum()
}

pub fn header_of(image: &Image) -> Header {
    Header { size: image.size, pixel_bytes: image.pixel_bytes }
}

pub fn shape_bytes(shape: &Shape) -> u64 {
    let triangles = shape.triangle_count();
    mesh_bytes(if shape.is_flat_shaded() { 3 * triangles } else { triangles / 2 }, triangles)
}

pub fn model_bytes(model: &LoadedModel) -> u64 {
    let meshes = model.mesh_assets.iter().map(|mesh_asset| &mesh_asset.mesh);
    meshes.map(|mesh| mesh_bytes(mesh.positions.len() as u64, mesh.triangles.len() as u64)).sum()
}
