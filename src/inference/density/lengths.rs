//! Follows up hits under rules that tell the length of the ship that each hit struck.

use super::belief::Belief;
use super::lines::{HitLine, Lines, reach};
use crate::board::{Answer, Cell, Direction, MAX_SIDE, Ship, Shot};

/// A placement counts this many times more for each further hit that it explains.
const HIT_FACTOR: u64 = 32;

/// The open hits on ships of this length.
fn open_hits_of(belief: &Belief, shots: &[Shot], length: usize) -> Lines {
    let mut hits = Lines::default();
    for shot in shots {
        if shot.answer().length() == Some(length) && belief.open.contains(shot.cell()) {
            hits.insert(shot.cell());
        }
    }
    hits
}

/// The ship that the last of `shots` sank, if the open hits of its length hold one.
pub(super) fn sunk_ship(belief: &Belief, shots: &[Shot]) -> Option<Ship> {
    let shot = *shots.last()?;
    let length = shot.answer().sunk_length()?;
    let hits = open_hits_of(belief, shots, length);
    let lines = Direction::BOTH.map(|direction| HitLine::new(&hits, shot, direction));
    lines.into_iter().flat_map(|line| line.placements(length)).next()
}

impl Belief {
    /// Chooses the cell that the most placements cover, among those of the latest open hit's length
    /// that lie over that hit. Returns `None` if there is no such placement, or no length was told.
    pub fn best_by_length(&self, shots: &[Shot]) -> Option<Cell> {
        let &hit = self.open_hits().last()?;
        let shot = shots.iter().rfind(|shot| shot.cell() == hit)?;
        let Answer::HitLength(length) = shot.answer() else { return None };
        let length = usize::from(length);
        let own_hits = open_hits_of(self, shots, length);
        let mut best = None;
        for direction in Direction::BOTH {
            let (own, index) = own_hits.through(hit, direction);
            let others = self.open.through(hit, direction).0 & !own;
            let (before, after) = reach(self.free.through(hit, direction).0 & !others, index);
            let mut counts = [0; MAX_SIDE];
            for start in index - before.min(length - 1)..=index {
                if start + length <= index + 1 + after {
                    let explained = (own >> start & ((1 << length) - 1)).count_ones();
                    for count in &mut counts[start..start + length] {
                        *count += HIT_FACTOR.pow(explained.min(10));
                    }
                }
            }
            for (at, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                let cell = hit.step(direction, at as isize - index as isize);
                // The hunt breaks ties toward A1, so here the later cell has more left to show.
                if self.is_candidate(cell) {
                    best = best.max(Some((count, cell)));
                }
            }
        }
        best.map(|(_, cell)| cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Announce, Observation};
    use crate::inference::Tracker;
    use crate::rng::Rng;
    use crate::strategy::twins::{random_board, varied_rules};

    /// The slow twin: the weight of the placements over the latest open hit and this cell.
    fn plain_weight(belief: &Belief, seen: &Observation, cell: Cell) -> u64 {
        let length_at =
            |cell| seen.shots().iter().find(|shot| shot.cell() == cell)?.answer().length();
        let hit = *belief.open_hits().last().unwrap();
        let length = length_at(hit).unwrap();
        let mut weight = 0;
        for ship in seen.rules().placements(length) {
            let is_possible = |own| {
                belief.is_candidate(own)
                    || belief.open.contains(own) && length_at(own) == Some(length)
            };
            let covers = |cell| ship.overlaps(Ship::single(cell));
            if covers(hit) && covers(cell) && ship.cells().all(is_possible) {
                let hits = ship.cells().filter(|&own| belief.open.contains(own)).count();
                weight += HIT_FACTOR.pow(hits.min(10) as u32);
            }
        }
        weight
    }

    #[test]
    fn the_chosen_cell_has_the_most_weight_by_listing_the_placements() {
        let mut rng = Rng::new(1);
        let mut checked = 0;
        for rules in varied_rules() {
            let rules = rules.with_announce(Announce::HitLength);
            let mut board = random_board(&rules, &mut rng);
            let mut tracker = Tracker::new(&rules);
            while !board.all_sunk() {
                let seen = board.observation();
                let pick = |belief: &Belief, _| {
                    let Some(cell) = belief.best_by_length(seen.shots()) else {
                        return seen.unshot().next();
                    };
                    let weight = |cell| plain_weight(belief, seen, cell);
                    assert_eq!(seen.unshot().map(weight).max(), Some(weight(cell)), "{seen:?}");
                    checked += 1;
                    Some(cell)
                };
                let cell = tracker.choose(seen, pick).unwrap();
                board.shoot(cell).unwrap();
            }
        }
        assert!(checked > 20, "{checked}");
    }
}
