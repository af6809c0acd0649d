//! Cells, ships, rules, and the board that answers shots.

mod answer;
mod cell;
mod error;
mod grid;
mod layout;
mod legality;
mod observation;
pub(crate) mod picture;
mod referee;
mod remedy;
mod rules;
mod ship;
mod shot;
mod symmetry;

pub use answer::Answer;
pub use cell::Cell;
pub(crate) use cell::SLOTS;
pub(crate) use error::BadRules;
pub use error::{NotationError, PlacementError, RulesError, ShotError};
pub(crate) use grid::Grid;
pub use layout::Layout;
pub(crate) use legality::LayoutError;
pub use observation::{Mark, Observation};
pub use referee::Board;
pub(crate) use remedy::{Refit, Remedied, Remedy};
pub use rules::{Announce, Rules};
pub use ship::{Direction, Ship};
pub use shot::Shot;
pub(crate) use symmetry::Symmetry;

/// One row for each letter of the alphabet.
pub(crate) const MAX_SIDE: usize = 26;
pub(crate) const MAX_SHIPS: usize = 32;
