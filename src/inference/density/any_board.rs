//! Placement counts for boards and fleets of any size.

use super::belief::Belief;
use super::{TIE_RANKS, tie_rank};
use crate::board::{Cell, Direction, Grid, Rules};

pub(super) struct AnyBoardCounts {
    rules: Rules,
    /// A cell's placements, and below them its tie rank turned over, so that the best is highest.
    scores: Grid<u32>,
}

impl AnyBoardCounts {
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), scores: Grid::filled(0) }
    }

    #[inline(always)]
    pub fn hunt(&mut self, belief: &Belief, missed: Option<Cell>) -> Option<Cell> {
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
    fn score(&mut self, belief: &Belief, cell: Cell) {
        let mut placements = 0;
        for direction in Direction::BOTH {
            let (line, index) = belief.free.through(cell, direction);
            placements += belief.runs.count(line, index);
        }
        let score = placements * TIE_RANKS + !tie_rank(cell) % TIE_RANKS;
        self.scores[cell] = score as u32 * u32::from(belief.is_water(cell));
    }
}
