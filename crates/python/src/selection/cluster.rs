//! A `shadowsel._dask.cluster.TrialQueue`, as the executor that the facade's driver keeps busy.

use std::collections::VecDeque;

use pyo3::prelude::*;
use shadowsel::Error;
use shadowsel::binding::{Done, Executor, Job, Scorer, Workers, repeat_of};

use super::work::{Work, unpacked};
use crate::errors::external;

pub(crate) struct Cluster {
    queue: Py<PyAny>,
    /// The queue gives what came of them in this order.
    in_flight: VecDeque<Job>,
}

impl Cluster {
    pub fn new(queue: Py<PyAny>) -> Self {
        Self { queue, in_flight: VecDeque::new() }
    }

    fn call<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Result<T, Error> {
        Python::attach(|py| call(self.queue.bind(py))).map_err(external)
    }
}

impl Executor for Cluster {
    fn workers(&mut self) -> Result<Workers, Error> {
        self.call(|queue| queue.call_method0("threads")?.extract()).map(Workers::Separate)
    }

    fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    fn submit(&mut self, scorer: &Scorer, job: Job) -> Result<(), Error> {
        self.in_flight.push_back(job.clone());
        self.call(|queue| queue.call_method1("submit", (repeat_of(scorer), Work(job))).map(drop))
    }

    fn receive(&mut self, waits: bool) -> Option<(Job, Result<Done, Error>)> {
        self.in_flight.front()?;
        let done = self.call(|queue| {
            let done: Option<String> = queue.call_method1("oldest", (waits,))?.extract()?;
            done.as_deref().map(unpacked).transpose()
        });
        let done = done.transpose()?;
        Some((self.in_flight.pop_front()?, done))
    }

    fn abandon(&mut self) -> Result<(), Error> {
        self.in_flight.clear();
        self.call(|queue| queue.call_method0("cancel").map(drop))
    }
}
