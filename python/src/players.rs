//! A Python callable as a strategy that plays many games at once.

use std::sync::Arc;

use battleship_lab::{Cell, Entry, Observation, Rules, StrategyError};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arguments::value_error;
use crate::background::Caller;
use crate::planes::{self, PLANES};

/// `policy` must return a flat array of 64-bit integers.
pub fn entry(name: &str, policy: Py<PyAny>, caller: Arc<Caller>) -> Entry {
    let policy = Arc::new(policy);
    let shoot = move |positions: &[&Observation]| {
        let rules = positions[0].rules().clone();
        let size = PLANES * planes::area(&rules);
        let mut batch = vec![0; positions.len() * size];
        for (planes, seen) in batch.chunks_exact_mut(size).zip(positions) {
            planes::draw(planes, seen);
        }
        let policy = Arc::clone(&policy);
        let cells = caller.call(move |py| ask(policy.bind(py), batch, &rules));
        cells.ok_or_else(|| StrategyError::new("the run has ended"))
    };
    Entry::batched(name, "A policy in Python", shoot).revision(0)
}

fn ask(policy: &Bound<'_, PyAny>, batch: Vec<u8>, rules: &Rules) -> PyResult<Vec<Cell>> {
    let games = batch.len() / (PLANES * planes::area(rules));
    let shape = [games, PLANES, rules.height(), rules.width()];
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
