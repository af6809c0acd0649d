//! A Python callable as a strategy that plays many games at once.

use std::sync::{Arc, Mutex, PoisonError};

use battleship_lab::{Cell, Entry, Observation, StrategyError};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arguments::value_error;
use crate::background::Progress;
use crate::planes::{self, PLANES};

/// The first exception of any policy in a run, kept to be raised again with its traceback.
#[derive(Default)]
pub struct Raised(Mutex<Option<PyErr>>);

impl Raised {
    pub fn take(&self) -> Option<PyErr> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn is_set(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    fn set(&self, error: PyErr) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
    }
}

/// `policy` must return a flat array of 64-bit integers.
pub fn entry(name: &str, policy: Py<PyAny>, progress: Arc<Progress>, raised: Arc<Raised>) -> Entry {
    let shoot = move |positions: &[&Observation]| {
        if progress.is_cancelled() || raised.is_set() {
            return Err(StrategyError::new("the run has ended"));
        }
        Python::attach(|py| ask(policy.bind(py), positions)).map_err(|error| {
            raised.set(error);
            StrategyError::new("it raised an exception")
        })
    };
    Entry::batched(name, "A policy in Python", shoot).revision(0)
}

fn ask(policy: &Bound<'_, PyAny>, positions: &[&Observation]) -> PyResult<Vec<Cell>> {
    let rules = positions[0].rules();
    let size = PLANES * planes::area(rules);
    let mut batch = vec![0; positions.len() * size];
    for (planes, seen) in batch.chunks_exact_mut(size).zip(positions) {
        planes::draw(planes, seen);
    }
    let shape = [positions.len(), PLANES, rules.height(), rules.width()];
    let batch = PyArray1::from_vec(policy.py(), batch).reshape(shape)?;
    let actions: PyReadonlyArray1<'_, i64> = policy.call1((batch,))?.extract()?;
    let cell = |&action: &i64| {
        let last = planes::area(rules) - 1;
        planes::cell(rules, action).ok_or_else(|| {
            value_error(format!("a policy must return cells from 0 to {last}, not {action}"))
        })
    };
    actions.as_array().iter().map(cell).collect()
}
