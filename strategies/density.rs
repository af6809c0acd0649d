//! The strategy `density`: fires at the cell that most placements of the ships afloat cover. While
//! a hit belongs to no sunk ship, only the placements through that hit count.

use crate::inference::{PlacementCounts, Tracker};
use crate::strategy::{Answered, SharedOpenings};
use crate::{Announce, Cell, Entry, Observation, Rng, Rules, Strategy, StrategyError};

pub fn entry() -> Entry {
    let about = "Counts the placements of the ships afloat over each cell";
    Entry::new("density", about, |setup| {
        Ok(SharedOpenings::small(PlacementCounter::new(setup.rules()), setup))
    })
    .revision(3)
    .earlier_revision(earlier_revision)
    .deterministic()
}

/// Revision 3 of `density` and of `parity` differs from 2 at two announcement levels only.
pub fn earlier_revision(rules: &Rules) -> Option<u32> {
    (!matches!(rules.announce(), Announce::None | Announce::HitLength)).then_some(2)
}

/// The strategy `density`. Stronger strategies fall back on it, since it can play any position.
pub struct PlacementCounter {
    tracker: Tracker,
    counts: PlacementCounts,
}

impl PlacementCounter {
    pub fn new(rules: &Rules) -> Self {
        Self { tracker: Tracker::new(rules), counts: PlacementCounts::new(rules) }
    }
}

impl Strategy for PlacementCounter {
    #[inline(always)]
    fn start(&mut self) {
        self.tracker.restart();
    }

    #[inline(always)]
    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        self.tracker.choose(
            seen,
            #[inline(always)]
            |belief, new_miss| {
                if belief.open_hits().is_empty() {
                    self.counts.densest_candidate(belief, new_miss)
                } else {
                    self.counts.densest_beside_hits(belief, seen)
                }
            },
        )
    }

    #[inline(always)]
    fn hear(&mut self, answered: Answered, seen: &Observation) {
        self.tracker.hear(answered.0, seen);
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;
    use crate::strategy::twins::{assert_same_shots, varied_rules};
    use crate::{Board, Mark, Ship};

    /// A slow, obvious version of the strategy. It needs rules under which each hit's ship is
    /// known: ships may not touch, and a sinking tells the ship's cells.
    fn plain_density(seen: &Observation) -> Cell {
        let covers = |ship: &Ship, cell| ship.overlaps(Ship::single(cell));
        let sunk: Vec<Ship> = seen.shots().iter().filter_map(|s| s.answer().sunk_ship()).collect();
        let open: Vec<Cell> = seen.hits().filter(|&h| !sunk.iter().any(|s| covers(s, h))).collect();
        let mut afloat = seen.rules().fleet().to_vec();
        for ship in &sunk {
            afloat.remove(afloat.iter().position(|&length| length == ship.length()).unwrap());
        }
        let mut ships: Vec<Ship> =
            afloat.iter().flat_map(|&n| seen.rules().placements(n)).collect();
        ships.retain(|ship| ship.cells().all(|cell| seen.mark(cell) != Some(Mark::Miss)));
        ships.retain(|ship| !sunk.iter().any(|other| other.touches(*ship)));
        ships.retain(|ship| open.iter().all(|&hit| covers(ship, hit)));
        let count = |cell| ships.iter().filter(|ship| covers(ship, cell)).count();
        if open.is_empty() {
            let colour = |cell: Cell| (cell.row() + cell.column()) % 2;
            return seen.unshot().min_by_key(|&cell| (Reverse(count(cell)), colour(cell))).unwrap();
        }
        let beside = seen.unshot().filter(|cell| cell.sides().iter().any(|s| open.contains(s)));
        beside.max_by_key(|&cell| count(cell)).unwrap()
    }

    #[test]
    fn it_plays_as_its_plain_twin() {
        for rules in varied_rules() {
            let rules = rules.with_touch(false).with_announce(Announce::Cells);
            assert_same_shots(&rules, PlacementCounter::new(&rules), |board: &mut Board, _| {
                while !board.all_sunk() {
                    board.shoot(plain_density(board.observation())).unwrap();
                }
            });
        }
    }
}
