//! A strategy's name, parameters and constructor.

use std::any::type_name;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;

use super::{GameLoop, Strategy, StrategyError};
use crate::board::{Cell, Observation, Rules};
use crate::rng::Rng;
use crate::text::quoted;

type Constructor = dyn Fn(&Setup) -> Result<Box<dyn GameLoop>, StrategyError> + Send + Sync;

/// A strategy as a [`Catalog`](super::Catalog) lists it.
///
/// ```
/// # use battleship_lab::*;
/// struct Skip(usize);
/// # impl Strategy for Skip {
/// #     fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
/// #         let cell = seen.unshot().nth(self.0).or_else(|| seen.unshot().next());
/// #         cell.ok_or_else(|| StrategyError::new("no cell is left"))
/// #     }
/// # }
///
/// let entry = Entry::new("skip", "Passes over cells", |setup| Ok(Skip(setup.parameter("by")?)))
///     .parameter("by", 2, "How many unshot cells to pass over")
///     .deterministic();
/// let report = Experiment::new(&Rules::default())
///     .catalog(Catalog::default().with(entry))
///     .strategy("skip:by=5")
///     .games(10)
///     .run()?;
/// assert_eq!(report.results()[0].games(), 10);
/// # Ok::<(), ExperimentError>(())
/// ```
#[derive(Clone, Serialize)]
pub struct Entry {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) revision: u32,
    /// The earlier revision that it still plays as under some rules.
    #[serde(skip)]
    earlier_revision: fn(&Rules) -> Option<u32>,
    pub(crate) deterministic: bool,
    /// Whether it uses chance in a match, though it is deterministic outside one.
    #[serde(skip)]
    pub(crate) draws_in_match: bool,
    pub(crate) learns: bool,
    #[serde(skip)]
    pub(super) is_bot: bool,
    /// Whether it is a bot inside this process.
    #[serde(skip)]
    pub(crate) is_embedded: bool,
    /// Whether a game can take seconds under some rules.
    pub(crate) costly: bool,
    /// Whether a game under these rules is so quick that `play` may run one for comparison.
    #[serde(skip)]
    pub(crate) is_quick: fn(&Rules) -> bool,
    pub(crate) parameters: Vec<Parameter>,
    #[serde(skip)]
    pub(super) construct: Arc<Constructor>,
    #[serde(skip)]
    pub(crate) batched: Option<Batched>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Parameter {
    pub name: String,
    pub default: String,
    pub about: String,
}

impl Entry {
    /// `construct` builds the strategy, and may refuse the rules or the parameters. It is called once
    /// as a check, then for each thread, and for each match if the strategy learns.
    pub fn new<S: Strategy + 'static>(
        name: &str,
        about: &str,
        construct: impl Fn(&Setup) -> Result<S, StrategyError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            revision: 1,
            earlier_revision: |_| None,
            deterministic: false,
            draws_in_match: false,
            learns: false,
            is_bot: false,
            is_embedded: false,
            costly: false,
            is_quick: |_| true,
            parameters: Vec::new(),
            batched: None,
            construct: Arc::new(move |setup| Ok(Box::new(construct(setup)?))),
        }
    }

    /// A strategy that chooses for many games at once, which suits a neural network.
    ///
    /// `shoot` returns a cell for each position. Experiments give it hundreds at a time, and
    /// everything else one.
    pub fn batched(
        name: &str,
        about: &str,
        shoot: impl Fn(&[&Observation]) -> Result<Vec<Cell>, StrategyError> + Send + Sync + 'static,
    ) -> Self {
        Self::batched_by_game(name, about, move |positions, _| shoot(positions))
    }

    /// [`batched`](Self::batched), for a strategy that keeps something for each game.
    ///
    /// The positions of a batch change from call to call, so `shoot` also gets the number of each
    /// one's game. No two games of a strategy's run have the same number.
    pub fn batched_by_game(
        name: &str,
        about: &str,
        shoot: impl Fn(&[&Observation], &[u64]) -> Result<Vec<Cell>, StrategyError>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let batched = Batched { shoot: Arc::new(shoot), game: 0 };
        Self {
            batched: Some(batched.clone()),
            ..Self::new(name, about, move |_| Ok(batched.clone()))
        }
    }

    /// Raise this from 1 whenever the play changes, so that results of different play are never merged.
    #[must_use]
    pub fn revision(self, revision: u32) -> Self {
        Self { revision, ..self }
    }

    /// Declares that the strategy uses no randomness, so its mean over every layout is exact.
    #[must_use]
    pub fn deterministic(self) -> Self {
        Self { deterministic: true, ..self }
    }

    /// Declares that the strategy [`learn`](Strategy::learn)s. It is then built afresh for each
    /// match, and its view of the board is never turned.
    #[must_use]
    pub fn learns(self) -> Self {
        Self { learns: true, ..self }
    }

    /// Marks an outside program. Its revision is 0, since we cannot know when its play changes.
    pub(crate) fn bot(self) -> Self {
        Self { is_bot: true, revision: 0, ..self }
    }

    pub(crate) fn in_process(self) -> Self {
        Self { is_embedded: true, ..self }
    }

    /// Declares a parameter, which users set as `NAME:key=value`.
    #[must_use]
    pub fn parameter(mut self, name: &str, default: impl Display, about: &str) -> Self {
        let name = name.into();
        let default = default.to_string();
        let about = about.into();
        self.parameters.push(Parameter { name, default, about });
        self
    }

    /// Keeps a revision for the rules where play has not changed, so that stored runs can go on.
    pub(crate) fn earlier_revision(self, earlier_revision: fn(&Rules) -> Option<u32>) -> Self {
        Self { earlier_revision, ..self }
    }

    pub(crate) fn revision_under(&self, rules: &Rules) -> u32 {
        (self.earlier_revision)(rules).unwrap_or(self.revision)
    }

    pub(crate) fn draws_in_match(self) -> Self {
        Self { draws_in_match: true, ..self }
    }

    pub(crate) fn costly_unless(self, is_quick: fn(&Rules) -> bool) -> Self {
        Self { costly: true, is_quick, ..self }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What a strategy is built from: the rules and its parameters.
#[derive(Clone, Debug)]
pub struct Setup {
    pub(super) rules: Rules,
    pub(super) values: BTreeMap<String, String>,
    /// How many built strategies exist at once, over all threads. They share the memory for caches.
    pub(super) instances: usize,
    /// Whether an opponent will watch its play over several games.
    pub(crate) is_match: bool,
}

impl Setup {
    /// The rules of every game that the strategy will play.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The value that the user gave a parameter, or else its default.
    ///
    /// # Errors
    /// The value is not a `T`, or the entry declares no such parameter.
    pub fn parameter<T: FromStr>(&self, name: &str) -> Result<T, StrategyError> {
        let undeclared = || StrategyError::new(format!("parameter {name} is not declared"));
        let value = self.values.get(name).ok_or_else(undeclared)?;
        value.parse().map_err(|_| {
            let value = quoted(value);
            let kind = type_name::<T>();
            StrategyError::new(format!("{name} must be a value of type {kind}, not {value}"))
        })
    }

    /// A whole-number parameter that must lie in `range`.
    pub(crate) fn whole_number(
        &self,
        name: &str,
        range: std::ops::RangeInclusive<usize>,
    ) -> Result<usize, StrategyError> {
        self.parameter(name).ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let value = quoted(self.values.get(name).map_or("", String::as_str));
            let (least, most) = range.into_inner();
            StrategyError::new(format!(
                "{name} must be a whole number from {least} to {most}, not {value}"
            ))
        })
    }
}

type Shoot = dyn Fn(&[&Observation], &[u64]) -> Result<Vec<Cell>, StrategyError> + Send + Sync;

/// A strategy that chooses for many games at once.
#[derive(Clone)]
pub(crate) struct Batched {
    shoot: Arc<Shoot>,
    /// The number of its game, when it plays just one.
    game: u64,
}

impl Batched {
    /// How many games it plays side by side.
    pub const GAMES_AT_ONCE: u64 = 512;

    /// Returns a cell to fire at for each position.
    pub fn shoot_each(
        &self,
        positions: &[&Observation],
        games: &[u64],
    ) -> Result<Vec<Cell>, StrategyError> {
        let cells = catch_unwind(AssertUnwindSafe(|| (self.shoot)(positions, games)))
            .map_err(|_| StrategyError::panicked())??;
        if cells.len() != positions.len() {
            return Err(StrategyError::new(format!(
                "it gave {} shots for {} positions",
                cells.len(),
                positions.len()
            )));
        }
        Ok(cells)
    }
}

impl Strategy for Batched {
    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        Ok(self.shoot_each(&[seen], &[self.game])?[0])
    }

    fn set_game(&mut self, number: u64) {
        self.game = number;
    }
}
