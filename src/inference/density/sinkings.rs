//! Searches the ways to read a position's sinkings.

use super::afloat::Afloat;
use super::belief::Belief;
use super::lines::{HitLine, Lines};
use crate::board::{Answer, Direction, Ship, Shot};

/// The most placements that one search tries.
const SEARCH_LIMIT: usize = 500;

struct Sinking {
    shot: Shot,
    lines: [HitLine; 2],
    /// The most cells that this sinking and the later ones can account for.
    most_cells: usize,
}

/// Whether `belief` is sure to be the [`best_belief`], as it gives each sinking all of the longer
/// line of hits through it. That spares most searches.
#[inline(never)]
pub(super) fn is_clearly_best(belief: &Belief, shots: &[Shot]) -> bool {
    let mut wounds = Lines::default();
    let mut hits = 0;
    let mut most_sunk = 0;
    for &shot in shots {
        let cell = shot.cell();
        hits += usize::from(shot.is_hit());
        wounds.rows[cell.row()] |= u32::from(shot.is_hit()) << cell.column();
        wounds.columns[cell.column()] |= u32::from(shot.is_hit()) << cell.row();
        if shot.is_sunk() {
            let across = HitLine::new(&wounds, shot, Direction::Across).hits();
            let down = HitLine::new(&wounds, shot, Direction::Down).hits();
            if across == down {
                return false;
            }
            most_sunk += across.max(down);
        }
    }
    belief.open_hits().len() + most_sunk == hits && belief.is_plausible()
}

/// The plausible belief with the fewest open hits; among equals, the longest ships sank first.
#[inline(never)]
pub(super) fn best_belief(blank: &Belief, shots: &[Shot]) -> Option<Belief> {
    let mut all_open = blank.clone();
    all_open.reserve(shots.len());
    let mut wounds = Lines::default();
    let mut sinkings: Vec<Sinking> = Vec::with_capacity(blank.afloat().lengths().count());
    for &shot in shots {
        match shot.answer() {
            Answer::Miss => all_open.miss(shot.cell()),
            Answer::Hit | Answer::HitLength(_) => {
                all_open.hit(shot.cell());
                wounds.insert(shot.cell());
            }
            answer @ (Answer::Sunk | Answer::SunkLength(_) | Answer::SunkShip(_)) => {
                all_open.hit(shot.cell());
                let lines = Direction::BOTH.map(|direction| HitLine::new(&wounds, shot, direction));
                let most_cells =
                    answer.sunk_length().unwrap_or(lines[0].hits().max(lines[1].hits()));
                for earlier in &mut sinkings {
                    earlier.most_cells += most_cells;
                }
                sinkings.push(Sinking { shot, lines, most_cells });
            }
        }
    }
    let mut search = SinkingSearch {
        all_open: &all_open,
        sunk: Vec::with_capacity(sinkings.len()),
        best: None,
        cells_to_beat: 0,
        tries_left: SEARCH_LIMIT,
    };
    search.choose(&sinkings, *blank.afloat(), 0);
    search.best
}

/// Tries a placement for each sinking in turn, depth first.
struct SinkingSearch<'a> {
    /// The position with every hit open.
    all_open: &'a Belief,
    sunk: Vec<(Ship, Shot)>,
    best: Option<Belief>,
    cells_to_beat: usize,
    tries_left: usize,
}

impl SinkingSearch<'_> {
    fn choose(&mut self, sinkings: &[Sinking], afloat: Afloat, cells: usize) {
        let Some((sinking, later)) = sinkings.split_first() else { return self.consider(cells) };
        let answer = sinking.shot.answer();
        let most_later = later.first().map_or(0, |next| next.most_cells);
        let mut previous = 0;
        for length in afloat.lengths_within(sinking.most_cells - most_later) {
            if cells + length + most_later <= self.cells_to_beat {
                return;
            }
            let is_repeat = std::mem::replace(&mut previous, length) == length;
            if is_repeat || answer.sunk_length().is_some_and(|told| told != length) {
                continue;
            }
            for line in sinking.lines {
                for ship in line.placements(length) {
                    let is_as_told = answer.sunk_ship().is_none_or(|told| told == ship);
                    let is_clear = self.sunk.iter().all(|(other, _)| !other.overlaps(ship));
                    if is_as_told && is_clear && self.tries_left > 0 {
                        self.tries_left -= 1;
                        let mut rest = afloat;
                        rest.remove(length);
                        self.sunk.push((ship, sinking.shot));
                        self.choose(later, rest, cells + length);
                        self.sunk.pop();
                    }
                }
            }
        }
    }

    fn consider(&mut self, cells: usize) {
        let belief = self.all_open.after_sinking(&self.sunk);
        if cells > self.cells_to_beat && belief.is_plausible() {
            self.best = Some(belief);
            self.cells_to_beat = cells;
        }
    }
}
