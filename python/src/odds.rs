//! Exact odds as arrays: of one position, and of every position of many games.

use std::collections::HashMap;

use battleship_lab::{Catalog, Dealer, Odds, OddsCounter, Placer, Rules, Shooter, Shot};
use numpy::PyArray1;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{GameRules, Keywords, extract, value_error};
use crate::background::{Background, Caller};
use crate::planes::{self, PLANES};

/// The limit on a dataset's games times the square of its cells. Its arrays then take under 7 GB.
const MAX_DATASET: u64 = 1_000_000_000;

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// The layouts that fit, and each cell's chance in reading order.
#[pyfunction]
pub fn odds<'py>(
    rules: &GameRules,
    position: &Bound<'py, PyAny>,
) -> PyResult<(u128, Array<'py, f64>)> {
    let text: String = extract(position, "position", "a string such as 'E5=miss F6=hit'")?;
    let rules = rules.0.clone();
    let (layouts, chances) = Background::new().compute(position.py(), move || {
        let odds = Odds::read(&rules, &text).map_err(value_error)?;
        PyResult::Ok((odds.layouts(), rules.cells().map(|cell| odds.probability(cell)).collect()))
    })??;
    Ok((layouts, PyArray1::from_vec(position.py(), chances)))
}

/// Training data, with a row for each shot.
#[derive(Default)]
struct Rows {
    observations: Vec<u8>,
    probabilities: Vec<f32>,
    actions: Vec<i64>,
    games: Vec<i64>,
}

/// Flat arrays of the observations, the probabilities, the actions and the games' numbers.
#[pyfunction]
#[pyo3(signature = (rules, show, **options))]
#[expect(clippy::type_complexity, reason = "Python takes it as a tuple")]
pub fn dataset<'py>(
    rules: &GameRules,
    show: &Bound<'py, PyAny>,
    options: Option<Bound<'py, PyDict>>,
) -> PyResult<(Array<'py, u8>, Array<'py, f32>, Array<'py, i64>, Array<'py, i64>)> {
    let py = show.py();
    let options = Keywords(options);
    let rules = rules.0.clone();
    let strategy: String =
        options.get("strategy", "a string such as 'density'")?.unwrap_or_default();
    let seed = options.whole("seed")?.unwrap_or(0);
    let games = options.whole("games")?.unwrap_or(0);
    let most = MAX_DATASET / planes::area(&rules).pow(2) as u64;
    if !(1..=most).contains(&games) {
        return Err(value_error(format!(
            "games must be 1 to {most} on this board; make more with other seeds"
        )));
    }
    let rows = Background::new()
        .run(show, move |caller| play(&rules, &strategy, seed, games, caller))??;
    Ok((
        PyArray1::from_vec(py, rows.observations),
        PyArray1::from_vec(py, rows.probabilities),
        PyArray1::from_vec(py, rows.actions),
        PyArray1::from_vec(py, rows.games),
    ))
}

fn play(rules: &Rules, strategy: &str, seed: u64, games: u64, caller: &Caller) -> PyResult<Rows> {
    let area = planes::area(rules);
    let mut shooter = Shooter::new(&Catalog::default(), strategy, rules).map_err(value_error)?;
    let dealer = Dealer::new(rules, Placer::Uniform, seed).map_err(value_error)?;
    let mut counter = OddsCounter::new(rules);
    let mut rows = Rows::default();
    // Games that begin alike share their counts. A position's key is its last shot, with the first
    // row of the position before.
    let mut first_rows: HashMap<Option<(usize, Shot)>, usize> = HashMap::new();
    for number in 0..games {
        let mut game = dealer.deal(number);
        let mut planes = vec![0; PLANES * area];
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
            let shot = game.step(&mut shooter).map_err(|error| {
                PyRuntimeError::new_err(format!("{strategy} failed in game {number}: {error}"))
            })?;
            rows.observations.extend(&planes);
            rows.actions.push(planes::index(rules, shot.cell()) as i64);
            rows.games.push(number as i64);
            planes::mark(&mut planes, rules, shot);
            key = Some((first_row, shot));
        }
    }
    Ok(rows)
}
