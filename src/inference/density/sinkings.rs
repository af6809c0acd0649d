//! Guesses which hits belong to each sunk ship, where the answers do not say.

use super::afloat::Afloat;
use super::belief::Belief;
use super::lines::{HitLine, Lines};
use crate::board::{Direction, Ship, Shot};
use crate::cpu;

/// The most placements that a [`SinkingSearch`] tries.
const MAX_SINKING_TRIES: usize = 500;

/// A shot that sank a ship, with the lines of hits through it: across and down.
#[derive(Clone, Copy)]
struct Sinking {
    shot: Shot,
    lines: [HitLine; 2],
    /// The most cells that this sinking and the later ones can account for.
    most_cells: usize,
}

/// Returns true if `belief` is what a [`SinkingSearch`] would find, because it gives each sunk ship the
/// whole of the longer line of hits through its last shot. This test avoids most searches.
#[inline(always)]
pub(super) fn is_clearly_best(belief: &Belief, shots: &[Shot]) -> bool {
    let mut earlier_hits = Lines::default();
    let mut hits = 0;
    let mut most_sunk = 0;
    for &shot in shots {
        let cell = shot.cell();
        hits += usize::from(shot.is_hit());
        earlier_hits.insert_if(shot.is_hit(), cell);
        if shot.is_sunk() {
            let across = HitLine::new(&earlier_hits, shot, Direction::Across).hits();
            let down = HitLine::new(&earlier_hits, shot, Direction::Down).hits();
            if across == down {
                return false;
            }
            most_sunk += across.max(down);
        }
    }
    belief.open_hits().len() + most_sunk == hits && belief.is_plausible()
}

/// Searches for the plausible belief with the fewest open hits. Among equals, it prefers the one in
/// which the longest ships sank first.
///
/// It tries a placement for each sinking in turn, depth first. Its fields are kept from one search
/// to the next only to avoid allocations.
pub(super) struct SinkingSearch {
    /// The position with every hit open.
    all_open: Belief,
    sinkings: Vec<Sinking>,
    /// The ships that are being tried, one for each of the first sinkings.
    sunk: Vec<(Ship, Shot)>,
    trial: Belief,
    best: Belief,
    /// The number of hits that `best` gives to sunk ships, or 0 if none has been found.
    cells_to_beat: usize,
    tries_left: usize,
}

impl SinkingSearch {
    pub fn new(blank: &Belief) -> Self {
        Self {
            all_open: blank.clone(),
            sinkings: Vec::new(),
            sunk: Vec::new(),
            trial: blank.clone(),
            best: blank.clone(),
            cells_to_beat: 0,
            tries_left: 0,
        }
    }

    /// The best belief after these shots, given the `blank` one from before them.
    #[inline(never)]
    pub fn best_belief(&mut self, blank: &Belief, shots: &[Shot]) -> Option<&Belief> {
        cpu::fastest(
            #[inline(always)]
            || self.read(blank, shots),
        );
        self.cells_to_beat = 0;
        self.tries_left = MAX_SINKING_TRIES;
        self.choose(*blank.afloat(), 0);
        (self.cells_to_beat > 0).then_some(&self.best)
    }

    /// Sets `all_open` and `sinkings`.
    #[inline(always)]
    fn read(&mut self, blank: &Belief, shots: &[Shot]) {
        self.all_open.copy_from(blank);
        self.sinkings.clear();
        let mut earlier_hits = Lines::default();
        for &shot in shots {
            self.all_open.hit_or_miss(shot.cell(), shot.is_hit());
            earlier_hits.insert_if(shot.is_hit() & !shot.is_sunk(), shot.cell());
            if !shot.is_sunk() {
                continue;
            }
            let across = HitLine::new(&earlier_hits, shot, Direction::Across);
            let down = HitLine::new(&earlier_hits, shot, Direction::Down);
            let most_cells = shot.answer().sunk_length().unwrap_or(across.hits().max(down.hits()));
            for earlier in &mut self.sinkings {
                earlier.most_cells += most_cells;
            }
            self.sinkings.push(Sinking { shot, lines: [across, down], most_cells });
        }
    }

    /// Places a ship for each sinking that has none yet. Those placed so far cover `cells` hits.
    fn choose(&mut self, afloat: Afloat, cells: usize) {
        let Some(&sinking) = self.sinkings.get(self.sunk.len()) else {
            return cpu::fastest(
                #[inline(always)]
                || self.consider(cells),
            );
        };
        let answer = sinking.shot.answer();
        let most_later = self.sinkings.get(self.sunk.len() + 1).map_or(0, |next| next.most_cells);
        let mut previous = 0;
        for length in afloat.lengths_within(sinking.most_cells - most_later) {
            if cells + length + most_later <= self.cells_to_beat {
                return;
            }
            let is_repeat = std::mem::replace(&mut previous, length) == length;
            if is_repeat || answer.sunk_length().is_some_and(|announced| announced != length) {
                continue;
            }
            for line in sinking.lines {
                for ship in line.placements(length) {
                    let is_as_announced =
                        answer.sunk_ship().is_none_or(|announced| announced == ship);
                    let is_clear = self.sunk.iter().all(|(other, _)| !other.overlaps(ship));
                    if is_as_announced && is_clear && self.tries_left > 0 {
                        self.tries_left -= 1;
                        let mut rest = afloat;
                        rest.remove(length);
                        self.sunk.push((ship, sinking.shot));
                        self.choose(rest, cells + length);
                        self.sunk.pop();
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn consider(&mut self, cells: usize) {
        if cells <= self.cells_to_beat {
            return;
        }
        self.trial.copy_from(&self.all_open);
        self.trial.sink_all(&self.sunk);
        if self.trial.is_plausible() {
            self.best.copy_from(&self.trial);
            self.cells_to_beat = cells;
        }
    }
}
