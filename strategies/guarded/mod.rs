//! The strategy `guarded`: plays for the least mean against the fleet that is worst for it.
//!
//! `docs/guarded.md` explains the method.

mod hazards;
mod hedger;
mod solved;
#[cfg(feature = "train")]
pub mod train;

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use self::hedger::Hedger;
use self::solved::{Mixture, Solved};
use crate::fleet::surroundings::read_table;
use crate::inference::Endgame;
use crate::{Cell, Entry, Observation, Rng, Rules, Strategy, StrategyError};

/// The result of the search under each set of rules, so that all threads share one.
pub type Searches = Mutex<HashMap<Rules, Option<Mixture>>>;

pub fn entry() -> Entry {
    let searches = Searches::default();
    let about = "Mixes its shots, to be hard to exploit";
    Entry::new("guarded", about, move |setup| Ok(Guarded::new(setup.rules(), &searches)))
        .costly_unless(|rules| (Endgame::MAX_CELLS + 1..=200).contains(&rules.area()))
}

pub struct Guarded {
    solved: Option<Solved>,
    hedger: Hedger,
}

impl Guarded {
    pub fn new(rules: &Rules, searches: &Searches) -> Self {
        let hedger = Hedger::new(rules, read_table(include_bytes!("weights.bin")));
        let mut searches = searches.lock().unwrap_or_else(PoisonError::into_inner);
        let mixture = searches.entry(rules.clone()).or_insert_with(|| solved::search(rules));
        Self { solved: mixture.clone().map(|mixture| Solved::new(rules, mixture)), hedger }
    }
}

impl Strategy for Guarded {
    fn start(&mut self) {
        self.hedger.start();
        if let Some(solved) = &mut self.solved {
            solved.start();
        }
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        match self.solved.as_mut().and_then(|solved| solved.shot(seen, rng)) {
            Some(cell) => Ok(cell),
            None => self.hedger.shoot(seen, rng),
        }
    }
}
