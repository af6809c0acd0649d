//! Which ships and layouts the rules allow.

use thiserror::Error;

use super::{MAX_SHIPS, PlacementError, Refit, Remedied, Remedy, Rules, Ship};
use crate::text::joined;

/// Why a whole layout is illegal.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{fault}")]
pub(crate) struct LayoutError {
    fault: Illegality,
    remedy: Remedy,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
enum Illegality {
    #[error("its ships have lengths {}, but the fleet is {}", joined(.0, ","), joined(.1, ","))]
    Lengths(Vec<usize>, Vec<usize>),
    #[error("{0} is illegal: {1}")]
    Ship(Ship, PlacementError),
}

impl Remedied for LayoutError {
    fn remedy(&self) -> Option<Remedy> {
        Some(self.remedy.clone())
    }
}

impl Rules {
    /// Whether `ship` may join the ships already `placed`.
    pub(crate) fn admit(&self, ship: Ship, placed: &[Ship]) -> Result<(), PlacementError> {
        let wanted = self.fleet().iter().filter(|&&length| length == ship.length()).count();
        if placed.iter().filter(|other| other.length() == ship.length()).count() >= wanted {
            return Err(PlacementError::NotInFleet(ship.length()));
        }
        if !self.contains(ship.end()) {
            return Err(PlacementError::OffBoard);
        }
        if let Some(&other) = placed.iter().find(|other| other.overlaps(ship)) {
            return Err(PlacementError::Overlaps(other));
        }
        match placed.iter().find(|other| !self.touch() && other.touches(ship)) {
            Some(&other) => Err(PlacementError::Touches(other)),
            None => Ok(()),
        }
    }

    /// The lengths still to place, longest first.
    pub(crate) fn unplaced(&self, placed: &[Ship]) -> Vec<usize> {
        let mut lengths = self.fleet().to_vec();
        for ship in placed {
            if let Some(index) = lengths.iter().position(|&length| length == ship.length()) {
                lengths.remove(index);
            }
        }
        lengths
    }

    pub(crate) fn check_layout(&self, ships: &[Ship]) -> Result<(), LayoutError> {
        let Some(fault) = self.illegality(ships) else { return Ok(()) };
        let mut width = self.width();
        let mut height = self.height();
        for ship in ships {
            width = width.max(ship.end().column() + 1);
            height = height.max(ship.end().row() + 1);
        }
        Err(LayoutError { fault, remedy: self.refit(ships, width, height) })
    }

    fn illegality(&self, ships: &[Ship]) -> Option<Illegality> {
        let other_lengths = || {
            let mut lengths: Vec<usize> = ships.iter().map(|ship| ship.length()).collect();
            lengths.sort_unstable_by(|a, b| b.cmp(a));
            lengths.truncate(MAX_SHIPS + 1);
            Illegality::Lengths(lengths, self.fleet().to_vec())
        };
        for (index, &ship) in ships.iter().enumerate() {
            match self.admit(ship, &ships[..index]) {
                Ok(()) => {}
                Err(PlacementError::NotInFleet(_)) => return Some(other_lengths()),
                Err(why) => return Some(Illegality::Ship(ship, why)),
            }
        }
        (ships.len() < self.fleet().len()).then(other_lengths)
    }

    /// The changes that would make these ships legal on a board of this size: none, if none would.
    pub(crate) fn refit(&self, ships: &[Ship], width: usize, height: usize) -> Remedy {
        let lengths: Vec<usize> = ships.iter().map(|ship| ship.length()).collect();
        let any_pair = |meets: fn(Ship, Ship) -> bool| {
            (0..ships.len())
                .any(|later| ships[..later].iter().any(|&ship| meets(ship, ships[later])))
        };
        let mut refit = Refit::default();
        if let Ok(fitting) = Self::new(width, height, &lengths)
            && !any_pair(Ship::overlaps)
        {
            refit = self.changes_to(&fitting);
            refit.touch = !self.touch() && any_pair(Ship::touches);
        }
        Remedy::Refit(refit)
    }

    /// The size and the fleet of `other`, where they differ from these.
    pub(crate) fn changes_to(&self, other: &Self) -> Refit {
        let size = (other.width(), other.height());
        Refit {
            size: (size != (self.width(), self.height())).then_some(size),
            fleet: (other.fleet() != self.fleet()).then(|| other.fleet().to_vec()),
            touch: false,
        }
    }
}
