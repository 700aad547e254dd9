//! Compiles the translations, and builds the recorder's libraries, the bridges, the C++ shim and the
//! QML module.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The compiler wrapper takes all generated files that it finds, so none may be left from before.
    std::fs::remove_dir_all(output_folder()).expect("OUT_DIR cannot be emptied");
    std::fs::create_dir(output_folder()).expect("OUT_DIR cannot be made");
    compile_translations();
    build_preloaded_libraries();
    #[cfg(feature = "gui")]
    build_window();
}

fn output_folder() -> PathBuf {
    std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR").into()
}

/// Writes the value of `text::LANGUAGES`, so that the program parses no catalogue.
fn compile_translations() {
    let folder = "assets/translations";
    println!("cargo::rerun-if-changed={folder}");
    let catalogues: BTreeMap<_, _> = std::fs::read_dir(folder)
        .expect("the folder of translations is missing")
        .map(|entry| entry.expect("the folder of translations cannot be read").path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "po"))
        // gettext's tools name a file `pt_BR.po`, for the tag `pt-BR`.
        .filter_map(|path| Some((path.file_stem()?.to_str()?.replace('_', "-"), path)))
        .collect();

    let mut code = String::from(r#"&[Language { tag: "en", name: "English", translations: &[] },"#);
    for (tag, path) in &catalogues {
        let translations = read_translations(path);
        let name = translations.get("LANGUAGE_NAME").unwrap_or(tag);
        let pairs = Vec::from_iter(&translations);
        code += &format!("Language {{ tag: {tag:?}, name: {name:?}, translations: &{pairs:?} }},");
    }
    let path = output_folder().join("languages.rs");
    std::fs::write(path, code + "]").expect("OUT_DIR cannot be written");
}

/// The translations in a PO file by English text, without the fuzzy and the empty ones.
fn read_translations(path: &Path) -> BTreeMap<String, String> {
    let catalogue =
        polib::po_file::parse(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    (catalogue.messages())
        .filter(|message| message.is_translated() && !message.is_fuzzy())
        .filter_map(|message| Some((message.msgid().into(), message.msgstr().ok()?.into())))
        .collect()
}

/// Builds the libraries that the recorder embeds, and preloads into a user's program.
fn build_preloaded_libraries() {
    let libraries: [&[&str]; 2] = [&["open_tracer"], &["count_frames", "unbound_arrays"]];
    println!("cargo::rerun-if-changed=src/capture/recorder/driver.h");
    for names in libraries {
        let sources =
            Vec::from_iter(names.iter().map(|name| format!("src/capture/recorder/{name}.c")));
        sources.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));
        let mut compiler = cc::Build::new().pic(true).get_compiler().to_command();
        // `-Bsymbolic` keeps a library's calls of its own functions from reaching the tracer's.
        compiler.args(["-shared", "-Wl,-Bsymbolic"]).args(&sources).args([
            "-ldl",
            "-lpthread",
            "-o",
        ]);
        let status = compiler.arg(output_folder().join(format!("{}.so", names[0]))).status();
        assert!(status.is_ok_and(|status| status.success()), "{sources:?} do not compile");
    }
}

#[cfg(feature = "gui")]
fn build_window() {
    use cxx_qt_build::{CxxQtBuilder, QmlFile, QmlModule};

    let folders = [
        "qml",
        "qml/capture",
        "qml/controls",
        "qml/dock",
        "qml/menus",
        "qml/panels",
        "qml/sheets",
        "qml/viewport",
    ];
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
        "automation",
        "capture",
        "clipboard",
        "comparison",
        "desktop_dialog",
        "dock",
        "explanation",
        "file_browser",
        "inspector",
        "mesh_table",
        "overlay",
        "palette",
        "prompt",
        "scene_list",
        "shader_lines",
        "shader_text",
        "status",
        "studio",
        "system_theme",
        "timeline",
        "viewport",
    ];
    let builder = CxxQtBuilder::new_qml_module(
        QmlModule::new("Shapelight").qml_files(files).depend("QtQuick"),
    )
    .qt_module("Quick")
    .qt_module("OpenGL")
    .qt_module("DBus")
    // The default is the whole crate, and then every change to any file runs this again.
    .crate_include_root(Some("src/ui/cpp".into()))
    .files(bridges.map(|name| format!("src/ui/{name}.rs")))
    .cpp_file("src/ui/cpp/automation.cpp")
    .cpp_file("src/ui/cpp/code_document.cpp")
    .cpp_file("src/ui/cpp/desktop_dialog.cpp")
    .cpp_file("src/ui/cpp/desktop_dialog.h")
    .cpp_file("src/ui/cpp/shim.cpp")
    .cpp_file("src/ui/cpp/system_theme.cpp")
    .cpp_file("src/ui/cpp/system_theme.h");
    let is_native = std::env::var_os("HOST") == std::env::var_os("TARGET");
    let wrapper = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/lib/precompiling-c++");
    // SAFETY: these settings change neither the sources nor what is linked.
    #[allow(unsafe_code)]
    let builder = unsafe {
        builder.cc_builder(|cc| {
            // The generated C++ only forwards calls, and is slow to optimise.
            cc.opt_level(0);
            // `cargo install --git` does not read the `.cargo/config.toml` that names the wrapper.
            if is_native {
                cc.compiler(&wrapper);
            }
        })
    };
    builder.build();

    // cxx-qt-build falls back to gold, which cannot link a library, a binary and tests. On this
    // target rustup's Rust brings its own lld, and a distribution's needs the `lld` package.
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg=-fuse-ld=lld");
    }
}
