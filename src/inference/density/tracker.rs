//! Keeps a [`Belief`] up to date, and revises it when a guess about a sunk ship proves wrong.
//!
//! Where ships touch, a sinking may not show which hits belong to the sunk ship. The tracker takes
//! the guess that leaves the fewest hits open, and searches again if that guess offers no shot.
//! Where no sinking is announced, it guesses which hits make up *finished* ships.

use super::belief::Belief;
use super::finished::{guess_finished_ships, mark_lone_ships};
use super::lengths;
use super::sinkings::{SinkingSearch, is_clearly_best};
use crate::board::{Announce, Cell, Observation, Rules, Shot};
use crate::cpu;
use crate::strategy::StrategyError;

pub(crate) struct Tracker {
    /// The belief before the first shot.
    blank: Belief,
    belief: Belief,
    announce: Announce,
    /// The position with every hit open, kept only if ships may touch and no sinking is announced.
    all_open: Option<Box<Belief>>,
    search: Box<SinkingSearch>,
    shots_read: usize,
    /// True if a shot was chosen on `belief`, and it has not changed since.
    is_belief_used: bool,
    /// The latest shot, if it missed and is the only change to `belief` since a shot was chosen.
    new_miss: Option<Cell>,
}

impl Tracker {
    pub fn new(rules: &Rules) -> Self {
        let must_guess = rules.announce() == Announce::None && rules.touch();
        Self {
            announce: rules.announce(),
            all_open: if must_guess { Some(Box::new(Belief::new(rules))) } else { None },
            blank: Belief::new(rules),
            belief: Belief::new(rules),
            search: Box::new(SinkingSearch::new(&Belief::new(rules))),
            shots_read: 0,
            is_belief_used: false,
            new_miss: None,
        }
    }

    #[inline(always)]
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
        if self.announce == Announce::None {
            self.read_unannounced(shot);
        } else if !self.is_belief_used || !self.belief.open_hits().is_empty() {
            self.belief.hit_or_miss(shot.cell(), shot.is_hit());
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
        let cell = shot.cell();
        let Some(all_open) = &mut self.all_open else {
            if shot.is_hit() {
                self.belief.hit(cell);
            } else if self.belief.open_hits().is_empty() {
                return self.miss(cell);
            } else {
                self.belief.miss(cell);
            }
            return mark_lone_ships(&mut self.belief);
        };
        if shot.is_hit() {
            all_open.hit(cell);
        } else {
            all_open.miss(cell);
        }
        if shot.is_hit() || cell.sides().iter().any(|&side| all_open.open.contains(side)) {
            self.belief = guess_finished_ships(all_open);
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
        if self.announce == Announce::HitLength
            && let Some(ship) = lengths::sunk_ship(&self.belief, shots)
        {
            self.belief.sink(ship, shot);
            return;
        }
        let longest = self.belief.longest_sunk_ship(shot);
        if let Some(ship) = longest {
            self.belief.sink(ship, shot);
        }
        if longest.is_none() || !self.belief.open_hits().is_empty() {
            self.revise(shots);
        }
    }

    #[inline(never)]
    fn revise(&mut self, shots: &[Shot]) {
        cpu::fastest(
            #[inline(always)]
            || {
                if !is_clearly_best(&self.belief, shots)
                    && let Some(better) = self.search.best_belief(&self.blank, shots)
                {
                    self.belief.copy_from(better);
                }
            },
        );
    }

    /// Finds a shot when the current belief offers none: by another belief, or else beside any hit,
    /// or else anywhere.
    #[cold]
    fn reconsider(
        &mut self,
        seen: &Observation,
        pick: &mut dyn FnMut(&Belief, Option<Cell>) -> Option<Cell>,
    ) -> Option<Cell> {
        let is_unshot = |&cell: &Cell| seen.is_unshot(cell);
        let retried = match &self.all_open {
            Some(all_open) => pick(&guess_finished_ships(all_open), None)
                .or_else(|| pick(all_open, None))
                .or_else(|| pick(&all_open.without_open_hits(), None)),
            None => {
                self.search.best_belief(&self.blank, seen.shots()).and_then(|it| pick(it, None))
            }
        };
        retried
            .or_else(|| self.belief.open_hits().iter().flat_map(|hit| hit.sides()).find(is_unshot))
            .or_else(|| seen.hits().flat_map(Cell::sides).find(is_unshot))
            .or_else(|| seen.unshot().next())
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
                        let best =
                            tracker.search.best_belief(&tracker.blank, seen.shots()).unwrap();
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
