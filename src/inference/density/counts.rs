//! Finds the cell that the most placements cover, by the fastest method that suits the rules.
//!
//! A cell's count depends only on the free cells in its row and its column. So after a miss, only
//! one row and one column are counted again. Boards up to 16x16 count a whole line at once, with
//! vectors. Larger boards count one cell at a time.

use std::sync::OnceLock;

use wide::u8x16;

use super::belief::Belief;
use super::lines::reach;
use crate::board::{Announce, Cell, Direction, Grid, Observation, Rules, SLOTS};
use crate::cpu::{self, Bytes, Kernels, NO_INDEX, Native};

/// Counts placements, and keeps the counts from one shot to the next.
pub(crate) struct PlacementCounts {
    method: CountingMethod,
    /// The last cell chosen, if no hit was open then. In that case `method` still holds its counts.
    last_choice: Option<Cell>,
}

enum CountingMethod {
    UpTo128Cells(Box<SmallBoardCounts<Native, 4>>),
    UpTo256Cells(Box<SmallBoardCounts<Native, 8>>),
    AnyBoard(Box<AnyBoardCounts>),
}

impl PlacementCounts {
    pub fn new(rules: &Rules) -> Self {
        let method = if let Some(small) = SmallBoardCounts::new(rules) {
            CountingMethod::UpTo128Cells(Box::new(small))
        } else if let Some(small) = SmallBoardCounts::new(rules) {
            CountingMethod::UpTo256Cells(Box::new(small))
        } else {
            CountingMethod::AnyBoard(Box::new(AnyBoardCounts::new(rules)))
        };
        Self { method, last_choice: None }
    }

    /// Chooses a shot when some hit is open. See [`Belief::best_by_length`] and
    /// [`Belief::best_line_end`].
    #[inline(always)]
    pub fn densest_beside_hits(&mut self, belief: &Belief, seen: &Observation) -> Option<Cell> {
        self.last_choice = None;
        if seen.rules().announce() == Announce::HitLength
            && let Some(cell) = belief.best_by_length(seen.shots())
        {
            return Some(cell);
        }
        belief.best_line_end()
    }

    /// Chooses a shot when no hit is open: the candidate that the most placements cover. Returns
    /// `None` if no placement fits.
    ///
    /// If only one miss has changed the belief since the last call, pass it as `new_miss`. The
    /// counts are then updated, which is faster than counting again.
    #[inline(always)]
    pub fn densest_candidate(&mut self, belief: &Belief, new_miss: Option<Cell>) -> Option<Cell> {
        let missed = self.last_choice.filter(|_| new_miss == self.last_choice);
        self.last_choice = match &mut self.method {
            CountingMethod::UpTo128Cells(small) => small.best_cell(belief, missed),
            CountingMethod::UpTo256Cells(small) => small.best_cell(belief, missed),
            CountingMethod::AnyBoard(any) => cpu::fastest(
                #[inline(always)]
                || any.best_cell(belief, missed),
            ),
        };
        self.last_choice
    }
}

/// Every [`tie_rank`] is below this.
const TIE_RANKS: usize = 2 * SLOTS;

/// Among cells with equal counts, the lowest rank wins. Cells of `A1`'s colour on a checkerboard
/// come first, since keeping to one colour finds the smallest ship sooner. Reading order is next.
#[inline]
fn tie_rank(cell: Cell) -> usize {
    (cell.row() + cell.column()) % 2 * SLOTS + cell.slot()
}

/// Placement counts for boards and fleets of any size, one cell at a time.
struct AnyBoardCounts {
    rules: Rules,
    /// Each cell's placement count in the high bits, and its inverted tie rank in the low bits. The
    /// best cell has the highest score.
    scores: Grid<u32>,
}

impl AnyBoardCounts {
    fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), scores: Grid::filled(0) }
    }

    #[inline(always)]
    fn best_cell(&mut self, belief: &Belief, missed: Option<Cell>) -> Option<Cell> {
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
        self.scores[cell] = score as u32 * u32::from(belief.is_candidate(cell));
    }
}

const SIDE: usize = 16;
/// A cell's *cost* is this minus its placement count, so the best cell has the least cost. A ship
/// of length n has at most 2n placements over a cell, which limits the size of the fleet.
const NO_PLACEMENTS: u8 = 127;

/// Placement counts for boards up to 16x16, a whole line at a time, with one byte for each cell.
struct SmallBoardCounts<K, const VECTORS: usize> {
    kernels: K,
    width: usize,
    height: usize,
    reaches: &'static [Reaches],
    /// The placement counts for runs of length 0 to 15, and for runs of length 1 to 16.
    fitting: [u8x16; 2],
    /// The cost of each of `cells`.
    costs: Bytes<VECTORS>,
    /// The board's cells, sorted by tie rank.
    cells: [Cell; SIDE * SIDE],
    /// For each row, the column of each of `cells`, or [`NO_INDEX`] if the cell is in another row.
    along_row: [Bytes<VECTORS>; SIDE],
    /// The same with rows and columns swapped.
    along_column: [Bytes<VECTORS>; SIDE],
}

impl<K: Kernels, const VECTORS: usize> SmallBoardCounts<K, VECTORS> {
    /// Returns `None` if the board or fleet is too large, or the processor cannot run the kernels.
    fn new(rules: &Rules) -> Option<Self> {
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
    fn best_cell(&mut self, belief: &Belief, missed: Option<Cell>) -> Option<Cell> {
        self.costs = match missed {
            Some(cell) => self.costs_after_miss(belief, cell),
            None => self.costs_from_scratch(belief),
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
    fn costs_from_scratch(&mut self, belief: &Belief) -> Bytes<VECTORS> {
        self.fitting = [belief.runs.as_bytes(0), belief.runs.as_bytes(1)];
        let mut costs = Bytes::splat(NO_PLACEMENTS);
        for (row, along) in self.along_row[..self.height].iter().enumerate() {
            // The reopened end of a sunk ship is free, but was shot already. Setting the top bit
            // lifts its cost above `NO_PLACEMENTS`, so it is never chosen.
            let doubtful_hits = belief.free.rows[row] & !belief.candidates[row];
            let ruled_out = !self.reaches[doubtful_hits as usize].before & u8x16::splat(NO_INDEX);
            let across = self.counts(belief.free.rows[row]) | ruled_out;
            self.kernels.subtract_picked(&mut costs, across, along);
        }
        for (column, along) in self.along_column[..self.width].iter().enumerate() {
            let down = self.counts(belief.free.columns[column]);
            self.kernels.subtract_picked(&mut costs, down, along);
        }
        costs
    }

    /// [`RunCounts::count`](super::afloat::RunCounts::count) for a whole line at once.
    #[inline(always)]
    fn counts(&self, line: u32) -> u8x16 {
        let Reaches { before, after } = self.reaches[line as usize];
        let [from_0, from_1] = self.fitting;
        self.kernels.pick(from_1, before + after)
            - self.kernels.pick(from_0, before)
            - self.kernels.pick(from_0, after)
    }

    /// The change in each count of a line, modulo 256, from blocking the cell at `index`. That cell
    /// is already blocked in `line`.
    #[inline(always)]
    fn change_on_blocking(&self, line: u32, index: usize) -> u8x16 {
        self.counts(line) - self.counts(line | 1 << index)
    }
}

/// The [`reach`] of each cell of a line. A blocked cell has [`NO_INDEX`], so its count is 0.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Reaches {
    before: u8x16,
    after: u8x16,
}

impl Reaches {
    /// The table for every pattern of free cells in a line. All threads share it: it takes 32 kB
    /// for a side of 10, and 2 MB for 16.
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

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;
    use crate::board::Ship;
    use crate::cpu::Portable;
    use crate::inference::Tracker;
    use crate::rng::Rng;
    use crate::strategy::twins::{random_board, varied_rules};

    /// Lists the placements over a cell. A ship of one cell counts twice: across and down.
    fn placements_over(cell: Cell, belief: &Belief, rules: &Rules) -> Vec<Ship> {
        let mut ships = Vec::new();
        for length in belief.afloat().lengths() {
            for direction in Direction::BOTH {
                for back in 0..length as isize {
                    ships.extend(Ship::new(cell.step(direction, -back), length, direction));
                }
            }
        }
        ships.retain(|ship| rules.contains(ship.end()));
        ships.retain(|ship| ship.cells().all(|own| belief.free.contains(own)));
        ships
    }

    fn plain_best_cell(belief: &Belief, rules: &Rules) -> Option<Cell> {
        let candidates = rules.cells().filter(|&cell| belief.is_candidate(cell));
        let counted = candidates.map(|cell| (placements_over(cell, belief, rules).len(), cell));
        let best = counted.max_by_key(|&(count, cell)| (count, Reverse(tie_rank(cell))));
        best.filter(|&(count, _)| count > 0).map(|(_, cell)| cell)
    }

    fn plain_best_line_end(belief: &Belief, rules: &Rules) -> Option<Cell> {
        let mut ends = Vec::new();
        for &hit in belief.open_hits().iter().rev() {
            for direction in Direction::BOTH {
                let past = |step: isize| {
                    let cells = (1..).map(|steps: isize| hit.step(direction, step * steps));
                    cells.enumerate().find(|&(_, cell)| !belief.open.contains(cell)).unwrap()
                };
                let (before, first) = past(-1);
                let (after, last) = past(1);
                for (end, far_hit) in [(first, after as isize), (last, -(before as isize))] {
                    let far_hit = Ship::single(hit.step(direction, far_hit));
                    if belief.is_candidate(end) {
                        let ships = placements_over(end, belief, rules);
                        let spanning = ships.iter().filter(|ship| ship.overlaps(far_hit)).count();
                        ends.push((before + after > 0, spanning, end));
                    }
                }
            }
            ends.retain(|&(_, spanning, _)| spanning > 0);
            if ends.iter().any(|&(extends_line, ..)| extends_line) {
                break;
            }
        }
        ends.into_iter().max().map(|(.., end)| end)
    }

    /// Plays with the quick, incremental method, and checks each choice against fresh counts.
    fn check_game(rules: &Rules, rng: &mut Rng) {
        let mut board = random_board(rules, rng);
        let mut tracker = Tracker::new(rules);
        let mut counts = PlacementCounts::new(rules);
        let mut any = AnyBoardCounts::new(rules);
        let mut portable = SmallBoardCounts::<Portable, 8>::new(rules);
        while !board.all_sunk() {
            let pick = |belief: &Belief, new_miss| {
                if belief.open_hits().is_empty() {
                    let cell = counts.densest_candidate(belief, new_miss);
                    assert_eq!(cell, plain_best_cell(belief, rules));
                    assert_eq!(cell, any.best_cell(belief, None));
                    if let Some(portable) = &mut portable {
                        assert_eq!(cell, portable.best_cell(belief, None));
                    }
                    return cell;
                }
                assert_eq!(belief.best_line_end(), plain_best_line_end(belief, rules));
                counts.densest_beside_hits(belief, board.observation())
            };
            let mut cell = tracker.choose(board.observation(), pick).unwrap();
            // Sometimes fire elsewhere, as a person who ignores the advice would.
            if rng.below(10) == 0 {
                let unshot: Vec<Cell> = board.observation().unshot().collect();
                cell = unshot[rng.below(unshot.len())];
            }
            board.shoot(cell).unwrap();
        }
    }

    #[test]
    fn every_method_matches_listing_the_placements() {
        let mut rng = Rng::new(1);
        let widest = Rules::new(16, 16, &[16, 5, 2]).unwrap();
        for rules in varied_rules().into_iter().chain([widest]) {
            for announce in Announce::ALL {
                for touch in [true, false] {
                    let rules = rules.clone().with_announce(announce).with_touch(touch);
                    for _ in 0..4 {
                        check_game(&rules, &mut rng);
                    }
                }
            }
        }
    }
}
