//! Placement counts by table look-up and vectors, for boards up to 10x10.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wide::u8x16;

use super::afloat::Afloat;
use super::belief::Belief;
use super::runs::RunCounts;
use super::targeting::best_line_end;
use super::tie_rank;
use crate::board::{Cell, Rules};
use crate::cpu::{Bytes, Kernels};

const SIDE: usize = 10;
const LINES: usize = 1 << SIDE;
/// Keeps the tables, 16 kB for each set of ships afloat, under 16 MB.
const MAX_SHIPS: usize = 10;
/// A cell's cost is this less its placements, of which each ship has at most 2 x 5.
const NO_PLACEMENTS: u8 = 127;

/// By a line's bits, what lifts the costs of those cells above `NO_PLACEMENTS`, whatever their counts.
static RULED_OUT: [[u8; 16]; LINES] = {
    let mut bytes = [[0; 16]; LINES];
    let mut index = 0;
    while index < 16 * LINES {
        bytes[index / 16][index % 16] = 128 * ((index / 16) >> (index % 16) & 1) as u8;
        index += 1;
    }
    bytes
};

pub(super) struct SmallBoardCounts<K> {
    kernels: K,
    tables: Arc<Tables>,
    /// A cost for each of `cells`.
    costs: Bytes,
    /// In the order that breaks ties.
    cells: [Cell; Bytes::LENGTH],
    /// For each row and each column, where along it each of `cells` lies.
    along_row: [Bytes; SIDE],
    along_column: [Bytes; SIDE],
}

impl<K: Kernels> SmallBoardCounts<K> {
    pub fn new(rules: &Rules) -> Option<Self> {
        let ships = rules.fleet().len();
        if rules.width() > SIDE || rules.height() > SIDE || ships > MAX_SHIPS {
            return None;
        }
        let mut cells: Vec<Cell> = rules.cells().collect();
        cells.sort_by_key(|&cell| tie_rank(cell));
        let along = |line_of: fn(Cell) -> usize, index_of: fn(Cell) -> usize| {
            std::array::from_fn(|line| {
                Bytes::from_fn(|index| match cells.get(index) {
                    Some(&cell) if line_of(cell) == line => index_of(cell) as u8,
                    _ => Bytes::NO_INDEX,
                })
            })
        };
        Some(Self {
            kernels: K::detect()?,
            tables: tables_for(rules.fleet()),
            costs: Bytes::from_fn(|_| NO_PLACEMENTS),
            cells: std::array::from_fn(|index| cells[index % cells.len()]),
            along_row: along(Cell::row, Cell::column),
            along_column: along(Cell::column, Cell::row),
        })
    }

    #[inline(always)]
    pub fn target(&mut self, belief: &Belief) -> Option<Cell> {
        let table = LineCounts::of(&self.tables, belief.afloat());
        best_line_end(belief, |line, index| table.line(line).as_array()[index % 16].into())
    }

    #[inline(always)]
    pub fn hunt(&mut self, belief: &Belief, missed: Option<Cell>) -> Option<Cell> {
        let kernels = self.kernels;
        let table = LineCounts::of(&self.tables, belief.afloat());
        let mut costs = self.costs;
        if let Some(cell) = missed {
            let row = cell.row();
            let column = cell.column();
            let across = table.change_on_blocking(belief.free.rows[row], column);
            let down = table.change_on_blocking(belief.free.columns[column], row);
            costs = kernels.subtract_picked(costs, across, &self.along_row[row]);
            costs = kernels.subtract_picked(costs, down, &self.along_column[column]);
        } else {
            costs = Bytes::from_fn(|_| NO_PLACEMENTS);
            for line in 0..SIDE {
                let doubts = belief.free.rows[line] & !belief.water[line];
                let across = *table.line(belief.free.rows[line])
                    | u8x16::from_array(RULED_OUT[doubts as usize % LINES]);
                let down = *table.line(belief.free.columns[line]);
                costs = kernels.subtract_picked(costs, across, &self.along_row[line]);
                costs = kernels.subtract_picked(costs, down, &self.along_column[line]);
            }
        }
        self.costs = costs;
        let [index, cost] = kernels.least(costs);
        if cost < NO_PLACEMENTS {
            Some(self.cells[usize::from(index) % Bytes::LENGTH])
        } else {
            None
        }
    }
}

/// One for each set of ships afloat, built when first needed.
type Tables = [OnceLock<Box<LineCounts>>];

/// All the strategies and threads that are playing one fleet share its tables.
fn tables_for(fleet: &[usize]) -> Arc<Tables> {
    static LATEST: Mutex<Option<(Vec<usize>, Arc<Tables>)>> = Mutex::new(None);
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    latest.take_if(|(lengths, _)| lengths != fleet);
    let blank = || (fleet.to_vec(), (0..1 << fleet.len()).map(|_| OnceLock::new()).collect());
    Arc::clone(&latest.get_or_insert_with(blank).1)
}

/// The counts along a line, by the line's free cells.
struct LineCounts([u8x16; LINES]);

impl LineCounts {
    #[inline(always)]
    fn of<'a>(tables: &'a Tables, afloat: &Afloat) -> &'a Self {
        tables[afloat.key()].get_or_init(|| Self::new(afloat))
    }

    #[cold]
    fn new(afloat: &Afloat) -> Box<Self> {
        let runs = RunCounts::new(afloat);
        let along = |line| std::array::from_fn(|index| runs.count(line as u32, index) as u8);
        Box::new(Self(std::array::from_fn(|line| u8x16::from_array(along(line)))))
    }

    #[inline]
    fn line(&self, line: u32) -> &u8x16 {
        &self.0[line as usize % LINES]
    }

    /// What the counts gained, wrapping, when `index` was blocked to leave this line.
    #[inline(always)]
    fn change_on_blocking(&self, line: u32, index: usize) -> u8x16 {
        *self.line(line) - *self.line(line | 1 << index)
    }
}
