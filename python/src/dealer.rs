//! Fleets as arrays: those of a seed's games, and those that fit a position.

use battleship_lab::{Dealer, Game, Rules};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

use crate::arguments::{
    GameRules, Keywords, POSITION, WHOLE, extract, position_error, value_error,
};
use crate::background::Background;
use crate::cells;
use crate::errors::{exception, in_keywords};

/// The most bytes in one array of layouts.
const MAX_BYTES: u64 = 4_000_000_000;

#[pyclass(frozen, name = "Dealer")]
pub struct FleetDealer {
    rules: Rules,
    dealer: Dealer,
    /// About the file of boards, or the position.
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl FleetDealer {
    #[new]
    fn new(py: Python<'_>, rules: &GameRules, options: Keywords<'_>) -> PyResult<Self> {
        let rules = rules.0.clone();
        let source = options.fleets(&rules)?;
        Background::new().compute(py, move || {
            let mut warnings = Vec::new();
            let dealer =
                Dealer::of_source(&rules, &source, 0, |each| warnings.push(in_keywords(&each)));
            Ok(Self { dealer: dealer.map_err(exception)?, rules, warnings })
        })?
    }

    #[staticmethod]
    fn fitting(rules: &GameRules, position: &Bound<'_, PyAny>) -> PyResult<Self> {
        let rules = rules.0.clone();
        let text: String = extract(position, "position", POSITION)?;
        Background::new().compute(position.py(), move || {
            let mut warnings = Vec::new();
            let dealer = Dealer::fitting(&rules, &text, 0, |each| warnings.push(each.to_string()))
                .map_err(|error| position_error(error, &rules))?;
            Ok(Self { dealer, rules, warnings })
        })?
    }

    /// The fleets of the first games. With no count, all that there are.
    fn layouts<'py>(
        &self,
        count: &Bound<'py, PyAny>,
        seed: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let py = count.py();
        let area = cells::area(&self.rules);
        let dealer = self.dealer.with_seed(extract(seed, "seed", WHOLE)?);
        let most = dealer.games().unwrap_or(u64::MAX).min(MAX_BYTES / area as u64);
        let count = extract::<Option<u64>>(count, "n", WHOLE)?.or(dealer.games());
        let Some(count) = count.filter(|&count| count <= most) else {
            return Err(value_error(format!(
                "n must be a number of layouts, from 0 to {most} here"
            )));
        };
        let mut grids = vec![0; count as usize * area];
        // Between parts, other threads run and Ctrl-C is heard.
        const PART: usize = 1024;
        for (first, part) in (0..).step_by(PART).zip(grids.chunks_mut(PART * area)) {
            py.detach(|| {
                for (number, grid) in (first..).zip(part.chunks_mut(area)) {
                    cells::draw(grid, &self.rules, &dealer.layout(number));
                }
            });
            py.check_signals()?;
        }
        PyArray1::from_vec(py, grids).reshape([
            count as usize,
            self.rules.height(),
            self.rules.width(),
        ])
    }

    /// One game's fleet, as text.
    fn layout(&self, seed: &Bound<'_, PyAny>, game: &Bound<'_, PyAny>) -> PyResult<String> {
        let dealer = self.dealer.with_seed(extract(seed, "seed", WHOLE)?);
        Ok(self.rules.notation().write(dealer.layout(extract(game, "game", WHOLE)?)))
    }
}

/// A game against a layout that is given as text or as a grid.
pub fn game_against(rules: &Rules, layout: &Bound<'_, PyAny>) -> PyResult<Game> {
    let layout = cells::read_layout(rules, layout)?;
    Game::with_layout(rules, &layout).map_err(|why| {
        let layout = rules.notation().write(&layout);
        value_error(format!("the layout {layout} breaks the rules: {why}; correct it or the rules"))
    })
}
