mod exporters;
mod gltf;
mod normals;
mod obj;
mod ply;
mod random;
mod side_files;
mod stl;

use glam::{DMat3, DVec3, Vec3};

use super::*;

/// A folder of files. The first is the model.
struct Files(tempfile::TempDir, String);

fn files(files: &[(&str, &[u8])]) -> Files {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Files(folder, files[0].0.into())
}

impl Files {
    fn request(&self) -> ModelRequest {
        ModelRequest::new(&self.0.path().join(&self.1), ColorSpace::Raw)
    }

    fn load(&self) -> Result<Model> {
        self.request().load(&Progress::default())
    }
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    files(&[(name, bytes.as_ref())]).load().unwrap()
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let message = files(&[(name, bytes.as_ref())]).load().err().expect(words).to_string();
    assert!(message.contains(name) && message.contains(words), "{message}");
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new("tests/fixtures").join(name)).unwrap()
}

impl Model {
    /// Every instance of every mesh, transformed into model space.
    fn placed(&self) -> Vec<Mesh> {
        let instances = |piece: &Piece| {
            Vec::from_iter(
                piece
                    .instances
                    .iter()
                    .map(|instance| self.meshes[piece.mesh].transformed(instance.transform)),
            )
        };
        self.pieces.iter().flat_map(instances).collect()
    }

    fn triangles(&self) -> Vec<[Vec3; 3]> {
        self.placed()
            .iter()
            .flat_map(|mesh| {
                Vec::from_iter(mesh.triangles.iter().map(|triangle| mesh.corners(*triangle)))
            })
            .collect()
    }

    fn area(&self) -> f64 {
        self.placed().iter().map(|mesh| mesh.size(DMat3::IDENTITY).area).sum()
    }

    fn warning_text(&self) -> String {
        self.warnings.iter().map(|warning| warning.to_string()).collect()
    }

    fn names(&self) -> Vec<&str> {
        self.materials.iter().map(|material| &material.name[..]).collect()
    }
}

/// The ways in which editors and systems save one text.
fn saved_variants(text: &str) -> Vec<Vec<u8>> {
    let wide = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n  ").replace(' ', "\t "),
        format!("\u{feff}{text}"),
        format!("{text}\u{1a}"),
        format!("{text}\0\0"),
        text.trim_end().into(),
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)])
        .collect()
}

#[test]
fn a_text_gives_the_same_model_however_it_was_saved() {
    for name in
        ["version-1/house.obj", "models/wedge.stl", "models/corner.ply", "models/features.gltf"]
    {
        let text = String::from_utf8(fixture(name)).unwrap();
        let name = &name.replace('/', "-");
        let clean = read(name, &text);
        // A tab cannot stand in a JSON string.
        for (index, bytes) in saved_variants(&text)
            .into_iter()
            .enumerate()
            .filter(|(index, _)| *index != 2 || !name.ends_with("gltf"))
        {
            let model = read(name, bytes);
            assert_eq!(
                (model.triangles(), model.names()),
                (clean.triangles(), clean.names()),
                "{name} {index}"
            );
        }
    }
}

#[test]
fn what_is_no_model_is_refused() {
    for extension in EXTENSIONS {
        let name = &format!("a.{extension}");
        assert_refused(name, "", "empty");
        assert_refused(name, "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
        assert_refused(name, "<!DOCTYPE html>\n<html>Not found</html>\n".repeat(9), "");
    }
    assert_refused("a.stl", "<html>".repeat(99), "does not start with `solid`");
    assert_refused("a.usdc", "PXR-USDC", "OBJ, STL or PLY");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = files(&[("a.stl", b"")]);
    std::fs::File::create(&folder.request().path).unwrap().set_len(MAX_BYTES + 1).unwrap();
    assert!(folder.load().err().unwrap().cause.contains("4,294,967,297 bytes"));
}

#[test]
fn a_load_tells_its_progress_and_can_be_cancelled() {
    let folder = files(&[("a.stl", &fixture("models/wedge.stl"))]);
    let progress = Progress::default();
    assert!(folder.request().load(&progress).is_ok() && progress.fraction() == 1.0);
    progress.cancel();
    assert_eq!(folder.request().load(&progress).err().unwrap().cause, "Cancelled.");
}

#[test]
fn a_far_model_keeps_the_digits_of_its_text() {
    let model = read(
        "a.obj",
        "v 4500000.001 500000 0\nv 4500000.002 500000 0\nv 4500000.001 500000.001 0\nf 1 2 3\n",
    );
    assert!((model.meshes[0].size(DMat3::IDENTITY).area / 0.5e-6 - 1.0).abs() < 1e-5);
    assert!(
        model
            .bounding_box
            .centre
            .abs_diff_eq(DVec3::new(4_500_000.001_5, 500_000.000_5, 0.0), 1e-8)
    );
}
