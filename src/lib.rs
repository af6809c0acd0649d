//! A Battleship engine for solver experiments.
//!
//! - [`Board`] hides a fleet and answers shots, under any [`Rules`].
//! - A [`Strategy`] chooses shots from an [`Observation`], which never shows the fleet.
//! - [`Odds`] counts exactly the layouts that fit a position.
//! - An [`Experiment`] plays strategies from a [`Catalog`] on the same seeded fleets, in parallel,
//!   and gives a [`Report`].
//! - [`cli::main`] is the whole `battleship` program, with your strategies added.
//!
//! ```
//! use battleship_lab::*;
//!
//! /// Fires at every cell in reading order.
//! struct Sweep;
//!
//! impl Strategy for Sweep {
//!     fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
//!         seen.unshot().next().ok_or_else(|| StrategyError::new("no cell is left"))
//!     }
//! }
//!
//! let report = Experiment::new(&Rules::default())
//!     .catalog(Catalog::default().with(Entry::new("sweep", "Reading order", |_| Ok(Sweep))))
//!     .strategy("sweep")
//!     .strategy("hunt")
//!     .games(1000)
//!     .run()?;
//! assert!(report.results()[0].mean() > report.results()[1].mean());
//! # Ok::<(), ExperimentError>(())
//! ```

// Each module imports only from those above it: see docs/architecture.md.
mod cpu;
mod text;

mod board;
mod rng;

mod strategy;

mod inference;

#[path = "../strategies/mod.rs"]
mod strategies;

mod bot;
mod fleet;
mod game;
mod stats;

mod report;

mod experiment;
mod files;

pub mod cli;

#[cfg(test)]
mod fuzz;

pub use board::{
    Announce, Answer, Board, Cell, Direction, Layout, Mark, NotationError, Observation,
    PlacementError, Rules, RulesError, Ship, Shot, ShotError,
};
pub use experiment::{Experiment, ExperimentError};
pub use fleet::Placer;
pub use inference::{Odds, OddsCounter, OddsError};
pub use report::{Comparison, Report, StrategyResult};
pub use rng::Rng;
pub use strategy::{Catalog, Entry, Setup, Strategy, StrategyError};
