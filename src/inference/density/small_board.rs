//! Placement counts by table look-up and vectors, for boards up to 16x16.

use std::sync::OnceLock;

use wide::u8x16;

use super::belief::Belief;
use super::lines::reach;
use super::tie_rank;
use crate::board::{Cell, Rules};
use crate::cpu::{Bytes, Kernels, NO_INDEX};

const SIDE: usize = 16;
/// A cell's cost is this less its placements, of which each ship has at most two for each cell.
const NO_PLACEMENTS: u8 = 127;

pub(super) struct SmallBoardCounts<K, const VECTORS: usize> {
    kernels: K,
    width: usize,
    height: usize,
    reaches: &'static [Reaches],
    /// The placements that fit in a run of each length from 0, and from 1.
    fitting: [u8x16; 2],
    /// A cost for each of `cells`.
    costs: Bytes<VECTORS>,
    /// In the order that breaks ties.
    cells: [Cell; SIDE * SIDE],
    /// For each row and each column, where along it each of `cells` lies.
    along_row: [Bytes<VECTORS>; SIDE],
    along_column: [Bytes<VECTORS>; SIDE],
}

impl<K: Kernels, const VECTORS: usize> SmallBoardCounts<K, VECTORS> {
    pub fn new(rules: &Rules) -> Option<Self> {
        let side = rules.width().max(rules.height());
        let counts_fit = 2 * rules.ship_cells() <= NO_PLACEMENTS.into();
        if side > SIDE || rules.area() > Bytes::<VECTORS>::LENGTH || !counts_fit {
            return None;
        }
        let mut cells: Vec<Cell> = rules.cells().collect();
        cells.sort_by_key(|&cell| tie_rank(cell));
        let along = |line_of: fn(Cell) -> usize, index_of: fn(Cell) -> usize| {
            std::array::from_fn(|line| {
                Bytes::from_fn(|index| match cells.get(index) {
                    Some(&cell) if line_of(cell) == line => index_of(cell) as u8,
                    _ => NO_INDEX,
                })
            })
        };
        Some(Self {
            kernels: K::detect()?,
            width: rules.width(),
            height: rules.height(),
            reaches: Reaches::of_every_line(side),
            fitting: [u8x16::ZERO; 2],
            costs: Bytes::splat(NO_PLACEMENTS),
            cells: std::array::from_fn(|index| cells[index % cells.len()]),
            along_row: along(Cell::row, Cell::column),
            along_column: along(Cell::column, Cell::row),
        })
    }

    #[inline(always)]
    pub fn hunt(&mut self, belief: &Belief, missed: Option<Cell>) -> Option<Cell> {
        self.costs = match missed {
            Some(cell) => self.costs_after_miss(belief, cell),
            None => self.costs_afresh(belief),
        };
        let [index, cost] = self.kernels.least(&self.costs);
        if cost < NO_PLACEMENTS { Some(self.cells[usize::from(index)]) } else { None }
    }

    #[inline(always)]
    fn costs_after_miss(&self, belief: &Belief, cell: Cell) -> Bytes<VECTORS> {
        let row = cell.row() % SIDE;
        let column = cell.column() % SIDE;
        let across = self.change_on_blocking(belief.free.rows[row], column);
        let down = self.change_on_blocking(belief.free.columns[column], row);
        let mut costs = self.costs;
        self.kernels.subtract_picked(&mut costs, across, &self.along_row[row]);
        self.kernels.subtract_picked(&mut costs, down, &self.along_column[column]);
        costs
    }

    #[inline(always)]
    fn costs_afresh(&mut self, belief: &Belief) -> Bytes<VECTORS> {
        self.fitting = [belief.runs.as_bytes(0), belief.runs.as_bytes(1)];
        let mut costs = Bytes::splat(NO_PLACEMENTS);
        for (row, along) in self.along_row[..self.height].iter().enumerate() {
            // A doubtful hit is free but shot. The top bit lifts its cost above `NO_PLACEMENTS`.
            let doubts = belief.free.rows[row] & !belief.water[row];
            let ruled_out = !self.reaches[doubts as usize].before & u8x16::splat(NO_INDEX);
            let across = self.counts(belief.free.rows[row]) | ruled_out;
            self.kernels.subtract_picked(&mut costs, across, along);
        }
        for (column, along) in self.along_column[..self.width].iter().enumerate() {
            let down = self.counts(belief.free.columns[column]);
            self.kernels.subtract_picked(&mut costs, down, along);
        }
        costs
    }

    /// [`RunCounts::count`](super::runs::RunCounts::count) for a whole line at once.
    #[inline(always)]
    fn counts(&self, line: u32) -> u8x16 {
        let Reaches { before, after } = self.reaches[line as usize];
        let [from_0, from_1] = self.fitting;
        self.kernels.pick(from_1, before + after)
            - self.kernels.pick(from_0, before)
            - self.kernels.pick(from_0, after)
    }

    /// What the counts gained, wrapping, when `index` was blocked to leave this line.
    #[inline(always)]
    fn change_on_blocking(&self, line: u32, index: usize) -> u8x16 {
        self.counts(line) - self.counts(line | 1 << index)
    }
}

/// The [`reach`] of each cell of a line. That of a blocked cell picks no placements.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Reaches {
    before: u8x16,
    after: u8x16,
}

impl Reaches {
    /// By the line's free cells. All threads share a table: 32 kB for a side of 10, 2 MB for 16.
    fn of_every_line(side: usize) -> &'static [Self] {
        static TABLES: [OnceLock<Vec<Reaches>>; SIDE + 1] = [const { OnceLock::new() }; SIDE + 1];
        TABLES[side].get_or_init(|| (0..1 << side).map(Self::new).collect())
    }

    fn new(line: u32) -> Self {
        let mut before = [NO_INDEX; SIDE];
        let mut after = [0; SIDE];
        for index in (0..SIDE).filter(|index| line >> index & 1 == 1) {
            let cells = reach(line, index);
            before[index] = cells.0 as u8;
            after[index] = cells.1 as u8;
        }
        Self { before: before.into(), after: after.into() }
    }
}
