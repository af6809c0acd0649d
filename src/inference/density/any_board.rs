//! Placement counts for boards and fleets of any size.

use super::afloat::Afloat;
use super::belief::Belief;
use super::runs::RunCounts;
use super::targeting::best_line_end;
use super::{TIE_RANKS, tie_rank};
use crate::board::{Cell, Direction, Grid, Rules};

pub(super) struct AnyBoardCounts {
    rules: Rules,
    /// The ships that `runs` counts.
    afloat: Afloat,
    runs: RunCounts,
    /// A cell's placements, and below them its tie rank turned over, so that the best is highest.
    scores: Grid<u32>,
}

impl AnyBoardCounts {
    pub fn new(rules: &Rules) -> Self {
        let afloat = Afloat::whole_fleet(rules);
        Self {
            rules: rules.clone(),
            afloat,
            runs: RunCounts::new(&afloat),
            scores: Grid::filled(0),
        }
    }

    #[inline(always)]
    pub fn target(&mut self, belief: &Belief) -> Option<Cell> {
        self.note_sinkings(belief);
        best_line_end(belief, |line, index| self.runs.count(line, index))
    }

    #[inline(always)]
    pub fn hunt(&mut self, belief: &Belief, missed: Option<Cell>) -> Option<Cell> {
        self.note_sinkings(belief);
        let width = self.rules.width();
        let height = self.rules.height();
        if let Some(cell) = missed {
            // Only a cell that shared a placement with the miss has changed.
            let longest = belief.afloat().lengths().next().unwrap_or(1);
            let near =
                |at: usize, end: usize| (at + 1).saturating_sub(longest)..end.min(at + longest);
            for column in near(cell.column(), width) {
                self.score(belief, Cell::at(cell.row(), column));
            }
            for row in near(cell.row(), height) {
                self.score(belief, Cell::at(row, cell.column()));
            }
        } else {
            for row in 0..height {
                for column in 0..width {
                    self.score(belief, Cell::at(row, column));
                }
            }
        }
        let best = self.scores.rows(height).iter().fold(0, |best, &score| best.max(score)) as usize;
        if best >= TIE_RANKS { Some(Cell::from_slot(!best)) } else { None }
    }

    #[inline(always)]
    fn note_sinkings(&mut self, belief: &Belief) {
        if self.afloat.key() != belief.afloat().key() {
            self.afloat = *belief.afloat();
            self.runs = RunCounts::new(&self.afloat);
        }
    }

    #[inline(always)]
    fn score(&mut self, belief: &Belief, cell: Cell) {
        let mut placements = 0;
        for direction in Direction::BOTH {
            let (line, index) = belief.free.through(cell, direction);
            placements += self.runs.count(line, index);
        }
        let score = placements * TIE_RANKS + !tie_rank(cell) % TIE_RANKS;
        self.scores[cell] = score as u32 * u32::from(belief.is_water(cell));
    }
}
