use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::{OverwritePolicy, SideFile, staged, write_whole};

fn side_file(path: &Path, content: &'static [u8]) -> SideFile<'static> {
    SideFile { path: path.into(), fill: Box::new(|out| out.write_all(content)) }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_failure_in_any_file_of_an_export_leaves_all_the_old_ones() {
    let folder = tempfile::tempdir().unwrap();
    let [model, library, vertex] =
        ["s.obj", "s.mtl", "s.vert"].map(|name| folder.path().join(name));
    let policy = OverwritePolicy::default();
    let first = [side_file(&library, b"old"), side_file(&vertex, b"old")];
    policy.write_with_side_files(&model, &first, |out| out.write_all(b"old")).unwrap();
    let before = [&model, &library, &vertex].map(|path| fs::read(path).unwrap());

    let full_disk = |_: &mut dyn Write| Err(io::ErrorKind::StorageFull.into());
    let second =
        [side_file(&library, b"new"), SideFile { path: vertex.clone(), fill: Box::new(full_disk) }];
    let problem = policy.write_with_side_files(&model, &second, |out| out.write_all(b"new"));
    assert!(problem.unwrap_err().cause.contains("s.vert"));
    assert_eq!([&model, &library, &vertex].map(|path| fs::read(path).unwrap()), before);
    assert_eq!(names_in(folder.path()), ["s.mtl", "s.obj", "s.vert"]);
}

#[test]
fn a_change_to_any_byte_of_a_side_file_makes_it_the_users() {
    let folder = tempfile::tempdir().unwrap();
    let (model, library) = (folder.path().join("s.obj"), folder.path().join("s.mtl"));
    let export = || {
        let side_files = [side_file(&library, b"newmtl a\n")];
        OverwritePolicy::default().write_with_side_files(&model, &side_files, |_| Ok(()))
    };
    export().unwrap();
    export().unwrap();
    let written = fs::read(&library).unwrap();
    for index in 0..written.len() {
        let mut edited = written.clone();
        edited[index] ^= 1;
        for content in [&edited[..], &written[..index]] {
            fs::write(&library, content).unwrap();
            assert!(export().unwrap_err().cause.contains("s.mtl"));
            assert_eq!(fs::read(&library).unwrap(), content);
        }
    }
}

#[test]
fn an_export_may_have_more_side_files_than_the_soft_limit_of_open_files() {
    let folder = tempfile::tempdir_in("/dev/shm").unwrap();
    let side_files: Vec<_> = (0..1100)
        .map(|index| side_file(&folder.path().join(format!("{index}.mtl")), b""))
        .collect();
    let model = folder.path().join("s.obj");
    OverwritePolicy::default().write_with_side_files(&model, &side_files, |_| Ok(())).unwrap();
    assert_eq!(names_in(folder.path()).len(), 1101);
}

#[test]
fn the_staged_file_of_a_killed_process_is_removed_and_that_of_a_running_one_stays() {
    let folder = tempfile::tempdir().unwrap();
    let [killed, running] = ["killed", "running"].map(|name| format!("{}{name}", staged::PREFIX));
    File::create(folder.path().join(killed)).unwrap();
    let held = File::create(folder.path().join(&running)).unwrap();
    held.lock().unwrap();
    File::create(folder.path().join(".tmpOfAnother")).unwrap();
    write_whole(&folder.path().join("a.toml"), |_| Ok(())).unwrap();
    assert_eq!(names_in(folder.path()), [&running, ".tmpOfAnother", "a.toml"]);
}
