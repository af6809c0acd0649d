//! Works out which hits make up *finished* ships, under rules that announce no sinking.

use super::belief::Belief;
use super::lines::reach;
use crate::board::{Direction, Ship};

/// Marks the ships that must be finished, where ships may not touch. There a line of hits is one
/// ship, and it is finished if no longer ship afloat has room there.
#[inline(always)]
pub(super) fn mark_lone_ships(belief: &mut Belief) {
    let mut next = 0;
    while let Some(&hit) = belief.open_hits().get(next) {
        next += 1;
        let is_down = belief.open.has_neighbour(hit, Direction::Down);
        let direction = if is_down { Direction::Down } else { Direction::Across };
        let [first, _] = belief.line_ends(hit, direction);
        let mut room = belief.room(hit, direction);
        if first.hits == 1 {
            room = room.max(belief.room(hit, Direction::Down));
        }
        if belief.afloat().lengths_within(room).next() == Some(first.hits)
            && let Some(ship) = Ship::new(first.cell.step(direction, 1), first.hits, direction)
        {
            belief.mark_finished(ship);
            // With one ship fewer afloat, an earlier line may be finished too.
            next = 0;
        }
    }
}

/// Returns true if no candidate cell could extend the line of hits under `ship`.
fn cannot_grow(belief: &Belief, ship: Ship) -> bool {
    let is_closed = |direction| {
        let ends = belief.line_ends(ship.start(), direction);
        ends.iter().all(|end| !belief.is_candidate(end.cell))
    };
    is_closed(ship.direction()) && (ship.length() > 1 || is_closed(Direction::Down))
}

/// The most placements that [`guess_finished_ships`] tries.
const MAX_TRIES: usize = 300;

/// Guesses which hits are finished ships, where ships may touch.
///
/// It searches for the plausible belief with the fewest open hits, and among equals prefers to
/// finish the longest ships. A ship may be finished if its line of hits cannot grow, or if every
/// longer ship is finished.
pub(super) fn guess_finished_ships(all_open: &Belief) -> Belief {
    // A ship of one cell may be anywhere, so nearly every cell must be shot. Trying those beside the
    // hits first then costs nothing, while a wrong guess would cost much.
    let has_singles = all_open.afloat().shortest() == Some(1);
    if has_singles && all_open.best_line_end().is_some() {
        return all_open.clone();
    }
    let lengths: Vec<usize> = all_open.afloat().lengths().collect();
    let mut search =
        FinishedSearch { all_open, has_singles, best: all_open.clone(), tries_left: MAX_TRIES };
    search.choose(all_open, &lengths, 0);
    search.best
}

/// Tries each ship in turn as finished at some placement, and then as afloat, depth first.
struct FinishedSearch<'a> {
    all_open: &'a Belief,
    has_singles: bool,
    best: Belief,
    tries_left: usize,
}

impl FinishedSearch<'_> {
    /// Decides the ships with these `lengths`. `longest_afloat` is the longest ship that was left
    /// afloat so far, or 0.
    fn choose(&mut self, belief: &Belief, lengths: &[usize], longest_afloat: usize) {
        let fewest_open = belief.open_hits().len().saturating_sub(lengths.iter().sum());
        let Some((&length, shorter)) = lengths.split_first() else {
            if fewest_open < self.best.open_hits().len() && belief.is_plausible() {
                self.best.copy_from(belief);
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
                    && (longest_afloat <= length || cannot_grow(self.all_open, ship))
                {
                    self.tries_left -= 1;
                    let mut rest = belief.clone();
                    rest.mark_finished(ship);
                    self.doubt(ship, &mut rest);
                    self.choose(&rest, shorter, longest_afloat);
                }
            }
        }
        // Leave this ship afloat, with the others of its length. Finishing one of those in its
        // place would only repeat a case that was tried above.
        let same_length = shorter.iter().take_while(|&&other| other == length).count();
        self.choose(belief, &shorter[same_length..], longest_afloat.max(length));
    }

    /// Lets the ships afloat still lie over the ends of a finished ship, since it may really be a
    /// shorter one that touches another.
    fn doubt(&self, ship: Ship, belief: &mut Belief) {
        for cell in ship.cells() {
            if self.has_singles || cell == ship.start() || cell == ship.end() {
                belief.free.insert(cell);
            }
        }
    }
}
