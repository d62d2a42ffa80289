//! `cargo xtask versions`: the Python tests that depend on other libraries, at both ends of what we support.

use anyhow::Result;

use crate::python::Environment;
use crate::shell::run_steps;
use crate::test::pytest;

const OLDEST_TESTS: [&str; 5] =
    ["test_compat.py", "test_matching.py", "test_selector.py", "test_selector_sklearn.py", "test_table.py"];
const NEWEST_TESTS: [&str; 3] = ["test_explainer_models.py", "test_matching.py", "test_originals.py"];

pub fn versions(wanted: &[String]) -> Result<()> {
    let test = |python, pins, tests: &[&str]| {
        let environment = Environment::of_version(python)?.with_pinned(pins)?;
        environment.install_package("")?;
        pytest(&environment, tests)
    };
    let oldest = || test("3.10", "oldest", &OLDEST_TESTS);
    run_steps(&[("oldest", &oldest), ("newest", &|| test("3.13", "newest", &NEWEST_TESTS))], wanted)
}
