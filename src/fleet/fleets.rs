//! The fleet of each game of a run.

use sha2::{Digest, Sha256};

use super::samplers::Sampler;
use super::{Placer, Prior, posterior};
use crate::board::{
    BadRules, Cell, Layout, MAX_SHIPS, Observation, Remedy, Rules, RulesError, Ship, Symmetry,
};
use crate::inference::{Counter, LayoutIndex, OddsError, Position, PositionError};
use crate::text::{grouped, hexadecimal};

/// The most layouts that an exhaustive run plays.
const MAX_EXHAUSTIVE: u128 = 1_000_000_000;

/// Gives each game its fleet. The fleets are drawn, listed in full, or read from a file.
pub(crate) struct Fleets {
    rules: Rules,
    source: Supply,
}

enum Supply {
    Drawn {
        placer: Placer,
        sampler: Box<dyn Sampler>,
    },
    /// Layouts that fit a position.
    Posterior(Box<dyn Sampler>),
    Every(LayoutIndex),
    /// The ships of a file's layouts, one layout after another.
    Stored(Vec<Ship>),
}

impl Fleets {
    /// Fleets that a placer draws at random. Fails if it cannot draw any under these rules.
    pub fn drawn(rules: &Rules, placer: Placer) -> Result<Self, RulesError> {
        Self::following(rules, placer, placer.prior(rules))
    }

    /// Like [`drawn`](Self::drawn), with this prior in place of the placer's own.
    pub fn following(rules: &Rules, placer: Placer, prior: Prior) -> Result<Self, RulesError> {
        Ok(Self::new(rules, Supply::Drawn { placer, sampler: placer.sampler(rules, prior)? }))
    }

    /// Fleets that fit a position, each drawn with the same chance.
    pub fn fitting(position: &Position) -> Result<Self, PositionError> {
        Ok(Self::new(position.seen().rules(), Supply::Posterior(posterior::sampler(position)?)))
    }

    /// Every legal layout once. Fails if there are none, or too many to play.
    pub fn exhaustive(rules: &Rules) -> Result<Self, RulesError> {
        let refuse = |why: &str| {
            let limit = grouped(MAX_EXHAUSTIVE);
            let cause = format!("an exhaustive run plays at most {limit} layouts, and {why}");
            RulesError::from(BadRules::NoFleets(cause, Remedy::Sample))
        };
        let empty = Observation::new(rules);
        let too_many = "these rules have too many to number";
        let counts = Counter::new(rules, Counter::PER_SHOT).count(&empty);
        match counts.map_err(|_| refuse(too_many))?.layouts {
            0 => Err(BadRules::NoFleets(OddsError::NoLayout.to_string(), Remedy::MoreRoom).into()),
            1..=MAX_EXHAUSTIVE => {
                let index = LayoutIndex::new(&empty, &|_| true).map_err(|_| refuse(too_many))?;
                Ok(Self::new(rules, Supply::Every(index)))
            }
            layouts => Err(refuse(&format!("these rules have {}", grouped(layouts)))),
        }
    }

    /// Fleets from a file. `ships` holds legal layouts, one after another.
    pub fn stored(rules: &Rules, ships: Vec<Ship>) -> Self {
        Self::new(rules, Supply::Stored(ships))
    }

    /// Each of these legal layouts in each of these views.
    pub fn turned<'a>(
        rules: &Rules,
        layouts: impl Iterator<Item = &'a [Ship]>,
        views: &[Symmetry],
    ) -> Self {
        let mut ships = Vec::new();
        for layout in layouts.map(Layout::new) {
            for view in views {
                ships.extend(view.layout(&layout).ships());
            }
        }
        Self::stored(rules, ships)
    }

    fn new(rules: &Rules, source: Supply) -> Self {
        Self { rules: rules.clone(), source }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of fleets, or `None` if they are drawn and so never run out.
    pub fn games(&self) -> Option<u64> {
        match &self.source {
            Supply::Drawn { .. } | Supply::Posterior(_) => None,
            Supply::Every(index) => Some(index.layouts() as u64),
            Supply::Stored(ships) => Some((ships.len() / self.rules.fleet().len()) as u64),
        }
    }

    /// The name that the result document gives as its `placer`.
    pub fn name(&self) -> &'static str {
        match self.source {
            Supply::Drawn { placer, .. } => placer.name(),
            Supply::Posterior(_) => "posterior",
            Supply::Every(_) => "exhaustive",
            Supply::Stored(_) => "boards",
        }
    }

    /// The placer whose distribution these fleets follow, if there is one.
    pub fn placer(&self) -> Option<Placer> {
        match self.source {
            Supply::Drawn { placer, .. } => Some(placer),
            Supply::Every(_) => Some(Placer::Uniform),
            Supply::Posterior(_) | Supply::Stored(_) => None,
        }
    }

    /// The placer's revision, if it has one.
    pub fn revision(&self) -> Option<u32> {
        self.placer()?.revision()
    }

    /// A hash of the fleets of a file, which does not depend on the file's format.
    pub fn hash(&self) -> Option<String> {
        let Supply::Stored(ships) = &self.source else { return None };
        let mut hasher = Sha256::new();
        for (start, end) in ships.iter().map(|ship| (ship.start(), ship.end())) {
            hasher.update([start.row(), start.column(), end.row(), end.column()].map(|n| n as u8));
        }
        Some(hexadecimal(&hasher.finalize()))
    }

    /// Calls `use_ships` with the fleet of a game, whose number must be below
    /// [`games`](Self::games).
    #[inline(always)]
    pub fn with<T>(&self, seed: u64, game: u64, use_ships: impl FnOnce(&[Ship]) -> T) -> T {
        let count = self.rules.fleet().len();
        let ships = &mut [Ship::single(Cell::at(0, 0)); MAX_SHIPS][..count];
        match &self.source {
            Supply::Drawn { sampler, .. } | Supply::Posterior(sampler) => {
                sampler.draw(seed, game, ships)
            }
            Supply::Every(index) => index.layout(game.into(), ships),
            Supply::Stored(all) => ships.copy_from_slice(&all[game as usize * count..][..count]),
        }
        use_ships(ships)
    }

    pub fn layout(&self, seed: u64, game: u64) -> Layout {
        self.with(seed, game, |ships| Layout::new(ships))
    }
}
