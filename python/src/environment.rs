//! Games that Python steps, one or many at a time.

use battleship_lab::{Dealer, Game, Placer, Rules, Shot};
use numpy::ndarray::{Dimension, IntoDimension};
use numpy::{
    Element, PyArray, PyArray1, PyArray2, PyArray3, PyArray4, PyArrayMethods, PyReadonlyArray1,
};
use pyo3::prelude::*;

use crate::arguments::{GameRules, WHOLE, extract, value_error};
use crate::planes::{self, PLANES};

/// The most boards in one environment. Each takes about 12 kB.
const MAX_BOARDS: usize = 100_000;

/// One board, and the games that it goes through.
struct Slot {
    dealer: Dealer,
    next_game: u64,
    game: Game,
    steps: u64,
    /// True if its episode has ended, or has not begun.
    is_over: bool,
}

#[pyclass]
pub struct Boards {
    rules: Rules,
    slots: Vec<Slot>,
    step_limit: u64,
    planes: Vec<u8>,
    unshot: Vec<bool>,
}

type Flags<'py> = Bound<'py, PyArray1<bool>>;
type Planes<'py> = Bound<'py, PyArray3<u8>>;

#[pymethods]
impl Boards {
    #[new]
    fn new(
        rules: &GameRules,
        placer: &Bound<'_, PyAny>,
        count: &Bound<'_, PyAny>,
        step_limit: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let py = placer.py();
        let rules = rules.0.clone();
        let placer: Placer =
            extract::<String>(placer, "placer", "a string")?.parse().map_err(value_error)?;
        let step_limit: Option<u64> = extract(step_limit, "max_episode_steps", WHOLE)?;
        let count: usize = extract(count, "num_envs", WHOLE)?;
        if !(1..=MAX_BOARDS).contains(&count) {
            return Err(value_error(format!("num_envs must be 1 to {MAX_BOARDS}, not {count}")));
        }
        let dealer = py.detach(|| Dealer::new(&rules, placer, 0)).map_err(value_error)?;
        let game = dealer.deal(0);
        let slot = |_| Slot {
            dealer: dealer.clone(),
            next_game: 0,
            game: game.clone(),
            steps: 0,
            is_over: true,
        };
        let area = planes::area(&rules);
        Ok(Self {
            slots: (0..count).map(slot).collect(),
            step_limit: step_limit.unwrap_or(u64::MAX),
            planes: vec![0; count * PLANES * area],
            unshot: vec![true; count * area],
            rules,
        })
    }

    /// Begins a board's next game, or game 0 of a new seed.
    fn reset(&mut self, board: usize, seed: &Bound<'_, PyAny>) -> PyResult<()> {
        let slot =
            self.slots.get_mut(board).ok_or_else(|| value_error("there is no such board"))?;
        if let Some(seed) = extract(seed, "seed", WHOLE)? {
            slot.dealer = slot.dealer.with_seed(seed);
            slot.next_game = 0;
        }
        self.deal(board);
        Ok(())
    }

    /// Fires on the first board. Gives its observation, whether it is won, and its mask; or `None`
    /// if it needs a reset.
    fn step_one<'py>(
        &mut self,
        action: &Bound<'py, PyAny>,
    ) -> PyResult<Option<(Planes<'py>, bool, Flags<'py>)>> {
        if self.slots[0].is_over {
            return Ok(None);
        }
        let py = action.py();
        let action = extract(action, "an action", "a whole number")?;
        self.check(action)?;
        self.fire(0, action);
        let area = planes::area(&self.rules);
        let shape = [PLANES, self.rules.height(), self.rules.width()];
        let observation = array(py, &self.planes[..PLANES * area], shape)?;
        Ok(Some((
            observation,
            self.slots[0].is_over,
            PyArray1::from_slice(py, &self.unshot[..area]),
        )))
    }

    /// Fires on every board, or resets one whose episode has ended. Gives the rewards, the
    /// terminations and the truncations.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<(Bound<'py, PyArray1<f64>>, Flags<'py>, Flags<'py>)> {
        let actions = actions.as_slice()?;
        let count = self.slots.len();
        if actions.len() != count {
            return Err(value_error(format!(
                "there must be {count} actions, not {}",
                actions.len()
            )));
        }
        for &action in actions {
            self.check(action)?;
        }
        let mut rewards = vec![-1.0; count];
        let mut terminated = vec![false; count];
        let mut truncated = vec![false; count];
        for (board, &action) in actions.iter().enumerate() {
            if self.slots[board].is_over {
                self.deal(board);
                rewards[board] = 0.0;
            } else {
                self.fire(board, action);
                terminated[board] = self.slots[board].game.is_won();
                truncated[board] = self.slots[board].steps >= self.step_limit;
            }
        }
        Ok((
            PyArray1::from_vec(py, rewards),
            PyArray1::from_vec(py, terminated),
            PyArray1::from_vec(py, truncated),
        ))
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray4<u8>>> {
        array(py, &self.planes, [self.slots.len(), PLANES, self.rules.height(), self.rules.width()])
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        array(py, &self.unshot, [self.slots.len(), planes::area(&self.rules)])
    }

    /// Each board as the command line draws it.
    fn pictures(&self) -> Vec<String> {
        self.slots.iter().map(|slot| slot.game.observation().to_string()).collect()
    }
}

impl Boards {
    fn check(&self, action: i64) -> PyResult<()> {
        let last = planes::area(&self.rules) as i64 - 1;
        if (0..=last).contains(&action) {
            return Ok(());
        }
        Err(value_error(format!("an action must be a cell from 0 to {last}, not {action}")))
    }

    fn deal(&mut self, board: usize) {
        let area = planes::area(&self.rules);
        let slot = &mut self.slots[board];
        slot.dealer.redeal(slot.next_game, &mut slot.game);
        slot.next_game += 1;
        slot.steps = 0;
        slot.is_over = false;
        self.planes[board * PLANES * area..][..PLANES * area].fill(0);
        self.unshot[board * area..][..area].fill(true);
    }

    /// A repeated cell takes a step, and changes nothing else.
    #[inline]
    fn fire(&mut self, board: usize, action: i64) {
        let area = planes::area(&self.rules);
        let slot = &mut self.slots[board];
        if let Some(cell) = planes::cell(&self.rules, action)
            && let Ok(answer) = slot.game.shoot(cell)
        {
            planes::mark(
                &mut self.planes[board * PLANES * area..],
                &self.rules,
                Shot::new(cell, answer),
            );
            self.unshot[board * area + action as usize] = false;
        }
        slot.steps += 1;
        slot.is_over = slot.game.is_won() || slot.steps >= self.step_limit;
    }
}

/// A new array with these values, so that a later step never changes one that Python holds.
fn array<'py, T: Element + Copy, D: Dimension>(
    py: Python<'py>,
    values: &[T],
    shape: impl IntoDimension<Dim = D>,
) -> PyResult<Bound<'py, PyArray<T, D>>> {
    PyArray1::from_slice(py, values).reshape(shape)
}
