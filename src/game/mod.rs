//! One seeded game, dealt and played; strategies by name; advice; a duel.

mod dealer;
mod duel;
mod lineup;
mod review;
mod shooter;
mod solo;

pub use dealer::Dealer;
pub(crate) use duel::{Duel, Side};
pub(crate) use lineup::{Lineup, ParameterList};
pub(crate) use review::{Review, WeakMove};
pub use shooter::Shooter;
pub use solo::Game;
