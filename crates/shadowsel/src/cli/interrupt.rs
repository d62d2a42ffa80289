//! Ctrl-C or SIGTERM ends the program at once, unless there are decisions to print first.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, Result};

/// The exit status that the last signal calls for, which shells expect to be 128 more than its number.
static STATUS: AtomicU8 = AtomicU8::new(0);
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

pub fn listen() -> Result<()> {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGTERM, SIGXFSZ};

        // Once the second is heard, a write past `ulimit -f` fails as one to a full disk does, and kills nothing.
        let signals = signal_hook::iterator::Signals::new([SIGTERM, SIGXFSZ]);
        let mut signals = signals.context("cannot listen for SIGTERM")?;
        let listen = move || signals.forever().filter(|&signal| signal == SIGTERM).for_each(|_| answer(143));
        thread::Builder::new().spawn(listen).context("cannot listen for SIGTERM")?;
    }
    ctrlc::set_handler(|| answer(130)).context("cannot listen for Ctrl-C")
}

fn answer(status: u8) {
    let is_second = STATUS.swap(status, SeqCst) != 0;
    if is_second || !IS_DEFERRED.load(SeqCst) {
        if io::stderr().is_terminal() {
            // Leaves the line of a progress bar. Not every console of Windows knows the code that clears it.
            io::stderr().write_all(if cfg!(windows) { b"\n" } else { b"\r\x1b[2K" }).ok();
        }
        io::stderr().write_all(b"Interrupted.\n").ok();
        shadowsel_table::discard_drafts();
        std::process::exit(status.into());
    }
}

pub fn status() -> u8 {
    STATUS.load(SeqCst)
}

pub fn has_come() -> bool {
    status() != 0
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
