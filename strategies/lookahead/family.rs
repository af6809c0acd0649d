//! The *families* of rules. Good play differs between them, so each has a network of its own.

use super::network::Network;
use crate::inference::Crowding;
use crate::{Announce, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(all(feature = "train", feature = "cli"), derive(clap::ValueEnum))]
pub enum Family {
    /// Ships may touch, and sinkings are announced
    Touching,
    /// Ships may touch, and no sinking is announced
    Silent,
    /// Ships may not touch
    Apart,
    /// Ships have little room, on a board small enough for exact odds
    Packed,
}

impl Family {
    /// Returns `None` for a crowded fleet that has no exact odds.
    pub fn of(rules: &Rules) -> Option<Self> {
        let crowding = Crowding::of(rules);
        if crowding.is_packed {
            Some(Self::Packed)
        } else if crowding.is_crowded() {
            None
        } else if !rules.touch() {
            Some(Self::Apart)
        } else if rules.announce() == Announce::None {
            Some(Self::Silent)
        } else {
            Some(Self::Touching)
        }
    }

    /// The network that ships with the program. `docs/lookahead.md` says how to remake it.
    pub fn network(self) -> Network {
        Network::from_bytes(match self {
            Self::Touching => include_bytes!("weights/touching.bin"),
            Self::Silent => include_bytes!("weights/silent.bin"),
            Self::Apart => include_bytes!("weights/apart.bin"),
            Self::Packed => include_bytes!("weights/packed.bin"),
        })
    }
}
