//! Keeps a chart up to date, and revises it when a sinking proves to have been misread.
//!
//! Where ships touch, a sinking may not tell which hits were the sunk ship's. The reader takes the
//! reading that leaves the fewest hits open, and looks for another once that one leads nowhere.

use super::chart::Chart;
use super::rereading::best_reading;
use crate::board::{Announce, Answer, Cell, Observation, Rules, Shot};
use crate::strategy::StrategyError;

pub(crate) struct Reader {
    blank: Chart,
    chart: Chart,
    shots_read: usize,
}

impl Reader {
    pub fn new(rules: &Rules) -> Self {
        Self { blank: Chart::new(rules), chart: Chart::new(rules), shots_read: 0 }
    }

    #[inline]
    pub fn restart(&mut self) {
        self.chart.copy(&self.blank);
        self.shots_read = 0;
    }

    /// The shot that `pick` chooses on the best reading where it finds one.
    ///
    /// The chart depends on the shots alone, not on when or whether this was called before.
    #[inline(always)]
    pub fn choose(
        &mut self,
        seen: &Observation,
        mut pick: impl FnMut(&Chart) -> Option<Cell>,
    ) -> Result<Cell, StrategyError> {
        while let Some(&shot) = seen.shots().get(self.shots_read) {
            self.shots_read += 1;
            if !shot.is_hit() {
                self.chart.miss(shot.cell());
                continue;
            }
            self.chart.hit(shot.cell());
            if shot.is_sunk() {
                self.read_sinking(&seen.shots()[..self.shots_read]);
            }
        }
        match pick(&self.chart) {
            Some(cell) => Ok(cell),
            None => self.reconsider(seen, &mut pick).ok_or_else(StrategyError::no_cell_left),
        }
    }

    #[inline(always)]
    fn read_sinking(&mut self, shots: &[Shot]) {
        let shot = shots[shots.len() - 1];
        if let Answer::SunkShip(ship) = shot.answer() {
            return self.chart.sink(ship, shot);
        }
        let longest = self.chart.longest_wreck(shot);
        if let Some(ship) = longest {
            self.chart.sink(ship, shot);
        }
        if (longest.is_none() || !self.chart.open_hits().is_empty())
            && let Some(better) = best_reading(&self.blank, shots)
        {
            self.chart = better;
        }
    }

    #[cold]
    fn reconsider(
        &self,
        seen: &Observation,
        pick: &mut dyn FnMut(&Chart) -> Option<Cell>,
    ) -> Option<Cell> {
        let is_unshot = |&cell: &Cell| seen.is_unshot(cell);
        let other_reading = match seen.rules().announce() {
            Announce::None => Some(self.chart.without_open_hits()),
            _ => best_reading(&self.blank, seen.shots()),
        };
        other_reading
            .and_then(|chart| pick(&chart))
            .or_else(|| self.chart.open_hits().iter().flat_map(|hit| hit.sides()).find(is_unshot))
            .or_else(|| seen.hits().flat_map(Cell::sides).find(is_unshot))
            .or_else(|| seen.unshot().next())
    }
}
