//! Tests against models made by the real libraries; `fixtures/make.py` records what those say of them.

mod columns;
mod fuzz;
mod recorded;
mod refusals;
mod stored;

use std::path::PathBuf;

use shadowsel_import::Model;

fn fixtures() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn bytes_of(name: &str) -> Vec<u8> {
    std::fs::read(fixtures().join(name)).unwrap()
}

fn text_of(name: &str) -> String {
    String::from_utf8(bytes_of(name)).unwrap()
}

fn model_of(name: &str) -> Model {
    Model::from_bytes(&bytes_of(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// A fixture's text with one edit, which must apply.
fn edited(name: &str, from: &str, to: &str) -> Vec<u8> {
    let text = text_of(name);
    assert!(text.contains(from), "{name} lacks {from}");
    text.replacen(from, to, 1).into_bytes()
}

fn fixture_names(keep: impl Fn(&str) -> bool) -> Vec<String> {
    let entries = std::fs::read_dir(fixtures()).unwrap().map(Result::unwrap);
    let files = entries.filter(|entry| entry.path().is_file());
    let mut names: Vec<String> = files.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.retain(|name| keep(name));
    names.sort();
    assert!(!names.is_empty());
    names
}

fn readable_models() -> Vec<String> {
    fixture_names(|name| {
        !name.ends_with(".case.json")
            && !name.ends_with(".py")
            && !name.starts_with('.')
            && !name.starts_with("refused")
    })
}
