//! Nearly exact odds for each kind of ship, under any rules and with a weight on each placement.
//!
//! An *explanation* is a way to place some ships so that they cover every hit. The other ships are
//! *unhit*. There are few explanations but very many layouts, so the work has three steps:
//!
//! 1. [`likely`] lists the explanations of the hits.
//! 2. [`propagation`] estimates where the unhit ships lie, without listing their layouts.
//! 3. [`mod@estimator`] weighs each explanation by the room that it leaves for those ships.
//!
//! On small and packed boards, [`packed`] gives the same figures exactly.

mod crowding;
mod estimator;
mod likely;
mod odds;
mod packed;
mod propagation;
mod weights;

pub(crate) use crowding::Crowding;
pub(crate) use estimator::{Estimator, Spacing};
pub(crate) use odds::{Estimate, KindOdds};
pub(crate) use weights::Weights;
