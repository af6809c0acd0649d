//! Deals the games of a seed.

use std::fmt;
use std::sync::Arc;

use super::Game;
use crate::board::{Layout, Rules, RulesError};
use crate::fleet::{Fleets, Placer};

/// Practice games are numbered from here, far beyond the last game of any run.
pub(crate) const FIRST_PRACTICE_GAME: u64 = 1 << 62;

/// Deals any game of one seed, just as an [`Experiment`](crate::Experiment) plays it.
///
/// Making one can take a second under crowded rules. Cloning it, and dealing, are quick.
///
/// ```
/// use battleship_lab::{Dealer, Placer, Rules};
///
/// let dealer = Dealer::new(&Rules::default(), Placer::Uniform, 42)?;
/// assert_eq!(dealer.deal(7).layout(), dealer.deal(7).layout());
/// assert_ne!(dealer.deal(7).layout(), dealer.with_seed(43).deal(7).layout());
/// # Ok::<(), battleship_lab::RulesError>(())
/// ```
#[derive(Clone)]
pub struct Dealer {
    fleets: Arc<Fleets>,
    seed: u64,
}

impl Dealer {
    /// A dealer whose fleets `placer` hides.
    ///
    /// # Errors
    /// The fleet does not fit, or the placer cannot draw it.
    pub fn new(rules: &Rules, placer: Placer, seed: u64) -> Result<Self, RulesError> {
        Ok(Self::of(Fleets::drawn(rules, placer)?, seed))
    }

    pub(crate) fn of(fleets: Fleets, seed: u64) -> Self {
        Self { fleets: Arc::new(fleets), seed }
    }

    /// The dealer of another seed.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { fleets: Arc::clone(&self.fleets), seed }
    }

    /// A dealer for games that are never scored, which are numbered from [`FIRST_PRACTICE_GAME`].
    /// They tell a shooter nothing about the fleets of any run.
    pub(crate) fn for_practice(&self) -> Result<Self, RulesError> {
        if self.fleets.games().is_none() {
            return Ok(self.with_seed(0));
        }
        Self::new(self.rules(), Placer::Uniform, 0)
    }

    /// Game `number`, from 0, before its first shot.
    pub fn deal(&self, number: u64) -> Game {
        let mut game = Game::new(self.rules());
        self.redeal(number, &mut game);
        game
    }

    /// Replaces `game` with game `number`, which is quicker than dealing a new one.
    pub fn redeal(&self, number: u64, game: &mut Game) {
        if game.observation().rules() != self.rules() {
            *game = Game::new(self.rules());
        }
        let fleet = self.fleet_of(number);
        self.fleets.with(self.seed, fleet, |ships| game.reset(ships, self.seed, number));
    }

    /// The fleet of game `number`.
    pub fn layout(&self, number: u64) -> Layout {
        self.fleets.layout(self.seed, self.fleet_of(number))
    }

    /// How many games it has, or `None` if its fleets are drawn and so never run out. Later games
    /// have the same fleets again.
    pub fn games(&self) -> Option<u64> {
        self.fleets.games()
    }

    fn fleet_of(&self, number: u64) -> u64 {
        self.games().map_or(number, |games| number % games)
    }

    pub(crate) fn rules(&self) -> &Rules {
        self.fleets.rules()
    }

    pub(crate) fn fleets(&self) -> &Fleets {
        &self.fleets
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }
}

/// Shows no seed, which may be a contest's secret.
impl fmt::Debug for Dealer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dealer").field("rules", self.rules()).finish_non_exhaustive()
    }
}
