//! What has to hold for any bytes at all. `scripts/fuzz` and the tests both go through here.

use std::io::{Cursor, Write};
use std::path::Path;

use glam::DAffine3;

use super::{Model, ModelRequest, scene_text};
use crate::color::ColorSpace;
use crate::formats::image;
use crate::formats::scene::SceneText;
use crate::memory::Budget;
use crate::mesh::Mesh;
use crate::param::ImageSource;
use crate::progress::Progress;
use crate::scene::camera;

/// Reads `bytes` as a file in `folder` with this extension, and panics if what comes of them is
/// unsound. An `mtl` is read for an OBJ that uses its materials `a` and `b`. For a `3mf`, bytes
/// that are no archive are the XML of its model, since changes would not get past an archive's checksums.
pub fn fuzz_model(folder: &Path, extension: &str, mut bytes: &[u8]) {
    let mut name = format!("model.{extension}");
    if extension == "mtl" {
        std::fs::write(folder.join(name), bytes).expect("the folder can be written");
        (name, bytes) = (
            "model.obj".into(),
            b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 3 2 1\n",
        );
    }
    if ["zip", "ktx2"].contains(&extension) {
        return fuzz_file(&folder.join(name), bytes);
    }
    let bytes = if extension == "3mf" && !bytes.starts_with(b"PK") {
        packaged(bytes).expect("a vector can be written")
    } else {
        bytes.to_vec()
    };
    let request = ModelRequest::new(&folder.join(name), ColorSpace::Srgb);
    match request.parse(bytes, &Budget::default().reservation(), &Progress::default().task()) {
        Ok(model) => check_model(&request, model),
        Err(problem) => assert!(problem.place.is_some() && !problem.cause.is_empty()),
    }
}

/// Reads an archive or an image, which only a path can name.
fn fuzz_file(path: &Path, bytes: &[u8]) {
    // A new inode, so that the archive does not pass for the one before.
    _ = std::fs::remove_file(path);
    std::fs::write(path, bytes).expect("the folder can be written");
    let request = ModelRequest::new(path, ColorSpace::Srgb);
    if let Ok(model) = request.load(&Progress::default()) {
        check_model(&request, model);
    }
    let source = ImageSource::File(path.into());
    // A valid image may be too large for the fuzzer's memory.
    if image::header(&source).is_ok_and(|header| header.size.max_element() <= 2048) {
        _ = image::decode(&source);
    }
}

/// A 3MF package with this model part.
pub(super) fn packaged(model: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let root = br#"<Relationships><Relationship Target="/3D/a.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    for (name, bytes) in [("_rels/.rels", &root[..]), ("3D/a.model", model)] {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored),
        )?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn check_model(request: &ModelRequest, mut model: Model) {
    assert!(model.bounding_box.centre.is_finite() && model.bounding_box.radius.is_finite());
    for piece in &model.pieces {
        check_mesh(&model.meshes[piece.mesh]);
        assert_eq!(piece.materials.len(), model.meshes[piece.mesh].parts.len());
        assert!(piece.materials.iter().all(|index| *index < model.materials.len()));
    }
    for table in model
        .cameras
        .iter()
        .filter_map(|camera| camera.table(DAffine3::IDENTITY, model.bounding_box.sphere()))
    {
        assert!(camera::check(&table).is_ok());
    }
    let text = scene_text(&request.path, &mut model, super::FirstPose::Playing)
        .expect("the scene can be written");
    SceneText::generated(String::new(), text).read(&[]).expect("the scene can be read");
}

fn check_mesh(mesh: &Mesh) {
    let count = mesh.positions.len();
    let lengths = [
        mesh.normals.len(),
        mesh.uvs.len(),
        mesh.second_uvs.len(),
        mesh.colors.len(),
        mesh.alphas.len(),
        mesh.given_tangents.len(),
    ];
    assert!(lengths.iter().all(|length| [0, count].contains(length)), "{lengths:?} for {count}");
    assert!(mesh.triangles.is_empty() || mesh.normals.len() == count);
    assert!(
        mesh.positions.iter().all(|position| position.is_finite())
            && mesh.uvs.iter().all(|uv| uv.is_finite())
    );
    assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
    assert!(mesh.given_tangents.iter().all(|tangent| tangent.is_finite()));
    let indices = mesh.indices(&mesh.parts);
    assert_eq!(indices.len(), 3 * mesh.triangles.len() + 2 * mesh.lines.len() + mesh.points.len());
    assert!(indices.iter().all(|index| (*index as usize) < count));
}
