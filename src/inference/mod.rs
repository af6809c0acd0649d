//! What a position implies: placement counts, exact odds, and best play.

mod bits;
mod deductions;
mod density;
mod estimate;
mod evidence;
mod exact;
mod listing;
mod odds;
pub(crate) mod optimal;
mod placements;
mod position;
mod stencil;

pub(crate) use bits::Bits;
pub(crate) use deductions::Deductions;
pub(crate) use density::{Belief, PlacementCounts, Rows, Tracker};
pub(crate) use estimate::{Estimate, Estimator, KindOdds, Spacing, estimator};
pub(crate) use evidence::{Evidence, Explanation};
pub(crate) use exact::{Counter, Counts, LayoutIndex};
pub(crate) use listing::list_layouts;
pub use odds::{Odds, OddsCounter, OddsError};
pub(crate) use placements::{Frame, Placement, Placements, Starts, with_board_size};
pub(crate) use position::{Counted, Position, PositionError};

// Limits that count steps and not seconds, so that a refusal is reproducible.

/// The steps that a computation may still take. A step is a few nanoseconds.
pub(crate) struct Work(pub u64);

/// The limit was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OutOfWork;

impl Work {
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), OutOfWork> {
        self.0 = self.0.checked_sub(steps).ok_or(OutOfWork)?;
        Ok(())
    }
}
