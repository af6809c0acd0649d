//! Experiments, tournaments and searches for hard fleets, which give their documents as JSON.

use std::sync::Arc;

use battleship_lab::{Catalog, Experiment, ExperimentError, Exploit, Tournament};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{GameRules, Keywords, value_error};
use crate::background::Background;
use crate::policy;

fn catalog(policies: Vec<(String, Py<PyAny>)>, background: &Background) -> Catalog {
    let mut catalog = Catalog::default();
    for (name, policy) in policies {
        catalog = catalog.with(policy::entry(&name, policy, Arc::clone(&background.caller)));
    }
    catalog
}

fn exception(error: ExperimentError) -> PyErr {
    if error.is_failure() { PyRuntimeError::new_err(error.to_string()) } else { value_error(error) }
}

fn threads(options: &Keywords<'_>) -> PyResult<usize> {
    Ok(options.get("threads", "a whole number from 0 to 1024")?.unwrap_or(0))
}

#[pyfunction]
#[pyo3(signature = (rules, strategies, policies, show, **options))]
pub fn experiment(
    rules: &GameRules,
    strategies: Vec<String>,
    policies: Vec<(String, Py<PyAny>)>,
    show: &Bound<'_, PyAny>,
    options: Option<Bound<'_, PyDict>>,
) -> PyResult<String> {
    let options = Keywords(options);
    let background = Background::new();
    let mut experiment = Experiment::new(&rules.0)
        .catalog(catalog(policies, &background))
        .placer(options.parsed("placer")?.unwrap_or_default())
        .seed(options.whole("seed")?.unwrap_or(0))
        .threads(threads(&options)?)
        .luck(options.flag("luck")?.unwrap_or(false))
        .details(options.flag("details")?.unwrap_or(false));
    if let Some(games) = options.whole("games")? {
        experiment = experiment.games(games);
    }
    if let Some(margin) = options.get("precision", "a number of shots")? {
        experiment = experiment.precision(margin);
    }
    if let Some(margin) = options.get("decide", "a number of shots")? {
        experiment = experiment.decide(margin);
    }
    for strategy in &strategies {
        experiment = experiment.strategy(strategy);
    }
    let report =
        background.run(show, move |caller| experiment.run_with(|games| caller.reach(games)))?;
    Ok(report.map_err(exception)?.to_json())
}

#[pyfunction]
#[pyo3(signature = (rules, entrants, policies, show, **options))]
pub fn tournament(
    rules: &GameRules,
    entrants: Vec<String>,
    policies: Vec<(String, Py<PyAny>)>,
    show: &Bound<'_, PyAny>,
    options: Option<Bound<'_, PyDict>>,
) -> PyResult<String> {
    let options = Keywords(options);
    let background = Background::new();
    let mut tournament = Tournament::new(&rules.0)
        .catalog(catalog(policies, &background))
        .seed(options.whole("seed")?.unwrap_or(0))
        .threads(threads(&options)?);
    if let Some(placer) = options.get::<String>("placer", "a string")? {
        tournament = tournament.placer(&placer);
    }
    if let Some(games) = options.whole("games")? {
        tournament = tournament.games(games);
    }
    if let Some(games) = options.whole("match")? {
        tournament = tournament.match_length(games);
    }
    for entrant in &entrants {
        tournament = tournament.entrant(entrant);
    }
    let report =
        background.run(show, move |caller| tournament.run_with(|games| caller.reach(games)))?;
    Ok(report.map_err(exception)?.to_json())
}

#[pyfunction]
#[pyo3(signature = (rules, strategies, policies, show, **options))]
pub fn exploit(
    rules: &GameRules,
    strategies: Vec<String>,
    policies: Vec<(String, Py<PyAny>)>,
    show: &Bound<'_, PyAny>,
    options: Option<Bound<'_, PyDict>>,
) -> PyResult<String> {
    let options = Keywords(options);
    let background = Background::new();
    let mut exploit = Exploit::new(&rules.0)
        .catalog(catalog(policies, &background))
        .seed(options.whole("seed")?.unwrap_or(0))
        .threads(threads(&options)?)
        .turn(options.flag("turn")?.unwrap_or(false));
    if let Some(games) = options.whole("games")? {
        exploit = exploit.games(games);
    }
    if let Some(top) = options.get("top", "a whole number from 1 to 1000")? {
        exploit = exploit.top(top);
    }
    for strategy in &strategies {
        exploit = exploit.strategy(strategy);
    }
    let report =
        background.run(show, move |caller| exploit.run_with(|games| caller.reach(games)))?;
    Ok(report.map_err(exception)?.to_json())
}
