//! What a position implies: placement counts, exact odds, and best play.

mod bits;
mod certain;
mod density;
mod estimate;
mod evidence;
mod exact;
mod frame;
mod listing;
mod odds;
pub(crate) mod optimal;
mod placements;
mod position;
mod splits;
mod stencil;
mod work;

pub(crate) use bits::Bits;
pub(crate) use certain::Deductions;
pub(crate) use density::{Belief, PlacementCounts, Rows, Tracker};
pub(crate) use estimate::{Estimate, Estimator, KindOdds, Spacing, estimator};
pub(crate) use evidence::{Evidence, Explanation};
pub(crate) use exact::{Counter, Counts, LayoutIndex};
pub(crate) use frame::{Frame, with_board_size};
pub(crate) use listing::list_layouts;
pub use odds::{Odds, OddsCounter, OddsError};
pub(crate) use placements::{Placement, Placements, Starts, both, except, number_of};
pub(crate) use position::{Counted, Position, PositionError};
pub(crate) use work::{OutOfWork, Work};
