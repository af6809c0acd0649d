//! The boards of a Gymnasium environment, which Python steps one or many at a time.

use battleship_lab::{Cell, Dealer, Game, Placer, Rules, Shot};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arguments::{GameRules, Keywords, WHOLE, extract, value_error};
use crate::cells;
use crate::dealer::game_against;
use crate::frames::{Form, Frames};

/// The most boards in one environment. Each takes about 12 kB.
const MAX_BOARDS: usize = 100_000;

/// One board, and the games that it goes through.
#[derive(Clone)]
struct Slot {
    seed: u64,
    dealer: Dealer,
    next_game: u64,
    game: Game,
    steps: u64,
    /// True if its last step was at a cell that had been shot.
    has_repeated: bool,
    /// True if its episode has ended, or has not begun.
    is_over: bool,
}

/// A slot as it is pickled: its seed, next game, layout, actions and steps, and whether it is over.
type Saved = (u64, u64, String, Vec<i64>, u64, bool);

#[derive(Clone)]
#[pyclass]
pub struct Boards {
    rules: Rules,
    slots: Vec<Slot>,
    step_limit: u64,
    frames: Frames,
    /// For each board and cell, 1 if it may be shot.
    masks: Vec<i8>,
    /// Version 0 has masks of `bool`, and leaves that of a board that is won as it stands.
    is_version_0: bool,
}

type Array<'py> = Bound<'py, PyAny>;
type Flags<'py> = Bound<'py, PyArray1<bool>>;

#[pymethods]
impl Boards {
    #[new]
    fn new(py: Python<'_>, rules: &GameRules, options: Keywords<'_>) -> PyResult<Self> {
        let rules = rules.0.clone();
        let placer: Placer = options.parsed("placer")?.unwrap_or_default();
        let count: usize = options.get("num_envs", WHOLE)?.unwrap_or(1);
        if !(1..=MAX_BOARDS).contains(&count) {
            return Err(value_error(format!("num_envs must be 1 to {MAX_BOARDS}, not {count}")));
        }
        let dealer = py.detach(|| Dealer::new(&rules, placer, 0)).map_err(value_error)?;
        let game = dealer.deal(0);
        let slot = Slot {
            seed: 0,
            dealer,
            next_game: 0,
            game,
            steps: 0,
            has_repeated: false,
            is_over: true,
        };
        Ok(Self {
            slots: vec![slot; count],
            step_limit: options.whole("max_episode_steps")?.unwrap_or(u64::MAX),
            frames: Frames::new(&rules, options.form()?, count),
            masks: vec![1; count * cells::area(&rules)],
            is_version_0: options.flag("is_version_0")?,
            rules,
        })
    }

    /// Begins a board's next game, or game 0 of a new seed. A layout comes before that game.
    fn reset(
        &mut self,
        board: usize,
        seed: Option<u64>,
        layout: Option<Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        let given = layout.map(|layout| game_against(&self.rules, &layout)).transpose()?;
        let slot =
            self.slots.get_mut(board).ok_or_else(|| value_error("there is no such board"))?;
        if let Some(seed) = seed {
            slot.seed = seed;
            slot.dealer = slot.dealer.with_seed(seed);
            slot.next_game = 0;
        }
        match given {
            Some(game) => {
                slot.game = game;
                self.begin(board);
            }
            None => self.deal(board),
        }
        Ok(())
    }

    /// Begins the next game on each board whose episode has ended.
    fn reset_ended(&mut self) {
        for board in 0..self.slots.len() {
            if self.slots[board].is_over {
                self.deal(board);
            }
        }
    }

    fn has_ended(&self) -> bool {
        self.slots.iter().any(|slot| slot.is_over)
    }

    /// Fires on the first board. Gives its observation, whether it is won, whether it is cut short,
    /// and its mask; or `None` if it needs a reset.
    fn step_one<'py>(
        &mut self,
        action: &Bound<'py, PyAny>,
    ) -> PyResult<Option<(Array<'py>, bool, bool, Array<'py>)>> {
        if self.slots[0].is_over {
            return Ok(None);
        }
        let py = action.py();
        let action = extract(action, "an action", "a whole number")?;
        self.fire(0, cells::cell(&self.rules, action, "an action")?);
        let slot = &self.slots[0];
        let is_cut = slot.steps >= self.step_limit;
        Ok(Some((self.frames.first(py)?, slot.game.is_won(), is_cut, self.flat_masks(py))))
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
        let mut targets = Vec::with_capacity(count);
        for &action in actions {
            targets.push(cells::cell(&self.rules, action, "an action")?);
        }
        let mut rewards = vec![-1.0; count];
        let mut terminated = vec![false; count];
        let mut truncated = vec![false; count];
        for (board, cell) in targets.into_iter().enumerate() {
            if self.slots[board].is_over {
                self.deal(board);
                rewards[board] = 0.0;
            } else {
                self.fire(board, cell);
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

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        self.frames.all(py)
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        self.flat_masks(py).call_method1("reshape", (self.slots.len(), cells::area(&self.rules)))
    }

    /// Each board's planes, whatever its observations are.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let mut frames = Frames::new(&self.rules, Form::Planes, 0);
        for slot in &self.slots {
            frames.push(slot.game.observation());
        }
        frames.into_array(py)
    }

    /// Each board as the command line draws it.
    fn pictures(&self) -> Vec<String> {
        self.slots.iter().map(|slot| slot.game.observation().to_string()).collect()
    }

    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> Self {
        let _ = memo;
        self.clone()
    }

    fn save(&self) -> Vec<Saved> {
        let mut saved = Vec::new();
        for slot in &self.slots {
            let shots = slot.game.observation().shots();
            let repeat = shots.last().filter(|_| slot.has_repeated);
            let actions = shots
                .iter()
                .chain(repeat)
                .map(|shot| cells::index(&self.rules, shot.cell()) as i64);
            let layout = self.rules.notation().write(slot.game.layout());
            saved.push((
                slot.seed,
                slot.next_game,
                layout,
                actions.collect(),
                slot.steps,
                slot.is_over,
            ));
        }
        saved
    }

    fn restore(&mut self, py: Python<'_>, saved: Vec<Saved>) -> PyResult<()> {
        for (board, (seed, next_game, layout, actions, steps, is_over)) in
            saved.into_iter().enumerate()
        {
            self.reset(board, Some(seed), Some(layout.into_pyobject(py)?.into_any()))?;
            for action in actions {
                self.fire(board, cells::cell(&self.rules, action, "an action")?);
            }
            let slot = &mut self.slots[board];
            slot.next_game = next_game;
            slot.steps = steps;
            slot.is_over = is_over;
        }
        Ok(())
    }
}

impl Boards {
    fn deal(&mut self, board: usize) {
        let slot = &mut self.slots[board];
        slot.dealer.redeal(slot.next_game, &mut slot.game);
        slot.next_game += 1;
        self.begin(board);
    }

    fn begin(&mut self, board: usize) {
        let area = cells::area(&self.rules);
        let slot = &mut self.slots[board];
        slot.steps = 0;
        slot.has_repeated = false;
        slot.is_over = false;
        self.frames.clear(board);
        self.masks[board * area..][..area].fill(1);
    }

    /// A repeated cell takes a step, and gets no answer.
    #[inline]
    fn fire(&mut self, board: usize, cell: Cell) {
        let area = cells::area(&self.rules);
        let mask = &mut self.masks[board * area..][..area];
        let slot = &mut self.slots[board];
        let answer = slot.game.shoot(cell);
        if let Ok(answer) = answer {
            self.frames.record(
                board,
                Shot::new(cell, answer),
                slot.game.observation().shots().len(),
            );
            mask[cells::index(&self.rules, cell)] = 0;
        } else if self.frames.form == Form::Last {
            self.frames.clear(board);
        }
        // An agent is still asked for an action then, and a softmax over no cells has none.
        if slot.game.is_won() && !self.is_version_0 {
            mask.fill(1);
        }
        slot.has_repeated = answer.is_err();
        slot.steps += 1;
        slot.is_over = slot.game.is_won() || slot.steps >= self.step_limit;
    }

    fn flat_masks<'py>(&self, py: Python<'py>) -> Array<'py> {
        if self.is_version_0 {
            PyArray1::from_iter(py, self.masks.iter().map(|&may| may != 0)).into_any()
        } else {
            PyArray1::from_slice(py, &self.masks).into_any()
        }
    }
}
