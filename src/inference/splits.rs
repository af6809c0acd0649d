//! Splits the sunk cells of a picture into ships, in every way that the rules allow.

use std::collections::BTreeMap;

use thiserror::Error;

use super::Work;
use crate::board::picture::Glyph;
use crate::board::{Cell, Grid, Rules, Ship};

/// Each is counted by itself.
const MAX_SPLITS: usize = 200;
const STEPS: u64 = 5_000_000;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub(crate) enum SplitError {
    #[error(
        "the cells marked as sunk make no ships that the rules allow; mark every cell of a \
         sunk ship, and check the fleet"
    )]
    None,
    #[error("the sunk cells split into ships in too many ways to count; give the shots in order")]
    TooMany,
}

/// Sunk ships, which stand for all that have the same lengths and cover the same cells.
pub(super) struct Split {
    pub ships: Vec<Ship>,
    pub ways: u128,
}

/// Each ship has a sunk cell, and may take in cells that are perhaps sunk.
pub(super) fn splits(rules: &Rules, glyphs: &Grid<Glyph>) -> Result<Vec<Split>, SplitError> {
    let may_be_sunk = |cell: Cell| matches!(glyphs[cell], Glyph::Sunk | Glyph::MaybeSunk);
    let placements = rules.kinds().flat_map(|(length, _)| rules.placements(length));
    let mut splitter = Splitter {
        rules,
        candidates: placements.filter(|ship| ship.cells().all(may_be_sunk)).collect(),
        found: BTreeMap::new(),
        work: Work(STEPS),
    };
    let sunk: Vec<Cell> = rules.cells().filter(|&cell| glyphs[cell] == Glyph::Sunk).collect();
    splitter.cover(&sunk, &mut Vec::new())?;
    if splitter.found.is_empty() {
        return Err(SplitError::None);
    }
    Ok(splitter.found.into_values().collect())
}

struct Splitter<'a> {
    rules: &'a Rules,
    candidates: Vec<Ship>,
    /// By the lengths that are left and the cells that are covered.
    found: BTreeMap<(Vec<usize>, Vec<Cell>), Split>,
    work: Work,
}

impl Splitter<'_> {
    /// Adds to `ships` in every way that covers these cells.
    fn cover(&mut self, cells: &[Cell], ships: &mut Vec<Ship>) -> Result<(), SplitError> {
        let steps = 1 + cells.len() + self.candidates.len();
        self.work.spend(steps as u64).map_err(|_| SplitError::TooMany)?;
        let Some(&first) = cells.first() else { return self.keep(ships) };
        for index in 0..self.candidates.len() {
            let ship = self.candidates[index];
            if ship.contains(first) && self.rules.admit(ship, ships).is_ok() {
                let rest: Vec<_> = cells.iter().copied().filter(|&at| !ship.contains(at)).collect();
                ships.push(ship);
                self.cover(&rest, ships)?;
                ships.pop();
            }
        }
        Ok(())
    }

    fn keep(&mut self, ships: &[Ship]) -> Result<(), SplitError> {
        let mut cells: Vec<Cell> = ships.iter().flat_map(|ship| ship.cells()).collect();
        cells.sort_unstable();
        let alike = self.found.entry((self.rules.unplaced(ships), cells));
        alike.or_insert_with(|| Split { ships: ships.to_vec(), ways: 0 }).ways += 1;
        if self.found.len() > MAX_SPLITS { Err(SplitError::TooMany) } else { Ok(()) }
    }
}
