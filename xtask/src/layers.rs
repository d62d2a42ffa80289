//! Which crate may depend on which.

/// What the command line needs, and no library may bring in by default.
pub const COMMAND_LINE_ONLY: [&str; 8] =
    ["anyhow", "calamine", "clap", "clap_complete", "ctrlc", "indicatif", "parquet", "resvg"];

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::COMMAND_LINE_ONLY;
    use crate::shell::{cargo, output};

    /// Each library, with those that it may use.
    const LIBRARIES: [(&str, &[&str]); 12] = [
        ("core", &[]),
        ("resample", &["core"]),
        ("forest", &["core", "resample"]),
        ("treeshap", &["core"]),
        ("importance", &["core", "resample", "treeshap"]),
        ("sampling", &["core"]),
        ("scan", &["core", "resample"]),
        ("signals", &["core", "scan"]),
        ("boruta", &["core", "resample"]),
        ("import", &["core"]),
        ("table", &["core"]),
        ("report", &[]),
    ];

    fn may_use(user: &str, used: &str) -> bool {
        match user {
            "bench-suite" | "benches" => true,
            "python" => ["shadowsel", "import", "report", "treeshap"].contains(&used),
            "r" => ["shadowsel", "report"].contains(&used),
            "shadowsel" => LIBRARIES.iter().any(|&(library, _)| library == used),
            _ => LIBRARIES.iter().any(|&(library, allowed)| library == user && allowed.contains(&used)),
        }
    }

    fn short_name(package: &Value) -> &str {
        package["name"].as_str().unwrap().trim_start_matches("shadowsel-")
    }

    #[test]
    fn crates_use_only_the_layers_below_them() {
        let metadata = output(&mut cargo(["metadata", "--format-version", "1", "--no-deps"])).unwrap();
        let metadata: Value = serde_json::from_str(&metadata).unwrap();
        let mut edges = Vec::new();
        for package in metadata["packages"].as_array().unwrap() {
            let dependencies = package["dependencies"].as_array().unwrap().iter();
            let ours = dependencies.filter(|used| used["path"].is_string() && used["kind"] != "dev");
            edges.extend(ours.map(|used| (short_name(package), short_name(used))));
        }
        assert!(edges.contains(&("treeshap", "core")));
        edges.retain(|&(user, used)| !may_use(user, used));
        assert_eq!(edges, []);
    }

    /// `cargo metadata` merges the features of the whole workspace. `cargo tree` shows what one user gets.
    fn command_line_crates(arguments: &[&str]) -> Vec<&'static str> {
        let tree = output(cargo(["tree", "--edges", "normal", "--prefix", "none"]).args(arguments)).unwrap();
        COMMAND_LINE_ONLY
            .into_iter()
            .filter(|name| tree.split_whitespace().any(|word| word == *name))
            .collect()
    }

    #[test]
    fn libraries_bring_in_nothing_of_the_command_line() {
        assert!(command_line_crates(&["--package", "shadowsel-bench-suite"]).contains(&"clap"));
        for (library, _) in LIBRARIES {
            assert_eq!(
                command_line_crates(&["--package", &format!("shadowsel-{library}")]),
                [""; 0],
                "{library}"
            );
        }
        assert_eq!(command_line_crates(&["--package", "shadowsel", "--no-default-features"]), [""; 0]);
    }
}
