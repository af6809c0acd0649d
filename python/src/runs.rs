//! The calls that give a document. Each takes the rules, the strategies, a function that shows
//! progress, and its other arguments by name.

use battleship_lab::{Advice, Experiment, Exploit, Review, Shooter, Solve, Tournament};
use pyo3::prelude::*;

use crate::arguments::{GameRules, Keywords, POSITION, value_error};
use crate::background::Background;
use crate::errors::{exception, in_keywords};
use crate::players::Roster;

/// A document as JSON, and the warnings that came with it.
type Outcome = (String, Vec<String>);

#[pyfunction]
pub fn experiment(
    rules: &GameRules,
    mut roster: Roster,
    show: &Bound<'_, PyAny>,
    options: Keywords<'_>,
) -> PyResult<Outcome> {
    let keep_going = options.flag("keep_going")?;
    let background = Background::keeping_going(keep_going);
    let mut experiment = Experiment::new(&rules.0)
        .catalog(roster.take_catalog(options.form()?, &background.caller))
        .fleets(options.fleets(&rules.0)?)
        .seed(options.seed()?)
        .threads(options.threads()?)
        .bots(options.bots()?)
        .files(options.files()?)
        .luck(options.flag("luck")?)
        .details(options.flag("details")?)
        .keep_going(keep_going);
    if let Some(games) = options.whole("games")? {
        experiment = experiment.games(games);
    }
    if let Some(margin) = options.get("precision", "a number of shots")? {
        experiment = experiment.precision(margin);
    }
    if let Some(margin) = options.get("decide", "a number of shots")? {
        experiment = experiment.decide(margin);
    }
    if options.flag("is_comparison")? {
        experiment = experiment.comparison();
    }
    for (name, values) in options.parameter_lists()? {
        experiment = experiment.parameter_list(&name, &values);
    }
    for (label, strategy) in &roster.strategies {
        experiment = experiment.labelled(label, strategy);
    }
    background.run(show, move |caller| {
        let mut warnings = Vec::new();
        let warn = |warning| warnings.push(in_keywords(&warning));
        let report = experiment.run_with_warnings(|games| caller.reach(games), warn);
        Ok((report.map_err(exception)?.to_json(), warnings))
    })?
}

#[pyfunction]
pub fn tournament(
    rules: &GameRules,
    mut roster: Roster,
    show: &Bound<'_, PyAny>,
    options: Keywords<'_>,
) -> PyResult<Outcome> {
    let background = Background::new();
    let mut tournament = Tournament::new(&rules.0)
        .catalog(roster.take_catalog(options.form()?, &background.caller))
        .seed(options.seed()?)
        .threads(options.threads()?)
        .bots(options.bots()?)
        .files(options.files()?);
    if let Some(placer) = options.get::<String>("placer", "a string")? {
        tournament = tournament.placer(&placer);
    }
    if let Some(games) = options.whole("games")? {
        tournament = tournament.games(games);
    }
    if let Some(games) = options.whole("match")? {
        tournament = tournament.match_length(games);
    }
    for (label, entrant) in &roster.strategies {
        tournament = tournament.labelled(label, entrant);
    }
    background.run(show, move |caller| {
        let mut warnings = Vec::new();
        let warn = |warning| warnings.push(in_keywords(&warning));
        let report = tournament.run_with_warnings(|games| caller.reach(games), warn);
        Ok((report.map_err(exception)?.to_json(), warnings))
    })?
}

#[pyfunction]
pub fn exploit(
    rules: &GameRules,
    mut roster: Roster,
    show: &Bound<'_, PyAny>,
    options: Keywords<'_>,
) -> PyResult<Outcome> {
    let background = Background::new();
    let mut exploit = Exploit::new(&rules.0)
        .catalog(roster.take_catalog(options.form()?, &background.caller))
        .seed(options.seed()?)
        .threads(options.threads()?)
        .bots(options.bots()?)
        .turn(options.flag("turn")?);
    if let Some(games) = options.whole("games")? {
        exploit = exploit.games(games);
    }
    if let Some(top) = options.get("top", "a whole number from 1 to 1000")? {
        exploit = exploit.top(top);
    }
    for (name, values) in options.parameter_lists()? {
        exploit = exploit.parameter_list(&name, &values);
    }
    for (label, strategy) in &roster.strategies {
        exploit = exploit.labelled(label, strategy);
    }
    let report =
        background.run(show, move |caller| exploit.run_with(|games| caller.reach(games)))?;
    Ok((report.map_err(exception)?.to_json(), Vec::new()))
}

#[pyfunction]
pub fn review(
    rules: &GameRules,
    mut roster: Roster,
    show: &Bound<'_, PyAny>,
    options: Keywords<'_>,
) -> PyResult<Outcome> {
    let background = Background::new();
    let mut review = Review::new(&rules.0)
        .catalog(roster.take_catalog(options.form()?, &background.caller))
        .fleets(options.fleets(&rules.0)?)
        .seed(options.seed()?)
        .threads(options.threads()?)
        .bots(options.bots()?);
    if let Some(games) = options.whole("games")? {
        review = review.games(games);
    }
    if let Some(path) = options.files()?.log {
        review = review.log(&path);
    }
    if let Some(strategy) = roster.first() {
        review = review.strategy(&strategy);
    }
    background.run(show, move |caller| {
        let mut warnings = Vec::new();
        let warn = |warning| warnings.push(in_keywords(&warning));
        let report = review.run_with_warnings(|games| caller.reach(games), warn);
        Ok((report.map_err(exception)?.to_json(), warnings))
    })?
}

#[pyfunction]
pub fn solve(
    rules: &GameRules,
    _roster: Roster,
    show: &Bound<'_, PyAny>,
    options: Keywords<'_>,
) -> PyResult<Outcome> {
    let mut solve = Solve::new(&rules.0).threads(options.threads()?);
    if let Some(objective) = options.parsed("objective")? {
        solve = solve.objective(objective);
    }
    if let Some(effort) = options.whole("effort")? {
        solve = solve.effort(effort);
    }
    let report =
        Background::new().run(show, move |caller| solve.run_with(|states| caller.reach(states)))?;
    Ok((report.map_err(exception)?.to_json(), Vec::new()))
}

#[pyfunction]
pub fn advise(
    rules: &GameRules,
    mut roster: Roster,
    show: &Bound<'_, PyAny>,
    options: Keywords<'_>,
) -> PyResult<Outcome> {
    let background = Background::new();
    let catalog = roster.take_catalog(options.form()?, &background.caller);
    let rules = rules.0.clone();
    let position: String = options.get("position", POSITION)?.unwrap_or_default();
    let seed = options.seed()?;
    let has_odds = options.flag("odds")?;
    background.run(show, move |_| {
        let strategy = roster.first().unwrap_or_default();
        let mut adviser = Shooter::new(&catalog, &strategy, &rules).map_err(value_error)?;
        let advice = Advice::read(&position, &mut adviser, seed, has_odds).map_err(exception)?;
        Ok((advice.to_json(), advice.notes().map(|note| in_keywords(&note)).collect()))
    })?
}
