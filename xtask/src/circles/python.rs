//! Reads the imports of Python files, also those inside functions or under `TYPE_CHECKING`.

use std::iter::repeat_n;

use super::modules::{Module, Modules, NamePath, module_of};

pub fn read(files: &[(String, String)]) -> Modules {
    files.iter().map(|(file, text)| (module_of(file, &["__init__"]), read_file(file, text))).collect()
}

fn read_file(file: &str, text: &str) -> Module {
    let mut module = Module { file: file.to_owned(), ..Module::default() };
    // A stub stands for the compiled module, and its imports never run.
    if file.ends_with(".pyi") {
        return module;
    }
    let is_package = file.ends_with("__init__.py");
    let mut lines = text.lines().map(|line| line.split('#').next().unwrap().trim());
    while let Some(line) = lines.next() {
        if let Some(names) = line.strip_prefix("import ") {
            module.mentions.extend(own_path(names.split(' ').next().unwrap(), is_package));
        }
        let Some((source, names)) = line.strip_prefix("from ").and_then(|rest| rest.split_once(" import "))
        else {
            continue;
        };
        let Some(source) = own_path(source, is_package) else { continue };
        // The formatter puts a long list on lines of its own, between brackets.
        let names: String = match names {
            "(" => lines.by_ref().take_while(|&line| line != ")").collect(),
            _ => names.to_owned(),
        };
        for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            let (name, alias) = name.split_once(" as ").unwrap_or((name, name));
            let path = [&source[..], &[name.to_owned()]].concat();
            module.imports.insert(alias.to_owned(), path.clone());
            module.mentions.push(path);
        }
    }
    module
}

/// A dotted name as a path in the package, or `None` if it belongs to another.
fn own_path(dotted: &str, is_package: bool) -> Option<NamePath> {
    let name = dotted.trim_start_matches('.');
    let mut parts = name.split('.').filter(|part| !part.is_empty());
    let start: Vec<&str> = match dotted.len() - name.len() {
        0 => (parts.next()? == "shadowsel").then(|| vec!["crate"])?,
        // One dot is the file's folder, which for `__init__.py` is the module itself.
        dots => ["self"].into_iter().chain(repeat_n("super", dots - usize::from(is_package))).collect(),
    };
    Some(start.into_iter().chain(parts).map(str::to_owned).collect())
}
