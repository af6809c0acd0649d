//! A Battleship engine for solver experiments.
//!
//! - [`Board`] hides a fleet and answers shots, under any [`Rules`].
//! - A [`Strategy`] chooses shots from an [`Observation`], which never shows the fleet.
//! - A [`Dealer`] deals the [`Game`]s of a seed, and a [`Shooter`] is a strategy built by name.
//! - [`Odds`] counts exactly the layouts that fit a position.
//! - An [`Experiment`] plays strategies from a [`Catalog`] on the same seeded fleets, in parallel,
//!   and gives a [`Report`].
//! - A [`Tournament`] plays matches between entrants that hide as well as shoot, and rates them.
//! - An [`Exploit`] searches for the fleets that cost a strategy most.
//! - [`Solve`] proves how few shots best play needs, and a [`Review`] says where a strategy's go.
//! - `cli::main`, under the default feature `cli`, is the whole program with your strategies added.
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

// Logs, checkpoints and files have no caller but the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each group imports only from those above it, as docs/architecture.md lists them.
mod cpu;
mod text;

mod board;
mod rng;

mod strategy;

mod inference;

mod fleet;

#[path = "../strategies/mod.rs"]
mod strategies;

mod bot;

mod game;

mod stats;

mod report;

mod files;

mod run;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(test)]
mod fuzz;

pub use board::{
    Announce, Answer, Board, Cell, Direction, Layout, LayoutError, Mark, Notation, NotationError,
    Observation, PlacementError, Rules, RulesError, Ship, Shot, ShotError,
};
pub use bot::{Bot, BotSettings};
pub use files::ReadError;
pub use fleet::Placer;
pub use game::{Dealer, Game, Shooter};
pub use inference::{Odds, OddsCounter, OddsError};
pub use report::{
    Comparison, ExploitReport, Objective, Report, ReviewReport, SolveReport, StrategyResult,
    TournamentReport,
};
pub use rng::Rng;
pub use run::{
    Advice, Experiment, ExperimentError, Exploit, FleetSource, Review, RunFiles, Solve, Tournament,
};
pub use strategy::{Catalog, Debrief, Entry, Hider, Setup, Strategy, StrategyError};
