//! Exact odds as arrays: of one position, and of every position of many games.

use std::collections::HashMap;

use battleship_lab::{Dealer, Odds, OddsCounter, Placer, Rules, Shooter, Shot};
use numpy::PyArray1;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::arguments::{GameRules, Keywords, POSITION, extract, position_error, value_error};
use crate::background::{Background, Caller};
use crate::cells;
use crate::frames::{Form, Frames};
use crate::players::Roster;

/// The limit on a dataset's games times the square of its cells. Its arrays then take under 7 GB,
/// or 12 with the order of shots.
const MAX_DATASET: u64 = 1_000_000_000;

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The layouts that fit, each cell's chance in reading order, and the warnings about the text.
#[pyfunction]
pub fn odds<'py>(
    rules: &GameRules,
    position: &Bound<'py, PyAny>,
) -> PyResult<(u128, Array<'py, f64>, Vec<String>)> {
    let text: String = extract(position, "position", POSITION)?;
    let rules = rules.0.clone();
    let (layouts, chances, warnings) = Background::new().compute(position.py(), move || {
        let mut warnings = Vec::new();
        let odds = Odds::read_with_warnings(&rules, &text, |each| warnings.push(each.to_string()))
            .map_err(|error| position_error(error, &rules))?;
        let chances = rules.cells().map(|cell| odds.probability(cell)).collect();
        PyResult::Ok((odds.layouts(), chances, warnings))
    })??;
    Ok((layouts, PyArray1::from_vec(position.py(), chances), warnings))
}

/// Training data, with a row for each shot.
struct Rows {
    observations: Frames,
    probabilities: Vec<f32>,
    actions: Vec<i64>,
    games: Vec<i64>,
}

/// The observations, and flat arrays of the probabilities, the actions and the games' numbers.
#[pyfunction]
#[expect(clippy::type_complexity, reason = "Python takes it as a tuple")]
pub fn dataset<'py>(
    rules: &GameRules,
    mut roster: Roster,
    show: &Bound<'py, PyAny>,
    options: Keywords<'py>,
) -> PyResult<(Bound<'py, PyAny>, Array<'py, f32>, Array<'py, i64>, Array<'py, i64>)> {
    let py = show.py();
    let rules = rules.0.clone();
    let form = options.form()?;
    let seed = options.seed()?;
    let games = options.whole("games")?.unwrap_or(0);
    let most = MAX_DATASET / cells::area(&rules).pow(2) as u64;
    if !(1..=most).contains(&games) {
        return Err(value_error(format!(
            "games must be 1 to {most} on this board; make more with other seeds"
        )));
    }
    let background = Background::new();
    let catalog = roster.take_catalog(form, &background.caller);
    let rows = background.run(show, move |caller| {
        let strategy = roster.first().unwrap_or_default();
        let shooter = Shooter::new(&catalog, &strategy, &rules).map_err(value_error)?;
        play(&rules, shooter, form, seed, games, caller)
    })??;
    Ok((
        rows.observations.into_array(py)?,
        PyArray1::from_vec(py, rows.probabilities),
        PyArray1::from_vec(py, rows.actions),
        PyArray1::from_vec(py, rows.games),
    ))
}

fn play(
    rules: &Rules,
    mut shooter: Shooter,
    form: Form,
    seed: u64,
    games: u64,
    caller: &Caller,
) -> PyResult<Rows> {
    let area = cells::area(rules);
    let dealer = Dealer::new(rules, Placer::Uniform, seed).map_err(value_error)?;
    let mut counter = OddsCounter::new(rules);
    let mut rows = Rows {
        observations: Frames::new(rules, form, 0),
        probabilities: Vec::new(),
        actions: Vec::new(),
        games: Vec::new(),
    };
    // Games that begin alike share their counts. A position's key is its last shot, with the first
    // row of the position before.
    let mut first_rows: HashMap<Option<(usize, Shot)>, usize> = HashMap::new();
    for number in 0..games {
        let mut game = dealer.deal(number);
        let mut key = None;
        while !game.is_won() {
            if caller.reach(number).is_break() {
                return Ok(rows);
            }
            let row = rows.actions.len();
            let first_row = *first_rows.entry(key).or_insert(row);
            if first_row == row {
                let odds = counter.odds(game.observation()).map_err(value_error)?;
                rows.probabilities.extend(rules.cells().map(|cell| odds.probability(cell) as f32));
            } else {
                rows.probabilities.extend_from_within(first_row * area..(first_row + 1) * area);
            }
            rows.observations.push(game.observation());
            let shot = game.step(&mut shooter).map_err(|error| {
                PyRuntimeError::new_err(format!("the strategy failed in game {number}: {error}"))
            })?;
            rows.actions.push(cells::index(rules, shot.cell()) as i64);
            rows.games.push(number as i64);
            key = Some((first_row, shot));
        }
    }
    Ok(rows)
}
