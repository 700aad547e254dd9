//! Keeps the files of some folders from importing each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The folders under `src` that have no circles. A `mod.rs` counts as importing the modules that it
/// declares, so those must not import from it.
const FOLDERS: [&str; 3] = ["gl", "render", "editor"];

/// The source of each file, by its module's path, such as `render::passes`. Tests are left out.
type Modules = BTreeMap<String, String>;

fn read_modules(folder: &Path, module: &str, modules: &mut Modules) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = if stem == "mod" { module.into() } else { format!("{module}::{stem}") };
        if stem == "tests" {
            continue;
        }
        if path.is_dir() {
            read_modules(&path, &name, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            modules.insert(name, std::fs::read_to_string(&path).unwrap());
        }
    }
}

/// The paths of the use tree that `text` starts with: `a::{b, c}` gives `a::b` and `a::c`.
fn expand_use_tree(text: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut prefixes = Vec::new();
    let mut path = String::new();
    for letter in text.chars() {
        match letter {
            '{' => prefixes.push(path.clone()),
            ',' | '}' if !prefixes.is_empty() => {
                if !path.is_empty() && prefixes.last() != Some(&path) {
                    paths.push(path);
                }
                path = prefixes.last().unwrap().clone();
                if letter == '}' {
                    prefixes.pop();
                    path.clear();
                }
            }
            _ if letter.is_alphanumeric() || "_:*".contains(letter) => path.push(letter),
            _ if prefixes.is_empty() => break,
            _ => {}
        }
    }
    paths.extend((!path.is_empty()).then_some(path));
    paths
}

/// The files that a module declares or names. Its inline tests are left out.
fn imports<'a>(module: &str, modules: &'a Modules) -> BTreeSet<&'a str> {
    let code = modules[module].split("mod tests {").next().unwrap();
    let code =
        Vec::from_iter(code.lines().filter(|line| !line.trim().starts_with("//"))).join("\n");
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let paths = starts
        .filter(|(at, _)| !code[..*at].ends_with("::"))
        .flat_map(|(at, _)| expand_use_tree(&code[at..]));
    let file_of = |path: String| {
        let mut names = Vec::from_iter(module.split("::"));
        for name in path.split("::") {
            match name {
                "crate" => names.clear(),
                "super" => _ = names.pop(),
                _ => names.push(name),
            }
        }
        (1..=names.len()).rev().find_map(|count| modules.get_key_value(&names[..count].join("::")))
    };
    let is_child =
        |name: &&String| name.rsplit_once("::").is_some_and(|(parent, _)| parent == module);
    let named = paths.filter_map(file_of).map(|(name, _)| name);
    named
        .chain(modules.keys().filter(is_child))
        .map(String::as_str)
        .filter(|name| *name != module)
        .collect()
}

/// The modules that lie on a circle of imports, or between two.
fn modules_in_circles(modules: &Modules) -> Vec<&str> {
    let mut graph =
        BTreeMap::from_iter(modules.keys().map(|name| (name.as_str(), imports(name, modules))));
    loop {
        let before = graph.clone();
        graph.retain(|name, imported| {
            imported.iter().any(|other| before.contains_key(other))
                && before.values().any(|others| others.contains(name))
        });
        if graph.len() == before.len() {
            return graph.into_keys().collect();
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = Modules::new();
    for folder in FOLDERS {
        read_modules(&source.join(folder), &folder.replace('/', "::"), &mut modules);
    }
    assert_eq!(modules_in_circles(&modules), [""; 0]);
}

#[test]
fn circles_are_found_between_siblings_and_through_a_parent() {
    let circles = |first: &str, second: &str| {
        let files = [("a", ""), ("a::first", first), ("a::second", second)];
        let modules = Modules::from(files.map(|(name, code)| (name.into(), code.into())));
        modules_in_circles(&modules).join(" ")
    };
    assert_eq!(circles("use super::{second::{B, C}};", ""), "");
    assert_eq!(circles("use super::second::B;", "crate::a::first::run()"), "a::first a::second");
    assert_eq!(circles("use super::{\n    second::B,\n    Shared,\n};", ""), "a a::first");
}
