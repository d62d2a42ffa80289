//! Runs seeds side by side.
//!
//! The threads are plain ones. A rayon thread that waits for one selection would start on another meanwhile,
//! and the first would be timed for both.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

/// The results, in the seeds' order. `RAYON_NUM_THREADS` sets how many run at once.
pub fn for_each_seed<T: Send + Sync>(seeds: &[u64], run: impl Fn(u64) -> Result<T> + Sync) -> Result<Vec<T>> {
    let results: Vec<OnceLock<Result<T>>> = seeds.iter().map(|_| OnceLock::new()).collect();
    let taken = AtomicUsize::new(0);
    let work = || {
        let positions = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
        for position in positions.take_while(|&position| position < seeds.len()) {
            results[position].get_or_init(|| run(seeds[position]));
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads() {
            scope.spawn(work);
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
