//! Which ships and layouts the rules allow.

use super::{Cell, Layout, MAX_SHIPS, PlacementError, Rules, Ship};
use crate::text::joined;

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
            lengths.iter().position(|&length| length == ship.length()).map(|at| lengths.remove(at));
        }
        lengths
    }

    /// Checks a whole layout. The message names the flags under which it would be legal.
    pub(crate) fn check_layout(&self, ships: &[Ship]) -> Result<(), String> {
        let fault = |(index, &ship)| self.admit(ship, &ships[..index]).err().map(|why| (ship, why));
        let cause = match ships.iter().enumerate().find_map(fault) {
            None if ships.len() == self.fleet().len() => return Ok(()),
            None | Some((_, PlacementError::NotInFleet(_))) => {
                let lengths =
                    Layout::new(ships).ships().iter().map(|s| s.length()).collect::<Vec<_>>();
                let lengths = joined(lengths.iter().take(MAX_SHIPS + 1), ",");
                format!(
                    "its ships have lengths {lengths}, but the fleet is {}",
                    joined(self.fleet(), ",")
                )
            }
            Some((ship, why)) => format!("{ship} is illegal: {why}"),
        };
        let reach = |axis: fn(Cell) -> usize, side| {
            ships.iter().map(|s| axis(s.end()) + 1).fold(side, usize::max)
        };
        let size = (reach(Cell::column, self.width()), reach(Cell::row, self.height()));
        Err(format!("{cause}; {}", self.fix_for(ships, size)))
    }

    /// How to play these ships on a board of this width and height, in words.
    pub(crate) fn fix_for(&self, ships: &[Ship], (width, height): (usize, usize)) -> String {
        let lengths: Vec<usize> = ships.iter().map(|ship| ship.length()).collect();
        let any_pair = |meets: fn(Ship, Ship) -> bool| {
            (0..ships.len())
                .any(|later| ships[..later].iter().any(|&ship| meets(ship, ships[later])))
        };
        let Some(fitting) =
            Self::new(width, height, &lengths).ok().filter(|_| !any_pair(Ship::overlaps))
        else {
            return "correct it".into();
        };
        let flags = [
            ((width, height) != (self.width(), self.height()), format!("--size {width}x{height}")),
            (fitting.fleet() != self.fleet(), format!("--fleet {}", joined(fitting.fleet(), ","))),
            (!self.touch() && any_pair(Ship::touches), "--touch".into()),
        ];
        format!("correct it, or use {}", joined(flags.iter().filter(|f| f.0).map(|f| &f.1), " "))
    }
}
