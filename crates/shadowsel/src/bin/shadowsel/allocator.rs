//! Memory. An estimate refuses most tables that are too large, and whatever it misses ends here, with the same advice.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::io::{self, Write};
use std::sync::Once;

use mimalloc::MiMalloc;

/// A table's raw cells are freed once they are binned. glibc's allocator would keep that memory from the trials' threads.
#[global_allocator]
static ALLOCATOR: Checked = Checked;

struct Checked;

// SAFETY: each call is passed on as it is.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && !shadowsel_core::memory::is_probing() {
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
        std::process::exit(crate::console::BAD_INPUT.into());
    });
}
