//! Builds the bridges, the C++ shim and the QML module.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "gui")]
    build_window();
}

#[cfg(feature = "gui")]
fn build_window() {
    use cxx_qt_build::{CxxQtBuilder, QmlFile, QmlModule};

    let folders = ["qml", "qml/controls", "qml/menus", "qml/panels", "qml/sheets", "qml/viewport"];
    println!("cargo::rerun-if-changed=qml");
    let mut paths: Vec<_> = (folders.iter())
        .flat_map(|folder| std::fs::read_dir(folder).expect("a QML folder is missing"))
        .map(|entry| entry.expect("a QML folder cannot be read").path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "qml"))
        .collect();
    paths.sort();
    let files = paths.iter().map(|path| {
        let text = std::fs::read_to_string(path).expect("a QML file cannot be read");
        QmlFile::from(path).singleton(text.contains("pragma Singleton"))
    });

    let bridges = [
        "application",
        "comparison",
        "explanation",
        "inspector",
        "overlay",
        "prompt",
        "scene_list",
        "status",
        "studio",
        "viewport",
    ];
    let builder = CxxQtBuilder::new_qml_module(
        QmlModule::new("Shapelight").qml_files(files).depend("QtQuick"),
    )
    .qt_module("Quick")
    .qt_module("OpenGL")
    // The default is the whole crate, and then every change to any file runs this again.
    .crate_include_root(Some("src/ui/cpp".into()))
    .files(bridges.map(|name| format!("src/ui/{name}.rs")))
    .cpp_file("src/ui/cpp/shim.cpp");
    // SAFETY: the level of optimisation changes neither the sources nor what is linked.
    #[allow(unsafe_code)]
    let builder = unsafe {
        // The generated C++ only forwards calls, and is slow to optimise.
        builder.cc_builder(|cc| _ = cc.opt_level(0))
    };
    builder.build();

    // cxx-qt-build falls back to gold, which cannot link a library, a binary and tests. On this
    // target rustup's Rust brings its own lld, and a distribution's needs the `lld` package.
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg=-fuse-ld=lld");
    }
}
