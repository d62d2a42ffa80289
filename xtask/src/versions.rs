//! `cargo xtask versions`: the Python tests that depend on other libraries, at both ends of what we support.

use anyhow::Result;

use crate::python::Environment;
use crate::shell::{outside, run, run_steps, target};
use crate::test::pytest;

/// The least that `pyproject.toml` and the manual allow.
const OLDEST: [&str; 11] = [
    "dask[dataframe,distributed]==2025.1.0",
    "lightgbm==4.5.0",
    "matplotlib==3.6.0",
    "numpy==1.24.0",
    "pandas==2.0.0",
    "polars==1.0.0",
    "pyarrow==14.0.1",
    "pytest",
    "scikit-learn==1.6.0",
    "scipy==1.10.0",
    "xgboost-cpu==2.1.4",
];
const OLDEST_TESTS: [&str; 5] =
    ["test_compat.py", "test_matching.py", "test_selector.py", "test_selector_sklearn.py", "test_table.py"];

/// The last XGBoost for Python 3.10 and 3.11, which miscounts levels that are not ASCII.
const MISCOUNTING_XGBOOST: &str = "xgboost-cpu==3.2.0";

const NEWEST: [&str; 7] =
    ["boruta", "borutashap-modern", "lightgbm", "polars", "pyarrow", "pytest", "xgboost-cpu"];
const NEWEST_TESTS: [&str; 3] = ["test_explainer_models.py", "test_matching.py", "test_originals.py"];

pub fn versions(wanted: &[String]) -> Result<()> {
    run_steps(&[("oldest", &oldest), ("newest", &newest)], wanted)
}

fn oldest() -> Result<()> {
    let environment = prepare("3.10", &OLDEST)?;
    pytest(&environment, &OLDEST_TESTS)?;
    run(environment.pip("install").arg(MISCOUNTING_XGBOOST))?;
    pytest(&environment, &["test_matching.py"])
}

fn newest() -> Result<()> {
    pytest(&prepare("3.13", &NEWEST)?, &NEWEST_TESTS)
}

fn prepare(python: &str, packages: &[&str]) -> Result<Environment> {
    let wheel = Environment::shared()?.build_wheel(outside().join("wheel"), &target())?;
    let environment = Environment::of_version(python)?;
    environment.uninstall_package()?;
    run(environment.pip("install").args(["--upgrade", "--no-compile"]).args(packages).arg(wheel))?;
    Ok(environment)
}
