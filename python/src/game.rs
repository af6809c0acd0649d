//! One game that Python steps.

use battleship_lab::{Game, Rules};
use numpy::PyArray2;
use pyo3::prelude::*;

use crate::arguments::{GameRules, extract, value_error};
use crate::cells::{self, GivenCell};
use crate::dealer::game_against;
use crate::frames::Frames;

#[pyclass(name = "Game")]
pub struct SoloGame(Game);

#[pymethods]
impl SoloGame {
    #[new]
    fn new(rules: &GameRules, layout: &Bound<'_, PyAny>) -> PyResult<Self> {
        game_against(&rules.0, layout).map(Self)
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn fire(&mut self, cell: &Bound<'_, PyAny>) -> PyResult<String> {
        if self.0.is_won() {
            return Err(value_error("the fleet is already sunk; begin another game"));
        }
        let cell = match cells::read_cell(self.rules(), cell, "a shot")? {
            GivenCell::Named(cell) => cell,
            GivenCell::Index(index) => cells::cell(self.rules(), index, "a shot")?,
        };
        let notation = self.rules().notation();
        let refuse = |why| value_error(notation.write(format!("{why}; fire elsewhere")));
        Ok(notation.write(self.0.shoot(cell).map_err(refuse)?))
    }

    /// The same shots at another layout, which must give the same answers.
    fn with_layout(&self, layout: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut game = game_against(self.rules(), layout)?;
        for shot in self.0.observation().shots() {
            if game.shoot(shot.cell()) != Ok(shot.answer()) {
                return Err(value_error(self.rules().notation().write(format!(
                    "the layout {} does not give {shot}; use one that sample() draws for this position",
                    game.layout()
                ))));
            }
        }
        Ok(Self(game))
    }

    fn position(&self) -> String {
        let shots = self.0.observation().shots().iter();
        Vec::from_iter(shots.map(|shot| self.rules().notation().write(shot))).join(" ")
    }

    /// The cells that were shot, in order.
    fn cells(&self) -> Vec<usize> {
        let shots = self.0.observation().shots();
        shots.iter().map(|shot| cells::index(self.rules(), shot.cell())).collect()
    }

    fn unshot(&self) -> Vec<usize> {
        self.0.observation().unshot().map(|cell| cells::index(self.rules(), cell)).collect()
    }

    fn observation<'py>(&self, form: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let name: String = extract(form, "observation", "a string")?;
        let mut frames = Frames::new(self.rules(), name.parse().map_err(value_error)?, 0);
        frames.push(self.0.observation());
        frames.first(form.py())
    }

    fn shots(&self) -> usize {
        self.0.observation().shots().len()
    }

    fn is_won(&self) -> bool {
        self.0.is_won()
    }

    fn layout(&self) -> String {
        self.rules().notation().write(self.0.layout())
    }

    fn grid<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        cells::grid(py, self.rules(), &self.0.layout())
    }

    fn picture(&self) -> String {
        self.0.observation().to_string()
    }
}

impl SoloGame {
    fn rules(&self) -> &Rules {
        self.0.observation().rules()
    }
}
