//! Seeded mutations of real model files. Each must give an error or a usable model, in bounded memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

use shadowsel_core::Random;
use shadowsel_import::{Column, Labels, Model};

use crate::{bytes_of, readable_models};

static LARGEST_ALLOCATION: AtomicUsize = AtomicUsize::new(0);

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

#[allow(unsafe_code, reason = "an allocator is the only place to see the size of a request")]
// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST_ALLOCATION.fetch_max(layout.size(), Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

const NUMBERS: &str = "0 1 2 -1 7 64 65535 2147483647 -2147483648 4294967295 9223372036854775807 \
                       18446744073709551615 1e308 1e999 0.5 NaN -Infinity inf";

/// Most mutations put another number in a number's place, which leaves the syntax whole.
fn mutate(bytes: &mut Vec<u8>, mut below: impl FnMut(usize) -> usize) {
    let start = below(bytes.len());
    let end = (start + 1 + below(12)).min(bytes.len());
    match below(8) {
        0 => bytes[start] ^= 1 << below(8),
        1 => bytes[start] = b"\0\x7f\xff[]{}\"#$LZ \n"[below(14)],
        2 => drop(bytes.drain(start..end)),
        3 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
        _ => {
            let start = start + bytes[start..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let numbers: Vec<&str> = NUMBERS.split(' ').collect();
            bytes.splice(start..start + digits, numbers[below(numbers.len())].bytes());
        }
    }
}

fn use_model(model: &Model) {
    assert_eq!(model.ensemble().predict(|feature| feature as f64).len(), model.output_names().len());
    for column in [Column::Numbers(vec![5.0]), Column::Categories(Labels::new([Some("low")]))] {
        for feature in 0..model.ensemble().features().min(5) {
            assert!(model.encode(feature, &column).ok().is_none_or(|values| values.len() == 1));
        }
    }
}

#[test]
fn mutated_files_never_panic() {
    let rounds = std::env::var("SHADOWSEL_FUZZ_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    let mut random = Random::new(0);
    for name in readable_models() {
        let (original, mut accepted) = (bytes_of(&name), 0);
        for round in 0..rounds {
            let mut bytes = original.clone();
            for _ in 0..=round % 3 {
                mutate(&mut bytes, |bound| random.below(bound));
            }
            accepted += Model::from_bytes(&bytes).inspect(use_model).iter().count();
        }
        assert!(0 < accepted && accepted < rounds, "{name}: {accepted} of {rounds} were accepted");
    }
    assert!(LARGEST_ALLOCATION.load(Ordering::Relaxed) < 16 << 20);
}
