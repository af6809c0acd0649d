//! Cells, ships, rules, and the board that answers shots.

// Each file imports only from those above it.
mod cell;

mod ship;

mod shot;

mod error;

mod rules;

mod observation;

pub(crate) mod picture;

mod referee;
mod symmetry;

pub use cell::{Cell, Direction, NotationError};
pub(crate) use cell::{Grid, SLOTS};
pub(crate) use error::{BadRules, LayoutError, Refit, Remedied, Remedy};
pub use error::{PlacementError, RulesError, ShotError};
pub use observation::{Mark, Observation};
pub use referee::Board;
pub use rules::Rules;
pub use ship::{Layout, Ship};
pub use shot::{Announce, Answer, Shot};
pub(crate) use symmetry::Symmetry;

/// One row for each letter of the alphabet.
pub(crate) const MAX_SIDE: usize = 26;
pub(crate) const MAX_SHIPS: usize = 32;
