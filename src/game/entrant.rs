//! The description of a player, from which each thread builds its own.

use super::Dealer;
use crate::strategy::{HiderEntry, StrategyConfig};

/// The placer of a bot that hides its own fleet.
pub(crate) const OWN: &str = "own";

/// A strategy and a placer, chosen and checked but not yet built.
#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub config: StrategyConfig,
    pub(super) placer: PlacerKind,
    /// Deals a random placer's fleets. For any other placer, deals a substitute when that one fails.
    pub(super) dealer: Dealer,
}

#[derive(Clone, Debug)]
pub(super) enum PlacerKind {
    /// Draws each fleet from the entrant's dealer.
    Random,
    /// Is built for each match, and may learn in it.
    Hider(HiderEntry),
    /// The bot that shoots also places.
    Own,
}

impl Entrant {
    /// An entrant whose fleets come from this dealer.
    pub fn new(config: StrategyConfig, dealer: Dealer) -> Self {
        Self { config, placer: PlacerKind::Random, dealer }
    }

    pub fn name(&self) -> &str {
        &self.config.name
    }

    pub fn placer_name(&self) -> &str {
        match &self.placer {
            PlacerKind::Random => self.dealer.fleets().name(),
            PlacerKind::Hider(entry) => &entry.name,
            PlacerKind::Own => OWN,
        }
    }

    pub fn placer_revision(&self) -> Option<u32> {
        match &self.placer {
            PlacerKind::Random => self.dealer.fleets().revision(),
            PlacerKind::Hider(entry) => entry.revision,
            PlacerKind::Own => None,
        }
    }

    /// Returns true if its strategy or its placer is told about each game of a match.
    pub fn learns(&self) -> bool {
        self.config.entry.learns || !matches!(self.placer, PlacerKind::Random)
    }

    /// Returns true if its strategy may remember earlier games. Any bot may.
    pub(super) fn has_memory(&self) -> bool {
        self.config.entry.learns || self.config.is_bot
    }
}
