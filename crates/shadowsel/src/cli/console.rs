//! Standard output, notes on standard error, and the progress bar.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::report::terminal_safe;
use crate::{Observer, Progress};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::interrupt;

/// The exit status after an error.
pub const BAD_INPUT: u8 = 2;

/// Writes a line to standard error, which may be closed.
pub fn say(line: impl Display) {
    io::stderr().write_all(format!("{}\n", terminal_safe(&line.to_string())).as_bytes()).ok();
}

pub fn note(text: impl Display) {
    say(format_args!("note: {text}"));
}

pub fn warning(text: impl Display) {
    say(format_args!("warning: {text}"));
}

pub fn error(error: &anyhow::Error) {
    say(format_args!("error: {error:#}"));
}

pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    print_with(|out| out.write_all(bytes.as_ref()))
}

/// Writes to standard output. A reader that has had enough is no error.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Shows work under way if standard error is a terminal, until it is dropped. It also relays Ctrl-C.
pub struct Bar {
    bar: ProgressBar,
    repeats: usize,
    repeats_begun: AtomicUsize,
}

impl Bar {
    pub fn waiting(activity: &'static str) -> Self {
        Self::start(ProgressBar::no_length().with_message(activity), "{spinner} {wide_msg}")
    }

    /// Counts trials. The time left is a bound, since a run may decide everything early.
    pub fn trials(start: Progress) -> Self {
        let bar = ProgressBar::new(start.trial_limit as u64).with_message(counts(start));
        let bar = bar.with_position(start.trials as u64);
        bar.reset_eta();
        Self::start(bar, "trial {pos}/{len} {wide_bar} {msg}, up to {eta} left")
    }

    /// Counts the trials of each half-sample in turn.
    pub fn sequel(repeats: usize) -> Self {
        if repeats == 0 {
            return Self::waiting("Finishing");
        }
        let bar = ProgressBar::no_length().with_prefix(format!("1/{repeats}"));
        let template = "{spinner} half-sample {prefix}, trial {pos}: {wide_msg}";
        Self { repeats, ..Self::start(bar, template) }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    fn start(bar: ProgressBar, template: &str) -> Self {
        let bar = bar.with_style(style(template)).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self { bar, repeats: 0, repeats_begun: AtomicUsize::new(1) }
    }
}

impl Observer for Bar {
    fn progress(&self, progress: Progress) {
        if (progress.trials as u64) < self.bar.position() {
            let repeat = self.repeats_begun.fetch_add(1, Ordering::Relaxed) + 1;
            self.bar.set_prefix(format!("{repeat}/{}", self.repeats));
        }
        self.bar.set_position(progress.trials as u64);
        self.bar.set_message(counts(progress));
    }

    fn short_list_progress(&self, fitted: usize, total: usize) {
        self.bar.set_style(style("short list: model {pos}/{len} {wide_bar}"));
        self.bar.set_length(total as u64);
        self.bar.set_position(fitted as u64);
    }

    fn is_cancelled(&self) -> bool {
        interrupt::has_come()
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are well-formed")
}

fn counts(Progress { accepted, tentative, rejected, .. }: Progress) -> String {
    format!("{accepted} accepted, {tentative} tentative, {rejected} rejected")
}
