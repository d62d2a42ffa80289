//! A tree of modules in either language, and which file a path in it leads to.

use std::collections::BTreeMap;

use super::graph::Graph;

/// The parts of a path. As in Rust, it may start with `crate`, `self` or `super`.
pub type NamePath = Vec<String>;

/// Each module, by its path from the root.
pub type Modules = BTreeMap<NamePath, Module>;

#[derive(Default)]
pub struct Module {
    pub file: String,
    /// The path that each imported name stands for.
    pub imports: BTreeMap<String, NamePath>,
    /// The paths that the module needs for itself.
    pub mentions: Vec<NamePath>,
}

/// The module that a file holds. A file with one of the `indexes` as its stem holds its folder's.
pub fn module_of(file: &str, indexes: &[&str]) -> NamePath {
    let (stem, _extension) = file.rsplit_once('.').unwrap();
    let mut path: NamePath = stem.split('/').map(str::to_owned).collect();
    path.pop_if(|last| indexes.contains(&last.as_str()));
    path
}

pub fn dependencies(modules: &Modules) -> Graph {
    let mut graph = Graph::new();
    for (place, module) in modules {
        let used = module.mentions.iter().filter_map(|path| resolve(modules, place, path));
        let others = used.filter(|used| used != place);
        graph.extend(others.map(|used| (module.file.clone(), modules[&used].file.clone())));
    }
    graph
}

/// The module that a path names, or that defines what it names. `None` for another library's name.
fn resolve(modules: &Modules, from: &[String], path: &[String]) -> Option<NamePath> {
    let mut place = from.to_vec();
    for (position, name) in path.iter().enumerate() {
        let child = [&place[..], std::slice::from_ref(name)].concat();
        let import = modules[&place].imports.get(name);
        // A function may be re-exported under the name of its module, and only a module has parts.
        let is_child = modules.contains_key(&child) && (import.is_none() || position + 1 < path.len());
        match (name.as_str(), import) {
            ("crate", _) => place.clear(),
            ("self", _) => {}
            ("super", _) => _ = place.pop(),
            _ if is_child => place = child,
            // Python's `from . import child` names itself.
            (_, Some(import)) if import[..] == ["self", name] && modules.contains_key(&child) => {
                place = child
            }
            (_, Some(import)) if import[0] != *name || modules.contains_key(&child) => {
                return resolve(modules, &place, &[import, &path[position + 1..]].concat());
            }
            (_, None) if position > 0 => break,
            _ => return None,
        }
    }
    Some(place)
}
