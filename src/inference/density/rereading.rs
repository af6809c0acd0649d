//! Searches the ways to read a position's sinkings.

use super::afloat::Afloat;
use super::chart::Chart;
use super::lines::{Lines, Span};
use crate::board::{Answer, Direction, Ship, Shot};

/// The most wrecks that one search tries.
const SEARCH_LIMIT: usize = 500;

struct Sinking {
    shot: Shot,
    spans: [Span; 2],
    /// The most cells that this sinking and the later ones can account for.
    most_cells: usize,
}

/// The plausible reading with the fewest open hits, and the longest early wrecks among equals.
#[inline(never)]
pub(super) fn best_reading(blank: &Chart, shots: &[Shot]) -> Option<Chart> {
    let (mut unread, mut wounds, mut sinkings) = (blank.clone(), Lines::default(), Vec::new());
    for &shot in shots {
        match shot.answer() {
            Answer::Miss => unread.miss(shot.cell()),
            Answer::Hit => {
                unread.hit(shot.cell());
                wounds.insert(shot.cell());
            }
            answer => {
                unread.hit(shot.cell());
                let spans = Direction::BOTH.map(|direction| Span::new(&wounds, shot, direction));
                let most_cells =
                    answer.sunk_length().unwrap_or(spans[0].hits().max(spans[1].hits()));
                sinkings
                    .iter_mut()
                    .for_each(|earlier: &mut Sinking| earlier.most_cells += most_cells);
                sinkings.push(Sinking { shot, spans, most_cells });
            }
        }
    }
    let (wrecks, tries_left) = (Vec::new(), SEARCH_LIMIT);
    let mut search = Search { unread: &unread, wrecks, best: None, cells_to_beat: 0, tries_left };
    search.choose(&sinkings, *blank.afloat(), 0);
    search.best
}

struct Search<'a> {
    /// The position with every hit open.
    unread: &'a Chart,
    wrecks: Vec<(Ship, Shot)>,
    best: Option<Chart>,
    cells_to_beat: usize,
    tries_left: usize,
}

impl Search<'_> {
    fn choose(&mut self, sinkings: &[Sinking], afloat: Afloat, cells: usize) {
        let Some((sinking, later)) = sinkings.split_first() else { return self.consider(cells) };
        let (answer, mut previous) = (sinking.shot.answer(), 0);
        for length in afloat.lengths() {
            if cells + length + later.first().map_or(0, |next| next.most_cells)
                <= self.cells_to_beat
            {
                return;
            }
            let is_repeat = std::mem::replace(&mut previous, length) == length;
            if is_repeat || answer.sunk_length().is_some_and(|told| told != length) {
                continue;
            }
            for span in sinking.spans {
                for ship in span.wrecks(length) {
                    let is_as_told = !matches!(answer, Answer::SunkShip(told) if told != ship);
                    let is_clear = self.wrecks.iter().all(|(wreck, _)| !wreck.overlaps(ship));
                    if is_as_told && is_clear && self.tries_left > 0 {
                        self.tries_left -= 1;
                        let mut rest = afloat;
                        rest.remove(length);
                        self.wrecks.push((ship, sinking.shot));
                        self.choose(later, rest, cells + length);
                        self.wrecks.pop();
                    }
                }
            }
        }
    }

    fn consider(&mut self, cells: usize) {
        let mut chart = self.unread.clone();
        self.wrecks.iter().for_each(|&(ship, shot)| chart.sink(ship, shot));
        if cells > self.cells_to_beat && chart.is_plausible() {
            (self.best, self.cells_to_beat) = (Some(chart), cells);
        }
    }
}
