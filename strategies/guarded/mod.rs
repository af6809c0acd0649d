//! The strategy `guarded`: plays for the least mean against the fleet that is worst for it.
//!
//! `docs/guarded.md` explains the method.

mod hazards;
mod hedger;
mod solved;
#[cfg(feature = "train")]
pub mod train;
mod turned;

use self::hedger::Hedger;
pub use self::solved::Searches;
use self::solved::Solved;
use self::turned::TurnedParity;
use crate::fleet::surroundings::read_table;
use crate::inference::Endgame;
use crate::{Cell, Entry, Observation, Rng, Rules, Strategy, StrategyError};

pub fn entry() -> Entry {
    let searches = Searches::default();
    let about = "Mixes its shots, to be hard to exploit";
    Entry::new("guarded", about, move |setup| Ok(Guarded::new(setup.rules(), &searches)))
        .costly_unless(|rules| (Endgame::MAX_CELLS + 1..=200).contains(&rules.area()))
}

pub struct Guarded {
    solved: Solved,
    /// Plays the games that are too large to solve.
    unsolved: Box<dyn Strategy>,
}

impl Guarded {
    pub fn new(rules: &Rules, searches: &Searches) -> Self {
        let unsolved: Box<dyn Strategy> = if TurnedParity::suits(rules) {
            Box::new(TurnedParity::new(rules))
        } else if rules.touch() {
            Box::new(Hedger::new(rules, read_table(include_bytes!("weights/touching.bin"))))
        } else {
            Box::new(Hedger::new(rules, read_table(include_bytes!("weights/apart.bin"))))
        };
        Self { solved: Solved::new(rules, searches.clone()), unsolved }
    }
}

impl Strategy for Guarded {
    fn start(&mut self) {
        self.solved.start();
        self.unsolved.start();
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        match self.solved.shot(seen, rng) {
            Some(cell) => Ok(cell),
            None => self.unsolved.shoot(seen, rng),
        }
    }
}
