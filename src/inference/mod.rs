//! What the shots so far imply about the hidden fleet.
//!
//! There are three ways to find where the ships may be, from the fastest to the most precise:
//!
//! - [`density`] counts each ship's placements alone, and ignores the other ships.
//! - [`estimate`] also allows, approximately, for ships that block each other.
//! - [`exact`] counts whole layouts.
//!
//! The last two share one table of [`placements`], and the [`evidence`] of the shots.

mod bits;
mod deductions;
mod density;
mod estimate;
mod evidence;
mod exact;
mod floor;
mod lanes;
mod listing;
mod odds;
mod placements;
mod position;
mod solve;

pub(crate) use bits::Bits;
pub(crate) use deductions::Deductions;
pub(crate) use density::{Belief, PlacementCounts, RowBits, Tracker};
pub(crate) use estimate::{Crowding, Estimate, Estimator, KindOdds, Spacing, Weights};
pub(crate) use evidence::{Evidence, Explanation, Visitor};
pub(crate) use exact::{Counter, LayoutIndex};
pub(crate) use floor::Floor;
pub(crate) use lanes::{Padded, Plane, update};
pub(crate) use listing::list_layouts;
pub use odds::{Odds, OddsCounter, OddsError};
pub(crate) use placements::{Frame, Placement, Placements, Starts, with_board_size};
pub(crate) use position::{Interpretation, Position, PositionError, PositionOdds};
pub(crate) use solve::{Bounds, Endgame, SmallGame, Solution};

/// A budget: the steps that a computation may still take. A step is a few nanoseconds.
///
/// Limits count steps and not seconds, so that every machine gives up at the same point.
pub(crate) struct Work(pub u64);

/// A computation used up its [`Work`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OutOfWork;

impl Work {
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), OutOfWork> {
        self.0 = self.0.checked_sub(steps).ok_or(OutOfWork)?;
        Ok(())
    }
}
