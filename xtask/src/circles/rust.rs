//! Reads the paths in Rust files. It works on tokens, so it sees inside macros and skips comments.
//!
//! A method call has no path, so it does not tie the caller to the file that holds the `impl`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::modules::{Module, Modules, NamePath, module_of};

pub fn read(files: &[(String, String)]) -> Modules {
    let read_file = |(file, text): &(String, String)| {
        let mut module = Module { file: file.clone(), ..Module::default() };
        scan(text.parse().unwrap(), 0, &mut module);
        // A lone word that was not imported is a local name, even if a module has the same one.
        module.mentions.retain(|path| path.len() > 1 || module.imports.contains_key(&path[0]));
        (module_of(file, &["lib", "main", "mod"]), module)
    };
    files.iter().map(read_file).collect()
}

/// `depth` counts the inline modules around the tokens, each of which takes up one `super`.
fn scan(tokens: TokenStream, depth: usize, module: &mut Module) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    while let Some(token) = rest.first() {
        let before = &tokens[..tokens.len() - rest.len()];
        let is_before = |steps: usize, word: &str| {
            before.len().checked_sub(steps).is_some_and(|position| is(&before[position], word))
        };
        match token {
            TokenTree::Group(_) if is_before(2, "mod") && is_before(1, "tests") => {}
            TokenTree::Group(group) => scan(group.stream(), depth + usize::from(is_before(2, "mod")), module),
            TokenTree::Ident(word) if word != "use" && !is_before(1, ".") && !is_before(1, "mod") => {
                let is_import = is_before(1, "use");
                let is_reexport = is_import && (is_before(2, "pub") || is_before(3, "pub"));
                for (name, mut path) in path_tree(&mut rest, &[]) {
                    let inner_supers = path.iter().take(depth).take_while(|part| *part == "super").count();
                    path[..inner_supers].fill("self".to_owned());
                    // An inline module's import from its own file adds no name to the file.
                    if is_import && name != "*" && path != ["self", &name] {
                        module.imports.insert(name.clone(), path.clone());
                    }
                    // The names behind a glob are unknown, so they are followed through this file.
                    if !is_reexport || name == "*" {
                        module.mentions.push(path);
                    }
                }
                continue;
            }
            _ => {}
        }
        rest = &rest[1..];
    }
}

/// Takes a path such as `a::{b, c as d}` off the tokens, and returns each name in it with its whole path.
fn path_tree(rest: &mut &[TokenTree], prefix: &[String]) -> Vec<(String, NamePath)> {
    let Some(token) = rest.split_off_first() else { return Vec::new() };
    if let TokenTree::Group(group) = token {
        let inner: Vec<TokenTree> = group.stream().into_iter().collect();
        let branches = inner.split(|token| is(token, ","));
        return branches.flat_map(|mut branch| path_tree(&mut branch, prefix)).collect();
    }
    let mut path = prefix.to_vec();
    if prefix.is_empty() || !is(token, "self") {
        path.push(token.to_string());
    }
    let continues = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => matches!(token, TokenTree::Ident(_)) || is(token, "*"),
    };
    match *rest {
        [first, second, next, ..] if is(first, ":") && is(second, ":") && continues(next) => {
            *rest = &rest[2..];
            path_tree(rest, &path)
        }
        [word, alias, after @ ..] if is(word, "as") && after.first().is_none_or(|end| is(end, ";")) => {
            *rest = after;
            vec![(alias.to_string(), path)]
        }
        _ => vec![(path[path.len() - 1].clone(), path)],
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}
