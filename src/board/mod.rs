//! Cells, ships, rules, and the board that answers shots.

// Each file imports only from the files listed above it. The blank lines keep this order from
// being sorted by rustfmt.
mod cell;

mod ship;

mod shot;

mod notation;

mod error;

mod rules;

mod observation;

pub(crate) mod picture;

mod referee;
mod symmetry;

pub use cell::{Cell, Direction};
pub(crate) use cell::{Grid, MAX_SIDE, SLOTS};
pub(crate) use error::{BadRules, HasRemedy, Refit, Remedy};
pub use error::{LayoutError, PlacementError, RulesError, ShotError};
pub use notation::{Notation, NotationError};
pub use observation::{Mark, Observation};
pub use referee::Board;
pub use rules::Rules;
pub(crate) use ship::MAX_SHIPS;
pub use ship::{Layout, Ship};
pub use shot::{Announce, Answer, Shot};
pub(crate) use symmetry::Symmetry;
