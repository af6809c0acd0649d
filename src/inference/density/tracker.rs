//! Keeps a belief up to date, and revises it when a sinking proves to have been misread.
//!
//! Where ships touch, a sinking may not tell which hits were the sunk ship's. The tracker believes
//! what leaves the fewest hits open, and thinks again once that one leads nowhere.

use super::belief::Belief;
use super::sinkings::best_belief;
use crate::board::{Announce, Cell, Observation, Rules, Shot};
use crate::strategy::StrategyError;

pub(crate) struct Tracker {
    blank: Belief,
    belief: Belief,
    shots_read: usize,
    /// Whether `belief` is the last one that was picked on.
    is_picked_on: bool,
}

impl Tracker {
    pub fn new(rules: &Rules) -> Self {
        Self {
            blank: Belief::new(rules),
            belief: Belief::new(rules),
            shots_read: 0,
            is_picked_on: false,
        }
    }

    #[inline]
    pub fn restart(&mut self) {
        self.belief.copy(&self.blank);
        self.shots_read = 0;
        self.is_picked_on = false;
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
        let only_shot = seen.only_shot_after(self.shots_read);
        let new_miss = only_shot.filter(|shot| self.is_picked_on && !shot.is_hit()).map(Shot::cell);
        if let Some(shot) = only_shot {
            self.read(shot, seen);
        } else {
            std::hint::cold_path();
            while let Some(&shot) = seen.shots().get(self.shots_read) {
                self.read(shot, seen);
            }
        }
        let picked = pick(&self.belief, new_miss);
        self.is_picked_on = picked.is_some();
        match picked {
            Some(cell) => Ok(cell),
            None => self.reconsider(seen, &mut pick).ok_or_else(StrategyError::no_cell_left),
        }
    }

    #[inline(always)]
    fn read(&mut self, shot: Shot, seen: &Observation) {
        self.shots_read += 1;
        if !shot.is_hit() {
            self.belief.miss(shot.cell());
            return;
        }
        self.belief.hit(shot.cell());
        if shot.is_sunk() {
            self.read_sinking(&seen.shots()[..self.shots_read]);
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
        let other_belief = if seen.rules().announce() == Announce::None {
            Some(self.belief.without_open_hits())
        } else {
            best_belief(&self.blank, seen.shots())
        };
        other_belief
            .and_then(|belief| pick(&belief, None))
            .or_else(|| self.belief.open_hits().iter().flat_map(|hit| hit.sides()).find(is_unshot))
            .or_else(|| seen.hits().flat_map(Cell::sides).find(is_unshot))
            .or_else(|| seen.unshot().next())
    }
}
