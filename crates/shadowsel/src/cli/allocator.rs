//! Memory. An estimate refuses most tables that are too large, and whatever it misses ends here, with the same advice.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_WATCHED: AtomicBool = AtomicBool::new(false);

/// An allocator whose failure ends the command line with its own message. Until that starts, it changes nothing.
pub struct Checked<A>(pub A);

pub(super) fn watch() {
    IS_WATCHED.store(true, Ordering::Relaxed);
}

// SAFETY: each call is passed on as it is.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Checked<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { self.0.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { self.0.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { self.0.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { self.0.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && IS_WATCHED.load(Ordering::Relaxed) && !shadowsel_core::memory::is_probing() {
        give_up();
    }
    block
}

/// Rust itself would abort, and leave any unfinished file behind.
#[cold]
fn give_up() {
    const MESSAGE: &str = "error: the work needs more memory than this process can have; take a sample of the rows, \
                           or leave columns out with --drop\n";
    static FIRST_THREAD: Once = Once::new();
    FIRST_THREAD.call_once(|| {
        io::stderr().write_all(MESSAGE.as_bytes()).ok();
        shadowsel_table::discard_drafts();
        std::process::exit(crate::cli::console::BAD_INPUT.into());
    });
}
