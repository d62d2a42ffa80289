//! Runs the binary among temporary files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use shadowsel::{Decision, Results};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_shadowsel");

/// A folder in which `t.csv` is the table.
pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

/// What a run must do.
#[derive(Clone, Copy)]
pub enum Expect<'a> {
    /// Succeeds, and accepts exactly these features.
    Accepts(&'a [&'a str]),
    /// Succeeds, with this on standard error.
    Says(&'a str),
    /// Succeeds, without this on standard error.
    Omits(&'a str),
    /// Exits with 2 and prints no result, with this on standard error.
    Refuses(&'a str),
}

/// Selects for the target `y` of a table.
#[track_caller]
pub fn check(table: impl ToString, flags: &str, expectations: &[Expect]) -> Ran {
    let ran = Folder::with(table).select(flags);
    ran.meets(expectations);
    ran
}

impl Folder {
    pub fn with(table: impl ToString) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("t.csv", table.to_string());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names: Vec<String> = fs::read_dir(self.0.path()).unwrap().flatten().map(name).collect();
        names.sort();
        names
    }

    /// The binary, with arguments that are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn select(&self, flags: &str) -> Ran {
        self.run(&format!("select t.csv --target y --format json {flags}"))
    }

    /// Runs a line of bash, in which `shadowsel` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Ran {
        let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env!("PATH"));
        self.program("bash").env("PATH", path).args(["-o", "pipefail", "-c", line]).output().unwrap().into()
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: status.code(), out: text(stdout), err: text(stderr) }
    }
}

impl Ran {
    /// Standard output, of a run that must have succeeded.
    #[track_caller]
    pub fn ok(&self) -> &str {
        assert_eq!(self.status, Some(0), "{}", self.err);
        &self.out
    }

    #[track_caller]
    pub fn results(&self) -> Results {
        Results::from_json(self.ok()).unwrap()
    }

    #[track_caller]
    pub fn meets(&self, expectations: &[Expect]) {
        assert!(!self.err.contains('\x1b') && !self.out.contains('\x1b'), "an escape code got through");
        for &expectation in expectations {
            let status = if let Expect::Refuses(_) = expectation { 2 } else { 0 };
            assert_eq!(self.status, Some(status), "{}", self.err);
            match expectation {
                Expect::Accepts(names) => {
                    let results = self.results();
                    let accepted: Vec<_> =
                        results.with_decision(Decision::Accepted).map(|it| &it.name).collect();
                    assert_eq!(accepted, names);
                }
                Expect::Says(text) => assert!(self.err.contains(text), "no {text:?} in {}", self.err),
                Expect::Omits(text) => assert!(!self.err.contains(text), "{text:?} is in {}", self.err),
                Expect::Refuses(text) => {
                    assert!(self.err.contains(text), "no {text:?} in {}", self.err);
                    assert_eq!(self.out, "");
                }
            }
        }
    }
}

/// A file of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
