//! The most multiply-adds that the threads can do, with nothing to load, store or wait for.

use std::hint::black_box;

use anyhow::Result;
use fearless_simd::prelude::*;
use fearless_simd::{Level, SimdFloatElement, dispatch};
use serde_json::Value;

use crate::clock::Clock;

/// Enough independent sums to hide the latency of each, and few enough to stay in 16 registers.
const CHAINS: usize = 12;

type Vector<S> = <f32 as SimdFloatElement>::Native<S>;

pub fn measure(rounds: usize, clock: Clock) -> Result<Value> {
    let on_every_thread =
        || rayon::broadcast(|_| dispatch!(Level::new(), simd => multiply_add(simd, rounds)));
    let (operations, timing) = clock.time(|| Ok(on_every_thread().iter().sum::<usize>()))?;
    let mut figures = timing.figures();
    figures["operations_a_second"] = (operations as f64 / timing.seconds).into();
    Ok(figures)
}

/// Returns the number of multiply-adds, counting each lane.
#[inline(always)]
fn multiply_add<S: Simd>(simd: S, rounds: usize) -> usize {
    let [factor, term] = black_box([Vector::<S>::splat(simd, 0.5); 2]);
    let mut sums = black_box([term; CHAINS]);
    for _ in 0..rounds {
        for sum in &mut sums {
            *sum = sum.mul_add_precise(factor, term);
        }
    }
    black_box(sums);
    rounds * CHAINS * Vector::<S>::LEN
}
