//! No Rust file may depend on itself through others, so that the files can be read one at a time.

mod graph;
mod modules;
mod rust;

use std::fs;
use std::path::Path;

use self::graph::circles;
use self::modules::dependencies;
use crate::shell::root;

/// The text of each file under a folder that holds Rust, by its path from that folder.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            let inner = sources(&path).into_iter();
            found.extend(inner.map(|(file, text)| (format!("{name}/{file}"), text)));
        } else if name.ends_with(".rs") {
            found.push((name.to_owned(), fs::read_to_string(&path).unwrap()));
        }
    }
    found
}

#[test]
fn no_rust_files_form_a_circle() {
    let crates = fs::read_dir(root().join("crates")).unwrap().map(|entry| entry.unwrap().path().join("src"));
    let crates = crates.filter(|folder| folder.join("lib.rs").exists());
    let others = [root().join("crates/r/src/rust/src")];
    let mut found = Vec::new();
    for folder in crates.chain(others) {
        let mut files = sources(&folder);
        files.retain(|(file, _)| !file.starts_with("bin/"));
        let graph = dependencies(&rust::read(&files));
        assert!(!graph.is_empty(), "no dependency was found in {}", folder.display());
        let folder = folder.strip_prefix(root()).unwrap().display();
        found.extend(circles(&graph).iter().map(|circle| format!("{folder}: {circle}")));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

fn circles_in(files: &[(&str, &str)]) -> Vec<String> {
    let files: Vec<_> = files.iter().map(|&(file, text)| (file.to_owned(), text.to_owned())).collect();
    circles(&dependencies(&rust::read(&files)))
}

#[test]
fn a_rust_name_is_followed_to_the_file_that_defines_it() {
    let with = |leaf| {
        let files = [
            ("lib.rs", "mod a; mod b; pub use a::A; pub use b::Leaf as B;"),
            ("a.rs", "use crate::B; pub struct A(B);"),
            ("b/mod.rs", "mod leaf; pub use self::leaf::Leaf; pub fn make() -> Leaf { Leaf }"),
            ("b/leaf.rs", leaf),
        ];
        circles_in(&files)
    };
    for leaf in ["use crate::A;", "fn f() { m!(super::super::a::A::new()) }", "use crate::{a::{self}};"] {
        assert_eq!(with(leaf), ["a.rs -> b/leaf.rs -> a.rs"], "{leaf}");
    }
    assert!(with("use super::make;").contains(&"b/leaf.rs -> b/mod.rs -> b/leaf.rs".to_owned()));
    for leaf in [
        "/// See [`crate::A`].\nstruct Leaf;",
        "mod tests { use crate::A; }",
        "mod m { use super::{Leaf, *}; }",
    ] {
        assert_eq!(with(leaf), [""; 0], "{leaf}");
    }
}
