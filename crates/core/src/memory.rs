//! Asks whether memory is to be had before it is used, since a failed allocation ends the process.

use std::cell::Cell;

thread_local!(static IS_PROBING: Cell<bool> = const { Cell::new(false) });

/// Smaller needs are not worth a question to the system.
const NEGLIGIBLE: u64 = 64 << 20;

/// A need that the machine cannot meet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("about {:.1} GB of memory, which is more than this process can have", *.0 as f64 / 1e9)]
pub struct Shortage(u64);

/// The bytes that the machine or the container has, if this build can tell.
pub fn total() -> Option<u64> {
    #[cfg(feature = "machine-memory")]
    {
        static TOTAL: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
            let mut system = sysinfo::System::new();
            system.refresh_memory();
            system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
        });
        Some(*TOTAL).filter(|&total| total > 0)
    }
    #[cfg(not(feature = "machine-memory"))]
    None
}

/// Checks that the process can take `more` bytes beside those that it has `held`.
pub fn check(held: u64, more: u64) -> Result<(), Shortage> {
    // Memory that is reserved and never touched costs nothing, and shows a limit such as that of `ulimit -v`.
    let can_reserve = |bytes| {
        IS_PROBING.set(true);
        let is_granted = std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok();
        IS_PROBING.set(false);
        is_granted
    };
    let needed = held.saturating_add(more);
    let fits = needed < NEGLIGIBLE
        || (total().is_none_or(|total| needed <= total) && usize::try_from(more).is_ok_and(can_reserve));
    if fits { Ok(()) } else { Err(Shortage(needed)) }
}

/// Whether this thread is within [`check`], which expects an allocation to fail.
pub fn is_probing() -> bool {
    IS_PROBING.get()
}
