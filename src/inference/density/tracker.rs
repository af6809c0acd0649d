//! Keeps a [`Belief`] up to date, and revises it when a guess about a sunk ship proves wrong.
//!
//! Where ships touch, a sinking may not show which hits belong to the sunk ship. The tracker takes
//! the guess that leaves the fewest hits open, and searches again if that guess offers no shot.
//! Where no sinking is announced, it guesses which hits make up *finished* ships.

use super::afloat::Afloat;
use super::belief::Belief;
use super::lines::{HitLine, Lines, reach};
use crate::board::{Announce, Answer, Cell, Direction, Observation, Rules, Ship, Shot};
use crate::strategy::StrategyError;

pub(crate) struct Tracker {
    /// The belief before the first shot.
    blank: Belief,
    belief: Belief,
    /// The position with every hit open, kept only if no sinking is announced.
    all_open: Option<Box<Belief>>,
    shots_read: usize,
    /// True if a shot was chosen on `belief`, and it has not changed since.
    is_belief_used: bool,
    /// The latest shot, if it missed and is the only change to `belief` since a shot was chosen.
    new_miss: Option<Cell>,
}

impl Tracker {
    pub fn new(rules: &Rules) -> Self {
        let is_silent = rules.announce() == Announce::None;
        Self {
            all_open: if is_silent { Some(Box::new(Belief::new(rules))) } else { None },
            blank: Belief::new(rules),
            belief: Belief::new(rules),
            shots_read: 0,
            is_belief_used: false,
            new_miss: None,
        }
    }

    #[inline]
    pub fn restart(&mut self) {
        self.belief.copy_from(&self.blank);
        if let Some(all_open) = &mut self.all_open {
            all_open.copy_from(&self.blank);
        }
        self.shots_read = 0;
        self.is_belief_used = false;
        self.new_miss = None;
    }

    /// Reads the latest shot of `seen` as soon as it is answered, which is faster than in
    /// [`choose`](Self::choose). A sinking is left for later, since it may have ended the game.
    #[inline(always)]
    pub fn hear(&mut self, shot: Shot, seen: &Observation) {
        if !shot.is_sunk() && seen.only_shot_after(self.shots_read).is_some() {
            self.read(shot);
        }
    }

    /// Reads any new shots, and lets `pick` choose a cell on the belief. If it finds none, tries
    /// other beliefs.
    ///
    /// The belief depends only on the shots, and not on earlier calls. If just one miss has changed
    /// it since `pick` last saw it, `pick` is given that cell too.
    #[inline(always)]
    pub fn choose(
        &mut self,
        seen: &Observation,
        mut pick: impl FnMut(&Belief, Option<Cell>) -> Option<Cell>,
    ) -> Result<Cell, StrategyError> {
        while let Some(&shot) = seen.shots().get(self.shots_read) {
            self.read(shot);
            if shot.is_sunk() {
                self.read_sinking(&seen.shots()[..self.shots_read]);
            }
        }
        let picked = pick(&self.belief, self.new_miss.take());
        self.is_belief_used = picked.is_some();
        match picked {
            Some(cell) => Ok(cell),
            None => self.reconsider(seen, &mut pick).ok_or_else(StrategyError::no_cell_left),
        }
    }

    #[inline(always)]
    fn read(&mut self, shot: Shot) {
        self.shots_read += 1;
        self.new_miss = None;
        if self.all_open.is_some() {
            self.read_unannounced(shot);
        } else if shot.is_hit() {
            self.belief.hit(shot.cell());
        } else {
            self.miss(shot.cell());
        }
        self.is_belief_used = false;
    }

    #[inline(always)]
    fn miss(&mut self, cell: Cell) {
        self.belief.miss(cell);
        self.new_miss = Some(cell).filter(|_| self.is_belief_used);
    }

    /// Reads a shot under rules that announce no sinking.
    #[inline(never)]
    fn read_unannounced(&mut self, shot: Shot) {
        let Some(all_open) = &mut self.all_open else { return };
        let cell = shot.cell();
        if shot.is_hit() {
            all_open.hit(cell);
        } else {
            all_open.miss(cell);
        }
        if shot.is_hit() || cell.sides().iter().any(|&side| all_open.open.contains(side)) {
            self.belief = without_finished_ships(all_open);
        } else {
            self.miss(cell);
        }
    }

    /// Guesses which ship the last of `shots` sank. If hits stay open, looks for a better guess.
    #[inline(always)]
    fn read_sinking(&mut self, shots: &[Shot]) {
        let shot = shots[shots.len() - 1];
        if let Some(ship) = shot.answer().sunk_ship() {
            self.belief.sink(ship, shot);
            return;
        }
        let longest = self.belief.longest_sunk_ship(shot);
        if let Some(ship) = longest {
            self.belief.sink(ship, shot);
        }
        if (longest.is_none() || !self.belief.open_hits().is_empty())
            && !is_clearly_best(&self.belief, shots)
            && let Some(better) = best_belief(&self.blank, shots)
        {
            self.belief = better;
        }
    }

    /// Finds a shot when the current belief offers none: by another belief, or else beside any hit,
    /// or else anywhere.
    #[cold]
    fn reconsider(
        &self,
        seen: &Observation,
        pick: &mut dyn FnMut(&Belief, Option<Cell>) -> Option<Cell>,
    ) -> Option<Cell> {
        let is_unshot = |&cell: &Cell| seen.is_unshot(cell);
        let retried = match &self.all_open {
            Some(all_open) => pick(&without_finished_ships(all_open), None)
                .or_else(|| pick(all_open, None))
                .or_else(|| pick(&all_open.without_open_hits(), None)),
            None => best_belief(&self.blank, seen.shots()).and_then(|belief| pick(&belief, None)),
        };
        retried
            .or_else(|| self.belief.open_hits().iter().flat_map(|hit| hit.sides()).find(is_unshot))
            .or_else(|| seen.hits().flat_map(Cell::sides).find(is_unshot))
            .or_else(|| seen.unshot().next())
    }
}

/// The most placements that [`best_belief`] tries.
const MAX_SINKING_TRIES: usize = 500;

/// A shot that sank a ship, with the lines of hits through it: across and down.
struct Sinking {
    shot: Shot,
    lines: [HitLine; 2],
    /// The most cells that this sinking and the later ones can account for.
    most_cells: usize,
}

/// Returns true if `belief` is sure to be the [`best_belief`], because it gives each sunk ship the
/// whole of the longer line of hits through its last shot. This test avoids most searches.
#[inline(never)]
fn is_clearly_best(belief: &Belief, shots: &[Shot]) -> bool {
    let mut earlier_hits = Lines::default();
    let mut hits = 0;
    let mut most_sunk = 0;
    for &shot in shots {
        let cell = shot.cell();
        hits += usize::from(shot.is_hit());
        earlier_hits.rows[cell.row()] |= u32::from(shot.is_hit()) << cell.column();
        earlier_hits.columns[cell.column()] |= u32::from(shot.is_hit()) << cell.row();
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
#[inline(never)]
fn best_belief(blank: &Belief, shots: &[Shot]) -> Option<Belief> {
    let mut all_open = blank.clone();
    all_open.reserve(shots.len());
    let mut earlier_hits = Lines::default();
    let mut sinkings: Vec<Sinking> = Vec::with_capacity(blank.afloat().lengths().count());
    for &shot in shots {
        match shot.answer() {
            Answer::Miss => all_open.miss(shot.cell()),
            Answer::Hit | Answer::HitLength(_) => {
                all_open.hit(shot.cell());
                earlier_hits.insert(shot.cell());
            }
            answer @ (Answer::Sunk | Answer::SunkLength(_) | Answer::SunkShip(_)) => {
                all_open.hit(shot.cell());
                let lines =
                    Direction::BOTH.map(|direction| HitLine::new(&earlier_hits, shot, direction));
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
        tries_left: MAX_SINKING_TRIES,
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
    /// The number of hits that `best` gives to sunk ships.
    cells_to_beat: usize,
    tries_left: usize,
}

impl SinkingSearch<'_> {
    /// Places a ship for each of `sinkings`. The ships placed so far cover `cells` hits.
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

/// The most placements that [`without_finished_ships`] tries.
const MAX_FINISHED_TRIES: usize = 300;

/// Guesses which hits are finished ships, under rules that announce no sinking.
///
/// It searches for the plausible belief with the fewest open hits, and among equals prefers to
/// finish the longest ships. A ship may be finished if its line of hits cannot grow, or if every
/// longer ship is finished.
fn without_finished_ships(all_open: &Belief) -> Belief {
    let lengths: Vec<usize> = all_open.afloat().lengths().collect();
    // If ships may not touch, the first guess is the best, and needs one try for each ship.
    let tries_left = if all_open.touch { MAX_FINISHED_TRIES } else { lengths.len() };
    let mut search = FinishedSearch { all_open, best: all_open.clone(), tries_left };
    search.choose(all_open, &lengths, 0);
    search.best
}

/// Tries each ship in turn as finished at some placement, and then as afloat, depth first.
struct FinishedSearch<'a> {
    all_open: &'a Belief,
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
                    && (longest_afloat <= length || self.cannot_grow(ship))
                {
                    self.tries_left -= 1;
                    let mut rest = belief.clone();
                    rest.mark_finished(ship);
                    self.choose(&rest, shorter, longest_afloat);
                }
            }
        }
        // Leave this ship afloat, with the others of its length. Finishing one of those in its
        // place would only repeat a case that was tried above.
        let same_length = shorter.iter().take_while(|&&other| other == length).count();
        self.choose(belief, &shorter[same_length..], longest_afloat.max(length));
    }

    /// Returns true if no candidate cell could extend the line of hits under `ship`.
    fn cannot_grow(&self, ship: Ship) -> bool {
        let is_closed = |direction| {
            let ends = self.all_open.line_ends(ship.start(), direction);
            ends.iter().all(|end| !self.all_open.is_candidate(end.cell))
        };
        is_closed(ship.direction()) && (ship.length() > 1 || is_closed(Direction::Down))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;
    use crate::strategy::twins::random_board;

    fn open_hits_when_unannounced(fleet: &[usize], shots: &str) -> String {
        let rules = Rules::new(10, 10, fleet).unwrap().with_announce(Announce::None);
        let mut seen = Observation::new(&rules);
        for shot in shots.split(' ') {
            seen.record(shot.parse().unwrap()).unwrap();
        }
        let mut tracker = Tracker::new(&rules);
        tracker.choose(&seen, |_, _| seen.unshot().next()).unwrap();
        format!("{:?}", tracker.belief.open_hits())
    }

    #[test]
    fn a_line_that_cannot_grow_is_taken_for_a_ship() {
        let open = open_hits_when_unannounced;
        assert_eq!(open(&[3, 2], "A1=hit A2=hit"), "[A1, A2]");
        assert_eq!(open(&[3, 2], "A1=hit A2=hit A3=miss"), "[]");
        assert_eq!(open(&[3, 2], "A1=hit A2=hit A3=hit"), "[]");
        assert_eq!(open(&[3, 3], "A1=hit A2=hit A3=miss"), "[A1, A2]");
        assert_eq!(open(&[3, 1], "A1=hit A2=miss"), "[A1]");
        assert_eq!(open(&[3, 1], "A1=hit A2=miss B1=miss"), "[]");
    }

    #[test]
    fn a_skipped_search_would_have_changed_nothing() {
        let mut rng = Rng::new(1);
        let mut skipped = 0;
        for announce in [Announce::Sunk, Announce::Length] {
            let rules = Rules::new(6, 6, &[4, 3, 3, 2]).unwrap().with_announce(announce);
            let mut tracker = Tracker::new(&rules);
            for _ in 0..200 {
                let mut board = random_board(&rules, &mut rng);
                tracker.restart();
                while !board.all_sunk() {
                    let seen = board.observation();
                    let pick = |belief: &Belief, _| belief.best_line_end().or(seen.unshot().next());
                    let cell = tracker.choose(seen, pick).unwrap();
                    let is_sinking = seen.shots().last().is_some_and(|shot| shot.is_sunk());
                    if is_sinking && is_clearly_best(&tracker.belief, seen.shots()) {
                        let best = best_belief(&tracker.blank, seen.shots()).unwrap();
                        assert_eq!(best.open_hits(), tracker.belief.open_hits());
                        assert_eq!(best.free.rows.0, tracker.belief.free.rows.0);
                        skipped += 1;
                    }
                    board.shoot(cell).unwrap();
                }
            }
        }
        assert!(skipped > 100, "{skipped}");
    }
}
