//! Placement counts for boards and fleets of any size.

use super::afloat::Afloat;
use super::chart::Chart;
use super::leads::best_lead;
use super::runs::Runs;
use super::{TIE_RANKS, tie_rank};
use crate::board::{Cell, Direction, Grid, Rules};

pub(super) struct Large {
    rules: Rules,
    /// The ships that `runs` counts.
    afloat: Afloat,
    runs: Runs,
    /// A cell's placements, and below them its tie rank turned over, so that the best is highest.
    scores: Grid<u32>,
}

impl Large {
    pub fn new(rules: &Rules) -> Self {
        let afloat = Afloat::whole_fleet(rules);
        Self { rules: rules.clone(), afloat, runs: Runs::new(&afloat), scores: Grid::filled(0) }
    }

    #[inline(always)]
    pub fn target(&mut self, chart: &Chart) -> Option<Cell> {
        self.note_sinkings(chart);
        best_lead(chart, |line, place| self.runs.count(line, place))
    }

    #[inline(always)]
    pub fn hunt(&mut self, chart: &Chart, missed: Option<Cell>) -> Option<Cell> {
        self.note_sinkings(chart);
        let (width, height) = (self.rules.width(), self.rules.height());
        if let Some(cell) = missed {
            // Only a cell that shared a placement with the miss has changed.
            let longest = chart.afloat().lengths().next().unwrap_or(1);
            let near =
                |at: usize, end: usize| (at + 1).saturating_sub(longest)..end.min(at + longest);
            for column in near(cell.column(), width) {
                self.score(chart, Cell::at(cell.row(), column));
            }
            for row in near(cell.row(), height) {
                self.score(chart, Cell::at(row, cell.column()));
            }
        } else {
            for row in 0..height {
                for column in 0..width {
                    self.score(chart, Cell::at(row, column));
                }
            }
        }
        let best = self.scores.rows(height).iter().fold(0, |best, &score| best.max(score)) as usize;
        (best >= TIE_RANKS).then(|| Cell::from_slot(!best))
    }

    #[inline(always)]
    fn note_sinkings(&mut self, chart: &Chart) {
        if self.afloat.key() != chart.afloat().key() {
            (self.afloat, self.runs) = (*chart.afloat(), Runs::new(chart.afloat()));
        }
    }

    #[inline(always)]
    fn score(&mut self, chart: &Chart, cell: Cell) {
        let mut placements = 0;
        for direction in Direction::BOTH {
            let (line, place) = chart.free.through(cell, direction);
            placements += self.runs.count(line, place);
        }
        let score = placements * TIE_RANKS + !tie_rank(cell) % TIE_RANKS;
        self.scores[cell] = score as u32 * u32::from(chart.is_water(cell));
    }
}
