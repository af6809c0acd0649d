//! Games, players and matches: how a player moves, fails and wins.

mod dealer;
mod duel;
mod entrant;
mod lockstep;
mod matches;
mod placers;
mod player;
mod resolver;
mod review;
mod shooter;
mod solo;
mod trial;

pub use dealer::Dealer;
pub(crate) use dealer::FIRST_PRACTICE_GAME;
pub(crate) use duel::{Duel, Side, winner};
pub(crate) use entrant::{Entrant, OWN};
pub(crate) use matches::Match;
pub(crate) use placers::{ListedPlacer, placers};
pub(crate) use player::{GameError, PLACING, Player};
pub(crate) use resolver::{ParameterList, Resolver, placer_in_contest, split_entrant, unique_name};
pub(crate) use review::{Judge, ReviewTally, Reviews, WeakMove};
pub use shooter::Shooter;
pub use solo::Game;
pub(crate) use trial::{TRIAL_GAMES, Trials};
