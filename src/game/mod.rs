//! One seeded game, dealt and played; strategies by name; advice; a duel; a match.

mod bout;
mod dealer;
mod duel;
mod entrant;
mod lineup;
mod review;
mod seat;
mod shooter;
mod solo;

pub(crate) use bout::{Bout, play_match};
pub use dealer::Dealer;
pub(crate) use dealer::FIRST_PRACTICE_GAME;
pub(crate) use duel::{Duel, Side};
pub(crate) use entrant::{Entrant, OWN, split_entrant};
pub(crate) use lineup::{Lineup, ParameterList};
pub(crate) use review::{Review, WeakMove};
pub(crate) use seat::{PLACING, Seat, TRIAL_GAMES};
pub use shooter::Shooter;
pub use solo::Game;
