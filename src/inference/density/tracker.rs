//! Keeps a belief up to date, and revises it when a sinking proves to have been misread.
//!
//! Where ships touch, a sinking may not tell which hits were the sunk ship's. The tracker believes
//! what leaves the fewest hits open, and thinks again once that one leads nowhere. Where no sinking
//! is told, it guesses which hits are finished ships.

use super::belief::Belief;
use super::finished::without_finished_ships;
use super::sinkings::{best_belief, is_clearly_best};
use crate::board::{Announce, Cell, Observation, Rules, Shot};
use crate::strategy::StrategyError;

pub(crate) struct Tracker {
    blank: Belief,
    belief: Belief,
    /// The position with every hit open, kept only if no sinking is announced.
    all_open: Option<Box<Belief>>,
    shots_read: usize,
    /// Whether `belief` is the last one that was picked on.
    is_picked_on: bool,
    /// The one miss by which it differs from that, if so.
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
            is_picked_on: false,
            new_miss: None,
        }
    }

    #[inline]
    pub fn restart(&mut self) {
        self.belief.copy(&self.blank);
        if let Some(all_open) = &mut self.all_open {
            all_open.copy(&self.blank);
        }
        self.shots_read = 0;
        self.is_picked_on = false;
        self.new_miss = None;
    }

    /// Reads the latest shot of `seen` early. A sinking can wait, as it may have ended the game.
    #[inline(always)]
    pub fn hear(&mut self, shot: Shot, seen: &Observation) {
        if !shot.is_sunk() && seen.only_shot_after(self.shots_read).is_some() {
            self.read(shot);
        }
    }

    /// The shot that `pick` chooses on the best belief where it finds one.
    ///
    /// The belief depends on the shots alone, not on when or whether this was called before.
    /// If just one miss has changed it since `pick` last saw it, `pick` is told that cell too.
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
        self.is_picked_on = picked.is_some();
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
        self.is_picked_on = false;
    }

    #[inline(always)]
    fn miss(&mut self, cell: Cell) {
        self.belief.miss(cell);
        self.new_miss = Some(cell).filter(|_| self.is_picked_on);
    }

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

    #[cold]
    fn reconsider(
        &self,
        seen: &Observation,
        pick: &mut dyn FnMut(&Belief, Option<Cell>) -> Option<Cell>,
    ) -> Option<Cell> {
        let is_unshot = |&cell: &Cell| seen.is_unshot(cell);
        let second_thought = match &self.all_open {
            Some(all_open) => pick(&without_finished_ships(all_open), None)
                .or_else(|| pick(all_open, None))
                .or_else(|| pick(&all_open.without_open_hits(), None)),
            None => best_belief(&self.blank, seen.shots()).and_then(|belief| pick(&belief, None)),
        };
        second_thought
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
    fn a_spared_search_would_have_changed_nothing() {
        let mut rng = Rng::new(1);
        let mut spared = 0;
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
                        spared += 1;
                    }
                    board.shoot(cell).unwrap();
                }
            }
        }
        assert!(spared > 100, "{spared}");
    }
}
