//! What must hold of the repository's files.

use std::fs;
use std::path::Path;

use crate::examples::pages;
use crate::shell::{VERSION, root};

/// A published crate holds only its own folder, and a checkout on Windows turns a link into a line of text.
#[test]
fn each_package_has_a_copy_of_the_licences() {
    for folder in fs::read_dir(root().join("crates")).unwrap().map(|entry| entry.unwrap().path()) {
        for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
            if !folder.ends_with("bench-suite") && !folder.ends_with("r") {
                assert!(!folder.join(name).is_symlink());
                let is_same = fs::read(folder.join(name)).ok() == fs::read(root().join(name)).ok();
                assert!(is_same, "{} needs a copy of {name}", folder.display());
            }
        }
    }
}

#[test]
fn the_r_package_has_the_workspaces_version() {
    let description = fs::read_to_string(root().join("crates/r/DESCRIPTION")).unwrap();
    assert!(description.contains(&format!("\nVersion: {VERSION}\n")));
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    fs::read_to_string(page).unwrap().lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

#[test]
fn the_manuals_links_lead_somewhere() {
    let (mut checked, mut broken) = (0, Vec::new());
    for page in pages().unwrap() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let linked = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            checked += 1;
            if !linked.exists() || !(anchor.is_empty() || has_heading(&linked, anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(checked > 50 && broken.is_empty(), "{broken:#?}");
}
