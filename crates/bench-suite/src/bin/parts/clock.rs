use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use cpu_time::ProcessTime;
use serde_json::{Value, json};
use statrs::statistics::{Data, Median};

#[derive(Clone, Copy)]
pub struct Clock {
    pub repeats: u32,
}

/// Medians over the timed runs.
pub struct Timing {
    pub seconds: f64,
    /// Summed over the threads.
    cpu_seconds: f64,
    fastest_seconds: f64,
    runs: u32,
}

impl Clock {
    /// Returns what the untimed first run made, and the timing of the others.
    pub fn time<T>(self, work: impl Fn() -> Result<T>) -> Result<(T, Timing)> {
        let made = work()?;
        let (mut wall, mut cpu) = (Vec::new(), Vec::new());
        for _ in 0..self.repeats {
            let (cpu_start, start) = (ProcessTime::now(), Instant::now());
            let _made = black_box(work()?);
            wall.push(start.elapsed().as_secs_f64());
            cpu.push(cpu_start.elapsed().as_secs_f64());
        }
        let fastest_seconds = wall.iter().copied().fold(f64::INFINITY, f64::min);
        let [seconds, cpu_seconds] = [wall, cpu].map(|times| Data::new(times).median());
        Ok((made, Timing { seconds, cpu_seconds, fastest_seconds, runs: self.repeats }))
    }
}

impl Timing {
    pub fn figures(&self) -> Value {
        let Self { seconds, cpu_seconds, fastest_seconds, runs } = self;
        json!({"seconds": seconds, "cpu_seconds": cpu_seconds, "fastest_seconds": fastest_seconds, "runs": runs})
    }
}
