//! Ctrl-C ends the program at once, unless there are decisions to print first.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, Result};

pub const STATUS: u8 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

pub fn listen() -> Result<()> {
    let answer = || {
        let is_second = HAS_COME.swap(true, SeqCst);
        if is_second || !IS_DEFERRED.load(SeqCst) {
            if io::stderr().is_terminal() {
                // Clears the line of a progress bar.
                io::stderr().write_all(b"\r\x1b[2K").ok();
            }
            io::stderr().write_all(b"Interrupted.\n").ok();
            shadowsel_table::discard_drafts();
            std::process::exit(STATUS.into());
        }
    };
    ctrlc::set_handler(answer).context("cannot listen for Ctrl-C")
}

pub fn has_come() -> bool {
    HAS_COME.load(SeqCst)
}

/// Does work that watches [`has_come`] and winds itself up. A second Ctrl-C still ends it at once.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    IS_DEFERRED.store(true, SeqCst);
    let done = work();
    IS_DEFERRED.store(false, SeqCst);
    done
}

/// Does work on a thread of its own, which is abandoned if Ctrl-C does not end it promptly.
pub fn unless_interrupted<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    let worker = thread::spawn(move || drop(sender.send(work())));
    loop {
        let is_last_chance = has_come();
        match receiver.recv_timeout(Duration::from_millis(150)) {
            Ok(done) => return Some(done),
            Err(RecvTimeoutError::Timeout) if is_last_chance => return None,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => panic::resume_unwind(worker.join().err()?),
        }
    }
}
