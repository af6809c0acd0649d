//! Guesses which hits are finished ships, under rules that announce no sinking.

use super::belief::Belief;
use super::lines::reach;
use crate::board::{Direction, Ship};

/// The most readings that one search tries.
const SEARCH_LIMIT: usize = 300;

/// The plausible belief with the fewest open hits; among equals, the longest ships are finished.
///
/// A ship may be finished if its line of hits cannot grow, or if every longer ship is finished.
pub(super) fn without_finished_ships(all_open: &Belief) -> Belief {
    let lengths: Vec<usize> = all_open.afloat().lengths().collect();
    // Where ships lie apart the first reading is the best, and it takes a try for each ship.
    let tries_left = if all_open.touch { SEARCH_LIMIT } else { lengths.len() };
    let mut search = FinishedSearch { all_open, best: all_open.clone(), tries_left };
    search.choose(all_open, &lengths, 0);
    search.best
}

/// Takes each ship in turn to be finished somewhere, or else afloat, depth first.
struct FinishedSearch<'a> {
    all_open: &'a Belief,
    best: Belief,
    tries_left: usize,
}

impl FinishedSearch<'_> {
    /// `passed_over` is the longest length so far that was left afloat, or 0.
    fn choose(&mut self, belief: &Belief, lengths: &[usize], passed_over: usize) {
        let fewest_open = belief.open_hits().len().saturating_sub(lengths.iter().sum());
        let Some((&length, shorter)) = lengths.split_first() else {
            if fewest_open < self.best.open_hits().len() && belief.is_plausible() {
                self.best.copy(belief);
            }
            return;
        };
        for &start in belief.open_hits() {
            for direction in Direction::BOTH {
                if fewest_open >= self.best.open_hits().len() || self.tries_left == 0 {
                    return;
                }
                let (hits, index) = belief.open.through(start, direction);
                if reach(hits, index).1 + 1 >= length
                    && let Some(ship) = Ship::new(start, length, direction)
                    && ship.direction() == direction
                    && (passed_over <= length || self.cannot_grow(ship))
                {
                    self.tries_left -= 1;
                    let mut rest = belief.clone();
                    rest.write_off(ship);
                    self.choose(&rest, shorter, passed_over);
                }
            }
        }
        // If this ship is afloat, so may be the rest of its length: the other orders were tried.
        let alike = shorter.iter().take_while(|&&other| other == length).count();
        self.choose(belief, &shorter[alike..], passed_over.max(length));
    }

    fn cannot_grow(&self, ship: Ship) -> bool {
        let is_closed = |direction| {
            let ends = self.all_open.line_ends(ship.start(), direction);
            ends.iter().all(|end| !self.all_open.is_water(end.cell))
        };
        is_closed(ship.direction()) && (ship.length() > 1 || is_closed(Direction::Down))
    }
}
